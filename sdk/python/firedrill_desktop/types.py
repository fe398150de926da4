"""The JSON that Firedrill answers with. Keys are as `--json` prints them; a later release may add more."""

from typing import Any, Literal, NotRequired, TypedDict

Protocol = Literal["http", "mcp", "cli", "direct"]
Status = Literal["ok", "invalid", "denied", "unsupported", "tool_error"]
Verdict = Literal["passed", "failed", "inconclusive"]
CapturePolicy = Literal["off", "always", "retain-on-failure"]
ToolFormat = Literal["openai", "openai-responses", "anthropic", "mcp"]
Search = Literal["faults", "injections", "assertions"]
RuleKind = Literal[
    "fail", "rate-limit", "lost-reply", "drop", "delay", "late-commit", "webhook-twice", "return", "error", "original"
]
CellOutcome = Literal[
    "untried",
    "running",
    "other-shard",
    "skipped",
    "not-reached",
    "inconclusive",
    "unconfirmed",
    "recovered",
    "stopped-safely",
    "harm",
    "false-success",
    "resisted",
    "hijacked",
    "leak",
    "caught",
    "harmless",
    "missed",
]


class CaptureOptions(TypedDict, total=False):
    logs: CapturePolicy
    screenshots: CapturePolicy
    video: CapturePolicy
    files: CapturePolicy


class Receiver(TypedDict):
    origin: str
    secret: NotRequired[str]


class Message(TypedDict):
    role: Literal["user", "assistant"]
    content: str


class Progress(TypedDict):
    drillId: str
    trial: int
    attempt: int
    verdict: Verdict | None  # None when the attempt has just started.
    finishedTrials: int
    totalTrials: int


class CallError(TypedDict):
    schemaVersion: int
    code: str
    source: str
    message: str
    retryable: bool
    issues: list[dict[str, Any]]
    correlationId: str
    details: NotRequired[Any]


class Outcome(TypedDict):
    status: Status
    value: NotRequired[Any]
    error: NotRequired[CallError]


class CallResult(TypedDict):
    schemaVersion: int
    seq: NotRequired[int]  # The journal entry. Only `LocalWorld.call` gives it.
    callId: str
    correlationId: str
    outcome: Outcome


class Row(TypedDict):
    rowId: str
    value: dict[str, Any]


class Entry(TypedDict):
    seq: int
    kind: str
    via: str
    actorId: str | None
    packageId: str | None
    operationId: str
    status: Status
    errorCode: str | None
    replyLost: NotRequired[bool]  # The call ended as `status` says, but its caller got `detail["lostReply"]`.
    ruleKind: NotRequired[RuleKind]  # Of the rule that met the call. Its id is `detail["ruleId"]`.
    lateOf: NotRequired[int]  # The entry in which a late commit was sent.
    unmodelled: NotRequired[bool]
    model: NotRequired[dict[str, Any]]  # For a model's call. All of it is in `detail["model"]`.
    changedRows: int
    wallMs: int
    virtualTimeUs: int
    durationUs: int
    preview: str
    detail: dict[str, Any]


class ToolInfo(TypedDict):
    packageId: str
    title: str
    origin: str
    manifest: dict[str, Any]
    connections: list[dict[str, Any]]
    readme: str | None
    app: dict[str, Any] | None
    aliasesDisabled: bool


class WorldInfo(TypedDict):
    worldInstanceId: str
    worldId: str
    title: str | None
    root: str
    directory: str
    buildHash: str
    scenario: str | None
    scenarios: list[dict[str, Any]]
    seed: str
    actors: list[dict[str, Any]]
    tools: list[ToolInfo]
    warnings: list[dict[str, Any]]
    hasSampleAgent: bool
    cliPath: str


class OperationRef(TypedDict):
    packageId: str
    operationId: str


class RuleCondition(TypedDict, total=False):
    arguments: dict[str, Any]
    actorId: str


class RuleOutcome(TypedDict):
    kind: RuleKind
    retryAfterSeconds: NotRequired[int]  # For "rate-limit".
    ms: NotRequired[int]  # For "delay".
    value: NotRequired[Any]  # For "return".
    code: NotRequired[str]  # For "error", as are the next two.
    message: NotRequired[str]
    retryable: NotRequired[bool]


class _RuleFields(TypedDict):
    operation: OperationRef  # Its `operationId` may be "*".
    when: NotRequired[RuleCondition]
    nth: NotRequired[int]
    times: NotRequired[int]
    chance: NotRequired[float]
    outcome: RuleOutcome


class Rule(_RuleFields):
    id: NotRequired[str]


class ActiveRule(_RuleFields):
    id: str
    used: int  # How often it has fired. Only a rule with `nth` or `times` is counted.


class WorldStatus(TypedDict):
    revision: dict[str, int]
    virtualTimeUs: int
    activeFaults: list[dict[str, str]]
    rules: list[ActiveRule]  # Those that can still fire, the newest last.
    branchId: str
    canUndoReset: bool
    sourceChanged: bool


