//! Gives a starting row what answers would otherwise make up for it, so that what callers see is
//! also what filters, actions and assertions test.

use firedrill_model::{Tool, json};
use serde_json::Value;

use crate::{
    table::{ImportedTool, Model},
    values::Maker,
};

pub struct RowCompleter<'a> {
    model: Model<'a>,
    /// The fields that an answer must have, or that have a default.
    wanted: Vec<&'a str>,
    now_ms: i64,
}

impl<'a> RowCompleter<'a> {
    /// `None` unless the namespace is an imported resource's.
    pub fn new(tool: &'a Tool, namespace: &str, now_us: u64) -> Option<Self> {
        let model = ImportedTool::of(tool)?.model(namespace)?;
        let mut wanted = Vec::from_iter(model.resource.defaults.keys().map(String::as_str));
        for shape in model.shapes() {
            let has_default = |name: &str| {
                shape
                    .property(name)
                    .is_some_and(|view| view.keyword("default").is_some())
            };
            wanted.extend(
                shape
                    .property_names()
                    .into_iter()
                    .filter(|name| shape.requires(name) || has_default(name)),
            );
        }
        Some(Self {
            model,
            wanted,
            now_ms: (now_us / 1000) as i64,
        })
    }

    /// `None` if it lacks nothing.
    pub fn completed(&self, row_id: &str, mut row: Value, number: u64) -> Option<Value> {
        let model = &self.model;
        let lacks_id = model
            .resource
            .id
            .as_ref()
            .filter(|_| model.id_of(&row).is_none());
        if lacks_id.is_none()
            && self
                .wanted
                .iter()
                .all(|field| json::at(&row, field).is_some())
        {
            return None;
        }
        if let Some(field) = lacks_id {
            json::set_at(&mut row, field, model.typed(field, &row_id.into()));
        }
        let mut maker = Maker::new(model.salt() ^ number, self.now_ms);
        model.complete(&mut row, number, &mut maker, |field| {
            self.wanted.contains(&field)
        });
        Some(row)
    }
}
