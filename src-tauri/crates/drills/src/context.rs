//! What trials, attempts and targets know of the run that they belong to.

use std::{path::PathBuf, sync::Arc};

use firedrill_model::{
    Build, Seed,
    source::{Drill, Layer},
};
use tokio_util::sync::CancellationToken;

use crate::{agent::Agent, options::RunOptions, results::Progress};

#[derive(Clone, Default)]
pub struct Hooks {
    pub cancel: CancellationToken,
    pub progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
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
}

/// Which attempt of a run this is.
#[derive(Clone, Copy)]
pub(crate) struct AttemptSpec<'a> {
    pub drill: &'a Drill,
    pub trial: u32,
    pub attempt: u32,
    pub seed: Seed,
    /// The command that plays the trial again.
    pub reproduce: &'a str,
}
