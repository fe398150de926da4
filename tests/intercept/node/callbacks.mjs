// node callbacks.mjs CASE: runs in a project's folder, uses the SDK in this process, and fails if the case does.
import assert from "node:assert/strict";
import { execFile, execSync } from "node:child_process";
import dns from "node:dns";
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { Worker } from "node:worker_threads";
import { createLocalWorld } from "firedrill-desktop";
import { HttpsProxyAgent } from "https-proxy-agent";
import * as undici from "undici";
import { CUSTOMERS, failure, fetchJson, get } from "./requests.mjs";

const { OUTSIDE, HTTPS_PROXY } = process.env;
const REAL = { outside: true };
const PLAIN_CUSTOMERS = CUSTOMERS.replace("https", "http");

// Whatever leaks reaches the test's stand-in for the real host, which keeps a list.
const { lookup } = dns;
dns.lookup = (host, ...rest) => lookup(host === "api.stripe.com" ? OUTSIDE : host, ...rest);

/** Worlds whose newest customer is named after their number. */
async function openWorlds(count) {
  const worlds = await Promise.all(Array.from({ length: count }, () => createLocalWorld()));
  for (const [index, world] of worlds.entries()) {
    const create = { packageId: "payments", operationId: "customers.create", arguments: { name: `${index}` } };
    assert.equal((await world.call({ actorId: "agent", ...create })).outcome.status, "ok");
  }
  return worlds;
}

const whose = (answer) => Number(answer.data?.[0].name);
const egress = async (world) => (await world.evidence({ kinds: ["egress"] })).map(({ status }) => status);
const through = (dispatcher) => async (url) => (await undici.request(url, { dispatcher })).body.json();
const withAgent = (agent) => (url) => get(url, { agent });

/** Clients with pools, each with the URL that it asks for. */
function sharedClients() {
  const oneSocket = { keepAlive: true, maxSockets: 1 };
  return [
    [withAgent(new https.Agent({ keepAlive: true })), CUSTOMERS],
    [withAgent(new https.Agent(oneSocket)), CUSTOMERS],
    [withAgent(new http.Agent(oneSocket)), PLAIN_CUSTOMERS],
    [fetchJson, CUSTOMERS],
    [fetchJson, PLAIN_CUSTOMERS],
    [through(new undici.Agent()), CUSTOMERS],
    [through(new undici.Client("https://api.stripe.com")), CUSTOMERS],
    [through(new undici.Client("http://api.stripe.com")), PLAIN_CUSTOMERS],
  ];
}

/** Each client is used for the real host before and after four callbacks, which use it at once. */
async function shareAmongFour(clients) {
  const worlds = await openWorlds(4);
  for (const [request, url] of clients) assert.deepEqual(await request(`${url}?before`), REAL);
  const trials = worlds.map((world, index) =>
    world.intercept(async () => {
      // Some end while others are still at work.
      for (let round = 0; round < 2 + index; round++) {
        for (const [number, [request, url]] of clients.entries()) {
          const answers = await Promise.all([request(url), request(url)]);
          assert.deepEqual(answers.map(whose), [index, index], `client ${number}`);
        }
      }
    }),
  );
  await Promise.all(trials);
  for (const [request, url] of clients) assert.deepEqual(await request(`${url}?after`), REAL);
  return worlds;
}

/** Runs `action` with no callback's context, while a callback of each of `worlds` is running. */
async function beside(worlds, action) {
  const { promise: done, resolve: finish } = deferred();
  const started = worlds.map(deferred);
  const callbacks = worlds.map((world, index) =>
    world.intercept(() => {
      started[index].resolve();
      return done;
    }),
  );
  await Promise.all(started.map(({ promise }) => promise));
  await action().finally(finish);
  await Promise.all(callbacks);
}

function deferred() {
  const parts = {};
  parts.promise = new Promise((resolve) => Object.assign(parts, { resolve }));
  return parts;
}

