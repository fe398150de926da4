import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { REPO } from "../support/index.ts";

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
