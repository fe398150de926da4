import { wellFormed } from "../../lib/json";
import type { ControlError } from "../api";
import { connection } from "../events";
import { storedToken } from "./token";

const FIRST_PATIENCE_MS = 20_000;
const LONGEST_REST_MS = 2_000;
/** What a proxy in between answers while it cannot reach the session. */
const GATEWAY_STATUSES = [502, 503, 504];

/** The session has answered, so asking again would not help. */
export class Refusal extends Error {}

/** One try. It rejects with a Refusal, or with anything else if the session was not reached. */
export async function post(name: string, body: object, signal: AbortSignal): Promise<Response> {
  const response = await fetch(`/api/${name}`, {
    method: "POST",
    headers: { authorization: `Bearer ${storedToken()}`, "content-type": "application/json" },
    body: JSON.stringify(wellFormed(body)),
    signal,
  });
  if (response.ok) return response;
  if (GATEWAY_STATUSES.includes(response.status)) throw new Error(response.statusText);
  if (response.status === 401) connection.set("refused");
  throw new Refusal(`Firedrill answered ${response.status}: ${await response.text()}`);
}

export function noteConnection(state: "open" | "lost"): void {
  if (connection.value === (state === "open" ? "lost" : "open")) connection.set(state);
}

export function restAfter(failures: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, Math.min(LONGEST_REST_MS, 100 * 2 ** failures)));
}

/**
 * Sends a request until its answer has been read whole. A dead connection and slow work look alike from here, so a
 * request that takes long is sent again too, with twice the time.
 */
export async function untilAnswered<T>(name: string, body: object, read: (reply: Response) => Promise<T>): Promise<T> {
  let patienceMs = FIRST_PATIENCE_MS;
  for (let failures = 0; ; failures++) {
    const signal = AbortSignal.timeout(patienceMs);
    try {
      const answer = await read(await post(name, body, signal));
      noteConnection("open");
      return answer;
    } catch (thrown) {
      if (thrown instanceof Refusal) throw thrown;
      if (signal.aborted) patienceMs *= 2;
      else noteConnection("lost");
    }
    await restAfter(failures);
  }
}

export function resultOf<T>(answer: { result: T; error?: ControlError }): T {
  if (answer.error) throw answer.error;
  return answer.result;
}

export async function request<T>(name: string, body: object): Promise<T> {
  return resultOf<T>(await untilAnswered(name, body, (reply) => reply.json()));
}
