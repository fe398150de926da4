import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { projectOf } from "../format/tools.ts";
import { Project, send, startReceiver } from "../support/index.ts";
import { connectMcp } from "../support/mcp.ts";
import { Inspector, useChromium } from "./inspector.ts";

useChromium();

const numbers = (ui: Inspector) => expect.poll(async () => (await ui.column(0)).map(Number));

async function choose(ui: Inspector, filter: string, option: string) {
  await ui.press(filter, ui.page.locator(".filters"));
  await ui.page.getByRole("menuitemcheckbox", { name: option, exact: true }).click();
  await ui.page.keyboard.press("Escape");
}

/** Reads of accounts even-0, odd-1 and so on, so that an entry's number follows from its arguments. */
async function read(ui: Inspector, from: number, to: number) {
  for (let n = from; n < to; n++) await ui.agent.call("bank.accounts.get", { id: n % 2 ? `odd-${n}` : `even-${n}` });
}

test("a call appears at once with its way in, actor, diff and the events it caused", async () => {
  const ui = await Inspector.open();
  await ui.shows("No activity yet");
  await ui.pay(100);
  await ui.shows(/bank\.transfers\.create\s*OK\s*HTTP\s*teller.*3.*(µs|ms)/, ui.row("transfers.create"));
  await ui.row("transfers.create").click();
  await ui.shows(/cents: 100/, ui.region("Arguments"));
  await ui.shows(/balance: 900/, ui.region("Result"));
  const changed = ui.region("Row changes").locator(".change").filter({ hasText: "bank.accounts/bo" });
  expect(await changed.locator("del").allTextContents()).toEqual(["50", "1"]);
  expect(await changed.locator("ins").allTextContents()).toEqual(["150", "2"]);
  await ui.shows(/bank\.transfer\.settled.*notices\.on-settled\s*handled/, ui.region("Events"));
  await ui.press("notices.sent/n1");
  await ui.shows(/to: "bo"/, ui.region("Value"));
});

test("an MCP alias shows under its canonical name, with the client", async () => {
  const ui = await Inspector.open();
  await (await connectMcp(ui.agent.env)).callTool({ name: "GetAccount_v2", arguments: { id: "ada" } });
  await ui.row("bank.accounts.get").click();
  await ui.shows(/Way inMCP.*Called asGetAccount_v2/, ui.pane);
});

test("a replay links to its original, and a fault or an override is named", async () => {
  const ui = await Inspector.open({ scenario: "canned" });
  await ui.pay(1, "same");
  await ui.pay(1, "same");
  await ui.agent.call("bank.accounts.get", { id: "ada" });
  await ui.world.request("fault.set", { packageId: "bank", faultId: "lost-reply", active: true });
  await ui.pay(2);
  await ui.row("Unavailable").click();
  await ui.shows("The fault lost-reply applied. The call took effect", ui.pane);
  await ui.row("accounts.get").click();
  await ui.shows("The override missing-once applied", ui.pane);
  await ui.rows.nth(1).click();
  await ui.press("#1", ui.pane);
  await ui.shows(/same recorded/, ui.pane);
  expect(await ui.rows.first().getAttribute("aria-selected")).toBe("true");
});

test("a crash shows the console and the author's own line", async () => {
  const project = Project.copy();
  project.edit(
    "firedrill/tools/bank/probes.ts",
    'throw new TypeError("boom");',
    'console.warn("about to"); throw new TypeError("boom");',
  );
  const line =
    project
      .read("firedrill/tools/bank/probes.ts")
      .split("\n")
      .findIndex((text) => text.includes("boom")) + 1;
  const ui = await Inspector.open({ project });
  await ui.agent.call("bank.probe", { what: "throw" });
  await ui.row("bank.probe").click();
  await ui.shows(`probes.ts:${line}`, ui.region("Stack"));
  await ui.shows("about to", ui.region("Console"));
});

test("a refused request says what was wrong and holds no credential", async () => {
  const ui = await Inspector.open();
  await send("GET", `${ui.agent.url}/v1/tools`, { token: "sk-live-mistake" });
  await send("GET", `${ui.agent.url}/api/acounts/ada`, { token: ui.agent.token });
  await ui.row("/api/acounts").click();
  await ui.shows("/api/accounts/{id}", ui.pane);
  await ui.row("/v1/tools").click();
  await ui.shows(/token/i, ui.pane);
  expect(await ui.page.content()).not.toMatch(/sk-live-mistake|fdt_[0-9a-f]{64}/);
});

