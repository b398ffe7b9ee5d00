// Loads the site's indexes on first use. search_index.h gives their form.

/** @typedef {[string, string, ...number[]]} IndexedFile */
/** @typedef {[string, string, (string | number)[], number[]?]} IndexedFunctions */
/** @typedef {(number | number[])[][]} Symbols */

/** @param {string} href from the top of the site */
const urlOf = (href) => new URL(href, script.src).href;

/** @type {Map<string, Promise<any>>} */
const indexes = new Map();

/**
 * A failure is not kept, so the next call tries again.
 * @param {string} name @param {string} variable
 */
function loadIndex(name, variable) {
  const loading =
    indexes.get(name) ||
    new Promise((resolve, reject) => {
      const src = urlOf((script.dataset.search || "").replace("search", name));
      const loader = make("script", { src });
      loader.onload = loader.onerror = () => {
        const index = Reflect.get(window, variable);
        loader.remove();
        if (index) return resolve(index);
        indexes.delete(name);
        reject();
      };
      document.head.append(loader);
    });
  indexes.set(name, loading);
  return loading;
}

/** @returns {Promise<IndexedFile[]>} */
const loadFiles = () => loadIndex("files", "covfoldFiles");

/** @returns {Promise<IndexedFunctions[]>} */
const loadFunctions = () => loadIndex("search", "covfoldIndex");

/** @returns {Promise<Symbols>} */
const loadSymbols = () => loadIndex("symbols", "covfoldSymbols");
