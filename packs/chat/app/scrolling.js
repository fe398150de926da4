import { h } from "/kit/dom.js";
import { currentRoute } from "/kit/route.js";

/** @import { Child } from "/kit/dom.js" */

const NEAR_END_PX = 40;

/** The keys of the logs that the user has scrolled up in. @type {Set<string>} */
const reading = new Set();
/** The search result that has been scrolled to. */
let revealed = "";

/**
 * A list of messages that opens at its end and stays there, unless the user has scrolled up.
 * @param {string} key @param {string} label @param {...Child} children
 */
export function messageLog(key, label, ...children) {
  const old = document.querySelector(`[role="log"][data-key="${CSS.escape(key)}"]`);
  const fromEnd = old ? old.scrollHeight - old.scrollTop - old.clientHeight : 0;
  if (fromEnd > NEAR_END_PX) reading.add(key);
  else reading.delete(key);
  return h("div", { class: "scroll log", role: "log", "aria-label": label, tabindex: 0, key }, ...children);
}

export function followNewest() {
  for (const log of document.querySelectorAll('[role="log"]')) {
    if (!reading.has(log.getAttribute("data-key") ?? "")) log.scrollTop = log.scrollHeight;
  }
  const { channel, message } = currentRoute();
  const result = `${channel}/${message}`;
  const found = document.querySelectorAll(".message.found");
  if (revealed !== result) for (const element of found) element.scrollIntoView({ block: "center" });
  revealed = found.length > 0 ? result : "";
}
