// The dialog that searches all paths and functions.

/**
 * The parts between which a long name may break.
 * @param {string} name
 */
const breakable = (name) =>
  (name.match(/.+?(?:::|[<(./]|$)/g) || [])
    .flatMap((part) => (part.length > 42 && part.match(/.+?(?:_|[a-z](?=[A-Z])|$)/g)) || part)
    .flatMap((part) => [part, make("wbr", {})]);

/** @param {Hit} hit @param {number} number */
function makeHit({ name, place, href }, number) {
  const attributes = { href: urlOf(href), role: "option", id: `hit-${number}` };
  return make("a", attributes, make("code", {}, ...breakable(name)), make("small", {}, place));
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
    /** @type {Indexed[]} */
    this.files = [];
    /** @type {{functions?: Indexed[], symbols?: Symbols}} */
    this.loaded = {};
    /** @type {Hit[]} */
    this.best = [];
    this.wantsFirstHit = this.hasMoved = false;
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

  /** Whether all that the query needs has been loaded. */
  get isReady() {
    return this.loaded.functions && (this.loaded.symbols || !symbolIn(this.input.value));
  }

  /** The files come first, as their index is small. */
  update(wantsFirstHit = false) {
    this.wantsFirstHit = wantsFirstHit;
    this.hasMoved = false;
    this.show();
    if (this.isReady) return;
    loadFiles().then((files) => {
      if (this.loaded.functions || this.files === files) return;
      this.files = files;
      this.show(false);
    }, Boolean);
    Promise.all([loadFunctions(), symbolIn(this.input.value) ? loadSymbols() : undefined]).then(
      ([functions, symbols]) => {
        const wasReady = this.isReady;
        this.loaded = { functions, symbols: symbols || this.loaded.symbols };
        if (!wasReady) this.show();
      },
      () => (this.status.textContent = "The search index could not be loaded. Enter tries again."),
    );
  }

  /** A hit that the reader has moved to stays selected when more arrive. */
  show(withStatus = true) {
    const { functions = this.files, symbols = [] } = this.loaded;
    const { best, total } = bestMatches(functions, symbols, this.input.value);
    const chosen = this.hasMoved && this.best[this.selected];
    /** @param {Hit} hit */
    const isChosen = (hit) => chosen && hit.name === chosen.name && hit.place === chosen.place;
    if (chosen && !best.some(isChosen)) best.push(chosen);
    const count = total ? `${best.length} of ${grouped(total)} matches` : "No match";
    const status = this.input.value.trim() ? count : "A path, a function, both, or file.c:120";
    this.best = best;
    this.hits.replaceChildren(...best.map(makeHit));
    if (withStatus) this.status.textContent = this.isReady ? status : "Loading…";
    this.select(Math.max(best.findIndex(isChosen), 0));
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
    if (event.key === "ArrowDown" || event.key === "ArrowUp") this.hasMoved = true;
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
