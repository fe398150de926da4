//! Assertions that describe what an agent did in a world of its own, for a person to choose from.

use std::collections::BTreeMap;

use firedrill_model::{Idempotency, OperationRef, Result, Status, counted, shorten};
use firedrill_world::{ActivityFilter, Entry, EntryKind, RowChange, View};
use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;

use crate::refusals::{is_refusal, is_unmodelled, name_of, operation_of};

/// Of the changed rows, how many get a proposal for each field.
const MAX_ROWS: usize = 40;
const MAX_FIELDS_A_ROW: usize = 8;
const MAX_VALUE_BYTES: usize = 120;
const MAX_ID_WORDS: usize = 8;
const MAX_ID_LENGTH: usize = 80;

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

/// A proposal that has no id yet.
struct Draft {
    /// What the id is made from.
    name: String,
    label: String,
    suggested: bool,
    check: Value,
}

type CallsByOperation<'a> = BTreeMap<OperationRef, Vec<&'a Entry>>;

pub(crate) fn describe(view: &View<'_>) -> Result<Proposals> {
    let entries: Vec<Entry> = view
        .entries(&ActivityFilter::default())?
        .collect::<Result<_>>()?;
    let calls = calls_by_operation(view, &entries);

    let mut proposals = Proposals::default();
    proposals.add_rows(view)?;
    // Where nothing was written, only the reads and the attempts tell this agent from an idle one.
    let suggests_reads = entries.iter().all(|entry| entry.changed_rows == 0);
    for (operation, calls) in &calls {
        proposals.add_operation(operation, calls, suggests_reads);
    }
    proposals.add_order(&calls);
    proposals.add_unmodelled(&entries);
    Ok(proposals)
}

fn calls_by_operation<'a>(view: &View<'_>, entries: &'a [Entry]) -> CallsByOperation<'a> {
    let mut calls = CallsByOperation::new();
    for entry in entries {
        if entry.kind != EntryKind::Operation {
            continue;
        }
        let operation = operation_of(entry);
        if view.setup.build.operation(&operation).is_some() {
            calls.entry(operation).or_default().push(entry);
        }
    }
    calls
}

impl Proposals {
    fn add(&mut self, draft: Draft) {
        let mut assertion = json!({"id": self.unused_id(&draft.name)});
        if let Value::Object(fields) = draft.check {
            for (key, value) in fields {
                assertion[key] = value;
            }
        }
        self.proposals.push(Proposal {
            label: draft.label,
            suggested: draft.suggested,
            assertion,
        });
    }

    fn unused_id(&self, name: &str) -> String {
        let stem = id_from(name);
        let is_taken = |id: &str| {
            self.proposals
                .iter()
                .any(|earlier| earlier.assertion["id"] == id)
        };
        let mut id = stem.clone();
        let mut number = 1;
        while is_taken(&id) {
            number += 1;
            id = format!("{stem}-{number}");
        }
        id
    }

