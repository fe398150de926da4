//! An operation's path, as a route and as the steps that inference reads.

use firedrill_model::field_names::{letters, singular, words};

/// A longer one gets no route.
const MAX_LENGTH: usize = 1000;
const EXTENSIONS: [&str; 2] = [".json", ".{format}"];

#[derive(Default)]
pub(crate) struct Path {
    /// With arguments in the braces, and without a query or a fragment.
    pub route: String,
    pub steps: Vec<Step>,
    /// Each parameter's name as it was written, and its argument.
    pub parameters: Vec<(String, String)>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Step {
    Word(String),
    /// By its argument.
    Parameter(String),
}

pub(crate) fn is_callers_own(word: &str) -> bool {
    ["me", "my", "user", "self"].contains(&letters(word).as_str())
}

impl Path {
    pub fn read(written: &str) -> Self {
        let mut path = Self::default();
        if written.len() > MAX_LENGTH {
            return path;
        }
        let bare = written.split(['?', '#']).next().unwrap_or_default();
        for segment in bare.split('/').filter(|segment| !segment.is_empty()) {
            let segment = path.with_arguments(segment);
            path.route.extend(["/", &segment]);
            path.add_steps(&segment);
        }
        if path.route.is_empty() || bare.ends_with('/') {
            path.route.push('/');
        }
        path
    }

    fn with_arguments(&mut self, segment: &str) -> String {
        // The style of web frameworks slips into descriptions.
        let segment = match segment.strip_prefix(':') {
            Some(name) if !name.is_empty() => format!("{{{name}}}"),
            _ => segment.into(),
        };
        let mut pieces = segment.split('{');
        let mut route = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (name, text) = piece.split_once('}').unwrap_or((piece, ""));
            let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
            let mut argument = name
                .trim_matches(['+', '*'])
                .replace(|letter| !is_plain(letter), "_");
            while argument.is_empty() || self.parameters.iter().any(|(_, taken)| *taken == argument)
            {
                argument.push('_');
            }
            route.extend(["{", &argument, "}", text]);
            self.parameters.push((name.into(), argument));
        }
        route
    }

    /// `{id}:cancel` is two steps, and `{id}.json` is one.
    fn add_steps(&mut self, segment: &str) {
        let bare = EXTENSIONS
            .iter()
            .find_map(|extension| segment.strip_suffix(extension));
        for part in bare.unwrap_or(segment).split(':') {
            let name = part
                .strip_prefix('{')
                .and_then(|rest| rest.strip_suffix('}'));
            self.steps.push(match name {
                Some(name) if !name.contains('{') => Step::Parameter(name.into()),
                _ => Step::Word(part.into()),
            });
        }
    }

    /// The same for two paths that differ only in the names of their parameters.
    pub fn key(&self) -> String {
        self.key_of_first(self.steps.len())
    }

    pub fn key_of_first(&self, count: usize) -> String {
        let mut key = String::new();
        for step in &self.steps[..count] {
            match step {
                Step::Word(word) => key.extend(["/", word]),
                Step::Parameter(_) => key.push_str("/{}"),
            }
        }
        key
    }

    /// Each with its position among the steps.
    pub fn arguments(&self) -> impl DoubleEndedIterator<Item = (usize, &str)> {
        self.steps
            .iter()
            .enumerate()
            .filter_map(|(position, step)| match step {
                Step::Parameter(argument) => Some((position, argument.as_str())),
                Step::Word(_) => None,
            })
    }

    pub fn words(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.steps.iter().filter_map(|step| match step {
            Step::Word(word) => Some(word.as_str()),
            Step::Parameter(_) => None,
        })
    }

    pub fn last_argument(&self) -> Option<&str> {
        match self.steps.last()? {
            Step::Parameter(argument) => Some(argument),
            Step::Word(_) => None,
        }
    }

    pub fn last_word(&self) -> &str {
        self.words().next_back().unwrap_or_default()
    }

    /// What one item here is called, as letters: `lineitem` for `/orders/{id}/line_items`.
    pub fn noun(&self) -> String {
        singular(&letters(self.last_word()))
    }

    pub fn is_plural(&self) -> bool {
        let last = words(self.last_word()).pop().unwrap_or_default();
        singular(&last) != last
    }

    /// Whether `other` has each word that only narrows this path: one that names neither its items,
    /// nor a parent, nor the caller.
    pub fn is_qualified_as(&self, other: &Self) -> bool {
        let last_word = self
            .steps
            .iter()
            .rposition(|step| matches!(step, Step::Word(_)));
        let mut pairs = self.steps[..last_word.map_or(0, |last| last + 1)].windows(2);
        pairs.all(|pair| match pair {
            [Step::Word(word), Step::Word(_)] => {
                let is_version = word
                    .trim_start_matches('v')
                    .starts_with(|first: char| first.is_ascii_digit());
                is_version
                    || is_callers_own(word)
                    || other.words().any(|known| singular(known) == singular(word))
            }
            _ => true,
        })
    }

    /// Whether all of its parameters are steps of their own.
    pub fn is_plain(&self) -> bool {
        self.words().all(|word| !word.contains('{'))
    }
}
