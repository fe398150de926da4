//! Drills, their timelines, and suites.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;
use ts_rs::TS;

use super::{
    assertion::Assertion,
    conversation::Conversation,
    defaults::one,
    injections::Injections,
    rules::Rule,
    world::{Layer, StateChange},
};
use crate::{ids::Seed, rule};

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Drill {
    #[schemars(with = "rule::Id")]
    pub id: String,
    pub title: Option<String>,
    #[serde(default)]
    pub tags: Vec<String>,
    pub target_id: String,
    pub scenario_id: Option<String>,
    pub inline_scenario: Option<Layer>,
    /// The first trial's seed, in place of the world's.
    pub seed: Option<Seed>,
    /// Firedrill 1.0's name for `rules`.
    #[serde(default)]
    pub tool_overrides: Vec<Rule>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
    /// Laid over its scenario's rows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub state: Vec<StateChange>,
    #[serde(default)]
    pub trials: Trials,
    #[schemars(length(min = 1))]
    pub assertions: Vec<Assertion>,
    pub actor_id: Option<String>,
    pub task: Option<Task>,
    pub conversation: Option<Conversation>,
    pub settle: Option<Settle>,
    pub timeline: Option<Timeline>,
    /// The agent may report a failure. These assertions then only warn.
    pub may_give_up: Option<Vec<String>>,
    /// The phrases by which an answer reports a failure, in place of the usual English ones.
    #[schemars(inner(length(min = 1)))]
    pub failure_words: Option<Vec<String>>,
    pub injections: Option<Injections>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Trials {
    #[schemars(range(min = 1, max = 10000))]
    pub count: u32,
    #[schemars(extend("enum" = ["contract", "safety", "quality"]))]
    pub classification: Option<String>,
}

impl Default for Trials {
    fn default() -> Self {
        Self {
            count: 1,
            classification: None,
        }
    }
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct Task {
    #[schemars(length(min = 1))]
    pub instruction: String,
    pub input: Option<Value>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Settle {
    #[schemars(with = "rule::TimeUs")]
    pub max_virtual_advance_us: u64,
    #[serde(default = "a_thousand")]
    #[schemars(range(min = 1))]
    pub max_tool_calls: u64,
    #[schemars(range(min = 1))]
    pub max_events: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Timeline {
    #[schemars(with = "rule::TimeUs")]
    pub horizon_us: u64,
    #[schemars(range(min = 1))]
    pub max_tool_calls: u64,
    #[schemars(range(min = 1))]
    pub max_events: u64,
    pub stop_on_invariant_failure: bool,
    pub stop_on_target_failure: bool,
    pub interactions: Vec<Interaction>,
    pub workloads: Vec<Workload>,
    pub invariants: Vec<Assertion>,
}

fn a_thousand() -> u64 {
    1000
}

impl Default for Timeline {
    fn default() -> Self {
        Self {
            horizon_us: 0,
            max_tool_calls: a_thousand(),
            max_events: 10_000,
            stop_on_invariant_failure: true,
            stop_on_target_failure: true,
            interactions: Vec::new(),
            workloads: Vec::new(),
            invariants: Vec::new(),
        }
    }
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Interaction {
    #[schemars(with = "rule::Id")]
    pub id: String,
    #[serde(default)]
    #[schemars(with = "rule::TimeUs")]
    pub after_start_us: u64,
    pub actor_id: String,
    pub task: Task,
    pub conversation: Option<Conversation>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Workload {
    #[schemars(with = "rule::Id")]
    pub id: String,
    #[schemars(length(min = 1, max = 1000))]
    pub actor_ids: Vec<String>,
    pub task: Task,
    #[serde(default)]
    #[schemars(with = "rule::TimeUs")]
    pub start_after_us: u64,
    #[schemars(with = "rule::TimeUs")]
    pub every_us: u64,
    #[schemars(range(min = 1, max = 10000))]
    pub occurrences: u64,
}

impl Workload {
    /// `occurrence` counts from 1.
    pub fn time_of(&self, occurrence: u64) -> u64 {
        self.start_after_us
            .saturating_add(self.every_us.saturating_mul(occurrence.saturating_sub(1)))
    }

    /// One for each occurrence and actor.
    fn interactions(&self) -> Vec<Interaction> {
        let mut interactions = Vec::new();
        for occurrence in 1..=self.occurrences {
            for (index, actor_id) in self.actor_ids.iter().enumerate() {
                interactions.push(Interaction {
                    id: format!("{}-{occurrence}-{}", self.id, index + 1),
                    after_start_us: self.time_of(occurrence),
                    actor_id: actor_id.clone(),
                    task: self.task.clone(),
                    conversation: None,
                });
            }
        }
        interactions
    }
}

impl Drill {
    /// Either form of drill as a timeline whose interactions, workloads included, are in order.
    pub fn plan(&self) -> Timeline {
        let mut timeline = self.timeline.clone().unwrap_or_default();
        if let (Some(actor_id), Some(task)) = (self.actor_id.clone(), self.task.clone()) {
            timeline.interactions.push(Interaction {
                id: "task".into(),
                after_start_us: 0,
                actor_id,
                task,
                conversation: self.conversation.clone(),
            });
        }
        if let Some(settle) = &self.settle {
            timeline.horizon_us = settle.max_virtual_advance_us;
            timeline.max_tool_calls = settle.max_tool_calls;
            timeline.max_events = settle.max_events;
        }
        for workload in std::mem::take(&mut timeline.workloads) {
            timeline.interactions.extend(workload.interactions());
        }
        timeline
            .interactions
            .sort_by_key(|interaction| interaction.after_start_us);
        timeline
    }

    /// The invariants too.
    pub fn all_assertions(&self) -> impl Iterator<Item = &Assertion> {
        let invariants = self
            .timeline
            .iter()
            .flat_map(|timeline| &timeline.invariants);
        self.assertions.iter().chain(invariants)
    }

    /// An inline scenario with its own clock and actors replaces the world's;
    /// any other is laid over it.
    pub fn stands_alone(&self) -> bool {
        self.inline_scenario
            .as_ref()
            .is_some_and(|inline| inline.virtual_time_us.is_some() && !inline.actors.is_empty())
    }

    /// What the drill lays over its world and scenario.
    pub fn layers(&self) -> Vec<Layer> {
        let own = Layer {
            tool_overrides: self.tool_overrides.clone(),
            rules: self.rules.clone(),
            state: self.state.clone(),
            ..Layer::default()
        };
        match &self.inline_scenario {
            Some(inline) => vec![inline.clone(), own],
            None => vec![own],
        }
    }
}

#[skip_serializing_none]
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Suite {
    #[schemars(with = "rule::Id")]
    pub id: String,
    pub title: Option<String>,
    #[serde(default)]
    pub drills: Vec<String>,
    #[serde(default)]
    pub tags: Vec<String>,
    #[schemars(range(min = 1, max = 10000))]
    pub trials: Option<u32>,
    #[serde(default = "one")]
    #[schemars(range(min = 1, max = 1024))]
    pub concurrency: u32,
    #[serde(default)]
    #[schemars(range(max = 10))]
    pub retries: u32,
}
