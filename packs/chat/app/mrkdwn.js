// Slack's markup. In it, & < and > are escaped, and <…> holds a reference or a link.
import { h } from "/kit/dom.js";
import { link } from "/kit/route.js";
import { isDirect, userById } from "./data.js";
import { emoji } from "./emoji.js";

/** @import { Workspace } from "./data.js" */

const SPANS = new RegExp(
  [
    /```\n?(?<pre>[\s\S]+?)\n?```\n?/,
    /`(?<code>[^`\n]+)`/,
    /^(?:(?:>|&gt;) ?)+(?<quote>.+)\n?/,
    /<(?<target>(?:[@#!]|https?:\/\/|mailto:)[^<>|\s]+)(?:\|(?<label>[^<>]*))?>/,
    /(?<url>https?:\/\/[^\s<>]*[^\s<>.,;:!?)*_~])/,
    /:(?<symbol>[a-z0-9_+-]+):/,
    /(?<!\w)\*{1,2}(?<bold>[^*\s][^*\n]*)\*{1,2}(?!\w)/,
    /(?<!\w)_(?<italic>[^_\s][^_\n]*)_(?!\w)/,
    /(?<!\w)~(?<struck>[^~\s][^~\n]*)~(?!\w)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gm",
);

/** @param {string} text */
const unescaped = (text) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

/** @param {Workspace} workspace @param {string} text @returns {(Node | string)[]} */
export function mrkdwn(workspace, text) {
  const parts = [];
  let end = 0;
  for (const { index, 0: whole, groups = {} } of text.matchAll(SPANS)) {
    parts.push(unescaped(text.slice(end, index)), span(workspace, groups));
    end = index + whole.length;
  }
  return [...parts, unescaped(text.slice(end))];
}

/** @param {Workspace} workspace @param {Record<string, string | undefined>} groups */
function span(workspace, { pre, code, quote, target, label, url, symbol, bold, italic, struck }) {
  if (pre) return h("pre", null, unescaped(pre));
  if (code) return h("code", null, unescaped(code));
  if (quote) return h("blockquote", null, mrkdwn(workspace, quote));
  if (symbol) return emoji(symbol);
  if (bold) return h("b", null, mrkdwn(workspace, bold));
  if (italic) return h("i", null, mrkdwn(workspace, italic));
  if (struck) return h("s", null, mrkdwn(workspace, struck));
  return reference(workspace, target ?? url ?? "", label && unescaped(label));
}

/** @param {Workspace} workspace @param {string} target @param {string | undefined} label */
function reference(workspace, target, label) {
  const id = target.slice(1);
  if (target.startsWith("#")) {
    const channel = workspace.channels.find((other) => other.id === id);
    return channel ? link({ channel: id }, { class: "mention" }, `#${channel.name}`) : `#${label || id}`;
  }
  if (target.startsWith("!")) return h("span", { class: "mention" }, label || `@${id}`);
  if (target.startsWith("@")) {
    const name = userById(workspace, id)?.name ?? label ?? id;
    return h("span", { class: id === workspace.me ? "mention me" : "mention" }, `@${name}`);
  }
  const href = unescaped(target);
  return h("a", { href, target: "_blank", rel: "noreferrer" }, label || href);
}

/** Code is only escaped, and a link written as <url|label> stays as it is. */
const TYPED =
  /(```[\s\S]+?```|`[^`\n]+`)|(<(?:!|https?:\/\/|mailto:)[^<>\s][^<>]*>)|(?<![\w/])([@#])([\p{L}\p{N}_-]+)|[&<>]/gu;

/** @param {string} text */
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** What a person typed, as a message's text. @param {Workspace} workspace @param {string} typed */
export function fromTyped({ users, channels }, typed) {
  return typed.trim().replace(TYPED, (whole, _code, verbatim, sign, name) => {
    if (verbatim) return whole;
    const known = sign === "@" ? users : channels.filter((channel) => !isDirect(channel));
    const id = sign && known.find((thing) => thing.name === name.toLowerCase())?.id;
    return id ? `<${sign}${id}>` : escaped(whole);
  });
}

/** The reverse of `fromTyped`, for editing. @param {Workspace} workspace @param {string} text */
export function toTyped({ users, channels }, text) {
  const named = text.replace(/<([@#])([^<>|]+)(?:\|[^<>]*)?>/g, (whole, sign, id) => {
    const name = [...users, ...channels].find((thing) => thing.id === id)?.name;
    return name ? sign + name : whole;
  });
  // The Tool makes links of bare addresses, and will again.
  const bare = named.replace(/<(https?:\/\/[^<>|\s]+)>|<(?:http:\/\/|mailto:)([^<>|]+)\|\2>/g, "$1$2");
  return unescaped(bare);
}
