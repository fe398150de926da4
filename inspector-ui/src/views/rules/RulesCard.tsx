import { Plus, Zap } from "lucide-react";
import { Button } from "../../components/Button";
import { Some } from "../../components/JsonTree";
import { Card } from "../../components/layout";
import { plural } from "../../lib/format";
import { usePart } from "../../lib/store";
import { useInfo, useWorld } from "../../world/context";
import { removeRule } from "./actions";
import { describeOutcome, describeTiming, operationOf } from "./describe";
import { openAddRule } from "./RuleDialog";

/** The rules that can still fire: those of one Tool, or all. */
export function RulesCard({ packageId }: { packageId?: string }) {
  const world = useWorld();
  const all = usePart(world.status, ({ rules }) => rules);
  const rules = all.filter(({ operation }) => packageId === undefined || operation.packageId === packageId);
  if (useInfo().tools.length === 0) return null;
  const add = (
    <Button icon={Plus} onClick={() => openAddRule(world, { packageId })}>
      Add a rule
    </Button>
  );
  return (
    <Card
      title="Rules"
      hint="A rule makes any operation go wrong: at a given call, so many times, or by chance. It goes when it is used up."
      aside={add}
    >
      <Some items={rules} step={50}>
        {(rule) => (
          <div key={rule.id} className="card-row">
            <Zap size={14} className="warn" />
            <div className="stack tight grow">
              <div className="row wrap">
                <strong>{describeOutcome(rule.outcome)}</strong>
                <code>{operationOf(rule)}</code>
              </div>
              <small>
                {rule.id} · {describeTiming(rule)}
                {rule.used > 0 && ` · met ${plural(rule.used, "call")} so far`}
              </small>
            </div>
            <Button label={`Remove the rule ${rule.id}`} onClick={() => removeRule(world, rule.id)}>
              Remove
            </Button>
          </div>
        )}
      </Some>
    </Card>
  );
}
