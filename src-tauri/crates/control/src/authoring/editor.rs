//! Schemas and types under `.firedrill/`, for completion in an editor with no npm install.

use std::{fs, path::Path};

use firedrill_model::{At, Result, json};

use super::edits::Edits;
use crate::workspace::Workspace;

const TOOL_SDK_TYPES: &str = include_str!("../../assets/types/tool-sdk.d.ts");
const CLIENT_TYPES: &str = include_str!("../../assets/types/client.d.ts");
const TSCONFIG: &str = include_str!("../../assets/project.tsconfig.json");

/// A file that is already right is left alone, so that editors do not reload it.
fn write_if_changed(path: &Path, text: &str) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    fs::write(path, text).at("write", path)
}

/// Gives the names of the files.
pub(crate) fn write_schemas(folder: &Path) -> Result<Vec<String>> {
    fs::create_dir_all(folder).at("create", folder)?;

    let mut names = Vec::new();
    for (kind, schema) in firedrill_compiler::source_schemas() {
        let name = format!("{kind}.schema.json");
        write_if_changed(&folder.join(&name), &json::pretty(&schema))?;
        names.push(name);
    }
    Ok(names)
}

pub(crate) fn refresh_editor_files(workspace: &Workspace) -> Result<()> {
    let types = workspace.folder("types")?;
    write_if_changed(&types.join("tool-sdk.d.ts"), TOOL_SDK_TYPES)?;
    write_if_changed(&types.join("client.d.ts"), CLIENT_TYPES)?;
    write_schemas(&workspace.path("schemas"))?;
    Ok(())
}

/// Points TypeScript at the types, unless the source has settings of its own.
pub(super) fn add_tsconfig(edits: &mut Edits, source_root: &str) -> Result<()> {
    let path = format!("{source_root}/tsconfig.json");
    if edits.root.join(&path).exists() {
        return Ok(());
    }
    edits.create(&path, TSCONFIG.replace("__TYPES__", &link(&path, "types")))
}

/// The way from the project's file `from` to `.firedrill/NAME`.
pub(super) fn link(from: &str, name: &str) -> String {
    let parts = from.split('/').filter(|part| !matches!(*part, "" | "."));
    let to_root = "../".repeat(parts.count() - 1);
    format!("{to_root}.firedrill/{name}")
}

/// The comment that gives a YAML file its schema.
pub(super) fn modeline(path: &str, kind: &str) -> String {
    let schemas = link(path, "schemas");
    format!("# yaml-language-server: $schema={schemas}/{kind}.schema.json\n")
}
