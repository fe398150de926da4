import { h, withCode } from "/kit/dom.js";
import { formatDate, formatDay, formatTime, plural } from "/kit/format.js";
import { icon } from "/kit/icons.js";
import { link, navigate } from "/kit/route.js";
import { emptyState, searchBox } from "/kit/widgets.js";
import { starButton } from "./actions.js";
import { labelChips, labelOptions } from "./labels.js";
import { FOLDERS, namesIn, placeOf, subjectOf } from "./mailbox.js";

/** @import { Route } from "/kit/route.js" */
/** @import { Listing, Mailbox, ThreadRow } from "./mailbox.js" */

/** The Tool counts a list exactly only this far. */
const COUNTED_RESULTS = 100;

/** @param {Mailbox} mailbox @param {Route} route */
export function listPane(mailbox, route) {
  const { listing, labels } = mailbox;
  const place = placeOf(route);
  const label = labels.find(({ id, type }) => id === place && type === "user");
  const title = (label ?? FOLDERS.find(({ id }) => id === place))?.name ?? "Search";
  const rows = listing.threads.map((thread) => threadRow(thread, mailbox, route));
  return h(
    "section",
    { class: "list-pane", "aria-label": title },
    h(
      "header",
      { class: "toolbar" },
      searchBox({ label: "Search mail", value: route.q, search: (q) => navigate({ q }) }),
    ),
    h(
      "div",
      { class: "row list-title" },
      h("h1", { class: "grow truncate" }, title),
      h("small", { class: "muted" }, sizeOf(listing)),
      label && labelOptions(label),
    ),
    h(
      "div",
      { class: "scroll", key: `list:${place ?? route.q}:${route.page}` },
      rows.length > 0 ? h("ul", { class: "plain-list", "aria-label": "Conversations" }, rows) : nothing(listing, route),
      pager(listing, route),
    ),
  );
}

/** @param {Listing} listing */
function sizeOf({ resultSizeEstimate: count }) {
  return count > COUNTED_RESULTS ? `${COUNTED_RESULTS}+ conversations` : plural(count, "conversation");
}

/** @param {ThreadRow} thread @param {Mailbox} mailbox @param {Route} route */
function threadRow(thread, { profile, labels }, route) {
  const unread = thread.labelIds.includes("UNREAD");
  const senders = namesIn(thread.from.join(","), profile);
  const who = senders === "me" && thread.to ? `To: ${namesIn(thread.to, profile)}` : senders;
  const chips = labelChips(thread.labelIds, labels);
  const summary = link(
    { ...route, thread: thread.id },
    {
      key: `thread:${thread.id}`,
      "data-item": `${thread.id}:${thread.messageCount}`,
      "aria-current": thread.id === route.thread ? "true" : undefined,
    },
    unread && h("span", { class: "visually-hidden" }, "Unread: "),
    h(
      "div",
      { class: "row" },
      h("span", { class: "who truncate" }, who),
      thread.messageCount > 1 && h("span", { class: "count" }, thread.messageCount),
      thread.labelIds.includes("DRAFT") && h("span", { class: "badge warning" }, "Draft"),
      h("span", { class: "grow" }),
      thread.hasAttachments && h("span", { class: "row muted", role: "img", title: "Attachment" }, icon("paperclip")),
      h("time", { datetime: thread.date }, shortDate(thread.date, profile.now)),
    ),
    h("div", { class: "subject truncate" }, subjectOf(thread)),
    h("div", { class: "row snippet" }, h("span", { class: "grow truncate muted" }, thread.snippet), chips),
  );
  const star = starButton(thread, { key: `star:${thread.id}`, "aria-label": `Star ${subjectOf(thread)}` });
  return h("li", { class: unread ? "thread-row unread" : "thread-row" }, summary, star);
}

/** As much of a date as differs from the world's today. @param {string} date @param {string} now */
function shortDate(date, now) {
  const ms = Date.parse(date);
  const sharesWithNow = (/** @type {number} */ length) => new Date(ms).toISOString().startsWith(now.slice(0, length));
  return (sharesWithNow(10) ? formatTime : sharesWithNow(4) ? formatDay : formatDate)(ms);
}

/** @param {Listing} listing @param {Route} route */
function nothing({ problem }, route) {
  if (problem) return emptyState("alert", "This cannot be listed", h("p", { role: "alert" }, withCode(problem)));
  if (route.q) return emptyState("search", "No mail matches", "Try fewer words, or from:, subject: and is:unread.");
  if (placeOf(route) === "INBOX") return emptyState("check-circle", "All done", "New mail appears here by itself.");
  return emptyState("inbox", "Nothing here");
}

/** @param {Listing} listing @param {Route} route */
function pager({ nextPageToken }, route) {
  if (!route.page && !nextPageToken) return null;
  return h(
    "div",
    { class: "row end pager" },
    route.page && link({ ...route, page: undefined }, { class: "button" }, "Newest"),
    nextPageToken && link({ ...route, page: nextPageToken }, { class: "button" }, "Older"),
  );
}
