//! Exploring a drill, and adding what was found to the project.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use firedrill_drills::{
    explore::{self, kept},
    report,
};
use firedrill_model::{Error, Result, is_id, lock, shorten};
use firedrill_world::blocking;

use crate::{
    api::{
        AddFindingParams, ExploreParams, ExploreProgress, Exploring, LiveExploration, Notification,
        RootParams, RunResult, Saved,
    },
    authoring,
    control::Control,
    workspace::Workspace,
};

impl Control {
    /// Returns when the exploration ends. A finding is a result, not an error.
    pub async fn drills_explore(&self, params: ExploreParams) -> Result<RunResult> {
        let mut run = self.prepare_run(params.run).await?;
        let (control, run_key, root) = (
            self.clone(),
            run.active.key.clone(),
            run.options.root.clone(),
        );
        run.hooks.explore_progress = Some(Arc::new(move |progress: ExploreProgress| {
            lock(&control.0.explorations)
                .entry(run_key.clone())
                .and_modify(|(_, so_far)| so_far.catch_up(&progress))
                .or_insert_with(|| (root.clone(), progress.clone()));
            control.notify(Notification::ExploreProgress {
                run_key: run_key.clone(),
                progress: Box::new(progress),
            });
        }));
        explore::explore(
            &run.build,
            &run.options,
            &params.options,
            &run.hooks,
            &run.reports,
        )
        .await
    }

    /// The project's explorations that are under way, for a client that has missed notifications.
    pub async fn drills_exploring(&self, params: RootParams) -> Result<Exploring> {
        let root = Workspace::at(&params.root)?.root;
        let mut explorations = Vec::new();
        for (run_key, (own_root, progress)) in lock(&self.0.explorations).iter() {
            if *own_root == root {
                explorations.push(LiveExploration {
                    run_key: run_key.clone(),
                    progress: progress.clone(),
                });
            }
        }
        Ok(Exploring { explorations })
    }

    /// Copies a finding's drill into the project's source. It replaces no file.
    pub async fn findings_add(&self, params: AddFindingParams) -> Result<Saved> {
        let workspace = Workspace::at(&params.root)?;
        blocking(move || {
            let id = &params.finding_id;
            let run = match &params.run_id {
                Some(run_id) => Some(report::find_run(
                    &reports_of(&workspace, params.report_dir.as_deref()),
                    run_id,
                )?),
                None => find_finding(&workspace, params.report_dir.as_deref(), id),
            };
            let Some(run) = run.filter(|run| is_id(id) && kept::drill_file(run, id).is_file())
            else {
                return Err(Error::not_found(format!(
                    "No report has the finding `{}`. If it was explored with --report-dir, give that here too.",
                    shorten(id, 100)
                )));
            };
            Ok(Saved {
                path: authoring::add_finding(&workspace.root, &run, id)?,
            })
        })
        .await
    }
}

fn reports_of(workspace: &Workspace, report_dir: Option<&Path>) -> PathBuf {
    report_dir.map_or(workspace.path("reports"), |folder| {
        workspace.root.join(folder)
    })
}

/// The folder of the newest run that has it: in `report_dir`, or else among the project's own.
pub(super) fn find_finding(
    workspace: &Workspace,
    report_dir: Option<&Path>,
    id: &str,
) -> Option<PathBuf> {
    kept::find(&reports_of(workspace, report_dir), id)
        .or_else(|| kept::find(&workspace.path("reports"), id))
}
