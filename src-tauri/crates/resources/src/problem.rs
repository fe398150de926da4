//! Why an operation gives no value.

use firedrill_behavior::{Failure, Refusal, Thrown};
use firedrill_model::api::ApiError;
use serde_json::json;

pub(crate) type Result<T> = std::result::Result<T, Problem>;

#[derive(Debug)]
pub(crate) enum Problem {
    Api(ApiError, String),
    World(Refusal),
}

impl Problem {
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::Api(ApiError::Invalid, message.into())
    }

    pub fn conflict(message: impl Into<String>) -> Self {
        Self::Api(ApiError::Conflict, message.into())
    }

    pub fn not_modelled(message: impl Into<String>) -> Self {
        Self::Api(ApiError::NotModelled, message.into())
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        Self::World(refusal)
    }
}

impl From<Problem> for Thrown {
    fn from(problem: Problem) -> Self {
        match problem {
            Problem::World(error) => error.into(),
            Problem::Api(error, message) => Self::Failure(Box::new(Failure {
                code: error.code().into(),
                message,
                retryable: false,
                details: (error == ApiError::NotModelled).then(|| json!({"unmodelled": true})),
                keep_writes: false,
                stack: String::new(),
            })),
        }
    }
}
