//! A kept world's branches in its file: the tables `world` and `branches`.

use std::{collections::BTreeSet, path::Path, sync::Arc};

use firedrill_model::{Code, Error, Result, Seed, json, source::Layer, wire_name};
use imbl::{OrdMap, ordmap::DiffItem};
use rusqlite::{Connection, Row, named_params};

use crate::{
    branches::{Branch, BranchInfo, Branches, SharedBranch},
    journal::{self, IS_WORK, KeptFile, Line, Segment, Sql, Storage, Transaction, entry_id},
    origin::Origin,
};

pub struct StoredWorld {
    pub instance_id: String,
    pub generation: u64,
    pub branches: Branches,
}

/// What a world's file says of itself.
pub struct Summary {
    pub scenario: Option<String>,
    /// Rows, faults or the clock were changed on some branch, or one has a name.
    pub holds_work: bool,
    /// Empty for a file of format 1, which gets its branches when it is first resumed.
    pub branches: Vec<BranchInfo>,
}

/// Reads a world's file without changing it.
pub fn inspect(path: &Path) -> Result<Summary> {
    examine(path, |connection, format| {
        if format == 1 {
            let old = journal::inspect_version_1(connection)?;
            return Ok(Summary {
                scenario: old.origin.scenario,
                holds_work: old.holds_work,
                branches: Vec::new(),
            });
        }
        let branches = load(&KeptFile::unopened(path), connection)?.branches;
        let is_work = |branch: &Branch| branch.changes > 0 || branch.name.is_some();
        Ok(Summary {
            scenario: branches.current.line.segment.origin().scenario.clone(),
            holds_work: branches.all().any(is_work),
            branches: branches.describe(),
        })
    })
}

/// Checks every page, so that nothing is written to a file that is damaged.
pub fn check(path: &Path) -> Result<()> {
    examine(path, |connection, _| {
        let verdict: Option<String> =
            connection.one("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        match verdict.as_deref() {
            Some("ok") => Ok(()),
            _ => Err(Error::io("a page fails its check")),
        }
    })
}

fn examine<T>(path: &Path, read: impl FnOnce(&Connection, u64) -> Result<T>) -> Result<T> {
    let refuse = |why: &str| {
        Error::new(
            Code::WorldDamaged,
            format!("{} {why}. It was left untouched.", path.display()),
        )
    };
    let damaged = |error: Error| {
        refuse(&format!(
            "is damaged ({})",
            error.message.trim_end_matches('.')
        ))
    };
    let connection = journal::open_reading(path).map_err(damaged)?;
    let format = journal::check_format(&connection)
        .map_err(damaged)?
        .map_err(|why| refuse(&why))?;
    read(&connection, format).map_err(damaged)
}

pub fn load(file: &Arc<KeptFile>, connection: &Connection) -> Result<StoredWorld> {
    let mut world = connection
        .prepare("SELECT * FROM world")
        .map_err(journal::storage_error)?;
    let mut stored = world
        .query_row([], |row| read_world(file, connection, row))
        .map_err(journal::storage_error)?;

    let current = &mut stored.branches.current;
    let ids = [
        entry_id(current.segment_id(), current.line.last_seq + 1),
        entry_id(current.segment_id() + 1, 0),
    ];
    let since_it_was_saved = "FROM entries WHERE id >= ? AND id < ?";
    current.changes += connection.number(
        &format!("SELECT count(*) {since_it_was_saved} AND {IS_WORK}"),
        ids,
    )?;
    let last_seq = connection.number(
        &format!("SELECT max(id) & 0xFFFFFFFF {since_it_was_saved}"),
        ids,
    )?;
    current.line.last_seq = current.line.last_seq.max(last_seq);
    Ok(stored)
}

fn read_world(
    file: &Arc<KeptFile>,
    connection: &Connection,
    world: &Row<'_>,
) -> rusqlite::Result<StoredWorld> {
    let layers =
        journal::json_column(world, world.as_ref().column_index("layers")?)?.unwrap_or_default();
    let mut others: OrdMap<u32, SharedBranch> = OrdMap::new();
    let mut statement = connection.prepare("SELECT * FROM branches ORDER BY id")?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let origin = Origin {
            build_hash: row.get("build_hash")?,
            scenario: row.get("scenario")?,
            seed: Seed(row.get::<_, i64>("seed")?.cast_unsigned()),
            layers: Arc::clone(&layers),
            stands_alone: world.get("stands_alone")?,
        };
        let storage = Storage::Kept {
            file: file.clone(),
            id: row.get("id")?,
            origin,
        };
        let branch = read_branch(row, storage, &others)?;
        others.insert(branch.segment_id(), SharedBranch(Arc::new(branch)));
    }

    let current = others.remove(&world.get::<_, u32>("current_branch")?);
    let current = Arc::unwrap_or_clone(current.ok_or(rusqlite::Error::QueryReturnedNoRows)?.0);
    Ok(StoredWorld {
        instance_id: world.get("instance_id")?,
        generation: world.get("generation")?,
        branches: Branches {
            current,
            others,
            undo: world.get("undo_branch")?,
            next_number: world.get("next_branch")?,
        },
    })
}

