//! A comparison's value must suit its operator, or come from a row that can exist.

use firedrill_model::{
    Pattern,
    source::{Comparison, FieldTest, Operator, RowValue},
};

use super::{possible::Subject, scope::Scope};
use crate::document::Node;

impl Scope<'_> {
    /// `rows` are what the test looks at, if they have a schema.
    pub(super) fn check_test(&self, node: &Node<'_>, test: &FieldTest, rows: Option<&Subject<'_>>) {
        let comparison_node = node.at("comparison");
        if let Some(source) = &test.comparison.value_from {
            let needed_type = match test.comparison.operator {
                Operator::GreaterThanOrEqual | Operator::LessThanOrEqual => Some("number"),
                Operator::OneOf => Some("array"),
                Operator::Equals | Operator::NotEquals => {
                    rows.and_then(|rows| rows.only_type_at(&test.path))
                }
                Operator::Contains | Operator::Matches => None,
            };
            self.check_row_value(&comparison_node, &test.comparison, source, needed_type);
            if let Some(rows) = rows {
                rows.check_path(node, &test.path);
            }
        } else if let Some(mistake) = value_mistake(&test.comparison) {
            comparison_node.at("value").invalid(mistake);
        } else if let Some(rows) = rows {
            rows.check_test(node, test);
        }
    }

    pub(super) fn check_count(&self, node: &Node<'_>, comparison: &Comparison) {
        let comparison_node = node.at("comparison");
        if matches!(
            comparison.operator,
            Operator::OneOf | Operator::Contains | Operator::Matches
        ) {
            let message = "A count is compared with `equals`, `not_equals`, \
                           `greater_than_or_equal` or `less_than_or_equal`.";
            comparison_node.at("operator").invalid(message);
        } else if let Some(source) = &comparison.value_from {
            self.check_row_value(&comparison_node, comparison, source, Some("number"));
        } else if !comparison.value.is_u64() {
            let message = "A count is compared with a whole number, 0 or more.";
            comparison_node.at("value").invalid(message);
        }
    }

    fn check_row_value(
        &self,
        node: &Node<'_>,
        comparison: &Comparison,
        source: &RowValue,
        needed_type: Option<&str>,
    ) {
        if !comparison.value.is_null() {
            node.at("value")
                .invalid("A comparison has `value` or `valueFrom`, not both.");
        }
        if comparison.operator == Operator::Matches {
            node.at("operator")
                .invalid("A row's value is not a regular expression.")
                .help("Use `contains` or `equals`.");
        }

        let node = node.at("valueFrom");
        if source.row_id.is_some() && source.partial.is_some() {
            node.at("where")
                .invalid("Name the row with `rowId` or `where`, not both.");
        }
        let Some(rows) = self.resolve_rows(&node, &source.package_id, &source.namespace) else {
            return;
        };
        if rows.check_path(&node, &source.path)
            && let Some(needed) = source.divide_by.map(|_| "number").or(needed_type)
        {
            rows.check_type(&node.at("path"), &source.path, needed);
        }
        if let Some(partial) = &source.partial {
            rows.check_partial(&node.at("where"), partial);
        }
    }
}

/// Why the comparison's value does not suit its operator.
pub(super) fn value_mistake(comparison: &Comparison) -> Option<String> {
    let value = &comparison.value;
    match comparison.operator {
        Operator::GreaterThanOrEqual | Operator::LessThanOrEqual if !value.is_number() => {
            Some("This operator needs a number.".into())
        }
        Operator::OneOf if value.as_array().is_none_or(Vec::is_empty) => {
            Some("`one_of` needs a list of values.".into())
        }
        Operator::Matches => {
            let Some(pattern) = value.as_str() else {
                return Some("`matches` needs a regular expression, as text.".into());
            };
            let reason = Pattern::new(pattern).err()?;
            Some(format!("This is not a regular expression: {reason}."))
        }
        _ => None,
    }
}
