//! What all sessions of a server share: its gym, its tools' names, and what it records.

use std::{
    collections::{BTreeMap, HashMap},
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use firedrill_drills::{Verdict, episode::Ended};
use firedrill_model::{Result, Seed};
use serde_json::Value;

use super::actions;
use crate::{
    api::KeepPolicy,
    gym::{OpenGym, open_episode::InUse, trajectory_file},
};

pub(super) struct Environment {
    pub gym: Arc<OpenGym>,
    keep: Option<KeepPolicy>,
    trajectories: Option<PathBuf>,
    has_turns: bool,
    /// The portable name of each operation that is shown under another.
    renamed: HashMap<String, String>,
    /// How many resets have left the choice of a drill to the gym.
    choices: AtomicU64,
}

impl Environment {
    pub fn new(gym: Arc<OpenGym>, keep: Option<KeepPolicy>, trajectories: Option<PathBuf>) -> Self {
        let specs = gym.gym.toolbox().all().iter();
        let names = specs.map(|spec| (actions::shown_name(spec), spec.name.clone()));
        Self {
            renamed: names.filter(|(shown, own)| shown != own).collect(),
            has_turns: gym.gym.drills().iter().any(|drill| drill.has_turns),
            gym,
            keep,
            trajectories,
            choices: AtomicU64::new(0),
        }
    }

    /// Before a reset, no drill is known.
    pub fn all_tools(&self) -> Result<Vec<Value>> {
        Ok(actions::tool_list(
            &self.gym.gym.all_tools()?,
            self.has_turns,
        ))
    }

    /// It fails if no episode can start so.
    pub fn choose_drill<'a>(
        &'a self,
        named: Option<&'a str>,
        scenario: Option<&str>,
        seed: Option<Seed>,
    ) -> Result<&'a str> {
        let gym = &self.gym.gym;
        let id = match (named, seed) {
            (Some(id), _) => id,
            (None, Some(seed)) => gym.drill_id_at(seed.0),
            (None, None) => gym.drill_id_at(self.choices.fetch_add(1, Ordering::Relaxed)),
        };
        gym.check_names(id, scenario)?;
        Ok(id)
    }

    pub fn portable_name<'a>(&'a self, shown: &'a str) -> &'a str {
        self.renamed.get(shown).map_or(shown, String::as_str)
    }

    pub fn records(&self) -> bool {
        self.keep.is_some() || self.trajectories.is_some()
    }

    /// Writes whatever the server was asked to.
    pub async fn record(
        &self,
        open: &InUse,
        ended: &Ended<'_>,
        own_id: Option<&str>,
    ) -> Result<()> {
        if let Some(path) = &self.trajectories {
            let steps = ended.trajectory(own_id).await?;
            trajectory_file::write(path.clone(), &steps, false).await?;
        }
        let is_kept = match self.keep {
            Some(KeepPolicy::All) => true,
            Some(KeepPolicy::Failed) => ended.verdict() != Verdict::Passed,
            None => false,
        };
        if is_kept {
            let labels = BTreeMap::from_iter(own_id.map(|id| ("episode_id".into(), id.into())));
            Box::pin(self.gym.keep(open, ended, None, &labels)).await?;
        }
        Ok(())
    }
}
