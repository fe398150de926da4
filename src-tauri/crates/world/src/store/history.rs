//! Going back: to the baseline, to an earlier entry, or to another baseline.

use std::sync::Arc;

use firedrill_model::{Error, Result};

use super::{CHANGE_BITS, Sql, Store, Vitals, Writes, spaces, vitals_at};
use crate::{EntryKind, Setup, Via, entry::Draft};

/// A row that differs from its baseline. `None` means absent.
pub struct DirtyRow {
    pub space: String,
    pub row_id: String,
    pub value: Option<String>,
    pub base: Option<String>,
}

impl DirtyRow {
    fn read(row: &rusqlite::Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            space: row.get(0)?,
            row_id: row.get(1)?,
            value: row.get(2)?,
            base: row.get(3)?,
        })
    }
}

impl Store {
    /// Fills empty tables with the starting rows, and begins the journal.
    pub(super) fn seed(&mut self) -> Result<()> {
        let setup = self.setup.clone();
        setup
            .each_starting_row(|space, row_id, value| self.set_row(space, row_id, value, value))?;
        self.last_seq = 0;
        self.begin_journal()?;
        // The first entry that anyone sees is number 1.
        self.execute("UPDATE journal SET seq = 0", [])?;
        self.execute("DELETE FROM details", [])?;
        self.meta.floor = 0;
        self.save_meta()
    }

    fn begin_journal(&mut self) -> Result<()> {
        self.meta.floor = self.append(
            &Draft::new(EntryKind::Reset, Via::World, None, "start"),
            0,
            self.setup.vitals(),
        )?;
        Ok(())
    }

    fn rewritten(&mut self) -> Result<()> {
        self.meta.generation += 1;
        self.save_meta()?;
        self.recall()
    }

    /// Touches only the rows that changed, and keeps the way back until a later reset has work of its own to keep.
    pub fn reset(&mut self) -> Result<()> {
        let has_nothing_to_keep =
            self.meta.previous_floor.is_some() || self.last_seq == self.meta.floor;
        if has_nothing_to_keep && self.is_at_baseline()? {
            return self.atomically(Self::clear_activity);
        }
        self.atomically(|store| {
            let floor = store.meta.floor;
            store.execute("DELETE FROM journal WHERE seq < ?", [floor])?;
            store.execute("DELETE FROM details WHERE seq < ?", [floor])?;
            store.execute("DELETE FROM changes WHERE id < ?", [(floor + 1) << CHANGE_BITS])?;
            store.execute(
                "INSERT INTO changes SELECT ? + row_number() OVER (), space, row_id, value, base, 0 FROM rows INDEXED BY dirty_rows WHERE dirty",
                [(store.last_seq + 1) << CHANGE_BITS],
            )?;
            store.execute("DELETE FROM rows INDEXED BY dirty_rows WHERE dirty AND base IS NULL", [])?;
            store.execute("UPDATE rows INDEXED BY dirty_rows SET value = base, base = NULL, dirty = 0 WHERE dirty", [])?;
            store.begin_journal()?;
            (store.meta.previous_floor, store.meta.undone_reset) = (Some(floor), None);
            store.rewritten()
        })
    }

