import { failure } from "./errors.ts";
import { announce } from "./events.ts";
import { type Paging, pageOf } from "./paging.ts";
import { type Channel, isDirect, type User } from "./rows.ts";
import {
  getChannel,
  getUser,
  type Handlers,
  type InChannel,
  isMember,
  requireActive,
  requireMember,
  type Session,
} from "./session.ts";
import { allMatches, byId, newId, nowSeconds, updateChannel } from "./store.ts";
import { postNotice } from "./timeline.ts";
import { channelView } from "./views.ts";

export const membershipHandlers: Handlers = {
  "channels.members"(input: InChannel & Paging, session) {
    const members = getChannel(session, input.channel).members.sort();
    const { rows, response_metadata } = pageOf<string>(input, { key: (id) => id }, (from = "") =>
      members.filter((id) => id >= from),
    );
    return { members: rows, response_metadata };
  },

  "channels.join"(input: InChannel, session) {
    const channel = getChannel(session, input.channel);
    if (channel.type !== "public_channel") {
      throw failure("method_not_supported_for_channel_type", "Only a public channel can be joined.");
    }
    requireActive(channel);
    if (isMember(session, channel)) {
      const warning = "already_in_channel";
      return { channel: channelView(session, channel), warning, response_metadata: { warnings: [warning] } };
    }
    addMember(session, channel, session.me.id);
    return { channel: channelView(session, channel) };
  },

  "channels.leave"(input: InChannel, session) {
    const channel = getNamedChannel(session, input.channel);
    requireActive(channel);
    if (channel.is_general) throw failure("cant_leave_general", `Everyone stays in #${channel.name}.`);
    if (!isMember(session, channel)) return { not_in_channel: true };
    if (channel.type === "private_channel" && channel.members.length === 1) {
      throw failure("last_member", "The last member cannot leave a private channel. Archive it instead.");
    }
    removeMember(session, channel, session.me.id);
    return {};
  },

  "channels.kick"(input: InChannel & { user: string }, session) {
    const channel = getEditable(session, input.channel);
    const { id, name } = getUser(session, input.user);
    if (id === session.me.id) throw failure("cant_kick_self", "You cannot remove yourself. Leave the channel instead.");
    if (channel.is_general) throw failure("cant_kick_from_general", `Everyone stays in #${channel.name}.`);
    if (!channel.members.includes(id)) throw failure("not_in_channel", `@${name} is not in #${channel.name}.`);
    removeMember(session, channel, id);
    return {};
  },

  "channels.invite"(input: InChannel & { users: string; force?: boolean }, session) {
    const channel = getEditable(session, input.channel);
    const ids = idsIn(input.users);
    if (ids.length === 0) throw failure("no_user", "Name at least one user.");
    const refusals = ids.map((id) => whyNotInvited(session, channel, id));
    const invitable = ids.filter((_, at) => !refusals[at]);
    // With `force` the valid users are invited, if there are any.
    const refusal = refusals.find(Boolean);
    if (refusal && (!input.force || invitable.length === 0)) throw refusal;
    for (const id of invitable) addMember(session, channel, id);
    return { channel: channelView(session, channel) };
  },

  "channels.open"(
    input: { users?: string; channel?: string; return_im?: boolean; prevent_creation?: boolean },
    session,
  ) {
    const { channel, existed } = input.channel
      ? { channel: getChannel(session, input.channel), existed: true }
      : openDirect(session, idsIn(input.users ?? ""));
    // The failure undoes the new conversation.
    if (input.prevent_creation && !existed) throw failure("channel_not_found", "These users have no conversation yet.");
    if (!isDirect(channel)) {
      throw failure("method_not_supported_for_channel_type", "This is not a direct conversation.");
    }
    const view = channel.type === "im" && !input.return_im ? { id: channel.id } : channelView(session, channel);
    return { ...(existed && { no_op: true, already_open: true }), channel: view };
  },
};

function whyNotInvited({ context, me }: Session, channel: Channel, id: string): Error | undefined {
  const user = byId<User>(context, "users", id);
  if (!user) return failure("user_not_found", `No user has the id ${id}.`);
  if (id === me.id) return failure("cant_invite_self", "You cannot invite yourself.");
  if (user.deleted) return failure("cant_invite", `@${user.name} is deactivated.`);
  if (!channel.members.includes(id)) return undefined;
  return failure("already_in_channel", `@${user.name} is already in #${channel.name}.`);
}

/** The distinct entries of a comma-separated list. */
export const idsIn = (list: string): string[] => [...new Set(list.split(",").flatMap((id) => id.trim() || []))];

export function getNamedChannel(session: Session, id: string): Channel {
  const channel = getChannel(session, id);
  if (!isDirect(channel)) return channel;
  throw failure("method_not_supported_for_channel_type", "This cannot be done in a direct conversation.");
}

export function getEditable(session: Session, id: string): Channel {
  const channel = getNamedChannel(session, id);
  requireActive(channel);
  requireMember(session, channel);
  return channel;
}

export function addChannel({ context, me }: Session, fields: Pick<Channel, "type" | "name" | "members">): Channel {
  const id = newId(context, fields.type === "im" ? "D" : "C");
  const channel = { ...fields, id, creator: me.id, created: nowSeconds(context) };
  context.state.put("channels", id, channel);
  return channel;
}

export function addMember(session: Session, channel: Channel, user: string): void {
  const { context, me, workspace } = session;
  updateChannel(context, channel, { members: [...channel.members, user] });
  const notice = postNotice(session, channel, "channel_join", "has joined the channel", user);
  announce(session, channel, "member.joined", {
    type: "member_joined_channel",
    user,
    inviter: user === me.id ? undefined : me.id,
    channel: channel.id,
    channel_type: "C",
    team: workspace.id,
    event_ts: notice.ts,
  });
}

function removeMember(session: Session, channel: Channel, user: string): void {
  updateChannel(session.context, channel, { members: channel.members.filter((id) => id !== user) });
  postNotice(session, channel, "channel_leave", "has left the channel", user);
}

/** One set of people has one direct conversation. */
export function openDirect(session: Session, ids: string[]): { channel: Channel; existed: boolean } {
  if (ids.length === 0) throw failure("users_list_not_supplied", "Name at least one user.");
  const members = [...new Set([session.me.id, ...ids])];
  if (members.length > 9) throw failure("too_many_users", "A direct conversation holds you and at most eight others.");
  const users = members.map((id) => getUser(session, id));
  const disabled = users.find(({ deleted }) => deleted);
  if (disabled) throw failure("user_disabled", `@${disabled.name} is deactivated.`);

  const where = { "members[]": { all: members }, type: { in: ["im", "mpim"] } };
  const shared = allMatches<Channel>(session.context, "channels", { where });
  const existing = shared.find((channel) => channel.members.length === members.length);
  if (existing) return { channel: existing, existed: true };
  const name = members.length > 2 ? `mpdm-${users.map((user) => user.name).join("--")}-1` : undefined;
  return { channel: addChannel(session, { type: name ? "mpim" : "im", name, members }), existed: false };
}
