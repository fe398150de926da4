// node preloaded.mjs CASE: runs with an interception's variables, and fails if the case does.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import dns from "node:dns";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import { text } from "node:stream/consumers";
import tls from "node:tls";
import { promisify } from "node:util";
import { Worker } from "node:worker_threads";
import { CUSTOMERS, failure, fetchJson, get } from "./requests.mjs";

const { OUTSIDE, OUTSIDE_CERTIFICATE, HTTPS_PROXY } = process.env;
const isList = (answer) => assert.equal(answer.object, "list");
const RAW_REQUEST = "GET /v1/customers HTTP/1.1\r\nHost: api.stripe.com\r\nConnection: close\r\n\r\n";

const { lookup } = dns;
dns.lookup = (host, ...rest) => (net.isIP(host) ? lookup(host, ...rest) : assert.fail(`${host} was looked up`));

const cases = {
  async clients() {
    const undici = await import("undici");
    const agent = new https.Agent({ keepAlive: true });
    isList(await get(CUSTOMERS, { agent }));
    isList(await get(CUSTOMERS, { agent }));
    isList(await get(CUSTOMERS, { agent: false }));
    isList(await get("http://api.stripe.com/v1/customers"));
    isList(await get("https://192.0.2.200/v1/customers", { headers: { host: "api.stripe.com" } }));
    isList(await fetchJson("https://API.Stripe.com:8443/v1/customers"));
    for (const dispatcher of [new undici.Agent(), new undici.EnvHttpProxyAgent(), new undici.ProxyAgent(HTTPS_PROXY)]) {
      isList(await (await undici.request(CUSTOMERS, { dispatcher })).body.json());
    }
    for (const socket of [tls.connect(443, "api.stripe.com"), new net.Socket().connect(80, "api.stripe.com")]) {
      socket.write(RAW_REQUEST);
      assert.match(await text(socket), /^HTTP\/1.1 200/);
    }
  },

  async trust() {
    const ca = tls.rootCertificates[0];
    const agent = new https.Agent({ ca });
    // The second would resume the first's session, if that had been kept.
    isList(await get(CUSTOMERS, { agent }));
    isList(await get(CUSTOMERS, { agent }));
    isList(await get(CUSTOMERS, { agent: false, secureContext: tls.createSecureContext({ ca }) }));
    const { HttpsProxyAgent } = await import("https-proxy-agent");
    const proxied = new HttpsProxyAgent(HTTPS_PROXY);
    isList(await get(CUSTOMERS, { agent: proxied, ca }));
    assert.match(await failure(get(`https://${OUTSIDE}/untrusted`, { agent })), /self.signed/);
    assert.deepEqual(await get(`https://${OUTSIDE}/own`, { ca: readFileSync(OUTSIDE_CERTIFICATE) }), { outside: true });
    assert.deepEqual(await fetchJson(`https://${OUTSIDE}/extra`), { outside: true });
  },

  async sockets() {
    // This server speaks first, and ends when the client does.
    const greeter = net.createServer((socket) => socket.write("hello ", () => socket.pipe(socket)));
    await once(greeter.listen(0, OUTSIDE), "listening");
    const { port } = greeter.address();
    const long = "x".repeat(1_000_000);
    assert.equal(await text(net.connect(port, OUTSIDE).end(long)), `hello ${long}`);
    await once(net.connect(port, OUTSIDE).destroy(), "close");
    assert.throws(() => net.connect(70_000, OUTSIDE), { code: "ERR_SOCKET_BAD_PORT" });
    assert.match(await failure(once(net.connect(80, "a\r\nb: c"), "connect")), /not a host's name/);
    assert.match(await failure(get(`http://${OUTSIDE}:9/`)), /Firedrill did not connect to .*:9: .*refused/i);
    greeter.close();
  },

  async local() {
    for (const place of [{ host: "127.0.0.1", port: 0 }, { path: "local.sock" }]) {
      const server = http.createServer((_, response) => response.end("1"));
      await once(server.listen(place), "listening");
      const options = { agent: false, socketPath: place.path, port: server.address().port };
      assert.equal(await get("http://127.0.0.1/", options), 1);
      server.close();
    }
  },

  async children() {
    const source = `fetch("${CUSTOMERS}").then((reply) => console.log(reply.status, process.noDeprecation))`;
    const args = ["-e", source];
    assert.equal(`${execFileSync(process.execPath, args)}`, "200 undefined\n");
    assert.equal(`${execFileSync(process.execPath, args, { env: {} })}`, "200 undefined\n");
    const env = { NODE_OPTIONS: "--no-deprecation" };
    assert.equal((await promisify(execFile)(process.execPath, args, { env })).stdout, "200 true\n");
    for (const options of [{}, { env: {} }, { execArgv: [] }]) {
      const worker = new Worker(source, { eval: true, stdout: true, ...options });
      assert.match(await text(worker.stdout), /^200/);
    }
  },

  /** Prints why each request failed. */
  async refused() {
    for (const url of process.argv.slice(3)) console.log(await failure(get(url)), await failure(fetchJson(url)));
  },
};

await cases[process.argv[2]]();
