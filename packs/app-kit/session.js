// What the user has not sent yet, by name. It outlives a reload of the tab.

const PREFIX = "kit.unsent:";

/** Also holds what the browser would not store. @type {Map<string, any>} */
const entries = new Map();

withStorage((storage) => {
  for (const [key, text] of Object.entries(storage)) {
    if (key.startsWith(PREFIX)) entries.set(key.slice(PREFIX.length), JSON.parse(text));
  }
});

/** @template [Value=any] @param {string} name @returns {Value | undefined} */
export const recall = (name) => entries.get(name);

/** The names that start with `prefix`. @param {string} prefix */
export const remembered = (prefix) => [...entries.keys()].filter((name) => name.startsWith(prefix));

/** @param {string} name @param {object} value Plain JSON. */
export function remember(name, value) {
  forget(name);
  entries.set(name, value);
  withStorage((storage) => storage.setItem(PREFIX + name, JSON.stringify(value)));
}

/** @param {string} name */
export function forget(name) {
  entries.delete(name);
  withStorage((storage) => storage.removeItem(PREFIX + name));
}

/** Storage may be blocked or full. The question before leaving the page then has to do. @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(sessionStorage);
  } catch (error) {
    console.warn(error);
  }
}
