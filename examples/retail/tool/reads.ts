import type { QueryWhere, ToolContext } from "@firedrill-run/tool-sdk";
import { entry, getOrder, getProduct, getUser, notFound, type Product } from "./rows.ts";

// A query takes only so many words.
const MAX_ITEM_ID_LENGTH = 100;

function findUserId(context: ToolContext, where: QueryWhere): string | undefined {
  return context.state.query("users", { where, limit: 1 }).rows[0]?.rowId;
}

export const reads = {
  find_user_id_by_email({ email }: { email: string }, context: ToolContext) {
    return findUserId(context, { "lower(email)": email.toLowerCase() }) ?? notFound("No user has that email address.");
  },

  find_user_id_by_name_zip(input: { first_name: string; last_name: string; zip: string }, context: ToolContext) {
    const where = {
      "address.zip": input.zip,
      "lower(name.last_name)": input.last_name.toLowerCase(),
      "lower(name.first_name)": input.first_name.toLowerCase(),
    };
    return findUserId(context, where) ?? notFound("No user has that name and zip code.");
  },

  get_user_details: ({ user_id }: { user_id: string }, context: ToolContext) => getUser(context, user_id),

  get_order_details: ({ order_id }: { order_id: string }, context: ToolContext) => getOrder(context, order_id),

  get_product_details: ({ product_id }: { product_id: string }, context: ToolContext) =>
    getProduct(context, product_id),

  get_item_details({ item_id }: { item_id: string }, context: ToolContext) {
    if (item_id.length > MAX_ITEM_ID_LENGTH) notFound("No item has so long an id.");
    // Item ids are keys of a map, which only the index of words reaches.
    const { rows } = context.state.query<Product>("products", { search: item_id });
    for (const { value } of rows) {
      const variant = entry(value.variants, item_id);
      if (variant) return variant;
    }
    return notFound(`No item has the id ${item_id}.`);
  },

  list_all_product_types(_input: object, context: ToolContext) {
    const products = context.state.scan<Product>("products", { limit: 10_000 });
    return Object.fromEntries(products.map(({ rowId, value }) => [value.name, rowId]));
  },
};
