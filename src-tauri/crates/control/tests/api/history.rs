//! No order of resets, reloads and restarts loses work.

use serde_json::json;

use crate::support::{Project, WORLD_FILE, put};

const NEW_ROW: &str = "state:\n  - { action: upsert, packageId: shop, namespace: orders, rowId: new, value: { item: jam } }\n";

#[tokio::test]
async fn undo_brings_the_work_back_after_any_resets_and_reloads() {
    for steps in [
        "reset reset",
        "reset list reset",
        "reset reload",
        "reset reload reset",
        "reset reset reload reset list reset",
    ] {
        let project = Project::copy("shop");
        let world = project.open(json!({})).await;
        world.call("order", json!({"item": "pot"})).await;
        world.ask("clock.advance", json!({"byUs": 10})).await;
        for step in steps.split(' ') {
            match step {
                "reset" => world.run("world.reset").await,
                "list" => world.call("list", json!({})).await,
                _ => {
                    project.replace(WORLD_FILE, "state:\n", NEW_ROW);
                    world.run("world.reload").await
                }
            };
        }
        assert!(
            !world.column("orders", "item").await.contains(&"pot".into()),
            "{steps}"
        );

        let status = world.run("world.undoReset").await;
        let items = if steps.contains("reload") {
            &["jam", "pot", "tea"][..]
        } else {
            &["pot", "tea"]
        };
        assert_eq!(world.column("orders", "item").await, items, "{steps}");
        assert_eq!(
            (&status["virtualTimeUs"], &status["canUndoReset"]),
            (&json!(1010), &json!(false)),
            "{steps}"
        );
        assert_eq!(
            world.run("clock.pending").await["totalEvents"],
            0,
            "{steps}"
        );
        assert_eq!(world.run("state.changes").await["total"], 3, "{steps}");
    }
}

#[tokio::test]
async fn undo_waits_while_the_work_does_not_fit_the_source() {
    let project = Project::copy("shop");
    let world = project.open(json!({})).await;
    assert_eq!(world.run("world.reset").await["canUndoReset"], false);
    world.call("order", json!({"item": "teapot"})).await;
    world.run("world.reset").await;
    let (loose, strict) = (
        "item: { type: string }\n",
        "item: { type: string, maxLength: 3 }\n",
    );
    project.replace("firedrill/shop.tool.yaml", loose, strict);
    world.run("world.reload").await;
    assert!(
        world
            .try_ask("world.undoReset", json!({}))
            .await
            .unwrap_err()
            .message
            .contains("does not fit")
    );

    project.replace("firedrill/shop.tool.yaml", strict, loose);
    world.run("world.reload").await;
    world.run("world.undoReset").await;
    assert_eq!(world.column("orders", "item").await, ["tea", "teapot"]);
}

#[tokio::test]
async fn a_reload_asks_when_the_scenario_is_gone() {
    let project = Project::copy("shop");
    project.write("firedrill/a.scenario.yaml", "{ schemaVersion: 1, id: old }");
    let world = project.open(json!({"scenario": "old"})).await;
    world.call("order", json!({"item": "pot"})).await;
    project.replace("firedrill/a.scenario.yaml", "old", "renamed");
    let asked = world.run("world.reload").await;
    assert_eq!(
        (&asked["reloaded"], &asked["scenarios"][0]["id"]),
        (&json!(false), &json!("renamed"))
    );
    assert_eq!(
        world
            .ask("world.reload", json!({"scenario": "renamed"}))
            .await["reloaded"],
        true
    );
    assert_eq!(world.column("orders", "item").await, ["pot", "tea"]);
}

#[tokio::test]
async fn only_a_changed_world_is_resumed_and_none_is_deleted() {
    let project = Project::copy("shop");
    let mut changed = Vec::new();
    for number in 0..5 {
        let world = project.open(json!({"keep": true})).await;
        world
            .ask(
                "state.put",
                put("notes", "n", json!({"text": number.to_string()})),
            )
            .await;
        world.run("world.close").await;
        changed.push(world.id);
        let only_read = project.open(json!({"keep": true})).await;
        only_read.call("list", json!({})).await;
        only_read.run("world.reset").await;
        only_read.run("world.close").await;
    }
    assert_eq!(
        project
            .open(json!({"resume": true}))
            .await
            .column("notes", "text")
            .await,
        ["4"]
    );
    assert_eq!(
        project
            .open(json!({"resume": true, "resumeId": changed[0]}))
            .await
            .column("notes", "text")
            .await,
        ["0"]
    );
    assert_eq!(
        std::fs::read_dir(project.root().join(".firedrill/worlds"))
            .unwrap()
            .count(),
        changed.len()
    );
}
