//! Which running world an agent's command reaches.

use std::path::PathBuf;

use firedrill_drills::MARKER_VARIABLE;
use firedrill_listeners::{Binding, health};
use firedrill_model::{Code, Error, Result, source::Protocol, wire_name};

use super::{drill_variables::DRILL_VARIABLES, endpoint::Endpoint};
use crate::{
    running::{RunningWorld, find_running},
    workspace::Workspace,
};

/// `world exec` sets it for its command.
pub const AGENT_VARIABLE: &str = "FIREDRILL_AGENT";

/// Says which world is meant.
///
/// Unlike `world.find`, it follows the `FIREDRILL_*` variables, and it keeps an agent that a drill
/// started away from the world that its project is serving.
#[derive(Clone, Default)]
pub struct WorldFinder {
    pub root: PathBuf,
    /// The user named `root`, so variables that lead to another project's world do not count.
    pub is_root_chosen: bool,
    /// Needed when the project has several running worlds. With it, no variable counts.
    pub world_id: Option<String>,
}

impl WorldFinder {
    /// The connection values that the project's running world has published.
    pub fn binding(&self) -> Result<Binding> {
        Ok(self.running_world()?.binding)
    }

    /// Whether `world exec` or a drill started this process.
    pub fn is_in_agent(&self) -> bool {
        std::env::var_os(AGENT_VARIABLE).is_some() || DRILL_VARIABLES.is_some()
    }

    /// From the variables, as in a drill, unless another project or a world was chosen. Else from
    /// the running world.
    pub(super) async fn endpoint(&self, protocol: Protocol) -> Result<Endpoint> {
        if let Some(endpoint) = self.endpoint_from_variables(protocol).await? {
            return Ok(endpoint);
        }

        let world = self.running_world()?;
        let variables = &world.binding.environment;
        let [url_name, token_name] = protocol.variables();
        let (Some(url), Some(token)) = (variables.get(&url_name), variables.get(&token_name))
        else {
            let message = format!("The running world has no {} listener.", wire_name(protocol));
            return Err(Error::new(Code::NotRunning, message));
        };
        Ok(Endpoint {
            url: url.clone(),
            token: token.clone(),
            world_id: Some(world.world_instance_id),
        })
    }

    async fn endpoint_from_variables(&self, protocol: Protocol) -> Result<Option<Endpoint>> {
        if self.world_id.is_some() {
            return Ok(None);
        }
        let Some(endpoint) = read_endpoint_variables(protocol)? else {
            return Ok(None);
        };
        if !self.is_root_chosen {
            return Ok(Some(endpoint));
        }

        // An agent whose configuration has `--root` must still reach its drill's world, and not
        // the one being served.
        let own_tag = health::project_tag(&Workspace::at(&self.root)?.root);
        let its_tag = endpoint.health_header(health::PROJECT_HEADER).await;
        let is_own_project = its_tag == Some(own_tag);
        Ok(is_own_project.then_some(endpoint))
    }

    fn running_world(&self) -> Result<RunningWorld> {
        let workspace = Workspace::at(&self.root)?;
        if self.world_id.is_none() && self.is_in_drill_of(&workspace) {
            return Err(Error::invalid(
                "In a drill, only the drill's own world may be used, and this command has no \
                 binding to it. `world call` and `world tools` need `cli` in the target's \
                 `bindings`, and `world mcp` needs `mcp`.",
            ));
        }
        find_running(&workspace, self.world_id.as_deref())
    }

    /// With no project chosen, any drill counts.
    fn is_in_drill_of(&self, workspace: &Workspace) -> bool {
        let Some(variables) = DRILL_VARIABLES.as_ref() else {
            return false;
        };
        let marker = &variables[MARKER_VARIABLE];
        !self.is_root_chosen || marker.ends_with(&health::project_tag(&workspace.root))
    }
}

fn read_endpoint_variables(protocol: Protocol) -> Result<Option<Endpoint>> {
    let [url_name, token_name] = protocol.variables();
    match (read_variable(&url_name), read_variable(&token_name)) {
        (Some(url), Some(token)) => Ok(Some(Endpoint {
            url,
            token,
            world_id: None,
        })),
        (None, None) => Ok(None),
        _ => Err(Error::invalid(format!(
            "Set both {url_name} and {token_name}, or neither."
        ))),
    }
}

fn read_variable(name: &str) -> Option<String> {
    if let Ok(value) = std::env::var(name) {
        return Some(value);
    }
    DRILL_VARIABLES.as_ref()?.get(name).cloned()
}
