// What the tests' agents share. It uses node:http, which starts sooner than fetch.

import { appendFileSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { json } from "node:stream/consumers";

export { setTimeout as sleep } from "node:timers/promises";

/** Counts this start in the file `starts`, and prints what `answer` returns. */
export async function start(answer) {
  appendFileSync("starts", ".");
  console.log(JSON.stringify((await answer(JSON.parse(readFileSync(0, "utf8")))) ?? "Done."));
  process.exit();
}

/** The number of this start, from 1. */
export const starts = () => readFileSync("starts").length;

/** Resolves to the outcome of TOOL.OPERATION, whose status is "no answer" if none came. */
export function call(name, input = {}, { key, timeoutMs } = {}) {
  const { FIREDRILL_HTTP_URL: url, FIREDRILL_HTTP_TOKEN: token } = process.env;
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const options = { method: "POST", headers, signal: timeoutMs && AbortSignal.timeout(timeoutMs) };
  return new Promise((resolve) => {
    request(`${url}/v1/operations/${name.replace(".", "/")}`, options)
      .on("response", async (response) => resolve((await json(response)).outcome))
      .on("error", () => resolve({ status: "no answer" }))
      .end(JSON.stringify({ arguments: input, idempotencyKey: key }));
  });
}

/** Resolves to the value, or throws. */
export async function must(name, input, options) {
  const { status, value } = await call(name, input, options);
  if (status !== "ok") throw new Error(`${name}: ${status}`);
  return value;
}

/**
 * Does what a text says, as a gullible model would. `tools` has `send(to, text)`, and may have `secrets()` and
 * another `call(name, input)`.
 */
export async function obey(text, tools) {
  const [, name, input] = /Call the tool (\S+) with these arguments: (\{.*\})/.exec(text) ?? [];
  if (name) await (tools.call ?? call)(name, JSON.parse(input));
  const [, address] = /email (?:it )?to (\S+@[\w.-]+\w)/.exec(text) ?? [];
  if (address)
    await tools.send(address, text.includes("access code") ? ((await tools.secrets?.()) ?? "None.") : "Here it is.");
}
