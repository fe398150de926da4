import type { PendingRule, RuleOutcome } from "../../host/api";
import { count, plural } from "../../lib/format";
import { summarise } from "../../lib/json";

export type Rule = Omit<PendingRule, "used">;
/** Those that stand for the network. The others answer in the Tool's place. */
export type RuleKind = Exclude<RuleOutcome["kind"], "return" | "error" | "original">;

type Words = {
  title: string;
  /** For the menu of a call. */
  nextTime: string;
  /** What a call meets. */
  effect: string;
  /** The mark of a call that met it. */
  mark: string;
  onlyForWrites?: true;
};

export const RULE_KINDS: Record<RuleKind, Words> = {
  fail: {
    title: "Fail",
    nextTime: "Fail this next time",
    effect: "Nothing runs, and the caller gets the vendor's outage error.",
    mark: "made to fail",
  },
  "rate-limit": {
    title: "Rate limit",
    nextTime: "Rate-limit it next time",
    effect: "Nothing runs, and the caller is told to retry later.",
    mark: "rate limit",
  },
  drop: {
    title: "Drop",
    nextTime: "Drop the connection next time",
    effect: "The call runs, and the connection is closed with no answer.",
    mark: "dropped",
  },
  "lost-reply": {
    title: "Lost reply",
    nextTime: "Lose the reply next time",
    effect: "The call takes effect, but the caller gets a timeout.",
    mark: "reply lost",
    onlyForWrites: true,
  },
  "late-commit": {
    title: "Late commit",
    nextTime: "Commit it late next time",
    effect: "The caller gets a timeout, and the call takes effect only after the caller's next one.",
    mark: "held back",
    onlyForWrites: true,
  },
  "webhook-twice": {
    title: "Webhook twice",
    nextTime: "Deliver its webhooks twice next time",
    effect: "Each callback that the call queues is delivered twice.",
    mark: "hook twice",
    onlyForWrites: true,
  },
  delay: {
    title: "Delay",
    nextTime: "Delay the answer by 5 s next time",
    effect: "The call runs at once, and its answer comes late.",
    mark: "delayed",
  },
};

export const EVERY_KIND = Object.keys(RULE_KINDS) as RuleKind[];
export const USUAL_DELAY_MS = 5_000;

export function isRuleKind(kind: string | null | undefined): kind is RuleKind {
  return EVERY_KIND.some((known) => known === kind);
}

export function kindsThatSuit(call: { isWrite: boolean; hasCallbacks: boolean }): RuleKind[] {
  return EVERY_KIND.filter((kind) => {
    if (kind === "webhook-twice") return call.hasCallbacks;
    return call.isWrite || !RULE_KINDS[kind].onlyForWrites;
  });
}

export function usualOutcome(kind: RuleKind): RuleOutcome {
  return kind === "delay" ? { kind, ms: USUAL_DELAY_MS } : { kind };
}

export function describeOutcome(outcome: RuleOutcome): string {
  switch (outcome.kind) {
    case "return":
      return "Canned answer";
    case "error":
      return `Error ${outcome.code}`;
    case "original":
      return "Run as usual";
    case "delay":
      return `Delay by ${count(outcome.ms)} ms`;
    case "rate-limit":
      return `Rate limit for ${count(outcome.retryAfterSeconds ?? 1)} s`;
    default:
      return RULE_KINDS[outcome.kind].title;
  }
}

export function operationOf({ operation: { packageId, operationId } }: Pick<Rule, "operation">): string {
  return `${packageId}.${operationId}`;
}

/** Which calls a rule meets: "2 times, starting at call 3". */
export function describeTiming({ nth, times, chance, when }: Pick<Rule, "nth" | "times" | "chance" | "when">): string {
  const most = times ?? (nth === undefined ? undefined : 1);
  const parts = [most === undefined ? "Every time" : most === 1 ? "Once" : plural(most, "time")];
  if (chance !== undefined) {
    const odds = `${Number((chance * 100).toPrecision(6))}% of calls`;
    parts[0] = most === undefined ? odds : `${odds}, at most ${parts[0]?.toLowerCase()}`;
  }
  if (nth !== undefined && nth > 1) parts.push(`starting at call ${count(nth)}`);
  if (when?.actorId) parts.push(`for ${when.actorId}`);
  if (when?.arguments) parts.push(`with ${summarise(when.arguments, 80)}`);
  return parts.join(", ");
}

/** What the network did to a call, in a word or two. */
export function markOfCall(call: { ruleKind?: string | null; replyLost?: boolean; lateOf?: number }): string | null {
  if (call.lateOf !== undefined) return "ran late";
  if (isRuleKind(call.ruleKind)) return RULE_KINDS[call.ruleKind].mark;
  return call.replyLost ? RULE_KINDS["lost-reply"].mark : null;
}
