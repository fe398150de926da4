import type { QueryWhere, ToolContext, ToolOperationHandler } from "@firedrill-run/tool-sdk";
import { exclusive } from "./errors.ts";
import { renderer } from "./expand.ts";
import type { Position } from "./order.ts";
import { type ApiObject, present } from "./present.ts";
import { parseQuery } from "./query.ts";
import type { Kind, Rows } from "./rows.ts";
import type { SearchFields } from "./search-fields.ts";
import { type Filter, select } from "./select.ts";
import { load } from "./store.ts";

type Range = { gt?: number; gte?: number; lt?: number; lte?: number };
export type ListInput = {
  limit?: number;
  starting_after?: string;
  ending_before?: string;
  created?: number | Range;
  expand?: string[];
};
type SearchInput = { query: string; limit?: number; page?: string; expand?: string[] };

const DEFAULT_LIMIT = 10;
const COUNTED_AT_ONCE = 500;

export function list<K extends Kind>(
  context: ToolContext,
  kind: K,
  input: ListInput,
  filter: Filter<Rows[K]>,
): ApiObject {
  const { limit = DEFAULT_LIMIT, starting_after, ending_before, created } = input;
  if (starting_after && ending_before) throw exclusive("ending_before", "starting_after");
  const render = renderer(context, kind, input.expand, "data.");
  let after: Position | undefined;
  if (starting_after) after = load(context, kind, starting_after, "starting_after");
  if (ending_before) after = load(context, kind, ending_before, "ending_before");

  const isOldestFirst = Boolean(ending_before);
  const where = { ...filter.where, created: typeof created === "number" ? { gte: created, lte: created } : created };
  const found = select(context, kind, { ...filter, where }, { after, limit: limit + 1, isOldestFirst });
  const data = found.slice(0, limit).map(render);
  if (isOldestFirst) data.reverse();
  return { object: "list", data, has_more: found.length > limit, url: `/v1/${kind}s` };
}

/** A list narrowed by arguments that each hold the id of another object, named after its kind. */
export function listBy<K extends Kind>(kind: K, owners: (Kind & keyof Rows[K])[]): ToolOperationHandler {
  return (input: ListInput & Partial<Record<Kind, string>>, context) => {
    const where: Record<string, string> = {};
    for (const owner of owners) {
      const id = input[owner];
      if (id !== undefined) where[owner] = load(context, owner, id, owner).id;
    }
    return list(context, kind, input, { where });
  };
}

/** `where` holds of every row that can be found. */
export function search(kind: Kind, fields: SearchFields, where: QueryWhere = {}): ToolOperationHandler<SearchInput> {
  return ({ query, limit = DEFAULT_LIMIT, page, expand = [] }, context) => {
    const { candidates, matches } = parseQuery(query, fields);
    const filter: Filter<Rows[Kind]> = { where, candidates, test: (row) => matches(present(kind, row)) };
    const paths = expand.filter((path) => path !== "total_count");
    const render = renderer(context, kind, paths, "data.");
    const after = page ? load(context, kind, page, "page") : undefined;

    const found = select(context, kind, filter, { after, limit: limit + 1 });
    const hasMore = found.length > limit;
    return {
      object: "search_result",
      data: found.slice(0, limit).map(render),
      has_more: hasMore,
      next_page: hasMore ? found[limit - 1]?.id : null,
      total_count: paths.length < expand.length ? count(context, kind, filter) : undefined,
      url: `/v1/${kind}s/search`,
    };
  };
}

function count(context: ToolContext, kind: Kind, filter: Filter<Rows[Kind]>): number {
  let total = 0;
  let after: Position | undefined;
  do {
    const rows = select(context, kind, filter, { after, limit: COUNTED_AT_ONCE });
    total += rows.length;
    after = rows[COUNTED_AT_ONCE - 1];
  } while (after);
  return total;
}
