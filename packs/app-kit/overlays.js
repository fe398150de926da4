import { getContext } from "/_firedrill/client.js";
import { CallError, createAction, messageOf, refreshViews } from "./api.js";
import { h, withCode } from "./dom.js";
import { icon } from "./icons.js";
import { pauseWhile } from "./pause.js";
import { onRoute } from "./route.js";
import { hasTypedText } from "./unsent.js";
import { button, form, iconButton } from "./widgets.js";

/** @import { Action } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */

const TOAST_MS = 6000;
const MOST_TOASTS = 3;
const toasts = document.body.appendChild(h("div", { class: "toasts", role: "status" }));

/**
 * A passing message. A failure stays until it is dismissed.
 * @param {string} message
 * @param {{ failure?: boolean, action?: { label: string, run: () => unknown } }} [options]
 */
export function toast(message, { failure = false, action } = {}) {
  const act = () => {
    element.remove();
    action?.run();
  };
  /** @type {HTMLElement} */
  const element = h(
    "div",
    { class: failure ? "toast failure" : "toast", role: failure ? "alert" : undefined },
    icon(failure ? "alert" : "check-circle"),
    h("span", { class: "grow" }, failure ? withCode(message) : message),
    action && button(action.label, { variant: "quiet", onclick: act }),
    iconButton("close", "Dismiss", { onclick: () => element.remove() }),
  );
  toasts.append(element);
  if (toasts.childElementCount > MOST_TOASTS) toasts.firstElementChild?.remove();
  if (!failure) setTimeout(() => element.remove(), TOAST_MS);
}

/**
 * A mutation that needs no form. A failure becomes a toast, whose Retry reuses the idempotency key.
 * @param {string} operationId
 * @param {Record<string, unknown>} input
 * @param {(value: any) => unknown} [done] Runs on success, also after a retry.
 */
export function perform(operationId, input, done) {
  return performSteps((action) => action(operationId, input).then(done));
}

/** `perform`, for several calls. Retry runs them all again. @param {(action: Action) => Promise<unknown>} steps */
export function performSteps(steps) {
  const action = createAction();
  /** @param {unknown} error */
  const showFailure = (error) => {
    const retry = error instanceof CallError && error.retryable ? { action: { label: "Retry", run } } : {};
    toast(messageOf(error), { failure: true, ...retry });
  };
  /** @returns {Promise<unknown>} */
  const run = () => pauseWhile(steps(action).catch(showFailure).then(refreshViews));
  return run();
}

/**
 * A modal form. It closes when `submit` resolves, and shows the error if that throws. Cancel and Escape ask before they
 * drop typed text.
 * @param {object} options
 * @param {string} options.title
 * @param {Child} options.body
 * @param {string} [options.submitLabel] Without it and `submit`, the dialog only shows something.
 * @param {boolean} [options.danger]
 * @param {(values: Record<string, string>, action: Action) => unknown} [options.submit]
 */
export function dialog({ title, body, submitLabel, danger = false, submit }) {
  const action = createAction();
  const refuseAfterReset = resetGuard();
  // The `close` event comes a task later, and until then the form would count as unsent.
  const close = () => {
    element.close();
    element.remove();
  };
  const cancel = () => (hasTypedText(fields) ? confirmDiscard("what you typed", close) : close());
  const buttons = h(
    "footer",
    { class: "row end" },
    button(submitLabel ? "Cancel" : "Close", { onclick: cancel }),
    submitLabel && button(submitLabel, { type: "submit", variant: danger ? "danger" : "primary" }),
  );
  /** @param {Record<string, string>} values */
  const submitAndClose = async (values) => {
    if (submit) await refuseAfterReset();
    await submit?.(values, action);
    close();
    pauseWhile(refreshViews());
  };
  const fields = form({ submit: submitAndClose }, body, buttons);
  /** @type {HTMLDialogElement} */
  const element = h("dialog", { class: "dialog", "aria-label": title, onclose: close }, h("h2", null, title), fields);
  // Not the `cancel` event: a browser lets a page refuse that only once in a row.
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.isComposing) return;
    event.preventDefault();
    cancel();
  });
  document.body.appendChild(element).showModal();
  return element;
}

