//! Reads a whole project, checks it, and assembles its build.

use std::{collections::HashMap, path::Path, sync::Arc};

use firedrill_model::{
    BUILD_FORMAT, Build, Code, Error, Result, Tool, json,
    source::{
        Assertion, Drill, Layer, Lifecycle, ProjectFile, Scenario, Starter, Suite, TargetFile,
        ToolFile, WorldSource, closed_schema,
    },
};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::{
    Compiled, PROJECT_FILE, app,
    checks::{self, KnownActors, Scope},
    document::{Document, Place},
    folder::{self, Folder},
    modules,
    packs::Pack,
    problems::Problems,
    resources::{self, Found, Parsed, sort_unique},
    shape::Shape,
};

pub(crate) fn compile(root: &Path) -> Result<Compiled> {
    let problems = Problems::default();
    let build = assemble(root, &open(root)?, &problems);
    let diagnostics = problems.finish();
    match build {
        Some(mut build) if !diagnostics.iter().any(|found| found.is_error()) => {
            build.hash = json::sha256(json::text(&build));
            Ok(Compiled {
                build: Arc::new(build),
                warnings: diagnostics,
            })
        }
        _ => Err(Error::project(diagnostics)),
    }
}

pub fn read_project_file(root: &Path) -> Result<ProjectFile> {
    let problems = Problems::default();
    let file =
        resources::read(&open(root)?, PROJECT_FILE, &problems).filter(|_| problems.errors() == 0);
    file.map(|file| file.value)
        .ok_or_else(|| Error::project(problems.finish()))
}

/// Reads a scenario layer that a program supplied, as if it were the file `label`.
pub fn read_layer(build: &Build, label: &str, value: &serde_json::Value) -> Result<Layer> {
    read_supplied(build, label, value.clone(), |scope, place, layer| {
        scope.check_layer(place, layer, None)
    })
}

/// Reads assertions that a program supplied.
pub fn read_assertions(
    build: &Build,
    assertions: Vec<serde_json::Value>,
) -> Result<Vec<Assertion>> {
    #[derive(serde::Deserialize, JsonSchema)]
    struct Supplied {
        assertions: Vec<Assertion>,
    }
    let check = |scope: &Scope<'_>, place: &Place<'_>, supplied: &Supplied| {
        scope.check_assertions(
            place,
            "assertions",
            &supplied.assertions,
            &KnownActors::of(None),
        );
    };
    Ok(read_supplied(
        build,
        "assertions",
        serde_json::json!({"assertions": assertions}),
        check,
    )?
    .assertions)
}

fn read_supplied<T: DeserializeOwned + JsonSchema>(
    build: &Build,
    label: &str,
    value: serde_json::Value,
    check: impl FnOnce(&Scope<'_>, &Place<'_>, &T),
) -> Result<T> {
    let problems = Problems::default();
    let document = Document::new(label.into(), json::pretty(&value), &problems);
    let read: Option<T> = Shape::new(closed_schema::<T>()).read(value, &document.root());
    let (scenarios, targets, drills) = (&Found::unknown(), &Found::unknown(), &Found::unknown());
    if let Some(read) = &read {
        check(
            &Scope {
                build,
                has_all_tools: true,
                world: None,
                scenarios,
                targets,
                drills,
            },
            &document.root(),
            read,
        );
    }
    read.filter(|_| problems.errors() == 0)
        .ok_or_else(|| Error::project(problems.finish()))
}

fn open(root: &Path) -> Result<Folder> {
    Some(Folder::on_disk(root, "")).filter(|folder| folder.has_file(PROJECT_FILE)).ok_or_else(|| {
        let message = format!(
            "There is no {PROJECT_FILE} in {}. Choose a project's folder, or make one with `firedrill init`.",
            root.display()
        );
        Error::new(Code::ProjectNotFound, message)
    })
}

struct Installed {
    tool: Tool,
    document: Document,
    blobs: HashMap<String, Arc<[u8]>>,
    pack: Option<Pack>,
}

