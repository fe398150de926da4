//! How rows differ between two moments, and how one came to be as it is.

use firedrill_model::{Build, Error, Result};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::detailed_entry::Depth;
use super::view::{View, page_limit};
use crate::{
    entry::{Entry, RowChange},
    journal::StoredChange,
    moment::Moment,
    spaces::{self, NamespaceName, RowKey},
    stored_json,
};

const MAX_ROW_HISTORY: usize = 200;

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ChangesParams {
    pub as_of: Option<u64>,
    /// Includes internal namespaces.
    pub internal: Option<bool>,
    /// Asks for this row's `position`.
    pub locate: Option<RowParams>,
    pub offset: Option<usize>,
    pub limit: Option<usize>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RowParams {
    pub package_id: String,
    pub namespace: String,
    pub row_id: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields, rename = "Point")]
pub struct PointParams {
    /// By default the current one.
    pub branch_id: Option<String>,
    /// Just after this entry; 0 is the start. By default the branch's tip.
    pub seq: Option<u64>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct DiffParams {
    pub from: PointParams,
    pub to: PointParams,
    /// Includes internal namespaces.
    pub internal: Option<bool>,
    pub offset: Option<usize>,
    pub limit: Option<usize>,
}

/// Each `before` is the baseline's, or in a diff that of `from`.
#[derive(Debug, Serialize, TS)]
#[non_exhaustive]
pub struct Changes {
    pub changes: Vec<RowChange>,
    pub total: usize,
    /// Where `locate` is in the whole list, counted from 0.
    pub position: Option<usize>,
}

#[derive(Debug, Serialize, TS)]
pub struct HistoryItem {
    pub entry: Entry,
    pub before: Option<Value>,
    pub after: Option<Value>,
}

pub(super) fn declared_namespaces(build: &Build) -> impl Iterator<Item = NamespaceName<'_>> {
    build.tools.iter().flat_map(|tool| {
        let namespaces = tool.manifest.state.iter();
        namespaces.map(|state| NamespaceName {
            package_id: tool.id(),
            namespace: &state.namespace,
        })
    })
}

impl View<'_> {
    pub fn changes(&self, query: &ChangesParams) -> Result<Changes> {
        let moment = self.moment(query.as_of)?;
        self.compare(
            &Moment::at_start(moment.setup.clone()),
            &moment,
            query,
            page_limit(query.limit)?,
            Depth::Whole,
        )
    }

    /// With those of internal namespaces.
    pub fn all_changes(&self, as_of: Option<u64>) -> Result<Vec<RowChange>> {
        self.all_changes_to(Depth::Whole, as_of)
    }

    pub fn all_changes_to(&self, depth: Depth, as_of: Option<u64>) -> Result<Vec<RowChange>> {
        let moment = self.moment(as_of)?;
        let query = ChangesParams {
            internal: Some(true),
            ..ChangesParams::default()
        };
        let start = Moment::at_start(moment.setup.clone());
        Ok(self
            .compare(&start, &moment, &query, usize::MAX, depth)?
            .changes)
    }

    pub fn diff(&self, params: &DiffParams) -> Result<Changes> {
        let query = ChangesParams {
            internal: params.internal,
            offset: params.offset,
            ..ChangesParams::default()
        };
        let limit = page_limit(params.limit)?;
        self.compare(
            &self.moment_at(&params.from)?,
            &self.moment_at(&params.to)?,
            &query,
            limit,
            Depth::Whole,
        )
    }

    fn moment_at(&self, point: &PointParams) -> Result<Moment> {
        let branch = self.branch(point.branch_id.as_deref())?;
        if let Some(seq) = point.seq
            && seq > branch.line.last_seq
        {
            let message = format!(
                "`{}` has no entry {seq}; its last is {}.",
                branch.id(),
                branch.line.last_seq
            );
            return Err(Error::not_found(message));
        }
        self.moment_of(&branch.line, point.seq)
    }

    fn compare(
        &self,
        from: &Moment,
        to: &Moment,
        query: &ChangesParams,
        limit: usize,
        depth: Depth,
    ) -> Result<Changes> {
        let builds = [&to.setup.build, &from.setup.build];
        let names = builds
            .into_iter()
            .flat_map(|build| declared_namespaces(build));
        let mut found = Changes {
            changes: Vec::new(),
            total: 0,
            position: None,
        };
        for name in names.unique_by(|name| (name.package_id, name.namespace)) {
            let is_internal = builds
                .iter()
                .any(|build| build.is_internal(name.package_id, name.namespace));
            if is_internal && query.internal != Some(true) {
                continue;
            }
            let sought = query.locate.as_ref();
            let sought = sought
                .filter(|row| row.package_id == name.package_id && row.namespace == name.namespace);
            for row in from
                .rows
                .differences(&to.rows, &spaces::of(name.package_id, name.namespace))
            {
                if sought.is_some_and(|sought| sought.row_id == **row.row_id) {
                    found.position = Some(found.total);
                }
                if found.total >= query.offset.unwrap_or(0) && found.changes.len() < limit {
                    let before = row.before.map(|value| &**value);
                    let after = row.after.map(|value| &**value);
                    found
                        .changes
                        .push(self.row_change(name, row.row_id, before, after, depth)?);
                }
                found.total += 1;
            }
        }
        Ok(found)
    }

    /// Newest first, and at most 200.
    pub fn history(&self, row: &RowParams) -> Result<Vec<HistoryItem>> {
        let key = RowKey::new(
            self.space_name(&row.package_id, &row.namespace)?,
            row.row_id.as_str(),
        );
        let mut history = Vec::new();
        let mut next_seq = self.state.now.rows.version(&key).map(|version| version.seq);
        while let Some(seq) = next_seq
            && history.len() < MAX_ROW_HISTORY
        {
            let changes = self.changes_json(seq)?;
            let is_own = |change: &StoredChange<'_>| {
                *change.space == *key.space && *change.row_id == *key.row_id
            };
            let Some(change) = StoredChange::parse_all(&changes)?.into_iter().find(is_own) else {
                break;
            };
            history.push(HistoryItem {
                entry: self.entry(seq, false)?,
                before: change
                    .before
                    .map(|value| stored_json::parse(value.get()))
                    .transpose()?,
                after: change
                    .after
                    .map(|value| stored_json::parse(value.get()))
                    .transpose()?,
            });
            next_seq = change.previous_seq;
        }
        Ok(history)
    }
}
