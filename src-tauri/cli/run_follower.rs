//! Ties runs to the terminal: Ctrl+C cancels them, and stderr shows their warnings and progress.

use std::{io::IsTerminal, pin::pin, time::Duration};

use firedrill_control::{Control, api::Notification};
use tokio::{
    sync::watch,
    time::{Instant, interval_at},
};

use crate::{
    launch::process,
    output::{note, warn, write_stderr},
    run_summary::counted,
};

const LOG_PAUSE: Duration = Duration::from_secs(10);

pub struct RunFollower {
    control: Control,
    is_interrupted: watch::Receiver<bool>,
}

impl RunFollower {
    /// From now on, Ctrl+C cancels every run of `control`, and any later one.
    pub fn start(control: &Control) -> Self {
        let (sender, is_interrupted) = watch::channel(false);
        let interrupted = process::interrupted();
        let cancelled_control = control.clone();
        tokio::spawn(async move {
            interrupted.await;
            sender.send_replace(true);
            cancelled_control.cancel_runs().await;
        });
        Self {
            control: control.clone(),
            is_interrupted,
        }
    }

    /// Shows the notifications that arrive until `run` ends.
    pub async fn follow<T>(&self, run: impl Future<Output = T>) -> T {
        let mut notifications = self.control.notifications();
        let mut run = pin!(run);
        // A log gets a line now and then, where a terminal has one that is rewritten.
        let mut log_times = interval_at(Instant::now() + LOG_PAUSE, LOG_PAUSE);
        let mut progress = String::new();
        let is_log = !std::io::stderr().is_terminal();
        let result = loop {
            tokio::select! {
                Some(notification) = notifications.recv() => show(&notification, &mut progress),
                _ = log_times.tick(), if is_log && !progress.is_empty() => note(&progress),
                result = &mut run => break result,
            }
        };

        while let Ok(notification) = notifications.try_recv() {
            show(&notification, &mut progress);
        }
        replace_progress_line("");
        result
    }

    pub fn is_interrupted(&self) -> bool {
        *self.is_interrupted.borrow()
    }

    pub async fn until_interrupted(&self) {
        let mut is_interrupted = self.is_interrupted.clone();
        // The sender goes only after it has sent true, so an error would mean the same.
        _ = is_interrupted
            .wait_for(|is_interrupted| *is_interrupted)
            .await;
    }
}

fn show(notification: &Notification, progress_line: &mut String) {
    match notification {
        Notification::RunWarnings { warnings, .. } => warn(warnings),
        Notification::RunProgress { progress, .. } => {
            *progress_line = format!(
                "[{}/{}] {}, trial {}",
                progress.finished_trials, progress.total_trials, progress.drill_id, progress.trial
            );
            replace_progress_line(progress_line);
        }
        Notification::ExploreProgress { progress, .. } => {
            if let Some(plan) = &progress.plan {
                replace_progress_line("");
                note(plan);
            }
            // Short, since a line that wraps cannot be rewritten.
            let attempts = progress.headline.split(':').next().unwrap_or_default();
            *progress_line = format!(
                "{attempts}, {}",
                counted(progress.findings.len() as u64, "finding")
            );
            replace_progress_line(progress_line);
        }
        _ => {}
    }
}

/// Rewrites one line of a terminal. Anywhere else it prints nothing.
fn replace_progress_line(line: &str) {
    if std::io::stderr().is_terminal() {
        write_stderr(&format!("\r\x1b[2K{line}"));
    }
}