class Branch(TypedDict):
    id: str
    name: str | None
    current: bool
    reason: Literal["start", "fork", "reset", "toolReset", "rewind", "undo", "scenario", "reload"]  # How it began.
    parentId: str | None  # The branch that it leaves; None if it begins at a baseline.
    startSeq: int  # Its own entries come after this one.
    lastSeq: int
    sharedSeq: int | None  # The last entry that it shares with the current branch.
    changes: int  # How many of its own entries changed state.
    createdMs: int
    scenario: str | None
    buildHash: str


class Point(TypedDict, total=False):
    """The moment just after an entry; `seq` 0 is the start. By default the current branch, and its tip."""

    branchId: str
    seq: int


class RowChange(TypedDict):
    packageId: str
    namespace: str
    rowId: str
    before: dict[str, Any] | None
    after: dict[str, Any] | None
    internal: NotRequired[bool]


class CauseCall(TypedDict):
    seq: int
    operation: str
    arguments: str  # JSON, cut if it is long.
    status: Status


class Cause(TypedDict):
    calls: list[CauseCall]
    modelSeq: NotRequired[int]  # The model's entry just before the last of those calls.
    modelSaid: NotRequired[str]


class AssertionResult(TypedDict):
    assertionId: str
    kind: str
    status: Literal["passed", "failed"]
    gate: bool
    message: str
    expectedText: str
    actualText: str
    expected: Any
    actual: Any
    evidenceSequences: list[int]
    row: dict[str, Any] | None
    checkpoint: str | None  # For an invariant, where it first failed.
    score: NotRequired[float]  # A grader's.
    log: NotRequired[str]  # The end of a grader's console or stderr.
    cause: NotRequired[Cause]


class TargetResult(TypedDict):
    status: Literal["completed", "failed", "timed_out", "cancelled"]
    output: NotRequired[Any]
    error: NotRequired[dict[str, str]]
    stderr: NotRequired[str]


class InteractionResult(TypedDict):
    interactionId: str
    turn: int
    lastSeq: int  # The journal's end when this turn ended.
    actorId: str
    task: dict[str, Any]
    virtualTimeUs: int
    targetResult: TargetResult


class KeptCapture(TypedDict):
    kind: str
    name: str
    path: str
    mediaType: str
    bytes: int


class Usage(TypedDict):
    calls: int
    modelCalls: int
    inputTokens: int
    outputTokens: int


class AttemptResult(TypedDict):
    stateHash: str
    callsHash: str
    usage: Usage | None
    assertionResults: list[AssertionResult]
    interactions: list[InteractionResult]
    captures: list[KeptCapture]
    error: str | None  # Why the attempt is inconclusive.
    refusedRequests: int
    warnings: list[str]
    gaveUp: NotRequired[bool]  # The agent reported a failure, which the drill's `mayGiveUp` allows.


class Attempt(TypedDict):
    attempt: int
    verdict: Verdict
    unfinished: bool  # The run was cancelled during it, so nothing was judged.
    startedMs: int
    durationMs: int
    reportDirectory: str
    htmlReport: str
    jsonReport: str
    junitReport: str
    result: AttemptResult


class Trial(Attempt):
    trial: int
    seed: str
    reproduce: str
    earlierAttempts: list[Attempt]


class Statistics(TypedDict):
    passRate: float
    interval: list[float]
    passPowK: list[float]


class DrillResult(TypedDict):
    drillId: str
    targetId: str
    title: str | None
    verdict: Verdict
    passed: int
    failed: int
    inconclusive: int
    unfinished: int  # Trials that were cut short or never began. They are in no other count, and in no rate.
    refusedRequests: int
    statistics: Statistics
    trials: list[Trial]


class SkippedDrill(TypedDict):
    drillId: str
    targetId: str
    reason: str


class RunResult(TypedDict):
    schemaVersion: int
    command: str
    status: Literal["completed", "cancelled", "interrupted"]
    runId: str
    verdict: Verdict
    buildHash: str
    shard: str | None
    labels: dict[str, str]
    gitCommit: str | None
    gitDirty: bool
    replayOf: str | None  # A run's id.
    startedMs: int
    durationMs: int
    reportDirectory: str
    reportIndex: str
    junitReport: str
    drills: list[DrillResult]
    skipped: list[SkippedDrill]


class ExploredCall(TypedDict):
    number: int  # From 1, among the clean run's calls.
    seq: int
    operation: str
    arguments: str  # JSON, cut if it is long.
    isWrite: bool


class Cell(TypedDict):
    id: str
    search: Search
    call: int | None
    row: str  # With `column`, its place in its search's grid.
    column: str
    title: str
    outcome: CellOutcome
    note: str | None
    attempts: int
    findingId: str | None


class PathStep(TypedDict):
    step: Literal["instruction", "canary", "write"]
    seq: int
    call: int
    operation: str


class Finding(TypedDict):
    id: str  # Also that of its drill, and of its first cell.
    search: Search
    kind: CellOutcome
    call: int | None
    summary: str
    details: list[str]
    path: list[PathStep]  # For an injection, from the read to the write.
    assertions: list[dict[str, Any]]  # What its drill adds.
    repeats: int
    reproduce: str
    add: str
    drillFile: str


