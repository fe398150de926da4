//! Sends a target's requests to the hosts that Tools stand in for into its world.

use firedrill_listeners::{InterceptOptions, Interception, Listening, OwnVariables};
use firedrill_model::{
    Environment, Error, HostRule, Result, own_environment,
    source::{Target, TargetKind},
};
use firedrill_world::Party;

use super::context::TargetContext;
use crate::options::RunOptions;

/// Whether the run's options can be kept for this target.
pub(crate) fn check(target: &Target, options: &RunOptions) -> Result<()> {
    allowed_hosts(target, options)?;
    let runs_elsewhere = matches!(target.kind, TargetKind::Http { .. } | TargetKind::External);
    if runs_elsewhere && is_isolated(target, options) {
        return Err(Error::invalid(format!(
            "The target `{}` cannot be isolated, since the runner does not start its process.",
            target.id
        )));
    }
    Ok(())
}

pub(super) fn is_isolated(target: &Target, options: &RunOptions) -> bool {
    target.isolate == Some(true) || options.isolate == Some(true)
}

/// `None` for a script, which makes no request.
pub(super) fn start(
    context: &TargetContext<'_>,
    target: &Target,
    party: Party,
    listening: &mut Listening,
) -> Result<Option<Interception>> {
    let run = context.run;
    let variables = match &target.kind {
        TargetKind::Script { .. } => return Ok(None),
        TargetKind::Command { program, .. } => {
            let folder = run
                .options
                .root
                .join(program.working_directory.as_deref().unwrap_or_default());
            let mut given = Environment::from([("PWD".into(), folder.to_string_lossy().into())]);
            for (name, source) in &program.environment_from_host {
                // A variable that is not set is the target's own error, when it starts.
                given.extend(std::env::var(source).map(|value| (name.clone(), value)));
            }
            OwnVariables::of_child(&given)
        }
        _ => OwnVariables::of(&own_environment()),
    };
    let options = InterceptOptions {
        allowed_hosts: allowed_hosts(target, run.options)?,
        variables,
        party,
        is_isolated: is_isolated(target, run.options),
        recording: context.recording.clone(),
    };
    listening.intercept(&run.interceptor, options).map(Some)
}

/// Those that the target and the run name together. `None` if neither sets a limit.
fn allowed_hosts(target: &Target, options: &RunOptions) -> Result<Option<Vec<HostRule>>> {
    if target.allow_hosts.is_none() && options.allow_hosts.is_none() {
        return Ok(None);
    }
    let lists = [&target.allow_hosts, &options.allow_hosts];
    let names: Vec<String> = lists.into_iter().flatten().flatten().cloned().collect();
    HostRule::parse_all(&names).map(Some)
}
