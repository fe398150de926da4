//! The codes of Firedrill's own errors. Programs match on their text, so it never changes.

use serde::{Serialize, Serializer};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString, strum::IntoStaticStr,
)]
#[non_exhaustive]
pub enum Code {
    // Requests to the control API.
    #[strum(serialize = "request.INVALID")]
    Invalid,
    #[strum(serialize = "request.NOT_FOUND")]
    NotFound,
    #[strum(serialize = "request.CONFLICT")]
    Conflict,
    #[strum(serialize = "request.UNKNOWN_METHOD")]
    UnknownMethod,
    #[strum(serialize = "io.FAILED")]
    Io,
    #[strum(serialize = "listener.PORT_IN_USE")]
    PortInUse,

    // Recorded calls to a model.
    #[strum(serialize = "model.ABANDONED")]
    ModelAbandoned,
    #[strum(serialize = "model.CUT_SHORT")]
    ModelCutShort,
    #[strum(serialize = "model.FAILED")]
    ModelFailed,
    #[strum(serialize = "model.HTTP_ERROR")]
    ModelHttpError,
    #[strum(serialize = "model.REPLAY_DIFFERS")]
    ModelReplayDiffers,
    #[strum(serialize = "model.UNREACHABLE")]
    ModelUnreachable,

    // Projects, builds, runs and reports.
    #[strum(serialize = "project.INVALID")]
    ProjectInvalid,
    #[strum(serialize = "project.NOT_FOUND")]
    ProjectNotFound,
    #[strum(serialize = "build.DAMAGED")]
    BuildDamaged,
    #[strum(serialize = "build.NOT_FOUND")]
    BuildNotFound,
    #[strum(serialize = "drills.CANCELLED")]
    RunCancelled,
    #[strum(serialize = "drills.CANNOT_JUDGE")]
    CannotJudge,
    #[strum(serialize = "drills.OTHER_PARTY_FAILED")]
    OtherPartyFailed,
    #[strum(serialize = "drills.NO_DRILLS")]
    NoDrills,
    #[strum(serialize = "drills.NO_DRILLS_SELECTED")]
    NoDrillsSelected,
    #[strum(serialize = "report.CHANGED")]
    ReportChanged,
    #[strum(serialize = "report.DAMAGED")]
    ReportDamaged,
    #[strum(serialize = "report.NOT_FOUND")]
    ReportNotFound,
    #[strum(serialize = "report.UNFINISHED")]
    ReportUnfinished,
    #[strum(serialize = "tool.CREDENTIAL_FOUND")]
    ToolCredentialFound,
    #[strum(serialize = "pack.INVALID")]
    PackInvalid,

    // Episodes.
    #[strum(serialize = "episode.CLOSED")]
    EpisodeClosed,
    #[strum(serialize = "episode.DONE")]
    EpisodeDone,
    #[strum(serialize = "episode.LIMIT_REACHED")]
    EpisodeLimitReached,

    // A world as a whole.
    #[strum(serialize = "world.ACTOR_REQUIRED")]
    ActorRequired,
    #[strum(serialize = "world.BUSY")]
    Busy,
    #[strum(serialize = "world.CALLBACK_FAILED")]
    CallbackFailed,
    #[strum(serialize = "world.CLOSED")]
    Closed,
    #[strum(serialize = "world.CONNECTION_DROPPED")]
    ConnectionDropped,
    #[strum(serialize = "world.DAMAGED")]
    WorldDamaged,
    #[strum(serialize = "world.HANDLERS_STUCK")]
    HandlersStuck,
    #[strum(serialize = "world.HOST_NOT_ALLOWED")]
    HostNotAllowed,
    #[strum(serialize = "world.HOST_UNREACHABLE")]
    HostUnreachable,
    #[strum(serialize = "world.INTERNAL")]
    Internal,
    #[strum(serialize = "world.NOTHING_TO_RESUME")]
    NothingToResume,
    #[strum(serialize = "world.NOT_RUNNING")]
    NotRunning,
    #[strum(serialize = "world.REFUSED")]
    Refused,
    #[strum(serialize = "world.ROW_CHANGED")]
    RowChanged,
    #[strum(serialize = "world.STORAGE_FAILED")]
    StorageFailed,

