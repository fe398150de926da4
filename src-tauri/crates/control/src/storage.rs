//! What `.firedrill/` holds, and the removing of it: by itself only what holds no one's work, and
//! otherwise what the user picks.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use firedrill_compiler::store;
use firedrill_drills::report;
use firedrill_model::{At, Error, Logged, Result};

use crate::{
    api::{RemoveParams, Storage, StoredItem, StoredWorld},
    workspace::Workspace,
    world_folder::{
        WorldFolder, WorldNote, last_used, milliseconds, modified, name_of, newest_first,
    },
};

const KEPT_BUILDS: usize = 5;

impl Workspace {
    /// Removes worlds that hold no work, and old builds. A report stays, as does a world that this
    /// release cannot read.
    pub fn tidy(&self) {
        for world in self.closed_worlds() {
            if !world.is_worth_keeping() {
                world.remove().or_log("remove a world that holds no work");
            }
        }
        let needed = self.needed_builds(&[]);
        for build in self.build_paths().iter().skip(KEPT_BUILDS) {
            if !needed.includes(&name_of(build)) {
                fs::remove_dir_all(build).or_log("remove an old build");
            }
        }
    }

    pub fn list_storage(&self) -> Storage {
        let needed = self.needed_builds(&[]);
        let builds = self.build_paths().into_iter().map(|path| {
            let in_use = needed.includes(&name_of(&path));
            item(&path, build_last_used(&path), in_use)
        });
        let reports = newest_first(&self.path("reports"), modified).into_iter();
        Storage {
            worlds: self.stored_worlds(),
            reports: reports
                .map(|path| item(&path, modified(&path), report::is_under_way(&path)))
                .collect(),
            builds: builds.collect(),
        }
    }

    /// Checks all of `params` before it removes anything. Gives the bytes that were freed.
    pub fn remove_from_storage(&self, params: RemoveParams) -> Result<u64> {
        let world_ids = params.worlds.unwrap_or_default();
        let mut branches_by_world: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for branch in params.branches.unwrap_or_default() {
            if !world_ids.contains(&branch.world_instance_id) {
                branches_by_world
                    .entry(branch.world_instance_id)
                    .or_default()
                    .insert(branch.branch_id);
            }
        }

        let mut worlds = Vec::new();
        for id in BTreeSet::from_iter(&world_ids) {
            worlds.push(self.take_world(id)?);
        }
        let mut trimmed = Vec::new();
        for (id, branch_ids) in branches_by_world {
            let world = self.take_world(&id)?;
            check_branches(&world, &branch_ids)?;
            trimmed.push((world, Vec::from_iter(branch_ids)));
        }
        let mut folders = self.reports_to_remove(&params.reports.unwrap_or_default())?;
        folders.extend(self.builds_to_remove(&params.builds.unwrap_or_default(), &world_ids)?);

        let mut freed = 0;
        for (mut world, branch_ids) in trimmed {
            let before = size_of_folder(&world.path);
            let build_hashes = firedrill_world::delete_branches(&world.file(), &branch_ids)?;
            world.note_builds(build_hashes)?;
            freed += before.saturating_sub(size_of_folder(&world.path));
        }
        for world in worlds {
            freed += size_of_folder(&world.path);
            world.remove()?;
        }
        for folder in folders {
            freed += size_of_folder(&folder);
            fs::remove_dir_all(&folder).at("remove", &folder)?;
        }
        Ok(freed)
    }

    fn stored_worlds(&self) -> Vec<StoredWorld> {
        let paths = self.world_paths();
        let _all_locked = if paths.is_empty() {
            None
        } else {
            self.lock_worlds().or_log("lock the worlds")
        };
        let mut worlds = Vec::new();
        for path in paths {
            if WorldNote::read(&path).is_none_or(|note| !note.keep) {
                continue;
            }
            let closed = WorldFolder::take(path.clone());
            let item = item(&path, last_used(&path), closed.is_none());
            let mut world = StoredWorld {
                item,
                scenario: None,
                branches: Vec::new(),
                problem: None,
            };
            match closed.map(|folder| folder.inspect()) {
                None => {}
                // The next tidying removes it, and it cannot be resumed.
                Some(Ok(summary)) if !summary.holds_work => continue,
                Some(Ok(summary)) => {
                    world.scenario = summary.scenario;
                    world.branches = summary.branches;
                }
                Some(Err(error)) => world.problem = Some(error.message),
            }
            worlds.push(world);
        }
        worlds
    }

