import { rmSync } from "node:fs";
import axe from "axe-core";
import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";
import { beforeAll, expect } from "vitest";
import { CHROMIUM_FLAGS, chromiumPath, newPage } from "../support/browser.ts";
import { defer, type Listeners, type Project, type World } from "../support/index.ts";

/** The browser finds it on loopback, and takes it for another machine. */
export const REMOTE_NAME = "inspector.test";

let browser: Browser;

/** Call once at the top of a test file. */
export function useChromium(): void {
  beforeAll(async () => {
    const toLoopback = ["--no-proxy-server", `--host-resolver-rules=MAP ${REMOTE_NAME} 127.0.0.1`];
    browser = await chromium.launch({ executablePath: chromiumPath(), args: [...CHROMIUM_FLAGS, ...toLoopback] });
    defer(() => browser.close());
  });
}

/** A page in a context of its own, where whatever the inspector's policy blocks fails the test. */
export async function blankPage(options: BrowserContextOptions): Promise<Page> {
  const page = await newPage(browser, { reducedMotion: "reduce", ...options });
  await page.context().addInitScript(() => {
    document.addEventListener("securitypolicyviolation", (event) => {
      if (document.querySelector("#root")) throw new Error(`The policy blocked ${event.blockedURI}`);
    });
  });
  return page;
}

/** The built inspector in Chromium, whichever its host. */
export abstract class Screen {
  page!: Page;
  project!: Project;
  /** The test's own way to the world, as its operator. */
  world!: World;
  agent!: Listeners;

  abstract palette(): Promise<void>;
  abstract clipboard(): Promise<string>;
  abstract emptyClipboard(): Promise<void>;

  /** Runs the palette's best match. */
  async command(words: string): Promise<void> {
    await this.palette();
    await this.page.getByRole("combobox", { name: "Command" }).fill(words);
    await this.page.keyboard.press("Enter");
  }

  go(view: string): Promise<void> {
    return this.press(view, this.page.getByRole("navigation", { name: "Views" }));
  }

  press(name: string | RegExp, within: Locator | Page = this.page): Promise<void> {
    return within.getByRole("button", { name, exact: true }).click();
  }

  tab(name: string): Promise<void> {
    return this.page.getByRole("tab", { name, exact: true }).click();
  }

  region(name: string): Locator {
    return this.page.getByRole("region", { name, exact: true });
  }

  get dialog(): Locator {
    return this.page.getByRole("dialog");
  }

  get pane(): Locator {
    return this.page.getByRole("complementary");
  }

  /** The rows in view, without the heading. */
  get rows(): Locator {
    return this.page.locator("[role=row][aria-selected]");
  }

  /** A pattern may span cells. A text may not, or a duration could complete its neighbour's text by chance. */
  row(hasText: string | RegExp): Locator {
    if (hasText instanceof RegExp) return this.rows.filter({ hasText });
    return this.rows.filter({ has: this.page.locator("[role=gridcell]", { hasText }) });
  }

  /** The branches in view. */
  get branches(): Locator {
    return this.page.getByRole("treeitem");
  }

  branch(name: string): Locator {
    return this.branches.filter({ has: this.page.locator(".branch-name").getByText(name, { exact: true }) });
  }

  /** Clicks the branch, and waits until it is the current one. */
  async switchTo(name: string): Promise<void> {
    await this.branch(name).locator(".branch-name").click();
    await this.shows("current", this.branch(name));
  }

  /** One column of the rows in view. */
  column(index: number): Promise<string[]> {
    return this.rows.locator(`> :nth-child(${index + 1})`).allTextContents();
  }

  /** Waits until the text is somewhere in `within`. */
  async shows(text: string | RegExp, within: Locator = this.page.locator("body")): Promise<void> {
    await expect.poll(() => within.textContent()).toMatch(text);
  }

  /** Presses a button, and resolves to what it put on the clipboard. */
  async copy(name: string, within?: Locator): Promise<string> {
    await this.emptyClipboard();
    await this.press(name, within);
    await expect.poll(() => this.clipboard()).not.toBe("");
    return this.clipboard();
  }

  async write(editor: string, value: unknown): Promise<void> {
    await this.page
      .getByRole("textbox", { name: editor })
      .fill(typeof value === "string" ? value : JSON.stringify(value));
  }

  /** A transfer by the teller over HTTP. */
  pay(cents: number, key = `key-${cents}`, more: object = {}): Promise<any> {
    return this.agent.call("bank.transfers.create", { from: "ada", to: "bo", cents, ...more }, key);
  }

  /** In the source, with the drills that name it left out. */
  renameAuditor(): void {
    for (const folder of ["drills", "suites"]) rmSync(this.project.path(`firedrill/${folder}`), { recursive: true });
    this.project.edit("firedrill/world.yaml", "id: auditor", "id: examiner");
  }

  async cents(account: string): Promise<number | undefined> {
    return (await this.world.rows("bank", "accounts"))[account]?.cents;
  }

  /** Serious and critical findings of axe on what is shown now. */
  async accessibilityFindings(): Promise<string[]> {
    if (!(await this.page.evaluate("'axe' in window"))) await this.page.evaluate(axe.source);
    const { violations }: axe.AxeResults = await this.page.evaluate(
      "axe.run({ resultTypes: ['violations'], preload: false })",
    );
    return violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
  }
}
