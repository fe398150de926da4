//! A world's rules: those of its source, and those that the operator has added as rows.

use std::borrow::Cow;

use firedrill_behavior::split_mix;
use firedrill_model::{Error, MAX_TIME_US, Result, json, redact_json, source::Rule};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    draft::Draft,
    edits::Edits,
    engine::JobContext,
    entry::EntryKind,
    moment::Moment,
    rows::RowTable,
    spaces::{self, RowKey},
    stored_json,
};

const MAX_ADDED_RULES: usize = 100;
/// As a rule's count of uses. A rule of the source is no row, so this is how it is removed.
const USED_UP: u64 = MAX_TIME_US;

/// A rule that can still fire.
#[derive(Debug, Clone, Serialize, TS)]
pub struct PendingRule {
    #[serde(flatten)]
    pub rule: Rule,
    /// Counted only if it has a limit.
    pub used: u64,
}

#[derive(Serialize, Deserialize)]
struct AddedRule {
    seq: u64,
    rule: Rule,
}

fn row_key(rule: &Rule) -> RowKey {
    RowKey::new(
        spaces::RULES,
        format!("{}/{}", rule.id, rule.operation.package_id),
    )
}

fn count(rows: &RowTable, space: &str, rule_id: &str) -> u64 {
    let row = rows.space(space).get(rule_id);
    row.and_then(|count| count.parse().ok()).unwrap_or(0)
}

fn set_count(edits: &mut Edits, space: &str, rule_id: &str, count: u64) {
    let row = (count > 0).then(|| count.to_string().into());
    edits.set(RowKey::new(space, rule_id), row);
}

impl Moment {
    /// The oldest first.
    pub(crate) fn added_rules(&self) -> Result<Vec<Rule>> {
        let mut added: Vec<AddedRule> = Vec::new();
        for row in self.rows.space(spaces::RULES).rows() {
            added.push(stored_json::parse(row.value)?);
        }
        added.sort_by_key(|added| added.seq);
        Ok(added.into_iter().map(|added| added.rule).collect())
    }

    /// Those that can still fire, the oldest first. An added one replaces the source's of its id.
    pub(crate) fn live_rules(&self) -> Result<Vec<Cow<'_, Rule>>> {
        let added = self.added_rules()?;
        let is_kept = |rule: &&Rule| added.iter().all(|other| other.id != rule.id);
        let mut rules =
            Vec::from_iter(self.setup.rules().iter().filter(is_kept).map(Cow::Borrowed));
        rules.extend(added.into_iter().map(Cow::Owned));
        rules.retain(|rule| self.uses_of(rule) < rule.limit().unwrap_or(USED_UP));
        Ok(rules)
    }

    pub(crate) fn pending_rules(&self) -> Result<Vec<PendingRule>> {
        let pending = self.live_rules()?.into_iter().map(|rule| PendingRule {
            used: self.uses_of(&rule),
            rule: rule.into_owned(),
        });
        Ok(pending.collect())
    }

    fn uses_of(&self, rule: &Rule) -> u64 {
        count(&self.rows, spaces::RULE_USES, &rule.id)
    }
}

/// The last of `matching` that fires at this call. Each of them counts the call towards its `nth`.
pub(crate) fn fire<'a>(
    matching: impl Iterator<Item = &'a Rule>,
    now: &Moment,
    edits: &mut Edits,
) -> Option<&'a Rule> {
    let mut last = None;
    for rule in matching {
        let passed = count(&now.rows, spaces::RULE_PASSES, &rule.id);
        if passed + 1 < rule.nth.unwrap_or(1) {
            set_count(edits, spaces::RULE_PASSES, &rule.id, passed + 1);
        } else if rule.chance.is_none_or(|chance| draw(rule, now) < chance) {
            last = Some(rule);
        }
    }
    let rule = last?;
    if rule.limit().is_some() {
        set_count(edits, spaces::RULE_USES, &rule.id, now.uses_of(rule) + 1);
    }
    Some(rule)
}

/// From 0 up to 1. It leaves the world's random stream alone, so a rule shifts no id.
fn draw(rule: &Rule, now: &Moment) -> f64 {
    let mut state = now.setup.origin.seed.0;
    for number in rule.id.bytes().map(u64::from).chain([now.counters.calls]) {
        state = split_mix(&mut state) ^ number;
    }
    (split_mix(&mut state) >> 11) as f64 / (1_u64 << 53) as f64
}

/// It replaces any rule with its id, and its counts start again.
pub(crate) fn add(context: &JobContext<'_>, mut rule: Rule) -> Result<()> {
    let now = context.now()?;
    if rule.id.is_empty() {
        rule.id = unused_id(rule.outcome.kind(), &now)?;
    }
    if let Some(actor_id) = rule.when.as_ref().and_then(|when| when.actor_id.as_deref()) {
        now.setup.choose_actor(Some(actor_id))?;
    }
    let mut edits = context.edits()?;
    let mut others = 0;
    for added in now.added_rules()? {
        let is_spent = added
            .limit()
            .is_some_and(|limit| now.uses_of(&added) >= limit);
        if is_spent || added.id == rule.id {
            delete(&added, &now, &mut edits);
        } else {
            others += 1;
        }
    }
    if others >= MAX_ADDED_RULES {
        return Err(Error::invalid(format!(
            "A world takes {MAX_ADDED_RULES} rules beside those of its source. Remove one first."
        )));
    }

    set_count(&mut edits, spaces::RULE_USES, &rule.id, 0);
    set_count(&mut edits, spaces::RULE_PASSES, &rule.id, 0);
    let draft = draft_of(&rule, "Added");
    let key = row_key(&rule);
    let mut row = json::value(&AddedRule {
        seq: edits.seq,
        rule,
    });
    redact_json(&mut row);
    edits.set(key, Some(json::text(&row).into()));
    context.record(draft, edits)?;
    Ok(())
}

