//! Adding a pack to a project, and starting a new Tool.

use std::path::PathBuf;

use firedrill_compiler::{PROJECT_FILE, Pack, read_project_file};
use firedrill_model::{At, Error, Result, is_id, json, source::Conformance};
use include_dir::{Dir, include_dir};
use serde::Serialize;
use serde_json::{Value, json};

use super::{editor, edits::Edits, world_file};
use crate::workspace::Workspace;

/// The one actor of a project that Firedrill 1.0 makes. Starter rows of its packs may be visible only to that actor.
pub(super) const STARTER_ACTOR: &str = "local-dev";

static SCAFFOLD: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/tool");

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Installed {
    pub tool_id: String,
    pub files: Vec<String>,
    /// What was done to the world's file, or is left for its author to do.
    pub notes: Vec<String>,
}

fn resolve(root: &std::path::Path, entry: &str) -> Result<Pack> {
    Pack::resolve(root, entry).map_err(|(why, fix)| {
        Error::new(
            firedrill_model::Code::PackInvalid,
            format!("{why} {}", fix.unwrap_or_default()).trim_end(),
        )
    })
}

pub fn add_tool(workspace: &Workspace, entry: &str) -> Result<Installed> {
    read_project_file(&workspace.root)?;
    let mut edits = Edits::begin(&workspace.root);
    let (tool_id, notes) = add(&mut edits, entry)?;
    Ok(Installed {
        tool_id,
        files: edits.keep()?,
        notes,
    })
}

pub(super) fn add(edits: &mut Edits, entry: &str) -> Result<(String, Vec<String>)> {
    let builtin = format!("builtin:{entry}");
    let means_builtin = Pack::resolve(&edits.root, entry).is_err()
        && firedrill_compiler::builtin_packs().contains(&builtin);
    let entry = if means_builtin { &builtin } else { entry };
    let pack = resolve(&edits.root, entry)?;
    let id = pack.tool_id().ok_or_else(|| {
        Error::new(
            firedrill_model::Code::PackInvalid,
            format!(
                "{} cannot be read, or declares no Tool.",
                pack.folder.label_of(&pack.info.tool)
            ),
        )
    })?;
    if read_project_file(&edits.root)?
        .tool_packages
        .iter()
        .any(|listed| listed == entry)
    {
        return Ok((id, vec![format!("`{entry}` was in the project already.")]));
    }
    edits.change(PROJECT_FILE, |text| {
        let mut settings: Value = serde_json::from_str(text).ok()?;
        settings
            .as_object_mut()?
            .entry("toolPackages")
            .or_insert(json!([]))
            .as_array_mut()?
            .push(entry.into());
        Some(json::pretty(&settings))
    })?;
    let mut notes = join_world(edits, &id, pack.info.starter.is_some())?;
    let has_actor = || {
        let compiled = firedrill_compiler::compile(&edits.root);
        compiled.is_ok_and(|compiled| {
            compiled
                .build
                .world
                .layer
                .actors
                .iter()
                .any(|actor| actor.id == STARTER_ACTOR)
        })
    };
    if pack.starter_mentions(STARTER_ACTOR) && !has_actor() {
        notes.push(format!(
            "Its starter rows belong to the actor `{STARTER_ACTOR}`. To see them, give an actor that id."
        ));
    }
    Ok((id, notes))
}

/// Grants the Tool to the world's first actor, so that it can be called at once.
fn join_world(edits: &mut Edits, id: &str, has_starter: bool) -> Result<Vec<String>> {
    let settings = read_project_file(&edits.root)?;
    let path = format!("{}/{}", settings.source_root, settings.world);
    let (grant, written) = (
        json!({"packageId": id, "operationId": "*"}),
        format!("{{ packageId: \"{id}\", operationId: \"*\" }}"),
    );
    let mut notes = vec![match edits.change(&path, |text| {
        world_file::prepend(text, "/actors/0", "grants", &grant, &written)
    })? {
        true => format!("The first actor in {path} may now call all of `{id}`."),
        false => format!(
            "To let an actor call it, add this to the actor's `grants` in {path}: {written}"
        ),
    }];
    if has_starter {
        notes.push(
            match edits.change(&path, |text| {
                world_file::prepend(text, "", "starters", &id.into(), id)
            })? {
                true => "The world starts with the pack's starter data.".into(),
                false => {
                    format!("For the pack's starter data, add `{id}` to `starters` in {path}.")
                }
            },
        );
    }
    Ok(notes)
}

