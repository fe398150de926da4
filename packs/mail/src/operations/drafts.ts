import type { ToolBehavior, ToolContext } from "@firedrill-run/tool-sdk";
import { conflict } from "../errors.ts";
import { pageOf } from "../paging.ts";
import { allOf, checking } from "../search/filters.ts";
import { filterOf, type Search } from "../search/index.ts";
import { matching } from "../search/results.ts";
import { filesOf, storedSource } from "../sources.ts";
import { type Draft, deleteMessages, draftOf, get, type Message, newId, put } from "../store.ts";
import { type Format, summary, view } from "../views.ts";
import { file, type Letter, letterFrom, send, type Writing } from "../writing.ts";

type Versioned = { id: string; version?: number };

export const drafts: ToolBehavior["operations"] = {
  "drafts.list"(search: Search, context) {
    const hasDraft = checking(({ id }) => draftOf(context, id) !== undefined);
    const filter = allOf([filterOf(context, { ...search, labelIds: ["DRAFT"] }), hasDraft]);
    const { page, ...rest } = pageOf((expected, after) => matching(context, filter, expected, after), search);
    const listed = page.map((message) => ({
      ...draftOf(context, message.id),
      messageId: undefined,
      message: summary(message),
    }));
    return { drafts: listed, ...rest };
  },

  "drafts.get"({ id, ...format }: { id: string } & Format, context) {
    const { messageId, version } = get(context, "drafts", id);
    return { id, version, message: view(context, get(context, "messages", messageId), format) };
  },

  "drafts.create"(writing: Writing, context) {
    const { id } = newId(context, "drafts", (sequence) => `r${sequence}`);
    return save(context, id, 1, fileDraft(context, letterFrom(context, writing)));
  },

  // As in Gmail, the draft keeps its id and gets a new message.
  "drafts.update"({ id, version, ...writing }: Versioned & Writing, context) {
    const draft = current(context, id, version);
    const message = fileDraft(context, edited(context, draft, writing));
    deleteMessages(context, [draft.messageId]);
    return save(context, id, draft.version + 1, message);
  },

  "drafts.send"({ id, version, ...writing }: Versioned & Writing, context) {
    const draft = current(context, id, version);
    const message = send(context, edited(context, draft, writing));
    deleteMessages(context, [draft.messageId]);
    return view(context, message);
  },

  "drafts.delete"({ id, version }: Versioned, context) {
    deleteMessages(context, [current(context, id, version).messageId]);
    return {};
  },
};

function current(context: ToolContext, id: string, version: number | undefined): Draft {
  const draft = get(context, "drafts", id);
  if (version !== undefined && version !== draft.version) {
    conflict(`The draft has changed since it was read: it is at version ${draft.version}, not ${version}.`);
  }
  return draft;
}

function edited(context: ToolContext, draft: Draft, writing: Writing): Letter {
  const old = get(context, "messages", draft.messageId);
  const { threadId = old.threadId, ...changes } = writing;
  const source = Object.keys(changes).length === 0 && storedSource(context, old);
  if (source) return { source, keepSource: true, threadId };
  // The old text and HTML say the same thing, so a change to either outdates the other.
  const rewritten = (changes.body ?? old.body) !== old.body || (changes.html ?? old.html) !== old.html;
  const base = rewritten ? { ...old, body: undefined, html: undefined } : old;
  return letterFrom(context, { ...changes, threadId }, base, filesOf(context, old));
}

const fileDraft = (context: ToolContext, letter: Letter): Message =>
  file(context, letter, { outgoing: true, labelsFor: () => ["DRAFT"] });

function save(context: ToolContext, id: string, version: number, message: Message) {
  put(context, "drafts", { id, version, messageId: message.id });
  return { id, version, message: view(context, message) };
}
