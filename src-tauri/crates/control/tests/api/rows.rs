//! Reading and editing rows, and finding entries.

use serde_json::{Value, json};

use crate::support::{Project, WORLD_FILE, put};

fn ids(page: &Value) -> Vec<&str> {
    page["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["rowId"].as_str().unwrap())
        .collect()
}

#[tokio::test]
async fn pages_follow_one_another_in_every_order() {
    let project = Project::copy("shop");
    let world = project.open(json!({})).await;
    for (id, value) in [
        ("a", json!({"n": 2})),
        ("b", json!({})),
        ("c", json!({"n": 1})),
        ("d", json!({"n": 2})),
    ] {
        world.ask("state.put", put("notes", id, value)).await;
    }
    for (order, expected) in [
        (json!({}), "abcd"),
        (json!({"descending": true}), "dcba"),
        (json!({"sortBy": "n"}), "cadb"),
        (json!({"sortBy": "n", "descending": true}), "dacb"),
    ] {
        let mut query = order.clone();
        (query["limit"], query["locate"]) = (1.into(), "c".into());
        let mut seen = String::new();
        for _ in 0..5 {
            let page = world.list("notes", query.clone()).await;
            assert_eq!(page["position"], json!(expected.find('c')));
            let Some(id) = ids(&page).pop() else { break };
            seen += id;
            query["afterRowId"] = id.into();
        }
        assert_eq!(seen, expected, "{order}");
    }
}

#[tokio::test]
async fn an_edit_is_made_only_on_the_row_that_was_seen() {
    let project = Project::copy("shop");
    let world = project.open(json!({})).await;
    let edit = |value: Value, expected: Value| {
        let mut edit = put("notes", "n", value);
        edit["expected"] = expected;
        world.try_ask("state.put", edit)
    };
    edit(json!({"v": 1}), Value::Null).await.unwrap();
    assert_eq!(
        edit(json!({"v": 2}), Value::Null).await.unwrap_err().code,
        "world.ROW_CHANGED"
    );
    assert_eq!(
        edit(Value::Null, json!({"v": 3})).await.unwrap_err().code,
        "world.ROW_CHANGED"
    );
    edit(Value::Null, json!({"v": 1})).await.unwrap();
    assert_eq!(
        world.ask("state.put", put("notes", "n", Value::Null)).await["revision"]["lastSeq"],
        2
    );
    assert_eq!(
        world
            .try_ask("state.put", put("notes", " ", json!({})))
            .await
            .unwrap_err()
            .code,
        "request.INVALID"
    );
}

#[tokio::test]
async fn a_deleted_row_keeps_its_last_value_and_a_later_one_is_not_deleted() {
    let project = Project::copy("shop");
    let world = project.open(json!({})).await;
    world
        .ask(
            "state.put",
            put("orders", "first", json!({"item": "edited"})),
        )
        .await;
    world
        .ask("state.put", put("orders", "first", Value::Null))
        .await;
    let added = "state:\n  - { action: upsert, packageId: shop, namespace: orders, rowId: later, value: {} }\n";
    project.replace(WORLD_FILE, "state:\n", added);
    world.run("world.reload").await;
    let now = world.list("orders", json!({"marks": true})).await;
    assert_eq!(
        now["rows"][0],
        json!({"rowId": "first", "value": {"item": "edited"}, "mark": "deleted"})
    );
    assert_eq!((&now["total"], &now["deleted"]), (&json!(2), &json!(1)));
    assert_eq!(
        ids(&world
            .list("orders", json!({"marks": true, "asOf": 1}))
            .await),
        ["first"]
    );
}

#[tokio::test]
async fn bookkeeping_is_in_a_diff_only_when_asked_for() {
    let project = Project::copy("shop");
    let world = project.open(json!({})).await;
    world.call("order", json!({"item": "pot"})).await;
    let note = json!({"packageId": "shop", "namespace": "notes", "rowId": "auto-1"});
    let usual = world.ask("state.changes", json!({"locate": note})).await;
    assert_eq!(
        (&usual["total"], &usual["position"]),
        (&json!(2), &json!(1))
    );
    assert_eq!(
        world.ask("state.changes", json!({"internal": true})).await["total"],
        4
    );
    assert_eq!(
        world.ask("activity.get", json!({"seq": 1})).await["changedRows"],
        2
    );
}

#[tokio::test]
async fn search_finds_what_the_list_shows() {
    let project = Project::copy("shop");
    let world = project.open(json!({})).await;
    world.set_fault("lost-reply", true).await;
    world
        .act(&json!([["order", {"item": "pot"}, "key-77"], ["pay", {"id": "first"}]]))
        .await;
    for (search, seq) in [
        ("shop.order", 2),
        ("KEY-77", 2),
        ("reply lost", 2),
        ("item: pot", 2),
        ("tool error", 3),
        ("shop.pay", 3),
    ] {
        let page = world.ask("activity.list", json!({"search": search})).await;
        assert_eq!(
            (&page["total"], &page["entries"][0]["seq"]),
            (&json!(1), &json!(seq)),
            "{search}"
        );
    }
}
