//! The parameters and results of the methods on gyms and episodes.

use std::{collections::BTreeMap, path::PathBuf};

use firedrill_drills::{
    SkippedDrill, Verdict,
    episode::{EpisodeInfo, GymDrill, TrajectoryStep},
};
use firedrill_listeners::{Binding, ToolFormat};
use firedrill_model::{CallError, Diagnostic, Seed};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{
    params::{NetworkParams, params},
    results::results,
};

/// Which of a served gym's episodes get a report.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum KeepPolicy {
    /// Those whose verdict is not `passed`.
    Failed,
    All,
}

params! {
    OpenGymParams {
        root: PathBuf,
        build_hash: Option<String>,
        suite: Option<String>,
        tags: Option<Vec<String>>,
        filter: Option<String>,
        /// One more is refused, with `episode.LIMIT_REACHED`. By default 20,000.
        max_live: Option<usize>,
        /// An episode that is not used for so long is closed. By default half an hour.
        idle_ms: Option<u64>,
        /// Sends `gym.changed`, and remembers the last episodes that were closed.
        watch: Option<bool>,
        /// Tells an inspector that the gym is not its to stop.
        from_command_line: Option<bool>,
    }
    GymParams { gym_id: String }
    ServeGymParams {
        gym_id: String,
        port: Option<u16>,
        network: Option<NetworkParams>,
        keep: Option<KeepPolicy>,
        /// Each episode's trajectory is added to this file.
        trajectories: Option<PathBuf>,
    }
    GymEpisodesParams {
        gym_id: String,
        /// By default 200.
        limit: Option<usize>,
        /// Lists only those that finished with the reward 0.
        unrewarded: Option<bool>,
        /// These are described too, and stay remembered.
        hold: Option<Vec<String>>,
    }
    StartEpisodeParams {
        gym_id: String,
        drill: String,
        /// In place of the drill's `scenarioId`.
        scenario: Option<String>,
        #[ts(optional, type = "string | number")]
        seed: Option<Seed>,
    }
    EpisodeParams { episode_id: String }
    EpisodeToolsParams { episode_id: String, format: Option<ToolFormat> }
    EpisodeCallParams {
        episode_id: String,
        name: String,
        /// An object, or its JSON as text.
        arguments: Option<Value>,
        idempotency_key: Option<String>,
    }
    AnswerParams {
        episode_id: String,
        answer: Option<Value>,
        /// Ends the episode too, whatever turns remain.
        finish: Option<bool>,
        /// They hold for all its later grades.
        weights: Option<BTreeMap<String, f64>>,
    }
    GradeParams {
        episode_id: String,
        /// What the agent would answer if it finished now.
        answer: Option<Value>,
        weights: Option<BTreeMap<String, f64>>,
    }
    KeepEpisodeParams {
        episode_id: String,
        answer: Option<Value>,
        report_dir: Option<PathBuf>,
        labels: Option<BTreeMap<String, String>>,
    }
    TrajectoryParams {
        episode_id: String,
        answer: Option<Value>,
        /// The steps are added to this file, as JSON Lines.
        path: Option<PathBuf>,
        /// Empties the file first.
        replace: Option<bool>,
    }
}

results! {
    GymInfo {
        gym_id: String,
        root: PathBuf,
        build_hash: String,
        drills: Vec<GymDrill>,
        /// Those that cannot be episodes.
        skipped: Vec<SkippedDrill>,
        max_live: usize,
        idle_ms: u64,
        /// Where it serves OpenEnv, if it does.
        url: Option<String>,
        needs_token: bool,
        from_command_line: bool,
        warnings: Vec<Diagnostic>,
    }
    Gyms { gyms: Vec<GymInfo> }
    GymEpisodes {
        live: usize,
        started: u64,
        finished: u64,
        rewarded: u64,
        drills: Vec<DrillTally>,
        /// The newest first.
        episodes: Vec<EpisodeSummary>,
        held: Vec<EpisodeSummary>,
    }
    DrillTally { drill_id: String, finished: u64, rewarded: u64 }
    EpisodeSummary {
        #[serde(flatten)]
        episode: EpisodeInfo,
        is_live: bool,
        calls: u64,
        last_seq: u64,
        started_ms: u64,
        /// These two are null until it is done.
        #[ts(type = "0 | 1 | null")]
        reward: Option<u8>,
        verdict: Option<Verdict>,
        /// That of its last kept report.
        run_id: Option<String>,
    }
    EpisodeTools { tools: Vec<Value> }
    ToolResult {
        is_error: bool,
        /// What to show the model.
        content: String,
        /// Null on a failure.
        value: Value,
        error: Option<Box<CallError>>,
    }
    /// `url` and `token` are for MCP, in the portable view.
    EpisodeAccess { url: String, token: String, binding: Binding }
    Trajectory { steps: Vec<TrajectoryStep> }
}
