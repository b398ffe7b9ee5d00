// Reads the figures in table cells, and writes them as the program does.

/** @param {Element} cell */
const plainTextOf = (cell) => textOf(cell).replace(/,/g, "");

/** @param {number} number */
const grouped = (number) => String(number).replace(/\B(?=(\d{3})+$)/g, ",");

/**
 * Hit and found, from "3/4" or, where misses are shown, "-1/4".
 * @param {Element} cell
 */
function ratioOf(cell) {
  const [, minus, count, found] = /(-?)(\d+)\/(\d+)/.exec(plainTextOf(cell)) || ["", "", 0, 0];
  return [minus ? Number(found) - Number(count) : Number(count), Number(found)];
}

/**
 * The program's order: "apple" before "Zed" and "2" before "10". Directories come first, and
 * names that are still mangled last.
 * @param {Element} cell
 */
function nameKey(cell) {
  const name = textOf(cell.firstChild);
  const isMangled = name.startsWith("_Z") && cell.closest(".functions");
  const key = name.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(24, "0"));
  return (cell.matches(".folder") ? 0 : isMangled ? 2 : 1) + key.replace(/\//g, "\0");
}

/**
 * NaN if the cell has no rate.
 * @param {HTMLTableCellElement} cell @returns {string | number | bigint}
 */
function sortKey(cell) {
  const text = plainTextOf(cell);
  if (cell.cellIndex === 0) return nameKey(cell);
  if (cell.matches(".day")) return text;
  if (!cell.matches(".rate")) return /^\d*$/.test(text) ? BigInt(text) : parseFloat(text);
  const [hit, found] = ratioOf(cell);
  return hit / found;
}

/**
 * 0 and 100 only when exact, and a tie goes to the even digit.
 * @param {number} hit @param {number} found @param {number} decimals
 */
function percentOf(hit, found, decimals) {
  const step = 10 ** -decimals;
  let rate = (100 * hit) / found;
  if ((rate * 2 ** (decimals + 1)) % 4 === 1) rate -= step / 2;
  if (hit > 0 && hit < found) rate = Math.min(Math.max(rate, step), 100 - step);
  return rate.toFixed(decimals);
}

/**
 * Changes the figures of a cell that has some.
 * @param {Element} cell @param {number[]} ratio @param {number[]} limits
 */
function showRatio(cell, [hit, found], [medium, high]) {
  const [meter, rate, ratio] = ["meter", "b", "small"].map((tag) => find(tag, cell));
  if (!rate || !ratio) return;
  const percent = percentOf(hit, found, (textOf(rate).split(".")[1] || "%").length - 1);
  const count = textOf(ratio)[0] === "-" ? `-${grouped(found - hit)}` : grouped(hit);
  const level = Number(percent) >= high ? "Hi" : Number(percent) >= medium ? "Med" : "Lo";
  rate.textContent = found ? `${percent}%` : "–";
  ratio.replaceChildren(...(found ? [`${count}/`, make("wbr", {}), grouped(found)] : []));
  if (meter) Object.assign(meter, { max: found, value: hit, hidden: !found });
  cell.className = found && high >= 0 ? `rate ${level}` : "rate";
}

/**
 * A row like an index's total, with another name and other figures.
 * @param {HTMLTableRowElement} total @param {Node | string} name
 * @param {number[]} figures hit and found of each rate, lines first
 * @param {number} doubted a bit for each rate
 */
function makeRow(total, name, figures, doubted) {
  const row = /** @type {HTMLTableRowElement} */ (total.cloneNode(true));
  const limits = ((total.closest("table") || total).dataset.limits || "").split(" ");
  row.cells[0].replaceChildren(name);
  findAll(".rate", row).forEach((cell, i) => {
    showRatio(cell, figures.slice(2 * i), (limits[i] || "").split(",").map(Number));
    if (doubted & (1 << i)) cell.className = "rate doubted";
  });
  const missed = figures[1] - figures[0];
  for (const cell of findAll(".missed", row)) cell.textContent = missed ? grouped(missed) : "";
  return row;
}
