import type { RuleOutcome } from "../../host/api";
import { parseWhole } from "../../lib/format";
import type { Rule, RuleKind } from "./describe";

/** As typed. An empty field is left out of the rule. */
export type RuleForm = { kind: RuleKind; nth: string; times: string; percent: string; ms: string; seconds: string };
export type ReadForm = { rule: Pick<Rule, "nth" | "times" | "chance" | "outcome"> } | { problem: string };

export function readForm(form: RuleForm): ReadForm {
  const nth = optional(form.nth, (text) => parseWhole(text, 1));
  const times = optional(form.times, (text) => parseWhole(text, 1));
  const chance = optional(form.percent, parseChance);
  const outcome = readOutcome(form);
  if (nth === null) return { problem: "The call to start at is a whole number, 1 or more." };
  if (times === null) return { problem: "The number of times is a whole number, 1 or more." };
  if (chance === null) return { problem: "The chance is a percentage above 0, and at most 100." };
  if (typeof outcome === "string") return { problem: outcome };
  return { rule: { nth, times, chance, outcome } };
}

function optional(text: string, parse: (text: string) => number | null): number | null | undefined {
  return text.trim() === "" ? undefined : parse(text);
}

function parseChance(text: string): number | null {
  const percent = Number(text.trim().replace(/%$/, ""));
  return percent > 0 && percent <= 100 ? percent / 100 : null;
}

/** Text is the problem. */
function readOutcome({ kind, ms: msText, seconds }: RuleForm): RuleOutcome | string {
  if (kind === "delay") {
    const ms = parseWhole(msText, 1, 600_000);
    return ms === null ? "The delay is a whole number of milliseconds, from 1 to 600000." : { kind, ms };
  }
  if (kind === "rate-limit") {
    const retryAfterSeconds = parseWhole(seconds, 0, 3_600);
    if (retryAfterSeconds === null) return "Retry-After is a whole number of seconds, from 0 to 3600.";
    return { kind, retryAfterSeconds };
  }
  return { kind };
}
