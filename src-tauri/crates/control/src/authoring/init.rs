use std::path::Path;

use firedrill_compiler::{PROJECT_FILE, Pack};
use firedrill_model::{At, Error, Result, find, json};

use super::{editor, edits::Edits, tools};
use crate::{
    api::{Files, Template},
    workspace::Workspace,
};

pub(crate) fn templates() -> Vec<Template> {
    let describe = |(name, folder): (String, firedrill_compiler::Folder)| {
        let readme = folder.read_text("README.md").unwrap_or_default();
        let first_paragraph = readme
            .split("\n\n")
            .find(|paragraph| !paragraph.starts_with('#'))
            .unwrap_or_default();
        Template {
            name,
            description: first_paragraph.replace('\n', " "),
        }
    };
    firedrill_compiler::templates()
        .into_iter()
        .map(describe)
        .collect()
}

/// Makes a project, and gives the paths of its files. If any is in the way, none is written.
pub(crate) fn init(root: &Path, template: Option<&str>, packs: &[String]) -> Result<Files> {
    let known = firedrill_compiler::templates();
    let template = template
        .map(|name| find("template", name, &known, |(name, _)| name))
        .transpose()?;
    if root.join(PROJECT_FILE).exists() {
        return Err(Error::conflict(format!(
            "{} already exists. Nothing was changed.",
            root.join(PROJECT_FILE).display()
        )));
    }
    std::fs::create_dir_all(root).at("create", root)?;
    let workspace = Workspace::at(root)?;
    let mut edits = Edits::begin(&workspace.root);
    match template {
        // A repository's own README and ignore list stay as they are.
        Some((_, folder)) => folder
            .files()
            .map_err(Error::io)?
            .into_iter()
            .try_for_each(|(path, bytes)| match path.as_str() {
                "README.md" | ".gitignore" if root.join(&path).exists() => Ok(()),
                _ => edits.create(&path, bytes),
            })?,
        None => write_empty_project(&mut edits, first_actor(&workspace.root, packs))?,
    }
    let mut notes = Vec::new();
    for entry in packs {
        notes.extend(tools::add(&mut edits, entry)?.1);
    }
    let files = edits.keep()?;
    editor::refresh_editor_files(&workspace)?;
    Ok(Files { files, notes })
}

/// The one that can see the packs' starter rows.
fn first_actor(root: &Path, packs: &[String]) -> &'static str {
    let wants_own = |entry: &String| {
        Pack::resolve(root, entry).is_ok_and(|pack| pack.starter_mentions(tools::STARTER_ACTOR))
    };
    if packs.iter().any(wants_own) {
        tools::STARTER_ACTOR
    } else {
        "agent"
    }
}

fn write_empty_project(edits: &mut Edits, actor_id: &str) -> Result<()> {
    const WORLD: &str = "firedrill/world.yaml";
    let folder_name = edits
        .root
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
        .replace([' ', '.'], "-");
    let id = if firedrill_model::is_id(&folder_name) {
        &folder_name
    } else {
        "my-world"
    };
    let world = format!(
        "{}schemaVersion: 1\nid: \"{id}\"\n\nactors:\n  - id: {actor_id}\n    grants: []\n",
        editor::modeline(WORLD, "world")
    );
    edits.create(PROJECT_FILE, json::pretty(&serde_json::json!({"$schema": ".firedrill/schemas/project.schema.json", "schemaVersion": 1, "toolPackages": []})))?;
    edits.create(WORLD, world)?;
    tools::add_tsconfig(edits, "firedrill")
}
