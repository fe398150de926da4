import { type ToolContext, ToolFailure } from "@firedrill-run/tool-sdk";

export interface Address {
  address1: string;
  address2: string;
  city: string;
  state: string;
  country: string;
  zip: string;
}

export interface Item {
  item_id: string;
  options: Record<string, string>;
  price: number;
}

export interface Variant extends Item {
  available: boolean;
}

export interface OrderItem extends Item {
  product_id: string;
}

export interface Product {
  name: string;
  variants: Record<string, Variant>;
}

export type PaymentMethod = { source: "gift_card"; balance: number } | { source: "credit_card" | "paypal" };

export interface User {
  user_id: string;
  address: Address;
  payment_methods: Record<string, PaymentMethod>;
}

export interface Transaction {
  transaction_type: "payment" | "refund";
  amount: number;
  payment_method_id: string;
}

export interface Order {
  order_id: string;
  user_id: string;
  address: Address;
  items: OrderItem[];
  status: string;
  payment_history: Transaction[];
  cancel_reason: string | null;
  exchange_items: string[] | null;
  exchange_new_items: string[] | null;
  exchange_payment_method_id: string | null;
  exchange_price_difference: number | null;
  return_items: string[] | null;
  return_payment_method_id: string | null;
}

export function notFound(message: string): never {
  throw new ToolFailure({ code: "NOT_FOUND", message });
}

export function notAllowed(message: string): never {
  throw new ToolFailure({ code: "NOT_ALLOWED", message });
}

/** The key is the agent's text, so `constructor` must find nothing. */
export function entry<Value>(map: Record<string, Value>, key: string): Value | undefined {
  return Object.hasOwn(map, key) ? map[key] : undefined;
}

export function getProduct(context: ToolContext, id: string): Product {
  return context.state.get<Product>("products", id) ?? notFound(`No product has the id ${id}.`);
}

export function getUser(context: ToolContext, id: string): User {
  return context.state.get<User>("users", id) ?? notFound(`No user has the id ${id}.`);
}

export function getOrder(context: ToolContext, id: string): Order {
  return context.state.get<Order>("orders", id) ?? notFound(`No order has the id ${id}.`);
}
