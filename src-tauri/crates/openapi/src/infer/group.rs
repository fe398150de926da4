//! The operations that seem to be one resource's.

use std::collections::BTreeMap;

use firedrill_model::{
    Kind, SchemaView,
    api::Verb,
    field_names::{ID_NAMES, first_scalar, is_id_name, letters, words},
};
use serde_json::Value;

use super::{fields::ItemFields, shapes::are_alike};
use crate::description::{Description, Operation, is_callers_own};

const MAX_SHAPES: usize = 4;
const PARTIAL_PHRASES: [&str; 5] = [
    "only the fields",
    "partial",
    "unspecified",
    "remain unchanged",
    "left unchanged",
];

#[derive(Clone, Copy)]
pub(crate) struct Member<'a> {
    pub verb: Verb,
    pub operation: &'a Operation,
}

impl<'a> Member<'a> {
    pub fn of(verb: Verb) -> impl Fn(&'a Operation) -> Self {
        move |operation| Self { verb, operation }
    }
}

pub(super) struct Group<'a> {
    description: &'a Description,
    /// An operation on its item path, or failing that on its only path.
    pub anchor: &'a Operation,
    pub members: Vec<Member<'a>>,
    shapes: Vec<Value>,
    /// A singleton has none.
    pub id: Option<String>,
}

