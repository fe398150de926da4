//! `.firedrill/running.json`, by which `firedrill world` finds a project's running world.
//! It is the only file that holds credentials: an actor's, never the operator's.

use std::{fs, io::Write};

use firedrill_listeners::Binding;
use firedrill_model::{At, Code, Error, Logged, Result, json};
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
fn live_worlds(workspace: &Workspace) -> Vec<RunningWorld> {
    let Ok(bytes) = fs::read(workspace.path(FILE)) else {
        return Vec::new();
    };
    let Some(Running { mut worlds, .. }) =
        serde_json::from_slice(&bytes).or_log("read the running worlds")
    else {
        return Vec::new();
    };
    worlds.retain(|world| workspace.is_open(&world.world_instance_id));
    worlds
}

/// The world `id`, or else the only one. With several, a guess could act on the wrong one.
pub fn find_running(workspace: &Workspace, id: Option<&str>) -> Result<RunningWorld> {
    let _all_locked = workspace.lock_worlds().or_log("lock the worlds");
    let mut worlds = live_worlds(workspace);
    let mut choices = String::new();
    for world in &worlds {
        choices += &format!(
            "\n  --world {} (as {})",
            world.world_instance_id, world.binding.actor_id
        );
    }
    worlds.retain(|world| id.is_none_or(|id| world.world_instance_id == id));

    let root = workspace.root.display();
    if worlds.len() > 1 {
        return Err(Error::invalid(format!(
            "Several worlds are running for {root}. Choose one:{choices}"
        )));
    }
    let message = match (worlds.pop(), id) {
        (Some(world), _) => return Ok(world),
        (None, Some(id)) => format!("The world `{id}` is not running for {root}.{choices}"),
        (None, None) => format!(
            "No world is running for {root}. Start one there with `firedrill serve`, or open the \
             project in Firedrill Desktop."
        ),
    };
    Err(Error::new(Code::NotRunning, message))
}

pub(crate) fn publish(workspace: &Workspace, world_id: &str, binding: Binding) -> Result<()> {
    replace(
        workspace,
        world_id,
        Some(RunningWorld {
            world_instance_id: world_id.into(),
            binding,
        }),
    )
}

pub(crate) fn withdraw(workspace: &Workspace, world_id: &str) -> Result<()> {
    replace(workspace, world_id, None)
}

fn replace(workspace: &Workspace, world_id: &str, replacement: Option<RunningWorld>) -> Result<()> {
    let _all_locked = workspace.lock_worlds()?;
    let mut worlds = live_worlds(workspace);
    worlds.retain(|world| world.world_instance_id != world_id);
    worlds.extend(replacement);

    let path = workspace.path(FILE);
    if worlds.is_empty() {
        if path.exists() {
            fs::remove_file(&path).at("remove", &path)?;
        }
        return Ok(());
    }
    // A temporary file is readable by its owner alone from the start.
    let mut file = tempfile::NamedTempFile::new_in(workspace.path("")).at("write", &path)?;
    let text = json::pretty(&Running {
        schema_version: 1,
        worlds,
    });
    file.write_all(text.as_bytes()).at("write", &path)?;
    file.persist(&path).at("write", &path)?;
    Ok(())
}
