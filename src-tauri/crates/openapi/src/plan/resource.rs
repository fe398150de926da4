//! A resource of the mapping, as a namespace and as the runtime needs it.

use std::collections::{BTreeMap, BTreeSet};

use firedrill_model::{
    Kind,
    api::{Parent, Resource, Verb, Work, ordered_form},
    combined,
    field_names::Stamp,
    json, near_miss,
    source::{Namespace, ResourceMapping},
    suggest,
};
use serde_json::{Map, Value, json};

use super::{Planner, Problems, work::PlannedWork};
use crate::{
    description::Description,
    infer::{ItemFields, Member, home_of, shapes_of, stamped},
};

const MAX_INDEXES: usize = 16;
const MAX_INDEX_FIELDS: usize = 6;

pub(super) struct PlannedResource<'a> {
    description: &'a Description,
    pub name: &'a str,
    pub declared: &'a ResourceMapping,
    pub members: Vec<Member<'a>>,
    shapes: Vec<Value>,
}

impl<'a> PlannedResource<'a> {
    pub fn new(
        description: &'a Description,
        name: &'a str,
        declared: &'a ResourceMapping,
        members: Vec<Member<'a>>,
    ) -> Self {
        let mut resource = Self {
            description,
            name,
            declared,
            members,
            shapes: Vec::new(),
        };
        let located = |member: &Member<'_>| {
            Some(
                description
                    .answered_at(member.operation, member.verb, &resource.answer_path(member))?
                    .schema,
            )
        };
        resource.shapes = shapes_of(description, &resource.members, located);
        resource
    }

    pub fn fields(&self) -> ItemFields<'_> {
        ItemFields::new(
            self.shapes
                .iter()
                .map(|shape| self.description.view(shape))
                .collect(),
        )
    }

    pub fn has(&self, verb: Verb) -> bool {
        self.members.iter().any(|member| member.verb == verb)
    }

    pub fn ends_in_id(&self, member: &Member<'_>) -> bool {
        let Some(argument) = member.operation.path.last_argument() else {
            return false;
        };
        let is_collection =
            member.verb == Verb::Create && self.declared.scope.contains_key(argument);
        self.declared.id.is_some() && member.verb != Verb::List && !is_collection
    }

    /// The mapping's envelope, unless this operation's answer is described without it.
    pub fn answer_path(&self, member: &Member<'_>) -> String {
        let envelope = &self.declared.envelope;
        let declared = if member.verb == Verb::List {
            &envelope.list
        } else {
            &envelope.item
        };
        let schema = member
            .operation
            .success
            .schema
            .as_ref()
            .unwrap_or(&Value::Null);
        let whole = self.description.view(schema);
        let is_described = !whole.property_names().is_empty() || whole.kind() == Some(Kind::Array);
        let is_first_read = member.verb == Verb::Read
            && declared.is_none()
            && self
                .members
                .first()
                .is_some_and(|first| first.operation.id == member.operation.id);
        match declared {
            Some(path)
                if whole.at(path).is_some() || !is_described && member.verb != Verb::Delete =>
            {
                path.clone()
            }
            _ if is_first_read => String::new(),
            _ => self
                .description
                .answered(member.operation, member.verb)
                .map(|found| found.path)
                .unwrap_or_default(),
        }
    }

    /// Reports a field that the mapping names, and that no item has.
    pub fn check_field(
        &self,
        field: &str,
        known: &BTreeSet<String>,
        path: &[&str],
        problems: &mut Problems,
    ) {
        let fields = self.fields();
        let is_open = fields
            .shapes
            .iter()
            .all(|shape| shape.other_properties().is_some());
        let top = field.split(['.', '[']).next().unwrap_or_default();
        let is_free_inside = fields.view(top).is_some_and(|view| {
            view.kind() == Some(Kind::Object) && view.other_properties().is_some()
        });
        if firedrill_model::Field::parse(field).is_ok()
            && (is_open
                || is_free_inside
                || known.contains(top) && fields.view(top).is_none()
                || fields.view(field).is_some())
        {
            return;
        }
        let message = format!("An item of `{}` has no field `{field}`.", self.name);
        problems.error(path, message, suggest(field, fields.names()));
    }

    fn order(&self) -> (Vec<String>, bool) {
        let fields = self.fields();
        let id = self.declared.id.as_deref();
        let written = self.declared.sort.default.as_deref();
        let is_counted = id.is_some_and(|id| fields.kind(id) == Some(Kind::Integer));
        let by_age = stamped(&fields, Stamp::Created).filter(|_| !is_counted);
        let first = written
            .map(|field| field.trim_start_matches('-'))
            .or(by_age);
        let first = first.and_then(|field| ordered_form(field, &fields.view(field)?));
        let mut order = Vec::from_iter(first.into_iter().chain(id.map(String::from)));
        order.dedup();
        (order, written.is_some_and(|field| field.starts_with('-')))
    }

    fn example(&self) -> Map<String, Value> {
        let fields = self.fields();
        let in_answers = self
            .members
            .iter()
            .filter(|member| matches!(member.verb, Verb::Read | Verb::Create));
        let mut in_answers = in_answers.filter_map(|member| {
            json::at(
                member.operation.success.example.as_ref()?,
                &self.answer_path(member),
            )
        });
        let example = fields
            .shapes
            .first()
            .and_then(|shape| shape.example())
            .or(in_answers.next());
        example
            .and_then(Value::as_object)
            .cloned()
            .unwrap_or_default()
    }
}

