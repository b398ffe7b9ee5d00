// Which rows a filter leaves. In an index it also finds the files that have no row on the page,
// because they are in a subdirectory or on another page.

/**
 * @param {HTMLTableElement} table @param {string[]} words
 * @returns {(text: string) => boolean} whether a row with this text has them all
 */
function rowTest(table, words) {
  const directory = (table.dataset.path || "").toLowerCase();
  const tests = words.map(pathTest);
  return (text) => {
    const name = text.toLowerCase();
    return words.every(
      (word, i) => name.includes(word) || (/[/\\]/.test(word) && tests[i](directory + name)),
    );
  };
}

/** @param {HTMLTableRowElement} row */
const labelOf = (row) => textOf(row.cells[0].matches(".file") ? find("a", row) : row.cells[0]);

/** @type {Map<IndexedFile, HTMLTableRowElement>} */
const madeRows = new Map();

/** @param {HTMLTableRowElement} total @param {string} name @param {IndexedFile} file */
function rowOfFile(total, name, file) {
  const [, href, ...figures] = file;
  const cut = name.lastIndexOf("/") + 1;
  const link = make("a", { href: urlOf(href) }, make("span", {}, name.slice(0, cut)));
  const row = makeRow(total, link, figures);
  link.append(name.slice(cut));
  row.cells[0].className = "file";
  row.className = figures.every((figure, i) => figure === figures[i ^ 1]) ? "ok" : "";
  madeRows.set(file, row);
  return row;
}

/**
 * Rows for the matching files that `matches` neither list nor hold in a directory.
 * @param {HTMLTableRowElement} total @param {string} directory @param {IndexedFile[]} files
 * @param {HTMLTableRowElement[]} matches @param {(text: string) => boolean} test
 */
function rowsFromElsewhere(total, directory, files, matches, test) {
  const listed = new Set(matches.map(labelOf));
  const folders = Array.from(listed).filter((name) => name.endsWith("/"));
  return files.flatMap((file) => {
    const name = file[0].slice(directory.length);
    if (!file[0].startsWith(directory) || listed.has(name) || !test(name)) return [];
    if (folders.some((folder) => name.startsWith(folder))) return [];
    return madeRows.get(file) || rowOfFile(total, name, file);
  });
}

/** @param {HTMLTableRowElement} total @param {HTMLTableRowElement[]} rows */
function sumOfRows(total, rows) {
  const sums = findAll(".rate", total).flatMap(() => [0, 0]);
  for (const row of rows) {
    findAll(".rate", row)
      .flatMap(ratioOf)
      .forEach((figure, i) => (sums[i] += figure));
  }
  const row = makeRow(total, `${grouped(rows.length)} matching`, sums);
  row.className = "matching";
  return row;
}
