import { join } from "node:path";
import type { BrowserContextOptions } from "playwright-core";
import { Control, ControlFailure, Listeners, Project, REPO, World } from "../support/index.ts";
import { blankPage, Screen } from "./screen.ts";

const ORIGIN = "http://window.localhost";

type Options = BrowserContextOptions & { project?: Project | null; actorId?: string | null };

/** For what only the window has. Tauri's IPC and the shell are played here, before a real `firedrill control`. */
export class FakeWindow extends Screen {
  readonly control = new Control();
  /** What the page asked of the shell, by command. */
  readonly asked: Record<string, any[]> = {};
  /** What the shell answers. Tests replace these. */
  readonly shell: Record<string, (args: any) => unknown> = { recent_projects: () => [] };

  /** By default: the bank, listening as its teller. A null project starts at the welcome screen. */
  static async open({ project = Project.copy(), actorId = "teller", ...context }: Options = {}): Promise<FakeWindow> {
    const ui = new FakeWindow();
    const launch = { root: project?.root ?? null, world: null as unknown, error: null };
    if (project) {
      ui.project = project;
      try {
        ui.world = await ui.control.open(project.root, { keep: true, watch: true });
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
    const page = await blankPage(context);
    this.page = page;
    await page.route(`${ORIGIN}/**`, (route) =>
      route.fulfill({ path: join(REPO, "inspector-ui/dist", new URL(route.request().url()).pathname) }),
    );
    await page.exposeFunction("askShell", (command: string, args: any) =>
      this.#answer(command, args).then(
        (result) => ({ result }),
        (error) => ({ error: error.data ?? error.message }),
      ),
    );
    await page.addInitScript(() => {
      const self = Object.assign(window as any, { isTauri: true, shellEvents: {} });
      self.__TAURI_INTERNALS__ = {
        transformCallback: (handler: unknown) => handler,
        async invoke(command: string, args: any) {
          if (command === "plugin:event|listen") return Object.assign(self.shellEvents, { [args.event]: args.handler });
          const { result, error } = await self.askShell(command, JSON.parse(JSON.stringify(args)));
          if (error) throw error;
          return result;
        },
      };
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
    const result: any = await this.control.request(args.method, args.params);
    if (args.method === "world.open") this.world = new World(this.control, result);
    if (args.method === "world.listen") this.agent = new Listeners(result);
    return result;
  }

  #emit(event: string, payload: unknown): Promise<void> {
    return this.page.evaluate(
      ([name, payload]: any) => (window as any).shellEvents[name]?.({ payload }),
      [event, payload],
    );
  }

  /** Chooses an item of the native menus. */
  menu(item: string): Promise<void> {
    return this.#emit("menu", item);
  }

  palette(): Promise<void> {
    return this.menu("palette");
  }

  async clipboard(): Promise<string> {
    return this.asked.copy_text?.at(-1)?.text ?? "";
  }

  async emptyClipboard(): Promise<void> {
    this.asked.copy_text = [];
  }
}
