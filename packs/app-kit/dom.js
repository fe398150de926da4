import { counterpart, saveFocus } from "./focus.js";
import { restoreForms } from "./unsent.js";

export { formValues } from "./unsent.js";

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | readonly (Leaf | readonly Leaf[])[]} Child */
/**
 * @typedef {{ [Name in keyof HTMLElementEventMap as `on${Name}`]?: (event: HTMLElementEventMap[Name]) => unknown }
 *   & { key?: string, vars?: Record<string, string>, [attribute: string]: unknown }} Props
 */

/**
 * Builds an element. Strings become text nodes, so nothing here ever parses markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props | null} [props]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, props, ...children) {
  const element = document.createElement(tag);
  const { key, vars = {}, ...attributes } = props ?? {};
  if (key !== undefined) element.dataset.key = key;
  // The serving policy blocks style attributes, but not the CSSOM.
  for (const [name, value] of Object.entries(vars)) element.style.setProperty(`--${name}`, value);
  element.append(...toNodes(children));
  for (const [name, value] of Object.entries(attributes)) setProp(element, name, value);
  return element;
}

/** @param {HTMLElement} element @param {string} name @param {unknown} value */
function setProp(element, name, value) {
  if (value === undefined || value === null) return;
  if (name.startsWith("on")) element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
  else if (name === "value" && element instanceof HTMLTextAreaElement) element.defaultValue = String(value);
  else if (name === "value" && element instanceof HTMLSelectElement) {
    for (const option of element.options) option.defaultSelected = option.value === String(value);
  } else if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
  else element.setAttribute(name, String(value));
}

/** @param {Child[]} children @returns {(Node | string)[]} */
function toNodes(children) {
  return children.flat(2).flatMap((child) => {
    if (child === false || child === null || child === undefined) return [];
    return [child instanceof Node ? child : String(child)];
  });
}

/**
 * Replaces the content of `parent`. Elements that have a `key` keep their focus and scroll position, and a keyed form
 * that the user has typed in stays, listeners and all, until it is `reset()`.
 * @param {Element} parent
 * @param {...Child} children
 */
export function render(parent, ...children) {
  const before = [...parent.querySelectorAll("[data-key]")].map((element) => ({ element, top: element.scrollTop }));
  const { scrollTop } = parent;
  const restoreFocus = saveFocus(parent);
  parent.replaceChildren(...toNodes(children));
  restoreForms(parent);
  for (const { element, top } of before) {
    if (top > 0) counterpart(parent, element)?.scrollTo({ top });
  }
  parent.scrollTop = scrollTop;
  restoreFocus();
}

/** A message, with each name that it puts in backticks set as code. @param {string} message */
export function withCode(message) {
  const pieces = message.split(/`([^`\n]+)`/).map((piece, at) => (at % 2 === 1 ? h("code", null, piece) : piece));
  return h("span", null, pieces);
}
