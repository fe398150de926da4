//! What native functions see of the running call.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    sync::Arc,
};

use firedrill_model::ConsoleLine;

use crate::{time_limit::TimeLimit, world_access::Effects};

/// What behavior reaches without its context. The caller owns it, so that nothing of one world
/// stays in a runtime, and a call can pass through several runtimes.
pub struct Ambient {
    /// What `Date` says.
    pub now_us: u64,
    /// The stream behind `Math.random`.
    pub random: u64,
    pub console: Vec<ConsoleLine>,
    pub time_limit: Arc<TimeLimit>,
}

impl Ambient {
    pub fn new(time_limit: Arc<TimeLimit>) -> Self {
        Self {
            now_us: 0,
            random: 0,
            console: Vec::new(),
            time_limit,
        }
    }
}

#[derive(Default)]
pub(crate) struct CallState {
    pub effects: RefCell<Option<Rc<dyn Effects>>>,
    pub now_us: Cell<u64>,
    pub random: RefCell<u64>,
    pub console: RefCell<Vec<ConsoleLine>>,
    time_limit: RefCell<Arc<TimeLimit>>,
    was_interrupted: Cell<bool>,
}

impl CallState {
    pub fn enter(&self, ambient: &mut Ambient) {
        self.now_us.set(ambient.now_us);
        self.random.replace(ambient.random);
        self.console.replace(std::mem::take(&mut ambient.console));
        self.time_limit.replace(ambient.time_limit.clone());
        self.was_interrupted.set(false);
    }

    pub fn leave(&self, ambient: &mut Ambient) {
        self.effects.take();
        ambient.random = self.random.take();
        ambient.console = self.console.take();
    }

    /// QuickJS asks now and then.
    pub fn should_interrupt(&self) -> bool {
        self.was_interrupted
            .set(self.time_limit.borrow().is_stopped());
        self.was_interrupted.get()
    }

    pub fn was_interrupted(&self) -> bool {
        self.was_interrupted.get()
    }
}
