//! One attempt: a world of its own, the timeline played against it, the verdict and the report.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use firedrill_listeners::Receiver;
use firedrill_model::{
    At, Code, Error, Result, random_hex,
    source::{Assertion, Check, Drill, StateChange, Timeline},
    wall_ms,
};
use firedrill_world::{Entry, Options, Receivers, RowChange, RowEdit, View, World, blocking};

use crate::{
    assertions::{self, Ledger},
    captures::Captures,
    context::{AttemptSpec, RunContext},
    giving_up::Allowance,
    model_recording::{self, Recording},
    report::{self, AttemptReport},
    results::{Attempt, AttemptResult, REPORT_FORMAT, Verdict, attempt_folder},
    targets::context::TargetContext,
    timeline::{AttemptState, Course},
    usage::{Usage, calls_hash},
    verdict,
};

/// What an attempt leaves for its report.
struct Played {
    verdict: Verdict,
    unfinished: bool,
    result: AttemptResult,
    entries: Vec<Entry>,
    changes: Vec<RowChange>,
    recording: Option<Recording>,
    world: Option<World>,
}

/// An attempt that has been played and judged, and whose report is not written yet.
pub(crate) struct Ended {
    pub report: AttemptReport,
    /// Closed. `None` if it could not be opened or judged.
    pub world: Option<World>,
    pub folder: PathBuf,
}

impl Played {
    fn inconclusive(error: &Error) -> Self {
        Self {
            verdict: Verdict::Inconclusive,
            unfinished: false,
            result: AttemptResult {
                error: Some(describe(error)),
                ..AttemptResult::default()
            },
            entries: Vec::new(),
            changes: Vec::new(),
            recording: None,
            world: None,
        }
    }
}

/// An error means that the run was asked for wrongly. Whatever else goes wrong makes the attempt
/// inconclusive, as does a report that cannot be written.
pub(crate) async fn make(run: &RunContext<'_>, spec: AttemptSpec<'_>) -> Result<Attempt> {
    let ended = play_to_end(run, spec).await?;
    let mut attempt = ended.attempt();
    if let Err(error) = ended.write().await {
        attempt.verdict = Verdict::Inconclusive;
        attempt.result.error.get_or_insert(describe(&error));
    }
    Ok(attempt)
}

pub(crate) async fn play_to_end(run: &RunContext<'_>, spec: AttemptSpec<'_>) -> Result<Ended> {
    let started_ms = wall_ms();
    let folder = run
        .folder
        .join(attempt_folder(&spec.drill.id, spec.trial, spec.attempt));
    let mut played = match play(run, spec, &folder).await {
        Ok(played) => played,
        Err(error) if is_misuse(&error) => return Err(error),
        Err(error) => Played::inconclusive(&error),
    };
    Ok(Ended {
        world: played.world.take(),
        report: report_of(run, spec, played, started_ms),
        folder,
    })
}

impl Ended {
    /// With the paths that its report is to have.
    pub fn attempt(&self) -> Attempt {
        let mut attempt = self.report.attempt.clone();
        attempt.set_folder(&self.folder);
        attempt
    }

    pub async fn write(self) -> Result<()> {
        let Self {
            report,
            world,
            folder,
        } = self;
        if let Some(world) = world {
            world.export(folder.join(report::WORLD_FILE)).await?;
        }
        blocking(move || report::write_attempt(report, &folder)).await
    }
}

fn is_misuse(error: &Error) -> bool {
    matches!(error.code, Code::Invalid | Code::NotFound)
}

pub(crate) fn describe(error: &Error) -> String {
    if error.code == Code::RunCancelled {
        error.message.clone()
    } else {
        format!("{}: {}", error.code, error.message)
    }
}

async fn play(run: &RunContext<'_>, spec: AttemptSpec<'_>, folder: &Path) -> Result<Played> {
    let plan = spec.drill.plan();
    let all_assertions = spec.drill.all_assertions().cloned().collect();
    let recording = model_recording::start(run, spec, &plan).await?;
    let capture_options = run.options.capture.unwrap_or_default();
    let context = TargetContext {
        run,
        spec,
        world: open_world(run, spec, &plan, folder).await?,
        captures: Arc::new(Captures::new(&run.options.root, folder, capture_options)),
        max_tool_calls: plan.max_tool_calls,
        session_id: format!("session_{}", random_hex(12)),
        recording,
    };

    let mut course = Course::new(spec.drill, &plan, context.recording.is_some());
    let state = AttemptState::new(&context, &plan, &mut course);
    let timeline_error = state.play().await.err();
    let Course {
        ledger, mut result, ..
    } = course;
    let world = &context.world;
    if let Some(error) = timeline_error.clone().or_else(|| world.breakdown()) {
        result.error = Some(describe(&error));
    }
    result.error = result
        .error
        .take()
        .or_else(|| model_recording::why_unsound(&context, &result));
    let unfinished = timeline_error
        .as_ref()
        .is_some_and(|error| error.code == Code::RunCancelled);

    let conclusion = Conclusion {
        allowance: Allowance::of(spec.drill, spec.target),
        is_variant: spec.variant_of.is_some(),
        is_recorded: context.recording.is_some(),
        ledger,
        result,
        assertions: all_assertions,
        unfinished,
    };
    let concluded = world.read(move |view| conclusion.read(view)).await;
    world.close().await?;
    if let Some(error) = &timeline_error
        && is_misuse(error)
    {
        return Err(error.clone());
    }

    let mut played = concluded?;
    played.result.captures = context.captures.finish(played.verdict)?;
    if context.recording.is_some() && timeline_error.is_none() {
        played.recording = Some(Recording::of(&context));
        // A variant is meant to part from the recording.
        if spec.variant_of.is_none() {
            let doubts = model_recording::doubts(&context, &played.result);
            played.result.warnings.extend(doubts);
        }
    }
    played.world = Some(context.world);
    Ok(played)
}

