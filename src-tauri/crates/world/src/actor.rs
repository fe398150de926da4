//! All that a listener can do to a world.

use std::sync::{Arc, Mutex};

use firedrill_behavior::{Codec, Coded, Thrown};
use firedrill_model::{
    Catalog, Code, Destination, Error, Logged, Result, Status, Tool, json, lock, redact,
    redact_json, shorten, source::Actor,
};
use serde_json::Value;

use crate::{
    dispatch::{Answered, Call, Called, dispatch},
    draft::Draft,
    engine::{JobContext, WorldCore},
    entry::{EntryKind, Exchange, Via},
    world_state::Revision,
};

/// Calls as one actor, by one way in, and for an app, to one Tool.
#[derive(Clone)]
pub struct ActorHandle {
    pub(crate) core: Arc<WorldCore>,
    /// Only the operator can change it.
    actor_id: Arc<Mutex<String>>,
    via: Via,
    only_tool: Option<Arc<str>>,
}

/// A request that never became a call.
pub struct Refused {
    /// The request line, or the MCP name.
    pub subject: String,
    pub status: Status,
    pub code: String,
    pub message: String,
    pub suggestion: Option<String>,
    pub package_id: Option<String>,
    pub client: Option<String>,
    /// A model's, as it gave them.
    pub arguments: Option<Value>,
    pub exchange: Option<Exchange>,
    pub stack: Option<String>,
}

/// What became of a connection to a host outside the world.
pub enum Egress {
    Left,
    Refused(String),
    Unreachable(String),
}

/// An actor's turn on a worker, for work that needs a Tool's codecs around a call.
pub struct Session<'a> {
    context: &'a JobContext<'a>,
    handle: &'a ActorHandle,
}

impl ActorHandle {
    pub(crate) fn new(core: Arc<WorldCore>, actor_id: String, via: Via) -> Self {
        Self {
            core,
            actor_id: Arc::new(Mutex::new(actor_id)),
            via,
            only_tool: None,
        }
    }

    pub(crate) fn set_actor(&self, actor_id: String) {
        *lock(&self.actor_id) = actor_id;
    }

    pub fn actor_id(&self) -> String {
        lock(&self.actor_id).clone()
    }

    /// `None` if a reload has removed the actor.
    pub fn actor(&self) -> Option<Actor> {
        self.core.setup().actor(&self.actor_id()).cloned()
    }

    pub fn way_in(&self) -> Via {
        self.via
    }

    pub fn via(&self, via: Via) -> Self {
        Self {
            via,
            ..self.clone()
        }
    }

    /// Narrows the handle to one Tool. It cannot be widened again.
    pub fn only(&self, package_id: &str) -> Self {
        Self {
            only_tool: self.only_tool.clone().or(Some(package_id.into())),
            ..self.clone()
        }
    }

    pub fn catalog(&self) -> Catalog {
        Catalog::of(self.core.setup().build.clone())
    }

    pub fn world_instance_id(&self) -> &str {
        &self.core.instance_id
    }

    pub fn revision(&self) -> Revision {
        self.core.state().revision()
    }

    pub async fn wait_for(&self, is_wanted: impl Fn(Revision) -> bool) {
        self.core
            .wait_for(|state| is_wanted(state.revision()))
            .await;
    }

    /// It waits out a rule's delay. The rest of the plan is the caller's to carry out.
    pub async fn call(&self, call: Call) -> Called {
        self.call_and_render(call, |called| called).await
    }

    /// Like [`Self::call`], but `render` gets the result on the worker that made it. Reading and
    /// freeing a large value there costs much less than on another thread.
    pub async fn call_and_render<T: Send + 'static>(
        &self,
        call: Call,
        render: impl Fn(Called) -> T + Copy + Send + 'static,
    ) -> T {
        let calling = self.session(move |session| {
            let called = session.call(call, |_| None)?;
            Ok((called.plan, render(called)))
        });
        match calling.await {
            Ok((plan, rendered)) => {
                plan.wait().await;
                rendered
            }
            Err(error) => render(error.into()),
        }
    }

    /// The client is refused whether or not the world has room to note it.
    pub async fn refuse(&self, refused: Refused) {
        self.session(|session| session.refuse(refused))
            .await
            .or_log("journal a refusal");
    }

    pub async fn note_egress(&self, destination: &Destination, egress: Egress) -> Result<()> {
        let (status, code, message) = match egress {
            Egress::Left => (Status::Ok, None, "Left the world, unopened.".into()),
            Egress::Refused(why) => (Status::Denied, Some(Code::HostNotAllowed), why),
            Egress::Unreachable(why) => (Status::ToolError, Some(Code::HostUnreachable), why),
        };
        let mut draft = Draft::new(EntryKind::Egress, self.via, None, destination.to_string());
        draft.actor_id = Some(self.actor_id());
        draft.status = status;
        draft.error_code = code.map(String::from);
        draft.detail.message = Some(message);
        self.core
            .ask(move |context| context.record(draft, context.edits()?))
            .await?;
        Ok(())
    }

    pub async fn session<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Session<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let handle = self.clone();
        self.core
            .ask(move |context| {
                work(&Session {
                    context,
                    handle: &handle,
                })
            })
            .await
    }
}

impl Session<'_> {
    pub fn now_us(&self) -> Result<u64> {
        self.context
            .with_store(|store| store.state.now.counters.now_us)
    }

    pub fn codec(&self, tool: &Tool, codec: &Codec<'_>) -> Result<Result<Coded, Thrown>> {
        self.context.run_codec(tool, codec)
    }

    /// `exchange` turns the result into the request and answer that are journalled with the call.
    pub fn call(
        &self,
        call: Call,
        exchange: impl FnOnce(Answered<'_>) -> Option<Exchange>,
    ) -> Result<Called> {
        let ActorHandle { via, only_tool, .. } = self.handle;
        if only_tool
            .as_ref()
            .is_some_and(|only| **only != call.operation.package_id)
        {
            return Err(Error::new(
                Code::OperationDenied,
                "This credential is for another Tool.",
            ));
        }
        dispatch(self.context, &self.handle.actor_id(), *via, call, exchange)
    }

    pub fn refuse(&self, refused: Refused) -> Result<()> {
        let subject = shorten(&redact(&refused.subject), 300);
        let mut draft = Draft::new(
            EntryKind::Refused,
            self.handle.via,
            refused.package_id.as_deref(),
            subject,
        );
        draft.actor_id = Some(self.handle.actor_id());
        draft.status = refused.status;
        draft.error_code = Some(refused.code);
        draft.detail.message = Some(shorten(&refused.message, 2000));
        draft.arguments = refused.arguments.map(|mut arguments| {
            redact_json(&mut arguments);
            json::text(&arguments)
        });
        draft.detail.suggestion = refused.suggestion;
        draft.detail.client = refused.client;
        draft.detail.exchange = refused.exchange;
        draft.detail.stack = refused.stack;
        self.context.record(draft, self.context.edits()?)?;
        Ok(())
    }
}
