import { forgetAction, messageOf } from "./api.js";
import { formValues, h, render, withCode } from "./dom.js";
import { icon } from "./icons.js";
import { keepForm, releaseForm, textFields } from "./unsent.js";

/** @import { Child, Props } from "./dom.js" */
/** @import { IconName } from "./icons.js" */

/**
 * @param {string} label
 * @param {Props & { icon?: IconName, variant?: "primary" | "danger" | "quiet" }} [props]
 */
export function button(label, { icon: name, variant, ...props } = {}) {
  const attributes = { type: "button", key: `button:${label}`, class: `button ${variant ?? ""}`, ...props };
  return h("button", attributes, name && icon(name), label);
}

/** @param {IconName} name @param {string} label Its accessible name and tooltip. @param {Props} [props] */
export function iconButton(name, label, props) {
  const attributes = { type: "button", key: `button:${label}`, class: "icon-button", title: label, ...props };
  return h("button", { "aria-label": label, ...attributes }, icon(name));
}

/** @param {Child} content @param {"neutral" | "accent" | "success" | "warning" | "danger"} [tone] */
export function badge(content, tone = "neutral") {
  return h("span", { class: `badge ${tone}` }, content);
}

/** A decorative spot of a CSS colour. @param {string} colour */
export const dot = (colour) => h("span", { class: "dot", vars: { colour } });

/** A hue that is always the same for one text. @param {string} text */
export function hueOf(text) {
  return String([...text].reduce((hue, letter) => (hue * 31 + (letter.codePointAt(0) ?? 0)) % 360, 7));
}

/** Initials on a colour of their own. It is decorative, so put the name beside it. @param {string} name */
export function avatar(name, { small = false } = {}) {
  const initials = (name.match(/(?<![\p{L}\p{M}\p{N}])[\p{L}\p{N}]/gu) ?? ["?"]).slice(0, 2).join("");
  const props = { class: small ? "avatar small" : "avatar", "aria-hidden": true, vars: { hue: hueOf(name) } };
  return h("span", props, /\p{Ideographic}/u.test(initials) ? [...initials][0] : initials.toUpperCase());
}

/** @param {string} label @param {HTMLElement} control @param {string} [hint] */
export function field(label, control, hint) {
  control.id ||= crypto.randomUUID();
  if (hint) control.setAttribute("aria-describedby", `${control.id}-hint`);
  const help = hint && h("small", { id: `${control.id}-hint` }, hint);
  return h("div", { class: "field" }, h("label", { for: control.id }, label), control, help);
}

/**
 * A form that sends once at a time, shows a failure in place and keeps what was typed. Success clears what was sent.
 * Ctrl/Cmd+Enter submits.
 * @param {Props & { submit: (values: Record<string, string>, submitter: HTMLElement | null) => unknown }} props
 * @param {...Child} children
 */
export function form({ submit, ...props }, ...children) {
  const failure = h("p", { class: "notice danger", role: "alert", hidden: true });
  const element = h("form", { class: "stack", ...props }, failure, ...children);
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    element.requestSubmit();
  });
  // The second half of a double click would send again before a refusal could be read.
  element.addEventListener("click", (event) => {
    const isSubmit = event.target instanceof Element && event.target.closest("[type=submit]");
    if (isSubmit && event.detail > 1) event.preventDefault();
  });
  element.addEventListener("submit", async ({ submitter }) => {
    if (element.ariaBusy === "true") return;
    // People can type on. A browser driver waits, so that its next text does not replace the one being sent.
    element.ariaBusy = "true";
    element.ariaDisabled = "true";
    failure.hidden = true;
    const sent = formValues(element);
    try {
      await submit(sent, submitter);
      clearSent(element, sent);
    } catch (error) {
      render(failure, withCode(messageOf(error)));
      failure.hidden = false;
    } finally {
      element.ariaBusy = null;
      element.ariaDisabled = null;
    }
  });
  return element;
}

/** Resets a form, but for what was typed while it was being sent. @param {HTMLFormElement} form @param {Record<string, string>} sent */
function clearSent(form, sent) {
  const typedSince = textFields(form).flatMap((field) => {
    const before = sent[field.name] ?? field.value;
    const text = field.value.startsWith(before) ? field.value.slice(before.length) : field.value;
    return text ? [{ field, text }] : [];
  });
  form.reset();
  releaseForm(form);
  if (form.dataset.key) forgetAction(form.dataset.key);
  for (const { field, text } of typedSince) field.value = text;
  if (typedSince.length > 0) keepForm(form);
}

/** @param {{ label: string, value?: string, placeholder?: string, search: (text: string) => unknown }} options */
export function searchBox({ label, value = "", placeholder = label, search }) {
  const input = h("input", { type: "search", name: "q", "aria-label": label, placeholder, value, autocomplete: "off" });
  const onsubmit = () => {
    input.defaultValue = input.value;
    element.reset();
    search(input.value.trim());
  };
  const element = h(
    "form",
    { class: "search", role: "search", key: `search:${label}`, onsubmit },
    icon("search"),
    input,
  );
  return element;
}

/** Nothing if there is one page. @param {number} page @param {number} pages @param {(page: number) => unknown} turnTo */
export function pager(page, pages, turnTo) {
  if (pages <= 1) return null;
  const props = (/** @type {number} */ to) => ({ disabled: to < 1 || to > pages, onclick: () => turnTo(to) });
  return [
    h("span", { class: "muted" }, `Page ${page} of ${pages}`),
    iconButton("chevron-left", "Previous page", props(page - 1)),
    iconButton("chevron-right", "Next page", props(page + 1)),
  ];
}

/** @param {IconName} name @param {string} title @param {...Child} children What to do next. */
export function emptyState(name, title, ...children) {
  return h("div", { class: "empty" }, icon(name), h("h2", null, title), ...children);
}
