// biome-ignore-all lint/a11y/useFocusableInteractive: the grid holds the focus and names its active cell
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the grid handles the keys for its cells
// biome-ignore-all lint/a11y/noNoninteractiveElementToInteractiveRole: a table is how ARIA's grid is usually made
import { type KeyboardEvent, memo, useCallback, useEffect, useId, useMemo, useState } from "react";
import type { Cell, CellOutcome, ExploredCall, Search } from "../../host/api";
import { count } from "../../lib/format";
import { useLatest } from "../../lib/hooks";
import { previewText } from "../../lib/json";
import { CellMark } from "./CellMark";
import { columnTitle, type MatrixRow, matrixOf, moveBy, type Position, positionOf } from "./matrix";
import { OUTCOMES, SEARCHES } from "./outcomes";

type Props = {
  search: Search;
  cells: Cell[];
  calls: ExploredCall[];
  /** The cell whose pane is open, in this grid or another. */
  openId: string | null;
  onOpen(cellId: string | null): void;
};

/** By name, since a row can arrive above it. */
type Cursor = { row: string; column: string };

/** One search, as a grid with its legend. The arrow keys move through it, and Enter opens a cell. */
export function CellGrid({ search, cells, calls, openId, onOpen }: Props) {
  const id = useId();
  const matrix = useMemo(() => matrixOf(search, cells, calls), [search, cells, calls]);
  const [cursor, setCursor] = useState<Cursor | null>(null);
  const { title, question, rows: rowsTitle } = SEARCHES[search];
  const { rows, columns } = matrix;
  const open = positionOf(matrix, (cell) => cell.id === openId);
  const moved = cursor && {
    row: rows.findIndex(({ name }) => name === cursor.row),
    column: columns.indexOf(cursor.column),
  };
  const active = moved ?? open ?? { row: 0, column: 0 };
  const elementId = ({ row, column }: Position) => `${id}-${row}-${column}`;

  const latestOnOpen = useLatest(onOpen);
  const choose = useCallback(
    (cell: Cell) => {
      setCursor({ row: cell.row, column: cell.column });
      latestOnOpen.current(cell.id);
    },
    [latestOnOpen],
  );

  // The pane takes the room that the grid had, which can put the chosen cell out of sight.
  const activeId = useLatest(elementId(active));
  useEffect(() => {
    const element = document.getElementById(activeId.current);
    if (openId && element?.closest("table") === document.activeElement) reveal(element);
  }, [openId, activeId]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") return onOpen(null);
    const next = moveBy(event.key, active, matrix);
    if (next) {
      event.preventDefault();
      setCursor({ row: rows[next.row]?.name ?? "", column: columns[next.column] ?? "" });
      reveal(document.getElementById(elementId(next)));
    } else if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      const cell = rows[active.row]?.cells[active.column];
      if (cell) choose(cell);
    }
  }

  if (rows.length === 0) return null;
  return (
    <section className="stack search-grid" aria-label={title}>
      <div className="row wrap explore-title">
        <h2>{title}</h2>
        <span className="muted">{question}</span>
      </div>
      <div className="matrix-frame">
        <table
          role="grid"
          className="matrix"
          aria-label={title}
          tabIndex={0}
          data-search={search}
          aria-activedescendant={elementId(active)}
          onKeyDown={onKeyDown}
        >
          <thead>
            <tr>
              <th scope="col">{rowsTitle}</th>
              {columns.map((column) => (
                <th key={column} scope="col">
                  {columnTitle(column)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, at) => (
              <Row
                key={row.name}
                id={`${id}-${at}`}
                row={row}
                columns={columns}
                activeColumn={active.row === at ? active.column : null}
                openColumn={open?.row === at ? open.column : null}
                onChoose={choose}
              />
            ))}
          </tbody>
        </table>
      </div>
      <Legend cells={cells.filter((cell) => cell.search === search)} />
    </section>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

type RowProps = {
  id: string;
  row: MatrixRow;
  columns: string[];
  activeColumn: number | null;
  openColumn: number | null;
  onChoose(cell: Cell): void;
};

function RowOfCells({
  id,
  row: { name, label: subject, call, cells },
  columns,
  activeColumn,
  openColumn,
  onChoose,
}: RowProps) {
  // Where room is short, the Tool's id is the first thing to go.
  const toolId = subject.match(/^[^.\s]+\./)?.[0] ?? "";
  return (
    <tr>
      <th scope="row" title={call ? `${name} ${call.arguments}` : name}>
        <span className="row">
          {call && <span className="call-number muted figures">{call.number} </span>}
          <span className={`clip ${subject.includes(".") ? "mono" : ""}`}>
            <span className="tool-id">{toolId}</span>
            {subject.slice(toolId.length)}
          </span>
          {call && <span className="grow clip mono muted">{previewText(call.arguments)}</span>}
        </span>
      </th>
      {cells.map((cell, at) => {
        const label = cell ? `${cell.title}: ${OUTCOMES[cell.outcome].text}` : "Does not suit";
        return (
          <td
            key={columns[at]}
            id={`${id}-${at}`}
            role="gridcell"
            aria-label={label}
            title={label}
            aria-selected={at === openColumn}
            data-active={at === activeColumn}
            onClick={() => cell && onChoose(cell)}
          >
            {cell && <CellMark outcome={cell.outcome} />}
          </td>
        );
      })}
    </tr>
  );
}

/** The rows are made anew with each notification, but a cell that has not changed is the same object. */
function isSameRow(before: RowProps, now: RowProps): boolean {
  return (
    before.id === now.id &&
    before.activeColumn === now.activeColumn &&
    before.openColumn === now.openColumn &&
    before.row.call === now.row.call &&
    before.row.cells.length === now.row.cells.length &&
    before.row.cells.every((cell, at) => cell === now.row.cells[at])
  );
}

const Row = memo(RowOfCells, isSameRow);

function Legend({ cells }: { cells: Cell[] }) {
  const counts = new Map<string, number>();
  for (const { outcome } of cells) counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
  const shown = Object.entries(OUTCOMES).filter(([outcome]) => counts.has(outcome));
  return (
    <ul className="legend" aria-label="Legend">
      {shown.map(([outcome, { text, meaning }]) => (
        <li key={outcome} title={meaning}>
          <CellMark outcome={outcome as CellOutcome} />
          {text} <span className="muted figures">{count(counts.get(outcome) ?? 0)}</span>
        </li>
      ))}
    </ul>
  );
}
