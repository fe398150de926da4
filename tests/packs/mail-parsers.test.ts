// Any input gives a result or a declared error. The parsers run here as plain modules, so a run can try thousands.
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { checkFields, parseFields, select } from "../../packs/mail/src/gmail/fields.ts";
import { MESSAGE } from "../../packs/mail/src/gmail/resources.ts";
import { encodeAddresses, formatAddresses, parseAddresses } from "../../packs/mail/src/mime/addresses.ts";
import { composeMime } from "../../packs/mail/src/mime/compose.ts";
import { decodeWords, encodeWords, formatParameter, parameter } from "../../packs/mail/src/mime/headers.ts";
import { htmlToText } from "../../packs/mail/src/mime/html.ts";
import { contentOf, leaves, parseMime } from "../../packs/mail/src/mime/parse.ts";
import { parseQuery } from "../../packs/mail/src/search/syntax.ts";
import { madeOf } from "./made-of.ts";
import { HEADER_PIECES, mimeSources, searches } from "./mail-inputs.ts";

vi.mock("@firedrill-run/tool-sdk", () => import("../../src-tauri/crates/behavior/js/tool-sdk.js"));

const RUNS = { seed: 1042, numRuns: 1000 };

/** The result, or undefined after the one error that the operations declare for bad input. */
function unlessRefused<Result>(parse: () => Result): Result | undefined {
  try {
    return parse();
  } catch (error) {
    if ((error as any).code !== "INVALID_ARGUMENT") throw error;
    return undefined;
  }
}

const line = madeOf(HEADER_PIECES).map((text) => `x${text.replace(/[\r\n]/g, "")}x`);

describe("headers", () => {
  test("any value is decoded to text", () => {
    const property = fc.property(madeOf(HEADER_PIECES), (value) => {
      expect(decodeWords(value).isWellFormed()).toBe(true);
      expect(unlessRefused(() => parameter(value, "filename"))?.isWellFormed()).not.toBe(false);
    });
    fc.assert(property, RUNS);
  });

  test("encoded words and parameters come back as they were", () => {
    const property = fc.property(line, (text) => {
      expect(decodeWords(encodeWords(text))).toBe(text);
      expect(parameter(`attachment; ${formatParameter("filename", text)}`, "filename")).toBe(text);
    });
    fc.assert(property, RUNS);
  });

  test("a word in an unknown charset stays as it is", () => {
    expect(decodeWords("=?x-unknown?Q?Hi?= and =?utf-8?Q?Gr=C3=BC=C3=9Fe?=")).toBe("=?x-unknown?Q?Hi?= and Grüße");
  });
});

describe("addresses", () => {
  test("any list is read", () => {
    const property = fc.property(madeOf(HEADER_PIECES), (value) => {
      for (const { name, email } of parseAddresses(value))
        expect([name, email]).toEqual([name.replace(/\s+/g, " "), email.trim()]);
    });
    fc.assert(property, RUNS);
  });

  test("a list comes back as it was, from a row and from the wire", () => {
    const name = fc.oneof(
      fc.constant(""),
      line.map((text) => text.replace(/\s+/g, " ")),
    );
    const email = fc.constantFrom("ada@example.com", "bo+tag@köln.example");
    const property = fc.property(fc.array(fc.record({ name, email }), { maxLength: 4 }), (addresses) => {
      expect(parseAddresses(formatAddresses(addresses))).toEqual(addresses);
      expect(parseAddresses(encodeAddresses(formatAddresses(addresses)))).toEqual(addresses);
    });
    fc.assert(property, RUNS);
  });
});

describe("MIME", () => {
  test("any source is read or refused, and both happen", () => {
    const read = fc.sample(mimeSources, RUNS).map((source) => unlessRefused(() => contentOf(parseMime(source))));
    for (const content of read) expect(JSON.stringify(content ?? {})).not.toMatch(/\\ud[89a-f]/);
    expect(read.filter(Boolean).length).toBeGreaterThan(200);
    expect(read).toContain(undefined);
  });

  test("what is composed is parsed to the same fields and bytes", () => {
    const text = madeOf([...HEADER_PIECES, "\n--=_mixed\n", "\n\n"]).map((body) => body.replaceAll("\r", ""));
    const bytes = fc.uint8Array({ maxLength: 200 }).map((array) => Buffer.from(array).toString("latin1"));
    const files = fc.array(fc.record({ filename: line, mimeType: fc.constant("image/png"), bytes }), { maxLength: 2 });
    const property = fc.property(fc.record({ subject: line, body: text, html: text }), files, (content, attached) => {
      const root = parseMime(composeMime(content, attached));
      expect(contentOf(root)).toMatchObject(content);
      expect(leaves(root).slice(2)).toMatchObject(attached);
    });
    fc.assert(property, { ...RUNS, numRuns: 300 });
  });

  test("any HTML gives text", () => {
    const pieces = [
      "<p>",
      "</p>",
      "<br>",
      "<style>",
      "<!--",
      "-->",
      "<",
      ">",
      "&#",
      "x",
      "d83d",
      "55357",
      ";",
      "&amp;",
    ];
    const property = fc.property(madeOf([...pieces, "&#xd83d;", "&#0;"]), (html) => htmlToText(html).isWellFormed());
    fc.assert(property, RUNS);
  });
});

test("any search is parsed or refused, and both happen", () => {
  const parsed = fc.sample(searches, RUNS).map((q) => unlessRefused(() => parseQuery(q))?.kind);
  expect(new Set(parsed)).toEqual(new Set(["all", undefined]));
});

test("any `fields` selects a part of the resource, or is refused in Google's words", () => {
  const message = { id: "m", labelIds: ["INBOX"], payload: { headers: [{ name: "To", value: "ada" }], parts: [{}] } };
  const pieces = ["id", "payload", "headers", "name", "parts", "__proto__", ",", "/", "(", ")", "*", " "];
  const inputs = [...fc.sample(madeOf(pieces, 6), RUNS), "a/".repeat(100_000), "payload(headers/name),id"];
  const selected = inputs.flatMap((fields) => {
    try {
      const selection = parseFields(fields);
      checkFields(selection, MESSAGE);
      return [select(message, selection) as object];
    } catch (error) {
      expect((error as Error).message).toMatch(/^Invalid field selection/);
      return [];
    }
  });
  for (const part of selected) expect(message).toMatchObject(part);
  expect(selected.at(-1)).toEqual({ id: "m", payload: { headers: [{ name: "To" }] } });
});
