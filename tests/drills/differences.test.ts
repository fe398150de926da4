import { expect, test } from "vitest";
import type { DrillComparison } from "../../sdk/typescript/src/generated/control.ts";
import { Control, Project } from "../support/index.ts";
import { cents, Drills, doing, is, program } from "./support.ts";

/** Makes rows in all four packs, and passes their ids, random keys and the time from one to the next. */
const BUSY_AGENT = `import { call as send } from "./desk.mjs";
  const call = (name, input) => send(...name.split(/\\.(.*)/, 2), input, crypto.randomUUID());
  const now = new Date();
  const metadata = { iso: now.toISOString(), http: now.toUTCString(), ms: String(+now), key: crypto.randomUUID() };
  const customer = await call("payments.customers.create", { name: "Zed", metadata });
  const intent = await call("payments.payment_intents.create", { amount: 500, currency: "usd", customer: customer.id,
    payment_method: "pm_card_visa", payment_method_types: ["card"], confirm: true });
  const refund = await send("payments", "refunds.create", { payment_intent: intent.id }, Math.random().toString(36));
  await send("payments", "refunds.create", { charge: process.env.CHARGE }, "refund-" + Date.now());
  await send("payments", "charges.list", { created: { gte: Math.floor(now / 1000) - 86400 } });

  const mail = await call("mail.messages.send", { to: "zed@example.com", subject: "Refund", body: "It is " + refund.id });
  const label = await call("mail.labels.create", { name: "Refunded" });
  await call("mail.messages.modify", { id: mail.id, addLabelIds: [label.id] });
  const draft = await call("mail.drafts.create", { to: "zed@example.com", subject: "More", body: "Soon." });
  await call("mail.drafts.send", { id: draft.id });

  const repo = { owner: "larkspur", repo: "storefront" };
  const issue = await call("issues.issues.create", { ...repo, title: "Twice", body: "See " + intent.id });
  const comment = await call("issues.comments.create", { ...repo, issue_number: issue.number, body: "Soon." });
  await call("issues.comments.update", { ...repo, comment_id: comment.id, body: "Mail " + mail.id });

  const { channel } = await call("chat.channels.create", { name: "incident" });
  const post = await call("chat.messages.post", { channel: channel.id, text: "This is <#" + channel.id + ">" });
  await call("chat.messages.post", { channel: channel.id, thread_ts: post.ts, text: "Done." });`;

test("another seed, random keys and the wall clock make no difference in the demo's packs; another charge does", async () => {
  const project = await Project.init("--template", "support-desk");
  project.write("agents/busy.mjs", BUSY_AGENT);
  project.write("firedrill/busy.target.json", {
    schemaVersion: 1,
    target: {
      id: "busy",
      kind: "command",
      executable: "node",
      arguments: ["agents/busy.mjs"],
      bindings: ["http"],
      environmentFromHost: { CHARGE: "CHARGE" },
    },
  });
  const run = async (seed: string, CHARGE: string) =>
    (await project.json(["run", "careful-agent", "--target", "busy", "--seed", seed], { env: { CHARGE } })).json;
  project.edit("firedrill/drills/careful-agent.drill.yaml", "lost-reply", "baseline");
  const [first, reseeded, wrong] = [
    await run("1", "ch_maya_2"),
    await run("777", "ch_maya_2"),
    await run("2", "ch_maya_1"),
  ];
  const compare = async (other: any): Promise<DrillComparison> =>
    (await project.json(["compare", first.runId, other.runId])).json.drills[0];

  expect(await compare(reseeded)).toMatchObject({
    a: { passed: 1, mean: { calls: 16 } },
    firstDifference: null,
    rows: [],
  });
  const { change, firstDifference, rows } = await compare(wrong);
  expect([change, firstDifference?.differences]).toEqual([
    "regressed",
    [{ path: "arguments.charge", a: "ch_maya_2", b: "ch_maya_1" }],
  ]);
  expect(new Set(rows.map(({ namespace }) => namespace))).toEqual(new Set(["charges", "refunds", "events"]));
});

test("what the agent chose is a difference, and only what varies by itself is none", async () => {
  const agent = program(
    `const [isB, { trial }] = [process.env.SIDE === "b", invocation];
    const open = (id, owner) => call("bank.accounts.open", { id, owner });
    await {
      wording: () => open("new", "Dear " + Math.random().toString(36)),
      "beside-wording": async () => { await open("new", "Note " + trial); await open("other", isB ? "Mallory" : "Maya"); },
      "always-more": () => pay((isB ? 900 : 10) + trial),
      "row-id": () => open(isB ? "eve" : "cy", "Cy"),
      deleted: () => call("bank.accounts.close", { id: isB ? "bo" : "zoë" }),
    }[invocation.drillId]();`,
    { environmentFromHost: { SIDE: "SIDE" } },
  );
  const drills = new Drills().target("agent", agent);
  const assertions = [cents("floor", "ada", is(500, "greater_than_or_equal"))];
  for (const id of ["wording", "beside-wording", "always-more", "row-id", "deleted"])
    drills.drill(id, { targetId: "agent", assertions });
  const runs = [];
  for (const SIDE of ["a", "b"])
    runs.push((await drills.run(["--trials", "2", "--concurrency", "2"], { env: { SIDE } })).runId);

  const { json } = await drills.project.json(["compare", ...runs]);
  const found = json.drills.map(({ drillId, firstDifference, rows }: DrillComparison) => [
    drillId,
    [firstDifference?.differences[0].b, ...new Set(rows.map(({ a, b }) => (b ?? a)?.rowId))],
  ]);
  expect(Object.fromEntries(found)).toEqual({
    wording: [undefined],
    "beside-wording": ["Mallory", "other"],
    "always-more": [901, "ada", "bo", "n1"],
    "row-id": ["eve", "eve"],
    deleted: ["bo", "zoë", "bo"],
  });
});

test("a large number or a chosen time is not taken for the clock, though two attempts start together", async () => {
  const opening = (cents: number, owner: string) => ({
    task: doing({ packageId: "bank", operationId: "accounts.open", arguments: { id: "new", cents, owner } }),
  });
  const drills = new Drills()
    .drill("a", opening(4006381333000, "2026-03-01T10:00:00Z"))
    .drill("b", opening(4006381333001, "2026-03-01T10:01:00Z"));
  const { runId } = await drills.run(["--concurrency", "2"]);
  const [a, b] = ["a", "b"].map((drillId) => ({ runId, drillId, trial: 1, attempt: 1 }));
  const { steps } = await new Control().request("runs.compareAttempts", { root: drills.project.root, a, b });
  expect(steps[0].differences.map(({ path }) => path)).toEqual(["arguments.cents", "arguments.owner"]);
});
