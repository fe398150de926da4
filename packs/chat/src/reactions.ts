import { failure } from "./errors.ts";
import { announce } from "./events.ts";
import { type Channel, emojiName, type Message } from "./rows.ts";
import { getMessage, getReadable, type Handlers, requireActive, requireMember, type Session } from "./session.ts";
import { nextTs, putMessage, TS } from "./store.ts";
import { permalinkOf, viewWithThread } from "./views.ts";

type Item = { channel: string; timestamp: string };
type Reaction = Item & { name: string };

export const reactionHandlers: Handlers = {
  "reactions.get"(input: Item, session) {
    const { channel, message } = getItem(session, input);
    const view = viewWithThread(session, message);
    return { type: "message", channel: channel.id, message: { ...view, permalink: permalinkOf(session, message) } };
  },

  "reactions.add": (input: Reaction, session) =>
    react(session, input, "added", (users) => {
      if (users.includes(session.me.id)) throw failure("already_reacted", `You have already added :${input.name}:.`);
      return [...users, session.me.id];
    }),

  "reactions.remove": (input: Reaction, session) =>
    react(session, input, "removed", (users) => {
      if (!users.includes(session.me.id)) throw failure("no_reaction", `You have not added :${input.name}:.`);
      return users.filter((user) => user !== session.me.id);
    }),
};

function getItem(session: Session, input: Item): { channel: Channel; message: Message } {
  const channel = getReadable(session, input.channel);
  if (!TS.test(input.timestamp)) throw failure("bad_timestamp", `${input.timestamp} is not a message's ts.`);
  return { channel, message: getMessage(session, channel, input.timestamp) };
}

function react(session: Session, input: Reaction, verb: "added" | "removed", change: (users: string[]) => string[]) {
  const { channel, message } = getItem(session, input);
  requireActive(channel);
  requireMember(session, channel);
  if (!/^[a-z0-9_+'-]{1,100}(::skin-tone-[2-6])?$/.test(input.name)) {
    throw failure("invalid_name", "Give the emoji's name in lower case and without colons, such as eyes.");
  }
  const name = emojiName(input.name);
  const byName = new Map(message.reactions?.map((reaction) => [reaction.name, reaction.users]));
  byName.set(name, change(byName.get(name) ?? []));
  const reactions = [...byName].flatMap(([name, users]) => (users.length > 0 ? { name, users } : []));
  putMessage(session.context, { ...message, reactions: reactions.length > 0 ? reactions : undefined });
  announce(session, channel, `reaction.${verb}`, {
    type: `reaction_${verb}`,
    user: session.me.id,
    reaction: name,
    item: { type: "message", channel: channel.id, ts: message.ts },
    item_user: message.user,
    event_ts: nextTs(session.context, channel),
  });
  return {};
}
