//! An episode that an operator has open, with its listeners and the time of its last use.

use std::{
    ops::Deref,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use firedrill_drills::episode::{Ended, Episode};
use firedrill_listeners::{Binding, ListenerGroup, Listening, Placement, SharedPort};
use firedrill_model::{Code, Error, Logged, Result, lock, shorten};
use tokio_util::sync::CancellationToken;

use crate::{api::EpisodeSummary, open_world::DEFAULT_PROTOCOLS};

pub(crate) struct OpenEpisode {
    pub episode: Episode,
    /// A later one of its gym has a higher number.
    pub number: u64,
    closing: CancellationToken,
    state: Mutex<State>,
}

struct State {
    listening: Option<Listening>,
    /// The requests that are under way.
    users: usize,
    last_used: Instant,
    /// By this, a call through a listener is noticed.
    last_seq: u64,
    run_id: Option<String>,
}

/// An episode does not expire while one of these exists.
pub(crate) struct InUse(Arc<OpenEpisode>);

impl OpenEpisode {
    pub fn new(episode: Episode, number: u64) -> Arc<Self> {
        let state = State {
            listening: None,
            users: 0,
            last_used: Instant::now(),
            last_seq: episode.world().status().revision.last_seq,
            run_id: None,
        };
        Arc::new(Self {
            episode,
            number,
            closing: CancellationToken::new(),
            state: Mutex::new(state),
        })
    }

    pub fn id(&self) -> &str {
        &self.episode.id
    }

    pub fn last_seq(&self) -> u64 {
        self.episode.world().status().revision.last_seq
    }

    pub fn is_idle_for(&self, limit: Duration) -> bool {
        let last_seq = self.last_seq();
        let mut state = lock(&self.state);
        if state.users > 0 || state.last_seq != last_seq {
            state.last_seq = last_seq;
            state.last_used = Instant::now();
        }
        state.last_used.elapsed() >= limit
    }

    pub fn is_closed(&self) -> bool {
        self.closing.is_cancelled()
    }

    /// Dropping `work` also ends any grader or other party that it has started.
    pub async fn unless_closed<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        match self.closing.run_until_cancelled(work).await {
            Some(result) if !self.is_closed() => result,
            _ => Err(closed(self.id())),
        }
    }

    pub fn listen(&self, port: &SharedPort, group: &ListenerGroup) -> Result<Binding> {
        // Under the lock, so that whatever ends the episode meanwhile finds the listeners.
        let mut state = lock(&self.state);
        if self.is_closed() {
            return Err(closed(self.id()));
        }
        let handle = self.episode.handle()?.clone();
        let listening = match &mut state.listening {
            Some(listening) => listening,
            none => {
                let placement = Placement::Shared(port.clone());
                none.insert(Listening::start(
                    handle,
                    &DEFAULT_PROTOCOLS,
                    placement,
                    group,
                )?)
            }
        };
        Ok(listening.binding())
    }

    pub fn stop_listening(&self) {
        lock(&self.state).listening = None;
    }

    pub fn note_report(&self, run_id: &str) {
        lock(&self.state).run_id = Some(run_id.into());
    }

    /// Its world can still be read and copied.
    pub async fn close(&self) {
        self.closing.cancel();
        self.stop_listening();
        let closed = self.episode.world().close().await;
        closed.or_log("close an episode's world");
    }

    pub fn is_unrewarded(&self) -> bool {
        self.episode.end().is_some_and(|ended| ended.reward() == 0)
    }

    pub fn summary(&self) -> EpisodeSummary {
        let (ended, status) = (self.episode.end(), self.episode.world().status());
        let state = lock(&self.state);
        EpisodeSummary {
            episode: self.episode.info(),
            is_live: !self.is_closed(),
            calls: status.calls,
            last_seq: status.revision.last_seq,
            started_ms: self.episode.started_ms,
            reward: ended.as_ref().map(Ended::reward),
            verdict: ended.as_ref().map(Ended::verdict),
            run_id: state.run_id.clone(),
        }
    }
}

impl InUse {
    pub fn of(open: Arc<OpenEpisode>) -> Self {
        lock(&open.state).users += 1;
        Self(open)
    }
}

impl Deref for InUse {
    type Target = OpenEpisode;

    fn deref(&self) -> &OpenEpisode {
        &self.0
    }
}

impl Drop for InUse {
    fn drop(&mut self) {
        let last_seq = self.0.last_seq();
        let mut state = lock(&self.0.state);
        state.users -= 1;
        state.last_used = Instant::now();
        state.last_seq = last_seq;
    }
}

pub(crate) fn closed(id: &str) -> Error {
    let message = format!(
        "The episode `{}` is not open. It was closed, or it expired for want of use.",
        shorten(id, 80)
    );
    Error::new(Code::EpisodeClosed, message)
}
