import { PAGE_ID } from "../../lib/ids";
import type { Notification } from "../api";
import { emit } from "../events";
import { noteConnection, post, Refusal, restAfter } from "./requests";

/** The session sends a ping every ten seconds. */
const LONGEST_SILENCE_MS = 25_000;

type Line = { event: "ping" | "resync" } | { event: "control"; payload: Notification };

/** Passes on the session's events until `stop`. Each new stream starts with a resync, for what came before it. */
export async function followEvents(stop: AbortSignal): Promise<void> {
  let failures = 0;
  while (!stop.aborted) {
    try {
      await readStream(stop, () => {
        failures = 0;
        noteConnection("open");
        emit("resync", null);
      });
    } catch (thrown) {
      if (thrown instanceof Refusal) return;
    }
    if (stop.aborted) return;
    noteConnection("lost");
    await restAfter(failures++);
  }
}

async function readStream(stop: AbortSignal, onOpen: () => void): Promise<void> {
  const stream = new AbortController();
  const end = () => stream.abort();
  let silence = setTimeout(end, LONGEST_SILENCE_MS);
  stop.addEventListener("abort", end);
  try {
    const response = await post("events", { tabId: PAGE_ID }, stream.signal);
    let isOpen = false;
    for await (const text of linesOf(response)) {
      clearTimeout(silence);
      silence = setTimeout(end, LONGEST_SILENCE_MS);
      if (!isOpen) onOpen();
      isOpen = true;
      const line: Line = JSON.parse(text);
      if (line.event === "control") emit("control", line.payload);
      if (line.event === "resync") emit("resync", null);
    }
  } finally {
    clearTimeout(silence);
    stop.removeEventListener("abort", end);
    end();
  }
}

async function* linesOf({ body }: Response): AsyncGenerator<string> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  while (reader) {
    const { done, value } = await reader.read();
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
}
