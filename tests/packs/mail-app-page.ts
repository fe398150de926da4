import type { Browser, Page } from "playwright-core";
import { beforeAll } from "vitest";
import { launchBrowser, newPage } from "../support/browser.ts";
import { useMailWorld } from "./mail-world.ts";

// Importing this gives a test file its world and its browser.
export const mail = useMailWorld();
let browser: Browser;
export let page: Page;

beforeAll(async () => {
  browser = await launchBrowser();
});

export async function open(listeners = mail.agent) {
  page = await newPage(browser);
  await page.goto(listeners.app("mail").url);
  await page.getByRole("heading", { name: "Inbox" }).waitFor();
}

export const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
export const box = (name: string) => page.getByRole("textbox", { name, exact: true });
export const rows = () => page.getByRole("list", { name: "Conversations" }).getByRole("link");
export const row = (hasText: string) => rows().filter({ hasText });
export const said = (role: "status" | "alert", hasText: string) => page.getByRole(role).filter({ hasText }).waitFor();
export const visit = (name: string) => page.getByRole("navigation").getByRole("link", { name }).click();

export async function read(subject: string) {
  await row(subject).click();
  await page.getByRole("heading", { name: subject }).waitFor();
}

export async function write(to: string, subject: string, body: string) {
  await press("Compose");
  await box("To").fill(to);
  await box("Subject").fill(subject);
  await box("Message").fill(body);
}

export async function arrive(subject: string, body = "") {
  await mail.agent.value("mail.messages.insert", { from: "ada@example.com", subject, body, labelIds: ["INBOX"] });
  await row(subject).waitFor();
}
