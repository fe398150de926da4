import type { Cell, ExploredCall, Search } from "../../host/api";
import { RULE_KINDS } from "../rules/describe";

export type MatrixRow = {
  name: string;
  /** The name, without what the call's own row says already. */
  label: string;
  /** Set in a call's own row. */
  call: ExploredCall | undefined;
  /** One for each column; undefined where that does not suit. */
  cells: (Cell | undefined)[];
};
export type Matrix = { columns: string[]; rows: MatrixRow[] };
export type Position = { row: number; column: number };

const ASSERTION_COLUMNS = { idle: "Does nothing", omit: "Leaves it out", twice: "Makes it twice" };
const RULE_COLUMNS = Object.entries(RULE_KINDS).map(([kind, { title }]): [string, string] => [kind, title]);
const COLUMN_TITLES = new Map([...RULE_COLUMNS, ...Object.entries(ASSERTION_COLUMNS)]);
const COLUMN_ORDER = [...COLUMN_TITLES.keys()];
const byName = new Intl.Collator("en", { numeric: true }).compare;

export function columnTitle(column: string): string {
  return COLUMN_TITLES.get(column) ?? column;
}

/** Lays out one search's cells, which come likeliest first. */
export function matrixOf(search: Search, cells: Cell[], calls: ExploredCall[]): Matrix {
  const own = cells.filter((cell) => cell.search === search);
  const columns = [...new Set(own.map(({ column }) => column))].sort(
    (a, b) => COLUMN_ORDER.indexOf(a) - COLUMN_ORDER.indexOf(b) || byName(a, b),
  );
  const callsByNumber = new Map(calls.map((call) => [call.number, call]));
  const rows = new Map<string, MatrixRow>();
  for (const cell of own.toSorted((a, b) => (a.call ?? 0) - (b.call ?? 0))) {
    const row = rows.get(cell.row) ?? {
      ...headOf(cell.row, callsByNumber.get(cell.call ?? 0)),
      cells: columns.map(() => undefined),
    };
    row.cells[columns.indexOf(cell.column)] = cell;
    rows.set(cell.row, row);
  }
  return { columns, rows: [...rows.values()] };
}

function headOf(name: string, call: ExploredCall | undefined): Omit<MatrixRow, "cells"> {
  const ownName = call && `${call.number} ${call.operation}`;
  if (call && name === ownName) return { name, label: call.operation, call };
  const variation = `${ownName}, `;
  return { name, label: name.startsWith(variation) ? name.slice(variation.length) : name, call: undefined };
}

export function positionOf({ rows }: Matrix, isWanted: (cell: Cell) => boolean): Position | null {
  for (const [row, { cells }] of rows.entries()) {
    const column = cells.findIndex((cell) => cell && isWanted(cell));
    if (column >= 0) return { row, column };
  }
  return null;
}

const PAGE_ROWS = 10;

/** Where a key moves to, or null if it is not one that moves. */
export function moveBy(key: string, from: Position, { rows, columns }: Matrix): Position | null {
  const down = { ArrowUp: -1, k: -1, ArrowDown: 1, j: 1, PageUp: -PAGE_ROWS, PageDown: PAGE_ROWS }[key];
  const toEnd = { Home: -rows.length, End: rows.length }[key];
  const right = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (!down && !toEnd && !right) return null;
  return {
    row: within(from.row + (down ?? toEnd ?? 0), rows.length),
    column: within(from.column + (right ?? 0), columns.length),
  };
}

function within(index: number, length: number): number {
  return Math.max(0, Math.min(length - 1, index));
}
