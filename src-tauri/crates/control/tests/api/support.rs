//! A copy of a fixture project, and a world of it, both driven through `Control::request`.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use firedrill_compiler::Folder;
use firedrill_control::{Control, Result};
use firedrill_listeners::client;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

pub const WORLD_FILE: &str = "firedrill/world.yaml";

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(11),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Runtime::new().unwrap().block_on(work)
}

pub struct Project {
    folder: tempfile::TempDir,
    pub control: Control,
}

impl Project {
    pub fn copy(fixture: &str) -> Self {
        let project = Self {
            folder: tempfile::tempdir().unwrap(),
            control: Control::new(),
        };
        let source = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../../../tests/fixtures")
            .join(fixture);
        for (path, bytes) in Folder::on_disk(&source, "").files().unwrap() {
            project.write(&path, bytes);
        }
        project
    }

    pub fn root(&self) -> PathBuf {
        self.folder.path().into()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let file = self.root().join(path);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, content).unwrap();
    }

    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = std::fs::read_to_string(self.root().join(path)).unwrap();
        assert!(text.contains(old), "{path} has no {old}");
        self.write(path, text.replacen(old, new, 1));
    }

    /// The target `id`, which makes `steps` of the form `[operation, arguments, key]`.
    pub fn write_agent(&self, id: &str, steps: &Value) {
        let steps: Vec<Value> = steps.as_array().unwrap().iter().map(script_step).collect();
        let target =
            json!({"schemaVersion": 1, "target": {"id": id, "kind": "script", "steps": steps}});
        self.write(&format!("firedrill/{id}.target.json"), target.to_string());
    }

    pub async fn try_ask(&self, method: &str, mut params: Value) -> Result<Value> {
        params["root"] = json!(self.root());
        self.control.request(method, params).await
    }

    pub async fn open(&self, params: Value) -> World {
        let id = self.try_ask("world.open", params).await.unwrap()["worldInstanceId"].take();
        World {
            control: self.control.clone(),
            id,
        }
    }

    /// The first trial of the one drill that `params` selects.
    pub async fn trial(&self, params: Value) -> Value {
        let mut run = self.try_ask("drills.run", params).await.unwrap();
        run["drills"][0]["trials"][0].take()
    }
}

fn script_step(step: &Value) -> Value {
    let mut written = json!({
        "packageId": "shop",
        "operationId": step[0],
        "arguments": step[1],
        "idempotencyKey": step[2],
    });
    let fields = written.as_object_mut().unwrap();
    fields.retain(|_, value| !value.is_null());
    written
}

pub struct World {
    control: Control,
    pub id: Value,
}

impl World {
    pub async fn try_ask(&self, method: &str, mut params: Value) -> Result<Value> {
        params["worldInstanceId"] = self.id.clone();
        self.control.request(method, params).await
    }

    pub async fn ask(&self, method: &str, params: Value) -> Value {
        self.try_ask(method, params).await.unwrap()
    }

    pub async fn run(&self, method: &str) -> Value {
        self.ask(method, json!({})).await
    }

    /// The outcome of the operator's call to the shop.
    pub async fn call(&self, operation: &str, arguments: Value) -> Value {
        let call = json!({"packageId": "shop", "operationId": operation, "arguments": arguments});
        self.ask("world.call", call).await["outcome"].take()
    }

    /// Makes `steps`, as in [`Project::write_agent`], through a listener.
    pub async fn act(&self, steps: &Value) {
        let endpoint = self.run("world.listen").await["endpoints"]["http"].take();
        let bearer = format!("Bearer {}", endpoint["token"].as_str().unwrap());
        let base_url = endpoint["url"].as_str().unwrap();
        let timeout = Duration::from_secs(60);

        for step in steps.as_array().unwrap() {
            let operation = step[0].as_str().unwrap();
            let url = format!("{base_url}/v1/operations/shop/{operation}");
            let body = json!({"arguments": step[1], "idempotencyKey": step[2]}).to_string();
            let headers = client::headers([("authorization", bearer.as_str())]).unwrap();
            client::send("POST", &url, headers, body, timeout)
                .await
                .unwrap();
        }
    }

    pub async fn set_fault(&self, id: &str, active: bool) {
        self.ask(
            "fault.set",
            json!({"packageId": "shop", "faultId": id, "active": active}),
        )
        .await;
    }

    pub async fn list(&self, namespace: &str, mut query: Value) -> Value {
        query["packageId"] = "shop".into();
        query["namespace"] = namespace.into();
        self.ask("state.list", query).await
    }

    /// One field of each row, sorted.
    pub async fn column(&self, namespace: &str, field: &str) -> Vec<String> {
        let rows = self.list(namespace, json!({})).await["rows"].take();
        let mut column: Vec<String> = rows
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["value"][field].as_str().unwrap().into())
            .collect();
        column.sort();
        column
    }
}

pub fn put(namespace: &str, row_id: &str, value: Value) -> Value {
    json!({"packageId": "shop", "namespace": namespace, "rowId": row_id, "value": value})
}
