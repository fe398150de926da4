//! Which drills a run has, and how often each is tried.

use std::{collections::BTreeSet, ops::RangeInclusive};

use firedrill_model::{
    Build, Code, Error, Result, Seed, counted, json,
    source::{Drill, Suite, Target, TargetKind},
    suggest,
};

use crate::{
    options::{RunOptions, ShardBy},
    report::RecordedRun,
    results::SkippedDrill,
    shard::Shard,
};

const EXTERNAL_REASON: &str =
    "Its target is `external`, which only the `agent` function of `runDrills` can play.";

pub(crate) struct Selection<'a> {
    pub drills: Vec<SelectedDrill<'a>>,
    pub skipped: Vec<SkippedDrill>,
    /// Every selected drill is skipped, in all shards, so a pass would mean nothing.
    pub has_nothing_to_play: bool,
    /// The same in all shards of a run. `None` unless it is one.
    pub plan_hash: Option<String>,
    pub retries: u32,
    pub concurrency: usize,
}

pub(crate) struct SelectedDrill<'a> {
    pub drill: &'a Drill,
    pub target: &'a Target,
    pub trials: Vec<PlannedTrial>,
}

#[derive(Clone, Copy)]
pub(crate) struct PlannedTrial {
    pub number: u32,
    pub seed: Seed,
}

/// Without an agent to play them, drills with an `external` target are skipped. A replay has only
/// the drills and trials of `recorded`.
pub(crate) fn select<'a>(
    build: &'a Build,
    options: &RunOptions,
    has_agent: bool,
    recorded: Option<&RecordedRun>,
) -> Result<Selection<'a>> {
    check_range("trials", options.trials, 1..=10_000)?;
    check_range("retries", options.retries, 0..=10)?;
    check_range("concurrency", options.concurrency, 1..=1024)?;
    let shard = match &options.shard {
        Some(text) => Shard::parse(text)?,
        None if options.shard_by.is_some() => {
            return Err(Error::invalid("`shardBy` needs a `shard`."));
        }
        None => Shard::WHOLE_RUN,
    };
    let criteria = Criteria::read(build, options)?;
    let suite = criteria.suite;
    let mut chosen = Vec::new();
    for drill in criteria.choose(build)? {
        match recorded {
            Some(recorded) => chosen.extend(as_recorded(build, options, drill, recorded)?),
            None => chosen.push(as_written(build, options, drill, suite)?),
        }
    }
    if let Some(recorded) = recorded
        && chosen.is_empty()
    {
        return Err(Error::not_found(format!(
            "The recording has none of the selected drills. It has: {}.",
            recorded.drill_ids().join(", ")
        )));
    }

    let can_play = |selected: &SelectedDrill<'_>| {
        has_agent || !matches!(selected.target.kind, TargetKind::External)
    };
    let has_nothing_to_play = !chosen.iter().any(can_play);
    let is_by_trial = options.shard_by == Some(ShardBy::Trial);
    let plan_hash = (options.shard.as_ref()).map(|_| plan_hash(&chosen, options, is_by_trial));
    let mut drills = Vec::new();
    let mut skipped = Vec::new();
    let mut turns = shard.turns();
    for mut selected in chosen {
        if is_by_trial && can_play(&selected) {
            selected.trials.retain(|_| turns.is_own_next());
        } else if !turns.is_own_next() {
            selected.trials.clear();
        }
        if selected.trials.is_empty() {
            continue;
        }
        let (drill, target_id) = (selected.drill, &selected.target.id);
        if can_play(&selected) {
            drills.push(selected);
        } else if criteria.only_drill.is_some() {
            return Err(needs_agent(drill, target_id, options));
        } else {
            skipped.push(SkippedDrill {
                drill_id: drill.id.clone(),
                target_id: target_id.into(),
                reason: EXTERNAL_REASON.into(),
            });
        }
    }

    let retries = options.retries.or(suite.map(|suite| suite.retries));
    let concurrency = options.concurrency.or(suite.map(|suite| suite.concurrency));
    Ok(Selection {
        drills,
        skipped,
        has_nothing_to_play,
        plan_hash,
        retries: retries.unwrap_or(0),
        concurrency: concurrency.unwrap_or(1) as usize,
    })
}

/// Of all that shards must agree on, or else their merge would lose or mix something.
fn plan_hash(chosen: &[SelectedDrill<'_>], options: &RunOptions, is_by_trial: bool) -> String {
    let mut plan = String::new();
    for selected in chosen {
        plan += &format!("{}\n", selected.drill.id);
        if is_by_trial {
            let seeds = Vec::from_iter(selected.trials.iter().map(|trial| trial.seed));
            plan += &json::text(&(&selected.target.id, seeds));
        }
    }
    if is_by_trial {
        plan += &json::text(&options.setup);
    }
    json::sha256(plan)
}

/// The drills that a suite, tags and a filter leave.
pub(crate) fn choose<'a>(build: &'a Build, options: &RunOptions) -> Result<Vec<&'a Drill>> {
    Criteria::read(build, options)?.choose(build)
}

fn check_range(name: &str, value: Option<u32>, range: RangeInclusive<u32>) -> Result<()> {
    if value.is_some_and(|value| !range.contains(&value)) {
        let message = format!("`{name}` is from {} to {}.", range.start(), range.end());
        return Err(Error::invalid(message));
    }
    Ok(())
}

fn as_written<'a>(
    build: &'a Build,
    options: &RunOptions,
    drill: &'a Drill,
    suite: Option<&Suite>,
) -> Result<SelectedDrill<'a>> {
    let count = options.trials.or(suite.and_then(|suite| suite.trials));
    let first_seed = options.seed.or(drill.seed).unwrap_or(build.world.seed);
    let trials = (1..=count.unwrap_or(drill.trials.count)).map(|number| PlannedTrial {
        number,
        seed: Seed(first_seed.0.wrapping_add(u64::from(number) - 1)),
    });
    Ok(SelectedDrill {
        drill,
        target: build.target(options.target.as_ref().unwrap_or(&drill.target_id))?,
        trials: trials.collect(),
    })
}

