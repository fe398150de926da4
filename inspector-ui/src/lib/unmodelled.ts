import type { CallError, Manifest } from "../host/api";
import { field } from "./json";

/** The real service might have gone on where the fake stopped. */
export function isUnmodelledError(error: CallError | undefined): boolean {
  return field(error?.details, "unmodelled") === true;
}

export function countUnmodelled({ operations }: Manifest): number {
  return operations.filter(({ unmodelled }) => unmodelled !== undefined).length;
}
