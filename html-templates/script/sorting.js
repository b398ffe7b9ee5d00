// Sorts a table in place, and keeps the order from index to index.

/** @param {Element} head */
const nameOfHead = (head) => wordsOf(textOf(head).toLowerCase()).join("-");

/**
 * Rows without a value come last either way, and ties go by name.
 * @param {HTMLTableRowElement[]} rows @param {HTMLTableCellElement} head
 */
function sortedRows(rows, head) {
  const sign = head.getAttribute("aria-sort") === "descending" ? -1 : 1;
  /** @template T @param {T} a @param {T} b */
  const compare = (a, b) => Number(a > b) - Number(a < b);
  return rows
    .map((row) => ({ row, name: nameKey(row.cells[0]), key: sortKey(row.cells[head.cellIndex]) }))
    .sort(
      (a, b) =>
        compare(Object.is(a.key, NaN), Object.is(b.key, NaN)) ||
        sign * compare(a.key, b.key) ||
        compare(a.name, b.name),
    )
    .map(({ row }) => row);
}

/**
 * Marks the head that the address names, and returns whether there is one.
 * @param {HTMLElement[]} heads
 */
function markSortedHead(heads) {
  const sorted = heads.find((head) => nameOfHead(head) === view.get("sort"));
  if (!sorted) return false;
  for (const head of heads) head.removeAttribute("aria-sort");
  sorted.setAttribute("aria-sort", view.get("order") === "descending" ? "descending" : "ascending");
  return true;
}

/** @param {HTMLElement[]} heads @param {() => void} onSort */
function makeHeadsSort(heads, onSort) {
  heads.forEach((head, column) => {
    head.replaceChildren(make("button", {}, textOf(head)));
    head.addEventListener("click", () => {
      const order = head.getAttribute("aria-sort");
      const risesFirst = column === 0 || head.matches(".rate, [data-rising]");
      const rises = order ? order === "descending" : risesFirst;
      setView({ sort: nameOfHead(head), order: rises ? "" : "descending" });
      onSort();
    });
  });
}

/**
 * A table in pieces has a copy for each order. Follows the head that the address names until it is
 * there, and returns whether it is on its way.
 * @param {HTMLElement[]} heads
 */
function goToSortedCopy(heads) {
  const head = heads.find((head) => nameOfHead(head) === view.get("sort"));
  const link = /** @type {HTMLAnchorElement | null | undefined} */ (head && find("a[href]", head));
  const order = view.get("order") === "descending" ? "descending" : "ascending";
  if (head && link && head.getAttribute("aria-sort") !== order) {
    setQuery(link, String(view));
    location.replace(link.href);
    return true;
  }
  if (head) setView({ sort: "", order: "" });
  return false;
}

/** Links to indexes keep the order of the last one of this site that was seen. */
function carryOrder() {
  const [order, site] = remember("order").split("|");
  if (site !== String(crc32(urlOf(".")))) return;
  for (const link of findAll(".crumbs a, .way-up, .folder > a")) setQuery(link, order);
}

/** @param {Element | null} head by which an index is sorted */
function rememberOrder(head) {
  const order = new URLSearchParams();
  if (head && (view.has("sort") || /-sort-[^/]*$/.test(location.pathname))) {
    order.set("sort", nameOfHead(head));
    if (head.matches("[aria-sort=descending]")) order.set("order", "descending");
  }
  remember("order", `${order}|${crc32(urlOf("."))}`);
  carryOrder();
}
