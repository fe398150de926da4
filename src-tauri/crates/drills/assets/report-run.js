// A run's page: its drills, failures first, or what an exploration found.

/** @import * as Api from "../../../../sdk/typescript/src/generated/control.ts" */

import {
  count,
  countIfAny,
  el,
  footer,
  heading,
  item,
  link,
  percent,
  prose,
  section,
  stateOf,
  timing,
  usageNotes,
} from "./report-elements.js";
import { explorationNotes, explorationSections } from "./report-explore.js";

const WARNINGS_IN_INDEX = 3;

/** @type {Record<Api.RunStatus, string | null>} */
const CUT_SHORT = {
  completed: null,
  cancelled: "This run was cancelled. What did not finish is in no rate.",
  // The page is written ahead of time, so it cannot tell the two apart.
  interrupted: "This run was cut short, or is still going. It lists the trials that had finished.",
};

const finishedTrials = (/** @type {Api.DrillResult} */ drill) => drill.passed + drill.failed + drill.inconclusive;

export function runPage(/** @type {Api.RunResult} */ run) {
  if (run.exploration) return explorationPage(run, run.exploration);
  if (run.command === "episode") return episodePage(run);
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
      ...usageNotes(run.drills.flatMap(usagesOf)),
      ...timing(run),
    ]),
    origin(run),
    notice && el("p", "notice", notice),
    section(
      "Drills",
      run.drills.length,
      "No drill ran.",
      [...others, ...passed].map((drill) => drillRow(drill)),
    ),
    run.skipped.length > 0 && section("Skipped", run.skipped.length, "", run.skipped.map(skippedRow)),
    footer(run),
  ];
}

function explorationPage(/** @type {Api.RunResult} */ run, /** @type {Api.Exploration} */ exploration) {
  const notes = [...explorationNotes(exploration), run.shard && `shard ${run.shard}`, ...timing(run)];
  return [
    heading(run.verdict, exploration.headline, notes),
    origin(run),
    run.status !== "completed" && el("p", "notice", "This exploration was cut short. It lists what was found by then."),
    ...explorationSections(exploration, run.findings ?? []),
    section(
      "Clean run",
      exploration.cleanRuns,
      "No clean run finished.",
      run.drills.map((drill) => drillRow(drill)),
    ),
    footer(run),
  ];
}

function episodePage(/** @type {Api.RunResult} */ run) {
  return [
    heading(run.verdict, "Kept episode", [...usageNotes(run.drills.flatMap(usagesOf)), ...timing(run)]),
    origin(run),
    section(
      "Drill",
      run.drills.length,
      "",
      run.drills.map((drill) => drillRow(drill, "played by a gym's client")),
    ),
    footer(run),
  ];
}

/** What tells this run from another of the same drills. */
function origin(/** @type {Api.RunResult} */ { labels, gitCommit, gitDirty, replayOf }) {
  const tag = (/** @type {string} */ name, /** @type {string} */ value, note = "") =>
    el("li", "", el("span", "quiet", name), " ", el("code", "", value), note && el("span", "warning", ` ${note}`));
  const tags = [
    ...Object.entries(labels).map(([name, value]) => tag(name, value)),
    gitCommit && tag("commit", gitCommit.slice(0, 12), gitDirty ? "with uncommitted changes" : ""),
    replayOf && tag("replay of", replayOf),
  ];
  return tags.some(Boolean) && el("ul", "tags", ...tags);
}

function usagesOf(/** @type {Api.DrillResult} */ drill) {
  return drill.trials.flatMap((trial) => [...trial.earlierAttempts, trial]).map((attempt) => attempt.result.usage);
}

/** `aside` takes the place of the target and its score. */
function drillRow(/** @type {Api.DrillResult} */ drill, aside = "") {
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
  const gaveUp = drill.trials.filter((trial) => trial.result.gaveUp).length;
  const figures = [
    hasRate && `${percent(passRate)} pass rate (95% interval ${interval.map(percent).join("–")})`,
    hasRate && `pass^${passPowK.length} ${percent(passPowK.at(-1) ?? 0)}`,
    finished > 1 && countIfAny(drill.inconclusive, "inconclusive trial"),
    drill.unfinished > 0 && `${count(drill.unfinished, "trial")} did not finish`,
    gaveUp > 0 && `gave up in ${count(gaveUp, "trial")}, which this drill allows`,
    countIfAny(drill.refusedRequests, "refused request"),
    ...usageNotes(usagesOf(drill)),
  ].filter(Boolean);
  const reasons = worst && [...worst.earlierAttempts, worst].map(problems).find((found) => found.length > 0);
  const warnings = [...new Set(drill.trials.flatMap((trial) => trial.result.warnings))];
  const score = finished > 0 ? `passed ${drill.passed} of ${count(finished, "trial")}` : "finished no trial";
  return item(
    finished > 0 ? drill.verdict : "unfinished",
    [
      worst ? link(worst.htmlReport, "name", name) : name,
      drill.title && el("code", "quiet", drill.drillId),
      el("span", "aside", aside || `${drill.targetId} ${score}`),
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
  const targetErrors = result.gaveUp ? [] : result.interactions.map(({ targetResult }) => targetResult.error?.message);
  return [
    result.error,
    ...targetErrors,
    ...result.assertionResults.filter((check) => check.gate && check.status === "failed").map((check) => check.message),
  ].flatMap((reason) => reason || []);
}
