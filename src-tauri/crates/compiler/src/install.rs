//! Turns a Tool's declaration, the project's own or a pack's, into a Tool of the build.

use std::{collections::HashMap, path::Path, sync::Arc};

use firedrill_model::{
    Tool,
    source::{Lifecycle, ToolFile},
};

use crate::{
    app::{self, CollectedApp},
    code::DiagnosticCode,
    document::{Document, Node, Parsed},
    folder::Folder,
    modules,
    packs::Pack,
    paths,
    problems::Problems,
    resources,
};

/// The origin of a Tool that comes from no pack.
const PROJECT_ORIGIN: &str = "project";

pub(crate) struct InstalledTool {
    pub tool: Tool,
    pub declaration: Document,
    /// The app's assets, by hash.
    pub blobs: HashMap<String, Arc<[u8]>>,
    pub pack: Option<Pack>,
}

impl InstalledTool {
    /// Whether the project's file at `path` is part of the behavior or the app.
    pub fn uses_file(&self, path: &str) -> bool {
        self.tool.behavior.modules.contains_key(path)
            || self.tool.app_sources.iter().any(|source| source == path)
    }
}

/// Behavior may import from anywhere in `project`; an app stays inside `sources`.
pub(crate) fn project_tool(
    file: Parsed<ToolFile>,
    project: &Folder,
    sources: &Folder,
) -> InstalledTool {
    install(file, project, sources, PROJECT_ORIGIN)
}

/// `entry` is an item of `toolPackages`, and `node` points at it.
pub(crate) fn pack_tool(
    root: &Path,
    entry: &str,
    node: &Node<'_>,
    problems: &Problems,
) -> Option<InstalledTool> {
    let pack = match Pack::resolve(root, entry) {
        Ok(pack) => pack,
        Err((message, help)) => {
            node.error(DiagnosticCode::PackInvalid, message)
                .maybe_help(help);
            return None;
        }
    };
    check_lifecycle(node, entry, pack.info.lifecycle);

    let file = resources::read::<ToolFile>(&pack.folder, &pack.info.tool, problems)?;
    if let Some(version) = &pack.version
        && *version != file.value.manifest.version
    {
        let version_node = file.document.root().at("manifest").at("version");
        version_node.invalid(format!(
            "The pack's package.json has the version {version}."
        ));
    }

    let mut installed = install(file, &pack.folder, &pack.folder, entry);
    installed.pack = Some(pack);
    Some(installed)
}

fn check_lifecycle(node: &Node<'_>, entry: &str, lifecycle: Lifecycle) {
    match lifecycle {
        Lifecycle::Active => {}
        Lifecycle::Deprecated => {
            let message = format!("The pack `{entry}` is deprecated.");
            node.error(DiagnosticCode::PackDeprecated, message)
                .only_warn();
        }
        Lifecycle::Revoked => {
            let message = format!("The pack `{entry}` is revoked.");
            node.error(DiagnosticCode::PackRevoked, message)
                .help("Remove it, or install another version.");
        }
    }
}

fn install(
    file: Parsed<ToolFile>,
    code_boundary: &Folder,
    app_boundary: &Folder,
    origin: &str,
) -> InstalledTool {
    let Parsed {
        value: declared,
        document,
    } = file;
    let node = document.root();
    let problems = &document.problems;

    let path = code_boundary.path_of(&document.label).unwrap_or_default();
    let behavior = modules::collect(&declared, code_boundary, path, &node, problems);
    let readme = read_readme(code_boundary, path, origin);
    let collected = match &declared.ui {
        Some(ui) => {
            let path = app_boundary.path_of(&document.label).unwrap_or_default();
            app::collect(ui, app_boundary, path, &node.at("ui"), problems)
        }
        None => CollectedApp::default(),
    };

    let tool = Tool {
        manifest: declared.manifest,
        origin: origin.into(),
        declaration: document.label.clone(),
        behavior,
        app: collected.app,
        app_sources: collected.sources,
        readme,
        aliases_disabled: false,
    };
    InstalledTool {
        tool,
        declaration: document,
        blobs: collected.blobs,
        pack: None,
    }
}

/// The README beside the declaration, or else the pack's own. A Tool need not have one.
fn read_readme(folder: &Folder, declaration: &str, origin: &str) -> Option<String> {
    if let Some(beside) = paths::join(paths::parent(declaration), "README.md")
        && let Ok(text) = folder.read_text(&beside)
    {
        return Some(text);
    }
    if origin == PROJECT_ORIGIN {
        return None;
    }
    folder.read_text("README.md").ok()
}
