//! A program's way into the world and out of it: fresh listeners, and the proxy.

use firedrill_listeners::{
    Binding, Interception, ListenerGroup, Listening, Placement, Ports, SharedPort,
};
use firedrill_model::{
    Environment, Result,
    source::{Target, TargetKind},
};
use firedrill_world::{ActorHandle, Party, Via};

use super::{context::TargetContext, environment, interception};

const SESSION_VARIABLE: &str = "FIREDRILL_SESSION_ID";

pub(super) struct Access {
    pub party: Party,
    pub handle: ActorHandle,
    pub binding: Binding,
    pub binding_environment: Environment,
    /// A script has none.
    pub interception: Option<Interception>,
    pub is_isolated: bool,
    session_id: String,
}

impl Access {
    /// It works for as long as the listeners are open.
    pub fn open(
        context: &TargetContext<'_>,
        target: &Target,
        actor_id: &str,
        party: Party,
    ) -> Result<(Self, Listening)> {
        let options = context.run.options;
        let handle = context.world.actor(Some(actor_id), Via::Script)?;
        let group = ListenerGroup {
            root: options.root.clone(),
            ..ListenerGroup::default()
        };
        // A script calls the world directly, so it needs no port, not even an app's.
        let has_ports = party == Party::Agent && !matches!(target.kind, TargetKind::Script { .. });
        let (protocols, placement) = if has_ports {
            (&target.bindings[..], Placement::OwnPorts(Ports::default()))
        } else {
            (&[][..], Placement::Shared(SharedPort::default()))
        };
        let mut listening = Listening::start(handle.clone(), protocols, placement, &group)?;
        let interception = interception::start(context, target, party, &mut listening)?;

        let binding = listening.binding();
        let binding_environment = match party {
            Party::Agent => environment::from_binding(&binding, target, options)?,
            Party::User | Party::Grader => Environment::new(),
        };
        let access = Self {
            party,
            handle,
            binding,
            binding_environment,
            interception,
            is_isolated: interception::is_isolated(target, options),
            session_id: context.session_id.clone(),
        };
        Ok((access, listening))
    }

    /// What every child process gets, whether or not it reads its invocation.
    pub fn process_variables(&self) -> impl Iterator<Item = (&str, &str)> {
        let intercepting = self
            .interception
            .iter()
            .flat_map(|interception| &interception.environment);
        let intercepting = intercepting.map(|(name, value)| (name.as_str(), value.as_str()));
        intercepting.chain([(SESSION_VARIABLE, self.session_id.as_str())])
    }
}
