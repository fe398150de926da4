import type { ToolBehavior, ToolContext } from "@firedrill-run/tool-sdk";
import { historyIdOf } from "../changes.ts";
import { invalid } from "../errors.ts";
import { isSpamOrTrash, type LabelChange, relabel, TRASH, UNTRASH } from "../labelling.ts";
import { oldestFirst, pageOf } from "../paging.ts";
import { matcher, type Search } from "../search/index.ts";
import { all, deleteMessages, type Message } from "../store.ts";
import { isDraft, threadMessages } from "../threading.ts";
import { type Format, snippetOf, summary, view } from "../views.ts";

type ById = { id: string };

export const threads: ToolBehavior["operations"] = {
  "threads.list"(search: Search, context) {
    const matches = matcher(context, search);
    const byThread = new Map<string, Message[]>();
    const newestMatch = new Map<string, Message>();
    for (const message of oldestFirst(all(context, "messages"))) {
      if (!byThread.get(message.threadId)?.push(message)) byThread.set(message.threadId, [message]);
      if (matches(message)) newestMatch.set(message.threadId, message);
    }
    const { page, ...rest } = pageOf([...newestMatch.values()], search);
    const listed = page.map((match) => {
      const thread = byThread.get(match.threadId) ?? [];
      return { ...threadSummary(match, thread), historyId: lastChange(context, thread) };
    });
    return { threads: listed, ...rest };
  },

  "threads.get"({ id, ...format }: ById & Format, context) {
    if (format.format === "raw") invalid("A thread has no raw format.");
    const found = threadMessages(context, id);
    const drafts = found.some(isDraft) && (format.format ?? "text") === "text" ? all(context, "drafts") : [];
    const draftId = (message: Message) => drafts.find(({ messageId }) => messageId === message.id)?.id;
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
