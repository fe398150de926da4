import { defineToolBehavior, type ToolBehavior, type ToolOperationHandler } from "@firedrill-run/tool-sdk";
import { latestHistoryId } from "./changes.ts";
import { countAll } from "./counts.ts";
import { refuse } from "./gmail/errors.ts";
import { routes } from "./gmail/routes.ts";
import { sameEmail } from "./mime/addresses.ts";
import { drafts } from "./operations/drafts.ts";
import { history } from "./operations/history.ts";
import { labels } from "./operations/labels.ts";
import { messages } from "./operations/messages.ts";
import { threads } from "./operations/threads.ts";
import { nowMs, owner } from "./store.ts";
import { subscriptions } from "./subscriptions.ts";

const handlers: ToolBehavior["operations"] = {
  ...messages,
  ...threads,
  ...drafts,
  ...labels,
  ...history,
  "profile.get"({ totals = true }: { totals?: boolean }, context) {
    const { email, name } = owner(context);
    const count = totals ? countAll(context, {}) : undefined;
    return {
      emailAddress: email,
      displayName: name,
      messagesTotal: count?.messages,
      threadsTotal: count?.threads,
      historyId: String(latestHistoryId(context)),
      now: new Date(nowMs(context)).toISOString(),
    };
  },
};

/** Gmail's routes name a user, and a codec cannot see the state to check it. */
function forOwnerOnly(handler: ToolOperationHandler): ToolOperationHandler {
  return ({ userId = "me", ...input }, context) => {
    if (userId !== "me" && !sameEmail(userId, owner(context).email)) {
      context.fail({ code: "FORBIDDEN", message: `Delegation denied for ${owner(context).email}` });
    }
    return handler(input, context);
  };
}

export default defineToolBehavior({
  operations: Object.fromEntries(Object.entries(handlers).map(([id, handler]) => [id, forOwnerOnly(handler)])),
  subscriptions,
  http: routes,
  refuse,
});
