// From a click until its result is drawn, the page still shows the old view. It must not be acted on, so it is inert,
// and what is typed meanwhile waits for the new view.

import { hasCaret, saveFocus } from "./focus.js";

// `inert` stops people. Browser drivers overlook it, and wait on the ARIA states instead.
const PAUSED = { inert: "", "aria-hidden": "true", "aria-disabled": "true" };
const EDITING_KEYS = ["Enter", "Backspace", "Escape"];

/** @type {HTMLElement | undefined} */
let view;
let pauses = 0;
let restoreFocus = () => {};
/** A selector. @type {string | undefined} */
let wantedFocus;
/** @type {KeyboardEvent[]} */
const typedAhead = [];

/** Names the element that a pause makes inert. @param {HTMLElement} element */
export function setPausedElement(element) {
  view = element;
  // A script's `element.click()` gets past `inert` too.
  for (const type of ["click", "submit"]) element.addEventListener(type, blockWhilePaused, true);
  addEventListener("keydown", holdKey, true);
  addEventListener("pointerdown", noteWantedField, true);
}

/** Keeps the view inert until `work` has ended. @template Result @param {Promise<Result>} work */
export async function pauseWhile(work) {
  if (pauses++ === 0) pause();
  try {
    return await work;
  } finally {
    if (--pauses === 0) resume();
  }
}

/** Gives the focus to this element of the next view, once that is ready. @param {string} selector */
export function focusNext(selector) {
  wantedFocus = selector;
}

/** For when the view that the keys were meant for will not come. */
export function dropTypedAhead() {
  typedAhead.length = 0;
}

function pause() {
  if (!view) return;
  restoreFocus = saveFocus(view);
  if (document.activeElement instanceof HTMLElement && view.contains(document.activeElement)) {
    document.activeElement.blur();
  }
  for (const [name, value] of Object.entries(PAUSED)) view.setAttribute(name, value);
}

function resume() {
  if (!view) return;
  for (const name of Object.keys(PAUSED)) view.removeAttribute(name);
  const wanted = wantedFocus && view.querySelector(wantedFocus);
  wantedFocus = undefined;
  if (wanted instanceof HTMLElement) wanted.focus();
  else if (document.activeElement === document.body) restoreFocus();
  // A key may start the next pause, and then the rest wait again.
  while (pauses === 0 && typedAhead.length > 0) replay(/** @type {KeyboardEvent} */ (typedAhead.shift()));
}

/** @param {Event} event */
function blockWhilePaused(event) {
  if (pauses === 0) return;
  event.preventDefault();
  event.stopPropagation();
}

/**
 * A click on an inert field reaches nothing, and the text that follows it would be taken for shortcuts.
 * @param {PointerEvent} event
 */
function noteWantedField({ clientX, clientY }) {
  if (pauses === 0 || !view) return;
  for (const field of [...view.querySelectorAll("[name]")].filter(hasCaret)) {
    const { left, right, top, bottom } = field.getBoundingClientRect();
    const isHit = clientX >= left && clientX <= right && clientY >= top && clientY <= bottom;
    if (isHit) focusNext(`[name="${CSS.escape(field.name)}"]`);
  }
}

/** @param {KeyboardEvent} event */
function holdKey(event) {
  if (pauses === 0 || !isMeantForView(event)) return;
  event.preventDefault();
  event.stopPropagation();
  // A key that is held down would go on long after it was let go.
  if (!event.repeat) typedAhead.push(event);
}

/** @param {KeyboardEvent} event */
function isMeantForView({ key, target, ctrlKey, metaKey, altKey }) {
  if (!(target instanceof Element) || target.closest("input, textarea, select, dialog, [role=menu]")) return false;
  const pressesControl = target !== document.body && typedAhead.length === 0 && (key === "Enter" || key === " ");
  if (pressesControl) return false;
  // AltGr, which types characters, counts as Ctrl and Alt.
  const isBrowserShortcut = metaKey || ctrlKey !== altKey;
  return key === "Enter" || (!isBrowserShortcut && ([...key].length === 1 || EDITING_KEYS.includes(key)));
}

/** The browser does nothing by itself for a key that comes from a script. @param {KeyboardEvent} event */
function replay({ key, shiftKey, ctrlKey, metaKey, altKey }) {
  const target = document.activeElement ?? document.body;
  const init = { key, shiftKey, ctrlKey, metaKey, altKey, bubbles: true, cancelable: true };
  const isUnhandled = target.dispatchEvent(new KeyboardEvent("keydown", init));
  if (!isUnhandled || !hasCaret(target) || key === "Escape") return;
  // Unlike a change of `value`, these commands fire `input` and can be undone.
  if (key === "Backspace") document.execCommand("delete");
  else if (key !== "Enter") document.execCommand("insertText", false, key);
  else if (target instanceof HTMLTextAreaElement) document.execCommand("insertLineBreak");
  else target.form?.requestSubmit();
}
