//! One resource's rows in a world.
//!
//! An item is found by its id and scope fields, and not by its row id. That is its id where it can
//! be, but names such as a label's repeat under other parents, and starting rows may have any.

use firedrill_behavior::Effects;
use firedrill_model::{
    SchemaView, Tool,
    api::{Api, ID_COUNTERS, Resource},
    json,
    source::Manifest,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{
    problem::{Problem, Result},
    values::as_kind_of,
};

const MAX_ROW_ID_LENGTH: usize = 512;
/// Of one query.
pub(crate) const MAX_ROWS: usize = 10_000;
/// A caller's own id above this does not move the count, which could then run out.
const MAX_FOLLOWED_ID: u64 = 1_000_000_000;

#[derive(Clone, Copy)]
pub(crate) struct ImportedTool<'a> {
    pub manifest: &'a Manifest,
    pub api: &'a Api,
    definitions: &'a Map<String, Value>,
}

impl<'a> ImportedTool<'a> {
    pub fn of(tool: &'a Tool) -> Option<Self> {
        Self::new(&tool.manifest, tool.api.as_ref()?)
    }

    pub fn new(manifest: &'a Manifest, api: &'a Api) -> Option<Self> {
        Some(Self {
            manifest,
            api,
            definitions: manifest.definitions.as_deref()?,
        })
    }

    pub fn view(self, schema: &'a Value) -> SchemaView<'a> {
        SchemaView::new(schema, self.definitions)
    }

    pub fn model(self, name: &str) -> Option<Model<'a>> {
        let (name, resource) = self.api.resources.get_key_value(name)?;
        Some(Model {
            imported: self,
            name,
            resource,
            row_view: self.manifest.namespace(name)?.schema.view(),
        })
    }
}

/// What is declared of a resource.
pub(crate) struct Model<'a> {
    pub imported: ImportedTool<'a>,
    pub name: &'a str,
    pub resource: &'a Resource,
    pub row_view: SchemaView<'a>,
}

impl<'a> Model<'a> {
    pub fn shapes(&self) -> impl Iterator<Item = SchemaView<'a>> {
        let shapes = self.resource.shapes.iter();
        shapes.map(|shape| self.imported.view(shape))
    }

    /// As the fullest answer that has the field shows it.
    pub fn field(&self, path: &str) -> Option<SchemaView<'a>> {
        let shown = self.shapes().find_map(|shape| shape.at(path));
        shown.or_else(|| self.row_view.at(path))
    }

    /// `value` as rows keep it in `field`.
    pub fn typed(&self, field: &str, value: &Value) -> Value {
        match self.field(field) {
            Some(view) => as_kind_of(&view, value),
            None => value.clone(),
        }
    }

    pub fn id_of<'b>(&self, item: &'b Value) -> Option<&'b Value> {
        json::at(item, self.resource.id.as_deref()?).filter(|id| !id.is_null())
    }

    /// The row id to try first. An id that is not `is_unique` may repeat under other parents.
    pub fn preferred_row_id(&self, item: &Value, is_unique: bool) -> String {
        let scope = self.resource.scope.iter().filter(|_| !is_unique);
        let scope = scope.filter_map(|field| json::at(item, field));
        let parts = Vec::from_iter(scope.chain(self.id_of(item)).map(json::plain_text));
        if parts.is_empty() {
            return self.name.into();
        }
        parts.join("/")
    }

    /// Where this resource's ids start to count.
    pub fn salt(&self) -> u64 {
        let mix = |salt: u64, byte| firedrill_behavior::split_mix(&mut (salt ^ u64::from(byte)));
        self.name.bytes().fold(0, mix)
    }
}

pub(crate) struct Table<'a> {
    pub model: Model<'a>,
    pub effects: &'a dyn Effects,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Row {
    pub row_id: String,
    pub value: Value,
}

#[derive(Default, Deserialize)]
pub(crate) struct Found {
    pub rows: Vec<Row>,
    pub next: Option<String>,
    pub count: Option<u64>,
}

/// From a field to the value that it must have.
pub(crate) type Conditions = Map<String, Value>;

/// It outlives the rows, so that no id is made twice.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Counter {
    pub last: u64,
    pub has_deleted: bool,
}

