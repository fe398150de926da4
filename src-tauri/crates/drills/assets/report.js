// Draws a report from the data embedded in its page. Everything from an agent or a Tool is set as text.

/** @import * as Api from "../../../../sdk/typescript/src/generated/control.ts" */
/**
 * @typedef {{ kind: "attempt", runId: string, buildHash: string, drillId: string, targetId: string | null,
 *   title: string | null, trial: number, seed: string, reproduce: string, attempt: Api.Attempt, entries: Api.Entry[],
 *   changes: Api.RowChange[], files: Record<string, string> }} AttemptReport
 * @typedef {Node | string | false | null | undefined} Child
 */

const PAGE_SIZE = 200;
const WARNINGS_IN_INDEX = 3;

function main() {
  /** @type {AttemptReport | { kind: "run", run: Api.RunResult }} */
  const data = JSON.parse(document.getElementById("report-data")?.textContent ?? "");
  document.body.append(el("main", "", ...(data.kind === "run" ? runPage(data.run) : attemptPage(data))));
}

/** @type {Record<Api.RunStatus, string | null>} */
const CUT_SHORT = {
  completed: null,
  cancelled: "This run was cancelled. What did not finish is in no rate.",
  // The page is written ahead of time, so it cannot tell the two apart.
  interrupted: "This run was cut short, or is still going. It lists the trials that had finished.",
};

const finishedTrials = (/** @type {Api.DrillResult} */ drill) => drill.passed + drill.failed + drill.inconclusive;
const stateOf = (/** @type {Api.Attempt} */ attempt) => (attempt.unfinished ? "unfinished" : attempt.verdict);
const countIfAny = (/** @type {number} */ n, /** @type {string} */ noun) => n > 0 && count(n, noun);

function runPage(/** @type {Api.RunResult} */ run) {
  const total = (/** @type {(drill: Api.DrillResult) => number} */ of) =>
    run.drills.reduce((sum, drill) => sum + of(drill), 0);
  const passed = run.drills.filter((drill) => drill.verdict === "passed");
  const others = run.drills.filter((drill) => drill.verdict !== "passed");
  // A drill that was cut short has been judged only if it had gone wrong by then.
  const judged = run.drills.filter((drill) => drill.unfinished === 0 || drill.failed + drill.inconclusive > 0);
  const title = judged.length > 0 ? `${passed.length} of ${count(judged.length, "drill")} passed` : "No drill finished";
  const [unfinished, refused] = [total((drill) => drill.unfinished), total((drill) => drill.refusedRequests)];
  const notice = CUT_SHORT[run.status];
  return [
    heading(run.verdict, title, [
      count(total(finishedTrials), "trial"),
      unfinished > 0 && `${unfinished} more did not finish`,
      run.skipped.length > 0 && `${count(run.skipped.length, "drill")} skipped`,
      countIfAny(refused, "refused request"),
      run.shard && `shard ${run.shard}`,
      ...timing(run),
    ]),
    notice && el("p", "notice", notice),
    section("Drills", run.drills.length, "No drill ran.", [...others, ...passed].map(drillRow)),
    run.skipped.length > 0 && section("Skipped", run.skipped.length, "", run.skipped.map(skippedRow)),
    footer(run),
  ];
}

function drillRow(/** @type {Api.DrillResult} */ drill) {
  const { passRate, interval, passPowK } = drill.statistics;
  const finished = finishedTrials(drill);
  const worst = drill.trials.find((trial) => !trial.unfinished && trial.verdict !== "passed") ?? drill.trials[0];
  const name = drill.title ?? drill.drillId;
  const attempts = drill.trials.flatMap((trial) =>
    [...trial.earlierAttempts, trial].map((attempt) => {
      const retried = trial.earlierAttempts.length > 0;
      const label = retried ? `${trial.trial}.${attempt.attempt}` : `${trial.trial}`;
      const chip = link(attempt.htmlReport, `chip ${stateOf(attempt)}`, label);
      chip.title = `Trial ${trial.trial}, attempt ${attempt.attempt}, seed ${trial.seed}: ${stateOf(attempt)}`;
      chip.ariaLabel = chip.title;
      return chip;
    }),
  );
  const hasRate = finished > 1 && drill.inconclusive < finished;
  const figures = [
    hasRate && `${percent(passRate)} pass rate (95% interval ${interval.map(percent).join("–")})`,
    hasRate && `pass^${passPowK.length} ${percent(passPowK.at(-1) ?? 0)}`,
    finished > 1 && countIfAny(drill.inconclusive, "inconclusive trial"),
    drill.unfinished > 0 && `${count(drill.unfinished, "trial")} did not finish`,
    countIfAny(drill.refusedRequests, "refused request"),
  ].filter(Boolean);
  const reasons = worst && [...worst.earlierAttempts, worst].map(problems).find((found) => found.length > 0);
  const warnings = [...new Set(drill.trials.flatMap((trial) => trial.result.warnings))];
  const score = finished > 0 ? `passed ${drill.passed} of ${count(finished, "trial")}` : "finished no trial";
  return item(
    finished > 0 ? drill.verdict : "unfinished",
    [
      worst ? link(worst.htmlReport, "name", name) : name,
      drill.title && el("code", "quiet", drill.drillId),
      el("span", "aside", `${drill.targetId} ${score}`),
    ],
    ...(reasons ?? []).map((reason) => el("p", "", prose(reason))),
    ...warnings.slice(0, WARNINGS_IN_INDEX).map((warning) => el("p", "warning", prose(warning))),
    warnings.length > WARNINGS_IN_INDEX && el("p", "quiet", count(warnings.length - WARNINGS_IN_INDEX, "more warning")),
    figures.length > 0 && el("p", "quiet", figures.join(" · ")),
    attempts.length > 1 && el("div", "chips", ...attempts),
  );
}

