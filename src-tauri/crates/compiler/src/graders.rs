//! Compiles the modules that drills name as graders.

use firedrill_model::{
    Graders,
    source::{Check, Drill},
    suggest,
};

use crate::{
    code::DiagnosticCode,
    document::Parsed,
    folder::Folder,
    modules::{follow_imports, resolve_named},
    problems::Problems,
    project_file::PROJECT_FILE,
};

pub(crate) fn collect(drills: &[Parsed<Drill>], project: &Folder, problems: &Problems) -> Graders {
    let mut graders = Graders::default();
    let mut wanted_exports = Vec::new();
    for Parsed {
        value: drill,
        document,
    } in drills
    {
        let root = document.root();
        let timeline = root.at("timeline");
        let invariants = drill
            .timeline
            .as_ref()
            .map_or(&[][..], |own| &own.invariants);
        let assertions = root.each("assertions", &drill.assertions);
        for (node, assertion) in assertions.chain(timeline.each("invariants", invariants)) {
            if let Check::GraderModule { module, export, .. } = &assertion.check
                && let Some(path) = resolve_named(project, PROJECT_FILE, module, &node.at("module"))
            {
                graders
                    .entries
                    .insert(module.clone(), project.label_of(&path));
                wanted_exports.push((node, path, export.as_deref().unwrap_or("default")));
            }
        }
    }

    let mut paths: Vec<String> = wanted_exports
        .iter()
        .map(|(_, path, _)| path.clone())
        .collect();
    paths.sort();
    paths.dedup();
    // Each grade has a runtime of its own, so a module may keep variables.
    let exports_by_path = follow_imports(paths, true, project, problems, &mut graders.modules);
    for (node, path, name) in wanted_exports {
        if let Some(exports) = exports_by_path.get(&path)
            && !exports.iter().any(|export| export == name)
        {
            let message = format!("{path} does not export `{name}`.");
            node.at("module")
                .error(DiagnosticCode::UnresolvedImport, message)
                .maybe_help(suggest(name, exports));
        }
    }
    graders
}