/** A reset gives ids out again. The returned check throws once for each reset since now. */
function resetGuard() {
  // Without a connection nothing is known, and the dialog's own call will say so.
  const readGeneration = () => getContext().then(({ revision }) => revision.generation, console.warn);
  let known = readGeneration();
  return async () => {
    const [before, now] = await Promise.all([known, readGeneration()]);
    if (before === undefined || now === undefined || before === now) return;
    known = Promise.resolve(now);
    throw new Error("The world was reset while this was open. Check that the page behind still shows what you mean.");
  };
}

/** @param {string} what As in "Discard this message?" @param {() => unknown} discard Runs once the question is gone. */
export function confirmDiscard(what, discard) {
  const title = `Discard ${what}?`;
  const onclick = () => {
    question.close();
    discard();
  };
  const buttons = [
    button("Keep editing", { onclick: () => question.close() }),
    button("Discard", { variant: "danger", onclick }),
  ];
  /** @type {HTMLDialogElement} */
  const question = h(
    "dialog",
    { class: "dialog question", role: "alertdialog", "aria-label": title, onclose: () => question.remove() },
    h("h2", null, title),
    h(
      "div",
      { class: "stack" },
      h("p", null, "It cannot be brought back."),
      h("footer", { class: "row end" }, buttons),
    ),
  );
  document.body.appendChild(question).showModal();
}

/** Lets the user copy text whose form has left the page. @param {string} text */
export function offerText(text) {
  const body = h("textarea", { rows: 8, readonly: true, "aria-label": "Your text", value: text });
  const action = { label: "Show my text", run: () => dialog({ title: "What you were writing", body }) };
  toast("What you were writing can no longer be sent here.", { failure: true, action });
}

// A menu belongs to the view that it was opened from.
onRoute(() => {
  for (const open of document.querySelectorAll(".menu")) open.remove();
});

/** @typedef {{ label: string, icon?: IconName, mark?: Child, checked?: boolean, run: () => unknown }} MenuItem `mark` is any other decoration. */

/**
 * Opens a menu beside the element that was clicked. It lives outside the view, so a refresh leaves it open.
 * @param {Event} event
 * @param {string} label
 * @param {MenuItem[]} items
 * @param {{ grid?: boolean }} [options] A grid shows the marks alone.
 */
export function menu(event, label, items, { grid = false } = {}) {
  const anchor = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
  const entries = items.map((item) => {
    const role = item.checked === undefined ? "menuitem" : "menuitemcheckbox";
    const onclick = () => {
      element.hidePopover();
      item.run();
    };
    const content = [
      item.icon && icon(item.icon),
      item.mark ? h("span", { class: "row", "aria-hidden": true }, item.mark) : null,
      h("span", { class: grid ? "visually-hidden" : "grow" }, item.label),
      item.checked && icon("check"),
    ];
    return h(
      "button",
      { type: "button", role, "aria-checked": item.checked, title: grid ? item.label : undefined, onclick },
      content,
    );
  });
  const element = h(
    "div",
    { class: grid ? "menu grid" : "menu", role: "menu", popover: "auto", "aria-label": label },
    entries,
  );
  element.addEventListener("toggle", () => element.matches(":popover-open") || element.remove());
  element.addEventListener("keydown", (press) => {
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[press.key];
    if (!step) return;
    press.preventDefault();
    const at = entries.findIndex((entry) => entry.matches(":focus"));
    entries.at((at + step) % entries.length)?.focus();
  });
  document.body.appendChild(element).showPopover();
  element.style.left = `${Math.max(8, Math.min(anchor.left, innerWidth - element.offsetWidth - 8))}px`;
  const fitsBelow = anchor.bottom + element.offsetHeight + 12 <= innerHeight;
  element.style.top = `${fitsBelow ? anchor.bottom + 4 : Math.max(8, anchor.top - element.offsetHeight - 4)}px`;
  entries[0]?.focus();
}
