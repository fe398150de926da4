// An attempt's journal as one story: what was said, what the model asked for, the calls, and the rows that changed.

/** @import * as Api from "../../../../sdk/typescript/src/generated/control.ts" */

import { count, duration, el, facts, json, pagedList, tokenCounts, words } from "./report-elements.js";
import { diffs, rowLines } from "./report-rows.js";

/** A link to an entry draws this many more, so that what it led to is there too. */
const ENTRIES_AFTER_TARGET = 20;

/** @type {Record<string, string>} */
const MODEL_OWNERS = { user: "the user's model", grader: "a grader's model" };

export const hasWords = (/** @type {Api.Entry} */ { kind }) => kind === "message" || kind === "model";

/** `show` draws and opens an entry, for a link to it. */
export function story(/** @type {Api.Entry[]} */ entries) {
  const isTold = entries.some(hasWords);
  const { list, reveal } = pagedList(entries, (entry) => entryRow(entry, isTold));
  const show = (/** @type {number} */ seq) => {
    const index = entries.findIndex((entry) => entry.seq === seq);
    reveal(index + ENTRIES_AFTER_TARGET);
    document.querySelector(`details#entry-${seq}`)?.setAttribute("open", "");
  };
  return { list, show };
}

/** Among words, a call shows its rows unasked. A list of calls alone stays dense. */
function entryRow(/** @type {Api.Entry} */ entry, /** @type {boolean} */ isTold) {
  const model = entry.detail?.model;
  let row;
  if (entry.kind === "message") row = messageRow(entry);
  else if (model) row = modelRow(entry, model);
  else row = callRow(entry, isTold);
  row.id = `entry-${entry.seq}`;
  return row;
}

function messageRow(/** @type {Api.Entry} */ { seq, operationId: speaker, preview, detail }) {
  return el(
    "div",
    "entry message",
    el("span", "quiet", `#${seq}`),
    el("span", "name speaker", speaker),
    words(detail?.message ?? preview),
  );
}

function modelRow(/** @type {Api.Entry} */ entry, /** @type {Api.ModelCall} */ call) {
  const { reply, tokens } = call;
  const figures = [
    call.replayed && "replayed",
    tokens && tokenCounts(tokens.input, tokens.output),
    duration(entry.durationUs / 1000),
  ];
  const summary = el(
    "summary",
    "",
    el("span", "quiet", `#${entry.seq}`),
    el("span", "quiet", "model"),
    el("code", "name", entry.operationId),
    el("span", "quiet", MODEL_OWNERS[call.party]),
    el("span", "quiet", figures.filter(Boolean).join(" · ")),
    el("span", entry.status === "ok" ? "passed" : "failed", entry.errorCode ?? entry.status),
  );
  const error = entry.status !== "ok" && (reply.error ?? entry.detail?.message);
  const asked = reply.toolCalls.map((toolCall) =>
    el("code", "words", el("span", "name", toolCall.name), " ", toolCall.arguments),
  );
  const said = facts({
    Thought: reply.reasoning && el("div", "quiet", words(reply.reasoning)),
    Said: reply.text && words(reply.text),
    Refused: reply.refusal && el("div", "warning", words(reply.refusal)),
    Asked: asked.length > 0 && el("div", "", ...asked),
    Error: error && el("div", "failed", words(error)),
  });
  return el(
    "div",
    "entry model",
    disclosure(summary, () => modelDetail(entry, call)),
    said.hasChildNodes() && said,
  );
}

function modelDetail(/** @type {Api.Entry} */ { detail }, /** @type {Api.ModelCall} */ call) {
  const { request, response, tokens, firstByteUs } = call;
  return facts({
    API: `${call.api} at ${call.host}${call.streamed ? ", streamed" : ""}`,
    Status: response && `${response.status}`,
    "First byte": typeof firstByteUs === "number" && duration(firstByteUs / 1000),
    Cached: tokens && tokens.cached > 0 && count(tokens.cached, "token"),
    "Stop reason": call.reply.stopReason,
    traceparent: detail?.traceparent && el("code", "", detail.traceparent),
    "New in the request": request.parts.length > 0 && json(request.parts),
  });
}

function callRow(/** @type {Api.Entry} */ entry, /** @type {boolean} */ showsRows) {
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
      ...ruleMarks(entry).map((mark) => el("span", "warning", ` · ${mark}`)),
    ),
    ...(showsRows ? rowLines(entry.detail?.changes ?? []) : []),
  );
  const row = disclosure(summary, () => entryDetail(entry));
  row.className = "entry";
  return row;
}

/** What the network did to a call, beside its true outcome. */
function ruleMarks(/** @type {Api.Entry} */ { replyLost, ruleKind, lateOf }) {
  if (lateOf !== undefined) return [`late commit of #${lateOf}`];
  if (ruleKind) return [`${ruleKind} rule`];
  return replyLost ? ["reply lost"] : [];
}

/** What it hides is drawn when it is first opened. */
function disclosure(/** @type {HTMLElement} */ summary, /** @type {() => Node} */ draw) {
  const details = el("details", "", summary);
  details.addEventListener("toggle", () => details.append(draw()), { once: true });
  return details;
}

function entryDetail(/** @type {Api.Entry} */ { actorId, durationUs, detail = {} }) {
  const { outcome, changes = [], events = [], delivery, lostReply } = detail;
  return facts({
    Actor: actorId,
    Took: duration(durationUs / 1000),
    Message: [detail.message, detail.suggestion].filter(Boolean).join(" "),
    Key: detail.idempotencyKey && `${detail.idempotencyKey} (${detail.idempotency?.replace("_", " ")})`,
    Replays: detail.replayOf !== undefined && `#${detail.replayOf}`,
    traceparent: detail.traceparent && el("code", "", detail.traceparent),
    Fault: detail.faultId,
    Rule: detail.ruleId && `${detail.ruleId} (${detail.ruleKind})`,
    "Late commit": detail.lateOf !== undefined && `Sent as #${detail.lateOf}, and carried out only now.`,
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
