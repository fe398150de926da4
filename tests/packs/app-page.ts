import { setTimeout } from "node:timers/promises";
import type { Page } from "playwright-core";

/** Makes the app's calls as slow as in a large world, so that a script's next step comes while one is under way. */
export async function slowCalls(page: Page) {
  await page.route("**/_firedrill/invoke", async (route) => {
    await setTimeout(200);
    await route.fallback();
  });
}

/** Whether the page would ask before its tab is closed. */
export const asksBeforeLeaving = (page: Page) =>
  page.evaluate("!dispatchEvent(new Event('beforeunload', { cancelable: true }))");

/** Until then the old view is hidden from a search by role, so anything in it would seem to have gone. */
export const redrawn = (page: Page) => page.getByRole("main").waitFor();
