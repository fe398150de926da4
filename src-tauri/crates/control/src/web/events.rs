//! What is pushed to each tab, as an endless answer of JSON lines.

use std::{convert::Infallible, time::Duration};

use firedrill_listeners::http::{Body, IntoResponse, Response, header};
use firedrill_model::Logged;
use futures_util::{StreamExt, stream};
use serde_json::json;
use tokio::{
    sync::{
        broadcast::{self, error::RecvError},
        mpsc,
    },
    time::timeout,
};
use tokio_util::task::AbortOnDropHandle;

use crate::{api::Notification, control::Control};

/// A tab that falls further behind is told to read everything again.
const MAX_UNREAD: usize = 1024;
/// By a ping, a tab tells a quiet world from a connection that has died.
const PING_INTERVAL: Duration = Duration::from_secs(10);
const PING: &str = r#"{"event":"ping"}"#;
const RESYNC: &str = r#"{"event":"resync"}"#;

#[derive(Clone)]
struct Event {
    line: String,
    /// The tab that knows already.
    except_tab: Option<String>,
}

pub(super) struct Events {
    to_tabs: broadcast::Sender<Event>,
    resyncs: mpsc::UnboundedSender<Event>,
    _passing_on: AbortOnDropHandle<()>,
}

impl Events {
    pub fn of(control: &Control) -> Self {
        let to_tabs = broadcast::Sender::new(MAX_UNREAD);
        let (resyncs, queued) = mpsc::unbounded_channel();
        let passing_on = pass_on(control.notifications(), queued, to_tabs.clone());
        Self {
            to_tabs,
            resyncs,
            _passing_on: AbortOnDropHandle::new(tokio::spawn(passing_on)),
        }
    }

    /// Tells the other tabs to read everything again.
    pub fn resync(&self, except_tab: Option<String>) {
        let line = RESYNC.into();
        let queued = self.resyncs.send(Event { line, except_tab });
        queued.or_log("tell the other tabs");
    }

    pub fn stream_to(&self, tab_id: Option<String>) -> Response {
        let later = stream::unfold((self.to_tabs.subscribe(), tab_id), async |mut state| {
            let line = next_line(&mut state.0, state.1.as_deref()).await?;
            Some((line, state))
        });
        let lines = stream::iter([PING.to_owned()]).chain(later);
        let body = Body::from_stream(lines.map(|line| Ok::<_, Infallible>(line + "\n")));
        ([(header::CONTENT_TYPE, "application/x-ndjson")], body).into_response()
    }
}

async fn pass_on(
    mut notifications: mpsc::UnboundedReceiver<Notification>,
    mut resyncs: mpsc::UnboundedReceiver<Event>,
    to_tabs: broadcast::Sender<Event>,
) {
    loop {
        let event = tokio::select! {
            // In this order, a run's last progress comes before the resync that ends it.
            biased;
            Some(notification) = notifications.recv() => Event {
                line: json!({"event": "control", "payload": notification}).to_string(),
                except_tab: None,
            },
            Some(resync) = resyncs.recv() => resync,
            else => return,
        };
        // It fails only if no tab is open.
        _ = to_tabs.send(event);
    }
}

async fn next_line(
    events: &mut broadcast::Receiver<Event>,
    tab_id: Option<&str>,
) -> Option<String> {
    let next = async {
        loop {
            match events.recv().await {
                Ok(event) if tab_id.is_some() && event.except_tab.as_deref() == tab_id => {}
                Ok(event) => return Some(event.line),
                Err(RecvError::Lagged(_)) => return Some(RESYNC.into()),
                Err(RecvError::Closed) => return None,
            }
        }
    };
    timeout(PING_INTERVAL, next)
        .await
        .unwrap_or(Some(PING.into()))
}
