//! A world that an operator has open, with its folder, listeners and background work.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, LazyLock, Mutex},
};

use firedrill_listeners::{CallbackSender, ListenerGroup, Listening, ModelRecording, Receiver};
use firedrill_model::{Code, Diagnostic, Error, Logged, Result, lock};
use firedrill_world::{World, blocking};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

use crate::{
    api::{Protocol, Titled, ToolList, WorldInfo, WorldStatus},
    running,
    workspace::Workspace,
    world_folder::WorldFolder,
};

pub(crate) const DEFAULT_PROTOCOLS: [Protocol; 3] = [Protocol::Http, Protocol::Mcp, Protocol::Cli];

/// Beside this executable if it is there, or else wherever the PATH has it.
static CLI_PATH: LazyLock<PathBuf> = LazyLock::new(|| {
    let name = format!("firedrill{}", std::env::consts::EXE_SUFFIX);
    match std::env::current_exe().map(|own| own.with_file_name(&name)) {
        Ok(path) if path.is_file() => path,
        _ => name.into(),
    }
});

/// Of its locks, `listeners` is taken before `folder`.
pub(crate) struct OpenWorld {
    pub world: World,
    pub workspace: Workspace,
    pub receivers: BTreeMap<String, Receiver>,
    pub callback_sender: CallbackSender,
    pub group: ListenerGroup,
    pub model_recording: ModelRecording,
    /// Held during an advance, so that the next one starts from where it ends.
    pub clock: tokio::sync::Mutex<()>,
    /// Held while the builds that the world needs may change, so that its note never lacks one.
    pub changing_builds: tokio::sync::Mutex<()>,
    pub listeners: Mutex<Listeners>,
    /// Only a kept or a published world has one.
    pub folder: Mutex<Option<WorldFolder>>,
    pub source: Mutex<Source>,
    /// Held so that the next description finds it made.
    tools: Mutex<ToolList>,
    pub closing: CancellationToken,
}

#[derive(Default)]
pub(crate) struct Listeners {
    pub all: Vec<Listening>,
    /// Set while the first of them is in `running.json`.
    pub operator_socket: Option<AbortOnDropHandle<()>>,
}

impl Listeners {
    pub fn is_published(&self) -> bool {
        self.operator_socket.is_some()
    }
}

/// The project's source, as last seen.
#[derive(Clone)]
pub(crate) struct Source {
    /// `None` if it does not compile.
    pub build_hash: Option<String>,
    pub warnings: Arc<[Diagnostic]>,
}

impl OpenWorld {
    pub fn new(
        world: World,
        workspace: Workspace,
        receivers: BTreeMap<String, Receiver>,
        source: Source,
    ) -> Arc<Self> {
        Arc::new(Self {
            callback_sender: CallbackSender::new(world.outbox(), receivers.clone()),
            model_recording: ModelRecording::default(),
            group: ListenerGroup {
                root: workspace.root.clone(),
                ..ListenerGroup::default()
            },
            tools: Mutex::new(ToolList::of(&world.setup().build)),
            world,
            workspace,
            receivers,
            clock: tokio::sync::Mutex::default(),
            changing_builds: tokio::sync::Mutex::default(),
            listeners: Mutex::default(),
            folder: Mutex::default(),
            source: Mutex::new(source),
            closing: CancellationToken::new(),
        })
    }

    pub fn id(&self) -> &str {
        self.world.instance_id()
    }

    /// `work` ends when the world closes.
    pub fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        tokio::spawn(self.closing.clone().run_until_cancelled_owned(work));
    }

    /// Whether the source no longer compiles to the running build.
    pub fn has_source_changed(&self) -> bool {
        lock(&self.source).build_hash.as_ref() != Some(&self.world.setup().build.hash)
    }

    pub fn status(&self) -> WorldStatus {
        let status = self.world.status();
        WorldStatus {
            revision: status.revision,
            branch_id: status.branch_id,
            virtual_time_us: status.now_us,
            active_faults: status.faults,
            rules: self
                .world
                .rules()
                .or_log("read the rules")
                .unwrap_or_default(),
            can_undo_reset: status.can_undo_reset,
            source_changed: self.has_source_changed(),
        }
    }

    pub fn info(&self) -> WorldInfo {
        let setup = self.world.setup();
        let build = &setup.build;
        let tools = ToolList::of(build);
        lock(&self.tools).clone_from(&tools);
        WorldInfo {
            world_instance_id: self.id().into(),
            world_id: build.world.id.clone(),
            title: build.world.title.clone(),
            root: self.workspace.root.clone(),
            directory: self.workspace.path("worlds").join(self.id()),
            build_hash: build.hash.clone(),
            scenario: setup.origin.scenario.clone(),
            scenarios: Titled::scenarios_of(build),
            seed: setup.origin.seed.to_string(),
            actors: setup.actors().to_vec(),
            tools,
            warnings: lock(&self.source).warnings.to_vec(),
            has_sample_agent: build.world.sample_agent.is_some(),
            cli_path: CLI_PATH.clone(),
        }
    }

    /// Keeps the builds of its branches, and `coming`, from being tidied away.
    pub fn note_builds(&self, coming: Option<&str>) -> Result<()> {
        let mut folder = lock(&self.folder);
        let Some(folder) = folder.as_mut() else {
            return Ok(());
        };
        let mut build_hashes = self.world.build_hashes();
        build_hashes.extend(coming.map(String::from));
        folder.note_builds(build_hashes)
    }

    /// Others can tell that a published world still runs by the lock in its folder.
    pub fn make_sure_of_folder(&self) -> Result<()> {
        let mut folder = lock(&self.folder);
        if folder.is_none() {
            *folder = Some(self.workspace.new_world_folder(
                self.id(),
                self.world.build_hashes(),
                false,
            )?);
        }
        Ok(())
    }

    /// After the world has moved to another build.
    pub fn update_listeners(&self) -> Result<()> {
        let mut listeners = lock(&self.listeners);
        for listening in &mut listeners.all {
            listening.follow_build()?;
        }
        self.republish(&listeners)
    }

    /// Writes the published binding again, after its values have changed.
    pub fn republish(&self, listeners: &Listeners) -> Result<()> {
        match listeners.all.first() {
            Some(first) if listeners.is_published() => {
                running::publish(&self.workspace, self.id(), first.binding())
            }
            _ => Ok(()),
        }
    }

    /// Every step is taken, and the first error is given.
    pub async fn close(&self) -> Result<()> {
        self.closing.cancel();
        let listeners = std::mem::take(&mut *lock(&self.listeners));
        let withdrawn = if listeners.is_published() {
            running::withdraw(&self.workspace, self.id())
        } else {
            Ok(())
        };
        futures_util::future::join_all(listeners.all.into_iter().map(Listening::close)).await;
        let closed = self.world.close().await;

        let folder = lock(&self.folder).take();
        if let Some(folder) = folder {
            let workspace = self.workspace.clone();
            let tidy = move || {
                // Unlocked, it is tidied like any other, unless it holds work.
                drop(folder);
                workspace.tidy();
                Ok(())
            };
            blocking(tidy).await?;
        }
        withdrawn.and(closed)
    }
}

pub(crate) fn closed() -> Error {
    Error::new(Code::Closed, "The world is closed.")
}
