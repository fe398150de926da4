import { expect, test } from "vitest";
import { hastyBank } from "../inspector/exploring.ts";
import { Project, send } from "../support/index.ts";
import { Desktop, until } from "./desktop.ts";
import { AppWindow } from "./driver.ts";

const reach = (url: string) =>
  send("GET", url).then(
    () => "open",
    (error) => error.code,
  );

test("with several actors the window asks, and the answer is who the CLI calls as", async () => {
  const desktop = await Desktop.start();
  const bank = Project.copy();
  const window = await AppWindow.open(desktop, ["--root", bank.root]);
  await window.click('//label[contains(., "auditor")]');
  await window.press("Start listening");
  await window.shows("Listening as auditor");
  expect((await bank.json(["world", "call", "bank", "accounts.list"])).json.outcome.status).toBe("denied");
  await window.shows(/bank\.accounts\.listDeniedCLIauditor/);

  desktop.answerLinks(3);
  await window.click('//nav[@aria-label="Apps"]/button');
  await window.shows(/did not open.*Copy link/, "[role=alert]");
});

test("time travel, branches, the editor and a drill work in the window, under its policy", async () => {
  const desktop = await Desktop.start();
  const bank = Project.copy();
  const window = await AppWindow.open(desktop, ["--root", bank.root, "--actor", "teller"]);
  await window.shows("Listening as teller");
  const input = JSON.stringify({ from: "ada", to: "bo", cents: 100 });
  await bank.run(["world", "call", "bank", "transfers.create", "--input", input, "--idempotency-key", "k"]);
  await window.selectRow("transfers.create");
  await window.press("Edit and send");
  await window.shows('"cents": 100', ".cm-content");
  await window.type("ctrl+Return");
  await window.shows("balance: 800", "dialog");
  await window.press("Done");
  await window.press("Rewind");
  await window.shows("1 entry");
  await window.shows("The earlier line is kept as b1.");
  await window.click('//*[@role="treeitem"][1]//*[contains(@class, "branch-name")]');
  await window.shows(/2 entries.*Switched to b1/);
  await window.press("Dismiss");
  await desktop.keys("ctrl+k");
  await window.shows("Go to Activity", "dialog");
  await window.type(..."drills", "Return");
  await window.press("Run pays-twice");
  await window.press("Open report");
  expect(await until("the report", () => desktop.links()[0])).toMatch(/\.firedrill\/reports\/[^/]+\/index\.html$/);
  await window.press("bank.accounts/bo");
  await window.shows("cents: 250", "aside");

  const health = (await bank.json(["world", "env", "--format", "json"])).stdout.match(/http:\/\/127\.0\.0\.1:\d+/)![0];
  expect(
    await window.evaluate(
      "(url) => fetch(url, { mode: 'no-cors' }).then(() => 'sent', () => 'blocked')",
      `${health}/health`,
    ),
  ).toBe("blocked");
  const ask = "(command) => __TAURI_INTERNALS__.invoke(command).then(() => 'answered', String)";
  expect(await window.evaluate(ask, "plugin:clipboard-manager|read_text")).toMatch(/not allowed/);
});

test("an exploration fills in live in the window, and its grid takes real keys", async () => {
  const desktop = await Desktop.start();
  const { project, release } = hastyBank();
  const window = await AppWindow.open(desktop, ["--root", project.root, "--actor", "teller"]);
  await window.shows("Listening as teller");
  await desktop.keys("ctrl+5");
  await window.press("Explore pay-bo");
  await window.shows(/pay-bo.*costs money/, "dialog");
  await window.click('//dialog//button[@type="submit" and not(@disabled)]');
  await window.shows(/Add to project.*Running/, ".exploration");
  await window.click('//td[contains(@aria-label, "rate") and contains(@aria-label, ": Running")]');
  await window.shows("No attempt to show", "aside");
  release();
  await window.shows(/Recovered.*Calls of B/, "aside");
  await desktop.keys("Right", "Right", "Return");
  await window.shows(/is lost.*Harm.*No such call/, "aside");
});

test("the welcome screen opens the demo, and the next launch remembers it and the window's size", async () => {
  const desktop = await Desktop.start();
  const first = await AppWindow.open(desktop, []);
  await first.click('//button[contains(., "Try the demo")]');
  await first.shows("Listening as agent");
  await desktop.xdotool("windowsize", "--sync", await desktop.window(), "1010", "710");
  await until("the new size", () => first.evaluate("() => innerWidth === 1010"));
  await desktop.closeWindow();
  await desktop.noWindow();

  const second = await AppWindow.open(desktop, []);
  await second.shows("Larkspur Coffee", '[aria-label="Recent projects"]');
  await until("the remembered size", () => second.evaluate("() => innerWidth === 1010"));
});

test("the native menus open a project through the folder picker, and then its app", async () => {
  const desktop = await Desktop.start();
  const bank = Project.copy();
  // The picker has a key for the home folder, while a typed path races with its completion.
  desktop.env.HOME = bank.root;
  const window = await AppWindow.open(desktop, []);
  await window.shows("Open project");
  await desktop.keys("ctrl+o");
  const picker = await desktop.window("Choose a folder");
  await until("the project", async () => {
    await desktop.xdotool("windowfocus", picker, "key", "--delay", "300", "alt+Home", "alt+o").catch(() => {});
    return (await window.text()).includes("Choose an actor");
  });
  await window.press("Start listening");
  await window.shows("Listening as teller");
  await desktop.keys("alt+t", "o", "Return");
  const link = new URL(await until("the link", () => desktop.links()[0]));
  expect(link.hash).toMatch(/token=fdt_[0-9a-f]{64}/);
  expect((await send("GET", link.origin + link.pathname)).text).toBe(bank.read("firedrill/tools/bank/app/index.html"));
});

test("the window follows a dark system theme", async () => {
  const desktop = await Desktop.start();
  desktop.env.GTK_THEME = "Adwaita:dark";
  const window = await AppWindow.open(desktop, []);
  await window.shows("Try the demo");
  expect(await window.evaluate("() => getComputedStyle(document.body).backgroundColor")).toBe("rgb(13, 14, 17)");
});

test.each(["Ctrl+C", "closing the window"])("serve opens the window, and %s closes every listener", async (ending) => {
  const desktop = await Desktop.start();
  const bank = Project.copy();
  const serve = bank.start(["serve", "--actor", "teller", "--json"], { env: desktop.env });
  const { endpoints, apps } = JSON.parse(await serve.line());
  await desktop.window();
  const urls = [...Object.values<any>(endpoints), ...apps].map(({ url }) => new URL(url).origin);
  expect(await Promise.all(urls.map(reach))).toEqual(Array(5).fill("open"));

  if (ending === "Ctrl+C") serve.child.kill("SIGINT");
  else await desktop.closeWindow();
  const { code, stdout } = await serve.finished;
  expect([code, JSON.parse(stdout.trim().split("\n").at(-1)!).status]).toEqual([0, "stopped"]);
  expect(await Promise.all(urls.map(reach))).toEqual(Array(5).fill("ECONNREFUSED"));
  expect(bank.exists(".firedrill/running.json")).toBe(false);
  await expect(desktop.xdotool("search", "--name", "Firedrill")).rejects.toThrow();
});
