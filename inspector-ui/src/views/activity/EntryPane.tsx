import { GitCompare, History, Pencil, Rewind } from "lucide-react";
import { Button } from "../../components/Button";
import { DetailPane } from "../../components/DetailPane";
import { Failure } from "../../components/Diagnostics";
import { openDialog } from "../../components/dialogState";
import { Scroll } from "../../components/layout";
import type { Entry } from "../../host/api";
import { useControl } from "../../host/useControl";
import { usePart } from "../../lib/store";
import { CallDialog } from "../../world/CallDialog";
import { useWorld } from "../../world/context";
import { rewind } from "../../world/moves";
import { Departures } from "../history/Departures";
import { PointDialog } from "../history/PointDialog";
import { NextTime } from "../rules/NextTime";
import { CurlButton } from "./CurlButton";
import { EntrySections } from "./EntrySections";
import { EntryName } from "./labels";

export function EntryPane({ seq }: { seq: number }) {
  const world = useWorld();
  const search = usePart(world.nav.activity, ({ filter }) => filter.search);
  const generation = usePart(world.status, ({ revision }) => revision.generation);
  const { data: entry, error } = useControl("activity.get", { ...world.id, seq }, generation);
  return (
    <DetailPane
      label="Entry"
      search={search}
      title={
        <>
          <span className="muted nowrap">#{entry?.seq ?? seq}</span>
          {entry && <EntryName entry={entry} />}
        </>
      }
      actions={entry && <Actions entry={entry} />}
      onClose={() => world.nav.activity.patch({ selected: null })}
    >
      <Scroll key={entry?.seq} label="Details of the entry">
        {error && (
          <div className="padded">
            <Failure error={error} />
          </div>
        )}
        {entry && <Departures seq={entry.seq} />}
        {entry && <EntrySections entry={entry} />}
      </Scroll>
    </DetailPane>
  );
}

function Actions({ entry }: { entry: Entry }) {
  const world = useWorld();
  const isLast = usePart(world.status, ({ revision }) => revision.lastSeq === entry.seq);
  const tool = world.tool(entry.packageId);
  const called = entry.kind === "operation" && !world.recorded;
  const operation = called ? tool?.manifest.operations.find(({ id }) => id === entry.operationId) : undefined;
  const sendAgain = tool && operation && (
    <CallDialog world={world} packageId={tool.packageId} operation={operation} original={entry} />
  );
  const point = world.pointAt(entry.seq);
  const chooseOther = (
    <PointDialog
      world={world}
      title={`Compare #${entry.seq} with`}
      point={{}}
      onChoose={(other) => world.nav.compare(point, other)}
    />
  );
  return (
    <>
      {sendAgain && (
        <Button icon={Pencil} onClick={() => openDialog(sendAgain)}>
          Edit and send
        </Button>
      )}
      {tool && operation && <NextTime tool={tool} operation={operation} />}
      {called && entry.actorId && <CurlButton entry={entry} actorId={entry.actorId} />}
      <Button
        icon={History}
        title="See the state just after this entry"
        onClick={() => world.nav.showChanges(entry.seq)}
      >
        State here
      </Button>
      {!world.recorded && !isLast && (
        <Button
          icon={Rewind}
          title="Rewind the world to just after this entry. The present line is kept as a branch."
          onClick={() => rewind(world, entry.seq)}
        >
          Rewind
        </Button>
      )}
      {!isLast && (
        <Button icon={GitCompare} onClick={() => world.nav.compare(point, {})}>
          Compare with {world.recorded ? "the end" : "now"}
        </Button>
      )}
      <Button
        icon={GitCompare}
        title="Compare with any point of any branch. Or Shift+click another entry."
        onClick={() => openDialog(chooseOther)}
      >
        Compare with…
      </Button>
    </>
  );
}
