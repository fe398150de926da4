//! Parses a route's path, and matches requests against it.

/// A route's path, such as `/repos/{owner}/contents/{path+}` or `/files/{id}.json`.
#[derive(Debug, Clone)]
pub struct PathPattern(Vec<Segment>);

#[derive(Debug, Clone)]
enum Segment {
    Literal(String),
    /// Text, and then each parameter with the text that follows it.
    Template {
        prefix: String,
        parameters: Vec<Parameter>,
    },
    Rest(String),
}

#[derive(Debug, Clone)]
struct Parameter {
    name: String,
    suffix: String,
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
        let names: Vec<&str> = segments.iter().flat_map(Segment::names).collect();
        for (index, name) in names.iter().enumerate() {
            if names[..index].contains(name) {
                return Err(format!("The parameter `{name}` appears twice."));
            }
        }
        Ok(Self(segments))
    }

    /// The parameters, if the decoded `segments` fit.
    pub fn capture<S: AsRef<str>>(&self, segments: &[S]) -> Option<Vec<(&str, String)>> {
        let takes_rest = matches!(self.0.last(), Some(Segment::Rest(_)));
        if segments.len() != self.0.len() && !takes_rest {
            return None;
        }
        let mut captured = Vec::new();
        for (index, pattern) in self.0.iter().enumerate() {
            let segment = segments.get(index)?.as_ref();
            match pattern {
                Segment::Literal(literal) if literal == segment => {}
                Segment::Literal(_) => return None,
                Segment::Template { prefix, parameters } => {
                    let mut rest = segment.strip_prefix(prefix.as_str())?;
                    let (last, earlier) = parameters.split_last()?;
                    for Parameter { name, suffix } in earlier {
                        let (value, later) = rest.split_once(suffix.as_str())?;
                        captured.push((name.as_str(), not_empty(value)?));
                        rest = later;
                    }
                    let value = rest.strip_suffix(last.suffix.as_str())?;
                    captured.push((last.name.as_str(), not_empty(value)?));
                }
                Segment::Rest(name) => {
                    let rest: Vec<&str> = segments[index..].iter().map(AsRef::as_ref).collect();
                    captured.push((name.as_str(), rest.join("/")));
                    return Some(captured);
                }
            }
        }
        Some(captured)
    }

    /// Of two patterns that fit a path, the one with the lower rank wins.
    pub fn rank(&self) -> Vec<u8> {
        let rank = |segment: &Segment| match segment {
            Segment::Literal(_) => 0,
            Segment::Template { .. } if segment.shape() != "{}" => 1,
            Segment::Template { .. } => 2,
            Segment::Rest(_) => 3,
        };
        self.0.iter().map(rank).collect()
    }

    /// The path without its parameters' names. Patterns of one shape cannot be told apart.
    pub fn shape(&self) -> String {
        let shapes = self.0.iter().map(|segment| format!("/{}", segment.shape()));
        shapes.collect()
    }

    /// Whether some path fits both.
    pub fn overlaps(&self, other: &Self) -> bool {
        use Segment::{Literal, Rest};
        for pair in self.0.iter().zip(&other.0) {
            let fits = match pair {
                (Rest(_), _) | (_, Rest(_)) => return true,
                (Literal(left), Literal(right)) => left == right,
                (Literal(text), template) | (template, Literal(text)) => {
                    let (prefix, suffix) = template.ends();
                    text.starts_with(prefix) && text.ends_with(suffix)
                }
                (left, right) => {
                    let (left, right) = (left.ends(), right.ends());
                    (left.0.starts_with(right.0) || right.0.starts_with(left.0))
                        && (left.1.ends_with(right.1) || right.1.ends_with(left.1))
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

fn not_empty(value: &str) -> Option<String> {
    (!value.is_empty()).then(|| value.to_owned())
}

impl Segment {
    fn parse(text: &str) -> Result<Self, String> {
        if !text.is_empty() && !text.contains(['{', '}']) {
            return Ok(Self::Literal(text.into()));
        }
        if let Some(name) = text
            .strip_prefix('{')
            .and_then(|rest| rest.strip_suffix("+}"))
            && is_name(name)
        {
            return Ok(Self::Rest(name.into()));
        }
        Self::parse_template(text).ok_or_else(|| {
            format!(
                "`{text}` is not a segment. Write a literal, {{name}}, {{name}} with text around \
                 it, or {{name+}}."
            )
        })
    }

    fn parse_template(text: &str) -> Option<Self> {
        let mut pieces = text.split('{');
        let prefix = pieces.next().filter(|prefix| !prefix.contains('}'))?;
        let mut parameters: Vec<Parameter> = Vec::new();
        for piece in pieces {
            let (name, suffix) = piece.split_once('}')?;
            let touches_last = parameters.last().is_some_and(|last| last.suffix.is_empty());
            if !is_name(name) || suffix.contains('}') || touches_last {
                return None;
            }
            parameters.push(Parameter {
                name: name.into(),
                suffix: suffix.into(),
            });
        }
        (!parameters.is_empty()).then(|| Self::Template {
            prefix: prefix.into(),
            parameters,
        })
    }

    fn names(&self) -> Vec<&str> {
        match self {
            Self::Literal(_) => Vec::new(),
            Self::Template { parameters, .. } => {
                Vec::from_iter(parameters.iter().map(|parameter| parameter.name.as_str()))
            }
            Self::Rest(name) => vec![name],
        }
    }

    fn shape(&self) -> String {
        match self {
            Self::Literal(literal) => literal.clone(),
            Self::Template { prefix, parameters } => {
                let mut shape = prefix.clone();
                for parameter in parameters {
                    shape.extend(["{}", &parameter.suffix]);
                }
                shape
            }
            Self::Rest(_) => "{+}".into(),
        }
    }

    /// The text before a template's first parameter, and after its last.
    fn ends(&self) -> (&str, &str) {
        match self {
            Self::Template { prefix, parameters } => {
                (prefix, parameters.last().map_or("", |last| &last.suffix))
            }
            _ => ("", ""),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_segment_may_have_text_around_its_parameters() {
        let pattern = PathPattern::parse("/v{version}/{base}...{head}.json").unwrap();
        let captured = pattern.capture(&["v2", "a.b...c.json"]).unwrap();
        let values = Vec::from_iter(captured.iter().map(|(_, value)| value.as_str()));
        assert_eq!(values, ["2", "a.b", "c"]);
        assert_eq!(pattern.capture(&["v2", "...c.json"]), None);
        assert!(pattern.overlaps(&PathPattern::parse("/v1/{any}").unwrap()));
        assert!(!pattern.overlaps(&PathPattern::parse("/v1/{any}.xml").unwrap()));
        assert!(PathPattern::parse("/{a}{b}").is_err());
    }
}
