//! The fields of an item that show other resources' rows.

use firedrill_model::{
    api::{Join, Link},
    json,
};
use serde_json::{Value, json};

use super::answer::shown;
use crate::{
    problem::Result,
    table::{Conditions, MAX_ROWS, Table},
    values::Maker,
};

impl Table<'_> {
    /// With those rows as they are now. Their own such fields are not followed.
    pub(super) fn joined(&self, maker: &mut Maker, item: &Value) -> Result<Value> {
        let mut joined = item.clone();
        for Join {
            field,
            resource,
            link,
        } in &self.model.resource.joins
        {
            let Some(others) = self.other(resource) else {
                continue;
            };
            match (link, joined.get_mut(field)) {
                (Link::Inside, None) => {}
                (Link::Inside, Some(Value::Array(references))) => {
                    for reference in references {
                        others.fill_in(maker, reference)?;
                    }
                }
                (Link::Inside, Some(reference)) => others.fill_in(maker, reference)?,
                (Link::Beside(id_field), _) => {
                    if let Some(other) = others.shown_by_id(maker, &item[id_field])? {
                        joined[field] = other;
                    }
                }
                (Link::Back(their_field), _) => {
                    let Some(id) = self.model.id_of(item) else {
                        continue;
                    };
                    let query = json!({
                        "where": {their_field: others.model.typed(their_field, id)},
                        "orderBy": others.model.resource.order,
                        "limit": MAX_ROWS,
                    });
                    let rows = others.query(&query)?.rows;
                    joined[field] = rows
                        .iter()
                        .map(|row| shown(&others.model, maker, &row.value))
                        .collect();
                }
            }
        }
        Ok(joined)
    }

    /// One that names no row stays as it was written.
    fn fill_in(&self, maker: &mut Maker, reference: &mut Value) -> Result<()> {
        let id = self.model.id_of(reference).cloned().unwrap_or_default();
        if let Some(Value::Object(fields)) = self.shown_by_id(maker, &id)? {
            for (name, value) in fields {
                json::set_at(reference, &name, value);
            }
        }
        Ok(())
    }

    fn shown_by_id(&self, maker: &mut Maker, id: &Value) -> Result<Option<Value>> {
        let Some(field) = self.model.resource.id.as_deref().filter(|_| !id.is_null()) else {
            return Ok(None);
        };
        let row = self.find(Some((field, id)), &Conditions::new())?;
        Ok(row.map(|row| shown(&self.model, maker, &row.value)))
    }
}
