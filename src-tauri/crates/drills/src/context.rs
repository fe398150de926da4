//! What trials, attempts and targets know of the run that they belong to.

use std::{path::PathBuf, sync::Arc};

use firedrill_listeners::Interceptor;
use firedrill_model::{
    Build, Result, Seed,
    source::{Drill, Layer, Target},
};
use firedrill_world::{Origin, Setup, blocking};
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;

use crate::{
    agent::Agent,
    explore::ExploreProgress,
    options::RunOptions,
    report::{self, RecordedAttempt, RecordedRun},
    results::Progress,
};

#[derive(Clone, Default)]
pub struct Hooks {
    pub cancel: CancellationToken,
    pub progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    pub explore_progress: Option<Arc<dyn Fn(ExploreProgress) + Send + Sync>>,
    /// Plays `external` targets.
    pub agent: Option<Agent>,
}

/// What all attempts of a run share.
pub(crate) struct RunContext<'a> {
    pub id: String,
    pub build: &'a Arc<Build>,
    pub options: &'a RunOptions,
    pub hooks: &'a Hooks,
    /// Of the run's report.
    pub folder: PathBuf,
    /// Laid over each drill's scenario.
    pub extra_layer: Option<Layer>,
    pub interceptor: Interceptor,
    /// The run that is replayed.
    pub recorded: Option<RecordedRun>,
}

/// Which attempt of a run this is.
#[derive(Clone, Copy)]
pub(crate) struct AttemptSpec<'a> {
    pub drill: &'a Drill,
    pub target: &'a Target,
    pub trial: u32,
    pub attempt: u32,
    pub seed: Seed,
    pub start: &'a DrillStart,
    /// The command that plays the trial again.
    pub reproduce: &'a str,
    /// What answers the model's calls.
    pub recorded: Option<&'a RecordedAttempt>,
    /// Set if the drill is an exploration's variant of another.
    pub variant_of: Option<&'a str>,
}

impl AttemptSpec<'_> {
    /// An agent is not told that it plays a variant, since it might then act otherwise.
    pub fn original_drill_id(&self) -> &str {
        self.variant_of.unwrap_or(&self.drill.id)
    }
}

/// The world as a drill begins. It is made once, and each attempt is a fork of it with its own
/// seed.
#[derive(Default)]
pub(crate) struct DrillStart(OnceCell<Arc<Setup>>);

impl DrillStart {
    pub async fn get(&self, run: &RunContext<'_>, drill: &Drill) -> Result<&Arc<Setup>> {
        let make = || {
            let build = run.build.clone();
            let mut origin = Origin::of_drill(&build, drill, None);
            Arc::make_mut(&mut origin.layers).extend(run.extra_layer.clone());
            let drill_folder = run.folder.join(&drill.id);
            blocking(move || {
                report::write_layers(&origin.layers, &drill_folder)?;
                Setup::new(build, origin)
            })
        };
        self.0.get_or_try_init(make).await
    }
}
