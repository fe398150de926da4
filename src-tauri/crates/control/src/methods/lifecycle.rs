//! Opening, forking, describing and closing worlds.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use firedrill_compiler::Compiled;
use firedrill_drills::report;
use firedrill_listeners::Receiver;
use firedrill_model::{At, Build, Code, Error, Logged, Result, WeakCache, lock};
use firedrill_world::{
    Options, Origin, Setup, World, blocking, check_behavior_may_start, verify_behavior,
};

use super::reports::given_or_located;
use crate::{
    api::{
        AsOfParams, AttemptParams, Empty, ForkParams, KeptWorld, Notification, OpenParams,
        Resumable, Revision, RootParams, ToolList, WaitParams, WorldInfo, WorldStatus,
    },
    control::Control,
    open_world::{OpenWorld, Source, closed},
    source_watch::SourceWatch,
    workspace::Workspace,
    world_folder::{WorldFolder, last_used, milliseconds},
};

const FRAME: Duration = Duration::from_millis(16);

/// While one world runs a build, the next need not load its behavior to check it again.
static VERIFIED_BUILDS: WeakCache<Build> = WeakCache::new();

impl Control {
    /// Compiles a project and starts its world, or resumes a kept one.
    pub async fn world_open(&self, params: OpenParams) -> Result<WorldInfo> {
        check_behavior_may_start()?;
        let workspace = Workspace::at(&params.root)?;
        let is_resumed = params.resume == Some(true) || params.resume_id.is_some();
        let is_watched = params.watch == Some(true);

        // Started first, so that no edit falls between compiling and watching.
        let mut source_watch = None;
        if is_watched {
            let root = workspace.root.clone();
            source_watch = blocking(move || SourceWatch::start(&root))
                .await
                .or_log("watch the source");
        }
        let open = if is_resumed {
            resume(workspace, params).await?
        } else {
            begin(workspace, params).await?
        };
        if let Some(source_watch) = source_watch {
            open.spawn(
                self.clone()
                    .report_edits(open.clone(), source_watch, is_resumed),
            );
        }
        Ok(self.adopt(open, is_watched))
    }

    /// A new world, not kept, with everything that this one has now or had just after an entry.
    pub async fn world_fork(&self, world: &str, params: ForkParams) -> Result<WorldInfo> {
        let parent = self.opened(world)?;
        let fork = parent.world.fork(params.seq).await?;
        let source = lock(&parent.source).clone();
        let open = OpenWorld::new(
            fork,
            parent.workspace.clone(),
            parent.receivers.clone(),
            source,
        );
        let mut info = self.adopt(open, params.watch == Some(true));
        if params.brief == Some(true) {
            info.tools = ToolList::empty();
        }
        Ok(info)
    }

    /// Opens a scratch copy of an attempt's world, on which every world method works.
    pub async fn runs_open_attempt(&self, params: AttemptParams) -> Result<WorldInfo> {
        let workspace = Workspace::at(&params.root)?;
        let folder = given_or_located(params.report_directory, &params.root, &params.ids)?;
        let builds = workspace.build_loader(Some(folder.join("../..").join(report::BUILD_FOLDER)));
        let copy = move || {
            let file = folder.join(report::WORLD_FILE);
            file.metadata().at("read", &file)?;
            World::open_copy(&file, report::read_layers(&folder)?.as_deref(), builds)
        };
        let world = blocking(copy).await?;
        let source = unchanged_source(&world);
        Ok(self.adopt(
            OpenWorld::new(world, workspace, Default::default(), source),
            true,
        ))
    }

    pub async fn world_resumable(&self, params: RootParams) -> Result<Resumable> {
        let workspace = Workspace::at(&params.root)?;
        let describe = |folder: WorldFolder| KeptWorld {
            world_instance_id: folder.id(),
            scenario: folder
                .inspect()
                .or_log("read a kept world")
                .and_then(|summary| summary.scenario),
            last_used_ms: milliseconds(last_used(&folder.path)),
        };
        blocking(move || {
            let world = with_kept(&workspace, None, describe);
            Ok(Resumable { world })
        })
        .await
    }

    pub async fn world_describe(&self, world: &str, _: Empty) -> Result<WorldInfo> {
        Ok(self.opened(world)?.info())
    }

