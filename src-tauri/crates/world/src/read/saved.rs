//! A world at one moment, as a layer over the world's own file.

use std::collections::BTreeMap;

use firedrill_model::{
    Result, json,
    source::{InitialEvent, Layer, StateAction, StateChange, merged},
};

use super::View;
use crate::{RowChange, Scheduled};

impl View<'_> {
    /// A world that starts from this layer goes on as this one would, but has no journal, receipts or queued callbacks.
    pub fn as_layer(&self, as_of: Option<u64>) -> Result<Layer> {
        let (origin, own) = (&self.setup.origin, &self.setup.build.world.layer);
        let scenario = origin
            .scenario
            .as_deref()
            .map(|id| self.setup.build.scenario(id))
            .transpose()?;
        let upper: Vec<&Layer> = scenario
            .map(|scenario| &scenario.layer)
            .into_iter()
            .chain(&origin.layers)
            .collect();
        let conditions = self.conditions(as_of)?;
        let mut layer = Layer {
            virtual_time_us: Some(conditions.now_us),
            actors: merged(&upper, |layer| &layer.actors, |actor| &actor.id)
                .into_iter()
                .cloned()
                .collect(),
            state: self.rows_over_world(&upper, as_of)?,
            faults: conditions
                .faults
                .iter()
                .filter(|fault| !own.faults.contains(fault))
                .cloned()
                .collect(),
            inactive_faults: own
                .faults
                .iter()
                .filter(|fault| !conditions.faults.contains(fault))
                .cloned()
                .collect(),
            tool_overrides: merged(&upper, |layer| &layer.tool_overrides, |rule| &rule.id)
                .into_iter()
                .cloned()
                .collect(),
            used: Some(conditions.used)
                .filter(|used| *used != own.used.clone().unwrap_or_default()),
            ..Layer::default()
        };
        let pending = self.scheduled_events(as_of)?.into_iter().map(
            |Scheduled {
                 event,
                 payload,
                 due_us,
                 actor_id,
             }| {
                // One that is overdue fires at the next advance, as it would have here.
                InitialEvent {
                    event,
                    payload,
                    at_us: due_us.max(conditions.now_us),
                    actor_id,
                }
            },
        );
        layer.initial_events = pending.collect();
        if json::same(
            &json::value(&layer.initial_events),
            &json::value(&own.initial_events),
        ) {
            layer.initial_events.clear();
        } else {
            layer.replaces_initial_events = !own.initial_events.is_empty();
        }
        Ok(layer)
    }

    /// One change for each row that is not as the world's own file has it.
    fn rows_over_world(&self, upper: &[&Layer], as_of: Option<u64>) -> Result<Vec<StateChange>> {
        let mut changes = Vec::new();
        if self.setup.origin.stands_alone {
            let own = self.setup.build.world.layer.state.iter();
            changes.extend(own.map(|row| StateChange {
                action: StateAction::Delete,
                value: None,
                ..row.clone()
            }));
        }
        changes.extend(upper.iter().flat_map(|layer| layer.state.clone()));
        for RowChange {
            package_id,
            namespace,
            row_id,
            after,
            ..
        } in self.all_changes(as_of)?
        {
            let action = if after.is_some() {
                StateAction::Upsert
            } else {
                StateAction::Delete
            };
            let value = after.and_then(|value| serde_json::from_value(value).ok());
            changes.push(StateChange {
                action,
                package_id,
                namespace,
                row_id,
                value,
            });
        }
        let key = |change: &StateChange| {
            (
                change.package_id.clone(),
                change.namespace.clone(),
                change.row_id.clone(),
            )
        };
        let last_changes: BTreeMap<_, _> = changes
            .into_iter()
            .map(|change| (key(&change), change))
            .collect();
        Ok(last_changes.into_values().collect())
    }
}
