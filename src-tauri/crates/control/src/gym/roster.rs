//! A gym's episodes: the live ones, those that an inspector may still ask for, and the counts.

use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    sync::Arc,
};

use firedrill_drills::episode::{Ended, Episode};

use super::open_episode::OpenEpisode;
use crate::api::{DrillTally, GymEpisodes, GymEpisodesParams};

const DEFAULT_LISTED: usize = 200;
const REMEMBERED_CLOSED: usize = 200;
pub(super) const REMEMBERED_SHOWN: usize = 1000;

type Episodes = VecDeque<Arc<OpenEpisode>>;

#[derive(Default)]
pub(super) struct Roster {
    pub live: HashMap<String, Arc<OpenEpisode>>,
    /// It rises with whatever a listing shows, except calls.
    pub changes: u64,
    is_watched: bool,
    started: u64,
    tallies: BTreeMap<String, Tally>,
    /// These three are the oldest first, and stay empty unless the gym is watched.
    closed: Episodes,
    /// Apart, so that a rare one is not pushed out at once.
    unrewarded: Episodes,
    /// What a person has been shown can be opened, however many have come since.
    shown: Episodes,
}

#[derive(Default)]
struct Tally {
    finished: u64,
    rewarded: u64,
    has_had_problem: bool,
}

impl Roster {
    pub fn new(is_watched: bool) -> Self {
        Self {
            is_watched,
            ..Self::default()
        }
    }

    pub fn add(&mut self, episode: Episode) -> Arc<OpenEpisode> {
        self.started += 1;
        self.changes += 1;
        let open = OpenEpisode::new(episode, self.started);
        self.live.insert(open.id().into(), open.clone());
        open
    }

    /// Gives its problem, if it is the first of its drill to have one.
    pub fn count<'a>(&mut self, drill_id: &str, ended: &'a Ended<'_>) -> Option<&'a str> {
        let tally = self.tallies.entry(drill_id.into()).or_default();
        tally.finished += 1;
        tally.rewarded += u64::from(ended.reward());
        let problem = ended.problem().filter(|_| !tally.has_had_problem);
        tally.has_had_problem |= problem.is_some();
        problem
    }

    pub fn remove(&mut self, id: &str) -> Option<Arc<OpenEpisode>> {
        let open = self.live.remove(id)?;
        self.changes += 1;
        if self.is_watched {
            remember(&mut self.closed, &open, REMEMBERED_CLOSED);
            if open.is_unrewarded() {
                remember(&mut self.unrewarded, &open, REMEMBERED_CLOSED);
            }
        }
        Some(open)
    }

    /// A live one, or one that is remembered.
    pub fn find(&self, id: &str) -> Option<Arc<OpenEpisode>> {
        let mut remembered = self
            .shown
            .iter()
            .chain(&self.closed)
            .chain(&self.unrewarded);
        let found = (self.live.get(id)).or_else(|| remembered.find(|open| open.id() == id));
        found.cloned()
    }

    pub fn list(&mut self, params: &GymEpisodesParams) -> GymEpisodes {
        let mut listed = Vec::from_iter(self.live.values().cloned());
        if params.unrewarded == Some(true) {
            listed.retain(|open| open.is_unrewarded());
            listed.extend(self.unrewarded.iter().cloned());
        } else {
            listed.extend(self.closed.iter().cloned());
        }
        listed.sort_unstable_by_key(|open| std::cmp::Reverse(open.number));
        listed.truncate(params.limit.unwrap_or(DEFAULT_LISTED));

        let ids = params.hold.iter().flatten();
        let held = Vec::from_iter(ids.filter_map(|id| self.find(id)));
        if self.is_watched {
            for open in listed.iter().rev().chain(&held) {
                self.shown.retain(|shown| !Arc::ptr_eq(shown, open));
                remember(&mut self.shown, open, REMEMBERED_SHOWN);
            }
        }

        let drills = self.tallies.iter().map(|(id, tally)| DrillTally {
            drill_id: id.clone(),
            finished: tally.finished,
            rewarded: tally.rewarded,
        });
        GymEpisodes {
            live: self.live.len(),
            started: self.started,
            finished: self.tallies.values().map(|tally| tally.finished).sum(),
            rewarded: self.tallies.values().map(|tally| tally.rewarded).sum(),
            drills: drills.collect(),
            episodes: listed.iter().map(|open| open.summary()).collect(),
            held: held.iter().map(|open| open.summary()).collect(),
        }
    }
}

fn remember(episodes: &mut Episodes, open: &Arc<OpenEpisode>, limit: usize) {
    if episodes.len() >= limit {
        episodes.pop_front();
    }
    episodes.push_back(open.clone());
}
