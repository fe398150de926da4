//! Loads a build's behavior once, before any world runs it.

use std::sync::{Arc, Mutex};

use firedrill_behavior::{Ambient, Host, HostPool, Period, TimeLimit};
use firedrill_model::{Build, Code, Diagnostic, Error, Result, Tool, lock};
use tokio::sync::oneshot;

use crate::engine::workers::{self, AfterTurn, Task};

/// Loads each Tool's behavior, or only one's, and says where it departs from its manifest.
pub async fn verify_behavior(build: &Arc<Build>, only: Option<&str>) -> Result<()> {
    workers::start()?;
    workers::check_behavior_may_start()?;
    let (sender, receiver) = oneshot::channel();
    workers::schedule(Arc::new(Verification {
        build: build.clone(),
        only: only.map(String::from),
        loading: Mutex::default(),
        reply: Mutex::new(Some(sender)),
    }));
    let failed = |_| {
        Error::new(
            Code::Internal,
            "Firedrill itself failed while it loaded behavior.",
        )
    };
    let problems = receiver.await.map_err(failed)??;
    if problems.is_empty() {
        Ok(())
    } else {
        Err(Error::project(problems))
    }
}

type Verdict = Result<Vec<Diagnostic>>;

struct Verification {
    build: Arc<Build>,
    only: Option<String>,
    /// The id of the Tool that is being loaded.
    loading: Mutex<String>,
    reply: Mutex<Option<oneshot::Sender<Verdict>>>,
}

impl Verification {
    fn verify_all(&self, time_limit: &Arc<TimeLimit>) -> Verdict {
        let is_chosen = |tool: &&Tool| {
            !tool.behavior.modules.is_empty() && self.only.as_ref().is_none_or(|id| tool.id() == id)
        };
        // What is loaded into a shared runtime need not be loaded again for the first call.
        let shared_hosts = HostPool::of(&self.build);
        let mut own_host = None;
        let mut problems = Vec::new();
        for tool in self.build.tools.iter().filter(is_chosen) {
            *lock(&self.loading) = tool.id().into();
            let mut ambient = Ambient::new(time_limit.clone());
            ambient.now_us = self.build.world.layer.virtual_time_us.unwrap_or(0);
            time_limit.begin();
            if tool.manifest.keeps_module_state == Some(false) {
                problems.extend(shared_hosts.with_host(|host| host.verify(tool, &mut ambient))?);
                continue;
            }
            let host = match &own_host {
                Some(host) => host,
                None => own_host.insert(Host::new(self.build.clone())?),
            };
            problems.extend(host.verify(tool, &mut ambient));
        }
        Ok(problems)
    }

    fn answer(&self, verdict: Verdict) {
        if let Some(reply) = lock(&self.reply).take()
            && reply.send(verdict).is_err()
        {
            tracing::debug!("No one waits for the behavior to be verified any more.");
        }
    }
}

impl Task for Verification {
    fn take_turn(self: Arc<Self>, time_limit: &Arc<TimeLimit>) -> AfterTurn {
        // After a panic the reply is dropped unsent, which its receiver reports.
        if let Ok(verdict) =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.verify_all(time_limit)))
        {
            self.answer(verdict);
        }
        AfterTurn::Rest
    }

    fn abandon_turn(self: Arc<Self>, _: &TimeLimit, _: Period) -> bool {
        let message = format!(
            "The behavior of `{}` did not load within 5 seconds.",
            lock(&self.loading)
        );
        self.answer(Err(Error::new(Code::ProjectInvalid, message)));
        true
    }
}
