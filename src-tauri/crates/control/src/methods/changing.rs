//! The operator's changes to rows, faults, rules and the clock.

use std::time::Duration;

use firedrill_drills::clock::Advance;
use firedrill_model::{Error, FaultRef, Result, source::Rule};
use firedrill_world::{RowEdit, blocking};

use crate::{
    api::{AddRuleParams, AdvanceParams, FaultParams, PutParams, RemoveRuleParams, WorldStatus},
    control::Control,
};

/// An event may schedule itself for ever.
const MAX_EVENTS_IN_ONE_ADVANCE: usize = 100_000;
/// How long an advance waits for one request to a receiver. A slower one gets its callbacks
/// afterwards.
const MAX_WAIT_FOR_RECEIVER: Duration = Duration::from_secs(1);

impl Control {
    pub async fn fault_set(&self, world: &str, params: FaultParams) -> Result<WorldStatus> {
        let open = self.opened(world)?;
        open.world
            .set_fault(
                FaultRef::new(params.package_id, params.fault_id),
                params.active,
            )
            .await?;
        Ok(open.status())
    }

    /// It replaces any rule with its id.
    pub async fn rule_add(&self, world: &str, params: AddRuleParams) -> Result<WorldStatus> {
        let open = self.opened(world)?;
        let mut rule = params.rule;
        let is_unnamed = rule.is_object() && rule["id"].is_null();
        if is_unnamed {
            rule["id"] = "unnamed".into();
        }
        let build = open.world.setup().build.clone();
        let rule = blocking(move || firedrill_compiler::read_rule(&build, rule)).await?;
        let rule = if is_unnamed {
            Rule {
                id: String::new(),
                ..rule
            }
        } else {
            rule
        };
        open.world.add_rule(rule).await?;
        Ok(open.status())
    }

    pub async fn rule_remove(&self, world: &str, params: RemoveRuleParams) -> Result<WorldStatus> {
        let open = self.opened(world)?;
        open.world.remove_rule(params.id).await?;
        Ok(open.status())
    }

    /// Writes a row, checked against its schema and journalled as the operator's.
    pub async fn state_put(&self, world: &str, params: PutParams) -> Result<WorldStatus> {
        let open = self.opened(world)?;
        let PutParams {
            package_id,
            namespace,
            row_id,
            value,
            expected,
        } = params;
        let value = (!value.is_null()).then_some(value);
        open.world
            .put_row(RowEdit {
                package_id,
                namespace,
                row_id,
                value,
                expected,
            })
            .await?;
        Ok(open.status())
    }

    /// Fires each event and attempts each callback that falls due on the way. A reset ends it.
    pub async fn clock_advance(&self, world: &str, params: AdvanceParams) -> Result<WorldStatus> {
        let open = self.opened(world)?;
        let mut advance = Advance::begin(
            &open.world,
            &open.callback_sender,
            Some(MAX_WAIT_FOR_RECEIVER),
        );
        let _one_at_a_time = open.clock.lock().await;
        open.world.land_late_calls().await?;
        advance.wait_for_callbacks().await?;

        let now_us = open.world.status().now_us;
        let to_us = match (params.to_us, params.by_us) {
            (Some(_), Some(_)) => return Err(Error::invalid("Give `toUs` or `byUs`, not both.")),
            (Some(to_us), None) if to_us < now_us => {
                return Err(Error::invalid(format!(
                    "The clock cannot go back; it is at {now_us}."
                )));
            }
            (Some(to_us), None) => to_us,
            (None, Some(by_us)) => now_us.saturating_add(by_us),
            (None, None) => {
                let next_due = open.world.next_due(advance.receivers.clone()).await?;
                next_due.ok_or_else(|| Error::conflict("Nothing is pending."))?
            }
        };
        for _ in 0..MAX_EVENTS_IN_ONE_ADVANCE {
            if advance.next_event(to_us).await?.is_none() {
                return Ok(open.status());
            }
        }
        Err(Error::conflict(format!(
            "The clock stopped at {} after {MAX_EVENTS_IN_ONE_ADVANCE} events. Advance again to go on.",
            open.status().virtual_time_us
        )))
    }
}
