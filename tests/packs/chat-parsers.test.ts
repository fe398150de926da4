import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { checkBlocks } from "../../packs/chat/src/blocks/index.ts";
import { formatText, readableText } from "../../packs/chat/src/markup.ts";
import type { Candidate } from "../../packs/chat/src/search/criteria.ts";
import { readQuery } from "../../packs/chat/src/search/query.ts";
import { phraseTest } from "../../packs/chat/src/search/words.ts";
import { madeOf } from "./made-of.ts";

vi.mock("@firedrill-run/tool-sdk", () => import("../../src-tauri/crates/behavior/js/tool-sdk.js"));

const RUNS = { seed: 1042, numRuns: 1000 };

/** "ok", or the code of the failure. A crash has none. */
function outcomeOf(attempt: () => unknown): string {
  try {
    attempt();
    return "ok";
  } catch (error) {
    if ((error as Error).name !== "ToolFailure") throw error;
    return (error as any).code;
  }
}

describe("markup", () => {
  test.each([
    ["See https://example.com/a?b=1&c=2.", "See <https://example.com/a?b=1&amp;c=2>."],
    [
      "(https://example.com/Tea_(meal)), *https://example.com*",
      "(<https://example.com/Tea_(meal)>), *<https://example.com>*",
    ],
    [
      "www.example.com or ada@example.com",
      "<http://www.example.com|www.example.com> or <mailto:ada@example.com|ada@example.com>",
    ],
    ["R&D: 1 < 2 > 0 &amp; <b>", "R&amp;D: 1 &lt; 2 &gt; 0 &amp; &lt;b&gt;"],
    ["<https://example.com|https://example.com> <@U1> <#C1|a> <!here> `https://example.com` @noor", undefined],
  ])("%s", (sent, expected) => {
    expect(formatText(sent)).toBe(expected ?? sent);
  });

  test("text that is read and posted again does not change", () => {
    const pieces = [..."<>&|`()*.@ \n", "&amp;", "&lt;", "https://", "www.", "example.com", "ada", "<@U1>", "<!here>"];
    const property = fc.property(madeOf(pieces), (text) => {
      expect(formatText(formatText(text))).toBe(formatText(text));
    });
    fc.assert(property, RUNS);
  });

  test("a reader sees names and signs", () => {
    const names = new Map([["U1", "noor"]]);
    expect(readableText("<@U1> <#C9|old> <!here> R&amp;D &amp;lt;", names)).toBe("@noor #old @here R&D &lt;");
  });
});

describe("search", () => {
  const TEXT = "Rückerstattung: we are shipping the replies; the cards were charged. 佐藤さんへ, LC-1042 @noor";
  test.each(["card", "charges", "charging", "reply", "ships", "RUCKERSTATTUNG", "ship*", "佐藤", "lc-1042", "@noor"])(
    "%s is found",
    (term) => expect(phraseTest(term, false)(TEXT)).toBe(true),
  );
  test.each(["harg", "char", "lc-104", "#noor", "?", "arg*"])("%s is not", (term) =>
    expect(phraseTest(term, false)(TEXT)).toBe(false),
  );
  test("quotation marks ask for the very words", () => {
    const found = ["cards were", "card were", "were cards"].map((term) => phraseTest(term, true)(TEXT));
    expect(found).toEqual([true, false, false]);
  });

  const me = { id: "U1", name: "noor", real_name: "Noor" };
  const channel = {
    id: "C1",
    type: "public_channel" as const,
    name: "support",
    members: [],
    creator: "U1",
    created: 0,
  };
  const searcher = { me, names: new Map([["U1", "noor"]]), findUser: () => undefined, nowUs: 1_772_442_000_000_000 };
  const message = { channel: "C1", ts: "1772442000.000100", user: "U1", text: TEXT };
  const candidate: Candidate = { message, channel, isInThread: () => false, isInThreadWith: () => false };

  test("any query gives an answer or a declared error", () => {
    const pieces = [
      ...'-"*:<>|@#   ',
      ...["in:", "from:", "to:", "with:", "is:", "has:", "hasmy:", "on:", "during:", "before:", "creator:"],
      ...["me", "thread", "link", ":eyes:", "2026-03-02", "0000-00", "march", "today", "card", "<@U1>", "constructor"],
    ];
    const outcomes = fc
      .sample(madeOf(pieces, 8), RUNS)
      .map((query) => outcomeOf(() => expect(readQuery(searcher, query).test(candidate)).toBeTypeOf("boolean")));
    expect(new Set(outcomes)).toEqual(new Set(["ok", "NO_QUERY", "INVALID_ARGUMENTS"]));
  });

  test("any word of a message finds it, and with a minus does not", () => {
    const word = fc.stringMatching(/^[a-zA-Zé0-9]{1,6}(ing|ies|ed|s|y)?$/);
    const property = fc.property(word, (text) => {
      const posted = { ...candidate, message: { ...message, text: `A ${text}.` } };
      return readQuery(searcher, text).test(posted) && !readQuery(searcher, `-${text}`).test(posted);
    });
    fc.assert(property, RUNS);
  });
});