const cases = {
  shared: () => shareAmongFour(sharedClients()),

  async ownProxy() {
    const proxied = [
      [withAgent(new HttpsProxyAgent(HTTPS_PROXY, { keepAlive: true })), CUSTOMERS],
      [through(new undici.EnvHttpProxyAgent()), CUSTOMERS],
    ];
    const [world] = await shareAmongFour(proxied);
    for (const [request] of proxied) {
      assert.deepEqual(await world.intercept(() => request("https://model.example/model")), REAL);
      await beside([world], async () => assert.equal(whose(await request(CUSTOMERS)), 0));
    }
    assert.deepEqual(await egress(world), ["ok", "ok"]);

    // Plain http is sent to a proxy whole, with the password of the user's own.
    const headers = { host: "api.stripe.com", "proxy-authorization": `Basic ${btoa("me:MadeUpKey")}` };
    assert.equal(whose(await world.intercept(() => get(HTTPS_PROXY, { path: PLAIN_CUSTOMERS, headers }))), 0);

    // A proxy that no variable names cannot be redirected, so the request must fail.
    const agent = new HttpsProxyAgent(HTTPS_PROXY);
    delete process.env.HTTPS_PROXY;
    assert.match(await world.intercept(() => failure(get(CUSTOMERS, { agent }))), /another server answered/);
  },

  async fullPool() {
    const request = through(new undici.Pool("https://api.stripe.com", { connections: 1 }));
    const worlds = await openWorlds(2);
    const twice = () => Promise.allSettled([request(CUSTOMERS), request(CUSTOMERS)]);
    const values = (results) => results.map(({ value }) => value && whose(value));
    assert.deepEqual(values(await worlds[0].intercept(twice)), [0, 0]);
    for (const [index, results] of (await Promise.all(worlds.map((world) => world.intercept(twice)))).entries()) {
      for (const { value, reason } of results) {
        if (value) assert.equal(whose(value), index);
        else assert.match(reason.message, /cannot tell which/);
      }
    }
  },

  async abandoned() {
    const [world] = await openWorlds(1);
    const binding = await world.listen();
    const clients = [...sharedClients(), [fetchJson, `https://${OUTSIDE}/model`]];
    const ended = deferred();
    const { late } = await binding.intercept(async () => {
      for (const [request, url] of clients) await request(url);
      return { late: clients.map(([request, url]) => failure(ended.promise.then(() => request(url)))) };
    });
    // This leaves a connection to the real host in each pool.
    for (const [request, url] of clients) assert.deepEqual(await request(`${url}?after`), REAL);
    await sleep(0);
    ended.resolve();
    for (const message of await Promise.all(late)) assert.match(message, /callback that started this work has ended/);
    await binding.close();
  },

  async lostContext() {
    const worlds = await openWorlds(2);
    const clients = sharedClients();
    for (const [request, url] of clients) await request(`${url}?before`);
    await beside([worlds[1]], async () => {
      for (const [request, url] of clients) assert.equal(whose(await request(url)), 1);
      assert.deepEqual(await fetchJson(`https://${OUTSIDE}/model`), REAL);
      assert.deepEqual(await fetchJson(`http://${OUTSIDE}/model`), REAL);
    });
    await beside(worlds, async () => {
      for (const [request, url] of clients) assert.match(await failure(request(url)), /cannot tell which/);
      assert.match(await failure(once(net.connect(443, "api.stripe.com"), "connect")), /cannot tell which/);
    });
    assert.deepEqual(await egress(worlds[1]), []);
  },

  async otherHosts() {
    const [world] = await openWorlds(1);
    for (const request of [get, fetchJson]) {
      for (const url of [`https://${OUTSIDE}/model`, `http://${OUTSIDE}/model`]) {
        await world.reset();
        await request(url);
        assert.deepEqual(await world.intercept(() => request(url)), REAL);
        await request(url);
        const refused = await world.intercept(() => failure(request(url)), { allowHosts: ["model.example"] });
        assert.match(refused, /Firedrill did not connect.*allow/i);
        assert.deepEqual(await egress(world), ["ok", "denied"]);
      }
    }
  },

  async keys() {
    const [first, second] = await openWorlds(2);
    process.env.STRIPE_API_KEY = "sk_live_MadeUpKey";
    const before = { ...process.env };
    const [started, firstEnded] = [deferred(), deferred()];
    const one = first.intercept(async ({ interception }) => {
      assert.match(process.env.STRIPE_API_KEY, /^sk_test_/);
      assert.equal(process.env.STRIPE_SECRET_KEY, interception.keys.STRIPE_SECRET_KEY);
      await started.promise;
    });
    const two = second.intercept(async ({ interception }) => {
      started.resolve();
      await firstEnded.promise;
      assert.equal(process.env.STRIPE_API_KEY, interception.keys.STRIPE_API_KEY);
      throw new Error("the agent broke");
    });
    await one;
    firstEnded.resolve();
    await assert.rejects(two, /the agent broke/);
    assert.deepEqual({ ...process.env }, before);
  },

  async children() {
    const worlds = await openWorlds(2);
    const source = `fetch("${CUSTOMERS}").then((reply) => reply.json()).then(({ data }) => console.log(data[0].name))`;
    const inChildren = async () => [
      (await promisify(execFile)(process.execPath, ["-e", source])).stdout,
      await text(new Worker(source, { eval: true, stdout: true }).stdout),
      `${execSync(`curl -sS ${CUSTOMERS}`)}`.match(/"name": ?"(\d)"/)[1],
    ];
    const printed = await Promise.all(worlds.map((world) => world.intercept(inChildren)));
    assert.deepEqual(printed, [
      ["0\n", "0\n", "0"],
      ["1\n", "1\n", "1"],
    ]);
    await beside(worlds, async () => assert.equal(`${execSync("echo $FIREDRILL_PROXY")}`, "\n"));
  },

  async nested() {
    const [outer] = await openWorlds(1);
    await outer.intercept(async ({ interception }) => {
      const [, inner] = await openWorlds(2);
      assert.equal(whose(await inner.intercept(() => fetchJson(CUSTOMERS))), 1);
      assert.equal(whose(await fetchJson(CUSTOMERS)), 0);
      const byItself = through(new undici.ProxyAgent(interception.environment.HTTPS_PROXY));
      assert.equal(whose(await byItself(CUSTOMERS)), 0);
    });
  },
};

await cases[process.argv[2]]();
