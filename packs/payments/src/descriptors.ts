// The text on a card holder's statement.

import { invalid } from "./errors.ts";

export type Descriptors = { statement_descriptor?: string | null; statement_descriptor_suffix?: string | null };

export function checkDescriptors(input: Descriptors): void {
  for (const param of ["statement_descriptor", "statement_descriptor_suffix"] as const) {
    const text = input[param];
    if (text && (/[<>\\'"*]/.test(text) || !/\p{sc=Latin}/u.test(text))) {
      throw invalid(`The ${param} needs a Latin letter, and cannot contain any of < > \\ ' " *.`, { param });
    }
  }
}

/** Where a card charge takes a whole descriptor at all, it serves as the suffix if there is no other. */
export function suffixOf(input: Descriptors, stored?: string): string | undefined {
  return input.statement_descriptor_suffix || stored || input.statement_descriptor || undefined;
}