fn parse<T: Default + for<'a> Deserialize<'a>>(text: &str) -> T {
    serde_json::from_str(text).unwrap_or_default()
}

impl<'a> Table<'a> {
    pub fn other(&self, name: &str) -> Option<Self> {
        Some(Self {
            model: self.model.imported.model(name)?,
            effects: self.effects,
        })
    }

    /// `id` is a field and its value. A singleton is found by `scope` alone.
    pub fn find(&self, id: Option<(&str, &Value)>, scope: &Conditions) -> Result<Option<Row>> {
        let mut conditions = scope.clone();
        if let Some((field, id)) = id {
            conditions.insert(field.into(), self.model.typed(field, id));
            let holds = |row: &Row| {
                let mut wanted = conditions.iter();
                wanted.all(|(field, value)| json::at(&row.value, field) == Some(value))
            };
            if let Some(row) = self.get(&json::plain_text(id))?.filter(holds) {
                return Ok(Some(row));
            }
        }
        if conditions
            .values()
            .any(|value| value.is_object() || value.is_array())
        {
            return Ok(None);
        }
        Ok(self
            .query(&json!({"where": conditions, "limit": 1}))?
            .rows
            .pop())
    }

    fn get(&self, row_id: &str) -> Result<Option<Row>> {
        let text = self.effects.get(self.model.name, row_id)?;
        Ok(text.map(|text| Row {
            row_id: row_id.into(),
            value: parse(&text),
        }))
    }

    pub fn query(&self, query: &Value) -> Result<Found> {
        Ok(parse(&self.effects.query(self.model.name, query)?))
    }

    pub fn free_row_id(&self, item: &Value, is_unique: bool) -> Result<String> {
        let preferred = self.model.preferred_row_id(item, is_unique);
        if preferred.chars().count() > MAX_ROW_ID_LENGTH - 12 {
            return Err(Problem::invalid(
                "An id may have 500 characters, with its parents'.",
            ));
        }
        let mut row_id = preferred.clone();
        let mut copy = 1;
        while self.effects.get(self.model.name, &row_id)?.is_some() {
            copy += 1;
            row_id = format!("{preferred}~{copy}");
        }
        Ok(row_id)
    }

    pub fn put(&self, row: &Row) -> Result<()> {
        Ok(self
            .effects
            .put(self.model.name, &row.row_id, row.value.clone())?)
    }

    pub fn delete(&self, row: &Row) -> Result<()> {
        let mut counter = self.counter()?;
        let id = self.model.id_of(&row.value).and_then(Value::as_u64);
        counter.last = counter
            .last
            .max(id.filter(|id| *id < MAX_FOLLOWED_ID).unwrap_or(0));
        counter.has_deleted = true;
        self.keep_counter(&counter)?;
        self.effects.delete(self.model.name, &row.row_id)?;
        Ok(())
    }

    pub fn stored_counter(&self) -> Result<Option<Counter>> {
        let text = self.effects.get(ID_COUNTERS, self.model.name)?;
        Ok(text.map(|text| parse(&text)))
    }

    /// At first, it goes on from the starting rows.
    pub fn counter(&self) -> Result<Counter> {
        if let Some(counter) = self.stored_counter()? {
            return Ok(counter);
        }
        let mut last = self
            .query(&json!({"limit": 0, "count": true}))?
            .count
            .unwrap_or(0);
        if let Some(field) = &self.model.resource.id {
            let below = json!({field: {"lt": 9_000_000_000_000_000_u64}});
            let highest = json!({"where": below, "orderBy": field, "reverse": true, "limit": 1});
            let row = self.query(&highest)?.rows.pop();
            last = row
                .and_then(|row| self.model.id_of(&row.value)?.as_u64())
                .unwrap_or(last);
        }
        Ok(Counter {
            last,
            has_deleted: false,
        })
    }

    pub fn keep_counter(&self, counter: &Counter) -> Result<()> {
        Ok(self
            .effects
            .put(ID_COUNTERS, self.model.name, json::value(counter))?)
    }

    pub fn has_had_rows(&self) -> Result<bool> {
        Ok(self.stored_counter()?.is_some() || self.effects.scan(self.model.name, "", 1)? != "[]")
    }
}