describe("blocks", () => {
  const plain = { type: "plain_text", text: "Refund" };
  const mrkdwn = { type: "mrkdwn", text: "*Refund*" };
  const button = { type: "button", text: plain, action_id: "go" };
  const divider = { type: "divider" };
  const card = { type: "card", title: mrkdwn, actions: [button] };
  const task = { type: "task_card", task_id: "1", title: "Refund", status: "complete" };
  const rows = [[{ type: "raw_text", text: "Order" }]];
  const feedback = { text: plain, value: "yes" };
  const url = "https://example.com/a";
  const VALID: any[] = [
    { type: "actions", elements: [button, { type: "static_select", options: [{ text: plain, value: "a" }] }] },
    card,
    { type: "carousel", elements: [card] },
    { type: "container", title: plain, child_blocks: [divider] },
    { type: "context", elements: [mrkdwn, { type: "image", image_url: url, alt_text: "Cup" }] },
    {
      type: "context_actions",
      elements: [{ type: "feedback_buttons", positive_button: feedback, negative_button: feedback }],
    },
    { type: "data_table", caption: "Orders", rows },
    { type: "data_visualization", title: "Sales", chart: { type: "pie", segments: [{ label: "Tea", value: 1 }] } },
    divider,
    { type: "header", text: plain },
    { type: "image", image_url: url, alt_text: "Cup" },
    { type: "input", label: plain, element: { type: "plain_text_input" } },
    { type: "layout", label: "Grid", rows: [{ items: [{ block: card }] }] },
    { type: "markdown", text: "**Refund**" },
    { type: "plan", title: "Today", tasks: [task] },
    { type: "rich_text", elements: [{ type: "rich_text_section", elements: [{ type: "text", text: "Hi" }] }] },
    { type: "section", text: mrkdwn, accessory: button },
    { type: "table", rows },
    task,
    { type: "video", video_url: url, thumbnail_url: url, alt_text: "Brewing", title: plain },
  ];

  test.each(VALID)("a message may hold $type", (block) => {
    expect(outcomeOf(() => checkBlocks([block]))).toBe("ok");
  });

  test.each<[string, any[]]>([
    ["only for modals [json-pointer:/blocks/0]", [{ type: "alert", text: mrkdwn }]],
    ["needs a remote file", [{ type: "file", source: "remote", external_id: "1" }]],
    ['unsupported type: "button"', [button]],
    [
      '"mrkdwn" [json-pointer:/blocks/0/elements/0/text]',
      [{ type: "actions", elements: [{ ...button, text: mrkdwn }] }],
    ],
    ['`action_id` "go" already exists', [{ type: "actions", elements: [button, button] }]],
    ['`block_id` "a" already exists', Array(2).fill({ ...divider, block_id: "a" })],
    ["`image_url` or `slack_file`", [{ type: "image", alt_text: "Cup" }]],
    ["less than 151 characters", [{ type: "header", text: { ...plain, text: "x".repeat(151) } }]],
    ["missing required field: rows", [{ type: "table" }]],
    ["no more than 50 items", Array(51).fill(divider)],
  ])("refused: %s", (reason, blocks) => {
    expect(() => checkBlocks(blocks)).toThrow(reason);
  });

  test("any value in any field is taken or refused", () => {
    const spoilt = fc
      .constantFrom(...VALID)
      .chain((block) =>
        fc
          .tuple(fc.constantFrom(...Object.keys(block)), fc.jsonValue({ maxDepth: 2 }))
          .map(([name, value]) => ({ ...block, [name]: value })),
      );
    const outcomes = fc.sample(spoilt, RUNS).map((block) => outcomeOf(() => checkBlocks([block])));
    expect(new Set(outcomes)).toEqual(new Set(["ok", "INVALID_BLOCKS"]));
  });
});
