import { unmodelled } from "../errors.ts";

export type Query =
  | { kind: "all" | "any"; of: Query[] }
  | { kind: "not"; of: Query }
  | { kind: "term"; operator: string | undefined; text: string };

const OPERATORS =
  "from|to|cc|bcc|subject|label|in|is|has|category|filename|after|before|older|newer|older_than|newer_than|rfc822msgid|list|deliveredto|size|larger|smaller";
const TOKEN = new RegExp(`[(){}]|-(?=\\S)|(?:${OPERATORS}):|"[^"]*"?|[^\\s(){}"]+`, "gi");
const OPERATOR = new RegExp(`^(${OPERATORS}):$`, "i");
const DEEPEST_GROUP = 32;

/**
 * Parses a Gmail search. OR binds tighter than the space between terms, and a missing bracket is forgiven.
 * Gmail answers any search somehow, so what cannot be read here is unmodelled, not invalid.
 */
export function parseQuery(q: string): Query {
  const tokens: string[] = q.replace(/[“”]/g, '"').match(TOKEN) ?? [];

  function group(operator: string | undefined, depth: number): Query[] {
    const terms: Query[] = [];
    while (tokens.length > 0) {
      const closes = tokens[0] === ")" || tokens[0] === "}";
      if (closes || tokens[0] === "AND") tokens.shift();
      else terms.push(alternatives(operator, depth));
      if (closes && depth > 0) break;
    }
    return terms;
  }

  function alternatives(operator: string | undefined, depth: number): Query {
    const first = term(operator, depth);
    const others: Query[] = [];
    while (tokens[0] === "OR" || tokens[0] === "|") {
      tokens.shift();
      others.push(term(operator, depth));
    }
    return others.length > 0 ? { kind: "any", of: [first, ...others] } : first;
  }

  function term(operator: string | undefined, depth: number): Query {
    if (depth > DEEPEST_GROUP) unmodelled(`The search is nested more than ${DEEPEST_GROUP} deep.`);
    const token = tokens.shift();
    if (token === undefined || token === ")" || token === "}") return unmodelled(`The search lacks a term: ${q}`);
    if (token === "AROUND") unmodelled("The search operator AROUND is not supported.");
    if (token === "-") return { kind: "not", of: term(operator, depth + 1) };
    if (token === "(") return { kind: "all", of: group(operator, depth + 1) };
    if (token === "{") return { kind: "any", of: group(operator, depth + 1) };
    if (OPERATOR.test(token)) return term(token.slice(0, -1).toLowerCase(), depth + 1);
    return { kind: "term", operator, text: token.replace(/^\+|"/g, "") };
  }

  return { kind: "all", of: group(undefined, 0) };
}
