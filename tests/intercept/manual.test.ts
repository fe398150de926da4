// The manual's examples may name real hosts, so they all run here.
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { chromiumPath } from "../support/browser.ts";
import { FIREDRILL, Project, REPO, run } from "../support/index.ts";

const blocks = ["drills", "sdks", "browser-agents"].flatMap((page) =>
  [...readFileSync(join(REPO, `docs/${page}.md`), "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms)].map(
    ([, language, code], index) => ({ name: `${page}_${index}`.replace("-", "_"), language, code }),
  ),
);
// The one in TypeScript is for Vitest, and tests/sdk/vitest.test.ts runs it.
const examples = blocks.filter(
  ({ language, code }) => language !== "ts" && /from "?firedrill.desktop|firedrill_world/.test(code),
);

let project: Project;
beforeAll(async () => {
  project = await Project.init("--template", "support-desk");
  for (const { code } of blocks) {
    const path = code.match(/^# (firedrill\/\S+\.yaml)/)?.[1];
    if (path) project.write(path, code);
  }
  mkdirSync(project.path("node_modules"));
  for (const name of ["firedrill-desktop", "playwright-core", "stripe"]) {
    symlinkSync(join(REPO, "node_modules", name), project.path(`node_modules/${name}`));
  }
});

test("the first drill of the manual passes", async () => {
  const { code, stdout, stderr } = await project.run(["run", "refund"]);
  expect(code, stdout + stderr).toBe(0);
});

test.each(examples)("the example $name runs", async ({ name, language, code }) => {
  const [file, command] =
    language === "js" ? [`${name}.mjs`, "node"] : [`test_${name}.py`, join(REPO, ".venv/bin/pytest")];
  project.write(file, code);
  const env = { FIREDRILL_BIN: FIREDRILL, CHROMIUM: chromiumPath() };
  const finished = await run(command, [file], { cwd: project.root, env });
  expect(finished.code, finished.stdout + finished.stderr).toBe(0);
});
