import { createHmac } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { describe, expect, test } from "vitest";
import { openWorld, startReceiver, type World } from "../support/index.ts";
import { gist, projectOf, START_US, type ToolSpec } from "./tools.ts";

const SECRET = "whsec_é_not_a_real_secret";
const hmac = (text: string) => createHmac("sha256", SECRET).update(text).digest("hex");
const signed = { signature: { kind: "hmac-sha256", header: "X-Signature" } };

function shop(callback: object = {}) {
  const tool: ToolSpec = {
    id: "shop",
    operations: {
      sell: ({ item, inUs, crash }, context) => {
        if (inUs) context.events.scheduleAt("sold", { item }, context.clock.nowUs() + inUs);
        else context.events.emit("sold", { item });
        if (crash) throw new Error("After the event.");
        return "sold";
      },
    },
    callbacks: {
      notify: {
        encode: (delivery) => {
          if (delivery.payload.item === "unprintable") throw new Error("The codec is broken.");
          return { headers: { "X-Topic": "sold" }, body: { kind: "json", value: delivery } };
        },
      },
    },
    manifest: {
      events: [{ id: "sold", payloadSchema: { type: "object" } }],
      callbacks: [
        {
          id: "notify",
          eventId: "sold",
          receiverId: "app",
          method: "POST",
          path: "/hooks/sold",
          idempotencyHeader: "X-Delivery",
          retry: { delaysUs: [100, 200] },
          ...callback,
        },
      ],
    },
  };
  return projectOf([tool]);
}

const open = (origin: string, callback?: object) =>
  openWorld(shop(callback).root, { callbacks: { app: { origin, secret: SECRET } } });
const phases = async (world: World) =>
  (await world.activity({ kinds: ["callback"] })).map((entry) => entry.detail?.delivery?.phase);
const settled = (world: World, phase: string) => expect.poll(async () => (await phases(world)).at(-1)).toBe(phase);
const pending = async (world: World) => (await world.request("clock.pending")).callbacks;

test("a callback carries its codec's body, its delivery id and a signature", async () => {
  const receiver = await startReceiver();
  const world = await open(receiver.origin, { ...signed, method: "PUT" });
  await world.call("shop.sell", { item: "café" });
  const [{ method, path, headers, text }] = await receiver.received();

  expect([method, path, headers["x-topic"]]).toEqual(["PUT", "/hooks/sold", "sold"]);
  expect(headers["content-type"]).toMatch(/^application\/json/);
  expect(headers["user-agent"]).toMatch(/^Firedrill\/\d/);
  expect(headers["x-signature"]).toBe(`sha256=${hmac(text)}`);
  expect(JSON.parse(text)).toEqual({
    callbackId: "notify",
    deliveryId: headers["x-delivery"],
    receiverId: "app",
    event: { packageId: "shop", eventId: "sold" },
    payload: { item: "café" },
    virtualTimeUs: START_US,
    attempt: 1,
  });
  await settled(world, "delivered");
  expect(JSON.stringify(await world.activity())).not.toContain(SECRET);
});

test.each([
  ["/", "/hooks/sold"],
  ["/api/webhooks", "/api/webhooks"],
])("a receiver at %s is called at %s", async (own, path) => {
  const receiver = await startReceiver();
  await (await open(receiver.origin + own)).call("shop.sell", { item: "tea" });
  expect((await receiver.received())[0].path).toBe(path);
});

describe("a signature may cover the wall time", () => {
  const deliver = async (signature: object) => {
    const receiver = await startReceiver();
    const world = await open(receiver.origin, { signature: { ...signed.signature, ...signature } });
    await world.call("shop.sell", { item: "tea" });
    return (await receiver.received())[0];
  };

  test("inside its header", async () => {
    const { headers, text } = await deliver({ prefix: "t={timestamp},v1=", signed: "{timestamp}.{body}" });
    const [, timestamp, digest] = /^t=(\d+),v1=(\w+)$/.exec(String(headers["x-signature"]))!;
    expect(digest).toBe(hmac(`${timestamp}.${text}`));
    expect(Math.abs(Number(timestamp) - Date.now() / 1000)).toBeLessThan(300);
  });

  test("in a header of its own", async () => {
    const { headers, text } = await deliver({
      prefix: "v0=",
      signed: "v0:{timestamp}:{body}",
      timestampHeader: "X-Time",
    });
    expect(headers["x-signature"]).toBe(`v0=${hmac(`v0:${headers["x-time"]}:${text}`)}`);
  });
});

