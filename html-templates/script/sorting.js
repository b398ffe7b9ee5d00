// Sorts a table in place.

/** @param {Element} head */
const nameOfHead = (head) => wordsOf(textOf(head)).join("-");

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
