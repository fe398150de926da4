//! Changes the text of a mapping only where its value changes, so that comments and layout stay.

use serde_json::Value;

use super::text::{Fields, entry};

/// `text` reads as `old`. The caller checks that the result reads as `new`: this follows only the
/// indentation, and a person may write YAML in ways that it cannot.
pub fn edited(text: &str, old: &Fields, new: &Fields) -> Option<String> {
    edit_block(&Vec::from_iter(text.lines()), old, new, 0)
}

fn is_remark(line: &str) -> bool {
    let line = line.trim();
    line.is_empty() || line.starts_with('#') || line == "---"
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn push_lines<'a>(text: &mut String, lines: impl IntoIterator<Item = &'a &'a str>) {
    for line in lines {
        text.extend([line, "\n"]);
    }
}

fn edit_block(lines: &[&str], old: &Fields, new: &Fields, depth: usize) -> Option<String> {
    let indent = indent_of(lines.iter().find(|line| !is_remark(line))?);
    let starts_entry = |line: &str| {
        !is_remark(line)
            && indent_of(line) == indent
            && !line.trim_start().starts_with(['-', ']', '}'])
    };
    let starts = Vec::from_iter((0..lines.len()).filter(|&at| starts_entry(lines[at])));
    if starts.len() != old.len() {
        return None;
    }

    let mut text = String::new();
    let mut copied = 0;
    for (position, (key, value)) in old.iter().enumerate() {
        let start = starts[position];
        let next = starts.get(position + 1).copied().unwrap_or(lines.len());
        let end = (start..next).rfind(|&at| !is_remark(lines[at]))? + 1;
        push_lines(&mut text, &lines[copied..start]);
        copied = end;

        let own = &lines[start..end];
        let nested = match (value, new.get(key)) {
            (_, Some(same)) if same == value => {
                push_lines(&mut text, own);
                continue;
            }
            (Value::Object(old), Some(Value::Object(new))) if !new.is_empty() => {
                edit_block(&own[1..], old, new, depth + 1)
            }
            _ => None,
        };
        if let Some(nested) = nested {
            push_lines(&mut text, &own[..1]);
            text += &nested;
            continue;
        }
        for remark in own.iter().filter_map(|line| remark_in(line)) {
            text.extend([&" ".repeat(indent), remark, "\n"]);
        }
        if let Some(value) = new.get(key) {
            text += entry(key, value, indent, depth).trim_start_matches('\n');
        }
    }
    for (key, value) in new.iter().filter(|(key, _)| !old.contains_key(*key)) {
        text += &entry(key, value, indent, depth);
    }
    push_lines(&mut text, &lines[copied..]);
    Some(text)
}

/// A line's comment, also one that follows its value.
fn remark_in(line: &str) -> Option<&str> {
    let starts_remark = |(at, _): &(usize, &str)| {
        let before = &line[..*at];
        (before.is_empty() || before.ends_with(' '))
            && before.matches('"').count().is_multiple_of(2)
    };
    let (at, _) = line.match_indices('#').find(starts_remark)?;
    Some(&line[at..])
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_what_changed_is_written_again() {
        let text = "# Mine.\nid:   a\nresources:\n    x:\n        id: sku # not id\n        read: GET /x/{id} # old\n# End.\n";
        let old = json!({"id": "a", "resources": {"x": {"id": "sku", "read": "GET /x/{id}"}}});
        let new = json!({"id": "a", "resources": {"x": {"id": "sku", "read": "GET /y/{id}", "list": "GET /y"}}});
        assert_eq!(
            edited(text, old.as_object().unwrap(), new.as_object().unwrap()).unwrap(),
            "# Mine.\nid:   a\nresources:\n    x:\n        id: sku # not id\n        # old\n        \
             read: GET /y/{id}\n        list: GET /y\n# End.\n"
        );
    }
}