    /// With `asOf`, the clock and the faults are those just after that entry.
    pub async fn world_status(&self, world: &str, params: AsOfParams) -> Result<WorldStatus> {
        let mut status = self.opened(world)?.status();
        if params.as_of.is_some() {
            let then = self
                .read(world, move |view| view.conditions(params.as_of))
                .await?;
            status.virtual_time_us = then.now_us;
            status.active_faults = then.faults;
            status.rules = then.rules;
        }
        Ok(status)
    }

    /// Returns once the world's revision is another than `revision`.
    pub async fn world_wait_for_change(
        &self,
        world: &str,
        params: WaitParams,
    ) -> Result<WorldStatus> {
        let open = self.opened(world)?;
        let changed = open.world.wait_for_change_from(params.revision);
        match open.closing.run_until_cancelled(changed).await {
            Some(()) => Ok(open.status()),
            None => Err(closed()),
        }
    }

    pub async fn world_close(&self, world: &str, _: Empty) -> Result<Empty> {
        let open = self.opened(world)?;
        lock(&self.0.worlds).remove(world);
        open.close().await?;
        Ok(Empty {})
    }

    /// Starts the world's background work, and makes it known by its id.
    pub(super) fn adopt(&self, open: Arc<OpenWorld>, is_watched: bool) -> WorldInfo {
        if is_watched {
            open.spawn(
                self.clone()
                    .report_changes(open.clone(), open.world.status().revision),
            );
        }
        if !open.receivers.is_empty() {
            let sender = open.clone();
            open.spawn(async move { match sender.callback_sender.run().await {} });
        }
        lock(&self.0.worlds).insert(open.id().into(), open.clone());
        open.info()
    }

    /// The UI reads on from its own cursor, so a burst of commits needs only one signal.
    async fn report_changes(self, open: Arc<OpenWorld>, mut revision: Revision) {
        loop {
            open.world.wait_for_change_from(revision).await;
            revision = open.world.status().revision;
            self.notify(Notification::WorldChanged {
                world_instance_id: open.id().into(),
                revision,
            });
            tokio::time::sleep(FRAME).await;
        }
    }

    /// A resumed world's source may have changed while it was stopped.
    async fn report_edits(self, open: Arc<OpenWorld>, mut watch: SourceWatch, is_resumed: bool) {
        if !is_resumed {
            watch.changed().await;
        }
        loop {
            let root = open.workspace.root.clone();
            let compiled = blocking(move || firedrill_compiler::compile(&root)).await;
            let had_changed = open.has_source_changed();
            lock(&open.source).build_hash =
                compiled.ok().map(|compiled| compiled.build.hash.clone());
            if had_changed || open.has_source_changed() {
                self.notify(Notification::SourceChanged {
                    world_instance_id: open.id().into(),
                });
            }
            watch.changed().await;
        }
    }
}

async fn begin(workspace: Workspace, params: OpenParams) -> Result<Arc<OpenWorld>> {
    let Compiled {
        build, warnings, ..
    } = {
        let workspace = workspace.clone();
        let hash = params.build_hash.clone();
        blocking(move || workspace.build(hash.as_deref())).await?
    };
    let origin = match (&params.drill, params.scenario) {
        (Some(_), Some(_)) => return Err(Error::invalid("Give `scenario` or `drill`, not both.")),
        (Some(drill), None) => Origin::of_drill(&build, build.drill(drill)?, params.seed),
        (None, scenario) => Origin::new(&build, scenario, params.seed),
    };
    let receivers = params.callbacks.unwrap_or_default();
    Receiver::check_all(&receivers, &build)?;

    let is_new_build = VERIFIED_BUILDS.get(&build.hash).is_none();
    let own_build = build.clone();
    let (setup, verified) = tokio::join!(
        blocking(|| Setup::new(own_build, origin)),
        verify_once(&build)
    );
    let setup = setup?;
    verified?;

    let options = Options {
        max_calls: None,
        receivers: receivers.keys().cloned().collect(),
    };
    let source = Source {
        build_hash: Some(build.hash.clone()),
        warnings: warnings.into(),
    };
    let is_kept = params.keep == Some(true);
    let open = if is_kept {
        let own_workspace = workspace.clone();
        let is_from_report = params.build_hash.is_some();
        let create = move || {
            // The world must outlast the report that its build may have come from.
            if is_from_report {
                own_workspace.store_build(&setup.build)?;
            }
            create_kept(&own_workspace, setup, options)
        };
        let (world, folder) = blocking(create).await?;
        let open = OpenWorld::new(world, workspace.clone(), receivers, source);
        *lock(&open.folder) = Some(folder);
        open
    } else {
        OpenWorld::new(
            World::start(setup, options)?,
            workspace.clone(),
            receivers,
            source,
        )
    };
    // Tidying looks at every stored world, so it is done only when something was added.
    if is_kept || is_new_build {
        tokio::task::spawn_blocking(move || workspace.tidy());
    }
    Ok(open)
}

