//! One recorded call: its answer is passed on as it comes, and journalled before it ends.
//!
//! The order matters. A program acts on an answer once it has the end of it, so the end is held back
//! until the entry is in the journal, ahead of the Tool calls that follow from it.

use std::{
    io,
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    body::{Body, Bytes},
    http::{HeaderMap, StatusCode},
    response::Response,
};
use firedrill_model::{Code, Logged, hide_if_secret, lock};
use firedrill_world::{
    FinishedModelCall, ModelApi, ModelCall, ModelRequest, Speaker, StoredRequest,
};
use futures_util::{
    FutureExt, StreamExt,
    future::{BoxFuture, Shared},
    stream,
};
use tokio::sync::{mpsc, oneshot};
use url::{Position, Url};

use super::{
    formats::{AnswerReader, error_response, latest_user_words, read_request},
    live::remove_connection_headers,
    recorder::Recorder,
    replay::Played,
};
use crate::{incoming::traceparent_in, proxy::permit::Permit};

/// Of a request, and of as much of an answer as is recorded.
pub(super) const MAX_BODY_BYTES: usize = 64 << 20;
const KEY_HEADERS: [&str; 4] = ["authorization", "x-api-key", "api-key", "x-goog-api-key"];
/// What was sent before a cut must leave first, or the server would drop it with the connection.
const PAUSE_BEFORE_CUT: Duration = Duration::from_millis(20);

pub(super) struct RecordedCall {
    recorder: Arc<Recorder>,
    permit: Arc<Permit>,
    api: ModelApi,
    url: Url,
    headers: HeaderMap,
    body: Bytes,
    started: Instant,
}

/// The request, which is parsed while the model works on it.
type Parsing = Shared<BoxFuture<'static, Arc<ModelRequest>>>;

/// What is known of the answer so far.
#[derive(Default)]
struct Progress {
    reader: Option<AnswerReader>,
    first_byte: Option<Duration>,
    is_replayed: bool,
    /// The answer is Firedrill's own, for this reason.
    own_error: Option<Code>,
    is_abandoned: bool,
}

/// What the program gets once the call is journalled.
struct Remainder {
    sender: mpsc::Sender<io::Result<Bytes>>,
    last_chunk: Option<Bytes>,
    is_cut: bool,
    /// What follows a stream's last event.
    rest: Option<axum::body::BodyDataStream>,
}

impl RecordedCall {
    pub fn new(
        recorder: Arc<Recorder>,
        permit: Arc<Permit>,
        api: ModelApi,
        url: Url,
        headers: HeaderMap,
        body: Bytes,
    ) -> Self {
        // An error may quote the key.
        for key in keys_in(&headers) {
            hide_if_secret(&["KEY"], key);
        }
        Self {
            recorder,
            permit,
            api,
            url,
            headers,
            body,
            started: Instant::now(),
        }
    }

    pub async fn run(self, respond: oneshot::Sender<Response>) {
        let parsing = self.start_parsing();
        let mut progress = Progress::default();
        let stop = &self.recorder.stop;
        let relaying = stop.run_until_cancelled(self.relay(&parsing, respond, &mut progress));
        let (remainder, user_words) = tokio::join!(relaying, self.note_user_words(&parsing));
        let remainder = remainder.flatten();
        progress.is_abandoned = remainder.is_none();

        let finished = self.conclude(Arc::unwrap_or_clone(parsing.await), progress);
        let has_failed = finished.error_code.is_some();
        *lock(&self.recorder.unanswered_words) = user_words.filter(|_| has_failed);
        let parts = &self.recorder.recording.parts;
        let noted = self.permit.handle.note_model_call(finished, parts).await;
        noted.or_log("journal a model call");

        if let Some(remainder) = remainder {
            stop.run_until_cancelled(remainder.send()).await;
        }
    }

    fn start_parsing(&self) -> Parsing {
        let (api, body) = (self.api, self.body.clone());
        let parsed = async move {
            // The request leaves first.
            tokio::task::yield_now().await;
            let parsed = tokio::task::spawn_blocking(move || read_request(api, &body)).await;
            Arc::new(parsed.or_log("parse a model's request").unwrap_or_default())
        };
        parsed.boxed().shared()
    }

    async fn note_user_words(&self, parsing: &Parsing) -> Option<String> {
        let request = parsing.clone().await;
        if self.recorder.recording.is_narrated {
            return None;
        }
        let words = latest_user_words(&request)?;
        let is_retry = lock(&self.recorder.unanswered_words).as_ref() == Some(&words);
        if !is_retry {
            let noted = self
                .permit
                .handle
                .note_message(Speaker::User, words.clone())
                .await;
            noted.or_log("journal the user's words");
        }
        Some(words)
    }

