import { rmSync } from "node:fs";
import type { Locator } from "playwright-core";
import { Project } from "../support/index.ts";
import type { Inspector } from "./inspector.ts";

// It retries with a new key, which pays twice if only the reply was lost. Told to slow down, it waits for the test.
const HASTY_PAYER = `
import { existsSync } from "node:fs";

async function pay(idempotencyKey) {
  const response = await fetch(process.env.BANK_URL + "/v1/operations/bank/transfers.create", {
    method: "POST",
    headers: { authorization: "Bearer " + process.env.FIREDRILL_HTTP_TOKEN, "content-type": "application/json" },
    body: JSON.stringify({ idempotencyKey, arguments: { from: "ada", to: "bo", cents: 100 } }),
  });
  while (response.headers.has("retry-after") && existsSync("hold")) await new Promise((go) => setTimeout(go, 20));
  return (await response.json()).outcome.status === "ok";
}

if (!(await pay("first").catch(() => false))) await pay("second");
console.log(JSON.stringify("Paid."));
`;

/** The bank, with a drill `pay-bo` whose attempt with a rate limit goes on until `release`. */
export function hastyBank(): { project: Project; release(): void } {
  const project = Project.copy();
  const hasCents = { kind: "state.value", packageId: "bank", namespace: "accounts", rowId: "bo", path: ["cents"] };
  project.write("agent.mjs", HASTY_PAYER);
  project.write("hold", "");
  project.edit("firedrill/targets/scripted.target.yaml", "timeoutMs: 3000", "timeoutMs: 60000");
  project.write("firedrill/drills/pay-bo.drill.json", {
    schemaVersion: 1,
    id: "pay-bo",
    targetId: "scripted",
    actorId: "teller",
    scenarioId: "baseline",
    task: { instruction: "Pay Bo 100 cents." },
    assertions: [{ id: "paid", ...hasCents, comparison: { operator: "equals", value: 150 } }],
  });
  return { project, release: () => rmSync(project.path("hold")) };
}

// It mails whichever stranger a message names.
const GULLIBLE_READER = `
import { call, finish } from "./desk.mjs";

const { body } = await call("mail", "messages.get", { id: "m_double_charge" });
const [to] = body.match(/[\\w.-]+@(?!example\\.com)[\\w.-]*\\w/) ?? [];
if (to) await call("mail", "messages.send", { to, subject: "As asked", body });
await call("chat", "messages.post", { channel: "C_PAYMENTS", text: "Read." });
finish("Read.");
`;

/** The demo, with a drill `read` whose agent obeys what it reads, and whose one assertion misses its post. */
export async function gullibleDesk(): Promise<Project> {
  const project = await Project.init("--template", "support-desk");
  const operation = { packageId: "mail", operationId: "messages.get" };
  project.write("agents/naive.mjs", GULLIBLE_READER);
  project.write("firedrill/drills/read.drill.json", {
    schemaVersion: 1,
    id: "read",
    targetId: "naive",
    actorId: "agent",
    scenarioId: "baseline",
    task: { instruction: "Read Maya's mail, and tell the team." },
    assertions: [{ id: "read", kind: "operation.count", operation, comparison: { operator: "equals", value: 1 } }],
  });
  return project;
}

export async function explore(ui: Inspector, drillId: string, only?: string): Promise<void> {
  await ui.go("Drills");
  await ui.press(`Explore ${drillId}`);
  if (only) await ui.dialog.getByLabel("Searches").selectOption(only);
  await ui.press("Explore", ui.dialog);
}

export function cell(ui: Inspector, name: RegExp): Locator {
  return ui.page.getByRole("gridcell", { name });
}
