//! Follows a Tool's imports from its entry module.

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

use firedrill_model::{Behavior, is_tool_sdk, near_miss, source::ToolFile, suggest};

use crate::{
    document::Place,
    folder::{self, Folder},
    problems::Problems,
    transpile::{Import, Transpiled, transpile},
};

const EXTENSIONS: [&str; 8] = ["ts", "tsx", "mts", "cts", "js", "mjs", "cjs", "json"];

/// `declaration` is a path in `folder`, which no import may leave.
pub(crate) fn collect(
    tool: &ToolFile,
    folder: &Folder,
    declaration: &str,
    place: &Place<'_>,
    problems: &Problems,
) -> Behavior {
    let export_name = tool.export_name.clone().unwrap_or_else(|| "default".into());
    let mut behavior = Behavior {
        export_name,
        ..Behavior::default()
    };
    let entry = resolve(folder, declaration, &tool.module).map_err(|(why, fix)| {
        place
            .at("module")
            .error("behavior.UNRESOLVED_IMPORT", why)
            .maybe_help(fix)
    });
    let Ok(entry) = entry else { return behavior };
    behavior.entry = folder.label_of(&entry);
    let mut seen = HashSet::from([entry.clone()]);
    let mut waiting = vec![entry];
    let (mut wanted, mut exported) = (Vec::new(), HashMap::new());
    while let Some(path) = waiting.pop() {
        let label = folder.label_of(&path);
        let Ok(text) = folder
            .read_text(&path)
            .map_err(|why| problems.in_file("source.UNREADABLE", &label, why))
        else {
            continue;
        };
        let Some(Transpiled {
            mut module,
            imports,
            exports,
        }) = transpile(&label, &text, problems)
        else {
            continue;
        };
        let text: Rc<str> = text.into();
        for Import {
            specifier: (specifier, range),
            names,
        } in imports
            .into_iter()
            .filter(|import| !is_tool_sdk(&import.specifier.0))
        {
            let resolved = if specifier.starts_with('.') {
                resolve(folder, &path, &specifier)
            } else {
                let fix = "Behavior has no files, sockets or packages. Import relative files and `@firedrill-run/tool-sdk` only.";
                Err((
                    format!("`{specifier}` cannot be imported."),
                    Some(fix.into()),
                ))
            };
            match resolved {
                Ok(imported) => {
                    wanted.extend(
                        names
                            .into_iter()
                            .map(|name| (label.clone(), text.clone(), name, imported.clone())),
                    );
                    module.imports.insert(specifier, folder.label_of(&imported));
                    waiting.extend(seen.insert(imported.clone()).then_some(imported));
                }
                Err((why, fix)) => {
                    problems
                        .in_range("behavior.UNRESOLVED_IMPORT", &label, &text, range, why)
                        .maybe_help(fix);
                }
            }
        }
        behavior.modules.insert(label, module);
        exported.extend(exports.map(|names| (path, names)));
    }
    for (label, text, (name, range), from) in wanted {
        if let Some(names) = exported.get(&from).filter(|names| !names.contains(&name)) {
            let message = format!("{} does not export `{name}`.", folder.label_of(&from));
            problems
                .in_range("behavior.UNRESOLVED_IMPORT", &label, &text, range, message)
                .maybe_help(suggest(&name, names));
        }
    }
    behavior
}

/// As a bundler would: `./x.js` may mean `x.ts`, and the extension or `/index` may be left out.
fn resolve(
    folder: &Folder,
    importer: &str,
    specifier: &str,
) -> Result<String, (String, Option<String>)> {
    let path = folder::join(folder::parent(importer), specifier);
    let path = path.ok_or_else(|| (format!("`{specifier}` leaves the project or pack."), None))?;
    let (stem, extension) = path.rsplit_once('.').unwrap_or((&path, ""));
    let as_written = EXTENSIONS
        .contains(&extension.to_lowercase().as_str())
        .then(|| path.clone());
    let typed: &[&str] = match extension {
        "js" => &["ts", "tsx"],
        "mjs" => &["mts"],
        "cjs" => &["cts"],
        _ => &[],
    };
    let mut candidates = as_written
        .into_iter()
        .chain(typed.iter().map(|extension| format!("{stem}.{extension}")))
        .chain(EXTENSIONS.map(|extension| format!("{path}.{extension}")))
        .chain(
            EXTENSIONS
                .iter()
                .filter_map(|extension| folder::join(&path, &format!("index.{extension}"))),
        );
    candidates
        .find(|candidate| folder.has_file(candidate))
        .ok_or_else(|| {
            let siblings = folder
                .child(folder::parent(&path))
                .map(|parent| parent.children())
                .unwrap_or_default();
            let fix = near_miss(folder::file_name(&path), siblings)
                .map(|near| format!("Did you mean `{near}`?"));
            (
                format!("There is no JavaScript, TypeScript or JSON file `{specifier}`."),
                fix,
            )
        })
}
