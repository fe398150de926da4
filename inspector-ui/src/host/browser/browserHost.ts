import { PAGE_ID, uniqueId } from "../../lib/ids";
import { appLinkFrom } from "../../lib/links";
import type { Trajectory } from "../api";
import { connection } from "../events";
import type { Host } from "../types";
import { request, resultOf, untilAnswered } from "./requests";
import { followEvents } from "./stream";
import { storedToken, takeTokenFromLink } from "./token";
import { takeTurns } from "./turns";

/** A download has to have started before its URL is revoked, and nothing says when it has. */
const DOWNLOAD_URL_MS = 60_000;

/** A tab on the session of `firedrill serve --web`. */
export const browserHost: Host = {
  async connect() {
    // A link that differs only in its fragment does not load the page again.
    window.addEventListener("hashchange", () => {
      if (takeTokenFromLink()) location.reload();
    });
    takeTokenFromLink();
    if (storedToken() === null) {
      connection.set("no token");
      throw new Error("This tab has no token.");
    }
    takeTurns(followEvents);
  },
  launch: () => request("launch", {}),
  // The session does a change once for each `requestId`, however often it is sent.
  control: (method, params) =>
    request("control", { method, params: withoutRoot(params), requestId: uniqueId(), tabId: PAGE_ID }),
  async showProject(project) {
    document.title = project ? `${project.title} – Firedrill` : "Firedrill";
  },
  copyText,
  appLink: (url) => appLinkFrom(location.href, url),
  openLink: async (url) => openTab(url),
  openReport: async (report) => openTab(await request("report", withoutRoot(report))),
  async exportActivity(query, fileName) {
    const { entries, reply } = await untilAnswered("export", query, async (response) => ({
      entries: response.headers.get("Firedrill-Entries"),
      reply: await response.blob(),
    }));
    if (entries === null) return resultOf(JSON.parse(await reply.text()));
    download(reply, fileName);
    return { entries: Number(entries), savedAs: fileName };
  },
  async exportTrajectory(episodeId, fileName) {
    const { steps } = (await browserHost.control("episode.trajectory", { episodeId })) as Trajectory;
    const lines = steps.map((step) => `${JSON.stringify(step)}\n`);
    download(new Blob(lines, { type: "application/x-ndjson" }), fileName);
    return { steps: steps.length, savedAs: fileName };
  },
  pickDescription: null,
  projects: null,
  hasMenus: false,
};

/** The session knows its project, and takes no paths. */
function withoutRoot(params: object): object {
  return { ...params, root: undefined };
}

/** With `noopener` a blocked tab cannot be told from an opened one, so the browser's rule is checked first. */
function openTab(url: string): void {
  if (navigator.userActivation?.isActive === false) {
    throw new Error("A browser opens a tab only just after a click, and the answer took longer. Try again.");
  }
  window.open(url, "_blank", "noopener,noreferrer");
}

function download(content: Blob, fileName: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = fileName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_URL_MS);
}

async function copyText(text: string): Promise<void> {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  // Any other origin has only the older way to the clipboard.
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!copied) throw new Error("The browser did not allow the copy.");
}
