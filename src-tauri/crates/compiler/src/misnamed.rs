//! Finds files that were probably meant to be resources, but whose names keep them from being read.
//!
//! Such a file would make a run pass by leaving a drill out.

use firedrill_model::near_miss;
use serde_json::Value;

use crate::{
    code::DiagnosticCode,
    folder::Folder,
    paths::file_name,
    problems::Problems,
    resources::{EXTENSIONS, KINDS, kind_of},
    syntax::read_yaml,
};

/// A top-level field, and the kind of file that has it.
const KIND_BY_FIELD: [(&str, &str); 4] = [
    ("manifest", "tool"),
    ("target", "target"),
    ("assertions", "drill"),
    ("drills", "suite"),
];
/// These are never a misspelling of a resource's extension.
const OTHER_EXTENSIONS: [&str; 8] = ["js", "mjs", "cjs", "ts", "mts", "html", "md", "bak"];

/// `path` is a file under the source root that nothing else uses.
pub(crate) fn check(project: &Folder, path: &str, problems: &Problems) {
    if kind_of(path).is_some() {
        return;
    }
    let Some(intended) = intended_name(project, path) else {
        return;
    };
    let message = format!(
        "`{}` looks like a resource, but its name is not one, so it would be left out.",
        file_name(path)
    );
    let help = format!("Rename it to `{intended}`, or move it out of the source root.");
    problems
        .in_file(DiagnosticCode::MisnamedFile, path, message)
        .help(help);
}

fn intended_name(project: &Folder, path: &str) -> Option<String> {
    let name = file_name(path).to_lowercase();
    let (rest, extension) = name.rsplit_once('.')?;
    let (stem, suffix) = rest.rsplit_once(['.', '-', '_']).unwrap_or((rest, rest));

    // The kind is misspelt or missing: `pays.dril.yaml`, `pays.yaml`.
    if EXTENSIONS.contains(&extension) {
        let content = versioned_content(project, path)?;
        if let Some(kind) = near_miss(suffix, KINDS) {
            return Some(format!("{stem}.{kind}.{extension}"));
        }
        let (_, kind) = KIND_BY_FIELD
            .into_iter()
            .find(|(field, _)| content.get(*field).is_some())?;
        return Some(format!("{rest}.{kind}.{extension}"));
    }
    // The extension is missing: `pays.drill`.
    if KINDS.contains(&extension) {
        return Some(format!("{name}.yaml"));
    }
    // An editor added its own: `pays.drill.yaml.txt`.
    if extension == "txt" && kind_of(rest).is_some() {
        return Some(rest.to_owned());
    }
    // The extension is misspelt: `pays.drill.ymal`.
    if KINDS.contains(&suffix) && !OTHER_EXTENSIONS.contains(&extension) {
        let intended = near_miss(extension, EXTENSIONS)?;
        return Some(format!("{stem}.{suffix}.{intended}"));
    }
    None
}

/// What the file holds, if it has a `schemaVersion` as every resource does.
fn versioned_content(project: &Folder, path: &str) -> Option<Value> {
    let text = project.read_text(path).ok()?;
    if !text.contains("schemaVersion") {
        return None;
    }
    let content = read_yaml(&text).ok()?;
    content.get("schemaVersion").is_some().then_some(content)
}
