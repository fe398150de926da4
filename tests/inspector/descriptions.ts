// API descriptions for the tests of Import API.

const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
const json = (schema: object) => ({ content: { "application/json": { schema } } });
const answer = (status: number, schema: object) => ({
  responses: { [status]: { description: "OK", ...json(schema) } },
});
const inPath = (name: string) => ({ name, in: "path", required: true, schema: { type: "string" } });
const inQuery = (name: string, type = "string") => ({ name, in: "query", schema: { type } });
const ID = { type: "string", readOnly: true };

/** List, create, read and delete, for the schema `name`. */
function resource(path: string, name: string, tag: string, parents: string[] = []) {
  const page = {
    type: "object",
    properties: { data: { type: "array", items: ref(name) }, next_cursor: { type: "string", nullable: true } },
  };
  const about = (verb: string, noun = name) => ({ operationId: verb + noun, summary: `${verb} ${noun}`, tags: [tag] });
  const paging = [inQuery("cursor"), inQuery("limit", "integer")];
  return {
    [path]: {
      parameters: parents.map(inPath),
      get: { ...about("list", `${name}s`), parameters: paging, ...answer(200, page) },
      post: { ...about("create"), requestBody: { required: true, ...json(ref(name)) }, ...answer(201, ref(name)) },
    },
    [`${path}/{id}`]: {
      parameters: [...parents, "id"].map(inPath),
      get: { ...about("get"), ...answer(200, ref(name)) },
      delete: { ...about("delete"), responses: { 204: { description: "Deleted" } } },
    },
  };
}

function description(title: string, paths: object, schemas: object): any {
  return {
    openapi: "3.0.3",
    info: { title, version: "1" },
    servers: [{ url: "https://api.shop.example/v1" }],
    security: [{ token: [] }],
    paths,
    components: { schemas, securitySchemes: { token: { type: "http", scheme: "bearer" } } },
  };
}

/** Twelve operations on rows, and one that only its author could model. An address can name another. */
export function shopApi(): any {
  const paths: any = {
    ...resource("/orders", "Order", "Orders"),
    ...resource("/orders/{orderId}/notes", "Note", "Orders", ["orderId"]),
    ...resource("/customers", "Customer", "Customers"),
    "/orders/{id}/recalculate": {
      post: {
        operationId: "recalculateOrder",
        summary: "Work out an order's tax again",
        description: "Rates are those of **today**.",
        tags: ["Orders"],
        parameters: [inPath("id")],
        ...answer(200, { type: "object", properties: { tax: { type: "integer" } } }),
      },
    },
  };
  paths["/orders"].get.parameters.push(inQuery("status"), inQuery("near"));
  const status = { type: "string", enum: ["open", "paid"] };
  return description("Shop API", paths, {
    Order: {
      type: "object",
      required: ["item", "shipTo"],
      properties: { id: ID, item: { type: "string" }, status, shipTo: ref("Address") },
    },
    Address: {
      type: "object",
      required: ["city"],
      properties: { city: { type: "string" }, floor: { type: "integer" }, forwardTo: ref("Address") },
    },
    Note: { type: "object", required: ["text"], properties: { id: ID, text: { type: "string" } } },
    Customer: { type: "object", required: ["name"], properties: { id: ID, name: { type: "string" } } },
  });
}

/** 400 resources of four operations each, under 50 tags. */
export function wideApi(): object {
  const numbers = Array.from({ length: 400 }, (_, index) => index + 100);
  const paths = numbers.map((number) => resource(`/bin${number}-parts`, `Bin${number}Part`, `aisle ${number % 50}`));
  const part = { type: "object", properties: { id: ID, name: { type: "string" } } };
  const schemas = numbers.map((number) => [`Bin${number}Part`, part]);
  return description("Warehouse", Object.assign({}, ...paths), Object.fromEntries(schemas));
}

export const MCP_TOOLS = {
  tools: ["find_page", "add_comment"].map((name) => ({
    name,
    description: `The wiki's ${name}.`,
    inputSchema: { type: "object", required: ["title"], properties: { title: { type: "string" } } },
  })),
};
