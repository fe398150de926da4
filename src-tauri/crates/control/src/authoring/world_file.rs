//! Adds to the lists in a world's file without disturbing its comments or layout.

use firedrill_compiler::read_yaml;
use firedrill_model::json;
use serde_json::Value;

/// The text with `item` first in the list `key`, which belongs to the object at `owner`, a JSON pointer.
/// `written` is the item as YAML. `None` if the file is laid out in a way that this cannot follow.
pub(super) fn prepend(
    text: &str,
    owner: &str,
    key: &str,
    item: &Value,
    written: &str,
) -> Option<String> {
    let mut wanted = read_yaml(text).ok()?;
    let list = wanted
        .pointer_mut(owner)?
        .as_object_mut()?
        .entry(key)
        .or_insert(Value::Array(Vec::new()))
        .as_array_mut()?;
    if list.contains(item) {
        return Some(text.into());
    }
    list.insert(0, item.clone());
    if text.trim_start().starts_with('{') {
        return Some(json::pretty(&wanted));
    }
    let label = format!("{key}:");
    let edits = text.match_indices(&label).filter_map(|(at, _)| {
        let (before, after) = text.split_at(at + label.len());
        let indent = " ".repeat(before.rsplit('\n').next()?.len() - label.len());
        match after.trim_start_matches(' ').strip_prefix('[') {
            Some(rest) if rest.starts_with("]\n") => {
                Some(format!("{before}\n{indent}  - {written}{}", &rest[1..]))
            }
            Some(rest) => Some(format!(
                "{before} [{written}{}{rest}",
                if rest.starts_with(']') { "" } else { ", " }
            )),
            None => {
                let (rest_of_line, later) = after.split_once('\n')?;
                let (indent, _) = later
                    .lines()
                    .find(|line| line.trim_start().starts_with('-'))?
                    .split_once('-')?;
                Some(format!(
                    "{before}{rest_of_line}\n{indent}- {written}\n{later}"
                ))
            }
        }
    });
    let appended = format!("{}\n\n{key}: [{written}]\n", text.trim_end());
    edits
        .take(20)
        .chain([appended])
        .find(|edited| read_yaml(edited).is_ok_and(|value| json::same(&value, &wanted)))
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
    }
}
