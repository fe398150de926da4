//! Writing a new Tool that works at once.

use firedrill_compiler::read_project_file;
use firedrill_model::Result;
use include_dir::{Dir, File, include_dir};

use super::{editor, edits::Edits, files::require_id, grants};
use crate::{
    api::{CreateToolParams, InstalledTool},
    workspace::Workspace,
};

/// The Tool's own files are at the top, and its app's are in folders.
static SCAFFOLD: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/tool");

/// What stands in for the placeholders in the scaffold's paths and text.
struct Placeholders {
    id: String,
    name: String,
    variable_prefix: String,
    schemas_link: String,
}

impl Placeholders {
    fn new(id: &str, folder: &str) -> Self {
        let (first_letter, rest) = id.split_at(1);
        let name = first_letter.to_uppercase() + &rest.replace(['-', '_'], " ");

        let mut variable_prefix = id.to_uppercase().replace('-', "_");
        if variable_prefix.starts_with("FIREDRILL") {
            variable_prefix.insert_str(0, "MY_");
        }

        Self {
            id: id.into(),
            name,
            variable_prefix,
            schemas_link: editor::link(&format!("{folder}/file"), "schemas"),
        }
    }

    fn fill(&self, text: &str) -> String {
        text.replace("__ID__", &self.id)
            .replace("__NAME__", &self.name)
            .replace("__ENV__", &self.variable_prefix)
            .replace("__SCHEMAS__", &self.schemas_link)
    }
}

pub(crate) fn create_tool(
    workspace: &Workspace,
    params: &CreateToolParams,
) -> Result<InstalledTool> {
    let id = &params.id;
    require_id(id)?;
    let source_root = read_project_file(&workspace.root)?.source_root;
    let folder = format!("{source_root}/tools/{id}");
    let placeholders = Placeholders::new(id, &folder);

    let has_app = params.app == Some(true);
    let mut scaffold: Vec<&File> = SCAFFOLD.files().collect();
    if has_app {
        scaffold.extend(SCAFFOLD.dirs().flat_map(Dir::files));
    }

    let mut edits = Edits::begin(&workspace.root);
    for file in scaffold {
        let path = placeholders.fill(&file.path().to_string_lossy());
        let mut text = file.contents_utf8().unwrap_or_default().to_owned();
        if !has_app {
            text = without_app_declaration(&text);
        }
        edits.create(&format!("{folder}/{path}"), placeholders.fill(&text))?;
    }
    editor::add_tsconfig(&mut edits, &source_root)?;
    let note = grants::grant_to_first_actor(&mut edits, id)?;
    let files = edits.keep()?;

    editor::refresh_editor_files(workspace)?;
    Ok(InstalledTool {
        tool_id: id.clone(),
        files,
        notes: vec![note],
    })
}

fn without_app_declaration(text: &str) -> String {
    text.split_inclusive('\n')
        .filter(|line| !line.starts_with("ui:"))
        .collect()
}
