//! A grader that is a command. It runs as a `command` target does, with no way into the world.

use firedrill_model::{
    Result,
    source::{CommandInput, CommandOutput, Program, TargetKind},
};
use firedrill_world::Party;

use super::{
    access::Access, command::CommandTarget, context::TargetContext, limits::Limits, unbound,
};
use crate::{agent::Stop, results::TargetResult};

/// `subject` goes to its stdin, and its output is text. Its model's calls are journalled under `actor_id`.
pub(crate) async fn run(
    context: &TargetContext<'_>,
    program: &Program,
    timeout_ms: u64,
    actor_id: Option<&str>,
    subject: &str,
) -> Result<TargetResult> {
    let output = CommandOutput::Text;
    let kind = TargetKind::Command {
        program: program.clone(),
        input: CommandInput::Json,
        output,
        stay_alive: false,
    };
    let target = unbound("grader", timeout_ms, kind);
    let party = Party::Grader;
    let setup = context.world.setup();
    let actor_id = actor_id.unwrap_or(&setup.actors()[0].id);
    let (access, listening) = Access::open(context, &target, actor_id, party)?;
    let mut listening = Some(listening);

    let command = CommandTarget {
        context,
        program,
        access: &access,
        output,
    };
    let (stop, mut stderr) = (Stop::default(), String::new());
    let running = command.run_once(None, subject, &stop, &mut stderr);
    let limits = Limits {
        context,
        timeout_ms,
        party,
    };
    let ending = limits.run(running, &stop, &mut listening).await;
    if let Some(listening) = listening {
        listening.close().await;
    }
    Ok(ending.into_result(stderr))
}
