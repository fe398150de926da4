// A manifest's `routing`: prefixes, method overrides and batches.
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { type Listeners, openWorld, send, type World } from "../support/index.ts";
import { FORM, mirror } from "./mirror.ts";
import { projectOf } from "./tools.ts";

const auth = { kind: "bearer" };
const files = mirror(
  {
    list: { path: "/files", auth },
    remove: { method: "DELETE", path: "/files/{id}", auth },
    create: { path: "/files", auth, requestBody: ["json", "bytes", "multipart"] },
    where: { path: "/where", decode: ({ pathname }, { baseUrl }) => ({ arguments: { pathname, baseUrl } }) },
    later: { path: "/later", decode: () => ({ response: { status: 400, body: { kind: "empty" } }, unmodelled: true }) },
  },
  {
    id: "files",
    refuse: ({ request }) => ({ body: { kind: "json", value: { by: "files", at: request.pathname } } }),
    manifest: { routing: { prefixes: ["/api/v3"], methodOverride: true, batchPaths: ["/batch"] } },
  },
);
const talk = mirror(
  { say: { path: "/api/talk.say", requestBody: "none" } },
  {
    id: "talk",
    refuse: ({ request }) =>
      request.pathname.includes(".") ? { status: 200, body: { kind: "json", value: { by: "talk" } } } : undefined,
  },
);

let world: World;
let agent: Listeners;
const request = (method: string, path: string, body?: unknown, headers?: Record<string, string>) =>
  send(method, agent.url + path, { token: agent.token, body, headers });

beforeAll(async () => {
  world = await openWorld(projectOf([files, talk]).root);
  agent = await world.listen();
});
beforeEach(async () => {
  await world.request("world.reset");
});

test.each(["", "/api/v3"])("under the prefix %j, a codec sees the same path, and its own base", async (prefix) => {
  expect((await request("GET", `${prefix}/where`)).json).toEqual({ pathname: "/where", baseUrl: agent.url + prefix });
});

test.each([
  ["/api/v3/nothing.here", 404, { by: "files", at: "/nothing.here" }],
  ["/api/talk.shout", 200, { by: "talk" }],
  ["/api/graphql", 404, { by: "files" }],
  ["/elsewhere", 404, { code: "framework.HTTP_ROUTE_NOT_FOUND" }],
])("%s is refused by the nearest Tool that does not decline", async (path, status, json) => {
  expect(await request("GET", path)).toMatchObject({ status, json });
});

test("a decoder may say that it does not model a request", async () => {
  expect((await request("GET", "/later")).status).toBe(400);
  expect(await world.activity({ kinds: ["refused"] })).toMatchObject([{ errorCode: "framework.HTTP_NOT_MODELLED" }]);
});

describe("a method override", () => {
  const as = (method: string) => ({ "x-http-method-override": method });

  test("turns a POST into another method, and a form into a query", async () => {
    expect((await request("POST", "/files/7", undefined, as("delete"))).json.routeId).toBe("remove");
    const { json } = await request("POST", "/api/v3/files?a=1", "q=caf%C3%A9+au+lait", { ...as("GET"), ...FORM });
    expect(json).toMatchObject({ routeId: "list", method: "GET", query: { a: ["1"], q: ["café au lait"] } });
  });

  test("is ignored on a GET, and by a Tool that does not declare it", async () => {
    expect((await request("GET", "/files/7", undefined, as("DELETE"))).status).toBe(405);
    expect((await request("POST", "/api/talk.say", undefined, as("GET"))).json.routeId).toBe("say");
  });

  test("that is refused is journalled as the request that was meant", async () => {
    expect((await request("POST", "/files/7", undefined, as("PUT"))).status).toBe(405);
    expect(await world.activity({ kinds: ["refused"] })).toMatchObject([{ operationId: "PUT /files/7" }]);
  });
});

describe("a batch", () => {
  function batch(parts: string[]) {
    const head = (n: number) => `--edge\r\nContent-Type: application/http\r\nContent-ID: <p${n}>\r\n\r\n`;
    const body = `${parts.map((part, n) => `${head(n)}${part}\r\n`).join("")}--edge--\r\n`;
    return request("POST", "/batch", body, { "content-type": "multipart/mixed; boundary=edge" });
  }

  test("answers and journals each part as if it came alone", async () => {
    const { status, text } = await batch([
      'POST /files HTTP/1.1\r\nContent-Type: application/json\r\n\r\n{"name": "é"}',
      "GET /files\r\nAuthorization: Bearer wrong",
      "DELETE /api/v3/files/7",
      "POST /api/talk.say",
      "POST /batch",
    ]);
    const answers = [...text.matchAll(/Content-ID: <(.*)>\r\n\r\nHTTP\/1.1 (\d+)/g)].map(
      ([, id, code]) => `${id} ${code}`,
    );
    expect([status, answers]).toEqual([
      200,
      ["response-p0 200", "response-p1 401", "response-p2 200", "response-p3 400", "response-p4 404"],
    ]);
    expect(text).toContain('{"name":"é"}');
    expect(await world.activity({ kinds: ["operation"] })).toHaveLength(2);
    expect(await world.activity({ kinds: ["refused"] })).toHaveLength(3);
  });

  test.each([
    ["more than 100 parts", Array(101).fill("DELETE /files/7"), /100/],
    ["a part that is no request", ["DELETE /files/7", "nonsense"], /Part 2/],
  ])("with %s is refused, and none of it runs", async (_, parts, why) => {
    const { status, text } = await batch(parts);
    expect([Math.floor(status / 100), text]).toEqual([4, expect.stringMatching(why)]);
    expect(await world.activity({ kinds: ["operation"] })).toEqual([]);
  });

  test("may have 100 parts", async () => {
    await batch(Array(100).fill("GET /files"));
    expect(await world.activity({ kinds: ["operation"] })).toHaveLength(100);
  });
});

test("a token in an upload never reaches the codec", async () => {
  const seen = (bytes: number[]) => Buffer.from(bytes).toString("latin1");
  const bytes = Buffer.from(`\xff${agent.token}\xfe`, "latin1");
  const plain = await request("POST", "/files", bytes, { "content-type": "message/rfc822" });
  expect(seen(plain.json.body.value)).toBe("\xff[REDACTED]\xfe");

  const body = new FormData();
  body.append("file", new Blob([bytes]), "a.eml");
  const headers = { authorization: `Bearer ${agent.token}` };
  const parts: any = await (await fetch(`${agent.url}/files`, { method: "POST", body, headers })).json();
  expect(seen(parts.body.value[0].bytes)).toBe("\xff[REDACTED]\xfe");
});

test.each(["base64", "base64url"] as const)("a token inside %s is stored at no alignment", async (encoding) => {
  for (const before of ["Key:", "Key: ", "Key:  "]) {
    const raw = Buffer.from(`${before}${agent.token} and the rest`).toString(encoding);
    const stored = (await request("POST", "/files", { raw })).json.body.value.raw;
    const text = Buffer.from(stored, encoding).toString("latin1");
    expect(text).toMatch(/^Key:.* and the rest$/s);
    expect(text).not.toContain(agent.token.slice(-20));
    expect(JSON.stringify(await world.activity())).not.toContain(raw);
  }
});
