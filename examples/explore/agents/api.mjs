// What the agents share: a thin HTTP client, and a retry loop. They follow fixed rules where yours would ask a model.

import { setTimeout as sleep } from "node:timers/promises";

export const STOREFRONT = "/repos/larkspur/storefront";

/** The service answered, with an error. If no answer comes, `fetch` throws its own. */
export class HttpError extends Error {
  /** @param {Response} response */
  constructor({ url, status, headers }) {
    super(`${new URL(url).pathname} answered ${status}`);
    this.status = status;
    this.retryAfterSeconds = Number(headers.get("retry-after"));
  }
}

/**
 * Every Tool's routes are at the one address. `key` is an idempotency key.
 * @param {string} method
 * @param {string} path
 * @param {{ json?: object, form?: Record<string, string>, key?: string }} [options]
 * @returns {Promise<any>}
 */
export async function request(method, path, { json, form, key } = {}) {
  const headers = new Headers({ authorization: `Bearer ${process.env.FIREDRILL_HTTP_TOKEN}` });
  if (json) headers.set("content-type", "application/json");
  if (key) headers.set("idempotency-key", key);
  const body = form ? new URLSearchParams(form) : JSON.stringify(json);
  const response = await fetch(`${process.env.FIREDRILL_HTTP_URL}${path}`, { method, headers, body });
  if (!response.ok) throw new HttpError(response);
  return response.json();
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
