// Form and query fields as operation arguments. The operation's schema does the checking.

import {
  type DecodedRequest,
  type NestedField,
  type NestedFields,
  nestFields,
  type ToolHttpRequest,
} from "@firedrill-run/tool-sdk";
import type { ErrorDetails } from "../errors.ts";
import { invalidRequest, unknownParameter } from "./responses.ts";
import { otherThanCards, unmodelledParameter } from "./unmodelled.ts";

// A form carries only text. A name has the same type wherever it appears, metadata keys aside.
const INTEGERS = new Set("amount amount_to_capture balance limit created gt gte lt lte exp_month exp_year".split(" "));
const BOOLEANS = new Set(["confirm", "capture", "off_session", "error_on_requires_action", "enabled"]);
const UNSET_WHEN_EMPTY = new Set([
  "metadata",
  "address",
  "shipping",
  "preferred_locales",
  "setup_future_usage",
  "tax_exempt",
]);
/** For apps and MCP clients. They are no part of the vendor's API. */
const OUR_PARAMETERS = ["if_unchanged", "matching"];
const MAX_KEY_LENGTH = 255;

export function decode({ routeId, method, path, query, headers, body }: ToolHttpRequest): DecodedRequest {
  if (headers["stripe-account"] || headers["stripe-context"]) {
    return notModelled("Connected accounts are not supported: send no Stripe-Account or Stripe-Context.");
  }
  // Only a POST is made idempotent by a key; on other methods the API pays it no heed.
  const idempotencyKey = (method === "POST" && headers["idempotency-key"]?.[0]) || undefined;
  if (idempotencyKey && idempotencyKey.length > MAX_KEY_LENGTH) {
    return { response: invalidRequest(`An idempotency key can have up to ${MAX_KEY_LENGTH} characters.`) };
  }

  const fields = nestFields(body.kind === "form" ? { ...query, ...body.value } : query);
  const unknown = [...OUR_PARAMETERS, ...Object.keys(path)].find((name) => fields[name] !== undefined);
  if (unknown) return { response: unknownParameter(unknown) };
  const param = unmodelledParameter(routeId, fields);
  if (param) return notModelled(`The payments pack does not model ${param}.`, { code: "parameter_unknown", param });
  const types = otherThanCards(routeId, fields);
  if (types) return notModelled(`Invalid ${types}: the payments pack models only "card".`, { param: types });
  return { arguments: Object.assign(convertFields(fields), path), idempotencyKey };
}

function notModelled(message: string, details?: ErrorDetails) {
  return { response: invalidRequest(message, details), unmodelled: true };
}

function convertFields(fields: NestedFields): object {
  const converted: Record<string, unknown> = fields;
  for (const name in fields) converted[name] = convert(name, fields[name] as NestedField);
  return converted;
}

function convert(name: string, value: NestedField): unknown {
  if (typeof value !== "string") {
    // Keys 0, 1, 2… read as a list, but in metadata they are keys.
    if (name === "metadata") return { ...value };
    return Array.isArray(value) ? value : convertFields(value);
  }
  if (value === "") return UNSET_WHEN_EMPTY.has(name) ? null : value;
  if (INTEGERS.has(name) && /^-?\d{1,15}$/.test(value)) return Number(value);
  if (BOOLEANS.has(name) && /^(true|false)$/i.test(value)) return value.toLowerCase() === "true";
  return value;
}
