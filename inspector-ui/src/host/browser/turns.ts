// A browser allows six connections to an origin, among all its tabs, and a stream of events holds one for good.
// So only the few tabs that are in sight and were used last have a stream.
import { PAGE_ID } from "../../lib/ids";
import { connection } from "../events";

const MOST_STREAMS = 3;

/** `usedMs` is null when the tab has gone out of sight. */
type Claim = { tabId: string; usedMs: number | null };

/** Runs `follow` whenever it is this tab's turn, with a signal that ends the turn. */
export function takeTurns(follow: (stop: AbortSignal) => void): void {
  const tabs = new BroadcastChannel("firedrill-streams");
  const usedLater = new Set<string>();
  let usedMs: number | null = null;
  let turn: AbortController | null = null;

  function settle() {
    const isCrowdedOut = usedLater.size >= MOST_STREAMS;
    if (usedMs === null || isCrowdedOut) {
      turn?.abort();
      turn = null;
    } else if (!turn) {
      turn = new AbortController();
      follow(turn.signal);
    }
    if (isCrowdedOut && ["open", "lost"].includes(connection.value)) connection.set("paused");
    if (!isCrowdedOut && connection.value === "paused") connection.set("open");
  }

  function claim(isInSight: boolean) {
    usedMs = isInSight ? Date.now() : null;
    usedLater.clear();
    tabs.postMessage({ tabId: PAGE_ID, usedMs } satisfies Claim);
    settle();
  }

  tabs.onmessage = ({ data }: MessageEvent<Claim>) => {
    if (usedMs !== null && data.usedMs !== null && data.usedMs >= usedMs) usedLater.add(data.tabId);
    else usedLater.delete(data.tabId);
    settle();
  };
  const claimIfInSight = () => claim(!document.hidden);
  document.addEventListener("visibilitychange", claimIfInSight);
  for (const event of ["focus", "pointerdown", "pageshow"]) window.addEventListener(event, claimIfInSight);
  window.addEventListener("pagehide", () => claim(false));
  claimIfInSight();
}
