//! A world's listeners, and calls made by the operator.

use std::time::Duration;

use firedrill_listeners::{InterceptOptions, ListenerGroup, Listening, OwnVariables, Placement};
use firedrill_model::{
    Error, HostRule, OperationRef, Result, lock, own_environment, source::TargetKind,
};
use firedrill_world::{Call, Party, Via};

use crate::{
    api::{
        Binding, Bindings, CallParams, Called, Empty, FormatParams, Formatted, InterceptParams,
        Interception, ListenParams, Notification, RebindParams, SampleParams, UnlistenParams,
    },
    control::Control,
    environment,
    open_world::{DEFAULT_PROTOCOLS, Listeners, closed},
    operator, running,
};

const DEFAULT_PAUSE_MS: u64 = 900;
const MAX_PAUSE_MS: u64 = 60_000;

impl Control {
    /// Starts listeners for one actor, each with a fresh credential.
    pub async fn world_listen(&self, world: &str, params: ListenParams) -> Result<Binding> {
        let open = self.opened(world)?;
        let handle = open.world.actor(params.actor_id.as_deref(), Via::Http)?;
        let protocols = params.protocols.unwrap_or(DEFAULT_PROTOCOLS.into());
        let placement = match (params.shared, params.ports) {
            (Some(true), Some(_)) => {
                return Err(Error::invalid("Give `shared` or `ports`, not both."));
            }
            (Some(true), None) if params.network.is_some() => {
                return Err(Error::invalid("The shared port is on loopback alone."));
            }
            (Some(true), None) => Placement::Shared(self.0.shared_port.clone()),
            (_, ports) => Placement::OwnPorts(ports.unwrap_or_default()),
        };
        let network = params.network.unwrap_or_default();
        let group = ListenerGroup {
            network: network.checked()?,
            ..open.group.clone()
        };

        // Closing takes this lock after it has said so, and so finds every listener.
        let mut listeners = lock(&open.listeners);
        if open.closing.is_cancelled() {
            return Err(closed());
        }
        let mut listening = Listening::start(handle, &protocols, placement, &group)?;
        if let Some(proxy) = &network.proxy {
            listening.intercept_remotely(proxy.port, &proxy.directory)?;
        }
        let binding = listening.binding();
        if params.publish != Some(true) {
            listeners.all.push(listening);
            return Ok(binding);
        }
        open.make_sure_of_folder()?;
        let socket = operator::serve(self.clone(), world, &binding.binding_id)?;
        running::publish(&open.workspace, world, binding.clone())?;
        listeners.all.insert(0, listening);
        listeners.operator_socket = Some(socket);
        self.notify(Notification::Published {
            world_instance_id: world.into(),
            binding: Box::new(binding.clone()),
        });
        Ok(binding)
    }

    pub async fn world_unlisten(&self, world: &str, params: UnlistenParams) -> Result<Empty> {
        let open = self.opened(world)?;
        let listening = {
            let mut listeners = lock(&open.listeners);
            let position = position_of(&listeners, &params.binding_id)?;
            if position == 0 && listeners.is_published() {
                listeners.operator_socket = None;
                running::withdraw(&open.workspace, world)?;
            }
            listeners.all.remove(position)
        };
        listening.close().await;
        Ok(Empty {})
    }

    /// Makes a binding's listeners act as another actor. They keep their ports and tokens.
    pub async fn world_rebind(&self, world: &str, params: RebindParams) -> Result<Binding> {
        let open = self.opened(world)?;
        let listeners = lock(&open.listeners);
        let listening = &listeners.all[position_of(&listeners, &params.binding_id)?];
        open.world.rebind(&listening.handle, &params.actor_id)?;
        open.republish(&listeners)?;
        Ok(listening.binding())
    }

    pub async fn world_bindings(&self, world: &str, _: Empty) -> Result<Bindings> {
        let open = self.opened(world)?;
        let bindings = lock(&open.listeners)
            .all
            .iter()
            .map(Listening::binding)
            .collect();
        Ok(Bindings {
            bindings,
            clients: open.group.clients.list(),
        })
    }

