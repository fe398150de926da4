//! A target with its credentials, which plays one turn after another.

use std::time::Duration;

use firedrill_listeners::Listening;
use firedrill_model::{
    Result,
    source::{CommandOutput, Target, TargetKind, Task},
};
use firedrill_world::Party;
use tokio::time::sleep;

use super::{
    access::Access,
    command::CommandTarget,
    context::{TargetCall, TargetContext},
    external, http,
    limits::Limits,
    live_process::LiveProcess,
    module,
    output::TargetOutput,
    process::GRACE,
    script,
};
use crate::{
    agent::{HistoryMessage, Invocation, Stop},
    results::{TargetResult, TargetStatus},
};

pub(crate) struct Player<'a> {
    target: &'a Target,
    access: Access,
    /// `None` once the target had to be stopped.
    listening: Option<Listening>,
    /// That of a command which stays alive.
    process: Option<LiveProcess>,
}

pub(crate) struct Turn<'a> {
    pub interaction_id: &'a str,
    pub number: u32,
    /// For an agent, those of the whole attempt.
    pub earlier_turns: usize,
    pub task: &'a Task,
    pub history: Vec<HistoryMessage>,
}

impl<'a> Player<'a> {
    pub fn open(
        context: &TargetContext<'_>,
        target: &'a Target,
        actor_id: &str,
        party: Party,
    ) -> Result<Self> {
        let (access, listening) = Access::open(context, target, actor_id, party)?;
        Ok(Self {
            target,
            access,
            listening: Some(listening),
            process: None,
        })
    }

    /// Whether its process is alive, and waits for another turn as this actor.
    pub fn is_waiting_as(&self, actor_id: &str) -> bool {
        self.process.is_some() && self.access.handle.actor_id() == actor_id
    }

    pub async fn play(&mut self, context: &TargetContext<'_>, turn: Turn<'_>) -> TargetResult {
        let invocation = Invocation {
            schema_version: 1,
            run_id: context.run.id.clone(),
            drill_id: context.spec.original_drill_id().into(),
            trial: context.spec.trial,
            session_id: context.session_id.clone(),
            interaction_id: turn.interaction_id.into(),
            turn: turn.number,
            actor_id: self.access.handle.actor_id(),
            instruction: turn.task.instruction.clone(),
            input: turn.task.input.clone(),
            history: turn.history,
            binding_environment: self.access.binding_environment.clone(),
        };
        let call = TargetCall {
            access: &self.access,
            invocation,
            earlier_turns: turn.earlier_turns,
            stop: Stop::default(),
        };
        let limits = Limits {
            context,
            timeout_ms: self.target.timeout_ms,
            party: self.access.party,
        };

        let mut stderr = String::new();
        let running = run(context, self.target, &call, &mut self.process, &mut stderr);
        let ending = limits.run(running, &call.stop, &mut self.listening).await;
        let mut result = ending.into_result(stderr);
        if result.status != TargetStatus::Completed {
            self.end_process(context, &mut result).await;
        }
        result
    }

    /// What it does as it ends is added to the result of its `last` turn. Gives a warning.
    pub async fn end_process(
        &mut self,
        context: &TargetContext<'_>,
        last: &mut TargetResult,
    ) -> Option<String> {
        let process = self.process.take()?;
        // Any line of text looks like an answer. So one that printed a banner is a turn behind,
        // which shows only when its true last answer comes, and that may take as long as any turn.
        let may_be_behind = last.status == TargetStatus::Completed && answers_in_text(self.target);
        let mut time_to_exit = GRACE;
        if may_be_behind {
            time_to_exit = Duration::from_millis(self.target.timeout_ms);
        }
        let cancel = &context.run.hooks.cancel;
        let deadline = async {
            cancel.run_until_cancelled(sleep(time_to_exit)).await;
        };
        let ended = process.end(deadline).await;

        if ended.error.is_some() && last.error.is_none() {
            last.status = TargetStatus::Failed;
            last.error = ended.error;
        }
        if !ended.stderr.is_empty() {
            last.stderr.get_or_insert_default().push_str(&ended.stderr);
        }
        let was_waited_out = may_be_behind && ended.had_to_be_stopped && !cancel.is_cancelled();
        was_waited_out.then(|| {
            format!(
                "`{}` did not exit when its stdin ended, so the run waited for its whole `timeoutMs`.",
                self.target.id
            )
        })
    }

    pub async fn close(self) {
        if let Some(process) = self.process {
            // Only an attempt that was cut short still has one, so nothing is left to judge.
            process.end(sleep(GRACE)).await;
        }
        if let Some(listening) = self.listening {
            listening.close().await;
        }
    }
}

fn answers_in_text(target: &Target) -> bool {
    matches!(
        target.kind,
        TargetKind::Command {
            output: CommandOutput::Text,
            ..
        }
    )
}

async fn run(
    context: &TargetContext<'_>,
    target: &Target,
    call: &TargetCall<'_>,
    process: &mut Option<LiveProcess>,
    stderr: &mut String,
) -> TargetOutput {
    match &target.kind {
        TargetKind::Command {
            program,
            input,
            output,
            stay_alive,
        } => {
            let command = CommandTarget {
                context,
                program,
                access: call.access,
                output: *output,
            };
            if *stay_alive {
                command.ask_alive(process, call, stderr).await
            } else {
                command.run(*input, call, stderr).await
            }
        }
        TargetKind::Module { module, export } => {
            let export = export.as_deref().unwrap_or("default");
            module::run(context, module, export, call, stderr).await
        }
        TargetKind::Http {
            url,
            method,
            headers_from_environment,
        } => {
            let request = http::run(url, method.as_deref(), headers_from_environment, call);
            unless_stopped(&call.stop, request).await
        }
        TargetKind::Script { turns, .. } if !turns.is_empty() => {
            let calls = script::run_turn(&call.access.handle, turns.get(call.earlier_turns));
            unless_stopped(&call.stop, calls).await
        }
        TargetKind::Script { steps, .. } => {
            let calls = script::run(&call.access.handle, steps, call.invocation.input.as_ref());
            unless_stopped(&call.stop, calls).await
        }
        TargetKind::External => external::run(context, call).await,
    }
}

async fn unless_stopped(stop: &Stop, work: impl Future<Output = TargetOutput>) -> TargetOutput {
    tokio::select! {
        biased;
        _ = stop.stopped() => Ok(None),
        output = work => output,
    }
}
