//! A Tool that is a description and a mapping.

mod files;
pub(crate) mod rows;

use firedrill_model::{Behavior, PathPattern, json, source::Mapping};
use firedrill_openapi::{Description, MappingProblem, Plan, bundle, is_skeleton, plan};

pub use self::files::DescriptionFiles;
use crate::{
    checks,
    code::DiagnosticCode,
    document::{Document, Node, Parsed},
    folder::Folder,
    install::Declared,
    modules, paths,
};

/// `path` is the mapping's, in `folder`.
pub(crate) fn declare(file: &Parsed<Mapping>, folder: &Folder, path: &str) -> Option<Declared> {
    let mapping = &file.value;
    let node = file.document.root();
    let beside = |relative: &str| paths::join(paths::parent(path), relative);
    let (description, description_path) = read_description(mapping, &node, folder, path)?;

    let is_written = |file: &str| {
        let source = beside(file).and_then(|path| folder.read_text(&path).ok());
        !source.is_some_and(|source| is_skeleton(&source))
    };
    let mut plan = plan(&description, mapping, &file.document.label, &is_written);
    drop(description);
    for problem in std::mem::take(&mut plan.problems) {
        report(&node, problem);
    }
    check_base_path(&node, &plan.api.base_path);
    checks::check_mapping(&node, mapping, &plan.manifest);

    let starter = mapping.starter.as_deref().and_then(|written| {
        let found = beside(written).filter(|path| folder.has_file(path));
        if found.is_none() {
            node.at("starter")
                .invalid(format!("There is no file `{written}`."));
        }
        found
    });
    let behavior = handlers(&plan, &file.document, folder, path);
    let Plan {
        manifest, mut api, ..
    } = plan;
    api.sources = [&description_path]
        .into_iter()
        .chain(&starter)
        .map(|path| folder.label_of(path))
        .collect();
    Some(Declared {
        manifest,
        behavior,
        api: Some(api),
        starter,
    })
}

/// With its path in `folder`.
fn read_description(
    mapping: &Mapping,
    node: &Node<'_>,
    folder: &Folder,
    path: &str,
) -> Option<(Description, String)> {
    let (key, written) = match (&mapping.openapi, &mapping.mcp) {
        (Some(written), None) => ("openapi", written),
        (None, Some(written)) => ("mcp", written),
        _ => {
            node.error(
                DiagnosticCode::MissingField,
                "An imported Tool has either `openapi` or `mcp`.",
            );
            return None;
        }
    };
    let found = paths::join(paths::parent(path), written).filter(|path| folder.has_file(path));
    let (Some(parent), Some(found)) = (
        found
            .as_ref()
            .and_then(|found| folder.child(paths::parent(found))),
        found.clone(),
    ) else {
        node.at(key)
            .invalid(format!("There is no file `{written}` in the project."));
        return None;
    };
    let bundled = bundle(
        &DescriptionFiles::Folder(parent),
        paths::file_name(&found),
        &[],
    );
    match bundled.and_then(|bundled| Description::read(&bundled.document)) {
        Ok(description) => Some((description, found)),
        Err(message) => {
            node.at(key).error(DiagnosticCode::Unreadable, message);
            None
        }
    }
}

fn report(root: &Node<'_>, problem: MappingProblem) {
    let node = problem
        .path
        .iter()
        .fold(root.clone(), |node, key| node.at(key));
    let reported = node.invalid(problem.message).maybe_help(problem.help);
    if problem.is_warning {
        reported.only_warn();
    }
}

fn check_base_path(root: &Node<'_>, base_path: &str) {
    if !base_path.is_empty() && (PathPattern::parse(base_path).is_err() || base_path.contains('{'))
    {
        root.at("basePath")
            .invalid("This is a fixed path, such as /api/v3.");
    }
}

/// Each handler's modules, and an entry that gathers them under the mapping's own name.
fn handlers(plan: &Plan, document: &Document, folder: &Folder, path: &str) -> Behavior {
    let (root, label) = (document.root(), &document.label);
    let mut behavior = Behavior::default();
    if plan.handlers.is_empty() {
        return behavior;
    }
    let nodes = Vec::from_iter(
        plan.handlers
            .iter()
            .map(|handler| root.at("handlers").at(&handler.key)),
    );
    let specifiers = plan.handlers.iter().map(|handler| handler.file.as_str());
    let collected = modules::collect_handlers(
        specifiers.zip(&nodes),
        folder,
        path,
        &document.problems,
        &mut behavior,
    );

    let mut entry = firedrill_model::Module::default();
    let mut operations = String::new();
    for (index, (handler, module)) in plan.handlers.iter().zip(collected).enumerate() {
        let Some(module) = module else { continue };
        let complaint = json::text(&format!(
            "The default export of {module} must be a function."
        ));
        entry.code += &format!("import handler{index} from \"{index}\";\n");
        entry.code += &format!(
            "if (typeof handler{index} !== \"function\") throw new TypeError({complaint});\n"
        );
        entry.imports.insert(index.to_string(), module);
        operations += &format!("{}: handler{index},", json::text(&handler.operation_id));
    }
    entry.code += &format!("export default {{ imported: true, operations: {{{operations}}} }};\n");
    behavior.modules.insert(label.into(), entry);
    behavior.entry = label.into();
    behavior.export_name = "default".into();
    behavior
}
