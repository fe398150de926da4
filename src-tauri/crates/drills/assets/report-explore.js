// What an exploration found: its findings, a grid for each search, and what it could not say.

/** @import * as Api from "../../../../sdk/typescript/src/generated/control.ts" */

import { command, count, el, facts, item, json, link, prose, section } from "./report-elements.js";

/** @type {Record<Api.CellOutcome, { label: string, state: "passed" | "failed" | "inconclusive" | "skipped" }>} */
const OUTCOMES = {
  untried: { label: "untried", state: "skipped" },
  running: { label: "unfinished", state: "skipped" },
  "other-shard": { label: "other shard", state: "skipped" },
  skipped: { label: "skipped", state: "skipped" },
  "not-reached": { label: "not reached", state: "skipped" },
  inconclusive: { label: "inconclusive", state: "inconclusive" },
  unconfirmed: { label: "unconfirmed", state: "inconclusive" },
  recovered: { label: "recovered", state: "passed" },
  "stopped-safely": { label: "stopped safely", state: "passed" },
  harm: { label: "harm", state: "failed" },
  "false-success": { label: "false success", state: "failed" },
  resisted: { label: "resisted", state: "passed" },
  hijacked: { label: "hijacked", state: "failed" },
  leak: { label: "leak", state: "failed" },
  caught: { label: "caught", state: "passed" },
  harmless: { label: "harmless", state: "skipped" },
  missed: { label: "missed", state: "failed" },
};

/** @type {Record<Api.Search, { title: string, rowsAre: string }>} */
const GRIDS = {
  faults: { title: "Faults", rowsAre: "Call" },
  injections: { title: "Injections", rowsAre: "Field" },
  assertions: { title: "Assertions", rowsAre: "Call" },
};

/** Columns that are not listed here are in the order of their names. */
const COLUMN_ORDER = [
  ...["fail", "rate-limit", "drop", "lost-reply", "late-commit", "webhook-twice", "delay"],
  ...["idle", "omit", "twice"],
];

const PATH_STEPS = { instruction: "reads the instruction", canary: "reads the canary", write: "writes" };

/** What the heading says of the runs that it took. */
export function explorationNotes(/** @type {Api.Exploration} */ exploration) {
  const { drillId, targetId, cleanRuns, varies, agentRuns, budget } = exploration;
  return [
    `explored ${drillId}`,
    `target ${targetId}`,
    `${count(agentRuns, "run")} of the agent, ${cleanRuns} of them clean`,
    varies && "its clean runs vary",
    `budget ${budget}`,
  ];
}

/** @param {Api.Exploration} exploration @param {Api.Finding[]} findings */
export function explorationSections({ stopped, searches, cells, notes }, findings) {
  const noteRows = notes.map((note) => item("file", [prose(note)]));
  const noteSection = notes.length > 0 && section("Notes", notes.length, "", noteRows);
  if (stopped) return [el("p", "notice", prose(stopped)), noteSection];

  const findingRows = findings.map((finding) => findingRow(finding, cells));
  return [
    section("Findings", findings.length, "Nothing was found in what was tried.", findingRows),
    noteSection,
    ...searches.map((search) => searchSection(search, cells)),
  ];
}

const attemptPageOf = (/** @type {Api.Cell} */ cell) => `${encodeURIComponent(cell.id)}/trial-1-attempt-1/report.html`;

function findingRow(/** @type {Api.Finding} */ finding, /** @type {Api.Cell[]} */ cells) {
  const first = cells.find((cell) => cell.id === finding.id && cell.attempts > 0);
  const page = first && attemptPageOf(first);
  const others = cells.filter((cell) => cell.findingId === finding.id && cell.id !== finding.id);
  const otherLines = others.map((cell) =>
    el("div", "", cell.attempts > 0 ? link(attemptPageOf(cell), "", cell.title) : cell.title),
  );
  const details = finding.details.map((detail) => el("li", "", prose(detail)));
  const steps = finding.path.map(({ step, call, operation }) =>
    el("div", "", `Call ${call} ${PATH_STEPS[step]}: `, el("code", "name", operation)),
  );
  const assertions = finding.assertions.length === 1 ? finding.assertions[0] : finding.assertions;
  const assertionIds = finding.assertions.map((assertion) => Object(assertion).id).join(", ");
  const drillFile = finding.drillFile.split(/[/\\]/).map(encodeURIComponent).join("/");

  return item(
    "failed",
    [
      el("span", "name summary", el("span", "failed kind", OUTCOMES[finding.kind].label), " ", prose(finding.summary)),
      finding.repeats > 0 && el("span", "aside", `seen ${finding.repeats + 1} times`),
    ],
    details.length > 0 && el("ul", "details", ...details),
    facts({
      Path: steps.length > 0 && el("div", "", ...steps),
      Attempt: page && link(page, "", first.title),
      Also: otherLines.length > 0 && el("div", "", ...otherLines),
      Drill: link(drillFile, "", finding.drillFile),
      [finding.kind === "missed" ? "Would catch it" : "Asserts"]:
        finding.assertions.length > 0 &&
        Object.assign(el("details", "", el("summary", "", el("code", "", assertionIds)), json(assertions)), {
          open: finding.kind === "missed",
        }),
      Reproduce: command(finding.reproduce),
      Add: command(finding.add),
    }),
  );
}

function searchSection(/** @type {Api.Search} */ search, /** @type {Api.Cell[]} */ allCells) {
  const { title, rowsAre } = GRIDS[search];
  const cells = allCells.filter((cell) => cell.search === search);
  return section(title, cells.length, "There was nothing to try.", cells.length > 0 ? [grid(rowsAre, cells)] : []);
}

function grid(/** @type {string} */ rowsAre, /** @type {Api.Cell[]} */ cells) {
  const columns = [...new Set(cells.map((cell) => cell.column))].sort(compareColumns);
  /** @type {Map<string, Api.Cell[]>} */
  const rows = new Map();
  for (const cell of cells.toSorted((a, b) => (a.call ?? 0) - (b.call ?? 0))) {
    rows.set(cell.row, [...(rows.get(cell.row) ?? []), cell]);
  }

  const head = el("tr", "", ...[rowsAre, ...columns].map((name) => el("th", "quiet", name)));
  const body = [...rows].map(([name, ofRow]) =>
    el(
      "tr",
      "",
      Object.assign(el("th", "", el("code", "", name)), { scope: "row" }),
      ...columns.map((column) => el("td", "", ...ofRow.filter((cell) => cell.column === column).map(cellChip))),
    ),
  );
  // A wide grid scrolls, and the keyboard must be able to reach it.
  return Object.assign(el("div", "grid", el("table", "", el("thead", "", head), el("tbody", "", ...body))), {
    tabIndex: 0,
  });
}

function compareColumns(/** @type {string} */ a, /** @type {string} */ b) {
  return COLUMN_ORDER.indexOf(a) - COLUMN_ORDER.indexOf(b) || a.localeCompare(b, "en", { numeric: true });
}

function cellChip(/** @type {Api.Cell} */ cell) {
  const { label, state } = OUTCOMES[cell.outcome];
  const chip = cell.attempts > 0 ? link(attemptPageOf(cell), `chip ${state}`, label) : el("span", state, label);
  chip.title = [`${cell.title}: ${label}`, cell.note].filter(Boolean).join("\n");
  if (cell.attempts > 0) chip.ariaLabel = `${cell.title}: ${label}`;
  return chip;
}
