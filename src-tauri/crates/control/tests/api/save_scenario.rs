//! A saved scenario goes on from where it was saved: the same calls give the same answers and the
//! same rows.

use proptest::{prelude::*, sample::select};
use serde_json::{Value, json};

use crate::support::{Project, World, block_on, put, seeded};

type Action = (&'static str, Value);

fn call(operation: &str, arguments: Value) -> Action {
    (
        "world.call",
        json!({"packageId": "shop", "operationId": operation, "arguments": arguments}),
    )
}

fn action() -> impl Strategy<Value = Action> {
    // Each of these means something else in YAML without its quotes.
    let text = || select(&["canned", "02134", "a #1", "no", "\u{a0}x", "1e3"][..]);
    prop_oneof![
        3 => (text(), 0..9u32).prop_map(|(item, delay)| call("order", json!({"item": item, "noteAfterUs": delay}))),
        3 => text().prop_map(|text| call("note", json!({"text": text}))),
        1 => Just(call("note", json!({"text": "canned"}))),
        1 => Just(call("pay", json!({"id": "first"}))),
        2 => (1..6u32).prop_map(|by| ("clock.advance", json!({"byUs": by}))),
        2 => (select(&["lost-reply", "no-payments"][..]), any::<bool>())
            .prop_map(|(id, active)| ("fault.set", json!({"packageId": "shop", "faultId": id, "active": active}))),
        1 => Just(("state.put", put("orders", "first", Value::Null))),
    ]
}

async fn play(world: &World, actions: &[Action]) -> Vec<Value> {
    let mut seen = Vec::new();
    for (method, params) in actions {
        seen.push(world.ask(method, params.clone()).await["outcome"].take());
    }
    let status = world.run("world.status").await;
    seen.extend([
        status["virtualTimeUs"].clone(),
        status["activeFaults"].clone(),
        world.run("clock.pending").await,
    ]);
    for namespace in ["orders", "notes", "counters"] {
        seen.push(world.list(namespace, json!({})).await);
    }
    seen
}

async fn check(stages: Vec<Vec<Action>>) {
    let project = Project::copy("shop");
    let mut world = project.open(json!({})).await;
    play(&world, &stages[0]).await;
    // The second scenario is saved from a world that began at the first.
    for (actions, id) in stages[1..].iter().zip(["first", "second"]) {
        world.ask("scenario.save", json!({"id": id})).await;
        let saved = project.open(json!({"scenario": id})).await;
        assert_eq!(saved.run("world.describe").await["warnings"], json!([]));
        assert_eq!(play(&saved, actions).await, play(&world, actions).await);
        world = saved;
    }
    project.control.close().await;
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn both_worlds_have_the_same_future(stages in prop::collection::vec(prop::collection::vec(action(), 1..9), 3)) {
        block_on(check(stages));
    }
}
