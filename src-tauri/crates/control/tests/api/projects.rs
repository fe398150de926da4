//! The methods behind the command line, called by name as over stdio.

use firedrill_control::{
    Code,
    agent::{WorldClient, WorldFinder},
};
use serde_json::json;

use crate::support::Project;

#[tokio::test]
async fn validating_writes_nothing_and_gives_the_hash_that_building_does() {
    let project = Project::copy("shop");
    let validated = project
        .try_ask("project.validate", json!({}))
        .await
        .unwrap();
    assert_eq!(validated["toolIds"], json!(["shop"]));
    assert!(!project.root().join(".firedrill").exists());

    let built = project.try_ask("project.build", json!({})).await.unwrap();
    assert_eq!(built["buildHash"], validated["buildHash"]);
    assert!(project.root().join(".firedrill/builds").is_dir());
}

#[tokio::test]
async fn a_new_tool_is_listed_and_is_bundled_only_under_its_license() {
    let project = Project::copy("shop");
    project
        .try_ask("tools.create", json!({"id": "notes"}))
        .await
        .unwrap();
    let catalog = project.try_ask("tools.list", json!({})).await.unwrap();
    assert_eq!(catalog["tools"][0]["id"], "notes");

    let contribute = |accepts: bool| {
        let params = json!({"id": "notes", "acceptApacheLicense": accepts});
        project.try_ask("tools.contribute", params)
    };
    let bundles = project.root().join(".firedrill/contributions");
    assert_eq!(contribute(false).await.unwrap_err().code, Code::Invalid);
    assert!(!bundles.exists());
    assert_eq!(contribute(true).await.unwrap()["toolId"], "notes");
    assert!(bundles.is_dir());
}

#[tokio::test]
async fn a_world_is_found_and_reached_once_it_is_published() {
    let project = Project::copy("shop");
    let world = project.open(json!({})).await;
    let unpublished = project.try_ask("world.find", json!({})).await;
    assert_eq!(unpublished.unwrap_err().code, Code::NotRunning);

    let binding = world.ask("world.listen", json!({"publish": true})).await;
    let found = project.try_ask("world.find", json!({})).await.unwrap();
    assert_eq!(
        found,
        json!({"worldInstanceId": world.id, "binding": binding})
    );

    let finder = WorldFinder {
        root: project.root(),
        is_root_chosen: true,
        world_id: world.id.as_str().map(String::from),
    };
    let client = WorldClient::connect(&finder).await.unwrap();
    assert_eq!(client.tools().await.unwrap()[0]["id"], "shop");
}
