// Light or dark, as the reader chose. It is applied before the page is drawn.

/**
 * Returns the stored theme, after storing any new one.
 * @param {string} [theme]
 */
function remember(theme) {
  try {
    // Firefox gives each file on a disk its own storage, but they share cookies.
    const isFile = location.protocol === "file:";
    if (theme && isFile) document.cookie = `covfold-theme=${theme};path=/;max-age=31536000`;
    if (theme) localStorage.setItem("covfold-theme", theme);
    const cookie = isFile && /covfold-theme=(\w+)/.exec(document.cookie);
    return (cookie ? cookie[1] : localStorage.getItem("covfold-theme")) || "";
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

function applyTheme() {
  document.documentElement.dataset.theme = remember();
}

applyTheme();
// Back may show a page as it was left, and another tab may have chosen.
addEventListener("pageshow", applyTheme);
addEventListener("storage", applyTheme);
