// The keys that work on every page.

/**
 * Goes to the next or previous gap, or row of a table.
 * @param {1 | -1} step
 */
function move(step) {
  if (moveToRow("var a", step)) return;
  const links = findAll("main tbody td:first-child > a[href]:first-child").filter(
    (link) => link.offsetParent,
  );
  const next = links[links.findIndex((link) => link === document.activeElement) + step];
  if (next) next.focus();
}

/** @type {Record<string, [string, () => void]>} */
const KEYS = {
  "/": ["Search files and functions", () => openSearch()],
  j: ["Next gap or row", () => move(1)],
  k: ["Previous gap or row", () => move(-1)],
  n: ["Next change", () => moveToRow("mark a", 1) || follow("#first-change")],
  p: ["Previous change", () => moveToRow("mark a", -1)],
  "]": ["Next file", () => follow("[rel=next]")],
  "[": ["Previous file", () => follow("[rel=prev]")],
  u: ["Up one level", () => follow(".crumbs a")],
  t: ["Light or dark", switchTheme],
  "?": ["These keys", showKeys],
};

function showKeys() {
  const list = make("dl", { class: "facts" });
  for (const [key, [meaning]] of Object.entries(KEYS)) {
    list.append(make("dt", {}, make("kbd", {}, key)), make("dd", {}, meaning));
  }
  const dialog = makeDialog("Keys", list);
  dialog.addEventListener("close", () => dialog.remove());
  dialog.showModal();
}

addEventListener("keydown", (event) => {
  const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
  if (isShortcut || !KEYS[event.key] || find("dialog[open], main input[type=search]:focus"))
    return;
  event.preventDefault();
  KEYS[event.key][1]();
});
