import { Circle, Dumbbell, FlaskConical, Play, Save, Telescope } from "lucide-react";
import { Button, LinkButton } from "../../components/Button";
import { Failure } from "../../components/Diagnostics";
import { openDialog } from "../../components/dialogState";
import { Select } from "../../components/inputs";
import { Badge, Card, Empty, Scroll } from "../../components/layout";
import type { RunSummary } from "../../host/api";
import { useControl } from "../../host/useControl";
import { plural, wallDate } from "../../lib/format";
import { useReturns } from "../../lib/hooks";
import { usePart, useStore } from "../../lib/store";
import { useWorld } from "../../world/context";
import { openExplore } from "../explore/ExploreDialog";
import type { DrillSession } from "./DrillSession";
import { PassRatePlot } from "./PassRatePlot";
import { RunSettings } from "./RunSettings";
import { SaveDrillDialog } from "./SaveDrillDialog";
import { describeRefusals, historyOf, lastResult } from "./summaries";
import { VerdictIcon } from "./Verdict";

const TRIALS: [string, string][] = [
  ["", "Trials as written"],
  ...[1, 3, 10, 30].map((n): [string, string] => [String(n), plural(n, "trial")]),
];

export function Catalog({ drills, runs }: { drills: DrillSession; runs: RunSummary[] }) {
  const world = useWorld();
  const version = useStore(world.edits) + useReturns();
  const { data: catalog, error: listError } = useControl("drills.list", { root: drills.root }, version);
  const error = usePart(drills.place, (place) => place.error) ?? listError;
  const busy = usePart(drills.running, Boolean);
  const hasGym = usePart(drills.gym.info, Boolean);
  const { trials, target } = useStore(drills.overrides);
  const runnable = catalog?.targets.filter(({ kind }) => kind !== "external").map(({ id }) => id) ?? [];
  const otherTarget = runnable.find((id) => id === target);
  const run = (choice: { drill?: string; suite?: string }) => drills.run({ ...choice, trials, target: otherTarget });
  const saveButton = (variant: "primary" | "quiet") => (
    <Button icon={Save} variant={variant} onClick={() => openDialog(<SaveDrillDialog world={world} />)}>
      Save as drill
    </Button>
  );
  const gymButton = (
    <Button
      icon={Dumbbell}
      title="Offer these drills to an evaluation or a training loop, by the OpenEnv protocol"
      onClick={() => (hasGym ? drills.goToGym() : drills.gym.serve())}
    >
      {hasGym ? "Show the gym" : "Serve as a gym"}
    </Button>
  );
  if (catalog?.drills.length === 0) {
    return (
      <Empty icon={FlaskConical} title="No drills yet" actions={saveButton("primary")}>
        A drill gives an agent a task in a fresh world and checks what it did. Let your agent do something here, then
        save that as the first one.
      </Empty>
    );
  }
  return (
    <div className="list">
      <div className="toolbar">
        <Button icon={Play} variant="primary" disabled={busy} onClick={() => run({})}>
          Run all
        </Button>
        <Select
          aria-label="Trials"
          value={String(trials ?? "")}
          options={TRIALS}
          onChange={(text) => drills.overrides.patch({ trials: Number(text) || undefined })}
        />
        {runnable.length > 1 && (
          <Select
            aria-label="Target"
            value={otherTarget ?? ""}
            options={[["", "Target as written"], ...runnable.map((id): [string, string] => [id, id])]}
            onChange={(id) => drills.overrides.patch({ target: id || undefined })}
          />
        )}
        <span className="grow" />
        {saveButton("quiet")}
      </div>
      <RunSettings drills={drills} />
      <Scroll label="All drills">
        <div className="page">
          {error && <Failure error={error} />}
          {catalog && (
            <Card
              title="Drills"
              hint="Each trial gets a world of its own, built from the source as it is now."
              aside={gymButton}
            >
              {catalog.drills.map(({ id, title, tags, targetId, trials: written, assertions }) => {
                const shownTarget = otherTarget ?? targetId;
                const last = lastResult(runs, id, shownTarget);
                const refusals = describeRefusals(last?.drill.refusedRequests ?? 0);
                const external = !runnable.includes(shownTarget);
                return (
                  <div key={id} className="card-row drill">
                    {last ? (
                      <VerdictIcon verdict={last.drill.verdict} />
                    ) : (
                      <Circle size={15} role="img" aria-label="not run" />
                    )}
                    <div className="stack tight grow">
                      <div className="row wrap">
                        <strong>{title ?? id}</strong>
                        {tags.map((tag) => (
                          <Badge key={tag}>{tag}</Badge>
                        ))}
                      </div>
                      <small>
                        {title && `${id} · `}target {shownTarget} · {plural(assertions, "assertion")}
                        {written > 1 && ` · ${plural(written, "trial")}`}
                        {refusals && <span className="warn"> · {refusals}</span>}
                      </small>
                    </div>
                    {last && (
                      <LinkButton
                        className="nowrap"
                        title={wallDate(last.run.startedMs)}
                        onClick={() => drills.showRun(last.run.runId)}
                      >
                        Last result
                      </LinkButton>
                    )}
                    {external ? (
                      <Badge title="Its agent is a function in your own tests, so it runs through runDrills.">
                        runs from your tests
                      </Badge>
                    ) : (
                      <>
                        <Button
                          icon={Telescope}
                          label={`Explore ${id}`}
                          title="Try every fault at every call, planted instructions, and the drill's own assertions"
                          disabled={busy}
                          onClick={() => openExplore(drills, id, shownTarget)}
                        >
                          Explore
                        </Button>
                        <Button icon={Play} label={`Run ${id}`} disabled={busy} onClick={() => run({ drill: id })}>
                          Run
                        </Button>
                      </>
                    )}
                    <PassRatePlot
                      drillId={id}
                      history={historyOf(runs, id, shownTarget)}
                      onOpen={(runId) => drills.showRun(runId)}
                    />
                  </div>
                );
              })}
            </Card>
          )}
          {catalog && catalog.suites.length > 0 && (
            <Card title="Suites">
              {catalog.suites.map(({ id, title }) => (
                <div key={id} className="card-row">
                  <strong>{id}</strong>
                  <span className="grow clip muted">{title}</span>
                  <Button icon={Play} label={`Run suite ${id}`} disabled={busy} onClick={() => run({ suite: id })}>
                    Run
                  </Button>
                </div>
              ))}
            </Card>
          )}
        </div>
      </Scroll>
    </div>
  );
}
