import { h } from "./dom.js";

// The fragment carries the app's credential, so the place in the app lives in the query.
/** @typedef {Record<string, string | undefined>} Route */

/** @returns {Route} */
export function currentRoute() {
  return routeOf(location.search);
}

/** @param {string} query @returns {Route} */
export function routeOf(query) {
  return Object.fromEntries(new URLSearchParams(query));
}

/** @param {Route} route */
export function queryOf(route) {
  return String(new URLSearchParams(Object.entries(route).flatMap(([name, value]) => (value ? [[name, value]] : []))));
}

/** @param {Route} route @returns {string} */
function hrefOf(route) {
  const query = queryOf(route);
  return query ? `${location.pathname}?${query}` : location.pathname;
}

/** @param {Route} route @param {{ replace?: boolean }} [options] */
export function navigate(route, { replace = false } = {}) {
  const href = hrefOf(route);
  const isHere = href === location.pathname + location.search;
  history[replace || isHere ? "replaceState" : "pushState"](null, "", href);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Calls `listener` after `navigate`, Back and Forward. @param {() => unknown} listener */
export function onRoute(listener) {
  addEventListener("popstate", () => listener());
}

/**
 * @param {Route} route
 * @param {import("./dom.js").Props | null} props
 * @param {...import("./dom.js").Child} children
 */
export function link(route, props, ...children) {
  const href = hrefOf(route);
  const anchor = h("a", { href, key: href, ...props }, ...children);
  anchor.addEventListener("click", (event) => {
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (opensElsewhere) return;
    event.preventDefault();
    navigate(route);
  });
  return anchor;
}
