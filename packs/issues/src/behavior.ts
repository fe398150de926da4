import { defineToolBehavior } from "@firedrill-run/tool-sdk";
import { accountOperations } from "./accounts.ts";
import { assigneeOperations } from "./assignees.ts";
import { commentOperations } from "./comments.ts";
import { issueOperations } from "./issues.ts";
import { labelOperations } from "./labels.ts";
import { listOperations } from "./lists.ts";
import { refuse } from "./problems.ts";
import { routes } from "./routes.ts";
import { timelineOperations } from "./timeline.ts";
import { callbacks } from "./webhooks.ts";

export default defineToolBehavior({
  operations: {
    ...accountOperations,
    ...listOperations,
    ...issueOperations,
    ...timelineOperations,
    ...commentOperations,
    ...labelOperations,
    ...assigneeOperations,
  },
  http: routes,
  callbacks,
  refuse,
});
