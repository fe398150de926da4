//! What one operation does to its resource's rows.

use firedrill_model::{
    Kind,
    api::{BODY_ARGUMENT, BodyPlace, Keys, ParentKeys, Place, Verb, Work},
    field_names::{ID_NAMES, is_id_name, letters, singular},
};
use serde_json::{Value, json};

use super::{Planner, Problems, resource::PlannedResource};
use crate::{
    description::Operation,
    infer::{Member, QueryValue, joined, query_values},
};

#[derive(Default)]
pub(super) struct PlannedWork {
    pub work: Work,
    /// Why the operation cannot do it after all, as a sentence.
    pub obstacle: Option<String>,
    /// Query parameters that the mapping names and the description lacks, with their schemas.
    pub more_parameters: Vec<(String, Value)>,
    /// Fields that it gives rows: each with its schema, and whether it comes from the path.
    pub more_fields: Vec<(String, Value, bool)>,
    pub write_only: Vec<String>,
    /// The fields that a request must have.
    pub required: Vec<String>,
    /// The fields that a request gives as objects, and not only by their ids.
    pub spelt_out: Vec<String>,
}

impl<'a> Planner<'a> {
    pub(super) fn work(
        &self,
        resource: &PlannedResource<'a>,
        member: &Member<'a>,
        problems: &mut Problems,
    ) -> PlannedWork {
        let operation = member.operation;
        let keys = self.keys(resource, member);
        let key_fields = keys.scope.iter().chain(&keys.id);
        let more_fields = key_fields
            .map(|(argument, field)| (field.clone(), self.key_schema(operation, argument), true))
            .collect();
        let work = Work {
            resource: resource.name.into(),
            verb: member.verb,
            parent: self.parent_keys(resource, member, &keys),
            keys,
            created_status: self.created_status(resource, member),
            answer_path: resource.answer_path(member),
            has_etag: ["etag", "if-match", "if-none-match"]
                .iter()
                .any(|name| operation.has_header(name)),
            has_location: operation.has_header("location") || operation.success.schema.is_none(),
            ..Work::default()
        };
        let mut planned = PlannedWork {
            work,
            more_fields,
            ..PlannedWork::default()
        };

        let mut unused = query_values(self.description, operation);
        let id_argument = planned
            .work
            .keys
            .id
            .as_ref()
            .map(|(argument, _)| argument.clone());
        planned.work.select = unused
            .iter()
            .find(|value| value.is_select())
            .map(|value| value.path.clone());
        unused.retain(|value| {
            !value.is_select()
                && !self.mapping.ignore.contains(&value.path)
                && Some(&value.path) != id_argument.as_ref()
        });
        match member.verb {
            Verb::List => self.plan_listing(resource, member, &mut planned, &mut unused),
            Verb::Create | Verb::Update | Verb::Replace => {
                self.plan_writes(resource, member, &mut planned, &mut unused)
            }
            Verb::Action => {
                planned.work.action = resource
                    .actions
                    .get(operation.id.as_str())
                    .map(|(_, action)| (*action).clone());
                unused.clear();
            }
            Verb::Read | Verb::Delete => {}
        }
        refuse(&unused, &mut planned);
        if let Some(name) = self.list_in_path(operation) {
            planned.obstacle = Some(format!("Its `{name}` names several items at once."));
        }

        let needs_id =
            resource.declared.id.is_some() && !matches!(member.verb, Verb::List | Verb::Create);
        if needs_id && planned.work.keys.id.is_none() {
            let message = format!(
                "No parameter or field of `{}` names an item of `{}`.",
                operation.label(),
                resource.name
            );
            let help = "Add that argument to `fields`, with the id's field.";
            problems.error(&["resources", resource.name], message, Some(help.into()));
        }
        planned
    }

