import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Project, send } from "../support/index.ts";
import { FakeWindow } from "./fakeWindow.ts";
import { Inspector, Session, useChromium } from "./inspector.ts";
import { Player, serveGym } from "./playing.ts";

useChromium();

function stepsIn(path: string): any[] {
  return readFileSync(path, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

test("a gym is served, shows its episodes, outlives a reload, and stops in every tab", async () => {
  const ui = await Inspector.open();
  const url = await serveGym(ui);
  expect(await ui.copy("Copy")).toContain(`GenericEnvClient(base_url="${url}")`);
  const player = await Player.connect(url);
  expect([await player.play(100), await player.play(7), await player.play(100, 3)]).toEqual([1, 0, 1]);
  await ui.shows("3 finished · 2 rewarded (67%)");
  expect(await ui.column(1)).toEqual(["3", "7", "100"]);
  await ui.press("Unrewarded");
  await expect.poll(() => ui.column(1)).toEqual(["7"]);

  await ui.page.reload();
  await ui.tab("Reward by drill");
  await ui.shows(/3267%$/, ui.row("pays-twice"));
  const other = await ui.newTab();
  await other.press("Stop");
  await other.press("Stop", other.dialog);
  await ui.shows("No gym is being served");
  await expect(send("GET", `${url}/health`)).rejects.toMatchObject({ code: "ECONNREFUSED" });
});

test("an episode's pane leads to its world, its trajectory and a report that offers no way to run it again", async () => {
  const ui = await Inspector.open();
  await (await Player.connect(await serveGym(ui))).play(7);
  await ui.row("pays-twice").click();
  await ui.shows(/Reward 0 · score 0.*Retry a lost reply.*bank_transfers_create.*Paid 7 cents\..*paid-once/, ui.pane);
  await ui.press("bank.accounts/bo", ui.pane);
  await ui.shows("cents: 57", ui.pane);
  await ui.tab("Activity");
  await ui.row("bank.transfers.create").waitFor();
  await ui.press("Back to the gym");

  const [download] = await Promise.all([ui.page.waitForEvent("download"), ui.press("Export trajectory")]);
  expect(download.suggestedFilename()).toMatch(/^pays-twice-.*\.jsonl$/);
  const types = stepsIn(await download.path()).map(({ type }) => type);
  expect(types).toEqual(["start", "instruction", "call", "answer", "grade"]);

  await ui.press("Keep as report");
  await ui.press("Show the kept run");
  await ui.shows("Kept episode: failed");
  await ui.shows(/pays-twiceKept episode/, ui.page.getByRole("navigation", { name: "Drills and results" }));
  expect(await ui.page.getByRole("button", { name: /Run again|Replay|Copy command/ }).count()).toBe(0);
  const report = await ui.opens("Open report");
  await ui.shows("Kept episode", report.locator("h1"));
  await report.getByRole("link", { name: "pays-twice" }).click();
  await ui.shows("kept episode", report.locator("header"));
  expect(await report.getByText("Reproduce").count()).toBe(0);
});

test("a live episode is graded as if it finished now, and not at each of its calls", async () => {
  const ui = await Inspector.open();
  const player = await Player.connect(await serveGym(ui));
  await player.send("reset", { drill: "pays-twice", scenario: "baseline" });
  const selectedMs = Date.now();
  await ui.row("Turn 1").click();
  await ui.shows("If it finished now: Reward 0", ui.pane);
  for (let calls = 1; calls <= 4; calls++) {
    await player.pay(25);
    await expect.poll(() => ui.column(3)).toEqual([String(calls)]);
  }
  await ui.shows("If it finished now: Reward 1", ui.pane);
  expect(ui.answered["episode.trajectory"]).toBeLessThanOrEqual(1 + (Date.now() - selectedMs) / 3_000);
});

test("the selected episode keeps its row and its world after hundreds of others, and says when it is forgotten", async () => {
  const ui = await Inspector.open();
  const player = await Player.connect(await serveGym(ui));
  async function startMany() {
    for (let started = 0; started < 201; started++) await player.send("reset", { drill: "pays" });
  }
  await player.play(100);
  await ui.row("pays-twice").click();
  await startMany();
  await ui.shows("Paused · 201 started since");
  expect(await ui.column(0)).toEqual(["pays-twice"]);
  await ui.press("Resume the list");
  await ui.row("Turn 1").waitFor();
  await ui.press("Open its world");
  await ui.row("bank.transfers.create").waitFor();

  // While this tab is away from the list, another looks at a thousand more.
  const [{ gymId }] = (await ui.session.request("gym.list")).gyms;
  for (let looks = 0; looks < 5; looks++) {
    await startMany();
    await ui.session.request("gym.episodes", { gymId });
  }
  await ui.press("Back to the gym");
  await ui.shows("no longer remembered", ui.pane);
  expect(await ui.pane.getByRole("button", { name: "Open its world" }).count()).toBe(0);
});

test("after an edit, Restart serves the new source at the same URL, unless it does not compile", async () => {
  const ui = await Inspector.open();
  const url = await serveGym(ui);
  const drill = "firedrill/drills/pays-twice.drill.yaml";
  ui.project.edit(drill, "value: 150", "valeu: 57");
  await ui.shows("does not compile", ui.region("The gym's build"));
  await ui.press("Restart");
  await ui.shows("valeu", ui.dialog);
  await ui.page.keyboard.press("Escape");
  expect(await (await Player.connect(url)).play(7)).toBe(0);

  ui.project.edit(drill, "valeu", "value");
  await ui.shows("The source has changed. ", ui.region("The gym's build"));
  await ui.shows("1 finished");
  await ui.press("Restart");
  await ui.press("Restart", ui.dialog);
  await ui.shows("No episodes yet");
  expect(await (await Player.connect(url)).play(7)).toBe(1);
  expect(await ui.region("The gym's build").count()).toBe(0);
});

test("`firedrill gym --web` lands on its gym, and asks for no actor", async () => {
  const ui = await Inspector.on(await Session.gym(Project.copy()));
  await ui.shows(/Serving 6 drills.*Stop it in its terminal/);
  await (await Player.connect(await ui.copy("Copy the URL"))).play(100);
  await ui.shows("1 rewarded");
  expect(await ui.dialog.count()).toBe(0);
});

test("the client of a gym with a token sends one, which the page never has", async () => {
  const token = "made-up-0a1b2c3d4e5f";
  const ui = await Inspector.on(await Session.gym(Project.copy(), ["--token-env", "SECRET"], { SECRET: token }));
  expect(await ui.copy("Copy")).toMatch(/"Bearer " \+ os\.environ\["FIREDRILL_TOKEN"\].*headers=headers/s);
  expect(await ui.page.content()).not.toContain(token);
});

test("the window shows a fork, exports over a file, and stops the gym with its project", async () => {
  const ui = await FakeWindow.open();
  await ui.command("Serve as a gym");
  const url = await ui.copy("Copy the URL");
  const [{ gymId }] = ((await ui.control.request("gym.list", { root: ui.project.root })) as any).gyms;
  const { episodeId }: any = await ui.control.request("episode.start", { gymId, drill: "pays" });
  await ui.control.request("episode.fork", { episodeId });
  await expect.poll(() => ui.rows.count()).toBe(2);
  await ui.rows.first().click();
  await ui.shows(`Fork of${episodeId}`, ui.pane);

  ui.project.write("steps.jsonl", "what was there\n");
  ui.shell.pick_save_path = () => ui.project.path("steps.jsonl");
  await ui.press("Export trajectory");
  await ui.shows("Exported 3 steps");
  expect(stepsIn(ui.project.path("steps.jsonl"))[0]).toMatchObject({ type: "start", forkOf: episodeId });

  await ui.menu("close-project");
  await expect.poll(() => send("GET", `${url}/health`).catch((error) => error.code)).toBe("ECONNREFUSED");
});
