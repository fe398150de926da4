import { LinkButton } from "../../components/Button";
import { Choice } from "../../components/inputs";
import { Some } from "../../components/JsonTree";
import { Prose } from "../../components/Markdown";
import type { Proposal } from "../../host/api";
import { field } from "../../lib/json";

/** What the user has ticked or unticked, by assertion. The rest are as suggested. */
export type Ticks = Record<string, boolean>;

const GROUPS: [legend: string, holds: (kind: string) => boolean][] = [
  ["What the agent must call", (kind) => !kind.startsWith("state.")],
  ["What the tables must hold", (kind) => kind.startsWith("state.") && kind !== "state.value"],
  ["What single fields must be", (kind) => kind === "state.value"],
];

const keyOf = ({ assertion }: Proposal) => JSON.stringify(assertion);

export function isTicked(proposal: Proposal, ticks: Ticks): boolean {
  return ticks[keyOf(proposal)] ?? proposal.suggested;
}

type Props = { proposals: Proposal[]; ticks: Ticks; onChange(ticks: Ticks): void };

export function Proposals({ proposals, ticks, onChange }: Props) {
  function tick(chosen: Proposal[], on: boolean) {
    onChange({ ...ticks, ...Object.fromEntries(chosen.map((proposal) => [keyOf(proposal), on])) });
  }
  return GROUPS.map(([legend, holds]) => {
    const group = proposals
      .filter(({ assertion }) => holds(String(field(assertion, "kind"))))
      .sort((a, b) => Number(b.suggested) - Number(a.suggested));
    if (group.length === 0) return null;
    return (
      <fieldset key={legend} className="choices">
        <legend className="row">
          <span className="grow">{legend}</span>
          <LinkButton onClick={() => tick(group, true)}>All</LinkButton>
          <LinkButton onClick={() => tick(group, false)}>None</LinkButton>
        </legend>
        <Some items={group} step={100}>
          {(proposal) => (
            <Choice
              key={keyOf(proposal)}
              type="checkbox"
              title={<Prose text={proposal.label} />}
              checked={isTicked(proposal, ticks)}
              onChange={(event) => tick([proposal], event.target.checked)}
            />
          )}
        </Some>
      </fieldset>
    );
  });
}
