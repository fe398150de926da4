//! A small build for this crate's tests, made without the compiler.

use std::{collections::BTreeMap, sync::Arc};

use firedrill_model::{Build, OperationRef, Outcome, json};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::{Call, Origin, RowQuery, Setup, Via, World};

const BEHAVIOR: &str = r#"
let calls = 0;
export default { operations: {
  write({ id, value }, { state, random }) {
    if (value === null) state.delete("rows", id);
    else state.put("rows", id, { value });
    return random.nextInteger(0, 1e9);
  },
  crash({ id }, { state }) {
    state.put("rows", id, { value: -1 });
    throw new Error("undone");
  },
  query: (query, { state }) => state.query("rows", query),
  count: () => ++calls,
  loop() { for (;;); },
} };
"#;

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap()
        .block_on(work)
}

/// The Tool `t`, whose namespace `rows` has the fields of `declared` and starts with `rows`.
pub fn build_with(declared: Value, rows: &BTreeMap<String, Value>) -> Arc<Build> {
    let operation = |id| json!({"id": id, "inputSchema": {}, "outputSchema": {}, "idempotency": "optional", "fidelity": "stateful"});
    let row = |(id, value)| json!({"action": "upsert", "packageId": "t", "namespace": "rows", "rowId": id, "value": value});
    let mut namespace = declared;
    namespace["namespace"] = "rows".into();
    namespace["schema"] = json!({"type": "object"});
    let source = json!({
        "format": 2,
        "world": {
            "id": "w",
            "actors": [{"id": "agent", "grants": [{"packageId": "t", "operationId": "*"}]}],
            "state": rows.iter().map(row).collect::<Value>(),
        },
        "tools": [{
            "manifest": {
                "schemaVersion": 1, "id": "t", "version": "1.0.0", "engine": "*",
                "capabilities": ["state.read", "state.write", "random.draw"],
                "state": [namespace],
                "operations": (["write", "crash", "query", "count", "loop"].map(operation)),
            },
            "origin": "project", "declaration": "t.tool.json", "appSources": [], "aliasesDisabled": false,
            "behavior": {
                "entry": "b.js", "exportName": "default",
                "modules": {"b.js": {"code": BEHAVIOR, "imports": {}, "lines": []}},
            },
        }],
        "scenarios": [], "targets": [], "drills": [], "suites": [],
    });
    let text = json::text(&source);
    Arc::new(Build {
        hash: json::sha256(&text),
        ..serde_json::from_str(&text).unwrap()
    })
}

pub fn setup_of(build: &Arc<Build>) -> Arc<Setup> {
    Setup::new(build.clone(), Origin::new(build, None, None)).unwrap()
}

pub async fn call(
    world: &World,
    operation: &str,
    arguments: Value,
    key: Option<String>,
) -> Outcome {
    let call = Call::new(OperationRef::new("t", operation), arguments, key);
    world
        .actor(None, Via::Script)
        .unwrap()
        .call(call)
        .await
        .result
        .outcome
}

/// Each row's `value`, by id.
pub async fn values(world: &World, as_of: Option<u64>) -> BTreeMap<String, i64> {
    let query = RowQuery {
        package_id: "t".into(),
        namespace: "rows".into(),
        as_of,
        ..RowQuery::default()
    };
    let rows = world
        .read(move |view| view.rows(&query))
        .await
        .unwrap()
        .rows;
    rows.into_iter()
        .map(|row| (row.row_id, row.value["value"].as_i64().unwrap()))
        .collect()
}
