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
    this.isIndex = "path" in table.dataset;
    this.hasFolders = Boolean(find(".folder"));
    this.limit = Math.max(MAX_ROWS, this.rows.length);
    /** @type {IndexedFile[] | undefined} */
    this.files = undefined;
    this.note = make("p", { class: "note", role: "status" });
    table.after(this.note);
    makeHeadsSort(this.heads, () => this.update());
    this.addControls(tools);
  }

  /** @param {HTMLElement} tools */
  addControls(tools) {
    const label = this.isPiece && !this.isIndex ? "Filter this page" : "Filter";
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

  /**
   * Whether files that have no row here may match, or may be what a path means.
   * @param {string[]} words
   */
  needsFiles(words) {
    return this.isIndex && (this.isPiece || /[/\\]/.test(words.join()) || this.hasFolders);
  }

  /** @param {string[]} words */
  matchingRows(words) {
    const directory = this.table.dataset.path || "";
    const paths = (this.files || []).map(([path]) => path);
    const test = rowTest(words, directory, paths);
    const rows = this.rows.filter((row) => test(labelOf(row)));
    if (!this.files || !(this.isPiece || this.hasFolders)) return rows;
    return rows.concat(rowsFromElsewhere(this.foot[0], directory, this.files, rows, test));
  }

  /** An index in pieces gathers what is left of all of them, and so has no other pages. */
  update() {
    const words = wordsOf(view.get("filter") || "");
    const isFiltered = words.length > 0 || (view.has("hide") && this.isPiece && this.isIndex);
    let rows = isFiltered ? this.matchingRows(words) : this.rows;
    const isSorted = markSortedHead(this.heads);
    const head = /** @type {HTMLTableCellElement | null} */ (find("th[aria-sort]", this.table));
    if (isFiltered && view.has("hide")) rows = rows.filter((row) => !row.matches(".ok"));
    if (head && (isSorted || (isFiltered && this.files))) rows = sortedRows(rows, head);
    if (rows !== this.shown) this.table.tBodies[0].replaceChildren(...rows.slice(0, this.limit));
    this.shown = rows;
    for (const pages of findAll(".pages")) pages.hidden = isFiltered && Boolean(this.files);
    this.showFoot(isFiltered, words.length ? "matching" : "not fully covered");
    if (isFiltered && this.needsFiles(words) && !this.files) this.lookElsewhere();
    carryView();
    if (this.isIndex) rememberOrder(head);
  }

  /** @param {boolean} isFiltered @param {string} label */
  showFoot(isFiltered, label) {
    const foot = this.table.tFoot;
    const isPart = this.isPiece && !this.files;
    if (foot) foot.replaceChildren(...this.foot);
    if (foot && isFiltered) foot.replaceChildren(sumOfRows(this.foot[0], this.shown, label));
    if (this.shown.length > this.limit) this.offerMore();
    else if (isFiltered && isPart) this.offerSearch("Other pages may have more.");
    else if (isFiltered && !this.shown.length) this.offerSearch("");
    else this.note.replaceChildren();
  }

  offerMore() {
    const more = () => {
      this.limit += MAX_ROWS;
      this.update();
    };
    const text = `The first ${grouped(this.limit)} are listed. `;
    this.note.replaceChildren(text, makeButton({}, more, "Show more"));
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
  if (!table || !tools || (find(".pages") && goToSortedCopy(findAll("th", table)))) return;
  new TableView(table, tools).update();
}
