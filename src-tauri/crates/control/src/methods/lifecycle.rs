//! Opening, describing, reloading and closing worlds.

use std::sync::{Arc, atomic::Ordering};

use firedrill_compiler::Compiled;
use firedrill_drills::report;
use firedrill_listeners::Receiver;
use firedrill_model::{At, Code, Error, Result, lock};
use firedrill_world::{Origin, Setup, blocking, inspect, verify_behavior};

use crate::{
    Control,
    api::{
        AsOfParams, AttemptParams, Empty, KeptWorld, OpenParams, ReloadParams, Reloaded, Resumable,
        RootParams, Titled, WorldInfo, WorldStatus,
    },
    open_world::OpenWorld,
    source_watch::SourceWatch,
    workspace::{Workspace, WorldFolder},
};

fn last_kept(workspace: &Workspace) -> Option<WorldFolder> {
    workspace
        .closed_worlds()
        .find(WorldFolder::is_worth_keeping)
}

fn resume(
    workspace: &Workspace,
    params: &OpenParams,
) -> Result<(Compiled, Origin, Option<WorldFolder>)> {
    if params.scenario.is_some()
        || params.drill.is_some()
        || params.seed.is_some()
        || params.build_hash.is_some()
    {
        return Err(Error::invalid(
            "A resumed world keeps its own scenario, seed and build.",
        ));
    }
    let folder = match &params.resume_id {
        None => last_kept(workspace)
            .ok_or("There is no earlier world with changes to resume.".to_owned()),
        Some(id) => workspace
            .closed_worlds()
            .find(|world| world.id() == *id && world.is_worth_keeping())
            .ok_or_else(|| {
                format!(
                    "There is no stopped world `{id}` in {}.",
                    workspace.path("worlds").display()
                )
            }),
    };
    let folder = folder.map_err(|why| Error::new(Code::NothingToResume, why))?;
    let origin = folder.inspect(true)?.origin;
    Ok((
        workspace.build(Some(&origin.build_hash))?,
        origin,
        Some(folder),
    ))
}

fn begin(
    workspace: &Workspace,
    params: &OpenParams,
) -> Result<(Compiled, Origin, Option<WorldFolder>)> {
    let compiled = workspace.build(params.build_hash.as_deref())?;
    let origin = match (&params.drill, &params.scenario) {
        (Some(_), Some(_)) => return Err(Error::invalid("Give `scenario` or `drill`, not both.")),
        (Some(drill), None) => {
            Origin::of_drill(&compiled.build, compiled.build.drill(drill)?, params.seed)
        }
        (None, scenario) => Origin::new(&compiled.build, scenario.clone(), params.seed),
    };
    Ok((compiled, origin, None))
}

impl Control {
    /// Compiles a project and starts its world, or resumes the last one.
    pub async fn world_open(&self, params: OpenParams) -> Result<WorldInfo> {
        let workspace = Workspace::at(&params.root)?;
        let (is_resumed, is_watched) = (params.resume == Some(true), params.watch == Some(true));
        let (place, wishes) = (workspace.clone(), params.clone());
        let prepare = move || {
            // Started first, so that no edit falls between compiling and watching. A world is useful without it.
            let watch = is_watched
                .then(|| SourceWatch::start(&place.root).ok())
                .flatten();
            Ok((
                if is_resumed {
                    resume(&place, &wishes)
                } else {
                    begin(&place, &wishes)
                }?,
                watch,
            ))
        };
        let ((Compiled { build, warnings }, origin, folder), watch) = blocking(prepare).await?;
        let receivers = params.callbacks.unwrap_or_default();
        Receiver::check_all(&receivers, &build)?;
        let setup = Setup::new(build.clone(), origin)?;
        let start = blocking(move || {
            let folder = folder.map_or_else(
                || {
                    workspace.new_world(
                        &setup.origin.instance_id,
                        &setup.build,
                        params.keep == Some(true),
                    )
                },
                Ok,
            )?;
            OpenWorld::start(workspace, folder, setup, receivers, warnings)
        });
        let (open, verified) = tokio::join!(start, verify_behavior(&build, None));
        let open = open?;
        if let Err(error) = verified {
            return open.close().await.and(Err(error));
        }
        if let Some(watch) = watch {
            open.spawn(open.clone().report_edits(self.clone(), watch, is_resumed));
        }
        Ok(self.adopt(open, is_watched))
    }

