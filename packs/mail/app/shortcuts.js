import { h } from "/kit/dom.js";

const HINTS = {
  c: "Compose",
  "/": "Search",
  j: "Next conversation",
  k: "Previous conversation",
  r: "Reply",
  e: "Archive",
  s: "Star",
  u: "Mark as unread",
  l: "Labels",
  "#": "Move to trash",
};

export function shortcutHints() {
  const hints = Object.entries(HINTS).map(([key, what]) => h("li", { class: "row" }, h("kbd", null, key), what));
  return h("ul", { class: "plain-list hints", "aria-label": "Keyboard shortcuts" }, hints);
}

/** A key uses the control that names it in `aria-keyshortcuts`, so it can do only what the page offers. */
export function listenForShortcuts() {
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const busy = target instanceof Element && target.closest("input, textarea, dialog, [role=menu]");
    if (busy || event.ctrlKey || event.metaKey || event.altKey) return;
    const control = controlFor(key);
    if (!(control instanceof HTMLElement)) return;
    event.preventDefault();
    control.focus();
    control.click();
  });
}

/** @param {string} key */
function controlFor(key) {
  if (key === "/") return document.querySelector("input[type=search]");
  if (key !== "j" && key !== "k") return document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  const rows = [...document.querySelectorAll(".thread-row > a")];
  return rows[rows.findIndex((row) => row.ariaCurrent === "true") + (key === "j" ? 1 : -1)];
}
