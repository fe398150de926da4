//! Finds the route for a request, or the one that it was perhaps meant for.

use std::{cmp::Reverse, collections::BTreeSet};

use firedrill_model::{Catalog, PathPattern, Tool, near_miss, path_segments, source::Route};

use crate::{incoming::Incoming, refusal::Refusal};

/// Which vendor routes a listener serves.
#[derive(Debug, Clone)]
pub(crate) enum Routes {
    None,
    /// All that collide with no other Tool's.
    Shared,
    Of(String),
    /// Those of the Tools that stand in for this host, but for any that collide.
    AtHost(String),
}

pub(crate) struct Table {
    catalog: Catalog,
    /// The most specific first.
    served: Vec<TableRow>,
    /// Those that only another listener serves.
    elsewhere: Vec<TableRow>,
    routes: Routes,
}

/// A route, by its position in the catalog.
#[derive(Clone)]
pub(crate) struct RouteRef {
    catalog: Catalog,
    tool: usize,
    route: usize,
    /// One of the Tool's `routing.prefixes`, or empty.
    prefix: String,
}

#[derive(Clone)]
struct TableRow {
    pattern: PathPattern,
    route: RouteRef,
}

/// A route, and the values of its path's parameters.
pub(crate) struct Matched<'a> {
    pub route: &'a RouteRef,
    pub parameters: Vec<(&'a str, String)>,
}

impl RouteRef {
    pub fn tool(&self) -> &Tool {
        &self.catalog.tools()[self.tool]
    }

    pub fn route(&self) -> &Route {
        &self.tool().manifest.http[self.route]
    }

    /// Empty unless `path` starts with the route's prefix.
    pub fn prefix_of(&self, path: &str) -> &str {
        match path.strip_prefix(&self.prefix) {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => &self.prefix,
            _ => "",
        }
    }
}

impl TableRow {
    fn method(&self) -> &str {
        &self.route.route().method
    }

    fn fits(&self, segments: &[&str]) -> bool {
        self.pattern.capture(segments).is_some()
    }

    /// `all` has each Tool's rows together, in the Tools' order.
    fn collides(&self, all: &[Self]) -> bool {
        let start = all.partition_point(|row| row.route.tool < self.route.tool);
        let end = all.partition_point(|row| row.route.tool <= self.route.tool);
        let mut others = all[..start].iter().chain(&all[end..]);
        others.any(|other| other.pattern.overlaps(&self.pattern) && other.method() == self.method())
    }
}

/// Each route, once bare and once under each of its Tool's prefixes.
fn all_rows(catalog: &Catalog) -> Vec<TableRow> {
    let mut rows = Vec::new();
    for (tool, declared) in catalog.tools().iter().enumerate() {
        let prefixes = declared
            .manifest
            .routing
            .iter()
            .flat_map(|routing| &routing.prefixes);
        for prefix in [""].into_iter().chain(prefixes.map(String::as_str)) {
            for (route, Route { path, .. }) in declared.manifest.http.iter().enumerate() {
                // The compiler has refused any path that does not parse.
                if let Ok(pattern) = PathPattern::parse(&format!("{prefix}{path}")) {
                    let route = RouteRef {
                        catalog: catalog.clone(),
                        tool,
                        route,
                        prefix: prefix.into(),
                    };
                    rows.push(TableRow { pattern, route });
                }
            }
        }
    }
    rows
}

/// The Tools that have a route which another Tool's could also answer.
pub(crate) fn colliding_tools(catalog: &Catalog) -> BTreeSet<String> {
    if catalog.tools().len() < 2 {
        return BTreeSet::new();
    }
    let all = all_rows(catalog);
    all.iter()
        .filter(|row| row.collides(&all))
        .map(|row| row.route.tool().id().to_owned())
        .collect()
}

impl Table {
    pub fn new(catalog: &Catalog, routes: &Routes) -> Self {
        let mut all = all_rows(catalog);
        if let Routes::AtHost(host) = routes {
            all.retain(|row| row.route.tool().manifest.stands_in_for(host));
        }
        let is_served = |row: &TableRow| match routes {
            Routes::None => false,
            Routes::Shared | Routes::AtHost(_) => !row.collides(&all),
            Routes::Of(id) => row.route.tool().id() == id,
        };
        let (mut served, elsewhere): (Vec<_>, Vec<_>) = all.iter().cloned().partition(is_served);
        served.sort_by_cached_key(|row| row.pattern.rank());
        Self {
            catalog: catalog.clone(),
            served,
            elsewhere,
            routes: routes.clone(),
        }
    }

    /// The Tool that takes batches at this path.
    pub fn batch_owner(&self, path: &str) -> Option<&Tool> {
        let segments = path_segments(path);
        self.catalog.tools().iter().find(|tool| {
            let mut batch_paths = tool
                .manifest
                .routing
                .iter()
                .flat_map(|routing| &routing.batch_paths);
            batch_paths.any(|known| path_segments(known) == segments)
                && self
                    .served
                    .iter()
                    .any(|row| row.route.tool().id() == tool.id())
        })
    }

