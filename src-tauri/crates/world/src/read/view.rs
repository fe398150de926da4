//! The world as of one commit, and the way to its earlier moments.

use std::sync::{Arc, Mutex};

use firedrill_model::{Error, Result, find, lock};

use super::activity_filter::MatchCache;
use crate::{
    branches::Branch,
    journal::Line,
    moment::{self, Moment, Point},
    setup::Setup,
    spaces,
    world_state::WorldState,
};

/// Two, so that both ends of a diff stay while it is paged.
const CACHED_POINTS: usize = 2;

/// What a world's reads keep for the next.
#[derive(Default)]
pub(crate) struct ReadCache {
    pub(super) matches: MatchCache,
    points: Mutex<VisitedPoints>,
}

/// From these, stepping through time costs only the steps.
#[derive(Default, Clone)]
struct VisitedPoints {
    /// In a later one, their entries may have been deleted.
    generation: u64,
    /// The latest first.
    points: Vec<Point>,
}

pub struct View<'a> {
    pub(super) state: &'a WorldState,
    pub(super) cache: &'a ReadCache,
    pub setup: Arc<Setup>,
}

impl<'a> View<'a> {
    pub(crate) fn new(state: &'a WorldState, cache: &'a ReadCache) -> Self {
        Self {
            state,
            cache,
            setup: state.now.setup.clone(),
        }
    }

    pub(super) fn line(&self) -> &'a Line {
        self.state.line()
    }

    /// By default the current one.
    pub(super) fn branch(&self, id: Option<&str>) -> Result<&'a Branch> {
        match id {
            Some(id) => self.state.branches.find(id),
            None => Ok(&self.state.branches.current),
        }
    }

    /// Now, or just after the entry `as_of`.
    pub(super) fn moment(&self, as_of: Option<u64>) -> Result<Moment> {
        self.moment_of(self.line(), as_of)
    }

    pub(super) fn moment_of(&self, whole_line: &Line, as_of: Option<u64>) -> Result<Moment> {
        if let Some(seq) = as_of {
            whole_line.check_not_before_start(seq)?;
        }
        let line = match as_of {
            Some(seq) if seq.max(whole_line.floor()) < whole_line.last_seq => whole_line.up_to(seq),
            _ if Arc::ptr_eq(&whole_line.segment, &self.line().segment) => {
                return Ok(self.state.now.clone());
            }
            _ => whole_line.clone(),
        };
        let mut visited = lock(&self.cache.points).clone();
        if visited.generation != self.state.generation {
            visited = VisitedPoints {
                generation: self.state.generation,
                points: Vec::new(),
            };
        }
        let tip = self.state.tip();
        let known: Vec<&Point> = visited.points.iter().chain([&tip]).collect();
        let moment = moment::travel(&line, &known)?;

        visited.points.retain(|point| {
            point.line.last_seq != line.last_seq || !point.line.goes_through(&line)
        });
        visited.points.insert(
            0,
            Point {
                line,
                moment: moment.clone(),
            },
        );
        visited.points.truncate(CACHED_POINTS);
        *lock(&self.cache.points) = visited;
        Ok(moment)
    }

    /// It fails if the namespace is not declared.
    pub(super) fn space_name(&self, package_id: &str, namespace: &str) -> Result<String> {
        let declared = &self.setup.build.require_tool(package_id)?.manifest.state;
        find("namespace", namespace, declared, |state| &state.namespace)?;
        Ok(spaces::of(package_id, namespace))
    }
}

/// A page holds 1,000 items unless told otherwise.
pub(super) fn page_limit(limit: Option<usize>) -> Result<usize> {
    match limit.unwrap_or(1000) {
        limit @ 1..=10_000 => Ok(limit),
        _ => Err(Error::invalid("`limit` is from 1 to 10,000.")),
    }
}
