// A rule's error, as the vendors' own clients see it. Python's are in tests/python/test_rules.py.
import { auth, gmail } from "@googleapis/gmail";
import { Octokit } from "@octokit/rest";
import { WebAPIHTTPError, WebAPIRateLimitedError, WebAPIRequestError, WebClient } from "@slack/web-api";
import Stripe from "stripe";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { Api, crud, description, json, object, THING, text } from "../import/support.ts";
import { rejection, starterProject } from "../packs/pack-world.ts";
import { stripeFor } from "../packs/payments-world.ts";
import { type Listeners, openWorld, Project, send, startReceiver, type World } from "../support/index.ts";
import { addRule, calls, GET, TRANSFER } from "./support.ts";

const RATE_LIMIT = { kind: "rate-limit", retryAfterSeconds: 7 };
const quiet: any = { debug() {}, info() {}, warn() {}, error() {}, getLevel() {}, setLevel() {}, setName() {} };

let world: World;
let agent: Listeners;
beforeAll(async () => {
  world = await openWorld(starterProject(["payments", "chat", "mail", "issues"]).root);
  agent = await world.listen("agent");
});
beforeEach(async () => {
  await world.request("world.reset");
});

/** What `call` is rejected with when it meets a rule of this outcome. */
async function meets(pack: string, outcome: string | object, call: () => Promise<unknown>): Promise<any> {
  await addRule(world, `${pack}.*`, outcome, { times: 1 });
  return rejection(call());
}

describe.each([
  ["a read", (stripe: Stripe) => stripe.charges.retrieve("ch_maya_2")],
  ["a write", (stripe: Stripe) => stripe.refunds.create({ charge: "ch_maya_2", amount: 100 })],
])("Stripe, on %s", (_, call) => {
  test.each([
    ["fail", 503],
    ["lost-reply", 504],
    ["late-commit", 504],
  ])("%s is an API error with %s", async (kind, statusCode) => {
    const error = await meets("payments", kind, () => call(stripeFor(agent)));
    expect(error).toBeInstanceOf(Stripe.errors.StripeAPIError);
    expect(error).toMatchObject({ statusCode, rawType: "api_error", requestId: expect.stringMatching(/^req_/) });
  });

  test("a rate limit has its class, code and Retry-After", async () => {
    const error = await meets("payments", RATE_LIMIT, () => call(stripeFor(agent)));
    expect(error).toBeInstanceOf(Stripe.errors.StripeRateLimitError);
    expect(error).toMatchObject({ statusCode: 429, code: "rate_limit", headers: { "retry-after": "7" } });
  });

  test("a drop that goes on is a connection error", async () => {
    await addRule(world, "payments.*", "drop");
    expect(await rejection(call(stripeFor(agent)))).toBeInstanceOf(Stripe.errors.StripeConnectionError);
  });
});

test.each(["fail", "drop", "lost-reply", "late-commit"])(
  "Stripe's own retry gets over %s, and refunds once",
  async (kind) => {
    await addRule(world, "payments.refunds.create", kind, { times: 1 });
    const refund = await stripeFor(agent, { maxNetworkRetries: 1 }).refunds.create({
      charge: "ch_maya_2",
      amount: 100,
    });
    expect(await world.rows("payments", "refunds")).toHaveProperty(refund.id);
    expect((await world.rows("payments", "charges")).ch_maya_2.amount_refunded).toBe(100);
    expect((await calls(world))[0].detail?.ruleKind).toBe(kind);
  },
);

test("Stripe verifies both deliveries of a webhook, which are of one event", async () => {
  const { origin, received } = await startReceiver();
  const secret = "whsec_made_up";
  const hooked = await world.control.open(world.info.root, { callbacks: { payments: { origin, secret } } });
  const stripe = stripeFor(await hooked.listen("agent"));
  await addRule(hooked, "payments.customers.create", "webhook-twice");
  await stripe.customers.create({ name: "Ada" });
  const [first, second] = (await received(2)).map(({ body, headers }) =>
    stripe.webhooks.constructEvent(body, String(headers["stripe-signature"]), secret),
  );
  expect([first.type, second]).toEqual(["customer.created", first]);
});

describe.each([
  ["a read", (slack: WebClient) => slack.conversations.history({ channel: "C_SUPPORT" })],
  ["a write", (slack: WebClient) => slack.chat.postMessage({ channel: "C_SUPPORT", text: "Hi" })],
])("Slack, on %s", (_, call) => {
  function slack() {
    const { SLACK_BASE_URL, SLACK_BOT_TOKEN } = agent.recipe("chat", "slack");
    const options = { logger: quiet, retryConfig: { retries: 0 }, rejectRateLimitedCalls: true };
    return new WebClient(SLACK_BOT_TOKEN, { slackApiUrl: `${SLACK_BASE_URL}/api/`, ...options });
  }

  test.each([
    ["fail", 503, "service_unavailable"],
    ["lost-reply", 500, "fatal_error"],
  ])("%s is an HTTP error with %s", async (kind, statusCode, name) => {
    const error = await meets("chat", kind, () => call(slack()));
    expect(error).toBeInstanceOf(WebAPIHTTPError);
    expect(error).toMatchObject({ statusCode, body: { ok: false, error: name } });
  });

  test("a rate limit has its class and its wait, and a drop is a request error", async () => {
    const limited = await meets("chat", RATE_LIMIT, () => call(slack()));
    expect([limited instanceof WebAPIRateLimitedError, limited.retryAfter]).toEqual([true, 7]);
    expect(await meets("chat", "drop", () => call(slack()))).toBeInstanceOf(WebAPIRequestError);
  });
});

