//! `.firedrill/running.json`, by which `firedrill world` finds a project's running world.
//! It is the only file that holds credentials: an actor's, never the operator's.

use std::{fs, io::Write};

use firedrill_listeners::Binding;
use firedrill_model::{At, Code, Error, Result, json};
use serde::{Deserialize, Serialize};

use crate::workspace::Workspace;

const FILE: &str = "running.json";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Running {
    schema_version: u32,
    /// The newest last.
    worlds: Vec<RunningWorld>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunningWorld {
    pub world_instance_id: String,
    pub binding: Binding,
}

/// A world whose process was killed has lost its lock, and its port may be anyone's by now.
fn live(workspace: &Workspace) -> Vec<RunningWorld> {
    let stored = fs::read(workspace.path(FILE))
        .ok()
        .and_then(|text| serde_json::from_slice::<Running>(&text).ok());
    stored
        .into_iter()
        .flat_map(|running| running.worlds)
        .filter(|world| workspace.is_open(&world.world_instance_id))
        .collect()
}

/// The world `id`, or else the only one. With several, a guess could act on the wrong one.
pub fn find_running(workspace: &Workspace, id: Option<&str>) -> Result<RunningWorld> {
    let _turn = workspace.take_turn();
    let mut worlds = live(workspace);
    let describe = |world: &RunningWorld| {
        format!(
            "\n  --world {} (as {})",
            world.world_instance_id, world.binding.actor_id
        )
    };
    let choices: String = worlds.iter().map(describe).collect();
    worlds.retain(|world| id.is_none_or(|id| world.world_instance_id == id));
    let root = workspace.root.display();
    match (worlds.pop(), id) {
        (Some(world), _) if worlds.is_empty() => Ok(world),
        (Some(_), _) => Err(Error::invalid(format!(
            "Several worlds are running for {root}. Choose one:{choices}"
        ))),
        (None, Some(id)) => Err(Error::new(
            Code::NotRunning,
            format!("The world `{id}` is not running for {root}.{choices}"),
        )),
        (None, None) => Err(Error::new(
            Code::NotRunning,
            format!(
                "No world is running for {root}. Start one there with `firedrill serve`, or open the project in Firedrill Desktop."
            ),
        )),
    }
}

/// `None` withdraws the world.
pub(crate) fn publish(
    workspace: &Workspace,
    world_id: &str,
    binding: Option<Binding>,
) -> Result<()> {
    let (path, _turn) = (workspace.path(FILE), workspace.take_turn()?);
    let mut worlds = live(workspace);
    worlds.retain(|world| world.world_instance_id != world_id);
    worlds.extend(binding.map(|binding| RunningWorld {
        world_instance_id: world_id.into(),
        binding,
    }));
    if worlds.is_empty() {
        return fs::exists(&path)
            .and_then(|exists| {
                if exists {
                    fs::remove_file(&path)
                } else {
                    Ok(())
                }
            })
            .at("remove", &path);
    }
    // A temporary file is readable by its owner alone from the start.
    let mut file = tempfile::NamedTempFile::new_in(workspace.path("")).at("write", &path)?;
    file.write_all(
        json::pretty(&Running {
            schema_version: 1,
            worlds,
        })
        .as_bytes(),
    )
    .at("write", &path)?;
    file.persist(&path).map(drop).at("write", &path)
}
