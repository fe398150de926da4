import { ArrowLeft, Columns2 } from "lucide-react";
import { Button } from "../../components/Button";
import { openDialog } from "../../components/dialogState";
import { Tabs } from "../../components/inputs";
import { usePart, useStore } from "../../lib/store";
import { WorldContext } from "../../world/context";
import type { View } from "../../world/Navigation";
import { ActivityView } from "../activity/ActivityView";
import { AttemptDialog } from "../compare/AttemptDialog";
import { StateView } from "../state/StateView";
import { ResultPage } from "./AttemptResult";
import type { DrillSession, OpenAttempt } from "./DrillSession";
import { ReportButton } from "./ReportButton";
import { VerdictIcon } from "./Verdict";

const TABS: [View, string][] = [
  ["drills", "Result"],
  ["activity", "Activity"],
  ["state", "State"],
];

/** A finished attempt, in the same views as the live world. */
export function AttemptView({ world, id, attempt, label, drills }: OpenAttempt & { drills: DrillSession }) {
  const view = useStore(world.nav.view);
  const isCompared = usePart(drills.place, ({ attemptPair }) => attemptPair !== null);
  const chooseOther = (
    <AttemptDialog
      root={drills.root}
      title="Compare this attempt with"
      near={id}
      onChoose={(other) => drills.compareAttempts(other, id)}
    />
  );
  return (
    <WorldContext value={world}>
      <div className="toolbar">
        <Button icon={ArrowLeft} variant="quiet" onClick={() => drills.showAttempt(null)}>
          Back to the {isCompared ? "comparison" : "run"}
        </Button>
        <VerdictIcon verdict={attempt.verdict} />
        <h2 className="grow clip">{label}</h2>
        <Button icon={Columns2} onClick={() => openDialog(chooseOther)}>
          Compare attempts…
        </Button>
        <ReportButton report={{ root: drills.root, ...id }} />
      </div>
      <Tabs label="The attempt" tabs={TABS} selected={view} onSelect={(next) => world.nav.view.set(next)}>
        {view === "drills" && <ResultPage result={attempt.result} />}
        {view === "activity" && <ActivityView />}
        {view === "state" && <StateView />}
      </Tabs>
    </WorldContext>
  );
}
