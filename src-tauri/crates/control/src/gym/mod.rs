//! A gym that an operator has open: its episodes, their limit and their expiry.
//!
//! The roster's lock is taken before an episode's, and neither is held across an await.

pub(crate) mod open_episode;
pub(crate) mod openenv;
mod roster;
pub(crate) mod trajectory_file;

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, Mutex},
    time::Duration,
};

use firedrill_drills::episode::{Ended, Episode, Gym};
use firedrill_model::{Code, Diagnostic, Error, Result, Seed, counted, lock, random_hex};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use self::{
    open_episode::{InUse, OpenEpisode},
    openenv::OpenEnvServer,
    roster::{REMEMBERED_SHOWN, Roster},
};
use crate::{
    api::{GymEpisodes, GymEpisodesParams, GymInfo, Notification, OpenGymParams, RunResult},
    control::Control,
    workspace::Workspace,
};

const DEFAULT_MAX_LIVE: usize = 20_000;
const DEFAULT_IDLE_MS: u64 = 30 * 60 * 1000;
const MAX_IDLE_MS: u64 = 30 * 24 * 60 * 60 * 1000;
/// An episode expires up to this share of its time late.
const CHECKS_IN_IDLE_TIME: u32 = 10;
const NOTIFICATION_PAUSE: Duration = Duration::from_millis(250);

pub(crate) struct OpenGym {
    pub id: String,
    pub gym: Arc<Gym>,
    pub workspace: Workspace,
    pub warnings: Arc<[Diagnostic]>,
    pub settings: Settings,
    pub server: Mutex<Option<OpenEnvServer>>,
    pub closing: CancellationToken,
    control: Control,
    roster: Mutex<Roster>,
}

pub(crate) struct Settings {
    pub max_live: usize,
    pub idle: Duration,
    pub is_watched: bool,
    is_from_command_line: bool,
}

impl Settings {
    pub fn of(params: &OpenGymParams) -> Result<Self> {
        let max_live = params.max_live.unwrap_or(DEFAULT_MAX_LIVE);
        if max_live == 0 {
            return Err(Error::invalid("The limit on live episodes is 1 or more."));
        }
        let idle_ms = params.idle_ms.unwrap_or(DEFAULT_IDLE_MS);
        if !(10..=MAX_IDLE_MS).contains(&idle_ms) {
            return Err(Error::invalid(
                "An episode's idle time is from 10 ms to 30 days.",
            ));
        }
        Ok(Self {
            max_live,
            idle: Duration::from_millis(idle_ms),
            is_watched: params.watch == Some(true),
            is_from_command_line: params.from_command_line == Some(true),
        })
    }
}

impl OpenGym {
    pub fn start(
        control: Control,
        gym: Gym,
        workspace: Workspace,
        warnings: Vec<Diagnostic>,
        settings: Settings,
        closing: CancellationToken,
    ) -> Arc<Self> {
        let open = Arc::new(Self {
            id: format!("gym_{}", random_hex(8)),
            gym: Arc::new(gym),
            workspace,
            warnings: warnings.into(),
            roster: Mutex::new(Roster::new(settings.is_watched)),
            settings,
            server: Mutex::default(),
            closing,
            control,
        });
        open.spawn(open.clone().expire_episodes());
        if open.settings.is_watched {
            open.spawn(open.clone().report_changes());
        }
        open
    }