    fn is_at_baseline(&self) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM rows INDEXED BY dirty_rows WHERE dirty)";
        Ok(self.connection.number(sql, [])? == 0 && self.vitals.now_us == self.setup.start_us)
    }

    /// A reset of a world that is at its baseline, which leaves the earlier reset to be undone.
    fn clear_activity(&mut self) -> Result<()> {
        if !self.was_reloaded_after(self.meta.floor)? {
            return self.drop_after(self.meta.floor);
        }
        // The reload's entry stays, hidden, since Undo goes back through its changes.
        self.meta.undone_reset = Some(self.reset_to_undo());
        self.begin_journal()?;
        self.rewritten()
    }

    fn reset_to_undo(&self) -> u64 {
        self.meta.undone_reset.unwrap_or(self.meta.floor)
    }

    fn was_reloaded_after(&self, seq: u64) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM journal WHERE seq > ? AND kind = 'reload')";
        Ok(self.connection.number(sql, [seq])? > 0)
    }

    /// If the source was reloaded since the reset that Undo takes back, the rows that this reset put back.
    pub fn rows_reset_before_reload(&self) -> Result<Option<Vec<DirtyRow>>> {
        let seq = self.reset_to_undo();
        if self.meta.previous_floor.is_none() || !self.was_reloaded_after(seq)? {
            return Ok(None);
        }
        let sql =
            "SELECT space, row_id, before, after FROM changes NOT INDEXED WHERE id >= ? AND id < ?";
        self.connection
            .all(
                sql,
                [seq << CHANGE_BITS, (seq + 1) << CHANGE_BITS],
                DirtyRow::read,
            )
            .map(Some)
    }

    /// This takes back the reloads since the reset too, so a caller that wants them must [`Self::rebase`].
    pub fn undo_reset(&mut self) -> Result<()> {
        let previous = self
            .meta
            .previous_floor
            .take()
            .ok_or_else(|| Error::conflict("There is no reset to undo."))?;
        let last_before = self.reset_to_undo() - 1;
        (self.meta.floor, self.meta.undone_reset) = (previous, None);
        self.atomically(|store| store.drop_after(last_before))
    }

    /// The vitals that the journal began with.
    pub fn first_vitals(&self) -> Result<Vitals> {
        vitals_at(&self.connection, self.meta.floor)
    }

    pub fn rewind(&mut self, seq: u64) -> Result<()> {
        if seq > self.last_seq {
            return Err(Error::not_found(format!(
                "There is no entry {seq}; the last is {}.",
                self.last_seq
            )));
        }
        let seq = seq.max(self.meta.floor);
        let sql = format!(
            "SELECT max(seq) FROM journal WHERE seq > ? AND kind = 'reload' AND EXISTS (
                SELECT 1 FROM changes WHERE id >= seq << {CHANGE_BITS} AND id < (seq + 1) << {CHANGE_BITS}
            )"
        );
        let reload = self.connection.number(&sql, [seq])?;
        if reload > 0 {
            return Err(Error::conflict(format!(
                "The reload at entry {reload} changed rows, so the world cannot go back before it."
            )));
        }
        self.atomically(|store| store.drop_after(seq))
    }

    fn drop_after(&mut self, seq: u64) -> Result<()> {
        let first_change = (seq + 1) << CHANGE_BITS;
        let sql = "SELECT space, row_id, before, min(id) FROM changes NOT INDEXED WHERE id >= ? GROUP BY space, row_id";
        let earlier: Vec<(String, String, Option<String>)> =
            self.connection.all(sql, [first_change], |row| {
                Ok((row.get(0)?, row.get(1)?, row.get(2)?))
            })?;
        for (space, row_id, value) in earlier {
            let (_, base) = self.get_with_base(&space, &row_id)?;
            self.set_row(&space, &row_id, value.as_deref(), base.as_deref())?;
        }
        self.execute("DELETE FROM changes WHERE id >= ?", [first_change])?;
        self.execute("DELETE FROM journal WHERE seq > ?", [seq])?;
        self.execute("DELETE FROM details WHERE seq > ?", [seq])?;
        self.rewritten()
    }

    /// The writes that would put these Tools' rows, faults, receipts and pending work back.
    pub fn restoring(&self, packages: &[String]) -> Result<Writes> {
        let is_chosen = |row: &DirtyRow| {
            spaces::owner(&row.space, &row.row_id)
                .is_some_and(|owner| packages.iter().any(|id| id == owner))
        };
        Ok(self
            .dirty_rows()?
            .into_iter()
            .filter(is_chosen)
            .map(|row| ((row.space, row.row_id), row.base))
            .collect())
    }

    /// Forgets everything, and starts from `setup`.
    pub fn restart(&mut self, setup: Arc<Setup>) -> Result<()> {
        self.atomically(|store| {
            for table in ["rows", "journal", "details", "changes"] {
                store.execute(&format!("DELETE FROM {table}"), [])?;
            }
            store.adopt(setup);
            (
                store.meta.previous_floor,
                store.meta.undone_reset,
                store.meta.dropped,
            ) = (None, None, 0);
            store.seed()?;
            store.rewritten()
        })
    }

    fn adopt(&mut self, setup: Arc<Setup>) {
        self.meta.origin = setup.origin.clone();
        self.setup = setup;
    }

    pub fn dirty_rows(&self) -> Result<Vec<DirtyRow>> {
        let sql = "SELECT space, row_id, value, base FROM rows INDEXED BY dirty_rows WHERE dirty";
        self.connection.all(sql, [], DirtyRow::read)
    }

    /// Takes `setup`'s starting rows as the baseline, with `kept` laid over them, and journals what that changes.
    pub fn rebase(
        &mut self,
        setup: Arc<Setup>,
        mut kept: Writes,
        draft: &Draft,
        vitals: Vitals,
    ) -> Result<()> {
        let mut baseline = setup.starting_rows()?;
        self.atomically(|store| {
            let sql = "SELECT space, row_id, value, iif(dirty, base, value) FROM rows";
            type Old = ((String, String), Option<String>, Option<String>);
            let old: Vec<Old> = store.connection.all(sql, [], |row| {
                Ok(((row.get(0)?, row.get(1)?), row.get(2)?, row.get(3)?))
            })?;
            let mut writes = Writes::new();
            for (key, value, old_base) in old {
                let base = baseline.remove(&key).flatten();
                if base != old_base {
                    store.set_row(&key.0, &key.1, value.as_deref(), base.as_deref())?;
                }
                let wanted = kept.remove(&key).unwrap_or(base);
                writes.extend((wanted != value).then_some((key, wanted)));
            }
            for (key, base) in baseline {
                store.set_row(&key.0, &key.1, None, base.as_deref())?;
                let wanted = kept.remove(&key).unwrap_or(base);
                writes.insert(key, wanted);
            }
            store.adopt(setup);
            store.record(draft, &writes, vitals)?;
            store.rewritten()
        })
    }
}
