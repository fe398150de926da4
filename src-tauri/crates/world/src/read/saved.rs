//! A world at one moment, as a layer over the world's own file.

use std::collections::BTreeMap;

use firedrill_model::{
    FaultRef, Result, json,
    source::{InitialEvent, Layer, StateAction, StateChange, merged},
};

use super::view::View;
use crate::{entry::RowChange, own_rows::Scheduled, spaces, stored_json};

impl View<'_> {
    /// A world that starts from this layer goes on as this one would, but has no journal, receipts,
    /// queued callbacks or late calls.
    pub fn as_layer(&self, as_of: Option<u64>) -> Result<Layer> {
        let origin = &self.setup.origin;
        let own = &self.setup.build.world.layer;
        let mut upper = origin.all_layers(&self.setup.build)?;
        if !origin.stands_alone {
            upper.remove(0);
        }

        let conditions = self.conditions(as_of)?;
        let added = Layer {
            rules: self.moment(as_of)?.added_rules()?,
            ..Layer::default()
        };
        let mut layer = Layer {
            virtual_time_us: Some(conditions.now_us),
            actors: merged(&upper, |layer| &layer.actors, |actor| &actor.id)
                .into_iter()
                .cloned()
                .collect(),
            state: self.rows_over_world(&upper, as_of)?,
            faults: without(&conditions.faults, &own.faults),
            inactive_faults: without(&own.faults, &conditions.faults),
            rules: merged(
                &[&upper[..], &[&added]].concat(),
                |layer| layer.all_rules(),
                |rule| &rule.id,
            )
            .into_iter()
            .cloned()
            .collect(),
            ..Layer::default()
        };
        if conditions.used != own.used.clone().unwrap_or_default() {
            layer.used = Some(conditions.used);
        }

        let mut events = Vec::new();
        for row in self.moment(as_of)?.rows.space(spaces::EVENTS).rows() {
            let Scheduled {
                event,
                payload,
                due_us,
                actor_id,
            } = stored_json::parse(row.value)?;
            // One that is overdue fires at the next advance, as it would have here.
            events.push(InitialEvent {
                event,
                payload,
                at_us: due_us.max(conditions.now_us),
                actor_id,
            });
        }
        if !json::same(&json::value(&events), &json::value(&own.initial_events)) {
            layer.initial_events = events;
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

        let mut last_changes = BTreeMap::new();
        for change in changes {
            let row = [&change.package_id, &change.namespace, &change.row_id].map(String::clone);
            last_changes.insert(row, change);
        }
        Ok(last_changes.into_values().collect())
    }
}

fn without(faults: &[FaultRef], others: &[FaultRef]) -> Vec<FaultRef> {
    faults
        .iter()
        .filter(|fault| !others.contains(fault))
        .cloned()
        .collect()
}
