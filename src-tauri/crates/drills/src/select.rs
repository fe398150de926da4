//! Which drills a run has, and how often each is tried.

use std::{collections::BTreeSet, ops::RangeInclusive};

use firedrill_model::{
    Build, Code, Error, Result,
    source::{Drill, Suite, TargetKind},
    suggest,
};

use crate::{options::RunOptions, results::SkippedDrill, shard::Shard};

const EXTERNAL_REASON: &str =
    "Its target is `external`, which only the `agent` function of `runDrills` can play.";

pub(crate) struct Selection<'a> {
    pub drills: Vec<SelectedDrill<'a>>,
    pub skipped: Vec<SkippedDrill>,
    /// Every selected drill is skipped, in all shards, so a pass would mean nothing.
    pub has_nothing_to_play: bool,
    pub retries: u32,
    pub concurrency: usize,
}

pub(crate) struct SelectedDrill<'a> {
    pub drill: &'a Drill,
    pub trials: u32,
}

/// Without an agent to play them, drills with an `external` target are skipped.
pub(crate) fn select<'a>(
    build: &'a Build,
    options: &RunOptions,
    has_agent: bool,
) -> Result<Selection<'a>> {
    check_range("trials", options.trials, 1..=10_000)?;
    check_range("retries", options.retries, 0..=10)?;
    check_range("concurrency", options.concurrency, 1..=1024)?;
    let shard = match &options.shard {
        Some(text) => Shard::parse(text)?,
        None => Shard::WHOLE_RUN,
    };
    let criteria = Criteria::read(build, options)?;
    let chosen = criteria.choose(build)?;
    if let Some(target_id) = &options.target {
        build.target(target_id)?;
    }

    let can_play = |drill: &Drill| has_agent || !is_external(build, options.target_of(drill));
    let has_nothing_to_play = !chosen.iter().any(|drill| can_play(drill));
    let suite = criteria.suite;
    let trials = options.trials.or(suite.and_then(|suite| suite.trials));
    let mut drills = Vec::new();
    let mut skipped = Vec::new();
    for drill in chosen
        .into_iter()
        .skip(shard.number - 1)
        .step_by(shard.total)
    {
        let target_id = options.target_of(drill);
        if can_play(drill) {
            let trials = trials.unwrap_or(drill.trials.count);
            drills.push(SelectedDrill { drill, trials });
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
        retries: retries.unwrap_or(0),
        concurrency: concurrency.unwrap_or(1) as usize,
    })
}

fn check_range(name: &str, value: Option<u32>, range: RangeInclusive<u32>) -> Result<()> {
    if value.is_some_and(|value| !range.contains(&value)) {
        let message = format!("`{name}` is from {} to {}.", range.start(), range.end());
        return Err(Error::invalid(message));
    }
    Ok(())
}

fn is_external(build: &Build, target_id: &str) -> bool {
    let target = build.target(target_id);
    target.is_ok_and(|target| matches!(target.kind, TargetKind::External))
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
            || options.shard.is_some();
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
