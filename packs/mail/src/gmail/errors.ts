import type { CallError, Fields, ToolHttpRefusal, ToolHttpResponse } from "@firedrill-run/tool-sdk";

/** Google's canonical status and legacy reason, by HTTP status. */
const NAMES: Record<number, [status: string, reason: string]> = {
  400: ["INVALID_ARGUMENT", "invalidArgument"],
  401: ["UNAUTHENTICATED", "authError"],
  403: ["PERMISSION_DENIED", "forbidden"],
  404: ["NOT_FOUND", "notFound"],
  409: ["ABORTED", "aborted"],
  429: ["RESOURCE_EXHAUSTED", "rateLimitExceeded"],
  503: ["UNAVAILABLE", "backendError"],
  504: ["DEADLINE_EXCEEDED", "backendError"],
};

const STATUSES: Record<string, number> = {
  "tool.INVALID_ARGUMENT": 400,
  "framework.INVALID_OPERATION_INPUT": 400,
  "tool.FORBIDDEN": 403,
  "tool.NOT_FOUND": 404,
  "tool.CONFLICT": 409,
  "tool.RATE_LIMITED": 429,
  "tool.UNAVAILABLE": 503,
  "world.BUSY": 503,
  "tool.TIMEOUT": 504,
};

interface GoogleError extends ToolHttpResponse {
  status: number;
  body: { kind: "json"; value: { error: object } };
}

export function googleError(code: number, message: string, otherReason?: string): GoogleError {
  const [status, reason] = NAMES[code] ?? ["INTERNAL", "backendError"];
  const errors = [{ message, domain: "global", reason: otherReason ?? reason }];
  return { status: code, body: { kind: "json", value: { error: { code, message, errors, status } } } };
}

/** Version 2 of Google's errors, which `$.xgafv` chooses, has no list of reasons. */
export function inErrorFormat(query: Fields, answer: GoogleError): GoogleError {
  if (query["$.xgafv"]?.at(-1) !== "2") return answer;
  return { ...answer, body: { kind: "json", value: { error: { ...answer.body.value.error, errors: undefined } } } };
}

export function failedCall({ code, message, issues }: CallError): GoogleError {
  if (code === "world.OPERATION_DENIED") {
    return googleError(403, "Request had insufficient authentication scopes.", "insufficientPermissions");
  }
  if (code === "tool.NOT_FOUND") return googleError(404, "Requested entity was not found.");
  const problems = issues.map((issue) => `Invalid value at '${issue.path.join(".")}': ${issue.message}`);
  return googleError(STATUSES[code] ?? 500, problems.join("\n") || message);
}

export const refuse = (refusal: ToolHttpRefusal): ToolHttpResponse =>
  inErrorFormat(refusal.request.query, refusedRequest(refusal));

function refusedRequest({ status, message, request }: ToolHttpRefusal): GoogleError {
  if (status === 401) {
    const headers = { "www-authenticate": 'Bearer error="invalid_token"' };
    return { ...googleError(401, "Request had invalid authentication credentials."), headers };
  }
  if (status === 404 || status === 405) {
    return googleError(404, `${request.method} ${request.pathname} is not part of this mailbox's API.`);
  }
  return googleError(400, message, "badRequest");
}
