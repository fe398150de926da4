import { type Binary, decodeText, fromBase64, toBase64, tryDecodeText, unescapeHex, utf8 } from "./bytes.ts";

export interface Header {
  name: string;
  /** Unfolded, but with its encoded words. */
  value: string;
}

export function header(headers: Header[], name: string): string | undefined {
  return headers.find((candidate) => candidate.name.toLowerCase() === name)?.value;
}

const WORD = /=\?([\w-]+)(?:\*[\w-]+)?\?([bq])\?([^?\s]*)\?=/gi;
const RUN_OF_WORDS = new RegExp(`${WORD.source}(?:\\s*${WORD.source})*`, "gi");

/** Decodes RFC 2047 words. Neighbours are joined as bytes first, since senders split characters between them. */
export function decodeWords(value: string): string {
  return value.replace(RUN_OF_WORDS, (run) => {
    const pieces: { charset: string; bytes: Binary }[] = [];
    for (const [, charset = "", encoding = "", text = ""] of run.matchAll(WORD)) {
      const bytes = encoding.toLowerCase() === "b" ? fromBase64(text) : unescapeHex(text.replaceAll("_", " "), "=");
      const last = pieces.at(-1);
      if (last?.charset === charset) last.bytes += bytes;
      else pieces.push({ charset, bytes });
    }
    const texts = pieces.map(({ bytes, charset }) => tryDecodeText(bytes, charset));
    // As the RFC allows, words in an unknown charset are shown as they are.
    return texts.includes(undefined) ? run : texts.join("");
  });
}

/** Whether text would come back changed if it stood in a header as it is. */
export const needsEncoding = (text: string): boolean => /[^ -~]|=\?/.test(text) || text.length > 900;

/** Keeps a word within the 75 characters that RFC 2047 allows, without cutting a UTF-8 character. */
const BYTES_OF_A_WORD = /.{1,45}(?![\x80-\xbf])/gs;

/** Uses few words, since Python reads a space between those of a name. */
export function encodeWords(text: string): string {
  if (!needsEncoding(text)) return text;
  return (utf8(text).match(BYTES_OF_A_WORD) ?? []).map((piece) => `=?UTF-8?B?${toBase64(piece)}?=`).join("\r\n ");
}

export const quote = (text: string): string => `"${text.replace(/["\\]/g, "\\$&")}"`;

export const unquote = (text: string): string =>
  text.replace(/(?<!\\)"((?:[^"\\]|\\.)*)"/g, (_, inner: string) => inner.replace(/\\(.)/g, "$1"));

const PARAMETER = /;\s*([\w-]+)(?:\*(\d+))?(\*)?\s*=\s*("(?:[^"\\]|\\.)*"|[^;\s]*)/g;

/** One parameter of a header such as Content-Type, also in the split and encoded forms of RFC 2231. */
export function parameter(value: string | undefined, name: string): string | undefined {
  const found = [...(value ?? "").matchAll(PARAMETER)]
    .filter((match) => match[1]?.toLowerCase() === name)
    .map(([, , index, star, text = ""]) => ({ index, star, text }));
  const extended = found.filter(({ index, star }) => index ?? star).sort((a, b) => Number(a.index) - Number(b.index));
  // Many senders put RFC 2047 words in a plain parameter.
  if (extended.length === 0) return found[0] && decodeWords(unquote(found[0].text));
  const joined = extended.map(({ text }) => unquote(text)).join("");
  const encoded = extended[0]?.star && /^([\w-]*)'[\w-]*'(.*)$/.exec(joined);
  return encoded ? decodeText(unescapeHex(encoded[2] ?? "", "%"), encoded[1] || undefined) : joined;
}

export function formatParameter(name: string, value: string): string {
  if (!needsEncoding(value)) return `${name}=${quote(value)}`;
  const escaped = utf8(value).replace(/[^\w.-]/g, (byte) => `%${byte.charCodeAt(0).toString(16).padStart(2, "0")}`);
  return `${name}*=UTF-8''${escaped}`;
}

export const formatDate = (ms: number): string => new Date(ms).toUTCString().replace("GMT", "+0000");
