import type { ToolContext } from "@firedrill-run/tool-sdk";
import { changeOf, recordChanges } from "./changes.ts";
import { invalid } from "./errors.ts";
import { encodeAddresses, isEmail, parseAddresses, sameEmail } from "./mime/addresses.ts";
import { type Binary, checkedBase64, toBase64 } from "./mime/bytes.ts";
import { composeMime, type File, withHeaders } from "./mime/compose.ts";
import { formatDate, header } from "./mime/headers.ts";
import { contentOf, parseMime } from "./mime/parse.ts";
import { type Content, type Message, messageIdOf, newId, nowMs, owner, put } from "./store.ts";
import { answering, isDraft, threadFor, threadMessages } from "./threading.ts";

/** The arguments that say what a message holds: plain fields, or `raw`. */
export interface Writing extends Partial<Pick<Content, "from" | "to" | "cc" | "bcc" | "subject" | "body" | "html">> {
  attachments?: { filename: string; mimeType?: string; data: string }[];
  raw?: string;
  threadId?: string;
}

/** A message on its way into the mailbox. */
export interface Letter {
  source: Binary;
  /** Whether the source holds more than a row's fields can, and so is stored too. */
  keepSource: boolean;
  threadId?: string;
}

/** Builds a letter from a caller's arguments. `base` and `baseFiles` supply the plain fields that they leave out. */
export function letterFrom(
  context: ToolContext,
  writing: Writing,
  base?: Partial<Content>,
  baseFiles: File[] = [],
): Letter {
  const { raw, threadId, attachments, ...plain } = writing;
  if (raw !== undefined) {
    const [other] = attachments ? ["attachments"] : Object.keys(plain);
    if (other) invalid(`Give either raw or ${other}, not both.`);
    const source = checkedBase64(raw, "raw") || invalid("raw is empty.");
    return { source, keepSource: true, threadId };
  }
  for (const name of ["from", "to", "cc", "bcc", "subject"] as const) {
    if (/[\r\n]/.test(plain[name] ?? "")) invalid(`${name} must be a single line.`);
  }
  checkAddresses(plain);
  const files = attachments?.map(({ filename, mimeType = "application/octet-stream", data }, index) => {
    if (/^multipart\//i.test(mimeType)) invalid(`attachments[${index}] cannot have the type ${mimeType}.`);
    return { filename, mimeType, bytes: checkedBase64(data, `attachments[${index}].data`) };
  });
  const source = composeMime({ ...(base ?? replyDefaults(context, threadId)), ...plain }, files ?? baseFiles);
  return { source, keepSource: (files ?? baseFiles).length > 0, threadId };
}

function replyDefaults(context: ToolContext, threadId: string | undefined): Partial<Content> {
  const last = threadId && threadMessages(context, threadId).findLast((message) => !isDraft(message));
  return last ? answering(last) : {};
}

function checkAddresses({ from, to, cc, bcc }: Partial<Content>): void {
  for (const [name, value] of Object.entries({ From: from, To: to, Cc: cc, Bcc: bcc })) {
    if (!parseAddresses(value).every(({ email }) => isEmail(email))) invalid(`Invalid ${name} header`);
  }
}

export const recipientsOf = ({ to, cc, bcc }: Content): string[] =>
  [to, cc, bcc].flatMap((value) => parseAddresses(value)).map(({ email }) => email);

interface Filing {
  /** Outgoing mail is always from the mailbox's owner, and dated now. */
  outgoing: boolean;
  labelsFor(content: Content): string[];
  useDateHeader?: boolean;
}

/** Completes a letter's headers, finds its thread and stores it. */
export function file(context: ToolContext, letter: Letter, { outgoing, labelsFor, useDateHeader }: Filing): Message {
  const root = parseMime(letter.source);
  const content = contentOf(root);
  const me = owner(context);
  const isMine = sameEmail(parseAddresses(content.from)[0]?.email ?? "", me.email);
  const from = (outgoing && !isMine) || content.from === "" ? me.address : content.from;
  checkAddresses({ ...content, from });

  const now = nowMs(context);
  const dateHeader = outgoing ? undefined : header(root.headers, "date");
  const ms = useDateHeader && dateHeader ? Date.parse(dateHeader) : now;
  const year = new Date(ms).getUTCFullYear();
  if (!(year >= 1 && year <= 9999)) invalid("Invalid Date header");
  const hex = (value: number, digits: number) => value.toString(16).padStart(digits, "0");
  const { id, sequence } = newId(context, "messages", (number) => hex(now, 11) + hex(number, 5));

  if (letter.keepSource) {
    const source = withHeaders(letter.source, {
      From: from === content.from ? undefined : encodeAddresses(from),
      Date: dateHeader ? undefined : formatDate(ms),
      "Message-ID": content.messageId ? undefined : messageIdOf({ id }),
    });
    context.state.put("sources", id, { raw: toBase64(source) });
  }
  const threadId = threadFor(context, content, letter.threadId) ?? id;
  const labelIds = labelsFor({ ...content, from });
  recordChanges(context, { messagesAdded: [changeOf({ id, threadId, labelIds })] });
  return put(context, "messages", {
    ...content,
    from,
    id,
    threadId,
    labelIds,
    date: new Date(ms).toISOString(),
    sequence,
  });
}

/** Nothing leaves the world: a sent message is a row with the label SENT. */
export function send(context: ToolContext, letter: Letter): Message {
  const labelsFor = (content: Content) => {
    const recipients = recipientsOf(content);
    if (recipients.length === 0) invalid("Recipient address required");
    const toSelf = recipients.some((email) => sameEmail(email, owner(context).email));
    return toSelf ? ["SENT", "INBOX", "UNREAD"] : ["SENT"];
  };
  const message = file(context, letter, { outgoing: true, labelsFor });
  const { id, threadId, subject } = message;
  context.events.emit("message.sent", { id, threadId, recipients: recipientsOf(message), subject });
  return message;
}
