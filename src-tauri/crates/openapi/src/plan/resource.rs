//! A resource of the mapping, as the runtime needs it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use firedrill_model::{
    Kind,
    api::{ORDER_FIELD, Parent, Resource, Verb, Work, ordered_form},
    field_names::Stamp,
    json,
    source::{Action, Namespace, ResourceMapping},
    suggest,
};
use serde_json::{Map, Value};

use super::{Planner, Problems, lookup::Lookup, namespace::namespace_of, work::PlannedWork};
use crate::{
    description::Description,
    infer::{ItemFields, Member, home_of, shapes_of, stamped},
};

pub(super) struct PlannedResource<'a> {
    description: &'a Description,
    pub name: &'a str,
    pub declared: &'a ResourceMapping,
    pub members: Vec<Member<'a>>,
    /// By operation id, each action with its key in the mapping.
    pub actions: HashMap<&'a str, (&'a str, &'a Action)>,
    shapes: Vec<Value>,
}

impl<'a> PlannedResource<'a> {
    pub fn new(
        description: &'a Description,
        name: &'a str,
        declared: &'a ResourceMapping,
        members: Vec<Member<'a>>,
        lookup: &Lookup<'a>,
    ) -> Self {
        let found = |(name, action): (&'a String, &'a Action)| {
            Some((lookup.find(name)?.id.as_str(), (name.as_str(), action)))
        };
        let actions = declared.actions.iter().filter_map(found).collect();
        let mut resource = Self {
            description,
            name,
            declared,
            members,
            actions,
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
        ItemFields::of(self.description, &self.shapes)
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
        let (mut order, is_descending) = resource.order();
        let keeps_order = resource.declared.id.as_ref().is_some_and(|id| {
            let is_chosen = |work: &&Work| {
                work.keys.id.is_some()
                    || work
                        .writes
                        .values()
                        .chain(work.parameter_writes.values())
                        .any(|field| field == id)
            };
            resource.fields().kind(id) != Some(Kind::Integer) && makers.iter().any(is_chosen)
        });
        if keeps_order
            && order.last() == resource.declared.id.as_ref()
            && resource
                .declared
                .sort
                .default
                .as_deref()
                .map(|field| field.trim_start_matches('-'))
                != resource.declared.id.as_deref()
        {
            order.insert(order.len() - 1, ORDER_FIELD.into());
        }
        let mut defaults = makers
            .first()
            .map(|work| work.defaults.clone())
            .unwrap_or_default();
        defaults.extend(resource.declared.defaults.clone());
        let id_argument = at_item
            .and_then(|work| work.keys.id.as_ref())
            .map(|(argument, _)| argument);
        let mut parameters = resource
            .members
            .iter()
            .filter(|member| resource.ends_in_id(member))
            .flat_map(|member| &member.operation.parameters);
        let id_parameter =
            parameters.find(|parameter| Some(&parameter.wire.argument) == id_argument);
        let is_singleton = resource.declared.id.is_none();
        let writers = all().filter(|work| {
            is_singleton || work.verb == Verb::Create || work.created_status.is_some()
        });
        let writable = BTreeSet::from_iter(
            writers
                .flat_map(|work| work.writes.values().chain(work.parameter_writes.values()))
                .cloned(),
        );
        let mut described = Resource {
            id: resource.declared.id.clone(),
            shapes: resource.shapes.clone(),
            example: resource.example(),
            writable,
            hidden: Vec::new(),
            defaults,
            id_parameter: id_parameter.map(|parameter| parameter.schema.clone()),
            joins: self.joins(resource, works),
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
        let namespace = namespace_of(resource, &mut described, works);
        self.check_resource(resource, &namespace, problems);
        (described, namespace)
    }

    fn parent_of(
        &self,
        resource: &PlannedResource<'_>,
        home: Option<&Work>,
        problems: &mut Problems,
    ) -> Option<Parent> {
        let name = resource.declared.parent.as_ref()?;
        let path = ["resources", resource.name, "parent"];
        if !self.resources.contains_key(name.as_str()) {
            problems.error(
                &path,
                format!("There is no resource `{name}`."),
                suggest(name, self.resources.keys()),
            );
            return None;
        }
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
