/** Tells this load of the page from every other. `randomUUID` is missing on an origin that is not secure. */
export const PAGE_ID = [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");

let lastId = 0;

/** It starts with `PAGE_ID`. */
export function uniqueId(): string {
  return `${PAGE_ID}-${++lastId}`;
}
