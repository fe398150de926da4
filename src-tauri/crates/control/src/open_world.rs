//! A world that an operator has open, with its folder, listeners and background work.

use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use firedrill_listeners::{CallbackSender, ListenerGroup, Listening, Receiver};
use firedrill_model::{Diagnostic, Result, lock};
use firedrill_world::{Options, Setup, World, blocking};
use tokio_util::sync::CancellationToken;

use crate::{
    Control,
    api::{Notification, Titled, ToolInfo, WorldInfo, WorldStatus},
    running,
    source_watch::SourceWatch,
    workspace::{Workspace, WorldFolder},
};

const FRAME: Duration = Duration::from_millis(16);

pub(crate) struct OpenWorld {
    pub id: String,
    pub world: World,
    pub workspace: Workspace,
    pub callback_sender: CallbackSender,
    pub group: ListenerGroup,
    /// Held during an advance, so that the next one starts from where it ends.
    pub clock: tokio::sync::Mutex<()>,
    pub listeners: Mutex<Listeners>,
    pub folder: Mutex<Option<WorldFolder>>,
    pub warnings: Mutex<Vec<Diagnostic>>,
    pub source_changed: AtomicBool,
    pub closing: CancellationToken,
}

#[derive(Default)]
pub(crate) struct Listeners {
    pub all: Vec<Listening>,
    /// Whether the first of them is in `running.json`.
    pub is_published: bool,
}

impl OpenWorld {
    /// It blocks.
    pub fn start(
        workspace: Workspace,
        folder: WorldFolder,
        setup: Arc<Setup>,
        receivers: BTreeMap<String, Receiver>,
        warnings: Vec<Diagnostic>,
    ) -> Result<Arc<Self>> {
        let (id, is_new) = (setup.origin.instance_id.clone(), !folder.file().exists());
        let served = receivers.keys().cloned().collect();
        let options = Options {
            is_durable: folder.note.keep,
            max_calls: None,
            receivers: served,
        };
        let world = match World::open(&folder.file(), setup, &options) {
            Ok(world) => world,
            Err(error) => {
                if is_new {
                    folder.remove();
                }
                return Err(error);
            }
        };
        let callback_sender = CallbackSender::new(world.outbox(), receivers);
        let group = ListenerGroup {
            root: workspace.root.clone(),
            ..ListenerGroup::default()
        };
        let (clock, listeners, source_changed, closing) = Default::default();
        let (folder, warnings) = (Mutex::new(Some(folder)), Mutex::new(warnings));
        Ok(Arc::new(Self {
            id,
            world,
            workspace,
            callback_sender,
            group,
            clock,
            listeners,
            folder,
            warnings,
            source_changed,
            closing,
        }))
    }

    pub fn spawn(self: &Arc<Self>, work: impl Future + Send + 'static) {
        tokio::spawn(
            self.closing
                .clone()
                .run_until_cancelled_owned(async { _ = work.await }),
        );
    }

    /// The UI reads on from its own cursor, so a burst of commits needs only one signal.
    pub async fn report_changes(self: Arc<Self>, control: Control) {
        let mut snapshots = self.world.watch();
        while snapshots.changed().await.is_ok() {
            let revision = snapshots.borrow_and_update().revision;
            control.notify(Notification::WorldChanged {
                world_instance_id: self.id.clone(),
                revision,
            });
            tokio::time::sleep(FRAME).await;
        }
    }

    /// The source has changed if it no longer compiles to the running build.
    pub async fn report_edits(
        self: Arc<Self>,
        control: Control,
        mut watch: SourceWatch,
        mut may_differ: bool,
    ) {
        loop {
            if !std::mem::take(&mut may_differ) {
                watch.changed().await;
            }
            let root = self.workspace.root.clone();
            let hash = blocking(move || firedrill_compiler::compile(&root))
                .await
                .map(|compiled| compiled.build.hash.clone());
            let differs = hash.ok().as_ref() != Some(&self.world.setup().build.hash);
            if self.source_changed.swap(differs, Ordering::Relaxed) || differs {
                control.notify(Notification::SourceChanged {
                    world_instance_id: self.id.clone(),
                });
            }
        }
    }

    pub fn status(&self) -> WorldStatus {
        let snapshot = self.world.snapshot();
        WorldStatus {
            revision: snapshot.revision,
            virtual_time_us: snapshot.now_us,
            active_faults: snapshot.faults,
            can_undo_reset: snapshot.can_undo_reset,
            source_changed: self.source_changed.load(Ordering::Relaxed),
        }
    }

    pub fn info(&self) -> WorldInfo {
        let setup = self.world.setup();
        let build = &setup.build;
        let tools = build.tools.iter().map(|tool| ToolInfo {
            package_id: tool.id().into(),
            title: tool.title().into(),
            origin: tool.origin.clone(),
            manifest: tool.manifest.clone(),
            connections: tool.manifest.connections.clone(),
            readme: tool.readme.clone(),
            app: tool.app.clone(),
            aliases_disabled: tool.aliases_disabled,
        });
        let cli_name = format!("firedrill{}", std::env::consts::EXE_SUFFIX);
        WorldInfo {
            world_instance_id: self.id.clone(),
            world_id: build.world.id.clone(),
            title: build.world.title.clone(),
            root: self.workspace.root.clone(),
            directory: self.workspace.path("worlds").join(&self.id),
            build_hash: build.hash.clone(),
            scenario: setup.origin.scenario.clone(),
            scenarios: Titled::scenarios_of(build),
            seed: setup.origin.seed.to_string(),
            actors: setup.actors.clone(),
            tools: tools.collect(),
            warnings: lock(&self.warnings).clone(),
            has_sample_agent: build.world.sample_agent.is_some(),
            cli_path: std::env::current_exe()
                .map(|own| own.with_file_name(&cli_name))
                .ok()
                .filter(|path| path.is_file())
                .unwrap_or(cli_name.into()),
        }
    }

    /// Writes the published binding again, after its values have changed.
    pub fn republish(&self, listeners: &Listeners) -> Result<()> {
        match listeners.all.first().filter(|_| listeners.is_published) {
            Some(listening) => {
                running::publish(&self.workspace, &self.id, Some(listening.binding()))
            }
            None => Ok(()),
        }
    }

    pub async fn close(&self) -> Result<()> {
        self.closing.cancel();
        let Listeners { all, is_published } = std::mem::take(&mut *lock(&self.listeners));
        let withdrawn = if is_published {
            running::publish(&self.workspace, &self.id, None)
        } else {
            Ok(())
        };
        futures_util::future::join_all(all.into_iter().map(Listening::close)).await;
        let closed = self.world.close().await;
        let (folder, workspace) = (lock(&self.folder).take(), self.workspace.clone());
        let tidy = move || {
            folder
                .filter(|folder| !folder.note.keep)
                .into_iter()
                .for_each(WorldFolder::remove);
            workspace.tidy();
            Ok(())
        };
        blocking(tidy).await.and(withdrawn).and(closed)
    }
}
