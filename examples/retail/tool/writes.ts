// ../shop.py states these rules again, to work out the rows that each drill expects. Change the two together.

import type { ToolContext } from "@firedrill-run/tool-sdk";
import { addToBalance, checkCanPay, getPaymentMethod, roundToCents } from "./money.ts";
import {
  type Address,
  entry,
  getOrder,
  getProduct,
  getUser,
  notAllowed,
  notFound,
  type Order,
  type OrderItem,
  type Variant,
} from "./rows.ts";

const CANCEL_REASONS = ["no longer needed", "ordered by mistake"];

interface PaymentInput {
  order_id: string;
  payment_method_id: string;
}

interface ReturnInput extends PaymentInput {
  item_ids: string[];
}

interface ReplaceInput extends ReturnInput {
  new_item_ids: string[];
}

interface Replacement {
  item: OrderItem;
  variant: Variant;
}

function getOrderWithStatus(context: ToolContext, id: string, status: string): Order {
  const order = getOrder(context, id);
  if (order.status !== status) notAllowed(`The order's status is "${order.status}", and this needs "${status}".`);
  return order;
}

function save(context: ToolContext, order: Order): Order {
  context.state.put("orders", order.order_id, order);
  return order;
}

function addressIn({ address1, address2, city, state, country, zip }: Address): Address {
  return { address1, address2, city, state, country, zip };
}

/** An id that is named twice needs two such items. */
function pickItems(order: Order, ids: string[]): OrderItem[] {
  const picked: OrderItem[] = [];
  for (const id of ids) {
    const item = order.items.find((candidate) => candidate.item_id === id && !picked.includes(candidate));
    picked.push(item ?? notFound(`The order does not hold item ${id}, or not that many of it.`));
  }
  return picked;
}

function pickReplacements(context: ToolContext, order: Order, input: ReplaceInput): Replacement[] {
  if (input.item_ids.length !== input.new_item_ids.length) {
    notAllowed("item_ids and new_item_ids must be equally long.");
  }
  return pickItems(order, input.item_ids).map((item, index) => {
    const id = input.new_item_ids[index] as string;
    if (id === item.item_id) notAllowed(`Item ${id} cannot replace itself.`);
    const variant = entry(getProduct(context, item.product_id).variants, id);
    if (!variant) notFound(`Item ${id} is not a variant of product ${item.product_id}.`);
    if (!variant.available) notAllowed(`Item ${id} is not available.`);
    return { item, variant };
  });
}

function priceDifference(replacements: Replacement[]): number {
  return replacements.reduce((sum, { item, variant }) => sum + (variant.price - item.price), 0);
}

export const writes = {
  cancel_pending_order({ order_id, reason }: { order_id: string; reason: string }, context: ToolContext) {
    const order = getOrderWithStatus(context, order_id, "pending");
    if (!CANCEL_REASONS.includes(reason)) notAllowed(`The reason must be "${CANCEL_REASONS.join('" or "')}".`);
    const user = getUser(context, order.user_id);
    // As the benchmark does, this refunds every transaction, even one that was itself a refund.
    for (const { amount, payment_method_id } of [...order.payment_history]) {
      order.payment_history.push({ transaction_type: "refund", amount, payment_method_id });
      addToBalance(context, user, payment_method_id, amount);
    }
    order.status = "cancelled";
    order.cancel_reason = reason;
    return save(context, order);
  },

  modify_pending_order_address(input: Address & { order_id: string }, context: ToolContext) {
    const order = getOrderWithStatus(context, input.order_id, "pending");
    order.address = addressIn(input);
    return save(context, order);
  },

  modify_pending_order_items(input: ReplaceInput, context: ToolContext) {
    const order = getOrderWithStatus(context, input.order_id, "pending");
    const replacements = pickReplacements(context, order, input);
    const user = getUser(context, order.user_id);
    // The benchmark leaves this amount unrounded.
    const difference = priceDifference(replacements);
    checkCanPay(getPaymentMethod(user, input.payment_method_id), difference);
    addToBalance(context, user, input.payment_method_id, -difference);
    order.payment_history.push({
      transaction_type: difference > 0 ? "payment" : "refund",
      amount: Math.abs(difference),
      payment_method_id: input.payment_method_id,
    });
    for (const { item, variant } of replacements) {
      // The benchmark gives every new item the last one's price and options, and its expected rows depend on that.
      const last = (replacements.at(-1) as Replacement).variant;
      item.item_id = variant.item_id;
      item.price = last.price;
      item.options = last.options;
    }
    order.status = "pending (item modified)";
    return save(context, order);
  },

  modify_pending_order_payment({ order_id, payment_method_id }: PaymentInput, context: ToolContext) {
    const order = getOrderWithStatus(context, order_id, "pending");
    const user = getUser(context, order.user_id);
    const method = getPaymentMethod(user, payment_method_id);
    const [paid, ...later] = order.payment_history;
    if (!paid || later.length > 0) notAllowed("Only an order with exactly one payment can move to another method.");
    if (paid.payment_method_id === payment_method_id) notAllowed("The order was paid with that method.");
    checkCanPay(method, paid.amount);
    addToBalance(context, user, payment_method_id, -paid.amount);
    addToBalance(context, user, paid.payment_method_id, paid.amount);
    order.payment_history.push(
      { transaction_type: "payment", amount: paid.amount, payment_method_id },
      { transaction_type: "refund", amount: paid.amount, payment_method_id: paid.payment_method_id },
    );
    return save(context, order);
  },

  return_delivered_order_items({ order_id, item_ids, payment_method_id }: ReturnInput, context: ToolContext) {
    const order = getOrderWithStatus(context, order_id, "delivered");
    const method = getPaymentMethod(getUser(context, order.user_id), payment_method_id);
    if (method.source !== "gift_card" && payment_method_id !== order.payment_history[0]?.payment_method_id) {
      notAllowed("A refund goes to the method that paid, or to a gift card.");
    }
    const items = pickItems(order, item_ids);
    order.status = "return requested";
    order.return_items = items.map((item) => item.item_id).sort();
    order.return_payment_method_id = payment_method_id;
    return save(context, order);
  },

  exchange_delivered_order_items(input: ReplaceInput, context: ToolContext) {
    const order = getOrderWithStatus(context, input.order_id, "delivered");
    const difference = roundToCents(priceDifference(pickReplacements(context, order, input)));
    // No money moves yet, but a gift card must be able to pay.
    checkCanPay(getPaymentMethod(getUser(context, order.user_id), input.payment_method_id), difference);
    order.status = "exchange requested";
    order.exchange_items = input.item_ids.toSorted();
    order.exchange_new_items = input.new_item_ids.toSorted();
    order.exchange_payment_method_id = input.payment_method_id;
    order.exchange_price_difference = difference;
    return save(context, order);
  },

  modify_user_address(input: Address & { user_id: string }, context: ToolContext) {
    const user = getUser(context, input.user_id);
    user.address = addressIn(input);
    context.state.put("users", input.user_id, user);
    return user;
  },
};