function skippedRow(/** @type {Api.SkippedDrill} */ { drillId, targetId, reason }) {
  return item("skipped", [el("span", "name", drillId), el("span", "aside", targetId)], el("p", "quiet", prose(reason)));
}

/** Why an attempt did not pass, a line a reason. */
function problems(/** @type {Api.Attempt} */ { result, unfinished }) {
  if (unfinished) return [];
  return [
    result.error,
    ...result.interactions.map(({ targetResult }) => targetResult.error?.message),
    ...result.assertionResults.filter((check) => check.gate && check.status === "failed").map((check) => check.message),
  ].flatMap((reason) => reason || []);
}

function attemptPage(/** @type {AttemptReport} */ report) {
  const { attempt, entries, changes } = report;
  const { assertionResults, interactions, captures, error, warnings, refusedRequests } = attempt.result;
  const activity = pagedList(entries, entryRow);
  const showEntry = (/** @type {number} */ seq) => {
    activity.reveal(entries.findIndex((entry) => entry.seq === seq));
    document.getElementById(`entry-${seq}`)?.setAttribute("open", "");
  };
  const checks = assertionResults.toSorted((a, b) => Number(a.status === "passed") - Number(b.status === "passed"));
  const assertions = section("Assertions", checks.length, "No assertion was checked.", [
    ...checks.map((check) => assertionRow(check, showEntry)),
  ]);
  const agent = section("Agent", interactions.length, "The agent never started.", interactions.map(interactionRow));
  const agentBroke = interactions.some(({ targetResult }) => targetResult.status !== "completed");
  return [
    heading(stateOf(attempt), report.title ?? report.drillId, [
      report.title && report.drillId,
      report.targetId && `target ${report.targetId}`,
      `trial ${report.trial}`,
      attempt.attempt > 1 && `attempt ${attempt.attempt}`,
      `seed ${report.seed}`,
      countIfAny(refusedRequests, "refused request"),
      ...timing(attempt),
    ]),
    el("div", "reproduce", el("span", "quiet", "Reproduce"), el("code", "", report.reproduce)),
    error && el("p", "notice", prose(error)),
    warnings.length > 0 &&
      section("Warnings", warnings.length, "", [...warnings.map((warning) => item("warning", [prose(warning)]))]),
    ...(agentBroke ? [agent, assertions] : [assertions, agent]),
    section("Activity", entries.length, "The agent called no Tool.", entries.length > 0 ? [activity.list] : []),
    section("Changed rows", changes.filter((change) => !change.internal).length, "", diffs(changes)),
    captures.length > 0 &&
      section("Captures", captures.length, "", [
        ...captures.map((capture) => captureRow(capture, report.files[capture.path])),
      ]),
    footer(report),
  ];
}

function assertionRow(/** @type {Api.AssertionResult} */ check, /** @type {(seq: number) => void} */ showEntry) {
  const failed = check.status === "failed";
  const evidence = check.evidenceSequences.slice(0, 20).map((seq) => {
    const anchor = link(`#entry-${seq}`, "chip", `#${seq}`);
    anchor.addEventListener("click", () => showEntry(seq));
    return anchor;
  });
  const more = check.evidenceSequences.length - evidence.length;
  return item(
    failed && !check.gate ? "warning" : check.status,
    [
      el("span", "name", check.assertionId),
      !failed && el("span", "quiet", prose(check.message)),
      failed && !check.gate && el("span", "quiet", "only a warning"),
      el("code", "aside", check.kind),
    ],
    failed && el("p", "", prose(check.message)),
    failed &&
      facts({
        Expected: prose(check.expectedText),
        Actual: check.actualText,
        Checked: check.checkpoint,
        Evidence: evidence.length > 0 && el("div", "chips", ...evidence, more > 0 && `and ${more} more`),
      }),
  );
}

