import type { JsonValue, QuerySearchTerm } from "@firedrill-run/tool-sdk";
import { isObject } from "../blocks/rules.ts";
import type { Content } from "../rows.ts";

/** The fields of blocks and attachments that hold what a reader sees. */
const SHOWN = /^(text|title|pretext|fallback|footer|author_name|caption|label|alt_text|url)$/;

/** Every text in a message, still in markup. */
export const textsOf = ({ text, blocks = [], attachments = [] }: Content): string[] => [
  text,
  ...shownIn(blocks),
  ...shownIn(attachments),
];

function shownIn(value: JsonValue): string[] {
  if (Array.isArray(value)) return value.flatMap(shownIn);
  if (!isObject(value)) return [];
  if (value.type === "user" && typeof value.user_id === "string") return [`<@${value.user_id}>`];
  if (value.type === "channel" && typeof value.channel_id === "string") return [`<#${value.channel_id}>`];
  const texts = Object.entries(value).flatMap(([name, inner]) => {
    if (typeof inner !== "string") return shownIn(inner);
    // An attachment's field shows its `value`. That of a button, which has `text`, is only for the app.
    return SHOWN.test(name) || (name === "value" && value.text === undefined) ? [inner] : [];
  });
  // One paragraph of rich text comes in pieces wherever its style changes.
  return value.type === "rich_text_section" ? [texts.join("")] : texts;
}

/** Without case or accents. */
const fold = (text: string): string =>
  text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

/** Scripts without spaces count each character as a word. So do emoji, and the sign before a name. */
const SINGLE = "[\\u0e00-\\u0eff\\u3040-\\u30ff\\u3400-\\u9fff]";
const WORD = new RegExp(
  `${SINGLE}|\\p{Extended_Pictographic}|[@#](?=[\\p{L}\\p{N}])|(?:(?!${SINGLE})[\\p{L}\\p{N}\\p{M}])+`,
  "gu",
);

/** What the forms of an English word share, such as "charg". It is always the start of the word. */
const stem = (word: string): string =>
  word.replace(/^([a-z]{3,}?)(?:ing|i?ed|i?es|(?<!s)s|e|(?<![aeiou])y)$/, "$1").replace(/([b-df-hj-np-tv-z])\1$/, "$1");

/** What the word index must have of readable text that passes `phraseTest`. It has no signs or emoji. */
export function indexTermsOf(term: string, exact: boolean): QuerySearchTerm[] {
  // Folding takes Hangul and kana apart, and the index keeps them whole.
  const words = (fold(term).normalize("NFC").match(WORD) ?? []).filter((word) => /[\p{L}\p{N}]/u.test(word));
  return exact ? words : words.map((word) => ({ prefix: stem(word) }));
}

const MOST_INDEX_TERMS = 5;
const LONGEST_INDEX_TERM = 12;

/** A query takes only so many words, and the starts of the longest few narrow it well enough. */
export function fewTerms(terms: QuerySearchTerm[]): QuerySearchTerm[] {
  const lettersOf = (term: QuerySearchTerm) => [...(typeof term === "string" ? term : term.prefix)];
  const longest = terms.toSorted((a, b) => lettersOf(b).length - lettersOf(a).length).slice(0, MOST_INDEX_TERMS);
  return longest.map((term) => {
    const letters = lettersOf(term);
    return letters.length > LONGEST_INDEX_TERM ? { prefix: letters.slice(0, LONGEST_INDEX_TERM).join("") } : term;
  });
}

/**
 * Tests readable text for a term's words, in their order. A word also finds its other forms unless `exact`, and
 * a last `*` stands for the rest of a word.
 */
export function phraseTest(term: string, exact: boolean): (text: string) => boolean {
  const form = exact ? (word: string) => word : stem;
  const wanted: string[] = fold(term).match(WORD) ?? [];
  const prefix = !exact && term.endsWith("*") ? (wanted.pop() ?? "") : undefined;
  const forms = wanted.map(form);
  const first = forms[0] ?? prefix;
  if (first === undefined) return () => false;
  return (text) => {
    const folded = fold(text);
    // Most texts end here, which spares cutting them into words.
    if (!folded.includes(first)) return false;
    const words: string[] = folded.match(WORD) ?? [];
    const startsAt = (at: number) =>
      forms.every((one, offset) => form(words[at + offset] ?? "") === one) &&
      (prefix === undefined || words[at + forms.length]?.startsWith(prefix) === true);
    return words.some((word, at) => word.startsWith(first) && startsAt(at));
  };
}
