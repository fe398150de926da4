// Sending a journalled call again.
import { expect, test } from "vitest";
import { Project, run, send } from "../support/index.ts";
import { Inspector, useChromium } from "./inspector.ts";

useChromium();

test("Copy as curl repeats a vendor request and a plain call", async () => {
  const ui = await Inspector.open();
  const basic = `Basic ${btoa(`${ui.agent.token}:`)}`;
  const headers = {
    authorization: basic,
    "content-type": "application/x-www-form-urlencoded",
    "idempotency-key": "it's",
  };
  await send("POST", `${ui.agent.url}/api/transfers`, { headers, body: "from=ada&to=bo&cents=5" });
  const awkward = 'it\'s $(echo no) `x` "é"\n';
  await ui.agent.call("bank.probe", { what: "echo", awkward });
  const repeat = async () =>
    JSON.parse((await run("sh", ["-c", await ui.copy("Copy as curl")], { env: { no_proxy: "*" } })).stdout);

  await ui.row("transfers.create").click();
  await ui.shows(/POST \/api\/transfers.*from=ada&to=bo&cents=5/s, ui.region("Request"));
  await ui.shows(/201.*balance: 995/s, ui.region("Response"));
  expect(await ui.pane.textContent()).not.toContain(basic.slice(6));
  expect(await repeat()).toEqual({ balance: 995 });
  await ui.row("bank.probe").click();
  await ui.shows("bank.probe", ui.pane);
  expect((await repeat()).outcome.value.input.awkward).toBe(awkward);
});

test("Copy as curl gives the token to a route without auth too, which needs it off loopback", async () => {
  const project = Project.copy();
  project.edit("firedrill/tools/bank/bank.tool.yaml", "{ kind: bearer, schemes: [Bearer, token] }", "{ kind: none }");
  const ui = await Inspector.open({ project });
  await send("GET", `${ui.agent.url}/api/accounts/ada`);
  await ui.rows.first().click();
  const command = await ui.copy("Copy as curl");
  expect(command).toContain(`Bearer ${ui.agent.token}`);
  expect((await run("sh", ["-c", command], { env: { no_proxy: "*" } })).stdout).toContain('"owner":"Ada"');
  expect(JSON.stringify(await ui.world.activity())).not.toContain(ui.agent.token);
});

test("a call is edited and sent again", async () => {
  const ui = await Inspector.open();
  await ui.pay(100);
  await ui.rows.first().click();
  await ui.press("Edit and send");
  await ui.shows('"cents": 100', ui.dialog);
  await ui.write("Arguments", { from: "ada", to: "bo", cents: 7 });
  await ui.page.keyboard.press("Control+Enter");
  await ui.shows("balance: 893", ui.region("Outcome"));
  await ui.press("Show #2 in Activity");
  await ui.shows(/Way inOperator/, ui.pane);
});

test("Edit and send says that it leaves the key out, and can use it", async () => {
  const ui = await Inspector.open();
  await ui.pay(100, "first-key");
  await ui.rows.first().click();
  await ui.press("Edit and send");
  await ui.shows("The original had the key first-key. This call does not", ui.dialog);
  await ui.press("Use the same key");
  await ui.press("Send");
  await ui.shows("balance: 900", ui.region("Outcome"));
  expect((await ui.world.activity()).at(-1)?.detail?.replayOf).toBe(1);
});

test("Copy as curl offers a listener to an actor that has none", async () => {
  const ui = await Inspector.open();
  await ui.world.call("bank.accounts.get", { id: "ada" }, { actorId: "auditor" });
  await ui.rows.first().click();
  await ui.press("Copy as curl");
  const command = await ui.copy("Listen and copy");
  expect((await run("sh", ["-c", command], { env: { no_proxy: "*" } })).stdout).toContain('"owner":"Ada"');
  expect((await ui.world.activity()).at(-1)).toMatchObject({ via: "http", actorId: "auditor" });
});

test("a large integer keeps its digits in the curl command and in the editor", async () => {
  const ui = await Inspector.open();
  const body = '{"arguments":{"what":"echo","n":9007199254740993}}';
  const headers = { "content-type": "application/json" };
  await send("POST", `${ui.agent.url}/v1/operations/bank/probe`, { token: ui.agent.token, headers, body });
  await ui.rows.first().click();
  expect(await ui.copy("Copy as curl")).toContain('"n":9007199254740993');
  await ui.press("Edit and send");
  await ui.press("Send");
  await ui.shows("9007199254740993 is too large to send exactly", ui.dialog.getByRole("alert"));
});
