// GitHub ignores a parameter that it does not know, and has some that this pack lacks. Either way it might have
// carried the request out, so the refusal is marked, and no drill passes on the strength of it.
import type { JsonObject } from "@firedrill-run/tool-sdk";

/** Every argument that some operation takes. */
export const ARGUMENTS = new Set(
  [
    "owner repo org username assignee issue_number comment_id name page per_page sort direction order since",
    "title body state state_reason labels assignees lock_reason new_name color description expected_version",
    "type visibility visible affiliation creator mentioned milestone filter with_comments",
    "q advanced_search search_type",
  ].flatMap((line) => line.split(" ")),
);

const UNMODELLED_VALUES = {
  sort: /^(reactions|interactions)/,
  filter: /^(subscribed|repos)$/,
  affiliation: /^outside$/,
};

/** The name of an argument that asks for what the pack does not model. */
export function unmodelledArgument(routeId: string, input: JsonObject): string | undefined {
  const unknown = Object.keys(input).find((name) => !ARGUMENTS.has(name));
  if (unknown !== undefined) return unknown;
  for (const [name, pattern] of Object.entries(UNMODELLED_VALUES)) {
    if (typeof input[name] === "string" && pattern.test(input[name])) return name;
  }
  if (!routeId.includes("issue")) return undefined;
  const isNoneOrAny = (name: string) => routeId === "list-issues" && (input[name] === "none" || input[name] === "*");
  return ["milestone", "type"].find((name) => input[name] !== undefined && !isNoneOrAny(name));
}
