//! Schemas and type declarations under `.firedrill/`, for completion in an editor with no npm install.

use std::{fs, path::Path};

use firedrill_model::{At, Result, json};

use crate::workspace::Workspace;

const TYPES: [(&str, &str); 2] = [
    (
        "tool-sdk.d.ts",
        include_str!("../../assets/types/tool-sdk.d.ts"),
    ),
    (
        "client.d.ts",
        include_str!("../../assets/types/client.d.ts"),
    ),
];

/// A file that is already right is left alone, so that editors do not reload it.
fn write(path: &Path, text: &str) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        Ok(())
    } else {
        fs::write(path, text).at("write", path)
    }
}

pub fn write_schemas(folder: &Path) -> Result<Vec<String>> {
    fs::create_dir_all(folder).at("create", folder)?;
    let schemas = firedrill_compiler::source_schemas()
        .into_iter()
        .map(|(kind, schema)| (format!("{kind}.schema.json"), schema));
    schemas
        .map(|(name, schema)| write(&folder.join(&name), &json::pretty(&schema)).map(|()| name))
        .collect()
}

pub fn refresh_editor_files(workspace: &Workspace) -> Result<()> {
    let types = workspace.folder("types")?;
    TYPES
        .iter()
        .try_for_each(|(name, text)| write(&types.join(name), text))?;
    write_schemas(&workspace.path("schemas")).map(drop)
}

/// The way from the project's file `from` to `.firedrill/NAME`.
pub(super) fn link(from: &str, name: &str) -> String {
    format!(
        "{}.firedrill/{name}",
        "../".repeat(
            from.split('/')
                .filter(|part| !matches!(*part, "" | "."))
                .count()
                - 1
        )
    )
}

/// The comment that gives a YAML file its schema.
pub(super) fn modeline(path: &str, kind: &str) -> String {
    format!(
        "# yaml-language-server: $schema={}/{kind}.schema.json\n",
        link(path, "schemas")
    )
}
