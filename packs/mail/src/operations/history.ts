import type { ToolBehavior } from "@firedrill-run/tool-sdk";
import {
  CHANGE_FIELDS,
  type Change,
  type Changes,
  FIRST_HISTORY_ID,
  type HistoryType,
  labelsOfChange,
  latestHistoryId,
  recordsAfter,
  topicOf,
} from "../changes.ts";
import { invalid, notFound } from "../errors.ts";
import { checkLabelsExist } from "../labelling.ts";
import { LARGEST_PAGE } from "../paging.ts";

interface Since {
  startHistoryId: string;
  historyTypes?: HistoryType[];
  labelId?: string;
  maxResults?: number;
  pageToken?: string;
}

export const history: ToolBehavior["operations"] = {
  "history.list"(since: Since, context) {
    const { startHistoryId, historyTypes = ["messageAdded"], labelId, maxResults = 100, pageToken } = since;
    if (labelId) checkLabelsExist(context, [labelId]);
    const latest = latestHistoryId(context);
    const wasGivenOut = (id: string) => Number(id) >= FIRST_HISTORY_ID && Number(id) <= latest;
    // A 404 tells a client to sync afresh, which is what it must do after a reset.
    if (!wasGivenOut(startHistoryId)) notFound("history record", startHistoryId);
    if (pageToken && !wasGivenOut(pageToken)) invalid("Invalid pageToken");

    const size = Math.min(maxResults, LARGEST_PAGE);
    const topics = historyTypes.map((type) => topicOf(CHANGE_FIELDS[type], labelId));
    const page = [];
    for (const { id, changes } of recordsAfter(context, Number(pageToken || startHistoryId), topics, size + 1)) {
      const record = recordView(id, changes, historyTypes, labelId);
      if (record.messages.length === 0) continue;
      if (page.length === size) {
        return { history: page, nextPageToken: page.at(-1)?.id, historyId: String(latest) };
      }
      page.push(record);
    }
    return { history: page, historyId: String(latest) };
  },
};

/** The part of a record that was asked for. */
function recordView(historyId: number, changes: Changes, types: HistoryType[], labelId: string | undefined) {
  const isWanted = (change: Change) => labelId === undefined || labelsOfChange(change).includes(labelId);
  const shown: Changes = {};
  const messages = new Map<string, { id: string; threadId: string }>();
  for (const type of types) {
    const wanted = changes[CHANGE_FIELDS[type]]?.filter(isWanted) ?? [];
    if (wanted.length > 0) shown[CHANGE_FIELDS[type]] = wanted;
    for (const { message } of wanted) messages.set(message.id, { id: message.id, threadId: message.threadId });
  }
  return { id: String(historyId), messages: [...messages.values()], ...shown };
}
