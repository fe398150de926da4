// What the report's pages are built from. Everything from an agent, a model or a Tool is set as text.

/** @import * as Api from "../../../../sdk/typescript/src/generated/control.ts" */
/** @typedef {Node | string | false | null | undefined} Child */

const PAGE_SIZE = 200;

export function heading(
  /** @type {Api.Verdict | "unfinished"} */ verdict,
  /** @type {string} */ title,
  /** @type {Child[]} */ notes,
) {
  document.title = `${title} · ${verdict} · Firedrill`;
  return el(
    "header",
    "",
    el("div", "title", el("span", `badge ${verdict}`, verdict), el("h1", "", title)),
    el("p", "quiet", notes.filter(Boolean).join(" · ")),
  );
}

export function footer(/** @type {{ runId: string, buildHash: string }} */ { runId, buildHash }) {
  return el("footer", "quiet", `Firedrill · run ${runId} · build ${buildHash}`);
}

/** @type {(title: string, total: number, whenEmpty: string, rows: Child[]) => HTMLElement} */
export function section(title, total, whenEmpty, rows) {
  const body = rows.length > 0 ? rows : [el("p", "empty quiet", whenEmpty)];
  const region = el("section", "", el("h2", "", title, el("span", "quiet", `${total}`)), el("div", "card", ...body));
  region.ariaLabel = title;
  return region;
}

/** @type {Record<string, string>} */
const SYMBOLS = {
  passed: "✓",
  failed: "✕",
  inconclusive: "?",
  warning: "!",
  added: "+",
  deleted: "−",
  changed: "~",
  skipped: "–",
  unfinished: "–",
};

/** @type {(state: string, head: Child[], ...body: Child[]) => HTMLElement} */
export function item(state, head, ...body) {
  const symbol = Object.assign(el("span", `symbol ${state}`, SYMBOLS[state] ?? "•"), { role: "img", ariaLabel: state });
  return el("article", "", symbol, el("div", "body", el("div", "head", ...head), ...body));
}

/**
 * Draws a long list a page at a time.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Node} draw
 */
export function pagedList(items, draw) {
  let shown = 0;
  const more = el("button");
  const list = el("div", "", more);
  const reveal = (/** @type {number} */ index) => {
    for (const next of items.slice(shown, index + 1)) more.before(draw(next));
    shown = Math.max(shown, index + 1);
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${items.length - shown} left)`;
  };
  more.addEventListener("click", () => reveal(shown + PAGE_SIZE - 1));
  reveal(PAGE_SIZE - 1);
  return { list, reveal };
}

export function facts(/** @type {Record<string, Child>} */ values) {
  const list = el("dl");
  for (const [name, value] of Object.entries(values)) if (value) list.append(el("dt", "", name), el("dd", "", value));
  return list;
}

/** A message, with the names that it has in backticks as code. */
export function prose(/** @type {string} */ text) {
  return el("span", "", ...text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 === 1 ? el("code", "", part) : part)));
}

/** What someone said, exactly as it was said. */
export const words = (/** @type {string} */ text) => el("div", "words", text);

/** One click selects all of it. */
export const command = (/** @type {string} */ text) => el("code", "command", text);

export const json = (/** @type {unknown} */ value) =>
  value !== undefined && el("pre", "", JSON.stringify(value, null, 2));

/** JSON on one line, which opens when it is long. */
export function folded(/** @type {unknown} */ value) {
  const line = JSON.stringify(value);
  if (line === undefined) return null;
  const code = el("code", "", line.slice(0, 200));
  return line.length <= 100 ? code : el("details", "folded", el("summary", "", code), json(value));
}

/** @type {(href: string, className: string, text: string) => HTMLAnchorElement} */
export const link = (href, className, text) => Object.assign(el("a", className, text), { href });

/** @type {<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className?: string, ...children: Child[]) => HTMLElementTagNameMap[Tag]} */
export function el(tag, className = "", ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  for (const child of children) if (child) element.append(child);
  return element;
}

export const count = (/** @type {number} */ n, /** @type {string} */ noun) =>
  `${n.toLocaleString()} ${noun}${n === 1 ? "" : "s"}`;
export const percent = (/** @type {number} */ share) => `${Number((share * 100).toFixed(1))}%`;
export const duration = (/** @type {number} */ ms) =>
  ms < 1000 ? `${Number(ms.toFixed(2))} ms` : `${(ms / 1000).toFixed(1)} s`;

export function timing(/** @type {{ startedMs: number, durationMs: number }} */ { startedMs, durationMs }) {
  return [duration(durationMs), new Date(startedMs).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })];
}

export const stateOf = (/** @type {Api.Attempt} */ attempt) => (attempt.unfinished ? "unfinished" : attempt.verdict);
export const countIfAny = (/** @type {number} */ n, /** @type {string} */ noun) => n > 0 && count(n, noun);

/** What the agent's model used in these attempts, or nothing if it was not recorded. */
export function usageNotes(/** @type {Api.AttemptResult["usage"][]} */ usages) {
  const total = (/** @type {"modelCalls" | "inputTokens" | "outputTokens"} */ field) =>
    usages.reduce((sum, usage) => sum + (usage?.[field] ?? 0), 0);
  const [input, output] = [total("inputTokens"), total("outputTokens")];
  return [countIfAny(total("modelCalls"), "model call"), input + output > 0 && tokenCounts(input, output)];
}

export function tokenCounts(/** @type {number} */ input, /** @type {number} */ output) {
  return `${count(input, "token")} in, ${output.toLocaleString()} out`;
}
