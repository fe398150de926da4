import { defineToolBehavior } from "@firedrill-run/tool-sdk";
import { calculate } from "./calculate.ts";
import { reads } from "./reads.ts";
import { writes } from "./writes.ts";

export default defineToolBehavior({
  operations: {
    ...reads,
    ...writes,
    calculate: ({ expression }: { expression: string }) => calculate(expression),
    transfer_to_human_agents: () => "Transfer successful",
  },
});
