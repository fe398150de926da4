import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { openProject } from "../../app/session";
import { Button } from "../../components/Button";
import { Some } from "../../components/JsonTree";
import { Badge } from "../../components/layout";
import { Prose } from "../../components/Markdown";
import type { StoredItem, StoredWorld } from "../../host/api";
import { useControl } from "../../host/useControl";
import { bytes, plural, wallDate } from "../../lib/format";
import { nameOf } from "../../world/Branches";
import type { OpenWorld } from "../../world/OpenWorld";
import { runTitle } from "../drills/summaries";
import { VerdictIcon } from "../drills/Verdict";
import { changesOf, originOf } from "../history/describe";
import type { Picked } from "./picks";

const STEP = 50;
const MOST_RUNS_NAMED = 200;

export type Picking = { has(item: Picked): boolean; set(items: Picked[], picked: boolean): void };
type Kind = "world" | "report" | "build";
type ListProps<T> = { items: T[]; picking: Picking };

export function Worlds({ world, items, picking }: ListProps<StoredWorld> & { world: OpenWorld }) {
  return (
    <StoredList kind="world" items={items} picking={picking} hint="A stopped world resumes with all its branches.">
      {(item) => <WorldRow key={item.id} world={world} item={item} picking={picking} />}
    </StoredList>
  );
}

export function Reports({ root, items, picking }: ListProps<StoredItem> & { root: string }) {
  const runs = useControl("runs.list", { root, limit: MOST_RUNS_NAMED }).data?.runs;
  return (
    <StoredList kind="report" items={items} picking={picking} hint="Each run of drills leaves one.">
      {(item) => {
        const run = runs?.find(({ runId }) => runId === item.id);
        return (
          <ItemRow key={item.id} kind="report" item={item} picking={picking}>
            {run && <VerdictIcon verdict={run.verdict} />}
            {run && <span className="clip">{runTitle(run)}</span>}
            <span className="clip mono muted">{item.id}</span>
            {item.inUse && <Badge>in use</Badge>}
          </ItemRow>
        );
      }}
    </StoredList>
  );
}

export function Builds({ items, picking }: ListProps<StoredItem>) {
  return (
    <StoredList kind="build" items={items} picking={picking} hint="A build stays while a stored world needs it.">
      {(item) => (
        <ItemRow key={item.id} kind="build" item={item} picking={picking}>
          <span className="clip mono">{item.id}</span>
          {item.inUse && <Badge>in use</Badge>}
        </ItemRow>
      )}
    </StoredList>
  );
}

function pickOf(kind: Kind, item: StoredItem): Picked {
  return { kind, id: item.id };
}

type StoredListProps<T> = ListProps<T> & { kind: Kind; hint: string; children(item: T): ReactNode };

function StoredList<T extends StoredItem>({ kind, items, picking, hint, children }: StoredListProps<T>) {
  const removable = items.filter(({ inUse }) => !inUse).map((item) => pickOf(kind, item));
  if (items.length === 0) {
    return (
      <p className="empty muted">
        No {kind} is stored. {hint}
      </p>
    );
  }
  return (
    <>
      <label className="stored-row stored-head">
        <input
          type="checkbox"
          aria-label={`Pick every ${kind} that is not in use`}
          disabled={removable.length === 0}
          checked={removable.length > 0 && removable.every(picking.has)}
          onChange={(event) => picking.set(removable, event.target.checked)}
        />
        {plural(items.length, kind)}. {hint}
      </label>
      <Some items={items} step={STEP}>
        {children}
      </Some>
    </>
  );
}

type ItemProps = { kind: Kind; item: StoredItem; picking: Picking; end?: ReactNode; children: ReactNode };

function ItemRow({ kind, item, picking, end, children }: ItemProps) {
  const pick = pickOf(kind, item);
  return (
    <div className="stored-row">
      <input
        type="checkbox"
        aria-label={`Pick ${kind} ${item.id}`}
        disabled={item.inUse}
        checked={picking.has(pick)}
        onChange={(event) => picking.set([pick], event.target.checked)}
      />
      <span className="row grow" title={item.id}>
        {children}
      </span>
      <span className="muted nowrap figures">{wallDate(item.lastUsedMs)}</span>
      <span className="stored-size">{bytes(item.bytes)}</span>
      {end}
    </div>
  );
}

function WorldRow({ world, item, picking }: { world: OpenWorld; item: StoredWorld; picking: Picking }) {
  const [unfolded, setUnfolded] = useState(false);
  const resume = (
    <Button label={`Resume ${item.id}`} onClick={() => openProject(world.root, { resume: true, resumeId: item.id })}>
      Resume
    </Button>
  );
  let end = resume;
  if (item.id === world.id.worldInstanceId) end = <Badge tone="info">this one</Badge>;
  else if (item.inUse) end = <Badge>running</Badge>;
  else if (item.problem !== null) end = <Badge tone="bad">unreadable</Badge>;
  return (
    <>
      <ItemRow kind="world" item={item} picking={picking} end={<span className="stored-end">{end}</span>}>
        <span className="clip mono">{item.id}</span>
        {item.scenario !== null && <Badge>{item.scenario}</Badge>}
        {item.branches.length > 0 && (
          <button
            type="button"
            className="json-fold muted"
            aria-expanded={unfolded}
            onClick={() => setUnfolded(!unfolded)}
          >
            <ChevronRight size={12} />
            {plural(item.branches.length, "branch", "branches")}
          </button>
        )}
      </ItemRow>
      {item.problem !== null && (
        <p className="stored-row inner muted">
          <span>
            <Prose text={item.problem} />
          </span>
        </p>
      )}
      {unfolded && <StoredBranches item={item} picking={picking} />}
    </>
  );
}

function StoredBranches({ item, picking }: { item: StoredWorld; picking: Picking }) {
  const goesWhole = picking.has(pickOf("world", item));
  return (
    <Some items={item.branches} step={STEP}>
      {(branch) => {
        const pick: Picked = { kind: "branch", id: branch.id, worldInstanceId: item.id };
        return (
          <label key={branch.id} className="stored-row inner">
            <input
              type="checkbox"
              aria-label={`Pick branch ${nameOf(branch)}`}
              disabled={branch.current || goesWhole}
              checked={goesWhole || picking.has(pick)}
              onChange={(event) => picking.set([pick], event.target.checked)}
            />
            <span className="clip">{nameOf(branch)}</span>
            {branch.current && <Badge tone="info">current</Badge>}
            <span className="grow clip muted">
              {originOf(branch, item.branches)} · {changesOf(branch)}
            </span>
          </label>
        );
      }}
    </Some>
  );
}
