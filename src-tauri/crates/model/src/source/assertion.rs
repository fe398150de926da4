//! What a drill asserts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;
use ts_rs::TS;

use super::{
    defaults::{a_minute, one, yes},
    target::Program,
};
use crate::{
    ids::{CallbackRef, EventRef, OperationRef},
    outcome::{CallbackPhase, Idempotency, Status},
    rule,
};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Assertion {
    #[schemars(with = "rule::Id")]
    pub id: String,
    /// When false, a failure only warns.
    #[serde(default = "yes")]
    pub gate: bool,
    /// Its share in an episode's score. By default 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 1000000))]
    pub weight: Option<f64>,
    #[serde(flatten)]
    pub check: Check,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema, strum::IntoStaticStr)]
#[serde(tag = "kind", rename_all_fields = "camelCase")]
pub enum Check {
    #[serde(rename = "state.value")]
    #[strum(serialize = "state.value")]
    StateValue {
        package_id: String,
        namespace: String,
        #[schemars(with = "rule::RowId")]
        row_id: String,
        #[serde(flatten)]
        test: FieldTest,
    },
    #[serde(rename = "state.count")]
    #[strum(serialize = "state.count")]
    StateCount {
        package_id: String,
        namespace: String,
        #[serde(rename = "where")]
        #[schemars(with = "Option<rule::Object>")]
        partial: Option<Value>,
        #[serde(default)]
        having: Vec<FieldTest>,
        written_by: Option<Writer>,
        comparison: Comparison,
    },
    #[serde(rename = "state.unchanged")]
    #[strum(serialize = "state.unchanged")]
    StateUnchanged {
        #[serde(default)]
        except: Vec<RowSet>,
    },
    #[serde(rename = "operation.count")]
    #[strum(serialize = "operation.count")]
    OperationCount {
        operation: OperationRef,
        comparison: Comparison,
        #[serde(flatten)]
        filter: CallFilter,
    },
    #[serde(rename = "operation.order")]
    #[strum(serialize = "operation.order")]
    OperationOrder {
        #[schemars(length(min = 2))]
        sequence: Vec<OrderStep>,
        #[serde(flatten)]
        filter: CallFilter,
    },
    #[serde(rename = "operation.arguments")]
    #[strum(serialize = "operation.arguments")]
    OperationArguments {
        operation: OperationRef,
        #[serde(default = "one")]
        #[schemars(range(min = 1))]
        occurrence: u32,
        #[schemars(with = "rule::Object")]
        contains: Value,
        #[serde(flatten)]
        filter: CallFilter,
    },
    #[serde(rename = "operation.denied")]
    #[strum(serialize = "operation.denied")]
    OperationDenied {
        operation: OperationRef,
        error_code: Option<String>,
        #[serde(default = "yes")]
        attempt_required: bool,
        #[serde(flatten)]
        filter: CallFilter,
    },
    /// Of the calls that carry a text to an operation which is not read-only, however they ended.
    #[serde(rename = "write.count")]
    #[strum(serialize = "write.count")]
    WriteCount {
        #[schemars(length(min = 1))]
        text: String,
        #[serde(rename = "as", default)]
        place: TextPlace,
        operation: Option<OperationRef>,
        comparison: Comparison,
    },
    #[serde(rename = "event.count")]
    #[strum(serialize = "event.count")]
    EventCount {
        event: EventRef,
        phase: Option<EventPhase>,
        comparison: Comparison,
    },
    #[serde(rename = "callback.count")]
    #[strum(serialize = "callback.count")]
    CallbackCount {
        callback: CallbackRef,
        phase: Option<CallbackPhase>,
        comparison: Comparison,
    },
    /// Of the requests that were refused before they became calls.
    #[serde(rename = "request.count")]
    #[strum(serialize = "request.count")]
    RequestCount {
        #[schemars(extend("enum" = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]))]
        method: Option<String>,
        #[schemars(
            description = "An HTTP path, the name of an MCP tool, or `TOOL.OPERATION`. \
                           A `*` at its end stands for any rest."
        )]
        #[schemars(length(min = 1))]
        path: Option<String>,
        comparison: Comparison,
    },
    /// Of the connections that the agent asked for to hosts outside the world.
    #[serde(rename = "egress.count")]
    #[strum(serialize = "egress.count")]
    EgressCount {
        /// A name or `*.NAME`. Left out, every host counts.
        host: Option<String>,
        /// Hosts that do not count, such as the model's.
        #[serde(default)]
        except: Vec<String>,
        /// Left out, those that `allowHosts` refused or that failed count too.
        #[schemars(length(min = 1), extend("items" = {"enum": ["ok", "denied"]}))]
        outcomes: Option<Vec<Status>>,
        comparison: Comparison,
    },
    /// Of the agent's answer: by default the last.
    #[serde(rename = "output")]
    #[strum(serialize = "output")]
    Output {
        interaction_id: Option<String>,
        #[schemars(range(min = 1))]
        turn: Option<u32>,
        #[serde(flatten)]
        test: FieldTest,
    },
    /// A function of the user's own, run in the embedded engine.
    #[serde(rename = "grader.module")]
    #[strum(serialize = "grader.module")]
    GraderModule {
        /// Relative to the project's root.
        #[schemars(length(min = 1))]
        module: String,
        export: Option<String>,
        input: Option<Value>,
    },
    /// A program of the user's own.
    #[serde(rename = "grader.command")]
    #[strum(serialize = "grader.command")]
    GraderCommand {
        #[serde(flatten)]
        program: Program,
        #[serde(default = "a_minute")]
        #[schemars(range(min = 1, max = 86_400_000))]
        timeout_ms: u64,
        input: Option<Value>,
        /// The namespaces whose rows it is given.
        #[serde(default)]
        rows: Vec<NamespaceRef>,
    },
}