function interactionRow(/** @type {Api.InteractionResult} */ { interactionId, actorId, task, targetResult }) {
  const { status, output, error, stderr } = targetResult;
  return item(
    status === "completed" ? "passed" : status === "cancelled" ? "unfinished" : "failed",
    [
      el("span", "name", interactionId),
      el("span", "quiet", `as ${actorId}`),
      el("span", "aside", status.replace("_", " ")),
    ],
    facts({
      Task: task.instruction,
      Input: folded(task.input),
      Error: error && `${error.message} (${error.code})`,
      Output: folded(output),
      Stderr: stderr && el("pre", "", stderr),
    }),
  );
}

function entryRow(/** @type {Api.Entry} */ entry) {
  const summary = el(
    "summary",
    "",
    el("span", "quiet", `#${entry.seq}`),
    el("span", "quiet", entry.kind === "operation" ? entry.via : entry.kind),
    el("code", "name", [entry.kind !== "refused" && entry.packageId, entry.operationId].filter(Boolean).join(".")),
    el("code", "quiet", entry.preview),
    el("span", "quiet", entry.changedRows > 0 && count(entry.changedRows, "row")),
    el(
      "span",
      entry.status === "ok" ? "passed" : "failed",
      entry.errorCode ?? entry.status,
      entry.replyLost && el("span", "warning", " · reply lost"),
    ),
  );
  const row = el("details", "entry", summary);
  row.id = `entry-${entry.seq}`;
  row.addEventListener("toggle", () => row.append(entryDetail(entry)), { once: true });
  return row;
}

function entryDetail(/** @type {Api.Entry} */ { actorId, durationUs, detail = {} }) {
  const { outcome, changes = [], events = [], delivery, lostReply } = detail;
  return facts({
    Actor: actorId,
    Took: duration(durationUs / 1000),
    Message: [detail.message, detail.suggestion].filter(Boolean).join(" "),
    Key: detail.idempotencyKey && `${detail.idempotencyKey} (${detail.idempotency?.replace("_", " ")})`,
    Replays: detail.replayOf !== undefined && `#${detail.replayOf}`,
    Fault: detail.faultId,
    Override: detail.overrideId,
    Delivery: delivery && `${delivery.phase.replace("_", " ")}, attempt ${delivery.attempt}`,
    Arguments: detail.argumentsJson ? el("pre", "", detail.argumentsJson) : json(detail.arguments),
    Result: json(outcome?.value),
    Error: outcome?.error && [outcome.error, ...outcome.error.issues].map(({ message }) => message).join("\n"),
    "Reply lost": lostReply && `The caller got ${lostReply.code}: ${lostReply.message}`,
    Events: events.length > 0 && el("pre", "", eventLines(events).join("\n")),
    Console: detail.console?.map(({ level, text }) => `${level}: ${text}`).join("\n"),
    Stack: detail.stack && el("pre", "", detail.stack),
    Changes: changes.length > 0 && el("div", "card", ...diffs(changes)),
  });
}

/** @returns {string[]} */
function eventLines(/** @type {Api.EventTrace[]} */ events, indent = "") {
  return events.flatMap(({ event, phase, payload, subscribers }) => [
    `${indent}${phase} ${event.packageId}.${event.eventId} ${JSON.stringify(payload)}`,
    ...subscribers.flatMap(({ packageId, subscriptionId, error, events: caused }) => [
      `${indent}  → ${packageId}.${subscriptionId}${error ? ` failed: ${error}` : ""}`,
      ...eventLines(caused, `${indent}    `),
    ]),
  ]);
}

/** The Tools' own bookkeeping is drawn only when it is asked for. */
function diffs(/** @type {Api.RowChange[]} */ changes) {
  const [shown, internal] = [changes.filter((row) => !row.internal), changes.filter((row) => row.internal)];
  const more = el("button", "", `Show ${count(internal.length, "internal row")}`);
  more.addEventListener("click", () => more.replaceWith(pagedList(internal, rowDiff).list));
  const empty = internal.length > 0 ? "Only internal rows changed." : "No row differs from the start.";
  return [
    shown.length > 0 ? pagedList(shown, rowDiff).list : el("p", "empty quiet", empty),
    internal.length > 0 && more,
  ];
}