test("each filter and the search narrow the list, and Export downloads what is shown", async () => {
  const ui = await Inspector.open();
  await ui.pay(100);
  await ui.agent.call("bank.accounts.get", { id: "zoë" });
  await ui.agent.call("notices.list");
  await ui.world.call("bank.probe", { what: "echo" }, { actorId: "auditor" });
  const cases: [string, string, number[]][] = [
    ["Tool", ui.world.info.tools[1].title, [3]],
    ["Operation", "accounts.get", [2]],
    ["Way in", "HTTP", [1, 2, 3]],
    ["Actor", "auditor", [4]],
    ["Outcome", "Denied", [4]],
  ];
  for (const [filter, option, expected] of cases) {
    await choose(ui, filter, option);
    await numbers(ui).toEqual(expected);
    await ui.press("Clear");
  }
  await ui.press("Changed state");
  await numbers(ui).toEqual([1]);
  await ui.pay(5);
  await numbers(ui).toEqual([1, 5]);
  await ui.shows("2 entries");
  const [download] = await Promise.all([ui.page.waitForEvent("download"), ui.press("Export")]);
  expect(download.suggestedFilename()).toBe("small-bank-activity.jsonl");
  await ui.shows("Exported 2 entries");
  expect(
    readFileSync(await download.path(), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).seq),
  ).toEqual([1, 5]);
  await ui.press("Clear");
  await ui.page.keyboard.press("/");
  await ui.page.keyboard.type("Zoë");
  await numbers(ui).toEqual([2]);
  await ui.page.keyboard.type(" 100%");
  await ui.shows("Nothing matches");
});

test("the list follows the tail until it is left, then counts what is new, and older rows page in", async () => {
  const ui = await Inspector.open();
  await read(ui, 0, 1_100);
  await ui.shows("1,100 entries");
  await ui.row("odd-1099").waitFor();
  expect(await ui.rows.count()).toBeLessThan(40);

  await ui.page.getByRole("grid").press("Home");
  await ui.shows('"even-0"', ui.pane);
  await ui.page.keyboard.press("Escape");
  await read(ui, 1_100, 1_103);
  await ui.press("3 new entries");
  await ui.row("even-1102").waitFor();

  // Under a search, places and numbers differ: row N of the odd reads is entry 2N + 2.
  await ui.page.getByRole("searchbox").fill("odd-");
  await ui.shows("551 entries");
  for (const place of [250, 130, 400, 3]) {
    await ui.page.getByRole("grid").evaluate((grid, top) => grid.scrollTo(0, top), place * 28);
    await expect.poll(async () => (await ui.column(0)).slice(0, 2).map(Number)).toEqual([2 * place + 2, 2 * place + 4]);
  }
});

test("dragging over the timeline narrows the list to that stretch", async () => {
  const ui = await Inspector.open();
  await read(ui, 0, 2);
  await ui.page.waitForTimeout(1_500);
  await read(ui, 2, 5);
  const timeline = ui.page.getByRole("slider", { name: /Timeline/ });
  await numbers(ui).toEqual([1, 2, 3, 4, 5]);
  // The timeline is read less often than the list, and has the last call once that call's bar is marked.
  await ui.rows.last().click();
  await timeline.locator("[data-selected=true] span").waitFor();
  const box = (await timeline.boundingBox())!;
  const last = (await timeline.locator("span").last().boundingBox())!;
  await ui.page.mouse.move((box.x + last.x) / 2, box.y + 10);
  await ui.page.mouse.down();
  await ui.page.mouse.move(box.x + box.width + 5, box.y + 10);
  await ui.page.mouse.up();
  await numbers(ui).toEqual([3, 4, 5]);
  await ui.press("#3 to #5");
  await numbers(ui).toEqual([1, 2, 3, 4, 5]);
});

test("the list stays where it is when the timeline arrives after it", async () => {
  const ui = await Inspector.open();
  await ui.shows("No activity yet");
  let release!: () => void;
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  await ui.page.route("**/api/control", async (route) => {
    if (route.request().postDataJSON().method === "activity.timeline") await held;
    await route.continue();
  });
  await ui.pay(100);
  const top = async () => (await ui.row("transfers.create").boundingBox())!.y;
  const before = await top();
  release();
  await ui.page.getByRole("slider", { name: /Timeline/ }).waitFor();
  expect(await top()).toBe(before);
});

test("markup from an agent is only ever text", async () => {
  const ui = await Inspector.open();
  const markup = '<img src=x onerror="document.title=1"><b id=planted>';
  await ui.agent.call("bank.accounts.open", { id: markup, owner: markup });
  await ui.rows.first().click();
  await ui.press(`bank.accounts/${markup}`);
  await ui.shows(markup, ui.region("Value"));
  expect(await ui.page.locator("#planted, main img").count()).toBe(0);
});

