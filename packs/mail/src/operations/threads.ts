import type { ToolBehavior, ToolContext } from "@firedrill-run/tool-sdk";
import { historyIdOf } from "../changes.ts";
import { invalid } from "../errors.ts";
import { isSpamOrTrash, type LabelChange, relabel, TRASH, UNTRASH } from "../labelling.ts";
import { type Position, pageOf } from "../paging.ts";
import type { Filter } from "../search/filters.ts";
import { filterOf, type Search } from "../search/index.ts";
import { matching } from "../search/results.ts";
import { deleteMessages, draftOf, type Message } from "../store.ts";
import { isDraft, threadMessages } from "../threading.ts";
import { type Format, snippetOf, summary, view } from "../views.ts";

type ById = { id: string };

export const threads: ToolBehavior["operations"] = {
  "threads.list"(search: Search, context) {
    const filter = filterOf(context, search);
    const { page, ...rest } = pageOf((expected, after) => newestMatches(context, filter, expected, after), search);
    const listed = page.map((match) => {
      const thread = threadMessages(context, match.threadId);
      return { ...threadSummary(match, thread), historyId: lastChange(context, thread) };
    });
    return { threads: listed, ...rest };
  },

  "threads.get"({ id, ...format }: ById & Format, context) {
    if (format.format === "raw") invalid("A thread has no raw format.");
    const found = threadMessages(context, id);
    const isText = (format.format ?? "text") === "text";
    const draftId = (message: Message) => (isText && isDraft(message) ? draftOf(context, message.id)?.id : undefined);
    const messages = found.map((message) => ({ ...view(context, message, format), draftId: draftId(message) }));
    return { id, historyId: lastChange(context, found), messages };
  },

  "threads.modify": ({ id, ...change }: ById & LabelChange, context) => modify(context, id, change),
  "threads.trash": ({ id }: ById, context) => modify(context, id, TRASH),
  "threads.untrash": ({ id }: ById, context) => modify(context, id, UNTRASH),

  "threads.delete"({ id }: ById, context) {
    const ids = threadMessages(context, id).map((message) => message.id);
    deleteMessages(context, ids);
    return {};
  },
};

/** A thread is listed where its newest matching message is. */
function* newestMatches(context: ToolContext, filter: Filter, expected: number, after?: Position) {
  const seen = new Set<string>();
  for (const message of matching(context, filter, expected, after)) {
    if (seen.has(message.threadId)) continue;
    seen.add(message.threadId);
    const wasOnEarlierPage =
      after && threadMessages(context, message.threadId).findLast(filter.matches)?.id !== message.id;
    if (!wasOnEarlierPage) yield message;
  }
}

const lastChange = (context: ToolContext, thread: Message[]): string =>
  String(thread.reduce((last, { id }) => Math.max(last, historyIdOf(context, id)), 0));

function modify(context: ToolContext, id: string, change: LabelChange) {
  return { id, messages: relabel(context, threadMessages(context, id), change).map(summary) };
}

/** Describes the messages that are on the same side of the trash as the match. */
function threadSummary(match: Message, thread: Message[]) {
  const shown = thread.filter((message) => isSpamOrTrash(message) === isSpamOrTrash(match));
  const latest = shown.findLast((message) => !isDraft(message)) ?? match;
  return {
    id: match.threadId,
    subject: (shown[0] ?? match).subject,
    snippet: snippetOf(latest),
    date: match.date,
    from: [...new Set(shown.map(({ from }) => from))],
    to: latest.to,
    labelIds: [...new Set(shown.flatMap(({ labelIds }) => labelIds))],
    messageCount: shown.length,
    hasAttachments: shown.some(({ attachments = [] }) => attachments.length > 0),
  };
}
