//! The codes of a target's errors. Reports store their text, so it never changes.

use crate::results::TargetError;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
pub(crate) enum TargetCode {
    #[strum(serialize = "target.CANCELLED")]
    Cancelled,
    #[strum(serialize = "target.COMMAND_FAILED")]
    CommandFailed,
    #[strum(serialize = "target.COMMAND_START_FAILED")]
    CommandStartFailed,
    #[strum(serialize = "target.EXECUTION_FAILED")]
    ExecutionFailed,
    #[strum(serialize = "target.EXPORT_NOT_CALLABLE")]
    ExportNotCallable,
    /// In an episode, before the timeline's last interaction.
    #[strum(serialize = "target.FINISHED_EARLY")]
    FinishedEarly,
    #[strum(serialize = "target.HTTP_FAILED")]
    HttpFailed,
    #[strum(serialize = "target.HTTP_REDIRECT_FORBIDDEN")]
    HttpRedirectForbidden,
    #[strum(serialize = "target.INVALID_OUTPUT")]
    InvalidOutput,
    #[strum(serialize = "target.MISSING_ENVIRONMENT")]
    MissingEnvironment,
    #[strum(serialize = "target.OUTPUT_TOO_LARGE")]
    OutputTooLarge,
    #[strum(serialize = "target.PATH_NOT_FOUND")]
    PathNotFound,
    #[strum(serialize = "target.TIMEOUT")]
    Timeout,
    /// The machine could not start one more process, or isolate it, which says nothing of the agent.
    #[strum(serialize = "framework.NO_RESOURCES")]
    NoResources,
    #[strum(serialize = "framework.TOOL_CALL_BUDGET_EXCEEDED")]
    ToolCallBudgetExceeded,
}

impl TargetCode {
    pub fn of(error: &TargetError) -> Option<Self> {
        error.code.parse().ok()
    }

    pub fn error(self, message: impl Into<String>) -> TargetError {
        TargetError {
            code: self.to_string(),
            message: message.into(),
        }
    }
}

/// `what` is the field of the target that names `path`.
pub(super) fn path_not_found(what: &str, path: &str) -> TargetError {
    TargetCode::PathNotFound.error(format!("The target's {what} `{path}` does not exist."))
}
