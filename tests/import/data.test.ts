import { symlinkSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { Control, Project } from "../support/index.ts";
import { CANCEL, ORDERS } from "./orders.ts";
import {
  Api,
  boolean,
  crud,
  description,
  imported,
  integer,
  listOf,
  object,
  refused,
  START,
  setIn,
  succeed,
  THING,
  text,
  time,
} from "./support.ts";

const WORLD = "firedrill/world.yaml";
const CUSTOMER = object(
  {
    id: text,
    full_name: text,
    visits: integer,
    balance: { type: "number" },
    active: boolean,
    tier: { enum: ["basic", "gold"] },
    address: object({ zip: text }),
    tags: listOf(text),
    seen_at: time,
    credit: { type: "string", format: "decimal" },
    since: { type: "string", format: "date" },
  },
  ...["id", "full_name"],
);
const SHOP = description({ ...crud("/customers", CUSTOMER, { id: text }), ...crud("/things", THING) });

const ROWS = [
  {
    id: "007",
    full_name: "Bond, James",
    visits: 1200,
    balance: 1234.5,
    active: true,
    tier: "gold",
    address: { zip: "02134" },
  },
  { id: "8", full_name: "Zoë", visits: 0, balance: -0.25, active: false, tier: "basic" },
];
const HEADER = "id,full_name,visits,balance,active,tier,address.zip";
const CLEAN = `${HEADER}\n007,"Bond, James",1200,1234.5,true,gold,02134\n8,Zoë,0,-0.25,false,basic,\n`;
const withSeparator = (separator: string) => CLEAN.replace(/,(?! )/g, separator);

const source = (file: string, namespace = "customers") => ({ packageId: "shop", namespace, file, rowId: "id" });

let project: Project;
let control: Control;
beforeAll(async () => {
  project = await imported(SHOP);
  control = new Control();
});

function use(content: string | Uint8Array | object, file = "customers.csv"): void {
  project.write(`firedrill/data/${file}`, content);
  setIn(project, { data: [source(`data/${file}`)] }, WORLD);
}
const rows = async () => Object.values(await (await control.open(project.root)).rows("shop", "customers"));
const byId = (found: any[]) => found.sort((a, b) => a.id.localeCompare(b.id));

describe("the same rows come from", () => {
  test.each([
    ["clean CSV", CLEAN],
    ["a byte order mark and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
    [
      "semicolons with decimal commas",
      withSeparator(";").replace("1234.5", "1.234,50").replace("0.25", "0,25").replace("1200", "1.200"),
    ],
    ["a line that names the separator", `sep=;\n${withSeparator(";")}`],
    ["tabs", withSeparator("\t")],
    ["thousands in quotes", CLEAN.replace("1200", '"1,200"').replace("1234.5", '"1,234.50"')],
    [
      "TRUE, and an option in capitals",
      CLEAN.replace("true", "TRUE").replace("false", "FALSE").replace("gold", "Gold"),
    ],
    ["other spellings of headers", CLEAN.replace(HEADER, "ID,Full Name,VISITS,Balance,Active,Tier,Address.Zip")],
    ["empty rows and columns", `\n${CLEAN.replaceAll("\n", ",,\n,,,,,,,,\n\n")}`],
    ["a title above the header", `Customers by id,,,\n"Exported, 5 January"\n\n${CLEAN}`],
    ["zeros kept by a formula", CLEAN.replace("007", '="007"').replace("02134", '"=""02134"""')],
  ])("%s", async (_, content) => {
    use(content);
    expect(byId(await rows())).toEqual(ROWS);
  });

  test.each([
    ["customers.json", `\ufeff${JSON.stringify(ROWS, null, 2)}`],
    ["customers.jsonl", `${ROWS.map((row) => JSON.stringify(row)).join("\r\n\r\n")}\r\n`],
    ["Customers.CSV", CLEAN],
  ])("%s", async (file, content) => {
    use(content, file);
    expect(byId(await rows())).toEqual(ROWS);
  });
});

test("a list is JSON in a cell, or a column for each item, and a cell may have lines", async () => {
  use('id,full_name,tags\n1,"Ann\r\n""Nan"" Lee","[""a"", ""007""]"\n');
  expect(await rows()).toEqual([{ id: "1", full_name: 'Ann\n"Nan" Lee', tags: ["a", "007"] }]);
  use("id,full_name,tags.0,tags[1]\n1,Ann,a,007\n");
  expect(await rows()).toEqual([{ id: "1", full_name: "Ann", tags: ["a", "007"] }]);
});

test("dates are read in the order that the file shows", async () => {
  const dates = async (...cells: string[]) => {
    use(`id,full_name,since\n${cells.map((cell, id) => `${id},Ann,${cell}`).join("\n")}`);
    return (await rows()).map((row) => row.since);
  };
  expect(await dates("01/02/2024", "15/01/2024")).toEqual(["2024-02-01", "2024-01-15"]);
  expect(await dates("01/02/2024", "1/15/2024")).toEqual(["2024-01-02", "2024-01-15"]);
});

test("a time with no offset is in UTC, and a decimal in text gets a point", async () => {
  use("id;full_name;seen_at;credit\n1;Ann;2025-01-15 10:30:00;1.012,50\n2;Bo;15.01.2025;3,10\n");
  expect(await rows()).toMatchObject([
    { seen_at: "2025-01-15T10:30:00Z", credit: "1012.50" },
    { seen_at: "2025-01-15T00:00:00Z", credit: "3.10" },
  ]);
});

describe("a message has the file, the row, the column and the cause", () => {
  test.each<[string, string | Uint8Array, RegExp]>([
    ["a word for a number", CLEAN.replace(",0,", ",none,"), /Row 3, column `visits`.*`none` is not a number/],
    ["a fraction for an integer", CLEAN.replace("1200", "12.5"), /Row 2, column `visits`.*integer/],
    ["a number that lost its digits", CLEAN.replace("1200", "1.23457E+11"), /Row 2, column `visits`.*lost digits/],
    [
      "a number that could be two",
      "id;full_name;balance\n1;Ann;1.234\n",
      /Row 2, column `balance`.*1234 or a fraction/,
    ],
    ["a date that could be two", "id,full_name,since\n1,Ann,01/02/2024\n", /Row 2, column `since`.*YYYY-MM-DD/],
    ["neither true nor false", CLEAN.replace("false", "maybe"), /Row 3, column `active`.*`maybe`/],
    ["an unknown option, below a title", `Title\n\n${CLEAN.replace("basic", "iron")}`, /Row 5, column `tier`.*iron/],
    ["a repeated id", CLEAN.replace("\n8,", "\n007,"), /Row 3, column `id`.*row 2/],
    ["no column for what a create requires", "id,visits\n1,2\n", /Row 2, column `full_name`.*required/],
    ["no id", CLEAN.replace("\n8,", "\n,"), /Row 3, column `id`.*no id/],
    ["no column of ids", CLEAN.replace("id,", "number,"), /`id`.*`rowId`/],
    ["a separator that is not quoted", CLEAN.replace('"Bond, James"', "Bond, James"), /Row 2.*Quote/],
    ["a quote that is not closed", CLEAN.replace('James"', "James"), /Row 2.*quote/],
    ["a row of sums", `${CLEAN}Total,,1200,1234.25,,,\n`, /Row 4.*sums/],
    ["another encoding", Buffer.from(CLEAN, "latin1"), /UTF-8/],
  ])("%s", async (_, content, message) => {
    use(content);
    const said = await refused(project, "validate");
    expect(said).toMatch(message);
    expect(said).toContain("firedrill/data/customers.csv");
  });

  test("in JSON Lines, where nothing is converted", async () => {
    use('{"id": "1", "full_name": "Ann"}\n{"id": "2", "full_name": "Bo", "visits": "3"}\n', "customers.jsonl");
    expect(await refused(project, "validate")).toMatch(/Row 2, column `visits`.*integer/);
  });
});

test.each([
  ["visists", /`visists`.*visits/s],
  ["Times seen", /`Times seen`/],
])("the column `%s`, which no answer would show, is named", async (header, message) => {
  use(CLEAN.replace("visits", header));
  expect((await project.run(["validate"])).stderr).toMatch(message);
});

test("a row that lacks a field is filtered and acted on as it is shown", async () => {
  const shop = await imported(ORDERS);
  setIn(shop, { ...CANCEL, "resources.orders.filters.mood": "status" });
  shop.write("firedrill/orders.csv", "id,product,quantity\nfirst,tea,1\n");
  setIn(shop, { data: [source("orders.csv", "orders")] }, WORLD);
  const api = await Api.open(shop);
  const order = await api.ok("GET /orders/first");
  expect(order).toMatchObject({ status: "pending", currency: "EUR", created_at: START });
  expect(await api.rows("orders")).toEqual({ first: order });
  expect(await api.ok("GET /orders?mood=pending")).toEqual([order]);
  expect((await api.ok("POST /orders/first/cancel")).status).toBe("cancelled");
});

test("rows of a nested resource need their parent's column", async () => {
  const notes = crud("/things/{thing_id}/notes", THING, { above: { thing_id: integer } });
  const shop = await imported(description({ ...crud("/things", THING), ...notes }), "--sample", "2");
  setIn(shop, { data: [source("notes.csv", "notes")] }, WORLD);
  shop.write("firedrill/notes.csv", "id,name,Thing ID\n9,ours,2\n");
  expect(await (await Api.open(shop)).ok("GET /things/2/notes")).toContainEqual({ id: 9, name: "ours" });
  shop.write("firedrill/notes.csv", "id,name\n9,ours\n");
  expect(await refused(shop, "validate")).toContain("thing_id");
});

test("a file must be there, and inside the project", async () => {
  const outside = new Project({ "customers.csv": CLEAN }).path("customers.csv");
  symlinkSync(outside, project.path("linked.csv"));
  for (const file of ["absent.csv", "../../customers.csv", outside, "../linked.csv", "customers.xlsx"]) {
    setIn(project, { data: [source(file)] }, WORLD);
    expect(await refused(project, "validate"), file).toContain(WORLD);
  }
});

test("a changed cell is a new build", async () => {
  use(CLEAN);
  const { buildHash } = await succeed(project, "validate");
  use(`\ufeff${withSeparator("\t")}`);
  expect((await succeed(project, "validate")).buildHash).toBe(buildHash);
  use(CLEAN.replace("1200", "1201"));
  expect((await succeed(project, "validate")).buildHash).not.toBe(buildHash);
});

test("rows lie over starters and under `state`, a scenario's over the world's, and new ids follow them", async () => {
  const layered = await imported(SHOP, "--sample", "2");
  const state = (id: number, name: string) => [
    { action: "upsert", packageId: "shop", namespace: "things", rowId: String(id), value: { id, name } },
  ];
  layered.write("things.csv", "id,name\n2,data\n3,data\n4,data\n");
  setIn(
    layered,
    { data: [source("../things.csv", "things")], state: [...state(3, "state"), ...state(4, "state")] },
    WORLD,
  );
  layered.write("firedrill/busy/things.csv", "id,name\n4,scenario\n10,scenario\n");
  layered.write("firedrill/busy/busy.scenario.json", {
    schemaVersion: 1,
    id: "busy",
    data: [source("things.csv", "things")],
  });

  const api = await Api.open(layered, { scenario: "busy" });
  await api.ok("POST /things", { name: "new" });
  expect((await api.ok("GET /things")).slice(1)).toEqual([
    { id: 2, name: "data" },
    { id: 3, name: "state" },
    { id: 4, name: "scenario" },
    { id: 10, name: "scenario" },
    { id: 11, name: "new" },
  ]);
});

test("a drill's inline scenario takes rows for a hand-written Tool, whose id is no field", async () => {
  const library = await Project.init();
  await succeed(library, "tool", "create", "books");
  library.write("firedrill/drills/books.csv", "Key,ID,Title,Done\n00000001,1,1984,no\n00000002,2,Emma,yes\n");
  const steps = [{ packageId: "books", operationId: "items.list" }];
  library.write("firedrill/look.target.json", { schemaVersion: 1, target: { id: "look", kind: "script", steps } });
  const books = { packageId: "books", namespace: "items" };
  library.write("firedrill/drills/look.drill.json", {
    ...{ schemaVersion: 1, id: "look", targetId: "look", actorId: "agent", task: { instruction: "Look." } },
    inlineScenario: { data: [{ ...books, file: "books.csv", rowId: "key" }] },
    assertions: [
      {
        id: "text",
        kind: "state.value",
        ...books,
        rowId: "00000001",
        path: ["title"],
        comparison: { operator: "equals", value: "1984" },
      },
    ],
  });
  expect((await succeed(library, "run")).verdict).toBe("passed");
});

test("a parent with more children than a call may write is not half deleted", async () => {
  const notes = crud("/things/{thing_id}/notes", THING, { above: { thing_id: integer } });
  const shop = await imported(description({ ...crud("/things", THING), ...notes }));
  shop.write("firedrill/things.csv", "id,name\n1,a\n");
  shop.write(
    "firedrill/notes.csv",
    `id,name,thing_id\n${Array.from({ length: 10_001 }, (_, id) => `${id},a,1\n`).join("")}`,
  );
  setIn(shop, { data: [source("things.csv", "things"), source("notes.csv", "notes")] }, WORLD);
  const api = await Api.open(shop);
  expect(await api.send("DELETE /things/1")).toMatchObject({ status: 500, text: expect.stringMatching(/10,?000/) });
  expect(await api.ok("GET /things/1/notes")).toHaveLength(10_001);
});
