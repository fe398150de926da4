import { call, createAction, forgetAction, hasCode, messageOf } from "/kit/api.js";
import { formValues, h, render } from "/kit/dom.js";
import { formatDateTime } from "/kit/format.js";
import { confirmDiscard, toast } from "/kit/overlays.js";
import { pauseWhile } from "/kit/pause.js";
import { currentRoute, navigate } from "/kit/route.js";
import { forget, recall, remember } from "/kit/session.js";
import { hasTypedText, releaseForm, restoreForms, textFields, unsentValues } from "/kit/unsent.js";
import { button, field, form, iconButton } from "/kit/widgets.js";
import { filesOf, readFile } from "./files.js";

/** @import { Upload } from "./files.js" */
/** @import { Message } from "./mailbox.js" */
/**
 * @typedef {object} Start
 * @property {Partial<Message>} [content]
 * @property {Upload[]} [files]
 * @property {{ id: string, version: number }} [draft]
 * @property {string} [ownThreadId] The conversation that holds nothing but this draft.
 * @property {string} [key] The form's, if it was open before a reload.
 * @property {boolean} [filesChanged]
 */

// Apart, so that the text is stored even where the files are too large.
const STORED_START = "composer";
const STORED_FILES = "composer-files";

/** The one message being written. It lives outside the view, so no refresh touches it. @type {Composer | undefined} */
let current;

/** Opens the composer. What it held before is kept as a draft. @param {() => Promise<Start>} [start] */
export async function compose(start) {
  try {
    if (current) await current.saveAndClose();
    // If it is still open, it says why.
    if (current) return;
    const opening = start ? await start() : {};
    current ??= new Composer(opening).open();
  } catch (error) {
    toast(messageOf(error), { failure: true });
  }
}

/** Brings back what was being written before a reload. */
export function reopenComposer() {
  /** @type {Start & { filenames: string[] } | undefined} */
  const start = recall(STORED_START);
  if (!start) return;
  /** @type {Upload[]} */
  const files = recall(STORED_FILES) ?? [];
  if (files.length < start.filenames.length) {
    toast(`These files were too large to keep. Attach them again: ${start.filenames.join(", ")}`, { failure: true });
  }
  current = new Composer({ ...start, files }).open();
}

/** @param {string} id @param {string} [ownThreadId] */
export function editDraft(id, ownThreadId) {
  const start = async () => {
    const { version, message } = await call("drafts.get", { id });
    return { content: message, files: await filesOf(message), draft: { id, version }, ownThreadId };
  };
  return pauseWhile(compose(start));
}

/** @param {Message} message */
export function forward(message) {
  const { from, to, subject, date } = message;
  const headers = `From: ${from}\nDate: ${formatDateTime(Date.parse(date))} UTC\nSubject: ${subject}\nTo: ${to}`;
  const content = { subject: `Fwd: ${subject}`, body: `\n\nForwarded message\n${headers}\n\n${message.body}` };
  return pauseWhile(compose(async () => ({ content, files: await filesOf(message) })));
}

class Composer {
  #fileList = h("div", { class: "row wrap files" });
  #waysOut = h("div", { class: "row wrap stale", hidden: true });
  #closeButton = iconButton("close", "Save and close", { type: "submit", value: "close" });
  #confirmedDiscard = h("button", { type: "submit", value: "discard", hidden: true });
  /** @type {Promise<unknown>} */
  #submitted = Promise.resolve();
  #key;
  #action;
  #content;
  #files;
  #filesChanged;
  #draft;
  #ownThreadId;
  #form;
  #element;

