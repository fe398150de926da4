//! Reads a whole project, checks it, and assembles its build.

use std::{collections::HashMap, panic, path::Path, sync::Arc, thread};

use firedrill_model::{
    BUILD_FORMAT, Build, Diagnostic, Error, Result, json, near_miss,
    source::{Drill, ProjectFile, Scenario, Suite, TargetFile, ToolFile, WorldSource},
};

use crate::{
    checks::{self, scope::Scope},
    document::Parsed,
    folder::Folder,
    install::{self, InstalledTool},
    misnamed, paths,
    problems::Problems,
    project_file::{PROJECT_FILE, open_project},
    resources::{self, Resource, ResourceFiles},
    starters,
};

/// Parsers recurse, and this much stack is only reserved, not used.
const STACK_BYTES: usize = 512 << 20;

pub struct Compiled {
    pub build: Arc<Build>,
    pub warnings: Vec<Diagnostic>,
}

/// Compiles the project in `root`, writing nothing.
pub fn compile(root: &Path) -> Result<Compiled> {
    thread::scope(|scope| {
        let compiler = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, || compile_on_this_thread(root))
            .map_err(|error| Error::io(format!("Cannot start the compiler: {error}.")))?;
        match compiler.join() {
            Ok(compiled) => compiled,
            Err(payload) => panic::resume_unwind(payload),
        }
    })
}

fn compile_on_this_thread(root: &Path) -> Result<Compiled> {
    let folder = open_project(root)?;
    let problems = Problems::default();
    let project = ProjectReader::open(root, folder, &problems);
    let build = project.and_then(ProjectReader::assemble);

    let diagnostics = problems.finish();
    let has_errors = diagnostics.iter().any(Diagnostic::is_error);
    match build {
        Some(mut build) if !has_errors => {
            build.hash = json::sha256(json::text(&build));
            Ok(Compiled {
                build: Arc::new(build),
                warnings: diagnostics,
            })
        }
        _ => Err(Error::project(diagnostics)),
    }
}

struct ProjectReader<'a> {
    root: &'a Path,
    project: Folder,
    /// The source root.
    sources: Folder,
    settings: Parsed<ProjectFile>,
    /// The files under the source root, less those that a Tool or the world has claimed.
    unclaimed_paths: Vec<String>,
    problems: &'a Problems,
}

struct InstalledTools {
    /// Sorted by id.
    tools: Vec<InstalledTool>,
    /// Whether every declaration and pack could be read.
    is_complete: bool,
}

impl<'a> ProjectReader<'a> {
    fn open(root: &'a Path, project: Folder, problems: &'a Problems) -> Option<Self> {
        let settings = resources::read::<ProjectFile>(&project, PROJECT_FILE, problems)?;
        let written = &settings.value.source_root;
        let Some(sources) = paths::normalize(written).and_then(|path| project.child(&path)) else {
            let message = format!("`{written}` is not a folder inside the project.");
            settings.document.root().at("sourceRoot").invalid(message);
            return None;
        };
        let unclaimed_paths = resources::list(&project, &sources.label_of(""), problems);
        Some(Self {
            root,
            project,
            sources,
            settings,
            unclaimed_paths,
            problems,
        })
    }

