//! The window's `Control`, and the world that the command line named.

use std::path::{Path, PathBuf};

use firedrill_control::{
    Control, Error, Result,
    api::{Empty, WorldInfo},
};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use crate::launch::{flags::WorldFlags, terminal::OutputFormat};

pub struct Shell {
    pub control: Control,
    /// Set when `firedrill serve` started the window: how it prints.
    pub serve_format: Option<OutputFormat>,
    root: Option<PathBuf>,
    flags: WorldFlags,
    first_world_id: OnceCell<Result<String>>,
}

/// What the page shows first. With nothing in it, that is the welcome screen.
#[derive(Default, Serialize)]
pub struct Launch {
    root: Option<PathBuf>,
    world: Option<WorldInfo>,
    pub error: Option<Error>,
}

impl Shell {
    pub fn new(
        root: Option<PathBuf>,
        flags: WorldFlags,
        serve_format: Option<OutputFormat>,
    ) -> Self {
        Self {
            control: Control::new(),
            serve_format,
            root: root.map(|root| std::path::absolute(&root).unwrap_or(root)),
            flags,
            first_world_id: OnceCell::new(),
        }
    }

    /// The world is opened only once, however often this is called.
    pub async fn launch(&self) -> Launch {
        let Some(root) = &self.root else {
            return Launch::default();
        };

        let opened = self
            .first_world_id
            .get_or_init(|| self.open_first_world(root));
        let world_id = match opened.await {
            Ok(world_id) => world_id,
            Err(error) => {
                return Launch {
                    root: Some(root.clone()),
                    world: None,
                    error: Some(error.clone()),
                };
            }
        };

        match self.control.world_describe(world_id, Empty {}).await {
            Ok(world) => Launch {
                root: Some(root.clone()),
                world: Some(world),
                error: None,
            },
            // The world has been closed since.
            Err(_) => Launch::default(),
        }
    }

    async fn open_first_world(&self, root: &Path) -> Result<String> {
        let mut params = self.flags.open_params(root.into())?;
        params.watch = Some(true);
        let world = self.control.world_open(params).await?;
        let world_id = world.world_instance_id;

        let knows_actor = self.flags.actor.is_some() || world.actors.len() == 1;
        if !knows_actor {
            // The window asks which actor to listen as.
            return Ok(world_id);
        }

        let listening = self
            .control
            .world_listen(&world_id, self.flags.listen_params())
            .await;
        if let Err(error) = listening {
            self.control.world_close(&world_id, Empty {}).await?;
            return Err(error);
        }
        Ok(world_id)
    }

    /// The command line's receivers and ports hold for every world of its project, such as one that
    /// is resumed.
    pub async fn request(&self, method: &str, mut params: Value) -> Result<Value> {
        if method == "world.open"
            && let Some(root) = params["root"].as_str()
            && self.is_launched_project(Path::new(root))
        {
            let receivers = self.flags.callbacks.receivers()?;
            params["callbacks"] = json!(receivers);
        }

        if method == "world.listen" && params["publish"] == true {
            let world_id = params["worldInstanceId"].as_str().unwrap_or_default();
            let world = self.control.world_describe(world_id, Empty {}).await?;
            if self.is_launched_project(&world.root) {
                params["ports"] = json!(self.flags.listen_params().ports);
            }
        }

        self.control.request(method, params).await
    }

    fn is_launched_project(&self, root: &Path) -> bool {
        let Some(launched_root) = &self.root else {
            return false;
        };
        match (launched_root.canonicalize(), root.canonicalize()) {
            (Ok(launched_root), Ok(root)) => launched_root == root,
            _ => false,
        }
    }
}
