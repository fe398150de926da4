// The fields that a search can name, and which stored rows may match a clause on each.

import type { QueryOperators, QueryValue } from "@firedrill-run/tool-sdk";
import { type AnyOf, EVERY_ROW, NO_ROW } from "./select.ts";

/** `value` is without its quotes, and null for `field:null`. */
export type Clause = { operator: string; value: string | null; isNegated: boolean };
export type SearchField = { type: "token" | "string" | "numeric"; candidates: (clause: Clause) => AnyOf };
/** By dotted path into the API's object. Metadata is always searchable. */
export type SearchFields = Record<string, SearchField>;

const BOUNDS: Record<string, [holds: keyof QueryOperators, fails: keyof QueryOperators]> = {
  ">": ["gt", "lte"],
  ">=": ["gte", "lt"],
  "<": ["lt", "gte"],
  "<=": ["lte", "gt"],
};

/** A number that every row has. */
export function numeric(stored: string): SearchField {
  return { type: "numeric", candidates: (clause) => byNumber(stored, clause) };
}

/** The same, where the API compares it as text. */
export function digits(stored: string): SearchField {
  return { type: "token", candidates: (clause) => byNumber(stored, clause) };
}

/** Text that is compared whole. `stored` must give it in lower case. */
export function token(stored: string): SearchField {
  return { type: "token", candidates: (clause) => byToken(stored, clause) };
}

/** Text whose words the namespace lists under `search`. */
export function text(stored: string): SearchField {
  const candidates = ({ operator, value, isNegated }: Clause): AnyOf => {
    if (value === null) return [{ where: { [stored]: isNegated ? { gte: "" } : null } }];
    if (isNegated) return EVERY_ROW;
    const where = { [`lower(${stored})`]: { contains: value.toLowerCase() } };
    if (operator === ":") return [{ where, search: [value] }];
    // A substring may start inside a word, but what follows a space or an @ in it starts one.
    const [, ...starts] = value.split(/[ @]/);
    return [{ where, search: starts.map((prefix) => ({ prefix })) }];
  };
  return { type: "string", candidates };
}

export function metadata(key: string): SearchField {
  const stored = `lower(metadata.${key})`;
  const canBeNamed = /^[^.[\]()]+$/.test(key);
  const candidates = ({ value, isNegated }: Clause): AnyOf => {
    const wanted = value === null ? null : value.toLowerCase();
    const where = canBeNamed ? { [stored]: isNegated ? { notIn: [wanted] } : wanted } : {};
    return value === null || isNegated ? [{ where }] : [{ where, search: [value] }];
  };
  return { type: "token", candidates };
}

/** True or false, as worked out from a row. */
export function flag(whenTrue: AnyOf, whenFalse: AnyOf): SearchField {
  const candidates = ({ value, isNegated }: Clause): AnyOf => {
    const wanted = value?.toLowerCase();
    if (wanted !== "true" && wanted !== "false") return isNegated ? EVERY_ROW : NO_ROW;
    return (wanted === "true") !== isNegated ? whenTrue : whenFalse;
  };
  return { type: "token", candidates };
}

/** A card's fingerprint ends in its last four digits. */
export function fingerprint(last4: string): SearchField {
  const candidates = ({ value, isNegated }: Clause): AnyOf => {
    if (isNegated) return EVERY_ROW;
    return value === null ? NO_ROW : [{ where: { [last4]: value.slice(value.lastIndexOf("_") + 1).toLowerCase() } }];
  };
  return { type: "token", candidates };
}

function byNumber(stored: string, { operator, value, isNegated }: Clause): AnyOf {
  const wanted = value === null ? Number.NaN : Number(value);
  if (Number.isNaN(wanted)) return isNegated ? EVERY_ROW : NO_ROW;
  if (!Number.isSafeInteger(wanted)) return EVERY_ROW;
  const bound = BOUNDS[operator]?.[isNegated ? 1 : 0];
  if (bound) return [{ where: { [stored]: { [bound]: wanted } } }];
  if (!isNegated) return [{ where: { [stored]: { in: [wanted] } } }];
  // `exp_month:"08"` is false of every row, since as text it is not "8".
  return String(wanted) === value ? otherThan(stored, wanted) : EVERY_ROW;
}

function byToken(stored: string, { value, isNegated }: Clause): AnyOf {
  // The API shows some empty texts as null.
  if (!value && isNegated) return value === null ? [{ where: { [stored]: { gte: "" } } }] : EVERY_ROW;
  if (!value) return [{ where: { [stored]: { in: [null, ""] } } }];
  const wanted = value.toLowerCase();
  return isNegated ? [...otherThan(stored, wanted), { where: { [stored]: null } }] : [{ where: { [stored]: wanted } }];
}

/** As two ranges, which an index can serve. */
function otherThan(stored: string, value: QueryValue): AnyOf {
  return [{ where: { [stored]: { lt: value } } }, { where: { [stored]: { gt: value } } }];
}
