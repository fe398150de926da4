import type { Notification } from "../../host/api";
import { PAGE_ID } from "../../lib/ids";

export type Progress = Extract<Notification, { method: "run.progress" }>["params"];
export type Running = {
  runKey: string;
  finished: number;
  total: number;
  failed: number;
  cancelling: boolean;
  active: Progress[];
};

export function justStarted(runKey: string): Running {
  return { runKey, finished: 0, total: 0, failed: 0, cancelling: false, active: [] };
}

export function isOurs({ runKey }: { runKey: string }): boolean {
  return runKey.startsWith(PAGE_ID);
}
