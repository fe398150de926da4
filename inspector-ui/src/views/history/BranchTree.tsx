// biome-ignore-all lint/a11y/useFocusableInteractive: the tree holds the focus and names its active item
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the tree handles the keys for its items
import { GitCompare, type LucideIcon, Pencil, Trash2 } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, useEffect, useId, useRef, useState } from "react";
import { Button } from "../../components/Button";
import { openDialog } from "../../components/dialogState";
import { stepOfKey } from "../../components/Grid";
import { Badge } from "../../components/layout";
import { useVirtualScroll } from "../../components/useVirtualScroll";
import type { Branch } from "../../host/api";
import { ago, wallDate } from "../../lib/format";
import { useClientSize, useLatest, useNow } from "../../lib/hooks";
import { nameOf } from "../../world/Branches";
import { useWorld } from "../../world/context";
import { switchBranch } from "../../world/moves";
import type { OpenWorld } from "../../world/OpenWorld";
import { DeleteBranchDialog, NameBranchDialog } from "./branchDialogs";
import { changesOf, differencesOf, originOf } from "./describe";
import type { TreeRow } from "./tree";

const ROW_PX = 44;
const LANE_PX = 12;
const AGE_EVERY_MS = 5_000;

type BranchAction = { label: string; icon: LucideIcon; keys: string[]; run(): void };

function actionsOn(world: OpenWorld, branch: Branch): BranchAction[] {
  const name = nameOf(branch);
  const rename = {
    label: `Name ${name}`,
    icon: Pencil,
    keys: ["F2"],
    run: () => openDialog(<NameBranchDialog world={world} branch={branch} />),
  };
  if (branch.current) return [rename];
  const compare = {
    label: `Compare ${name} with now`,
    icon: GitCompare,
    keys: ["c"],
    run: () => world.nav.compare({ branchId: branch.id }, {}),
  };
  const remove = {
    label: `Delete ${name}`,
    icon: Trash2,
    keys: ["Delete", "Backspace"],
    run: () => openDialog(<DeleteBranchDialog world={world} branch={branch} />),
  };
  return [compare, rename, remove];
}

/** Only the rows in view exist. The arrow keys move a cursor, and Enter or a click switches. */
export function BranchTree({ rows }: { rows: TreeRow[] }) {
  const world = useWorld();
  const id = useId();
  const ref = useRef<HTMLDivElement>(null);
  const { height } = useClientSize(ref);
  const scroll = useVirtualScroll(ref, { contentHeight: rows.length * ROW_PX, viewHeight: height, following: false });
  const first = Math.floor(scroll.offset / ROW_PX);
  const visible = rows.slice(first, Math.ceil((scroll.offset + height) / ROW_PX));
  const nowMs = useNow(AGE_EVERY_MS);
  // A position, so that after a deletion the cursor is on the next branch.
  const [cursor, setCursor] = useState(0);
  const active = Math.min(cursor, rows.length - 1);

  function moveTo(index: number) {
    const top = index * ROW_PX;
    // A new branch has just made the tree taller, which `height` learns only a frame later.
    const room = ref.current?.clientHeight ?? height;
    setCursor(index);
    if (top < scroll.offset) scroll.scrollTo(top);
    else if (top + ROW_PX > scroll.offset + room) scroll.scrollTo(top + ROW_PX - room);
  }

  const currentId = rows.find(({ branch }) => branch.current)?.branch.id;
  const measured = height > 0;
  const latest = useLatest({ rows, moveTo });
  useEffect(() => {
    if (!measured || currentId === undefined) return;
    latest.current.moveTo(latest.current.rows.findIndex(({ branch }) => branch.id === currentId));
  }, [latest, currentId, measured]);

  function onKeyDown(event: KeyboardEvent) {
    const branch = rows[active]?.branch;
    if (!branch || event.target !== event.currentTarget || event.ctrlKey || event.metaKey || event.altKey) return;
    const by = stepOfKey(event.key, Math.floor(height / ROW_PX), rows.length);
    const action = actionsOn(world, branch).find(({ keys }) => keys.includes(event.key));
    if (by) moveTo(Math.max(0, Math.min(rows.length - 1, active + by)));
    else if (event.key === "Enter" || event.key === " ") switchBranch(world, branch.id);
    else if (action) action.run();
    else return;
    event.preventDefault();
  }

  function onClick(event: MouseEvent, branch: Branch, index: number) {
    // A double click switches once.
    if (event.detail > 1) return;
    setCursor(index);
    const onButton = event.target instanceof Element && event.target.closest("button");
    if (!onButton) switchBranch(world, branch.id);
  }

  return (
    <div
      ref={ref}
      role="tree"
      className="branch-tree"
      style={{ flexBasis: scroll.extent }}
      tabIndex={0}
      aria-label="Branches. Enter switches."
      aria-activedescendant={visible[active - first] && `${id}-${active}`}
      onScroll={scroll.onScroll}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: scroll.extent, paddingTop: first * ROW_PX }}>
        {visible.map((row, step) => (
          <div
            key={row.branch.id}
            id={`${id}-${first + step}`}
            role="treeitem"
            className="branch"
            aria-level={row.depth + 1}
            aria-current={row.branch.current}
            aria-selected={first + step === active}
            onClick={(event) => onClick(event, row.branch, first + step)}
          >
            <Rails {...row} />
            <BranchText branch={row.branch} nowMs={nowMs} />
            <span className="branch-actions">
              {actionsOn(world, row.branch).map(({ label, icon, keys, run }) => (
                <Button
                  key={keys[0]}
                  icon={icon}
                  variant="quiet"
                  label={label}
                  title={`${label} (${keys[0]})`}
                  tabIndex={first + step === active ? 0 : -1}
                  onClick={run}
                />
              ))}
            </span>
          </div>
        ))}
      </div>
    </div>
  );
}

function BranchText({ branch, nowMs }: { branch: Branch; nowMs: number }) {
  const all = useWorld().branches.value;
  const origin = originOf(branch, all);
  const differences = differencesOf(branch, all);
  const whole = [nameOf(branch), origin, ...differences, `Began ${wallDate(branch.createdMs)}`];
  return (
    <span className="grow two-lines" title={whole.join("\n")}>
      <span className="row">
        <span className="clip branch-name">{nameOf(branch)}</span>
        {branch.current && <Badge tone="info">current</Badge>}
        {differences.map((text) => (
          <Badge key={text}>{text}</Badge>
        ))}
        <small className="branch-figure">{ago(branch.createdMs, nowMs).replace(/^just | ago$/, "")}</small>
      </span>
      <span className="row">
        <small className="clip">{origin}</small>
        <small className="branch-figure">{changesOf(branch)}</small>
      </span>
    </span>
  );
}

/** The row's slice of the drawing: its own dot, and the lines that reach it or run past. */
function Rails({ lane, joins, hasChildren }: TreeRow) {
  const xOf = (index: number) => index * LANE_PX + 5.5;
  const [x, y] = [xOf(lane), 13.5];
  const lines = Array.from({ length: lane }, (_, index) => `M${xOf(index)} 0V${ROW_PX}`);
  if (joins === "above") lines.push(`M${x} 0V${y}`);
  if (joins === "left") lines.push(`M${x - LANE_PX} 0Q${x - LANE_PX} ${y} ${x} ${y}`);
  if (hasChildren) lines.push(`M${x} ${y}V${ROW_PX}`);
  return (
    <svg className="rails" width={x + 5.5} height={ROW_PX} aria-hidden="true">
      <path d={lines.join("")} />
      <circle cx={x} cy={y} r={3.5} />
    </svg>
  );
}
