import { invalid, unmodelled } from "../errors.ts";

/** Bytes held one to a character, so that MIME can be cut up with string functions. */
export type Binary = string;

export const utf8 = (text: string): Binary => Buffer.from(text, "utf8").toString("latin1");

/** Undefined for a charset that is not known. */
export function tryDecodeText(bytes: Binary, charset: string): string | undefined {
  // Mail that claims to be ASCII is often UTF-8, which contains it.
  const label = /^(us-)?ascii$/i.test(charset) ? "utf-8" : charset;
  try {
    return new TextDecoder(label).decode(Buffer.from(bytes, "latin1"));
  } catch {
    return undefined;
  }
}

export const decodeText = (bytes: Binary, charset = "utf-8"): string =>
  tryDecodeText(bytes, charset) ?? unmodelled(`The charset ${charset} is not supported.`);

export const toBase64 = (bytes: Binary): string => btoa(bytes);

/** Padded, as Gmail sends it: Python's decoder refuses it otherwise. */
export const toBase64Url = (bytes: Binary): string => toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_");

/** Takes either alphabet, with or without padding. */
export const fromBase64 = (text: string): Binary => Buffer.from(text, "base64").toString("latin1");

export function checkedBase64(text: string, field: string): Binary {
  if (/[^\w+/=\r\n-]/.test(text)) invalid(`Invalid value at '${field}' (TYPE_BYTES), Base64 decoding failed.`);
  return fromBase64(text);
}

/** Undoes `=C3=BC` or `%C3%BC`. */
export function unescapeHex(text: string, mark: "=" | "%"): Binary {
  const escapes = new RegExp(`${mark}([0-9a-f]{2})`, "gi");
  return text.replace(escapes, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}