    /// `work` ends when the gym closes.
    pub fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        tokio::spawn(self.closing.clone().run_until_cancelled_owned(work));
    }

    pub fn info(&self) -> GymInfo {
        let server = lock(&self.server);
        GymInfo {
            gym_id: self.id.clone(),
            root: self.workspace.root.clone(),
            build_hash: self.gym.build.hash.clone(),
            drills: self.gym.drills(),
            skipped: self.gym.skipped.clone(),
            max_live: self.settings.max_live,
            idle_ms: self.settings.idle.as_millis() as u64,
            url: server.as_ref().map(|server| server.url.clone()),
            needs_token: server.as_ref().is_some_and(|server| server.needs_token),
            from_command_line: self.settings.is_from_command_line,
            warnings: self.warnings.to_vec(),
        }
    }

    pub async fn start_episode(
        &self,
        drill_id: &str,
        scenario: Option<String>,
        seed: Option<Seed>,
    ) -> Result<InUse> {
        self.admit(Episode::start(self.gym.clone(), drill_id, scenario, seed))
            .await
    }

    pub async fn admit(&self, making: impl Future<Output = Result<Episode>>) -> Result<InUse> {
        self.check_room(&lock(&self.roster))?;
        let episode = making.await?;
        // Others may have come meanwhile.
        let mut roster = lock(&self.roster);
        self.check_room(&roster)?;
        let open = InUse::of(roster.add(episode));
        drop(roster);
        // An invariant may fail before the first turn.
        if let Some(ended) = open.episode.end() {
            self.note_end(&open, &ended);
        }
        Ok(open)
    }

    fn note_end(&self, open: &OpenEpisode, ended: &Ended<'_>) {
        open.stop_listening();
        let drill_id = open.episode.drill_id();
        let problem = lock(&self.roster).count(drill_id, ended);
        if let Some(message) = problem {
            self.control.notify(Notification::GymProblem {
                gym_id: self.id.clone(),
                drill_id: drill_id.into(),
                message: message.into(),
            });
        }
    }

    fn check_room(&self, roster: &Roster) -> Result<()> {
        if self.closing.is_cancelled() {
            return Err(Error::not_found("The gym is closed."));
        }
        if roster.live.len() >= self.settings.max_live {
            let limit = counted(self.settings.max_live as u64, "live episode");
            let message =
                format!("The gym is at its limit of {limit}. Close one, or try again shortly.");
            return Err(Error::new(Code::EpisodeLimitReached, message));
        }
        Ok(())
    }

    pub fn live(&self, id: &str) -> Option<InUse> {
        lock(&self.roster).live.get(id).cloned().map(InUse::of)
    }

    pub fn live_or_remembered(&self, id: &str) -> Option<InUse> {
        lock(&self.roster).find(id).map(InUse::of)
    }

    pub fn list(&self, params: &GymEpisodesParams) -> Result<GymEpisodes> {
        let held = params.hold.as_ref().map_or(0, Vec::len);
        if params.limit.unwrap_or(0).max(held) > REMEMBERED_SHOWN {
            let message =
                format!("`limit` and `hold` each take at most {REMEMBERED_SHOWN} episodes.");
            return Err(Error::invalid(message));
        }
        Ok(lock(&self.roster).list(params))
    }

    /// Gives the episode's end, if this was it.
    pub async fn answer<'a>(
        &self,
        open: &'a OpenEpisode,
        answer: Option<Value>,
        is_final: bool,
    ) -> Result<Option<Ended<'a>>> {
        let ended = open
            .unless_closed(open.episode.answer(answer, is_final))
            .await?;
        if let Some(ended) = &ended {
            self.note_end(open, ended);
        }
        lock(&self.roster).changes += 1;
        Ok(ended)
    }

    pub async fn keep(
        &self,
        open: &OpenEpisode,
        ended: &Ended<'_>,
        report_dir: Option<PathBuf>,
        labels: &BTreeMap<String, String>,
    ) -> Result<RunResult> {
        let reports = self.workspace.reports(report_dir.as_deref())?;
        let run = ended.keep(&reports, labels).await?;
        open.note_report(&run.run_id);
        lock(&self.roster).changes += 1;
        Ok(run)
    }

    pub async fn close_episode(&self, id: &str) {
        let removed = lock(&self.roster).remove(id);
        if let Some(open) = removed {
            open.close().await;
        }
    }

    async fn expire_episodes(self: Arc<Self>) {
        let idle = self.settings.idle;
        loop {
            tokio::time::sleep(idle / CHECKS_IN_IDLE_TIME).await;
            for open in self.all_live() {
                if open.is_idle_for(idle) {
                    self.close_episode(open.id()).await;
                }
            }
        }
    }

    fn all_live(&self) -> Vec<Arc<OpenEpisode>> {
        lock(&self.roster).live.values().cloned().collect()
    }

    /// Calls through listeners pass no gym, so it looks at the journals.
    async fn report_changes(self: Arc<Self>) {
        let mut known = (0, 0);
        loop {
            tokio::time::sleep(NOTIFICATION_PAUSE).await;
            let entries: u64 = self.all_live().iter().map(|open| open.last_seq()).sum();
            let latest = (lock(&self.roster).changes, entries);
            if latest != known {
                known = latest;
                let gym_id = self.id.clone();
                self.control.notify(Notification::GymChanged { gym_id });
            }
        }
    }

    /// Returns once its port is free.
    pub async fn close(&self) {
        self.closing.cancel();
        let server = lock(&self.server).take();
        if let Some(server) = server {
            server.close().await;
        }
        for open in self.all_live() {
            self.close_episode(open.id()).await;
        }
    }
}
