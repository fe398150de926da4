import { call, createAction } from "/kit/api.js";
import { h } from "/kit/dom.js";
import { plural } from "/kit/format.js";
import { icon } from "/kit/icons.js";
import { menu, perform } from "/kit/overlays.js";
import { link } from "/kit/route.js";
import { badge, button, dot, form, iconButton } from "/kit/widgets.js";
import { canManage, inIssue, inRepo, listAll } from "./data.js";
import { editIssue } from "./editing.js";
import { viewOf } from "./list.js";
import { face, labelChip, menuOf, statusBadge, when } from "./parts.js";
import { timeline } from "./timeline.js";

/** @import { MenuItem } from "/kit/overlays.js" */
/** @import { Route } from "/kit/route.js" */
/** @import { Issue, IssueEvent, Label, Post, Repo, User } from "./data.js" */

const REASONS = {
  completed: "Close as completed",
  not_planned: "Close as not planned",
  duplicate: "Close as duplicate",
};

/** @param {Repo} repo @param {number} number @param {Route} list The list that the issue was opened from. */
export async function issuePage(repo, number, list) {
  const target = { ...inRepo(repo.full_name), issue_number: number };
  /** @type {[User, Issue, (Post | IssueEvent)[]]} */
  const [me, issue, entries] = await Promise.all([
    call("users.me"),
    call("issues.get", target),
    listAll("events.list", { ...target, with_comments: true }),
  ]);
  const canEdit = (/** @type {Post} */ { user }) => canManage(repo) || (!repo.archived && user.login === me.login);
  return [
    h(
      "header",
      { class: "toolbar" },
      link(
        list,
        { class: "row crumb" },
        icon("back"),
        h("span", { class: "truncate" }, list.repo ?? viewOf(list).label),
      ),
      h("span", { class: "grow" }),
      canEdit(issue) && [button("Edit issue", { icon: "edit", onclick: () => editIssue(issue) }), stateButton(issue)],
    ),
    h(
      "div",
      { class: "scroll", key: `issue:${issue.id}` },
      h(
        "div",
        { class: "page issue" },
        heading(issue),
        h("div", { class: "stack" }, timeline(issue, entries, canEdit), commentForm(repo, issue)),
        details(issue, canManage(repo)),
      ),
    ),
  ];
}

/** @param {Issue} issue */
const heading = (issue) =>
  h(
    "header",
    null,
    h("h1", null, issue.title, " ", h("span", { class: "muted" }, `#${issue.number}`)),
    h(
      "p",
      { class: "row wrap muted" },
      statusBadge(issue),
      issue.locked && badge([icon("lock"), "Locked"], "warning"),
      h(
        "span",
        null,
        `${issue.user.login} opened on `,
        when(issue.created_at),
        ` · ${plural(issue.comments, "comment")}`,
      ),
    ),
  );

/** @param {Issue} issue */
function stateButton(issue) {
  const update = (/** @type {object} */ change) => perform("issues.update", { ...inIssue(issue), ...change });
  if (issue.state === "closed") {
    return button("Reopen issue", { key: "state", icon: "undo", onclick: () => update({ state: "open" }) });
  }
  const reasons = Object.entries(REASONS).map(([state_reason, label]) => ({
    label,
    run: () => update({ state: "closed", state_reason }),
  }));
  return button("Close issue", {
    key: "state",
    icon: "check-circle",
    "aria-haspopup": "menu",
    onclick: (event) => menu(event, "Close issue", reasons),
  });
}

/** @param {Repo} repo @param {Issue} issue */
function commentForm(repo, issue) {
  if (repo.archived) return h("p", { class: "notice" }, icon("archive"), "This repository is archived and read-only.");
  if (issue.locked && !repo.permissions.push) {
    return h("p", { class: "notice" }, icon("lock"), "This issue is locked. Only collaborators can comment.");
  }
  // After a reset, another issue can have this number.
  const key = `comment:${issue.repository}#${issue.number}:${issue.user.login}:${issue.created_at}`;
  const action = createAction(key);
  return form(
    {
      key,
      class: "stack new-comment",
      submit: ({ body }) => action("comments.create", { ...inIssue(issue), body }),
    },
    h("textarea", {
      name: "body",
      rows: 4,
      required: true,
      "aria-label": "Add a comment",
      placeholder: "Add a comment",
    }),
    h(
      "div",
      { class: "row" },
      h("small", { class: "grow muted" }, "Markdown is supported."),
      button("Comment", { type: "submit", variant: "primary" }),
    ),
  );
}

/** @param {Issue} issue @param {boolean} editable */
function details(issue, editable) {
  const target = inIssue(issue);
  /** @param {User} user */
  const assigneeChoice = (user) => {
    const { login } = user;
    const checked = issue.assignees.some((assignee) => assignee.login === login);
    const run = () => perform(checked ? "assignees.remove" : "assignees.add", { ...target, assignees: [login] });
    return { label: login, mark: face(user), checked, run };
  };
  /** @param {Label} label */
  const labelChoice = ({ name, color }) => {
    const checked = issue.labels.some((label) => label.name === name);
    const run = () =>
      checked ? perform("labels.remove", { ...target, name }) : perform("labels.add", { ...target, labels: [name] });
    return { label: name, mark: dot(`#${color}`), checked, run };
  };
  /**
   * @template Item
   * @param {"Assignees" | "Labels"} title @param {HTMLElement[]} values @param {(item: Item) => MenuItem} choice
   */
  const section = (title, values, choice) => {
    const list = title.toLowerCase();
    const onclick = (/** @type {Event} */ event) =>
      menuOf(event, title, [`${list}.list`, inRepo(issue.repository)], choice);
    return h(
      "section",
      { "aria-label": title },
      h(
        "div",
        { class: "row" },
        h("h2", { class: "grow" }, title),
        editable && iconButton("edit", `Edit ${list}`, { "aria-haspopup": "menu", onclick }),
      ),
      h("div", { class: "row wrap" }, values.length > 0 ? values : h("span", { class: "muted" }, "None")),
    );
  };
  const people = issue.assignees.map((user) => h("span", { class: "row" }, face(user), user.login));
  return h(
    "aside",
    { class: "details", "aria-label": "Details" },
    section("Assignees", people, assigneeChoice),
    section("Labels", issue.labels.map(labelChip), labelChoice),
    editable &&
      button(issue.locked ? "Unlock conversation" : "Lock conversation", {
        key: "lock",
        icon: "lock",
        variant: "quiet",
        onclick: () => perform(issue.locked ? "issues.unlock" : "issues.lock", target),
      }),
  );
}
