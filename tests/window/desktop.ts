import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Env, Process, run } from "../support/process.ts";
import { scratchDir } from "../support/project.ts";

const PATIENCE_MS = 45_000;
/** When one fails the next is tried, so none may be the machine's own. */
const LAUNCHERS = ["xdg-open", "gio", "gnome-open", "kde-open6", "kde-open5", "kde-open"];

/** Resolves to the first truthy answer. An error counts as "not yet", and the last one is reported. */
export async function until<T>(what: string, ask: () => Promise<T> | T): Promise<NonNullable<T>> {
  let cause: unknown;
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(50)) {
    try {
      const answer = await ask();
      if (answer) return answer;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`Gave up waiting for ${what}`, { cause });
}

/** An X display of its own, with an empty home and launchers that only note the link. */
export class Desktop {
  readonly home = scratchDir();
  readonly env: Env;

  private constructor(display: string) {
    this.answerLinks(0);
    this.env = {
      DISPLAY: `:${display}`,
      GDK_BACKEND: "x11",
      WAYLAND_DISPLAY: undefined,
      NO_AT_BRIDGE: "1",
      XDG_CONFIG_HOME: join(this.home, "config"),
      XDG_DATA_HOME: join(this.home, "data"),
      XDG_CACHE_HOME: join(this.home, "cache"),
      PATH: this.home + delimiter + process.env.PATH,
    };
  }

  static async start(): Promise<Desktop> {
    const server = new Process("Xvfb", [
      "-displayfd",
      "1",
      "-screen",
      "0",
      "1600x1000x24",
      "-nolisten",
      "tcp",
      "-noreset",
    ]);
    return new Desktop(await server.line());
  }

  /** Sets the exit code of the launchers. */
  answerLinks(code: number): void {
    const script = `#!/bin/sh\nprintf '%s\\n' "$1" >> "$(dirname "$0")/links"\nexit ${code}\n`;
    for (const launcher of LAUNCHERS) writeFileSync(join(this.home, launcher), script, { mode: 0o755 });
  }

  links(): string[] {
    const path = join(this.home, "links");
    return existsSync(path) ? readFileSync(path, "utf8").trim().split("\n") : [];
  }

  async xdotool(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await run("xdotool", args, { env: this.env });
    if (code !== 0) throw new Error(`xdotool ${args.join(" ")} failed: ${stderr}`);
    return stdout.trim();
  }

  /** The id of the visible window whose title matches. */
  window(title = "Firedrill"): Promise<string> {
    return until(`a window titled ${title}`, () =>
      this.xdotool("search", "--onlyvisible", "--limit", "1", "--name", title),
    );
  }

  /** Resolves once the program's window has gone. */
  async noWindow(): Promise<void> {
    await until("the window to go", () =>
      this.xdotool("search", "--name", "Firedrill").then(
        () => false,
        () => true,
      ),
    );
  }

  /** Real key presses, which reach the native menus. There is no window manager to give the focus. */
  async keys(...keys: string[]): Promise<void> {
    await this.xdotool("windowfocus", "--sync", await this.window(), "key", "--delay", "80", ...keys);
  }

  async clipboard(): Promise<string> {
    return (await run("xclip", ["-out", "-selection", "clipboard"], { env: this.env })).stdout;
  }

  /** Sends what a window manager sends when the close button is pressed. */
  async closeWindow(): Promise<void> {
    const script = join(import.meta.dirname, "close_window.py");
    const { code, stderr } = await run("python3", [script, await this.window()], { env: this.env });
    if (code !== 0) throw new Error(stderr);
  }
}
