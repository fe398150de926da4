use std::{collections::BTreeSet, sync::Arc};

use firedrill_model::{Build, PathPattern, Tool, near_miss, path_segments, source::Route};

use crate::{generic::Routes, guard::Incoming, refusal::Refusal};

/// The routes that one listener serves, the most specific first.
pub(crate) struct Table {
    build: Arc<Build>,
    served: Vec<Line>,
    /// Those that only their Tool's own listener serves.
    elsewhere: Vec<Line>,
    has_routes: bool,
}

/// A route, by its position in the build.
#[derive(Clone)]
pub(crate) struct Located {
    build: Arc<Build>,
    tool: usize,
    route: usize,
    /// One of the Tool's `routing.prefixes`, or empty.
    prefix: String,
}

#[derive(Clone)]
struct Line {
    pattern: PathPattern,
    at: Located,
}

impl Located {
    pub fn tool(&self) -> &Tool {
        &self.build.tools[self.tool]
    }

    pub fn route(&self) -> &Route {
        &self.tool().manifest.http[self.route]
    }

    /// The prefix that `path` has, if any, and the rest of it.
    pub fn split<'a>(&self, path: &'a str) -> (&str, &'a str) {
        match path.strip_prefix(&self.prefix) {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => (&self.prefix, rest),
            _ => ("", path),
        }
    }
}

fn lines(build: &Arc<Build>) -> Vec<Line> {
    let mut lines = Vec::new();
    for (tool, declared) in build.tools.iter().enumerate() {
        let prefixes = declared
            .manifest
            .routing
            .iter()
            .flat_map(|routing| &routing.prefixes);
        for prefix in [""].into_iter().chain(prefixes.map(String::as_str)) {
            for (route, Route { path, .. }) in declared.manifest.http.iter().enumerate() {
                let at = Located {
                    build: build.clone(),
                    tool,
                    route,
                    prefix: prefix.into(),
                };
                lines.extend(
                    PathPattern::parse(&format!("{prefix}{path}"))
                        .map(|pattern| Line { pattern, at }),
                );
            }
        }
    }
    lines
}

/// A route, and the values of its path's parameters.
pub(crate) struct Matched<'a> {
    pub at: &'a Located,
    pub parameters: Vec<(&'a str, String)>,
}

impl Line {
    fn collides(&self, all: &[Self]) -> bool {
        all.iter().any(|other| {
            other.at.tool != self.at.tool
                && other.pattern.overlaps(&self.pattern)
                && other.at.route().method == self.at.route().method
        })
    }
}

/// The Tools that have a route which another Tool's could also answer.
pub(crate) fn colliding_tools(build: &Arc<Build>) -> BTreeSet<String> {
    let all = lines(build);
    all.iter()
        .filter(|line| line.collides(&all))
        .map(|line| line.at.tool().id().to_owned())
        .collect()
}

impl Table {
    pub fn new(build: &Arc<Build>, routes: &Routes) -> Self {
        let all = lines(build);
        let (mut served, elsewhere): (Vec<_>, Vec<_>) =
            all.iter().cloned().partition(|line| match routes {
                Routes::None => false,
                Routes::Shared => !line.collides(&all),
                Routes::Of(id) => line.at.tool().id() == id,
            });
        served.sort_by_cached_key(|line| line.pattern.rank());
        Self {
            build: build.clone(),
            served,
            elsewhere,
            has_routes: !matches!(routes, Routes::None),
        }
    }

    /// The Tool that takes batches at this path.
    pub fn batch_owner(&self, path: &str) -> Option<&Tool> {
        let is_same = |known: &String| path_segments(known) == path_segments(path);
        let takes_it = |tool: &&Tool| {
            tool.manifest
                .routing
                .iter()
                .flat_map(|routing| &routing.batch_paths)
                .any(is_same)
        };
        let is_served = |tool: &&Tool| {
            self.served
                .iter()
                .any(|line| line.at.tool().id() == tool.id())
        };
        self.build.tools.iter().filter(takes_it).find(is_served)
    }

