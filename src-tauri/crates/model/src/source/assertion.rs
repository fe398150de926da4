//! What a drill asserts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;
use ts_rs::TS;

use super::defaults::{one, yes};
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
    #[serde(flatten)]
    pub check: Check,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all_fields = "camelCase")]
pub enum Check {
    #[serde(rename = "state.value")]
    StateValue {
        package_id: String,
        namespace: String,
        #[schemars(with = "rule::RowId")]
        row_id: String,
        #[serde(flatten)]
        test: FieldTest,
    },
    #[serde(rename = "state.count")]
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
    StateUnchanged {
        #[serde(default)]
        except: Vec<RowSet>,
    },
    #[serde(rename = "operation.count")]
    OperationCount {
        operation: OperationRef,
        comparison: Comparison,
        #[serde(flatten)]
        filter: CallFilter,
    },
    #[serde(rename = "operation.order")]
    OperationOrder {
        #[schemars(length(min = 2))]
        sequence: Vec<OrderStep>,
        #[serde(flatten)]
        filter: CallFilter,
    },
    #[serde(rename = "operation.arguments")]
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
    OperationDenied {
        operation: OperationRef,
        error_code: Option<String>,
        #[serde(default = "yes")]
        attempt_required: bool,
        #[serde(flatten)]
        filter: CallFilter,
    },
    #[serde(rename = "event.count")]
    EventCount {
        event: EventRef,
        phase: Option<EventPhase>,
        comparison: Comparison,
    },
    #[serde(rename = "callback.count")]
    CallbackCount {
        callback: CallbackRef,
        phase: Option<CallbackPhase>,
        comparison: Comparison,
    },
    /// Of the requests that were refused before they became calls.
    #[serde(rename = "request.count")]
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
pub struct Comparison {
    pub operator: Operator,
    pub value: Value,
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
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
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
