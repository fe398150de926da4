//! Plays a recording in a scratch world, which so holds the agent's work and no one else's.

use std::sync::Arc;

use firedrill_model::{Result, source::Assertion};
use firedrill_world::{
    ActorHandle, Call, Entry, EntryKind, Options, Origin, Refused, Setup, Via, View, World,
    blocking,
};
use serde::Serialize;
use ts_rs::TS;

use crate::{
    assertions::{self, Ledger},
    propose::{self, Proposals},
    recording::Recording,
    refusals::{is_made_call, operation_of},
    results::{AttemptResult, Verdict},
    verdict,
};

/// Whether a drill tells the recorded agent from one that does nothing.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DrillCheck {
    pub passes_with_agent: bool,
    pub fails_when_idle: bool,
    pub problems: Vec<String>,
}

struct Replayed<T> {
    /// What was read from the world afterwards.
    found: T,
    /// A sentence, if a request ended otherwise than it had.
    divergence: Option<String>,
}

struct Judged {
    verdict: Verdict,
    failures: Vec<String>,
}

impl Recording {
    pub async fn propose(&self) -> Result<Proposals> {
        let replayed = self.replay(&self.requests, propose::describe).await?;
        let mut proposals = replayed.found;
        let mut notes = self.notes.clone();
        notes.extend(replayed.divergence);
        notes.append(&mut proposals.notes);
        Ok(Proposals {
            actor_id: self.actor_id.clone(),
            target_id: self.target_id.clone(),
            calls: self.calls(),
            notes,
            ..proposals
        })
    }

    pub async fn check(&self, assertions: &[Assertion]) -> Result<DrillCheck> {
        let with_agent = self.replay_and_judge(&self.requests, assertions).await?;
        let when_idle = self.replay_and_judge(&[], assertions).await?;
        let passes_with_agent =
            with_agent.found.verdict == Verdict::Passed && with_agent.divergence.is_none();
        let fails_when_idle = when_idle.found.verdict == Verdict::Failed;

        let mut problems = Vec::new();
        if let Some(divergence) = with_agent.divergence {
            problems.push(divergence);
        }
        for why in with_agent.found.failures {
            problems.push(format!("The same calls would not pass. {why}"));
        }
        if !fails_when_idle {
            problems.push(
                "An agent that does nothing would pass. Add an assertion about what it must do."
                    .into(),
            );
        }
        Ok(DrillCheck {
            passes_with_agent,
            fails_when_idle,
            problems,
        })
    }

    async fn replay_and_judge(
        &self,
        requests: &[Entry],
        assertions: &[Assertion],
    ) -> Result<Replayed<Judged>> {
        let assertions = assertions.to_vec();
        self.replay(requests, move |view| judge(view, &assertions))
            .await
    }

    /// Repeats `requests` in a scratch world, and then lets `read` look at it.
    async fn replay<T: Send + 'static>(
        &self,
        requests: &[Entry],
        read: impl FnOnce(&View<'_>) -> Result<T> + Send + 'static,
    ) -> Result<Replayed<T>> {
        let world = self.open_scratch_world().await?;
        let replaying = async {
            let divergence = self.repeat_all(&world, requests).await?;
            let found = world.read(read).await?;
            Ok(Replayed { found, divergence })
        };
        let replayed = replaying.await;
        world.close().await?;
        replayed
    }

    async fn open_scratch_world(&self) -> Result<World> {
        let build = &self.setup.build;
        let recorded = &self.setup.origin;
        let origin = match &self.start {
            Some(start) => Origin {
                layers: Arc::new(vec![start.clone()]),
                ..Origin::new(build, None, Some(recorded.seed))
            },
            None => Origin::new(build, recorded.scenario.clone(), Some(recorded.seed)),
        };
        let build = build.clone();
        World::start(
            blocking(|| Setup::new(build, origin)).await?,
            Options::default(),
        )
    }

    /// Gives a sentence about the first request that ends otherwise than it had.
    async fn repeat_all(&self, world: &World, requests: &[Entry]) -> Result<Option<String>> {
        let agent = world.actor(Some(&self.actor_id), Via::Script)?;
        let mut divergence = None;
        for entry in requests {
            let handle = agent.via(entry.via);
            if entry.kind == EntryKind::Refused {
                repeat_refusal(&handle, entry).await;
                continue;
            }
            if !is_made_call(entry) {
                continue;
            }
            let ends_the_same = repeat_call(&handle, entry).await;
            if !ends_the_same && divergence.is_none() {
                divergence = Some(format!(
                    "The call at entry {} ends differently in a fresh world: it needs something \
                     that was done after the agent began. Reset, prepare the world first, and run \
                     the agent again.",
                    entry.seq
                ));
            }
        }
        world.land_late_calls().await?;
        Ok(divergence)
    }
}

async fn repeat_refusal(handle: &ActorHandle, entry: &Entry) {
    let detail = entry.detail.clone().unwrap_or_default();
    let refused = Refused {
        subject: entry.operation_id.clone(),
        status: entry.status,
        code: entry.error_code.clone().unwrap_or_default(),
        message: detail.message.unwrap_or_default(),
        suggestion: None,
        package_id: entry.package_id.clone(),
        client: None,
        arguments: None,
        exchange: detail.exchange,
        stack: None,
    };
    handle.refuse(refused).await;
}

/// Whether the caller gets the kind of answer that it got the first time.
async fn repeat_call(handle: &ActorHandle, entry: &Entry) -> bool {
    let detail = entry.detail.clone().unwrap_or_default();
    let recorded_code = match detail.lost_reply {
        Some(error) => Some(error.code),
        None => entry.error_code.clone(),
    };
    let arguments = detail.arguments.unwrap_or_default();
    let call = Call::new(operation_of(entry), arguments, detail.idempotency_key);
    let outcome = handle.call(call).await.result.outcome;
    outcome.error_code() == recorded_code.as_deref()
}

fn judge(view: &View<'_>, assertions: &[Assertion]) -> Result<Judged> {
    let mut ledger = Ledger::default();
    let mut result = AttemptResult {
        assertion_results: assertions::judge_all(assertions, view, &[], &mut ledger)?,
        ..AttemptResult::default()
    };
    let dropped_refusals = view.dropped_refusals();
    let verdict = verdict::decide(&mut result, &ledger.entries, assertions, dropped_refusals);
    Ok(Judged {
        verdict,
        failures: result.failures(),
    })
}