test("a callback leads to its deliveries, and each back to the call that queued it", async () => {
  const callback = { id: "notify", eventId: "sold", receiverId: "app", method: "POST", path: "/hooks/sold" };
  const project = projectOf([
    {
      id: "shop",
      operations: { sell: (input, context) => context.events.emit("sold", input) ?? "sold" },
      callbacks: { notify: { encode: ({ payload }) => ({ body: { kind: "json", value: payload } }) } },
      manifest: {
        events: [{ id: "sold", payloadSchema: { type: "object" } }],
        callbacks: [{ ...callback, idempotencyHeader: "X-Delivery", retry: { delaysUs: [60e6] } }],
      },
    },
  ]);
  const { origin } = await startReceiver((_, count) => (count === 1 ? 503 : 200));
  const ui = await Inspector.open({ project, actorId: "agent", flags: ["--callback-receiver", `app=${origin}`] });
  await ui.agent.call("shop.sell", { item: "tea" });
  await ui.go("World");
  await ui.shows(/shop\.notifyto app, attempt 2in 1m/, ui.region("Clock"));
  await ui.press("To the next event");
  await ui.go("Activity");
  await ui.row("shop.sell").click();
  await ui.press("Deliveries", ui.region("Events"));
  await ui.row("Callback failed").click();
  await ui.shows(/^Response503/, ui.region("Response"));
  await ui.row("Delivered").click();
  await ui.shows(/delivered, attempt 2.*POST .*\/hooks\/sold.*item: "tea"/s, ui.pane);
  await ui.press("#1", ui.pane);
  await ui.shows("shop.sell", ui.pane);
});

test("behavior that loops for ever fails its call, and the views answer meanwhile", async () => {
  const ui = await Inspector.open();
  let answered = false;
  const stuck = ui.agent.call("bank.probe", { what: "spin" }).finally(() => {
    answered = true;
  });
  await ui.go("State");
  await ui.row("Ada").waitFor();
  expect(answered).toBe(false);
  const { error } = await stuck;
  await ui.go("Activity");
  await ui.row("bank.probe").click();
  await ui.shows(error.message, ui.region("Error"));
});

test("the total stays true when a flood of refusals pushes the oldest out", async () => {
  const ui = await Inspector.open();
  await ui.pay(1);
  for (let n = 0; n < 1_200; n++) await send("GET", `${ui.agent.url}/nowhere-${n}`, { token: ui.agent.token });
  await ui.row("/nowhere-1199").waitFor();
  const kept = await ui.world.activity();
  expect(kept.length).toBeLessThan(1_201);
  await ui.shows(`${kept.length.toLocaleString("en-US")} entries`);
  await ui.page.getByRole("grid").press("Home");
  await expect.poll(async () => (await ui.column(0)).slice(0, 2).map(Number)).toEqual([1, kept[1].seq]);
});

test("the pane unfolds and marks what the search found", async () => {
  const ui = await Inspector.open();
  await ui.agent.call("bank.probe", { what: "echo", a: { b: { c: { note: "Pay (now)" } } }, other: { d: { e: 1 } } });
  await ui.shows("a: {b: {c: {note: Pay (now)}}}, other: {d: {e: 1}}, what: echo", ui.rows.first());
  await ui.page.getByRole("searchbox").fill("y (NOW");
  await ui.rows.first().click();
  await expect.poll(() => ui.region("Arguments").locator("mark").allTextContents()).toEqual(["y (now"]);
  expect(await ui.region("Arguments").getByRole("button", { expanded: false }).allTextContents()).toEqual(["d:{e: 1}"]);
});

test("the selected entry is scrolled into view on return, and under a search that finds it", async () => {
  const ui = await Inspector.open();
  await read(ui, 0, 300);
  await ui.shows("300 entries");
  await ui.page.getByRole("grid").press("Home");
  await ui.shows('"even-0"', ui.pane);
  const selected = ui.page.getByRole("row", { selected: true });
  await ui.go("World");
  await ui.go("Activity");
  await ui.shows(/^1/, selected);
  await ui.page.getByRole("searchbox").fill("even-");
  await ui.shows("150 entries");
  await ui.shows(/^1/, selected);
});

test("a lost reply is shown beside the call's true outcome", async () => {
  const project = Project.copy();
  project.edit("firedrill/tools/bank/bank.tool.yaml", "timing: after_commit", "timing: lost_reply");
  const ui = await Inspector.open({ project, scenario: "lost-reply" });
  expect((await ui.pay(100)).error.code).toBe("tool.UNAVAILABLE");
  await ui.row(/OK\s*reply lost/).click();
  await ui.shows("balance: 900", ui.region("Result"));
  await ui.shows("tool.UNAVAILABLE", ui.region("What the caller was told"));
  await ui.press("Edit and send");
  await ui.press("Send");
  await ui.shows("its reply was lost", ui.region("Outcome"));
});

test("the search finds what the list and the pane show", async () => {
  const ui = await Inspector.open();
  await ui.pay(100, "order-77");
  await ui.agent.call("bank.transfers.create", { from: "zoë", to: "bo", cents: 5 }, "k");
  await send("GET", `${ui.agent.url}/api/accounts/ada?trace=xyz`, { token: ui.agent.token });
  await send("GET", `${ui.agent.url}/nowhere`, { token: ui.agent.token });
  const searches: [string, number[]][] = [
    ["bank.transfers.create", [1, 2]],
    ["Insufficient funds", [2]],
    ["order-77", [1]],
    ["from: zoë", [2]],
    ["/api/accounts/ada?trace", [3]],
    ["Refused", [4]],
  ];
  for (const [text, expected] of searches) {
    await ui.page.getByRole("searchbox").fill(text);
    await numbers(ui).toEqual(expected);
  }
});
