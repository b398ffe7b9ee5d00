// Keeps a page's main table as the address says: sorted, filtered, and with its totals.

const MAX_ROWS = 2000;

class TableView {
  /** @param {HTMLTableElement} table @param {HTMLElement} tools */
  constructor(table, tools) {
    this.table = table;
    this.rows = Array.from(table.tBodies[0].rows);
    this.shown = this.rows;
    this.foot = Array.from(table.tFoot ? table.tFoot.rows : []);
    this.isPiece = Boolean(find(".pages"));
    this.heads = !this.isPiece && table.matches("[data-sortable]") ? findAll("th", table) : [];
    this.looksElsewhere = "path" in table.dataset && (this.isPiece || Boolean(find(".folder")));
    /** @type {IndexedFile[] | undefined} */
    this.files = undefined;
    this.note = make("p", { class: "note", role: "status" });
    table.after(this.note);
    makeHeadsSort(this.heads, () => this.update());
    this.addControls(tools);
  }

  /** @param {HTMLElement} tools */
  addControls(tools) {
    const label = this.isPiece && !this.looksElsewhere ? "Filter this page" : "Filter";
    const input = make("input", { type: "search", placeholder: label, "aria-label": label });
    const box = /** @type {HTMLInputElement} */ (find("#gaps-only") || make("input", {}));
    const onChange = () => {
      setView({ filter: input.value, hide: box.checked ? "covered" : "" });
      this.update();
    };
    const restore = () => {
      input.value = view.get("filter") || "";
      box.checked = view.has("hide");
    };
    restore();
    // After Back, browsers would fill the controls or clear them, whatever the address says.
    input.autocomplete = box.autocomplete = "off";
    addEventListener("pageshow", () => setTimeout(restore));
    input.addEventListener("input", onChange);
    box.addEventListener("change", onChange);
    tools.insertBefore(input, find("label, .pages", tools));
  }

  /** @param {string[]} words */
  matchingRows(words) {
    const test = rowTest(this.table, words);
    const rows = this.rows.filter((row) => test(labelOf(row)));
    const directory = this.table.dataset.path || "";
    if (!this.files) return rows;
    return rows.concat(rowsFromElsewhere(this.foot[0], directory, this.files, rows, test));
  }

  update() {
    const words = wordsOf(view.get("filter") || "");
    let rows = words.length ? this.matchingRows(words) : this.rows;
    const isSorted = markSortedHead(this.heads);
    const head = /** @type {HTMLTableCellElement | null} */ (find("th[aria-sort]", this.table));
    if (head && (isSorted || (words.length && this.files))) rows = sortedRows(rows, head);
    if (words.length && view.has("hide")) rows = rows.filter((row) => !row.matches(".ok"));
    const limit = Math.max(MAX_ROWS, this.rows.length);
    if (rows !== this.shown) this.table.tBodies[0].replaceChildren(...rows.slice(0, limit));
    this.shown = rows;
    this.showFoot(words.length > 0, rows.length > limit);
    carryView();
  }

  /** @param {boolean} isFiltered @param {boolean} isCut */
  showFoot(isFiltered, isCut) {
    const isWaiting = isFiltered && this.looksElsewhere && !this.files;
    const isPart = this.isPiece && !this.files;
    const foot = this.table.tFoot;
    if (foot) foot.replaceChildren(...this.foot);
    if (foot && isFiltered) foot.replaceChildren(sumOfRows(this.foot[0], this.shown));
    if (isWaiting) this.lookElsewhere();
    else if (isCut) this.note.replaceChildren(`Only the first ${grouped(MAX_ROWS)} are listed.`);
    else if (isFiltered && isPart) this.offerSearch("Other pages may have more.");
    else if (isFiltered && !this.shown.length) this.offerSearch("");
    else this.note.replaceChildren();
  }

  lookElsewhere() {
    this.note.replaceChildren("Looking in the rest of the report…");
    loadFiles().then(
      (files) => {
        if (this.files) return;
        this.files = files;
        this.update();
      },
      () => this.note.replaceChildren("Only this page is filtered: the index could not be loaded."),
    );
  }

  /** @param {string} remark */
  offerSearch(remark) {
    const none = view.has("hide") ? "No match here that is not fully covered." : "No match here.";
    const open = () => openSearch(view.get("filter") || "");
    const button = makeButton({}, open, "Search the whole report");
    this.note.replaceChildren(`${this.shown.length ? "" : none} ${remark} `, button);
  }
}

function enhanceTable() {
  const table = /** @type {HTMLTableElement | null} */ (find("main .list:not(details .list)"));
  const tools = find(".tools");
  if (table && tools) new TableView(table, tools).update();
}
