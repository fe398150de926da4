//! An imported API in a build: what each of its operations does to which rows.
//!
//! A field is a path in a row, with dots. An argument is a name in a call's arguments.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use crate::{
    field_names::stamp_of,
    schema_view::{Kind, SchemaView},
    source::{Action, PageFact, Paging, Sort},
};

/// The internal namespace that counts each resource's ids.
pub const ID_COUNTERS: &str = "id-counters";

/// Where callers choose the ids, this hidden field keeps a list in the order of creation.
pub const ORDER_FIELD: &str = "list_order";
/// It has a webhook's delivery id.
pub const DELIVERY_HEADER: &str = "X-Delivery-Id";

/// The errors that any imported operation can give.
#[derive(Debug, Clone, Copy, PartialEq, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum ApiError {
    Invalid,
    NotFound,
    Conflict,
    PreconditionFailed,
    NotModelled,
    RateLimited,
    Unavailable,
    Timeout,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Api {
    /// How the links in its answers begin, before the base path.
    pub origin: String,
    pub base_path: String,
    /// By namespace.
    pub resources: BTreeMap<String, Resource>,
    /// By operation id.
    pub endpoints: BTreeMap<String, Endpoint>,
    /// Parameters that change nothing.
    pub ignored: Vec<String>,
    /// The fields that rows have, and that no answer shows.
    pub unshown: BTreeSet<String>,
    /// For a status that an operation does not describe.
    pub usual_error: ErrorBody,
    /// By callback id, the body that it sends.
    pub webhooks: BTreeMap<String, Value>,
    /// Its mapping's file, as the project names it.
    pub mapping: String,
    /// The other files that it was read from, as the project names them.
    pub sources: Vec<String>,
}

#[skip_serializing_none]
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Resource {
    /// A singleton has none.
    pub id: Option<String>,
    /// The schema of the parameter that takes an id. An id that is made fits it too.
    pub id_parameter: Option<Value>,
    /// The fields that say where an item is kept, outermost first.
    pub scope: Vec<String>,
    /// The schemas in which answers show an item, the fullest first.
    pub shapes: Vec<Value>,
    /// An item from the description, for fields that have no example of their own.
    pub example: Map<String, Value>,
    /// From the mapping, for a new item.
    pub defaults: Map<String, Value>,
    pub joins: Vec<Join>,
    /// Fields that callers set. The server makes the others.
    pub writable: BTreeSet<String>,
    /// Fields that no answer shows.
    pub hidden: Vec<String>,
    /// How a list is ordered unless a caller asks otherwise, as `state.query` names fields.
    pub order: Vec<String>,
    pub is_descending: bool,
    /// An item's own path, with fields in the braces.
    pub location: Option<String>,
    pub parent: Option<Parent>,
    /// The API cannot create it, so until the world has had a row of it, any may be a parent.
    pub is_assumed: bool,
    /// A singleton that has its defaults before anything is written.
    pub is_always_there: bool,
}

/// A field that shows other rows, as they are when it is read.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Join {
    pub field: String,
    pub resource: String,
    pub link: Link,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Link {
    /// The field's own objects have the ids.
    Inside,
    /// This field of the item has the id, as `team_id` does for `team`.
    Beside(String),
    /// It lists the rows that have the item's id in this field of theirs.
    Back(String),
}

#[skip_serializing_none]
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Parent {
    pub resource: String,
    /// From a field of the child, to the parent's that has the same value.
    pub links: BTreeMap<String, String>,
    /// The parent's field that shows these items too.
    pub embedded: Option<String>,
}

#[skip_serializing_none]
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Endpoint {
    /// With arguments in the braces.
    pub path: String,
    pub parameters: Vec<Parameter>,
    pub body: BodyPlace,
    /// Of a success.
    pub media_type: String,
    /// For arguments that are not valid.
    pub invalid_status: u16,
    /// By status. 4 and 5 stand for `4XX` and `5XX`, and 0 for `default`.
    pub errors: BTreeMap<u16, ErrorBody>,
    pub idempotency_header: Option<String>,
    pub has_handler: bool,
    /// `None` if nothing is built in.
    pub work: Option<Work>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Parameter {
    /// As a request spells it.
    pub name: String,
    pub argument: String,
    pub place: Place,
    /// Between the items of a list in one value.
    pub separator: Option<char>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    Path,
    Query,
    Header,
}

/// Where a request's body is among the arguments.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BodyPlace {
    #[default]
    Nowhere,
    /// Its fields are arguments.
    Spread,
    /// It is the argument [`BODY_ARGUMENT`].
    Whole,
}

