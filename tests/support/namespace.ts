import { execFileSync } from "node:child_process";
import { networkInterfaces } from "node:os";

/** Throws unless loopback is the only interface. Tests that name a vendor's real host must not run anywhere else. */
export function requireNoNetwork(): void {
  const others = Object.keys(networkInterfaces()).filter((name) => name !== "lo");
  if (others.length === 0) return;
  throw new Error(
    `These tests name real hosts, and ${others.join(", ")} may lead to them. ` +
      "Run: scripts/no-network.sh npx vitest run --project intercept",
  );
}

/** An address that is not loopback, but on which a test can listen to play another host. */
export function anotherHost(address = "192.0.2.1"): string {
  requireNoNetwork();
  execFileSync("ip", ["address", "replace", `${address}/32`, "dev", "lo"]);
  return address;
}
