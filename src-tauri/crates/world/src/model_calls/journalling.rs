//! Puts model calls and messages into the journal, and reads a whole request back.

use std::{
    sync::{Arc, Mutex},
    time::Instant,
};

use firedrill_model::{Code, Error, Result, Status, lock, shorten};

use super::{
    parts::{ModelRequest, PartReader, PartWriter},
    types::ModelCall,
};
use crate::{
    actor::ActorHandle,
    draft::Draft,
    entry::EntryKind,
    read::{ActivityFilter, View},
};

#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Speaker {
    User,
    Agent,
}

pub struct FinishedModelCall {
    /// Its own `request` is still empty.
    pub call: ModelCall,
    pub request: ModelRequest,
    pub error_code: Option<Code>,
    pub traceparent: Option<String>,
    pub started: Instant,
}

impl ActorHandle {
    pub async fn note_message(&self, speaker: Speaker, text: String) -> Result<()> {
        let subject: &str = speaker.into();
        let mut draft = Draft::new(EntryKind::Message, self.way_in(), None, subject);
        draft.actor_id = Some(self.actor_id());
        draft.detail.message = Some(text);
        self.core
            .ask(move |context| context.record(draft, context.edits()?))
            .await?;
        Ok(())
    }

    pub async fn note_model_call(
        &self,
        finished: FinishedModelCall,
        writer: &Arc<Mutex<PartWriter>>,
    ) -> Result<()> {
        let FinishedModelCall {
            mut call,
            request,
            error_code,
            ..
        } = finished;
        let model = request.fields.get("model").and_then(|name| name.as_str());
        let subject = shorten(model.unwrap_or("model"), 200);
        let mut draft = Draft::new(EntryKind::Model, self.way_in(), None, subject);
        draft.started = finished.started;
        draft.actor_id = Some(self.actor_id());
        if let Some(code) = error_code {
            draft.status = Status::ToolError;
            draft.error_code = Some(code.into());
        }
        draft.detail.message = Some(call.reply.summary());
        draft.detail.traceparent = finished.traceparent;

        // Parts are numbered in the job, so that they are in the journal's order.
        let own_writer = writer.clone();
        let noted = self.core.ask(move |context| {
            let moves_made = context.with_store(|store| store.state.moves_made)?;
            let mut writer = lock(&own_writer);
            // After a reset or a rewind, the earlier parts may be on another branch.
            if writer.moves_made != moves_made {
                *writer = PartWriter::default();
                writer.moves_made = moves_made;
            }
            call.request = writer.store(request);
            draft.detail.model = Some(Box::new(call));
            context.record(draft, context.edits()?)
        });
        if let Err(error) = noted.await {
            *lock(writer) = PartWriter::default();
            return Err(error);
        }
        Ok(())
    }
}

impl View<'_> {
    /// The call of the entry `seq`, and its whole request.
    pub fn model_call(&self, seq: u64) -> Result<(ModelCall, ModelRequest)> {
        let missing = || Error::not_found(format!("The entry {seq} is not a call to a model."));
        let call = self
            .entry(seq, true)?
            .model_call()
            .cloned()
            .ok_or_else(missing)?;

        let so_far = ActivityFilter {
            kinds: Some(vec![EntryKind::Model]),
            to_seq: Some(seq),
            ..ActivityFilter::default()
        };
        let mut reader = PartReader::default();
        for entry in self.entries(&so_far)? {
            if let Some(earlier) = entry?.model_call()
                && earlier.request.writer == call.request.writer
            {
                reader.add(&earlier.request);
            }
        }
        let Some(request) = reader.whole(&call.request) else {
            let message = format!("The journal lacks earlier messages of the entry {seq}.");
            return Err(Error::not_found(message));
        };
        Ok((call, request))
    }
}
