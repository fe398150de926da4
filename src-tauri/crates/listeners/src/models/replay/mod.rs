//! Answers a program's calls to its model from a recording of one attempt.

mod difference;

use std::{collections::BTreeSet, io, sync::Mutex};

use axum::{
    body::{Body, Bytes},
    http::{Method, StatusCode},
    response::Response,
};
use firedrill_model::{Code, Error, Logged, Result, counted, lock, shorten};
use firedrill_world::{ModelApi, ModelCall, ModelRequest, ModelResponse, PartReader, Party};
use futures_util::{StreamExt, stream};
use tokio_util::sync::CancellationToken;

use self::difference::{comparable_parts, comparable_request, first_difference};
use crate::client;

const MAX_NAMED_REQUESTS: usize = 5;
/// The OpenAI Agents SDK sends its traces here by default, and goes on without them.
const TRACES_PATH: &str = "/traces/ingest";

pub struct Replay {
    then_live: bool,
    state: Mutex<State>,
    has_stopped: CancellationToken,
}

#[derive(Default)]
struct State {
    unused: Vec<Recorded>,
    played: usize,
    has_agent_asked: bool,
    difference: Option<String>,
    unrecorded_requests: BTreeSet<String>,
}

struct Recorded {
    party: Party,
    api: ModelApi,
    host: String,
    request: ModelRequest,
    response: Option<ModelResponse>,
    was_abandoned: bool,
}

pub(super) enum Played {
    Answer(Response),
    Hang,
    Differs(String),
    GoLive,
}

pub struct ReplayOutcome {
    /// A sentence about the first request that the recording lacked.
    pub difference: Option<String>,
    pub unused_calls: usize,
    /// The recording has calls of the agent's, and none was asked for.
    pub was_passed_by: bool,
    /// Request lines of other APIs, which were refused.
    pub unrecorded_requests: Vec<String>,
}

impl Replay {
    /// `calls` are in the journal's order. With `then_live`, the model takes over at a difference.
    pub fn new(calls: Vec<ModelCall>, then_live: bool) -> Result<Self> {
        let mut parts = PartReader::default();
        let mut unused = Vec::new();
        for mut call in calls {
            comparable_parts(&mut call.request.parts);
            parts.add(&call.request);
            let Some(request) = parts.whole(&call.request) else {
                let message = "The recording lacks messages that one of its calls needs.";
                return Err(Error::new(Code::ReportDamaged, message));
            };
            unused.push(Recorded {
                party: call.party,
                api: call.api,
                host: call.host,
                request,
                response: call.response,
                was_abandoned: call.abandoned,
            });
        }
        Ok(Self {
            then_live,
            state: Mutex::new(State {
                unused,
                ..State::default()
            }),
            has_stopped: CancellationToken::new(),
        })
    }

    pub(super) fn may_go_live(&self) -> bool {
        self.then_live
    }

    /// Returns once a request has differed, unless the model takes over then.
    pub async fn stopped(&self) {
        self.has_stopped.cancelled().await;
    }

    /// The error is the first difference, unless the model takes over there.
    pub fn check_goes_on(&self) -> Result<()> {
        match &lock(&self.state).difference {
            Some(difference) if !self.then_live => {
                let message = format!(
                    "{difference} Record it again, or go on with the live model: --then-live."
                );
                Err(Error::new(Code::ModelReplayDiffers, message))
            }
            _ => Ok(()),
        }
    }

    pub fn outcome(&self) -> ReplayOutcome {
        let state = lock(&self.state);
        ReplayOutcome {
            difference: state.difference.clone(),
            unused_calls: state.unused.len(),
            was_passed_by: !state.has_agent_asked
                && state.unused.iter().any(|call| call.party == Party::Agent),
            unrecorded_requests: state.unrecorded_requests.iter().cloned().collect(),
        }
    }

    pub(super) fn hosts(&self) -> Vec<String> {
        let state = lock(&self.state);
        let hosts: BTreeSet<&String> = state.unused.iter().map(|call| &call.host).collect();
        hosts.into_iter().cloned().collect()
    }

    /// Any unused call may match, since a program can make several at once.
    pub(super) fn play(&self, party: Party, api: ModelApi, request: &ModelRequest) -> Played {
        let request = comparable_request(request);
        let mut state = lock(&self.state);
        state.has_agent_asked |= party == Party::Agent;
        if state.difference.is_none() {
            let is_same = |call: &Recorded| {
                call.party == party
                    && call.api == api
                    && first_difference(api, &call.request, &request).is_none()
            };
            if let Some(position) = state.unused.iter().position(is_same) {
                state.played += 1;
                return state.unused.remove(position).play();
            }
            state.difference = Some(state.describe_difference(party, api, &request));
        }
        if self.then_live {
            return Played::GoLive;
        }
        self.has_stopped.cancel();
        Played::Differs(state.difference.clone().unwrap_or_default())
    }

