//! An entry with its detail, made from what is stored.

use firedrill_model::{Code, Result, Status, json, shorten};
use serde_json::value::RawValue;

use super::{activity::PREVIEW_CHARACTERS, view::View};
use crate::{
    entry::{Entry, EntryDetail},
    journal::{StoredChange, StoredEntry},
    model_calls::ModelSummary,
    spaces, stored_json,
};

/// How much is read of entries and changes.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Depth {
    #[default]
    Whole,
    /// A call that succeeded has no outcome, and a row that exists is null. Those two are most of
    /// the cost.
    Outline,
}

impl View<'_> {
    pub(super) fn detailed_entry(&self, stored: StoredEntry, depth: Depth) -> Result<Entry> {
        let detail = self.detail(&stored, depth)?;
        let preview = stored.arguments.as_ref().or(detail.message.as_ref());
        let error = (detail.outcome.as_ref()).and_then(|outcome| outcome.error.as_ref());
        let error_details = error.and_then(|error| error.details.as_ref());
        let is_unmodelled = stored.error_code.as_deref() == Some(Code::HttpNotModelled.as_str())
            || error_details.is_some_and(|details| details["unmodelled"] == true);
        let model = detail.model.as_ref().map(|call| ModelSummary {
            party: call.party,
            replayed: call.replayed,
            tokens: call.tokens,
        });
        Ok(Entry {
            seq: stored.seq,
            kind: stored.kind,
            via: stored.via,
            actor_id: stored.actor_id,
            package_id: stored.package_id,
            operation_id: stored.subject,
            status: stored.status,
            error_code: stored.error_code,
            reply_lost: detail.lost_reply.is_some().then_some(true),
            rule_kind: detail.rule_kind.clone(),
            late_of: detail.late_of,
            unmodelled: is_unmodelled.then_some(true),
            model,
            changed_rows: stored.changed_rows,
            wall_ms: stored.wall_ms,
            virtual_time_us: stored.counters.now_us,
            duration_us: stored.duration_us,
            preview: shorten(preview.map_or("", String::as_str), PREVIEW_CHARACTERS),
            detail: Some(detail),
        })
    }

    fn detail(&self, stored: &StoredEntry, depth: Depth) -> Result<EntryDetail> {
        let is_outcome_wanted = depth == Depth::Whole || stored.status != Status::Ok;
        let outcome = stored.outcome.as_deref().filter(|_| is_outcome_wanted);
        let mut detail = EntryDetail {
            arguments: stored
                .arguments
                .as_deref()
                .map(stored_json::parse)
                .transpose()?,
            outcome: outcome.map(stored_json::parse).transpose()?,
            ..stored_json::parse(&stored.detail)?
        };
        if let Some(arguments) = &detail.arguments
            && json::inexact_integer(arguments).is_some()
        {
            detail.arguments_json = Some(json::text(arguments));
        }

        let subscriber_rows = detail.subscriber_rows.take().unwrap_or_default();
        let mut changes = Vec::new();
        for stored in StoredChange::parse_all(stored.changes.as_deref().unwrap_or("[]"))? {
            let Some(name) = spaces::split(&stored.space) else {
                continue;
            };
            let (before, after) = (
                stored.before.map(RawValue::get),
                stored.after.map(RawValue::get),
            );
            let mut change = self.row_change(name, &stored.row_id, before, after, depth)?;
            change.by_subscriber = subscriber_rows.contains(&stored.key()).then_some(true);
            changes.push(change);
        }
        detail.changes = Some(changes);
        Ok(detail)
    }
}

#[cfg(test)]
mod tests {
    use firedrill_model::json;
    use serde_json::json;

    use crate::{
        Options, World,
        test_support::{block_on, build_with, call, setup_of},
    };

    #[test]
    fn an_entry_is_the_same_from_memory_from_the_database_and_in_a_list() {
        block_on(async {
            let setup = setup_of(&build_with(json!({}), &Default::default()));
            let world = World::start(setup, Options::default()).unwrap();
            let rule = json!({
                "id": "r",
                "operation": {"packageId": "t", "operationId": "write"},
                "outcome": {"kind": "lost-reply"},
            });
            world
                .add_rule(serde_json::from_value(rule).unwrap())
                .await
                .unwrap();
            call(
                &world,
                "write",
                json!({"id": "é".repeat(200), "value": 1}),
                None,
            )
            .await;
            call(&world, "crash", json!({"id": "a"}), None).await;
            let read = |with_detail| {
                world.read(move |view| {
                    (1..=3)
                        .map(|seq| view.entry(seq, with_detail))
                        .collect::<Result<Vec<_>, _>>()
                })
            };

            let mut gathered = read(true).await.unwrap();
            assert_eq!(gathered[1].reply_lost, Some(true));
            let listed = read(false).await.unwrap();
            assert_eq!(
                json::value(&gathered),
                json::value(&read(true).await.unwrap())
            );
            for entry in &mut gathered {
                entry.detail = None;
            }
            assert_eq!(json::value(&gathered), json::value(&listed));
        });
    }
}
