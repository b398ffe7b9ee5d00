// The keys that work on every page.

/** @param {HTMLElement[]} rows */
function thoseInView(rows) {
  const start = topOfView();
  return rows.filter((row) => {
    const { top, bottom } = row.getBoundingClientRect();
    return bottom > start && top < innerHeight;
  });
}

/**
 * Goes on from the row that has the focus or is linked to, if that is in view, and otherwise
 * starts at the edge of the view.
 * @param {1 | -1} step
 */
function moveInTable(step) {
  const rows = findAll("main .list tbody > tr:not(details:not([open]) *)").filter(
    (row) => row.offsetParent,
  );
  const inView = thoseInView(rows);
  const current =
    inView.find((row) => row.contains(document.activeElement)) ||
    inView.find((row) => row.matches(":target"));
  const edge = (step > 0 ? inView[0] : inView.pop()) || rows[0];
  const next = current ? rows[rows.indexOf(current) + step] : edge;
  if (!next) return;
  next.tabIndex = -1;
  (find("td:first-child > a[href]", next) || next).focus();
}

/** @type {Record<string, [string, () => void]>} */
const KEYS = {
  "/": ["Search files and functions", () => openSearch()],
  j: ["Next gap or row", () => moveToGap(1) || moveInTable(1)],
  k: ["Previous gap or row", () => moveToGap(-1) || moveInTable(-1)],
  n: ["Next change", () => moveToChange(1) || follow("#first-change")],
  p: ["Previous change", () => moveToChange(-1)],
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
