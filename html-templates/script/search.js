// The dialog that searches all paths and functions.

/** @param {Hit} hit @param {number} number */
function makeHit({ name, path, href, line }, number) {
  const url = urlOf(line === undefined ? href : `${href}#L${line}`);
  const place = make("small", {}, line === undefined ? path : `${path}:${line}`);
  const attributes = { href: url, role: "option", id: `hit-${number}` };
  return make("a", attributes, make("code", {}, name), place);
}

class Search {
  constructor() {
    const label = "Search files and functions";
    this.input = make("input", {
      type: "search",
      placeholder: label,
      "aria-label": label,
      role: "combobox",
      "aria-controls": "hits",
      "aria-expanded": "true",
    });
    this.hits = make("div", { id: "hits", role: "listbox", "aria-label": "Matches" });
    this.status = make("p", { role: "status" });
    this.dialog = makeDialog(label, this.input, this.hits, this.status);
    /** @type {(IndexedFile | IndexedFunctions)[]} */
    this.index = [];
    this.isWhole = this.wantsFirstHit = false;
    this.selected = 0;
    this.hits.addEventListener("click", () => this.dialog.close());
    this.input.addEventListener("keydown", (event) => this.press(event));
    this.input.addEventListener("input", () => this.update());
  }

  /** @param {string} [query] */
  open(query) {
    if (query) this.input.value = query;
    this.dialog.showModal();
    this.input.select();
    this.update();
  }

  /** The files come first, as their index is small. */
  update(wantsFirstHit = false) {
    this.wantsFirstHit = wantsFirstHit;
    this.show();
    if (this.isWhole) return;
    loadFiles().then((files) => this.take(files, false), Boolean);
    loadFunctions().then(
      (functions) => this.take(functions, true),
      () => (this.status.textContent = "The search index could not be loaded. Enter tries again."),
    );
  }

  /** @param {(IndexedFile | IndexedFunctions)[]} index @param {boolean} isWhole */
  take(index, isWhole) {
    if (this.isWhole || this.index === index) return;
    this.index = index;
    this.isWhole = isWhole;
    this.show(isWhole);
  }

  show(withStatus = true) {
    const { best, total } = bestMatches(this.index, this.input.value);
    const count = total ? `${best.length} of ${grouped(total)} matches` : "No match";
    const status = this.input.value.trim() ? count : "A path, a function, both, or file.c:120";
    this.hits.replaceChildren(...best.map(makeHit));
    if (withStatus) this.status.textContent = this.isWhole ? status : "Loading…";
    this.select(0);
    if (this.wantsFirstHit && this.dialog.open) follow("#hits [aria-selected=true]");
  }

  /** @param {number} number */
  select(number) {
    const links = findAll("a", this.hits);
    if (!links.length) return;
    this.selected = (number + links.length) % links.length;
    links.forEach((link, i) => link.setAttribute("aria-selected", String(i === this.selected)));
    this.input.setAttribute("aria-activedescendant", links[this.selected].id);
    links[this.selected].scrollIntoView({ block: "nearest" });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.key === "ArrowDown") this.select(this.selected + 1);
    else if (event.key === "ArrowUp") this.select(this.selected - 1);
    else if (event.key === "Enter" && this.hits.firstChild) follow("#hits [aria-selected=true]");
    else if (event.key === "Enter") this.update(true);
    else if (event.key === "Escape") this.dialog.close();
    else return;
    event.preventDefault();
  }
}

/** @type {Search | undefined} */
let search;

/** @param {string} [query] */
function openSearch(query) {
  search = search || new Search();
  search.open(query);
}
