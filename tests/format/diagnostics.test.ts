import { renameSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { Control, Project, seeded } from "../support/index.ts";
import { BANK, BEHAVIOR, MISTAKES, NOTICES, WORLD } from "./mistakes.ts";

async function problems(project: Project): Promise<any[]> {
  const { code, json } = await project.json(["validate"]);
  expect([code, json.status]).toEqual([1, "failed"]);
  return json.diagnostics;
}

const wording = ({ message, suggestion = "" }: any) => `${message}\n${suggestion}`;
const lineOf = (text: string, part: string) => text.slice(0, text.indexOf(part)).split("\n").length;

describe.each(Object.entries(MISTAKES))("in %s, one mistake is one diagnostic at its line", (path, mistakes) => {
  test.each(mistakes.map((mistake) => [mistake[0], mistake[1], mistake] as const))(
    "%j as %j",
    async (_, __, mistake) => {
      const [before, after, mentions, otherLine] = mistake;
      const project = Project.copy();
      const line = lineOf(project.read(path), otherLine ?? before);
      project.edit(path, before, after);
      const found = await problems(project);
      expect(
        found.map(({ span }) => `${span.path}:${span.start.line}`),
        found.map(wording).join(),
      ).toEqual([`${path}:${line}`]);
      expect(wording(found[0])).toMatch(mentions);
    },
  );
});

describe("several mistakes", () => {
  let project: Project;
  let found: any[];

  beforeAll(async () => {
    project = Project.copy();
    project.edit(WORLD, "operationId: probe", "operationId: prob");
    project.edit(WORLD, "owner: Zoë, cents: 0", "owner: Zoë, cents: -1");
    project.edit(BEHAVIOR, "./probes.js", "./probe.js");
    project.edit("firedrill/suites/smoke.suite.yaml", "trials:", "trails:");
    project.edit("firedrill/suites/smoke.suite.yaml", "concurrency: 2", "concurrency: many");
    found = await problems(project);
  });

  test("are reported at once", () => {
    expect(found.map(({ span }) => `${span.path}:${span.start.line}`).sort()).toEqual([
      "firedrill/suites/smoke.suite.yaml:4",
      "firedrill/suites/smoke.suite.yaml:5",
      `${BEHAVIOR}:2`,
      `${WORLD}:14`,
      `${WORLD}:23`,
    ]);
  });

  test("have columns that count characters", () => {
    const { span, excerpt } = found.find(({ span }) => span.start.line === 23);
    expect([...excerpt].slice(span.start.column - 1, span.end.column - 1).join("")).toMatch(/^(cents: )?-1$/);
  });

  test("read the same from build, serve, run and the window", async () => {
    for (const command of ["build", "serve --no-open", "run"]) {
      const { code, json } = await project.json(command.split(" "));
      expect([command, code, json.diagnostics]).toEqual([command, 1, found]);
    }
    await expect(new Control().open(project.root)).rejects.toMatchObject({
      code: "project.INVALID",
      data: { diagnostics: found },
    });
  });

  test("show an excerpt, a mark and a fix on a terminal", async () => {
    const { stderr } = await project.run(["validate"]);
    expect(stderr).toMatch(
      /--> firedrill\/world\.yaml:14:\d+\n.*\n14 \| .*operationId: prob }\n +\| +\^{4}\n += help: .*probe/,
    );
  });
});

describe("file names", () => {
  test.each(["refund.dril.yaml", "refund.drills.yaml", "refund.drill.yam", "refund.drill.yaml.txt", "refund.drill"])(
    "%s is not skipped silently",
    async (name) => {
      const project = Project.copy();
      renameSync(project.path("firedrill/drills/pays.drill.yaml"), project.path(`firedrill/drills/${name}`));
      const [found] = await problems(project);
      expect([found.span.path, wording(found)]).toEqual([
        `firedrill/drills/${name}`,
        expect.stringContaining(".drill.yaml"),
      ]);
    },
  );

  test("other files in the source root are left alone", async () => {
    const project = Project.copy();
    for (const name of [
      "notes.md",
      "data/rates.json",
      "data/tools.json",
      "data/car.pool.json",
      ".DS_Store",
      "drills/._pays.drill.yaml",
    ]) {
      project.write(`firedrill/${name}`, "{}");
    }
    symlinkSync("nowhere", project.path("firedrill/drills/.#pays.drill.yaml"));
    expect((await project.json(["validate"])).json).toMatchObject({ status: "success", diagnostics: [] });
  });

  test("a folder with no project says how to make one", async () => {
    const { code, stderr } = await new Project().run(["validate"]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/firedrill\.json[\s\S]*firedrill init/)]);
  });

  test("a missing or empty world is named", async () => {
    const project = Project.copy();
    project.write(WORLD, "");
    expect((await problems(project)).map(({ span }) => span.path)).toEqual([WORLD]);
    rmSync(project.path(WORLD));
    expect((await problems(project)).map(wording)).toEqual([expect.stringContaining("world.yaml")]);
  });
});

