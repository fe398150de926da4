import { expect, test } from "vitest";
import { Player } from "../inspector/playing.ts";
import { Project } from "../support/index.ts";
import { Desktop } from "./desktop.ts";
import { AppWindow } from "./driver.ts";

test("the window serves a gym, and shows an episode as it is played", async () => {
  const desktop = await Desktop.start();
  const window = await AppWindow.open(desktop, ["--root", Project.copy().root, "--actor", "teller"]);
  await window.press("Drills");
  await window.press("Serve as a gym");
  await window.shows("No episodes yet");
  const url = await window.evaluate("() => document.querySelector('.gym h2 .mono').textContent");
  expect(await (await Player.connect(String(url))).play(7)).toBe(0);
  await window.selectRow("pays-twice");
  await window.shows(/Reward 0.*Paid 7 cents/, "aside");
  await window.press("bank.accounts/bo");
  await window.shows("cents: 57", "aside");
});
