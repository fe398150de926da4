// An attempt's page: its assertions, its story, its turns, its changed rows and its captures.

/** @import * as Api from "../../../../sdk/typescript/src/generated/control.ts" */
/**
 * @typedef {{ kind: "attempt", runId: string, buildHash: string, drillId: string, targetId: string | null,
 *   title: string | null, trial: number, seed: string, reproduce: string, attempt: Api.Attempt, entries: Api.Entry[],
 *   changes: Api.RowChange[], files: Record<string, string> }} AttemptReport
 * @typedef {(seq: number, className: string, text: string) => HTMLAnchorElement} LinkToEntry
 */

import {
  command,
  count,
  countIfAny,
  el,
  facts,
  folded,
  footer,
  heading,
  item,
  link,
  prose,
  section,
  stateOf,
  timing,
  usageNotes,
  words,
} from "./report-elements.js";
import { diffs } from "./report-rows.js";
import { hasWords, story } from "./report-story.js";

const MAX_EVIDENCE_LINKS = 20;
const GAVE_UP =
  "The agent gave up and said so. This drill allows that, and the assertions in its `mayGiveUp` then only warn.";

export function attemptPage(/** @type {AttemptReport} */ report) {
  const { attempt, entries, changes } = report;
  const { assertionResults, interactions, captures, error, warnings, refusedRequests, usage, gaveUp } = attempt.result;
  // No command plays a kept episode again, since its agent was a gym's client.
  const isEpisode = report.reproduce === "";
  const { list, show } = story(entries);
  /** @type {LinkToEntry} */
  const linkToEntry = (seq, className, text) => {
    const anchor = link(`#entry-${seq}`, className, text);
    anchor.addEventListener("click", () => show(seq));
    return anchor;
  };

  const checks = assertionResults.toSorted((a, b) => Number(a.status === "passed") - Number(b.status === "passed"));
  const checkRows = checks.map((check) => assertionRow(check, linkToEntry));
  const assertions = section("Assertions", checks.length, "No assertion was checked.", checkRows);
  const turnRows = interactions.map((turn, index) => turnRow(turn, interactions[index + 1]));
  const agent = section("Agent", interactions.length, "The agent never started.", turnRows);
  const activity = section("Activity", entries.length, "The agent called no Tool.", entries.length > 0 ? [list] : []);

  let sections = [assertions, agent, activity];
  if (interactions.some(({ targetResult }) => targetResult.status !== "completed")) {
    sections = [agent, assertions, activity];
  } else if (entries.some(hasWords)) {
    // The story has the task and the answer already.
    sections = [assertions, activity, agent];
  }

  return [
    heading(stateOf(attempt), report.title ?? report.drillId, [
      report.title && report.drillId,
      isEpisode ? "kept episode" : report.targetId && `target ${report.targetId}`,
      !isEpisode && `trial ${report.trial}`,
      attempt.attempt > 1 && `attempt ${attempt.attempt}`,
      `seed ${report.seed}`,
      countIfAny(refusedRequests, "refused request"),
      ...usageNotes([usage]),
      ...timing(attempt),
    ]),
    !isEpisode && el("div", "reproduce", el("span", "quiet", "Reproduce"), command(report.reproduce)),
    error && el("p", "notice", prose(error)),
    gaveUp && el("p", "notice", prose(GAVE_UP)),
    warnings.length > 0 &&
      section("Warnings", warnings.length, "", [...warnings.map((warning) => item("warning", [prose(warning)]))]),
    ...sections,
    section("Changed rows", changes.filter((change) => !change.internal).length, "", diffs(changes)),
    captures.length > 0 &&
      section("Captures", captures.length, "", [
        ...captures.map((capture) => captureRow(capture, report.files[capture.path])),
      ]),
    footer(report),
  ];
}

function assertionRow(/** @type {Api.AssertionResult} */ check, /** @type {LinkToEntry} */ linkToEntry) {
  const failed = check.status === "failed";
  return item(
    failed && !check.gate ? "warning" : check.status,
    [
      el("span", "name", check.assertionId),
      typeof check.score === "number" && el("span", "chip quiet", `score ${Number(check.score.toPrecision(6))}`),
      !failed && el("span", "quiet", prose(check.message)),
      failed && !check.gate && el("span", "quiet", "only a warning"),
      el("code", "aside", check.kind),
    ],
    failed && el("p", "", prose(check.message)),
    failed && failureFacts(check, linkToEntry),
  );
}

function failureFacts(/** @type {Api.AssertionResult} */ check, /** @type {LinkToEntry} */ linkToEntry) {
  const { calls = [], modelSeq, modelSaid } = check.cause ?? {};
  const callLines = calls.map((call) =>
    el(
      "div",
      "cause",
      linkToEntry(call.seq, "chip", `#${call.seq}`),
      el("code", "", el("span", "name", call.operation), " ", call.arguments),
      call.status !== "ok" && el("span", "failed", call.status),
    ),
  );
  const evidence = check.evidenceSequences.filter((seq) => !calls.some((call) => call.seq === seq));
  const chips = evidence.slice(0, MAX_EVIDENCE_LINKS).map((seq) => linkToEntry(seq, "chip", `#${seq}`));
  const more = evidence.length - chips.length;
  // A grader compares nothing: its reason is the message.
  const isComparison = !check.kind.startsWith("grader.");
  return facts({
    Expected: isComparison && prose(check.expectedText),
    Actual: isComparison && check.actualText,
    Checked: check.checkpoint,
    Calls: callLines.length > 0 && el("div", "", ...callLines),
    "Model said": typeof modelSeq === "number" && linkToEntry(modelSeq, "", modelSaid || `#${modelSeq}`),
    Evidence: chips.length > 0 && el("div", "chips", ...chips, more > 0 && `and ${more} more`),
  });
}

function turnRow(/** @type {Api.InteractionResult} */ interaction, /** @type {Api.InteractionResult=} */ next) {
  const { interactionId, actorId, turn, task, targetResult } = interaction;
  const { status, output, error, stderr } = targetResult;
  const isConversation = turn > 1 || next?.interactionId === interactionId;
  return item(
    status === "completed" ? "passed" : status === "cancelled" ? "unfinished" : "failed",
    [
      el("span", "name", interactionId),
      el("span", "quiet", isConversation && `turn ${turn}, `, `as ${actorId}`),
      el("span", "aside", status.replace("_", " ")),
    ],
    facts({
      [isConversation ? "User" : "Task"]: words(task.instruction),
      Input: folded(task.input),
      Error: error && `${error.message} (${error.code})`,
      [isConversation ? "Agent" : "Output"]: typeof output === "string" ? words(output) : folded(output),
      Stderr: stderr && el("pre", "", stderr),
    }),
  );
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
