import type { Browser, Page } from "playwright-core";
import { beforeAll, describe, expect, test } from "vitest";
import { launchBrowser, newPage } from "../support/browser.ts";
import { openWorld, Project, startReceiver } from "../support/index.ts";
import { projectOf, type ToolSpec } from "./tools.ts";

const site: ToolSpec = {
  id: "site",
  ui: { root: "app" },
  operations: {
    read: (_, context) => context.state.get("rows", "count")?.n ?? 0,
    add: (_, context) => {
      const n = (context.state.get("rows", "count")?.n ?? 0) + 1;
      context.state.put("rows", "count", { n });
      return n;
    },
  },
  manifest: { title: "Site" },
};
const APP = `
import * as helper from "/_firedrill/client.js";
Object.assign(window, helper, { changes: [], errors: [], blocked: [] });
addEventListener("securitypolicyviolation", (event) => blocked.push(event.effectiveDirective));
await helper.getContext().catch(() => {});
window.stopListening = helper.onChange((context) => changes.push(context.revision), (error) => errors.push(error.status));
`;
let browser: Browser;

beforeAll(async () => {
  browser = await launchBrowser();
});

async function visit(page: Page, url: string) {
  await page.goto(url);
  await expect.poll(() => page.evaluate("typeof stopListening")).toBe("function");
}

async function open() {
  const project = projectOf([site]);
  project.write(
    "firedrill/site/app/index.html",
    '<!doctype html><script type="module" src="app.js"></script><p>Hello</p>',
  );
  project.write("firedrill/site/app/app.js", APP);
  const world = await openWorld(project.root);
  const agent = await world.listen();
  const page = await newPage(browser);
  const urls: string[] = [];
  page.on("request", (request) => urls.push(request.url()));
  await visit(page, agent.app("site").url);
  return { world, agent, page, urls, app: agent.app("site") };
}

const failure = (page: Page, call: string) => page.evaluate(`${call}.catch((error) => [error.status, error.message])`);

describe("the helper", () => {
  test("takes the credential out of the address, and shares it only with the app's own open tabs", async () => {
    const { page, app, urls } = await open();
    expect(page.url()).toBe(`${app.origin}/index.html`);
    await visit(page, app.origin);
    expect(await page.evaluate("getContext()")).toMatchObject({ packageId: "site", actorId: "agent", title: "Site" });
    expect(await page.context().cookies()).toEqual([]);
    expect(await page.evaluate("localStorage.length")).toBe(0);
    expect(urls.map((url) => url.split("#")[0]).join()).not.toContain(app.token);

    const otherTab = await page.context().newPage();
    await visit(otherTab, app.origin);
    await expect.poll(() => otherTab.evaluate("getContext().catch(() => null)")).toMatchObject({ actorId: "agent" });

    const laterTab = await page.context().newPage();
    await Promise.all([page.close(), otherTab.close()]);
    await visit(laterTab, app.origin);
    expect(await failure(laterTab, "getContext()")).toEqual([401, expect.stringContaining("no credential")]);
  });

  test("gives outcomes, refusals included, and passes the key on", async () => {
    const { page, world } = await open();
    const outcome = (call: string) => page.evaluate(`${call}.then((result) => result.outcome)`);
    for (const _ of [1, 2])
      expect(await outcome('invoke("add", {}, { idempotencyKey: "k" })')).toEqual({ status: "ok", value: 1 });
    expect(await outcome('invoke("subtract")')).toMatchObject({ status: "unsupported" });
    expect((await world.activity()).map(({ via }) => via)).toEqual(["app", "app", "app"]);
  });

  test("does not retry a call whose reply was lost", async () => {
    const { page, world } = await open();
    await page.route("**/invoke", (route) => route.fetch().then(() => route.abort()));
    expect(await failure(page, 'invoke("add")')).toEqual([0, expect.stringContaining("did not answer")]);
    expect(await world.rows("site", "rows")).toEqual({ count: { n: 1 } });
  });

  test("onChange hears of rows, the clock and resets, but not of reads, without polling", async () => {
    const { page, world, agent, urls } = await open();
    const changes = () => expect.poll(() => page.evaluate("changes.length"));
    await agent.call("site.read");
    await agent.call("site.add");
    await changes().toBe(1);
    await world.request("clock.advance", { byUs: 1 });
    await changes().toBe(2);
    await world.request("world.reset");
    await changes().toBe(3);
    expect(urls.filter((url) => url.includes("/changes")).length).toBeLessThanOrEqual(4);

    await page.evaluate("stopListening(); window.later = []; void onChange(() => later.push(1))");
    await agent.call("site.add");
    await expect.poll(() => page.evaluate("later.length")).toBe(1);
    await changes().toBe(3);
  });

  test("says when the world has closed", async () => {
    const { page, world } = await open();
    await world.request("world.close");
    await expect.poll(() => page.evaluate("errors")).toEqual([0]);
  });
});

test("the policy blocks inline code, other origins, frames, workers and forms", async () => {
  const { page } = await open();
  const other = await startReceiver();
  await page.evaluate(`{
    const origin = ${JSON.stringify(other.origin)};
    const add = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties));
    add("script", { textContent: "window.ranInline = true" });
    add("script", { src: origin + "/a.js" });
    add("style", { textContent: "p { display: none }" });
    add("img", { src: origin + "/a.png" });
    add("iframe", { src: "/index.html" });
    add("form", { action: origin, method: "post" }).submit();
    new FontFace("a", "url(" + origin + "/a.woff)").load().catch(() => {});
    fetch(origin).catch(() => {});
    new Worker("/app.js");
    0
  }`);
  await expect
    .poll(() => page.evaluate("[...new Set(blocked)].sort().join(' ')"))
    .toBe("connect-src font-src form-action frame-src img-src script-src-elem style-src-elem worker-src");
  expect(await page.evaluate("[window.ranInline, getComputedStyle(document.querySelector('p')).display]")).toEqual([
    undefined,
    "block",
  ]);
  expect(other.deliveries).toEqual([]);
});

test("the app that `tool create --app` writes works at once", async () => {
  const project = await Project.init();
  await project.run(["tool", "create", "to-do", "--app"]);
  const served = await project.serve();
  const page = await newPage(browser);
  await page.goto(served.app("to-do").url);
  await page.getByText("Nothing here yet").waitFor();

  await page.getByLabel("New item").fill("<b>Buy beans</b>");
  await page.getByRole("button", { name: "Add" }).click();
  await page.getByRole("checkbox", { name: "<b>Buy beans</b>" }).check();
  await expect
    .poll(() => served.value("to-do.items.list"))
    .toEqual({ items: [{ id: 1, title: "<b>Buy beans</b>", done: true }] });

  await page.getByLabel("New item").fill("Half typed");
  await served.value("to-do.items.create", { title: "From the agent" });
  await page.getByRole("checkbox", { name: "From the agent" }).waitFor();
  expect(await page.getByLabel("New item").inputValue()).toBe("Half typed");
});
