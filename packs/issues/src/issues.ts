import type { ToolBehavior } from "@firedrill-run/tool-sdk";
import {
  canPush,
  getIssue,
  type InIssue,
  type InRepo,
  openRepo,
  openToManage,
  openToWrite,
  requireAuthorOrPush,
  type Scope,
} from "./access.ts";
import { checkAssignees } from "./assignees.ts";
import { saveIssue } from "./changes.ts";
import { checkLength, checkText, checkVersion } from "./errors.ts";
import { ensureLabels } from "./labels.ts";
import { type Issue, repoKey, type StateReason } from "./rows.ts";
import { nextId, nextIssueNumber, now } from "./store.ts";
import { issueView } from "./views.ts";

interface Edit {
  title?: string;
  body?: string | null;
  labels?: string[];
  assignees?: string[];
}

type Transition = { state?: Issue["state"]; state_reason?: StateReason };

export const issueOperations: ToolBehavior["operations"] = {
  "issues.get"(input: InIssue, context) {
    const scope = openRepo(context, input);
    return issueView(scope, getIssue(scope, input.issue_number));
  },

  "issues.create"(input: InRepo & Edit & { title: string }, context) {
    const scope = openToWrite(context, input);
    const blank: Issue = {
      id: nextId(context),
      repo: repoKey(scope.repo),
      number: nextIssueNumber(context, scope.repo),
      title: input.title,
      state: "open",
      author: scope.me.login,
      labels: [],
      assignees: [],
      comments: 0,
      created_at: now(context),
      updated_at: now(context),
    };
    return issueView(scope, saveIssue(scope, null, edited(scope, blank, input)));
  },

  "issues.update"(input: InIssue & Edit & Transition & { expected_version?: number }, context) {
    const scope = openToWrite(context, input);
    const issue = getIssue(scope, input.issue_number);
    requireAuthorOrPush(scope, issue);
    checkVersion(issue, input.expected_version);
    return issueView(scope, saveIssue(scope, issue, moved(scope, edited(scope, issue, input), input)));
  },

  "issues.lock": (input: InIssue & { lock_reason?: string }, context) =>
    setLock(openToManage(context, input), input.issue_number, { locked: true, lock_reason: input.lock_reason }),

  "issues.unlock": (input: InIssue, context) =>
    setLock(openToManage(context, input), input.issue_number, { locked: undefined, lock_reason: undefined }),
};

function edited(scope: Scope, issue: Issue, { title, body, labels, assignees }: Edit): Issue {
  const result = { ...issue };
  if (title !== undefined) {
    checkText("Issue", "title", title, 256);
    result.title = title.trim();
  }
  if (body !== undefined) {
    checkLength("Issue", "body", body ?? "", 65_536);
    result.body = body || undefined;
  }
  // GitHub drops these without a word when the user has no push access.
  if (!canPush(scope.repo, scope.me.login)) return result;
  if (labels) result.labels = ensureLabels(scope, labels);
  if (assignees) result.assignees = checkAssignees(scope, assignees);
  return result;
}

/** As on GitHub, a reason counts only when the state changes. */
function moved({ context, me }: Scope, issue: Issue, { state, state_reason }: Transition): Issue {
  if (state === undefined || state === issue.state) return issue;
  if (state === "open")
    return { ...issue, state, state_reason: "reopened", closed_at: undefined, closed_by: undefined };
  const reason = state_reason === undefined || state_reason === "reopened" ? "completed" : state_reason;
  return { ...issue, state, state_reason: reason, closed_at: now(context), closed_by: me.login };
}

function setLock(scope: Scope, number: number, lock: Pick<Issue, "locked" | "lock_reason">) {
  const issue = getIssue(scope, number);
  return issueView(scope, saveIssue(scope, issue, { ...issue, ...lock }));
}
