//! What an inspector is looking at, in the window or in a browser.

use std::{
    path::{Path, PathBuf},
    sync::Mutex,
};

use firedrill_model::{Error, Result, json, lock};
use serde::Serialize;
use serde_json::Value;
use tokio::sync::OnceCell;

use crate::{
    api::{Empty, ListenParams, OpenParams, WorldInfo},
    control::Control,
    methods::table::read,
};

/// The world that the command line asked for.
#[derive(Clone)]
pub struct SessionStart {
    pub open: OpenParams,
    pub listen: ListenParams,
}

pub struct Session {
    pub control: Control,
    start: Option<SessionStart>,
    first_opening: OnceCell<Result<()>>,
    /// The last one that was opened.
    world_id: Mutex<String>,
}

/// What a page shows first. With nothing in it, that is the welcome screen.
#[derive(Default, Serialize)]
pub struct Launch {
    pub root: Option<PathBuf>,
    pub world: Option<WorldInfo>,
    pub error: Option<Error>,
}

impl Session {
    pub fn new(control: Control, start: Option<SessionStart>) -> Self {
        Self {
            control,
            start,
            first_opening: OnceCell::new(),
            world_id: Mutex::default(),
        }
    }

    pub(crate) fn start(&self) -> Option<&SessionStart> {
        self.start.as_ref()
    }

    /// The first world is opened only once, however often this is called.
    pub async fn launch(&self) -> Launch {
        if let Some(start) = &self.start
            && let Err(error) = self.first_opening.get_or_init(|| self.begin(start)).await
        {
            return Launch {
                root: Some(start.open.root.clone()),
                world: None,
                error: Some(error.clone()),
            };
        }

        let world_id = lock(&self.world_id).clone();
        let world = self.control.opened(&world_id).ok().map(|open| open.info());
        Launch {
            root: world.as_ref().map(|world| world.root.clone()),
            world,
            error: None,
        }
    }

    async fn begin(&self, start: &SessionStart) -> Result<()> {
        let world = self.open(start.open.clone()).await?;
        let knows_actor = start.listen.actor_id.is_some() || world.actors.len() == 1;
        if !knows_actor {
            // The page asks which actor to listen as.
            return Ok(());
        }

        let world_id = &world.world_instance_id;
        if let Err(error) = self
            .control
            .world_listen(world_id, start.listen.clone())
            .await
        {
            self.control.world_close(world_id, Empty {}).await?;
            return Err(error);
        }
        Ok(())
    }

    async fn open(&self, mut params: OpenParams) -> Result<WorldInfo> {
        params.watch = Some(true);
        let world = self.control.world_open(params).await?;
        lock(&self.world_id).clone_from(&world.world_instance_id);
        Ok(world)
    }

    /// As [`Control::request_text`]. The command line's receivers, ports and address hold for every
    /// world of its project, such as one that is resumed.
    pub async fn request_text(&self, method: &str, mut params: Value) -> Result<String> {
        if method == "world.open" {
            let mut params: OpenParams = read(params)?;
            if let Some(start) = self.start_of(&params.root) {
                params.callbacks.clone_from(&start.open.callbacks);
            }
            return Ok(json::text(&self.open(params).await?));
        }

        if method == "world.listen" && params["publish"] == true {
            let world_id = params["worldInstanceId"].as_str().unwrap_or_default();
            if let Some(start) = self.start_of(&self.control.opened(world_id)?.workspace.root) {
                params["ports"] = json::value(&start.listen.ports);
                params["network"] = json::value(&start.listen.network);
            }
        }
        self.control.request_text(method, params).await
    }

    /// `None` for another project than the command line's.
    fn start_of(&self, root: &Path) -> Option<&SessionStart> {
        let start = self.start.as_ref()?;
        let is_same = start.open.root.canonicalize().ok()? == root.canonicalize().ok()?;
        is_same.then_some(start)
    }
}
