import { rmSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { beforeAll, expect } from "vitest";
import type { OpenParams } from "../../sdk/typescript/src/generated/control.ts";
import { launchBrowser, newPage } from "../support/browser.ts";
import { Control, ControlFailure, Listeners, Project, REPO, World } from "../support/index.ts";

const ORIGIN = "http://inspector.localhost";
const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self'";

type Options = BrowserContextOptions &
  Pick<OpenParams, "scenario" | "callbacks"> & { project?: Project | null; actorId?: string | null };

let browser: Browser;

/** Call once at the top of a test file. */
export function useChromium(): void {
  beforeAll(async () => {
    browser = await launchBrowser();
  });
}

/** The built inspector in Chromium. Its control calls reach a real `firedrill control`; the shell is played here. */
export class Inspector {
  readonly control = new Control();
  /** What the page asked of the shell, by command. */
  readonly asked: Record<string, any[]> = {};
  /** How many of the page's requests the core has answered or refused, by method. */
  readonly answered: Record<string, number> = {};
  /** What the shell answers. Tests replace these. */
  readonly shell: Record<string, (args: any) => unknown> = { recent_projects: () => [] };
  page!: Page;
  project!: Project;
  world!: World;
  agent!: Listeners;

  /** By default: the bank, listening as its teller. A null project starts at the welcome screen. */
  static async open(options: Options = {}): Promise<Inspector> {
    const { project = Project.copy(), actorId = "teller", scenario, callbacks, ...context } = options;
    const ui = new Inspector();
    const launch = { root: project?.root ?? null, world: null as unknown, error: null };
    if (project) {
      ui.project = project;
      try {
        ui.world = await ui.control.open(project.root, { scenario, callbacks, keep: true, watch: true });
        if (actorId) ui.agent = await ui.world.listen(actorId, { publish: true });
        launch.world = ui.world.info;
      } catch (error) {
        if (!(error instanceof ControlFailure)) throw error;
        launch.error = error.data;
      }
    }
    ui.shell.launch = () => launch;
    await ui.#load(context);
    return ui;
  }

  async #load(context: BrowserContextOptions): Promise<void> {
    const page = await newPage(browser, { reducedMotion: "reduce", ...context });
    this.page = page;
    await page.route(`${ORIGIN}/**`, (route) => {
      const path = join(REPO, "inspector-ui/dist", new URL(route.request().url()).pathname);
      return route.fulfill({ path, headers: { "content-security-policy": POLICY } });
    });
    await page.exposeFunction("askShell", (command: string, args: any) =>
      this.#answer(command, args).then(
        (result) => ({ result }),
        (error) => ({ error: error.data ?? error.message }),
      ),
    );
    await page.addInitScript(() => {
      const self = window as any;
      self.shellEvents = {};
      self.firedrillHost = {
        listen: async (event: string, handler: unknown) => Object.assign(self.shellEvents, { [event]: handler }),
        async invoke(command: string, args: unknown) {
          const { result, error } = await self.askShell(command, JSON.parse(JSON.stringify(args ?? {})));
          if (error) throw error;
          return result;
        },
      };
      document.addEventListener("securitypolicyviolation", (event) => {
        throw new Error(`The policy blocked ${event.blockedURI}`);
      });
    });
    // A notification may arrive after the page has closed.
    this.control.onNotification((notification) => void this.#emit("control", notification).catch(() => {}));
    await page.goto(`${ORIGIN}/index.html`);
    await page.getByRole("main").waitFor();
  }

  async #answer(command: string, args: any): Promise<unknown> {
    if (command !== "control") {
      this.asked[command] = [...(this.asked[command] ?? []), args];
      return (await this.shell[command]?.(args)) ?? null;
    }
    const result: any = await this.control.request(args.method, args.params).finally(() => {
      this.answered[args.method] = (this.answered[args.method] ?? 0) + 1;
    });
    if (args.method === "world.open") this.world = new World(this.control, result);
    if (args.method === "world.listen") this.agent = new Listeners(result);
    return result;
  }

  #emit(event: string, payload: unknown): Promise<void> {
    return this.page.evaluate(([name, value]: any) => (window as any).shellEvents[name]?.(value), [event, payload]);
  }

  /** Chooses an item of the native menus. */
  menu(item: string): Promise<void> {
    return this.#emit("menu", item);
  }

  /** Runs the palette's best match. */
  async command(words: string): Promise<void> {
    await this.menu("palette");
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

  row(hasText: string | RegExp): Locator {
    return this.rows.filter({ hasText });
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
    const before = this.asked.copy_text?.length ?? 0;
    await this.press(name, within);
    await expect.poll(() => this.asked.copy_text?.length).toBe(before + 1);
    return this.asked.copy_text[before].text;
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