    /// One route of each Tool that a request was perhaps meant for, the likeliest first.
    pub fn nearest(&self, segments: &[&str]) -> Vec<&Located> {
        let likeness = |line: &Line| {
            (
                line.pattern.capture(segments).is_some(),
                line.pattern.shared_prefix(segments),
            )
        };
        let mut near: Vec<&Line> = self
            .served
            .iter()
            .filter(|line| likeness(line) > (false, 0))
            .collect();
        near.sort_by_cached_key(|line| std::cmp::Reverse(likeness(line)));
        let mut tools = BTreeSet::new();
        near.into_iter()
            .filter(|line| tools.insert(line.at.tool))
            .map(|line| &line.at)
            .collect()
    }

    pub fn find(&self, request: &Incoming, segments: &[&str]) -> Result<Matched<'_>, Refusal> {
        let method = if request.method() == "HEAD" {
            "GET"
        } else {
            request.method()
        };
        let mut candidates = self
            .served
            .iter()
            .filter(|line| line.at.route().method == method);
        if let Some(found) = candidates.find_map(|line| {
            Some(Matched {
                at: &line.at,
                parameters: line.pattern.capture(segments)?,
            })
        }) {
            return Ok(found);
        }
        let fits = |line: &&Line| line.pattern.capture(segments).is_some();
        if let Some(line) = self
            .elsewhere
            .iter()
            .filter(fits)
            .find(|line| line.at.route().method == method)
        {
            let hint = match self.has_routes {
                true => format!(
                    "This listener does not serve that route of `{}`. Use the Tool's recipe, which points at its own listener.",
                    line.at.tool().id()
                ),
                false => "Routes are on the HTTP listener: use FIREDRILL_HTTP_URL and FIREDRILL_HTTP_TOKEN.".into(),
            };
            return Err(Refusal::no_route(request).suggest(hint));
        }
        let allowed: BTreeSet<&str> = self
            .served
            .iter()
            .filter(fits)
            .map(|line| line.at.route().method.as_str())
            .collect();
        if !allowed.is_empty() {
            return Err(Refusal::wrong_method(request, &Vec::from_iter(allowed)));
        }
        Err(Refusal::no_route(request).suggest(self.hint(request.method(), segments)))
    }

    /// Whether the path is that of a route which only its Tool's own listener serves.
    pub fn is_elsewhere(&self, segments: &[&str]) -> bool {
        self.elsewhere
            .iter()
            .any(|line| line.pattern.capture(segments).is_some())
    }

    fn hint(&self, method: &str, segments: &[&str]) -> String {
        if matches!(segments, ["mcp" | "sse"]) {
            return "MCP has a listener of its own: use FIREDRILL_MCP_URL and FIREDRILL_MCP_TOKEN."
                .into();
        }
        // Each route with the request's own values in its parameters, so that only literals differ.
        let filled = |template: &str| -> String {
            let parts = path_segments(template).into_iter().enumerate();
            parts
                .map(|(at, part)| {
                    format!(
                        "/{}",
                        segments
                            .get(at)
                            .filter(|_| part.starts_with('{'))
                            .unwrap_or(&part)
                    )
                })
                .collect()
        };
        let generic = self
            .build
            .operations()
            .map(|(tool, operation)| format!("POST /v1/operations/{}/{}", tool.id(), operation.id));
        let routes = self.served.iter().map(|line| {
            format!(
                "{} {}{}",
                line.at.route().method,
                line.at.prefix,
                line.at.route().path
            )
        });
        let known: Vec<(String, String)> = routes
            .chain(generic)
            .chain(["GET /v1/tools".into(), "GET /health".into()])
            .map(|line| (filled(line.split_once(' ').unwrap_or_default().1), line))
            .collect();
        let path = format!("/{}", segments.join("/"));
        let near = near_miss(&path, known.iter().map(|(filled, _)| filled));
        // A base URL often has a prefix too many or too few.
        let is_meant = |filled: &String| {
            near.map_or(
                path.len() > 1 && (filled.ends_with(&path) || path.ends_with(filled.as_str())),
                |near| near == filled,
            )
        };
        match known
            .iter()
            .filter(|(filled, _)| is_meant(filled))
            .min_by_key(|(_, line)| !line.starts_with(method))
        {
            Some((_, line)) => format!("Did you mean `{line}`?"),
            None => {
                "GET /v1/tools lists the operations; POST /v1/operations/TOOL/OPERATION calls one."
                    .into()
            }
        }
    }
}
