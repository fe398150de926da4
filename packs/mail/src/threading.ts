import type { ToolContext } from "@firedrill-run/tool-sdk";
import { notFound } from "./errors.ts";
import { BY_AGE } from "./paging.ts";
import { type Content, type Message, messageIdOf, rowsOf, withMessageIds } from "./store.ts";

/** A thread's messages, oldest first. */
export function threadMessages(context: ToolContext, threadId: string): Message[] {
  const messages = [...rowsOf(context, "messages", { where: { threadId }, orderBy: BY_AGE })];
  return messages.length > 0 ? messages : notFound("thread", threadId);
}

export const isDraft = (message: Message): boolean => message.labelIds.includes("DRAFT");

const topic = (subject: string): string =>
  subject
    .replace(/^(\s*(re|fwd?)\s*:)+/i, "")
    .trim()
    .toLowerCase();

/** The thread that a new message joins: the one asked for or the one it answers, if the subjects match. */
export function threadFor(context: ToolContext, content: Content, threadId?: string): string | undefined {
  const candidates = threadId === undefined ? answeredBy(context, content) : threadMessages(context, threadId);
  return candidates.find((candidate) => topic(candidate.subject) === topic(content.subject))?.threadId;
}

function answeredBy(context: ToolContext, { inReplyTo = "", references = "" }: Content): Message[] {
  const named = new Set(`${inReplyTo} ${references}`.match(/<[^<>]*>|[^\s<>,]+/g));
  // Some senders leave the brackets off a Message-ID, and those who answer put them on.
  const headers = new Set([...named].flatMap((header) => [header, header.replace(/[<>]/g, "")]));
  return headers.size > 0 ? withMessageIds(context, [...headers]) : [];
}

/** The subject and headers that make a message an answer to `original`. */
export function answering(original: Message): Pick<Content, "subject" | "inReplyTo" | "references"> {
  return {
    subject: /^re:/i.test(original.subject) ? original.subject : `Re: ${original.subject}`.trim(),
    inReplyTo: messageIdOf(original),
    references: [original.references, messageIdOf(original)].filter(Boolean).join(" "),
  };
}
