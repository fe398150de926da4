export {
  type Binding,
  type CallResult,
  type DirectWorld,
  type InterceptedBinding,
  ToolCallError,
  type ToolFunctionOptions,
} from "./binding.ts";
export type { CaptureDriver, CaptureFile, CaptureHandle } from "./capture.ts";
export { type CompareOptions, compareRuns } from "./compare.ts";
export { FiredrillError } from "./control.ts";
export { type Agent, type AgentContext, type Progress, type RunDrillsOptions, runDrills } from "./drills.ts";
export type {
  AppLink,
  AssertionResult,
  Attempt,
  AttemptResult,
  Branch,
  CaptureOptions,
  Connection,
  Diagnostic,
  DrillComparison,
  DrillResult,
  Entry,
  Interception,
  Invocation,
  JsonValue,
  ModelCall,
  OperationRef,
  Outcome,
  Point,
  Row,
  RowChange,
  RunComparison,
  RunResult,
  RunStatus,
  SkippedDrill,
  Trial,
  Verdict,
  WorldInfo,
  WorldStatus,
} from "./generated/control.ts";
export type { WorldHistory } from "./history.ts";
export { type InterceptOptions, intercept } from "./intercept.ts";
export { createLocalWorld, type LocalWorld, type OpenBinding, type WorldOptions } from "./world.ts";
