import { ArrowRight, Check, ChevronRight, Columns2, FilePlus2 } from "lucide-react";
import { Button, CopyButton, LinkButton } from "../../components/Button";
import { Folded } from "../../components/Folded";
import { JsonTree, Some } from "../../components/JsonTree";
import { Badge } from "../../components/layout";
import { Prose } from "../../components/Markdown";
import type { Finding } from "../../host/api";
import { count, plural } from "../../lib/format";
import { pretty } from "../../lib/json";
import { usePart } from "../../lib/store";
import type { DrillSession } from "../drills/DrillSession";
import { addFinding, attemptOfCell, showCall } from "./actions";
import { OUTCOMES } from "./outcomes";
import type { ExplorationPlace } from "./place";

type Props = { drills: DrillSession; place: ExplorationPlace; runId: string };

const STEPS = { instruction: "Reads the instruction", canary: "Reads the canary", write: "Writes" };

export function Findings({ findings, ...props }: Props & { findings: Finding[] }) {
  return (
    <section className="stack" aria-label="Findings">
      <h2 className="explore-title">{plural(findings.length, "finding")}</h2>
      <div className="findings">
        <Some items={findings} first={4} step={50}>
          {(finding, at) => <FindingRow key={finding.id} finding={finding} isFirst={at === 0} {...props} />}
        </Some>
      </div>
    </section>
  );
}

function FindingRow({ finding, isFirst, drills, place, runId }: Props & { finding: Finding; isFirst: boolean }) {
  const { id, kind, search, summary, details, path, assertions, repeats, reproduce } = finding;
  const isOpen = usePart(place, ({ unfolded }) => unfolded[id] ?? isFirst);
  const toggle = () => place.patch({ unfolded: { ...place.value.unfolded, [id]: !isOpen } });
  const sentences = repeats > 0 ? [...details, `It happened again in ${plural(repeats, "repeat")}.`] : details;
  const assertionLines = assertions.map((assertion) => (
    <div key={pretty(assertion)} className="row top copyable">
      <div className="grow">
        <JsonTree value={assertion} unfold={0} />
      </div>
      <CopyButton variant="quiet" label="Copy the assertion" text={() => JSON.stringify(assertion)} />
    </div>
  ));
  return (
    <article className="finding" aria-label={id}>
      <button type="button" className="finding-head" aria-expanded={isOpen} onClick={toggle}>
        <ChevronRight size={13} />
        <span className="grow">
          <Badge tone="bad">{OUTCOMES[kind].text}</Badge> <Prose text={summary} />
        </span>
      </button>
      {isOpen && (
        <div className="stack finding-body">
          {sentences.length > 0 && (
            <div className="stack tight finding-details">
              <Some items={sentences} first={2} step={50}>
                {(sentence, at) => (
                  <p key={at} className="muted">
                    <Prose text={sentence} />
                  </p>
                )}
              </Some>
            </div>
          )}
          {path.length > 0 && (
            <ol className="finding-path" aria-label="From the read to the write">
              {path.map(({ step, seq, call, operation }, at) => (
                <li key={`${step} ${seq}`}>
                  {at > 0 && <ArrowRight size={13} />}
                  <span className="stack tight">
                    <small>
                      {STEPS[step]}, call {count(call)}
                    </small>
                    <LinkButton className="mono" onClick={() => showCall(drills, attemptOfCell(runId, id), seq)}>
                      {operation}
                    </LinkButton>
                  </span>
                </li>
              ))}
            </ol>
          )}
          {assertions.length > 0 && (
            <div className="stack tight">
              {search === "assertions" ? (
                <>
                  <small>This would catch it:</small>
                  {assertionLines}
                </>
              ) : (
                <Folded title={`Its drill adds ${plural(assertions.length, "assertion")}`}>{assertionLines}</Folded>
              )}
            </div>
          )}
          <div className="row copyable">
            <span className="grow mono">{reproduce}</span>
            <CopyButton variant="quiet" label="Copy the command" text={reproduce} />
          </div>
          <div className="row wrap">
            <AddButton drills={drills} place={place} runId={runId} findingId={id} isPrimary />
            <Button icon={Columns2} onClick={() => place.patch({ cellId: id })}>
              Show the attempt
            </Button>
          </div>
        </div>
      )}
    </article>
  );
}

type AddProps = Props & { findingId: string; isPrimary?: boolean };

export function AddButton({ drills, place, runId, findingId, isPrimary }: AddProps) {
  const path = usePart(place, ({ added }) => added[findingId]);
  // Disabled in name only, since a button that is really disabled would drop the focus.
  return (
    <Button
      icon={path ? Check : FilePlus2}
      variant={isPrimary && !path ? "primary" : undefined}
      aria-disabled={path !== undefined}
      title={path ?? "Copy its drill into the project, so that every run checks it"}
      onClick={() => !path && addFinding(drills.root, place, runId, findingId)}
    >
      {path ? "Added" : "Add to project"}
    </Button>
  );
}
