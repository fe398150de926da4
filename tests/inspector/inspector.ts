import type { BrowserContextOptions, Page } from "playwright-core";
import { type Control, ControlFailure, Listeners, Project, type Reply, send, World } from "../support/index.ts";
import type { Env } from "../support/process.ts";
import { blankPage, Screen } from "./screen.ts";

export { useChromium } from "./screen.ts";

type ServeOptions = { project?: Project; actorId?: string | null; scenario?: string; flags?: string[]; env?: Env };

/** A running `firedrill serve --web`, or `firedrill gym --web`. */
export class Session {
  readonly origin: string;
  readonly token: string;

  private constructor(
    readonly project: Project,
    readonly link: string,
    readonly stop: () => Promise<unknown>,
  ) {
    const { origin, hash } = new URL(link);
    this.origin = origin;
    this.token = hash.replace("#token=", "");
  }

  /** By default: the bank, listening as its teller. */
  static async start({ project = Project.copy(), actorId = "teller", scenario, flags = [], env }: ServeOptions = {}) {
    const chosen = [...(actorId ? ["--actor", actorId] : []), ...(scenario ? ["--scenario", scenario] : [])];
    return Session.#run(project, ["serve", "--web", "--no-open", "--json", ...chosen, ...flags], env);
  }

  static gym(project: Project, flags: string[] = [], env?: Env): Promise<Session> {
    return Session.#run(project, ["gym", "--web", "--json", ...flags], env);
  }

  static async #run(project: Project, command: string[], env?: Env): Promise<Session> {
    const serve = project.start(command, { env });
    const ready = JSON.parse(await serve.line());
    if (!ready.inspectorUrl) throw new Error(`${command[0]} did not start: ${JSON.stringify(ready)}`);
    return new Session(project, ready.inspectorUrl, () => serve.stop());
  }

  post(name: string, body: object, headers?: Record<string, string>): Promise<Reply> {
    return send("POST", `${this.origin}/api/${name}`, { token: this.token, body, headers });
  }

  /** As `Control.request`, without `root`. */
  async request(method: string, params: object = {}): Promise<any> {
    const { result, error } = (await this.post("control", { method, params })).json;
    if (error) throw new ControlFailure(method, { message: error.message, data: error });
    return result;
  }

  async world(): Promise<World> {
    return new World(this as unknown as Control, (await this.post("launch", {})).json.result.world);
  }
}

/** A tab on a session. */
export class Inspector extends Screen {
  /** How many of the page's requests the core has answered or refused, by method. */
  readonly answered: Record<string, number> = {};

  private constructor(
    readonly session: Session,
    page: Page,
  ) {
    super();
    this.page = page;
    this.project = session.project;
    page.on("requestfinished", (request) => {
      const method = request.url().endsWith("/api/control") && request.postDataJSON().method;
      if (method) this.answered[method] = (this.answered[method] ?? 0) + 1;
    });
  }

  static async open(options: ServeOptions & BrowserContextOptions = {}): Promise<Inspector> {
    const { project, actorId, scenario, flags, env, ...context } = options;
    return Inspector.on(await Session.start({ project, actorId, scenario, flags, env }), context);
  }

  static async on(session: Session, context: BrowserContextOptions = {}, link = session.link): Promise<Inspector> {
    const page = await blankPage({ permissions: ["clipboard-read", "clipboard-write"], ...context });
    return new Inspector(session, page).#load(link);
  }

  /** Another tab of the same browser. */
  async newTab(): Promise<Inspector> {
    return new Inspector(this.session, await this.page.context().newPage()).#load(this.session.link);
  }

  async #load(link: string): Promise<this> {
    await this.follow();
    await this.page.goto(link);
    await this.page.getByRole("main").waitFor();
    return this;
  }

  /** Points `world` at the session's present world, and `agent` at its newest listeners. */
  async follow(): Promise<void> {
    this.world = await this.session.world();
    const newest = (await this.world.request("world.bindings")).bindings.at(-1);
    if (newest) this.agent = new Listeners(newest);
  }

  /** Presses a button, and resolves to the tab that it opens. */
  async opens(name: string): Promise<Page> {
    const [tab] = await Promise.all([this.page.context().waitForEvent("page"), this.press(name)]);
    await tab.waitForLoadState();
    return tab;
  }

  palette(): Promise<void> {
    return this.page.keyboard.press("ControlOrMeta+k");
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  emptyClipboard(): Promise<void> {
    return this.page.evaluate(() => navigator.clipboard.writeText(""));
  }
}
