// Draws changed rows, field by field.

/** @import * as Api from "../../../../sdk/typescript/src/generated/control.ts" */

import { count, el, facts, item, pagedList } from "./report-elements.js";

const MAX_ROW_LINES = 3;

/** The Tools' own bookkeeping is drawn only when it is asked for. */
export function diffs(/** @type {Api.RowChange[]} */ changes) {
  const [shown, internal] = [changes.filter((row) => !row.internal), changes.filter((row) => row.internal)];
  const more = el("button", "", `Show ${count(internal.length, "internal row")}`);
  more.addEventListener("click", () => more.replaceWith(pagedList(internal, rowDiff).list));
  const empty = internal.length > 0 ? "Only internal rows changed." : "No row differs from the start.";
  return [
    shown.length > 0 ? pagedList(shown, rowDiff).list : el("p", "empty quiet", empty),
    internal.length > 0 && more,
  ];
}

function rowDiff(/** @type {Api.RowChange} */ change) {
  const mark = markOf(change);
  return item(
    mark,
    [
      el("code", "name", change.rowId),
      el("code", "quiet", `${change.packageId}.${change.namespace}`),
      el("span", "aside", mark, change.bySubscriber && " by a subscriber"),
    ],
    facts(Object.fromEntries(fieldDiffs(change))),
  );
}

/** A call's changes in short, a line a row. */
export function rowLines(/** @type {Api.RowChange[]} */ changes) {
  const shown = changes.filter((change) => !change.internal);
  const lines = shown.slice(0, MAX_ROW_LINES).map((change) => {
    const mark = markOf(change);
    const fields = mark === "changed" ? fieldDiffs(change).flatMap(([field, diff]) => [` ${field} `, diff]) : [];
    const row = el("code", "", `${change.packageId}.${change.namespace} ${change.rowId}`);
    return el("span", "row-line", el("span", mark, mark), " ", row, el("code", "quiet", ...fields));
  });
  const more = shown.length - lines.length;
  return [...lines, more > 0 && el("span", "row-line quiet", `and ${count(more, "more row")}`)];
}

function markOf(/** @type {Api.RowChange} */ { before, after }) {
  if (before === null) return "added";
  return after === null ? "deleted" : "changed";
}

/** @returns {[string, HTMLElement][]} */
function fieldDiffs(/** @type {Api.RowChange} */ { before, after }) {
  const [was, now] = [new Map(leaves(before ?? {})), new Map(leaves(after ?? {}))];
  const fields = [...new Set([...was.keys(), ...now.keys()])].filter((field) => was.get(field) !== now.get(field));
  return fields.map((field) => [
    field,
    el(
      "code",
      "diff",
      was.has(field) && el("del", "", was.get(field)),
      now.has(field) && el("ins", "", now.get(field)),
    ),
  ]);
}

/** A row's fields as dotted paths and JSON text. @returns {[string, string][]} */
function leaves(/** @type {unknown} */ value, prefix = "") {
  return Object.entries(value ?? {}).flatMap(([key, field]) => {
    const nested = field && typeof field === "object" && !Array.isArray(field) && Object.keys(field).length > 0;
    return nested ? leaves(field, `${prefix}${key}.`) : [[prefix + key, JSON.stringify(field)]];
  });
}
