// An issue's events, alone or merged with its comments, oldest first.
import type { ToolBehavior } from "@firedrill-run/tool-sdk";
import { getIssue, type InIssue, openRepo } from "./access.ts";
import { type Paging, readPaging, sortedBy } from "./paging.ts";
import { type Comment, type IssueEvent, issueKey } from "./rows.ts";
import { countMatches, ISSUE, timeField } from "./store.ts";
import { commentView, eventView } from "./views.ts";

type Entry = IssueEvent | Comment;

/** A list that is sorted, and is read only in part. */
interface Entries {
  length: number;
  read(offset: number, limit: number): Entry[];
}

const NO_ENTRIES: Entries = { length: 0, read: () => [] };

export const timelineOperations: ToolBehavior["operations"] = {
  "events.list"(input: InIssue & Paging & { with_comments?: boolean }, context) {
    const scope = openRepo(context, input);
    const where = { [ISSUE]: issueKey(scope.repo, getIssue(scope, input.issue_number).number) };
    const orderBy = [timeField("created"), "id"];
    const entriesIn = (namespace: string): Entries => ({
      length: countMatches(context, namespace, { where }),
      read: (offset, limit) =>
        context.state.query<Entry>(namespace, { where, orderBy, offset, limit }).rows.map(({ value }) => value),
    });
    const events = entriesIn("events");
    const comments = input.with_comments ? entriesIn("comments") : NO_ENTRIES;
    const total_count = events.length + comments.length;
    const { page, per_page, offset } = readPaging(input);
    const entries = offset < total_count ? readMerged(events, comments, offset, per_page) : [];
    const items = entries.map((entry) =>
      "event" in entry ? eventView(scope, entry) : { ...commentView(scope, entry), event: "commented" },
    );
    return { items, total_count, page, per_page };
  },
};

const oldestFirst = (entries: Entry[]): Entry[] => sortedBy(entries, ({ created_at }) => Date.parse(created_at), "asc");

function readMerged(events: Entries, comments: Entries, offset: number, limit: number): Entry[] {
  // A binary search for how many of the `offset` entries before the page are events.
  let fewest = Math.max(offset - comments.length, 0);
  let most = Math.min(offset, events.length);
  while (fewest < most) {
    const guess = Math.floor((fewest + most) / 2);
    const [earlier] = oldestFirst([...events.read(guess, 1), ...comments.read(offset - guess - 1, 1)]);
    if (earlier && "event" in earlier) fewest = guess + 1;
    else most = guess;
  }
  return oldestFirst([...events.read(fewest, limit), ...comments.read(offset - fewest, limit)]).slice(0, limit);
}
