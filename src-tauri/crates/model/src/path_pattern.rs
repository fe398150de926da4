//! Parses a route's path, and matches requests against it.

/// A route's path, such as `/repos/{owner}/contents/{path+}` or `/files/{id}:copy`.
#[derive(Debug, Clone)]
pub struct PathPattern(Vec<Segment>);

#[derive(Debug, Clone)]
enum Segment {
    Literal(String),
    Parameter { name: String, suffix: String },
    Rest(String),
}

/// The parts between slashes; a trailing slash adds none.
pub fn path_segments(path: &str) -> Vec<&str> {
    path.strip_prefix('/')
        .unwrap_or(path)
        .split_terminator('/')
        .collect()
}

impl PathPattern {
    pub fn parse(path: &str) -> Result<Self, String> {
        if !path.starts_with('/') || path.contains(['?', '#', ' ']) {
            return Err("A path starts with / and has no space, query or fragment.".into());
        }
        let segments = path_segments(path)
            .into_iter()
            .map(Segment::parse)
            .collect::<Result<Vec<_>, _>>()?;

        let is_rest = |segment: &Segment| matches!(segment, Segment::Rest(_));
        if segments.iter().rev().skip(1).any(is_rest) {
            return Err("A parameter that takes the rest of the path must come last.".into());
        }
        let names: Vec<&str> = segments.iter().filter_map(Segment::name).collect();
        for (index, name) in names.iter().enumerate() {
            if names[..index].contains(name) {
                return Err(format!("The parameter `{name}` appears twice."));
            }
        }
        Ok(Self(segments))
    }

    /// The parameters, if the decoded `segments` fit.
    pub fn capture<S: AsRef<str>>(&self, segments: &[S]) -> Option<Vec<(&str, String)>> {
        let mut captured = Vec::new();
        for (index, pattern) in self.0.iter().enumerate() {
            let segment = segments.get(index)?.as_ref();
            match pattern {
                Segment::Literal(literal) if literal == segment => {}
                Segment::Literal(_) => return None,
                Segment::Parameter { name, suffix } => {
                    let value = segment
                        .strip_suffix(suffix.as_str())
                        .filter(|value| !value.is_empty())?;
                    captured.push((name.as_str(), value.to_owned()));
                }
                Segment::Rest(name) => {
                    let rest: Vec<&str> = segments[index..].iter().map(AsRef::as_ref).collect();
                    captured.push((name.as_str(), rest.join("/")));
                    return Some(captured);
                }
            }
        }
        (segments.len() == self.0.len()).then_some(captured)
    }

    /// Of two patterns that fit a path, the one with the lower rank wins.
    pub fn rank(&self) -> Vec<u8> {
        let rank = |segment: &Segment| match segment {
            Segment::Literal(_) => 0,
            Segment::Parameter { suffix, .. } if !suffix.is_empty() => 1,
            Segment::Parameter { .. } => 2,
            Segment::Rest(_) => 3,
        };
        self.0.iter().map(rank).collect()
    }

    /// The path without its parameters' names. Patterns of one shape cannot be told apart.
    pub fn shape(&self) -> String {
        let shape = |segment: &Segment| match segment {
            Segment::Literal(literal) => format!("/{literal}"),
            Segment::Parameter { suffix, .. } => format!("/{{}}{suffix}"),
            Segment::Rest(_) => "/{+}".to_owned(),
        };
        self.0.iter().map(shape).collect()
    }

    /// Whether some path fits both.
    pub fn overlaps(&self, other: &Self) -> bool {
        use Segment::{Literal, Parameter, Rest};
        for pair in self.0.iter().zip(&other.0) {
            let fits = match pair {
                (Rest(_), _) | (_, Rest(_)) => return true,
                (Literal(left), Literal(right)) => left == right,
                (Literal(text), Parameter { suffix, .. })
                | (Parameter { suffix, .. }, Literal(text)) => text.ends_with(suffix),
                (Parameter { suffix: left, .. }, Parameter { suffix: right, .. }) => {
                    left.ends_with(right) || right.ends_with(left)
                }
            };
            if !fits {
                return false;
            }
        }
        self.0.len() == other.0.len()
    }

    /// How many leading literal segments `segments` shares.
    pub fn shared_prefix<S: AsRef<str>>(&self, segments: &[S]) -> usize {
        let mut count = 0;
        for (pattern, segment) in self.0.iter().zip(segments) {
            match pattern {
                Segment::Literal(text) if text == segment.as_ref() => count += 1,
                _ => break,
            }
        }
        count
    }
}

fn is_name(text: &str) -> bool {
    let is_allowed =
        |character: char| character.is_ascii_alphanumeric() || "_-".contains(character);
    !text.is_empty() && text.chars().all(is_allowed)
}

impl Segment {
    fn parse(text: &str) -> Result<Self, String> {
        if !text.is_empty() && !text.contains(['{', '}']) {
            return Ok(Self::Literal(text.into()));
        }
        let is_verb = |suffix: &str| suffix.strip_prefix(':').is_some_and(is_name);
        match text.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
            Some((name, suffix)) if is_name(name) && (suffix.is_empty() || is_verb(suffix)) => {
                Ok(Self::Parameter {
                    name: name.into(),
                    suffix: suffix.into(),
                })
            }
            Some((name, "")) if name.strip_suffix('+').is_some_and(is_name) => {
                Ok(Self::Rest(name.replace('+', "")))
            }
            _ => Err(format!(
                "`{text}` is not a segment. Write a literal, {{name}}, {{name}}:verb or {{name+}}."
            )),
        }
    }

    fn name(&self) -> Option<&str> {
        match self {
            Self::Literal(_) => None,
            Self::Parameter { name, .. } | Self::Rest(name) => Some(name),
        }
    }
}
