//! The mistakes that a person can make in a resource of a mapping.

use firedrill_model::{
    Field, Kind, Schema, SchemaView,
    api::Verb,
    json, near_miss,
    source::{Action, Namespace},
    suggest,
};
use serde_json::{Value, json};

use super::{Planner, Problems, listing::read_filter, resource::PlannedResource};
use crate::infer::{Member, query_values};

struct Checker<'a> {
    planner: &'a Planner<'a>,
    resource: &'a PlannedResource<'a>,
    rows: SchemaView<'a>,
    problems: &'a mut Problems,
}

impl Planner<'_> {
    pub(super) fn check_resource(
        &self,
        resource: &PlannedResource<'_>,
        namespace: &Namespace,
        problems: &mut Problems,
    ) {
        if resource.members.is_empty() {
            return;
        }
        let mut checker = Checker {
            planner: self,
            resource,
            rows: self.description.view(&namespace.schema.json),
            problems,
        };
        checker.check_id();
        checker.check_fields();
        checker.check_envelopes();
        checker.check_lists();
        for member in &resource.members {
            checker.check_operation(member);
        }
    }
}

impl Checker<'_> {
    fn error(&mut self, keys: &[&str], message: String, help: Option<String>) {
        self.problems.error(
            &[&["resources", self.resource.name], keys].concat(),
            message,
            help,
        );
    }

    fn warning(&mut self, keys: &[&str], message: String, help: Option<String>) {
        self.problems.warning(
            &[&["resources", self.resource.name], keys].concat(),
            message,
            help,
        );
    }

    fn check_id(&mut self) {
        let resource = self.resource;
        let fields = resource.fields();
        let Some(id) = &resource.declared.id else {
            if resource.has(Verb::List) {
                let help = "Add `id`, with the field that names an item.";
                self.error(
                    &["list"],
                    "With no `id`, this is a singleton, which has no list.".into(),
                    Some(help.into()),
                );
            }
            return;
        };
        // An item need not show its id, so only one that nearly names a field is a mistake.
        if let Some(near) = near_miss(id, fields.names())
            .filter(|_| fields.view(id).is_none() && resource.has(Verb::Create))
        {
            let message =
                format!("No answer shows the field `{id}`, so callers cannot learn an item's id.");
            self.warning(&["id"], message, Some(format!("Did you mean `{near}`?")));
        }
    }

    fn check_field(&mut self, field: &str, keys: &[&str]) {
        let row = self.rows.clone();
        let top = field.split(['.', '[']).next().unwrap_or_default();
        let is_free = row.keyword("additionalProperties").is_none()
            || row
                .property(top)
                .is_some_and(|view| view.allows(Kind::Object) && view.other_properties().is_some());
        if Field::parse(field).is_ok() && !field.contains([' ', '<', '>', '=']) && is_free
            || row.at(field).is_some()
        {
            return;
        }
        let help = match keys[0] {
            "filters" if field.contains([' ', '<', '>', '=']) => Some(
                "After the field come a space and one of !=, >, >=, <, <= and contains.".into(),
            ),
            _ => suggest(field, row.property_names()),
        };
        self.error(
            keys,
            format!(
                "An item of `{}` has no field `{field}`.",
                self.resource.name
            ),
            help,
        );
    }

    fn check_value(&mut self, field: &str, value: &Value, keys: &[&str]) {
        let row = self.rows.clone();
        let Some(view) = row
            .at(field)
            .filter(|view| !value.is_null() && !view.has_choice())
        else {
            return;
        };
        let issue = view
            .options()
            .and_then(|options| Schema::from(json!({"enum": options})).issues(value).pop());
        if let Some(issue) = issue {
            self.error(keys, format!("For `{field}`, {}.", issue.message), None);
        } else if !Kind::of(value).is_some_and(|kind| view.allows(kind)) {
            self.error(keys, format!("`{field}` cannot be {value}."), None);
        }
    }

    fn check_fields(&mut self) {
        let declared = self.resource.declared;
        for (parameter, filter) in &declared.filters {
            self.check_field(read_filter(filter).0, &["filters", parameter]);
        }
        for (name, field) in &declared.fields {
            self.check_field(field, &["fields", name]);
        }
        for (field, value) in &declared.defaults {
            self.check_field(field, &["defaults", field]);
            self.check_value(field, value, &["defaults", field]);
        }
        if let Some(field) = &declared.sort.default {
            self.check_field(field.trim_start_matches('-'), &["sort", "default"]);
        }
        let parent = declared
            .parent
            .as_deref()
            .and_then(|name| self.planner.resources.get(name));
        if let Some(field) = &declared.embedded
            && parent.is_none_or(|parent| parent.fields().view(field).is_none())
        {
            self.error(
                &["embedded"],
                format!("It has no parent with a field `{field}`."),
                None,
            );
        }
    }

    /// Whether some answer is described, and none of those has `path`.
    fn is_in_no_answer(&self, path: &str, is_list: bool) -> bool {
        let members = self
            .resource
            .members
            .iter()
            .filter(|member| (member.verb == Verb::List) == is_list);
        let answers = members
            .filter_map(|member| member.operation.success.schema.as_ref())
            .map(|schema| self.planner.description.view(schema));
        let described =
            Vec::from_iter(answers.filter(|view| {
                view.kind() == Some(Kind::Array) || view.other_properties().is_none()
            }));
        !described.is_empty() && described.iter().all(|view| view.at(path).is_none())
    }

    fn check_envelopes(&mut self) {
        let declared = self.resource.declared;
        let mut places = vec![
            (&declared.envelope.item, false, "item"),
            (&declared.envelope.list, true, "list"),
        ];
        places.retain(|(path, is_list, _)| {
            path.as_ref()
                .is_some_and(|path| self.is_in_no_answer(path, *is_list))
        });
        for (path, _, key) in places {
            self.error(
                &["envelope", key],
                format!(
                    "No answer has a field `{}`.",
                    path.as_deref().unwrap_or_default()
                ),
                None,
            );
        }
        for path in declared.paging.answer.keys() {
            if self.is_in_no_answer(path, true) {
                self.warning(
                    &["paging", "answer", path],
                    format!("No page has a field `{path}`, so this does nothing."),
                    None,
                );
            }
        }
    }

    fn check_lists(&mut self) {
        let declared = self.resource.declared;
        let lists = self
            .resource
            .members
            .iter()
            .filter(|member| member.verb == Verb::List);
        let mut known = Vec::new();
        for list in lists {
            known.extend(
                query_values(self.planner.description, list.operation)
                    .into_iter()
                    .map(|value| value.path),
            );
            known.extend(
                list.operation
                    .parameters
                    .iter()
                    .map(|parameter| parameter.wire.argument.clone()),
            );
        }
        let named = declared.filters.keys().map(|name| ("filters", name));
        let sorts = declared
            .sort
            .by
            .iter()
            .chain(&declared.sort.direction)
            .map(|name| ("sort", name));
        for (key, name) in named.chain(sorts).filter(|(_, name)| !known.contains(name)) {
            self.warning(
                &[key, name],
                format!("No list has a parameter `{name}`, so this does nothing."),
                suggest(name, &known),
            );
        }
        // Paging may add a parameter that the description lacks.
        known.retain(|name| {
            !declared.paging.parameters().any(|taken| taken == name)
                && !declared.filters.contains_key(name)
        });
        let described = |name: &String| {
            self.resource.members.iter().any(|list| {
                query_values(self.planner.description, list.operation)
                    .iter()
                    .any(|value| value.path == *name)
            })
        };
        let misspelt = declared
            .paging
            .parameters()
            .filter(|name| !described(name))
            .filter_map(|name| Some((name, near_miss(name, &known)?)));
        for (name, near) in Vec::from_iter(misspelt) {
            self.warning(
                &["paging"],
                format!("No list has a parameter `{name}`."),
                Some(format!("Did you mean `{near}`?")),
            );
        }
    }

    fn check_operation(&mut self, member: &Member<'_>) {
        let Member { verb, operation } = *member;
        let label = operation.label();
        if operation.method == "GET" && !matches!(verb, Verb::List | Verb::Read) {
            self.error(
                &[],
                format!("`{label}` would change a row, and a GET only reads."),
                None,
            );
        }
        let Some((name, action)) = self.resource.actions.get(operation.id.as_str()) else {
            return;
        };
        let path = &operation.path;
        let owners = path.arguments().filter_map(|(position, _)| {
            self.planner
                .item_paths
                .get(&path.key_of_first(position + 1))
        });
        let owners = Vec::from_iter(owners.map(|(owner, _)| *owner));
        if let Some(owner) = owners.last().filter(|_| {
            self.resource.declared.id.is_some() && !owners.contains(&self.resource.name)
        }) {
            self.error(
                &["actions", name],
                format!("`{label}` names an item of `{owner}`."),
                Some(format!("Move it to `{owner}`.")),
            );
        }
        self.check_action(member, name, action);
    }

    fn check_action(&mut self, member: &Member<'_>, name: &str, action: &Action) {
        if action.set.is_empty() {
            let message =
                "An action that sets nothing would claim a success that it did not model.";
            self.error(
                &["actions", name],
                message.into(),
                Some("Add `set`, or write a handler.".into()),
            );
        }
        for (field, states) in &action.from {
            let keys = ["actions", name, "from", field];
            self.check_field(field, &keys);
            for state in json::one_or_many(states) {
                self.check_value(field, state, &keys);
            }
        }

        let arguments = self
            .planner
            .description
            .view(&member.operation.input_schema);
        for (field, value) in &action.set {
            let keys = ["actions", name, "set", field];
            self.check_field(field, &keys);
            match value.as_str().and_then(|text| text.strip_prefix('$')) {
                None if self.resource.declared.id.as_ref() == Some(field) => {
                    self.error(&keys, "Every item would get this one id.".into(), None);
                }
                None => self.check_value(field, value, &keys),
                Some(argument)
                    if argument == "now"
                        || argument.starts_with('$')
                        || arguments.at(argument).is_some() => {}
                Some(argument) => {
                    let known = arguments.property_names().into_iter().chain(["now"]);
                    self.error(
                        &keys,
                        format!("`{name}` has no argument `{argument}`."),
                        suggest(argument, known),
                    );
                }
            }
        }
    }
}
