import { type ContentInput, readContent } from "./content.ts";
import { failure } from "./errors.ts";
import { announceMentions, announceMessage } from "./events.ts";
import { openDirect } from "./membership.ts";
import type { Channel, Message, User } from "./rows.ts";
import {
  canSee,
  getChannel,
  getMessage,
  type Handlers,
  requireActive,
  requireMember,
  type Session,
} from "./session.ts";
import { allMatches, byId, findMessage, nextTs, putMessage, removeMessage } from "./store.ts";
import { hasReplies } from "./threads.ts";
import { append, isNotice } from "./timeline.ts";
import { messageView, viewWithThread } from "./views.ts";

const LONGEST_POST = 40_000;
const LONGEST_EDIT = 4000;

type Target = { channel: string; ts: string };
type Options = { parse?: string } & Partial<
  Record<"as_user" | "link_names" | "mrkdwn" | "unfurl_links" | "unfurl_media", boolean>
>;

interface Post extends ContentInput, Options {
  channel: string;
  thread_ts?: string;
  reply_broadcast?: boolean;
  username?: string;
  icon_emoji?: string;
  icon_url?: string;
}

interface Edit extends Target, ContentInput, Options {
  reply_broadcast?: boolean;
  expected_version?: string;
}

export const messageHandlers: Handlers = {
  "messages.post"(input: Post, session) {
    const { channel, fields, truncated } = prepare(session, input);
    const message = append(session, channel, fields);
    announceMentions(session, channel, message);
    const warning = "message_truncated";
    return {
      channel: channel.id,
      ts: message.ts,
      message: messageView(session, message),
      ...(truncated && { warning, response_metadata: { warnings: [warning] } }),
    };
  },

  "messages.post_ephemeral"(input: Post & { user: string }, session) {
    const { channel, fields } = prepare(session, input);
    if (!channel.members.includes(input.user)) {
      throw failure("user_not_in_channel", `The user ${input.user} is not in this conversation.`);
    }
    const ts = nextTs(session.context, channel);
    const row = { ...fields, channel: channel.id, ts, recipient: input.user };
    session.context.state.put("ephemeral_messages", `${channel.id}/${ts}`, row);
    return { message_ts: ts };
  },

  "messages.update"(input: Edit, session) {
    const { context, me } = session;
    const channel = getChannel(session, input.channel);
    const before = getMessage(session, channel, input.ts);
    if (before.user !== me.id || isNotice(before)) {
      throw failure("cant_update_message", "You can edit only your own messages.");
    }
    requireActive(channel, "is_inactive");
    if (input.expected_version !== undefined && input.expected_version !== (before.edited?.ts ?? before.ts)) {
      throw failure(
        "conflict",
        "This message was edited elsewhere. Copy your changes, cancel, and edit the new version.",
      );
    }
    const broadcasts = input.reply_broadcast === true && before.thread_ts !== undefined;
    const parts = [input.text, input.markdown_text, input.blocks, input.attachments];
    if (!broadcasts && parts.every((part) => part === undefined)) {
      throw failure("no_text", "An edit needs text, blocks or attachments.");
    }
    if ([...(input.text ?? "")].length > LONGEST_EDIT) {
      throw failure("msg_too_long", "An edited message has at most 4,000 characters.");
    }
    const edited = { user: me.id, ts: nextTs(context, channel) };
    const options = optionsOf({ ...before.options, link_names: input.link_names, parse: input.parse });
    const subtype = broadcasts ? "thread_broadcast" : before.subtype;
    const after = { ...before, ...readContent(input, before), subtype, edited, options };
    const message = replace(session, channel, before, after, edited.ts);
    return { channel: channel.id, ts: message.ts, text: message.text, message };
  },

  "messages.delete"(input: Target, session) {
    const { context, me } = session;
    const channel = getChannel(session, input.channel);
    const message = getMessage(session, channel, input.ts);
    if (message.user !== me.id || isNotice(message) || channel.is_archived) {
      throw failure("cant_delete_message", "You can delete only your own messages, and none in an archived channel.");
    }
    const { ts, user, thread_ts } = message;
    if (hasReplies(context, message)) {
      const tombstone = { channel: channel.id, ts, user, subtype: "tombstone", text: "This message was deleted." };
      replace(session, channel, message, tombstone, nextTs(context, channel));
    } else {
      remove(session, channel, message);
      const parent = thread_ts ? findMessage(context, channel, thread_ts) : null;
      if (parent?.subtype === "tombstone" && !hasReplies(context, parent)) {
        remove(session, channel, parent);
      }
    }
    return { channel: channel.id, ts };
  },
};

function prepare(session: Session, input: Post) {
  const channel = destination(session, input.channel);
  requireActive(channel);
  requireMember(session, channel);
  const content = readContent(input);
  const letters = [...content.text];
  const thread_ts = threadOf(session, channel, input.thread_ts);
  const { icon_emoji, icon_url } = input;
  const fields = {
    ...content,
    text: letters.slice(0, LONGEST_POST).join(""),
    user: session.me.id,
    thread_ts,
    subtype: thread_ts && input.reply_broadcast ? "thread_broadcast" : undefined,
    username: input.username,
    icons: icon_emoji || icon_url ? { emoji: icon_emoji, image_48: icon_url } : undefined,
    options: optionsOf(input),
  };
  return { channel, fields, truncated: letters.length > LONGEST_POST };
}

/** Only posting takes a channel's name or a user's id in place of a conversation's id. */
function destination(session: Session, name: string): Channel {
  const user = byId<User>(session.context, "users", name);
  if (user && !user.deleted) return openDirect(session, [user.id]).channel;
  if (byId(session.context, "channels", name)) return getChannel(session, name);
  const wanted = name.replace(/^#/, "").toLowerCase();
  const named = allMatches<Channel>(session.context, "channels", { where: { name: wanted } });
  return named.find((channel) => canSee(session, channel)) ?? getChannel(session, name);
}

/** As in Slack, a reply to a reply joins its thread, and a reply to nothing lands in the channel. */
function threadOf({ context }: Session, channel: Channel, ts: string | undefined): string | undefined {
  if (!ts) return undefined;
  if (!/^\d+\.\d+$/.test(ts)) throw failure("invalid_thread_ts", `${ts} is not a message's ts.`);
  const target = findMessage(context, channel, ts);
  return target?.thread_ts ?? target?.ts;
}

function optionsOf({ as_user, link_names, mrkdwn, parse, unfurl_links, unfurl_media }: Options): Message["options"] {
  const options = { as_user, link_names, mrkdwn, parse, unfurl_links, unfurl_media };
  return Object.values(options).some((value) => value !== undefined) ? options : undefined;
}

function replace(session: Session, channel: Channel, before: Message, after: Message, ts: string) {
  putMessage(session.context, after);
  const message = viewWithThread(session, after);
  const previous_message = viewWithThread(session, before);
  announceMessage(session, channel, "message.changed", {
    subtype: "message_changed",
    hidden: true,
    ts,
    message,
    previous_message,
  });
  return message;
}

function remove(session: Session, channel: Channel, message: Message): void {
  announceMessage(session, channel, "message.deleted", {
    subtype: "message_deleted",
    hidden: true,
    ts: nextTs(session.context, channel),
    deleted_ts: message.ts,
    previous_message: messageView(session, message),
  });
  removeMessage(session.context, message);
}
