// Inputs for the mail pack's property tests.
import fc from "fast-check";
import { madeOf } from "./made-of.ts";

export const HEADER_PIECES = [
  ..."\"\\<>(),;:@*=%' \t",
  ...["ada@example.com", "Zoë", "佐藤", "🙂", "\r\n ", "=?", "?=", "%41", "%ff", "=_mixed"],
  ...["=?UTF-8?B?QQ==?=", "=?utf-8?q?=F0=9F?=", "=?x-unknown?Q?a?=", "=?utf-16?B?ANg=?="],
  ...["; filename=", "; filename*=", "; filename*0*=", "utf-8''", "x-unknown''"],
];

const usual = (...values: string[]) =>
  fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...values) }, madeOf(HEADER_PIECES));
const header = (name: string, ...values: string[]) => usual(...values).map((value) => `${name}: ${value}`);

const headers = fc.array(
  fc.oneof(
    header("To", "ada@example.com", "Team: a@example.com, b@example.com;"),
    header("Subject", "Hello", "=?x-unknown?Q?a?="),
    header("X-Note", "=?x-unknown?Q?a?="),
    header("Date", "Sun, 1 Feb 2026 10:00:00 +0100", "1 Jan 12026 00:00 GMT", "1 Jan 1900 00:00 GMT", "soon"),
    header("References", "<m_cups@mail.invalid>"),
    header("Content-Transfer-Encoding", "base64", "quoted-printable"),
    header("Content-Disposition", "attachment; filename=a.txt"),
    header("Content-Type", "text/html", "text/calendar; charset=x-unknown", "text/plain; charset=utf-16", "image/png"),
  ),
  { maxLength: 4 },
);

const body = madeOf(["Hi", "=\r\n", "=C3", "QQ==", "\r\n", "\n", "--b", "--b--", "<p>", "&#xd83d;", "\0"]);

const { part } = fc.letrec<{ part: string }>((tie) => ({
  part: fc.oneof(
    { maxDepth: 3 },
    fc.tuple(headers, body).map(([lines, text]) => [...lines, "", text].join("\r\n")),
    fc.tuple(headers, fc.nat(9), fc.array(tie("part"), { maxLength: 3 })).map(([lines, number, parts]) => {
      const sections = parts.flatMap((inner) => [`--b${number}`, inner]);
      const type = `Content-Type: multipart/mixed; boundary=b${number}`;
      return [type, ...lines, "", ...sections, `--b${number}--`].join("\r\n");
    }),
  ),
}));

/** Whole messages, one byte to a character. */
export const mimeSources = part.map((text) => Buffer.from(text).toString("latin1"));

export const searches = madeOf([
  ...'(){}-"|+   ',
  ...[
    "OR ",
    "AND ",
    "AROUND ",
    "from:",
    "subject:",
    "label:",
    "is:",
    "has:",
    "in:",
    "after:",
    "older_than:",
    "larger:",
  ],
  ...[
    "me",
    "unread",
    "charged",
    "2026/02/19",
    "0000/00/00",
    "7d",
    "99999999999999999999",
    "1M",
    "手書き",
    "constructor",
  ],
]);
