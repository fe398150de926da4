import type { ToolBehavior, ToolContext } from "@firedrill-run/tool-sdk";
import { invalid, notFound } from "../errors.ts";
import { checkLabelsExist, type LabelChange, relabel, TRASH, UNTRASH } from "../labelling.ts";
import { type Address, formatAddresses, parseAddresses, sameEmail } from "../mime/addresses.ts";
import { toBase64Url } from "../mime/bytes.ts";
import { attachmentId } from "../mime/parse.ts";
import { pageOf } from "../paging.ts";
import { filterOf, type Search } from "../search/index.ts";
import { matching } from "../search/results.ts";
import { filesOf } from "../sources.ts";
import { type Content, deleteMessages, get, type Message, owner } from "../store.ts";
import { answering, isDraft } from "../threading.ts";
import { type Format, summary, view } from "../views.ts";
import { file, letterFrom, send, type Writing } from "../writing.ts";

type ById = { id: string };
type Reply = ById & Writing & { replyAll?: boolean };
type Insert = Writing & { labelIds?: string[]; internalDateSource?: string };

export const messages: ToolBehavior["operations"] = {
  "messages.list"(search: Search, context) {
    const filter = filterOf(context, search);
    const { page, ...rest } = pageOf((expected, after) => matching(context, filter, expected, after), search);
    return { messages: page.map(summary), ...rest };
  },

  "messages.get": ({ id, ...format }: ById & Format, context) => view(context, get(context, "messages", id), format),

  "messages.send": (writing: Writing, context) => view(context, send(context, letterFrom(context, writing))),

  "messages.reply"({ id, replyAll = false, ...writing }: Reply, context) {
    const original = get(context, "messages", id);
    if (isDraft(original)) invalid("A draft cannot be answered.");
    const base = { ...answering(original), ...replyRecipients(original, owner(context).email, replyAll) };
    return view(context, send(context, letterFrom(context, { ...writing, threadId: original.threadId }, base)));
  },

  "messages.insert"({ labelIds = [], internalDateSource, ...writing }: Insert, context) {
    checkLabelsExist(context, labelIds);
    if (labelIds.includes("DRAFT")) invalid("Invalid label: DRAFT");
    const me = owner(context);
    const labelsFor = ({ from }: Content) => {
      const isMine = parseAddresses(from).some(({ email }) => sameEmail(email, me.email));
      return [...new Set(isMine ? ["SENT", ...labelIds] : labelIds)];
    };
    const letter = letterFrom(context, writing.raw === undefined ? { to: me.address, ...writing } : writing);
    const useDateHeader = internalDateSource === "dateHeader";
    return view(context, file(context, letter, { outgoing: false, labelsFor, useDateHeader }));
  },

  "messages.modify": ({ id, ...change }: ById & LabelChange, context) => modify(context, id, change),
  "messages.trash": ({ id }: ById, context) => modify(context, id, TRASH),
  "messages.untrash": ({ id }: ById, context) => modify(context, id, UNTRASH),

  "messages.delete"({ id }: ById, context) {
    deleteMessages(context, [get(context, "messages", id).id]);
    return {};
  },

  "messages.batch-modify"({ ids, ...change }: { ids: string[] } & LabelChange, context) {
    const chosen = [...new Set(ids)].map((id) => get(context, "messages", id));
    relabel(context, chosen, change);
    return {};
  },

  "messages.batch-delete"({ ids }: { ids: string[] }, context) {
    deleteMessages(context, ids);
    return {};
  },

  "attachments.get"({ messageId, id }: ById & { messageId: string }, context) {
    const part = filesOf(context, get(context, "messages", messageId)).find((found) => attachmentId(found) === id);
    const { filename, mimeType, bytes } = part ?? notFound("attachment", id);
    return { filename, mimeType, size: bytes.length, data: toBase64Url(bytes) };
  },
};

function modify(context: ToolContext, id: string, change: LabelChange) {
  return relabel(context, [get(context, "messages", id)], change).map(summary)[0];
}

/** An answer to one's own message goes to the same people again. */
function replyRecipients(original: Message, myEmail: string, replyAll: boolean): Pick<Content, "to" | "cc"> {
  const isMine = parseAddresses(original.from).some(({ email }) => sameEmail(email, myEmail));
  const to = parseAddresses(isMine ? original.to : (original.replyTo ?? original.from));
  const seen = [myEmail, ...to.map(({ email }) => email)];
  const isNew = ({ email }: Address) => !seen.some((known) => sameEmail(known, email)) && seen.push(email) > 0;
  const others = replyAll ? [...parseAddresses(original.to), ...parseAddresses(original.cc)].filter(isNew) : [];
  return { to: formatAddresses(to), cc: formatAddresses(others) };
}