    /// Goes on past every problem that it can, so a build that it gives may still have errors.
    fn assemble(mut self) -> Option<Build> {
        let installed = self.install_tools();
        let world = self.read_world();
        self.unclaimed_paths
            .retain(|path| !installed.tools.iter().any(|tool| tool.uses_file(path)));
        for path in &self.unclaimed_paths {
            misnamed::check(&self.project, path, self.problems);
        }

        let mut scenarios = self.read_all::<Scenario>("scenario");
        let mut targets = self.read_all::<TargetFile>("target");
        let mut drills = self.read_all::<Drill>("drill");
        let mut suites = self.read_all::<Suite>("suite");
        scenarios.sort_unique(&["id"], |scenario| &scenario.id);
        targets.sort_unique(&["target", "id"], |file| &file.target.id);
        drills.sort_unique(&["id"], |drill| &drill.id);
        suites.sort_unique(&["id"], |suite| &suite.id);

        let mut build = Build {
            format: BUILD_FORMAT,
            ..Build::default()
        };
        let without_aliases = &self.settings.value.disable_aliases;
        let mut declarations = Vec::new();
        let mut packs = HashMap::new();
        for InstalledTool {
            mut tool,
            declaration,
            blobs,
            pack,
        } in installed.tools
        {
            tool.aliases_disabled = without_aliases.contains(&tool.manifest.id);
            if let Some(pack) = pack {
                packs.insert(tool.id().to_owned(), pack);
            }
            build.blobs.extend(blobs);
            build.tools.push(tool);
            declarations.push(declaration);
        }

        let scope = Scope {
            build: &build,
            has_all_tools: installed.is_complete,
            world: world.as_ref(),
            scenarios: &scenarios,
            targets: &targets,
            drills: &drills,
        };
        checks::check_project(&scope, &self.settings, &declarations, &suites);
        let starter_data = starters::read(world.as_ref()?, &packs, &scope);

        build.world = world?.value;
        starters::lay_under(&mut build.world.layer, starter_data);
        build.scenarios = scenarios.into_values();
        build.targets = targets
            .files
            .into_iter()
            .map(|file| file.value.target)
            .collect();
        build.drills = drills.into_values();
        build.suites = suites.into_values();
        Some(build)
    }

    fn read_all<T: Resource>(&self, kind: &str) -> ResourceFiles<T> {
        ResourceFiles::read(kind, &self.unclaimed_paths, &self.project, self.problems)
    }

    fn install_tools(&mut self) -> InstalledTools {
        let declared = self.read_all::<ToolFile>("tool");
        let mut is_complete = declared.is_complete;
        let mut tools = Vec::new();
        for file in declared.files {
            tools.push(install::project_tool(file, &self.project, &self.sources));
        }

        let settings_node = self.settings.document.root();
        let entries = &self.settings.value.tool_packages;
        for (entry_node, entry) in settings_node.each("toolPackages", entries) {
            let Some(installed) = install::pack_tool(self.root, entry, &entry_node, self.problems)
            else {
                is_complete = false;
                continue;
            };
            // A pack kept under the source root is not a second Tool, nor are its own drills the
            // project's.
            if let Some(pack) = &installed.pack {
                let prefix = pack.folder.label_of("") + "/";
                self.unclaimed_paths
                    .retain(|path| !path.starts_with(&prefix));
            }
            let label = &installed.declaration.label;
            tools.retain(|earlier| earlier.pack.is_some() || earlier.declaration.label != *label);
            tools.push(installed);
        }

        resources::sort_unique(
            &mut tools,
            &["manifest", "id"],
            |installed| installed.tool.id(),
            |installed| &installed.declaration,
        );
        InstalledTools { tools, is_complete }
    }

    fn read_world(&mut self) -> Option<Parsed<WorldSource>> {
        let written = &self.settings.value.world;
        let Some(path) = paths::normalize(written).filter(|path| self.sources.has_file(path))
        else {
            self.report_missing_world();
            return None;
        };
        let label = self.sources.label_of(&path);
        self.unclaimed_paths.retain(|other| *other != label);
        resources::read(&self.sources, &path, self.problems)
    }

    fn report_missing_world(&self) {
        let written = &self.settings.value.world;
        let candidates = self
            .unclaimed_paths
            .iter()
            .filter_map(|path| self.sources.path_of(path));
        let help = near_miss(written, candidates).map(|near| format!("Did you mean `{near}`?"));
        let message = format!(
            "There is no world file `{}`.",
            self.sources.label_of(written)
        );
        let world_node = self.settings.document.root().at("world");
        world_node.invalid(message).maybe_help(help);
    }
}
