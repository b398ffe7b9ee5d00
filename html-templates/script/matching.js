// Which files and functions match what was typed, and how well.

const MAX_HITS = 50;

/** @typedef {{name: string, path: string, href: string, line?: number, rank: number}} Hit */

/** @param {string} text */
const wordsOf = (text) => text.toLowerCase().split(/\s+/).filter(Boolean);

/**
 * A word may be a path as other tools print it: with "./" or backslashes, or with directories in
 * front that the site leaves out. Both are in lower case.
 * @param {string} word @returns {(path: string) => boolean}
 */
function pathTest(word) {
  const wanted = word.replace(/\\/g, "/").replace(/^(\.*\/)+(?=.)/, "");
  return (path) => path.includes(wanted) || wanted.endsWith(`/${path}`);
}

/**
 * Lower is better: whole words, then names before parameters, then short.
 * @param {string} key @param {string} word @param {number} at where the key has the word
 */
function rankOf(key, word, at) {
  if (at < 0) return -key.length; // The word is a longer path.
  const edges = (key[at - 1] || "") + (key[at + word.length] || "");
  const inParameters = key.lastIndexOf("(", at) > 0;
  return edges.replace(/\W/g, "").length * 1000 + (inParameters ? 3000 : 0) + key.length;
}

/**
 * A file must have every word in its path. A function must have some in its name, and the rest in
 * its path. "a.c:120" and "a.c:120:5:" are a line of a file.
 * @param {(IndexedFile | IndexedFunctions)[]} index @param {string} query
 */
function bestMatches(index, query) {
  const [, text = query, number] = /^(.*?[^:]):(\d+)(?::\d+)?(?::.*)?$/.exec(query.trim()) || [];
  const words = wordsOf(text);
  const tests = words.map(pathTest);
  const isPath = pathTest(words.join(" "));
  const last = words[words.length - 1] || "";
  /** @type {Hit[]} */
  const best = [];
  let total = 0;

  /** @param {Hit} hit */
  function offer(hit) {
    let place = best.length;
    while (place > 0 && best[place - 1].rank > hit.rank) place--;
    if (place < MAX_HITS) best.splice(place, 0, hit);
    best.length = Math.min(best.length, MAX_HITS);
    total++;
  }

  for (const [path, href, functions] of words.length ? index : []) {
    const key = path.toLowerCase();
    const inPath = tests.map((test) => test(key));
    if (inPath.every(Boolean) || isPath(key)) {
      const name = path.slice(path.lastIndexOf("/") + 1);
      const word = last.replace(/^[./]+/, "");
      const rank = rankOf(key, word, key.lastIndexOf(word));
      offer({ name, path, href, line: number ? Number(number) : undefined, rank });
    }
    for (let i = 0; !number && Array.isArray(functions) && i < functions.length; i += 2) {
      const name = String(functions[i]);
      const lower = name.toLowerCase();
      if (!words.every((word, k) => inPath[k] || lower.includes(word))) continue;
      const word = words.filter((word) => lower.includes(word)).pop();
      if (!word) continue;
      const rank = rankOf(lower, word, lower.indexOf(word));
      offer({ name, path, href, line: Number(functions[i + 1]), rank });
    }
  }
  return { best, total };
}
