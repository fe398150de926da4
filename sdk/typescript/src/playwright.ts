import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import type { AgentContext } from "./agent.ts";
import { FiredrillError } from "./control.ts";

/**
 * Opens a Tool's app in a browser context of its own, which is closed when the interaction ends.
 * The last screen, the video and the console are kept as the run's capture policy says.
 */
export async function openApp(
  { binding, capture, root }: AgentContext,
  browser: Browser,
  packageId: string,
  contextOptions: BrowserContextOptions = {},
): Promise<Page> {
  const app = binding.apps.find((app) => app.packageId === packageId);
  if (!app) {
    const known = binding.apps.map((app) => app.packageId).join(", ") || "none";
    throw new FiredrillError("request.NOT_FOUND", `${packageId} has no app. Tools with an app: ${known}.`);
  }
  const token = new URL(app.url).hash.replace("#token=", "");
  const redact = (text: unknown) => String(text).replaceAll(app.url, "[REDACTED]").replaceAll(token, "[REDACTED]");

  await mkdir(join(root, ".firedrill"), { recursive: true });
  const scratch = await mkdtemp(join(root, ".firedrill", "recording-"));
  const recordVideo = capture.policies.video === "off" ? undefined : { dir: scratch };
  const context = await browser.newContext({ ...contextOptions, recordVideo });
  let page: Page | undefined;
  await capture.registerDriver({
    async screenshot() {
      if (!page || page.isClosed()) return;
      const path = join(scratch, `${packageId}.png`);
      await page.screenshot({ path });
      return { path, mediaType: "image/png" };
    },
    async stopVideo() {
      // Playwright finishes the file only when its context closes.
      await context.close();
      const path = await page?.video()?.path();
      return path === undefined ? undefined : { path, mediaType: "video/webm", name: `${packageId}.webm` };
    },
    dispose: () => context.close().finally(() => rm(scratch, { recursive: true, force: true })),
  });

  page = await context.newPage();
  // A full log must not fail an agent that never asked for one.
  const log = (text: string) => capture.log(redact(`[${packageId}] ${text}`)).catch(() => {});
  page.on("console", (message) => log(`${message.type()}: ${message.text()}`));
  page.on("pageerror", (error) => log(`uncaught: ${error.message}`));
  try {
    await page.goto(app.url);
    // Loading the helper takes the credential out of the address, before the agent can read it.
    await page.evaluate('import("/_firedrill/client.js").then(() => {})');
  } catch (error) {
    // Playwright quotes the link, so the original cannot be the cause.
    throw new Error(`Could not open the app of ${packageId}: ${redact(error)}`);
  }
  return page;
}
