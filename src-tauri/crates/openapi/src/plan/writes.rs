//! Which fields of a row a request's fields are written to.

use firedrill_model::{
    Kind,
    api::{BODY_ARGUMENT, BodyPlace, Verb},
    field_names::{is_id_name, letters, singular, words},
};
use serde_json::{Value, json};

use super::{Planner, resource::PlannedResource, work::PlannedWork};
use crate::infer::{Member, QueryValue, is_json_patch, joined};

/// With one of these, a request asks for something other than its write.
const MODE_NAMES: [&str; 5] = ["dryrun", "validateonly", "preview", "stream", "simulate"];

impl Planner<'_> {
    /// Takes the parameters that it applies out of `unused`.
    pub(super) fn plan_writes(
        &self,
        resource: &PlannedResource<'_>,
        member: &Member<'_>,
        planned: &mut PlannedWork,
        unused: &mut Vec<QueryValue<'_>>,
    ) {
        let declared = resource.declared;
        let fields = resource.fields();
        let target = |name: &str| {
            declared
                .fields
                .get(name)
                .map(String::as_str)
                .or(fields.written_by(name))
        };
        let names_new_item = |name: &str| {
            member.verb == Verb::Create
                && letters(name) == format!("{}id", singular(&letters(resource.name)))
        };
        unused.retain(|value| {
            if letters(&value.path) == "updatemask" && member.verb != Verb::Create {
                planned.work.mask = Some(value.path.clone());
                return false;
            }
            let field = target(&value.path).or(declared
                .id
                .as_deref()
                .filter(|_| names_new_item(&value.path)));
            planned
                .work
                .parameter_writes
                .extend(field.map(|field| (value.path.clone(), field.to_owned())));
            field.is_none()
        });

        let Some(body) = &member.operation.body else {
            return;
        };
        let item = fields
            .shapes
            .first()
            .cloned()
            .unwrap_or(self.description.view(&Value::Null));
        let whole = self.description.view(&body.schema);
        let work = &mut planned.work;
        work.is_json_patch = is_json_patch(self.description, member.operation);
        work.body_path = match &declared.envelope.body {
            _ if work.is_json_patch => String::new(),
            Some(path) if whole.at(path).is_some() || whole.property_names().is_empty() => {
                path.clone()
            }
            _ => self
                .description
                .sent(member.operation, &item)
                .map(|sent| sent.path)
                .unwrap_or_default(),
        };
        let sent = whole.at(&work.body_path).unwrap_or(whole.anything());
        if !work.is_json_patch && sent.kind().is_some_and(|kind| kind != Kind::Object) {
            planned.obstacle = Some("Its body is not one item.".into());
        }
        work.writes_anything = item.other_properties().is_some()
            && (work.is_json_patch || sent.other_properties().is_some());

        if work.is_json_patch || sent.property_names().is_empty() {
            let is_writable = |name: &&str| {
                !fields
                    .view(name)
                    .is_some_and(|view| view.is_marked("readOnly"))
            };
            planned.spelt_out = fields
                .names()
                .filter(is_writable)
                .map(String::from)
                .collect();
            work.writes = fields
                .names()
                .filter(is_writable)
                .map(|name| (name.into(), name.into()))
                .collect();
            return;
        }
        let arguments_path = joined(
            if member.operation.body_place == BodyPlace::Whole {
                BODY_ARGUMENT
            } else {
                ""
            },
            &work.body_path,
        );
        for name in sent.property_names() {
            let Some(view) = sent
                .property(name)
                .filter(|view| !view.is_marked("readOnly"))
            else {
                continue;
            };
            let is_relative = member.verb != Verb::Create
                && words(name)
                    .first()
                    .is_some_and(|first| first == "add" || first == "remove");
            let is_mode = MODE_NAMES.contains(&letters(name).as_str());
            let field = match target(name) {
                Some(field) => field,
                None if (is_relative || is_mode)
                    && !self.mapping.ignore.iter().any(|ignored| ignored == name) =>
                {
                    work.refused.insert(
                        joined(arguments_path.trim_end_matches('.'), name),
                        json!(false),
                    );
                    continue;
                }
                // No answer shows it, but the row keeps it, for drills to check.
                None if name.contains(['.', '[']) => continue,
                None => {
                    // Its schema only guides a sample, since another request may allow more.
                    let schema = if fields.is_described() {
                        json!({})
                    } else {
                        json!({"anyOf": [sent.property_schema(name), {}]})
                    };
                    planned.more_fields.push((name.into(), schema, false));
                    name
                }
            };
            if view.is_marked("writeOnly") && letters(field) == letters(name) {
                planned.write_only.push(field.into());
            }
            planned
                .required
                .extend(sent.requires(name).then(|| field.to_owned()));
            let object = if view.kind() == Some(Kind::Array) {
                view.items()
            } else {
                view.clone()
            };
            if object.kind() == Some(Kind::Object)
                && !object
                    .property_names()
                    .iter()
                    .all(|name| is_id_name(name) || *name == "type")
            {
                planned.spelt_out.push(field.into());
            }
            // A default that a row cannot hold must not refuse every request.
            let fits = |default: &&Value| {
                if declared.defaults.contains_key(field) {
                    return false;
                }
                let field = fields.view(field);
                field.is_none_or(|field| {
                    Kind::of(default).is_some_and(|kind| field.allows(kind))
                        && field
                            .options()
                            .is_none_or(|options| options.contains(default))
                })
            };
            if let Some(default) = view
                .keyword("default")
                .filter(fits)
                .filter(|_| fields.view(field).is_some() || !fields.is_described())
            {
                work.defaults.insert(field.into(), default.clone());
            }
            work.writes.insert(name.into(), field.into());
        }
    }
}
