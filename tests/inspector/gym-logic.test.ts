import { expect, test } from "vitest";
import { describeProgress, ratesOf, refreshed, sortRates } from "../../inspector-ui/src/views/gym/episodes.ts";

const seen: any = { episodeId: "a", isLive: true, done: false, turn: 2 };
const listing = (parts: object): any => ({ episodes: [], held: [], drills: [], ...parts });

test("an episode is called forgotten only once the gym was asked for it, and lacked it", () => {
  expect(describeProgress(refreshed(seen, listing({}), []))).toBe("Turn 2");
  expect(describeProgress(refreshed(seen, listing({}), ["a"]))).toBe("Forgotten");
  expect(describeProgress(refreshed(seen, listing({ held: [{ ...seen, done: true }] }), ["a"]))).toBe("Done");
  expect(describeProgress(refreshed(seen, listing({ episodes: [{ ...seen, isLive: false }] }), []))).toBe("Abandoned");
});

test("a drill that nobody has finished has no rate, and sorts last", () => {
  const gym: any = { drills: ["task-10", "task-2", "task-9"].map((id) => ({ id, title: null, instruction: "" })) };
  const drills = [
    { drillId: "task-2", finished: 4, rewarded: 3 },
    { drillId: "task-9", finished: 1, rewarded: 0 },
  ];
  const rates = ratesOf(gym, listing({ drills }));
  const sorted = (id: string, descending: boolean) => sortRates(rates, { id, descending }).map(({ rate }) => rate);
  expect(sorted("rate", false)).toEqual([0, 0.75, null]);
  expect(sorted("rate", true)).toEqual([0.75, 0, null]);
  expect(sorted("drillId", true)).toEqual([null, 0, 0.75]);
});
