//! Adds to the lists in a world's file without disturbing its comments or layout.

use firedrill_compiler::read_yaml;
use firedrill_model::json;
use serde_json::Value;

/// Each candidate costs a parse of the whole file.
const MAX_CANDIDATES: usize = 20;

/// The text with `item` first in the list `key` of the object at `owner`, a JSON pointer.
/// `None` if the file is laid out in a way that this cannot follow.
pub(super) fn prepend(
    text: &str,
    owner: &str,
    key: &str,
    item: &Value,
    item_yaml: &str,
) -> Option<String> {
    let mut wanted = read_yaml(text).ok()?;
    let fields = wanted.pointer_mut(owner)?.as_object_mut()?;
    let list = fields.entry(key).or_insert(Value::Array(Vec::new()));
    let list = list.as_array_mut()?;
    if list.contains(item) {
        return Some(text.into());
    }
    list.insert(0, item.clone());

    let is_json = text.trim_start().starts_with('{');
    if is_json {
        return Some(json::pretty(&wanted));
    }

    // The label may also be in a comment or on another object, so each edit is read back.
    let label = format!("{key}:");
    let candidates = text
        .match_indices(&label)
        .filter_map(|(start, _)| insert_after_label(text, start, &label, item_yaml))
        .take(MAX_CANDIDATES);
    let as_new_list = format!("{}\n\n{key}: [{item_yaml}]\n", text.trim_end());
    // Where the owner is an item of a list, the new field may follow that item's first line.
    let item_lines = text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end, line))
    });
    let as_new_fields = item_lines
        .filter(|(_, line)| line.trim_start().starts_with("- "))
        .take(MAX_CANDIDATES)
        .map(|(end, line)| {
            let indent = " ".repeat(line.len() - line.trim_start().len() + 2);
            format!(
                "{}\n{indent}{key}: [{item_yaml}]\n{}",
                text[..end].trim_end(),
                &text[end..]
            )
        });
    candidates
        .chain([as_new_list])
        .chain(as_new_fields)
        .find(|edited| read_yaml(edited).is_ok_and(|value| json::same(&value, &wanted)))
}

/// Puts the item first in the list that follows the `label` at `start`, in that list's own style.
fn insert_after_label(text: &str, start: usize, label: &str, item_yaml: &str) -> Option<String> {
    let (before, after) = text.split_at(start + label.len());

    let Some(in_brackets) = after.trim_start_matches(' ').strip_prefix('[') else {
        let (rest_of_line, later) = after.split_once('\n')?;
        let first_item = later
            .lines()
            .find(|line| line.trim_start().starts_with('-'))?;
        let (indent, _) = first_item.split_once('-')?;
        return Some(format!(
            "{before}{rest_of_line}\n{indent}- {item_yaml}\n{later}"
        ));
    };

    if let Some(later) = in_brackets.strip_prefix("]\n") {
        let label_line = before.rsplit('\n').next()?;
        let indent = " ".repeat(label_line.len() - label.len());
        return Some(format!("{before}\n{indent}  - {item_yaml}\n{later}"));
    }

    let separator = if in_brackets.starts_with(']') {
        ""
    } else {
        ", "
    };
    Some(format!("{before} [{item_yaml}{separator}{in_brackets}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_layout_stay() {
        let add = |text| prepend(text, "", "starters", &"mail".into(), "mail");
        assert_eq!(
            add("id: a # mine\n").unwrap(),
            "id: a # mine\n\nstarters: [mail]\n"
        );
        assert_eq!(
            add("starters: [chat] # mine\n").unwrap(),
            "starters: [mail, chat] # mine\n"
        );
        assert_eq!(
            add("# starters: [x]\nstarters:\n- chat\n").unwrap(),
            "# starters: [x]\nstarters:\n- mail\n- chat\n"
        );
        assert_eq!(add("starters: 5\n"), None);
        assert_eq!(
            prepend(
                "actors:\n  - id: a\n  - id: b\n",
                "/actors/0",
                "grants",
                &"x".into(),
                "x"
            )
            .unwrap(),
            "actors:\n  - id: a\n    grants: [x]\n  - id: b\n"
        );
    }
}
