//! A `.tool` file that maps an imported description to resources.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use serde_with::skip_serializing_none;

use super::{
    defaults::is_default,
    one_or_many::OneOrMany,
    route::{Retry, Signature},
    tool::{Namespace, Ui},
};
use crate::{api::Verb, rule};

/// An operation is named as `METHOD /path`, or by its `operationId`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Mapping {
    #[schemars(with = "rule::Id")]
    pub id: String,
    pub title: Option<String>,
    /// The OpenAPI description, relative to this file.
    pub openapi: Option<String>,
    /// Or a saved `tools/list` answer.
    pub mcp: Option<String>,
    /// The tags and paths that the next import picks.
    #[serde(default)]
    pub include: Vec<String>,
    /// The hosts that it stands in for.
    #[serde(default)]
    #[schemars(length(max = 32))]
    pub hosts: Vec<String>,
    #[serde(default)]
    pub base_path: String,
    /// Query parameters that are accepted, and change nothing.
    #[serde(default)]
    pub ignore: Vec<String>,
    /// By the name of each one's namespace.
    #[serde(default)]
    pub resources: BTreeMap<String, ResourceMapping>,
    /// From an operation to its handler's file.
    #[serde(default)]
    pub handlers: BTreeMap<String, String>,
    /// From an operation to another MCP name for it.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, rule::Alias>")]
    pub aliases: BTreeMap<String, String>,
    #[serde(default)]
    pub webhooks: Vec<Webhook>,
    /// More namespaces, for handlers.
    #[serde(default)]
    pub state: Vec<Namespace>,
    /// The file of rows that a world's `starters` can ask for.
    pub starter: Option<String>,
    pub ui: Option<Ui>,
}

#[skip_serializing_none]
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct ResourceMapping {
    /// The field that names an item. A singleton has none.
    pub id: Option<String>,
    /// The resource that its items are kept under.
    pub parent: Option<String>,
    /// The parent's field that shows these items too.
    pub embedded: Option<String>,
    /// From a path's parameter, to the field that keeps it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub scope: BTreeMap<String, String>,
    pub list: Option<OneOrMany<String>>,
    pub create: Option<OneOrMany<String>>,
    pub read: Option<OneOrMany<String>>,
    /// Changes the fields that are sent.
    pub update: Option<OneOrMany<String>>,
    /// Also clears the fields that are not sent.
    pub replace: Option<OneOrMany<String>>,
    pub delete: Option<OneOrMany<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub envelope: Envelope,
    #[serde(skip_serializing_if = "is_default")]
    pub paging: Paging,
    /// From a query parameter to a field, then perhaps one of `!=`, `>`, `>=`, `<`, `<=` or
    /// `contains`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub filters: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "is_default")]
    pub sort: Sort,
    /// From a name in a request to the field that it means, where the two are not spelt alike.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub fields: BTreeMap<String, String>,
    /// What a new item or a starting row has in a field that it was not given.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub defaults: Map<String, Value>,
    /// By operation.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub actions: BTreeMap<String, Action>,
}

/// Where the item is, as a path with dots.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Envelope {
    /// In a request.
    pub body: Option<String>,
    /// In an answer.
    pub item: Option<String>,
    /// The list in a page.
    pub list: Option<String>,
}

/// Each of the first six names a query parameter.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Paging {
    pub size: Option<String>,
    /// Takes the `nextCursor` of the page before.
    pub cursor: Option<String>,
    /// Takes an item's id.
    pub after: Option<String>,
    /// Takes an item's id.
    pub before: Option<String>,
    pub page: Option<String>,
    pub offset: Option<String>,
    /// The number of the first page; 1 by default.
    pub first_page: Option<u64>,
    /// 100 by default.
    #[schemars(range(min = 1))]
    pub default_size: Option<u64>,
    /// Answers have a `Link` header.
    #[serde(skip_serializing_if = "is_default")]
    pub link: bool,
    /// What each field of a page tells.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub answer: BTreeMap<String, PageFact>,
    /// What each header of a page tells.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, PageFact>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum PageFact {
    NextCursor,
    NextPage,
    NextOffset,
    NextUrl,
    NextUri,
    NextPath,
    PreviousPage,
    PreviousUrl,
    PreviousUri,
    FirstUrl,
    FirstUri,
    Url,
    Uri,
    HasMore,
    HasPrevious,
    IsFirst,
    IsLast,
    IsEmpty,
    Total,
    TotalPages,
    Count,
    Page,
    Size,
    Offset,
    LastIndex,
    FirstId,
    LastId,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Sort {
    /// The query parameter that names a field.
    pub by: Option<String>,
    /// The query parameter that is `asc` or `desc`.
    pub direction: Option<String>,
    /// A field, with `-` in front for highest first. By default, the oldest item comes first.
    pub default: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Action {
    /// By field, the value or values in which it is allowed.
    pub from: Map<String, Value>,
    /// By field, its new value. `$now` is the time, and `$NAME` an argument.
    pub set: Map<String, Value>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Webhook {
    /// Events, such as `orders.created`.
    pub on: OneOrMany<String>,
    pub path: String,
    /// `app` by default.
    #[schemars(with = "Option<rule::Id>")]
    pub receiver_id: Option<String>,
    /// In it, `$id`, `$event`, `$now` and `$data` stand for the delivery's.
    pub body: Option<Value>,
    #[serde(default)]
    pub signature: Signature,
    #[serde(default)]
    pub retry: Retry,
}

impl ResourceMapping {
    /// Each operation that it names, but for actions.
    pub fn operations(&self) -> impl Iterator<Item = (Verb, &String)> {
        let lists = [
            (Verb::Read, &self.read),
            (Verb::Create, &self.create),
            (Verb::Update, &self.update),
            (Verb::Replace, &self.replace),
            (Verb::List, &self.list),
            (Verb::Delete, &self.delete),
        ];
        lists.into_iter().flat_map(|(verb, names)| {
            let names = names.as_deref().unwrap_or_default();
            names.iter().map(move |name| (verb, name))
        })
    }
}

impl Paging {
    pub fn parameters(&self) -> impl Iterator<Item = &String> {
        let all = [
            &self.size,
            &self.cursor,
            &self.after,
            &self.before,
            &self.page,
            &self.offset,
        ];
        all.into_iter().flatten()
    }

    /// Whether a caller can ask for a later page.
    pub fn can_go_on(&self) -> bool {
        let ways = [&self.cursor, &self.after, &self.page, &self.offset];
        ways.iter().any(|way| way.is_some())
    }
}
