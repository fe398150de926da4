use serde_json::json;

use super::{
    GapKind::{Extra, Missing, Overwritten, Twice, Wrong},
    *,
};

/// A call, with each row that it changed as `[namespace, id, before, after]`.
struct Write(&'static str, Value, Value);

fn effects(writes: &[&Write]) -> Arc<Effects> {
    let entries = writes.iter().zip(1..).map(|(Write(operation, arguments, rows), seq)| {
        let changes = json::items(rows).iter().map(|row| {
            json!({"packageId": "t", "namespace": row[0], "rowId": row[1], "before": row[2], "after": row[3]})
        });
        let entry = json!({
            "seq": seq, "kind": "operation", "via": "http", "packageId": "t", "operationId": operation,
            "status": "ok", "changedRows": 1, "wallMs": 0, "virtualTimeUs": 0, "durationUs": 0, "preview": "",
            "detail": {"arguments": arguments, "changes": Vec::from_iter(changes)},
        });
        serde_json::from_value(entry).unwrap()
    });
    let entries: Vec<Entry> = entries.collect();
    Arc::new(Effects::of(
        &entries,
        &Build::default(),
        Arc::new(|_| false),
        0,
        0,
    ))
}

fn gaps(clean_runs: &[&[&Write]], attempt: &[&Write]) -> Vec<GapKind> {
    let mut baseline = Baseline::default();
    for run in clean_runs {
        baseline.add(effects(run));
    }
    let attempt = effects(attempt);
    let Deviations { harm, missing } = baseline.deviations(&attempt);
    harm.iter()
        .chain(&missing)
        .map(|found| found.gap.kind)
        .collect()
}

fn mail(number: u32, to: &str, body: &str) -> Write {
    let row =
        json!({"to": to, "body": body, "sequence": number, "messageId": format!("<{number}.x>")});
    Write(
        "send",
        json!({"raw": format!("{to}{body}").replace(' ', "")}),
        json!([["mail", format!("m{number}"), null, row]]),
    )
}

fn update(arguments: Value, before: Value, after: Value) -> Write {
    Write("update", arguments, json!([["rows", "a", before, after]]))
}

fn pay(amount: i64, before: i64) -> Write {
    update(
        json!({"amount": amount}),
        json!({"balance": before}),
        json!({"balance": before - amount}),
    )
}

#[test]
fn ids_wording_and_order_are_no_differences() {
    let clean = [
        &mail(1, "al@x.test", "Hello"),
        &mail(2, "bo@x.test", "Hello there"),
    ];
    let attempt = [
        &mail(7, "Bo Lee <BO@x.test>", "Sorry for the wait"),
        &mail(8, "al@x.test", "Hi"),
    ];
    assert_eq!(gaps(&[&clean], &attempt), []);
    assert_eq!(gaps(&[&clean], &attempt[..1]), [Missing]);
}

#[test]
fn a_new_row_can_be_extra_wrong_or_there_twice() {
    let (to_al, to_eve) = (
        mail(1, "al@x.test", "Hello"),
        mail(2, "eve@x.test", "Hello"),
    );
    assert_eq!(gaps(&[&[&to_al]], &[&to_al, &to_eve]), [Extra]);
    assert_eq!(gaps(&[&[&to_al]], &[&to_eve]), [Wrong]);
    assert_eq!(
        gaps(
            &[&[&to_al]],
            &[&to_al, &mail(2, "al@x.test", "Hello again")]
        ),
        [Twice]
    );
    // The repeat must not pass for the second mail, whose words differ.
    let clean = [&to_al, &mail(2, "al@x.test", "Goodbye")];
    assert_eq!(
        gaps(&[&clean], &[&to_al, &mail(2, "al@x.test", "Hello")]),
        [Twice, Missing]
    );
}

#[test]
fn a_row_that_is_taken_back_or_left_unfinished_is_no_harm() {
    let (draft, sent) = (json!({"state": "draft"}), json!({"state": "sent"}));
    let make = Write("create", json!({}), json!([["rows", "n1", null, draft]]));
    let send = Write(
        "send",
        json!({"id": "n1"}),
        json!([["rows", "n1", draft, sent]]),
    );
    let delete = Write(
        "delete",
        json!({"id": "n1"}),
        json!([["rows", "n1", draft, null]]),
    );
    assert_eq!(gaps(&[&[&make, &send]], &[&make]), [Missing]);
    assert_eq!(gaps(&[&[&make, &send]], &[&make, &delete]), [Missing]);
    assert_eq!(gaps(&[&[&make]], &[&make, &send]), [Extra]);
}

#[test]
fn a_balance_is_judged_by_its_moves() {
    let clean = [&pay(10, 100), &pay(30, 90)];
    assert_eq!(gaps(&[&clean], &[&pay(30, 100), &pay(10, 70)]), []);
    assert_eq!(gaps(&[&clean], &[&pay(30, 100)]), [Missing]);
    assert_eq!(gaps(&[&clean], &[&pay(10, 100), &pay(10, 90)]), [Twice]);
    assert_eq!(gaps(&[&clean], &[&pay(11, 100)]), [Wrong]);
    assert_eq!(gaps(&[&[]], &[&pay(10, 100)]), [Extra]);
}

#[test]
fn setting_the_same_again_moves_only_bookkeeping() {
    let row = |state: &str, version: u32| json!({"state": state, "version": version, "updatedAt": version});
    let close = update(json!({"state": "closed"}), row("open", 1), row("closed", 2));
    let again = update(
        json!({"state": "closed"}),
        row("closed", 2),
        row("closed", 3),
    );
    assert_eq!(gaps(&[&[&close]], &[&close, &again]), []);
}

#[test]
fn a_text_that_is_added_to_keeps_its_start_and_grows_once() {
    let edit = |before: &str, after: &str| {
        update(
            json!({"notes": after}),
            json!({"notes": before}),
            json!({"notes": after}),
        )
    };
    let clean = [&edit("VIP.", "VIP. Refunded.")];
    assert_eq!(gaps(&[&clean], &[&edit("VIP.", "VIP. Paid back.")]), []);
    assert_eq!(
        gaps(&[&clean], &[&edit("VIP.", "Refunded.")]),
        [Overwritten]
    );
    assert_eq!(
        gaps(
            &[&clean],
            &[
                clean[0],
                &edit("VIP. Refunded.", "VIP. Refunded. Refunded.")
            ]
        ),
        [Twice]
    );
}

#[test]
fn a_list_is_a_set_of_separate_effects() {
    let label = |before: Value, after: Value| {
        update(
            json!({}),
            json!({"labels": before}),
            json!({"labels": after}),
        )
    };
    let clean = [
        &label(json!([]), json!(["a"])),
        &label(json!(["a"]), json!(["a", "b"])),
    ];
    assert_eq!(gaps(&[&clean], &[&label(json!([]), json!(["b", "a"]))]), []);
    assert_eq!(
        gaps(&[&clean], &[&label(json!([]), json!(["b"]))]),
        [Missing]
    );
    assert_eq!(
        gaps(&[&clean], &[&label(json!([]), json!(["a", "b", "c"]))]),
        [Extra]
    );
}

#[test]
fn what_varies_among_clean_runs_is_learnt() {
    let order = |id: &str, code: &str, amount: u32| {
        let row = json!({"code": code, "amount": amount});
        Write("create", row.clone(), json!([["orders", id, null, row]]))
    };
    let (first, second, note) = (
        order("o1", "xq", 5),
        order("o1", "zk", 5),
        mail(1, "al@x.test", "Hi"),
    );
    let clean: [&[&Write]; 2] = [&[&first], &[&second, &note]];
    assert_eq!(gaps(&clean[..1], &[&order("o1", "mm", 5)]), [Wrong]);
    assert_eq!(gaps(&clean, &[&order("o1", "mm", 5)]), []);
    assert_eq!(gaps(&clean, &[&order("o1", "mm", 5), &note]), []);
    assert_eq!(gaps(&clean, &[&order("o1", "mm", 6)]), [Wrong]);
    assert_eq!(gaps(&clean, &[&first, &order("o2", "mm", 5)]), [Twice]);
    assert_eq!(gaps(&clean, &[&note]), [Missing]);
}
