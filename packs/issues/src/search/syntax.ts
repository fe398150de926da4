// GitHub's two search syntaxes, read into one kind of tree.
// What is not understood is refused: a wrong result would mislead the agent under test.
import { checkText, unmodelledSearch, validationFailed } from "../errors.ts";
import { wordsOf } from "./words.ts";

/** A word, a phrase or `qualifier:value`. `values` is the value split at its commas. */
export type Term = { kind: "term"; negated: boolean; qualifier: string | undefined; value: string; values: string[] };
export type Expression = Term | { kind: "all" | "any"; parts: Expression[] } | { kind: "not"; part: Expression };

const OPERATORS = ["AND", "OR", "NOT"] as const;
type Token = Term | { kind: (typeof OPERATORS)[number] | "(" | ")" };

// A quotation mark opens a phrase only where a value starts, and only if it is closed. The one in 12" is punctuation.
const PHRASE = String.raw`(?<=^|[\s:,(-])"[^"]*"`;
const PLAIN_TOKEN = new RegExp(String.raw`(?:${PHRASE}|\S)+`, "g");
const ADVANCED_TOKEN = new RegExp(String.raw`-?\(|\)|(?:${PHRASE}|[^\s()])+`, "g");

const LONGEST_QUERY = 1024;
const LONGEST_TEXT = 256;
const MOST_OPERATORS = 5;
const DEEPEST_GROUP = 5;

export const badQuery = (message: string): Error =>
  validationFailed({ resource: "Search", field: "q", code: "invalid", message });

export function parseSearch(text: string, advanced: boolean): Expression {
  checkText("Search", "q", text, LONGEST_QUERY);
  const pieces: string[] = text.match(advanced ? ADVANCED_TOKEN : PLAIN_TOKEN) ?? [];
  const tokens = withoutPunctuation(pieces.flatMap((piece) => readTokens(piece, advanced)));
  checkLimits(tokens);
  if (advanced) return parseTokens(tokens);
  if (pieces.includes("OR") && pieces.some((piece) => piece.startsWith("("))) {
    throw unmodelledSearch("Parentheses group terms only with advanced_search=true.");
  }
  return parsePlain(tokens);
}

export function termsOf(expression: Expression): Term[] {
  if (expression.kind === "term") return [expression];
  return expression.kind === "not" ? termsOf(expression.part) : expression.parts.flatMap(termsOf);
}

export const isPlace = ({ qualifier }: Term): boolean =>
  qualifier === "repo" || qualifier === "org" || qualifier === "user";

const isWord = (token: Token | undefined): token is Term => token?.kind === "term" && !token.qualifier;
const isQualifier = (token: Token | undefined): token is Term => token?.kind === "term" && Boolean(token.qualifier);
const isOperator = (token: Token): boolean => OPERATORS.some((operator) => operator === token.kind);

function readTokens(piece: string, advanced: boolean): Token[] {
  const operator = OPERATORS.find((name) => name === piece);
  if (operator) return [{ kind: operator }];
  if (advanced && (piece === "(" || piece === ")")) return [{ kind: piece }];
  if (advanced && piece === "-(") return [{ kind: "NOT" }, { kind: "(" }];

  const [, minus, qualifier, rest = ""] = /^(-(?=.))?(?:([a-z][a-z-]*):(?!\/\/)(?=.))?(.*)$/is.exec(piece) ?? [];
  const values = (rest.match(/(?:"[^"]*"|[^,])+/g) ?? []).map(unquote);
  return [{ kind: "term", negated: Boolean(minus), qualifier: qualifier?.toLowerCase(), value: unquote(rest), values }];
}

const unquote = (text: string): string => text.replace(/^"(.*)"$/s, "$1");

/** Drops the dash of `refund - partial`. A search for nothing but punctuation keeps it, and so finds nothing. */
function withoutPunctuation(tokens: Token[]): Token[] {
  const kept = tokens.filter((token) => !isWord(token) || wordsOf(token.value).length > 0);
  return kept.some(isWord) ? kept : tokens;
}

function checkLimits(tokens: Token[]): void {
  if (tokens.filter(isOperator).length > MOST_OPERATORS) {
    throw badQuery(`A search can have at most ${MOST_OPERATORS} of the operators AND, OR and NOT.`);
  }
  const words = tokens.filter(isWord).map(({ value }) => value);
  if ([...words.join(" ")].length > LONGEST_TEXT) {
    throw badQuery(`The search is longer than ${LONGEST_TEXT} characters, not counting operators and qualifiers.`);
  }
}

/** In a plain search, operators join only words, and the qualifiers apply to the whole. */
function parsePlain(tokens: Token[]): Expression {
  const misplaced = tokens.some((token, index) => {
    if (token.kind === "OR") return isQualifier(tokens[index - 1]) || isQualifier(tokens[index + 1]);
    if (token.kind === "NOT") return isQualifier(tokens[index + 1]);
    return token.kind === "AND" && !tokens.some(isWord);
  });
  if (misplaced) {
    throw badQuery("AND, OR and NOT apply only to words. Use label:a,b or -label:a, or send advanced_search=true.");
  }
  const text = tokens.filter((token) => !isQualifier(token) && token.kind !== "AND");
  const groups = Map.groupBy(tokens.filter(isQualifier), (term) => alternativesOf(term) ?? term);
  const parts = [...groups.values()].map((terms): Expression => ({ kind: "any", parts: terms }));
  if (text.length > 0) parts.push(parseTokens(text));
  return { kind: "all", parts };
}

/** Repeating one of these qualifiers widens a plain search. Terms with the same answer are alternatives. */
function alternativesOf(term: Term): string | undefined {
  const { negated, qualifier, value } = term;
  if (negated) return undefined;
  if (isPlace(term)) return "place";
  if (qualifier === "is" && /^(public|private)$/i.test(value)) return "visibility";
  return qualifier === "author" || qualifier === "involves" ? qualifier : undefined;
}

/** NOT binds tightest, then AND, which a space also means, then OR. */
function parseTokens(tokens: Token[]): Expression {
  let position = 0;

  function skip(kind: Token["kind"]): boolean {
    if (tokens[position]?.kind !== kind) return false;
    position += 1;
    return true;
  }

  function readAlternatives(depth: number): Expression {
    const parts = [readSequence(depth)];
    while (skip("OR")) parts.push(readSequence(depth));
    return { kind: "any", parts };
  }

  function readSequence(depth: number): Expression {
    const parts = [readOperand(depth)];
    for (let next = tokens[position]; next && next.kind !== "OR" && next.kind !== ")"; next = tokens[position]) {
      skip("AND");
      parts.push(readOperand(depth));
    }
    return { kind: "all", parts };
  }

  function readOperand(depth: number): Expression {
    if (skip("NOT")) return { kind: "not", part: readOperand(depth) };
    if (skip("(")) {
      if (depth === DEEPEST_GROUP) throw badQuery(`Parentheses can be nested at most ${DEEPEST_GROUP} deep.`);
      const group = readAlternatives(depth + 1);
      if (!skip(")")) throw badQuery("The search has a parenthesis that is not closed.");
      return group;
    }
    const token = tokens[position];
    if (!token) throw badQuery(`The search needs a term after ${tokens.at(-1)?.kind}.`);
    if (token.kind !== "term") throw badQuery(`The search needs a term before ${token.kind}.`);
    position += 1;
    return token;
  }

  const expression = readAlternatives(0);
  if (position < tokens.length) throw badQuery("The search closes a parenthesis that was not opened.");
  return expression;
}
