//! JavaScript's regular expressions, on engines that always end.
//!
//! Most patterns run in linear time. One with a look-around or a back-reference needs
//! backtracking, which has a limit.

use std::{
    cell::Cell,
    collections::HashMap,
    sync::{Arc, LazyLock, Mutex},
};

use regex::{Captures, Regex};

use crate::{mutex::lock, text::shorten};

const MAX_BACKTRACKS: usize = 3_000_000;
const MAX_CACHED: usize = 2000;
const WORD: &str = "[A-Za-z0-9_]";

/// One pattern is often in many schemas, and compiling costs more than matching.
static COMPILED: LazyLock<Mutex<HashMap<String, Pattern>>> = LazyLock::new(Mutex::default);

thread_local! {
    /// Inside [`sharing_one_limit`], whether a pattern has reached the limit.
    static HAS_GIVEN_UP: Cell<Option<bool>> = const { Cell::new(None) };
}

/// Once one pattern in `work` has reached the limit, the rest give up at once.
/// A long list then costs no more than one item.
pub(crate) fn sharing_one_limit<T>(work: impl FnOnce() -> T) -> T {
    HAS_GIVEN_UP.set(Some(false));
    let result = work();
    HAS_GIVEN_UP.set(None);
    result
}

#[derive(Debug, Clone)]
pub struct Pattern {
    source: Arc<str>,
    engine: Arc<Engine>,
}

#[derive(Debug)]
enum Engine {
    Linear(Regex),
    Backtracking(fancy_regex::Regex),
}

impl Pattern {
    /// Reads `source` as JavaScript does with the flag `u`. The error is a clause.
    pub fn new(source: &str) -> Result<Self, String> {
        if let Some(pattern) = lock(&COMPILED).get(source) {
            return Ok(pattern.clone());
        }
        // The engines below accept more than JavaScript does.
        regress::Regex::with_flags(source, "u").map_err(|error| error.to_string())?;
        let pattern = Self {
            source: source.into(),
            engine: Arc::new(compile(source)?),
        };
        let mut compiled = lock(&COMPILED);
        if compiled.len() >= MAX_CACHED {
            compiled.clear();
        }
        compiled.insert(source.into(), pattern.clone());
        Ok(pattern)
    }

    /// The error is a clause that says that the pattern reached its limit of steps.
    pub fn is_match(&self, text: &str) -> Result<bool, String> {
        let answer = match &*self.engine {
            Engine::Linear(regex) => Some(regex.is_match(text)),
            Engine::Backtracking(_) if HAS_GIVEN_UP.get() == Some(true) => None,
            Engine::Backtracking(regex) => regex.is_match(text).ok(),
        };
        if let Some(is_match) = answer {
            return Ok(is_match);
        }

        let is_sharing_limit = HAS_GIVEN_UP.get().is_some();
        if is_sharing_limit {
            HAS_GIVEN_UP.set(Some(true));
        }
        let shown = shorten(&self.source, 200);
        Err(format!("the pattern /{shown}/ takes too many steps"))
    }
}

fn compile(source: &str) -> Result<Engine, String> {
    let respelled = respell(source);
    let translated =
        jsonschema_regex::to_rust_regex(&respelled).map_err(|()| "its syntax is not supported")?;
    if let Ok(regex) = Regex::new(&with_boundaries(&translated, r"(?-u:\b)", r"(?-u:\B)")) {
        return Ok(Engine::Linear(regex));
    }
    let boundary = format!("(?:(?<={WORD})(?!{WORD})|(?<!{WORD})(?={WORD}))");
    let pattern = with_boundaries(&translated, &boundary, &format!("(?!{boundary})"));
    // The look-behind always holds. It makes the engine count a repeat such as {1,65535}, and not
    // copy it out.
    fancy_regex::RegexBuilder::new(&format!("(?:{pattern})(?<![^\\s\\S])"))
        .backtrack_limit(MAX_BACKTRACKS)
        .build()
        .map(Engine::Backtracking)
        .map_err(|error| error.to_string())
}

/// Rewrites what only JavaScript has: the classes `[]` and `[^]`, and escapes of surrogates.
fn respell(source: &str) -> String {
    static CLASS: LazyLock<Regex> = LazyLock::new(|| built_in(r"(?s)\\.|\[(?:\\.|[^\]\\])*\]"));
    static SURROGATES: LazyLock<Regex> = LazyLock::new(|| {
        built_in(r"(?s)\\u([dD][89abAB]..)\\u([dD][c-fC-F]..)|(?:-?\\u[dD][89a-fA-F]..){1,2}|\\.")
    });
    let source = CLASS.replace_all(source, |found: &Captures<'_>| match &found[0] {
        "[]" => r"[^\s\S]".to_owned(),
        "[^]" => r"[\s\S]".to_owned(),
        other => other.to_owned(),
    });
    SURROGATES.replace_all(&source, respell_escape).into_owned()
}

