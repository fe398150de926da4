//! Which running world a `firedrill world` command reaches.

use std::{path::PathBuf, time::Duration};

use firedrill_control::{
    Code, Error, Result,
    api::Protocol,
    internal::{
        RunningWorld, Workspace, client, drills::MARKER_VARIABLE, find_running, health,
        model::wire_name,
    },
};

use crate::drill_variables::DRILL_VARIABLES;

#[derive(Clone)]
pub struct Finder {
    pub root: PathBuf,
    /// It was given with `--root`.
    pub is_root_chosen: bool,
    pub world_id: Option<String>,
}

#[derive(Clone, PartialEq)]
pub struct Endpoint {
    pub url: String,
    pub token: String,
    /// Unknown for one from the environment.
    pub world_id: Option<String>,
}

impl Finder {
    pub fn running_world(&self) -> Result<RunningWorld> {
        let workspace = Workspace::at(&self.root)?;
        let is_own_project = |marker: &String| {
            !self.is_root_chosen || marker.ends_with(&health::project_tag(&workspace.root))
        };
        if self.world_id.is_none()
            && DRILL_VARIABLES
                .as_ref()
                .is_some_and(|variables| is_own_project(&variables[MARKER_VARIABLE]))
        {
            return Err(Error::invalid(
                "In a drill, only the drill's own world may be used, and this command has no binding to it. \
                 `world call` and `world tools` need `cli` in the target's `bindings`, and `world mcp` needs `mcp`.",
            ));
        }
        find_running(&workspace, self.world_id.as_deref())
    }

    /// From the variables, as in a drill, unless a flag names another project or a world. Else from the running world.
    pub async fn endpoint(&self, protocol: Protocol) -> Result<Endpoint> {
        if self.world_id.is_none()
            && let Some(endpoint) = from_environment(protocol)?
            && (!self.is_root_chosen || self.owns(&endpoint).await?)
        {
            return Ok(endpoint);
        }
        let RunningWorld {
            world_instance_id,
            mut binding,
        } = self.running_world()?;
        let [url, token] = protocol
            .variables()
            .map(|name| binding.environment.remove(&name));
        let (url, token) = url.zip(token).ok_or_else(|| {
            Error::new(
                Code::NotRunning,
                format!("The running world has no {} listener.", wire_name(protocol)),
            )
        })?;
        Ok(Endpoint {
            url,
            token,
            world_id: Some(world_instance_id),
        })
    }

    /// An agent whose configuration has `--root` must still reach its drill's world, and not the one being served.
    async fn owns(&self, endpoint: &Endpoint) -> Result<bool> {
        let own_tag = health::project_tag(&Workspace::at(&self.root)?.root);
        Ok(endpoint.health_header(health::PROJECT_HEADER).await == Some(own_tag))
    }
}

impl Endpoint {
    /// `None` if the listener does not answer.
    pub async fn health_header(&self, name: &str) -> Option<String> {
        let url = firedrill_control::internal::model::loopback_url(&self.url)
            .ok()?
            .join("/health")
            .ok()?;
        let reply = client::send(
            "GET",
            url.as_str(),
            Default::default(),
            "",
            Duration::from_secs(10),
        )
        .await
        .ok()?;
        reply.headers.get(name)?.to_str().ok().map(String::from)
    }
}

fn from_environment(protocol: Protocol) -> Result<Option<Endpoint>> {
    let [url, token] = protocol.variables();
    let read = |name: &String| {
        std::env::var(name)
            .ok()
            .or_else(|| DRILL_VARIABLES.as_ref()?.get(name).cloned())
    };
    match (read(&url), read(&token)) {
        (Some(url), Some(token)) => Ok(Some(Endpoint {
            url,
            token,
            world_id: None,
        })),
        (None, None) => Ok(None),
        _ => Err(Error::invalid(format!(
            "Set both {url} and {token}, or neither."
        ))),
    }
}

pub fn unreachable_world(why: String) -> Error {
    Error::new(
        Code::NotRunning,
        format!("{why} Is the world still running? Start one with `firedrill serve`."),
    )
}
