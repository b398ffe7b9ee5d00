// Moving about a source page.

/** @param {Element} row */
const lineOf = (row) => Number(row.id.slice(1));

/** The first row below the sticky bars. */
function rowInView() {
  const bar = find(".bar");
  const element = bar && document.elementFromPoint(20, bar.getBoundingClientRect().bottom + 10);
  return element && element.closest("li[id]");
}

/** The linked row if it is on the screen, or else the first that is. */
function currentLine() {
  const target = find(".code :target");
  const top = target ? target.getBoundingClientRect().top : -1;
  const row = top >= 0 && top < innerHeight ? target : rowInView();
  return row ? lineOf(row) - (row === target ? 0 : 0.5) : -1;
}

/** @param {Element} link */
const isShown = (link) => getComputedStyle(link.closest("li") || link).display !== "none";

/**
 * Goes to the next or previous row that holds a `link`, and returns whether there is any. Each such
 * link leads to the next, so the last one says where to go after the end.
 * @param {string} link @param {1 | -1} step
 */
function moveToRow(link, step) {
  const links = findAll(`main.code ${link}`).filter(isShown);
  const lines = links.map((each) => lineOf(each.closest("li") || each));
  const line = currentLine();
  if (step < 0) lines.reverse();
  const next = lines.find((other) => (other - line) * step > 0);
  if (next === undefined && step > 0) links.slice(-1).forEach((last) => last.click());
  else if (lines.length) location.replace(`#L${next === undefined ? lines[0] : next}`);
  return lines.length > 0;
}

function trackFunction() {
  const label = find("#function");
  const starts = findAll("[data-fn]").reverse();
  if (!label) return;
  const update = () => {
    const line = Math.ceil(currentLine());
    const start = starts.find((row) => lineOf(row) <= line && line <= Number(row.dataset.end));
    label.textContent = (start && start.dataset.fn) || "";
  };
  for (const event of ["load", "scroll", "hashchange"]) addEventListener(event, update);
}

/** "Changes only" lives in the address, and goes along to the next changed file. */
function keepChangesOnly() {
  const box = /** @type {HTMLInputElement | null} */ (find("#changes-only"));
  if (!box) return;
  const onward = findAll("main.code mark a:not([href^='#'])");
  const keep = () => {
    setView({ only: box.checked ? "changes" : "" });
    for (const link of onward) /** @type {HTMLAnchorElement} */ (link).search = String(view);
  };
  box.checked = view.has("only");
  if (box.checked) keep();
  box.addEventListener("change", keep);
}

function revealTarget() {
  // lcov 1's links to lines have no "L".
  if (/^#\d+$/.test(location.hash)) location.replace(`#L${location.hash.slice(1)}`);
  const instances = find("tr:target details");
  if (instances) instances.setAttribute("open", "");
}
