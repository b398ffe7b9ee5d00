// Light or dark, as the reader chose. It is applied before the page is drawn.

function switchTheme() {
  const scheme = getComputedStyle(document.documentElement).colorScheme;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const isDark = scheme === "dark" || (scheme !== "light" && prefersDark);
  document.documentElement.dataset.theme = remember("theme", isDark ? "light" : "dark");
}

function applyTheme() {
  document.documentElement.dataset.theme = remember("theme");
}

applyTheme();
// Back may show a page as it was left, and another tab may have chosen.
addEventListener("pageshow", applyTheme);
addEventListener("storage", applyTheme);
