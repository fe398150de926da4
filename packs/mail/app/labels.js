import { h } from "/kit/dom.js";
import { dialog, menu } from "/kit/overlays.js";
import { navigate } from "/kit/route.js";
import { navLink } from "/kit/shell.js";
import { field, hueOf, iconButton } from "/kit/widgets.js";
import { placeOf } from "./mailbox.js";

/** @import { Route } from "/kit/route.js" */
/** @import { CountName, Label } from "./mailbox.js" */

/** @param {Label} label */
export const colourOf = ({ color, name }) => color?.backgroundColor ?? `oklch(0.68 0.14 ${hueOf(name)})`;

/** Such as `3` or `99+`, and empty for none. @param {Label | undefined} label @param {CountName} name */
export function countText(label, name) {
  if (!label?.[name]) return "";
  return `${label[name]}${label.lowerBounds?.includes(name) ? "+" : ""}`;
}

/** @param {Parameters<typeof navLink>[0]} item @param {Label | undefined} label @param {CountName} [name] */
export function countedLink(item, label, name) {
  const element = navLink(item);
  const count = name && countText(label, name);
  if (count) element.append(h("span", { class: "count" }, count));
  return element;
}

/** @param {Label[]} labels @param {Route} route */
export function labelLinks(labels, route) {
  const links = labels
    .filter(({ type }) => type === "user")
    .map((label) => {
      const { id, name } = label;
      const item = { route: { in: id }, label: name, current: id === placeOf(route) };
      const element = countedLink({ ...item, icon: "tag" }, label, "threadsUnread");
      element.style.setProperty("--nav-icon", colourOf(label));
      return element;
    });
  const add = iconButton("plus", "New label", { onclick: () => newLabel() });
  return [h("div", { class: "nav-heading" }, "Labels", add), ...links];
}

/** @param {string[]} labelIds @param {Label[]} labels */
export function labelChips(labelIds, labels) {
  return labels
    .filter(({ id, type }) => type === "user" && labelIds.includes(id))
    .map((label) => h("span", { class: "badge chip", vars: { colour: colourOf(label) } }, label.name));
}

/** @param {string} [value] */
const nameField = (value) => field("Name", h("input", { name: "name", required: true, autocomplete: "off", value }));

/** @param {(label: Label) => unknown} [created] */
export function newLabel(created) {
  dialog({
    title: "New label",
    body: nameField(),
    submitLabel: "Create",
    submit: ({ name }, action) => action("labels.create", { name }).then(created),
  });
}

/** @param {Label} label */
export function labelOptions({ id, name }) {
  const rename = () =>
    dialog({
      title: "Rename label",
      body: nameField(name),
      submitLabel: "Rename",
      submit: (values, action) => action("labels.update", { id, name: values.name }),
    });
  const remove = () =>
    dialog({
      title: `Delete the label ${name}?`,
      body: h("p", null, "It is taken off its conversations. No mail is deleted."),
      submitLabel: "Delete label",
      danger: true,
      submit: (_, action) => action("labels.delete", { id }).then(() => navigate({})),
    });
  return iconButton("more", "Label options", {
    onclick: (event) =>
      menu(event, "Label options", [
        { label: "Rename", icon: "edit", run: rename },
        { label: "Delete", icon: "trash", run: remove },
      ]),
  });
}
