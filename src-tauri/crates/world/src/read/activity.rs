//! The journal's entries, a page at a time.

use firedrill_model::{Error, Result, shorten};
use rusqlite::Row;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{
    activity_filter::ActivityFilter,
    detailed_entry::Depth,
    view::{View, page_limit},
};
use crate::{
    entry::{Entry, RowChange},
    journal::{Line, json_column, name_column},
    spaces::NamespaceName,
    stored_json,
    world_state::Revision,
};

/// In the order that [`read_entry`] expects. A list reads these, and so parses no detail.
const ENTRY_COLUMNS: &str = "
    kind, via, actor, package, subject, status, error_code,
    changed_rows, wall_ms, now_us, duration_us,
    coalesce(substr(arguments, 1, 161), detail ->> 'message', ''),
    detail ->> 'lostReply' IS NOT NULL,
    CASE
        WHEN error_code IS NULL THEN FALSE
        WHEN error_code = 'framework.HTTP_NOT_MODELLED' THEN TRUE
        ELSE outcome -> '$.error.details.unmodelled' IS 'true'
    END,
    iif(kind = 'model', json_object(
        'party', detail -> '$.model.party',
        'replayed', detail -> '$.model.replayed',
        'tokens', detail -> '$.model.tokens'
    ), NULL),
    detail ->> 'ruleKind',
    detail ->> 'lateOf'";

pub(super) const PREVIEW_CHARACTERS: usize = 160;

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Paging {
    pub offset: Option<usize>,
    /// From 1 to 10,000; 1,000 by default.
    pub limit: Option<usize>,
    /// Counts `offset` and `limit` from the end. Entries still come oldest first.
    pub newest: Option<bool>,
    pub details: Option<bool>,
    /// With false, `total` is null.
    pub count: Option<bool>,
}

#[derive(Debug, Serialize, TS)]
pub struct ActivityPage {
    pub entries: Vec<Entry>,
    pub total: Option<usize>,
    pub revision: Revision,
}

fn read_entry(seq: u64, row: &Row<'_>) -> rusqlite::Result<Entry> {
    Ok(Entry {
        seq,
        kind: name_column(row, 0)?,
        via: name_column(row, 1)?,
        actor_id: row.get(2)?,
        package_id: row.get(3)?,
        operation_id: row.get(4)?,
        status: name_column(row, 5)?,
        error_code: row.get(6)?,
        changed_rows: row.get(7)?,
        wall_ms: row.get(8)?,
        virtual_time_us: row.get(9)?,
        duration_us: row.get(10)?,
        preview: shorten(row.get_ref(11)?.as_str()?, PREVIEW_CHARACTERS),
        reply_lost: row.get::<_, bool>(12)?.then_some(true),
        unmodelled: row.get::<_, bool>(13)?.then_some(true),
        model: json_column(row, 14)?,
        rule_kind: row.get(15)?,
        late_of: row.get(16)?,
        detail: None,
    })
}

impl View<'_> {
    /// Of the current branch, unless `branch_id` names another.
    pub fn activity(
        &self,
        branch_id: Option<&str>,
        filter: &ActivityFilter,
        paging: &Paging,
    ) -> Result<ActivityPage> {
        let branch = self.branch(branch_id)?;
        let limit = page_limit(paging.limit)?;
        let offset = paging.offset.unwrap_or(0);
        let matched = self.cache.matches.find(branch, filter, |total| {
            if paging.newest == Some(true) {
                let end = total.saturating_sub(offset);
                end.saturating_sub(limit)..end
            } else {
                offset.min(total)..offset.saturating_add(limit).min(total)
            }
        })?;
        let mut entries = Vec::new();
        let detail = (paging.details == Some(true)).then_some(Depth::Whole);
        for seq in matched.seqs {
            entries.extend(self.entry_of(&branch.line, seq, detail)?);
        }
        let total = (paging.count != Some(false)).then_some(matched.total);
        Ok(ActivityPage {
            entries,
            total,
            revision: self.state.revision(),
        })
    }

    /// Every matching entry with its detail, oldest first, read as it is asked for.
    pub fn entries(&self, filter: &ActivityFilter) -> Result<impl Iterator<Item = Result<Entry>>> {
        self.entries_to(Depth::Whole, filter)
    }

    pub fn entries_to(
        &self,
        depth: Depth,
        filter: &ActivityFilter,
    ) -> Result<impl Iterator<Item = Result<Entry>>> {
        let matched = self
            .cache
            .matches
            .find(self.branch(None)?, filter, |total| 0..total)?;
        Ok(matched
            .seqs
            .into_iter()
            .filter_map(move |seq| self.entry_of(self.line(), seq, Some(depth)).transpose()))
    }

    pub fn entry(&self, seq: u64, with_detail: bool) -> Result<Entry> {
        let entry = self.entry_of(self.line(), seq, with_detail.then_some(Depth::Whole))?;
        entry.ok_or_else(|| Error::not_found(format!("There is no entry {seq}.")))
    }

    /// How many old refusals the journal has dropped.
    pub fn dropped_refusals(&self) -> u64 {
        self.state.branches.current.dropped_refusals
    }

    /// `None` also for a refusal that was dropped just now.
    fn entry_of(&self, line: &Line, seq: u64, detail: Option<Depth>) -> Result<Option<Entry>> {
        let Some(depth) = detail else {
            return line.select(seq, ENTRY_COLUMNS, |row| read_entry(seq, row));
        };
        let stored = line.stored_entry(seq)?;
        stored
            .map(|stored| self.detailed_entry(stored, depth))
            .transpose()
    }

    pub(super) fn row_change(
        &self,
        name: NamespaceName<'_>,
        row_id: &str,
        before: Option<&str>,
        after: Option<&str>,
        depth: Depth,
    ) -> Result<RowChange> {
        let read = |row: &str| match depth {
            Depth::Whole => stored_json::parse(row),
            Depth::Outline => Ok(Value::Null),
        };
        Ok(RowChange {
            package_id: name.package_id.into(),
            namespace: name.namespace.into(),
            row_id: row_id.into(),
            before: before.map(read).transpose()?,
            after: after.map(read).transpose()?,
            by_subscriber: None,
            internal: self
                .setup
                .build
                .is_internal(name.package_id, name.namespace)
                .then_some(true),
        })
    }

    /// The stored changes of an entry of the current line.
    pub(super) fn changes_json(&self, seq: u64) -> Result<String> {
        let changes = self
            .line()
            .select(seq, "changes", |row| row.get::<_, Option<String>>(0))?;
        Ok(changes.flatten().unwrap_or_else(|| "[]".into()))
    }
}
