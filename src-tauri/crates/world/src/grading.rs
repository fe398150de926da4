//! Runs a drill's grader function on a worker, under the same limits as behavior.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Mutex},
};

use firedrill_behavior::{Ambient, GraderCall, Host, Period, Thrown, TimeLimit};
use firedrill_model::{Code, ConsoleLine, Error, Result, json, lock};
use serde_json::Value;
use tokio::sync::oneshot;

use crate::{
    engine::workers::{self, AfterTurn, Task},
    read::{ReadCache, View},
    world_state::WorldState,
};

pub struct Graded {
    /// What the function returned, or how it broke.
    pub result: Result<Value, Thrown>,
    pub console: Vec<ConsoleLine>,
}

pub(crate) async fn grade(state: Arc<WorldState>, call: GraderCall) -> Result<Graded> {
    workers::check_behavior_may_start()?;
    let (sender, receiver) = oneshot::channel();
    workers::schedule(Arc::new(Grading {
        state,
        call,
        reply: Mutex::new(Some(sender)),
    }));
    let failed = |_| {
        Error::new(
            Code::Internal,
            "Firedrill itself failed while it ran a grader.",
        )
    };
    receiver.await.map_err(failed)?
}

struct Grading {
    state: Arc<WorldState>,
    call: GraderCall,
    reply: Mutex<Option<oneshot::Sender<Result<Graded>>>>,
}

impl Grading {
    fn run(&self, time_limit: &Arc<TimeLimit>) -> Result<Graded> {
        let now = &self.state.now;
        let host = Host::new(now.setup.build.clone())?;
        let mut ambient = Ambient::new(time_limit.clone());
        ambient.now_us = now.counters.now_us;

        let state = self.state.clone();
        let read_rows = move |package_id: &str, namespace: &str| {
            let rows = View::new(&state, &ReadCache::default()).all_rows(package_id, namespace);
            rows.map(|rows| json::text(&rows))
                .map_err(|error| error.message)
        };
        time_limit.begin();
        let result = host.grade(&self.call, read_rows, &mut ambient);
        time_limit.end();
        Ok(Graded {
            result,
            console: ambient.console,
        })
    }

    fn answer(&self, graded: Result<Graded>) {
        if let Some(reply) = lock(&self.reply).take()
            && reply.send(graded).is_err()
        {
            tracing::debug!("No one waits for the grade any more.");
        }
    }
}

impl Task for Grading {
    fn take_turn(self: Arc<Self>, time_limit: &Arc<TimeLimit>) -> AfterTurn {
        // After a panic the reply is dropped unsent, which its receiver reports.
        if let Ok(graded) = catch_unwind(AssertUnwindSafe(|| self.run(time_limit))) {
            self.answer(graded);
        }
        AfterTurn::Rest
    }

    fn abandon_turn(self: Arc<Self>, _: &TimeLimit, _: Period) -> bool {
        let stack = String::new();
        self.answer(Ok(Graded {
            result: Err(Thrown::TimedOut { stack }),
            console: Vec::new(),
        }));
        true
    }
}
