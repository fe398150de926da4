// Search in plain words, for people. It is no part of the vendor's API, whose query language is in query.ts.

import type { ToolContext } from "@firedrill-run/tool-sdk";
import { isWrittenAs } from "./money.ts";
import type { Customer, PaymentIntent } from "./rows.ts";
import { find } from "./store.ts";

export function customerMatching(text = ""): (customer: Customer) => boolean {
  const words = wordsOf(text);
  return (customer) => words.every((word) => isFound(word, [customer.id], contactOf(customer)));
}

export function intentMatching(context: ToolContext, text = ""): (intent: PaymentIntent) => boolean {
  const words = wordsOf(text).map((word) => ({
    word,
    intentId: (find(context, "charge", word.typed) ?? find(context, "refund", word.typed))?.payment_intent,
  }));
  if (words.length === 0) return () => true;
  return (intent) => {
    const customer = intent.customer ? find(context, "customer", intent.customer) : null;
    const ids = [intent.id, intent.latest_charge, intent.customer, intent.payment_method];
    const texts = [intent.description, ...Object.values(intent.metadata ?? {}), ...contactOf(customer)];
    return words.every(
      ({ word, intentId }) =>
        intentId === intent.id || isFound(word, ids, texts) || isWrittenAs(intent.amount, intent.currency, word.typed),
    );
  };
}

type Word = { typed: string; folded: string };
type Texts = (string | undefined)[];

function wordsOf(text: string): Word[] {
  return (text.match(/\S+/g) ?? []).map((typed) => ({ typed, folded: fold(typed.replace(/^#(?=.)/, "")) }));
}

/** Ids are searched only for a word with an underscore, since a short word turns up in their random part by chance. */
function isFound({ folded }: Word, ids: Texts, texts: Texts): boolean {
  const searched = folded.includes("_") ? [...ids, ...texts] : texts;
  return searched.some((text) => text !== undefined && fold(text).includes(folded));
}

function contactOf(customer: Customer | null): Texts {
  return customer ? [customer.name, customer.email, customer.phone] : [];
}

/** Without case or accents. By way of upper case, so that ß becomes ss. */
function fold(text: string): string {
  return text
    .toUpperCase()
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "");
}
