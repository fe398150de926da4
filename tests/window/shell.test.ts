// What only the desktop shell does: file pickers, the clipboard, native menus, recent projects and launch flags.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Project, REPO, run, send, startReceiver } from "../support/index.ts";
import { Desktop, until } from "./desktop.ts";
import { AppWindow, freePort } from "./driver.ts";

async function openBank(bank = Project.copy()) {
  const desktop = await Desktop.start();
  // File pickers start in the home folder.
  desktop.env.HOME = desktop.home;
  const window = await AppWindow.open(desktop, ["--root", bank.root, "--actor", "teller"]);
  await window.shows("Listening as teller");
  return { desktop, bank, window };
}

function pay(bank: Project, cents: number) {
  const input = JSON.stringify({ from: "ada", to: "bo", cents });
  return bank.run(["world", "call", "bank", "transfers.create", "--input", input, "--idempotency-key", `key-${cents}`]);
}

async function output(command: string, args: string[]) {
  const { code, stdout, stderr } = await run(command, args, { cwd: REPO, env: { no_proxy: "*" } });
  expect(code, stderr).toBe(0);
  return stdout;
}

test("Export writes the listed entries where the system's picker says", async () => {
  const { desktop, bank, window } = await openBank();
  await pay(bank, 100);
  await bank.run(["world", "call", "bank", "accounts.list"]);
  await window.shows("2 entries");
  await window.press("Changed state");
  await window.shows("1 entry");
  await window.press("Export");
  const picker = await desktop.window("Save");
  const path = join(desktop.home, "small-bank-activity.jsonl");
  await until("the file", async () => {
    await desktop.xdotool("windowfocus", picker, "key", "--delay", "300", "alt+Home", "alt+s").catch(() => {});
    return existsSync(path);
  });
  await window.shows(`Exported 1 entry to ${path}`);
  expect(JSON.parse(readFileSync(path, "utf8"))).toMatchObject({ seq: 1, detail: { arguments: { cents: 100 } } });
});

test("a call's curl command and the SDK snippets run from the system's clipboard", async () => {
  const { desktop, bank, window } = await openBank();
  async function copy(button: string, within: string, mark: string) {
    await window.press(button, within);
    return until(`${mark} on the clipboard`, async () => {
      const text = await desktop.clipboard();
      return text.includes(mark) ? text : undefined;
    });
  }
  await bank.run(["world", "call", "bank", "accounts.get", "--input", '{"id":"zoë"}']);
  await window.selectRow("accounts.get");
  expect(await output("sh", ["-c", await copy("Copy as curl", "Entry", "curl")])).toContain('"owner":"Zoë"');

  await desktop.keys("ctrl+4");
  const programs = [
    ["TypeScript", "new Client", "node", "--input-type=module", "-e"],
    ["Python", "asyncio", join(REPO, ".venv/bin/python"), "-c"],
  ];
  for (const [tab, mark, command, ...args] of programs) {
    await window.press(tab);
    expect(await output(command, [...args, await copy("Copy", "Connect a client", mark)])).toContain(
      "bank_accounts_list\n",
    );
  }
});

test("the native World, View and File menus act on the open project", async () => {
  const { desktop, bank, window } = await openBank();
  await pay(bank, 100);
  await window.shows("1 entry");
  await desktop.keys("alt+w", "r");
  await window.shows("No activity yet");
  await desktop.keys("alt+w", "u");
  await window.shows("bank.transfers.create");
  await desktop.keys("alt+w", "s");
  await window.shows("This project has no sample agent.");
  bank.edit("firedrill/world.yaml", "actors:\n", "actors:\n  - { id: examiner, grants: [] }\n");
  await desktop.keys("alt+w", "l");
  await window.shows("Reloaded.");
  await desktop.keys("alt+v", "End", "Return");
  await window.shows("examiner", '[aria-label="Actors"]');

  await window.press("Save as scenario");
  await window.shows("Not saved", "dialog");
  await window.type(..."paid", "Escape");
  await window.press("Keep editing");
  expect(await window.evaluate("() => document.querySelector('dialog input').value")).toBe("paid");
  await desktop.keys("alt+f", "c");
  await window.press("Discard");
  await window.shows("Try the demo");
  await until("the listeners to close", () => !bank.exists(".firedrill/running.json"));
});

test("recent projects come newest first, leave out one that is gone, and open with a click", async () => {
  const desktop = await Desktop.start();
  const [older, gone, newer] = [Project.copy(), Project.copy(), Project.copy()];
  for (const { root } of [older, gone, newer]) {
    const window = await AppWindow.open(desktop, ["--root", root, "--actor", "teller"]);
    await window.shows("Listening as teller");
    await until("the list to be written", () =>
      window.evaluate(
        "(root) => __TAURI_INTERNALS__.invoke('recent_projects').then((list) => list[0].root === root)",
        root,
      ),
    );
    await desktop.closeWindow();
    await desktop.noWindow();
  }
  rmSync(gone.root, { recursive: true });

  const window = await AppWindow.open(desktop, []);
  await window.shows(older.root, '[aria-label="Recent projects"]');
  const roots =
    "() => [...document.querySelectorAll('[aria-label=\"Recent projects\"] button')].map((each) => each.title)";
  expect(await window.evaluate(roots)).toEqual([newer.root, older.root]);
  await window.click(`//button[@title="${older.root}"]`);
  await window.press("Start listening");
  await window.shows("Listening as teller");
  expect((await pay(older, 1)).code).toBe(0);
});

test("Resume keeps the callback receiver and the fixed port from the command line", async () => {
  const demo = await Project.init("--template", "support-desk");
  const addCustomer = (name: string) =>
    demo.run(["world", "call", "payments", "customers.create", "--input", JSON.stringify({ name })]);
  const earlier = await demo.serve(["--actor", "agent"]);
  expect((await addCustomer("Before")).code).toBe(0);
  await earlier.stop();

  const [desktop, receiver, port] = await Promise.all([Desktop.start(), startReceiver(), freePort()]);
  desktop.env.HOOK_SECRET = "made-up";
  const flags = ["--port", String(port), "--callback-receiver", `payments=${receiver.origin}`];
  const window = await AppWindow.open(desktop, [
    ...["--root", demo.root, "--actor", "agent", "--callback-secret-env", "payments=HOOK_SECRET"],
    ...flags,
  ]);
  await window.shows("can be resumed");
  await window.press("Resume");
  await window.shows(/customers\.create.*Listening as agent/);
  expect((await send("GET", `http://127.0.0.1:${port}/health`)).status).toBe(200);
  await addCustomer("After");
  await until("the callback", () => receiver.deliveries.some(({ text }) => text.includes("After")));
});

test("half an emoji in a search reaches the core as U+FFFD", async () => {
  const { bank, window } = await openBank();
  for (const id of ["ada", "half \ufffd"]) {
    await bank.run(["world", "call", "bank", "accounts.get", "--input", JSON.stringify({ id })]);
  }
  await window.shows("2 entries");
  // No keyboard can type it, and React hears only of a value that is set past its own setter.
  await window.evaluate(`() => {
    const input = document.querySelector("input[type=search]");
    Reflect.set(HTMLInputElement.prototype, "value", "half " + String.fromCharCode(0xd83d), input);
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }`);
  await window.shows("1 entry");
});
