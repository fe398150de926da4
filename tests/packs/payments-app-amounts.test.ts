import fc from "fast-check";
import { expect, test } from "vitest";
import { figure, money, parseAmount } from "../../packs/payments/app/amounts.js";

test.each([
  ["10", "usd", 1000],
  ["$10", "usd", 1000],
  [" 10.5 usd ", "usd", 1050],
  ["10,50", "usd", 1050],
  [".50", "usd", 50],
  ["1,000", "usd", 100_000],
  ["$1,000.50", "cad", 100_050],
  ["1.000,50 €", "eur", 100_050],
  ["1\u00a0000,50", "eur", 100_050],
  ["￥６，４００", "jpy", 6400],
  ["6400.00", "jpy", 6400],
])("%s in %s is %i", (text, currency, amount) => {
  expect(parseAmount(text, currency)).toBe(amount);
});

test.each([
  ["0", "usd", "above zero"],
  ["-$5", "usd", "above zero"],
  ["ten", "usd", "is no amount in USD"],
  [".", "usd", "is no amount"],
  ["1e3", "usd", "is no amount"],
  ["1.000", "usd", "at most 2 decimals"],
  ["0,500", "usd", "at most 2 decimals"],
  ["6.400", "jpy", "no decimals"],
  ["10.5", "jpy", "no decimals"],
  ["€10", "usd", "“€” does not stand for"],
  ["10k", "usd", "“k” does not stand for"],
  ["9".repeat(20), "usd", "too large"],
])("%s in %s is refused: %s", (text, currency, message) => {
  expect(() => parseAmount(text, currency)).toThrow(message);
});

test("whatever the app shows can be typed back", () => {
  const currencies = fc.constantFrom("usd", "eur", "gbp", "jpy", "cad", "aud", "chf", "inr", "sek", "brl");
  const property = fc.property(fc.integer({ min: 1, max: 99_999_999 }), currencies, (amount, currency) => {
    expect(parseAmount(money(amount, currency), currency)).toBe(amount);
    expect(parseAmount(figure(amount, currency), currency)).toBe(amount);
  });
  fc.assert(property, { seed: 1 });
});
