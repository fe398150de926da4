import { expect } from "vitest";
import { parseDocument } from "yaml";
import { type Listeners, openWorld, Project, type Reply, send, type World } from "../support/index.ts";

export const MAPPING = "firedrill/tools/shop/shop.tool.yaml";
/** A new project's clock. */
export const START = "2026-01-05T09:00:00Z";
export const HOUR_US = 3_600_000_000;

export const text = { type: "string" };
export const integer = { type: "integer" };
export const boolean = { type: "boolean" };
export const time = { type: "string", format: "date-time" };
export const readOnly = (schema: object) => ({ ...schema, readOnly: true });
export const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
export const listOf = (items: object) => ({ type: "array", items });
export const object = (properties: object, ...required: string[]) => ({
  type: "object",
  properties,
  ...(required.length > 0 ? { required } : {}),
});
export const json = (schema: object) => ({ description: "An answer", content: { "application/json": { schema } } });

/** The least that a resource needs. */
export const THING = object({ id: readOnly(integer), name: text }, "id", "name");

type Operation = {
  query?: Record<string, object>;
  headers?: Record<string, object>;
  body?: object;
  mediaType?: string;
  answer?: object;
  answerHeaders?: string[];
  status?: number;
  responses?: object;
  parameters?: object[];
  [other: string]: unknown;
};

/** An OpenAPI 3 operation. With no `answer`, it has no body. */
export function op(operationId: string, operation: Operation = {}) {
  const { query, headers, body, mediaType, answer, answerHeaders, status, responses, parameters, ...rest } = operation;
  const placed = (place: string, schemas: object = {}) =>
    Object.entries(schemas).map(([name, schema]) => ({ name, in: place, schema }));
  const success = {
    ...(answer ? json(answer) : { description: "Done" }),
    headers: answerHeaders && Object.fromEntries(answerHeaders.map((name) => [name, { schema: text }])),
  };
  return {
    operationId,
    parameters: [...placed("query", query), ...placed("header", headers), ...(parameters ?? [])],
    requestBody: body && { content: { [mediaType ?? "application/json"]: { schema: body } } },
    responses: { [status ?? (answer ? 200 : 204)]: success, ...responses },
    ...rest,
  };
}

export const inPath = (schemas: Record<string, object>) =>
  Object.entries(schemas).map(([name, schema]) => ({ name, in: "path", required: true, schema }));

type Verb = "list" | "create" | "read" | "update" | "replace" | "delete";
type Crud = { [verb in Verb]?: Operation } & { all?: Operation; id?: object; above?: Record<string, object> };

/** The six usual operations at `path` and `path/{id}`, named like `listThings`. Each verb's options go over `all`. */
export function crud(path: string, item: object, options: Crud = {}): Record<string, any> {
  const noun = path.replace(/.*\/(.)/, (_, first) => first.toUpperCase());
  const make = (verb: Verb, usual: Operation) => op(verb + noun, { ...usual, ...options.all, ...options[verb] });
  const patch = { ...item, required: undefined };
  return {
    [path]: {
      parameters: inPath({ ...options.above }),
      get: make("list", { answer: listOf(item) }),
      post: make("create", { body: item, answer: item, status: 201 }),
    },
    [`${path}/{id}`]: {
      parameters: inPath({ ...options.above, id: options.id ?? integer }),
      get: make("read", { answer: item }),
      patch: make("update", { body: patch, answer: item }),
      put: make("replace", { body: item, answer: item }),
      delete: make("delete", {}),
    },
  };
}

/** An OpenAPI 3.1 description that takes a bearer token. */
export function description(paths: object, schemas: object = {}, rest: object = {}): any {
  return {
    openapi: "3.1.0",
    info: { title: "Shop", version: "1" },
    security: [{ token: [] }],
    paths,
    components: { schemas, securitySchemes: { token: { type: "http", scheme: "bearer" } } },
    ...rest,
  };
}

/** Runs a command that must succeed, and gives its JSON. */
export async function succeed(project: Project, ...args: string[]): Promise<any> {
  const { code, json } = await project.json(args);
  expect(code, JSON.stringify(json)).toBe(0);
  return json;
}

/** Runs a command that must be refused in order, and gives what it says. */
export async function refused(project: Project, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await project.run(args);
  expect([1, 2], stdout + stderr).toContain(code);
  expect(stderr).not.toContain("panicked");
  return stdout + stderr;
}

/** Saves `api` as shop.json, and imports it as the Tool `shop`. */
export function importInto(project: Project, api: object, ...flags: string[]): Promise<any> {
  project.write("shop.json", api);
  return succeed(project, "tool", "import", "shop.json", "--id", "shop", ...flags);
}

export async function imported(api: object, ...flags: string[]): Promise<Project> {
  const project = new Project();
  await importInto(project, api, ...flags);
  return project;
}

/** Sets values in a YAML file, each by its path with dots. Comments stay. */
export function setIn(project: Project, values: Record<string, unknown>, file = MAPPING): void {
  const document = parseDocument(project.read(file));
  for (const [path, value] of Object.entries(values)) document.setIn(path.split("."), document.createNode(value));
  project.write(file, document.toString());
}

type Headers = Record<string, string>;

/** A project's world, with its operator and an agent's HTTP client. */
export class Api {
  private constructor(
    readonly project: Project,
    readonly world: World,
    readonly agent: Listeners,
  ) {}

  static async open(project: Project, options: Parameters<typeof openWorld>[1] = {}): Promise<Api> {
    const world = await openWorld(project.root, options);
    return new Api(project, world, await world.listen());
  }

  /** Imports `api`, makes `edits` to its mapping, and opens it. */
  static async of(api: object, edits: Record<string, unknown> = {}): Promise<Api> {
    const project = await imported(api);
    setIn(project, edits);
    return Api.open(project);
  }

  /** `line` is like "GET /things?limit=2", or has a whole URL. */
  send(line: string, body?: unknown, headers?: Headers): Promise<Reply> {
    const [method, path] = line.split(" ");
    return send(method, path.startsWith("/") ? this.agent.url + path : path, {
      token: this.agent.token,
      body,
      headers,
    });
  }

  /** The body of a request that must succeed. */
  async ok(line: string, body?: unknown, headers?: Headers): Promise<any> {
    const reply = await this.send(line, body, headers);
    expect(reply.status, `${line}: ${reply.text}`).toBeLessThan(300);
    return reply.json;
  }

  async status(line: string, body?: unknown, headers?: Headers): Promise<number> {
    return (await this.send(line, body, headers)).status;
  }

  rows(namespace: string): Promise<Record<string, any>> {
    return this.world.rows("shop", namespace);
  }

  async reset(): Promise<void> {
    await this.world.request("world.reset");
  }
}

export const names = (items: any[]): string => items.map((item) => item.name).join("");
