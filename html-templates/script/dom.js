// Finding and making elements. All the files here share one scope.

const script = /** @type {HTMLScriptElement} */ (document.currentScript);

/** @param {string} selector @param {ParentNode} [within] @returns {HTMLElement | null} */
const find = (selector, within = document) => within.querySelector(selector);

/** @param {string} selector @param {ParentNode} [within] @returns {HTMLElement[]} */
const findAll = (selector, within = document) => Array.from(within.querySelectorAll(selector));

/** @param {Node | null | undefined} node */
const textOf = (node) => ((node && node.textContent) || "").trim();

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string>} attributes @param {(Node | string)[]} children
 */
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {string} label @param {Node[]} children */
function makeDialog(label, ...children) {
  const dialog = make("dialog", { "aria-label": label }, ...children);
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  document.body.append(dialog);
  return dialog;
}

/** @param {string} selector */
function follow(selector) {
  const link = findAll(selector).pop();
  if (link) link.click();
}

/**
 * @param {Record<string, string>} attributes @param {() => void} action
 * @param {(Node | string)[]} children
 */
function makeButton(attributes, action, ...children) {
  const button = make("button", attributes, ...children);
  button.addEventListener("click", action);
  return button;
}

/** A little below all that stands or sticks at the top. */
function topOfView() {
  const bars = findAll(".top, .bar, .banner, body > :is(.notice, .remark)");
  return Math.max(0, ...bars.map((bar) => bar.getBoundingClientRect().bottom)) + 10;
}
