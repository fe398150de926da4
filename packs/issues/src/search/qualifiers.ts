// The qualifiers that ask something of an issue, such as `label:bug` and `created:>2026-01-01`.
import type { Candidate } from "../candidates.ts";
import { unmodelledSearch } from "../errors.ts";
import { ISO_TIME } from "../paging.ts";
import { hasName, sameName } from "../rows.ts";
import { badQuery, type Term } from "./syntax.ts";

export type Test = (candidate: Candidate) => boolean;

const DAY_MS = 86_400_000;

export function choose<Option>(qualifier: string, value: string, options: Record<string, Option>): Option {
  const option = Object.entries(options).find(([name]) => sameName(name, value));
  if (option) return option[1];
  throw unmodelledSearch(`${qualifier}:${value} is not supported. Use one of: ${Object.keys(options).join(", ")}.`);
}

const TYPES: Record<string, Test> = { issue: () => true, pr: () => false, "pull-request": () => false };
const STATES: Record<string, Test> = {
  open: ({ issue }) => issue.state === "open",
  closed: ({ issue }) => issue.state === "closed",
};
const KINDS: Record<string, Test> = {
  ...TYPES,
  ...STATES,
  locked: ({ issue }) => issue.locked === true,
  unlocked: ({ issue }) => !issue.locked,
  public: ({ scope }) => !scope.repo.private,
  private: ({ scope }) => scope.repo.private,
};
const ABSENCES: Record<string, Test> = {
  label: ({ issue }) => issue.labels.length === 0,
  assignee: ({ issue }) => issue.assignees.length === 0,
  milestone: () => true,
};
const REASONS = { completed: "completed", "not planned": "not_planned", duplicate: "duplicate", reopened: "reopened" };

export function qualifierTest({ qualifier = "", value, values }: Term, myLogin: string): Test {
  const login = value === "@me" ? myLogin : value;
  const author: Test = ({ issue }) => sameName(issue.author, login);
  const assignee: Test = ({ issue }) => (login === "*" ? issue.assignees.length > 0 : hasName(issue.assignees, login));
  const mentions: Test = (candidate) => candidate.mentions(login);
  const commenter: Test = ({ comments }) => comments.some((comment) => sameName(comment.author, login));

  switch (qualifier) {
    case "is":
      return choose(qualifier, value, KINDS);
    case "type":
      return choose(qualifier, value, TYPES);
    case "state":
      return choose(qualifier, value, STATES);
    case "no":
      return choose(qualifier, value, ABSENCES);
    case "reason": {
      const reason = choose(qualifier, value.replace(/[-_]/, " "), REASONS);
      return ({ issue }) => issue.state_reason === reason;
    }
    case "archived": {
      const archived = choose(qualifier, value, { true: true, false: false });
      return ({ scope }) => Boolean(scope.repo.archived) === archived;
    }
    case "label":
      return ({ issue }) => values.some((name) => hasName(issue.labels, name));
    case "author":
      return author;
    case "assignee":
      return assignee;
    case "mentions":
      return mentions;
    case "commenter":
      return commenter;
    case "involves":
      return (candidate) => [author, assignee, mentions, commenter].some((test) => test(candidate));
    case "comments": {
      const inRange = readRange(value, readCount);
      return ({ issue }) => inRange(issue.comments);
    }
    case "created":
    case "updated":
    case "closed": {
      const inRange = readRange(value, readTime);
      return ({ issue }) => inRange(Date.parse(issue[`${qualifier}_at`] ?? ""));
    }
    default:
      throw unmodelledSearch(
        `The qualifier ${qualifier}: is not supported. To search for this text, put it in quotation marks.`,
      );
  }
}

/** The first and last number that a value stands for: a date is a whole day. */
type Span = [first: number, last: number];

function readRange(text: string, read: (value: string) => Span): (number: number) => boolean {
  const [from = "", to, ...more] = text.split("..");
  if (to !== undefined && more.length === 0) {
    const first = from === "*" ? Number.NEGATIVE_INFINITY : read(from)[0];
    const last = to === "*" ? Number.POSITIVE_INFINITY : read(to)[1];
    return (number) => number >= first && number <= last;
  }
  const operator = /^[<>]=?/.exec(text)?.[0] ?? "";
  const [first, last] = read(text.slice(operator.length));
  if (operator === ">") return (number) => number > last;
  if (operator === ">=") return (number) => number >= first;
  if (operator === "<") return (number) => number < first;
  if (operator === "<=") return (number) => number <= last;
  return (number) => number >= first && number <= last;
}

function readCount(value: string): Span {
  if (!/^\d+$/.test(value)) throw badQuery(`"${value}" is not a number.`);
  return [Number(value), Number(value)];
}

function readTime(value: string): Span {
  const first = ISO_TIME.test(value) ? Date.parse(value) : Number.NaN;
  if (Number.isNaN(first)) throw badQuery(`"${value}" is not an ISO 8601 date or time, such as 2026-03-01.`);
  return [first, value.includes("T") ? first : first + DAY_MS - 1];
}
