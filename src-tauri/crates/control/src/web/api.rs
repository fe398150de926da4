//! What a page with the inspector's token can ask for, under `/api`.

use std::{
    collections::VecDeque,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use firedrill_listeners::http::{
    Body, Incoming, IntoResponse, Refusal, Response, StatusCode, json_text_response,
};
use firedrill_model::{At, Logged, Result, json, lock};
use serde_json::Value;
use tempfile::NamedTempFile;
use tokio_util::io::ReaderStream;

use super::{
    events::Events,
    files::Reports,
    methods::{self, Effect},
    remembered::Remembered,
};
use crate::{
    api::{Empty, LocateParams},
    control::Control,
    methods::table::read,
    session::Session,
    transport::reply_text,
};

/// A tab that is closed cannot close the attempt that it showed.
const MAX_OPEN_ATTEMPTS: usize = 8;

pub(super) struct Api {
    session: Arc<Session>,
    root: PathBuf,
    events: Events,
    remembered: Remembered,
    pub reports: Reports,
    /// Their worlds' ids, the oldest first.
    open_attempts: Mutex<VecDeque<String>>,
}

impl Api {
    pub fn new(session: Arc<Session>, root: PathBuf) -> Arc<Self> {
        Arc::new(Self {
            events: Events::of(&session.control),
            session,
            root,
            remembered: Remembered::default(),
            reports: Reports::default(),
            open_attempts: Mutex::default(),
        })
    }

    pub fn control(&self) -> &Control {
        &self.session.control
    }

    pub async fn answer(self: &Arc<Self>, request: &Incoming) -> Result<Response, Refusal> {
        let body = if request.body.is_empty() {
            Value::Null
        } else {
            request.json()?
        };
        let reply = match request.path() {
            "/api/launch" => reply_text(Ok(json::text(&self.session.launch().await))),
            "/api/control" => self.control_request(body).await,
            "/api/events" => return Ok(self.events.stream_to(text_of(&body, "tabId"))),
            "/api/report" => reply_text(self.report_link(body).await),
            "/api/export" => match self.export(body).await {
                Ok(download) => return Ok(download),
                Err(error) => reply_text(Err(error)),
            },
            _ => return Err(Refusal::no_route(request)),
        };
        Ok(json_text_response(StatusCode::OK, reply))
    }

    async fn control_request(self: &Arc<Self>, mut request: Value) -> String {
        let method = text_of(&request, "method").unwrap_or_default();
        let params = request
            .get_mut("params")
            .map(Value::take)
            .unwrap_or_default();
        let effect = match methods::effect_of(&method, &params) {
            Ok(Effect::Reads) => return reply_text(self.call(&method, params).await),
            Ok(effect) => effect,
            Err(error) => return reply_text(Err(error)),
        };

        let api = self.clone();
        let tab_id = text_of(&request, "tabId");
        let change = async move {
            let answered = api.call(&method, params).await;
            if effect == Effect::ChangesSession {
                api.events.resync(tab_id);
            }
            reply_text(answered)
        };
        self.remembered
            .answer(text_of(&request, "requestId"), change)
            .await
    }

    async fn call(&self, method: &str, params: Value) -> Result<String> {
        let params = methods::bound_to(&self.root, method, params)?;
        let world = match method {
            "runs.openAttempt" => self.control().runs_open_attempt(read(params)?).await?,
            "episode.open" => self.control().episode_open(read(params)?).await?,
            _ => return self.session.request_text(method, params).await,
        };
        if let Some(oldest) = self.make_room_for(&world.world_instance_id) {
            let closed = self.control().world_close(&oldest, Empty {}).await;
            closed.or_log("close an attempt's world");
        }
        Ok(json::text(&world))
    }

    /// Gives the attempt's world that is to be closed, if there is one too many.
    fn make_room_for(&self, world_id: &str) -> Option<String> {
        let mut open = lock(&self.open_attempts);
        open.retain(|id| self.control().opened(id).is_ok());
        open.push_back(world_id.into());
        if open.len() > MAX_OPEN_ATTEMPTS {
            return open.pop_front();
        }
        None
    }

    async fn report_link(&self, ids: Value) -> Result<String> {
        let params = LocateParams {
            root: self.root.clone(),
            ids: read(ids)?,
        };
        let place = self.control().runs_locate(params).await?;
        Ok(json::text(&self.reports.link_to(&place)))
    }

    /// The entries go through a file, since there may be millions.
    async fn export(&self, params: Value) -> Result<Response> {
        let mut params = methods::without_paths(params)?;
        let file = NamedTempFile::new().at("write in", &std::env::temp_dir())?;
        params["path"] = json::value(&file.path());
        let exported = self.control().request("activity.export", params).await?;

        let headers = [
            ("content-type", "application/x-ndjson".to_owned()),
            ("firedrill-entries", exported["entries"].to_string()),
        ];
        let contents = ReaderStream::new(tokio::fs::File::from_std(file.into_file()));
        Ok((headers, Body::from_stream(contents)).into_response())
    }
}

fn text_of(body: &Value, field: &str) -> Option<String> {
    body[field].as_str().map(String::from)
}
