const integers = new Intl.NumberFormat("en-US");
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function count(value: number): string {
  return integers.format(value);
}

export function plural(value: number, one: string, many = `${one}s`): string {
  return `${count(value)} ${value === 1 ? one : many}`;
}

const UNITS_US = { d: 86_400e6, h: 3_600e6, m: 60e6, s: 1e6, ms: 1e3, us: 1 };

/** How long something took: "85 µs", "1.2 ms", "3.40 s". */
export function elapsed(us: number): string {
  if (us < 1e3) return `${Math.round(us)} µs`;
  if (us < 1e6) return `${(us / 1e3).toFixed(us < 1e5 ? 1 : 0)} ms`;
  return us < 60e6 ? `${(us / 1e6).toFixed(2)} s` : span(us);
}

/** A stretch of time in its two largest units: "2d 4h". */
export function span(us: number): string {
  const parts: string[] = [];
  let left = us;
  for (const [unit, size] of Object.entries(UNITS_US)) {
    if (left >= size) parts.push(`${Math.floor(left / size)}${unit}`);
    left %= size;
  }
  return parts.slice(0, 2).join(" ") || "0s";
}

const UNIT_WORDS: [RegExp, number][] = [
  [/^(w|weeks?)$/, 7 * UNITS_US.d],
  [/^(d|days?)$/, UNITS_US.d],
  [/^(h|hrs?|hours?)$/, UNITS_US.h],
  [/^(m|mins?|minutes?)$/, UNITS_US.m],
  [/^(s|secs?|seconds?)$/, UNITS_US.s],
  [/^ms$/, UNITS_US.ms],
  [/^[uµμ]s$/, 1],
];

/** An amount and its unit, with whatever joins it to the next. Sticky, so that nothing between two parts is skipped. */
const SPAN_PART = /(\d+(?:\.\d+)?|\.\d+)\s*([a-zµμ]+)[\s,+]*(?:and\s+)?/gy;

/** Reads "90s", "1h, 30m" or "2 days and 1 hour" as microseconds. Null if any part has no known unit. */
export function parseSpan(typed: string): number | null {
  const text = typed
    .trim()
    .toLowerCase()
    .replace(/^\+\s*/, "");
  let total = 0;
  let read = 0;
  for (const [part, amount, word = ""] of text.matchAll(SPAN_PART)) {
    const size = UNIT_WORDS.find(([pattern]) => pattern.test(word))?.[1];
    if (size === undefined) return null;
    total += Math.round(Number(amount) * size);
    read += part.length;
  }
  return read === text.length && total > 0 && Number.isSafeInteger(total) ? total : null;
}

/** The world's clock, which is always UTC. */
export function virtualTime(us: number): string {
  return `${new Date(us / 1e3).toISOString().slice(0, 19).replace("T", " ")} UTC`;
}

/** Local time of day, to the millisecond. */
export function wallTime(ms: number): string {
  const date = new Date(ms);
  return `${date.toTimeString().slice(0, 8)}.${String(date.getMilliseconds()).padStart(3, "0")}`;
}

export function wallDate(ms: number): string {
  return dates.format(ms);
}

export function ago(ms: number, nowMs: number): string {
  const seconds = Math.floor((nowMs - ms) / 1e3);
  return seconds < 5 ? "just now" : `${span(seconds * 1e6).split(" ")[0]} ago`;
}

export function bytes(size: number): string {
  if (size < 1024) return `${size} B`;
  if (size < 2 ** 20) return `${(size / 1024).toFixed(1)} KiB`;
  return size < 2 ** 30 ? `${(size / 2 ** 20).toFixed(1)} MiB` : `${(size / 2 ** 30).toFixed(1)} GiB`;
}

export function percent(ratio: number): string {
  return `${Math.round(ratio * 100)}%`;
}

/** A description's first paragraph, and the rest. An imported one can run to pages. */
export function splitDescription(text = ""): { summary: string; rest: string } {
  const [summary = "", ...others] = text.split(/\n\s*\n/);
  return { summary, rest: others.join("\n\n") };
}

/** Reads a whole number that was typed. Null if it is none, or out of range. */
export function parseWhole(typed: string, least: number, most = 1e9): number | null {
  const number = Number(typed);
  return /^\s*\d+\s*$/.test(typed) && number >= least && number <= most ? number : null;
}
