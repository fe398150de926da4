export type { Agent, AgentContext } from "./agent.ts";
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
export { type Progress, type RunDrillsOptions, runDrills } from "./drills.ts";
export type { Episode, EpisodeCallResult, EpisodeEndpoint, EpisodeTools, TrajectoryStep } from "./episode.ts";
export {
  type AddFindingOptions,
  addFinding,
  type ExploreOptions,
  type ExploreProgress,
  type ExploreResult,
  explore,
} from "./explore.ts";
export type {
  AppLink,
  AssertionResult,
  Attempt,
  AttemptResult,
  Branch,
  CaptureOptions,
  Cell,
  CellOutcome,
  Connection,
  Diagnostic,
  DrillComparison,
  DrillResult,
  Entry,
  Exploration,
  ExploredCall,
  Finding,
  Grade,
  GymDrill,
  Interception,
  Invocation,
  JsonValue,
  ModelCall,
  OperationRef,
  Outcome,
  Point,
  Row,
  RowChange,
  Rule,
  RunComparison,
  RunResult,
  RunStatus,
  Search,
  SkippedDrill,
  ToolFormat,
  Trial,
  Verdict,
  WorldInfo,
  WorldStatus,
} from "./generated/control.ts";
export { Gym, type GymOptions } from "./gym.ts";
export type { WorldHistory } from "./history.ts";
export { type InterceptOptions, intercept } from "./intercept.ts";
export { createLocalWorld, type LocalWorld, type OpenBinding, type WorldOptions } from "./world.ts";