    /// Opens a scratch copy of an attempt's world, on which every world method works.
    pub async fn runs_open_attempt(&self, params: AttemptParams) -> Result<WorldInfo> {
        let workspace = Workspace::at(&params.root)?;
        let open = blocking(move || {
            let file = params.report_directory.join(report::WORLD_FILE);
            file.metadata().at("read", &file)?;
            let mut origin = inspect(&file, true)?.origin;
            let builds = params
                .report_directory
                .join("../..")
                .join(report::BUILD_FOLDER);
            let own = firedrill_compiler::store::load(&origin.build_hash, &builds)?;
            let build = own.map_or_else(
                || {
                    workspace
                        .build(Some(&origin.build_hash))
                        .map(|compiled| compiled.build)
                },
                Ok,
            )?;
            origin.instance_id = Origin::new_instance_id();
            let folder = workspace.new_world(&origin.instance_id, &build, false)?;
            std::fs::read(&file)
                .and_then(|bytes| std::fs::write(folder.file(), bytes))
                .at("copy", &file)?;
            OpenWorld::start(
                workspace,
                folder,
                Setup::new(build, origin)?,
                Default::default(),
                Vec::new(),
            )
        });
        Ok(self.adopt(open.await?, true))
    }

    fn adopt(&self, open: Arc<OpenWorld>, is_watched: bool) -> WorldInfo {
        if is_watched {
            open.spawn(open.clone().report_changes(self.clone()));
        }
        let workspace = open.workspace.clone();
        tokio::task::spawn_blocking(move || workspace.tidy());
        let sender = open.clone();
        open.spawn(async move { sender.callback_sender.run().await });
        lock(&self.0.worlds).insert(open.id.clone(), open.clone());
        open.info()
    }

    pub async fn world_resumable(&self, params: RootParams) -> Result<Resumable> {
        let workspace = Workspace::at(&params.root)?;
        let describe = |folder: WorldFolder| KeptWorld {
            world_instance_id: folder.id(),
            scenario: folder
                .inspect(false)
                .ok()
                .and_then(|stored| stored.origin.scenario),
            last_used_ms: folder.last_used_ms(),
        };
        blocking(move || {
            Ok(Resumable {
                world: last_kept(&workspace).map(describe),
            })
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
            (status.virtual_time_us, status.active_faults) = (then.now_us, then.faults);
        }
        Ok(status)
    }

    pub async fn world_close(&self, world: &str, _: Empty) -> Result<Empty> {
        let open = self.opened(world)?;
        lock(&self.0.worlds).remove(world);
        open.close().await.map(|()| Empty {})
    }

    /// Moves the world to the current source, keeping ports and tokens. If that does not compile, nothing changes.
    pub async fn world_reload(&self, world: &str, params: ReloadParams) -> Result<Reloaded> {
        let open = self.opened(world)?;
        let workspace = open.workspace.clone();
        let Compiled { build, warnings } = blocking(move || workspace.build(None)).await?;
        verify_behavior(&build, None).await?;
        let own_scenario = open.world.setup().origin.scenario.clone();
        if params.scenario.is_none()
            && own_scenario
                .as_ref()
                .is_some_and(|id| build.scenario(id).is_err())
        {
            return Ok(Reloaded {
                reloaded: false,
                misfits: Vec::new(),
                scenarios: Some(Titled::scenarios_of(&build)),
            });
        }
        let scenario = params.scenario.unwrap_or(own_scenario);
        let reload = open
            .world
            .reload(build.clone(), scenario, params.misfits.unwrap_or_default())
            .await?;
        if reload.is_done {
            *lock(&open.warnings) = warnings;
            open.source_changed.store(false, Ordering::Relaxed);
            lock(&open.folder)
                .iter_mut()
                .try_for_each(|folder| folder.note_build(&build))?;
            let mut listeners = lock(&open.listeners);
            listeners
                .all
                .iter_mut()
                .try_for_each(|listening| listening.follow_build())?;
            open.republish(&listeners)?;
        }
        Ok(Reloaded {
            reloaded: reload.is_done,
            misfits: reload.misfits,
            scenarios: None,
        })
    }
}