async fn open_world(
    run: &RunContext<'_>,
    spec: AttemptSpec<'_>,
    plan: &Timeline,
    folder: &Path,
) -> Result<World> {
    std::fs::create_dir_all(folder).at("create", folder)?;
    let options = world_options(run, spec.drill, plan);
    let setup = spec.start.get(run, spec.drill).await?;
    let world = World::start(setup.with_seed(spec.seed), options)?;
    if spec.variant_of.is_some() {
        lay_variant_over(&world, spec.drill).await?;
    }
    Ok(world)
}

pub(crate) fn world_options(run: &RunContext<'_>, drill: &Drill, plan: &Timeline) -> Options {
    Options {
        max_calls: Some(plan.max_tool_calls),
        receivers: served_receivers(run, drill),
    }
}

/// A variant starts as its original does, and gets its own rules and rows as an operator's changes.
/// As a layer they would need a baseline of their own, which costs as much as the world is large.
async fn lay_variant_over(world: &World, variant: &Drill) -> Result<()> {
    for rule in &variant.rules {
        world.add_rule(rule.clone()).await?;
    }
    for row in &variant.state {
        put_row(world, row).await?;
    }
    Ok(())
}

pub(crate) async fn put_row(world: &World, row: &StateChange) -> Result<()> {
    let edit = RowEdit {
        package_id: row.package_id.clone(),
        namespace: row.namespace.clone(),
        row_id: row.row_id.clone(),
        value: row.value.as_ref().map(|value| value.to_value()),
        expected: None,
    };
    world.put_row(edit).await
}

/// A callback with no receiver fails only where a drill could tell; elsewhere it would look like
/// the agent's fault.
fn served_receivers(run: &RunContext<'_>, drill: &Drill) -> Receivers {
    let counts_callbacks = drill
        .all_assertions()
        .any(|assertion| matches!(assertion.check, Check::CallbackCount { .. }));
    if counts_callbacks {
        return Receiver::declared(run.build);
    }
    match &run.options.callbacks {
        Some(receivers) => receivers.keys().cloned().collect(),
        None => Vec::new().into(),
    }
}

/// What the last look at an attempt's world starts from.
struct Conclusion {
    ledger: Ledger,
    result: AttemptResult,
    /// The invariants too.
    assertions: Vec<Assertion>,
    unfinished: bool,
    /// An exploration makes many of these, so they skip whatever reads every row.
    is_variant: bool,
    is_recorded: bool,
    allowance: Option<Allowance>,
}

impl Conclusion {
    fn read(mut self, view: &View<'_>) -> Result<Played> {
        self.ledger.catch_up(view)?;
        if !self.unfinished && !self.is_variant {
            for assertion in &self.assertions {
                self.result
                    .warnings
                    .extend(assertions::doubts(assertion, view)?);
            }
        }
        if !self.is_variant || self.is_recorded {
            self.result.state_hash = view.state_hash()?;
        }

        let allowance = self.allowance.as_ref();
        let verdict = conclude(&mut self.result, &self.ledger, &self.assertions, allowance);
        let entries = self.ledger.entries;
        self.result.calls_hash = Some(calls_hash(&entries));
        Ok(Played {
            verdict,
            unfinished: self.unfinished,
            result: self.result,
            entries,
            changes: view.all_changes(None)?,
            recording: None,
            world: None,
        })
    }
}

/// `assertions` has the invariants too.
pub(crate) fn conclude(
    result: &mut AttemptResult,
    ledger: &Ledger,
    assertions: &[Assertion],
    allowance: Option<&Allowance>,
) -> Verdict {
    if let Some(allowance) = allowance {
        allowance.apply(result, &ledger.entries);
    }
    result.usage = Some(Usage::of(&ledger.entries));
    verdict::decide(result, &ledger.entries, assertions, ledger.dropped_refusals)
}

fn report_of(
    run: &RunContext<'_>,
    spec: AttemptSpec<'_>,
    played: Played,
    started_ms: u64,
) -> AttemptReport {
    let attempt = Attempt {
        unfinished: played.unfinished,
        ..Attempt::new(
            spec.attempt,
            played.verdict,
            played.result,
            started_ms..wall_ms(),
        )
    };
    AttemptReport {
        schema_version: REPORT_FORMAT,
        run_id: run.id.clone(),
        build_hash: run.build.hash.clone(),
        drill_id: spec.drill.id.clone(),
        variant_of: spec.variant_of.map(String::from),
        target_id: Some(spec.target.id.clone()),
        title: spec.drill.title.clone(),
        trial: spec.trial,
        seed: spec.seed,
        reproduce: spec.reproduce.into(),
        attempt,
        entries: played.entries,
        changes: played.changes,
        recording: played.recording,
    }
}
