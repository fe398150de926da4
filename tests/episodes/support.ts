import { readdirSync } from "node:fs";
import { WebSocket } from "undici";
import type { Episode, GymInfo, Methods } from "../../sdk/typescript/src/generated/control.ts";
import { cents, Drills, is } from "../drills/support.ts";
import { Control, type ControlFailure, defer, type Project, type StartOptions, send } from "../support/index.ts";

type Method = keyof Methods;
type Params<M extends Method, Given extends string> = Omit<Methods[M]["params"], Given>;

/** The bank's operations, by their portable names. */
export const PAY = "bank_transfers_create";
export const LOOK = "GetAccount_v2";
export const payment = (cents: number) => ({ from: "ada", to: "bo", cents });

/** The drill `pay` wants Bo to be paid 100 cents. Its assertion's id must never reach the agent. */
export const payDrill = () =>
  new Drills().drill("pay", { task: { instruction: "Pay Bo." }, assertions: [cents("hidden-paid", "bo", is(150))] });

/** What only the operator may read. */
export const SECRETS = /hidden-|assertion|reward|verdict|score/i;

export const filesOf = (project: Project) => readdirSync(project.root, { recursive: true }).sort();

/** The failure of a request that must be refused. */
export const refusal = (request: Promise<unknown>): Promise<ControlFailure> =>
  request.then(
    (result) => Promise.reject(new Error(`not refused: ${JSON.stringify(result)}`)),
    (error) => error,
  );

export class Gym {
  private constructor(
    readonly control: Control,
    readonly info: GymInfo,
  ) {}

  static async open(project: Project, options: Params<"gym.open", "root"> = {}, control = new Control()) {
    return new Gym(control, await control.request("gym.open", { root: project.root, ...options }));
  }

  request<M extends Method>(method: M, params?: Params<M, "gymId">): Promise<Methods[M]["result"]> {
    return this.control.request(method, { gymId: this.info.gymId, ...params } as Methods[M]["params"]);
  }

  async start(drill: string, options: Params<"episode.start", "gymId" | "drill"> = {}): Promise<Played> {
    return new Played(this.control, await this.request("episode.start", { drill, ...options }));
  }

  /** How many episodes are live. Asking keeps none of them alive. */
  async live(): Promise<number> {
    return (await this.request("gym.episodes")).live;
  }
}

/** An episode, as its operator sees it. `info` is how it began. */
export class Played {
  constructor(
    readonly control: Control,
    readonly info: Episode,
  ) {}

  request<M extends Method>(method: M, params?: Params<M, "episodeId">): Promise<Methods[M]["result"]> {
    return this.control.request(method, { episodeId: this.info.episodeId, ...params } as Methods[M]["params"]);
  }

  call(name: string, args: any = {}, idempotencyKey?: string): Promise<any> {
    return this.request("episode.call", { name, arguments: args, idempotencyKey });
  }

  pay(cents: number): Promise<any> {
    return this.call(PAY, payment(cents));
  }

  async centsOfBo(): Promise<number> {
    return (await this.call(LOOK, { id: "bo" })).value.cents;
  }

  async fork(): Promise<Played> {
    return new Played(this.control, await this.request("episode.fork"));
  }
}

/** One JSON-RPC request to an MCP endpoint. */
export const rpc = (url: string, token: string | undefined, method: string, params: object = {}) =>
  send("POST", url, { token, body: { jsonrpc: "2.0", id: 1, method, params } });

/** `firedrill gym --json ...args`, once it is ready. */
export async function serveGym(project: Project, args: string[] = [], options: StartOptions = {}) {
  const process = project.start(["gym", "--json", ...args], options);
  const ready = JSON.parse(await process.line());
  if (ready.status !== "ready") throw new Error(`gym did not start: ${JSON.stringify(ready)}`);
  return { process, ready, url: ready.url as string };
}

/** A session of OpenEnv's protocol. */
export class Session {
  /** Resolves to the close code. */
  readonly closed: Promise<number>;
  #replies: string[] = [];
  #wake = () => {};

  private constructor(readonly socket: WebSocket) {
    this.closed = new Promise((resolve) => socket.addEventListener("close", ({ code }) => resolve(code)));
    socket.addEventListener("message", ({ data }) => {
      this.#replies.push(data);
      this.#wake();
    });
    defer(() => socket.close());
  }

  static async open(url: string, headers: Record<string, string> = {}, query = ""): Promise<Session> {
    const session = new Session(new WebSocket(`${url.replace("http", "ws")}/ws${query}`, { headers }));
    await new Promise((resolve, reject) => {
      session.socket.addEventListener("open", resolve);
      session.socket.addEventListener("error", () => reject(new Error(`could not connect to ${url}`)));
    });
    return session;
  }

  /** The next reply, or `{closed: CODE}`. */
  async next(): Promise<any> {
    if (this.#replies.length === 0) {
      await Promise.race([this.closed, new Promise<void>((resolve) => (this.#wake = resolve))]);
    }
    const reply = this.#replies.shift();
    return reply === undefined ? { closed: await this.closed } : JSON.parse(reply);
  }

  /** Text and bytes are sent as they are, anything else as JSON. */
  ask(message: unknown): Promise<any> {
    const isVerbatim = typeof message === "string" || message instanceof Uint8Array;
    this.socket.send(isVerbatim ? message : JSON.stringify(message));
    return this.next();
  }

  /** The `data` of a reply that must be no error. */
  async data(type: string, data?: object): Promise<any> {
    const reply = await this.ask({ type, data });
    if (!reply.data || reply.type === "error") throw new Error(`${type} failed: ${JSON.stringify(reply)}`);
    return reply.data;
  }

  reset(options: object = { drill: "pay" }): Promise<any> {
    return this.data("reset", options);
  }

  call(name: string, args: object = {}): Promise<any> {
    return this.data("step", { type: "call_tool", tool_name: name, arguments: args });
  }

  async toolNames(): Promise<string[]> {
    return (await this.data("step", { type: "list_tools" })).observation.tools.map(({ name }: any) => name);
  }
}
