import type { Checked, JsonObject, ToolHttpCodec, ToolHttpRequest } from "@firedrill-run/tool-sdk";
import { CHANGE_FIELDS } from "../changes.ts";
import { escapeHtml } from "../mime/html.ts";
import { failedCall, googleError, inErrorFormat } from "./errors.ts";
import { checkFields, parseFields, type Selection, select } from "./fields.ts";
import {
  type Parameter,
  readDraft,
  readFields,
  readMessage,
  readQuery,
  resourceOf,
  UnmodelledError,
  withRaw,
} from "./requests.ts";
import { BODY, DRAFT, HISTORY, LABEL, MESSAGE, PROFILE, pageOf, type Resource, THREAD } from "./resources.ts";

interface Output {
  resource: Resource;
  /** Turns the operation's value into that resource. */
  from(value: Checked): unknown;
}

interface Route {
  query?: Parameter[];
  /** Arguments besides those in the path and the query. */
  input?(request: ToolHttpRequest): JsonObject;
  /** Without it the answer has no body. */
  output?: Output;
}

function route({ query = [], input = fields(), output }: Route): ToolHttpCodec {
  return {
    decode(request) {
      const { userId, ...path } = request.path;
      try {
        const selection = selectionOf(request);
        if (selection && output) checkFields(selection, output.resource);
        const user = userId === "me" ? {} : { userId };
        const parameters = readQuery(request, query);
        return { arguments: { ...input(request), ...parameters, ...path, ...user } };
      } catch (error) {
        const response = inErrorFormat(request.query, googleError(400, (error as Error).message));
        return { response, unmodelled: error instanceof UnmodelledError };
      }
    },
    encode({ outcome, request }) {
      if (outcome.status !== "ok") return inErrorFormat(request.query, failedCall(outcome.error));
      if (!output) return { body: { kind: "empty" } };
      const resource = select(output.from(outcome.value), selectionOf(request));
      return { body: { kind: "json", value: withoutEmptyLists(resource) } };
    },
  };
}

function selectionOf({ query }: ToolHttpRequest): Selection | undefined {
  const wanted = query.fields?.at(-1);
  return wanted ? parseFields(wanted) : undefined;
}

/** Google's JSON leaves out empty lists: a search that finds nothing has no `messages` at all. */
function withoutEmptyLists(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value.map(withoutEmptyLists) : undefined;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, withoutEmptyLists(inner)]));
}

function fields(...names: string[]) {
  return (request: ToolHttpRequest) => readFields(resourceOf(request), names);
}

function only(resource: Resource, selection: string): Output {
  const parsed = parseFields(selection);
  return { resource, from: (value) => select(value, parsed) };
}

const SEARCH: Parameter[] = ["q", "includeSpamTrash", "maxResults", "pageToken"];
const PAGE = "nextPageToken,resultSizeEstimate";
const LABEL_FIELDS = ["name", "labelListVisibility", "messageListVisibility", "color"];
const LABEL_OUTPUT = ["id", "type", "messagesTotal", "messagesUnread", "threadsTotal", "threadsUnread"];

const whole = (resource: Resource): Output => ({ resource, from: (value) => value });
const message = only(MESSAGE, "id,threadId,labelIds");
const thread = only(THREAD, "id,messages(id,threadId,labelIds)");
const draft = only(DRAFT, "id,message(id,threadId,labelIds)");
const inFull = () => ({ format: "full" });
const labelChange = fields("addLabelIds", "removeLabelIds");
const label = (request: ToolHttpRequest) => readFields(resourceOf(request), LABEL_FIELDS, LABEL_OUTPUT);

/** Each of these also has a twin under /upload. */
const uploadable: Record<string, Route> = {
  "messages-send": { input: (request) => withRaw(readMessage(request, resourceOf(request))), output: message },
  "messages-insert": {
    query: ["internalDateSource"],
    input: (request) => withRaw(readMessage(request, resourceOf(request), ["labelIds"])),
    output: message,
  },
  "drafts-create": {
    input(request) {
      const { id: _assignedByUs, ...content } = readDraft(request);
      return withRaw(content);
    },
    output: draft,
  },
  "drafts-update": { input: (request) => withRaw(readDraft(request)), output: draft },
  "drafts-send": { input: readDraft, output: message },
};

const uploadOf = ({ input, ...twin }: Route): Route => ({
  ...twin,
  input(request) {
    if (request.body.kind === "json")
      throw new Error("Media type 'application/json' is not supported. Valid media types: [message/*]");
    return input?.(request) ?? {};
  },
});

const declared: Record<string, Route> = {
  ...uploadable,
  ...Object.fromEntries(Object.entries(uploadable).map(([id, twin]) => [`${id}-upload`, uploadOf(twin)])),
  "profile-get": { output: only(PROFILE, "emailAddress,messagesTotal,threadsTotal,historyId") },
  "history-list": {
    query: ["startHistoryId", "labelId", "maxResults", "pageToken", "historyTypes"],
    input: () => ({ historyTypes: Object.keys(CHANGE_FIELDS) }),
    output: whole(HISTORY),
  },

  "messages-list": {
    query: [...SEARCH, "labelIds"],
    output: only(pageOf({ messages: MESSAGE }), `messages(id,threadId),${PAGE}`),
  },
  "messages-get": { query: ["format", "metadataHeaders"], input: inFull, output: whole(MESSAGE) },
  "messages-modify": { input: labelChange, output: message },
  "messages-trash": { output: message },
  "messages-untrash": { output: message },
  "messages-delete": {},
  "messages-batch-modify": { input: fields("ids", "addLabelIds", "removeLabelIds") },
  "messages-batch-delete": { input: fields("ids") },
  "attachments-get": { output: only(BODY, "size,data") },

  "threads-list": {
    query: [...SEARCH, "labelIds"],
    output: {
      resource: pageOf({ threads: THREAD }),
      from: (page: { threads: { id: string; snippet: string; historyId: string }[] }) => ({
        ...page,
        threads: page.threads.map(({ id, snippet, historyId }) => ({ id, snippet: escapeHtml(snippet), historyId })),
      }),
    },
  },
  "threads-get": { query: ["format", "metadataHeaders"], input: inFull, output: whole(THREAD) },
  "threads-modify": { input: labelChange, output: thread },
  "threads-trash": { output: thread },
  "threads-untrash": { output: thread },
  "threads-delete": {},

  "drafts-list": { query: SEARCH, output: only(pageOf({ drafts: DRAFT }), `drafts(id,message(id,threadId)),${PAGE}`) },
  "drafts-get": { query: ["format"], input: inFull, output: only(DRAFT, "id,message") },
  "drafts-delete": {},

  "labels-list": {
    input: () => ({ countUpTo: 0 }),
    output: only({ labels: LABEL }, `labels(id,type,${LABEL_FIELDS})`),
  },
  "labels-get": { output: whole(LABEL) },
  "labels-create": { input: label, output: whole(LABEL) },
  "labels-update": { input: (request) => ({ ...label(request), replace: true }), output: whole(LABEL) },
  "labels-patch": { input: label, output: whole(LABEL) },
  "labels-delete": {},
};

export const routes = Object.fromEntries(Object.entries(declared).map(([id, one]) => [id, route(one)]));
