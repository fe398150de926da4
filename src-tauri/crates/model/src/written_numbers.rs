//! Numbers as people write them in a sentence.

use std::sync::LazyLock;

use regex::Regex;

/// Digits, with the marks between them.
static WRITTEN: LazyLock<Regex> = LazyLock::new(|| {
    let in_spaced_groups = r"[0-9]{1,3}(?: [0-9]{3})+(?:[.,][0-9]+)?(?-u:\b)";
    let with_marks = r"[0-9]+(?:[.,'\u{a0}\u{202f}][0-9]+)*";
    Regex::new(&format!("{in_spaced_groups}|{with_marks}")).expect("the pattern is valid")
});
/// After these, the digits are a place in a list, or are multiplied.
const SUFFIXES: [&str; 7] = ["st", "nd", "rd", "th", "k", "m", "bn"];

/// Whether `text` has `number` as a whole. Its sign does not count, since a sentence says that in
/// words.
pub(crate) fn names_number(text: &str, number: f64) -> bool {
    WRITTEN.find_iter(text).any(|found| {
        let (before, after) = (
            &text.as_bytes()[..found.start()],
            &text.as_bytes()[found.end()..],
        );
        !is_joined_to_earlier(before)
            && !is_joined_to_later(after)
            && value_of(found.as_str()) == Some(number.abs())
    })
}

/// As in `ch_48`, `LC-48`, `#48` and `10:48`.
fn is_joined_to_earlier(before: &[u8]) -> bool {
    match before {
        [.., b'_' | b'#' | b'.'] => true,
        [.., earlier, b'-' | b'/'] => earlier.is_ascii_alphanumeric(),
        [.., earlier, b':'] => earlier.is_ascii_digit(),
        [.., last] => last.is_ascii_alphabetic(),
        [] => false,
    }
}

/// As in `48%`, `48-50` and `48th`.
fn is_joined_to_later(after: &[u8]) -> bool {
    match after {
        [b'%' | b'_', ..] => true,
        [b'-' | b'/' | b':', later, ..] => later.is_ascii_digit(),
        _ => {
            let word = after
                .split(|byte| !byte.is_ascii_alphanumeric())
                .next()
                .unwrap_or_default();
            word.iter().any(u8::is_ascii_digit)
                || SUFFIXES
                    .iter()
                    .any(|suffix| word.eq_ignore_ascii_case(suffix.as_bytes()))
        }
    }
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
            ("10 000 €", 10_000.0),
            ("-48", 48.0),
            ("$48/month", 48.0),
            ("Total:48USD", 48.0),
        ] {
            assert!(names_number(text, number), "{text}");
        }
        for text in [
            "$480",
            "$1,048",
            "$48.50",
            "$0.48",
            "$48,000",
            "ch_48",
            "v1.48.0",
            "none",
            "LC-48",
            "#48",
            "5-48 days",
            "48-50",
            "10:48",
            "48%",
            "48th",
            "$48k",
            "$.48",
            "48 000",
            "48f3a",
        ] {
            assert!(!names_number(text, 48.0), "{text}");
        }
    }
}
