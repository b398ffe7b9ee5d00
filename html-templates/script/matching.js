// Which files and functions match what was typed, and how well.

const MAX_HITS = 50;

/** @typedef {IndexedFile | IndexedFunctions} Indexed */
/** @typedef {{name: string, place: string, href: string}} Hit */
/** @typedef {{rank: number, file: Indexed, number?: number}} Match with a function's number */

/** @param {string} text */
const wordsOf = (text) => text.split(/\s+/).filter(Boolean);

/**
 * A function's name up to its parameters, without what is in brackets: "void ns::f" for
 * "void ns::f<int>(int) const".
 * @param {string} label
 */
function ownName(label) {
  const tokens = label.match(/operator ?(?:\(\)|\[\]|<=>|<<=?|>>=?|->\*?|[<>]=?)|\w+|./g) || [];
  let [bare, own, depth] = ["", "", 0];
  for (const token of tokens) {
    if (depth === 0 && token === "(") own = bare;
    if (depth === 0 && ":.".includes(token)) own = "";
    if ("<([{".includes(token)) depth++;
    else if (">)]}".includes(token)) depth = Math.max(depth - 1, 0);
    else if (depth === 0) bare += token;
  }
  return (own || bare).trim();
}

/**
 * Lower is better: a whole word, at the end, in the same case, of a short text. Under 3000.
 * @param {string} text @param {string} word
 */
function rankOf(text, word) {
  const start = text.toLowerCase().lastIndexOf(word.toLowerCase());
  const end = start + word.length;
  if (start < 0) return 0; // The word is a longer path.
  const cuts = [text[start - 1], text[end]].filter((edge) => /[\w~]/.test(edge || "")).length;
  const isSameCase = text.startsWith(word, start);
  const flaws = 4 * cuts + (end < text.length ? 2 : 0) + (isSameCase ? 0 : 1);
  return 250 * flaws + Math.min(text.length, 249);
}

/**
 * Its own name counts before its parameters.
 * @param {string} label @param {string} word
 */
function rankOfFunction(label, word) {
  const own = ownName(label);
  const isOwn = own.toLowerCase().includes(word.toLowerCase());
  return (isOwn ? rankOf(own, word) : 3000 + rankOf(label, word)) + label.length / 1e6;
}

/**
 * The name and the line of each, by turns. The index of files has none.
 * @param {Indexed} file
 */
const functionsOf = (file) => (Array.isArray(file[2]) ? file[2] : []);

/**
 * A file must have every word in its path. A function must have some in its name, and the rest in
 * its path.
 * @param {Indexed[]} index @param {string[]} typed @param {boolean} filesOnly
 * @param {(match: Match) => void} offer
 */
function findMatches(index, typed, filesOnly, offer) {
  const words = typed.map((word) => word.toLowerCase());
  const paths = index.map(([path]) => path.toLowerCase());
  const tests = words.map((word) => pathTest(word, paths));
  const isPath = pathTest(words.join(" "), paths);
  const hiddenTags = words.join().includes("abi:") ? "" : /\[abi:\w+\]/g;
  index.forEach((file, at) => {
    const inPath = tests.map((test) => test(paths[at]));
    const functions = filesOnly ? [] : functionsOf(file);
    if (inPath.every(Boolean) || isPath(paths[at])) {
      offer({ rank: rankOf(file[0], plainPath(typed[typed.length - 1])), file });
    }
    for (let i = 0; i < functions.length; i += 2) {
      const label = String(functions[i]);
      const lower = label.toLowerCase().replace(hiddenTags, "");
      if (!words.every((word, k) => inPath[k] || lower.includes(word))) continue;
      const word = typed.filter((_, k) => lower.includes(words[k])).pop();
      if (word) offer({ rank: rankOfFunction(label, word), file, number: i / 2 });
    }
  });
}

/**
 * In a site without sources, a line leads to the function that starts last before it.
 * @param {Match} match @param {number} [typedLine] @returns {Hit}
 */
function hitOf({ file, number }, typedLine) {
  const [path, page, , pieces] = file;
  const functions = functionsOf(file);
  const line = number === undefined ? typedLine : Number(functions[2 * number + 1]);
  const name = String(number === undefined ? path.split("/").pop() : functions[2 * number]);
  if (line === undefined) return { name, place: path, href: page };
  const place = `${path}:${line}`;
  if (!Array.isArray(pieces)) return { name, place, href: `${page}#L${line}` };
  const earlier = pieces.filter((_, i) => Number(functions[2 * i + 1]) <= line);
  const row = number === undefined ? earlier.length - 1 : number;
  const piece = pieces[row] ? page.replace(/.*\.func/, `$&-${pieces[row] + 1}`) : page;
  return { name, place, href: row < 0 ? page : `${piece}#F${row}` };
}

/** @param {Indexed[]} index @param {Symbols} symbols @param {string} query */
function bestMatches(index, symbols, query) {
  const [text, line] = pathAndLine(query.trim());
  /** @type {Match[]} */
  const best = [];
  let total = 0;

  /** @param {Match} match */
  function offer(match) {
    let place = best.length;
    while (place > 0 && best[place - 1].rank > match.rank) place--;
    if (place < MAX_HITS) best.splice(place, 0, match);
    best.length = Math.min(best.length, MAX_HITS);
    total++;
  }

  for (const [file, number] of functionsWithSymbol(symbols, symbolIn(query))) {
    offer({ rank: 0, file: index[file], number });
  }
  if (text) findMatches(index, wordsOf(text), line !== undefined, offer);
  return { best: best.map((match) => hitOf(match, line)), total };
}