    /// What to tell a request to an API that is never recorded. `None` lets it through.
    pub(super) fn refuse_unrecorded(&self, method: &Method, path: &str) -> Option<String> {
        if self.then_live {
            return None;
        }
        let line = format!("{method} {}", shorten(path, 100));
        let message = format!("Firedrill is replaying the model, and does not record `{line}`.");
        let requests = &mut lock(&self.state).unrecorded_requests;
        if requests.len() < MAX_NAMED_REQUESTS && !path.ends_with(TRACES_PATH) {
            requests.insert(line);
        }
        Some(message)
    }
}

impl State {
    fn describe_difference(&self, party: Party, api: ModelApi, request: &ModelRequest) -> String {
        let whose = match party {
            Party::Agent => "the agent's",
            Party::User => "the other party's",
            Party::Grader => "a grader's",
        };
        let call = format!("Model call {} ({whose})", self.played + 1);
        match self.unused.iter().find(|recorded| recorded.party == party) {
            Some(next) if next.api == api => {
                let difference = first_difference(api, &next.request, request).unwrap_or_default();
                format!("{call} differs from the recording {difference}.")
            }
            Some(_) => format!("{call} goes to another API than it did in the recording."),
            None => {
                let calls = counted((self.played + self.unused.len()) as u64, "call");
                format!("{call} is not in the recording, which has {calls}.")
            }
        }
    }
}

impl Recorded {
    fn play(self) -> Played {
        let Some(recorded) = self.response else {
            return Played::Hang;
        };
        let sent = stream::iter([io::Result::Ok(Bytes::from(recorded.body))]);
        let body = if self.was_abandoned {
            Body::from_stream(sent.chain(stream::pending()))
        } else if recorded.is_cut {
            Body::from_stream(
                sent.chain(stream::iter([Err(io::ErrorKind::ConnectionAborted.into())])),
            )
        } else {
            Body::from_stream(sent)
        };

        let mut response = Response::new(body);
        *response.status_mut() =
            StatusCode::from_u16(recorded.status).unwrap_or(StatusCode::BAD_GATEWAY);
        let headers = client::headers(
            recorded
                .headers
                .iter()
                .map(|(name, value)| (&**name, &**value)),
        );
        *response.headers_mut() = headers
            .or_log("use a recording's headers")
            .unwrap_or_default();
        Played::Answer(response)
    }
}

#[cfg(test)]
mod tests {
    use firedrill_world::PartWriter;
    use serde_json::json;

    use super::{super::formats::read_request, *};

    const API: ModelApi = ModelApi::OpenAiChat;

    fn asking(question: &str) -> ModelRequest {
        let body = json!({"model": "small", "messages": [{"role": "user", "content": question}]});
        read_request(API, body.to_string().as_bytes())
    }

    /// Each question is answered with a status of its own: 200, 201 and so on.
    fn replay_of(questions: &[&str], then_live: bool) -> Replay {
        let mut writer = PartWriter::default();
        let calls = questions.iter().zip(200..).map(|(question, status)| {
            let call = json!({
                "api": API, "party": "agent", "host": "", "streamed": false, "replayed": false,
                "abandoned": false, "reply": firedrill_world::ModelReply::default(),
                "request": writer.store(asking(question)),
                "response": {"status": status, "headers": [], "body": "", "isCut": false},
            });
            serde_json::from_value(call).unwrap()
        });
        Replay::new(calls.collect(), then_live).unwrap()
    }

    fn play(replay: &Replay, question: &str) -> String {
        match replay.play(Party::Agent, API, &asking(question)) {
            Played::Answer(response) => response.status().as_str().into(),
            Played::Differs(message) => message,
            Played::GoLive => "live".into(),
            Played::Hang => "hang".into(),
        }
    }

    #[test]
    fn calls_match_in_any_order_and_each_once() {
        let replay = replay_of(&["a", "b", "a"], false);
        assert_eq!(
            ["b", "a", "a"].map(|question| play(&replay, question)),
            ["201", "200", "202"]
        );
        assert_eq!(
            play(&replay, "a"),
            "Model call 4 (the agent's) is not in the recording, which has 3 calls."
        );
    }

    #[test]
    fn after_a_difference_the_recording_answers_no_more() {
        let replay = replay_of(&["a", "b"], true);
        assert_eq!(
            ["x", "b"].map(|question| play(&replay, question)),
            ["live", "live"]
        );
        assert_eq!(
            replay.outcome().difference.unwrap(),
            r#"Model call 1 (the agent's) differs from the recording at `messages[0].content`: it was "a", and is now "x"."#
        );
    }
}
