// A table's order, filter and "hide fully covered" live in the address, so that Back, reloading
// and links keep them: ?sort=branches&order=descending&filter=src&hide=covered

const view = new URLSearchParams(location.search);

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

/** The other pages and orders of the same table keep the view. */
function carryView() {
  for (const link of findAll(".pages a, th a[href], .tools > a:not([id])")) {
    /** @type {HTMLAnchorElement} */ (link).search = String(view);
  }
}
