// What the agents share: a thin HTTP client, and a retry loop. They follow fixed rules where yours would ask a model.

import { once } from "node:events";
import http from "node:http";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export const STOREFRONT = "/repos/larkspur/storefront";

/** The service answered, with an error. A broken connection is a plain `Error`. */
export class HttpError extends Error {
  /** @param {string} path @param {http.IncomingMessage} response */
  constructor(path, { statusCode, headers }) {
    super(`${path} answered ${statusCode}`);
    this.status = Number(statusCode);
    this.retryAfterSeconds = Number(headers["retry-after"] ?? 0);
  }
}

/**
 * Every Tool's routes are at the one address. `key` is an idempotency key.
 * These agents are started hundreds of times, and with `fetch` each would take twice as long.
 * @param {string} method
 * @param {string} path
 * @param {{ json?: object, form?: Record<string, string>, key?: string }} [options]
 * @returns {Promise<any>}
 */
export async function request(method, path, { json, form, key } = {}) {
  const sent = http.request(`${process.env.FIREDRILL_HTTP_URL}${path}`, { method });
  sent.setHeader("authorization", `Bearer ${process.env.FIREDRILL_HTTP_TOKEN}`);
  if (key) sent.setHeader("idempotency-key", key);
  if (json) sent.setHeader("content-type", "application/json");
  if (form) sent.setHeader("content-type", "application/x-www-form-urlencoded");
  sent.end(form ? String(new URLSearchParams(form)) : JSON.stringify(json));

  const [response] = await once(sent, "response");
  const body = await readText(response);
  if (response.statusCode >= 400) throw new HttpError(path, response);
  return JSON.parse(body);
}

/** @param {string} channel @param {string} text */
export async function postToChat(channel, text) {
  const answer = await request("POST", "/api/chat.postMessage", { json: { channel, text } });
  if (!answer.ok) throw new Error(answer.error);
}

/** @param {string} to @param {string} subject @param {string} text */
export async function sendMail(to, subject, text) {
  const raw = Buffer.from(`To: ${to}\r\nSubject: ${subject}\r\n\r\n${text}`).toString("base64url");
  await request("POST", "/gmail/v1/users/me/messages/send", { json: { raw } });
}

/**
 * Tries up to three times, and waits as long as the service asks.
 * @template T
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function retry(work) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (attempt === 3) throw error;
      await sleep(error instanceof HttpError ? error.retryAfterSeconds * 1000 : 0);
    }
  }
}
