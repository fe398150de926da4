import { hasCode } from "/kit/api.js";
import { h } from "/kit/dom.js";
import { formatDate, plural } from "/kit/format.js";
import { icon } from "/kit/icons.js";
import { menu, perform } from "/kit/overlays.js";
import { navigate } from "/kit/route.js";
import { badge, button, emptyState, iconButton } from "/kit/widgets.js";
import { composer } from "./composer.js";
import { canPost, iconOf, isDirect, isJoined, labelOf, listAll, millisecondsOf, titleOf, userById } from "./data.js";
import { archiveChannel, editNote, renameChannel, showMembers } from "./dialogs.js";
import { messageItem } from "./message.js";
import { mrkdwn } from "./mrkdwn.js";
import { messageLog } from "./scrolling.js";

/** @import { MenuItem } from "/kit/overlays.js" */
/** @import { Route } from "/kit/route.js" */
/** @import { Channel, Message, Workspace } from "./data.js" */

/** @typedef {{ messages: Message[], hasEarlier: boolean, hasLater: boolean }} Stretch Oldest first. */

const PAGE = 100;

/** Loads a conversation, and returns what draws it. @param {Workspace} workspace @param {Channel} channel @param {Route} route */
export async function conversationPage(workspace, channel, route) {
  const target = { channel: channel.id };
  const readable = isJoined(channel) || !userById(workspace, workspace.me)?.is_bot;
  /** @type {[Stretch | false, Message[] | undefined]} */
  const [stretch, thread] = await Promise.all([
    readable && loadStretch(channel, route),
    readable && route.thread
      ? listAll("messages.replies", "messages", { ...target, ts: route.thread }).catch(threadIsGone)
      : undefined,
  ]);
  return () =>
    h(
      "div",
      { class: "panes" },
      h(
        "section",
        { class: "pane", "aria-label": "Conversation" },
        header(workspace, channel),
        stretch
          ? history(workspace, channel, route, stretch)
          : emptyState("lock", "A bot reads only the channels that it has joined"),
        canPost(channel) ? composer(workspace, channel) : readOnlyBar(channel),
      ),
      thread && threadPane(workspace, channel, route, thread),
    );
}

/** @param {Route} route */
const countOf = (route) => Number(route.last) || PAGE;

/**
 * The newest messages, or those on both sides of the time `around`.
 * @param {Channel} channel @param {Route} route @returns {Promise<Stretch>}
 */
async function loadStretch(channel, route) {
  const { around } = route;
  const count = countOf(route);
  // One more than is shown tells whether there are others.
  /** @param {object} period @param {number} most @returns {Promise<Message[]>} */
  const read = (period, most) => listAll("messages.history", "messages", { channel: channel.id, ...period }, most + 1);
  const [earlier, later] = await Promise.all([
    read(around ? { latest: around, inclusive: true } : {}, count),
    around ? read({ oldest: around }, PAGE) : [],
  ]);
  return {
    messages: [...earlier.slice(0, count).reverse(), ...later.toReversed().slice(0, PAGE)],
    hasEarlier: earlier.length > count,
    hasLater: later.length > PAGE,
  };
}

/** @param {unknown} error @returns {undefined} */
function threadIsGone(error) {
  if (!hasCode(error, "tool.THREAD_NOT_FOUND")) throw error;
}

/** @param {Workspace} workspace @param {Channel} channel */
function header(workspace, channel) {
  const topic = channel.topic?.value ?? userById(workspace, channel.user)?.profile.title ?? "";
  return h(
    "header",
    { class: "toolbar" },
    h("h1", { class: "row" }, icon(iconOf(channel)), h("span", { class: "truncate" }, titleOf(workspace, channel))),
    channel.is_archived && badge("Archived", "warning"),
    h("p", { class: "grow truncate muted topic" }, mrkdwn(workspace, topic)),
    !channel.is_im &&
      button(String(channel.num_members), {
        key: "members",
        icon: "users",
        variant: "quiet",
        "aria-label": plural(channel.num_members, "member"),
        onclick: () => showMembers(workspace, channel),
      }),
    !isDirect(channel) &&
      canPost(channel) &&
      iconButton("more", "Channel actions", {
        "aria-haspopup": "menu",
        onclick: (event) => menu(event, "Channel actions", channelActions(workspace, channel)),
      }),
  );
}

