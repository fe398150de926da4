//! The skeletons of an imported Tool's handlers, and their types.

use firedrill_compiler::on_large_stack;
use firedrill_model::{Error, Result};
use firedrill_openapi::{
    Description, DescriptionKind, Operation, Plan, handler_skeleton, handler_types, mapping::Fields,
};
use serde_json::json;

use super::mapping_file::{Earlier, MappingFile};
use crate::{
    api::{AddHandlerParams, InstalledTool},
    authoring::{editor, edits::Edits},
    workspace::Workspace,
};

pub(crate) fn add_handler(
    workspace: &Workspace,
    params: &AddHandlerParams,
) -> Result<InstalledTool> {
    on_large_stack(|| {
        let root = &workspace.root;
        let build = firedrill_compiler::compile(root)?.build;
        build.require_tool(&params.id)?;
        let file = MappingFile::locate(root, &params.id, Some(&build))?;
        let gone = || Error::not_found(format!("There is no {}.", file.path));
        let earlier = file.read_earlier(root)?.ok_or_else(gone)?;
        let operation = earlier
            .description
            .operation(&params.operation)
            .map_err(super::invalid)?;
        if let Some(known) = earlier
            .plan
            .handlers
            .iter()
            .find(|handler| handler.operation_id == operation.id)
        {
            return Err(Error::conflict(format!(
                "`{}` has a handler already: {}.",
                operation.name,
                file.beside(&known.file)
            )));
        }

        let mut mapping = earlier.fields.clone();
        let path = file.beside(&add_to(&mut mapping, operation));
        let plan = file.plan(root, &earlier.description, &mapping)?;
        let mut notes = vec![format!("Write `{}` in {path}.", operation.name)];
        let mut edits = Edits::knowing(root, true);
        write_missing(&mut edits, &file, &earlier.description, &plan)?;
        file.write(&mut edits, Some(&earlier), &mapping, &mut notes)?;
        let files = edits.keep()?;
        editor::refresh_editor_files(workspace)?;
        Ok(InstalledTool {
            tool_id: params.id.clone(),
            files,
            notes,
        })
    })
}

/// Gives the handler's path from the mapping.
fn add_to(mapping: &mut Fields, operation: &Operation) -> String {
    let path = format!("handlers/{}.ts", operation.id.replace('.', "_"));
    mapping.entry("handlers").or_insert(json!({}))[&operation.name] = path.as_str().into();
    path
}

/// Nothing is built in for an MCP server's tools, so each starts with a handler.
pub(super) fn add_new_tools(
    mapping: &mut Fields,
    description: &Description,
    earlier: Option<&Earlier>,
) {
    if description.kind != DescriptionKind::Mcp {
        return;
    }
    for operation in &description.operations {
        let was_there = earlier.is_some_and(|earlier| {
            let mut operations = earlier.description.operations.iter();
            operations.any(|known| known.name == operation.name)
                || earlier.mapping.handlers.contains_key(&operation.name)
        });
        if !was_there {
            add_to(mapping, operation);
        }
    }
}

/// A handler that exists is never written over.
pub(super) fn write_missing(
    edits: &mut Edits,
    file: &MappingFile,
    description: &Description,
    plan: &Plan,
) -> Result<()> {
    if plan.handlers.is_empty() {
        return Ok(());
    }
    for handler in plan
        .handlers
        .iter()
        .filter(|handler| handler.file.starts_with("handlers/") && handler.file.ends_with(".ts"))
    {
        let path = file.beside(&handler.file);
        let mut operations = description.operations.iter();
        if let Some(operation) = operations.find(|operation| operation.id == handler.operation_id)
            && !edits.root.join(&path).exists()
            && !path.contains("..")
        {
            edits.create(
                &path,
                handler_skeleton(plan, &operation.id, &operation.label()),
            )?;
        }
    }
    edits.write(&file.beside("types.d.ts"), &handler_types(plan))?;
    editor::add_tsconfig(edits, &file.source_root)
}
