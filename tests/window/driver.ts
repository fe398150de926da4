import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { defer } from "../support/cleanup.ts";
import { send } from "../support/http.ts";
import { FIREDRILL_DESKTOP } from "../support/paths.ts";
import { Process } from "../support/process.ts";
import { type Desktop, until } from "./desktop.ts";

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

async function command(method: string, url: string, body?: object): Promise<any> {
  const { status, json } = await send(method, url, { body });
  if (status !== 200) throw new Error(`${method} ${url}: ${JSON.stringify(json?.value)}`);
  return json.value;
}

function end(pid: number): void {
  try {
    process.kill(pid);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}

/** The real `firedrill-desktop`, driven through WebKit's WebDriver. */
export class AppWindow {
  private constructor(
    private readonly desktop: Desktop,
    readonly driver: Process,
    private readonly session: string,
  ) {}

  static async open(desktop: Desktop, args: string[]): Promise<AppWindow> {
    const port = await freePort();
    const origin = `http://127.0.0.1:${port}`;
    const env = { ...desktop.env, TAURI_WEBVIEW_AUTOMATION: "true" };
    const driver = new Process("WebKitWebDriver", [`--port=${port}`, "--host=127.0.0.1"], { env });
    await until("WebKitWebDriver", () => command("GET", `${origin}/status`));
    // Deleting the session may hang, or close the page and leave the program running, so the program is ended by its id.
    const pidFile = join(desktop.home, `${port}.pid`);
    const notingPid = ["-c", 'echo $$ > "$0"; exec "$@"', pidFile, FIREDRILL_DESKTOP, ...args];
    const alwaysMatch = { "webkitgtk:browserOptions": { binary: "/bin/sh", args: notingPid } };
    const { sessionId } = await command("POST", `${origin}/session`, { capabilities: { alwaysMatch } });
    const pid = Number(readFileSync(pidFile, "utf8"));
    defer(() => end(pid));
    return new AppWindow(desktop, driver, `${origin}/session/${sessionId}`);
  }

  /** Runs a function in the page, and resolves to its result. */
  evaluate(work: string | ((...args: any[]) => unknown), ...args: unknown[]): Promise<any> {
    return command("POST", `${this.session}/execute/sync`, { script: `return (${work})(...arguments)`, args });
  }

  text(selector = "body"): Promise<string> {
    return this.evaluate("(selector) => document.querySelector(selector)?.textContent ?? ''", selector);
  }

  async shows(pattern: string | RegExp, selector = "body"): Promise<void> {
    await until(`${pattern} in ${selector}`, async () => {
      const text = await this.text(selector);
      if (typeof pattern === "string" ? text.includes(pattern) : pattern.test(text)) return true;
      throw new Error(`It shows: ${text}`);
    });
  }

  async click(xpath: string): Promise<void> {
    await until(xpath, async () => {
      const [element] = Object.values(
        await command("POST", `${this.session}/element`, { using: "xpath", value: xpath }),
      );
      await command("POST", `${this.session}/element/${element}/click`, {});
      return true;
    });
  }

  /** Presses the button with this text or label, inside the region with the label `within`. */
  press(name: string, within?: string): Promise<void> {
    const region = within ? `//*[@aria-label="${within}"]` : "";
    return this.click(`${region}//button[normalize-space()="${name}" or @aria-label="${name}"]`);
  }

  /**
   * Real keys, for a field that has just taken the focus. On a busy machine the first key after that may never reach
   * the page, so Shift is pressed until one does.
   */
  async type(...keys: string[]): Promise<void> {
    await this.evaluate("() => { window.heard = null; onkeydown = (event) => { window.heard = event.target; }; }");
    await until("a key to reach the field", async () => {
      await this.desktop.keys("Shift_L");
      return this.evaluate("() => window.heard?.matches(':read-write')");
    });
    await this.desktop.keys(...keys);
  }

  selectRow(text: string): Promise<void> {
    return this.click(`//*[@role="row"][contains(., "${text}")]/*[1]`);
  }

  async screenshot(): Promise<Buffer> {
    return Buffer.from(await command("GET", `${this.session}/screenshot`), "base64");
  }
}