pub(super) fn add_tsconfig(edits: &mut Edits, source_root: &str) -> Result<()> {
    let path = format!("{source_root}/tsconfig.json");
    if edits.root.join(&path).exists() {
        return Ok(());
    }
    edits.create(
        &path,
        include_str!("../../assets/project.tsconfig.json")
            .replace("__TYPES__", &editor::link(&path, "types")),
    )
}

pub fn create_tool(workspace: &Workspace, id: &str, with_app: bool) -> Result<Installed> {
    if !is_id(id) {
        return Err(Error::invalid(format!(
            "`{id}` is not an id. Use lower-case letters and digits, start with a letter, and join words with - or _."
        )));
    }
    let source_root = read_project_file(&workspace.root)?.source_root;
    let folder = format!("{source_root}/tools/{id}");
    let name = id[..1].to_uppercase() + &id[1..].replace(['-', '_'], " ");
    let variable = id.to_uppercase().replace('-', "_");
    let variable = if variable.starts_with("FIREDRILL") {
        format!("MY_{variable}")
    } else {
        variable
    };
    let schemas = editor::link(&format!("{folder}/file"), "schemas");
    let fill = |text: &str| {
        text.replace("__ID__", id)
            .replace("__NAME__", &name)
            .replace("__ENV__", &variable)
            .replace("__SCHEMAS__", &schemas)
    };
    let mut edits = Edits::begin(&workspace.root);
    for file in SCAFFOLD
        .files()
        .chain(SCAFFOLD.dirs().filter(|_| with_app).flat_map(Dir::files))
    {
        let lines = file
            .contents_utf8()
            .unwrap_or_default()
            .split_inclusive('\n');
        let text: String = lines
            .filter(|line| with_app || !line.starts_with("ui:"))
            .collect();
        edits.create(
            &format!("{folder}/{}", fill(&file.path().to_string_lossy())),
            fill(&text),
        )?;
    }
    add_tsconfig(&mut edits, &source_root)?;
    let notes = join_world(&mut edits, id, false)?;
    let files = edits.keep()?;
    editor::refresh_editor_files(workspace)?;
    Ok(Installed {
        tool_id: id.into(),
        files,
        notes,
    })
}

fn is_pack(folder: &std::path::Path) -> bool {
    let package = std::fs::read(folder.join("package.json")).unwrap_or_default();
    json::parse(&package).is_ok_and(|package| package.get("firedrill").is_some())
}

/// The project that holds a Tool's conformance suite, and that suite's id. `origin` is the Tool's.
pub fn conformance_of(workspace: &Workspace, id: &str, origin: &str) -> Result<(PathBuf, String)> {
    let pack = match origin {
        // In a pack's own folder, its Tool is the project's.
        "project" if is_pack(&workspace.root) => Some(resolve(&workspace.root, ".")?)
            .filter(|pack| pack.tool_id().as_deref() == Some(id)),
        "project" => None,
        entry => Some(resolve(&workspace.root, entry)?),
    };
    let (pack, project, suite) = match pack.and_then(|pack| {
        pack.info
            .conformance
            .clone()
            .map(|conformance| (pack, conformance))
    }) {
        None => return Ok((workspace.root.clone(), format!("{id}-conformance"))),
        Some((_, Conformance::Suite(suite))) => return Ok((workspace.root.clone(), suite)),
        Some((pack, Conformance::Project { project, suite })) => (pack, project, suite),
    };
    let project = project
        .trim_end_matches(PROJECT_FILE)
        .trim_start_matches("./")
        .trim_end_matches('/');
    let folder = pack.folder.child(project).ok_or_else(|| {
        Error::new(
            firedrill_model::Code::PackInvalid,
            format!("The pack has no conformance project `{project}`."),
        )
    })?;
    if let Some(path) = folder.disk_path() {
        return Ok((path.into(), suite));
    }
    let copy = workspace.folder("conformance")?.join(id);
    _ = std::fs::remove_dir_all(&copy);
    for (path, bytes) in folder.files().map_err(Error::io)? {
        let path = copy.join(path);
        std::fs::create_dir_all(path.parent().unwrap_or(&copy))
            .and_then(|()| std::fs::write(&path, bytes))
            .at("write", &path)?;
    }
    Ok((copy, suite))
}