    /// One route of each Tool that a request was perhaps meant for, the likeliest first.
    pub fn nearest(&self, segments: &[&str]) -> Vec<&RouteRef> {
        let likeness = |row: &TableRow| (row.fits(segments), row.pattern.shared_prefix(segments));
        let mut near: Vec<&TableRow> = self
            .served
            .iter()
            // Every request to a Tool's host was meant for that Tool.
            .filter(|row| likeness(row) > (false, 0) || self.is_at_host())
            .collect();
        near.sort_by_cached_key(|row| Reverse(likeness(row)));
        let mut routes: Vec<&RouteRef> = Vec::new();
        for row in near {
            if routes.iter().all(|known| known.tool != row.route.tool) {
                routes.push(&row.route);
            }
        }
        routes
    }

    pub fn find(&self, request: &Incoming, segments: &[&str]) -> Result<Matched<'_>, Refusal> {
        let method = if request.method() == "HEAD" {
            "GET"
        } else {
            request.method()
        };
        for row in &self.served {
            if let Some(parameters) = row.pattern.capture(segments)
                && row.method() == method
            {
                return Ok(Matched {
                    route: &row.route,
                    parameters,
                });
            }
        }

        if let Some(row) = self
            .elsewhere
            .iter()
            .find(|row| row.method() == method && row.fits(segments))
        {
            return Err(Refusal::no_route(request).suggest(self.where_it_is_served(row)));
        }
        let allowed: BTreeSet<&str> = self
            .served
            .iter()
            .filter(|row| row.fits(segments))
            .map(TableRow::method)
            .collect();
        if !allowed.is_empty() {
            return Err(Refusal::wrong_method(request, &Vec::from_iter(allowed)));
        }
        Err(Refusal::no_route(request).suggest(self.hint(request.method(), segments)))
    }

    /// Whether the path is that of a route which only another listener serves.
    pub fn is_elsewhere(&self, segments: &[&str]) -> bool {
        self.elsewhere.iter().any(|row| row.fits(segments))
    }

    fn where_it_is_served(&self, row: &TableRow) -> String {
        let id = row.route.tool().id();
        match &self.routes {
            Routes::None => "Routes are on the HTTP listener: use FIREDRILL_HTTP_URL and \
                             FIREDRILL_HTTP_TOKEN."
                .into(),
            Routes::AtHost(host) => format!(
                "Both `{id}` and another Tool have this route at {host}. Take the host out of one \
                 Tool's `hosts`."
            ),
            Routes::Shared | Routes::Of(_) => format!(
                "This listener does not serve that route of `{id}`. Use the Tool's recipe, which \
                 points at its own listener."
            ),
        }
    }

    fn is_at_host(&self) -> bool {
        matches!(self.routes, Routes::AtHost(_))
    }

    fn hint(&self, method: &str, segments: &[&str]) -> String {
        if matches!(segments, ["mcp" | "sse"]) && !self.is_at_host() {
            return "MCP has a listener of its own: use FIREDRILL_MCP_URL and FIREDRILL_MCP_TOKEN."
                .into();
        }
        let known = self.known_paths(segments);
        let path = format!("/{}", segments.join("/"));
        let near = near_miss(&path, known.iter().map(|known| &known.filled));
        let is_meant = |known: &&KnownPath| match near {
            Some(near) => *near == known.filled,
            // A base URL often has a prefix too many or too few.
            None => {
                path.len() > 1 && (known.filled.ends_with(&path) || path.ends_with(&known.filled))
            }
        };
        match known
            .iter()
            .filter(is_meant)
            .min_by_key(|known| known.method != method)
        {
            Some(known) => format!("Did you mean `{} {}`?", known.method, known.template),
            None if self.is_at_host() => {
                "No Tool models it, and nothing was sent to the real host.".into()
            }
            None => {
                "GET /v1/tools lists the operations; POST /v1/operations/TOOL/OPERATION calls one."
                    .into()
            }
        }
    }

    fn known_paths(&self, segments: &[&str]) -> Vec<KnownPath<'_>> {
        let mut known = Vec::new();
        for row in &self.served {
            let template = format!("{}{}", row.route.prefix, row.route.route().path);
            known.push(KnownPath::new(row.method(), template, segments));
        }
        if self.is_at_host() {
            return known;
        }
        for (tool, operation) in self.catalog.operations() {
            known.push(KnownPath::new(
                "POST",
                format!("/v1/operations/{}/{}", tool.id(), operation.id),
                segments,
            ));
        }
        known.extend(
            ["/v1/tools", "/health"].map(|path| KnownPath::new("GET", path.into(), segments)),
        );
        known
    }
}

struct KnownPath<'a> {
    method: &'a str,
    template: String,
    /// With the request's own values in its parameters, so that only literals differ.
    filled: String,
}

impl<'a> KnownPath<'a> {
    fn new(method: &'a str, template: String, segments: &[&str]) -> Self {
        let mut filled = String::new();
        for (position, part) in path_segments(&template).into_iter().enumerate() {
            let value = segments.get(position).filter(|_| part.starts_with('{'));
            filled.extend(["/", value.unwrap_or(&part)]);
        }
        Self {
            method,
            template,
            filled,
        }
    }
}
