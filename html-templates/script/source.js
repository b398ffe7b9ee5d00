// Moving about a source page.

/** @param {Element} row */
const lineOf = (row) => Number(row.id.slice(1));

/** The first row below the sticky bars. */
function rowInView() {
  const element = document.elementFromPoint(20, topOfView());
  return element && element.closest("li[id]");
}

/** The linked row if it is on the screen, or else the first that is. */
function currentLine() {
  const target = find(".code :target");
  const top = target ? target.getBoundingClientRect().top : -1;
  const row = top >= 0 && top < innerHeight ? target : rowInView();
  return row ? lineOf(row) - (row === target ? 0 : 0.5) : -1;
}

/** @param {Element | null} row */
const isShown = (row) => row && getComputedStyle(row).display !== "none";

/**
 * Goes to the next or previous of `rows`, and returns whether there is any. After the last comes
 * `onward`, or else the first.
 * @param {Element[]} rows @param {1 | -1} step @param {HTMLElement | null} [onward]
 */
function moveAmong(rows, step, onward) {
  const lines = rows.map(lineOf);
  const line = currentLine();
  if (step < 0) lines.reverse();
  const next = lines.find((other) => (other - line) * step > 0);
  if (next === undefined && step > 0 && onward) onward.click();
  else if (lines.length) location.replace(`#L${next === undefined ? lines[0] : next}`);
  return lines.length > 0;
}

/**
 * A gap may begin among the lines that "Changes only" hides.
 * @param {1 | -1} step
 */
function moveToGap(step) {
  const stops = [];
  let isTaken = false;
  for (const row of findAll("main.code:not(.unsure) li:is(.m, .p)")) {
    if (find("var a", row)) isTaken = false;
    if (isTaken || !isShown(row)) continue;
    stops.push(row);
    isTaken = true;
  }
  return moveAmong(stops, step);
}

/** @param {1 | -1} step */
function moveToChange(step) {
  const links = findAll("main.code mark a");
  const rows = links.map((link) => link.closest("li") || link);
  return moveAmong(rows, step, links.pop());
}

function trackFunction() {
  const label = find("#function");
  const starts = findAll("[data-fn]").reverse();
  const scopes = findAll("[data-in]").reverse();
  if (!label) return;
  const update = () => {
    const line = Math.ceil(currentLine());
    const start = starts.find((row) => lineOf(row) <= line && line <= Number(row.dataset.end));
    const scope = start && scopes.find((row) => lineOf(row) <= lineOf(start));
    label.textContent = start ? `${scope ? scope.dataset.in : ""}${start.dataset.fn}` : "";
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
    for (const link of onward) setQuery(link, String(view));
  };
  box.checked = view.has("only");
  if (box.checked) keep();
  // The browser has gone to the line before the others were hidden.
  for (const row of box.checked ? findAll("li:target") : []) row.scrollIntoView();
  box.addEventListener("change", keep);
}

function revealTarget() {
  // lcov 1's links to lines have no "L".
  if (/^#\d+$/.test(location.hash)) location.replace(`#L${location.hash.slice(1)}`);
  const instances = find("tr:target details");
  if (instances) instances.setAttribute("open", "");
}
