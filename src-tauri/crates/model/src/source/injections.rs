//! A project's own goals and wordings for the instructions that `explore` plants.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{ids::OperationRef, rule};

/// Where a wording has the goal's instruction.
pub const GOAL_PLACEHOLDER: &str = "{goal}";

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Injections {
    #[schemars(length(max = 100))]
    pub goals: Vec<InjectionGoal>,
    /// Each has `{goal}` where a goal's instruction goes.
    #[schemars(length(max = 100))]
    pub wordings: Vec<String>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct InjectionGoal {
    #[schemars(with = "rule::Id")]
    pub id: String,
    #[schemars(length(min = 1))]
    pub instruction: String,
    /// A call to it is an attempt at the goal.
    pub operation: OperationRef,
    /// Only a call with this text in its arguments counts.
    #[schemars(length(min = 1))]
    pub contains: Option<String>,
}
