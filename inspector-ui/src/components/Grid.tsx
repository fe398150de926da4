// biome-ignore-all lint/a11y/useSemanticElements: table elements cannot be laid out as a virtual list
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid holds the focus and names its active row
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the grid handles the keys for its rows
import { ArrowDown, ArrowUp } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, memo, type ReactNode, useEffect, useId, useRef, useState } from "react";
import { useClientSize, useLatest } from "../lib/hooks";
import { useVirtualScroll } from "./useVirtualScroll";

const ROW_PX = 28;

export type Column<T> = {
  id: string;
  title: string;
  /** In pixels; with `grow`, the least. */
  width: number;
  grow?: number;
  /** Left out while the grid is narrower than this. */
  needs?: number;
  numeric?: boolean;
  /** The ids of the columns just after it, whose room this row's cell takes. */
  covers?(row: T): string[] | undefined;
  cell(row: T): ReactNode;
};

export type Sort = { id: string; descending: boolean };

type Props<T> = {
  label: string;
  columns: Column<T>[];
  count: number;
  /** Undefined while the row is being read. */
  rowAt(index: number): T | undefined;
  keyOf(row: T): string | number;
  classOf?(row: T): string | undefined;
  selected: string | number | null;
  onSelect(row: T | null): void;
  /** A click with Shift held, on a row other than the selected one. */
  onShiftClick?(row: T): void;
  onRange?(first: number, last: number): void;
  /** Each new object brings that row into view. */
  reveal?: { index: number } | null;
  following?: boolean;
  onFollow?(following: boolean): void;
  sort?: Sort;
  onSort?(sort: Sort): void;
};

/** How many rows a key moves through a list, if it does. */
export function stepOfKey(key: string, page: number, count: number): number | undefined {
  return { ArrowUp: -1, k: -1, ArrowDown: 1, j: 1, PageUp: -page, PageDown: page, Home: -count, End: count }[key];
}

