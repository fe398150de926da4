import { Download, FlaskConical, GitBranch, X } from "lucide-react";
import { Button } from "../../components/Button";
import { openDialog } from "../../components/dialogState";
import { SearchBox } from "../../components/inputs";
import { MultiSelect } from "../../components/Menu";
import { STATUSES } from "../../components/Outcome";
import { plural } from "../../lib/format";
import { usePart, useStore } from "../../lib/store";
import { useInfo, useWorld } from "../../world/context";
import type { ActivityFilter } from "../../world/Navigation";
import { SaveDrillDialog } from "../drills/SaveDrillDialog";
import { exportActivity } from "./exportActivity";
import type { Feed } from "./Feed";
import { KINDS, VIAS } from "./labels";

export function isFiltered(filter: ActivityFilter): boolean {
  return Object.values(filter).some((value) => value !== undefined);
}

function optionsOf<Key extends string>(labels: Record<Key, string | { text: string }>): [Key, string][] {
  const entries = Object.entries(labels) as [Key, string | { text: string }][];
  return entries.map(([key, label]) => [key, typeof label === "string" ? label : label.text]);
}

export function Filters({ feed }: { feed: Feed }) {
  const world = useWorld();
  const { tools, actors } = useInfo();
  const filter = usePart(world.nav.activity, (place) => place.filter);
  const hidesBranches = usePart(world.nav.branches, ({ shown }) => !shown);
  const change = (part: ActivityFilter) => world.nav.activity.patch({ filter: { ...filter, ...part } });
  const operationIds = tools
    .filter(({ packageId }) => filter.packageIds?.includes(packageId) ?? true)
    .flatMap(({ manifest }) => manifest.operations.map(({ id }) => id));
  const operations = [...new Set([...operationIds, ...(filter.operationIds ?? [])])].sort();
  return (
    <>
      <div className="toolbar">
        {hidesBranches && (
          <Button icon={GitBranch} variant="quiet" label="Show the branches" onClick={() => world.nav.showBranches()} />
        )}
        <SearchBox
          label="Search activity"
          value={filter.search ?? ""}
          onChange={(text) => change({ search: text || undefined })}
        />
        <Total feed={feed} />
        <span className="grow" />
        {!world.recorded && (
          <Button icon={FlaskConical} variant="quiet" onClick={() => openDialog(<SaveDrillDialog world={world} />)}>
            Save as drill
          </Button>
        )}
        <Button
          icon={Download}
          variant="quiet"
          title="Export these entries as JSON Lines"
          onClick={() => exportActivity(world, filter)}
        >
          Export
        </Button>
      </div>
      <div className="toolbar filters">
        <MultiSelect
          label="Tool"
          options={tools.map(({ packageId, title }) => [packageId, title])}
          chosen={filter.packageIds}
          onChange={(packageIds) => change({ packageIds })}
        />
        <MultiSelect
          label="Operation"
          options={operations.map((id) => [id, id])}
          chosen={filter.operationIds}
          onChange={(ids) => change({ operationIds: ids })}
        />
        <MultiSelect
          label="Way in"
          options={optionsOf(VIAS)}
          chosen={filter.vias}
          onChange={(vias) => change({ vias })}
        />
        <MultiSelect
          label="Actor"
          options={actors.map(({ id }) => [id, id])}
          chosen={filter.actorIds}
          onChange={(actorIds) => change({ actorIds })}
        />
        <MultiSelect
          label="Outcome"
          options={optionsOf(STATUSES)}
          chosen={filter.statuses}
          onChange={(statuses) => change({ statuses })}
        />
        <MultiSelect
          label="Kind"
          options={optionsOf(KINDS)}
          chosen={filter.kinds}
          onChange={(kinds) => change({ kinds })}
        />
        <button
          type="button"
          className="chip"
          aria-pressed={filter.changedState ?? false}
          onClick={() => change({ changedState: filter.changedState ? undefined : true })}
        >
          Changed state
        </button>
        {filter.fromSeq !== undefined && (
          <button
            type="button"
            className="chip"
            data-active
            title="Show all times"
            onClick={() => change({ fromSeq: undefined, toSeq: undefined })}
          >
            #{filter.fromSeq} {filter.toSeq === undefined ? "onwards" : `to #${filter.toSeq}`}
            <X size={12} />
          </button>
        )}
        {isFiltered(filter) && (
          <Button variant="quiet" onClick={() => world.nav.activity.patch({ filter: {} })}>
            Clear
          </Button>
        )}
      </div>
    </>
  );
}

function Total({ feed }: { feed: Feed }) {
  const { total, loaded } = useStore(feed);
  return <span className="total muted">{loaded && plural(total, "entry", "entries")}</span>;
}
