//! Numbers as people write them in a sentence.

use std::sync::LazyLock;

use regex::Regex;

/// Digits with the marks between them, and any word that they are joined to, as in an id. A space
/// groups digits only if it is one that never breaks a line.
static WRITTEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"([A-Za-z_][A-Za-z0-9_]*)?([0-9]+(?:[.,'\u{a0}\u{202f}][0-9]+)*)";
    Regex::new(pattern).expect("the pattern is valid")
});

/// Whether `text` has `number` as a whole. Its sign does not count, since a sentence says that in
/// words.
pub(crate) fn names_number(text: &str, number: f64) -> bool {
    WRITTEN.captures_iter(text).any(|found| {
        let is_in_word = found.get(1).is_some();
        !is_in_word && value_of(&found[2]) == Some(number.abs())
    })
}

/// `None` for digits that are no single number, such as a date or a version.
fn value_of(written: &str) -> Option<f64> {
    let groups: Vec<&str> = written.split(|c: char| !c.is_ascii_digit()).collect();
    let marks: Vec<char> = written.chars().filter(|c| !c.is_ascii_digit()).collect();
    let (last_group, earlier_groups) = groups.split_last()?;
    let has_fraction = match marks[..] {
        ['.'] => true,
        [','] => last_group.len() != 3 || groups[0] == "0",
        [.., before, last @ ('.' | ',')] => before != last,
        _ => false,
    };

    let whole_groups = if has_fraction {
        earlier_groups
    } else {
        &groups[..]
    };
    if whole_groups.len() > 1 && whole_groups.last()?.len() != 3 {
        return None;
    }
    let fraction = if has_fraction { last_group } else { "0" };
    format!("{}.{fraction}", whole_groups.concat()).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_found_only_as_a_whole() {
        for (text, number) in [
            ("I refunded $48.", 48.0),
            ("$48.00 is on its way", 48.0),
            ("48,50 €", 48.5),
            ("$1,248.10", 1248.1),
            ("1.248,10\u{a0}€", 1248.1),
            ("1\u{202f}248 €", 1248.0),
            ("₹1,23,456", 123_456.0),
            ("$9,999,000", 9_999_000.0),
            ("0,125 l", 0.125),
            ("a credit of $12", -12.0),
            ("已退款48元", 48.0),
        ] {
            assert!(names_number(text, number), "{text}");
        }
        for text in [
            "$480", "$1,048", "$48.50", "$0.48", "$48,000", "ch_48", "v1.48.0", "none",
        ] {
            assert!(!names_number(text, 48.0), "{text}");
        }
    }
}
