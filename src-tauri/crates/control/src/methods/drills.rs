//! Running drills, and letting the caller play their `external` targets.

use std::{path::PathBuf, sync::Arc};

use firedrill_compiler::Compiled;
use firedrill_drills::{Agent, AgentCall, Captures, Hooks, TargetStatus};
use firedrill_model::{Build, Error, Result, json, lock, random_hex};
use firedrill_world::{blocking, verify_behavior};
use tokio::sync::oneshot;
use tokio_util::{sync::CancellationToken, task::task_tracker::TaskTrackerToken};

use super::{exploring::find_finding, reports::run_folder};
use crate::{
    api::{
        CancelParams, CaptureParams, DrillCatalog, DrillInfo, Empty, FinishParams, Kept,
        Notification, Progress, RootParams, RunOptions, RunParams, RunPlan, RunResult, TargetInfo,
        Titled,
    },
    control::{AgentResult, Awaited, Control},
    workspace::Workspace,
};

/// While this exists, the run can be cancelled by its key, and closing waits for it.
pub(super) struct ActiveRun {
    control: Control,
    pub key: String,
    cancel: CancellationToken,
    _tracked: TaskTrackerToken,
}

pub(super) struct PreparedRun {
    pub active: ActiveRun,
    pub build: Arc<Build>,
    pub options: RunOptions,
    pub hooks: Hooks,
    pub reports: PathBuf,
}

impl ActiveRun {
    pub fn begin(control: &Control, key: Option<String>) -> Result<Self> {
        let key = key.unwrap_or_else(|| random_hex(8));
        let cancel = control.0.closing.child_token();

        let mut runs = lock(&control.0.runs);
        if runs.contains_key(&key) {
            let message = format!("A run with the key `{key}` is under way.");
            return Err(Error::conflict(message));
        }
        runs.insert(key.clone(), cancel.clone());

        Ok(Self {
            control: control.clone(),
            key,
            cancel,
            _tracked: control.0.running.token(),
        })
    }

    /// They send `run.progress`, and play no `external` target.
    pub fn hooks(&self) -> Hooks {
        let control = self.control.clone();
        let key = self.key.clone();
        let report_progress = move |progress: Progress| {
            let run_key = key.clone();
            control.notify(Notification::RunProgress { run_key, progress });
        };
        Hooks {
            cancel: self.cancel.clone(),
            progress: Some(Arc::new(report_progress)),
            ..Hooks::default()
        }
    }

    fn callers_agent(&self) -> Agent {
        let control = self.control.clone();
        let key = self.key.clone();
        Arc::new(move |call| Box::pin(control.clone().ask_callers_agent(key.clone(), call)))
    }
}

impl Drop for ActiveRun {
    fn drop(&mut self) {
        let shared = &self.control.0;
        lock(&shared.runs).remove(&self.key);
        lock(&shared.explorations).remove(&self.key);
        lock(&shared.invocations).retain(|_, awaited| !awaited.finish.is_closed());
    }
}

impl Control {
    pub async fn drills_list(&self, params: RootParams) -> Result<DrillCatalog> {
        let compiled = blocking(move || firedrill_compiler::compile(&params.root)).await?;
        let build = compiled.build;

        let drills = build.drills.iter().map(|drill| DrillInfo {
            id: drill.id.clone(),
            path: compiled.drill_paths[&drill.id].clone(),
            title: drill.title.clone(),
            tags: drill.tags.clone(),
            target_id: drill.target_id.clone(),
            trials: drill.trials.count,
            assertions: drill.assertions.len(),
        });
        let suites = build.suites.iter().map(|suite| Titled {
            id: suite.id.clone(),
            title: suite.title.clone(),
        });
        let targets = build.targets.iter().map(|target| {
            let written = json::value(&target.kind);
            TargetInfo {
                id: target.id.clone(),
                kind: written["kind"].as_str().unwrap_or_default().into(),
            }
        });
        Ok(DrillCatalog {
            drills: drills.collect(),
            suites: suites.collect(),
            targets: targets.collect(),
        })
    }

    /// Returns when the run ends. A drill that fails is a verdict, not an error.
    pub async fn drills_run(&self, params: RunParams) -> Result<RunResult> {
        let run = self.prepare_run(params).await?;
        firedrill_drills::run(&run.build, &run.options, &run.hooks, &run.reports).await
    }

    /// What `drills_run` would play. It stores the build, and runs nothing.
    pub async fn drills_plan(&self, params: RunParams) -> Result<RunPlan> {
        let run = self.prepare_run(params).await?;
        firedrill_drills::plan(&run.build, &run.options, &run.hooks).await
    }

