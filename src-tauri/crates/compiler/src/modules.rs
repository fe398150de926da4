//! Follows the imports of a Tool or a grader from its entry module.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    rc::Rc,
};

use firedrill_model::{Behavior, Module, is_tool_sdk, near_miss, source::ToolFile, suggest};

use crate::{
    code::DiagnosticCode,
    document::Node,
    folder::Folder,
    imports::{Import, Mention},
    paths,
    problems::Problems,
    transpile::{SourceFile, transpile},
};

const EXTENSIONS: [&str; 8] = ["ts", "tsx", "mts", "cts", "js", "mjs", "cjs", "json"];

/// Why a specifier names no file.
struct Unresolved {
    message: String,
    help: Option<String>,
}

/// A name that one module imports from another. It is checked once all modules are read.
struct ImportedName<'a> {
    importer: Rc<SourceFile<'a>>,
    name: Mention,
    exporter_path: String,
}

/// `declaration` is a path in `folder`, which no import may leave.
pub(crate) fn collect(
    tool: &ToolFile,
    folder: &Folder,
    declaration: &str,
    node: &Node<'_>,
    problems: &Problems,
) -> Behavior {
    let mut behavior = Behavior {
        export_name: tool.export_name.as_deref().unwrap_or("default").into(),
        ..Behavior::default()
    };
    if let Some(entry) = resolve_named(folder, declaration, &tool.module, &node.at("module")) {
        behavior.entry = folder.label_of(&entry);
        let keeps_state = tool.manifest.keeps_module_state != Some(false);
        follow_imports(
            vec![entry],
            keeps_state,
            folder,
            problems,
            &mut behavior.modules,
        );
    }
    behavior
}

/// Adds the modules of an imported Tool's handlers, each named at a node of its mapping. Gives the
/// label of each one's own module.
pub(crate) fn collect_handlers<'a>(
    named: impl Iterator<Item = (&'a str, &'a Node<'a>)>,
    folder: &Folder,
    declaration: &str,
    problems: &Problems,
    behavior: &mut Behavior,
) -> Vec<Option<String>> {
    let found = Vec::from_iter(
        named.map(|(specifier, node)| (resolve_named(folder, declaration, specifier, node), node)),
    );
    let entries = found.iter().filter_map(|(path, _)| path.clone()).collect();
    let exports_by_path = follow_imports(entries, false, folder, problems, &mut behavior.modules);

    let mut labels = Vec::new();
    for (path, node) in found {
        let exports = path.as_ref().and_then(|path| exports_by_path.get(path));
        if exports.is_some_and(|exports| !exports.iter().any(|name| name == "default")) {
            node.error(
                DiagnosticCode::UnresolvedImport,
                "This file has no default export.",
            )
            .help("Export the handler as `export default handler`.");
        }
        labels.push(path.map(|path| folder.label_of(&path)));
    }
    labels
}

pub(crate) fn resolve_named(
    folder: &Folder,
    declaration: &str,
    specifier: &str,
    node: &Node<'_>,
) -> Option<String> {
    match resolve_path(folder, declaration, specifier) {
        Ok(path) => Some(path),
        Err(Unresolved { message, help }) => {
            node.error(DiagnosticCode::UnresolvedImport, message)
                .maybe_help(help);
            None
        }
    }
}

/// Adds the modules at `waiting`, and all that they reach. Gives their exports, by path.
pub(crate) fn follow_imports(
    mut waiting: Vec<String>,
    keeps_state: bool,
    folder: &Folder,
    problems: &Problems,
    modules: &mut BTreeMap<String, Module>,
) -> HashMap<String, Vec<String>> {
    let mut seen: HashSet<String> = waiting.iter().cloned().collect();
    let mut imported_names = Vec::new();
    let mut exports_by_path = HashMap::new();
    while let Some(path) = waiting.pop() {
        let Some(file) = read_source(folder, &path, problems) else {
            continue;
        };
        let Some(transpiled) = transpile(&file) else {
            continue;
        };
        if !keeps_state {
            report_module_state(&file, transpiled.variables);
        }

        let mut module = transpiled.module;
        for Import { specifier, names } in transpiled.imports {
            let Some(imported) = resolve_import(folder, &path, &file, &specifier) else {
                continue;
            };
            for name in names {
                imported_names.push(ImportedName {
                    importer: Rc::clone(&file),
                    name,
                    exporter_path: imported.clone(),
                });
            }
            module
                .imports
                .insert(specifier.text, folder.label_of(&imported));
            if !seen.contains(&imported) {
                seen.insert(imported.clone());
                waiting.push(imported);
            }
        }

        modules.insert(file.label.clone(), module);
        if let Some(exports) = transpiled.exports {
            exports_by_path.insert(path, exports);
        }
    }

    check_imported_names(folder, imported_names, &exports_by_path);
    exports_by_path
}

