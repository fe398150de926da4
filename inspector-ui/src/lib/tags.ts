import type { Operation } from "../host/api";

export function tagsOf(operations: Operation[]): string[] {
  return [...new Set(operations.flatMap(({ tags = [] }) => tags))].sort((a, b) => a.localeCompare(b));
}

/** With none wanted, every operation has. */
export function hasAnyTag({ tags = [] }: Operation, wanted: string[] = []): boolean {
  return wanted.length === 0 || tags.some((tag) => wanted.includes(tag));
}