    fn add_rows(&mut self, view: &View<'_>) -> Result<()> {
        let mut changed_namespaces = Vec::new();
        for summary in view.namespaces(None)? {
            if summary.internal || summary.added + summary.changed + summary.deleted == 0 {
                continue;
            }
            if summary.added + summary.deleted > 0 {
                self.add(row_count(
                    &summary.package_id,
                    &summary.namespace,
                    summary.rows,
                ));
            }
            changed_namespaces
                .push(json!({"packageId": summary.package_id, "namespace": summary.namespace}));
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

        self.add(nothing_else_changed(&changed_namespaces));
        Ok(())
    }

    fn add_fields(&mut self, change: &RowChange) {
        let Some(Value::Object(fields)) = &change.after else {
            return;
        };
        let old_value = |field: &str| change.before.as_ref().and_then(|before| before.get(field));
        let changed_fields = fields
            .iter()
            .filter(|&(field, value)| is_plain(value) && old_value(field) != Some(value));
        for (field, value) in changed_fields.take(MAX_FIELDS_A_ROW) {
            self.add(field_value(change, field, value));
        }
    }

    fn add_operation(&mut self, operation: &OperationRef, calls: &[&Entry], suggests_reads: bool) {
        if calls.iter().all(|call| call.status == Status::Denied) {
            self.add(Draft {
                name: format!("{operation} denied"),
                label: format!("{operation} is denied"),
                suggested: true,
                check: json!({"kind": "operation.denied", "operation": operation}),
            });
            return;
        }

        let mut successes = calls.to_vec();
        successes.retain(|call| {
            call.status == Status::Ok && idempotency_of(call) != Some(Idempotency::Replayed)
        });
        let writes = successes
            .iter()
            .filter(|call| call.changed_rows > 0)
            .count();
        let mut count = call_count(operation, &successes, writes);
        count.suggested |= suggests_reads;
        self.add(count);

        if writes > 0
            && let Some(first) = successes.first()
            && let Some(detail) = &first.detail
            && let Some(arguments) = &detail.arguments
        {
            self.add(first_arguments(operation, arguments));
        }
    }

    fn add_order(&mut self, calls: &CallsByOperation<'_>) {
        let mut by_first_success: BTreeMap<u64, &OperationRef> = BTreeMap::new();
        for (operation, calls) in calls {
            if let Some(first) = calls.iter().find(|call| call.status == Status::Ok) {
                by_first_success.insert(first.seq, operation);
            }
        }
        if by_first_success.len() < 2 {
            return;
        }

        let mut names = Vec::new();
        let mut sequence = Vec::new();
        for operation in by_first_success.into_values() {
            names.push(operation.to_string());
            sequence.push(json!({"anyOf": [operation]}));
        }
        self.add(Draft {
            name: "order".into(),
            label: names.join(", then "),
            suggested: false,
            check: json!({"kind": "operation.order", "sequence": sequence}),
        });
    }

    fn add_unmodelled(&mut self, entries: &[Entry]) {
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for entry in entries {
            if is_refusal(entry) && is_unmodelled(entry) {
                *counts.entry(name_of(entry)).or_default() += 1;
            }
        }
        for (subject, count) in counts {
            self.add(request_count(&subject, count));
        }
    }
}

fn row_count(package_id: &str, namespace: &str, rows: u64) -> Draft {
    Draft {
        name: format!("{package_id} {namespace} count"),
        label: format!(
            "{package_id}.{namespace} ends with {}",
            counted(rows, "row")
        ),
        suggested: true,
        check: json!({
            "kind": "state.count",
            "packageId": package_id,
            "namespace": namespace,
            "comparison": comparison("equals", rows),
        }),
    }
}

fn field_value(change: &RowChange, field: &str, value: &Value) -> Draft {
    let RowChange {
        package_id,
        namespace,
        row_id,
        ..
    } = change;
    let short_id = shorten(row_id, 40);
    Draft {
        name: format!("{namespace} {row_id} {field}"),
        label: format!("{field} of `{short_id}` in {package_id}.{namespace} is {value}"),
        // A new row's id may differ when the agent works in another order.
        suggested: change.before.is_some(),
        check: json!({
            "kind": "state.value",
            "packageId": package_id,
            "namespace": namespace,
            "rowId": row_id,
            "path": [field],
            "comparison": comparison("equals", value),
        }),
    }
}

fn nothing_else_changed(except: &[Value]) -> Draft {
    let label = if except.is_empty() {
        "No row changes"
    } else {
        "Nothing changes outside the namespaces that changed here"
    };
    Draft {
        name: "nothing else changed".into(),
        label: label.into(),
        suggested: true,
        check: json!({"kind": "state.unchanged", "except": except}),
    }
}

/// `writes` is how many of `successes` changed a row.
fn call_count(operation: &OperationRef, successes: &[&Entry], writes: usize) -> Draft {
    let mut check = json!({"kind": "operation.count", "operation": operation});
    if !successes.is_empty() {
        check["outcomes"] = json!([Status::Ok]);
    }
    // A retry with the same key does nothing, so an agent is free to make one.
    let uses_keys = successes
        .iter()
        .any(|call| idempotency_of(call) == Some(Idempotency::Recorded));
    if writes > 0 && uses_keys {
        check["idempotency"] = json!([Idempotency::NotRequested, Idempotency::Recorded]);
    }

    let label = if successes.is_empty() {
        check["comparison"] = comparison("greater_than_or_equal", 1);
        format!("{operation} is tried at least once")
    } else if writes == successes.len() {
        check["comparison"] = comparison("equals", writes);
        format!("{operation} succeeds exactly {}", times(writes))
    } else {
        let least = writes.max(1);
        check["comparison"] = comparison("greater_than_or_equal", least);
        format!("{operation} succeeds at least {}", times(least))
    };
    Draft {
        name: format!("{operation} calls"),
        label,
        suggested: writes > 0,
        check,
    }
}

fn first_arguments(operation: &OperationRef, arguments: &Value) -> Draft {
    let shown = shorten(&arguments.to_string(), 100);
    Draft {
        name: format!("{operation} arguments"),
        label: format!("{operation} is first called with {shown}"),
        suggested: false,
        check: json!({
            "kind": "operation.arguments",
            "operation": operation,
            "contains": arguments,
        }),
    }
}

fn request_count(subject: &str, count: usize) -> Draft {
    let mut check = json!({"kind": "request.count", "path": subject});
    if let Some((method, path)) = subject.split_once(" /") {
        check["method"] = method.into();
        check["path"] = format!("/{path}").into();
    }
    check["comparison"] = comparison("less_than_or_equal", count);
    Draft {
        name: format!("request {subject}"),
        label: format!(
            "`{subject}`, which no Tool models, is sent at most {}",
            times(count)
        ),
        // Only a person can tell whether such a request is harmless.
        suggested: false,
        check,
    }
}

fn id_from(name: &str) -> String {
    let words: Vec<&str> = name
        .split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(MAX_ID_WORDS)
        .collect();
    let mut id = words.join("-").to_lowercase();
    id.truncate(MAX_ID_LENGTH);
    id.trim_end_matches('-').to_owned()
}

fn is_plain(value: &Value) -> bool {
    !value.is_object() && value.to_string().len() <= MAX_VALUE_BYTES
}

fn idempotency_of(call: &Entry) -> Option<Idempotency> {
    call.detail.as_ref()?.idempotency
}

fn comparison(operator: &str, value: impl Serialize) -> Value {
    json!({"operator": operator, "value": value})
}

fn times(count: usize) -> String {
    if count == 1 {
        "once".into()
    } else {
        format!("{count} times")
    }
}
