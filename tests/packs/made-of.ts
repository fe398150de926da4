import fc from "fast-check";

/** Text built mostly from a grammar's own pieces, since random text rarely gets past a parser's first step. */
export const madeOf = (pieces: string[], maxLength = 14) =>
  fc.string({
    unit: fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...pieces) }, fc.string({ unit: "binary", maxLength: 2 })),
    maxLength,
    size: "max",
  });
