//! Moving through a world's history. The line that a move leaves stays as a branch, and listeners
//! keep working.

use firedrill_compiler::Compiled;
use firedrill_model::{Error, Logged, Result, lock};
use firedrill_world::{blocking, verify_behavior};

use crate::{
    api::{
        BranchParams, Branches, Changes, DiffParams, Empty, ReloadParams, Reloaded,
        RenameBranchParams, ResetParams, ScenarioParams, SeqParams, Titled, WorldInfo, WorldStatus,
    },
    control::Control,
    open_world::Source,
};

impl Control {
    /// Restores the baseline, of the whole world or of some Tools.
    pub async fn world_reset(&self, world: &str, params: ResetParams) -> Result<WorldStatus> {
        let open = self.opened(world)?;
        match params.packages {
            None => open.world.reset().await?,
            Some(packages) if packages.is_empty() => {
                return Err(Error::invalid(
                    "`packages` names no Tool. Leave it out to reset everything.",
                ));
            }
            Some(packages) => open.world.reset_tools(packages).await?,
        }
        Ok(open.status())
    }

    /// Goes back to just before the last full reset.
    pub async fn world_undo_reset(&self, world: &str, _: Empty) -> Result<WorldStatus> {
        let open = self.opened(world)?;
        open.world.undo_reset().await?;
        Ok(open.status())
    }

    /// Goes back to just after the entry `seq`; 0 is the start.
    pub async fn world_rewind(&self, world: &str, params: SeqParams) -> Result<WorldStatus> {
        let open = self.opened(world)?;
        open.world.rewind(params.seq).await?;
        Ok(open.status())
    }

    /// Starts again from another scenario, or from none.
    pub async fn world_switch_scenario(
        &self,
        world: &str,
        params: ScenarioParams,
    ) -> Result<WorldInfo> {
        let open = self.opened(world)?;
        open.world.switch_scenario(params.scenario).await?;
        Ok(open.info())
    }

    /// Moves the world to the current source. If that does not compile, nothing changes.
    pub async fn world_reload(&self, world: &str, params: ReloadParams) -> Result<Reloaded> {
        let open = self.opened(world)?;
        let workspace = open.workspace.clone();
        let Compiled {
            build, warnings, ..
        } = blocking(move || workspace.build(None)).await?;
        verify_behavior(&build, None).await?;

        let own_scenario = open.world.setup().origin.scenario.clone();
        let is_scenario_gone = own_scenario
            .as_ref()
            .is_some_and(|id| build.scenario(id).is_err());
        if is_scenario_gone && params.scenario.is_none() {
            let scenarios = Some(Titled::scenarios_of(&build));
            return Ok(Reloaded {
                reloaded: false,
                misfits: Vec::new(),
                scenarios,
            });
        }

        let _one_at_a_time = open.changing_builds.lock().await;
        open.note_builds(Some(&build.hash))?;
        let source = Source {
            build_hash: Some(build.hash.clone()),
            warnings: warnings.into(),
        };
        let scenario = params.scenario.unwrap_or(own_scenario);
        let reload = open
            .world
            .reload(build, scenario, params.misfits.unwrap_or_default())
            .await?;
        if reload.is_done {
            *lock(&open.source) = source;
            open.update_listeners()?;
        }
        open.note_builds(None)
            .or_log("let go of builds that no branch needs");
        Ok(Reloaded {
            reloaded: reload.is_done,
            misfits: reload.misfits,
            scenarios: None,
        })
    }

    pub async fn history_list(&self, world: &str, _: Empty) -> Result<Branches> {
        Ok(Branches {
            branches: self.opened(world)?.world.branches(),
        })
    }

    /// Goes to the tip of a branch, with that branch's own scenario and build.
    pub async fn history_switch(&self, world: &str, params: BranchParams) -> Result<WorldStatus> {
        let open = self.opened(world)?;
        open.world.switch_branch(params.branch_id).await?;
        open.update_listeners()?;
        Ok(open.status())
    }

    pub async fn history_rename(
        &self,
        world: &str,
        params: RenameBranchParams,
    ) -> Result<Branches> {
        let open = self.opened(world)?;
        open.world
            .rename_branch(params.branch_id, params.name)
            .await?;
        Ok(Branches {
            branches: open.world.branches(),
        })
    }

    /// For good. Entries that another branch shares stay with that branch.
    pub async fn history_delete(&self, world: &str, params: BranchParams) -> Result<Branches> {
        let open = self.opened(world)?;
        let _one_at_a_time = open.changing_builds.lock().await;
        open.world.delete_branch(params.branch_id).await?;
        open.note_builds(None)
            .or_log("let go of builds that no branch needs");
        Ok(Branches {
            branches: open.world.branches(),
        })
    }

    /// The rows that differ between any two points.
    pub async fn history_diff(&self, world: &str, params: DiffParams) -> Result<Changes> {
        self.read(world, move |view| view.diff(&params)).await
    }
}
