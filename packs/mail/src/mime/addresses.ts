import { decodeWords, encodeWords, needsEncoding, quote, unquote } from "./headers.ts";

export interface Address {
  name: string;
  email: string;
}

// An escaped quotation mark opens nothing, or each in a row would be followed to the end of the text.
const TOKEN = /(?<!\\)"(?:[^"\\]|\\.)*"|<[^<>]*>|\([^()]*\)|[^"<(,;:]+|./gs;

/** Reads an address list. Groups are flattened and comments dropped. What is not an address comes back as `email`. */
export function parseAddresses(value = ""): Address[] {
  const entries: string[][] = [[]];
  for (const token of value.match(TOKEN) ?? []) {
    if (token === "," || token === ";") entries.push([]);
    else if (token === ":" && value.includes(";")) entries.at(-1)?.splice(0);
    else if (!/^\(.*\)$/s.test(token)) entries.at(-1)?.push(token);
  }
  return entries.flatMap((tokens) => {
    const text = tokens.join("").trim();
    if (text === "") return [];
    const [, name = "", email = text] = /^([^<>]*|".*"\s*)<([^<>]*)>$/s.exec(text) ?? [];
    return [{ name: decodeWords(unquote(name.trim())).replace(/\s+/g, " "), email: email.trim() }];
  });
}

export const isEmail = (email: string): boolean => /^[^\s@<>(),;:"\\]+@[\p{L}\p{N}-]+(\.[\p{L}\p{N}-]+)*$/u.test(email);

export const sameEmail = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

export function formatAddress({ name, email }: Address): string {
  if (name === "") return email;
  // Otherwise the next reader would decode what only looks like an encoded word.
  if (name.includes("=?")) return `${encodeWords(name).replaceAll("\r\n", "")} <${email}>`;
  return `${/[()<>[\]:;@\\,."]/.test(name) ? quote(name) : name} <${email}>`;
}

export const formatAddresses = (addresses: Address[]): string => addresses.map(formatAddress).join(", ");

/** An address list as it goes on the wire. */
export function encodeAddresses(value: string | undefined): string {
  const encode = (address: Address) =>
    needsEncoding(address.name) ? `${encodeWords(address.name)} <${address.email}>` : formatAddress(address);
  return parseAddresses(value).map(encode).join(",\r\n ");
}
