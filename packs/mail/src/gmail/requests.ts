import type { JsonObject, JsonValue, ToolHttpRequest } from "@firedrill-run/tool-sdk";

// Whatever is thrown here reaches the caller as a 400 with that message.

/** A request that Gmail would take. */
export class UnmodelledError extends Error {}

type Reader = (values: string[], name: string) => JsonValue;

function wrong(name: string, value: unknown): never {
  throw new Error(`Invalid value at '${name}', ${JSON.stringify(value)}`);
}

const text = (values: string[]): string => values.at(-1) ?? "";
const list: Reader = (values) => values;
const integer: Reader = (values, name) =>
  /^\d+$/.test(text(values)) ? Number(text(values)) : wrong(name, text(values));

function oneOf(...allowed: string[]): Reader {
  return (values, name) =>
    allowed.find((choice) => choice.toLowerCase() === text(values).toLowerCase()) ?? wrong(name, text(values));
}

const boolean: Reader = (values, name) => oneOf("true", "false")(values, name) === "true";

const PARAMETERS = {
  q: text,
  pageToken: text,
  maxResults: integer,
  includeSpamTrash: boolean,
  labelIds: list,
  labelId: text,
  startHistoryId: text,
  historyTypes: list,
  metadataHeaders: list,
  format: oneOf("full", "metadata", "minimal", "raw"),
  internalDateSource: oneOf("receivedTime", "dateHeader"),
};
export type Parameter = keyof typeof PARAMETERS;

/** Parameters that every Google API takes. They are checked here, but are no arguments of an operation. */
const STANDARD = new Map<string, (values: string[], name: string) => unknown>([
  ["alt", oneOf("json")],
  ["uploadType", oneOf("media", "multipart")],
  ["upload_protocol", oneOf("raw", "multipart")],
  ["fields", text],
  ["key", text],
  ["$.xgafv", oneOf("1", "2")],
  ["prettyPrint", boolean],
  ["quotaUser", text],
  ["userIp", text],
]);

const UNMODELLED = /^(callback=.*|deleted=.*|alt=(media|proto)|(uploadType|upload_protocol)=resumable)$/s;

export function readQuery({ query }: ToolHttpRequest, accepted: Parameter[]): JsonObject {
  const input: JsonObject = {};
  for (const [name, values] of Object.entries(query)) {
    if (UNMODELLED.test(`${name}=${text(values)}`)) {
      throw new UnmodelledError(`The parameter "${name}" is not supported with the value ${text(values)}.`);
    }
    const own = accepted.find((parameter) => parameter === name);
    const standard = STANDARD.get(name);
    if (own) input[name] = PARAMETERS[own](values, name);
    else if (standard) standard(values, name);
    else throw new Error(`Unknown name "${name}": Cannot bind query parameter.`);
  }
  return input;
}

/** The JSON that a request carries. An upload carries it in its first part, if at all. */
export function resourceOf({ body }: ToolHttpRequest): JsonValue {
  if (body.kind === "json") return body.value;
  if (body.kind !== "multipart") return {};
  if (body.value.length !== 2) throw new Error("A multipart upload must have two parts: metadata, then the message.");
  return JSON.parse(new TextDecoder().decode(body.value[0]?.bytes));
}

/** The fields `taken` from a resource. `outputOnly` ones may be sent back, as Google allows; others are refused. */
export function readFields(resource: JsonValue | undefined, taken: string[], outputOnly: string[] = []): JsonObject {
  if (resource === undefined) return {};
  if (typeof resource !== "object" || resource === null || Array.isArray(resource)) {
    throw new Error("Invalid JSON payload received. Expected an object.");
  }
  const unknown = Object.keys(resource).find((name) => !taken.includes(name) && !outputOnly.includes(name));
  if (unknown === "classificationLabelValues") throw new UnmodelledError(`The field "${unknown}" is not supported.`);
  if (unknown) throw new Error(`Invalid JSON payload received. Unknown name "${unknown}": Cannot find field.`);
  return Object.fromEntries(Object.entries(resource).filter(([name, value]) => taken.includes(name) && value !== null));
}

const MESSAGE_OUTPUT = ["id", "labelIds", "snippet", "historyId", "internalDate", "payload", "sizeEstimate"];

/** A Message resource, whose `raw` may have come as an upload. */
export function readMessage(
  request: ToolHttpRequest,
  resource: JsonValue | undefined,
  also: string[] = [],
): JsonObject {
  const { threadId, ...fields } = readFields(resource, ["raw", "threadId", ...also], MESSAGE_OUTPUT);
  const { body } = request;
  const upload =
    body.kind === "multipart" ? body.value[1] : body.kind === "bytes" ? { ...body, bytes: body.value } : null;
  if (upload && !upload.contentType?.toLowerCase().startsWith("message/")) {
    throw new Error(`Media type '${upload.contentType}' is not supported. Valid media types: [message/*]`);
  }
  // Google reads an empty string as no value.
  return {
    ...fields,
    ...(threadId && { threadId }),
    ...(upload && { raw: Buffer.from(upload.bytes).toString("base64") }),
  };
}

export function readDraft(request: ToolHttpRequest): JsonObject {
  const { id, message } = readFields(resourceOf(request), ["id", "message"]);
  return { ...(id && { id }), ...readMessage(request, message) };
}

export function withRaw(input: JsonObject): JsonObject {
  if (input.raw) return input;
  throw new Error("'raw' RFC822 payload message string or uploading message via /upload/* URL required");
}
