import { expect, test } from "vitest";
import { Process, run } from "./process.ts";

test("a child may print more lines than a pipe holds, while nobody asks for one", async () => {
  const { code, stdout } = await run("seq", ["200000"]);
  expect([code, stdout.split("\n").length]).toEqual([0, 200_001]);
});

test("lines come whole and in order, and then the end is an error with stderr", async () => {
  const child = new Process("sh", ["-c", "printf 'a\\n\\nb'; read go; printf 'c\\nd'; echo why >&2; exit 3"]);
  expect([await child.line(), await child.line()]).toEqual(["a", ""]);
  child.child.stdin.end("\n");
  expect(await child.line()).toBe("bc");
  expect(await child.line()).toBe("d");
  await expect(child.line()).rejects.toThrow(/ended with 3:\nwhy/);
});