fn read_branch(
    row: &Row<'_>,
    storage: Storage,
    earlier: &OrdMap<u32, SharedBranch>,
) -> rusqlite::Result<Branch> {
    let start_seq = row.get("start_seq")?;
    let mut parent = None;
    if let Some(id) = row.get::<_, Option<u32>>("parent")? {
        let SharedBranch(branch) = earlier
            .get(&id)
            .ok_or(rusqlite::Error::QueryReturnedNoRows)?;
        parent = Some(Line {
            segment: branch.line.segment.clone(),
            last_seq: start_seq,
        });
    }
    let floor = parent.as_ref().map_or(start_seq, Line::floor);
    Ok(Branch {
        number: row.get("id")?,
        line: Line {
            segment: Arc::new(Segment {
                parent,
                start_seq,
                floor,
                storage,
            }),
            last_seq: row.get("last_seq")?,
        },
        name: row.get("name")?,
        reason: journal::name_column(row, row.as_ref().column_index("reason")?)?,
        created_ms: row.get("created_ms")?,
        changes: row.get("changes")?,
        inherits_work: row.get("inherits_work")?,
        dropped_refusals: row.get("dropped_refusals")?,
        is_listed: row.get("is_listed")?,
    })
}

/// Fills the empty tables of a new file.
pub fn create(
    transaction: &Transaction<'_>,
    instance_id: &str,
    first: &Branch,
) -> rusqlite::Result<()> {
    let origin = first.line.segment.origin();
    transaction.0.execute(
        "INSERT INTO world (
            instance_id, layers, stands_alone, generation, current_branch, next_branch
        )
        VALUES (:instance_id, :layers, :stands_alone, 0, :branch, :branch + 1)",
        named_params! {
            ":instance_id": instance_id,
            ":layers": json::text(&origin.layers),
            ":stands_alone": origin.stands_alone,
            ":branch": first.segment_id(),
        },
    )?;
    save_branch(transaction, first)
}

pub fn set_layers(transaction: &Transaction<'_>, layers: &[Layer]) -> rusqlite::Result<()> {
    transaction
        .0
        .execute("UPDATE world SET layers = ?", [json::text(&layers)])?;
    Ok(())
}

/// Writes what differs between `saved` and `branches`, and deletes the entries that none needs.
pub fn update(
    transaction: &Transaction<'_>,
    saved: &Branches,
    branches: &Branches,
    generation: u64,
) -> rusqlite::Result<()> {
    let mut gone = BTreeSet::from([saved.current.segment_id()]);
    for item in saved.others.diff(&branches.others) {
        match item {
            DiffItem::Add(_, branch)
            | DiffItem::Update {
                new: (_, branch), ..
            } => {
                save_branch(transaction, &branch.0)?;
                transaction
                    .delete_entries_from(branch.0.segment_id(), branch.0.line.last_seq + 1)?;
            }
            DiffItem::Remove(id, _) => {
                gone.insert(*id);
            }
        }
    }
    gone.retain(|id| *id != branches.current.segment_id() && !branches.others.contains_key(id));
    for id in gone {
        transaction
            .0
            .execute("DELETE FROM branches WHERE id = ?", [id])?;
        transaction.delete_entries_from(id, 0)?;
    }

    save_branch(transaction, &branches.current)?;
    let sql = "
        UPDATE world
        SET generation = :generation,
            current_branch = :current,
            undo_branch = :undo,
            next_branch = :next";
    transaction.0.prepare_cached(sql)?.execute(named_params! {
        ":generation": generation,
        ":current": branches.current.segment_id(),
        ":undo": branches.undo,
        ":next": branches.next_number,
    })?;
    Ok(())
}

fn save_branch(transaction: &Transaction<'_>, branch: &Branch) -> rusqlite::Result<()> {
    let sql = "
        INSERT OR REPLACE INTO branches (
            id, parent, start_seq, build_hash, scenario, seed, name, reason,
            created_ms, last_seq, changes, inherits_work, dropped_refusals, is_listed
        ) VALUES (
            :id, :parent, :start_seq, :build_hash, :scenario, :seed, :name, :reason,
            :created_ms, :last_seq, :changes, :inherits_work, :dropped_refusals, :is_listed
        )";
    let segment = &branch.line.segment;
    transaction.0.prepare_cached(sql)?.execute(named_params! {
        ":id": segment.id(),
        ":parent": segment.parent.as_ref().map(|parent| parent.segment.id()),
        ":start_seq": segment.start_seq,
        ":build_hash": segment.origin().build_hash,
        ":scenario": segment.origin().scenario,
        ":seed": segment.origin().seed.0.cast_signed(),
        ":name": branch.name,
        ":reason": wire_name(branch.reason),
        ":created_ms": branch.created_ms,
        ":last_seq": branch.line.last_seq,
        ":changes": branch.changes,
        ":inherits_work": branch.inherits_work,
        ":dropped_refusals": branch.dropped_refusals,
        ":is_listed": branch.is_listed,
    })?;
    Ok(())
}

/// Deletes branches of a world that is not open, and gives their room back. The result is the
/// builds that the other branches need.
pub fn delete_branches(path: &Path, branch_ids: &[String]) -> Result<BTreeSet<String>> {
    check(path)?;
    let file = KeptFile::open(path, journal::no_builds())?;
    let stored = file.read(|connection| load(&file, connection))?;
    let mut branches = stored.branches.clone();
    for id in branch_ids {
        branches.delete(id)?;
    }
    file.commit(|transaction| {
        update(
            transaction,
            &stored.branches,
            &branches,
            stored.generation + 1,
        )
    })?;
    file.shrink(0.0)?;
    file.close()?;
    Ok(branches.build_hashes())
}
