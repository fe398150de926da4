import type { ToolContext } from "@firedrill-run/tool-sdk";
import { checkLabelsExist, SPAM_AND_TRASH } from "../labelling.ts";
import type { Paging } from "../paging.ts";
import { allOf, anyOf, type Filter, labelled, not } from "./filters.ts";
import { parseQuery, type Query } from "./syntax.ts";
import { termFilter } from "./terms.ts";

export interface Search extends Paging {
  q?: string;
  labelIds?: string[];
  includeSpamTrash?: boolean;
}

/** Spam and trash are left out unless the search names them. */
export function filterOf(context: ToolContext, { q = "", labelIds = [], includeSpamTrash }: Search): Filter {
  checkLabelsExist(context, labelIds);
  const query = parseQuery(q);
  const filters = labelIds.map((id) => labelled(id));
  const everywhere = includeSpamTrash || labelIds.some((id) => SPAM_AND_TRASH.includes(id)) || namesSpamOrTrash(query);
  if (!everywhere) filters.push(not(labelled(...SPAM_AND_TRASH)));
  return allOf([...filters, compile(context, query)]);
}

function namesSpamOrTrash(query: Query): boolean {
  if (query.kind === "term") return /^(in|label|is):(spam|trash|anywhere)$/i.test(`${query.operator}:${query.text}`);
  return query.kind !== "not" && query.of.some(namesSpamOrTrash);
}

function compile(context: ToolContext, query: Query): Filter {
  if (query.kind === "term") return termFilter(context, query.operator, query.text);
  if (query.kind === "not") return not(compile(context, query.of));
  const parts = query.of.map((part) => compile(context, part));
  return query.kind === "all" ? allOf(parts) : anyOf(parts);
}