    fn list_in_path<'b>(&self, operation: &'b Operation) -> Option<&'b str> {
        let found = operation.parameters.iter().find(|parameter| {
            parameter.wire.place == Place::Path
                && self.description.view(&parameter.schema).kind() == Some(Kind::Array)
        });
        Some(&found?.wire.name)
    }

    /// Of the field that keeps a path's argument. Its example and rules only guide the ids that are
    /// made, since paths differ in what they allow.
    fn key_schema(&self, operation: &Operation, argument: &str) -> Value {
        let view = self.description.view(operation.parameter_schema(argument));
        let type_name = match view.kind() {
            Some(Kind::Integer) => "integer",
            _ => "string",
        };
        let mut schema = json!({"type": type_name});
        if let Some(example) = view.example().or(view.options().and_then(<[Value]>::first)) {
            schema["examples"] = json!([example]);
        }
        for keyword in ["pattern", "format"] {
            if view.kind() == Some(Kind::String)
                && let Some(rule) = view.keyword(keyword)
            {
                schema = json!({"anyOf": [{"type": "string", keyword: rule}, schema]});
            }
        }
        schema
    }

    pub(super) fn keys(&self, resource: &PlannedResource<'_>, member: &Member<'_>) -> Keys {
        let path = &member.operation.path;
        let declared = resource.declared;
        let is_own_item = |position: usize| {
            let owner = self.item_paths.get(&path.key_of_first(position + 1));
            owner.is_some_and(|(name, _)| *name == resource.name)
        };
        let id_position = match member.verb {
            _ if declared.id.is_none() => None,
            _ if resource.ends_in_id(member) => Some(path.steps.len() - 1),
            Verb::List | Verb::Create => None,
            _ => {
                let own = path
                    .arguments()
                    .rfind(|(position, _)| is_own_item(*position));
                own.or(path
                    .arguments()
                    .rfind(|(_, argument)| !declared.scope.contains_key(*argument)))
                    .map(|(position, _)| position)
            }
        };

        let fields = resource.fields();
        let mut keys = Keys::default();
        for (position, argument) in path.arguments() {
            if Some(position) == id_position {
                keys.id = declared
                    .id
                    .clone()
                    .map(|field| (argument.to_owned(), field));
            } else if member.verb != Verb::Action || id_position.is_none_or(|id| position < id) {
                let inferred = || fields.scope(path, position, declared.id.as_deref()).0;
                keys.scope.push((
                    argument.into(),
                    declared
                        .scope
                        .get(argument)
                        .cloned()
                        .unwrap_or_else(inferred),
                ));
            }
        }
        if keys.id.is_none() && !matches!(member.verb, Verb::List | Verb::Create) {
            keys.id = self.id_argument(resource, member).zip(declared.id.clone());
        }
        keys
    }

    /// For an operation whose path does not name its item.
    fn id_argument(&self, resource: &PlannedResource<'_>, member: &Member<'_>) -> Option<String> {
        let operation = member.operation;
        let id = resource.declared.id.as_ref()?;
        let noun = singular(&letters(resource.name));
        let names_item = |name: &&str| {
            let letters = letters(name);
            resource.declared.fields.get(*name) == Some(id)
                || *name == id
                || letters == noun
                || ID_NAMES.iter().any(|id| letters == format!("{noun}{id}"))
        };
        let arguments = self.description.view(&operation.input_schema);
        let body = if operation.body_place == BodyPlace::Whole {
            BODY_ARGUMENT
        } else {
            ""
        };
        let item = joined(
            body,
            resource
                .declared
                .envelope
                .body
                .as_deref()
                .unwrap_or_default(),
        );
        [item.trim_end_matches('.'), body, ""]
            .into_iter()
            .find_map(|owner| {
                let owner_view = arguments.at(owner)?;
                let is_plain = |name: &&str| {
                    owner_view
                        .property(name)
                        .and_then(|view| view.kind())
                        .is_none_or(Kind::is_scalar)
                };
                let name = owner_view
                    .property_names()
                    .into_iter()
                    .filter(is_plain)
                    .find(names_item)?;
                Some(joined(owner, name))
            })
    }

    /// The nearest item that the operation's path lies below.
    fn parent_keys(
        &self,
        resource: &PlannedResource<'_>,
        member: &Member<'_>,
        own: &Keys,
    ) -> Option<ParentKeys> {
        let path = &member.operation.path;
        let is_in_scope = |argument: &str| own.scope.iter().any(|(known, _)| known == argument);
        let mut above = path
            .arguments()
            .rev()
            .filter(|(_, argument)| is_in_scope(argument));
        let (argument, (name, at_item)) = above.find_map(|(position, argument)| {
            Some((
                argument,
                self.item_paths.get(&path.key_of_first(position + 1))?,
            ))
        })?;

        // On a resource's own path, the mapping says whether there is a parent.
        let home = crate::infer::home_of(&resource.members)?;
        let is_on_own_path = home.path.arguments().any(|(_, known)| known == argument);
        if is_on_own_path && resource.declared.parent.is_none() {
            return None;
        }
        let theirs = self.keys(&self.resources[name], at_item);
        let mut arguments = path.arguments().map(|(_, argument)| argument.to_owned());
        let mut with_own_argument = |(_, field): (String, String)| Some((arguments.next()?, field));
        let scope = theirs
            .scope
            .into_iter()
            .map(&mut with_own_argument)
            .collect::<Option<_>>()?;
        let id = with_own_argument(theirs.id?);
        Some(ParentKeys {
            resource: (*name).into(),
            keys: Keys { id, scope },
        })
    }

    /// With one, a PUT to a missing item makes it.
    fn created_status(&self, resource: &PlannedResource<'_>, member: &Member<'_>) -> Option<u16> {
        let operation = member.operation;
        let can_put = operation.method == "PUT"
            || operation.method == "POST" && resource.declared.id.is_none();
        if !can_put || !matches!(member.verb, Verb::Update | Verb::Replace) {
            return None;
        }
        let declares_created = operation.success.statuses.contains(&201);
        let makes = match &resource.declared.id {
            None => resource.has(Verb::Delete) && !resource.has(Verb::Create),
            Some(_) if !resource.ends_in_id(member) => false,
            Some(_) if declares_created => true,
            Some(id) => {
                !resource.has(Verb::Create)
                    && (!is_id_name(id)
                        || operation.body.is_none()
                        || operation.says(&["create", "upsert", "add "]))
            }
        };
        let usual = operation.success.statuses.first().copied().unwrap_or(200);
        makes.then_some(if declares_created { 201 } else { usual })
    }
}

/// A parameter that nothing applies is refused, unless it asks for what happens anyway.
fn refuse(unused: &[QueryValue<'_>], planned: &mut PlannedWork) {
    for value in unused {
        let only_option = value
            .view
            .options()
            .filter(|options| value.is_required && options.len() == 1);
        let only_adds = ["include", "with", "expand", "show"]
            .iter()
            .any(|start| letters(&value.path).starts_with(start));
        let is_switch = value.view.kind() == Some(Kind::Boolean)
            && (only_adds || planned.work.verb != Verb::List);
        let harmless = value
            .view
            .keyword("default")
            .or(only_option.map(|options| &options[0]))
            .cloned();
        if value.is_required && harmless.is_none() {
            planned.obstacle = Some(format!(
                "It requires the parameter `{}`, which matches no field.",
                value.path
            ));
        }
        planned.work.refused.insert(
            value.path.clone(),
            harmless.unwrap_or(if is_switch { json!(false) } else { Value::Null }),
        );
    }
}
