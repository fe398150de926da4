import { ToolFailure } from "@firedrill-run/tool-sdk";

/** `error` is Slack's name for it. `notes` become the response's `response_metadata.messages`. */
export const failure = (error: string, message: string, notes?: string[]): ToolFailure =>
  new ToolFailure({ code: error.toUpperCase(), message, details: notes && { notes } });

/** Refuses what Slack would take, which makes a drill inconclusive. */
export const unmodelled = (error: string, message: string, notes = [message]): ToolFailure =>
  new ToolFailure({ code: error.toUpperCase(), message, details: { notes, unmodelled: true } });
