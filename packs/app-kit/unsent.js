// Keeps what is typed in a keyed form through refreshes, visits to other pages and reloads, until the form is reset.

import { forget, recall, remember, remembered } from "./session.js";

const TEXT_TYPES = ["textarea", "text", "email", "tel", "url", "number"];

/** The forms that have been typed in or sent, by key. @type {Map<string, HTMLFormElement>} */
const held = new Map();

document.addEventListener("input", ({ target }) => {
  const form = target instanceof Element && target.closest("form");
  if (form) keepForm(form);
});
// A form that is being sent stays too: it shows that it is busy, and then any failure.
document.addEventListener(
  "submit",
  (event) => {
    event.preventDefault();
    keepForm(/** @type {HTMLFormElement} */ (event.target));
  },
  true,
);
document.addEventListener("reset", ({ target }) => releaseForm(/** @type {HTMLFormElement} */ (target)));

// Closing the tab would end its storage.
addEventListener("beforeunload", (event) => {
  if (remembered("form:").length > 0 || [...document.forms].some(hasTypedText)) event.preventDefault();
});

/** A form's text values by control name. @param {HTMLFormElement} form @returns {Record<string, string>} */
export function formValues(form) {
  return Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));
}

/** A search is not among them. @param {HTMLFormElement} form */
export function textFields(form) {
  const controls = /** @type {(HTMLInputElement | HTMLTextAreaElement)[]} */ ([...form.elements]);
  return controls.filter(({ type }) => TEXT_TYPES.includes(type));
}

/** What the user has written in a form, beyond what it opened with. @param {HTMLFormElement} form */
export function typedText(form) {
  const changed = textFields(form).filter((field) => field.value !== openingValue(field) && field.value.trim() !== "");
  return changed.map(({ value }) => value).join("\n\n");
}

/** @param {HTMLFormElement} form */
export const hasTypedText = (form) => typedText(form) !== "";

/** A field changes the line breaks of the text that it is given. @param {HTMLInputElement | HTMLTextAreaElement} field */
const openingValue = ({ defaultValue, type }) => defaultValue.replace(/\r\n?|\n/g, type === "textarea" ? "\n" : "");

/** The values that the form with this key will get back. @param {string} key @returns {Record<string, string> | undefined} */
export const unsentValues = (key) => recall(`form:${key}`);

/** Call it after changing a form's values from code. @param {HTMLFormElement} form */
export function keepForm(form) {
  const { key } = form.dataset;
  if (key === undefined) return;
  held.set(key, form);
  if (hasTypedText(form)) remember(`form:${key}`, formValues(form));
  else forget(`form:${key}`);
}

/** The `reset` event of a form that is out of the page reaches no listener here. @param {HTMLFormElement} form */
export function releaseForm(form) {
  const { key } = form.dataset;
  if (key === undefined) return;
  held.delete(key);
  forget(`form:${key}`);
}

/** Puts the held forms in the places of their fresh copies. @param {Element} parent */
export function restoreForms(parent) {
  for (const fresh of parent.querySelectorAll("form")) {
    const { key } = fresh.dataset;
    if (key === undefined) continue;
    const form = held.get(key);
    const values = unsentValues(key);
    if (form && form !== fresh) fresh.replaceWith(form);
    if (!form && values) {
      fill(fresh, values);
      held.set(key, fresh);
    }
  }
  for (const [key, form] of held) {
    const isWorthKeeping = form.isConnected || form.ariaBusy === "true" || hasTypedText(form);
    if (!isWorthKeeping) held.delete(key);
  }
}

/** @param {HTMLFormElement} form @param {Record<string, string>} values */
function fill(form, values) {
  for (const control of /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name]:not(button)"))) {
    const value = values[control.name];
    if (control.type === "checkbox" || control.type === "radio") control.checked = value === control.value;
    else if (control.type !== "file" && value !== undefined) control.value = value;
  }
}
