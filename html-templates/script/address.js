// A table's order, filter and "hide fully covered" live in the address, so that Back, reloading
// and links keep them: ?sort=branches&order=descending&filter=src&hide=covered

const view = new URLSearchParams(location.search);

/** @param {Element} link @param {string} query */
const setQuery = (link, query) => (/** @type {HTMLAnchorElement} */ (link).search = query);

/** @param {Record<string, string>} changes an empty value removes its key */
function setView(changes) {
  for (const [key, value] of Object.entries(changes)) {
    if (value) view.set(key, value);
    else view.delete(key);
  }
  const url = new URL(location.href);
  url.search = String(view);
  try {
    history.replaceState(null, "", url.href);
  } catch (refused) {
    // A sandbox may forbid it, and Safari limits how often; the table still changes.
  }
}

/** Other orders and forms of the table keep the view. Its other pages may have no match. */
function carryView() {
  for (const link of findAll("th a[href], .tools > a:not([id])")) setQuery(link, String(view));
}
