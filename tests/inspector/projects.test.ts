// What only the window has: the welcome screen, other projects and the native menus.
import { join } from "node:path";
import { expect, test } from "vitest";
import { Project, scratchDir, send } from "../support/index.ts";
import { FakeWindow } from "./fakeWindow.ts";
import { useChromium } from "./screen.ts";

useChromium();

test("Try the demo listens as the agent, and the sample agent moves the world", async () => {
  const ui = await FakeWindow.open({ project: null });
  const demo = await Project.init("--template", "support-desk");
  ui.shell.demo_project = () => demo.root;
  await ui.press(/^Try the demo/);
  await ui.shows("Listening as agent");
  await ui.press("Run the sample agent");
  await ui.shows("Scripted", ui.page.locator(".notice"));
  await ui.row("payments.refunds.create").waitFor();
  await ui.press("See what changed");
  await ui.row("payments.refunds").waitFor();
  expect(ui.asked.show_project.at(-1).project).toMatchObject({ root: demo.root, apps: { length: 4 } });
});

test("New from template writes a project and opens it", async () => {
  const ui = await FakeWindow.open({ project: null });
  const root = join(scratchDir(), "new one");
  await ui.menu("new-project");
  await ui.page.getByRole("radio", { name: /support-desk/ }).check();
  await ui.page.getByLabel("Folder").fill("relative");
  await ui.press("Create");
  await ui.shows("whole path", ui.dialog);
  ui.shell.pick_folder = () => root;
  await ui.press("Browse…");
  await expect.poll(() => ui.page.getByLabel("Folder").inputValue()).toBe(root);
  await ui.press("Create");
  await ui.shows("Choose an actor", ui.dialog);
  expect(ui.world.info).toMatchObject({ root, worldId: "support-desk" });
});

test("an empty project is created without a template", async () => {
  const ui = await FakeWindow.open({ project: null });
  await ui.press(/^New from template/);
  await ui.page.getByRole("radio", { name: /Empty project/ }).check();
  await ui.page.getByLabel("Folder").fill(scratchDir());
  await ui.press("Create");
  await ui.shows("Listening as agent");
  expect(ui.world.info.tools).toEqual([]);
});

test("a project that does not compile shows file and line, and opens once it is fixed", async () => {
  const project = Project.copy();
  project.edit("firedrill/world.yaml", "actors:", "actorz:");
  const ui = await FakeWindow.open({ project });
  await ui.shows(/world\.yaml:5:1.*actorz:.*actors/s);
  project.edit("firedrill/world.yaml", "actorz:", "actors:");
  await ui.press("Try again");
  await ui.page.getByRole("radio", { name: /auditor/ }).check();
  await ui.press("Start listening");
  await ui.shows("Listening as auditor");
});

test("a folder that is no project leaves the open one running; closing it closes its listeners", async () => {
  const ui = await FakeWindow.open();
  ui.shell.pick_folder = () => scratchDir();
  await ui.menu("open-project");
  await ui.shows("firedrill.json", ui.dialog);
  expect((await ui.pay(1)).status).toBe("ok");

  ui.shell.recent_projects = () => [{ root: ui.project.root, title: "Small bank" }];
  await ui.menu("close-project");
  await expect.poll(() => send("GET", `${ui.agent.url}/health`).catch((error) => error.code)).toBe("ECONNREFUSED");
  await ui.press(/^Small bank/, ui.region("Recent projects"));
  await ui.shows("Choose an actor", ui.dialog);
});

test("with the actor question put aside, opening an app asks again", async () => {
  const ui = await FakeWindow.open({ actorId: null });
  await ui.dialog.waitFor();
  await ui.page.keyboard.press("Escape");
  await ui.shows("Not listening");
  await ui.menu("open-app:bank");
  await ui.press("Start listening");
  await expect.poll(() => ui.asked.open_link?.length).toBe(1);
  expect(ui.asked.open_link[0].url).toBe(ui.agent.app("bank").url);
});

test("a menu command that would replace the editor waits for an answer", async () => {
  const ui = await FakeWindow.open();
  await ui.menu("view:state");
  await ui.row("Bo").click();
  await ui.press("Edit");
  await ui.write("Value", { owner: "Typed" });
  for (const item of ["new-project", "open-project", "close-project"]) {
    await ui.menu(item);
    await ui.press("Keep editing");
    await ui.shows("Typed", ui.dialog);
  }
  expect(ui.asked.pick_folder).toBeUndefined();
  await ui.menu("close-project");
  await ui.press("Discard");
  await ui.shows("Try the demo");
});

test("Open app hands over the link, and a failure offers Copy link", async () => {
  const ui = await FakeWindow.open();
  const { url } = ui.agent.app("bank");
  await ui.menu("open-app:bank");
  await ui.menu("open-app:notices");
  await expect.poll(() => ui.asked.open_link).toEqual([{ url }, { url: ui.agent.app("notices").url }]);
  ui.shell.open_link = () => Promise.reject(new Error("No browser is set."));
  await ui.menu("open-app:bank");
  await ui.shows("No browser is set.", ui.page.getByRole("alert"));
  expect(await ui.copy("Copy link", ui.page.getByRole("alert"))).toBe(url);
});

test("the new project's dialog asks before it drops a typed folder", async () => {
  const ui = await FakeWindow.open({ project: null });
  await ui.menu("new-project");
  await ui.write("Folder", "123");
  await ui.press("Close", ui.dialog);
  await ui.shows("Discard what you typed?", ui.dialog);
});
