//! Running drills, lending `external` targets to the caller, and reading past runs.

use std::sync::Arc;

use firedrill_drills::{Agent, AgentCall, Captures, Hooks, TargetStatus, report};
use firedrill_model::{Diagnostic, Error, Result, json, lock, random_hex};
use firedrill_world::{blocking, verify_behavior};
use serde_json::Value;
use tokio::sync::oneshot;

use crate::{Control, api::*, workspace::Workspace};

/// An interaction that the caller's agent is playing.
pub(crate) struct Awaited {
    finish: oneshot::Sender<Result<Option<Value>, String>>,
    captures: Arc<Captures>,
}

/// Builds the project and runs the drills that `options` selects. `warn` is told the compiler's warnings first.
pub async fn run_drills(
    mut options: RunOptions,
    hooks: &Hooks,
    warn: impl FnOnce(&[Diagnostic]),
) -> Result<RunResult> {
    let workspace = Workspace::at(&options.root)?;
    options.root.clone_from(&workspace.root);
    let (place, hash) = (workspace.clone(), options.build_hash.clone());
    let compiled = blocking(move || place.build(hash.as_deref()).inspect(|_| place.tidy())).await?;
    warn(&compiled.warnings);
    verify_behavior(&compiled.build, None).await?;
    let reports = options.report_dir.as_ref().map_or_else(
        || workspace.folder("reports"),
        |folder| Ok(workspace.root.join(folder)),
    )?;
    firedrill_drills::run(&compiled.build, &options, hooks, &reports).await
}

impl Control {
    pub async fn drills_list(&self, params: RootParams) -> Result<DrillCatalog> {
        let build = blocking(move || firedrill_compiler::compile(&params.root))
            .await?
            .build;
        let drills = build.drills.iter().map(|drill| DrillInfo {
            id: drill.id.clone(),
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
        let targets = build.targets.iter().map(|target| TargetInfo {
            id: target.id.clone(),
            kind: json::value(&target.kind)["kind"]
                .as_str()
                .unwrap_or_default()
                .into(),
        });
        Ok(DrillCatalog {
            drills: drills.collect(),
            suites: suites.collect(),
            targets: targets.collect(),
        })
    }

    /// Returns when the run ends. A drill that fails is a verdict, not an error.
    pub async fn drills_run(&self, params: RunParams) -> Result<RunResult> {
        let _running = self.0.running.token();
        let (key, cancel) = (
            params.run_key.unwrap_or_else(|| random_hex(8)),
            self.0.closing.child_token(),
        );
        match lock(&self.0.runs).entry(key.clone()) {
            std::collections::hash_map::Entry::Vacant(free) => _ = free.insert(cancel.clone()),
            _ => {
                return Err(Error::conflict(format!(
                    "A run with the key `{key}` is under way."
                )));
            }
        }
        let (control, run_key) = (self.clone(), key.clone());
        let progress = Arc::new(move |progress| {
            control.notify(Notification::RunProgress {
                run_key: run_key.clone(),
                progress,
            })
        });
        let (control, run_key) = (self.clone(), key.clone());
        let agent: Agent =
            Arc::new(move |call| Box::pin(control.clone().lend(run_key.clone(), call)));
        let hooks = Hooks {
            cancel,
            progress: Some(progress),
            agent: Some(agent).filter(|_| params.agent == Some(true)),
        };
        let result = run_drills(params.options, &hooks, |_| {}).await;
        lock(&self.0.runs).remove(&key);
        lock(&self.0.invocations).retain(|_, awaited| !awaited.finish.is_closed());
        result
    }

    async fn lend(self, run_key: String, call: AgentCall) -> Result<Option<Value>, String> {
        let AgentCall {
            drill_id,
            trial,
            attempt,
            invocation,
            binding,
            captures,
            stop,
        } = call;
        let (invocation_id, (finish, finished)) =
            (format!("invocation_{}", random_hex(8)), oneshot::channel());
        lock(&self.0.invocations).insert(invocation_id.clone(), Awaited { finish, captures });
        let (invocation, binding) = (Box::new(invocation), Box::new(binding));
        self.notify(Notification::AgentStart {
            run_key,
            invocation_id: invocation_id.clone(),
            drill_id,
            trial,
            attempt,
            invocation,
            binding,
        });
        let pass_on_stop = async {
            let reason = if stop.stopped().await == TargetStatus::TimedOut {
                "timed_out"
            } else {
                "cancelled"
            };
            self.notify(Notification::AgentCancel {
                invocation_id,
                reason,
            });
            // A caller that has gone will never answer.
            self.0.closing.cancelled().await;
        };
        tokio::select! {
            Ok(ended) = finished => ended,
            () = pass_on_stop => Ok(None),
        }
    }

    pub async fn drills_cancel(&self, params: CancelParams) -> Result<Empty> {
        lock(&self.0.runs)
            .get(&params.run_key)
            .inspect(|run| run.cancel());
        Ok(Empty {})
    }

    pub async fn agent_finish(&self, params: FinishParams) -> Result<Empty> {
        let awaited = lock(&self.0.invocations)
            .remove(&params.invocation_id)
            .ok_or_else(|| no_invocation(&params.invocation_id))?;
        _ = awaited
            .finish
            .send(params.error.map_or(Ok(params.output), Err));
        Ok(Empty {})
    }

    pub async fn agent_capture(&self, params: CaptureParams) -> Result<Kept> {
        let captures = lock(&self.0.invocations)
            .get(&params.invocation_id)
            .map(|awaited| awaited.captures.clone());
        let captures = captures.ok_or_else(|| no_invocation(&params.invocation_id))?;
        blocking(move || {
            Ok(Kept {
                kept: captures.add(params.capture)?,
            })
        })
        .await
    }

    pub async fn runs_list(&self, params: RunsParams) -> Result<Runs> {
        let reports = Workspace::at(&params.root)?.path("reports");
        blocking(move || {
            Ok(Runs {
                runs: report::list_runs(&reports, params.limit.unwrap_or(100)),
            })
        })
        .await
    }

    pub async fn runs_get(&self, params: ReportParams) -> Result<RunResult> {
        blocking(move || report::read_run(&params.report_directory)).await
    }
}

fn no_invocation(id: &str) -> Error {
    Error::not_found(format!("The interaction `{id}` has ended, or never began."))
}
