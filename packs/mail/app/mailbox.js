import { call, hasCode } from "/kit/api.js";

/** @import { IconName } from "/kit/icons.js" */
/** @import { Route } from "/kit/route.js" */

/**
 * @typedef {{ id: string, name: string, type: string, threadsTotal: number, threadsUnread: number,
 *   lowerBounds?: string[], color?: { backgroundColor: string } }} Label
 * @typedef {"threadsTotal" | "threadsUnread"} CountName
 * @typedef {{ id: string, filename: string, mimeType: string, size: number }} Attachment
 * @typedef {{ id: string, threadId: string, labelIds: string[], from: string, to: string, cc?: string, bcc?: string,
 *   replyTo?: string, inReplyTo?: string, subject: string, body: string, date: string, attachments?: Attachment[],
 *   draftId?: string }} Message
 * @typedef {{ id: string, labelIds: string[] }} Labelled
 * @typedef {Labelled & { subject: string, messages: Message[] }} Thread
 * @typedef {Labelled & { subject: string, snippet: string, date: string, from: string[], to: string,
 *   messageCount: number, hasAttachments: boolean }} ThreadRow
 * @typedef {{ threads: ThreadRow[], resultSizeEstimate: number, nextPageToken?: string, problem?: string }} Listing
 * @typedef {{ emailAddress: string, now: string }} Profile
 * @typedef {{ profile: Profile, labels: Label[], listing: Listing, thread: Thread | null }} Mailbox
 */

const PAGE_SIZE = 50;
const LARGEST_BADGE = 99;
const ALL_MAIL = "all";

/** @type {{ id: string, name: string, icon: IconName, count?: CountName }[]} */
export const FOLDERS = [
  { id: "INBOX", name: "Inbox", icon: "inbox", count: "threadsUnread" },
  { id: "STARRED", name: "Starred", icon: "star" },
  { id: "SENT", name: "Sent", icon: "send" },
  { id: "DRAFT", name: "Drafts", icon: "file", count: "threadsTotal" },
  { id: ALL_MAIL, name: "All mail", icon: "stack" },
  { id: "SPAM", name: "Spam", icon: "slash-circle", count: "threadsUnread" },
  { id: "TRASH", name: "Trash", icon: "trash" },
];

/** The folder or label that a route shows. A search has none. @param {Route} route */
export const placeOf = (route) => (route.q ? undefined : (route.in ?? "INBOX"));

/** @param {Route} route @returns {Promise<Mailbox>} */
export async function loadMailbox(route) {
  const [profile, { labels }, listing, thread] = await Promise.all([
    call("profile.get", { totals: false }),
    call("labels.list", { countUpTo: LARGEST_BADGE }),
    loadListing(route),
    route.thread ? loadThread(route.thread) : null,
  ]);
  return { profile, labels, listing, thread };
}

/** @param {Route} route @returns {Promise<Listing>} */
async function loadListing(route) {
  const place = placeOf(route);
  const labelIds = place && place !== ALL_MAIL ? [place] : undefined;
  try {
    return await call("threads.list", { q: route.q, labelIds, pageToken: route.page, maxResults: PAGE_SIZE });
  } catch (error) {
    if (!hasCode(error, "tool.INVALID_ARGUMENT", "framework.INVALID_OPERATION_INPUT")) throw error;
    return { threads: [], resultSizeEstimate: 0, problem: error.message };
  }
}

/** @param {string} id @returns {Promise<Thread | null>} */
export async function loadThread(id) {
  try {
    /** @type {{ messages: Message[] }} */
    const { messages: every } = await call("threads.get", { id });
    // A thread is in the trash only once all of it is.
    const kept = every.filter(({ labelIds }) => !labelIds.includes("TRASH") && !labelIds.includes("SPAM"));
    const labelIds = (kept.length > 0 ? kept : every).flatMap((message) => message.labelIds);
    return { id, subject: every[0]?.subject ?? "", labelIds, messages: every };
  } catch (error) {
    if (!hasCode(error, "tool.NOT_FOUND")) throw error;
    return null;
  }
}

/** @param {{ subject: string }} titled */
export const subjectOf = ({ subject }) => subject || "(no subject)";

/** Reads an address list as the Tool writes it. @param {string} [header] */
export function people(header = "") {
  return (header.match(/(?:"(?:[^"\\]|\\.)*"|[^,"])+/g) ?? []).map((entry) => {
    const [, name = "", email = entry.trim()] = /^(.*)<([^<>]*)>\s*$/.exec(entry) ?? [];
    const plain = name.trim().replace(/^"|"$|\\(.)/g, "$1");
    return { name: plain || email, email, address: entry.trim() };
  });
}

/** @param {{ email: string }} person @param {Profile} profile */
export const isMe = ({ email }, { emailAddress }) => email.toLowerCase() === emailAddress.toLowerCase();

/** `Maya Okafor, me` @param {string} header @param {Profile} profile */
export function namesIn(header, profile) {
  return [...new Set(people(header).map((person) => (isMe(person, profile) ? "me" : person.name)))].join(", ");
}
