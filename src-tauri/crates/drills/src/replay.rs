//! Plays a recording in a scratch world, which so holds the agent's work and no one else's.

use firedrill_model::{At, OperationRef, Result, source::Assertion};
use firedrill_world::{
    ActorHandle, Call, Entry, EntryKind, Options, Origin, Refused, Setup, Via, View, World,
    blocking,
};
use serde::Serialize;
use ts_rs::TS;

use crate::{
    AttemptResult, Proposals, Recording, Verdict,
    assertions::{self, Ledger},
    propose, verdict,
};

/// Whether a drill tells the recorded agent from one that does nothing.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DrillCheck {
    pub passes_with_agent: bool,
    pub fails_when_idle: bool,
    pub problems: Vec<String>,
}

impl Recording {
    pub async fn propose(&self) -> Result<Proposals> {
        let (mut proposals, divergence) = self.replay(&self.requests, propose::describe).await?;
        proposals
            .notes
            .splice(..0, self.notes.iter().cloned().chain(divergence));
        Ok(Proposals {
            actor_id: self.actor_id.clone(),
            target_id: self.target_id.clone(),
            calls: self.calls(),
            ..proposals
        })
    }

    pub async fn check(&self, assertions: &[Assertion]) -> Result<DrillCheck> {
        let judge = |assertions: Vec<Assertion>| move |view: &View<'_>| judge(view, &assertions);
        let ((with_agent, result), divergence) = self
            .replay(&self.requests, judge(assertions.to_vec()))
            .await?;
        let ((when_idle, _), _) = self.replay(&[], judge(assertions.to_vec())).await?;
        let passes_with_agent = with_agent == Verdict::Passed && divergence.is_none();
        let mut problems = Vec::from_iter(divergence);
        problems.extend(
            result
                .failures()
                .iter()
                .map(|why| format!("The same calls would not pass. {why}")),
        );
        if when_idle != Verdict::Failed {
            problems.push(
                "An agent that does nothing would pass. Add an assertion about what it must do."
                    .into(),
            );
        }
        Ok(DrillCheck {
            passes_with_agent,
            fails_when_idle: when_idle == Verdict::Failed,
            problems,
        })
    }

    /// What `read` finds after `requests`, and a sentence if one of them ended otherwise than it had.
    async fn replay<T: Send + 'static>(
        &self,
        requests: &[Entry],
        read: impl FnOnce(&View<'_>) -> Result<T> + Send + 'static,
    ) -> Result<(T, Option<String>)> {
        let (build, old) = (&self.setup.build, &self.setup.origin);
        let scenario = old.scenario.clone().filter(|_| self.start.is_none());
        let origin = Origin {
            layers: Vec::from_iter(self.start.clone()),
            ..Origin::new(build, scenario, Some(old.seed))
        };
        let setup = Setup::new(build.clone(), origin)?;
        let folder = tempfile::tempdir().at("write in", &std::env::temp_dir())?;
        let file = folder.path().join(crate::report::WORLD_FILE);
        let world = blocking(move || World::open(&file, setup, &Options::default())).await?;
        let played = async {
            let (handle, mut divergence) = (world.actor(Some(&self.actor_id), Via::Script)?, None);
            for entry in requests {
                if !repeat(&handle.via(entry.via), entry).await && divergence.is_none() {
                    divergence = Some(format!(
                        "The call at entry {} ends differently in a fresh world: it needs something that was done \
                         after the agent began. Reset, prepare the world first, and run the agent again.",
                        entry.seq
                    ));
                }
            }
            Ok((world.read(read).await?, divergence))
        };
        let played = played.await;
        world.close().await.and(played)
    }
}

/// Whether the caller gets the kind of answer that it got the first time.
async fn repeat(handle: &ActorHandle, entry: &Entry) -> bool {
    let (detail, package_id) = (
        entry.detail.clone().unwrap_or_default(),
        entry.package_id.clone(),
    );
    if entry.kind == EntryKind::Refused {
        let refused = Refused {
            subject: entry.operation_id.clone(),
            status: entry.status,
            code: entry.error_code.clone().unwrap_or_default(),
            message: detail.message.unwrap_or_default(),
            suggestion: None,
            package_id,
            client: None,
            exchange: detail.exchange,
            stack: None,
        };
        handle.refuse(refused).await;
        return true;
    }
    let operation = OperationRef::new(package_id.unwrap_or_default(), &entry.operation_id);
    let call = Call::new(
        operation,
        detail.arguments.unwrap_or_default(),
        detail.idempotency_key,
    );
    let code_then = detail
        .lost_reply
        .map(|error| error.code)
        .or(entry.error_code.clone());
    handle.call(call).await.result.outcome.error_code() == code_then.as_deref()
}

fn judge(view: &View<'_>, assertions: &[Assertion]) -> Result<(Verdict, AttemptResult)> {
    let (mut ledger, mut result) = (Ledger::default(), AttemptResult::default());
    ledger.catch_up(view)?;
    for assertion in assertions {
        result
            .assertion_results
            .push(assertions::judge(assertion, view, &ledger)?);
    }
    Ok((
        verdict::decide(
            &mut result,
            &ledger.entries,
            assertions,
            view.dropped_refusals(),
        ),
        result,
    ))
}
