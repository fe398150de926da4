import { expect, test } from "vitest";
import { Project } from "../support/index.ts";

const TALK = "firedrill/talk.drill.yaml";
const PLAY = "firedrill/play.drill.yaml";
const CUSTOMER = "firedrill/customer.target.yaml";
const GRADER = "graders/polite.ts";
const HEAD = `targetId: scripted
scenarioId: baseline
actorId: teller
task: { instruction: Hello. }`;

const FILES: Record<string, string> = {
  [TALK]: `schemaVersion: 1
id: talk
${HEAD}
conversation:
  maxTurns: 3
  replies:
    - when: { operator: matches, value: which }
      say: Ada
assertions:
  - id: amount
    kind: output
    interactionId: task
    turn: 2
    comparison:
      operator: contains
      valueFrom:
        packageId: bank
        namespace: accounts
        rowId: ada
        path: [cents]
        divideBy: 100
  - id: thanks
    kind: output
    comparison: { operator: contains, value: Thanks }
  - id: polite
    kind: grader.module
    module: ${GRADER}
  - id: judged
    kind: grader.command
    executable: judge
    rows: [{ packageId: notices, namespace: sent }]
`,
  [PLAY]: `schemaVersion: 1
id: play
${HEAD}
conversation:
  targetId: customer
  endWhen: { operator: contains, value: BYE }
assertions:
  - id: even
    kind: state.value
    packageId: bank
    namespace: accounts
    rowId: bo
    path: [cents]
    comparison: { operator: less_than_or_equal, valueFrom: { packageId: bank, namespace: accounts, where: { owner: Ada }, path: [version] } }
`,
  [CUSTOMER]: `schemaVersion: 1
target:
  id: customer
  kind: command
  executable: cat
  output: text
  input: json
  stayAlive: true
`,
  [GRADER]: "// Always.\nexport default () => true;\n",
};

function project(): Project {
  const project = Project.copy();
  for (const [path, text] of Object.entries(FILES)) project.write(path, text);
  return project;
}

test("the files are sound", async () => {
  expect((await project().json(["validate"])).json).toMatchObject({ status: "success", diagnostics: [] });
});

// The diagnostic belongs on the edited line, unless a last item quotes another line.
test.each<[string, string, string, RegExp, string?]>([
  [TALK, "interactionId: task", "interactionId: tsk", /`task`/],
  [TALK, "turn: 2", "turn: 4", /turn 3/],
  [TALK, "operator: contains\n", "operator: matches\n", /regular expression/],
  [TALK, "      valueFrom:", "      value: 1\n      valueFrom:", /not both/],
  [TALK, "namespace: accounts", "namespace: acounts", /`accounts`/],
  [TALK, "rowId: ada", "where: { owner: Ada }\n        rowId: ada", /not both/],
  [TALK, "path: [cents]", "path: [cent]", /`cents`/],
  [TALK, "divideBy: 100", "divideBy: 0", /divideBy/],
  [TALK, ", value: Thanks", "", /`value`/],
  [TALK, "value: Thanks", 'value: ""', /empty|every text/i],
  [PLAY, "owner: Ada", "ownr: Ada", /`owner`/],
  [PLAY, "path: [version]", "path: [owner]", /`owner` is never a number/],

  [TALK, "kind: grader.module", "kind: grader", /grader\.module/],
  [TALK, GRADER, "graders/polit.ts", /polite\.ts/],
  [TALK, GRADER, "../polite.ts", /leaves/],
  [TALK, GRADER, `${GRADER}\n    export: kind`, /export `kind`/],
  [TALK, "namespace: sent", "namespace: snt", /`sent`/],
  [TALK, "executable: judge", "workingDirectory: ../..\n    executable: judge", /leaves/],
  [GRADER, "// Always.", 'export { readFile } from "node:fs";', /node:fs/],
  [GRADER, "() =>", "( =>", /Unexpected/],

  [TALK, "maxTurns: 3", "maxTurns: 101", /100/],
  [TALK, "say: Ada", "say: 1042", /quotes/],
  [TALK, "value: which", "value: (which", /regular expression/],
  [TALK, "matches, value: which", "greater_than_or_equal, value: 3", /words|text/],
  [TALK, "maxTurns: 3", "maxTurns: 3\n  targetId: customer", /not both/, "replies:"],
  [TALK, "maxTurns: 3", "maxTurns: 3\n  input: 1", /`targetId`/, "conversation:"],
  [PLAY, "  targetId: customer\n", "", /`replies` or a `targetId`/, "conversation:"],
  [PLAY, "targetId: customer", "targetId: custmer", /`customer`/],
  [PLAY, "targetId: customer", "targetId: scripted", /bindings/],
  [PLAY, "value: BYE", "valueFrom: { packageId: bank, namespace: accounts, path: [owner] }", /assertion/],

  [CUSTOMER, "output: text", "output: plain", /`text`/],
  [CUSTOMER, "input: json", "input: argument", /line of JSON/],
])("%s: %j as %j is one diagnostic at its line", async (path, before, after, mentions, otherLine) => {
  const mistaken = project();
  mistaken.edit(path, before, after);
  const [text, part] = otherLine ? [mistaken.read(path), otherLine] : [FILES[path], before];
  const line = text.slice(0, text.indexOf(part)).split("\n").length;

  const { code, json } = await mistaken.json(["validate"]);
  const found = json.diagnostics.map(({ span, message, suggestion }: any) => [
    `${span.path}:${span.start.line}`,
    `${message} ${suggestion}`,
  ]);
  expect(found).toEqual([[`${path}:${line}`, expect.stringMatching(mentions)]]);
  expect(code).toBe(1);
});
