// Which rows a filter leaves. In an index it also finds the files that have no row on the page,
// because they are in a subdirectory or on another page.

/**
 * In an index, a word with a slash is a path. If it is a file's, from there or from the top, it
 * means that file alone.
 * @param {string} word @param {string} directory @param {string[]} paths none in another table
 * @returns {(name: string) => boolean}
 */
function wordTest(word, directory, paths) {
  const wanted = plainPath(word);
  if (!/[/\\]/.test(word) || !paths.length) return (name) => name.includes(wanted);
  const exact = [directory + wanted, wanted].find((path) => paths.includes(path));
  const test = pathTest(word, paths);
  return (name) => (exact ? directory + name === exact : test(directory + name));
}

/**
 * @param {string[]} words @param {string} directory @param {string[]} paths
 * @returns {(text: string) => boolean} whether a row with this text has all the words
 */
function rowTest(words, directory, paths) {
  const [here, ...lower] = [directory].concat(paths).map((path) => path.toLowerCase());
  const tests = words.map((word) => wordTest(word.toLowerCase(), here, lower));
  return (text) => tests.every((test) => test(text.toLowerCase()));
}

/** @param {HTMLTableRowElement} row */
const labelOf = (row) => textOf(row.cells[0].matches(".file") ? find("a", row) : row.cells[0]);

/** @type {Map<IndexedFile, HTMLTableRowElement>} */
const madeRows = new Map();

/** @param {HTMLTableRowElement} total @param {string} name @param {IndexedFile} file */
function rowOfFile(total, name, file) {
  const [, href, doubted, ...figures] = file;
  const cut = name.lastIndexOf("/") + 1;
  const link = make("a", { href: urlOf(href) }, make("span", {}, name.slice(0, cut)));
  const row = makeRow(total, link, figures, doubted);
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

/** @param {HTMLTableRowElement} total @param {HTMLTableRowElement[]} rows @param {string} label */
function sumOfRows(total, rows, label) {
  const sums = findAll(".rate", total).flatMap(() => [0, 0]);
  let doubted = 0;
  for (const cells of rows.map((row) => findAll(".rate", row))) {
    cells.flatMap(ratioOf).forEach((figure, i) => (sums[i] += figure));
    cells.forEach((cell, i) => (doubted |= Number(cell.matches(".doubted")) << i));
  }
  const row = makeRow(total, `${grouped(rows.length)} ${label}`, sums, doubted);
  row.className = "matching";
  return row;
}
