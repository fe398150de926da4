// Search in plain words, for people. It is no part of the vendor's API, whose query language is in query.ts.

import type { ToolContext } from "@firedrill-run/tool-sdk";
import { isWrittenAs, sumsWrittenAs } from "./money.ts";
import type { Customer, PaymentIntent } from "./rows.ts";
import { type AnyOf, EVERY_ROW, type Filter } from "./select.ts";
import { find, TABLES } from "./store.ts";

/** A word that finds more customers than this is too common to narrow their payments by. */
const MAX_CUSTOMERS = 50;
/** A run of letters and digits, or one character of a script that is written without spaces. */
const UNSPACED = String.raw`\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\u{20000}-\u{3ffff}`;
const WORD = new RegExp(String.raw`(?:(?![${UNSPACED}])[\p{Alpha}\p{N}\u0300-\u036f])+|[\p{Alpha}\p{N}]`, "gu");

type Texts = (string | undefined)[];

export function customersMatching(context: ToolContext, text: string | undefined): Filter<Customer> {
  const terms = termsOf(text);
  if (terms.length === 0) return {};
  return {
    candidates: terms.map((term) => {
      const named = find(context, "customer", term.typed);
      // A query cannot ask for a row's id, so it asks for what that row holds.
      const byId = named ? [{ where: { email: named.email ?? null, created: { in: [named.created] } } }] : [];
      return [...byWords(term), ...byId];
    }),
    test: (customer) => {
      const words = wordsOf(contactOf(customer));
      return terms.every((term) => term.typed === customer.id || isAmong(term, words));
    },
  };
}

export function intentsMatching(context: ToolContext, text: string | undefined): Filter<PaymentIntent> {
  const terms = termsOf(text).map((term) => ({ ...term, intent: intentNamedBy(context, term.typed) }));
  if (terms.length === 0) return {};
  return {
    candidates: terms.map((term) => intentCandidates(context, term, term.intent)),
    test: (intent) => {
      const customer = intent.customer ? find(context, "customer", intent.customer) : null;
      const words = wordsOf([intent.description, ...Object.values(intent.metadata ?? {}), ...contactOf(customer)]);
      return terms.every(
        (term) =>
          term.intent?.id === intent.id ||
          term.typed === intent.customer ||
          term.typed === intent.payment_method ||
          isAmong(term, words) ||
          isWrittenAs(intent.amount, intent.currency, term.typed),
      );
    },
  };
}

/** By its own id, or by that of one of its charges or refunds. */
function intentNamedBy(context: ToolContext, id: string): PaymentIntent | null {
  const part = find(context, "charge", id) ?? find(context, "refund", id);
  return find(context, "payment_intent", part?.payment_intent ?? id);
}

function intentCandidates(context: ToolContext, term: Term, named: PaymentIntent | null): AnyOf {
  const customers = [term.typed];
  for (const { search } of byWords(term)) {
    const { rows, next } = context.state.query(TABLES.customer.namespace, { search, limit: MAX_CUSTOMERS });
    if (next !== null) return EVERY_ROW;
    customers.push(...rows.map(({ rowId }) => rowId));
  }
  const anyOf: AnyOf = [
    ...byWords(term),
    { where: { customer: { in: customers } } },
    { where: { payment_method: term.typed } },
  ];
  const sums = sumsWrittenAs(term.typed);
  if (sums) anyOf.push({ where: { amount: { in: sums.amounts }, currency: { in: sums.currencies } } });
  if (named) anyOf.push({ where: { amount: named.amount, created: { in: [named.created] } } });
  return anyOf;
}

/** What was typed between spaces, such as `LC-104`, and its words. Only the last of those may be unfinished. */
type Term = { typed: string; whole: string[]; start: string | undefined };

function termsOf(text = ""): Term[] {
  return (text.match(/\S+/g) ?? []).map((typed) => {
    const whole = wordsOf([typed]);
    return { typed: typed.replace(/^#(?=.)/, ""), start: whole.pop(), whole };
  });
}

function byWords({ typed, start }: Term): AnyOf {
  return start === undefined ? [] : [{ search: [{ prefix: typed }] }];
}

function isAmong({ whole, start }: Term, words: string[]): boolean {
  if (start === undefined) return false;
  return whole.every((word) => words.includes(word)) && words.some((word) => word.startsWith(start));
}

function contactOf(customer: Customer | null): Texts {
  return customer ? [customer.name, customer.email, customer.phone] : [];
}

/** As the word index has them. */
function wordsOf(texts: Texts): string[] {
  return (texts.join(" ").match(WORD) ?? []).map(fold);
}

/** Without case or accents. By way of upper case, so that ß becomes ss. */
function fold(word: string): string {
  return word
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .toUpperCase();
}
