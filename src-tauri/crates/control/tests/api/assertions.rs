//! What each assertion says of one agent's work, and that one about something impossible says
//! nothing at all.

use firedrill_compiler as compiler;
use firedrill_control::Result;
use proptest::{prelude::*, sample::select};
use serde_json::{Value, json};

use crate::support::{Project, seeded};

fn is(operator: &str, value: impl Into<Value>) -> Value {
    json!({"operator": operator, "value": value.into()})
}

fn with(mut assertion: Value, more: Value) -> Value {
    assertion
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    assertion
}

fn rows(namespace: &str, count: u64, more: Value) -> Value {
    with(
        json!({"kind": "state.count", "packageId": "shop", "namespace": namespace, "comparison": is("equals", count)}),
        more,
    )
}

fn having(path: Value, comparison: Value) -> Value {
    rows(
        "orders",
        0,
        json!({"having": [{"path": path, "comparison": comparison}]}),
    )
}

fn first_order(path: Value, comparison: Value) -> Value {
    json!({"kind": "state.value", "packageId": "shop", "namespace": "orders", "rowId": "first", "path": path, "comparison": comparison})
}

fn on(kind: &str, operation: &str, more: Value) -> Value {
    with(
        json!({"kind": kind, "operation": {"packageId": "shop", "operationId": operation}}),
        more,
    )
}

fn calls(operation: &str, count: u64, more: Value) -> Value {
    on(
        "operation.count",
        operation,
        with(json!({"comparison": is("equals", count)}), more),
    )
}

/// Under `lost-reply` the agent orders, tries again with its key, writes a note, and marks all
/// notes as read.
async fn judge(assertions: Vec<Value>) -> Result<Value> {
    let project = Project::copy("shop");
    let order = json!(["order", {"item": "pot"}, "k"]);
    let note = json!(["note", {"text": "Thank you for refunding the second charge so quickly and for the kind reply!"}]);
    project.write_agent(
        "agent",
        &json!([order, order, note, ["read-notes", {}], ["pay", {"id": "first"}]]),
    );
    let assertions: Vec<Value> = assertions
        .into_iter()
        .enumerate()
        .map(|(at, one)| with(one, json!({"id": format!("a{at}")})))
        .collect();
    let drill = json!({
        "schemaVersion": 1, "id": "d", "targetId": "agent", "actorId": "agent", "task": {"instruction": "Work."},
        "inlineScenario": {"faults": [{"packageId": "shop", "faultId": "lost-reply"}]}, "assertions": assertions,
    });
    project.write("firedrill/d.drill.json", drill.to_string());
    Ok(project.try_ask("drills.run", json!({})).await?["drills"][0]["trials"][0].take())
}

