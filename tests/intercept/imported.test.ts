import { expect, test } from "vitest";
import { filesMatching } from "../drills/support.ts";
import { crud, description, imported, integer, THING } from "../import/support.ts";

const CLIENT = `
  const headers = { "x-shop-key": "MadeUpKey", "content-type": "application/json" };
  const things = "https://api.shop.example/v1/things";
  for (const name of "ab") await fetch(things, { method: "POST", headers, body: JSON.stringify({ name }) });
  const first = await fetch(things + "?per_page=1", { headers });
  const [, next] = /<([^>]+)>; rel="next"/.exec(first.headers.get("link"));
  const unknown = await fetch("https://api.shop.example/v1/nothing", { headers });
  console.log(JSON.stringify({ next, second: await (await fetch(next, { headers })).json(), unknown: unknown.status }));`;

test("an unchanged client reaches an imported Tool at the description's host, and its key is not stored", async () => {
  const list = { query: { page: integer, per_page: integer }, answerHeaders: ["Link"] };
  const project = await imported(
    description(
      crud("/things", THING, { list }),
      {},
      {
        servers: [{ url: "https://api.shop.example/v1" }],
        components: { securitySchemes: { token: { type: "apiKey", in: "header", name: "X-Shop-Key" } } },
      },
    ),
  );
  project.write("client.mjs", CLIENT);
  const served = await project.serve();

  const { stdout, stderr } = await project.run(["world", "exec", "--", process.execPath, "client.mjs"]);
  expect(JSON.parse(stdout || "null"), stderr).toEqual({
    next: expect.stringMatching(/^https:\/\/api\.shop\.example\/v1\/things\?/),
    second: [{ id: 2, name: "b" }],
    unknown: 404,
  });
  expect(await served.value("shop.list-things")).toHaveLength(2);
  await served.stop();
  expect(filesMatching(project.path(".firedrill"), /MadeUpKey/)).toEqual([]);
});