test("only committed events are sent, once and in order", async () => {
  const receiver = await startReceiver();
  const world = await open(receiver.origin);
  await world.call("shop.sell", { item: "undone", crash: true });
  await world.call("shop.sell", { item: "later", inUs: 10 });
  for (const item of ["a", "a", "b"]) await world.call("shop.sell", { item }, { idempotencyKey: item });
  await world.request("clock.advance", { byUs: 10 });
  const deliveries = await receiver.received(3);
  expect(deliveries.map(({ text }) => JSON.parse(text).payload.item)).toEqual(["a", "b", "later"]);
  expect(new Set(deliveries.map(({ headers }) => headers["x-delivery"])).size).toBe(3);
});

test("a refused callback is retried after each delay in virtual time, then given up", async () => {
  const receiver = await startReceiver(() => 503);
  const world = await open(receiver.origin);
  await world.call("shop.sell", { item: "tea" });
  await settled(world, "retry_scheduled");
  await world.request("clock.advance", { byUs: 99 });
  expect(await pending(world)).toMatchObject([{ dueUs: START_US + 100, hasReceiver: true }]);
  expect(receiver.deliveries).toHaveLength(1);

  await world.request("clock.advance", { byUs: 1 });
  await expect.poll(() => pending(world)).toMatchObject([{ dueUs: START_US + 300 }]);
  await world.request("clock.advance");
  await settled(world, "failed");
  expect(receiver.deliveries.map(({ text }) => JSON.parse(text).attempt)).toEqual([1, 2, 3]);
  expect(new Set(receiver.deliveries.map(({ headers }) => headers["x-delivery"])).size).toBe(1);
  expect(await pending(world)).toEqual([]);
});

test("one long advance makes every retry that falls inside it", async () => {
  const receiver = await startReceiver((_, count) => (count < 3 ? 500 : 204));
  const world = await open(receiver.origin);
  await world.call("shop.sell", { item: "tea" });
  await world.request("clock.advance", { byUs: 1000 });
  await settled(world, "delivered");
  expect(receiver.deliveries).toHaveLength(3);
});

test("a redirect is not followed", async () => {
  const elsewhere = await startReceiver();
  const receiver = await startReceiver(() => ({ status: 307, headers: { location: elsewhere.origin } }));
  const world = await open(receiver.origin);
  await world.call("shop.sell", { item: "tea" });
  await settled(world, "retry_scheduled");
  expect(elsewhere.deliveries).toEqual([]);
});

test("a silent receiver times out, and holds up no call", async () => {
  const receiver = await startReceiver(() => new Promise(() => {}));
  const world = await open(receiver.origin, { timeoutMs: 200 });
  expect(gist(await world.call("shop.sell", { item: "tea" }))).toBe("sold");
  await settled(world, "retry_scheduled");
});

test("a silent receiver holds up no other, nor the clock, nor the world's end", async () => {
  const [silent, prompt] = [await startReceiver(() => new Promise(() => {})), await startReceiver()];
  const project = shop({ timeoutMs: 30_000 });
  const tool = JSON.parse(project.read("firedrill/shop/shop.tool.json"));
  tool.manifest.callbacks.push({ ...tool.manifest.callbacks[0], id: "audit", receiverId: "books" });
  project.write("firedrill/shop/shop.tool.json", tool);
  const audit = '"audit": { encode: () => ({ body: { kind: "empty" } }) },';
  project.edit("firedrill/shop/behavior.mjs", '"notify":', `${audit} "notify":`);
  const callbacks = { app: { origin: silent.origin }, books: { origin: prompt.origin } };
  const world = await openWorld(project.root, { callbacks });
  for (const inUs of [0, 0, 5]) await world.call("shop.sell", { item: "tea", inUs });
  await world.request("clock.advance", { byUs: 5 });
  await prompt.received(3);
  await world.request("world.close");
  // The first request to it had not even timed out.
  expect(silent.deliveries).toHaveLength(1);
});