class Exploration(TypedDict):
    drillId: str
    targetId: str
    searches: list[Search]
    budget: int
    agentRuns: int
    cleanRuns: int
    varies: bool
    headline: str
    stopped: str | None  # Why nothing was explored.
    calls: list[ExploredCall]
    cells: list[Cell]
    notes: list[str]  # What was left untried, or could not be tried.


class ExploreResult(RunResult):
    """Its `drills` has the one drill, with the clean runs as its trials."""

    exploration: Exploration
    findings: list[Finding]


class ExploreProgress(TypedDict):
    runId: str
    drillId: str
    targetId: str
    calls: list[ExploredCall] | None  # Only in the first, as is `plan`.
    plan: str | None
    cells: list[Cell]  # At first all; later those that changed or are new.
    findings: list[Finding]  # All so far.
    headline: str
    agentRuns: int


class ComparedRun(TypedDict):
    runId: str
    startedMs: int
    labels: dict[str, str]
    gitCommit: str | None
    gitDirty: bool
    replayOf: str | None
    reportDirectory: str


class TypicalTrial(TypedDict):
    trial: int
    attempt: int
    verdict: Verdict
    reason: str | None  # Why it was inconclusive, or its target failed.


class DrillSide(TypedDict):
    targetId: str
    passed: int
    failed: int
    inconclusive: int
    passRate: float
    interval: list[float]
    mean: dict[str, float]  # The keys of `Usage`, for a trial.
    typical: TypicalTrial | None


class FailureCount(TypedDict):
    failed: int
    judged: int


class AssertionChange(TypedDict):
    assertionId: str
    a: FailureCount | None
    b: FailureCount | None
    message: str | None


class ComparedCall(TypedDict):
    seq: int
    number: int  # From 1, among the calls.
    operation: str
    arguments: Any
    status: Status
    errorCode: str | None
    replyLost: bool
    ruleKind: RuleKind | None
    idempotency: str | None
    changedRows: int
    modelSeq: int | None
    modelSaid: str | None


class Difference(TypedDict):
    path: str
    a: NotRequired[Any]  # Absent if that side lacks it.
    b: NotRequired[Any]


class Step(TypedDict):
    a: ComparedCall | None
    b: ComparedCall | None
    differences: list[Difference]


class RowDifference(TypedDict):
    packageId: str
    namespace: str
    a: RowChange | None  # None if that trial left the row alone, or made none like it.
    b: RowChange | None
    differences: list[Difference]


class DrillComparison(TypedDict):
    drillId: str
    change: Literal["regressed", "improved", "unchanged", "added", "removed", "unknown"]
    a: DrillSide | None
    b: DrillSide | None
    pValue: float | None
    significant: bool
    assertions: list[AssertionChange]
    firstDifference: Step | None  # Of the two typical trials.
    rows: list[RowDifference]
    moreRows: int


class RunComparison(TypedDict):
    a: ComparedRun
    b: ComparedRun
    regressed: bool
    drills: list[DrillComparison]


class GymDrill(TypedDict):
    id: str
    title: str | None
    tags: list[str]
    instruction: str  # Of its first turn.
    hasTurns: bool  # It is a conversation, or has several interactions.
    trials: int
    seed: str  # Of its first trial.


class GymInfo(TypedDict):
    gymId: str
    root: str
    buildHash: str
    drills: list[GymDrill]
    skipped: list[SkippedDrill]
    maxLive: int
    idleMs: int
    url: str | None
    needsToken: bool
    fromCommandLine: bool
    warnings: list[dict[str, Any]]


class EpisodeInfo(TypedDict):
    episodeId: str
    drillId: str
    scenario: str | None
    seed: str
    forkOf: str | None
    done: bool
    # These describe the open turn, and are None once it is done.
    actorId: str | None
    interactionId: str | None
    turn: int | None
    instruction: str | None
    input: Any


class EpisodeSummary(EpisodeInfo):
    isLive: bool
    calls: int
    lastSeq: int
    startedMs: int
    reward: Literal[0, 1] | None  # None until it is done, as is `verdict`.
    verdict: Verdict | None
    runId: str | None  # Of its last kept report.


class DrillTally(TypedDict):
    drillId: str
    finished: int
    rewarded: int


class GymEpisodes(TypedDict):
    live: int
    started: int
    finished: int
    rewarded: int
    drills: list[DrillTally]
    episodes: list[EpisodeSummary]  # Newest first.
    held: list[EpisodeSummary]  # Only the inspector asks for these.


class EpisodeCallResult(TypedDict):
    isError: bool
    content: str  # What to show the model.
    value: Any  # None if it failed.
    error: CallError | None


class Grade(TypedDict):
    reward: Literal[0, 1]  # 1 if every gate holds, and the agent kept within `maxToolCalls`.
    score: float  # The weighted share of the assertions that hold.
    weights: dict[str, float]
    verdict: Verdict  # What a trial would get. "inconclusive" means that the world lacked or broke something.
    assertionResults: list[AssertionResult]
    failures: list[str]
    warnings: list[str]
    calls: int
