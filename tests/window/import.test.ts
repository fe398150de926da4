import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shopApi } from "../inspector/descriptions.ts";
import { Project } from "../support/index.ts";
import { Desktop, until } from "./desktop.ts";
import { AppWindow } from "./driver.ts";

test("a description in two files is chosen in the system's picker, and becomes a Tool that keeps rows", async () => {
  const desktop = await Desktop.start();
  const project = await Project.init();
  const api = shopApi();
  const home = new Project({ "texts.json": { Note: api.components.schemas.Note } });
  api.components.schemas.Note = { $ref: "texts.json#/Note" };
  home.write("shop.json", api);
  // The picker has a key for the home folder, while a typed path races with its completion.
  desktop.env.HOME = home.root;
  const window = await AppWindow.open(desktop, ["--root", project.root]);
  await window.press("Tools", "Views");
  await window.press("Import API");
  await window.press("Choose a file…");
  const picker = await desktop.window("Choose an API description");
  await until("the file", async () => {
    await desktop.xdotool("windowfocus", picker, "key", "--delay", "300", "alt+Home", "Home", "alt+o").catch(() => {});
    return (await window.text("dialog")).includes("shop.json");
  });
  await window.shows("12 of 13 operations stateful", "dialog");
  await window.selectRow("/orders/{orderId}/notes");
  await window.shows("Parentorders", "dialog");
  const pictures = process.env.FIREDRILL_SCREENSHOTS;
  if (pictures) writeFileSync(join(pictures, "window-import.png"), await window.screenshot());
  await window.press("Import");
  await window.shows("shop.tool.yaml", '[aria-label="Next steps"]');

  const order = JSON.stringify({ item: "Kettle", shipTo: { city: "Oslo" } });
  expect((await project.run(["world", "call", "shop", "create-order", "--input", order])).code).toBe(0);
  await window.press("Show its rows");
  await window.click('//button[@title="shop.orders"]');
  await window.shows("Kettle", "[role=grid]");
  await window.press("Tools", "Views");
  await window.press("Not modelled");
  await window.selectRow("recalculate-order");
  await window.press("Write a handler");
  await window.shows(/Written.*\.ts/, "aside");
});