fn assemble(root: &Path, project: &Folder, problems: &Problems) -> Option<Build> {
    let Parsed {
        value: settings,
        document,
    } = resources::read::<ProjectFile>(project, PROJECT_FILE, problems)?;
    let settings_place = document.root();
    let source_root = folder::join("", &settings.source_root);
    let Some((source_root, sources)) =
        source_root.and_then(|path| project.child(&path).map(|sources| (path, sources)))
    else {
        settings_place.at("sourceRoot").invalid(format!(
            "`{}` is not a folder inside the project.",
            settings.source_root
        ));
        return None;
    };
    let mut paths = resources::list(project, &source_root, problems);

    let declared = Found::<ToolFile>::read("tool", &paths, project, problems);
    let mut has_all_tools = declared.is_complete;
    let mut installed: Vec<_> = declared
        .files
        .into_iter()
        .map(|file| install(file, project, &sources, "project"))
        .collect();
    for (place, entry) in settings_place.each("toolPackages", &settings.tool_packages) {
        let pack = install_pack(root, entry, &place, problems);
        has_all_tools &= pack.is_some();
        if let Some(pack) = pack {
            // A pack kept under the source root is not a second Tool, nor are its own drills the project's.
            let inside = pack
                .pack
                .as_ref()
                .map(|pack| pack.folder.label_of("") + "/")
                .unwrap_or_default();
            paths.retain(|path| !path.starts_with(&inside));
            installed.retain(|earlier| {
                earlier.pack.is_some() || earlier.document.label != pack.document.label
            });
            installed.push(pack);
        }
    }
    sort_unique(&mut installed, &["manifest", "id"], |one| {
        (one.tool.id(), &one.document)
    });

    let world_path = folder::join("", &settings.world).filter(|path| sources.has_file(path));
    if world_path.is_none() {
        let names = paths.iter().filter_map(|path| sources.path_of(path));
        let fix = firedrill_model::near_miss(&settings.world, names)
            .map(|near| format!("Did you mean `{near}`?"));
        settings_place
            .at("world")
            .invalid(format!(
                "There is no world file `{}`.",
                sources.label_of(&settings.world)
            ))
            .maybe_help(fix);
    }
    let world = world_path
        .as_ref()
        .and_then(|path| resources::read::<WorldSource>(&sources, path, problems));
    let is_used = |path: &String| {
        world_path
            .as_ref()
            .is_some_and(|world| sources.label_of(world) == *path)
            || installed.iter().any(|one| {
                one.tool.behavior.modules.contains_key(path) || one.tool.app_sources.contains(path)
            })
    };
    paths.retain(|path| !is_used(path));
    paths
        .iter()
        .filter(|path| resources::kind_of(path).is_none())
        .for_each(|path| resources::report_misnamed(project, path, problems));

    let mut scenarios = Found::<Scenario>::read("scenario", &paths, project, problems);
    let mut targets = Found::<TargetFile>::read("target", &paths, project, problems);
    let mut drills = Found::<Drill>::read("drill", &paths, project, problems);
    let mut suites = Found::<Suite>::read("suite", &paths, project, problems);
    sort_unique(&mut scenarios.files, &["id"], |file| {
        (&file.value.id, &file.document)
    });
    sort_unique(&mut targets.files, &["target", "id"], |file| {
        (&file.value.target.id, &file.document)
    });
    sort_unique(&mut drills.files, &["id"], |file| {
        (&file.value.id, &file.document)
    });
    sort_unique(&mut suites.files, &["id"], |file| {
        (&file.value.id, &file.document)
    });

    let mut build = Build {
        format: BUILD_FORMAT,
        ..Build::default()
    };
    let (mut declarations, mut packs) = (Vec::new(), Vec::new());
    for Installed {
        mut tool,
        document,
        blobs,
        pack,
    } in installed
    {
        tool.aliases_disabled = settings.disable_aliases.contains(&tool.manifest.id);
        packs.extend(pack.map(|pack| (tool.id().to_owned(), pack)));
        build.blobs.extend(blobs);
        build.tools.push(tool);
        declarations.push(document);
    }
    let scope = Scope {
        build: &build,
        has_all_tools,
        world: world.as_ref(),
        scenarios: &scenarios,
        targets: &targets,
        drills: &drills,
    };
    settings_place
        .each("disableAliases", &settings.disable_aliases)
        .for_each(|(place, id)| _ = scope.tool(&place, id));
    checks::everything(&scope, &declarations, &suites);

    let starters = read_starters(world.as_ref()?, &packs, &scope);
    build.world = world?.value;
    let layer = &mut build.world.layer;
    layer.virtual_time_us = layer.virtual_time_us.or(starters
        .iter()
        .filter_map(|starter| starter.virtual_time_us)
        .max());
    layer
        .state
        .splice(..0, starters.into_iter().flat_map(|starter| starter.state));
    build.scenarios = scenarios.files.into_iter().map(|file| file.value).collect();
    build.targets = targets
        .files
        .into_iter()
        .map(|file| file.value.target)
        .collect();
    build.drills = drills.files.into_iter().map(|file| file.value).collect();
    build.suites = suites.files.into_iter().map(|file| file.value).collect();
    Some(build)
}

