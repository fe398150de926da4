import type { ToolContext } from "@firedrill-run/tool-sdk";
import { noSuch } from "./errors.ts";
import type { Customer, Kind, Rows } from "./rows.ts";

// State can only be read in ascending id order, and lists are newest first. So a generated id is a marker, a
// countdown and a random tail: the newest row is the first one after the marker, and no index is kept.
const TABLES = {
  customer: { namespace: "customers", marker: "cus_0Q" },
  payment_method: { namespace: "payment_methods", marker: "pm_0Q" },
  payment_intent: { namespace: "payment_intents", marker: "pi_0Q" },
  charge: { namespace: "charges", marker: "ch_0Q" },
  refund: { namespace: "refunds", marker: "re_0Q" },
  event: { namespace: "events", marker: "evt_0Q" },
};
const COUNTDOWN_START = 2_008_000_000;
const DIGITS = 6;
const TAILS = 36 ** DIGITS;
const BATCH = 128;

export function nowSeconds(context: ToolContext): number {
  return Math.floor(context.clock.nowUs() / 1_000_000);
}

export function nextId(context: ToolContext, kind: Kind): string {
  const last = (context.state.get<{ last: number }>("counters", "ids")?.last ?? 0) + 1;
  context.state.put("counters", "ids", { last });
  return TABLES[kind].marker + base36(COUNTDOWN_START - last) + base36(context.random.nextInteger(0, TAILS));
}

/** The id for a row that is made together with another kind's. It sorts alike, and spares a write to the counter. */
export function twinId(kind: Kind, generatedId: string): string {
  return TABLES[kind].marker + generatedId.slice(-2 * DIGITS);
}

export function find<K extends Kind>(context: ToolContext, kind: K, id: string): Rows[K] | null {
  const row = context.state.get<Rows[K]>(TABLES[kind].namespace, id);
  if (row) row.id = id;
  return row;
}

/** `param` names the argument that held the id, when the id is not the operation's own subject. */
export function load<K extends Kind>(context: ToolContext, kind: K, id: string, param?: string): Rows[K] {
  const row = find(context, kind, id);
  if (!row) throw noSuch(kind, id, param);
  return row;
}

/** Like `load`, but a deleted customer is unknown too. */
export function loadCustomer(context: ToolContext, id: string, param?: string): Customer {
  const customer = load(context, "customer", id, param);
  if (customer.deleted) throw noSuch("customer", id, param);
  return customer;
}

export function save<K extends Kind>(context: ToolContext, kind: K, row: Rows[K]): void {
  context.state.put(TABLES[kind].namespace, row.id, { ...row, id: undefined });
}

/** Generated rows, read only as far as the caller goes; then the rows that a starter or scenario named. */
export function* newestFirst<K extends Kind>(context: ToolContext, kind: K, afterId?: string): Generator<Rows[K]> {
  const { marker } = TABLES[kind];
  const isGenerated = (id: string) => id.startsWith(marker);
  const startsAmongNamed = afterId !== undefined && !isGenerated(afterId);
  if (!startsAmongNamed) yield* ascending(context, kind, afterId ?? marker, isGenerated);

  const named = [
    ...ascending(context, kind, undefined, (id) => id <= marker),
    ...ascending(context, kind, `${marker}~`, () => true),
  ];
  named.reverse().sort((a, b) => b.created - a.created);
  yield* startsAmongNamed ? named.slice(named.findIndex((row) => row.id === afterId) + 1) : named;
}

function* ascending<K extends Kind>(
  context: ToolContext,
  kind: K,
  afterRowId: string | undefined,
  goesOn: (id: string) => boolean,
): Generator<Rows[K]> {
  for (let limit = 12, cursor = afterRowId; ; limit = BATCH) {
    const batch = context.state.scan<Rows[K]>(TABLES[kind].namespace, { afterRowId: cursor, limit });
    for (const { rowId, value } of batch) {
      if (!goesOn(rowId)) return;
      value.id = cursor = rowId;
      yield value;
    }
    if (batch.length < limit) return;
  }
}

function base36(value: number): string {
  return value.toString(36).padStart(DIGITS, "0");
}
