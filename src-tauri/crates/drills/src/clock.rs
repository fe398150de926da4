//! Advancing time, which takes turns with sending callbacks.

use std::time::Duration;

use firedrill_listeners::CallbackSender;
use firedrill_model::{Outcome, Result};
use firedrill_world::{Receivers, Step, World};

pub struct Advance<'a> {
    world: &'a World,
    callback_sender: &'a CallbackSender,
    /// Those for whose callbacks the clock stops.
    pub receivers: Receivers,
    /// A receiver that takes longer over one request is left to catch up by itself.
    max_wait: Option<Duration>,
    moves_made: u64,
}

impl<'a> Advance<'a> {
    /// It ends with an error if the world is reset from now on.
    pub fn begin(
        world: &'a World,
        callback_sender: &'a CallbackSender,
        max_wait: Option<Duration>,
    ) -> Self {
        let moves_made = world.moves_made();
        Self {
            world,
            callback_sender,
            receivers: callback_sender.served.clone(),
            max_wait,
            moves_made,
        }
    }

    pub async fn wait_for_callbacks(&mut self) -> Result<()> {
        self.receivers = self
            .callback_sender
            .catch_up(&self.receivers, self.max_wait)
            .await?;
        Ok(())
    }

    /// Goes on until one scheduled event has fired, and gives its outcome; or until `to_us`, and
    /// gives `None`.
    pub async fn next_event(&mut self, to_us: u64) -> Result<Option<Outcome>> {
        self.wait_for_callbacks().await?;
        loop {
            let receivers = self.receivers.clone();
            let step = self.world.step(to_us, receivers, self.moves_made).await?;
            match step {
                Step::CallbackDue => self.wait_for_callbacks().await?,
                Step::Fired(outcome) => {
                    self.wait_for_callbacks().await?;
                    return Ok(Some(outcome));
                }
                Step::Idle => return Ok(None),
            }
        }
    }
}