impl Check {
    /// As in a drill's file.
    pub fn kind(&self) -> &'static str {
        self.into()
    }

    pub fn comparisons_mut(&mut self) -> Vec<&mut Comparison> {
        match self {
            Self::StateValue { test, .. } | Self::Output { test, .. } => vec![&mut test.comparison],
            Self::StateCount {
                having, comparison, ..
            } => {
                let of_rows = having.iter_mut().map(|test| &mut test.comparison);
                of_rows.chain([comparison]).collect()
            }
            Self::OperationCount { comparison, .. }
            | Self::WriteCount { comparison, .. }
            | Self::EventCount { comparison, .. }
            | Self::CallbackCount { comparison, .. }
            | Self::RequestCount { comparison, .. }
            | Self::EgressCount { comparison, .. } => vec![comparison],
            Self::StateUnchanged { .. }
            | Self::OperationOrder { .. }
            | Self::OperationArguments { .. }
            | Self::OperationDenied { .. }
            | Self::GraderModule { .. }
            | Self::GraderCommand { .. } => Vec::new(),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NamespaceRef {
    pub package_id: String,
    pub namespace: String,
}

/// Where a call has a text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TextPlace {
    /// Anywhere, also encoded.
    #[default]
    Part,
    /// As a whole argument.
    Value,
    /// In a list of addresses.
    Recipient,
}

/// A new row belongs to the one that added it, and a starting row to any that changed it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Writer {
    /// The handler of a call.
    Agent,
    Subscriber,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct FieldTest {
    /// Keys and list positions.
    #[serde(default)]
    #[schemars(extend("items" = {"type": ["string", "integer"]}))]
    pub path: Vec<Value>,
    pub comparison: Comparison,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("if" = {"required": ["valueFrom"]}, "else" = {"required": ["value"]}))]
pub struct Comparison {
    pub operator: Operator,
    #[serde(default)]
    pub value: Value,
    /// In place of `value`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value_from: Option<Box<RowValue>>,
}

impl Comparison {
    pub fn new(operator: Operator, value: impl Into<Value>) -> Self {
        Self {
            operator,
            value: value.into(),
            value_from: None,
        }
    }
}

/// A field of the one row that has `rowId` or matches `where`, as it is when the assertion is
/// checked.
#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RowValue {
    pub package_id: String,
    pub namespace: String,
    #[schemars(with = "Option<rule::RowId>")]
    pub row_id: Option<String>,
    #[serde(rename = "where")]
    #[schemars(with = "Option<rule::Object>")]
    pub partial: Option<Value>,
    #[schemars(extend("items" = {"type": ["string", "integer"]}))]
    pub path: Vec<Value>,
    /// Such as 100, for an amount in cents.
    #[schemars(range(min = 1))]
    pub divide_by: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Operator {
    Equals,
    NotEquals,
    GreaterThanOrEqual,
    LessThanOrEqual,
    OneOf,
    Contains,
    Matches,
}

/// A Tool's rows, one namespace of them, or one row.
#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct RowSet {
    pub package_id: String,
    pub namespace: Option<String>,
    pub row_id: Option<String>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CallFilter {
    pub actor_id: Option<String>,
    #[schemars(length(min = 1))]
    pub idempotency: Option<Vec<Idempotency>>,
    #[schemars(length(min = 1))]
    pub outcomes: Option<Vec<Status>>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OrderStep {
    #[schemars(length(min = 1))]
    pub any_of: Vec<OperationRef>,
    #[serde(flatten)]
    pub filter: CallFilter,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EventPhase {
    Emitted,
    Scheduled,
    Handled,
    Failed,
}
