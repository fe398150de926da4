//! Which rows `state.count` counts.

use firedrill_model::{
    Result, json, matches_partly,
    source::{FieldTest, Writer},
};
use serde_json::Value;

use super::compare;

pub(super) struct RowFilter<'a> {
    pub partial: Option<&'a Value>,
    pub having: &'a [FieldTest],
    pub written_by: Option<Writer>,
}

/// A row that lacks the field fails the test.
pub(super) fn passes(row: &Value, test: &FieldTest) -> Result<bool> {
    match json::along(row, &test.path) {
        Some(actual) => compare::holds(&test.comparison, actual),
        None => Ok(false),
    }
}

impl RowFilter<'_> {
    /// Only by what the row holds: who wrote it is in the journal.
    pub fn matches(&self, row: &Value) -> Result<bool> {
        if let Some(partial) = self.partial
            && !matches_partly(row, partial)
        {
            return Ok(false);
        }
        for test in self.having {
            if !passes(row, test)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// As it follows "rows in payments.refunds".
    pub fn describe(&self) -> String {
        let mut conditions = Vec::new();
        match self.written_by {
            Some(Writer::Agent) => conditions.push(" written by the agent".to_owned()),
            Some(Writer::Subscriber) => conditions.push(" written by a subscriber".to_owned()),
            None => {}
        }
        if let Some(partial) = self.partial {
            conditions.push(format!(" matching {}", compare::show(partial)));
        }
        for test in self.having {
            let path = json::path_text(&test.path);
            let phrase = compare::phrase(&test.comparison);
            conditions.push(format!(" whose `{path}` should {phrase}"));
        }
        conditions.join(" and")
    }

    /// The path of each field that the filter looks at.
    pub fn paths(&self) -> Vec<Vec<Value>> {
        let mut paths: Vec<Vec<Value>> = self.having.iter().map(|test| test.path.clone()).collect();
        let mut waiting: Vec<(Vec<Value>, &Value)> = Vec::new();
        if let Some(partial) = self.partial {
            waiting.push((Vec::new(), partial));
        }
        while let Some((path, wanted)) = waiting.pop() {
            let Some(fields) = wanted.as_object() else {
                paths.push(path);
                continue;
            };
            for (name, field) in fields {
                let mut field_path = path.clone();
                field_path.push(name.as_str().into());
                waiting.push((field_path, field));
            }
        }
        paths
    }
}
