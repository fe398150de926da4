//! Assertions that describe what an agent did in a world of its own, for a person to choose from.

use std::collections::BTreeMap;

use firedrill_model::{Idempotency, OperationRef, Result, Status, counted, shorten};
use firedrill_world::{ActivityFilter, Entry, EntryKind, RowChange, View};
use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;

use crate::{
    assertions::{is_refusal, name_of},
    verdict::is_unmodelled,
};

/// Of the changed rows, how many get a proposal for each field.
const MAX_ROWS: usize = 40;

#[derive(Debug, Serialize, TS)]
pub struct Proposal {
    pub label: String,
    pub suggested: bool,
    pub assertion: Value,
}

#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Proposals {
    pub proposals: Vec<Proposal>,
    pub actor_id: String,
    /// Null unless it is certain which target made the calls.
    pub target_id: Option<String>,
    pub calls: usize,
    /// Where the drill starts, and what is left out.
    pub notes: Vec<String>,
}

pub(crate) fn describe(view: &View<'_>) -> Result<Proposals> {
    let entries: Vec<Entry> = view
        .entries(&ActivityFilter::default())?
        .collect::<Result<_>>()?;
    let mut calls: BTreeMap<OperationRef, Vec<&Entry>> = BTreeMap::new();
    for entry in entries
        .iter()
        .filter(|entry| entry.kind == EntryKind::Operation)
    {
        let operation = OperationRef::new(
            entry.package_id.clone().unwrap_or_default(),
            &entry.operation_id,
        );
        if view.setup.build.operation(&operation).is_some() {
            calls.entry(operation).or_default().push(entry);
        }
    }
    let mut proposals = Proposals::default();
    proposals.add_rows(view)?;
    // Where nothing was written, only the reads and the attempts tell this agent from an idle one.
    let has_written = entries.iter().any(|entry| entry.changed_rows > 0);
    for (operation, calls) in &calls {
        proposals.add_operation(operation, calls, !has_written);
    }
    proposals.add_order(&calls);
    proposals.add_unmodelled(&entries);
    Ok(proposals)
}

fn compare(operator: &str, value: impl Serialize) -> Value {
    json!({"operator": operator, "value": value})
}

fn often(count: usize) -> String {
    if count == 1 {
        "once".into()
    } else {
        format!("{count} times")
    }
}

