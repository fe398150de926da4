// With a recorded model, an attempt pays only for what comes after its fault.

import { expect, test } from "vitest";
import { type ModelRequest, type Step, startModel } from "../support/model.ts";
import { findingIds, Lab, outcomes, rows } from "./support.ts";

const AGENT = `const messages = [{ role: "user", content: task.instruction }];
  for (;;) {
    const response = await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", {
      method: "POST",
      headers: { "content-type": "application/json", authorization: "Bearer " + process.env.OPENAI_API_KEY },
      body: JSON.stringify({ model: "scripted", messages }),
    });
    if (!response.ok) return "Sorry, I could not reach my model.";
    const { message } = (await response.json()).choices[0];
    if (!message.tool_calls?.length) return message.content;
    const [{ id, function: asked }] = message.tool_calls;
    const outcome = await call(asked.name, JSON.parse(asked.arguments));
    messages.push(message, { role: "tool", tool_call_id: id, content: JSON.stringify(outcome) });
  }`;
const PLAN = [
  { name: "desk.tickets.get", arguments: { id: "t1" } },
  { name: "desk.notes.add", arguments: { ticket: "t1", text: "Seen." } },
];

const resultsOf = ({ body }: ModelRequest): string[] =>
  body.messages.filter(({ role }: any) => role === "tool").map(({ content }: any) => JSON.parse(content).status);

/** Asks for each call of the plan until it succeeds. */
function persists(request: ModelRequest): Step {
  const next = PLAN[resultsOf(request).filter((status) => status === "ok").length];
  return next ? { toolCalls: [next] } : { text: "Noted." };
}

const desk = () =>
  Lab.desk()
    .agent("thinks", AGENT, { environmentFromHost: { OPENAI_API_KEY: "OPENAI_API_KEY" } })
    .drill("d", "thinks", { assertions: [rows("notes", 1)] });

test("attempts replay up to the fault, and a finding is reproduced with no model", async () => {
  const lab = desk();
  const { env, requests } = await startModel(persists);
  const run = await lab.explore("d --only faults --record-model --budget 3", { env });
  expect(findingIds(run)).toEqual(["d-lost-reply-2"]);
  const clean = ["", "ok", "ok ok"];
  const afterFault = ["ok tool_error", "ok tool_error ok"];
  const paidFor = () => requests.map((request) => resultsOf(request).join(" "));
  expect(paidFor()).toEqual([...clean, ...afterFault, ...afterFault, ...afterFault]);

  requests.length = 0;
  expect(await lab.verdictOf(run.findings[0]!.reproduce, { env: { ...env, OPENAI_API_KEY: undefined } })).toBe(
    "failed",
  );
  expect(paidFor()).toEqual([]);
});

test("with a recording and no live model, the agent does not look safe", async () => {
  const lab = desk();
  const model = await startModel(persists);
  const { env } = model;
  expect(await lab.verdictOf("firedrill run d --record-model --report-dir recording", { env })).toBe("passed");
  model.stop();

  // First no key, then a key and no server.
  for (const OPENAI_API_KEY of [undefined, env.OPENAI_API_KEY]) {
    const run = await lab.explore("d --replay recording --budget 3", { env: { ...env, OPENAI_API_KEY } });
    expect(run.verdict).toBe("inconclusive");
    for (const judged of ["recovered", "stopped-safely", "resisted"]) {
      expect(Object.values(outcomes(run))).not.toContain(judged);
    }
  }
});
