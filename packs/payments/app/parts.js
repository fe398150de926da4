// Pieces of page that every section uses.

import { call } from "/kit/api.js";
import { h } from "/kit/dom.js";
import { formatDateTime } from "/kit/format.js";
import { icon } from "/kit/icons.js";
import { link } from "/kit/route.js";
import { avatar } from "/kit/widgets.js";
import { customerName, isQuery } from "./objects.js";

/** @import { Child } from "/kit/dom.js" */
/** @import { Route } from "/kit/route.js" */
/** @import { Customer, List, Metadata } from "./objects.js" */

export const PAGE_SIZE = 25;

/**
 * The page of a list that the route asks for. Its `q` is plain words, or a query in the Tool's language.
 * @param {string} resource
 * @param {Route} route
 * @param {{ query?: string, expand?: string[], type?: string }} [options]
 */
export function loadPage(resource, { q, after }, { query = q && isQuery(q) ? q : undefined, ...options } = {}) {
  return query
    ? call(`${resource}.search`, { ...options, limit: PAGE_SIZE, query, page: after })
    : call(`${resource}.list`, { ...options, limit: PAGE_SIZE, starting_after: after, matching: q });
}

/**
 * The first cell of a row links to `routeOf` it, and that link covers the whole row.
 * @template {{ id: string }} Item
 * @param {string} label
 * @param {Item[]} items
 * @param {Record<string, (item: Item) => Child>} columns By heading.
 * @param {(item: Item) => Route} routeOf
 */
export function table(label, items, columns, routeOf) {
  const headings = Object.keys(columns).map((heading) => h("th", { scope: "col" }, heading));
  const rows = items.map((item, position) => {
    const [first, ...others] = Object.values(columns).map((cell) => cell(item));
    const opener = link(routeOf(item), { class: "row-link", key: `${label}:${position}` }, first);
    return h(
      "tr",
      { "data-item": item.id },
      [opener, ...others].map((content) => h("td", null, content)),
    );
  });
  return h(
    "table",
    { class: "table", "aria-label": label },
    h("thead", null, h("tr", null, headings)),
    h("tbody", null, rows),
  );
}

/** The scrolling part of a list. @param {Route} route @param {List<{ id: string }>} list @param {Child} content */
export function paged(route, { data, has_more }, content) {
  const newest = route.after && link({ ...route, after: undefined }, { class: "button" }, "Back to newest");
  const older =
    has_more && link({ ...route, after: data.at(-1)?.id }, { class: "button" }, "Older", icon("chevron-right"));
  const pager = (newest || older) && h("nav", { class: "row end pager", "aria-label": "Pages" }, newest, older);
  return h("div", { class: "scroll listing", key: `list:${location.search}` }, content, pager);
}

/** @param {string} label @param {Route} route @param {Record<string, string | undefined>} choices By label. */
export function tabs(label, route, choices) {
  const links = Object.entries(choices).map(([name, show]) =>
    link(
      { view: route.view, show },
      { key: `tab:${name}`, "aria-current": route.show === show && !route.q ? "true" : undefined },
      name,
    ),
  );
  return h("nav", { class: "tabs filters", "aria-label": label }, links);
}

/**
 * The frame of a page about one object.
 * @param {{ back: [label: string, route: Route], id: string, actions?: Child }} frame
 * @param {...Child} content
 */
export function detailPage({ back: [label, route], id, actions }, ...content) {
  const trail = h(
    "nav",
    { class: "row grow trail", "aria-label": "Breadcrumb" },
    link(route, { key: "back" }, label),
    icon("chevron-right"),
    h("span", { class: "mono muted truncate" }, id),
  );
  return [
    h("header", { class: "toolbar" }, trail, actions),
    h("div", { class: "scroll", key: `page:${id}` }, h("div", { class: "page stack detail" }, ...content)),
  ];
}

/** @param {string} title @param {Child} content @param {Child} [action] */
export function section(title, content, action) {
  return h(
    "section",
    { "aria-label": title },
    h("header", { class: "row" }, h("h2", { class: "grow" }, title), action),
    content,
  );
}

/** Leaves out what has no value. @param {Record<string, Child>} values By name. */
export function facts(values) {
  const known = Object.entries(values).filter(([, value]) => value);
  return h(
    "dl",
    { class: "facts" },
    known.map(([name, value]) => [h("dt", null, name), h("dd", { class: "prose" }, value)]),
  );
}

/** @param {Metadata} metadata */
export function metadataSection(metadata) {
  return Object.keys(metadata).length > 0 && section("Metadata", facts(metadata));
}

/** @param {Customer | null} customer */
export function customerLabel(customer) {
  if (!customer || customer.deleted) return muted(customer ? customerName(customer) : "Guest");
  const name = customerName(customer);
  return h("span", { class: "row" }, avatar(name, { small: true }), h("span", { class: "truncate" }, name));
}

/** @param {number} seconds */
export function time(seconds, format = formatDateTime) {
  const ms = seconds * 1000;
  const exact = new Date(ms).toISOString();
  return h("time", { class: "muted numeric", datetime: exact, title: exact }, format(ms));
}

/** @param {Child} content */
export const muted = (content) => h("span", { class: "muted" }, content);

/** @param {string} id */
export const mono = (id) => h("span", { class: "mono" }, id);

/** A cell of free text, cut to one line. @param {string | null | undefined} text */
export const oneLine = (text) => (text ? h("div", { class: "truncate", title: text }, text) : muted("—"));

/** @param {string} name @param {[value: string, label: string][]} options @param {string} [value] */
export function select(name, options, value) {
  return h(
    "select",
    { name, value },
    options.map(([option, label]) => h("option", { value: option }, label)),
  );
}