    fn take_world(&self, id: &str) -> Result<WorldFolder> {
        let path = find_named("stored world", id, self.world_paths())?;
        let _all_locked = self.lock_worlds()?;
        WorldFolder::take(path).ok_or_else(|| {
            Error::conflict(format!(
                "The world `{id}` is open. Stop it first. Nothing was removed."
            ))
        })
    }

    fn reports_to_remove(&self, ids: &[String]) -> Result<BTreeSet<PathBuf>> {
        let all = newest_first(&self.path("reports"), modified);
        let mut folders = BTreeSet::new();
        for id in ids {
            let folder = find_named("report", id, all.clone())?;
            if report::is_under_way(&folder) {
                return Err(Error::conflict(format!(
                    "The run `{id}` is under way. Nothing was removed."
                )));
            }
            folders.insert(folder);
        }
        Ok(folders)
    }

    fn builds_to_remove(
        &self,
        ids: &[String],
        removed_worlds: &[String],
    ) -> Result<BTreeSet<PathBuf>> {
        let needed = self.needed_builds(removed_worlds);
        let mut folders = BTreeSet::new();
        for id in ids {
            let name = id.strip_prefix("sha256:").unwrap_or(id);
            folders.insert(find_named("build", name, self.build_paths())?);
            if needed.includes(name) {
                return Err(Error::conflict(format!(
                    "A stored world needs the build `{id}`. Nothing was removed."
                )));
            }
        }
        Ok(folders)
    }

    fn build_paths(&self) -> Vec<PathBuf> {
        newest_first(&self.path("builds"), build_last_used)
    }

    fn needed_builds(&self, without_worlds: &[String]) -> NeededBuilds {
        let mut names = BTreeSet::new();
        for path in self.world_paths() {
            match WorldNote::read(&path) {
                _ if without_worlds.contains(&name_of(&path)) => {}
                None => {}
                Some(note) if !note.is_readable() => return NeededBuilds::Unknown,
                Some(note) => {
                    let folder_names = note
                        .build_hashes
                        .iter()
                        .filter_map(|hash| store::folder_name(hash).ok());
                    names.extend(folder_names.map(String::from));
                }
            }
        }
        NeededBuilds::Named(names)
    }
}

enum NeededBuilds {
    /// By the names of their folders.
    Named(BTreeSet<String>),
    /// A world's rows are lost without its build, so with a note that cannot be read, all stay.
    Unknown,
}

impl NeededBuilds {
    fn includes(&self, folder_name: &str) -> bool {
        match self {
            Self::Named(names) => names.contains(folder_name),
            Self::Unknown => true,
        }
    }
}

/// Only a folder that was listed can be found, so an id never leads elsewhere.
fn find_named(what: &str, name: &str, paths: Vec<PathBuf>) -> Result<PathBuf> {
    let found = paths.iter().find(|path| name_of(path) == name).cloned();
    found.ok_or_else(|| Error::unknown(what, name, paths.iter().map(|path| name_of(path))))
}

fn check_branches(world: &WorldFolder, branch_ids: &BTreeSet<String>) -> Result<()> {
    let branches = world.inspect()?.branches;
    for id in branch_ids {
        if firedrill_model::find("branch", id, &branches, |branch| &branch.id)?.current {
            return Err(Error::conflict(format!(
                "The world `{}` is on the branch `{id}`. Remove the whole world, or resume it and \
                 switch to another. Nothing was removed.",
                world.id()
            )));
        }
    }
    Ok(())
}

fn build_last_used(folder: &Path) -> Option<SystemTime> {
    modified(&folder.join("build.json")).or(modified(folder))
}

fn item(folder: &Path, last_used: Option<SystemTime>, in_use: bool) -> StoredItem {
    StoredItem {
        id: name_of(folder),
        bytes: size_of_folder(folder),
        last_used_ms: milliseconds(last_used),
        in_use,
    }
}

fn size_of_folder(folder: &Path) -> u64 {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files
        .filter_map(|file| file.metadata().ok())
        .map(|metadata| metadata.len())
        .sum()
}
