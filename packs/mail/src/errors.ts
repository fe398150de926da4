import { ToolFailure } from "@firedrill-run/tool-sdk";

export function invalid(message: string): never {
  throw new ToolFailure({ code: "INVALID_ARGUMENT", message });
}

/** Refuses what Gmail would take, which makes a drill inconclusive. */
export function unmodelled(message: string): never {
  throw new ToolFailure({ code: "INVALID_ARGUMENT", message, details: { unmodelled: true } });
}

export function notFound(kind: string, id: string): never {
  throw new ToolFailure({ code: "NOT_FOUND", message: `There is no ${kind} with the id ${id}.` });
}

export function conflict(message: string): never {
  throw new ToolFailure({ code: "CONFLICT", message });
}
