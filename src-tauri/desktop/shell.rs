//! The world named on the command line, and what connects the core to the window and the terminal.

use std::path::{Path, PathBuf};

use firedrill_control::{
    Control, Error, Result,
    api::{Empty, Notification, OpenParams, WorldInfo},
    internal::model::json,
};
use serde::Serialize;
use serde_json::Value;
use tauri::{AppHandle, Emitter, Manager};
use tokio::sync::OnceCell;

use crate::launch::{self, NO_WINDOW, WorldFlags};

pub struct Shell {
    pub control: Control,
    /// Set when `firedrill serve` started the window: whether it prints JSON.
    pub announce: Option<bool>,
    root: Option<PathBuf>,
    flags: WorldFlags,
    first_world: OnceCell<Result<Option<String>>>,
}

#[derive(Serialize)]
pub struct Launch {
    root: Option<PathBuf>,
    world: Option<WorldInfo>,
    error: Option<Error>,
}

impl Shell {
    pub fn new(root: Option<PathBuf>, flags: WorldFlags, announce: Option<bool>) -> Self {
        let root = root.map(|root| std::path::absolute(&root).unwrap_or(root));
        Self {
            control: Control::new(),
            announce,
            root,
            flags,
            first_world: OnceCell::new(),
        }
    }

    pub async fn launch(&self) -> Launch {
        let opened = self
            .first_world
            .get_or_init(|| self.open_first_world())
            .await
            .clone();
        let world = match &opened {
            Ok(Some(id)) => self.control.world_describe(id, Empty {}).await.ok(),
            _ => None,
        };
        let error = opened.err();
        Launch {
            root: self
                .root
                .clone()
                .filter(|_| world.is_some() || error.is_some()),
            world,
            error,
        }
    }

    async fn open_first_world(&self) -> Result<Option<String>> {
        let Some(root) = self.root.clone() else {
            return Ok(None);
        };
        let world = self
            .control
            .world_open(OpenParams {
                watch: Some(true),
                ..self.flags.open(root)?
            })
            .await?;
        let id = world.world_instance_id;
        // Otherwise the window asks which actor to listen as.
        let knows_actor = self.flags.actor.is_some() || world.actors.len() == 1;
        if knows_actor && let Err(error) = self.control.world_listen(&id, self.flags.listen()).await
        {
            return self
                .control
                .world_close(&id, Empty {})
                .await
                .and(Err(error));
        }
        Ok(Some(id))
    }

    /// The command line's receivers and ports hold for every world of its project, such as one that is resumed.
    pub async fn request(&self, method: &str, mut params: Value) -> Result<Value> {
        if method == "world.open"
            && params["root"]
                .as_str()
                .is_some_and(|root| self.is_launched_project(root.as_ref()))
        {
            params["callbacks"] = json::value(&self.flags.callbacks.receivers()?);
        }
        if method == "world.listen" && params["publish"] == true {
            let world = self
                .control
                .world_describe(
                    params["worldInstanceId"].as_str().unwrap_or_default(),
                    Empty {},
                )
                .await?;
            if self.is_launched_project(&world.root) {
                params["ports"] = json::value(&self.flags.listen().ports);
            }
        }
        self.control.request(method, params).await
    }

    fn is_launched_project(&self, root: &Path) -> bool {
        let real = |path: &Path| path.canonicalize().ok();
        self.root
            .as_deref()
            .and_then(real)
            .is_some_and(|own| Some(own) == real(root))
    }
}

/// Runs until the program is asked to end.
pub async fn run(app: AppHandle) {
    let shell = app.state::<Shell>();
    let (interrupted, mut notifications) = (launch::interrupted(), shell.control.notifications());
    let relay = async {
        if shell.launch().await.error.is_some() && shell.announce.is_some() {
            // `serve` then tries by itself, and reports the error in its own way.
            return NO_WINDOW.into();
        }
        while let Some(notification) = notifications.recv().await {
            if let (
                Notification::Published {
                    world_instance_id,
                    binding,
                },
                Some(as_json),
            ) = (&notification, shell.announce)
                && let Ok(world) = shell
                    .control
                    .world_describe(world_instance_id, Empty {})
                    .await
            {
                launch::announce_ready(&world, binding, as_json);
            }
            _ = app.emit("control", notification);
        }
        0
    };
    let serve_ended =
        async { tokio::io::copy(&mut tokio::io::stdin(), &mut tokio::io::sink()).await };
    app.exit(tokio::select! {
        code = relay => code,
        () = interrupted => 0,
        _ = serve_ended, if shell.announce.is_some() => 0,
    });
}
