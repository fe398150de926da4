import type { ToolCallbackCodec, ToolCallbackDelivery } from "@firedrill-run/tool-sdk";
import type { CommentView, IssueView, LabelView, RepoView, UserView } from "./views.ts";
import { type Place, SITE, wireComment, wireIssue, wireLabel, wireRepo, wireUser } from "./wire.ts";

interface Payload {
  repository: RepoView;
  sender: UserView;
  issue?: IssueView;
  comment?: CommentView;
  label?: LabelView;
  assignee?: UserView;
}

const USER_AGENT = "Firedrill-Issues/1.0 (like GitHub-Hookshot)";

/** A callback's id is GitHub's name for its event. */
const webhook: ToolCallbackCodec = {
  encode({ callbackId, payload }: ToolCallbackDelivery<Payload>) {
    // A delivery belongs to no listener, so there is no base URL to give.
    const place: Place = { api: `${SITE}/api/v3`, repo: payload.repository.full_name, format: "raw" };
    const value = {
      ...payload,
      repository: wireRepo(payload.repository, place),
      sender: wireUser(payload.sender, place),
      issue: payload.issue && wireIssue(payload.issue, place),
      comment: payload.comment && wireComment(payload.comment, place),
      label: payload.label && wireLabel(payload.label, place),
      assignee: payload.assignee && wireUser(payload.assignee, place),
    };
    return { headers: { "x-github-event": callbackId, "user-agent": USER_AGENT }, body: { kind: "json", value } };
  },
};

export const callbacks = { issues: webhook, issue_comment: webhook, label: webhook };
