//! What a run would play, for a caller that splits it over machines.

use std::collections::BTreeSet;

use firedrill_model::{Build, Result, json};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::{results::SkippedDrill, select::Selection};

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RunPlan {
    pub build_hash: String,
    pub trials: usize,
    pub drills: Vec<PlannedDrill>,
    /// Those that would be started, other parties too, as the build has them.
    #[ts(type = "Array<Record<string, unknown>>")]
    pub targets: Vec<Value>,
    pub skipped: Vec<SkippedDrill>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PlannedDrill {
    pub drill_id: String,
    pub target_id: String,
    pub trials: usize,
}

impl RunPlan {
    pub(crate) fn of(build: &Build, selection: Selection<'_>) -> Result<Self> {
        let mut drills = Vec::new();
        let mut target_ids = BTreeSet::new();
        for selected in &selection.drills {
            target_ids.insert(selected.target.id.clone());
            for interaction in selected.drill.plan().interactions {
                target_ids.extend(interaction.conversation.and_then(|own| own.target_id));
            }
            drills.push(PlannedDrill {
                drill_id: selected.drill.id.clone(),
                target_id: selected.target.id.clone(),
                trials: selected.trials.len(),
            });
        }
        let mut targets = Vec::new();
        for id in &target_ids {
            targets.push(json::value(build.target(id)?));
        }
        Ok(Self {
            build_hash: build.hash.clone(),
            trials: drills.iter().map(|drill| drill.trials).sum(),
            drills,
            targets,
            skipped: selection.skipped,
        })
    }
}
