// The part of a search that the indexes can answer. A scope may hold too many messages, but never too few.
import type { QueryWhere, StateQuery } from "@firedrill-run/tool-sdk";

/** The messages for which all of this holds. */
export interface Scope {
  allLabels?: string[];
  anyLabel?: string[];
  noLabels?: string[];
  words?: string[];
  sinceMs?: number;
  beforeMs?: number;
  where?: QueryWhere;
}

export const EVERYTHING: Scope[] = [{}];
export const NOTHING: Scope[] = [];

/** Each scope is a query of its own, and groups of alternatives multiply. */
const MOST_COMBINATIONS = 64;
/** No date is further from 1970. A search can name any number, even one that JSON cannot hold. */
const FURTHEST_MS = 8.64e15;

/** The messages that are in one of `first` and in one of `second`. */
export function intersect(first: Scope[], second: Scope[]): Scope[] {
  const multiplies = first.length > 1 && second.length > 1;
  if (multiplies && first.length * second.length > MOST_COMBINATIONS) return first;
  return first.flatMap((a) => second.map((b) => both(a, b)));
}

function both(a: Scope, b: Scope): Scope {
  return {
    allLabels: [...(a.allLabels ?? []), ...(b.allLabels ?? [])],
    anyLabel: a.anyLabel ?? b.anyLabel,
    noLabels: [...(a.noLabels ?? []), ...(b.noLabels ?? [])],
    words: [...(a.words ?? []), ...(b.words ?? [])],
    sinceMs: Math.max(a.sinceMs ?? -Infinity, b.sinceMs ?? -Infinity),
    beforeMs: Math.min(a.beforeMs ?? Infinity, b.beforeMs ?? Infinity),
    where: { ...a.where, ...b.where },
  };
}

export function queryOf(scope: Scope): StateQuery {
  const labels = { all: unlessEmpty(scope.allLabels), in: scope.anyLabel, notIn: unlessEmpty(scope.noLabels) };
  const { sinceMs = -Infinity, beforeMs = Infinity } = scope;
  const time = {
    gte: sinceMs > -FURTHEST_MS ? Math.min(sinceMs, FURTHEST_MS) : undefined,
    lt: beforeMs < FURTHEST_MS ? Math.max(beforeMs, -FURTHEST_MS) : undefined,
  };
  return { where: { ...scope.where, "labelIds[]": labels, "time(date)": time }, search: unlessEmpty(scope.words) };
}

const unlessEmpty = (list: string[] = []): string[] | undefined => (list.length > 0 ? [...new Set(list)] : undefined);
