import type { Message } from "../store.ts";
import { EVERYTHING, intersect, NOTHING, type Scope } from "./scopes.ts";

/** A search, or a part of one. `matches` alone decides: the scopes only say where to look. */
export interface Filter {
  matches(message: Message): boolean;
  /** Each message that matches is in one of these. */
  inside: Scope[];
  /** Each message that does not match is in one of these. */
  outside: Scope[];
}

/** A filter whose opposite no index can narrow. */
export function checking(matches: Filter["matches"], inside = EVERYTHING): Filter {
  return { matches, inside, outside: EVERYTHING };
}

export function not({ matches, inside, outside }: Filter): Filter {
  return { matches: (message) => !matches(message), inside: outside, outside: inside };
}

export function allOf(filters: Filter[]): Filter {
  const outside = filters.flatMap((filter) => filter.outside);
  return {
    matches: (message) => filters.every((filter) => filter.matches(message)),
    inside: filters.map((filter) => filter.inside).reduce(intersect, EVERYTHING),
    outside: filters.some((filter) => filter.outside === EVERYTHING) ? EVERYTHING : outside,
  };
}

export const anyOf = (filters: Filter[]): Filter => not(allOf(filters.map(not)));

/** Has at least one of these labels. */
export function labelled(...ids: string[]): Filter {
  const scope = ids.length === 1 ? { allLabels: ids } : { anyLabel: ids };
  return {
    matches: ({ labelIds }) => labelIds.some((id) => ids.includes(id)),
    inside: ids.length > 0 ? [scope] : NOTHING,
    outside: [{ noLabels: ids }],
  };
}

export function since(ms: number): Filter {
  return { matches: ({ date }) => Date.parse(date) >= ms, inside: [{ sinceMs: ms }], outside: [{ beforeMs: ms }] };
}
