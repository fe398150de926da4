import type { Scope } from "./access.ts";
import { type Comment, type Issue, issueKey } from "./rows.ts";
import { allValues, ISSUE } from "./store.ts";

/** An issue that a list or a search is looking at. Its comments are read only if a test asks for them. */
export class Candidate {
  readonly id: number;
  readonly scope: Scope;
  readonly issue: Issue;
  private readComments: Comment[] | undefined;

  constructor(scope: Scope, issue: Issue) {
    this.id = issue.id;
    this.scope = scope;
    this.issue = issue;
  }

  get comments(): Comment[] {
    const { context, repo } = this.scope;
    this.readComments ??= allValues<Comment>(context, "comments", { [ISSUE]: issueKey(repo, this.issue.number) });
    return this.readComments;
  }

  mentions(login: string): boolean {
    const mentioned = (text = "") =>
      [...text.matchAll(/(?<![\w@])@([\w-]+)/g)].some(([, name]) => name?.toLowerCase() === login.toLowerCase());
    return mentioned(this.issue.body) || this.comments.some(({ body }) => mentioned(body));
  }
}
