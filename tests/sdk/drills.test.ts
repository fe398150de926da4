import { once } from "node:events";
import { readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Agent, type RunDrillsOptions, runDrills, type Trial } from "../../sdk/typescript/src/index.ts";
import { cents, type Drills, GET, is, isListening, pay, TOKEN, TRANSFER, targetOf } from "../drills/support.ts";
import { scratchDir } from "../support/index.ts";
import { external } from "./support.ts";

const play = async (drills: Drills, agent: Agent, options: RunDrillsOptions = {}) =>
  (await runDrills({ root: drills.project.root, agent, ...options })).drills[0].trials[0];

const kept = ({ result, reportDirectory }: Trial) =>
  result.captures
    .map(({ kind, path }) => `${kind}: ${readFileSync(join(reportDirectory, path), "utf8").trim()}`)
    .sort();

test("the agent gets its task and binding, and is judged by what it did", async () => {
  const drills = external({
    task: { instruction: "Pay Bo.", input: { cents: 100 } },
    assertions: [cents("paid", "bo", is(150))],
  });
  const urls: string[] = [];
  const agent: Agent = async ({ task, binding, trial }) => {
    urls.push(binding.http!.url, binding.apps[0].url);
    const amount = (task.input as any).cents;
    if (trial !== 2) await binding.world.invoke(TRANSFER, pay("", amount).arguments, { idempotencyKey: "k" });
    return { did: task.instruction, with: binding.http!.token };
  };
  const finished: number[] = [];
  const onProgress = ({ verdict, finishedTrials }: any) => verdict && finished.push(finishedTrials);
  const run = await runDrills({ root: drills.project.root, agent, trials: 3, concurrency: 2, onProgress });

  expect(run.drills[0].trials.map(({ verdict }) => verdict)).toEqual(["passed", "failed", "passed"]);
  expect(targetOf(run.drills[0].trials[1]).output).toEqual({ did: "Pay Bo.", with: "[REDACTED]" });
  expect(finished).toEqual([1, 2, 3]);
  expect(await Promise.all(urls.map(isListening))).toEqual(Array(6).fill(false));
});

test("setup lays a scenario over the drill's, and maps variables", async () => {
  const drills = external();
  const setup = {
    scenario: {
      state: [
        {
          action: "upsert",
          packageId: "bank",
          namespace: "accounts",
          rowId: "cy",
          value: { owner: "Cy", cents: 7, version: 1 },
        },
      ],
    },
    bindings: { environment: { BANK_URL: "FIREDRILL_HTTP_URL" } },
  };
  const agent: Agent = async ({ binding: { world, environment, http } }) => {
    const read = world.toolFunction<[object], any>(GET);
    return [(await read({ id: "cy" })).cents, (await read({ id: "bo" })).cents, environment.BANK_URL === http!.url];
  };
  expect(targetOf(await play(drills, agent, { setup })).output).toEqual([7, 50, true]);
});

test.each<[string, Agent, RegExp]>([
  [
    "throws",
    ({ binding }) => Promise.reject(new Error(`no entry at ${binding.apps[0].url}`)),
    /no entry at \[REDACTED\]/,
  ],
  ["returns what is not JSON", () => 1n, /BigInt/],
])("an agent that %s fails its trial, not the test", async (_, agent, message) => {
  const trial = await play(external(), agent);
  expect(trial.verdict).toBe("failed");
  expect(targetOf(trial).error).toEqual({ code: "target.EXECUTION_FAILED", message: expect.stringMatching(message) });
  expect(JSON.stringify(trial)).not.toMatch(TOKEN);
});

test("a wrong selection is an exception", async () => {
  await expect(play(external(), () => {}, { drill: "absent" })).rejects.toThrow("absent");
});

test("a timeout aborts the agent, and its drivers still report even if it never returns", async () => {
  const drills = external({}, { timeoutMs: 1000 });
  drills.project.write("last.png", "last screen");
  const agent: Agent = async ({ signal, capture }) => {
    await capture.registerDriver({ screenshot: () => ({ path: "last.png", mediaType: "image/png" }) });
    await once(signal, "abort");
    await capture.log("gave up");
    await new Promise(() => {});
  };
  const trial = await play(drills, agent, { capture: { logs: "always", screenshots: "retain-on-failure" } });
  expect(targetOf(trial).status).toBe("timed_out");
  expect(kept(trial)).toEqual(["log: gave up", "screenshot: last screen"]);
});

