//! All that a listener can do to a world.

use std::sync::{Arc, Mutex};

use firedrill_behavior::{Codec, Coded, Thrown};
use firedrill_model::{
    Build, CallResult, Code, Error, Result, Status, Tool, lock, shorten, source::Actor,
};

use crate::{
    Call, Called, EntryKind, Exchange, Revision, Via,
    dispatch::dispatch,
    engine::{Engine, Mailbox},
    entry::Draft,
    store::Writes,
};

/// Calls as one actor, by one way in, and for an app, to one Tool.
#[derive(Clone)]
pub struct ActorHandle {
    pub(crate) mailbox: Arc<Mailbox>,
    /// Only the operator can change it.
    pub(crate) actor_id: Arc<Mutex<String>>,
    pub(crate) via: Via,
    pub(crate) only_tool: Option<Arc<str>>,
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
    pub exchange: Option<Exchange>,
    pub stack: Option<String>,
}

/// An actor's turn on the world's thread, for work that needs a Tool's codecs around a call.
pub struct Session<'a> {
    engine: &'a Engine,
    handle: &'a ActorHandle,
}

impl ActorHandle {
    pub fn actor_id(&self) -> String {
        lock(&self.actor_id).clone()
    }

    /// `None` if a reload has removed the actor.
    pub fn actor(&self) -> Option<Actor> {
        self.mailbox
            .setup()
            .actor(&self.actor_id())
            .map(|(actor, _)| actor.clone())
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

    pub fn build(&self) -> Arc<Build> {
        self.mailbox.setup().build.clone()
    }

    pub fn world_instance_id(&self) -> String {
        self.mailbox.setup().origin.instance_id.clone()
    }

    pub fn revision(&self) -> Revision {
        self.mailbox.office.snapshot.borrow().revision
    }

    pub async fn wait_for(&self, wanted: impl Fn(Revision) -> bool) {
        _ = self
            .mailbox
            .office
            .snapshot
            .subscribe()
            .wait_for(|snapshot| wanted(snapshot.revision))
            .await;
    }

    pub async fn call(&self, call: Call) -> Called {
        self.session(|session| session.call(call, |_, _| None))
            .await
            .unwrap_or_else(Called::from)
    }

    pub async fn refuse(&self, refused: Refused) {
        // The client is refused whether or not the world has room to note it.
        _ = self.session(|session| session.refuse(refused)).await;
    }

    pub async fn session<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Session<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let handle = self.clone();
        self.mailbox
            .ask(move |engine| {
                work(&Session {
                    engine,
                    handle: &handle,
                })
            })
            .await
    }
}

impl Session<'_> {
    pub fn now_us(&self) -> Result<u64> {
        Ok(self.engine.present()?.1.now_us)
    }

    pub fn codec(
        &self,
        tool: &Tool,
        codec: Codec<'_>,
        arguments: &str,
        blobs: &[&[u8]],
    ) -> Result<Result<Coded, Thrown>> {
        self.engine.watch(None)?;
        Ok(self.engine.host()?.codec(tool, codec, arguments, blobs))
    }

    /// `exchange` turns the result, and whether it is a replay, into the request and answer that are journalled with the call.
    pub fn call(
        &self,
        call: Call,
        exchange: impl FnOnce(&CallResult, bool) -> Option<Exchange>,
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
        dispatch(self.engine, &self.handle.actor_id(), *via, call, exchange)
    }

    pub fn refuse(&self, refused: Refused) -> Result<()> {
        let Refused {
            subject,
            status,
            code,
            message,
            suggestion,
            package_id,
            client,
            exchange,
            stack,
        } = refused;
        let mut draft = Draft::new(
            EntryKind::Refused,
            self.handle.via,
            package_id.as_deref(),
            shorten(&firedrill_model::redact(&subject), 300),
        );
        (draft.actor_id, draft.status, draft.error_code) =
            (Some(self.handle.actor_id()), status, Some(code));
        let detail = &mut draft.detail;
        (detail.message, detail.suggestion) = (Some(shorten(&message, 2000)), suggestion);
        (detail.client, detail.exchange, detail.stack) = (client, exchange, stack);
        self.engine.keep_console(&mut draft);
        self.engine
            .record(&draft, &Writes::new(), self.engine.present()?.1)
            .map(drop)
    }
}
