import { h } from "/kit/dom.js";
import { startApp } from "/kit/shell.js";
import { button } from "/kit/widgets.js";
import { markRead } from "./actions.js";
import { compose, reopenComposer } from "./composer.js";
import { countedLink, countText, labelLinks } from "./labels.js";
import { listPane } from "./list.js";
import { FOLDERS, loadMailbox, placeOf } from "./mailbox.js";
import { readingPane, scrollToNews } from "./reading.js";
import { listenForShortcuts } from "./shortcuts.js";

/** @import { Route } from "/kit/route.js" */
/** @import { Mailbox } from "./mailbox.js" */

/** @type {string | undefined} */
let openThreadId;

startApp({
  name: "Mail",
  icon: "mail",
  load: loadMailbox,
  view: (mailbox, route) => ({
    sidebar: sidebar(mailbox, route),
    main: h(
      "div",
      { class: route.thread ? "panes reading" : "panes" },
      listPane(mailbox, route),
      readingPane(mailbox, route),
    ),
  }),
  shown({ labels, thread }, route) {
    const unread = countText(
      labels.find(({ id }) => id === "INBOX"),
      "threadsUnread",
    );
    document.title = unread ? `Mail (${unread})` : "Mail";
    // Only opening counts as reading, so a tab that is left open never changes the world by itself.
    if (thread && thread.id !== openThreadId) {
      markRead(thread);
      scrollToNews(thread);
    }
    openThreadId = route.thread;
  },
});
listenForShortcuts();
reopenComposer();

/** @param {Mailbox} mailbox @param {Route} route */
function sidebar({ labels }, route) {
  const folders = FOLDERS.map(({ id, name, icon, count }) => {
    const label = labels.find((one) => one.id === id);
    return countedLink({ route: { in: id }, label: name, icon, current: id === placeOf(route) }, label, count);
  });
  const props = { class: "button primary compose", "aria-keyshortcuts": "c", onclick: () => compose() };
  return [button("Compose", { icon: "edit", ...props }), ...folders, ...labelLinks(labels, route)];
}
