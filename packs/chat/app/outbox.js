// Enter empties the box at once, so that the next message can be typed. Until a message is posted it is kept here.

import { createAction, forgetAction, messageOf } from "/kit/api.js";
import { h, render, withCode } from "/kit/dom.js";
import { forget, recall, remember, remembered } from "/kit/session.js";
import { button } from "/kit/widgets.js";

/** @typedef {{ typed: string, input: Record<string, unknown> }} Outgoing */
/** @typedef {{ posted: () => void, isEmpty: () => boolean, takeBack: (messages: Outgoing[]) => void }} Owner The box. */

const PREFIX = "outbox:";

addEventListener("beforeunload", (event) => {
  if (remembered(PREFIX).length > 0) event.preventDefault();
});

/** One conversation's or thread's messages, posted in order. A failure holds back those behind it. */
export class Outbox {
  element = h("div", { class: "outbox" });
  #name;
  #owner;
  #action;
  /** @type {Outgoing[]} */
  #waiting;
  #isSending = false;
  #failure;

  /** @param {string} key @param {Owner} owner */
  constructor(key, owner) {
    this.#name = PREFIX + key;
    this.#owner = owner;
    this.#action = createAction(this.#name);
    this.#waiting = recall(this.#name) ?? [];
    this.#failure = this.#waiting.length > 0 ? "The page was reloaded before this was confirmed." : "";
    this.#update();
  }

  /** @param {string} typed @param {Record<string, unknown>} input */
  add(typed, input) {
    // Whoever types a failed message again means that message, which may have been posted.
    const isRetry = this.#failure && this.#waiting.some((one) => JSON.stringify(one.input) === JSON.stringify(input));
    if (!isRetry) this.#waiting.push({ typed, input });
  }

  async send() {
    this.#failure = "";
    this.#update();
    if (this.#isSending) return;
    this.#isSending = true;
    try {
      for (let next = this.#waiting[0]; next; next = this.#waiting[0]) {
        await this.#action("messages.post", next.input);
        forgetAction(this.#name);
        this.#waiting.shift();
        this.#update();
        this.#owner.posted();
      }
    } catch (error) {
      this.#failure = messageOf(error);
      // Joined to other text it would be another message, and a retry could post it twice.
      if (this.#waiting.length === 1 && this.#owner.isEmpty()) this.#owner.takeBack(this.#waiting.splice(0));
      this.#update();
    } finally {
      this.#isSending = false;
    }
  }

  #edit() {
    this.#owner.takeBack(this.#waiting.splice(0));
    this.#failure = "";
    this.#update();
  }

  #update() {
    if (this.#waiting.length > 0) remember(this.#name, this.#waiting);
    else forget(this.#name);
    const texts = this.#waiting.map(({ typed }) => h("li", { class: "prose" }, typed));
    const unconfirmed = h(
      "div",
      { class: "row" },
      h("ul", { class: "plain-list grow", "aria-label": "Unconfirmed messages" }, texts),
      button("Retry", { onclick: () => this.send() }),
      button("Edit", { variant: "quiet", onclick: () => this.#edit() }),
    );
    const failure = h("p", { class: "notice danger", role: "alert" }, withCode(this.#failure));
    render(this.element, this.#failure ? [failure, texts.length > 0 && unconfirmed] : null);
  }
}
