// What the reader has chosen, from page to page.

/**
 * Returns the stored value, after storing any new one.
 * @param {string} name @param {string} [value] has no ";"
 */
function remember(name, value) {
  const key = `covfold-${name}`;
  try {
    // Firefox gives each file on a disk its own storage, but they share cookies.
    const isFile = location.protocol === "file:";
    if (value !== undefined && isFile) document.cookie = `${key}=${value};path=/;max-age=31536000`;
    if (value !== undefined) localStorage.setItem(key, value);
    const cookie = isFile && new RegExp(`${key}=([^;]*)`).exec(document.cookie);
    return (cookie ? cookie[1] : localStorage.getItem(key)) || "";
  } catch (refused) {
    return value || ""; // A sandboxed frame has no storage.
  }
}
