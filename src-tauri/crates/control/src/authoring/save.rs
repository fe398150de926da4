//! Turns what a world holds now into a scenario or a drill.

use std::path::{Path, PathBuf};

use firedrill_compiler::{read_project_file, write_yaml};
use firedrill_drills::Recording;
use firedrill_model::{
    Error, Result, is_id, json,
    source::{Layer, Timeline},
};
use firedrill_world::View;
use serde_json::{Value, json};

use super::{editor, edits::Edits};
use crate::api::{SaveDrillParams, SaveScenarioParams};

/// Writes `SOURCE_ROOT/KINDs/ID.KIND.yaml` with the fields of `parts` that are not null.
fn write(edits: &mut Edits, kind: &str, id: &str, parts: &[Value]) -> Result<PathBuf> {
    if !is_id(id) {
        return Err(Error::invalid(format!(
            "`{id}` is not an id. Use lower-case letters and digits, start with a letter, and join words with - or _."
        )));
    }
    let path = format!(
        "{}/{kind}s/{id}.{kind}.yaml",
        read_project_file(&edits.root)?.source_root
    );
    let mut file = json!({"schemaVersion": 1});
    parts
        .iter()
        .filter_map(Value::as_object)
        .flatten()
        .filter(|(_, value)| !value.is_null())
        .for_each(|(key, value)| file[key] = value.clone());
    edits.create(&path, editor::modeline(&path, kind) + &write_yaml(&file))?;
    Ok(edits.root.join(path))
}

fn write_scenario(
    edits: &mut Edits,
    id: &str,
    title: Option<&str>,
    layer: &Layer,
) -> Result<PathBuf> {
    write(
        edits,
        "scenario",
        id,
        &[json!({"id": id, "title": title}), json::value(layer)],
    )
}

pub(crate) fn save_scenario(
    root: &Path,
    view: &View<'_>,
    params: SaveScenarioParams,
) -> Result<PathBuf> {
    let mut edits = Edits::begin(root);
    let path = write_scenario(
        &mut edits,
        &params.id,
        params.title.as_deref(),
        &view.as_layer(params.as_of)?,
    )?;
    edits.keep().map(|_| path)
}

/// What the operator did first becomes the scenario `ID-start`.
pub(crate) fn save_drill(
    root: &Path,
    recording: &Recording,
    params: SaveDrillParams,
) -> Result<PathBuf> {
    const NEW_TARGET: &str = "agent";
    let SaveDrillParams {
        id,
        title,
        target_id,
        actor_id,
        instruction,
        assertions,
    } = params;
    let has_target = firedrill_compiler::compile(root)?
        .build
        .target(NEW_TARGET)
        .is_ok();
    let mut edits = Edits::begin(root);
    if target_id.is_none() && !has_target {
        write(
            &mut edits,
            "target",
            NEW_TARGET,
            &[
                json!({"target": {"id": NEW_TARGET, "kind": "external", "bindings": ["http", "mcp"], "timeoutMs": 120_000}}),
            ],
        )?;
    }
    let (origin, usual) = (&recording.setup.origin, Timeline::default());
    let start_id = format!("{id}-start");
    // Room for an agent that is less direct the next time.
    let max_calls = recording.calls() as u64 * 2;
    let settle =
        json!({"maxVirtualAdvanceUs": 0, "maxToolCalls": max_calls, "maxEvents": usual.max_events});
    let drill = json!({
        "id": id,
        "title": title,
        "targetId": target_id.as_deref().unwrap_or(NEW_TARGET),
        "scenarioId": recording.start.as_ref().map(|_| &start_id).or(origin.scenario.as_ref()),
        "seed": Some(origin.seed).filter(|seed| *seed != recording.setup.build.world.seed),
        "actorId": actor_id,
        "task": {"instruction": instruction},
        "settle": Some(settle).filter(|_| max_calls > usual.max_tool_calls),
        "assertions": assertions,
    });
    let path = write(&mut edits, "drill", &id, &[drill])?;
    if let Some(start) = &recording.start {
        write_scenario(
            &mut edits,
            &start_id,
            Some(&format!("Where the drill {id} starts")),
            start,
        )?;
    }
    edits.keep().map(|_| path)
}