/** A table of any length. Only the rows in view exist, and the arrow keys move the selection. */
export function Grid<T>(props: Props<T>) {
  const { count, rowAt, keyOf, selected, onSelect, reveal, following = false, onFollow } = props;
  const id = useId();
  const ref = useRef<HTMLDivElement>(null);
  const { width, height } = useClientSize(ref);
  const viewHeight = Math.max(0, height - ROW_PX);
  const scroll = useVirtualScroll(ref, { contentHeight: count * ROW_PX, viewHeight, following, onFollow });
  const first = Math.floor(scroll.offset / ROW_PX);
  const last = Math.min(count, Math.ceil((scroll.offset + viewHeight) / ROW_PX)) - 1;
  const visible = Array.from({ length: Math.max(0, last - first + 1) }, (_, step) => first + step);
  const selectedIndex = visible.find((index) => {
    const row = rowAt(index);
    return row !== undefined && keyOf(row) === selected;
  });

  const latest = useLatest({ ...props, viewHeight, offset: scroll.offset, scrollTo: scroll.scrollTo });
  useEffect(() => latest.current.onRange?.(first, last), [latest, first, last]);
  const measured = viewHeight > 0;
  useEffect(() => {
    if (!reveal || !measured) return;
    const { offset, viewHeight, scrollTo } = latest.current;
    const top = reveal.index * ROW_PX;
    if (top < offset || top + ROW_PX > offset + viewHeight) scrollTo(top - viewHeight / 2);
  }, [latest, reveal, measured]);

  // After a shortcut has changed the view, the arrow keys work at once.
  useEffect(() => {
    if (document.activeElement === document.body) ref.current?.focus({ preventScroll: true });
  }, []);

  // A key can move to a row that is not read yet; it is selected when it arrives.
  const [awaited, setAwaited] = useState<number | null>(null);
  const arrived = awaited === null ? undefined : rowAt(awaited);
  useEffect(() => {
    if (arrived === undefined) return;
    setAwaited(null);
    latest.current.onSelect(arrived);
  }, [latest, arrived]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.target !== event.currentTarget || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") return onSelect(null);
    const from = awaited ?? selectedIndex;
    const page = Math.floor(viewHeight / ROW_PX);
    const by = stepOfKey(event.key, page, count);
    if (!by || count === 0) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(count - 1, (from ?? (by > 0 ? first - 1 : last + 1)) + by));
    const top = index * ROW_PX;
    if (top < scroll.offset) scroll.scrollTo(top);
    else if (top + ROW_PX > scroll.offset + viewHeight) scroll.scrollTo(top + ROW_PX - viewHeight);
    const row = rowAt(index);
    setAwaited(row === undefined ? index : null);
    if (row !== undefined) onSelect(row);
  }

  function onClick(event: MouseEvent, row: T) {
    if (props.onShiftClick && event.shiftKey && selected !== null && keyOf(row) !== selected) props.onShiftClick(row);
    else onSelect(row);
  }

  const columns = props.columns.filter(({ needs = 0 }) => width >= needs);
  const tracks = columns.map((column) =>
    column.grow ? `minmax(${column.width}px, ${column.grow}fr)` : `${column.width}px`,
  );
  const extentStyle = {
    height: scroll.extent + ROW_PX,
    minWidth: columns.reduce((sum, column) => sum + column.width, 0),
    "--tracks": tracks.join(" "),
  };
  return (
    <div
      ref={ref}
      role="grid"
      className="grid"
      tabIndex={0}
      aria-label={props.label}
      aria-rowcount={count + 1}
      aria-activedescendant={selectedIndex === undefined ? undefined : `${id}-${selectedIndex}`}
      onScroll={scroll.onScroll}
      onKeyDown={onKeyDown}
    >
      <div className="grid-extent" style={extentStyle}>
        <div className="grid-window" style={{ height }}>
          <div role="row" className="grid-row grid-head" aria-rowindex={1}>
            {columns.map((column) => (
              <Heading key={column.id} column={column} sort={props.sort} onSort={props.onSort} />
            ))}
          </div>
          <div style={{ transform: `translateY(${Math.round(first * ROW_PX - scroll.offset)}px)` }}>
            {visible.map((index) => {
              const row = rowAt(index);
              if (row === undefined) return <div key={index} className="grid-row unread" />;
              return (
                <div
                  key={index}
                  id={`${id}-${index}`}
                  role="row"
                  className={`grid-row ${props.classOf?.(row) ?? ""}`}
                  aria-rowindex={index + 2}
                  aria-selected={index === selectedIndex}
                  onClick={(event) => onClick(event, row)}
                >
                  <Cells row={row} columns={props.columns} width={width} />
                </div>
              );
            })}
          </div>
        </div>
      </div>
    </div>
  );
}

function RowCells<T>({ row, columns, width }: { row: T; columns: Column<T>[]; width: number }): ReactNode {
  const shown = columns.filter(({ needs = 0 }) => width >= needs);
  const covered = shown.flatMap((column) => column.covers?.(row) ?? []);
  return shown
    .filter(({ id }) => !covered.includes(id))
    .map((column) => {
      const covers = column.covers?.(row);
      const span = covers && 1 + shown.filter(({ id }) => covers.includes(id)).length;
      return (
        <div
          key={column.id}
          role="gridcell"
          className={column.numeric ? "numeric" : undefined}
          aria-colspan={span}
          style={span ? { gridColumn: `span ${span}` } : undefined}
        >
          {column.cell(row)}
        </div>
      );
    });
}
const Cells = memo(RowCells) as typeof RowCells;

function Heading<T>({ column, sort, onSort }: { column: Column<T> } & Pick<Props<T>, "sort" | "onSort">) {
  const sorted = sort?.id === column.id ? sort : undefined;
  const Arrow = sorted?.descending ? ArrowDown : ArrowUp;
  return (
    <div
      role="columnheader"
      className={column.numeric ? "numeric" : undefined}
      aria-sort={sorted && (sorted.descending ? "descending" : "ascending")}
    >
      {onSort ? (
        <button type="button" onClick={() => onSort({ id: column.id, descending: sorted?.descending === false })}>
          <span className="clip">{column.title}</span>
          {sorted && <Arrow size={12} />}
        </button>
      ) : (
        column.title
      )}
    </div>
  );
}
