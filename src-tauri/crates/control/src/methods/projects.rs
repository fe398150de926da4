//! Methods that write source files, or prepare to. None replaces one.

use firedrill_drills::Recording;
use firedrill_model::Result;
use firedrill_world::blocking;

use crate::{Control, api::*, authoring};

impl Control {
    pub async fn project_templates(&self, _: Empty) -> Result<Templates> {
        Ok(Templates {
            templates: authoring::templates(),
        })
    }

    pub async fn project_init(&self, params: InitParams) -> Result<Files> {
        blocking(move || {
            authoring::init(
                &params.root,
                params.template.as_deref(),
                &params.tools.unwrap_or_default(),
            )
        })
        .await
    }

    /// Saves the world as a scenario file that goes on from where it is.
    pub async fn scenario_save(&self, world: &str, params: SaveScenarioParams) -> Result<Saved> {
        let root = self.opened(world)?.workspace.root.clone();
        self.read(world, move |view| {
            Ok(Saved {
                path: authoring::save_scenario(&root, view, params)?,
            })
        })
        .await
    }

    async fn recording(&self, world: &str, actor_id: Option<String>) -> Result<Recording> {
        self.read(world, move |view| {
            Recording::read(view, actor_id.as_deref())
        })
        .await
    }

    /// Assertions that describe what an agent has done in the world.
    pub async fn drills_propose(&self, world: &str, params: ProposeParams) -> Result<Proposals> {
        self.recording(world, params.actor_id)
            .await?
            .propose()
            .await
    }

    /// Judges `assertions` in two fresh worlds: after the agent's calls, and after none.
    pub async fn drills_check(&self, world: &str, params: CheckParams) -> Result<DrillCheck> {
        let recording = self.recording(world, Some(params.actor_id)).await?;
        let assertions =
            firedrill_compiler::read_assertions(&recording.setup.build, params.assertions)?;
        recording.check(&assertions).await
    }

    /// Saves a drill that starts where the agent did.
    pub async fn drills_save(&self, world: &str, params: SaveDrillParams) -> Result<SavedDrill> {
        let root = self.opened(world)?.workspace.root.clone();
        let recording = self.recording(world, Some(params.actor_id.clone())).await?;
        let assertions =
            firedrill_compiler::read_assertions(&recording.setup.build, params.assertions.clone())?;
        let problems = recording.check(&assertions).await?.problems;
        blocking(move || {
            Ok(SavedDrill {
                path: authoring::save_drill(&root, &recording, params)?,
                problems,
            })
        })
        .await
    }
}
