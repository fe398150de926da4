//! One call of a built-in operation, and the steps that all of them share.

use firedrill_behavior::Effects;
use firedrill_model::{
    AnswerMeta, SchemaView,
    api::{ApiError, Endpoint, Keys, Verb, Work},
    json, shorten,
    source::Operation,
};
use serde_json::{Map, Value};

use crate::{
    problem::{Problem, Result},
    table::{Conditions, ImportedTool, Row, Table},
    values::Maker,
};

pub(super) struct Call<'a> {
    pub table: Table<'a>,
    pub operation: &'a Operation,
    pub endpoint: &'a Endpoint,
    pub work: &'a Work,
    pub arguments: &'a Value,
    /// What a handler sets on the item, beside the request's fields.
    pub own_fields: &'a Map<String, Value>,
    pub maker: Maker,
    pub meta: AnswerMeta,
}

impl<'a> Call<'a> {
    /// `None` if nothing is built in.
    pub fn new(
        imported: ImportedTool<'a>,
        operation_id: &str,
        arguments: &'a Value,
        own_fields: &'a Map<String, Value>,
        effects: &'a dyn Effects,
    ) -> Option<Self> {
        let endpoint = imported.api.endpoints.get(operation_id)?;
        let work = endpoint.work.as_ref()?;
        let model = imported.model(&work.resource)?;
        Some(Self {
            table: Table { model, effects },
            operation: imported.manifest.operation(operation_id)?,
            endpoint,
            work,
            arguments,
            own_fields,
            // What a read makes up for a starting row is the same each time.
            maker: Maker::new(0, 0),
            meta: AnswerMeta::default(),
        })
    }

    pub fn begin(&mut self) -> Result<()> {
        self.refuse_what_is_not_modelled()?;
        self.require_parent()?;
        if !matches!(self.work.verb, Verb::List | Verb::Read) {
            let effects = self.table.effects;
            self.maker = Maker::new(effects.draw()?, (effects.now_us()? / 1000) as i64);
        }
        Ok(())
    }

    /// `None` also for null.
    pub fn argument(&self, path: &str) -> Option<&'a Value> {
        json::at(self.arguments, path).filter(|value| !value.is_null())
    }

    pub fn argument_view(&self, path: &str) -> Option<SchemaView<'a>> {
        let arguments = self.operation.input_schema.view();
        arguments.property(path).or_else(|| arguments.at(path))
    }

    pub fn argument_or_default(&self, path: &str) -> Option<&'a Value> {
        let default = || self.argument_view(path)?.keyword("default");
        self.argument(path)
            .or_else(default)
            .filter(|value| !value.is_null())
    }

    /// Such as "`resources.orders` in firedrill/tools/shop/shop.tool.yaml".
    pub fn place_in_mapping(&self) -> String {
        let model = &self.table.model;
        format!(
            "`resources.{}` in {}",
            model.name, model.imported.api.mapping
        )
    }

    pub fn handler_command(&self) -> String {
        let tool_id = &self.table.model.imported.manifest.id;
        format!("`firedrill tool handler {tool_id} {}`", self.operation.id)
    }

    fn refuse_what_is_not_modelled(&self) -> Result<()> {
        for (path, harmless) in &self.work.refused {
            let Some(given) = self
                .argument(path)
                .filter(|given| !json::same(given, harmless))
            else {
                continue;
            };
            if given.as_array().is_some_and(Vec::is_empty)
                || given.is_object() && self.judges_parts_of(path)
            {
                continue;
            }
            let (place, command) = (self.place_in_mapping(), self.handler_command());
            return Err(Problem::not_modelled(if self.work.verb == Verb::List {
                format!(
                    "`{path}` is not modelled. If it is a filter, add `{path}: FIELD` or `{path}: FIELD contains` \
                     to `filters` under {place}. Otherwise name it in `paging`, `sort` or `ignore`, or apply it \
                     in a handler: {command}."
                )
            } else {
                format!(
                    "What `{path}` does is not modelled. If it sets a field, add `{path}: FIELD` to `fields` \
                     under {place}. If it changes nothing, list it in `ignore`. Otherwise write a handler: {command}."
                )
            }));
        }
        Ok(())
    }

    /// `created` may be a time, or an object whose `gt` and `lt` are filters of their own.
    fn judges_parts_of(&self, path: &str) -> bool {
        let filters = self
            .work
            .listing
            .iter()
            .flat_map(|listing| &listing.filters);
        let mut known = filters
            .map(|filter| &filter.argument)
            .chain(self.work.refused.keys());
        known.any(|known| {
            known
                .strip_prefix(path)
                .is_some_and(|rest| rest.starts_with('.'))
        })
    }

    fn require_parent(&self) -> Result<()> {
        let Some(parent) = &self.work.parent else {
            return Ok(());
        };
        let Some(parents) = self.table.other(&parent.resource) else {
            return Ok(());
        };
        if self.find_in(&parents, &parent.keys)?.is_some()
            || parents.model.resource.is_assumed && !parents.has_had_rows()?
        {
            return Ok(());
        }
        Err(self.not_found_in(&parents, &parent.keys))
    }

    /// Where the call says that its items are kept.
    pub fn scope(&self) -> Conditions {
        self.scope_in(&self.table, &self.work.keys)
    }

    fn scope_in(&self, table: &Table<'_>, keys: &Keys) -> Conditions {
        let mut conditions = Conditions::new();
        for (argument, field) in &keys.scope {
            let value = self.argument(argument).unwrap_or(&Value::Null);
            conditions.insert(field.clone(), table.model.typed(field, value));
        }
        conditions
    }

    pub fn find(&self) -> Result<Option<Row>> {
        self.find_in(&self.table, &self.work.keys)
    }

    pub fn not_found(&self) -> Problem {
        self.not_found_in(&self.table, &self.work.keys)
    }

    fn find_in(&self, table: &Table<'_>, keys: &Keys) -> Result<Option<Row>> {
        let scope = self.scope_in(table, keys);
        let Some((argument, field)) = &keys.id else {
            return table.find(None, &scope);
        };
        match self.argument(argument) {
            Some(id) => table.find(Some((field, id)), &scope),
            None => Err(Problem::invalid(format!(
                "`{argument}` is needed, to name the item."
            ))),
        }
    }

    fn not_found_in(&self, table: &Table<'_>, keys: &Keys) -> Problem {
        let name = table.model.name;
        let id = keys
            .id
            .as_ref()
            .and_then(|(argument, _)| self.argument(argument));
        let message = match id {
            Some(id) => format!(
                "`{}` was not found in {name}.",
                shorten(&json::plain_text(id), 80)
            ),
            None => format!("Nothing was found in {name}."),
        };
        Problem::Api(ApiError::NotFound, message)
    }
}
