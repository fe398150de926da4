import { messageOf } from "/kit/api.js";
import { h } from "/kit/dom.js";
import { dialog, toast } from "/kit/overlays.js";
import { pauseWhile } from "/kit/pause.js";
import { navigate } from "/kit/route.js";
import { avatar, badge, field } from "/kit/widgets.js";
import { canPost, isDirect, labelOf, listAll } from "./data.js";
import { fromTyped, toTyped } from "./mrkdwn.js";

/** @import { Channel, Message, User, Workspace } from "./data.js" */

/** @param {string} [value] */
const nameField = (value) =>
  field(
    "Name",
    h("input", { name: "name", required: true, autocomplete: "off", value }),
    "Lower-case letters, digits, hyphens and underscores.",
  );

export const newChannel = () =>
  dialog({
    title: "New channel",
    body: [nameField(), h("label", { class: "row" }, h("input", { type: "checkbox", name: "is_private" }), "Private")],
    submitLabel: "Create channel",
    async submit({ name, is_private }, action) {
      const { channel } = await action("channels.create", { name, is_private: Boolean(is_private) });
      navigate({ channel: channel.id });
    },
  });

/** @param {Channel} channel */
export const renameChannel = (channel) =>
  dialog({
    title: "Rename channel",
    body: nameField(channel.name),
    submitLabel: "Save",
    submit: ({ name }, action) => action("channels.rename", { channel: channel.id, name }),
  });

/** @param {Channel} channel @param {"topic" | "purpose"} name */
export function editNote(channel, name) {
  const label = name === "topic" ? "Topic" : "Description";
  dialog({
    title: `Edit ${label.toLowerCase()}`,
    body: field(label, h("input", { name, autocomplete: "off", value: channel[name]?.value })),
    submitLabel: "Save",
    submit: (values, action) => action(`channels.set_${name}`, { channel: channel.id, ...values }),
  });
}

/** @param {Channel} channel */
export const archiveChannel = (channel) =>
  dialog({
    title: `Archive #${channel.name}?`,
    body: h("p", null, "Its messages stay, but nobody can post in it until it is unarchived."),
    submitLabel: "Archive",
    danger: true,
    submit: (_values, action) => action("channels.archive", { channel: channel.id }),
  });

/** @param {User} user */
const person = ({ real_name, is_bot, profile }) => [
  avatar(real_name, { small: true }),
  real_name,
  is_bot && badge("Bot"),
  h("small", { class: "muted" }, profile.title),
];

/** @param {User} user */
const personChoice = (user) =>
  h("label", { class: "row" }, h("input", { type: "checkbox", name: user.id }), person(user));

/** @param {Workspace} workspace */
export function newDirectMessage({ me, users }) {
  const others = users.filter(({ id, deleted }) => id !== me && !deleted);
  dialog({
    title: "New direct message",
    body: others.map(personChoice),
    submitLabel: "Open conversation",
    async submit(chosen, action) {
      const { channel } = await action("channels.open", { users: Object.keys(chosen).join(",") });
      navigate({ channel: channel.id });
    },
  });
}

/** Lists the members, and offers to add the others. @param {Workspace} workspace @param {Channel} channel */
export async function showMembers(workspace, channel) {
  const ids = await pauseWhile(listAll("channels.members", "members", { channel: channel.id })).catch((error) =>
    toast(messageOf(error), { failure: true }),
  );
  if (!ids) return;
  const members = workspace.users.filter(({ id }) => ids.includes(id));
  const canInvite = canPost(channel) && !isDirect(channel);
  const others = canInvite ? workspace.users.filter((user) => !user.deleted && !members.includes(user)) : [];
  dialog({
    title: `Members of ${labelOf(workspace, channel)}`,
    body: [
      members.map((user) => h("p", { class: "row" }, ...person(user))),
      others.length > 0 && h("h3", null, "Add people"),
      others.map(personChoice),
    ],
    submitLabel: others.length > 0 ? "Add to channel" : undefined,
    submit: (chosen, action) =>
      action("channels.invite", { channel: channel.id, users: Object.keys(chosen).join(",") }),
  });
}

/** @param {Workspace} workspace @param {Channel} channel @param {Message} message */
export const editMessage = (workspace, channel, { ts, text, edited }) =>
  dialog({
    title: "Edit message",
    body: field("Message", h("textarea", { name: "text", rows: 5, value: toTyped(workspace, text) })),
    submitLabel: "Save",
    submit: (values, action) =>
      action("messages.update", {
        channel: channel.id,
        ts,
        text: fromTyped(workspace, values.text ?? ""),
        expected_version: edited?.ts ?? ts,
      }),
  });

/** @param {Workspace} workspace @param {Channel} channel @param {Message} message */
export const deleteMessage = (workspace, channel, { ts, text }) =>
  dialog({
    title: "Delete this message?",
    body: h("p", { class: "muted truncate" }, toTyped(workspace, text)),
    submitLabel: "Delete",
    danger: true,
    submit: (_values, action) => action("messages.delete", { channel: channel.id, ts }),
  });
