import { ArrowLeft } from "lucide-react";
import { Button } from "../../components/Button";
import { Tabs } from "../../components/inputs";
import { useStore } from "../../lib/store";
import { WorldContext } from "../../world/context";
import type { View } from "../../world/Navigation";
import { ActivityView } from "../activity/ActivityView";
import { StateView } from "../state/StateView";
import { ResultPage } from "./AttemptResult";
import type { OpenAttempt } from "./DrillSession";
import { ReportButton } from "./RunPage";
import { VerdictIcon } from "./Verdict";

const TABS: [View, string][] = [
  ["drills", "Result"],
  ["activity", "Activity"],
  ["state", "State"],
];

/** A finished attempt, in the same views as the live world. */
export function AttemptView({ world, id, attempt, label, onClose }: OpenAttempt & { onClose(): void }) {
  const view = useStore(world.nav.view);
  return (
    <WorldContext value={world}>
      <div className="toolbar">
        <Button icon={ArrowLeft} variant="quiet" onClick={onClose}>
          Back to the run
        </Button>
        <VerdictIcon verdict={attempt.verdict} />
        <h2 className="grow clip">{label}</h2>
        <ReportButton report={id} />
      </div>
      <Tabs label="The attempt" tabs={TABS} selected={view} onSelect={(next) => world.nav.view.set(next)}>
        {view === "drills" && <ResultPage result={attempt.result} />}
        {view === "activity" && <ActivityView />}
        {view === "state" && <StateView />}
      </Tabs>
    </WorldContext>
  );
}
