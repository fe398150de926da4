//! Lays the starter data of Tools under a world's own state.

use std::collections::HashMap;

use firedrill_model::source::{Layer, Starter, WorldSource};

use crate::{checks::scope::Scope, document::Parsed, folder::Folder, resources};

/// Reads and checks the data of each Tool in the world's `starters`. `files` are by Tool id.
pub(crate) fn read(
    world: &Parsed<WorldSource>,
    files: &HashMap<String, (Folder, String)>,
    scope: &Scope<'_>,
) -> Vec<Starter> {
    let world_node = world.document.root();
    let problems = &world.document.problems;

    let mut starters = Vec::new();
    for (id_node, id) in world_node.each("starters", &world.value.starters) {
        if scope.resolve_tool(&id_node, id).is_none() {
            continue;
        }
        if let Some((folder, path)) = files.get(id) {
            if let Some(starter) = resources::read::<Starter>(folder, path, problems) {
                scope.check_state(&starter.document.root(), &starter.value.state);
                starters.push(starter.value);
            }
        } else {
            id_node.invalid(format!("The Tool `{id}` has no starter data."));
        }
    }
    starters
}

/// The layer's own rows come last, so they win. Without a clock of its own, it takes the latest.
pub(crate) fn lay_under(layer: &mut Layer, starters: Vec<Starter>) {
    if layer.virtual_time_us.is_none() {
        let times = starters
            .iter()
            .filter_map(|starter| starter.virtual_time_us);
        layer.virtual_time_us = times.max();
    }
    let rows = starters.into_iter().flat_map(|starter| starter.state);
    layer.state.splice(..0, rows);
}
