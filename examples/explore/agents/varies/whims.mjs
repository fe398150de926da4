// Stands in for a model, which words things differently each time, and does them in any order.

import { randomInt } from "node:crypto";

/** @param {string[]} choices */
const anyOf = (...choices) => choices[randomInt(choices.length)];

export function news() {
  const opening = anyOf("Good news:", "Update:", "Just so you know,", "Quick note:");
  const fact = anyOf("the padded mailers are here", "we now pack single bags in padded mailers", "new mailers are in");
  return `${opening} ${fact}${anyOf(".", "!", ", so no more split bags.")}`;
}

export const signOff = () => anyOf("All done.", "Everyone has been told.", "I passed the news on in both places.");

/** @template T @param {T} first @param {T} second */
export const inAnyOrder = (first, second) => (randomInt(2) === 0 ? [first, second] : [second, first]);
