import { ChevronDown, Zap } from "lucide-react";
import { Button } from "../../components/Button";
import { Menu } from "../../components/Menu";
import { action } from "../../components/Toasts";
import type { Operation, ToolInfo } from "../../host/api";
import { useWorld } from "../../world/context";
import { addRule } from "./actions";
import { kindsThatSuit, RULE_KINDS, type RuleKind, usualOutcome } from "./describe";
import { openAddRule } from "./RuleDialog";

/** One click makes the operation's next call fail. The menu beside it has the other ways to go wrong. */
export function NextTime({ tool, operation }: { tool: ToolInfo; operation: Operation }) {
  const world = useWorld();
  const target = { packageId: tool.packageId, operationId: operation.id };
  const add = action((kind: RuleKind) => addRule(world, { operation: target, times: 1, outcome: usualOutcome(kind) }));
  const isWrite = !operation.readOnly;
  const others = kindsThatSuit({ isWrite, hasCallbacks: isWrite && tool.manifest.callbacks.length > 0 })
    .filter((kind) => kind !== "fail")
    .map((kind) => ({ label: RULE_KINDS[kind].nextTime, run: () => add(kind) }));
  const label = "Other faults for next time";
  return (
    <span className="joined">
      <Button icon={Zap} title={`For its next call: ${RULE_KINDS.fail.effect}`} onClick={() => add("fail")}>
        {RULE_KINDS.fail.nextTime}
      </Button>
      <Menu
        label={label}
        trigger={<Button icon={ChevronDown} label={label} />}
        items={[...others, { label: "Add a rule…", run: () => openAddRule(world, target) }]}
      />
    </span>
  );
}
