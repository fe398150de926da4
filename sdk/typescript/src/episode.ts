import { resolve } from "node:path";
import { type Binding, toBinding } from "./binding.ts";
import { type Control, FiredrillError, type Method, type Params, type Result } from "./control.ts";
import type { Grade, JsonValue, RunResult, ToolFormat } from "./generated/control.ts";

type EpisodeParams<M extends Method> = Omit<Params<M>, "episodeId">;
type EpisodeInfo = Result<"episode.start">;

type ObjectSchema = {
  type: "object";
  properties?: Record<string, object>;
  required?: string[];
  [keyword: string]: unknown;
};
type FunctionTool = { name: string; description: string; parameters: ObjectSchema };

/** A tool in each format, as that vendor's client takes it. */
export type EpisodeTools = {
  openai: { type: "function"; function: FunctionTool };
  "openai-responses": FunctionTool & { type: "function"; strict: false };
  anthropic: { name: string; description: string; input_schema: ObjectSchema };
  mcp: { name: string; description: string; inputSchema: ObjectSchema };
};

export type EpisodeCallResult = Result<"episode.call">;
export type TrajectoryStep = Result<"episode.trajectory">["steps"][number];

/** `url` and `token` are for an MCP client. `binding` has HTTP and the command line too. */
export type EpisodeEndpoint = { url: string; token: string; binding: Binding };

/** One world of a drill, whose agent is the caller. Give a model its instruction, tools and results, never this. */
export class Episode {
  readonly id: string;
  readonly drillId: string;
  readonly scenario: string | null;
  readonly seed: string;
  readonly forkOf: string | null;
  readonly #control: Control;
  #latest: EpisodeInfo;

  /** @internal */
  constructor(control: Control, info: EpisodeInfo) {
    this.#control = control;
    this.#latest = info;
    this.id = info.episodeId;
    this.drillId = info.drillId;
    this.scenario = info.scenario;
    this.seed = info.seed;
    this.forkOf = info.forkOf;
  }

  get done(): boolean {
    return this.#latest.done;
  }

  /** Of the open turn, as are `input`, `actorId`, `interactionId` and `turn`. They are null once it is done. */
  get instruction(): string | null {
    return this.#latest.instruction;
  }

  get input(): JsonValue {
    return this.#latest.input;
  }

  get actorId(): string | null {
    return this.#latest.actorId;
  }

  get interactionId(): string | null {
    return this.#latest.interactionId;
  }

  get turn(): number | null {
    return this.#latest.turn;
  }

  /** What this turn's actor is granted. The default format is that of OpenAI's Chat Completions. */
  async tools<Format extends ToolFormat = "openai">(format?: Format): Promise<EpisodeTools[Format][]> {
    const { tools } = await this.#request("episode.tools", { format });
    return tools as EpisodeTools[Format][];
  }

  /** `args` is an object, or its JSON text. A refused or failed call is a result with `isError`, not an exception. */
  call(name: string, args?: unknown, { idempotencyKey }: { idempotencyKey?: string } = {}): Promise<EpisodeCallResult> {
    // As text, what a model made and no request may hold, such as too deep a nesting, spoils only the call.
    const text = typeof args === "string" ? args : JSON.stringify(args);
    return this.#request("episode.call", { name, arguments: text, idempotencyKey });
  }

  /** A URL and a token for an agent that makes its own calls. They work until the episode is done or closed. */
  async listen(): Promise<EpisodeEndpoint> {
    const { url, token, binding } = await this.#request("episode.listen", {});
    return { url, token, binding: toBinding(binding) };
  }

  /** Ends the turn. Then the episode is `done`, or has its next `instruction`. */
  async answer(answer?: JsonValue): Promise<void> {
    this.#latest = await this.#request("episode.answer", { answer });
  }

  /** Ends the episode, whatever turns remain, and gives its grade. */
  async finish(answer?: JsonValue, { weights }: Pick<Params<"episode.grade">, "weights"> = {}): Promise<Grade> {
    if (!this.done || answer !== undefined) {
      this.#latest = await this.#request("episode.answer", { answer, finish: true, weights });
    }
    return this.grade({ weights });
  }

  /** The grade if the agent finished now with `answer`; the episode goes on. Once it is done, the final grade. */
  grade(options: EpisodeParams<"episode.grade"> = {}): Promise<Grade> {
    return this.#request("episode.grade", options);
  }

  /** A new episode that goes on from here. Close it too. */
  async fork(): Promise<Episode> {
    return new Episode(this.#control, await this.#request("episode.fork", {}));
  }

  /** Writes a report that the inspector opens. An episode that is not done is graded as it is, and goes on. */
  keep({ reportDir, ...options }: EpisodeParams<"episode.keep"> = {}): Promise<RunResult> {
    return this.#request("episode.keep", { ...options, reportDir: reportDir && resolve(reportDir) });
  }

  /** Its steps, from the start to the grade. With `path`, they are also appended there as JSON Lines. */
  async trajectory({ path, ...options }: EpisodeParams<"episode.trajectory"> = {}): Promise<TrajectoryStep[]> {
    const { steps } = await this.#request("episode.trajectory", { ...options, path: path && resolve(path) });
    return steps;
  }

  /** Its forks stay open. One that expired, or whose gym has ended, needs no closing, but that is no error. */
  async close(): Promise<void> {
    try {
      await this.#request("episode.close", {});
    } catch (error) {
      const isGone = this.#control.hasEnded || (error instanceof FiredrillError && error.code === "episode.CLOSED");
      if (!isGone) throw error;
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #request<M extends Method>(method: M, params: EpisodeParams<M>): Promise<Result<M>> {
    return this.#control.request(method, { ...params, episodeId: this.id } as Params<M>);
  }
}
