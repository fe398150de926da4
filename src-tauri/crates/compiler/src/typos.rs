//! What people type or paste without meaning it, which a parser names badly or not at all.

use std::{ops::Range, sync::LazyLock};

use firedrill_model::Position;
use regex::{Captures, Match, Regex};
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

pub(crate) struct Typo {
    pub bytes: Range<usize>,
    pub message: String,
    pub help: String,
}

/// Characters that look like a space, or like nothing.
const BLANKS: &str = r"[\u{a0}\u{ad}\u{2000}-\u{200b}\u{202f}\u{205f}\u{2060}\u{3000}\u{feff}]";

fn regex(pattern: &str) -> Regex {
    Regex::new(&pattern.replace("BLANK", BLANKS)).expect("the pattern is valid")
}

impl Typo {
    fn new(start: usize, found: &str, message: impl Into<String>, help: &str) -> Self {
        Self {
            bytes: start..start + found.len(),
            message: message.into(),
            help: help.into(),
        }
    }

    fn unquoted(start: usize, found: &str, message: String) -> Self {
        Self::new(start, found, message, "If it is text, put it in quotes.")
    }

    /// A character where the syntax needs another that looks like it.
    fn lookalike(start: usize, found: &str) -> Self {
        let character = found.chars().next().unwrap_or_default();
        let (name, help) = match character {
            '\u{a0}' | '\u{202f}' => ("a no-break space", "Type a plain space in its place."),
            '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => {
                ("an invisible character", "Delete it.")
            }
            '“' | '”' | '‘' | '’' => {
                ("a typographic quote", "Type a plain quote in its place.")
            }
            '：' => ("a full-width colon", "Type a plain colon in its place."),
            '–' | '—' | '•' => ("not a hyphen", "Start a list's item with a plain hyphen."),
            '\t' => ("a tab", "YAML is indented with spaces."),
            _ => ("not a plain space", "Type a plain space in its place."),
        };
        let message = format!("This is {name} (U+{:04X}).", character as u32);
        Self::new(start, found, message, help)
    }
}

fn line_start(text: &str, line: usize) -> usize {
    text.split_inclusive('\n')
        .take(line.saturating_sub(1))
        .map(str::len)
        .sum()
}

fn conflict_marker(text: &str) -> Option<Typo> {
    static MARKER: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^<{7} "));
    let found = MARKER.find(text)?;
    Some(Typo::new(
        found.start(),
        found.as_str(),
        "The file has a merge conflict.",
        "Keep one side, and delete the markers.",
    ))
}

/// Of a pattern whose alternatives each have a group, the one that matched.
fn matched_group<'a>(captures: Captures<'a>) -> Option<Match<'a>> {
    captures.iter().skip(1).flatten().next()
}

