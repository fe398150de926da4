//! What only the operator may do to a world.

use std::time::Duration;

use firedrill_drills::clock::Advance;
use firedrill_model::{Error, FaultRef, Result};
use firedrill_world::{RowEdit, World};

use crate::{
    Control,
    api::{
        AdvanceParams, Empty, FaultParams, PutParams, ResetParams, ScenarioParams, SeqParams,
        WorldInfo, WorldStatus,
    },
};

/// An event may schedule itself for ever.
const MAX_EVENTS_IN_ONE_ADVANCE: usize = 100_000;
/// How long an advance waits for one request to a receiver. A slower one gets its callbacks afterwards.
const RECEIVER_PATIENCE: Duration = Duration::from_secs(1);

impl Control {
    async fn change<F: Future<Output = Result<()>>>(
        &self,
        world: &str,
        change: impl FnOnce(World) -> F,
    ) -> Result<WorldStatus> {
        let open = self.opened(world)?;
        change(open.world.clone()).await.map(|()| open.status())
    }

    /// Restores the baseline, of the whole world or of some Tools. Listeners keep working.
    pub async fn world_reset(&self, world: &str, params: ResetParams) -> Result<WorldStatus> {
        match params.packages {
            None => self.change(world, async |world| world.reset().await).await,
            Some(packages) if packages.is_empty() => Err(Error::invalid(
                "`packages` names no Tool. Leave it out to reset everything.",
            )),
            Some(packages) => {
                self.change(world, async |world| world.reset_tools(packages).await)
                    .await
            }
        }
    }

    /// Goes back to just before the last full reset. What happened since is dropped.
    pub async fn world_undo_reset(&self, world: &str, _: Empty) -> Result<WorldStatus> {
        self.change(world, async |world| world.undo_reset().await)
            .await
    }

    /// Goes back to just after the entry `seq`; 0 is the start. Later entries are dropped for good.
    pub async fn world_rewind(&self, world: &str, params: SeqParams) -> Result<WorldStatus> {
        self.change(world, async |world| world.rewind(params.seq).await)
            .await
    }

    /// Starts again from another scenario, or from none. Listeners keep working.
    pub async fn world_switch_scenario(
        &self,
        world: &str,
        params: ScenarioParams,
    ) -> Result<WorldInfo> {
        let open = self.opened(world)?;
        open.world
            .switch_scenario(params.scenario)
            .await
            .map(|()| open.info())
    }

    pub async fn fault_set(&self, world: &str, params: FaultParams) -> Result<WorldStatus> {
        self.change(world, async |world| {
            world
                .set_fault(
                    FaultRef::new(params.package_id, params.fault_id),
                    params.active,
                )
                .await
        })
        .await
    }

    /// Writes a row, checked against its schema and journalled as the operator's.
    pub async fn state_put(&self, world: &str, params: PutParams) -> Result<WorldStatus> {
        let PutParams {
            package_id,
            namespace,
            row_id,
            value,
            expected,
        } = params;
        let edit = RowEdit {
            package_id,
            namespace,
            row_id,
            value: Some(value).filter(|value| !value.is_null()),
            expected,
        };
        self.change(world, async |world| world.put_row(edit).await)
            .await
    }

    /// Fires each event and attempts each callback that falls due on the way. A reset ends it.
    pub async fn clock_advance(&self, world: &str, params: AdvanceParams) -> Result<WorldStatus> {
        let open = self.opened(world)?;
        let mut advance =
            Advance::begin(&open.world, &open.callback_sender, Some(RECEIVER_PATIENCE));
        let _turn = open.clock.lock().await;
        advance.wait_for_callbacks().await?;
        let now_us = open.world.snapshot().now_us;
        let to_us = match (params.to_us, params.by_us) {
            (Some(_), Some(_)) => return Err(Error::invalid("Give `toUs` or `byUs`, not both.")),
            (Some(to_us), None) if to_us < now_us => {
                return Err(Error::invalid(format!(
                    "The clock cannot go back; it is at {now_us}."
                )));
            }
            (Some(to_us), None) => to_us,
            (None, Some(by_us)) => now_us.saturating_add(by_us),
            (None, None) => open
                .world
                .next_due(advance.receivers.clone())
                .await?
                .ok_or_else(|| Error::conflict("Nothing is pending."))?,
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