    /// What an unchanged program needs to reach the world as a binding's actor, in place of the
    /// hosts that its Tools stand in for. It lasts as long as the binding.
    pub async fn world_intercept(
        &self,
        world: &str,
        params: InterceptParams,
    ) -> Result<Interception> {
        let allowed_hosts = params.allow_hosts.as_deref().map(HostRule::parse_all);
        let open = self.opened(world)?;
        let options = InterceptOptions {
            allowed_hosts: allowed_hosts.transpose()?,
            variables: OwnVariables::of(&params.environment.unwrap_or_else(own_environment)),
            party: Party::Agent,
            is_isolated: params.isolated == Some(true),
            recording: (params.record_model == Some(true)).then(|| open.model_recording.clone()),
        };
        let mut listeners = lock(&open.listeners);
        let position = match &params.binding_id {
            Some(id) => position_of(&listeners, id)?,
            None => 0,
        };
        let Some(listening) = listeners.all.get_mut(position) else {
            let message = "The world has no binding yet. Make one with `world.listen`.";
            return Err(Error::conflict(message));
        };
        listening.intercept(&self.0.interceptor, options)
    }

    /// Calls an operation as an actor, with that actor's grants.
    pub async fn world_call(&self, world: &str, params: CallParams) -> Result<Called> {
        let handle = self
            .opened(world)?
            .world
            .actor(params.actor_id.as_deref(), Via::Operator)?;
        let arguments = params.arguments.unwrap_or(serde_json::json!({}));
        if !arguments.is_object() {
            return Err(Error::invalid("`arguments` must be an object."));
        }
        let operation = OperationRef::new(params.package_id, params.operation_id);
        let called = handle
            .call(Call::new(operation, arguments, params.idempotency_key))
            .await;
        Ok(Called {
            result: called.result,
            seq: called.seq,
        })
    }

    /// Plays the world's scripted sample agent, and returns when it ends.
    pub async fn sample_play(&self, world: &str, params: SampleParams) -> Result<Empty> {
        let open = self.opened(world)?;
        let build = open.world.setup().build.clone();
        let missing = || Error::not_found("The world has no `sampleAgent`.");
        let sample = build.world.sample_agent.as_ref().ok_or_else(missing)?;
        let TargetKind::Script { steps, .. } = &build.target(&sample.target_id)?.kind else {
            return Err(missing());
        };
        let actor_id = params.actor_id.as_deref().unwrap_or(&sample.actor_id);
        let handle = open.world.actor(Some(actor_id), Via::Script)?;

        let pause = Duration::from_millis(
            params
                .pause_ms
                .unwrap_or(DEFAULT_PAUSE_MS)
                .min(MAX_PAUSE_MS),
        );
        let before_step = |position: usize| {
            let step = &steps[position];
            let say = step
                .say
                .clone()
                .unwrap_or_else(|| format!("{}.{}", step.package_id, step.operation_id));
            let world_instance_id = world.into();
            self.notify(Notification::SampleStep {
                world_instance_id,
                step: position + 1,
                steps: steps.len(),
                say,
            });
            tokio::time::sleep(pause)
        };
        match open
            .closing
            .run_until_cancelled(firedrill_drills::play(&handle, steps, before_step))
            .await
        {
            None => Err(closed()),
            Some(Ok(_)) => Ok(Empty {}),
            Some(Err(why)) => Err(Error::conflict(format!(
                "The sample agent stopped. {why} Reset the world, and try again."
            ))),
        }
    }

    /// Quotes variables for a shell or a file.
    pub async fn environment_format(&self, params: FormatParams) -> Result<Formatted> {
        Ok(Formatted {
            text: environment::format(&params.environment, params.format)?,
        })
    }
}

fn position_of(listeners: &Listeners, binding_id: &str) -> Result<usize> {
    let position = listeners
        .all
        .iter()
        .position(|listening| listening.id == binding_id);
    position.ok_or_else(|| Error::unknown("binding", binding_id, [""; 0]))
}