test("a signal cancels the run", async () => {
  const stop = new AbortController();
  const agent: Agent = ({ signal }) => {
    stop.abort();
    return once(signal, "abort");
  };
  const run = await runDrills({ root: external().project.root, agent, trials: 5, signal: stop.signal });
  expect(run.status).toBe("cancelled");
  expect(run.drills[0].trials.map((trial) => targetOf(trial).status)).toEqual(["cancelled"]);
  expect(run.drills[0]).toMatchObject({ verdict: "inconclusive", failed: 0, inconclusive: 0, unfinished: 5 });
});

test("without an agent, an external drill is skipped, and naming it is an exception", async () => {
  const { root } = external().project;
  const run = await runDrills({ root });
  expect(run.skipped).toMatchObject([{ drillId: "d" }]);
  expect(run.drills.map(({ drillId }) => drillId)).not.toContain("d");
  await expect(runDrills({ root, drill: "d" })).rejects.toMatchObject({ code: "request.INVALID" });
});

describe("capture", () => {
  const ALL = ["attachment: a", "file: f", "log: one\ntwo", "screenshot: s", "video: v"];

  test.each([
    [undefined, true, ["attachment: a"], ["dispose"]],
    ["always", false, ALL, ["start", "screenshot", "stop", "dispose"]],
    ["retain-on-failure", false, ["attachment: a"], ["start", "screenshot", "stop", "dispose"]],
    ["retain-on-failure", true, ALL, ["start", "screenshot", "stop", "dispose"]],
  ] as const)("policy %s, failing: %s", async (policy, failing, files, hooks) => {
    const drills = external({ assertions: [cents("bo", "bo", is(failing ? 0 : 50))] });
    const called: string[] = [];
    const file = (text: string) => {
      drills.project.write(`${text}/same-name.txt`, text);
      return { path: `${text}/same-name.txt`, mediaType: "text/plain" };
    };
    const hook = (name: string, text: string) => () => {
      called.push(name);
      return file(text);
    };
    const agent: Agent = async ({ capture, attach }) => {
      await capture.registerDriver({
        startVideo: hook("start", "x"),
        screenshot: hook("screenshot", "s"),
        stopVideo: hook("stop", "v"),
        dispose: hook("dispose", "x"),
      });
      await attach(file("a"));
      await capture.file(file("f"));
      drills.project.write("f/same-name.txt", "changed afterwards");
      void capture.log("one");
      void capture.log("two");
    };
    const trial = await play(drills, agent, {
      capture: { logs: policy, screenshots: policy, video: policy, files: policy },
    });
    expect([kept(trial), called]).toEqual([files, hooks]);
  });

  test("a broken driver is disposed of, and hides no error", async () => {
    let disposed = 0;
    const agent: Agent = async ({ capture }) => {
      const driver = { screenshot: () => Promise.reject(new Error("no screen")), dispose: () => disposed++ };
      await Promise.all([capture.registerDriver(driver), capture.registerDriver(driver)]);
      throw new Error("no model");
    };
    const trial = await play(external(), agent, { capture: { screenshots: "always" } });
    expect([disposed, targetOf(trial).error.message]).toEqual([2, expect.stringMatching(/no model.*no screen/s)]);
  });

  test("attachments are verbatim, and a name cannot leave the report", async () => {
    const drills = external();
    const trial = await play(drills, async ({ binding, attach }) => {
      drills.project.write("env.txt", binding.http!.token);
      await attach({ path: drills.project.path("env.txt"), name: "../../../escaped.txt" });
    });
    expect(kept(trial)).toEqual([expect.stringMatching(TOKEN)]);
    expect(trial.result.captures[0].path).toMatch(/^captures\/[^/]+$/);
  });

  test("files outside the project, and past the limits, are refused", async () => {
    const drills = external();
    const outside = join(scratchDir(), "outside.txt");
    writeFileSync(outside, "private");
    symlinkSync(outside, drills.project.path("link.txt"));
    drills.project.write("huge.bin", "");
    truncateSync(drills.project.path("huge.bin"), 64 * 2 ** 20 + 1);

    const trial = await play(drills, async ({ attach }) => {
      const refusals: string[] = [];
      for (const path of [outside, "link.txt", "absent.txt", "huge.bin", ...Array(33).fill("firedrill.json")]) {
        await attach({ path }).catch((error) => refusals.push(error.message));
      }
      return refusals;
    });
    const reasons = ["project", "project", "absent.txt", "64 MiB", "32"];
    expect(targetOf(trial).output).toEqual(reasons.map((reason) => expect.stringContaining(reason)));
    expect(new Set(trial.result.captures.map(({ path }) => path)).size).toBe(32);
  });
});
