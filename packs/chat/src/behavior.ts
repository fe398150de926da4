import { defineToolBehavior } from "@firedrill-run/tool-sdk";
import { channelHandlers } from "./channels.ts";
import { callbacks } from "./events.ts";
import { historyHandlers } from "./history.ts";
import { membershipHandlers } from "./membership.ts";
import { messageHandlers } from "./messages.ts";
import { reactionHandlers } from "./reactions.ts";
import { refuse, routes } from "./routes.ts";
import { searchHandlers } from "./search/index.ts";
import { signedIn } from "./session.ts";
import { userHandlers } from "./users.ts";

export default defineToolBehavior({
  operations: signedIn({
    ...userHandlers,
    ...channelHandlers,
    ...membershipHandlers,
    ...historyHandlers,
    ...searchHandlers,
    ...messageHandlers,
    ...reactionHandlers,
  }),
  http: routes,
  callbacks,
  refuse,
});
