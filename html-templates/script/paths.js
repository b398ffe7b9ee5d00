// Which of the site's paths a typed one means. All are in lower case.

/**
 * Other tools print paths with "./" or backslashes.
 * @param {string} word
 */
const plainPath = (word) => word.replace(/\\/g, "/").replace(/^(\.*\/)+(?=.)/, "");

/**
 * The paths that hold the word. If none does, it may have directories in front that the site leaves
 * out, and means the longest path that it ends with; but not if it starts in one of the site's own.
 * @param {string} word @param {string[]} paths @returns {(path: string) => boolean}
 */
function pathTest(word, paths) {
  const wanted = plainPath(word);
  const isHeld = paths.some((path) => path.includes(wanted));
  const start = `${word.split(/[/\\]/).find((name) => name !== ".")}/`;
  const isOwn = isHeld || paths.some((path) => path.startsWith(start));
  const endings = isOwn ? [] : paths.filter((path) => wanted.endsWith(`/${path}`));
  const longest = endings.sort((a, b) => b.length - a.length)[0];
  return (path) => (isHeld ? path.includes(wanted) : path === longest);
}

/**
 * Parts "a.c:120:5: error", "a.c(120,5)" or "a.c#L120" into the path and the line, if it has one.
 * @param {string} query @returns {[string, number | undefined]}
 */
function pathAndLine(query) {
  const match =
    /^(.*?[^:]):(\d+)(?:[-:\s].*)?$/.exec(query) ||
    /^(.*?\.\w+) ?\((\d+)(?:, ?\d+)*\).*$/.exec(query) ||
    /^(.*)#L(\d+)[-LC\d]*$/.exec(query);
  return match ? [match[1], Number(match[2])] : [query, undefined];
}