fn read_source<'a>(
    folder: &Folder,
    path: &str,
    problems: &'a Problems,
) -> Option<Rc<SourceFile<'a>>> {
    let label = folder.label_of(path);
    match folder.read_text(path) {
        Ok(text) => Some(Rc::new(SourceFile {
            label,
            text,
            problems,
        })),
        Err(message) => {
            problems.in_file(DiagnosticCode::Unreadable, &label, message);
            None
        }
    }
}

/// Worlds share the runtime of a Tool that keeps no module state, so a variable would cross them.
fn report_module_state(file: &SourceFile<'_>, variables: Vec<Mention>) {
    for variable in variables {
        let message = format!(
            "`{}` is a top-level `let` or `var`, but worlds share this Tool's modules.",
            variable.text
        );
        let help = "Make it a `const` that never changes, or keep its value in `context.state`. \
                    A Tool with a manifest can also drop `keepsModuleState: false`.";
        file.error(DiagnosticCode::ModuleState, variable.bytes, message)
            .help(help);
    }
}

fn check_imported_names(
    folder: &Folder,
    imported_names: Vec<ImportedName<'_>>,
    exports_by_path: &HashMap<String, Vec<String>>,
) {
    for ImportedName {
        importer,
        name,
        exporter_path,
    } in imported_names
    {
        if let Some(exports) = exports_by_path.get(&exporter_path)
            && !exports.contains(&name.text)
        {
            let exporter = folder.label_of(&exporter_path);
            let message = format!("{exporter} does not export `{}`.", name.text);
            importer
                .error(DiagnosticCode::UnresolvedImport, name.bytes, message)
                .maybe_help(suggest(&name.text, exports));
        }
    }
}

/// The path of the module that is meant. The Tool SDK has none; any other lack is reported.
fn resolve_import(
    folder: &Folder,
    importer_path: &str,
    importer: &SourceFile<'_>,
    specifier: &Mention,
) -> Option<String> {
    if is_tool_sdk(&specifier.text) {
        return None;
    }
    let resolved = if specifier.text.starts_with('.') {
        resolve_path(folder, importer_path, &specifier.text)
    } else {
        let help = "The embedded engine has no files, sockets or packages. \
                    Import relative files and `@firedrill-run/tool-sdk` only.";
        Err(Unresolved {
            message: format!("`{}` cannot be imported.", specifier.text),
            help: Some(help.into()),
        })
    };
    match resolved {
        Ok(path) => Some(path),
        Err(Unresolved { message, help }) => {
            importer
                .error(
                    DiagnosticCode::UnresolvedImport,
                    specifier.bytes.clone(),
                    message,
                )
                .maybe_help(help);
            None
        }
    }
}

fn resolve_path(folder: &Folder, importer: &str, specifier: &str) -> Result<String, Unresolved> {
    let Some(path) = paths::join(paths::parent(importer), specifier) else {
        return Err(Unresolved {
            message: format!("`{specifier}` leaves the project or pack."),
            help: None,
        });
    };
    for candidate in candidates(&path) {
        if folder.has_file(&candidate) {
            return Ok(candidate);
        }
    }

    let siblings = match folder.child(paths::parent(&path)) {
        Some(parent) => parent.children(),
        None => Vec::new(),
    };
    let near = near_miss(paths::file_name(&path), siblings);
    Err(Unresolved {
        message: format!("There is no JavaScript, TypeScript or JSON file `{specifier}`."),
        help: near.map(|near| format!("Did you mean `{near}`?")),
    })
}

/// As a bundler would: `./x.js` may mean `x.ts`, and the extension or `/index` may be left out.
fn candidates(path: &str) -> Vec<String> {
    let (stem, written_extension) = path.rsplit_once('.').unwrap_or((path, ""));
    let mut candidates = Vec::new();
    if EXTENSIONS.contains(&written_extension.to_lowercase().as_str()) {
        candidates.push(path.to_owned());
    }

    let typescript_extensions: &[&str] = match written_extension {
        "js" => &["ts", "tsx"],
        "mjs" => &["mts"],
        "cjs" => &["cts"],
        _ => &[],
    };
    for extension in typescript_extensions {
        candidates.push(format!("{stem}.{extension}"));
    }
    for extension in EXTENSIONS {
        candidates.push(format!("{path}.{extension}"));
    }
    for extension in EXTENSIONS {
        candidates.extend(paths::join(path, &format!("index.{extension}")));
    }
    candidates
}
