import { ToolFailure } from "@firedrill-run/tool-sdk";
import { roundToCents } from "./money.ts";

// Far more than any sum of prices needs. It bounds how deep the parser can go.
const MAX_TOKENS = 1000;

function invalid(message: string): never {
  throw new ToolFailure({ code: "INVALID_EXPRESSION", message });
}

/** Reads tokens from left to right, with one method for each level of precedence. */
class Parser {
  private readonly tokens: string[];
  private position = 0;

  constructor(tokens: string[]) {
    this.tokens = tokens;
  }

  whole(): number {
    const value = this.sum();
    if (this.position < this.tokens.length) this.unexpected();
    return value;
  }

  private sum(): number {
    let value = this.product();
    for (;;) {
      if (this.take("+")) value += this.product();
      else if (this.take("-")) value -= this.product();
      else return value;
    }
  }

  private product(): number {
    let value = this.factor();
    for (;;) {
      if (this.take("*")) value *= this.factor();
      else if (this.take("/")) value /= this.divisor();
      else return value;
    }
  }

  private divisor(): number {
    const value = this.factor();
    return value === 0 ? invalid("The expression divides by zero.") : value;
  }

  private factor(): number {
    if (this.take("+")) return this.factor();
    if (this.take("-")) return -this.factor();
    if (this.take("(")) {
      const value = this.sum();
      return this.take(")") ? value : this.unexpected();
    }
    const value = Number(this.tokens[this.position]);
    if (Number.isNaN(value)) this.unexpected();
    this.position += 1;
    return value;
  }

  private take(token: string): boolean {
    if (this.tokens[this.position] !== token) return false;
    this.position += 1;
    return true;
  }

  private unexpected(): never {
    const token = this.tokens[this.position];
    if (token === undefined) invalid("The expression ends too early.");
    invalid(`Did not expect "${token}". Use numbers, + - * / and parentheses.`);
  }
}

export function calculate(expression: string): string {
  const tokens = expression.match(/[\d.]+|\S/gu) ?? [];
  if (tokens.length > MAX_TOKENS) invalid(`The expression has more than ${MAX_TOKENS} numbers and signs.`);
  const value = new Parser(tokens).whole();
  if (!Number.isFinite(value)) invalid("The result is too large.");
  return String(roundToCents(value));
}
