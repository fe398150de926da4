import { h } from "/kit/dom.js";
import { formatDateTime } from "/kit/format.js";
import { icon } from "/kit/icons.js";
import { link } from "/kit/route.js";
import { avatar, badge, button, emptyState, iconButton } from "/kit/widgets.js";
import { threadButtons } from "./actions.js";
import { editDraft, forward } from "./composer.js";
import { downloadButton } from "./files.js";
import { labelChips } from "./labels.js";
import { namesIn, people, subjectOf } from "./mailbox.js";
import { replyForm } from "./reply.js";
import { shortcutHints } from "./shortcuts.js";

/** @import { Route } from "/kit/route.js" */
/** @import { Mailbox, Message, Profile, Thread } from "./mailbox.js" */

/** @param {Mailbox} mailbox @param {Route} route */
export function readingPane({ thread, labels, profile }, route) {
  const props = { class: "reading-pane", "aria-label": "Conversation" };
  if (!route.thread) return h("section", props, emptyState("mail", profile.emailAddress, shortcutHints()));
  const backProps = { class: "icon-button", "aria-label": "Back to the list", "aria-keyshortcuts": "Escape" };
  const back = link({ ...route, thread: undefined }, { key: "back", ...backProps }, icon("back"));
  const toolbar = h("header", { class: "toolbar" }, back, thread && threadButtons(thread, labels));
  if (!thread) return h("section", props, toolbar, emptyState("trash", "This conversation no longer exists"));

  const latest = thread.messages.findLast(({ draftId }) => !draftId);
  const conversation = h(
    "div",
    { class: "stack conversation" },
    h("div", { class: "row wrap" }, h("h2", null, subjectOf(thread)), labelChips(thread.labelIds, labels)),
    thread.messages.map((message) => messageCard(message, thread, profile)),
    latest && replyForm(latest, profile),
  );
  return h("section", props, toolbar, h("div", { class: "scroll", key: `conversation:${thread.id}` }, conversation));
}

/** Shows the first unread message, or else the last. @param {Thread} thread */
export function scrollToNews({ messages }) {
  const unread = messages.findIndex(({ labelIds }) => labelIds.includes("UNREAD"));
  if (unread !== 0) [...document.querySelectorAll(".message")].at(unread)?.scrollIntoView({ block: "nearest" });
}

/** @param {Message} message @param {Thread} thread @param {Profile} profile */
function messageCard(message, thread, profile) {
  const { id, draftId, labelIds, attachments = [] } = message;
  const { name, email } = people(message.from)[0] ?? { name: "Unknown sender", email: "" };
  const recipients = Object.entries({ to: message.to, cc: message.cc, bcc: message.bcc }).flatMap(([field, header]) =>
    header ? h("span", { title: header }, `${field} ${namesIn(header, profile)}`) : [],
  );
  const header = h(
    "header",
    { class: "row" },
    avatar(name),
    h(
      "div",
      { class: "grow" },
      h("div", { class: "truncate" }, h("b", null, name), " ", name !== email && h("small", { class: "muted" }, email)),
      h("small", { class: "muted recipients" }, recipients),
    ),
    labelIds.includes("TRASH") && badge("In the trash"),
    labelIds.includes("SPAM") && badge("Spam", "danger"),
    draftId
      ? badge("Draft", "warning")
      : h("time", { datetime: message.date }, formatDateTime(Date.parse(message.date))),
    draftId
      ? button("Edit draft", {
          key: `edit:${draftId}`,
          onclick: () => editDraft(draftId, thread.messages.length === 1 ? thread.id : undefined),
        })
      : iconButton("forward", "Forward", { key: `forward:${id}`, onclick: () => forward(message) }),
  );
  const files = attachments.map((attachment) => downloadButton(message, attachment));
  return h(
    "article",
    {
      class: draftId ? "card message draft" : "card message",
      "data-item": id,
      "aria-label": draftId ? "Draft" : `Message from ${name}`,
    },
    header,
    h("div", { class: "prose" }, withQuotes(message.body)),
    files.length > 0 && h("div", { class: "row wrap" }, files),
  );
}

/** Sets each run of `>` lines apart. @param {string} body */
function withQuotes(body) {
  return body
    .trimEnd()
    .split(/((?:^>.*\n?)+)/m)
    .map((piece, at) => (at % 2 === 1 ? h("blockquote", null, piece.replace(/^> ?/gm, "")) : piece));
}
