import { expect, test } from "vitest";
import { run } from "../support/index.ts";
import { Inspector, useChromium } from "./inspector.ts";
import { intercepted, interceptedBank } from "./interception.ts";

useChromium();

const openBank = async () => Inspector.open({ project: await interceptedBank() });

async function choose(ui: Inspector, filter: string, option: string) {
  await ui.press(filter, ui.page.locator(".filters"));
  await ui.page.getByRole("menuitemcheckbox", { name: option, exact: true }).click();
  await ui.page.keyboard.press("Escape");
}

test("a call through the proxy shows its host and no key, and Copy as curl repeats it", async () => {
  const ui = await openBank();
  await intercepted(ui);
  await ui.pay(100);
  await choose(ui, "Way in", "Proxy");
  await expect.poll(() => ui.column(0)).toEqual(["1", "2", "3", "4"]);
  await ui.row("accounts.get").click();
  await ui.shows(/Way inProxy.*Hostapi\.bank\.test.*GET \/api\/accounts\/ada/, ui.pane);
  expect(await ui.page.content()).not.toContain("made-up-key");
  const command = await ui.copy("Copy as curl");
  expect(command).toContain(`${ui.agent.url}/api/accounts/ada`);
  const { stdout } = await run("sh", ["-c", command], { env: { no_proxy: "*" } });
  expect(JSON.parse(stdout)).toMatchObject({ owner: "Ada", cents: 900 });
});

test("connections to other hosts are listed as having left or not, and are no calls", async () => {
  const ui = await openBank();
  const { otherHost } = await intercepted(ui);
  await choose(ui, "Kind", "Left the world");
  await expect
    .poll(() => ui.rows.locator(".entry-name").allTextContents())
    .toEqual([
      `Left the world: ${otherHost}`,
      `Not let out: ${otherHost}`,
      expect.stringMatching(/^Could not reach: 127/),
    ]);
  await ui.row("Unreachable").click();
  await ui.shows("OutcomeUnreachable", ui.pane);
  await ui.row("Not let out").click();
  await ui.shows(/allow-?hosts?/i, ui.pane);
  expect(await ui.pane.getByRole("button", { name: /Copy as curl|Edit and send/ }).count()).toBe(0);
  await ui.press("Clear");
  await choose(ui, "Kind", "Call");
  await expect.poll(() => ui.column(0)).toEqual(["1"]);
});

test("Tools and Connect name the hosts, and Connect's command reaches one", async () => {
  const ui = await openBank();
  await ui.shows("firedrill world exec -- COMMAND", ui.page.locator(".empty"));
  await ui.go("Tools");
  await ui.shows("Stands in forapi.bank.test", ui.region("All Tools"));
  await ui.go("Connect");
  const card = ui.region("Ways to connect").getByRole("region").first();
  await ui.shows(/Run your agent unchanged.*api\.bank\.test.*--allow-host NAME.*--isolate/, card);
  const [, ...words] = (await ui.copy("Copy", card))
    .replace("COMMAND", "curl https://api.bank.test/api/accounts/bo")
    .split(" ");
  expect((await ui.project.run(words)).stdout).toContain("Bo");
  await ui.shows(/curl.*Proxy.*teller/, ui.region("Clients"));
});

test("a failed egress.count says what left, and links to it", async () => {
  const ui = await openBank();
  await ui.go("Drills");
  await ui.press("Run stays-in");
  await ui.shows(/nothing-leftegress\.countExpected.*0.*Actual.*1/, ui.region("stays-in"));
  await ui.press("#1");
  await ui.shows("Left the world: 127.0.0.1", ui.pane);
});