impl Planner<'_> {
    /// `works` are those of the resource's members, in their order.
    pub(super) fn describe(
        &self,
        resource: &PlannedResource<'_>,
        works: &[PlannedWork],
        problems: &mut Problems,
    ) -> (Resource, Namespace) {
        let all = || works.iter().map(|planned| &planned.work);
        let work_of = |is_wanted: &dyn Fn(&Member<'_>) -> bool| {
            Some(&works[resource.members.iter().position(is_wanted)?].work)
        };
        let at_item = work_of(&|member| resource.ends_in_id(member));
        let home = home_of(&resource.members)
            .and_then(|home| work_of(&|member| member.operation.id == home.id));
        let mut scope: Vec<String> = Vec::new();
        for (_, field) in home
            .into_iter()
            .chain(at_item)
            .flat_map(|work| &work.keys.scope)
        {
            if !scope.contains(field) && !field.contains("[]") {
                scope.push(field.clone());
            }
        }

        let supplies_address = |work: &Work| {
            let mut needed = at_item.iter().flat_map(|work| &work.keys.scope);
            needed.all(|(_, field)| work.keys.scope.iter().any(|(_, given)| given == field))
        };
        let makers = Vec::from_iter(
            all().filter(|work| work.verb == Verb::Create || work.created_status.is_some()),
        );
        let (order, is_descending) = resource.order();
        let (schema, hidden) = self.row_schema(resource, works);
        let is_singleton = resource.declared.id.is_none();
        let writers = all().filter(|work| {
            is_singleton || work.verb == Verb::Create || work.created_status.is_some()
        });
        let writable = BTreeSet::from_iter(
            writers
                .flat_map(|work| work.writes.values().chain(work.parameter_writes.values()))
                .cloned(),
        );
        let described = Resource {
            id: resource.declared.id.clone(),
            shapes: resource.shapes.clone(),
            example: resource.example(),
            writable,
            hidden,
            location: location_of(resource, works),
            parent: self.parent_of(resource, home, problems),
            is_assumed: makers.is_empty() || !makers.iter().all(|work| supplies_address(work)),
            is_always_there: is_singleton
                && makers.is_empty()
                && (scope.is_empty() || !resource.has(Verb::Delete)),
            scope,
            order,
            is_descending,
        };
        check_names(resource, &schema, problems);

        let namespace = Namespace {
            namespace: resource.name.into(),
            schema: schema.into(),
            description: None,
            internal: None,
            indexes: Some(indexes_of(&described, works)),
            search: None,
        };
        (described, namespace)
    }

    /// A row has every field that an answer shows, a request writes or a path gives. Also gives the
    /// fields that no answer may show.
    fn row_schema(
        &self,
        resource: &PlannedResource<'_>,
        works: &[PlannedWork],
    ) -> (Value, Vec<String>) {
        let fields = resource.fields();
        let mut properties = Map::new();
        let mut hidden = BTreeSet::new();
        for name in fields
            .shapes
            .iter()
            .flat_map(|shape| shape.property_names())
        {
            if properties.contains_key(name) {
                continue;
            }
            let declaring = fields
                .shapes
                .iter()
                .filter(|shape| shape.property(name).is_some());
            let schemas = Vec::from_iter(declaring.map(|shape| shape.property_schema(name)));
            properties.insert(name.into(), combined("anyOf", &schemas));
            if fields
                .view(name)
                .is_some_and(|view| view.is_marked("writeOnly"))
            {
                hidden.insert(name.to_owned());
            }
        }

        for planned in works {
            hidden.extend(planned.write_only.iter().cloned());
            for (field, schema, is_from_path) in &planned.more_fields {
                let is_shown =
                    !fields.is_described() && resource.declared.id.as_ref() == Some(field);
                if !properties.contains_key(field) && !field.contains(['.', '[']) {
                    properties.insert(field.clone(), schema.clone());
                    hidden.extend((*is_from_path && !is_shown).then(|| field.clone()));
                }
            }
        }
        if let Some(id) = resource.declared.id.as_ref().filter(|id| !id.contains('.')) {
            properties.entry(id).or_insert(json!({"type": "string"}));
        }
        (
            json!({"type": "object", "properties": properties}),
            Vec::from_iter(hidden),
        )
    }

    fn parent_of(
        &self,
        resource: &PlannedResource<'_>,
        home: Option<&Work>,
        problems: &mut Problems,
    ) -> Option<Parent> {
        let name = resource.declared.parent.as_ref()?;
        let path = ["resources", resource.name, "parent"];
        let Some(parent) = self.resources.get(name.as_str()) else {
            problems.error(
                &path,
                format!("There is no resource `{name}`."),
                suggest(name, self.resources.keys()),
            );
            return None;
        };
        let home = home?;
        let Some(above) = home.parent.as_ref().filter(|above| above.resource == *name) else {
            let message = format!(
                "No path of `{}` lies below an item of `{name}`, so this does nothing.",
                resource.name
            );
            problems.warning(&path, message, None);
            return None;
        };

        let mut links = BTreeMap::new();
        for (argument, parents_field) in above.keys.scope.iter().chain(&above.keys.id) {
            let (_, own_field) = home.keys.scope.iter().find(|(own, _)| own == argument)?;
            links.insert(own_field.clone(), parents_field.clone());
        }
        if let Some(field) = &resource.declared.embedded {
            parent.check_field(
                field,
                &BTreeSet::new(),
                &["resources", resource.name, "embedded"],
                problems,
            );
        }
        let is_usable = links
            .keys()
            .chain(links.values())
            .all(|field| !field.contains("[]"));
        is_usable.then(|| Parent {
            resource: name.clone(),
            links,
            embedded: resource.declared.embedded.clone(),
        })
    }
}