/// `None` if the recording lacks the drill.
fn as_recorded<'a>(
    build: &'a Build,
    options: &RunOptions,
    drill: &'a Drill,
    recorded: &RecordedRun,
) -> Result<Option<SelectedDrill<'a>>> {
    let mut attempts = recorded.attempts_of(&drill.id);
    let Some(first) = attempts.first() else {
        return Ok(None);
    };
    let target = build.target(options.target.as_ref().unwrap_or(&first.target_id))?;

    let id = &drill.id;
    if let Some(seed) = options.seed {
        let Some(position) = attempts.iter().position(|attempt| attempt.seed == seed) else {
            return Err(Error::invalid(format!(
                "No recorded trial of `{id}` has the seed {seed}."
            )));
        };
        attempts.drain(..position);
    }
    let count = options
        .trials
        .map_or(attempts.len(), |count| count as usize);
    if count > attempts.len() {
        let trials = counted(attempts.len() as u64, "trial");
        return Err(Error::invalid(format!(
            "The recording has only {trials} of `{id}`."
        )));
    }
    let trials = attempts[..count].iter().map(|attempt| PlannedTrial {
        number: attempt.trial,
        seed: attempt.seed,
    });
    Ok(Some(SelectedDrill {
        drill,
        target,
        trials: trials.collect(),
    }))
}

/// A drill is chosen if it meets all of these.
struct Criteria<'a> {
    only_drill: Option<&'a Drill>,
    suite: Option<&'a Suite>,
    tags: &'a [String],
    /// In lower case. It is looked for in a drill's id and title.
    text: String,
}

impl<'a> Criteria<'a> {
    fn read(build: &'a Build, options: &'a RunOptions) -> Result<Self> {
        let only_drill = match &options.drill {
            Some(id) => Some(build.drill(id)?),
            None => None,
        };
        let suite = match &options.suite {
            Some(id) => Some(build.suite(id)?),
            None => None,
        };
        let tags = options.tags.as_deref().unwrap_or_default();
        let chooses_several = suite.is_some()
            || !tags.is_empty()
            || options.filter.is_some()
            || (options.shard.is_some() && options.shard_by != Some(ShardBy::Trial));
        if only_drill.is_some() && chooses_several {
            return Err(Error::invalid(
                "Name one drill, or choose several with a suite, tags, a filter or a shard; \
                 not both.",
            ));
        }
        let text = options.filter.as_deref().unwrap_or_default().to_lowercase();
        Ok(Self {
            only_drill,
            suite,
            tags,
            text,
        })
    }

    /// It is an error if there is none.
    fn choose<'build>(&self, build: &'build Build) -> Result<Vec<&'build Drill>> {
        if build.drills.is_empty() {
            return Err(Error::new(
                Code::NoDrills,
                "The project has no drills. Add a file such as pays.drill.yaml, or use \
                 Save as drill in the inspector.",
            ));
        }
        let chosen: Vec<&Drill> = build
            .drills
            .iter()
            .filter(|drill| self.matches(drill))
            .collect();
        if chosen.is_empty() {
            let hint = self.misspelt_tag_hint(build).unwrap_or_default();
            let message = format!("No drill matches the selection. {hint}");
            return Err(Error::new(Code::NoDrillsSelected, message.trim_end()));
        }
        Ok(chosen)
    }

    fn matches(&self, drill: &Drill) -> bool {
        let has_text = |text: &str| text.to_lowercase().contains(&self.text);
        self.only_drill.is_none_or(|only| only.id == drill.id)
            && self.suite.is_none_or(|suite| is_in_suite(drill, suite))
            && (self.tags.is_empty() || has_any_tag(drill, self.tags))
            && (has_text(&drill.id) || drill.title.as_deref().is_some_and(has_text))
    }

    fn misspelt_tag_hint(&self, build: &Build) -> Option<String> {
        let known: BTreeSet<&String> = build.drills.iter().flat_map(|drill| &drill.tags).collect();
        let unknown = self.tags.iter().find(|tag| !known.contains(tag))?;
        suggest(unknown, &known)
    }
}

fn is_in_suite(drill: &Drill, suite: &Suite) -> bool {
    let has_every_drill = suite.drills.is_empty() && suite.tags.is_empty();
    has_every_drill || suite.drills.contains(&drill.id) || has_any_tag(drill, &suite.tags)
}

fn has_any_tag(drill: &Drill, tags: &[String]) -> bool {
    drill.tags.iter().any(|tag| tags.contains(tag))
}

/// Says how to make the same run from code, since a pasted command that reproduces a trial ends up
/// here.
fn needs_agent(drill: &Drill, target_id: &str, options: &RunOptions) -> Error {
    let mut arguments = vec![format!("drill: \"{}\"", drill.id)];
    if let Some(id) = &options.target {
        arguments.push(format!("target: \"{id}\""));
    }
    if let Some(seed) = options.seed {
        arguments.push(format!("seed: \"{seed}\""));
    }
    if let Some(trials) = options.trials {
        arguments.push(format!("trials: {trials}"));
    }
    if let Some(hash) = &options.build_hash {
        arguments.push(format!("buildHash: \"{hash}\""));
    }
    Error::invalid(format!(
        "The target `{target_id}` is `external`, so only your own test can play it. There, call \
         runDrills({{ root, agent, {} }}), or `run_drills` in Python. To run from here, choose \
         another target.",
        arguments.join(", ")
    ))
}
