import { expect, test } from "vitest";
import { Control, run } from "../support/index.ts";
import { Drills } from "./support.ts";

test("a run notes its labels and its commit, and a merge keeps them", async () => {
  const drills = new Drills().drill("a").drill("b");
  const { project } = drills;
  const git = (...args: string[]) =>
    run("git", ["-c", "user.name=Ada", "-c", "user.email=ada@example.com", "-c", "commit.gpgsign=false", ...args], {
      cwd: project.root,
    });
  expect(await drills.run()).toMatchObject({ labels: {}, gitCommit: null, gitDirty: false });
  await git("init");
  await git("add", "agent.mjs");
  expect(await drills.run()).toMatchObject({ gitCommit: null, gitDirty: false });
  await git("commit", "-m", "First");
  const gitCommit = (await git("rev-parse", "HEAD")).stdout.trim();
  expect(await drills.run()).toMatchObject({ gitCommit, gitDirty: false });

  project.write("agent.mjs", "// Changed.");
  const noted = { labels: { prompt: "a=b, 花子", empty: "" }, gitCommit, gitDirty: true };
  for (const shard of [1, 2]) {
    await drills.run([
      "--shard",
      `${shard}/2`,
      "--report-dir",
      `out/${shard}`,
      "--label",
      "prompt=a=b, 花子",
      "--label",
      "empty=",
    ]);
  }
  expect((await project.json(["report", "merge", "out/1", "out/2"])).json).toMatchObject(noted);
  const { runs } = await new Control().request("runs.list", { root: project.root });
  expect(runs).toContainEqual(expect.objectContaining(noted));
});

test.each([
  [["prompt"], /KEY=VALUE/],
  [["=v2"], /key/],
  [["a=1", "a=2"], /`a`.*twice/],
  [[`a=${"x".repeat(2001)}`], /2000/],
])("a wrong label is a wrong call %#", async (labels, message) => {
  const { project } = new Drills().drill("d");
  const { code, stderr } = await project.run(["run", ...labels.flatMap((label) => ["--label", label])]);
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
});