fn location_of(resource: &PlannedResource<'_>, works: &[PlannedWork]) -> Option<String> {
    let position = resource
        .members
        .iter()
        .position(|member| member.verb == Verb::Read)?;
    let keys = &works[position].work.keys;
    let mut pieces = resource.members[position].operation.path.route.split('{');
    let mut location = pieces.next()?.to_owned();
    for piece in pieces {
        let (argument, text) = piece.split_once('}')?;
        let (_, field) = keys
            .scope
            .iter()
            .chain(&keys.id)
            .find(|(known, _)| known == argument)?;
        location.extend(["{", field, "}", text]);
    }
    Some(location)
}

/// So that a first page, a look-up by id and a parent's children each cost the same at any size.
fn indexes_of(resource: &Resource, works: &[PlannedWork]) -> Vec<Vec<String>> {
    let mut indexes = Vec::from_iter(resource.id.iter().map(|id| vec![id.clone()]));
    let lists = works
        .iter()
        .filter(|planned| planned.work.verb == Verb::List);
    let mut scopes = Vec::from_iter(lists.map(|planned| {
        Vec::from_iter(
            planned
                .work
                .keys
                .scope
                .iter()
                .map(|(_, field)| field.clone()),
        )
    }));
    scopes.push(resource.scope.clone());
    for mut index in scopes {
        index.extend(resource.order.iter().cloned());
        let is_usable = index.len() <= MAX_INDEX_FIELDS
            && index.iter().filter(|field| field.contains("[]")).count() <= 1;
        if is_usable
            && !index.is_empty()
            && !indexes.contains(&index)
            && indexes.len() < MAX_INDEXES
        {
            indexes.push(index);
        }
    }
    indexes
}

/// The fields that the mapping names for the whole resource.
fn check_names(resource: &PlannedResource<'_>, row_schema: &Value, problems: &mut Problems) {
    let declared = resource.declared;
    if resource.members.is_empty() {
        return;
    }
    let known = BTreeSet::from_iter(
        row_schema["properties"]
            .as_object()
            .into_iter()
            .flat_map(Map::keys)
            .cloned(),
    );
    let mut check = |field: &str, keys: &[&str]| {
        resource.check_field(
            field,
            &known,
            &[&["resources", resource.name], keys].concat(),
            problems,
        );
    };
    for (parameter, filter) in &declared.filters {
        check(
            super::listing::read_filter(filter).0,
            &["filters", parameter],
        );
    }
    for (name, field) in &declared.fields {
        check(field, &["fields", name]);
    }
    if let Some(field) = &declared.sort.default {
        check(field.trim_start_matches('-'), &["sort", "default"]);
    }
    for (operation, action) in &declared.actions {
        for (key, fields) in [("from", &action.from), ("set", &action.set)] {
            for field in fields.keys() {
                check(field, &["actions", operation, key, field]);
            }
        }
    }

    // An item need not show its id, so only one that nearly names a field is a mistake.
    let fields = resource.fields();
    if let Some(id) = declared.id.as_ref().filter(|id| fields.view(id).is_none())
        && resource.has(Verb::Create)
        && let Some(near) = near_miss(id, fields.names())
    {
        let message =
            format!("No answer shows the field `{id}`, so callers cannot learn an item's id.");
        problems.warning(
            &["resources", resource.name, "id"],
            message,
            Some(format!("Did you mean `{near}`?")),
        );
    }
}
