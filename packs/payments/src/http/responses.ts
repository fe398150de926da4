import type { CallError, JsonObject, ToolHttpRefusal, ToolHttpResponse, ToolHttpResult } from "@firedrill-run/tool-sdk";
import type { ErrorDetails } from "../errors.ts";
import { API_VERSION } from "../present.ts";

type Refusal = ToolHttpResponse & { status: number };
type ApiError = ErrorDetails & { type: string; message: string };

const INVALID = "invalid_request_error";

export function encode({ invocation, outcome, request }: ToolHttpResult): ToolHttpResponse {
  const headers: Record<string, string> = { "Request-Id": `req_${invocation.callId}`, "Stripe-Version": API_VERSION };
  if (invocation.idempotencyKey) headers["Idempotency-Key"] = invocation.idempotencyKey;
  if (invocation.replayed) headers["Idempotent-Replayed"] = "true";
  if (outcome.status === "ok") {
    if (outcome.value.object === "list") outcome.value.url = request.pathname;
    return { headers, body: { kind: "json", value: outcome.value } };
  }
  const error = apiError(outcome.error, invocation.arguments, invocation.idempotencyKey);
  // An owner in the path, as in /v1/charges/{charge}/refunds, is an ordinary filter to the operation.
  const isUnknownPath = error.code === "resource_missing" && Object.hasOwn(request.path, error.param ?? "");
  return { status: isUnknownPath ? 404 : undefined, headers, body: { kind: "json", value: { error } } };
}

export function refuse({ status, message, request }: ToolHttpRefusal): ToolHttpResponse {
  if (status === 401) {
    const advice = "Invalid API Key provided. Send the world's token as a Bearer token, or as the Basic user name.";
    return { ...invalidRequest(advice), status, headers: { "WWW-Authenticate": 'Basic realm="Payments"' } };
  }
  if (status === 404 || status === 405) {
    const advice = "The payments pack's README lists the endpoints that exist here.";
    return {
      ...invalidRequest(`Unrecognized request URL (${request.method}: ${request.pathname}). ${advice}`),
      status: 404,
    };
  }
  if (status === 415) return invalidRequest("Invalid request: the body must be application/x-www-form-urlencoded.");
  return invalidRequest(`Invalid request: ${message}`);
}

export function invalidRequest(message: string, details: ErrorDetails = {}): Refusal {
  return { status: 400, body: { kind: "json", value: { error: { type: INVALID, message, ...details } } } };
}

export function unknownParameter(param: string): Refusal {
  return invalidRequest(`Received unknown parameter: ${param}`, { code: "parameter_unknown", param });
}

function apiError(error: CallError, input: JsonObject, key?: string): ApiError {
  const { code, message, issues } = error;
  const details = { ...error.details, unmodelled: undefined };
  switch (code) {
    case "tool.INVALID_REQUEST":
    case "tool.NOT_FOUND":
      return { type: INVALID, message, ...details };
    case "tool.CARD_ERROR":
      return { type: "card_error", message, ...details };
    case "tool.RATE_LIMITED":
      return { type: INVALID, code: "rate_limit", message };
    case "world.OPERATION_DENIED":
      return { type: INVALID, message: `The provided key does not have the required permissions. ${message}` };
    case "world.IDEMPOTENCY_CONFLICT":
      return {
        type: "idempotency_error",
        message: `The key '${key}' was first used with other parameters, or on another endpoint.`,
      };
    case "framework.INVALID_OPERATION_INPUT": {
      // A misspelt name makes a required one go missing too, and is the more useful of the two to hear about.
      const issue = issues.find((found) => found.code === "json-schema.additionalProperties") ?? issues[0];
      return { type: INVALID, ...(issue ? parameterError(issue, input) : { message }) };
    }
    default:
      return { type: "api_error", message };
  }
}

function parameterError({ code, message, path }: CallError["issues"][number], input: JsonObject) {
  const keyword = code.slice("json-schema.".length);
  if (keyword === "additionalProperties" || keyword === "required") {
    const param = parameterName([...path, /["'`](.*?)["'`]/.exec(message)?.[1] ?? ""]);
    return keyword === "required"
      ? { code: "parameter_missing", param, message: `Missing required param: ${param}.` }
      : { code: "parameter_unknown", param, message: `Received unknown parameter: ${param}` };
  }
  const param = parameterName(path);
  const value = path.reduce<unknown>((parent, key) => (parent as JsonObject)[key], input);
  if (value === "") {
    return {
      code: "parameter_invalid_empty",
      param,
      message: `You passed an empty string for '${param}', which cannot be unset.`,
    };
  }
  if (keyword === "type" && message.includes("integer")) {
    const shown = typeof value === "string" ? value : JSON.stringify(value);
    return { code: "parameter_invalid_integer", param, message: `Invalid integer: ${shown}` };
  }
  const isRange = keyword === "minimum" || keyword === "maximum";
  return { code: isRange ? "parameter_invalid_integer" : undefined, param, message: `Invalid ${param}: ${message}` };
}

function parameterName(path: (string | number)[]): string {
  return path.map((key, depth) => (depth === 0 ? key : `[${key}]`)).join("");
}
