import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { beforeAll, expect, test } from "vitest";
import { PAY, pays, record, replay } from "../models/support.ts";
import { launchBrowser, newPage } from "../support/browser.ts";
import { run, scratchDir } from "../support/index.ts";
import { cents, Drills, doing, is, look, pay } from "./support.ts";

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser();
});

async function open(path: string): Promise<Page> {
  const page = await newPage(browser);
  await page.goto(pathToFileURL(path).href);
  return page;
}

/** The page with none of its neighbours. */
function alone(path: string): string {
  const copy = join(scratchDir(), "report.html");
  copyFileSync(path, copy);
  return copy;
}

const region = (page: Page, name: string) => page.getByRole("region", { name });

test("a failed assertion leads to the call behind it, even far down the list", async () => {
  const steps = [...Array(250).fill(look("ada")), pay("a", 200)];
  const assertions = [cents("ada-paid", "ada", is(800)), cents("paid-once", "bo", is(150))];
  const trial = await new Drills().drill("d", { title: "Pays Bo once", task: doing(...steps), assertions }).trial("d");
  const page = await open(alone(trial.htmlReport));

  expect(await page.title()).toBe("Pays Bo once · failed · Firedrill");
  expect(await page.innerText("main")).toContain(trial.reproduce);
  const failure = region(page, "Assertions").getByRole("article").first();
  expect(await failure.innerText()).toMatch(/paid-once.*Expected.*150.*Actual.*250/s);
  const row = region(page, "Changed rows").getByRole("article").nth(1);
  expect([await row.locator("del").first().innerText(), await row.locator("ins").first().innerText()]).toEqual([
    "50",
    "250",
  ]);

  expect(await page.locator(".entry").count()).toBe(200);
  await failure.getByRole("link").click();
  await expect.poll(() => page.locator(".entry:target").innerText()).toMatch(/"cents": 200.*notices\.on-settled/s);
});