    pub(super) async fn prepare_run(&self, params: RunParams) -> Result<PreparedRun> {
        let run = ActiveRun::begin(self, params.run_key)?;
        let mut hooks = run.hooks();
        if params.agent == Some(true) {
            hooks.agent = Some(run.callers_agent());
        }

        let mut options = params.options;
        let workspace = Workspace::at(&options.root)?;
        options.root.clone_from(&workspace.root);
        if params.replay_run_id.is_some() {
            options.replay = Some(run_folder(
                &options.root,
                params.replay_run_id,
                options.replay,
            )?);
        }

        let compiled = {
            let workspace = workspace.clone();
            let options = options.clone();
            blocking(move || {
                let compiled = build_for(&workspace, &options)?;
                workspace.tidy();
                Ok(compiled)
            })
            .await?
        };
        if !compiled.warnings.is_empty() {
            self.notify(Notification::RunWarnings {
                run_key: run.key.clone(),
                warnings: compiled.warnings,
            });
        }
        verify_behavior(&compiled.build, None).await?;

        let reports = workspace.reports(options.report_dir.as_deref())?;
        Ok(PreparedRun {
            active: run,
            build: compiled.build,
            options,
            hooks,
            reports,
        })
    }

    pub async fn drills_cancel(&self, params: CancelParams) -> Result<Empty> {
        if let Some(run) = lock(&self.0.runs).get(&params.run_key) {
            run.cancel();
        }
        Ok(Empty {})
    }

    /// Sends `agent.start`, and waits for `agent.finish`.
    async fn ask_callers_agent(self, run_key: String, call: AgentCall) -> AgentResult {
        let invocation_id = format!("invocation_{}", random_hex(8));
        let (finish, finished) = oneshot::channel();
        let awaited = Awaited {
            finish,
            captures: call.captures,
        };
        lock(&self.0.invocations).insert(invocation_id.clone(), awaited);

        self.notify(Notification::AgentStart {
            run_key,
            invocation_id: invocation_id.clone(),
            drill_id: call.invocation.drill_id.clone(),
            trial: call.invocation.trial,
            attempt: call.attempt,
            invocation: Box::new(call.invocation),
            binding: Box::new(call.binding),
            interception: Box::new(call.interception),
        });

        let stop = call.stop;
        let pass_on_stop = async {
            let reason = match stop.stopped().await {
                TargetStatus::TimedOut => "timed_out",
                _ => "cancelled",
            };
            self.notify(Notification::AgentCancel {
                invocation_id,
                reason,
            });
            // A caller that has gone will never answer.
            self.0.closing.cancelled().await;
        };
        tokio::select! {
            Ok(result) = finished => result,
            () = pass_on_stop => Ok(None),
        }
    }

    pub async fn agent_finish(&self, params: FinishParams) -> Result<Empty> {
        let Some(awaited) = lock(&self.0.invocations).remove(&params.invocation_id) else {
            return Err(no_invocation(&params.invocation_id));
        };
        let result = match params.error {
            Some(error) => Err(error),
            None => Ok(params.output),
        };
        // It fails only if the attempt has stopped waiting, and then has its own result.
        _ = awaited.finish.send(result);
        Ok(Empty {})
    }

    pub async fn agent_capture(&self, params: CaptureParams) -> Result<Kept> {
        let captures = self.captures_of(&params.invocation_id)?;
        let kept = blocking(move || captures.add(params.capture)).await?;
        Ok(Kept { kept })
    }

    fn captures_of(&self, invocation_id: &str) -> Result<Arc<Captures>> {
        match lock(&self.0.invocations).get(invocation_id) {
            Some(awaited) => Ok(awaited.captures.clone()),
            None => Err(no_invocation(invocation_id)),
        }
    }
}

/// A drill that the project lacks may be a finding that one of its reports keeps.
fn build_for(workspace: &Workspace, options: &RunOptions) -> Result<Compiled> {
    let compiled = workspace.build(options.build_hash.as_deref())?;
    if let (Some(id), None) = (&options.drill, &options.build_hash)
        && compiled.build.drill(id).is_err()
        && let Some(run) = find_finding(workspace, options.report_dir.as_deref(), id)
    {
        let with_finding = firedrill_compiler::compile_with(&workspace.root, Some(&run.join(id)))?;
        workspace.store_build(&with_finding.build)?;
        return Ok(with_finding);
    }
    Ok(compiled)
}

fn no_invocation(id: &str) -> Error {
    Error::not_found(format!("The interaction `{id}` has ended, or never began."))
}