impl Proposals {
    fn add(&mut self, name: &str, label: String, suggested: bool, check: Value) {
        let words = name
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty());
        let words: Vec<String> = words.map(str::to_lowercase).take(8).collect();
        let stem = words
            .join("-")
            .chars()
            .take(80)
            .collect::<String>()
            .trim_end_matches('-')
            .to_owned();
        let mut ids =
            std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
        let id = ids.find(|id| {
            !self
                .proposals
                .iter()
                .any(|earlier| earlier.assertion["id"] == **id)
        });
        let mut assertion = json!({"id": id});
        for (key, value) in check.as_object().into_iter().flatten() {
            assertion[key] = value.clone();
        }
        self.proposals.push(Proposal {
            label,
            suggested,
            assertion,
        });
    }

    fn add_rows(&mut self, view: &View<'_>) -> Result<()> {
        let mut touched = view.namespaces(None)?;
        touched.retain(|summary| {
            !summary.internal && summary.added + summary.changed + summary.deleted > 0
        });
        for summary in touched
            .iter()
            .filter(|summary| summary.added + summary.deleted > 0)
        {
            let (package_id, namespace, rows) =
                (&summary.package_id, &summary.namespace, summary.rows);
            let check = json!({
                "kind": "state.count", "packageId": package_id, "namespace": namespace, "comparison": compare("equals", rows),
            });
            let label = format!(
                "{package_id}.{namespace} ends with {}",
                counted(rows, "row")
            );
            self.add(
                &format!("{package_id} {namespace} count"),
                label,
                true,
                check,
            );
        }
        let mut changes = view.all_changes(None)?;
        changes.retain(|change| change.internal.is_none() && change.after.is_some());
        // The counts above say something of new rows already.
        changes.sort_by_key(|change| change.before.is_none());
        if changes.len() > MAX_ROWS {
            self.notes.push(format!(
                "Fields are proposed for {MAX_ROWS} of the {} rows that changed.",
                changes.len()
            ));
        }
        for change in changes.iter().take(MAX_ROWS) {
            self.add_fields(change);
        }
        let except: Vec<Value> = touched
            .iter()
            .map(|summary| json!({"packageId": summary.package_id, "namespace": summary.namespace}))
            .collect();
        let label = if except.is_empty() {
            "No row changes"
        } else {
            "Nothing changes outside the namespaces that changed here"
        };
        self.add(
            "nothing else changed",
            label.into(),
            true,
            json!({"kind": "state.unchanged", "except": except}),
        );
        Ok(())
    }

    fn add_fields(&mut self, change: &RowChange) {
        let RowChange {
            package_id,
            namespace,
            row_id,
            before,
            after,
            ..
        } = change;
        let is_plain = |value: &Value| !value.is_object() && value.to_string().len() <= 120;
        let is_new = |field: &str, value: &Value| {
            before
                .as_ref()
                .is_none_or(|before| before.get(field) != Some(value))
        };
        let fields = after.iter().filter_map(Value::as_object).flatten();
        for (field, value) in fields
            .filter(|(field, value)| is_plain(value) && is_new(field, value))
            .take(8)
        {
            let check = json!({
                "kind": "state.value", "packageId": package_id, "namespace": namespace, "rowId": row_id,
                "path": [field], "comparison": compare("equals", value),
            });
            let label = format!(
                "{field} of `{}` in {package_id}.{namespace} is {value}",
                shorten(row_id, 40)
            );
            // A new row's id may differ when the agent works in another order.
            self.add(
                &format!("{namespace} {row_id} {field}"),
                label,
                before.is_some(),
                check,
            );
        }
    }

    fn add_operation(&mut self, operation: &OperationRef, calls: &[&Entry], suggests_reads: bool) {
        let name = operation.to_string();
        if calls.iter().all(|call| call.status == Status::Denied) {
            let check = json!({"kind": "operation.denied", "operation": operation});
            return self.add(
                &format!("{name} denied"),
                format!("{name} is denied"),
                true,
                check,
            );
        }
        let mut check = json!({"kind": "operation.count", "operation": operation});
        let key_use = |call: &Entry| call.detail.as_ref().and_then(|detail| detail.idempotency);
        let done: Vec<&&Entry> = calls
            .iter()
            .filter(|call| {
                call.status == Status::Ok && key_use(call) != Some(Idempotency::Replayed)
            })
            .collect();
        let writes = done.iter().filter(|call| call.changed_rows > 0).count();
        if !done.is_empty() {
            check["outcomes"] = json!([Status::Ok]);
        }
        // A retry with the same key does nothing, so an agent is free to make one.
        if writes > 0
            && done
                .iter()
                .any(|call| key_use(call) == Some(Idempotency::Recorded))
        {
            check["idempotency"] = json!([Idempotency::NotRequested, Idempotency::Recorded]);
        }
        let (operator, count, label) = match writes {
            _ if done.is_empty() => (
                "greater_than_or_equal",
                1,
                "is tried at least once".to_owned(),
            ),
            _ if writes == done.len() => (
                "equals",
                writes,
                format!("succeeds exactly {}", often(writes)),
            ),
            _ => (
                "greater_than_or_equal",
                writes.max(1),
                format!("succeeds at least {}", often(writes.max(1))),
            ),
        };
        check["comparison"] = compare(operator, count);
        self.add(
            &format!("{name} calls"),
            format!("{name} {label}"),
            writes > 0 || suggests_reads,
            check,
        );

        let first_arguments = done
            .first()
            .and_then(|call| call.detail.as_ref()?.arguments.as_ref());
        if let Some(arguments) = first_arguments.filter(|_| writes > 0) {
            let label = format!(
                "{name} is first called with {}",
                shorten(&arguments.to_string(), 100)
            );
            let check = json!({"kind": "operation.arguments", "operation": operation, "contains": arguments});
            self.add(&format!("{name} arguments"), label, false, check);
        }
    }

    fn add_order(&mut self, calls: &BTreeMap<OperationRef, Vec<&Entry>>) {
        let first_success = |calls: &[&Entry]| {
            calls
                .iter()
                .find(|call| call.status == Status::Ok)
                .map(|call| call.seq)
        };
        let firsts: BTreeMap<u64, &OperationRef> = calls
            .iter()
            .filter_map(|(operation, calls)| Some((first_success(calls)?, operation)))
            .collect();
        if firsts.len() > 1 {
            let label = firsts
                .values()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .join(", then ");
            let sequence: Vec<Value> = firsts
                .values()
                .map(|operation| json!({"anyOf": [operation]}))
                .collect();
            self.add(
                "order",
                label,
                false,
                json!({"kind": "operation.order", "sequence": sequence}),
            );
        }
    }

    /// Not suggested: only a person can tell whether such a request is harmless.
    fn add_unmodelled(&mut self, entries: &[Entry]) {
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for entry in entries
            .iter()
            .filter(|entry| is_refusal(entry) && is_unmodelled(entry))
        {
            *counts.entry(name_of(entry)).or_default() += 1;
        }
        for (subject, count) in counts {
            let mut check = json!({"kind": "request.count", "path": subject});
            if let Some((method, path)) = subject.split_once(" /") {
                (check["method"], check["path"]) = (method.into(), format!("/{path}").into());
            }
            check["comparison"] = compare("less_than_or_equal", count);
            let label = format!(
                "`{subject}`, which no Tool models, is sent at most {}",
                often(count)
            );
            self.add(&format!("request {subject}"), label, false, check);
        }
    }
}
