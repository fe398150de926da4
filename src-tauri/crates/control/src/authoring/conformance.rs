//! Finds the drills that test a Tool against its own manifest.

use std::path::{Path, PathBuf};

use firedrill_compiler::{PROJECT_FILE, Pack};
use firedrill_model::{Code, Error, Result, Tool, json, source::Conformance};

use super::{files, packs::resolve_pack};
use crate::workspace::Workspace;

pub(crate) struct ConformanceSuite {
    /// The project that holds the suite.
    pub root: PathBuf,
    pub suite_id: String,
}

/// The suite that the Tool's pack names, or else the project's `ID-conformance`.
pub(crate) fn conformance_suite(workspace: &Workspace, tool: &Tool) -> Result<ConformanceSuite> {
    let in_this_project = |suite_id: String| ConformanceSuite {
        root: workspace.root.clone(),
        suite_id,
    };
    let usual_suite_id = format!("{}-conformance", tool.id());

    let Some(pack) = pack_of(workspace, tool)? else {
        return Ok(in_this_project(usual_suite_id));
    };
    match &pack.info.conformance {
        None => Ok(in_this_project(usual_suite_id)),
        Some(Conformance::Suite(suite)) => Ok(in_this_project(suite.clone())),
        Some(Conformance::Project { project, suite }) => Ok(ConformanceSuite {
            root: project_on_disk(workspace, &pack, project, tool.id())?,
            suite_id: suite.clone(),
        }),
    }
}

fn pack_of(workspace: &Workspace, tool: &Tool) -> Result<Option<Pack>> {
    if tool.origin != "project" {
        return resolve_pack(&workspace.root, &tool.origin).map(Some);
    }
    if !is_pack(&workspace.root) {
        return Ok(None);
    }

    // In a pack's own folder, its Tool is the project's.
    let pack = resolve_pack(&workspace.root, ".")?;
    let declares_tool = pack.tool_id().as_deref() == Some(tool.id());
    Ok(declares_tool.then_some(pack))
}

fn is_pack(folder: &Path) -> bool {
    let package = std::fs::read(folder.join("package.json")).unwrap_or_default();
    json::parse(&package).is_ok_and(|package| package.get("firedrill").is_some())
}

/// A pack that is embedded in the executable has its conformance project copied out.
fn project_on_disk(
    workspace: &Workspace,
    pack: &Pack,
    project: &str,
    tool_id: &str,
) -> Result<PathBuf> {
    let project = project
        .trim_end_matches(PROJECT_FILE)
        .trim_start_matches("./")
        .trim_end_matches('/');
    let Some(folder) = pack.folder.child(project) else {
        let message = format!("The pack has no conformance project `{project}`.");
        return Err(Error::new(Code::PackInvalid, message));
    };
    if let Some(path) = folder.disk_path() {
        return Ok(path.into());
    }

    let copy = workspace.folder("conformance")?.join(tool_id);
    files::remove_generated(&copy);
    files::write_files(&copy, folder.files().map_err(Error::io)?)?;
    Ok(copy)
}