fn unused_id(kind: &str, now: &Moment) -> Result<String> {
    let added = now.added_rules()?;
    let is_free = |id: &String| {
        now.setup
            .rules()
            .iter()
            .chain(&added)
            .all(|rule| rule.id != *id)
    };
    Ok((1..)
        .map(|number| format!("{kind}-{number}"))
        .find(is_free)
        .unwrap_or_default())
}

pub(crate) fn remove(context: &JobContext<'_>, id: &str) -> Result<()> {
    let now = context.now()?;
    let live = now.live_rules()?;
    let Some(rule) = live.iter().find(|rule| rule.id == id) else {
        return Err(Error::unknown("rule", id, live.iter().map(|rule| &rule.id)));
    };
    let mut edits = context.edits()?;
    delete(rule, &now, &mut edits);
    context.record(draft_of(rule, "Removed"), edits)?;
    Ok(())
}

fn delete(rule: &Rule, now: &Moment, edits: &mut Edits) {
    let is_in_source = now.setup.rules().iter().any(|own| own.id == rule.id);
    edits.set(row_key(rule), None);
    set_count(
        edits,
        spaces::RULE_USES,
        &rule.id,
        if is_in_source { USED_UP } else { 0 },
    );
    set_count(edits, spaces::RULE_PASSES, &rule.id, 0);
}

fn draft_of(rule: &Rule, verb: &str) -> Draft {
    let mut message = format!(
        "{verb} a rule: {} for {}",
        rule.outcome.kind(),
        rule.operation
    );
    if let Some(nth) = rule.nth {
        message += &format!(", from its call {nth}");
    }
    Draft::action(
        EntryKind::Fault,
        Some(&rule.operation.package_id),
        &rule.id,
        message + ".",
    )
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde_json::{Value, json};

    use crate::{
        Options, World,
        test_support::{block_on, build_with, call, setup_of, values},
    };

    async fn world_with(rules: &[Value]) -> World {
        let build = build_with(json!({}), &BTreeMap::new());
        let world = World::start(setup_of(&build), Options::default()).unwrap();
        for (index, fields) in rules.iter().enumerate() {
            let mut rule = fields.clone();
            rule["id"] = format!("rule-{index}").into();
            rule["operation"] = json!({"packageId": "t", "operationId": "write"});
            world
                .add_rule(serde_json::from_value(rule).unwrap())
                .await
                .unwrap();
        }
        world
    }

    async fn write(world: &World, value: i64, key: Option<&str>) -> String {
        let arguments = json!({"id": "a", "value": value});
        let outcome = call(world, "write", arguments, key.map(String::from)).await;
        outcome.error_code().unwrap_or("ok").into()
    }

    /// An `x` for each call that fails.
    async fn pattern(world: &World, calls: usize) -> String {
        let mut pattern = String::new();
        for _ in 0..calls {
            pattern.push(if write(world, 1, None).await == "ok" {
                '.'
            } else {
                'x'
            });
        }
        pattern
    }

    #[test]
    fn a_rule_fires_from_its_nth_call_and_so_many_times() {
        let fail = json!({"kind": "fail"});
        for (rules, expected) in [
            (vec![json!({"outcome": fail})], "xxxxx"),
            (vec![json!({"outcome": fail, "times": 2})], "xx..."),
            (vec![json!({"outcome": fail, "nth": 2})], ".x..."),
            (
                vec![json!({"outcome": fail, "nth": 2, "times": 3})],
                ".xxx.",
            ),
            (
                vec![
                    json!({"outcome": fail, "nth": 3}),
                    json!({"outcome": fail, "nth": 1}),
                ],
                "x.x..",
            ),
            (vec![json!({"outcome": fail, "chance": 0})], "....."),
        ] {
            assert_eq!(
                block_on(async { pattern(&world_with(&rules).await, 5).await }),
                expected
            );
        }
    }

    #[test]
    fn chance_repeats_in_a_fork() {
        block_on(async {
            let world = world_with(&[json!({"outcome": {"kind": "fail"}, "chance": 0.25})]).await;
            let fork = world.fork(None).await.unwrap();
            let drawn = pattern(&world, 200).await;
            assert_eq!(drawn, pattern(&fork, 200).await);
            assert!((30..70).contains(&drawn.matches('x').count()), "{drawn}");
        });
    }

    #[test]
    fn a_late_call_lands_after_the_next_and_its_key_still_holds() {
        let late = [json!({"outcome": {"kind": "late-commit"}, "nth": 1})];
        block_on(async {
            let world = world_with(&late).await;
            assert_eq!(write(&world, 1, None).await, "tool.TIMEOUT");
            assert!(values(&world, None).await.is_empty());
            assert_eq!(write(&world, 2, None).await, "ok");
            assert_eq!(values(&world, None).await["a"], 1);

            let world = world_with(&late).await;
            write(&world, 1, Some("key")).await;
            write(&world, 1, Some("key")).await;
            let landed = world
                .read(|view| view.entry(4, true))
                .await
                .unwrap()
                .detail
                .unwrap();
            assert_eq!((landed.late_of, landed.replay_of), (Some(2), Some(3)));
        });
    }

    #[test]
    fn a_lost_reply_meets_a_retry_too() {
        block_on(async {
            let world = world_with(&[json!({"outcome": {"kind": "lost-reply"}, "times": 2})]).await;
            for expected in ["tool.TIMEOUT", "tool.TIMEOUT", "ok"] {
                assert_eq!(write(&world, 7, Some("key")).await, expected);
                assert_eq!(values(&world, None).await["a"], 7);
            }
            assert!(world.rules().unwrap().is_empty());
        });
    }
}
