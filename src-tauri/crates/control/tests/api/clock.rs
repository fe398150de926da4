use futures_util::future::join_all;
use serde_json::json;

use crate::support::{Project, WORLD_FILE};

#[tokio::test]
async fn advances_that_are_sent_at_once_add_up() {
    let project = Project::copy("shop");
    let world = project.open(json!({})).await;
    join_all((0..100).map(|_| world.ask("clock.advance", json!({"byUs": 1000})))).await;
    assert_eq!(world.run("world.status").await["virtualTimeUs"], 101_000);
}

#[tokio::test]
async fn a_reset_ends_an_advance_and_those_behind_it() {
    let project = Project::copy("shop");
    let world = project.open(json!({})).await;
    let advance = || world.try_ask("clock.advance", json!({"byUs": 1000}));
    // A worker may finish an advance before the reset is sent, so this is tried several times.
    let mut ended = 0;
    for _ in 0..50 {
        let (first, second, _) =
            tokio::join!(biased; advance(), advance(), world.run("world.reset"));
        for error in [first.err(), second.err()].into_iter().flatten() {
            assert_eq!(error.code, "request.CONFLICT");
            ended += 1;
        }
        assert_eq!(world.run("world.status").await["virtualTimeUs"], 1000);
    }
    assert!(ended > 0);
}

#[tokio::test]
async fn an_event_fires_once_though_a_reload_moves_it_in_its_list() {
    let project = Project::copy("shop");
    let world = project.open(json!({})).await;
    world.ask("clock.advance", json!({"byUs": 10})).await;
    let added = "  - { event: { packageId: shop, eventId: noted }, payload: { text: added }, atUs: 1005, actorId: agent }\n";
    project.replace(
        WORLD_FILE,
        "initialEvents:\n",
        &format!("initialEvents:\n{added}"),
    );
    world.run("world.reload").await;
    world.ask("clock.advance", json!({"byUs": 10})).await;
    assert_eq!(world.column("notes", "text").await, ["added", "opening"]);
}

#[tokio::test]
async fn a_reload_gives_a_clock_that_has_not_moved_the_new_start() {
    let project = Project::copy("shop");
    let world = project.open(json!({})).await;
    let mut start = 1000;
    for (advance_by, new_start, expected) in [
        (0, 1003, 1003),
        (0, 500, 500),
        (100, 550, 600),
        (0, 900, 900),
    ] {
        world
            .ask("clock.advance", json!({"byUs": advance_by}))
            .await;
        project.replace(
            WORLD_FILE,
            &format!("virtualTimeUs: {start}"),
            &format!("virtualTimeUs: {new_start}"),
        );
        start = new_start;
        world.run("world.reload").await;
        assert_eq!(world.run("world.status").await["virtualTimeUs"], expected);
    }
}

#[tokio::test]
async fn the_past_has_its_own_clock_and_faults() {
    let project = Project::copy("shop");
    let world = project.open(json!({})).await;
    world.set_fault("no-payments", false).await;
    world.ask("clock.advance", json!({"byUs": 2})).await;
    for (as_of, time, faults) in [(0, 1000, 1), (1, 1000, 0), (2, 1002, 0)] {
        let status = world.ask("world.status", json!({"asOf": as_of})).await;
        assert_eq!(
            (
                &status["virtualTimeUs"],
                status["activeFaults"].as_array().unwrap().len()
            ),
            (&json!(time), faults)
        );
    }
}