function rowDiff(/** @type {Api.RowChange} */ { packageId, namespace, rowId, before, after, bySubscriber }) {
  const [was, now] = [new Map(leaves(before ?? {})), new Map(leaves(after ?? {}))];
  const fields = [...new Set([...was.keys(), ...now.keys()])].filter((field) => was.get(field) !== now.get(field));
  const lines = fields.map((field) => [
    field,
    el(
      "code",
      "diff",
      was.has(field) && el("del", "", was.get(field)),
      now.has(field) && el("ins", "", now.get(field)),
    ),
  ]);
  const mark = before === null ? "added" : after === null ? "deleted" : "changed";
  return item(
    mark,
    [
      el("code", "name", rowId),
      el("code", "quiet", `${packageId}.${namespace}`),
      el("span", "aside", mark, bySubscriber && " by a subscriber"),
    ],
    facts(Object.fromEntries(lines)),
  );
}

/** A row's fields as dotted paths and JSON text. @returns {[string, string][]} */
function leaves(/** @type {unknown} */ value, prefix = "") {
  return Object.entries(value ?? {}).flatMap(([key, field]) => {
    const nested = field && typeof field === "object" && !Array.isArray(field) && Object.keys(field).length > 0;
    return nested ? leaves(field, `${prefix}${key}.`) : [[prefix + key, JSON.stringify(field)]];
  });
}

function captureRow(/** @type {Api.Capture} */ capture, /** @type {string | undefined} */ dataUrl) {
  const download = link(dataUrl ?? capture.path, "name", capture.name);
  download.download = capture.name;
  const size = capture.bytes < 1024 ? count(capture.bytes, "byte") : `${Math.round(capture.bytes / 1024)} KiB`;
  const head = [download, el("span", "quiet", capture.kind), el("span", "aside", size)];
  return item("file", head, dataUrl && preview(capture, dataUrl));
}

function preview(/** @type {Api.Capture} */ { mediaType, name }, /** @type {string} */ src) {
  if (mediaType.startsWith("image/")) return Object.assign(el("img"), { src, alt: name });
  if (mediaType.startsWith("video/")) return Object.assign(el("video"), { src, controls: true });
  if (!/^text\/|json/.test(mediaType)) return null;
  const bytes = Uint8Array.from(atob(src.slice(src.lastIndexOf(",") + 1)), (byte) => byte.charCodeAt(0));
  return el("pre", "", new TextDecoder().decode(bytes));
}

function heading(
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

function footer(/** @type {{ runId: string, buildHash: string }} */ { runId, buildHash }) {
  return el("footer", "quiet", `Firedrill · run ${runId} · build ${buildHash}`);
}

/** @type {(title: string, total: number, whenEmpty: string, rows: Child[]) => HTMLElement} */
function section(title, total, whenEmpty, rows) {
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
function item(state, head, ...body) {
  const symbol = Object.assign(el("span", `symbol ${state}`, SYMBOLS[state] ?? "•"), { role: "img", ariaLabel: state });
  return el("article", "", symbol, el("div", "body", el("div", "head", ...head), ...body));
}

/**
 * Draws a long list a page at a time.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Node} draw
 */
function pagedList(items, draw) {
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

function facts(/** @type {Record<string, Child>} */ values) {
  const list = el("dl");
  for (const [name, value] of Object.entries(values)) if (value) list.append(el("dt", "", name), el("dd", "", value));
  return list;
}

/** A message, with the names that it has in backticks as code. */
function prose(/** @type {string} */ text) {
  return el("span", "", ...text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 === 1 ? el("code", "", part) : part)));
}

const json = (/** @type {unknown} */ value) => value !== undefined && el("pre", "", JSON.stringify(value, null, 2));

/** JSON on one line, which opens when it is long. */
function folded(/** @type {unknown} */ value) {
  const line = JSON.stringify(value);
  if (line === undefined) return null;
  const code = el("code", "", line.slice(0, 200));
  return line.length <= 100 ? code : el("details", "folded", el("summary", "", code), json(value));
}

/** @type {(href: string, className: string, text: string) => HTMLAnchorElement} */
const link = (href, className, text) => Object.assign(el("a", className, text), { href });

/** @type {<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className?: string, ...children: Child[]) => HTMLElementTagNameMap[Tag]} */
function el(tag, className = "", ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  for (const child of children) if (child) element.append(child);
  return element;
}

const count = (/** @type {number} */ n, /** @type {string} */ noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
const percent = (/** @type {number} */ share) => `${Number((share * 100).toFixed(1))}%`;
const duration = (/** @type {number} */ ms) =>
  ms < 1000 ? `${Number(ms.toFixed(2))} ms` : `${(ms / 1000).toFixed(1)} s`;

function timing(/** @type {{ startedMs: number, durationMs: number }} */ { startedMs, durationMs }) {
  return [duration(durationMs), new Date(startedMs).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })];
}

main();
