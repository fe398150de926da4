import { getContext } from "/_firedrill/client.js";
import { live, messageOf } from "./api.js";
import { h, render, withCode } from "./dom.js";
import { icon } from "./icons.js";
import { offerText } from "./overlays.js";
import { dropTypedAhead, pauseWhile, setPausedElement } from "./pause.js";
import { currentRoute, link, onRoute } from "./route.js";
import { hasTypedText, typedText } from "./unsent.js";
import { button, emptyState, iconButton } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
/** @import { Route } from "./route.js" */

/**
 * Draws the frame of an app and keeps it current: `load` runs again after each change of the world or the route.
 * If it fails, a banner says why, above the last good view of this route.
 * @template Data
 * @param {object} app
 * @param {string} app.name
 * @param {IconName} app.icon
 * @param {(route: Route) => Promise<Data>} app.load
 * @param {(data: Data, route: Route) => { sidebar: Child, main: Child }} app.view
 * @param {(data: Data, route: Route) => void} [app.shown] Runs once the view is in the page.
 * @returns {() => Promise<void>} Refreshes.
 */
export function startApp({ name, icon: logo, load, view, shown }) {
  const nav = h("nav", { "aria-label": name });
  const main = h("main");
  const banner = h("div", { class: "notice danger banner", role: "alert", hidden: true });
  const actor = h("footer", null, "Synthetic data");
  const brand = h("header", { class: "brand" }, h("span", { class: "logo" }, icon(logo)), name, menuButton(nav));
  const sidebar = h("aside", { class: "sidebar" }, brand, nav, actor);
  document.body.prepend(h("div", { class: "shell" }, sidebar, h("div", { class: "content" }, banner, main)));

  const markNews = newsMarker(main);
  /** The address that the view was drawn for. @type {string | undefined} */
  let shownSearch;
  const refresh = live({
    async load() {
      const route = currentRoute();
      return { route, search: location.search, data: await load(route) };
    },
    show({ route, search, data }) {
      if (search !== location.search) return;
      const focused = document.activeElement;
      const unsent = shownSearch === search ? [...main.querySelectorAll("form")].filter(hasTypedText) : [];
      const parts = view(data, route);
      banner.hidden = true;
      render(nav, parts.sidebar);
      render(main, parts.main);
      // A view that reuses an element takes it out of the page, and its focus with it, before `render` can look.
      if (focused instanceof HTMLElement && focused.isConnected) focused.focus({ preventScroll: true });
      shownSearch = search;
      // A change to the world can take away what a form was for.
      for (const form of unsent) {
        if (!form.isConnected) offerText(typedText(form));
      }
      markNews();
      shown?.(data, route);
    },
    fail(error) {
      render(
        banner,
        icon("alert"),
        h("span", { class: "grow" }, withCode(messageOf(error))),
        button("Try again", { onclick: refresh }),
      );
      banner.hidden = false;
      if (shownSearch === location.search) return;
      // The view of another address would be acted on as if it were this one's.
      render(main, emptyState(logo, "Nothing could be loaded", "This page tries again when the world changes."));
      shownSearch = undefined;
      dropTypedAhead();
    },
  });
  setPausedElement(main);
  onRoute(() => pauseWhile(refresh()));
  // If this fails so does `load`, which reports it.
  getContext().then(({ actorId }) => actor.append(" · acting as ", h("b", null, actorId)), console.warn);
  return refresh;
}

/** Lights up each `data-item` that this page did not have before, so that an agent's work catches the eye. @param {Element} main */
function newsMarker(main) {
  let before = { search: "none", items: new Set() };
  return () => {
    const elements = [...main.querySelectorAll("[data-item]")];
    const itemOf = (/** @type {Element} */ element) => element.getAttribute("data-item");
    const isSamePage = before.search === location.search;
    for (const element of elements) element.classList.toggle("news", isSamePage && !before.items.has(itemOf(element)));
    before = { search: location.search, items: new Set(elements.map(itemOf)) };
  };
}

/** In a narrow window the sidebar folds away behind this button. @param {HTMLElement} nav */
function menuButton(nav) {
  const toggle = iconButton("menu", "Menu", {
    "aria-expanded": false,
    onclick: () => setOpen(toggle.ariaExpanded !== "true"),
  });
  const setOpen = (/** @type {boolean} */ open) => toggle.setAttribute("aria-expanded", String(open));
  nav.addEventListener(
    "click",
    ({ target }) => target instanceof Element && target.closest("button") && setOpen(false),
  );
  onRoute(() => setOpen(false));
  return toggle;
}

/**
 * A link for the sidebar.
 * @param {{ route: Route, label: string, icon: IconName, current: boolean, count?: number }} item
 */
export function navLink({ route, label, icon: name, current, count }) {
  const props = { class: "nav-link", "aria-current": current ? "page" : undefined };
  const counter = count ? h("span", { class: "count" }, count) : null;
  return link(route, props, icon(name), h("span", { class: "grow truncate" }, label), counter);
}
