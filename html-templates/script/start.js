// The script adds speed only: every fact and every route of the site is in its HTML. The controls
// that need a script are made by it, so that none is dead where scripts are blocked.

function start() {
  const views = find(".views");
  const theme = { title: "Light or dark", "aria-label": "Light or dark" };
  if (views) {
    views.append(
      makeButton({ class: "search" }, () => openSearch(), "Search", make("kbd", {}, "/")),
      makeButton(theme, switchTheme, "◐"),
    );
  }
  addEventListener("hashchange", revealTarget);
  addEventListener("load", revealTarget);
  carryOrder();
  enhanceTable();
  keepChangesOnly();
  trackFunction();
}

if (document.readyState === "loading") addEventListener("DOMContentLoaded", start);
else start();
