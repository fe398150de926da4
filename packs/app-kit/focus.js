/**
 * The element in `parent` that now stands for `old`: the one with its key, or the control of its name in the form with
 * that key.
 * @param {Element} parent @param {Element} old
 * @returns {Element | null}
 */
export function counterpart(parent, old) {
  const key = old.getAttribute("data-key");
  if (key !== null) return parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  const form = old.closest("form[data-key]");
  const name = old.getAttribute("name");
  if (!form || name === null) return null;
  return counterpart(parent, form)?.querySelector(`[name="${CSS.escape(name)}"]`) ?? null;
}

/** @param {unknown} element @returns {element is HTMLInputElement | HTMLTextAreaElement} */
export function hasCaret(element) {
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  return isField && element.selectionStart !== null;
}

/**
 * Notes where in `parent` the focus and the caret are. The returned function puts them back after a redraw.
 * @param {Element} parent
 */
export function saveFocus(parent) {
  const old = parent.contains(document.activeElement) ? document.activeElement : null;
  return () => {
    const target = old && (old.isConnected ? old : counterpart(parent, old));
    if (!(target instanceof HTMLElement)) return;
    target.focus({ preventScroll: true });
    if (target === old || !hasCaret(old) || !hasCaret(target)) return;
    if (target.value === old.value) {
      target.setSelectionRange(old.selectionStart, old.selectionEnd, old.selectionDirection ?? undefined);
    } else {
      target.setSelectionRange(target.value.length, target.value.length);
    }
  };
}