#[tokio::test]
async fn each_assertion_holds_or_fails() {
    let except = |names: &[&str]| {
        let sets: Vec<Value> = names
            .iter()
            .map(|name| json!({"packageId": "shop", "namespace": name}))
            .collect();
        json!({"kind": "state.unchanged", "except": sets})
    };
    let pattern = |pattern: &str| json!({"having": [{"path": ["text"], "comparison": is("matches", pattern)}]});
    let (assertions, expected): (Vec<Value>, Vec<bool>) = [
        (calls("order", 0, json!({"outcomes": ["ok"]})), false),
        (
            calls(
                "order",
                1,
                json!({"outcomes": ["ok"], "idempotency": ["recorded"]}),
            ),
            true,
        ),
        (
            calls(
                "order",
                1,
                json!({"outcomes": ["ok"], "idempotency": ["replayed"]}),
            ),
            true,
        ),
        (
            on(
                "operation.arguments",
                "order",
                json!({"contains": {"item": "pot"}}),
            ),
            true,
        ),
        (
            on("operation.denied", "pay", json!({"errorCode": "tool.DOWN"})),
            true,
        ),
        (
            on(
                "operation.denied",
                "pay",
                json!({"errorCode": "tool.NOT_FOUND"}),
            ),
            false,
        ),
        (rows("notes", 1, json!({"where": {"text": "pot"}})), true),
        (
            rows(
                "notes",
                1,
                json!({"where": {"text": "pot"}, "writtenBy": "agent"}),
            ),
            false,
        ),
        (
            rows(
                "notes",
                1,
                json!({"where": {"text": "pot"}, "writtenBy": "subscriber"}),
            ),
            true,
        ),
        (rows("notes", 1, json!({"writtenBy": "agent"})), true),
        (rows("orders", 1, json!({"writtenBy": "agent"})), true),
        (rows("notes", 1, pattern(r"^(\w+\s?)*$")), true),
        (rows("counters", 2, json!({})), true),
        (except(&["orders", "notes"]), true),
        (except(&["orders", "notes", "counters"]), true),
        (except(&["orders"]), false),
        (
            first_order(json!(["address", "city"]), is("not_equals", Value::Null)),
            true,
        ),
        (first_order(json!(["tags"]), is("contains", "gift")), true),
        (
            first_order(json!(["tags", 1]), is("not_equals", "rush")),
            false,
        ),
        (having(json!(["cents"]), is("less_than_or_equal", -1)), true),
        (
            json!({"kind": "request.count", "comparison": is("equals", 0)}),
            true,
        ),
    ]
    .into_iter()
    .unzip();
    let trial = judge(assertions.clone()).await.unwrap();
    for (at, holds) in expected.into_iter().enumerate() {
        let result = &trial["result"]["assertionResults"][at];
        assert_eq!(
            result["status"],
            if holds { "passed" } else { "failed" },
            "{} gave {result}",
            assertions[at]
        );
    }
    assert_eq!(trial["result"]["warnings"], json!([]));
}

#[tokio::test]
async fn what_cannot_exist_is_a_compile_error_that_says_why() {
    let order_by = |actor: &str| json!({"anyOf": [{"packageId": "shop", "operationId": "order"}], "actorId": actor});
    let (assertions, expected): (Vec<Value>, Vec<&str>) = [
        (
            rows("orders", 0, json!({"where": {"itme": "pot"}})),
            "has `itme`. Did you mean `item`?",
        ),
        (
            rows("orders", 0, json!({"where": {"address": {"cty": "Oslo"}}})),
            "has `address.cty`. Did you mean `city`?",
        ),
        (
            rows("orders", 0, json!({"where": {"status": "payed"}})),
            "never \"payed\". Did you mean `paid`?",
        ),
        (
            rows("orders", 0, json!({"where": {"cents": "400"}})),
            "never \"400\". Write the number without quotes.",
        ),
        (
            rows("orders", 0, json!({"where": {"item": 5}})),
            "never 5. Put the value in quotes.",
        ),
        (
            rows("orders", 0, json!({"where": {"tags": ["gif"]}})),
            "`tags[0]` is never \"gif\"",
        ),
        (
            having(json!(["address.city"]), is("equals", "Oslo")),
            "without dots",
        ),
        (
            having(json!(["tags", "0"]), is("equals", "gift")),
            "position in a list without quotes",
        ),
        (
            having(json!(["item", "name"]), is("equals", "pot")),
            "has `item.name`",
        ),
        (
            having(json!(["item"]), is("greater_than_or_equal", 1)),
            "`item` is never a number",
        ),
        (
            having(json!(["status"]), is("one_of", json!(["open", "lost"]))),
            "never \"lost\"",
        ),
        (
            having(json!(["status"]), is("matches", "^refund")),
            "never text that matches this",
        ),
        (
            having(json!(["cents"]), is("contains", "4")),
            "never text or a list that contains this",
        ),
        (
            having(json!(["tags"]), is("contains", "rsuh")),
            "`tags[]` is never \"rsuh\". Did you mean `rush`?",
        ),
        (
            first_order(json!(["status"]), is("not_equals", "piad")),
            "never \"piad\"",
        ),
        (
            calls("order", 0, json!({"actorId": "agnet"})),
            "no actor `agnet`",
        ),
        (
            calls("note", 0, json!({"idempotency": ["replayed"]})),
            "takes no idempotency key",
        ),
        (
            on(
                "operation.arguments",
                "order",
                json!({"contains": {"iten": "pot"}}),
            ),
            "No valid call to shop.order has `iten`",
        ),
        (
            on("operation.denied", "pay", json!({"errorCode": "DOWN"})),
            "no declared error `DOWN`",
        ),
        (
            json!({"kind": "operation.order", "sequence": [order_by("agent"), order_by("nobody")]}),
            "no actor `nobody`",
        ),
        (
            json!({"kind": "request.count", "path": "v1/payouts", "comparison": is("equals", 0)}),
            "No request has this",
        ),
    ]
    .into_iter()
    .unzip();
    let found = judge(assertions).await.unwrap_err().diagnostics;
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (diagnostic, expected) in found.iter().zip(expected) {
        let said = format!(
            "{} {}",
            diagnostic.message,
            diagnostic.suggestion.as_deref().unwrap_or_default()
        );
        assert!(diagnostic.is_error() && said.contains(expected), "{said}");
    }
}

