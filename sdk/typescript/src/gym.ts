import { resolve } from "node:path";
import { Control, type LaunchOptions, type Params, type Result } from "./control.ts";
import { Episode } from "./episode.ts";
import type { Diagnostic, GymDrill, GymInfo, SkippedDrill } from "./generated/control.ts";
import { withoutInterception } from "./intercept.ts";

export type GymOptions = LaunchOptions &
  Pick<Params<"gym.open">, "buildHash" | "suite" | "tags" | "filter" | "maxLive" | "idleMs"> & {
    /** The folder with firedrill.json. The default is the current one. */
    root?: string;
  };

/** One build of a project in a process of its own, from which episodes start. */
export class Gym {
  readonly buildHash: string;
  readonly drills: GymDrill[];
  /** The selected drills that cannot be episodes, and why. */
  readonly skipped: SkippedDrill[];
  /** How many episodes may be open at once. */
  readonly maxLive: number;
  /** An episode that is not used for this long is closed. */
  readonly idleMs: number;
  readonly warnings: Diagnostic[];
  readonly #control: Control;
  readonly #id: string;

  static async open({ executable, root = ".", ...params }: GymOptions = {}): Promise<Gym> {
    const control = withoutInterception(() => new Control(executable));
    try {
      return new Gym(control, await control.request("gym.open", { ...params, root: resolve(root) }));
    } catch (error) {
      await control.close();
      throw error;
    }
  }

  private constructor(control: Control, info: GymInfo) {
    this.#control = control;
    this.#id = info.gymId;
    this.buildHash = info.buildHash;
    this.drills = info.drills;
    this.skipped = info.skipped;
    this.maxLive = info.maxLive;
    this.idleMs = info.idleMs;
    this.warnings = info.warnings;
  }

  /** Past `maxLive`, the error is episode.LIMIT_REACHED, which is `retryable`. */
  async start(options: Omit<Params<"episode.start">, "gymId">): Promise<Episode> {
    return new Episode(this.#control, await this.#control.request("episode.start", { ...options, gymId: this.#id }));
  }

  /** How many episodes are live, finished and rewarded, and the newest live ones. */
  episodes({ limit }: Pick<Params<"gym.episodes">, "limit"> = {}): Promise<Result<"gym.episodes">> {
    return this.#control.request("gym.episodes", { gymId: this.#id, limit });
  }

  /** Closes its episodes too. */
  close(): Promise<void> {
    return this.#control.close({ code: "episode.CLOSED", message: "This gym is closed, and so are its episodes." });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