/// The likely cause of the parser's error at `position`.
pub(crate) fn behind_json_error(text: &str, position: Position) -> Option<Typo> {
    // A string is matched too, so that nothing inside one is taken for syntax.
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| regex(r#""(?:\\.|[^"\\\n])*"|//|/\*|[#'“”‘’]|BLANK"#));
    if let Some(marker) = conflict_marker(text) {
        return Some(marker);
    }

    let end = line_start(text, position.line + 1);
    let stray = TOKEN
        .find_iter(&text[..end])
        .find(|token| !token.as_str().starts_with('"'))?;
    let start = stray.start();
    let found = stray.as_str();
    Some(match found {
        "//" | "/*" | "#" => Typo::new(start, found, "JSON has no comments.", "Delete this one."),
        "'" => Typo::new(
            start,
            found,
            "JSON has no single quotes.",
            "Use double quotes.",
        ),
        _ => Typo::lookalike(start, found),
    })
}

/// The likely cause of the parser's error at `position`, which may be some lines after it.
pub(crate) fn behind_yaml_error(text: &str, position: Position) -> Option<Typo> {
    static SUSPECT: LazyLock<Regex> = LazyLock::new(|| {
        regex(r#"(?m)^(?: *(\t)|[ -]*(BLANK|[–—•])|[ -]*[\w$"']+(?::(BLANK)|(：)|: +([“‘])))"#)
    });
    if let Some(marker) = conflict_marker(text) {
        return Some(marker);
    }

    let start = line_start(text, position.line.saturating_sub(3));
    let end = line_start(text, position.line + 1);
    let found = SUSPECT
        .captures(&text[start..end])
        .and_then(matched_group)?;
    Some(Typo::lookalike(start + found.start(), found.as_str()))
}

/// What is valid YAML, but is not read as it looks.
/// Text in quotes or in a block is as its author wants it.
pub(crate) fn in_yaml(text: &str) -> Vec<Typo> {
    // A second parse is slow, and a date such as 2024-05-01 must not cause one.
    static WORTH_PARSING: LazyLock<Regex> =
        LazyLock::new(|| regex(r"BLANK|(?:^|[\s\[{,])(?:-?0|\+)[0-9]+(?:$|[\s\]},:])| #[^\s#]"));
    let mut typos = Vec::new();
    if !WORTH_PARSING.is_match(text) {
        return typos;
    }
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        if let Event::Scalar { style, .. } = event
            && matches!(style, ScalarStyle::Plain { .. })
            && let Some(range) = span.byte_range()
        {
            typos.extend(in_plain_scalar(text, range));
        }
    }
    typos
}

fn in_plain_scalar(text: &str, range: Range<usize>) -> Option<Typo> {
    static MISPLACED_BLANK: LazyLock<Regex> =
        LazyLock::new(|| regex(r"^(?:-|[[:word:]$]+:)?(BLANK)|(BLANK)$"));
    static LEADING_ZERO: LazyLock<Regex> = LazyLock::new(|| regex(r"^(?:-?0|\+)[0-9]+$"));
    // A comment has a space after its mark. `#12` and `#support` do not.
    static UNMEANT_COMMENT: LazyLock<Regex> = LazyLock::new(|| regex(r"^:? +(#[^\s#]+)"));

    let written = &text[range.clone()];
    if written.is_empty() {
        return None;
    }
    if let Some(blank) = MISPLACED_BLANK.captures(written).and_then(matched_group) {
        return Some(Typo::lookalike(range.start + blank.start(), blank.as_str()));
    }
    if LEADING_ZERO.is_match(written) {
        let message =
            format!("`{written}` is read as a number, which keeps no leading zero or plus.");
        return Some(Typo::unquoted(range.start, written, message));
    }

    let comment = UNMEANT_COMMENT.captures(&text[range.end..])?.get(1)?;
    let found = comment.as_str();
    let message = format!("`{found}` starts a comment, so the value ends before it.");
    Some(Typo::unquoted(range.end + comment.start(), found, message))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::{read_json, read_yaml};

    fn said(text: &str, typos: impl IntoIterator<Item = Typo>) -> String {
        typos
            .into_iter()
            .map(|typo| format!("{:?} {}", &text[typo.bytes], typo.message))
            .collect()
    }

    #[test]
    fn yaml_typos_are_named_where_they_are() {
        for (text, expected) in [
            (
                "name:\u{a0}Ada\ncity: Oslo\n",
                r#""\u{a0}" This is a no-break space"#,
            ),
            ("a:\n  \u{a0}b: 1\n", "no-break space"),
            ("a:\n  -\u{a0}b\n", "no-break space"),
            ("id\u{200b}: 1\n", "invisible character (U+200B)"),
            ("a: 1\nb：2\nc: 3\n", "full-width colon"),
            ("a:\n\tb: 1\n", "a tab"),
            ("a: “b: c”\n", "typographic quote"),
            ("a: 1\n<<<<<<< HEAD\nb: 2\n", "merge conflict"),
            (
                "é: 1\nzip: 02134\n",
                r#""02134" `02134` is read as a number"#,
            ),
            (
                "phone: +15551234567\n",
                "`+15551234567` is read as a number",
            ),
            ("title: Order #1042 is late\n", "`#1042` starts a comment"),
            ("channel: #support\n", "`#support` starts a comment"),
        ] {
            let typos = match read_yaml(text) {
                Ok(_) => in_yaml(text),
                Err((position, _)) => Vec::from_iter(behind_yaml_error(text, position)),
            };
            let said = said(text, typos);
            assert!(said.contains(expected), "{text:?} gave {said:?}");
        }
    }

    #[test]
    fn what_is_meant_is_left_alone() {
        let text = "a: 10\u{a0}kg\nb: \"\u{a0}02134 #1\"\nc: |\n  \u{a0}x: 01 #2\n\
                    d: 0.5 # half\ne: 0\n#note\nf: 09:30\n";
        read_yaml(text).unwrap();
        assert_eq!(said(text, in_yaml(text)), "");
    }

    #[test]
    fn json_typos_are_named_where_they_are() {
        for (text, expected) in [
            (
                "{\"url\": \"http://a\",\n  // why\n  \"b\": 1}",
                r#""//" JSON has no comments."#,
            ),
            ("{'a': 1}", r#""'" JSON has no single quotes."#),
            ("{“a”: 1}", r#""“" This is a typographic quote (U+201C)."#),
            (
                "{\"a\":\u{a0}1}",
                r#""\u{a0}" This is a no-break space (U+00A0)."#,
            ),
            ("{\"it's # //\": 1,}", ""),
        ] {
            let (position, _) = read_json(text).unwrap_err();
            assert_eq!(said(text, behind_json_error(text, position)), expected);
        }
    }
}
