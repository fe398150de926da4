import type { ToolBehavior } from "@firedrill-run/tool-sdk";
import { canPush, currentUser, type InRepo, openRepo, visibleRepos } from "./access.ts";
import { getAccount } from "./accounts.ts";
import { type Candidate, candidatesIn, type IssueSort, pageOfIssues } from "./candidates.ts";
import { validationFailed } from "./errors.ts";
import { type Direction, type Paging, updatedSince } from "./paging.ts";
import { hasName, sameName } from "./rows.ts";
import { parseQuery } from "./search/query.ts";
import { findAccount } from "./store.ts";

export const MOST_SEARCH_RESULTS = 1000;

interface IssueFilter extends Paging {
  state?: "open" | "closed" | "all";
  labels?: string;
  since?: string;
  sort?: IssueSort;
  direction?: Direction;
}

type People = { assignee?: string; creator?: string; mentioned?: string };
type Unmodeled = { milestone?: "none" | "*"; type?: "none" | "*" };
type Mine = { filter?: "assigned" | "created" | "mentioned" | "all"; org?: string };
type Search = Paging & { q: string; sort?: IssueSort; order?: Direction; advanced_search?: boolean };

export const listOperations: ToolBehavior["operations"] = {
  "issues.list"(input: InRepo & IssueFilter & People & Unmodeled, context) {
    const scope = openRepo(context, input);
    const { assignee } = input;
    if (assignee && assignee !== "*" && assignee !== "none" && !findAccount(context, assignee)) {
      const message = `There is no user ${assignee}`;
      throw validationFailed({ resource: "Issue", field: "assignee", code: "invalid", value: assignee, message });
    }
    // No issue has a milestone or a type.
    const candidates = input.milestone === "*" || input.type === "*" ? [] : candidatesIn(scope);
    const matching = candidates.filter(commonFilter(input));
    return pageOfIssues(
      matching.filter((candidate) => involves(candidate, input)),
      input,
    );
  },

  "issues.mine"(input: IssueFilter & Mine, context) {
    const org = input.org === undefined ? undefined : getAccount(context, input.org, "Organization");
    const common = commonFilter(input);
    const matching = visibleRepos(context).flatMap((scope) => {
      const { login } = scope.me;
      if (org && !sameName(scope.repo.owner, org.login)) return [];
      if (input.filter === "all" && !canPush(scope.repo, login)) return [];
      const roles = {
        assigned: { assignee: login },
        created: { creator: login },
        mentioned: { mentioned: login },
        all: {},
      };
      const people = roles[input.filter ?? "assigned"];
      return candidatesIn(scope).filter((candidate) => common(candidate) && involves(candidate, people));
    });
    return pageOfIssues(matching, input);
  },

  "issues.search"(input: Search, context) {
    const query = parseQuery(
      input.q,
      input.advanced_search ?? false,
      currentUser(context).login,
      visibleRepos(context),
    );
    const matching = query.scopes.flatMap(candidatesIn).filter(query.matches);
    const order = input.sort ? { sort: input.sort, direction: input.order } : query.order;
    const found = pageOfIssues(matching, { page: input.page, per_page: input.per_page, ...order });
    const left = MOST_SEARCH_RESULTS - (found.page - 1) * found.per_page;
    if (left <= 0) {
      const message = `Only the first ${MOST_SEARCH_RESULTS} search results are available`;
      throw validationFailed({ resource: "Search", field: "page", code: "invalid", message });
    }
    return { ...found, items: found.items.slice(0, left) };
  },
};

function commonFilter({ state = "open", labels = "", since }: IssueFilter): (candidate: Candidate) => boolean {
  const names = labels.split(",").flatMap((name) => name.trim() || []);
  const isRecent = updatedSince(since);
  return ({ issue }) =>
    (state === "all" || issue.state === state) && isRecent(issue) && names.every((name) => hasName(issue.labels, name));
}

function involves(candidate: Candidate, { assignee, creator, mentioned }: People): boolean {
  const { assignees, author } = candidate.issue;
  if (creator && !sameName(author, creator)) return false;
  if (mentioned && !candidate.mentions(mentioned)) return false;
  if (assignee === "*") return assignees.length > 0;
  if (assignee === "none") return assignees.length === 0;
  return !assignee || hasName(assignees, assignee);
}
