import { expect } from "vitest";
import { Project, startReceiver } from "../support/index.ts";
import { freePort } from "../window/driver.ts";
import type { Inspector } from "./inspector.ts";

/** The bank stands in for api.bank.test. The agent of the drill `stays-in` calls another host, which it must not. */
export async function interceptedBank(): Promise<Project> {
  const project = Project.copy();
  const other = await startReceiver();
  project.edit("firedrill/tools/bank/bank.tool.yaml", "  id: bank\n", "  id: bank\n  hosts: [api.bank.test]\n");
  const target = { id: "curl", kind: "command", bindings: ["http"], executable: "curl" };
  project.write("firedrill/targets/curl.target.json", {
    schemaVersion: 1,
    target: { ...target, arguments: [...throughProxy(other.origin), "-o", "/dev/null"] },
  });
  project.write("firedrill/drills/stays-in.drill.json", {
    schemaVersion: 1,
    id: "stays-in",
    targetId: "curl",
    actorId: "teller",
    task: { instruction: "Call nobody." },
    assertions: [{ id: "nothing-left", kind: "egress.count", comparison: { operator: "equals", value: 0 } }],
  });
  return project;
}

/** For curl, which would go straight to loopback. */
function throughProxy(url: string): string[] {
  return ["-sS", "--noproxy", "", "--proxytunnel", url];
}

/** A call to the bank's host with a key of the agent's own, and connections that leave, may not and cannot. */
export async function intercepted({ project }: Inspector): Promise<{ otherHost: string }> {
  const other = await startReceiver();
  const curl = (flags: string[], args: string[]) => project.run(["world", "exec", ...flags, "--", "curl", ...args]);
  const call = await curl(
    [],
    ["-sS", "-H", "Authorization: Bearer made-up-key", "https://api.bank.test/api/accounts/ada"],
  );
  expect(call.stdout, call.stderr).toContain("Ada");
  await curl([], throughProxy(other.origin));
  await curl(["--allow-host", "model.test"], throughProxy(other.origin));
  await curl([], throughProxy(`http://127.0.0.1:${await freePort()}`));
  expect(other.deliveries).toHaveLength(1);
  return { otherHost: new URL(other.origin).host };
}
