import type { ToolContext } from "@firedrill-run/tool-sdk";
import { entry, notAllowed, notFound, type PaymentMethod, type User } from "./rows.ts";

/** As Python's `round(amount, 2)`: by the number's exact value, with a tie going to the even cent. */
export function roundToCents(amount: number): number {
  // Only an odd number of eighths lies exactly between two cents, and `toFixed` rounds those away from zero.
  const isTie = Math.abs((amount * 8) % 2) === 1;
  return isTie ? (Math.round(amount * 50) * 2) / 100 : Number(amount.toFixed(2));
}

export function getPaymentMethod(user: User, id: string): PaymentMethod {
  return entry(user.payment_methods, id) ?? notFound(`The user has no payment method with the id ${id}.`);
}

export function checkCanPay(method: PaymentMethod, amount: number): void {
  if (method.source === "gift_card" && method.balance < amount) {
    notAllowed(`The gift card holds ${method.balance}, and ${roundToCents(amount)} is due.`);
  }
}

/** Only a gift card has a balance, so for other methods this does nothing. */
export function addToBalance(context: ToolContext, user: User, methodId: string, amount: number): void {
  const method = getPaymentMethod(user, methodId);
  if (method.source !== "gift_card") return;
  method.balance = roundToCents(method.balance + amount);
  context.state.put("users", user.user_id, user);
}
