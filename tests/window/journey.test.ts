import { expect, test } from "vitest";
import { SECOND_THOUGHTS, startTeller } from "../inspector/talking.ts";
import { launchBrowser, newPage } from "../support/browser.ts";
import { Project } from "../support/index.ts";
import { connectMcp, resultJson } from "../support/mcp.ts";
import { Desktop, until } from "./desktop.ts";
import { AppWindow } from "./driver.ts";

const SUBJECT = "Grüße from the window";

test("a message sent in the app shows in the window and to an MCP client, until Reset", {
  timeout: 180_000,
}, async () => {
  const desktop = await Desktop.start();
  const demo = await Project.init("--template", "support-desk");
  const window = await AppWindow.open(desktop, ["--root", demo.root, "--actor", "agent"]);
  await window.shows("No activity yet");
  await desktop.window("Larkspur.*Firedrill|Firedrill.*Larkspur");

  await window.press("Tools", "Views");
  await window.press("Open app", "Mail");
  const tab = await newPage(await launchBrowser());
  await tab.goto(await until("the link", () => desktop.links()[0]));
  const sendMessage = async (subject: string) => {
    await tab.getByRole("button", { name: "Compose", exact: true }).click();
    await tab.getByRole("textbox", { name: "To", exact: true }).fill("maya.okafor@example.com");
    await tab.getByRole("textbox", { name: "Subject", exact: true }).fill(subject);
    await tab.getByRole("textbox", { name: "Message", exact: true }).fill("Hello.");
    await tab.getByRole("button", { name: "Send", exact: true }).click();
  };
  await desktop.keys("ctrl+1");
  await sendMessage(SUBJECT);
  await window.selectRow(".send");
  await window.shows(/Way inApp.*Actoragent.*Row changes.*mail\.messages/, "aside");
  await desktop.keys("ctrl+2");
  await window.click('//button[contains(., "All changes")]');
  await window.selectRow("mail.messages");
  await window.shows(SUBJECT, "aside");

  await desktop.keys("ctrl+4");
  await window.shows("MAIL_MCP_TOKEN");
  expect(await window.text()).not.toContain("fdt_");
  await window.press("Copy", "Mail over MCP");
  const recipe = await until("the recipe", () => desktop.clipboard());
  const client = await connectMcp({
    FIREDRILL_MCP_URL: recipe.match(/http:[\w/.:]+/)![0],
    FIREDRILL_MCP_TOKEN: recipe.match(/fdt_\w+/)![0],
  });
  const found = async (subject: string) => {
    const result = await client.callTool({ name: "mail_search_messages", arguments: { q: `subject:"${subject}"` } });
    return resultJson(result).messages.length;
  };
  expect(await found(SUBJECT)).toBe(1);
  await tab.getByRole("navigation").getByRole("link", { name: "Sent" }).click();
  await tab.getByText(SUBJECT).first().waitFor();

  await desktop.keys("ctrl+shift+r");
  await window.shows("The world is back at its baseline.");
  expect(await found(SUBJECT)).toBe(0);
  await tab.getByText(SUBJECT).first().waitFor({ state: "detached" });
  await sendMessage("After the reset");
  await expect.poll(() => found("After the reset")).toBe(1);
});

test("what the sample agent did is saved as a drill, which then passes", async () => {
  const desktop = await Desktop.start();
  const demo = await Project.init("--template", "support-desk");
  const window = await AppWindow.open(desktop, ["--root", demo.root, "--actor", "agent"]);
  await window.press("Run the sample agent");
  await window.shows("The scripted sample agent has finished.");
  await window.press("Save as drill");
  await window.shows(/sample \(script\).*What the agent must call/, "dialog");
  await window.type(..."mine", "Tab", "Tab", "Tab", ..."Refund", "Escape");
  await window.shows("Discard what you typed?", "dialog");
  await window.press("Keep editing");
  await window.press("Save", "Save as drill");
  await window.press("Show drills");
  await window.press("Run mine");
  await window.shows("1 of 1 drill passed");
});

test("a regressed run is set beside a good one, and leads to the model's words", async () => {
  const { project, record } = await startTeller();
  await record(["careful"]);
  await record(["hasty"]);
  const window = await AppWindow.open(await Desktop.start(), ["--root", project.root, "--actor", "teller"]);
  await window.press("Drills", "Views");
  await window.click('//*[@role="toolbar"]/button[2]');
  await window.press("Compare runs");
  await window.press("Side by side");
  await window.shows(SECOND_THOUGHTS, ".step");
  await window.click('//*[@aria-label="The selected step"]//button[starts-with(., "Show #")]');
  await window.shows(/Said.*send it again.*Messages sent/, "aside");
});