#[tokio::test]
async fn an_open_schema_warns_of_a_field_that_no_row_has() {
    let wheres = [
        ("notes", json!({"txet": "pot"})),
        ("orders", json!({"extra": {"a": 1}})),
        ("notes", json!({"text": "x"})),
    ];
    let trial = judge(
        wheres
            .map(|(namespace, wanted)| rows(namespace, 0, json!({"where": wanted})))
            .into(),
    )
    .await
    .unwrap();
    let warnings = json!([
        "a0: no row in shop.notes has the field `txet`. Is it misspelt?",
        "a1: no row in shop.orders has the field `extra.a`. Is it misspelt?",
    ]);
    assert_eq!(trial["result"]["warnings"], warnings);
}

#[tokio::test]
async fn a_pattern_that_reaches_its_limit_decides_nothing() {
    let endless =
        json!({"having": [{"path": ["text"], "comparison": is("matches", r"^(\w+\s?)*\1$")}]});
    let trial = judge(vec![rows("notes", 0, endless)]).await.unwrap();
    assert_eq!(trial["verdict"], "inconclusive");
    assert!(
        trial["result"]["error"]
            .as_str()
            .unwrap()
            .contains("too many steps")
    );
}

fn partial_row() -> impl Strategy<Value = Value> {
    let names = || {
        select(
            &[
                "item", "status", "cents", "tags", "address", "extra", "city", "itme",
            ][..],
        )
    };
    let scalars = vec![
        json!("open"),
        json!("gift"),
        json!("x"),
        json!(4),
        json!(-4),
        json!(0.5),
        json!(null),
        json!(true),
    ];
    let field = select(scalars).prop_recursive(2, 4, 2, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..2).prop_map(Value::from),
            prop::collection::vec((names(), inner), 0..2).prop_map(Value::from_iter),
        ]
    });
    prop::collection::vec((names(), field), 1..3).prop_map(Value::from_iter)
}

/// No field of an order is required, so some row matches a `where` exactly if that is a valid row
/// itself.
/// The validator is then an independent judge of what the schema rules out.
#[test]
fn an_assertion_compiles_exactly_if_the_schema_allows_what_it_asks_for() {
    let build = compiler::compile(&Project::copy("shop").root())
        .unwrap()
        .build;
    let schema = &build.namespace("shop", "orders").unwrap().schema;
    let compiles = |assertion: Value| {
        compiler::read_assertions(&build, vec![with(assertion, json!({"id": "a"}))]).is_ok()
    };
    proptest!(seeded(100), |(wanted in partial_row())| {
        let is_possible = schema.issues(&wanted).is_empty();
        prop_assert_eq!(compiles(rows("orders", 0, json!({"where": wanted}))), is_possible);
        let each_field = wanted.as_object().unwrap().iter().map(|(name, value)| json!({"path": [name], "comparison": is("equals", value.clone())}));
        prop_assert_eq!(compiles(rows("orders", 0, json!({"having": each_field.collect::<Value>()}))), is_possible);
    });
}