/// The schemas in which `members` show an item, the fullest first. `located` finds one's.
pub(crate) fn shapes_of(
    description: &Description,
    members: &[Member<'_>],
    located: impl Fn(&Member<'_>) -> Option<Value>,
) -> Vec<Value> {
    let mut shapes: Vec<Value> = Vec::new();
    for verb in [
        Verb::Read,
        Verb::Create,
        Verb::List,
        Verb::Update,
        Verb::Replace,
    ] {
        for schema in members
            .iter()
            .filter(|member| member.verb == verb)
            .filter_map(&located)
        {
            let view = description.view(&schema);
            let is_item =
                matches!(verb, Verb::Read | Verb::List) || first_scalar(&view, &ID_NAMES).is_some();
            if is_item
                && !view.property_names().is_empty()
                && !shapes.contains(&schema)
                && shapes.len() < MAX_SHAPES
            {
                shapes.push(schema);
            }
        }
    }
    shapes
}

impl<'a> Group<'a> {
    fn new(description: &'a Description, anchor: &'a Operation, members: Vec<Member<'a>>) -> Self {
        let located =
            |member: &Member<'_>| Some(description.answered(member.operation, member.verb)?.schema);
        Self {
            description,
            anchor,
            shapes: shapes_of(description, &members, located),
            members,
            id: None,
        }
    }

    pub fn of_singleton(
        description: &'a Description,
        anchor: &'a Operation,
        members: Vec<Member<'a>>,
    ) -> Self {
        Self::new(description, anchor, members).without_misfits()
    }

    pub fn of_collection(
        description: &'a Description,
        anchor: &'a Operation,
        members: Vec<Member<'a>>,
    ) -> Self {
        let mut group = Self::new(description, anchor, members);
        group.id = group.fields().id(&group.noun(), None).or(Some("id".into()));
        group.without_misfits()
    }

    pub fn of_items(
        description: &'a Description,
        anchor: &'a Operation,
        members: Vec<Member<'a>>,
    ) -> Self {
        let mut group = Self::new(description, anchor, members);
        let argument = anchor.path.last_argument().unwrap_or_default();
        let kind = description.view(anchor.parameter_schema(argument)).kind();
        let fields = group.fields();
        let found = fields.id(&group.noun(), Some((argument, kind)));
        let is_id = words(argument).last().is_none_or(|last| is_id_name(last));
        let made_up = if is_id && !fields.is_described() {
            "id".into()
        } else {
            words(argument).join("_")
        };
        group.id = found.or(Some(made_up));
        group.without_misfits()
    }

    pub fn noun(&self) -> String {
        self.anchor.path.noun()
    }

    pub fn fields(&self) -> ItemFields<'_> {
        ItemFields::of(self.description, &self.shapes)
    }

    /// Those of its items' schemas and their branches, and if asked, of the schemas that they extend.
    pub fn schema_names(&self, with_bases: bool) -> Vec<String> {
        let fields = self.fields();
        let mut names = Vec::new();
        for shape in &fields.shapes {
            for view in shape.branches().iter().chain([shape]) {
                let inherited = if std::ptr::eq(view, shape) {
                    0
                } else {
                    shape.parts().len()
                };
                let references = view.parts()[inherited..]
                    .iter()
                    .filter_map(|part| part.get("$ref")?.as_str());
                names.extend(
                    references
                        .take(if with_bases { usize::MAX } else { 1 })
                        .map(String::from),
                );
            }
        }
        // Some generators write every schema out in full.
        for shape in fields.shapes.iter().filter(|shape| shape.name().is_none()) {
            names.extend(
                Some(shape.property_names())
                    .filter(|fields| fields.len() > 2)
                    .map(|fields| fields.join(" ")),
            );
        }
        names.sort();
        names.dedup();
        names
    }

    pub fn has(&self, verb: Verb) -> bool {
        self.members.iter().any(|member| member.verb == verb)
    }

    fn first_shape(&self) -> SchemaView<'_> {
        self.description
            .view(self.shapes.first().unwrap_or(&Value::Null))
    }

    /// The names of the fields that an operation's body can set. `None` if it is no object.
    fn sent_names(&self, operation: &Operation) -> Option<Vec<String>> {
        let Some(sent) = self.description.sent(operation, &self.first_shape()) else {
            return Some(Vec::new());
        };
        let view = self.description.view(&sent.schema);
        let is_writable = |name: &&str| {
            !view
                .property(name)
                .is_some_and(|field| field.is_marked("readOnly"))
        };
        let names = view.property_names().into_iter().filter(is_writable);
        view.kind()
            .is_none_or(|kind| kind == Kind::Object)
            .then(|| names.map(String::from).collect())
    }

    /// Whether something creates its items from their fields, and does not only point at them.
    pub fn makes_items(&self) -> bool {
        let fields = self.fields();
        let is_own_field = |name: &String| {
            !letters(name).trim_end_matches('s').ends_with("id")
                && fields.written_by(name).is_some()
        };
        let makes = |member: &&Member<'_>| {
            member.verb == Verb::Create || member.operation.method == "PUT" && self.id.is_some()
        };
        let mut names = self
            .members
            .iter()
            .filter(makes)
            .filter_map(|member| self.sent_names(member.operation));
        names.any(|names| names.iter().any(is_own_field))
    }

    fn without_misfits(mut self) -> Self {
        let fitting = Vec::from_iter(self.members.iter().filter(|member| self.fits(member)).map(
            |member| Member {
                verb: self.exact_verb(member),
                ..*member
            },
        ));
        self.members = fitting;
        self
    }

    fn fits(&self, member: &Member<'_>) -> bool {
        let Member { verb, operation } = *member;
        let answer = self.description.answered(operation, verb);
        let answer_kind = answer
            .as_ref()
            .and_then(|answer| self.description.view(&answer.schema).kind());
        match verb {
            Verb::Read => return answer_kind.is_none_or(|kind| kind == Kind::Object),
            _ if answer_kind == Some(Kind::Array) => return false,
            Verb::List | Verb::Delete | Verb::Action => return true,
            Verb::Create | Verb::Update | Verb::Replace => {}
        }

        // What can be streamed is being worked out, as a model's answer is.
        if operation.success.can_stream {
            return false;
        }
        let Some(names) = self.sent_names(operation) else {
            return verb != Verb::Create && is_json_patch(self.description, operation);
        };
        let fields = self.fields();
        let is_at_item = operation.path.last_argument().is_some();
        if verb != Verb::Create
            && !is_at_item
            && let Some(id) = &self.id
        {
            return names.contains(id);
        }
        if names.is_empty() {
            // With no body, it is a command, unless it puts an item there or takes fields in its query.
            let has_fields = operation.parameters.iter().any(|parameter| {
                parameter.wire.place == firedrill_model::api::Place::Query
                    && fields.written_by(&parameter.wire.name).is_some()
            });
            let is_toggle = self.id.is_none() && self.has(Verb::Delete);
            let answers_item = answer.is_some_and(|answer| self.shapes.contains(&answer.schema));
            return operation.body.is_some()
                || has_fields
                || is_toggle
                || is_at_item && (verb == Verb::Create || operation.method == "PUT")
                || verb == Verb::Create && answers_item && self.has(Verb::Read);
        }
        let is_put_there = operation.method == "PUT"
            && (is_at_item && !self.has(Verb::Create)
                || self.id.is_none() && self.has(Verb::Delete));
        let is_upload =
            verb == Verb::Create && names.iter().any(|name| letters(name).contains("file"));
        is_put_there
            || is_upload
            || !fields.is_described()
            || names.iter().any(|name| fields.written_by(name).is_some())
    }

    /// Many APIs use PUT to change only the fields that are sent.
    fn exact_verb(&self, member: &Member<'_>) -> Verb {
        let put = member.operation;
        if member.verb != Verb::Replace {
            return member.verb;
        }
        if is_json_patch(self.description, put) || put.says(&PARTIAL_PHRASES) {
            return Verb::Update;
        }
        if self.has(Verb::Update) || put.says(&["replace"]) {
            return Verb::Replace;
        }
        let sent = self
            .description
            .sent(put, &self.first_shape())
            .map(|sent| sent.schema)
            .unwrap_or_default();
        let requires_some = self
            .description
            .view(&sent)
            .required_names()
            .next()
            .is_some();
        let is_whole = match self
            .members
            .iter()
            .find(|member| member.verb == Verb::Create)
        {
            None => {
                requires_some
                    || self
                        .sent_names(put)
                        .is_some_and(|names| names == self.first_shape().property_names())
            }
            Some(create) => {
                let created = self.description.sent(create.operation, &self.first_shape());
                let (names, all) = (
                    self.sent_names(put).unwrap_or_default(),
                    self.sent_names(create.operation).unwrap_or_default(),
                );
                created.is_some_and(|created| created.schema == sent)
                    || requires_some && all.iter().all(|name| names.contains(name))
            }
        };
        if is_whole {
            Verb::Replace
        } else {
            Verb::Update
        }
    }

    /// From each parameter that says where its items are, to the field and whether items have it.
    fn scope_of<'b>(&self, operation: &'b Operation) -> Vec<(&'b str, String, bool)> {
        let fields = self.fields();
        let path = &operation.path;
        let is_own_id = |position: usize| self.id.is_some() && position + 1 == path.steps.len();
        let arguments = path
            .arguments()
            .filter(|(position, _)| !is_own_id(*position));
        let scope = arguments.map(|(position, argument)| {
            let (field, is_real) = fields.scope(path, position, self.id.as_deref());
            (argument, field, is_real)
        });
        scope.collect()
    }

    pub fn scope(&self) -> BTreeMap<String, String> {
        let own = self.scope_of(self.anchor);
        let mut scope = BTreeMap::new();
        for member in &self.members {
            let mut theirs = self.scope_of(member.operation);
            // One path calls an owner `org`, and another calls it `owner`.
            let unsupplied = Vec::from_iter(
                own.iter()
                    .filter(|(_, field, _)| !theirs.iter().any(|(_, other, _)| other == field)),
            );
            let mut unknown = Vec::from_iter(theirs.iter_mut().filter(|(_, field, is_real)| {
                !is_real && !own.iter().any(|(_, other, _)| other == field)
            }));
            if let ([(_, field, _)], [stranger]) = (&unsupplied[..], &mut unknown[..]) {
                stranger.1.clone_from(field);
            }
            for (argument, field, _) in theirs {
                scope.entry(argument.to_owned()).or_insert(field);
            }
        }
        scope
    }

    /// Whether the operations of `other`, whose items are alike, can work on this one's rows.
    pub fn can_take(&self, other: &Group<'_>) -> bool {
        let is_item_path = other.anchor.path.last_argument().is_some();
        if self.id.is_none() || is_item_path && other.id != self.id {
            return false;
        }
        // `/actions/secrets` and `/dependabot/secrets` are two collections, however alike.
        let paths = Vec::from_iter(self.members.iter().map(|member| &member.operation.path));
        let own = &other.anchor.path;
        if !paths
            .iter()
            .any(|path| path.is_qualified_as(own) && own.is_qualified_as(path))
        {
            return false;
        }
        let known = Vec::from_iter(
            self.members
                .iter()
                .flat_map(|member| self.scope_of(member.operation))
                .map(|(_, field, _)| field),
        );
        let theirs = self.scope_of(other.anchor);
        let can_be_read = theirs
            .iter()
            .all(|(_, field, is_real)| *is_real || known.contains(field));
        if !other.has(Verb::Create) {
            return can_be_read;
        }
        let supplies = |field: &String| theirs.iter().any(|(_, other, _)| other == field);
        let may_leave_owner_out = !theirs.is_empty() || own.words().any(is_callers_own);
        let is_given = |field: &String| {
            let creates = other
                .members
                .iter()
                .filter(|member| member.verb == Verb::Create);
            creates
                .filter_map(|member| other.sent_names(member.operation))
                .any(|names| names.contains(field))
        };
        let can_be_found = self
            .scope_of(self.anchor)
            .iter()
            .all(|(_, field, is_real)| {
                supplies(field) || is_given(field) || *is_real && may_leave_owner_out
            });
        let sets_list = theirs.iter().any(|(_, field, _)| field.contains("[]"));
        can_be_found && !sets_list && other.makes_items() && (can_be_read || !is_item_path)
    }

    pub fn is_alike(&self, other: &Group<'_>) -> bool {
        let (own, others) = (self.fields(), other.fields());
        own.shapes
            .iter()
            .any(|left| others.shapes.iter().any(|right| are_alike(left, right)))
    }
}

pub(crate) fn is_json_patch(description: &Description, operation: &Operation) -> bool {
    let step = operation
        .body
        .as_ref()
        .map(|body| description.view(&body.schema).items());
    step.is_some_and(|step| step.property("op").is_some() && step.property("path").is_some())
}
