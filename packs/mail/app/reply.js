import { createAction } from "/kit/api.js";
import { h, render } from "/kit/dom.js";
import { toast } from "/kit/overlays.js";
import { keepForm, unsentValues } from "/kit/unsent.js";
import { button, form } from "/kit/widgets.js";
import { isMe, loadThread, people } from "./mailbox.js";

/** @import { Message, Profile } from "./mailbox.js" */
/** @typedef {Pick<Message, "id" | "from" | "to" | "cc" | "replyTo" | "subject" | "date">} Heading */
/** @typedef {{ original: Heading, newest: Heading }} Basis The message that is answered, and the newest that was seen. */

/** A reset gives ids out again, so a message is known by its whole heading. @param {Heading} message @returns {Heading} */
function headingOf({ id, from, to, cc, replyTo, subject, date }) {
  return { id, from, to, cc, replyTo, subject, date };
}

/** @param {Heading} one @param {Heading} other */
const isSame = (one, other) => JSON.stringify(headingOf(one)) === JSON.stringify(headingOf(other));

/** @param {Heading} message @returns {Basis} */
const answering = (message) => ({ original: headingOf(message), newest: headingOf(message) });

/** @param {Heading} message @param {Profile} profile */
const isMine = ({ from }, profile) => people(from).some((person) => isMe(person, profile));

/** Whom the Tool sends a reply to, and whom it copies in a reply to all. @param {Heading} original @param {Profile} profile */
function recipientsOf(original, profile) {
  const to = isMine(original, profile) ? original.to : (original.replyTo ?? original.from);
  const seen = new Set([profile.emailAddress, ...people(to).map(({ email }) => email)].map((one) => one.toLowerCase()));
  const others = [];
  for (const { email, address } of [...people(original.to), ...people(original.cc)]) {
    if (!seen.has(email.toLowerCase())) others.push(address);
    seen.add(email.toLowerCase());
  }
  return { to, cc: others.join(", ") };
}

/** @param {string} label @param {string} addresses */
const addressLine = (label, addresses) => h("p", null, h("span", { class: "muted" }, label), " ", addresses);

/** @param {Message} latest @param {Profile} profile */
export function replyForm(latest, profile) {
  const { threadId } = latest;
  const key = `reply:${threadId}`;
  const action = createAction(key);
  // In the form, so that it is kept with the text: a reply goes on answering what it was begun for.
  const basisField = h("input", { type: "hidden", name: "basis" });
  const text = h("textarea", {
    name: "body",
    "aria-label": "Reply",
    "aria-keyshortcuts": "r",
    placeholder: "Write a reply…",
    required: true,
  });
  const addresses = h("div", { class: "addresses", role: "group", "aria-label": "Recipients" });
  const waysOut = h("div", { class: "row wrap stale", hidden: true });
  const replyToAll = button("Reply to all", { type: "submit", value: "all", icon: "reply-all" });

  /** @param {Basis} basis */
  function setBasis(basis) {
    basisField.value = JSON.stringify(basis);
    const { to, cc } = recipientsOf(basis.original, profile);
    render(addresses, addressLine("To:", to), cc && addressLine("Cc (for Reply to all, or a draft):", cc));
    replyToAll.hidden = !cc;
    waysOut.hidden = true;
  }

  /** @param {string} label @param {Basis} basis */
  function wayOut(label, basis) {
    const onclick = () => {
      setBasis(basis);
      keepForm(element);
      element.querySelector("[role=alert]")?.setAttribute("hidden", "");
      text.focus();
    };
    return button(label, { onclick });
  }

  /** @param {Basis} basis @param {string} body */
  async function refuseIfStale({ original, newest: seen }, body) {
    const messages = (await loadThread(threadId))?.messages.filter(({ draftId }) => !draftId) ?? [];
    const hasOriginal = messages.some((message) => isSame(message, original));
    const seenAt = messages.findIndex((message) => isSame(message, seen));
    const newer = messages.slice(seenAt + 1);
    // This very reply is there already if an earlier try lost only its answer, and its key will now fetch that.
    const isRetry = newer.some((message) => isMine(message, profile) && message.body.trim() === body.trim());
    if (hasOriginal && seenAt >= 0 && (newer.length === 0 || isRetry)) return;
    const newest = messages.at(-1);
    render(
      waysOut,
      newest && wayOut("Answer the newest message", answering(newest)),
      newest && hasOriginal && wayOut("Answer the earlier one", { original, newest: headingOf(newest) }),
    );
    waysOut.hidden = !newest;
    const change = hasOriginal ? "This conversation has changed" : "The message that you were answering is gone";
    throw new Error(`${change}, so nothing was sent. Your text is still here.`);
  }

  /** @param {Record<string, string>} values @param {HTMLElement | null} submitter */
  async function submit({ body = "" }, submitter) {
    /** @type {Basis} */
    const basis = JSON.parse(basisField.value);
    const { original } = basis;
    const choice = submitter?.getAttribute("value");
    await refuseIfStale(basis, body);
    if (choice === "draft") {
      const { to, cc } = recipientsOf(original, profile);
      await action("drafts.create", { threadId, to, cc: cc || undefined, body });
      toast("Draft saved.");
    } else {
      const sent = await action("messages.reply", { id: original.id, body, replyAll: choice === "all" || undefined });
      setBasis(answering(sent));
      toast("Reply sent.");
    }
  }

  const unsent = unsentValues(key)?.basis;
  setBasis(unsent ? JSON.parse(unsent) : answering(latest));
  const element = form(
    { key, class: "card reply", "aria-label": "Write a reply", submit },
    waysOut,
    addresses,
    basisField,
    text,
    h(
      "footer",
      { class: "row wrap" },
      button("Send reply", { type: "submit", variant: "primary", icon: "reply" }),
      replyToAll,
      h("span", { class: "grow" }),
      button("Save as draft", { type: "submit", value: "draft", variant: "quiet" }),
    ),
  );
  return element;
}
