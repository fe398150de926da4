import { call, hasCode } from "/kit/api.js";
import { h, withCode } from "/kit/dom.js";
import { formatDateTime, plural } from "/kit/format.js";
import { link, navigate } from "/kit/route.js";
import { emptyState, pager } from "/kit/widgets.js";
import { labelOf } from "./data.js";
import { messageFrame } from "./message.js";

/** @import { Channel, Message, Workspace } from "./data.js" */
/** @typedef {{ total: number, paging: { pages: number }, matches: (Message & { channel: Channel })[] }} Results */

const HELP = "Narrow a search with in:#channel, from:@name, or before:, after: and on: with a date.";

/** Runs a search, and returns what draws it. @param {Workspace} workspace @param {string} q @param {number} page */
export async function searchPage(workspace, q, page) {
  const title = h("h1", { class: "grow truncate" }, `Results for “${q}”`);
  /** @type {Results} */
  let results;
  try {
    results = (await call("messages.search", { query: q, page })).messages;
  } catch (error) {
    if (!hasCode(error, "tool.INVALID_ARGUMENTS", "tool.NO_QUERY")) throw error;
    const reason = h("p", { role: "alert" }, withCode(error.message));
    return () => [h("header", { class: "toolbar" }, title), emptyState("alert", "This search cannot be run", reason)];
  }
  const { total, paging, matches } = results;
  const items = matches.map(({ channel, ...message }) => {
    const { ts, thread_ts } = message;
    const place = { channel: channel.id, thread: thread_ts, message: ts, around: thread_ts ?? ts };
    const source = link(place, { class: "row replies" }, `View in ${labelOf(workspace, channel)}`);
    // A result's `username` is the handle; the app shows people by name.
    return messageFrame(workspace, { ...message, username: undefined }, formatDateTime, source);
  });
  return () => [
    h(
      "header",
      { class: "toolbar" },
      title,
      h("span", { class: "muted" }, plural(total, "message")),
      pager(page, paging.pages, (to) => navigate({ q, page: String(to) })),
    ),
    items.length > 0
      ? h("div", { class: "scroll results", key: `results:${q}:${page}` }, items)
      : emptyState("search", "No messages match", h("p", null, HELP)),
  ];
}