describe("limits", () => {
  const attributes = (value: string) => (project: Project) => project.edit(WORLD, "branch: north", `branch: ${value}`);
  const nested = (open: string, close: string) => open.repeat(100_000) + close.repeat(100_000);
  const bomb = Array.from({ length: 12 }, (_, n) => `l${n}: &l${n} [${Array(10).fill(n ? `*l${n - 1}` : "x")}]`);

  test.each<[string, (project: Project) => void, RegExp]>([
    ["a file over 64 MiB", (project) => truncateSync(project.path(WORLD), 64 * 2 ** 20 + 1), /64 MiB/],
    ["an alias bomb", attributes(`{ ${bomb.join(", ")} }`), /alias/i],
    ["deep YAML", attributes(nested("[", "]")), /deep|nest/],
    ["deep JSON", (project) => project.edit(NOTICES, '"^0.1.0"', nested("[", "]")), /deep|nest/],
    ["deep behavior", (project) => project.edit(BEHAVIOR, "+ change", `+ ${nested("[", "]")}`), /deep|nest/],
    [
      "a schema that is only itself",
      (project) => project.edit(BANK, "outputSchema: { type: object }", 'outputSchema: { $ref: "#" }'),
      /itself|cycl|recurs/,
    ],
  ])("%s is refused", async (_, spoil, message) => {
    const project = Project.copy();
    spoil(project);
    expect((await problems(project)).map(wording).join()).toMatch(message);
  });

  test("a line of a megabyte gives a short excerpt", async () => {
    const project = Project.copy();
    project.write(
      NOTICES,
      project.read(NOTICES).replaceAll("\n", " ".repeat(50_000)).replace("state.read", "state.raed"),
    );
    const [{ excerpt }] = await problems(project);
    expect((excerpt ?? "").length).toBeLessThan(1000);
  });
});

test("mutated source compiles or gives diagnostics, and never a panic", async () => {
  const { below, pick } = seeded(3);
  const pieces = [
    "\n",
    "\t",
    "\0",
    "é",
    "😀",
    "\r",
    '"',
    "'",
    "{",
    "]",
    ": ",
    "- ",
    "&a ",
    "*a",
    "!!x ",
    "<<: ",
    "---\n",
    "null",
    "-1",
    "1e999",
    "`",
    "/*",
  ];
  const project = Project.copy();
  const control = new Control();
  const paths = Object.keys(MISTAKES);
  let refused = 0;
  for (let round = 0; round < 200; round++) {
    const path = pick(paths);
    const original = project.read(path);
    const at = below(original.length);
    const inserted = below(4) ? pick(pieces) : original.slice(below(original.length)).slice(0, 40);
    project.write(path, original.slice(0, at) + inserted + (below(10) ? original.slice(at + below(12)) : ""));
    await control.request("drills.list", { root: project.root }).catch((error) => {
      expect(error.code, `round ${round}: ${error.message}`).toBe("project.INVALID");
      for (const { span } of error.data.diagnostics)
        expect(Math.min(span.start.line, span.start.column)).toBeGreaterThan(0);
      refused++;
    });
    project.write(path, original);
  }
  expect(refused).toBeGreaterThan(100);
  expect(control.process.stderr).not.toContain("panicked");
});

test.each([
  ["emial", [{ severity: "warning", suggestion: expect.stringContaining("email") }]],
  ["uint32", []],
])("the unknown format %s is an annotation, which fails no build", async (format, diagnostics) => {
  const project = Project.copy();
  project.edit(BANK, "format: email", `format: ${format}`);
  expect(await project.json(["validate"])).toMatchObject({ code: 0, json: { diagnostics } });
});
