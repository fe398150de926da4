// A scripted stand-in for a model, on loopback. It speaks OpenAI's Chat Completions and Responses, and Anthropic's
// Messages, streamed or not.

import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { vi } from "vitest";
import { defer } from "./cleanup.ts";
import { type Answer, type Api, WIRES } from "./model-wire.ts";

export type { Api };

/** One answer. Say what the model says, and at most one way in which it goes wrong. */
export type Step = {
  text?: string;
  reasoning?: string;
  /** Anthropic has no field for one: there it is text, with the stop reason `refusal`. */
  refusal?: string;
  toolCalls?: { name: string; arguments: object; id?: string }[];
  /** `input` includes `cached`. By default 100 in and 20 out. */
  tokens?: { input: number; output: number; cached?: number };

  /** An HTTP error in the vendor's form. It asks a client that retries to do so at once. */
  error?: { status: number; message?: string };
  /** Compresses an answer that is not streamed, although the client did not offer that. */
  gzip?: boolean;
  /** Never answers. */
  hang?: boolean;
  /** Drops the connection: a stream after its first word, any other answer half-way. */
  cut?: boolean;
  /** A stream reports this error after its first word, under status 200. */
  failWith?: string;
  /** Waits for this: a stream after its first word, any other answer before it starts. See `gate`. */
  until?: Promise<unknown>;
};

export type ModelRequest = {
  /** Undefined for any other path, which is answered with an empty list and uses no step. */
  api: Api | undefined;
  path: string;
  headers: IncomingHttpHeaders;
  body: any;
  /** Resolves when the answer has ended, or its connection has closed. */
  closed: Promise<unknown>;
};

/** Steps in order, or a function of the request and its number from 1, which suits trials that run side by side. */
export type Script = Step[] | ((request: ModelRequest, count: number) => Step);

export type ModelOptions = { address?: string; port?: number; tls?: { key: string; cert: string } };

/** A made-up key, in `env`. */
export const MODEL_KEY = "sk-made-up-7Qw3Zr9Lm2Xv5Tb8Kd4";

/** `{ text: "Hello there", until: held.opened }` sends "Hello ", and the rest after `held.open()`. */
export function gate(): { opened: Promise<void>; open: () => void } {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

/** Serves `script` until the test ends. A request past the last step gets a 400. */
export async function startModel(script: Script, { address = "127.0.0.1", port = 0, tls }: ModelOptions = {}) {
  const requests: ModelRequest[] = [];
  let count = 0;

  async function handle(incoming: IncomingMessage, response: ServerResponse) {
    const { url: path = "", headers } = incoming;
    const closed = new Promise((resolve) => response.on("close", resolve));
    const body = JSON.parse((await readText(incoming)) || "null");
    const api = (Object.keys(WIRES) as Api[]).find((name) => path.split("?")[0]!.endsWith(WIRES[name].path));
    const request = { api, path, headers, body, closed };
    requests.push(request);
    if (!api) return sendJson(request, response, 200, { object: "list", data: [] });
    const number = ++count;
    const step = Array.isArray(script) ? script[number - 1] : script(request, number);
    await play(step ?? { error: { status: 400, message: "The script has ended." } }, number, request, response);
  }

  const server = tls ? createTlsServer(tls, handle) : createServer(handle);
  await once(server.listen(port, address), "listening");
  const stop = () => server.close().closeAllConnections();
  defer(stop);
  const origin = `${tls ? "https" : "http"}://${address}:${(server.address() as AddressInfo).port}`;

  /** Resolves to the requests once there are at least `wanted`. */
  async function received(wanted = 1): Promise<ModelRequest[]> {
    await vi.waitUntil(() => requests.length >= wanted, { timeout: 60_000, interval: 10 });
    return requests;
  }

  /** What points the official clients here. */
  const env = {
    OPENAI_BASE_URL: `${origin}/v1`,
    OPENAI_API_KEY: MODEL_KEY,
    ANTHROPIC_BASE_URL: origin,
    ANTHROPIC_API_KEY: MODEL_KEY,
  };
  return { origin, env, requests, received, stop };
}

export type ScriptedModel = Awaited<ReturnType<typeof startModel>>;

async function play(step: Step, number: number, request: ModelRequest, response: ServerResponse): Promise<void> {
  const wire = WIRES[request.api!];
  if (step.hang) return;
  if (step.error) {
    const { status, message = "The script says to fail." } = step.error;
    response.setHeader("retry-after-ms", "1");
    return sendJson(request, response, status, wire.error(status, message));
  }

  const answer = answerOf(step, number, request.body);
  if (!request.body.stream) {
    await step.until;
    return sendJson(request, response, 200, wire.whole(answer), step);
  }

  const events = wire.stream(answer);
  const afterFirstWord = events.findIndex(({ isWord }) => isWord) + 1 || 1;
  const send = (text: string) => new Promise((resolve) => response.write(text, resolve));
  response.writeHead(200, { "content-type": "text/event-stream; charset=utf-8", "cache-control": "no-cache" });
  for (const { text } of events.slice(0, afterFirstWord)) await send(text);
  await step.until;
  if (step.cut) return void response.destroy();
  const rest = step.failWith ? [wire.streamError(step.failWith, afterFirstWord)] : events.slice(afterFirstWord);
  for (const { text } of rest) await send(text);
  response.end();
}

function answerOf(step: Step, number: number, request: any): Answer {
  const { text = "", reasoning = "", refusal = "", toolCalls = [], tokens = { input: 100, output: 20 } } = step;
  return {
    request,
    number,
    text,
    reasoning,
    refusal,
    toolCalls: toolCalls.map((call, index) => ({ ...call, id: call.id ?? `call_${number}_${index + 1}` })),
    tokens: { cached: 0, ...tokens },
  };
}

/** Compressed if the client offers that, as the vendors do. */
function sendJson(
  request: ModelRequest,
  response: ServerResponse,
  status: number,
  value: object,
  step: Step = {},
): void {
  let bytes = Buffer.from(JSON.stringify(value));
  if (step.gzip || request.headers["accept-encoding"]?.includes("gzip")) {
    bytes = gzipSync(bytes);
    response.setHeader("content-encoding", "gzip");
  }
  response.writeHead(status, { "content-type": "application/json", "content-length": bytes.length });
  if (step.cut) response.write(bytes.subarray(0, bytes.length >> 1), () => response.destroy());
  else response.end(bytes);
}
