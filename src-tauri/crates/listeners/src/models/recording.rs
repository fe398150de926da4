//! What the recorded programs of one world share.

use std::sync::{Arc, Mutex};

use firedrill_model::{Environment, lock};
use firedrill_world::PartWriter;

use super::{replay::Replay, servers::stand_in_keys};

#[derive(Clone, Default)]
pub struct ModelRecording {
    pub(super) parts: Arc<Mutex<PartWriter>>,
    pub(super) replay: Option<Arc<Replay>>,
    /// Otherwise the user's words are taken from the requests.
    pub(super) is_narrated: bool,
}

impl ModelRecording {
    /// For a drill's attempt, which journals the user's words itself.
    pub fn of_attempt(replay: Option<Replay>) -> Self {
        Self {
            parts: Arc::default(),
            replay: replay.map(Arc::new),
            is_narrated: true,
        }
    }

    pub fn replay(&self) -> Option<&Replay> {
        self.replay.as_deref()
    }

    pub fn has_calls(&self) -> bool {
        !lock(&self.parts).is_empty()
    }

    /// Whether a request may go to the live model.
    pub fn reaches_model(&self) -> bool {
        self.replay().is_none_or(Replay::may_go_live)
    }

    /// The variables that take the place of the model's keys.
    pub(crate) fn keys(&self) -> Environment {
        if self.reaches_model() {
            Environment::new()
        } else {
            stand_in_keys()
        }
    }
}

impl PartialEq for ModelRecording {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.parts, &other.parts)
    }
}