/// `found` is a surrogate pair, with each half in a group; or halves alone; or any other escape.
fn respell_escape(found: &Captures<'_>) -> String {
    if let (Some(high), Some(low)) = (found.get(1), found.get(2)) {
        let units =
            [high, low].map(|unit| u16::from_str_radix(unit.as_str(), 16).unwrap_or_default());
        return String::from_utf16_lossy(&units);
    }
    let escape = &found[0];
    if !escape.contains(r"\u") || escape.len() == 2 {
        return escape.to_owned();
    }
    if escape.starts_with('-') {
        // The end of a range that began below the surrogates.
        return "-\u{d7ff}".to_owned();
    }
    // Text here never holds half a pair, so it stands for another code point that no text has.
    "\u{d7ff}".to_owned()
}

/// In JavaScript, only ASCII letters, digits and `_` make a word.
fn with_boundaries(pattern: &str, boundary: &str, no_boundary: &str) -> String {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| built_in(r"(?s)\\."));
    let replaced = ESCAPE.replace_all(pattern, |found: &Captures<'_>| match &found[0] {
        r"\b" => boundary.to_owned(),
        r"\B" => no_boundary.to_owned(),
        other => other.to_owned(),
    });
    replaced.into_owned()
}

fn built_in(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::select, test_runner::RngSeed};

    use super::*;

    const SENTENCE: &str =
        "Thank you for refunding the second charge so quickly and for the kind reply!";

    fn is_match(pattern: &str, text: &str) -> Result<bool, String> {
        Pattern::new(pattern).unwrap().is_match(text)
    }

    #[test]
    fn a_pattern_that_backtracks_badly_ends() {
        assert_eq!(is_match(r"^(\w+\s?)*$", SENTENCE), Ok(false));
        assert!(
            is_match(r"^(\w+\s?)*\1$", SENTENCE)
                .unwrap_err()
                .contains("too many steps")
        );
    }

    #[test]
    fn the_limit_is_reached_once_in_one_check() {
        let pattern = r"^(?=T)(\w+\s?)*$";
        let answers = sharing_one_limit(|| {
            ["Thanks", SENTENCE, "Thanks"].map(|text| is_match(pattern, text).ok())
        });
        assert_eq!(answers, [Some(true), None, None]);
        assert_eq!(is_match(pattern, "Thanks"), Ok(true));
    }

    #[test]
    fn javascript_spellings_keep_their_meaning() {
        for (pattern, accepted, refused) in [
            (r"^[^]$", "\n", ""),
            (r"^a[]?$", "a", "a]"),
            (r"^[a[]$", "[", "]"),
            (r"^\ud83d\ude00$", "😀", "x"),
            (r"^[^\ud800-\udfff]+$", "é😀", ""),
            (r"^[\u0020-\udbff]$", "a", "\n"),
            (r"^\\ud83d$", r"\ud83d", "x"),
            (r"\bcaf\b", "café", "cafe"),
            (r"(?=c)\bcaf\b", "café", "cafe"),
            (r"^(?<!x\d+)a\/b$", "a/b", "ab"),
            (r"^.{2,65535}$", "ab", "a"),
        ] {
            assert_eq!(is_match(pattern, accepted), Ok(true), "{pattern}");
            assert_eq!(is_match(pattern, refused), Ok(false), "{pattern}");
        }
        assert!(Pattern::new("(?P<name>a)").is_err());
    }

    const PIECES: &[&str] = &[
        "a", "b", "é", ".", r"\d", r"\w", r"\W", r"\s", r"\b", r"\B", "^", "$", "[a-c]", "[^a]",
        "[^]", r"[\d-]", "|", "(a|b)", r"(\w+)", "(?=a)", "(?!b)", "(?<=a)", "(?<!b)", r"\p{L}",
        "a*", r"\w+", "b?", "a{1,2}", r"\.",
    ];

    const CHARACTERS: &[&str] = &["a", "b", "é", "1", " ", "\n", ".", "😀"];

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(3),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_answer_is_that_of_a_javascript_engine(
            pieces in prop::collection::vec(select(PIECES), 1..5),
            text in prop::collection::vec(select(CHARACTERS), 0..6),
        ) {
            let source = pieces.concat();
            let text = text.concat();
            let expected = regress::Regex::with_flags(&source, "u").unwrap().find(&text).is_some();
            prop_assert_eq!(is_match(&source, &text), Ok(expected), "/{}/ on {:?}", source, text);
        }
    }
}