fn create_kept(
    workspace: &Workspace,
    setup: Arc<Setup>,
    options: Options,
) -> Result<(World, WorldFolder)> {
    let id = World::new_instance_id();
    let folder =
        workspace.new_world_folder(&id, BTreeSet::from([setup.build.hash.clone()]), true)?;
    match World::create(
        &folder.file(),
        id,
        setup,
        workspace.build_loader(None),
        options,
    ) {
        Ok(world) => Ok((world, folder)),
        Err(error) => {
            folder
                .remove()
                .or_log("remove a world that could not start");
            Err(error)
        }
    }
}

async fn resume(workspace: Workspace, params: OpenParams) -> Result<Arc<OpenWorld>> {
    if params.scenario.is_some()
        || params.drill.is_some()
        || params.seed.is_some()
        || params.build_hash.is_some()
    {
        return Err(Error::invalid(
            "A resumed world keeps its own scenario, seed and build.",
        ));
    }
    let receivers = params.callbacks.unwrap_or_default();
    let options = Options {
        max_calls: None,
        receivers: receivers.keys().cloned().collect(),
    };
    let own_workspace = workspace.clone();
    let (world, folder) =
        blocking(move || resume_kept(&own_workspace, params.resume_id.as_deref(), options)).await?;

    let build = world.setup().build.clone();
    let source = unchanged_source(&world);
    let open = OpenWorld::new(world, workspace, receivers, source);
    *lock(&open.folder) = Some(folder);
    let checked = async {
        Receiver::check_all(&open.receivers, &build)?;
        verify_once(&build).await?;
        open.note_builds(None)
    };
    if let Err(error) = checked.await {
        open.close()
            .await
            .or_log("close a world that cannot be resumed");
        return Err(error);
    }
    Ok(open)
}

fn resume_kept(
    workspace: &Workspace,
    id: Option<&str>,
    options: Options,
) -> Result<(World, WorldFolder)> {
    let Some(folder) = with_kept(workspace, id, |folder| folder) else {
        let message = match id {
            None => "There is no earlier world with changes to resume.".into(),
            Some(id) if workspace.is_open(id) => {
                format!("The world `{id}` is running. Stop it first, or connect to it as it is.")
            }
            Some(id) => format!(
                "There is no stopped world `{id}` in {}. `firedrill world list` names them.",
                workspace.path("worlds").display()
            ),
        };
        return Err(Error::new(Code::NothingToResume, message));
    };
    folder.inspect()?;
    Ok((
        World::resume(&folder.file(), workspace.build_loader(None), options)?,
        folder,
    ))
}

/// Uses the stopped world `id`, or else the last one that holds work.
fn with_kept<T>(
    workspace: &Workspace,
    id: Option<&str>,
    use_folder: impl FnOnce(WorldFolder) -> T,
) -> Option<T> {
    // `closed` outlives a brief use of the world's lock, or a listing could take it for running.
    let mut closed = workspace.closed_worlds();
    let is_wanted = |world: &WorldFolder| id.is_none_or(|id| world.id() == id);
    let folder = closed.find(|world| is_wanted(world) && world.is_worth_keeping())?;
    Some(use_folder(folder))
}

/// Until a watch says otherwise.
fn unchanged_source(world: &World) -> Source {
    Source {
        build_hash: Some(world.setup().build.hash.clone()),
        warnings: Arc::default(),
    }
}

async fn verify_once(build: &Arc<Build>) -> Result<()> {
    if VERIFIED_BUILDS.get(&build.hash).is_none() {
        verify_behavior(build, None).await?;
        VERIFIED_BUILDS.get_or_make(&build.hash, || build.clone());
    }
    Ok(())
}
