// Rules through the proxy, for a program that names the vendor's real host.
import { join } from "node:path";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { addRule, calls } from "../rules/support.ts";
import { openWorld, type Project, REPO, type World } from "../support/index.ts";
import { projectOf } from "./node-support.ts";

const REFUND = "payments.refunds.create";

let project: Project;
let world: World;
beforeAll(async () => {
  project = projectOf("payments");
  world = await openWorld(project.root);
  await world.listen("agent", { publish: true });
});
beforeEach(async () => {
  await world.request("world.reset");
});

const exec = (...command: string[]) => project.run(["world", "exec", "--", ...command]);
const refunded = async () => (await world.rows("payments", "charges")).ch_maya_2.amount_refunded;

describe.each(["http", "https"])("over %s", (scheme) => {
  const refund = (...flags: string[]) =>
    exec("curl", "-sSi", ...flags, "-d", "charge=ch_maya_2&amount=100", `${scheme}://api.stripe.com/v1/refunds`);

  test.each([
    ["fail", / 503 .*"api_error"/s, 0],
    [{ kind: "rate-limit", retryAfterSeconds: 7 }, / 429 .*retry-after: 7\r.*"rate_limit"/s, 0],
    ["lost-reply", / 504 .*"api_error"/s, 100],
    ["late-commit", / 504 .*"api_error"/s, 0],
  ])("%j answers as the vendor would", async (outcome, answer, amount) => {
    await addRule(world, REFUND, outcome);
    expect((await refund()).stdout).toMatch(answer);
    expect(await refunded()).toBe(amount);
  });

  test("a drop is a closed connection, not an error of the proxy's", async () => {
    await addRule(world, REFUND, "drop");
    const { code, stdout, stderr } = await refund("--suppress-connect-headers");
    // Which of the two curl reports depends on its TLS library.
    expect([52, 56], stderr).toContain(code);
    expect([stdout, await refunded()]).toEqual(["", 100]);
  });

  test("a delay outlasts the caller's patience, and the write stays", async () => {
    await addRule(world, REFUND, { kind: "delay", ms: 600_000 });
    expect((await refund("--max-time", "2")).code).toBe(28);
    await expect.poll(refunded).toBe(100);
  });
});

test("Stripe's SDK, unchanged, gets over a drop and then a lost reply", async () => {
  await addRule(world, REFUND, "drop", { nth: 1 });
  await addRule(world, REFUND, "lost-reply", { nth: 2 });
  const source = `const stripe = require(process.argv[1])("sk_test_made_up", { telemetry: false });
    stripe.refunds.create({ charge: "ch_maya_2", amount: 100 }).then((refund) => console.log(refund.status));`;
  const { stdout, stderr } = await exec(process.execPath, "-e", source, join(REPO, "node_modules/stripe"));
  expect(stdout, stderr).toBe("succeeded\n");
  expect((await calls(world)).map(({ detail }) => detail?.ruleKind)).toEqual(["drop", "lost-reply", undefined]);
  expect(await refunded()).toBe(100);
});
