//! A job's view of its world, on the worker whose turn it is.

use std::{
    cell::RefCell,
    rc::Rc,
    sync::{Arc, Mutex},
};

use firedrill_behavior::{
    Ambient, Codec, Coded, Effects, Handler, Host, Runtime, Thrown, TimeLimit,
};
use firedrill_model::{Result, Tool, lock};
use firedrill_resources::{ResourceRuntime, remove_unshown};
use serde_json::Value;

use super::{
    slot::{Options, Signals, Slot, TimeoutEntry, closed},
    workers,
};
use crate::{draft::Draft, edits::Edits, moment::Moment, setup::Setup, store::Store};

pub struct JobContext<'a> {
    /// `None` once the world is closed.
    slot: &'a Mutex<Option<Slot>>,
    epoch: u64,
    signals: &'a Signals,
    pub options: &'a Options,
    pub time_limit: &'a Arc<TimeLimit>,
    ambient: RefCell<Ambient>,
}

impl<'a> JobContext<'a> {
    pub(super) fn new(
        slot: &'a Mutex<Option<Slot>>,
        signals: &'a Signals,
        options: &'a Options,
        time_limit: &'a Arc<TimeLimit>,
    ) -> Self {
        let epoch = lock(slot).as_ref().map_or(0, |slot| slot.epoch);
        Self {
            slot,
            epoch,
            signals,
            options,
            time_limit,
            ambient: RefCell::new(Ambient::new(time_limit.clone())),
        }
    }

    /// It fails if the world was closed, or this turn abandoned.
    pub(super) fn with_slot<T>(&self, work: impl FnOnce(&mut Slot) -> T) -> Result<T> {
        match lock(self.slot).as_mut() {
            Some(slot) if slot.epoch == self.epoch => Ok(work(slot)),
            _ => Err(closed()),
        }
    }

    /// Closing waits for `work`, so it runs no behavior and checks no schema.
    pub fn with_store<T>(&self, work: impl FnOnce(&mut Store) -> T) -> Result<T> {
        self.with_slot(|slot| work(&mut slot.store))
    }

    /// With what earlier jobs have not yet committed.
    pub fn now(&self) -> Result<Moment> {
        self.with_store(|store| store.state.now.clone())
    }

    pub fn edits(&self) -> Result<Edits> {
        self.with_store(|store| store.edits())
    }

    /// Commits and answers the earlier jobs of this turn, so that the journal can be read.
    pub fn commit(&self) -> Result<()> {
        self.with_slot(|slot| slot.commit_and_answer(self.signals))?
    }

    /// Ends the time limit, and journals the entry with what behavior has printed.
    pub fn record(&self, mut draft: Draft, edits: Edits) -> Result<u64> {
        let console = std::mem::take(&mut self.ambient.borrow_mut().console);
        draft.detail.console = (!console.is_empty()).then_some(console);
        self.with_slot(|slot| {
            self.time_limit.end();
            if let Some(job) = &mut slot.running {
                job.timeout_entry = None;
            }
            slot.store.record(draft, edits)
        })
    }

    /// Starts the time limit. If the job gets stuck, `entry` is journalled as having timed out.
    pub fn start_time_limit(&self, entry: TimeoutEntry) -> Result<()> {
        self.time_limit.begin();
        self.with_slot(|slot| {
            if let Some(job) = &mut slot.running {
                job.timeout_entry = Some(entry);
            }
        })
    }

    /// Starts the time limit afresh, and sets what `Date` and `Math.random` will say.
    pub fn begin_behavior(&self, now_us: u64, random_seed: u64) {
        self.time_limit.begin();
        let mut ambient = self.ambient.borrow_mut();
        ambient.now_us = now_us;
        ambient.random = random_seed;
    }

    /// [`Self::begin_behavior`] for what happens at `moment`.
    pub fn begin_behavior_at(&self, moment: &Moment) {
        let mut position = moment.counters.calls ^ moment.counters.now_us.rotate_left(32);
        let random_seed = moment.setup.origin.seed.0 ^ firedrill_behavior::split_mix(&mut position);
        self.begin_behavior(moment.counters.now_us, random_seed);
    }

    pub fn run_handler(
        &self,
        setup: &Setup,
        handler: &Handler<'_>,
        effects: Rc<dyn Effects>,
    ) -> Result<Result<Value, Thrown>> {
        let endpoint = handler
            .tool
            .api
            .as_ref()
            .and_then(|api| api.endpoints.get(handler.id));
        let is_built_in = endpoint.is_some_and(|endpoint| !endpoint.has_handler);
        self.with_runtime(setup, handler.tool, is_built_in, |runtime, ambient| {
            let mut value = runtime.run(handler, effects, ambient)?;
            if !is_built_in {
                remove_unshown(handler.tool, handler.id, &mut value);
            }
            Ok(value)
        })
    }

    pub fn run_codec(&self, tool: &Tool, codec: &Codec<'_>) -> Result<Result<Coded, Thrown>> {
        let now = self.now()?;
        self.begin_behavior_at(&now);
        // A listener may have found `tool` just before a reload.
        let tool = now.setup.build.tool(tool.id()).unwrap_or(tool);
        self.with_runtime(&now.setup, tool, tool.api.is_some(), |runtime, ambient| {
            runtime.codec(tool, codec, ambient)
        })
    }

    /// Module variables must never cross worlds, so only a Tool that keeps none shares a runtime.
    fn with_runtime<T>(
        &self,
        setup: &Setup,
        tool: &Tool,
        is_built_in: bool,
        work: impl FnOnce(&dyn Runtime, &mut Ambient) -> T,
    ) -> Result<T> {
        workers::check_behavior_may_start()?;
        let ambient = &mut self.ambient.borrow_mut();
        if is_built_in {
            return Ok(work(&ResourceRuntime, ambient));
        }
        if tool.manifest.keeps_module_state == Some(false) {
            return setup.hosts().with_host(|host| work(host, ambient));
        }
        let host = match self.with_slot(|slot| slot.own_host.take())? {
            Some(host) if host.is_for(&setup.build) => host,
            _ => Host::new(setup.build.clone())?,
        };
        let result = work(&host, ambient);
        if !host.is_spoiled() {
            self.with_slot(|slot| slot.own_host = Some(host))?;
        }
        Ok(result)
    }

    pub fn clear_module_variables(&self) -> Result<()> {
        let host = self.with_slot(|slot| slot.own_host.take())?;
        drop(host);
        Ok(())
    }

    /// What a job printed and did not journal is not the next one's.
    pub(super) fn clear_console(&self) {
        self.ambient.borrow_mut().console.clear();
    }
}
