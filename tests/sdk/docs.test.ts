import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { chromiumPath } from "../support/browser.ts";
import { FIREDRILL, Project, REPO, run } from "../support/index.ts";

const blocks = ["drills", "sdks", "browser-agents"].flatMap((page) =>
  [...readFileSync(join(REPO, `docs/${page}.md`), "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms)].map(
    ([, language, code], index) => ({ name: `${page}_${index}`.replace("-", "_"), language, code }),
  ),
);
const examples = blocks.filter(({ code }) => /from "?firedrill.desktop|firedrill_world/.test(code));

let project: Project;
beforeAll(async () => {
  project = await Project.init("--template", "support-desk");
  for (const { code } of blocks) {
    const path = code.match(/^# (firedrill\/\S+\.yaml)/)?.[1];
    if (path) project.write(path, code);
  }
  mkdirSync(project.path("node_modules"));
  for (const name of ["firedrill-desktop", "playwright-core"]) {
    symlinkSync(join(REPO, "node_modules", name), project.path(`node_modules/${name}`));
  }
});

test("the first drill of the manual passes", async () => {
  const { code, stdout, stderr } = await project.run(["run", "refund"]);
  expect(code, stdout + stderr).toBe(0);
});

const read = (path: string) => readFileSync(join(REPO, path), "utf8");

test("the control page lists every method and notification, and no other", () => {
  const declared = read("sdk/typescript/src/generated/control.ts").matchAll(/(?:^ {2}|"method": )"(\w+\.\w+)"/gm);
  const firstCells = read("docs/control.md").match(/^\|[^|]+/gm) ?? [];
  const listed = firstCells.join("").match(/\w+\.\w+/g) ?? [];
  expect(listed.sort()).toEqual([...declared].map(([, name]) => name).sort());
});

test("every link in the manual leads to a file and a heading", () => {
  const pages = readdirSync(join(REPO, "docs")).filter((name) => name.endsWith(".md"));
  const anchorOf = (heading: string) =>
    heading
      .toLowerCase()
      .replace(/^#+ |[^\w -]/g, "")
      .replaceAll(" ", "-");
  for (const page of ["README.md", "CHANGELOG.md", ...pages.map((name) => `docs/${name}`)]) {
    for (const [link, path, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)) {
      const file = path ? join(dirname(page), path) : page;
      expect(existsSync(join(REPO, file)), `${page}: ${link}`).toBe(true);
      if (anchor)
        expect
          .soft(
            read(file)
              .match(/^#+ .+/gm)
              ?.map(anchorOf),
            `${page}: ${link}`,
          )
          .toContain(anchor);
    }
  }
});

test.each(examples)("the example $name runs", async ({ name, language, code }) => {
  const [file, command] =
    language === "js" ? [`${name}.mjs`, "node"] : [`test_${name}.py`, join(REPO, ".venv/bin/pytest")];
  project.write(file, code);
  const env = { FIREDRILL_BIN: FIREDRILL, CHROMIUM: chromiumPath() };
  const finished = await run(command, [file], { cwd: project.root, env });
  expect(finished.code, finished.stdout + finished.stderr).toBe(0);
});
