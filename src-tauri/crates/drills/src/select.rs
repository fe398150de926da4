//! Which drills a run has, and how often each is tried.

use firedrill_model::{
    Build, Code, Error, Result,
    source::{Drill, Target, TargetKind},
    suggest,
};

use crate::{RunOptions, SkippedDrill};

pub(crate) struct Selection<'a> {
    /// Each with its number of trials.
    pub drills: Vec<(&'a Drill, u32)>,
    pub skipped: Vec<SkippedDrill>,
    /// Every selected drill is skipped, in all shards, so a pass would mean nothing.
    pub has_nothing_to_play: bool,
    pub retries: u32,
    pub concurrency: usize,
}

impl Selection<'_> {
    pub fn total_trials(&self) -> usize {
        self.drills.iter().map(|(_, trials)| *trials as usize).sum()
    }
}

pub(crate) fn parse_shard(text: &str) -> Result<(usize, usize)> {
    let parts = text
        .split_once('/')
        .and_then(|(index, total)| index.trim().parse().ok().zip(total.trim().parse().ok()));
    parts
        .filter(|(index, total)| (1..=*total).contains(index))
        .ok_or_else(|| {
            Error::invalid(format!(
                "`{text}` is not a shard. Write N/TOTAL, such as 1/4; N counts from 1."
            ))
        })
}

/// Without an agent to play them, drills with an `external` target are skipped.
pub(crate) fn select<'a>(
    build: &'a Build,
    options: &RunOptions,
    has_agent: bool,
) -> Result<Selection<'a>> {
    for (name, value, range) in [
        ("trials", options.trials, 1..=10_000),
        ("retries", options.retries, 0..=10),
        ("concurrency", options.concurrency, 1..=1024),
    ] {
        if value.is_some_and(|value| !range.contains(&value)) {
            return Err(Error::invalid(format!(
                "`{name}` is from {} to {}.",
                range.start(),
                range.end()
            )));
        }
    }
    let (index, total) = options.shard.as_deref().map_or(Ok((1, 1)), parse_shard)?;
    let only = options
        .drill
        .as_deref()
        .map(|id| build.drill(id))
        .transpose()?;
    let suite = options
        .suite
        .as_deref()
        .map(|id| build.suite(id))
        .transpose()?;
    let tags = options.tags.as_deref().unwrap_or_default();
    if only.is_some()
        && (suite.is_some()
            || !tags.is_empty()
            || options.filter.is_some()
            || options.shard.is_some())
    {
        return Err(Error::invalid(
            "Name one drill, or choose several with a suite, tags, a filter or a shard; not both.",
        ));
    }
    let has_any = |drill: &Drill, tags: &[String]| drill.tags.iter().any(|tag| tags.contains(tag));
    let filter = options.filter.as_deref().unwrap_or_default().to_lowercase();
    let is_chosen = |drill: &&Drill| {
        only.is_none_or(|only| only.id == drill.id)
            && suite.is_none_or(|suite| {
                (suite.drills.is_empty() && suite.tags.is_empty())
                    || suite.drills.contains(&drill.id)
                    || has_any(drill, &suite.tags)
            })
            && (tags.is_empty() || has_any(drill, tags))
            && drill
                .title
                .iter()
                .chain([&drill.id])
                .any(|text| text.to_lowercase().contains(&filter))
    };
    let chosen: Vec<&Drill> = build.drills.iter().filter(is_chosen).collect();
    if build.drills.is_empty() {
        return Err(Error::new(
            Code::NoDrills,
            "The project has no drills. Add a file such as pays.drill.yaml, or use Save as drill in the inspector.",
        ));
    }
    if chosen.is_empty() {
        let known: std::collections::BTreeSet<&String> =
            build.drills.iter().flat_map(|drill| &drill.tags).collect();
        let hint = tags
            .iter()
            .find(|tag| !known.contains(tag))
            .and_then(|tag| suggest(tag, &known))
            .unwrap_or_default();
        return Err(Error::new(
            Code::NoDrillsSelected,
            format!("No drill matches the selection. {hint}").trim_end(),
        ));
    }
    let trials = options.trials.or(suite.and_then(|suite| suite.trials));
    options
        .target
        .iter()
        .try_for_each(|id| build.target(id).map(drop))?;
    let is_external = |target: &Target| matches!(target.kind, TargetKind::External);
    let can_play = |drill: &Drill| {
        has_agent
            || !build
                .target(options.target_of(drill))
                .is_ok_and(is_external)
    };
    let has_nothing_to_play = !chosen.iter().any(|drill| can_play(drill));
    let (mut drills, mut skipped) = (Vec::new(), Vec::new());
    for drill in chosen.into_iter().skip(index - 1).step_by(total) {
        let target_id = options.target_of(drill);
        if can_play(drill) {
            drills.push((drill, trials.unwrap_or(drill.trials.count)));
        } else if only.is_some() {
            return Err(needs_agent(drill, target_id, options));
        } else {
            let reason = "Its target is `external`, which only the `agent` function of `runDrills` can play.".into();
            skipped.push(SkippedDrill {
                drill_id: drill.id.clone(),
                target_id: target_id.into(),
                reason,
            });
        }
    }
    Ok(Selection {
        drills,
        skipped,
        has_nothing_to_play,
        retries: options
            .retries
            .or(suite.map(|suite| suite.retries))
            .unwrap_or(0),
        concurrency: options
            .concurrency
            .or(suite.map(|suite| suite.concurrency))
            .unwrap_or(1) as usize,
    })
}

/// Says how to make the same run from code, since a pasted command that reproduces a trial ends up here.
fn needs_agent(drill: &Drill, target_id: &str, options: &RunOptions) -> Error {
    let mut given = format!("drill: \"{}\"", drill.id);
    given.extend(
        options
            .target
            .as_ref()
            .map(|id| format!(", target: \"{id}\"")),
    );
    given.extend(options.seed.map(|seed| format!(", seed: \"{seed}\"")));
    given.extend(options.trials.map(|trials| format!(", trials: {trials}")));
    given.extend(
        options
            .build_hash
            .as_ref()
            .map(|hash| format!(", buildHash: \"{hash}\"")),
    );
    Error::invalid(format!(
        "The target `{target_id}` is `external`, so only your own test can play it. There, call \
         runDrills({{ root, agent, {given} }}), or `run_drills` in Python. To run from here, choose another target."
    ))
}
