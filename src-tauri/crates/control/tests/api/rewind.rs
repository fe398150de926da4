//! Looking back or rewinding to any entry gives the world that existed then, and it goes on as it
//! did then.

use proptest::{
    prelude::*,
    sample::{Index, select},
};
use serde_json::{Value, json};

use crate::support::{Project, World, block_on, seeded};

type Action = (&'static str, Value);

fn call(operation: &str, arguments: Value, key: Option<u8>) -> Action {
    (
        "world.call",
        json!({"actorId": "teller", "packageId": "bank", "operationId": operation, "arguments": arguments, "idempotencyKey": key.map(|key| key.to_string())}),
    )
}

fn action() -> impl Strategy<Value = Action> {
    let account = || select(&["ada", "bo", "cy"][..]);
    prop_oneof![
        6 => (account(), account(), 1..40u32, 0..12u8, prop::option::of(1..9u32)).prop_map(|(from, to, cents, key, delay)| {
            let mut arguments = json!({"from": from, "to": to, "cents": cents});
            delay.inspect(|delay| arguments["noticeAfterUs"] = json!(delay));
            call("transfers.create", arguments, Some(key))
        }),
        2 => account().prop_map(|id| call("accounts.open", json!({"id": id, "owner": "New", "cents": 100}), None)),
        1 => account().prop_map(|id| call("accounts.close", json!({"id": id}), None)),
        2 => Just(call("probe", json!({"what": "random"}), None)),
        2 => (1..9u32).prop_map(|by| ("clock.advance", json!({"byUs": by}))),
        1 => any::<bool>().prop_map(|active| ("fault.set", json!({"packageId": "bank", "faultId": "lost-reply", "active": active}))),
        1 => account().prop_map(|id| ("state.put", json!({"packageId": "bank", "namespace": "accounts", "rowId": id, "value": {"owner": "Edited", "cents": 7, "version": 1}}))),
        1 => Just(("world.reset", json!({"packages": ["notices"]}))),
    ]
}

impl World {
    async fn rows(&self, as_of: Option<&Value>) -> Value {
        let list = |package, namespace| {
            self.ask(
                "state.list",
                json!({"packageId": package, "namespace": namespace, "marks": true, "asOf": as_of}),
            )
        };
        json!([
            list("bank", "accounts").await,
            list("notices", "sent").await,
            self.ask("state.changes", json!({"asOf": as_of})).await
        ])
    }

    async fn moment(&self) -> Value {
        let status = self.ask("world.status", json!({})).await;
        json!({
            "seq": status["revision"]["lastSeq"], "clock": status["virtualTimeUs"], "faults": status["activeFaults"],
            "pending": self.ask("clock.pending", json!({})).await, "rows": self.rows(None).await,
        })
    }

    /// The world after each action, with the action's outcome.
    async fn play(&self, actions: &[Action]) -> Vec<(Value, Value)> {
        let mut history = Vec::new();
        for (method, params) in actions {
            let outcome = self.ask(method, params.clone()).await["outcome"].take();
            history.push((self.moment().await, outcome));
        }
        history
    }
}

async fn check(actions: Vec<Action>, back_to: Index) {
    let project = Project::copy("bank");
    let world = project.open(json!({})).await;
    let start = world.moment().await;
    let history = world.play(&actions).await;
    for (then, _) in &history {
        assert_eq!(
            world.rows(Some(&then["seq"])).await,
            then["rows"],
            "as of {}",
            then["seq"]
        );
    }

    world.ask("world.reset", json!({})).await;
    assert_eq!(world.rows(None).await, start["rows"]);
    world.ask("world.undoReset", json!({})).await;
    assert_eq!(world.moment().await, history[history.len() - 1].0);

    let kept = back_to.index(history.len());
    let then = kept.checked_sub(1).map_or(&start, |last| &history[last].0);
    world.ask("world.rewind", json!({"seq": then["seq"]})).await;
    assert_eq!(world.moment().await, *then);
    // Only the same draws, receipts and pending events can give the same future.
    assert_eq!(world.play(&actions[kept..]).await, history[kept..]);
    project.control.close().await;
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_earlier_moment_can_be_seen_and_returned_to(actions in prop::collection::vec(action(), 4..24), back_to: Index) {
        block_on(check(actions, back_to));
    }
}