/// Behavior may import from anywhere in `code`; an app stays inside `apps`.
fn install(file: Parsed<ToolFile>, code: &Folder, apps: &Folder, origin: &str) -> Installed {
    let Parsed {
        value: declared,
        document,
    } = file;
    let (place, problems) = (document.root(), &document.problems);
    let path = code.path_of(&document.label).unwrap_or_default();
    let behavior = modules::collect(&declared, code, path, &place, problems);
    let app_path = apps.path_of(&document.label).unwrap_or_default();
    let app = declared
        .ui
        .map(|ui| app::collect(&ui, apps, app_path, &place.at("ui"), problems))
        .unwrap_or_default();
    let readmes = folder::join(folder::parent(path), "README.md")
        .into_iter()
        .chain((origin != "project").then(|| "README.md".into()));
    let tool = Tool {
        manifest: declared.manifest,
        origin: origin.into(),
        declaration: document.label.clone(),
        behavior,
        app: app.app,
        app_sources: app.sources,
        readme: readmes.filter_map(|path| code.read_text(&path).ok()).next(),
        aliases_disabled: false,
    };
    Installed {
        tool,
        document,
        blobs: app.blobs,
        pack: None,
    }
}

fn install_pack(
    root: &Path,
    entry: &str,
    place: &Place<'_>,
    problems: &Problems,
) -> Option<Installed> {
    let pack = Pack::resolve(root, entry)
        .map_err(|(why, fix)| place.error("pack.INVALID", why).maybe_help(fix))
        .ok()?;
    match pack.info.lifecycle {
        Lifecycle::Active => {}
        Lifecycle::Deprecated => place
            .error(
                "pack.DEPRECATED",
                format!("The pack `{entry}` is deprecated."),
            )
            .only_warn(),
        Lifecycle::Revoked => {
            _ = place
                .error("pack.REVOKED", format!("The pack `{entry}` is revoked."))
                .help("Remove it, or install another version.")
        }
    }
    let file = resources::read::<ToolFile>(&pack.folder, &pack.info.tool, problems)?;
    if let Some(version) = pack
        .version
        .as_ref()
        .filter(|version| **version != file.value.manifest.version)
    {
        file.document
            .root()
            .at("manifest")
            .at("version")
            .invalid(format!(
                "The pack's package.json has the version {version}."
            ));
    }
    let installed = install(file, &pack.folder, &pack.folder, entry);
    Some(Installed {
        pack: Some(pack),
        ..installed
    })
}

fn read_starters(
    world: &Parsed<WorldSource>,
    packs: &[(String, Pack)],
    scope: &Scope<'_>,
) -> Vec<Starter> {
    let read = |(place, id): (Place<'_>, &String)| {
        scope.tool(&place, id)?;
        let pack = packs
            .iter()
            .find(|(tool_id, _)| tool_id == id)
            .map(|(_, pack)| pack);
        let Some((pack, path)) = pack.and_then(|pack| Some((pack, pack.info.starter.as_ref()?)))
        else {
            place.invalid(format!("The Tool `{id}` has no starter data."));
            return None;
        };
        let starter = resources::read::<Starter>(&pack.folder, path, &world.document.problems)?;
        scope.check_state(&starter.document.root(), &starter.value.state);
        Some(starter.value)
    };
    world
        .document
        .root()
        .each("starters", &world.value.starters)
        .filter_map(read)
        .collect()
}
