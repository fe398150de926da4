import { getContext, invoke, onChange } from "/_firedrill/client.js";

/** @typedef {{ id: number, title: string, done: boolean }} Item */

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const titleInput = /** @type {HTMLInputElement} */ (byId("title"));

/**
 * The value of a call. Any other outcome is thrown.
 * @param {string} operationId
 * @param {object} [input]
 * @param {string} [idempotencyKey]
 */
async function call(operationId, input, idempotencyKey) {
  const { outcome } = await invoke(operationId, input, { idempotencyKey });
  if (outcome.status !== "ok") throw new Error(outcome.error.message);
  return outcome.value;
}

/** @param {Error} error */
function showProblem(error) {
  // A message puts names in backticks.
  const pieces = error.message.split(/`([^`]+)`/).map((piece, at) => {
    return at % 2 === 0 ? piece : Object.assign(document.createElement("code"), { textContent: piece });
  });
  byId("problem").replaceChildren(...pieces);
}

/** @param {() => Promise<unknown>} action */
function attempt(action) {
  byId("problem").textContent = "";
  return action().catch(showProblem);
}

async function refresh() {
  const { items } = await call("items.list");
  const focusedId = document.activeElement?.id;
  byId("items").replaceChildren(...items.map(row));
  byId("empty").hidden = items.length > 0;
  if (focusedId) byId(focusedId)?.focus();
}

/** @param {Item} item */
function row({ id, title, done }) {
  const checkbox = Object.assign(document.createElement("input"), {
    id: `item-${id}`,
    type: "checkbox",
    checked: done,
  });
  checkbox.addEventListener("change", () =>
    attempt(() => call("items.update", { id, done: checkbox.checked }, crypto.randomUUID()).finally(refresh)),
  );
  const label = document.createElement("label");
  label.append(checkbox, title);
  const entry = document.createElement("li");
  entry.append(label);
  return entry;
}

// One key for each new title, so that pressing Add again after a lost reply cannot add the item twice.
let addKey = crypto.randomUUID();
titleInput.addEventListener("input", () => {
  addKey = crypto.randomUUID();
});

byId("add").addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(async () => {
    const title = titleInput.value;
    await call("items.create", { title }, addKey);
    // What was typed while the call ran stays.
    if (titleInput.value.startsWith(title)) titleInput.value = titleInput.value.slice(title.length);
  });
});

addEventListener("beforeunload", (event) => {
  if (titleInput.value) event.preventDefault();
});

await attempt(async () => {
  byId("actor").textContent = `Acting as ${(await getContext()).actorId}`;
  await refresh();
});
// A change must not clear a problem: a failed call may have changed rows all the same.
onChange(() => refresh().catch(showProblem), showProblem);