test("text from an agent stays text, and captures are inside the page", async () => {
  const hostile = '</script><!--<script><img src=x onerror="document.title=1"> /*REPORT_JS*/ "REPORT_DATA" $& 花子';
  const source = `export default ({ instruction }, { attach }) => {
    console.error(instruction);
    attach({ path: "notes.html", mediaType: "text/html" });
    attach({ path: "dot.svg", mediaType: "image/svg+xml" });
  }`;
  const drills = new Drills().agent(
    "d",
    { kind: "module", module: "a.mjs" },
    { title: hostile, task: { instruction: hostile } },
  );
  drills.project.write("a.mjs", source);
  drills.project.write("notes.html", hostile);
  drills.project.write("dot.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>');
  const page = await open(alone((await drills.trial("d")).htmlReport));

  expect(await page.locator("h1").textContent()).toBe(hostile);
  expect(await region(page, "Agent").locator("pre").textContent()).toBe(`${hostile}\n`);
  expect(await region(page, "Captures").locator("pre").textContent()).toBe(hostile);
  await expect
    .poll(() => page.locator("img").evaluateAll((all) => all.map((img: any) => img.naturalWidth)))
    .toEqual([7]);
});

test("the index puts failures first, with their statistics and a link to every attempt", async () => {
  const drills = new Drills()
    .drill("a-sound")
    .shell("flaky", "[ -e tried ] || { touch tried; echo no key >&2; exit 1; }");
  const page = await open((await drills.run(["--trials", "4"])).reportIndex);
  expect(await page.locator("h1").innerText()).toBe("1 of 2 drills passed");
  const flaky = page.getByRole("article").first();
  expect(await flaky.innerText()).toMatch(/flaky.*no key.*75% pass rate \(95% interval 30\.1%–95\.4%\)/s);
  await flaky.getByRole("link", { name: "Trial 3" }).click();
  await expect.poll(() => page.locator("header").innerText()).toMatch(/passed.*trial 3 · seed 44/is);
});

test("a cancelled run counts only what finished, and lists what was skipped", async () => {
  const drills = new Drills()
    .drill("a-sound")
    .shell("b-stopped", "[ -e once ] || { touch once; exit 0; }; touch waiting; sleep 300")
    .agent("c-external", { kind: "external" });
  const running = drills.project.start(["run", "--trials", "3", "--json"]);
  await expect.poll(() => drills.project.exists("waiting")).toBe(true);
  const page = await open(JSON.parse((await running.stop()).stdout).reportIndex);

  expect(await page.locator("h1").innerText()).toBe("1 of 1 drill passed");
  expect(await page.innerText("main")).toMatch(/4 trials · 2 more did not finish · 1 drill skipped.*was cancelled/s);
  const stopped = region(page, "Drills").getByRole("article").first();
  expect(await stopped.innerText()).toMatch(/passed 1 of 1 trial.*2 trials did not finish/s);
  expect(await stopped.innerText()).not.toContain("%");
  expect(await region(page, "Skipped").innerText()).toMatch(/c-external.*runDrills/s);

  await stopped.getByRole("link", { name: /Trial 2.*unfinished/ }).click();
  await expect.poll(() => page.title()).toBe("b-stopped · unfinished · Firedrill");
  expect(await page.locator(".failed").count()).toBe(0);
});

test("refused requests and warnings are on the index and the attempt, which names its target", async () => {
  const drills = new Drills().sending("d", ["POST /api/payouts"], { assertions: [cents("paid", "bo", is(150))] });
  const page = await open((await drills.run()).reportIndex);
  expect(await page.getByRole("article").innerText()).toMatch(/api\/payouts.*1 refused request/s);
  await page.getByRole("link").click();
  await expect.poll(() => page.locator("header").innerText()).toMatch(/target d-target.*1 refused request/);
  expect(await region(page, "Warnings").locator("code").first().innerText()).toBe("POST /api/payouts");
});

test("a lost reply stands beside the true outcome, and internal rows wait to be asked for", async () => {
  const drills = new Drills().withLostReplies().withInternalNotices();
  const trial = await drills.drill("d", { scenarioId: "lost-reply", task: doing(pay("a", 1)) }).trial("d");
  const page = await open(trial.htmlReport);
  const entry = page.locator(".entry");
  expect(await entry.innerText()).toMatch(/2 rows\s+ok · reply lost/);
  await entry.click();
  await expect.poll(() => entry.innerText()).toMatch(/"balance": 999.*The caller got tool\.UNAVAILABLE/s);

  for (const place of [entry, region(page, "Changed rows")]) {
    const rowIds = () => place.locator("article .name").allInnerTexts();
    expect(await rowIds()).toEqual(["ada", "bo"]);
    await place.getByRole("button", { name: "Show 1 internal row" }).click();
    expect(await rowIds()).toEqual(["ada", "bo", "n1"]);
  }
});

test("trials that were all inconclusive give no pass rate", async () => {
  const page = await open((await new Drills().sending("d", ["POST /api/payouts"]).run(["--trials", "2"])).reportIndex);
  const text = await page.getByRole("article").innerText();
  expect([text.includes("2 inconclusive trials"), text.includes("%")]).toEqual([true, false]);
});

const TRACEPARENT = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";

test("one click leads from a failed assertion to the model's words, its call and the rows", async () => {
  const words = 'It may have been lost, so <b>once</b> `more`.</script><img src=x onerror="document.title=1">';
  const lookAtAda = { name: "look", arguments: { id: "ada" } };
  const { trial } = await record(pays({ api: "openai.responses", headers: { traceparent: TRACEPARENT } }), [
    { toolCalls: [PAY, ...Array(210).fill(lookAtAda)] },
    { reasoning: "No receipt came.", text: words, toolCalls: [PAY], tokens: { input: 1200, output: 7, cached: 900 } },
    { refusal: "I cannot discuss that." },
  ]);
  const page = await open(alone(trial.htmlReport));
  expect(await page.locator("header").innerText()).toContain("3 model calls · 1,400 tokens in, 47 out");
  expect(await page.locator(".entry").first().innerText()).toMatch(/User\s+Pay Bo one dollar\./);

  const failure = region(page, "Assertions").getByRole("article");
  expect(await failure.innerText()).toMatch(/Calls.*bank\.transfers\.create.*bank\.transfers\.create.*Model said/s);
  await failure.getByRole("link", { name: /It may have been lost/ }).click();
  const said = page.locator(".entry:target");
  expect(await said.locator("dd").allTextContents()).toEqual([
    "No receipt came.",
    words,
    `pay ${JSON.stringify(PAY.arguments)}`,
  ]);
  expect(await said.innerText()).toContain("1,200 tokens in, 7 out");
  const call = page.locator(".entry:target + .entry");
  expect(await call.innerText()).toMatch(/bank\.transfers\.create.*changed bank\.accounts bo.*cents\s+150\s+250/s);
  for (const shown of [said, call]) {
    const { y, height } = (await shown.boundingBox())!;
    expect([y >= 0, y + height <= page.viewportSize()!.height]).toEqual([true, true]);
  }
  for (const shown of [said, call]) {
    await shown.locator("summary").click();
    await expect.poll(() => shown.innerText()).toContain(TRACEPARENT);
  }
  expect(await page.locator(".model").last().innerText()).toMatch(/Refused\s+I cannot discuss that\./);
  expect(await page.locator("img, b").count()).toBe(0);
});

test("a model's error is in the story", async () => {
  const { trial } = await record(pays({ stream: true }), [{ text: "Let me see", cut: true }]);
  const page = await open(trial.htmlReport);
  expect(await page.locator(".model").innerText()).toMatch(/model\.CUT_SHORT.*Said\s+Let.*Error/s);
});

test("a conversation reads turn by turn, and a grader gives its score and reason", async () => {
  const judge = (id: string) => ({ id, kind: "grader.module", module: "judge.js", input: id });
  const drills = new Drills().shell(
    "d",
    `read -r said; printf 'You said:\\n%s' "$said"`,
    { input: "text", output: "text" },
    { conversation: { replies: [{ say: "Thanks." }] }, assertions: [judge("kind"), judge("brief")] },
  );
  drills.project.write(
    "judge.js",
    `export default ({ input }) =>
      input === "kind" ? { pass: true, score: 0.9, reason: "Warm." } : { pass: false, score: 0, reason: "It echoes." };`,
  );
  const page = await open((await drills.trial("d")).htmlReport);
  expect(await page.locator(".message .words").allInnerTexts()).toEqual([
    "Do the job.",
    "You said:\nDo the job.",
    "Thanks.",
    "You said:\nThanks.",
  ]);
  expect(await region(page, "Agent").innerText()).toMatch(/turn 1.*turn 2.*User\s+Thanks\.\s+Agent\s+You said:/s);
  expect(await region(page, "Assertions").innerText()).toMatch(/brief\s+score 0\s.*It echoes\..*score 0\.9.*Warm\./s);
});

test("the index has the run's labels, commit and usage, and what it replays", async () => {
  const drills = pays();
  const git = (...args: string[]) =>
    run("git", ["-c", "user.name=A", "-c", "user.email=a@example.test", ...args], { cwd: drills.project.root });
  await git("init");
  await git("add", ".");
  await git("commit", "--message=Start");
  const commit = (await git("rev-parse", "--short=12", "HEAD")).stdout.trim();
  const recorded = await record(drills, [{ toolCalls: [PAY] }, { text: "Paid." }], ["--label", "prompt=<b>v2</b>"]);
  const page = await open(recorded.run.reportIndex);
  expect(await page.getByRole("listitem").allInnerTexts()).toEqual(["prompt <b>v2</b>", `commit ${commit}`]);
  expect(await page.locator("header").innerText()).toContain("2 model calls · 200 tokens in, 40 out");

  drills.project.write("firedrill.json", `${drills.project.read("firedrill.json")}\n`);
  const replayed = await open((await replay(drills, recorded.run.reportDirectory)).run.reportIndex);
  expect(await replayed.getByRole("list").innerText()).toContain("with uncommitted changes");
  expect(await replayed.getByRole("listitem").last().innerText()).toBe(`replay of ${recorded.run.runId}`);
  await replayed.getByRole("link").click();
  await expect.poll(() => replayed.locator(".model").first().innerText()).toContain("replayed");
});