  /** @param {Start} start */
  constructor({ content = {}, files = [], draft, ownThreadId, key = `composer:${crypto.randomUUID()}`, filesChanged }) {
    this.#key = key;
    this.#action = createAction(key);
    this.#content = content;
    this.#files = files;
    this.#filesChanged = filesChanged;
    this.#draft = draft;
    this.#ownThreadId = ownThreadId;
    const title = draft ? "Edit draft" : "New message";
    /** @param {unknown} _values @param {HTMLElement | null} submitter */
    const submit = (_values, submitter) => {
      const submitted = this.#submit(submitter?.getAttribute("value"));
      this.#submitted = Promise.allSettled([submitted]);
      return submitted;
    };
    const { cc, bcc } = { ...content, ...unsentValues(key) };
    this.#form = form(
      { key, class: "sheet", novalidate: true, submit },
      this.#waysOut,
      addressing(content, Boolean(cc || bcc)),
      h("textarea", { name: "body", "aria-label": "Message", value: content.body }),
      this.#fileList,
      this.#footer(),
      this.#closeButton,
      this.#confirmedDiscard,
    );
    this.#element = h("dialog", { class: "composer", "aria-label": title }, h("h2", null, title), this.#form);
    this.#element.addEventListener("keydown", ({ key, isComposing }) => {
      if (key === "Escape" && !isComposing) this.saveAndClose();
    });
    this.#showFiles();
  }

  open() {
    document.body.appendChild(this.#element).show();
    restoreForms(this.#element);
    this.#store();
    const first = formValues(this.#form).to ? "[name=body]" : "[name=to]";
    /** @type {HTMLElement} */ (this.#form.querySelector(first)).focus();
    return this;
  }

  /** A failure is shown in the composer, which then stays open. */
  async saveAndClose() {
    if (this.#form.ariaBusy !== "true") this.#form.requestSubmit(this.#closeButton);
    await this.#submitted;
  }

  #store() {
    remember(STORED_FILES, this.#files);
    remember(STORED_START, {
      key: this.#key,
      content: this.#content,
      draft: this.#draft,
      ownThreadId: this.#ownThreadId,
      filesChanged: this.#filesChanged,
      filenames: this.#files.map(({ filename }) => filename),
    });
  }

  /** @param {Upload[]} files */
  #setFiles(files) {
    this.#files = files;
    this.#filesChanged = true;
    this.#showFiles();
    this.#store();
  }

  #footer() {
    const picker = h("input", { type: "file", multiple: true, hidden: true, "aria-label": "Files to attach" });
    picker.addEventListener("change", async () => {
      const added = await Promise.all([...(picker.files ?? [])].map(readFile));
      picker.value = "";
      if (current === this) this.#setFiles([...this.#files, ...added]);
    });
    return h(
      "footer",
      { class: "row" },
      button("Send", { type: "submit", variant: "primary", icon: "send" }),
      button("Save draft", { type: "submit", value: "save", variant: "quiet" }),
      iconButton("paperclip", "Attach files", { onclick: () => picker.click() }),
      picker,
      h("span", { class: "grow" }),
      iconButton("trash", "Discard", { onclick: () => this.#askToDiscard() }),
    );
  }

  #showFiles() {
    const chips = this.#files.map((file) => {
      const onclick = () => this.#setFiles(this.#files.filter((other) => other !== file));
      const name = h("span", { class: "truncate" }, file.filename);
      return h("span", { class: "badge" }, name, iconButton("close", `Remove ${file.filename}`, { onclick }));
    });
    render(this.#fileList, chips);
  }

  /** A draft gets the empty fields too, or else it would keep what they held. */
  #writing() {
    const fields = Object.entries({ ...formValues(this.#form), attachments: this.#files });
    const given = fields.filter(([, value]) => this.#draft || value.length > 0);
    const { inReplyTo, threadId } = this.#content;
    return { ...Object.fromEntries(given), ...(this.#draft ?? { threadId: inReplyTo && threadId }) };
  }

  #isChanged() {
    const isEmptied = textFields(this.#form).some(({ value, defaultValue }) => !value.trim() && defaultValue.trim());
    return this.#filesChanged || isEmptied || hasTypedText(this.#form);
  }

  #askToDiscard() {
    const discard = () => this.#form.requestSubmit(this.#confirmedDiscard);
    if (this.#draft) confirmDiscard("this draft", discard);
    else if (this.#isChanged()) confirmDiscard("this message", discard);
    else discard();
  }

  /** @param {string | null} [choice] The value of the button that was pressed. */
  async #submit(choice) {
    const fields = textFields(this.#form);
    // Success closes the composer, and would take along what is typed meanwhile.
    for (const field of fields) field.readOnly = true;
    this.#waysOut.hidden = true;
    try {
      if (choice === "close" && !this.#isChanged()) this.#close();
      else if (choice === "close" || choice === "save") await this.#save();
      else if (choice === "discard") await this.#discard();
      else await this.#send();
    } catch (error) {
      if (this.#draft && hasCode(error, "tool.CONFLICT", "tool.NOT_FOUND")) {
        const changed = error.code === "tool.CONFLICT";
        this.#offerStaleChoices(changed ? this.#draft.id : undefined);
        throw new Error(
          `This draft was ${changed ? "changed" : "sent or deleted"} elsewhere. Your text is still here.`,
        );
      }
      if (choice) this.#offer(button("Close without saving", { onclick: () => this.#close() }));
      throw error;
    } finally {
      for (const field of fields) field.readOnly = false;
    }
  }

  async #send() {
    const { threadId } = await this.#action(this.#draft ? "drafts.send" : "messages.send", this.#writing());
    this.#close("Message sent.");
    this.#follow(threadId);
  }

  async #save() {
    const { message } = await this.#action(this.#draft ? "drafts.update" : "drafts.create", this.#writing());
    this.#close("Draft saved.");
    this.#follow(message.threadId);
  }

  async #discard() {
    if (this.#draft) await this.#action("drafts.delete", this.#draft);
    this.#close(this.#draft && "Draft discarded.");
    this.#follow(undefined);
  }

  /** A draft's own conversation ends when the draft is discarded or gets another subject. @param {string | undefined} threadId */
  #follow(threadId) {
    const route = currentRoute();
    const wasOpen = this.#draft && this.#ownThreadId && route.thread === this.#ownThreadId;
    if (wasOpen) navigate({ ...route, thread: threadId }, { replace: true });
  }

  /** @param {...HTMLElement} buttons */
  #offer(...buttons) {
    render(this.#waysOut, buttons);
    this.#waysOut.hidden = false;
  }

  /** @param {string} [changedId] The draft, if it still exists. */
  #offerStaleChoices(changedId) {
    const keepMine = () => {
      this.#draft = undefined;
      // The thread may have gone with the draft.
      if (!changedId) this.#content = { ...this.#content, threadId: undefined };
      this.#store();
      this.#waysOut.hidden = true;
      this.#form.querySelector("[role=alert]")?.setAttribute("hidden", "");
    };
    const dropMine = () => {
      this.#close();
      if (changedId) editDraft(changedId, this.#ownThreadId);
    };
    this.#offer(
      button("Keep mine as a new message", { onclick: keepMine }),
      button(changedId ? "Load the latest" : "Drop mine", { onclick: dropMine }),
    );
  }

  /** @param {string} [said] */
  #close(said) {
    this.#element.close();
    this.#element.remove();
    releaseForm(this.#form);
    forgetAction(this.#key);
    forget(STORED_START);
    forget(STORED_FILES);
    current = undefined;
    if (said) toast(said);
  }
}

/** @param {Partial<Message>} content @param {boolean} hasCopies */
function addressing(content, hasCopies) {
  /** @param {string} label @param {"to" | "cc" | "bcc" | "subject"} name */
  const line = (label, name) => field(label, h("input", { name, value: content[name], autocomplete: "off" }));
  const to = line("To", "to");
  const copies = h("div", { hidden: !hasCopies }, line("Cc", "cc"), line("Bcc", "bcc"));
  const showCopies = button("Cc, Bcc", { variant: "quiet", hidden: !copies.hidden });
  showCopies.addEventListener("click", () => {
    copies.hidden = false;
    copies.querySelector("input")?.focus();
    showCopies.remove();
  });
  to.append(showCopies);
  const lines = h("div", null, to, copies, line("Subject", "subject"));
  // Enter in a one-line field would send a message that is not written yet.
  lines.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
  });
  return lines;
}
