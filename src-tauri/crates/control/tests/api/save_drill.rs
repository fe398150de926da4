//! With the suggested assertions, a saved drill passes with the same agent and fails with an idle
//! one.

use serde_json::{Value, json};

use crate::support::{Project, WORLD_FILE, World, put};

fn suggested(proposed: &Value) -> Vec<Value> {
    let proposals = proposed["proposals"].as_array().unwrap().iter();
    proposals
        .filter(|one| one["suggested"] == true)
        .map(|one| one["assertion"].clone())
        .collect()
}

/// Saves the drill `saved`, and gives the problems that were found.
async fn save(world: &World) -> Value {
    let assertions = suggested(&world.run("drills.propose").await);
    let drill = json!({"id": "saved", "actorId": "agent", "instruction": "Work.", "assertions": assertions});
    world.ask("drills.save", drill).await["problems"].take()
}

async fn verdict(project: &Project, steps: &Value) -> Value {
    project.write_agent("played", steps);
    project
        .trial(json!({"drill": "saved", "target": "played"}))
        .await["verdict"]
        .take()
}

#[tokio::test]
async fn the_drill_tells_each_agent_from_an_idle_one() {
    for steps in [
        json!([["list", {}]]),
        json!([["pay", {"id": "first"}]]),
        json!([["list", {}], ["order", {"item": "pot"}, "k"], ["order", {"item": "pot"}, "k"], ["note", {"text": "a"}]]),
        json!([["note", {"text": "a"}], ["read-notes", {}], ["read-notes", {}]]),
    ] {
        let project = Project::copy("shop");
        let world = project.open(json!({})).await;
        world.act(&steps).await;
        assert_eq!(save(&world).await, json!([]), "{steps}");
        assert_eq!(
            [
                verdict(&project, &steps).await,
                verdict(&project, &json!([])).await
            ],
            ["passed", "failed"],
            "{steps}"
        );
    }
}

#[tokio::test]
async fn what_the_operator_did_first_is_the_start_and_the_rest_is_left_out() {
    let project = Project::copy("shop");
    let world = project.open(json!({"seed": 7})).await;
    world.act(&json!([["list", {}]])).await;
    let ordered = world.call("order", json!({"item": "cup"})).await;
    world.ask("clock.advance", json!({"byUs": 50})).await;
    world.set_fault("no-payments", false).await;
    world.set_fault("lost-reply", true).await;
    let pay = json!(["pay", {"id": ordered["value"]["id"]}]);
    let careful = json!([pay, ["order", {"item": "pot"}, "k"], ["order", {"item": "pot"}, "k"]]);
    world.act(&careful).await;
    world
        .ask("state.put", put("notes", "by-hand", json!({})))
        .await;
    world.call("order", json!({"item": "by hand"})).await;

    let proposed = world.run("drills.propose").await;
    assert_eq!(
        (&proposed["calls"], &proposed["targetId"]),
        (&json!(3), &Value::Null)
    );
    assert!(
        proposed["notes"][1]
            .as_str()
            .unwrap()
            .starts_with("2 changes by others"),
        "{proposed}"
    );
    assert_eq!(save(&world).await, json!([]));
    assert_eq!(verdict(&project, &careful).await, "passed");
    let naive = json!([pay, ["order", {"item": "pot"}], ["order", {"item": "pot"}]]);
    assert_eq!(verdict(&project, &naive).await, "failed");

    let start = project.open(json!({"drill": "saved"})).await;
    let status = start.run("world.status").await;
    assert_eq!(
        status["activeFaults"],
        json!([{"packageId": "shop", "faultId": "lost-reply"}])
    );
    assert_eq!(
        (
            &status["virtualTimeUs"],
            &start.run("world.describe").await["seed"]
        ),
        (&json!(1050), &json!("7"))
    );
}

#[tokio::test]
async fn the_sample_agent_counts_once_however_often_it_played() {
    let project = Project::copy("shop");
    let steps = json!([["order", {"item": "pot"}, "k"], ["note", {"text": "a"}]]);
    project.write_agent("sample", &steps);
    project.replace(
        WORLD_FILE,
        "actors:",
        "sampleAgent: { actorId: agent, targetId: sample }\nactors:",
    );
    let world = project.open(json!({})).await;
    for _ in 0..2 {
        world.ask("sample.play", json!({"pauseMs": 0})).await;
    }
    assert_eq!(world.run("drills.propose").await["targetId"], "sample");
    assert_eq!(save(&world).await, json!([]));
    assert_eq!(verdict(&project, &steps).await, "passed");
}

#[tokio::test]
async fn the_check_says_when_a_drill_would_prove_nothing() {
    let project = Project::copy("shop");
    let world = project.open(json!({})).await;
    let check = async |assertion: Value| {
        let checked = world
            .ask(
                "drills.check",
                json!({"actorId": "agent", "assertions": [assertion]}),
            )
            .await;
        (
            checked["passesWithAgent"] == true,
            checked["failsWhenIdle"] == true,
            checked["problems"].to_string(),
        )
    };
    world.act(&json!([["note", {"text": "a"}]])).await;
    let (passes, fails, problems) = check(json!({"id": "a", "kind": "state.unchanged"})).await;
    assert_eq!((passes, fails), (false, false));
    assert!(
        problems.contains("would not pass") && problems.contains("does nothing would pass"),
        "{problems}"
    );

    world.set_fault("no-payments", false).await;
    world.act(&json!([["pay", {"id": "first"}]])).await;
    let (passes, _, problems) =
        check(suggested(&world.run("drills.propose").await).remove(0)).await;
    assert!(
        !passes && problems.contains("entry 3 ends differently"),
        "{problems}"
    );
}

#[tokio::test]
async fn a_long_recording_is_whole_or_says_where_it_stops() {
    let project = Project::copy("shop");
    let world = project.open(json!({})).await;
    let steps: Value = (0..1001).map(|_| json!(["note", {"text": "a"}])).collect();
    world.act(&steps).await;
    assert_eq!(
        world.run("drills.propose").await["notes"],
        json!(["Fields are proposed for 40 of the 1001 rows that changed."])
    );
    save(&world).await;
    assert_eq!(verdict(&project, &steps).await, "passed");
}
