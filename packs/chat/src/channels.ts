import { failure } from "./errors.ts";
import { addChannel, addMember, getEditable, getNamedChannel, idsIn } from "./membership.ts";
import { type Paging, pageOf } from "./paging.ts";
import { CHANNEL_TYPES, type Channel } from "./rows.ts";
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
import { firstMatch, nowSeconds, someMatches, updateChannel } from "./store.ts";
import { postNotice } from "./timeline.ts";
import { channelView } from "./views.ts";

export const channelHandlers: Handlers = {
  "channels.list"(input: Paging & { types?: string; exclude_archived?: boolean; member?: string }, session) {
    const types = idsIn(input.types || "public_channel");
    if (!types.every((type) => CHANNEL_TYPES.some((known) => known === type))) {
      throw failure("invalid_types", `types may hold only ${CHANNEL_TYPES.join(", ")}.`);
    }
    const member = input.member && (input.member === "me" ? session.me : getUser(session, input.member));
    const readType = (type: string, from: string, limit: number) => {
      // Any other kind of conversation is hidden from those outside it.
      const members = new Set(type === "public_channel" ? [] : [session.me.id]);
      if (member) members.add(member.id);
      const where = {
        type,
        "members[]": members.size > 0 ? { all: [...members] } : undefined,
        is_archived: input.exclude_archived ? { notIn: [true] } : undefined,
        id: { gte: from },
      };
      return someMatches<Channel>(session.context, "channels", { where, orderBy: "id", limit });
    };
    const { rows, response_metadata } = pageOf<Channel>(input, { key: ({ id }) => id }, (from = "", limit) =>
      types.flatMap((type) => readType(type, from, limit)).sort((a, b) => (a.id < b.id ? -1 : 1)),
    );
    return { channels: rows.map((channel) => withCount(session, channel)), response_metadata };
  },

  "channels.get"(input: InChannel & { include_num_members?: boolean; include_locale?: boolean }, session) {
    const view = input.include_num_members ? withCount : channelView;
    const locale = input.include_locale ? "en-US" : undefined;
    return { channel: { ...view(session, getChannel(session, input.channel)), locale } };
  },

  "channels.create"({ name, is_private }: { name: string; is_private?: boolean }, session) {
    checkName(session, name);
    const channel = addChannel(session, { name, type: is_private ? "private_channel" : "public_channel", members: [] });
    addMember(session, channel, session.me.id);
    return { channel: channelView(session, channel) };
  },

  "channels.rename"(input: InChannel & { name: string }, session) {
    const { context, me } = session;
    const channel = getEditable(session, input.channel);
    if (channel.creator !== me.id && !me.is_admin) {
      throw failure("not_authorized", "Only a channel's creator or an admin can rename it.");
    }
    if (input.name !== channel.name) {
      checkName(session, input.name);
      postNotice(session, channel, "channel_name", `renamed the channel from "${channel.name}" to "${input.name}"`);
      updateChannel(context, channel, { name: input.name });
    }
    return { channel: channelView(session, channel) };
  },

  "channels.set_topic": (input: InChannel & { topic: string }, session) =>
    setNote(session, input.channel, "topic", input.topic),

  "channels.set_purpose": (input: InChannel & { purpose: string }, session) =>
    setNote(session, input.channel, "purpose", input.purpose),

  "channels.archive"(input: InChannel, session) {
    const channel = getNamedChannel(session, input.channel);
    requireActive(channel, "already_archived");
    requireMember(session, channel);
    if (channel.is_general) throw failure("cant_archive_general", `#${channel.name} cannot be archived.`);
    postNotice(session, channel, "channel_archive", "archived the channel");
    updateChannel(session.context, channel, { is_archived: true });
    return {};
  },

  "channels.unarchive"(input: InChannel, session) {
    const channel = getNamedChannel(session, input.channel);
    if (!channel.is_archived) throw failure("not_archived", `#${channel.name} is not archived.`);
    updateChannel(session.context, channel, { is_archived: undefined });
    if (!isMember(session, channel)) addMember(session, channel, session.me.id);
    postNotice(session, channel, "channel_unarchive", "un-archived the channel");
    return {};
  },
};

const withCount = (session: Session, channel: Channel) => ({
  ...channelView(session, channel),
  num_members: channel.members.length,
});

function setNote(session: Session, id: string, field: "topic" | "purpose", value: string) {
  const { context, me } = session;
  const channel = getEditable(session, id);
  if ([...value].length > 250) throw failure("too_long", `A ${field} has at most 250 characters.`);
  updateChannel(context, channel, { [field]: { value, creator: me.id, last_set: nowSeconds(context) } });
  const text = value ? `set the channel ${field}: ${value}` : `cleared the channel ${field}`;
  postNotice(session, channel, `channel_${field}`, text);
  return { channel: channelView(session, channel) };
}

function checkName({ context }: Session, name: string): void {
  if (name === "") throw failure("invalid_name_required", "A channel needs a name.");
  if ([...name].length > 80) throw failure("invalid_name_maxlength", "A channel's name has at most 80 characters.");
  if (!/^[\p{Ll}\p{Lo}\p{Lm}\p{M}\p{N}_-]+$/u.test(name)) {
    throw failure("invalid_name_specials", "Use only lower-case letters, digits, hyphens and underscores.");
  }
  if (/^[_-]+$/.test(name)) throw failure("invalid_name_punctuation", "A channel's name needs a letter or a digit.");
  if (firstMatch(context, "channels", { where: { name } })) {
    throw failure("name_taken", `#${name} already exists.`);
  }
}
