// What a search asks for: where to look, which issues match, and in what order.
import type { Scope } from "../access.ts";
import type { Candidate, IssueSort } from "../candidates.ts";
import { unmodelledSearch } from "../errors.ts";
import type { Direction } from "../paging.ts";
import { fullName, sameName } from "../rows.ts";
import { choose, qualifierTest, type Test } from "./qualifiers.ts";
import { badQuery, type Expression, isPlace, parseSearch, type Term, termsOf } from "./syntax.ts";
import { phraseTest } from "./words.ts";

export interface Query {
  scopes: Scope[];
  matches: Test;
  order: { sort?: IssueSort; direction?: Direction };
}

type Field = (candidate: Candidate) => string[];

const FIELDS: Record<string, Field> = {
  title: ({ issue }) => [issue.title],
  body: ({ issue }) => [issue.body ?? ""],
  comments: ({ comments }) => comments.map(({ body }) => body),
};

export function parseQuery(text: string, advanced: boolean, myLogin: string, visible: Scope[]): Query {
  const expression = parseSearch(text, advanced);
  const terms = termsOf(expression);
  const withQualifier = (name: string) => terms.filter(({ qualifier }) => qualifier === name);
  const fields = withQualifier("in").flatMap(({ values }) => values.map((field) => choose("in", field, FIELDS)));

  const places = terms.filter((term) => isPlace(term) && !term.negated);
  if (places.length > 0 && !visible.some((scope) => places.some((place) => isIn(scope, place)))) {
    throw badQuery("The listed users and repositories cannot be searched: they do not exist, or you cannot see them.");
  }

  function termTest(term: Term): Test {
    if (!term.qualifier) return wordTest(term.value, fields);
    if (isPlace(term)) return ({ scope }) => isIn(scope, term);
    if (term.qualifier !== "in" && term.qualifier !== "sort") return qualifierTest(term, myLogin);
    if (term.negated) throw badQuery(`${term.qualifier}: cannot be negated.`);
    return () => true;
  }

  return {
    scopes: visible.filter((scope) => mayMatchIn(scope, expression)),
    matches: combine(expression, termTest),
    order: readOrder(withQualifier("sort").at(-1)?.value ?? "created"),
  };
}

function combine(expression: Expression, termTest: (term: Term) => Test): Test {
  if (expression.kind === "term") {
    const test = termTest(expression);
    return (candidate) => test(candidate) !== expression.negated;
  }
  if (expression.kind === "not") {
    const test = combine(expression.part, termTest);
    return (candidate) => !test(candidate);
  }
  const tests = expression.parts.map((part) => combine(part, termTest));
  if (expression.kind === "all") return (candidate) => tests.every((test) => test(candidate));
  return (candidate) => tests.some((test) => test(candidate));
}

function isIn({ me, repo }: Scope, { qualifier, value }: Term): boolean {
  if (qualifier === "repo") return sameName(fullName(repo), value);
  return sameName(repo.owner, value === "@me" ? me.login : value);
}

/** False when the search rules a repository out, which spares reading its issues. */
function mayMatchIn(scope: Scope, expression: Expression): boolean {
  switch (expression.kind) {
    case "term":
      return !isPlace(expression) || isIn(scope, expression) !== expression.negated;
    case "all":
      return expression.parts.every((part) => mayMatchIn(scope, part));
    case "any":
      return expression.parts.some((part) => mayMatchIn(scope, part));
    case "not":
      return true;
  }
}

/** Without `in:` every field is searched, and `12` or `#12` also finds the issue of that number. */
function wordTest(phrase: string, fields: Field[]): Test {
  const hasPhrase = phraseTest(phrase);
  const searched = fields.length > 0 ? fields : Object.values(FIELDS);
  const number = fields.length === 0 && /^#?\d+$/.test(phrase) ? Number(phrase.replace("#", "")) : undefined;
  return (candidate) => candidate.issue.number === number || searched.some((field) => field(candidate).some(hasPhrase));
}

function readOrder(value: string): Query["order"] {
  const [, sort, direction] = /^(created|updated|comments)(?:-(asc|desc))?$/.exec(value) ?? [];
  if (!sort)
    throw unmodelledSearch(`sort:${value} is not supported. Use created, updated or comments, with -asc or -desc.`);
  return { sort: sort as IssueSort, direction: direction as Direction | undefined };
}
