// Adds speed only: every fact and every route of the site is in its HTML. The controls that need a
// script are made here, so that none is dead where scripts are blocked.
(function () {
  "use strict";

  const MAX_HITS = 50;
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);

  /** @param {string} selector @param {ParentNode} [within] @returns {HTMLElement | null} */
  const find = (selector, within = document) => within.querySelector(selector);

  /** @param {string} selector @param {ParentNode} [within] @returns {HTMLElement[]} */
  const findAll = (selector, within = document) => Array.from(within.querySelectorAll(selector));

  /** @param {Node | null | undefined} node */
  const textOf = (node) => ((node && node.textContent) || "").trim();

  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag @param {Record<string, string>} attributes @param {(Node | string)[]} children
   */
  function make(tag, attributes, ...children) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  /** @param {string} label @param {Node[]} children */
  function makeDialog(label, ...children) {
    const dialog = make("dialog", { "aria-label": label }, ...children);
    dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
    document.body.append(dialog);
    return dialog;
  }

  /** @param {string} selector */
  function follow(selector) {
    const link = findAll(selector).pop();
    if (link) link.click();
  }

  // Theme

  /**
   * Returns the stored theme, after storing any new one.
   * @param {string} [theme]
   */
  function remember(theme) {
    try {
      if (theme) localStorage.setItem("covfold-theme", theme);
      return localStorage.getItem("covfold-theme") || "";
    } catch (refused) {
      return theme || ""; // A sandboxed frame has no storage.
    }
  }

  function switchTheme() {
    const scheme = getComputedStyle(document.documentElement).colorScheme;
    const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
    const isDark = scheme === "dark" || (scheme !== "light" && prefersDark);
    document.documentElement.dataset.theme = remember(isDark ? "light" : "dark");
  }

  // Search

  /** @typedef {{name: string, key: string, path: string, href: string, line?: number}} Item */
  /** @typedef {[string, string, (string | number)[]][]} SearchIndex */

  /** @param {SearchIndex} index */
  function itemsOf(index) {
    /** @type {Item[]} */
    const items = [];
    for (const [path, href, functions] of index) {
      items.push({
        name: path.slice(path.lastIndexOf("/") + 1),
        key: path.toLowerCase(),
        path,
        href,
      });
      for (let i = 0; i < functions.length; i += 2) {
        const name = String(functions[i]);
        items.push({ name, key: name.toLowerCase(), path, href, line: Number(functions[i + 1]) });
      }
    }
    return items;
  }

  /**
   * Lower is better: whole words, then names before parameters, then short.
   * @param {Item} item
   * @param {string} word
   */
  function rank({ key, line }, word) {
    const at = line === undefined ? key.lastIndexOf(word) : key.indexOf(word);
    const edges = (key[at - 1] || "") + (key[at + word.length] || "");
    const inParameters = key.lastIndexOf("(", at) > 0;
    return edges.replace(/\W/g, "").length * 1000 + (inParameters ? 3000 : 0) + key.length;
  }

  /** @param {Item[]} items @param {string[]} words */
  function bestMatches(items, words) {
    /** @type {{item: Item, rank: number}[]} */
    const best = [];
    let total = 0;
    for (const item of items) {
      if (!words.every((word) => item.key.includes(word))) continue;
      const hit = { item, rank: rank(item, words[words.length - 1]) };
      let place = best.length;
      while (place > 0 && best[place - 1].rank > hit.rank) place--;
      if (place < MAX_HITS) best.splice(place, 0, hit);
      best.length = Math.min(best.length, MAX_HITS);
      total++;
    }
    return { best: best.map((hit) => hit.item), total };
  }

  /** @param {Item} item @param {number} number */
  function makeHit({ name, path, href, line }, number) {
    const url = new URL(line === undefined ? href : `${href}#L${line}`, script.src).href;
    const place = make("small", {}, line === undefined ? path : `${path}:${line}`);
    return make(
      "a",
      { href: url, role: "option", id: `hit-${number}` },
      make("code", {}, name),
      place,
    );
  }

  /** @param {string} text */
  const wordsOf = (text) => text.toLowerCase().split(/\s+/).filter(Boolean);

  function makeSearch() {
    const label = "Search files and functions";
    const input = make("input", {
      type: "search",
      placeholder: label,
      "aria-label": label,
      role: "combobox",
      "aria-controls": "hits",
      "aria-expanded": "true",
    });
    const hits = make("div", { id: "hits", role: "listbox", "aria-label": "Matches" });
    const status = make("p", { role: "status" }, "Loading…");
    const dialog = makeDialog(label, input, hits, status);
    /** @type {Item[] | undefined} */
    let items;
    let selected = 0;

    /** @param {number} number */
    function select(number) {
      const links = findAll("a", hits);
      if (!links.length) return;
      selected = (number + links.length) % links.length;
      links.forEach((link, i) => link.setAttribute("aria-selected", String(i === selected)));
      input.setAttribute("aria-activedescendant", links[selected].id);
      links[selected].scrollIntoView({ block: "nearest" });
    }

    function update() {
      if (!items) return;
      const words = wordsOf(input.value);
      const { best, total } = words.length ? bestMatches(items, words) : { best: [], total: 0 };
      hits.replaceChildren(...best.map(makeHit));
      status.textContent = words.length
        ? `${best.length} of ${total} matches`
        : `${items.length} files and functions`;
      select(0);
    }

    input.addEventListener("input", update);
    hits.addEventListener("click", () => dialog.close());
    input.addEventListener("keydown", (event) => {
      if (event.key === "ArrowDown") select(selected + 1);
      else if (event.key === "ArrowUp") select(selected - 1);
      else if (event.key === "Enter") follow("#hits [aria-selected=true]");
      else if (event.key === "Escape") dialog.close();
      else return;
      event.preventDefault();
    });

    const loader = make("script", { src: new URL(script.dataset.search || "", script.src).href });
    loader.onerror = () => (status.textContent = "The search index could not be loaded.");
    loader.onload = () => {
      items = itemsOf(Reflect.get(window, "covfoldIndex"));
      update();
    };
    document.head.append(loader);
    return dialog;
  }

  /** @type {HTMLDialogElement | undefined} */
  let search;

  function openSearch() {
    search = search || makeSearch();
    search.showModal();
    /** @type {HTMLInputElement} */ (find("input", search)).select();
  }

  // Tables

  /**
   * Hit and found, from "3/4" or, where misses are shown, "-1/4".
   * @param {Element} cell
   */
  function ratioOf(cell) {
    const [, minus, count, found] = /(-?)(\d+)\/(\d+)/.exec(textOf(cell)) || ["", "", 0, 0];
    return [minus ? Number(found) - Number(count) : Number(count), Number(found)];
  }

  /**
   * Directories come first, and names that are still mangled last.
   * @param {Element} cell
   */
  function nameKey(cell) {
    const name = textOf(cell.firstChild);
    if (cell.matches(".folder")) return `0${name}`;
    return (cell.closest(".functions") && name.startsWith("_Z") ? "2" : "1") + name;
  }

  /** @param {HTMLTableCellElement} cell @returns {string | number | bigint} */
  function sortKey(cell) {
    if (cell.cellIndex === 0) return nameKey(cell);
    if (!cell.matches(".rate"))
      return /^\d*$/.test(textOf(cell)) ? BigInt(textOf(cell)) : parseFloat(textOf(cell));
    const [hit, found] = ratioOf(cell);
    return found ? hit / found : 2;
  }

  /** @param {HTMLTableElement} table @param {HTMLElement} head @param {number} column */
  function sortBy(table, head, column) {
    const order = head.getAttribute("aria-sort");
    const rising = order
      ? order === "descending"
      : column === 0 || head.matches(".rate, [data-rising]");
    const rows = Array.from(table.tBodies[0].rows, (row) => ({
      row,
      key: sortKey(row.cells[column]),
    }));
    rows.sort((a, b) => (Number(a.key > b.key) - Number(a.key < b.key)) * (rising ? 1 : -1));
    table.tBodies[0].replaceChildren();
    for (const { row } of rows) table.tBodies[0].append(row);
    for (const other of findAll("th", table)) other.removeAttribute("aria-sort");
    head.setAttribute("aria-sort", rising ? "ascending" : "descending");
  }

  /**
   * Shows the rate as the program does: 0 and 100 only when exact.
   * @param {Element} cell
   * @param {number} hit
   * @param {number} found
   */
  function showRatio(cell, hit, found) {
    const [meter, rate, ratio] = ["meter", "b", "small"].map((tag) => find(tag, cell));
    if (!rate || !ratio || !textOf(ratio)) return;
    rate.dataset.decimals =
      rate.dataset.decimals || String((textOf(rate).split(".")[1] || "%").length - 1);
    const decimals = Number(rate.dataset.decimals);
    const step = hit > 0 && hit < found ? 10 ** -decimals : 0;
    const percent = Math.min(Math.max((100 * hit) / found, step), 100 - step);
    rate.textContent = found ? `${percent.toFixed(decimals)}%` : "–";
    ratio.textContent = `${textOf(ratio)[0] === "-" ? `-${found - hit}` : hit}/${found}`;
    if (meter) Object.assign(meter, { max: found || 1, value: hit });
    cell.className = "rate";
  }

  /** @param {HTMLTableRowElement} total @param {HTMLTableRowElement[]} rows */
  function showTotals(total, rows) {
    total.cells[0].textContent = `${rows.length} matching`;
    for (const cell of Array.from(total.cells).slice(1)) {
      const cells = rows.map((row) => row.cells[cell.cellIndex]);
      /** @param {(cell: Element) => number} part */
      const sum = (part) => cells.reduce((sum, each) => sum + part(each), 0);
      if (cell.matches(".rate"))
        showRatio(
          cell,
          sum((c) => ratioOf(c)[0]),
          sum((c) => ratioOf(c)[1]),
        );
      else cell.textContent = String(sum((c) => Number(textOf(c))) || "");
    }
  }

  /** @param {HTMLTableElement} table @param {HTMLElement} tools @param {string} label */
  function addFilter(table, tools, label) {
    const input = make("input", { type: "search", placeholder: label, "aria-label": label });
    const total = table.tFoot && table.tFoot.rows[0];
    input.addEventListener("input", () => {
      const words = wordsOf(input.value);
      const rows = Array.from(table.tBodies[0].rows);
      for (const row of rows) {
        const name = textOf(row.cells[0]).toLowerCase();
        row.hidden = !words.every((word) => name.includes(word));
      }
      if (!total || !table.tFoot) return;
      const shown = words.length ? /** @type {typeof total} */ (total.cloneNode(true)) : total;
      table.tFoot.replaceChildren(shown);
      if (words.length)
        showTotals(
          shown,
          rows.filter((row) => !row.hidden),
        );
    });
    tools.insertBefore(input, find("label", tools));
  }

  function enhanceTable() {
    const table = /** @type {HTMLTableElement | null} */ (find("main .list"));
    const tools = find(".tools");
    const isPiece = Boolean(find(".pages"));
    if (!table || !tools) return;
    addFilter(table, tools, isPiece ? "Filter this page" : "Filter");
    if (isPiece || !table.matches("[data-sortable]")) return;
    findAll("th", table).forEach((head, column) => {
      head.replaceChildren(make("button", {}, textOf(head)));
      head.addEventListener("click", () => sortBy(table, head, column));
    });
  }

  // Source

  /** @param {Element} row */
  const lineOf = (row) => Number(row.id.slice(1));

  /** The first row below the sticky bars. */
  function rowInView() {
    const bar = find(".bar");
    const element = bar && document.elementFromPoint(20, bar.getBoundingClientRect().bottom + 10);
    return element && element.closest("li[id]");
  }

  /** The linked row if it is on the screen, or else the first that is. */
  function currentLine() {
    const target = find(".code :target");
    const top = target ? target.getBoundingClientRect().top : -1;
    const row = top >= 0 && top < innerHeight ? target : rowInView();
    return row ? lineOf(row) - (row === target ? 0 : 0.5) : -1;
  }

  /**
   * Goes to the next or previous gap, or row of a table.
   * @param {1 | -1} step
   */
  function move(step) {
    const gaps = findAll("main.code var a").map((link) =>
      lineOf(/** @type {Element} */ (link.closest("li"))),
    );
    if (gaps.length) {
      const line = currentLine();
      if (step < 0) gaps.reverse();
      const next = gaps.find((gap) => (gap - line) * step > 0);
      location.replace(`#L${next === undefined ? gaps[0] : next}`);
      return;
    }
    const links = findAll("main tbody td > a[href]:first-child").filter(
      (link) => link.offsetParent,
    );
    const next = links[links.findIndex((link) => link === document.activeElement) + step];
    if (next) next.focus();
  }

  function trackFunction() {
    const label = find("#function");
    const starts = findAll("[data-fn]").reverse();
    if (!label) return;
    const update = () => {
      const line = Math.ceil(currentLine());
      const start = starts.find((row) => lineOf(row) <= line && line <= Number(row.dataset.end));
      label.textContent = (start && start.dataset.fn) || "";
    };
    for (const event of ["load", "scroll", "hashchange"]) addEventListener(event, update);
  }

  function revealTarget() {
    // lcov 1's links to lines have no "L".
    if (/^#\d+$/.test(location.hash)) location.replace(`#L${location.hash.slice(1)}`);
    const instances = find("tr:target details");
    if (instances) instances.setAttribute("open", "");
  }

  // Keys

  /** @type {Record<string, [string, () => void]>} */
  const KEYS = {
    "/": ["Search files and functions", openSearch],
    j: ["Next gap or row", () => move(1)],
    k: ["Previous gap or row", () => move(-1)],
    "]": ["Next file", () => follow("[rel=next]")],
    "[": ["Previous file", () => follow("[rel=prev]")],
    u: ["Up one level", () => follow(".crumbs a")],
    t: ["Light or dark", switchTheme],
    "?": ["These keys", showKeys],
  };

  function showKeys() {
    const list = make("dl", { class: "facts" });
    for (const [key, [meaning]] of Object.entries(KEYS)) {
      list.append(make("dt", {}, make("kbd", {}, key)), make("dd", {}, meaning));
    }
    const dialog = makeDialog("Keys", list);
    dialog.addEventListener("close", () => dialog.remove());
    dialog.showModal();
  }

  addEventListener("keydown", (event) => {
    const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
    if (isShortcut || !KEYS[event.key] || find("dialog[open], main input[type=search]:focus"))
      return;
    event.preventDefault();
    KEYS[event.key][1]();
  });

  const views = find(".views");
  if (views) {
    const searchButton = make("button", { class: "search" }, "Search", make("kbd", {}, "/"));
    const themeButton = make(
      "button",
      { title: "Light or dark", "aria-label": "Light or dark" },
      "◐",
    );
    searchButton.addEventListener("click", openSearch);
    themeButton.addEventListener("click", switchTheme);
    views.append(searchButton, themeButton);
  }
  document.documentElement.dataset.theme = remember();
  addEventListener("hashchange", revealTarget);
  addEventListener("load", revealTarget);
  enhanceTable();
  trackFunction();
})();
