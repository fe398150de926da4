// What a Tool may declare about its idempotency keys, its lost replies and its reads.
import { describe, expect, test } from "vitest";
import { openWorld } from "../support/index.ts";
import { gist, grantsOf, projectOf, type ToolSpec } from "./tools.ts";

const declaredErrors = ["CLOSED", "LATER"];
const error = { code: "LATER", message: "Try again.", retryable: true };

/** `sell` and `return` count their successes in one row, unless the row `door` names an error. */
function till(id: string, idempotency?: object): ToolSpec {
  const count = (_: any, context: any) => {
    const code = context.state.get("rows", "door")?.code;
    if (code) context.fail({ code, message: "Not now.", retryable: code === "LATER" });
    const total = (context.state.get("rows", "total")?.total ?? 0) + 1;
    context.state.put("rows", "total", { total });
    return total;
  };
  const inputSchema = { type: "object", properties: { n: { type: "integer" } } };
  return {
    id,
    operations: { sell: count, return: count },
    declare: { sell: { declaredErrors, inputSchema }, return: { declaredErrors } },
    manifest: {
      idempotency,
      faults: ["before", "lost_reply"].map((timing) => ({ id: timing, appliesTo: ["sell"], timing, error })),
    },
  };
}

async function open(idempotency?: object) {
  const tools = [till("till", idempotency), till("other", idempotency)];
  const actors = ["ada", "bo"].map((id) => ({ id, grants: grantsOf(tools) }));
  const world = await openWorld(projectOf(tools, { actors: [...actors, { id: "guest" }] }).root);
  return {
    world,
    call: async (name: string, idempotencyKey: string, args = {}, actorId = "ada") =>
      gist(await world.call(name, args, { actorId, idempotencyKey })),
    setFault: (faultId: string, active: boolean) => world.request("fault.set", { packageId: "till", faultId, active }),
    setDoor: (code: string | null) =>
      world.request("state.put", { packageId: "till", namespace: "rows", rowId: "door", value: { code } }),
  };
}

const CONFLICT = "world.IDEMPOTENCY_CONFLICT";

test.each([
  [undefined, [1, 2, 3, 1, 4]],
  [{ scope: "tool" }, [1, CONFLICT, 1, 1, 2]],
])("with %j, a key reaches as far as it says", async (idempotency, expected) => {
  const { call } = await open(idempotency);
  expect([
    await call("till.sell", "k1"),
    await call("till.return", "k1"),
    await call("till.sell", "k1", {}, "bo"),
    await call("other.sell", "k1"),
    await call("till.return", "k"),
  ]).toEqual(expected);
  expect(await call("till.sell", "k1", {}, "guest")).toBe("world.OPERATION_DENIED");
});

describe("keepFailures", () => {
  test.each([
    [true, "CLOSED", ["tool.CLOSED", CONFLICT]],
    [true, "LATER", [1, CONFLICT]],
    [true, "UNDECLARED", [1, CONFLICT]],
    [false, "CLOSED", [1, CONFLICT]],
  ])("%s, after the handler failed with %s", async (keepFailures, code, expected) => {
    const { call, setDoor } = await open({ keepFailures });
    await setDoor(code);
    expect(await call("till.sell", "k")).toContain(code === "UNDECLARED" ? "world." : code);
    await setDoor(null);
    expect([await call("till.sell", "k"), await call("till.sell", "k", { n: 1 })]).toEqual(expected);
  });

  test("keeps nothing of a call that never ran", async () => {
    const { call, setFault } = await open({ scope: "tool", keepFailures: true });
    await call("till.sell", "k", { n: "many" });
    await call("till.sell", "k", {}, "guest");
    await setFault("before", true);
    expect(await call("till.sell", "k")).toBe("tool.LATER");
    await setFault("before", false);
    expect(await call("till.sell", "k")).toBe(1);
  });
});

describe("a lost reply", () => {
  test("is journalled beside the success, which a retry gets with the fault on or off", async () => {
    const { world, call, setFault } = await open();
    await setFault("lost_reply", true);
    expect([await call("till.sell", "k"), await call("till.sell", "k")]).toEqual(["tool.LATER", 1]);
    expect(await call("till.sell", "new")).toBe("tool.LATER");
    await setFault("lost_reply", false);
    expect(await call("till.sell", "new")).toBe(2);
    expect((await world.activity({ kinds: ["operation"] }))[0]).toMatchObject({
      status: "ok",
      errorCode: null,
      replyLost: true,
      detail: { faultId: "lost_reply", outcome: { value: 1 }, lostReply: { code: "tool.LATER", retryable: true } },
    });
  });

  test("does not hide a refusal", async () => {
    const { call, setFault, setDoor } = await open();
    await setFault("lost_reply", true);
    await setDoor("CLOSED");
    expect(await call("till.sell", "k")).toBe("tool.CLOSED");
  });
});

test("a read-only operation may read, and fails at a write, an event or a draw", async () => {
  const operations: ToolSpec["operations"] = {
    read: (_, context) => [context.state.get("rows", "a"), context.state.scan("rows"), context.clock.nowUs() > 0],
    put: (_, context) => context.state.put("rows", "a", {}),
    delete: (_, context) => context.state.delete("rows", "a"),
    emit: (_, context) => context.events.emit("seen", {}),
    schedule: (_, context) => context.events.scheduleAt("seen", {}, context.clock.nowUs() + 1),
    draw: (_, context) => context.random.nextFloat(),
  };
  const declare = Object.fromEntries(Object.keys(operations).map((id) => [id, { readOnly: true }]));
  const manifest = { events: [{ id: "seen", payloadSchema: { type: "object" } }] };
  const world = await openWorld(projectOf([{ id: "view", operations, declare, manifest }]).root);
  expect(gist(await world.call("view.read"))).toEqual([null, [], true]);
  for (const id of Object.keys(operations).slice(1)) {
    expect.soft(gist(await world.call(`view.${id}`)), id).toBe("world.READ_ONLY_OPERATION");
  }
  expect(await world.rows("view", "rows")).toEqual({});
});
