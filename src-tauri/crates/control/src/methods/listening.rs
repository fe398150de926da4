//! A world's listeners, and calls made by the operator.

use std::time::Duration;

use firedrill_listeners::Listening;
use firedrill_model::{Code, Error, OperationRef, Result, lock, source::TargetKind};
use firedrill_world::{Call, Via};

use crate::{
    Control,
    api::{
        Binding, Bindings, CallParams, Called, Empty, FormatParams, Formatted, ListenParams,
        Notification, Protocol, RebindParams, SampleParams, UnlistenParams,
    },
    environment, running,
};

impl Control {
    /// Starts listeners for one actor, each with a fresh credential.
    pub async fn world_listen(&self, world: &str, params: ListenParams) -> Result<Binding> {
        let open = self.opened(world)?;
        let handle = open.world.actor(params.actor_id.as_deref(), Via::Http)?;
        let protocols =
            params
                .protocols
                .unwrap_or(vec![Protocol::Http, Protocol::Mcp, Protocol::Cli]);
        let mut listeners = lock(&open.listeners);
        if open.closing.is_cancelled() {
            return Err(Error::new(Code::Closed, "The world is closed."));
        }
        let listening = Listening::start(
            handle,
            &protocols,
            params.ports.unwrap_or_default(),
            &open.group,
        )?;
        let binding = listening.binding();
        if params.publish == Some(true) {
            running::publish(&open.workspace, world, Some(binding.clone()))?;
            listeners.all.insert(0, listening);
            listeners.is_published = true;
            self.notify(Notification::Published {
                world_instance_id: world.into(),
                binding: Box::new(binding.clone()),
            });
        } else {
            listeners.all.push(listening);
        }
        Ok(binding)
    }

    pub async fn world_unlisten(&self, world: &str, params: UnlistenParams) -> Result<Empty> {
        let open = self.opened(world)?;
        let listening = {
            let mut listeners = lock(&open.listeners);
            let at = listeners
                .all
                .iter()
                .position(|listening| listening.id == params.binding_id);
            let at = at.ok_or_else(|| Error::unknown("binding", &params.binding_id, [""; 0]))?;
            if at == 0 && std::mem::take(&mut listeners.is_published) {
                running::publish(&open.workspace, world, None)?;
            }
            listeners.all.remove(at)
        };
        listening.close().await;
        Ok(Empty {})
    }

    /// Makes a binding's listeners act as another actor. They keep their ports and tokens.
    pub async fn world_rebind(&self, world: &str, params: RebindParams) -> Result<Binding> {
        let open = self.opened(world)?;
        let listeners = lock(&open.listeners);
        let listening = listeners
            .all
            .iter()
            .find(|listening| listening.id == params.binding_id);
        let listening =
            listening.ok_or_else(|| Error::unknown("binding", &params.binding_id, [""; 0]))?;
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

    /// Calls an operation as an actor, with that actor's grants.
    pub async fn world_call(&self, world: &str, params: CallParams) -> Result<Called> {
        let handle = self
            .opened(world)?
            .world
            .actor(params.actor_id.as_deref(), Via::Operator)?;
        let arguments = Some(params.arguments.unwrap_or(serde_json::json!({})))
            .filter(|arguments| arguments.is_object());
        let arguments =
            arguments.ok_or_else(|| Error::invalid("`arguments` must be an object."))?;
        let called = handle
            .call(Call::new(
                OperationRef::new(params.package_id, params.operation_id),
                arguments,
                params.idempotency_key,
            ))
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
        let TargetKind::Script { steps } = &build.target(&sample.target_id)?.kind else {
            return Err(missing());
        };
        let handle = open.world.actor(
            params.actor_id.as_deref().or(Some(&sample.actor_id)),
            Via::Script,
        )?;
        let playing = firedrill_drills::play(&handle, steps, |at| {
            let say = steps[at]
                .say
                .clone()
                .unwrap_or_else(|| format!("{}.{}", steps[at].package_id, steps[at].operation_id));
            self.notify(Notification::SampleStep {
                world_instance_id: world.into(),
                step: at + 1,
                steps: steps.len(),
                say,
            });
            tokio::time::sleep(Duration::from_millis(
                params.pause_ms.unwrap_or(900).min(60_000),
            ))
        });
        let played = open
            .closing
            .run_until_cancelled(playing)
            .await
            .ok_or_else(|| Error::new(Code::Closed, "The world is closed."))?;
        played.map(|_| Empty {}).map_err(|why| {
            Error::conflict(format!(
                "The sample agent stopped. {why} Reset the world, and try again."
            ))
        })
    }

    /// Quotes variables for a shell or a file.
    pub async fn environment_format(&self, params: FormatParams) -> Result<Formatted> {
        Ok(Formatted {
            text: environment::format(&params.environment, params.format)?,
        })
    }
}
