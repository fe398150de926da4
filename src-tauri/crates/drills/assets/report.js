// Draws a report from the data embedded in its page. The page holds this file and those that it imports as one script,
// without their imports, so no two may have a top-level name in common.

/** @import * as Api from "../../../../sdk/typescript/src/generated/control.ts" */
/** @import { AttemptReport } from "./report-attempt.js" */

import { attemptPage } from "./report-attempt.js";
import { el } from "./report-elements.js";
import { runPage } from "./report-run.js";

function main() {
  /** @type {AttemptReport | { kind: "run", run: Api.RunResult }} */
  const data = JSON.parse(document.getElementById("report-data")?.textContent ?? "");
  document.body.append(el("main", "", ...(data.kind === "run" ? runPage(data.run) : attemptPage(data))));
}

main();
