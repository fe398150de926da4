//! Methods that save a world as a scenario or a drill, or prepare to. None replaces a file.

use firedrill_compiler::read_assertions;
use firedrill_drills::Recording;
use firedrill_model::Result;
use firedrill_world::blocking;

use crate::{
    api::{
        CheckParams, DrillCheck, Proposals, ProposeParams, SaveDrillParams, SaveScenarioParams,
        Saved, SavedDrill,
    },
    authoring,
    control::Control,
};

impl Control {
    /// Saves the world as a scenario file that goes on from where it is.
    pub async fn scenario_save(&self, world: &str, params: SaveScenarioParams) -> Result<Saved> {
        let root = self.opened(world)?.workspace.root.clone();
        let path = self
            .read(world, move |view| {
                authoring::save_scenario(&root, view, params)
            })
            .await?;
        Ok(Saved { path })
    }

    /// Assertions that describe what an agent has done in the world.
    pub async fn drills_propose(&self, world: &str, params: ProposeParams) -> Result<Proposals> {
        let recording = self.recording(world, params.actor_id).await?;
        recording.propose().await
    }

    /// Judges `assertions` in two fresh worlds: after the agent's calls, and after none.
    pub async fn drills_check(&self, world: &str, params: CheckParams) -> Result<DrillCheck> {
        let recording = self.recording(world, Some(params.actor_id)).await?;
        let assertions = read_assertions(&recording.setup.build, params.assertions)?;
        recording.check(&assertions).await
    }

    /// Saves a drill that starts where the agent did.
    pub async fn drills_save(&self, world: &str, params: SaveDrillParams) -> Result<SavedDrill> {
        let root = self.opened(world)?.workspace.root.clone();
        let recording = self.recording(world, Some(params.actor_id.clone())).await?;
        let assertions = read_assertions(&recording.setup.build, params.assertions.clone())?;
        let problems = recording.check(&assertions).await?.problems;

        let path = blocking(move || authoring::save_drill(&root, &recording, params)).await?;
        Ok(SavedDrill { path, problems })
    }

    async fn recording(&self, world: &str, actor_id: Option<String>) -> Result<Recording> {
        self.read(world, move |view| {
            Recording::read(view, actor_id.as_deref())
        })
        .await
    }
}
