import type { DecodedRequest, JsonObject, JsonValue, ToolHttpRequest } from "@firedrill-run/tool-sdk";
import { problem } from "./problems.ts";
import { unmodelledArgument } from "./unmodelled.ts";

const WHOLE_NUMBER = /^\d{1,15}$/;
const NUMERIC = ["issue_number", "comment_id", "page", "per_page"];

/** Path, query and body become one object of arguments. The operation's schema refuses what it does not know. */
export function decode(request: ToolHttpRequest): DecodedRequest {
  const path = Object.entries(request.path);
  if (path.some(([name, value]) => NUMERIC.includes(name) && !WHOLE_NUMBER.test(value))) {
    return { response: problem(404, "Not Found") };
  }
  const body = readBody(request);
  if (!isObject(body)) return { response: problem(400, "Body should be a JSON object") };
  const query = Object.entries(request.query).map(([name, values]): [string, string] => [name, values.at(-1) ?? ""]);
  const fields = Object.fromEntries([...query, ...path].map(([name, value]) => [name, typed(name, value)]));
  const input = { ...plainForms(body), ...fields };
  const unmodelled = unmodelledArgument(request.routeId, input);
  return unmodelled === undefined ? { arguments: input } : notModelled(unmodelled);
}

function notModelled(name: string) {
  const message = `Invalid request.\n\nThe issues pack does not model this use of '${name}'.`;
  return { response: problem(422, message), unmodelled: true };
}

function readBody({ body, routeId }: ToolHttpRequest): JsonValue {
  if (routeId === "clear-labels") return { labels: [] };
  if (routeId === "list-timeline") return { with_comments: true };
  let value: JsonValue = null;
  if (body.kind === "json") value = body.value;
  // If this throws, the request is refused with 400.
  if (body.kind === "bytes" && body.value.length > 0) value = JSON.parse(new TextDecoder().decode(body.value));
  return Array.isArray(value) && routeId.endsWith("-labels") ? { labels: value } : (value ?? {});
}

function typed(name: string, value: string): JsonValue {
  if (NUMERIC.includes(name) && WHOLE_NUMBER.test(value)) return Number(value);
  if (name === "advanced_search" && (value === "true" || value === "false")) return value === "true";
  return value;
}

/** GitHub takes several spellings of some fields; the operations take one. */
function plainForms({ assignee, ...body }: JsonObject): JsonObject {
  // Clients send these to say "none" or "no change".
  for (const name of ["milestone", "type", "state_reason", "title"]) {
    if (body[name] === null || (name === "milestone" && body[name] === "")) delete body[name];
  }
  if (assignee !== undefined) body.assignees ??= assignee ? [assignee] : [];
  if (typeof body.title === "number") body.title = String(body.title);
  if (Array.isArray(body.labels)) body.labels = body.labels.map((label) => (isObject(label) && label.name) || label);
  return body;
}

const isObject = (value: JsonValue): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);
