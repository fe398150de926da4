//! Turns what a world holds now into a scenario or a drill, and a finding into a drill of the project.

use std::path::{Path, PathBuf};

use firedrill_compiler::{read_project_file, write_yaml};
use firedrill_drills::{Recording, explore::kept};
use firedrill_model::{
    At, Result, json,
    source::{Layer, Timeline},
};
use firedrill_world::View;
use serde_json::{Value, json};

use super::{editor, edits::Edits, files::require_id};
use crate::api::{SaveDrillParams, SaveScenarioParams};

/// The target of a drill that names none.
const DEFAULT_TARGET: &str = "agent";

pub(crate) fn save_scenario(
    root: &Path,
    view: &View<'_>,
    params: SaveScenarioParams,
) -> Result<PathBuf> {
    let mut edits = Edits::begin(root);
    let layer = view.as_layer(params.as_of)?;
    let path = write_scenario(&mut edits, &params.id, params.title.as_deref(), &layer)?;
    edits.keep()?;
    Ok(path)
}

/// What the operator did first becomes the scenario `ID-start`.
pub(crate) fn save_drill(
    root: &Path,
    recording: &Recording,
    params: SaveDrillParams,
) -> Result<PathBuf> {
    let build = firedrill_compiler::compile(root)?.build;
    let mut edits = Edits::begin(root);
    if params.target_id.is_none() && build.target(DEFAULT_TARGET).is_err() {
        write_default_target(&mut edits)?;
    }

    let start_id = format!("{}-start", params.id);
    let drill = drill_source(recording, &params, &start_id);
    let path = write_source(&mut edits, "drill", &params.id, &[drill])?;

    if let Some(start) = &recording.start {
        let title = format!("Where the drill {} starts", params.id);
        write_scenario(&mut edits, &start_id, Some(&title), start)?;
    }
    edits.keep()?;
    Ok(path)
}

/// `run` is the folder of the exploration that keeps the finding.
pub(crate) fn add_finding(root: &Path, run: &Path, id: &str) -> Result<PathBuf> {
    let mut edits = Edits::begin(root);
    let read = |path: &Path| std::fs::read_to_string(path).at("read", path);
    let path = write_text(&mut edits, "drill", id, &read(&kept::drill_file(run, id))?)?;
    let target = kept::target_file(run, id);
    if target.is_file() {
        write_text(&mut edits, "target", id, &read(&target)?)?;
    }
    edits.keep()?;
    Ok(path)
}

fn drill_source(recording: &Recording, params: &SaveDrillParams, start_id: &str) -> Value {
    let origin = &recording.setup.origin;
    let scenario_id = if recording.start.is_some() {
        Some(start_id)
    } else {
        origin.scenario.as_deref()
    };
    let has_own_seed = origin.seed != recording.setup.build.world.seed;

    json!({
        "id": params.id,
        "title": params.title,
        "targetId": params.target_id.as_deref().unwrap_or(DEFAULT_TARGET),
        "scenarioId": scenario_id,
        "seed": has_own_seed.then_some(origin.seed),
        "actorId": params.actor_id,
        "task": {"instruction": params.instruction},
        "settle": raised_limits(recording),
        "assertions": params.assertions,
    })
}

/// `None` if the usual limits are enough.
fn raised_limits(recording: &Recording) -> Option<Value> {
    let usual = Timeline::default();
    // Room for an agent that is less direct the next time.
    let max_calls = recording.calls() as u64 * 2;
    if max_calls <= usual.max_tool_calls {
        return None;
    }
    Some(json!({
        "maxVirtualAdvanceUs": 0,
        "maxToolCalls": max_calls,
        "maxEvents": usual.max_events,
    }))
}

fn write_default_target(edits: &mut Edits) -> Result<PathBuf> {
    let target = json!({
        "target": {
            "id": DEFAULT_TARGET,
            "kind": "external",
            "bindings": ["http", "mcp"],
            "timeoutMs": 120_000,
        },
    });
    write_source(edits, "target", DEFAULT_TARGET, &[target])
}

fn write_scenario(
    edits: &mut Edits,
    id: &str,
    title: Option<&str>,
    layer: &Layer,
) -> Result<PathBuf> {
    let heading = json!({"id": id, "title": title});
    write_source(edits, "scenario", id, &[heading, json::value(layer)])
}

/// With the fields of `parts` that are not null.
fn write_source(edits: &mut Edits, kind: &str, id: &str, parts: &[Value]) -> Result<PathBuf> {
    let mut file = json!({"schemaVersion": 1});
    for (key, value) in parts.iter().filter_map(Value::as_object).flatten() {
        if !value.is_null() {
            file[key] = value.clone();
        }
    }
    write_text(edits, kind, id, &write_yaml(&file))
}

/// Writes `SOURCE_ROOT/KINDs/ID.KIND.yaml`.
fn write_text(edits: &mut Edits, kind: &str, id: &str, yaml: &str) -> Result<PathBuf> {
    require_id(id)?;
    let source_root = read_project_file(&edits.root)?.source_root;
    let path = format!("{source_root}/{kind}s/{id}.{kind}.yaml");
    edits.create(&path, editor::modeline(&path, kind) + yaml)?;
    Ok(edits.root.join(path))
}