    // An HTTP request that never became a call.
    #[strum(serialize = "framework.HTTP_BATCH_MIXED")]
    HttpBatchMixed,
    #[strum(serialize = "framework.HTTP_BODY_INVALID")]
    HttpBodyInvalid,
    #[strum(serialize = "framework.HTTP_BODY_NOT_ALLOWED")]
    HttpBodyNotAllowed,
    #[strum(serialize = "framework.HTTP_BODY_TIMEOUT")]
    HttpBodyTimeout,
    #[strum(serialize = "framework.HTTP_BODY_TOO_LARGE")]
    HttpBodyTooLarge,
    #[strum(serialize = "framework.HTTP_BUSY")]
    HttpBusy,
    #[strum(serialize = "framework.HTTP_CODEC_INVALID")]
    HttpCodecInvalid,
    #[strum(serialize = "framework.HTTP_CONTENT_TYPE_UNSUPPORTED")]
    HttpContentTypeUnsupported,
    #[strum(serialize = "framework.HTTP_MCP_INVALID")]
    HttpMcpInvalid,
    #[strum(serialize = "framework.HTTP_METHOD_NOT_ALLOWED")]
    HttpMethodNotAllowed,
    #[strum(serialize = "framework.HTTP_METHOD_OVERRIDE_INVALID")]
    HttpMethodOverrideInvalid,
    #[strum(serialize = "framework.HTTP_MISDIRECTED")]
    HttpMisdirected,
    #[strum(serialize = "framework.HTTP_NOT_MODELLED")]
    HttpNotModelled,
    #[strum(serialize = "framework.HTTP_PATH_INVALID")]
    HttpPathInvalid,
    #[strum(serialize = "framework.HTTP_QUERY_INVALID")]
    HttpQueryInvalid,
    #[strum(serialize = "framework.HTTP_REFUSED_BY_TOOL")]
    HttpRefusedByTool,
    #[strum(serialize = "framework.HTTP_REQUEST_MAPPING_FAILED")]
    HttpRequestMappingFailed,
    #[strum(serialize = "framework.HTTP_RESPONSE_MAPPING_FAILED")]
    HttpResponseMappingFailed,
    #[strum(serialize = "framework.HTTP_ROUTE_NOT_FOUND")]
    HttpRouteNotFound,
    #[strum(serialize = "framework.HTTP_TLS_FAILED")]
    HttpTlsFailed,
    #[strum(serialize = "framework.HTTP_UNAUTHORIZED")]
    HttpUnauthorized,

    // A call, before its handler runs.
    #[strum(serialize = "framework.IDEMPOTENCY_NOT_SUPPORTED")]
    IdempotencyNotSupported,
    #[strum(serialize = "framework.IDEMPOTENCY_REQUIRED")]
    IdempotencyRequired,
    #[strum(serialize = "framework.INVALID_IDEMPOTENCY_KEY")]
    InvalidIdempotencyKey,
    #[strum(serialize = "framework.INVALID_OPERATION_INPUT")]
    InvalidOperationInput,
    #[strum(serialize = "framework.MCP_TOOL_NOT_FOUND")]
    McpToolNotFound,
    #[strum(serialize = "world.IDEMPOTENCY_CONFLICT")]
    IdempotencyConflict,
    #[strum(serialize = "world.OPERATION_DENIED")]
    OperationDenied,
    #[strum(serialize = "world.OPERATION_UNSUPPORTED")]
    OperationUnsupported,
    #[strum(serialize = "world.TOOL_CALL_BUDGET_EXCEEDED")]
    ToolCallBudgetExceeded,

    // What a handler did.
    #[strum(serialize = "world.ASYNC_TOOL_HANDLER")]
    AsyncToolHandler,
    #[strum(serialize = "world.CAPABILITY_NOT_DECLARED")]
    CapabilityNotDeclared,
    #[strum(serialize = "world.EVENT_BUDGET_EXCEEDED")]
    EventBudgetExceeded,
    #[strum(serialize = "world.EVENT_NOT_DECLARED")]
    EventNotDeclared,
    #[strum(serialize = "world.INVALID_EVENT_PAYLOAD")]
    InvalidEventPayload,
    #[strum(serialize = "world.INVALID_EVENT_SCHEDULE")]
    InvalidEventSchedule,
    #[strum(serialize = "world.INVALID_STATE_QUERY")]
    InvalidStateQuery,
    #[strum(serialize = "world.INVALID_STATE_VALUE")]
    InvalidStateValue,
    #[strum(serialize = "world.INVALID_TOOL_OUTPUT")]
    InvalidToolOutput,
    #[strum(serialize = "world.RANDOM_DRAW_BUDGET_EXCEEDED")]
    RandomDrawBudgetExceeded,
    #[strum(serialize = "world.READ_ONLY_OPERATION")]
    ReadOnlyOperation,
    #[strum(serialize = "world.STATE_MUTATION_BUDGET_EXCEEDED")]
    StateMutationBudgetExceeded,
    #[strum(serialize = "world.STATE_NAMESPACE_NOT_DECLARED")]
    StateNamespaceNotDeclared,
    #[strum(serialize = "world.SUBSCRIPTION_FAILED")]
    SubscriptionFailed,
    #[strum(serialize = "world.TOOL_FAILURE_OUTSIDE_OPERATION")]
    ToolFailureOutsideOperation,
    #[strum(serialize = "world.TOOL_HANDLER_CRASH")]
    ToolHandlerCrash,
    #[strum(serialize = "world.TOOL_HANDLER_TIMEOUT")]
    ToolHandlerTimeout,
    #[strum(serialize = "world.UNDECLARED_TOOL_ERROR")]
    UndeclaredToolError,
}

impl Code {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

impl From<Code> for String {
    fn from(code: Code) -> Self {
        code.as_str().into()
    }
}

impl PartialEq<&str> for Code {
    fn eq(&self, text: &&str) -> bool {
        self.as_str() == *text
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