    /// Passes on all but the end. `None` if the program went away first.
    async fn relay(
        &self,
        parsing: &Parsing,
        mut respond: oneshot::Sender<Response>,
        progress: &mut Progress,
    ) -> Option<Remainder> {
        let response = tokio::select! {
            response = self.find_answer(parsing, progress) => response,
            () = respond.closed() => return None,
        };
        progress.first_byte = Some(self.started.elapsed());
        let (mut head, body) = response.into_parts();
        // With no length, only we can end the answer.
        remove_connection_headers(&mut head.headers);
        let reader =
            progress
                .reader
                .insert(AnswerReader::new(self.api, head.status, &head.headers));

        let (sender, mut receiver) = mpsc::channel(16);
        let passed_on =
            Body::from_stream(stream::poll_fn(move |context| receiver.poll_recv(context)));
        respond.send(Response::from_parts(head, passed_on)).ok()?;

        let mut chunks = body.into_data_stream();
        loop {
            let next = tokio::select! {
                biased;
                next = chunks.next() => next,
                () = sender.closed() => return None,
            };
            let Some(Ok(chunk)) = next else {
                reader.is_cut = next.is_some();
                return Some(Remainder {
                    sender,
                    last_chunk: None,
                    is_cut: reader.is_cut,
                    rest: None,
                });
            };
            reader.feed(&chunk);
            if reader.has_last_event() {
                return Some(Remainder {
                    sender,
                    last_chunk: Some(chunk),
                    is_cut: false,
                    rest: Some(chunks),
                });
            }
            sender.send(Ok(chunk)).await.ok()?;
        }
    }

    async fn find_answer(&self, parsing: &Parsing, progress: &mut Progress) -> Response {
        if let Some(replay) = self.recorder.recording.replay() {
            let request = parsing.clone().await;
            match replay.play(self.permit.party, self.api, &request) {
                Played::Answer(response) => {
                    progress.is_replayed = true;
                    return response;
                }
                Played::Hang => {
                    progress.is_replayed = true;
                    return std::future::pending().await;
                }
                Played::Differs(message) => {
                    progress.own_error = Some(Code::ModelReplayDiffers);
                    return error_response(StatusCode::BAD_REQUEST, &message).map(Body::from);
                }
                Played::GoLive => {}
            }
        }
        let (headers, body) = (self.headers.clone(), self.body.clone());
        match self
            .recorder
            .live
            .post(&self.permit, &self.url, headers, body)
            .await
        {
            Ok(response) => response.map(Body::new),
            Err(failure) => {
                progress.own_error = Some(Code::ModelUnreachable);
                error_response(failure.status, &failure.message).map(Body::from)
            }
        }
    }

    fn conclude(&self, request: ModelRequest, progress: Progress) -> FinishedModelCall {
        let mut call = ModelCall {
            api: self.api,
            party: self.permit.party,
            host: self.url[Position::BeforeHost..Position::AfterPort].into(),
            streamed: request
                .fields
                .get("stream")
                .is_some_and(|stream| **stream == true),
            replayed: progress.is_replayed,
            abandoned: progress.is_abandoned,
            first_byte_us: progress.first_byte.map(|time| time.as_micros() as u64),
            reply: Default::default(),
            tokens: None,
            request: StoredRequest::default(),
            response: None,
        };
        let mut error_code = None;
        if let Some(reader) = progress.reader {
            let answer = reader.finish(&keys_in(&self.headers));
            (call.reply, call.tokens) = (answer.reply, answer.tokens);
            call.response = Some(answer.response);
            error_code = answer.error_code;
        }
        if progress.is_abandoned && progress.own_error.is_none() {
            error_code = Some(Code::ModelAbandoned);
            call.reply.error = Some("The caller stopped waiting for the answer.".into());
        }
        FinishedModelCall {
            call,
            request,
            error_code: progress.own_error.or(error_code),
            traceparent: traceparent_in(&self.headers),
            started: self.started,
        }
    }
}

impl Remainder {
    /// A program that has gone misses nothing.
    async fn send(self) -> Option<()> {
        if let Some(chunk) = self.last_chunk {
            self.sender.send(Ok(chunk)).await.ok()?;
        }
        if self.is_cut {
            tokio::time::sleep(PAUSE_BEFORE_CUT).await;
            self.sender
                .send(Err(io::ErrorKind::ConnectionAborted.into()))
                .await
                .ok()?;
        }
        // Read to its end, so that the connection can be used again.
        let mut rest = self.rest?;
        while let Some(Ok(chunk)) = rest.next().await {
            self.sender.send(Ok(chunk)).await.ok()?;
        }
        Some(())
    }
}

fn keys_in(headers: &HeaderMap) -> Vec<&str> {
    let values = KEY_HEADERS
        .iter()
        .filter_map(|name| headers.get(*name)?.to_str().ok());
    values
        .filter_map(|value| value.split_whitespace().last())
        .collect()
}