/** @param {Workspace} workspace @param {Channel} channel @returns {MenuItem[]} */
function channelActions(workspace, channel) {
  const mayRename = channel.creator === workspace.me || userById(workspace, workspace.me)?.is_admin;
  /** @type {(MenuItem | false | undefined)[]} */
  const actions = [
    { label: "Edit topic", icon: "edit", run: () => editNote(channel, "topic") },
    { label: "Edit description", icon: "info", run: () => editNote(channel, "purpose") },
    mayRename && { label: "Rename channel", icon: "hash", run: () => renameChannel(channel) },
    !channel.is_general && {
      label: "Leave channel",
      icon: "back",
      run: () => perform("channels.leave", { channel: channel.id }, () => navigate({})),
    },
    !channel.is_general && { label: "Archive channel", icon: "archive", run: () => archiveChannel(channel) },
  ];
  return actions.flatMap((action) => action || []);
}

/** @param {Workspace} workspace @param {Channel} channel @param {Route} route @param {Stretch} stretch */
function history(workspace, channel, route, { messages, hasEarlier, hasLater }) {
  const label = labelOf(workspace, channel);
  const dayOf = (/** @type {Message | undefined} */ message) => message && formatDate(millisecondsOf(message.ts));
  const showEarlier = () => navigate({ ...route, last: String(countOf(route) + PAGE) }, { replace: true });
  const showNewest = () => navigate({ channel: channel.id, thread: route.thread });
  const start = hasEarlier
    ? button("Show earlier messages", { onclick: showEarlier })
    : [
        h("h2", null, isDirect(channel) ? `Your conversation with ${label}` : `This is the start of ${label}`),
        h("p", { class: "muted" }, mrkdwn(workspace, channel.purpose?.value ?? "")),
      ];
  return messageLog(
    `log:${channel.id}`,
    `Messages in ${label}`,
    h("div", { class: "log-start" }, start),
    messages.map((message, index) => [
      dayOf(message) !== dayOf(messages[index - 1]) && h("p", { class: "divider" }, dayOf(message)),
      messageItem(workspace, channel, message, { found: message.ts === route.message }),
    ]),
    hasLater && h("div", { class: "log-end" }, button("Jump to the newest messages", { onclick: showNewest })),
  );
}

/** @param {Channel} channel */
function readOnlyBar({ id, is_archived }) {
  const [text, action, operationId] = is_archived
    ? ["This channel is archived.", "Unarchive channel", "channels.unarchive"]
    : ["You are not in this channel.", "Join channel", "channels.join"];
  return h(
    "p",
    { class: "notice read-only" },
    h("span", { class: "grow" }, text),
    button(action, { variant: "primary", onclick: () => perform(operationId, { channel: id }) }),
  );
}

/** @param {Workspace} workspace @param {Channel} channel @param {Route} route @param {Message[]} thread */
function threadPane(workspace, channel, route, thread) {
  const [parent, ...replies] = thread.map((message) =>
    messageItem(workspace, channel, message, { inThread: true, found: message.ts === route.message }),
  );
  return h(
    "section",
    { class: "pane thread", "aria-label": "Thread" },
    h(
      "header",
      { class: "toolbar" },
      h("h2", { class: "grow" }, "Thread"),
      iconButton("close", "Close thread", { onclick: () => navigate({ ...route, thread: undefined }) }),
    ),
    messageLog(
      `thread:${channel.id}/${route.thread}`,
      "Replies",
      parent,
      replies.length > 0 &&
        h("p", { class: "divider" }, replies.length === 1 ? "1 reply" : `${replies.length} replies`),
      replies,
    ),
    canPost(channel) && composer(workspace, channel, route.thread),
  );
}
