// Slack's markup. In it, & < and > are escaped, and <…> holds a reference or a link.
import type { JsonObject, JsonValue } from "@firedrill-run/tool-sdk";
import { isObject } from "./blocks/rules.ts";

const CODE = /```[\s\S]+?```|`[^`\n]+`/;
const REFERENCE = /<((?:[@#!]|[a-z][a-z0-9+.-]{0,30}:)[^<>|\s]+)(?:\|([^<>]*))?>/;
/** It stops before closing punctuation and markup, but takes in a bracket that it opened. */
const WEB_ADDRESS = /\b(?:https?:\/\/|www\.)(?:\([^\s<>()]*\)|(?!&[lg]t;)[^\s<>()|`"])+/;
const EMAIL = /(?<![\w.+-])[\w.+-]{1,64}@[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){0,8}\.[a-z]{2,24}\b/;

// Code and references are matched only to be passed over.
const TO_ESCAPE = new RegExp(`${REFERENCE.source}|[<>]`, "gi");
const TO_LINK = new RegExp(
  `${CODE.source}|${REFERENCE.source}|(?<url>${WEB_ADDRESS.source})|(?<email>${EMAIL.source})`,
  "gi",
);

const ESCAPES: Record<string, string> = { "<": "&lt;", ">": "&gt;" };

const escapeSigns = (text: string): string =>
  text.replace(/&(?!amp;|lt;|gt;)/g, "&amp;").replace(TO_ESCAPE, (found) => ESCAPES[found] ?? found);

const unescapeSigns = (text: string): string =>
  text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

function linkUrl(found: string): string {
  let end = found.length;
  while (".,;:!?'*_~".includes(found.charAt(end - 1)) && !found.endsWith("&amp;", end)) end--;
  const [url, rest] = [found.slice(0, end), found.slice(end)];
  if (/^(www|https?:\/\/)$/i.test(url)) return found;
  return /^www/i.test(url) ? `<http://${url}|${url}>${rest}` : `<${url}>${rest}`;
}

function linkAddresses(text: string): string {
  let linked = "";
  let end = 0;
  for (const { index, 0: found, groups } of text.matchAll(TO_LINK)) {
    linked += text.slice(end, index);
    if (groups?.url) linked += linkUrl(found);
    else if (groups?.email) linked += `<mailto:${found}|${found}>`;
    else linked += found;
    end = index + found.length;
  }
  return linked + text.slice(end);
}

/** Text as Slack gives it back: stray signs are escaped, and bare addresses become links unless `verbatim`. */
export function formatText(text: string, verbatim = false): string {
  const escaped = /[&<>]/.test(text) ? escapeSigns(text) : text;
  return verbatim || !/:\/\/|www\.|@/i.test(escaped) ? escaped : linkAddresses(escaped);
}

/** The same for each `mrkdwn` text object in a block. */
export function formatBlock(block: JsonObject): JsonObject {
  if (block.type === "mrkdwn" && typeof block.text === "string") {
    return { ...block, text: formatText(block.text, block.verbatim === true) };
  }
  return Object.fromEntries(Object.entries(block).map(([name, value]) => [name, formatInside(value)]));
}

function formatInside(value: JsonValue): JsonValue {
  if (Array.isArray(value)) return value.map(formatInside);
  return isObject(value) ? formatBlock(value) : value;
}

const REFERENCES = new RegExp(REFERENCE.source, "gi");

/** Users' and channels' names, by id. */
export type Names = { get(id: string): string | undefined };

/** Text as a person reads it, with a link's address beside its label. */
export function readableText(text: string, names: Names): string {
  const named = text.replace(REFERENCES, (_, target: string, label = "") => {
    const [sign = "", id] = [target[0], target.slice(1)];
    if (sign === "!") return label || `@${id}`;
    if (sign === "@" || sign === "#") return sign + (names.get(id) ?? (label || id));
    return `${label} ${target.replace(/^mailto:/i, "")}`;
  });
  return unescapeSigns(named);
}
