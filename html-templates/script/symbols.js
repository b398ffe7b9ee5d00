// Finds functions by their mangled names, of which the site has only sums.

/**
 * The mangled name in a query, without a clone's suffix; or "". catalogue.c cuts it alike.
 * @param {string} query
 */
function symbolIn(query) {
  const [, symbol = ""] = /(?:^|\W)_?(_[ZR][\w$.]+)/.exec(query) || [];
  return symbol.includes("$") ? symbol : symbol.split(".")[0];
}

/** @param {string} text in ASCII */
function crc32(text) {
  let sum = -1;
  for (let i = 0; i < text.length; i++) {
    sum ^= text.charCodeAt(i);
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return ~sum >>> 0;
}

/**
 * The numbers of the file and the function, for each that has the symbol.
 * @param {Symbols} symbols @param {string} symbol
 */
function functionsWithSymbol(symbols, symbol) {
  const sum = crc32(symbol);
  return (symbol ? symbols : []).flatMap((functions, file) =>
    functions.flatMap((sums, number) => ([sums].flat().includes(sum) ? [[file, number]] : [])),
  );
}