const REPO = { owner: "larkspur", repo: "storefront" };

describe.each([
  ["a read", (octokit: Octokit) => octokit.issues.get({ ...REPO, issue_number: 12 })],
  ["a write", (octokit: Octokit) => octokit.issues.create({ ...REPO, title: "Hi" })],
])("Octokit, on %s", (_, call) => {
  function octokit() {
    const { GITHUB_API_URL, GITHUB_TOKEN } = agent.recipe("issues", "github");
    return new Octokit({ baseUrl: GITHUB_API_URL, auth: GITHUB_TOKEN, log: quiet });
  }

  test.each([
    ["fail", 503, /unavailable/, undefined],
    ["lost-reply", 502, /in time/, undefined],
    [RATE_LIMIT, 403, /secondary rate limit/, "7"],
  ])("%j is a %s", async (outcome, status, message, retryAfter) => {
    const { response } = await meets("issues", outcome, () => call(octokit()));
    expect([response.status, response.headers["retry-after"]]).toEqual([status, retryAfter]);
    expect(response.data).toMatchObject({ message: expect.stringMatching(message), status: `${status}` });
  });

  test("a drop has no response", async () => {
    const error = await meets("issues", "drop", () => call(octokit()));
    expect([error.name, error.response]).toEqual(["HttpError", undefined]);
  });
});

type Gmail = ReturnType<typeof gmail>["users"];
const raw = Buffer.from("To: ada@example.com\r\n\r\nHi.").toString("base64url");

describe.each([
  ["a read", (users: Gmail) => users.messages.list({ userId: "me" })],
  ["a send", (users: Gmail) => users.messages.send({ userId: "me", requestBody: { raw } })],
  ["another write", (users: Gmail) => users.labels.create({ userId: "me", requestBody: { name: "New" } })],
])("Gmail, on %s", (_, call) => {
  function users() {
    const { GMAIL_API_URL, GMAIL_ACCESS_TOKEN } = agent.recipe("mail", "gmail");
    const credentials = new auth.OAuth2();
    credentials.setCredentials({ access_token: GMAIL_ACCESS_TOKEN });
    return gmail({ version: "v1", rootUrl: GMAIL_API_URL, auth: credentials, retry: false }).users;
  }

  test.each([
    ["fail", 503, "UNAVAILABLE", null],
    ["lost-reply", 504, "DEADLINE_EXCEEDED", null],
    [RATE_LIMIT, 429, "RESOURCE_EXHAUSTED", "7"],
  ])("%j is a %s", async (outcome, code, status, retryAfter) => {
    const { response } = await meets("mail", outcome, () => call(users()));
    expect([response.status, response.headers.get("retry-after")]).toEqual([code, retryAfter]);
    expect(response.data.error).toMatchObject({ code, status });
  });

  test("a drop has no response", async () => {
    expect((await meets("mail", "drop", () => call(users()))).response).toBeUndefined();
  });
});

test("an imported API answers in the error body that its description gives", async () => {
  const responses = { default: json(object({ error: object({ message: text }, "message") }, "error")) };
  const api = await Api.of(description(crud("/things", THING, { all: { responses } })));
  for (const [line, body] of [["GET /things"], ["POST /things", { name: "a" }]] as const) {
    for (const [outcome, status, retryAfter] of [
      ["fail", 503, "1"],
      [RATE_LIMIT, 429, "7"],
      ["lost-reply", 504],
    ] as const) {
      await addRule(api.world, "shop.*", outcome, { times: 1 });
      const reply = await api.send(line, body);
      expect([reply.status, reply.headers["retry-after"]], line).toEqual([status, retryAfter]);
      expect(reply.json).toEqual({ error: { message: expect.stringMatching(/\w/) } });
    }
  }
  expect(await api.ok("GET /things")).toEqual([{ id: 1, name: "a" }]);
});

test("a Tool that declares no fault answers through its own encoder, with its route's code if it has one", async () => {
  const project = Project.copy();
  const path = "firedrill/tools/bank/bank.tool.yaml";
  const withoutFaults = project.read(path).replace(/^ {2}faults:.*?(?=^ {2}operations:)/ms, "");
  project.write(path, withoutFaults.replaceAll("UNAVAILABLE", "CLOSED"));
  for (const id of ["outage", "lost-reply"]) {
    project.write(`firedrill/scenarios/${id}.scenario.yaml`, { schemaVersion: 1, id });
  }
  const bank = await openWorld(project.root);
  const { url, token } = await bank.listen("teller");

  for (const [outcome, status, error, retryAfter] of [
    ["fail", 503, "tool.UNAVAILABLE"],
    [RATE_LIMIT, 429, "tool.RATE_LIMITED", "7"],
    ["lost-reply", 504, "tool.TIMEOUT"],
  ] as const) {
    await addRule(bank, GET, outcome, { times: 1 });
    const reply = await send("GET", `${url}/api/accounts/ada`, { token });
    expect([reply.status, reply.json, reply.headers["retry-after"]]).toEqual([status, { error }, retryAfter]);
  }

  await addRule(bank, TRANSFER, "fail");
  const headers = { authorization: `Basic ${btoa(`${token}:`)}`, "content-type": "application/x-www-form-urlencoded" };
  const reply = await send("POST", `${url}/api/transfers`, { headers, body: "from=ada&to=bo&cents=1" });
  expect([reply.status, reply.json]).toEqual([503, { error: "tool.CLOSED" }]);
});
