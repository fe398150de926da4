// What a search asks of a message, in forms that the indexes can serve.
import type { QueryOperators, QuerySearchTerm } from "@firedrill-run/tool-sdk";
import type { Channel, Message } from "../rows.ts";

/** A message, with what a search may ask about it. */
export interface Candidate {
  message: Message;
  channel: Channel;
  isInThread(): boolean;
  isInThreadWith(userId: string): boolean;
}

type Test = (candidate: Candidate) => boolean;
type Period = { gte?: string; lte?: string };

/** `test` decides. The rest holds for every message that passes it, and spares reading most others. */
export interface Criterion {
  test: Test;
  mayMatchIn: (channel: Channel) => boolean;
  where: Record<string, QueryOperators>;
  /** A reader sees all the words of one of these in the message. */
  wordings: QuerySearchTerm[][];
  /** Whether `mayMatchIn` and `where` say all that the test does, which then need not be run. */
  isExact: boolean;
}

export const tested = (test: Test): Criterion => ({
  test,
  mayMatchIn: () => true,
  where: {},
  wordings: [[]],
  isExact: false,
});

export const inChannels = (mayMatchIn: (channel: Channel) => boolean): Criterion => ({
  ...tested(({ channel }) => mayMatchIn(channel)),
  mayMatchIn,
  isExact: true,
});

export const sentBy = (userIds: string[]): Criterion => ({
  ...tested(({ message }) => userIds.includes(message.user)),
  where: { user: { in: userIds } },
  isExact: true,
});

export const sentWithin = (period: Period): Criterion => ({
  ...tested(({ message: { ts } }) => ts >= (period.gte ?? ts) && ts <= (period.lte ?? ts)),
  where: { ts: period },
  isExact: true,
});

export function not({ test, mayMatchIn, where, isExact }: Criterion): Criterion {
  if (isExact && Object.keys(where).length === 0) return inChannels((channel) => !mayMatchIn(channel));
  const opposite = tested((candidate) => !test(candidate));
  return where.user ? { ...opposite, where: { user: { notIn: where.user.in } }, isExact } : opposite;
}

export function allOf(criteria: Criterion[]): Criterion {
  const where: Criterion["where"] = {};
  let isExact = criteria.every((criterion) => criterion.isExact);
  for (const [field, later] of criteria.flatMap((criterion) => Object.entries(criterion.where))) {
    const earlier = where[field] ?? {};
    // A query holds each operator of a field once. What does not fit is left to the test.
    if (Object.keys(later).some((operator) => Object.hasOwn(earlier, operator))) isExact = false;
    where[field] = { ...later, ...earlier };
  }
  // Each choice of wordings multiplies the lookups, so only the first is used.
  const choice = criteria.find(({ wordings }) => wordings.length > 1)?.wordings ?? [[]];
  const words = criteria.flatMap(({ wordings }) => (wordings.length === 1 ? wordings.flat() : []));
  return {
    test: (candidate) => criteria.every(({ test }) => test(candidate)),
    mayMatchIn: (channel) => criteria.every(({ mayMatchIn }) => mayMatchIn(channel)),
    where,
    wordings: choice.map((chosen) => [...words, ...chosen]),
    isExact,
  };
}
