import type { ToolHttpCodec, ToolHttpRequest, ToolHttpResponse, ToolHttpResult } from "@firedrill-run/tool-sdk";
import { MOST_SEARCH_RESULTS } from "./lists.ts";
import type { Page } from "./paging.ts";
import { failure } from "./problems.ts";
import { rateLimitHeaders, rateLimits } from "./rate-limits.ts";
import { decode } from "./requests.ts";
import type { IssueView, LabelView } from "./views.ts";
import {
  type BodyFormat,
  type Place,
  wireCollaborator,
  wireComment,
  wireEvent,
  wireIssue,
  wireLabel,
  wireOrg,
  wireProfile,
  wireRepo,
  wireTimelineEntry,
  wireUser,
} from "./wire.ts";

type Wire<View> = (view: View, place: Place) => object;

function codec<Value>(answer: (value: Value, place: Place, result: ToolHttpResult) => ToolHttpResponse): ToolHttpCodec {
  return {
    decode,
    encode(result) {
      const { outcome, baseUrl, request } = result;
      const place = { api: baseUrl, repo: `${request.path.owner}/${request.path.repo}`, format: bodyFormat(request) };
      const response = outcome.status === "ok" ? answer(outcome.value, place, result) : failure(outcome);
      const resource = request.routeId === "search-issues" ? "search" : "core";
      return { ...response, headers: { ...rateLimitHeaders(resource, result.nowUs), ...response.headers } };
    },
  };
}

function bodyFormat({ headers }: ToolHttpRequest): BodyFormat {
  const asked = /vnd\.github(?:\.v3)?\.(text|html|full)\b/.exec(headers.accept?.join() ?? "");
  return (asked?.[1] as BodyFormat | undefined) ?? "raw";
}

const json = (value: unknown) => ({ kind: "json", value }) as const;

const one = <View>(wire: Wire<View>) => codec<View>((view, place) => ({ body: json(wire(view, place)) }));

const created = <View>(wire: (view: View, place: Place) => { url: string }) =>
  codec<View>((view, place) => {
    const value = wire(view, place);
    return { headers: { location: value.url }, body: json(value) };
  });

const paged = <View>(wire: Wire<View>) =>
  codec<Page<View>>((page, place, result) => ({
    headers: linkHeader(page, result),
    body: json(page.items.map((view) => wire(view, place))),
  }));

const empty = codec(() => ({ body: { kind: "empty" } }));

const labelsNow = one(({ items }: { items: LabelView[] }, place) => items.map((label) => wireLabel(label, place)));

const searchResults = codec<Page<IssueView>>((page, place, result) => ({
  headers: linkHeader({ ...page, total_count: Math.min(page.total_count, MOST_SEARCH_RESULTS) }, result),
  body: json({
    total_count: page.total_count,
    incomplete_results: false,
    items: page.items.map((issue) => ({ ...wireIssue(issue, place), score: 1 })),
    // After `items`, since Octokit pages through the first field that it does not know.
    search_type: "lexical",
    // GitHub's own way to say that a search by meaning was done by words.
    lexical_fallback_reason: result.invocation.arguments.search_type && ["service_unavailable"],
  }),
}));

function linkHeader({ page, per_page, total_count }: Page<unknown>, { baseUrl, request }: ToolHttpResult) {
  const last = Math.ceil(total_count / per_page);
  const query = new URLSearchParams();
  for (const [name, values] of Object.entries(request.query)) query.set(name, values.at(-1) ?? "");
  const link = (relation: string, number: number) => {
    query.set("page", String(number));
    return `<${baseUrl}${request.pathname}?${query}>; rel="${relation}"`;
  };
  const links = [
    ...(page > 1 ? [link("prev", page - 1)] : []),
    ...(page < last ? [link("next", page + 1), link("last", last)] : []),
    ...(page > 1 ? [link("first", 1)] : []),
  ];
  return links.length > 0 ? { link: links.join(", ") } : {};
}

export const routes: Record<string, ToolHttpCodec> = {
  "get-me": one(wireProfile),
  "get-rate-limit": codec((_me, _place, { nowUs }) => ({ body: json(rateLimits(nowUs)) })),
  "get-user": one(wireProfile),
  "get-org": one(wireOrg),
  "list-my-repos": paged(wireRepo),
  "list-user-repos": paged(wireRepo),
  "list-org-repos": paged(wireRepo),
  "get-repo": one(wireRepo),
  "list-issues": paged(wireIssue),
  "list-my-issues": paged(wireIssue),
  "list-member-issues": paged(wireIssue),
  "list-org-issues": paged(wireIssue),
  "search-issues": searchResults,
  "get-issue": one(wireIssue),
  "create-issue": created(wireIssue),
  "update-issue": one(wireIssue),
  "lock-issue": empty,
  "unlock-issue": empty,
  "list-events": paged(wireEvent),
  "list-timeline": paged(wireTimelineEntry),
  "list-comments": paged(wireComment),
  "list-repo-comments": paged(wireComment),
  "get-comment": one(wireComment),
  "create-comment": created(wireComment),
  "update-comment": one(wireComment),
  "delete-comment": empty,
  "list-labels": paged(wireLabel),
  "get-label": one(wireLabel),
  "create-label": created(wireLabel),
  "update-label": one(wireLabel),
  "delete-label": empty,
  "list-issue-labels": paged(wireLabel),
  "add-labels": labelsNow,
  "set-labels": labelsNow,
  "clear-labels": empty,
  "remove-label": labelsNow,
  "list-assignees": paged(wireUser),
  "check-assignee": empty,
  "list-collaborators": paged(wireCollaborator),
  "check-collaborator": empty,
  "add-assignees": one(wireIssue),
  "remove-assignees": one(wireIssue),
};