pub const BODY_ARGUMENT: &str = "body";

#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ErrorBody {
    pub schema: Option<Value>,
    pub media_type: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    List,
    Create,
    #[default]
    Read,
    Update,
    Replace,
    Delete,
    Action,
}

#[skip_serializing_none]
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Work {
    pub resource: String,
    pub verb: Verb,
    pub keys: Keys,
    /// What must exist, for the call's path to exist.
    pub parent: Option<ParentKeys>,
    /// Where the item is in the request's body.
    pub body_path: String,
    /// Where the item, or the list of items, is in the answer.
    pub answer_path: String,
    /// From a field of the request's body, to the row's.
    pub writes: BTreeMap<String, String>,
    /// From a parameter's argument, to the row's field.
    pub parameter_writes: BTreeMap<String, String>,
    /// The body may have any field, and the row keeps it.
    pub writes_anything: bool,
    pub is_json_patch: bool,
    /// By the row's field, what the request's schema says of one that is left out.
    pub defaults: Map<String, Value>,
    /// Arguments whose effect is not modelled, by their paths. Each may have only this value.
    pub refused: Map<String, Value>,
    /// The argument that names more fields to answer with.
    pub select: Option<String>,
    /// The argument that lists the fields which an update is to change.
    pub mask: Option<String>,
    /// With one, a write to a missing item makes it, and has this status.
    pub created_status: Option<u16>,
    pub has_etag: bool,
    pub has_location: bool,
    pub listing: Option<Listing>,
    pub action: Option<Action>,
}

/// Which rows a call's arguments point at.
#[skip_serializing_none]
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Keys {
    /// The path of the argument that names one item, and the field that it is compared with.
    pub id: Option<(String, String)>,
    /// Each argument that names where items are kept, with its field.
    pub scope: Vec<(String, String)>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ParentKeys {
    pub resource: String,
    pub keys: Keys,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Listing {
    pub paging: Paging,
    pub filters: Vec<Filter>,
    pub sort: Sort,
    /// From a value of the sort parameter, to the field that it means.
    pub sort_fields: BTreeMap<String, String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Filter {
    /// The path of an argument.
    pub argument: String,
    pub field: String,
    pub test: FilterTest,
}

/// In a mapping, its text follows the field.
#[derive(
    Debug, Clone, Copy, PartialEq, Serialize, Deserialize, strum::EnumString, strum::Display,
)]
#[serde(rename_all = "camelCase")]
pub enum FilterTest {
    #[strum(serialize = "=")]
    Equals,
    #[strum(serialize = "!=")]
    Differs,
    #[strum(serialize = ">")]
    Above,
    #[strum(serialize = ">=")]
    AtLeast,
    #[strum(serialize = "<")]
    Below,
    #[strum(serialize = "<=")]
    AtMost,
    #[strum(serialize = "contains")]
    Contains,
}

impl Resource {
    /// The texts in which the server tells an item's own URL.
    pub fn own_links<'a>(&self, item: &'a mut Value) -> Vec<&'a mut String> {
        let fields = item.as_object_mut().into_iter().flatten();
        let mut links = Vec::new();
        for (name, field) in fields.filter(|(name, _)| !self.writable.contains(*name)) {
            let link = match name.as_str() {
                "url" | "uri" | "self" | "href" | "selfLink" | "self_link" => Some(field),
                "links" => field.get_mut("self"),
                "_links" => field.pointer_mut("/self/href"),
                _ => None,
            };
            if let Some(Value::String(link)) = link {
                links.push(link);
            }
        }
        links
    }
}

impl Listing {
    pub fn tells(&self, facts: &[PageFact]) -> bool {
        let mut told = self
            .paging
            .answer
            .values()
            .chain(self.paging.headers.values());
        told.any(|fact| facts.contains(fact))
    }
}

impl ApiError {
    pub fn code(self) -> &'static str {
        self.into()
    }
}

/// The field as a query names it to compare by size or by time. `None` if none can.
pub fn ordered_form(field: &str, view: &SchemaView<'_>) -> Option<String> {
    let is_text = view.kind() == Some(Kind::String);
    match view.format() {
        _ if view.is_decimal_text() => Some(format!("number({field})")),
        format if format.contains("2822") => None,
        "date-time" if is_text => Some(format!("time({field})")),
        "" if is_text && stamp_of(field).is_some() => Some(format!("time({field})")),
        _ => Some(field.into()),
    }
}