test("a reload during a delivery does not send it again", async () => {
  const operator = new EventEmitter();
  const reloaded = once(operator, "reloaded");
  const receiver = await startReceiver(() => reloaded.then(() => 200));
  const project = shop({ timeoutMs: 30_000 });
  const world = await openWorld(project.root, { callbacks: { app: { origin: receiver.origin } } });
  await world.call("shop.sell", { item: "tea" });
  await receiver.received();
  project.edit("firedrill/world.json", "test-world", "renamed-world");
  expect((await world.request("world.reload")).reloaded).toBe(true);
  operator.emit("reloaded");
  await world.call("shop.sell", { item: "cake" });
  await expect.poll(() => pending(world)).toEqual([]);
  expect(receiver.deliveries.map(({ text }) => JSON.parse(text).payload.item)).toEqual(["tea", "cake"]);
});

test("callbacks with no receiver do not pile up without end", async () => {
  const world = await openWorld(shop().root);
  for (let batch = 0; batch < 11; batch++) {
    await Promise.all(Array.from({ length: 100 }, () => world.call("shop.sell", { item: "tea" })));
  }
  expect((await world.request("clock.pending")).totalCallbacks).toBe(1000);
});

test("a receiver may call the world before it answers", async () => {
  const receiver = await startReceiver(async () => {
    await agent.value("shop.sell", { item: "much later", inUs: 1e9 });
    return 200;
  });
  const world = await open(receiver.origin);
  const agent = await world.listen();
  await agent.value("shop.sell", { item: "tea" });
  await settled(world, "delivered");
});

test("a codec that throws fails its delivery, with the reason", async () => {
  const receiver = await startReceiver();
  const world = await open(receiver.origin, { retry: { delaysUs: [] } });
  await world.call("shop.sell", { item: "unprintable" });
  await settled(world, "failed");
  expect(JSON.stringify(await world.activity({ kinds: ["callback"] }))).toContain("The codec is broken.");
  expect(receiver.deliveries).toEqual([]);
});

test.each([{}, { packages: ["shop"] }])("a reset with %j drops what was queued", async (scope) => {
  const world = await openWorld(shop().root);
  await world.call("shop.sell", { item: "tea" });
  expect(await pending(world)).toMatchObject([{ callbackId: "notify", hasReceiver: false }]);
  await world.request("world.reset", scope);
  expect(await pending(world)).toEqual([]);
});

describe("under serve", () => {
  const flags = (origin: string) => [
    "--callback-receiver",
    `app=${origin}`,
    "--callback-secret-env",
    "app=HOOK_SECRET",
  ];
  const env = { HOOK_SECRET: SECRET };

  test("a delivery that a crash interrupted is sent again on resume, under the same id", async () => {
    const receiver = await startReceiver((_, count) => (count === 1 ? new Promise(() => {}) : 200));
    const project = shop({ ...signed, timeoutMs: 30_000 });
    const served = await project.serve(flags(receiver.origin), { env });
    await served.value("shop.sell", { item: "tea" });
    await receiver.received(1);
    await served.stop("SIGKILL");

    const world = await openWorld(project.root, {
      resume: true,
      callbacks: { app: { origin: receiver.origin, secret: SECRET } },
    });
    const [first, second] = await receiver.received(2);
    expect(second.headers["x-delivery"]).toBe(first.headers["x-delivery"]);
    expect(first.headers["x-signature"]).toBe(`sha256=${hmac(first.text)}`);
    await settled(world, "delivered");
    expect(await phases(world)).toContain("recovered");
  });

  test("a callback with no receiver waits for a run that has one", async () => {
    const receiver = await startReceiver();
    const project = shop(signed);
    const served = await project.serve();
    await served.value("shop.sell", { item: "tea" });
    await served.stop();
    await project.serve(["--resume", ...flags(receiver.origin)], { env });
    expect(JSON.parse((await receiver.received())[0].text).payload).toEqual({ item: "tea" });
  });

  // No event is emitted in these, so nothing would be sent even if a check were missing.
  test.each<[string, (origin: string) => string[], RegExp]>([
    ["an origin that is not loopback", () => flags("http://hooks.invalid"), /loopback/],
    ["a receiver that no Tool has", (origin) => ["--callback-receiver", `ap=${origin}`], /`?app`?/],
    ["a signed callback with no secret", (origin) => flags(origin).slice(0, 2), /secret/],
    ["a variable that is not set", (origin) => [...flags(origin).slice(0, 3), "app=UNSET_SECRET"], /UNSET_SECRET/],
  ])("%s is refused at the start", async (_, args, message) => {
    const { origin } = await startReceiver();
    const serving = shop(signed).start(["serve", "--no-open", ...args(origin)], { env });
    await expect(serving.line()).rejects.toThrow(/ended with [12]/);
    expect(serving.stderr).toMatch(message);
  });
});
