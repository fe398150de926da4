//! Finds the resource files under the source root, and reads each as its type.

use std::{collections::HashSet, sync::LazyLock};

use firedrill_model::{
    near_miss,
    source::{
        self, Drill, ProjectFile, Scenario, Starter, Suite, TargetFile, ToolFile, WorldSource,
    },
};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{
    document::Document,
    folder::{self, Folder},
    problems::Problems,
    shape::Shape,
};

const KINDS: [&str; 5] = ["tool", "scenario", "target", "drill", "suite"];
const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

pub(crate) trait Resource: DeserializeOwned + JsonSchema {
    fn shape() -> &'static Shape;
}

macro_rules! resources {
    ($($name:literal $file:ty,)*) => {
        $(impl Resource for $file {
            fn shape() -> &'static Shape {
                static SHAPE: LazyLock<Shape> = LazyLock::new(|| Shape::new(source::file_schema::<$file>()));
                &SHAPE
            }
        })*

        /// The JSON Schema of each kind of source file.
        pub fn source_schemas() -> Vec<(&'static str, Value)> {
            vec![$(($name, source::file_schema::<$file>())),*]
        }
    };
}

resources! {
    "project" ProjectFile,
    "world" WorldSource,
    "tool" ToolFile,
    "scenario" Scenario,
    "target" TargetFile,
    "drill" Drill,
    "suite" Suite,
    "starter" Starter,
}

pub(crate) struct Parsed<T> {
    pub value: T,
    pub document: Document,
}

pub(crate) fn read<T: Resource>(
    folder: &Folder,
    path: &str,
    problems: &Problems,
) -> Option<Parsed<T>> {
    let (mut document, value) = Document::read(folder, path, problems)?;
    let earlier_problems = problems.errors();
    let value = T::shape().read(value, &document.root())?;
    document.is_misshapen = problems.errors() > earlier_problems;
    Some(Parsed { value, document })
}

/// The path of every file under the source root, also through links to folders.
/// A link that cannot be followed is an error, since it may hide drills.
pub(crate) fn list(project: &Folder, source_root: &str, problems: &Problems) -> Vec<String> {
    let (mut paths, mut seen) = (Vec::new(), HashSet::new());
    let mut folders = std::collections::VecDeque::from([source_root.to_owned()]);
    while let Some(path) = folders.pop_front() {
        let Some(folder) = project.child(&path) else {
            continue;
        };
        let listed = folder
            .list(folder::is_not_source, usize::MAX)
            .unwrap_or_else(|why| {
                problems.in_file("source.UNREADABLE", &path, why);
                Vec::new()
            });
        // Editors and macOS leave hidden twins such as `._a.drill.yaml` beside real files.
        for file in listed
            .iter()
            .filter(|file| !folder::is_not_source(folder::file_name(&file.path)))
        {
            // A link may lead to a folder that was listed already, or to one that holds the link.
            if !seen.insert(folder.real_location(&file.path)) {
                continue;
            }
            let path = folder.label_of(&file.path);
            if !file.is_link || project.has_file(&path) {
                paths.push(path);
            } else if project.child(&path).is_some() {
                folders.push_back(path);
            } else {
                problems
                    .in_file(
                        "source.UNREADABLE",
                        &path,
                        "This link leads out of the project, or to nothing.",
                    )
                    .help("Copy what it should hold into the project, or remove the link.");
            }
        }
    }
    paths
}

/// The files of one kind. If one cannot be read, an unknown id may be its own, and is not reported.
pub(crate) struct Found<T> {
    pub files: Vec<Parsed<T>>,
    pub is_complete: bool,
}

impl<T: Resource> Found<T> {
    pub fn unknown() -> Self {
        Self {
            files: Vec::new(),
            is_complete: false,
        }
    }

    pub fn read(kind: &str, paths: &[String], project: &Folder, problems: &Problems) -> Self {
        let paths: Vec<_> = paths
            .iter()
            .filter(|path| kind_of(path) == Some(kind))
            .collect();
        let files: Vec<_> = paths
            .iter()
            .filter_map(|path| read(project, path, problems))
            .collect();
        Self {
            is_complete: files.len() == paths.len(),
            files,
        }
    }
}

/// Sorts by id, and reports and drops each file that repeats one.
pub(crate) fn sort_unique<T>(
    files: &mut Vec<T>,
    id_path: &[&str],
    parts: impl Fn(&T) -> (&str, &Document),
) {
    files.sort_by(|a, b| parts(a).0.cmp(parts(b).0));
    files.dedup_by(|later, first| {
        let ((id, document), (first_id, first)) = (parts(later), parts(first));
        if id == first_id {
            let place = id_path
                .iter()
                .fold(document.root(), |place, step| place.at(step));
            place.error(
                "source.DUPLICATE_ID",
                format!("The id `{id}` is already used by {}.", first.label),
            );
        }
        id == first_id
    });
}

pub(crate) fn kind_of(path: &str) -> Option<&'static str> {
    let name = folder::file_name(path).to_lowercase();
    let mut parts = name.rsplit('.');
    let (extension, kind, _stem) = (parts.next()?, parts.next()?, parts.next()?);
    KINDS
        .into_iter()
        .find(|known| *known == kind && EXTENSIONS.contains(&extension))
}

/// A file that is not read, but was probably meant to be, would make a run pass by leaving a drill out.
pub(crate) fn report_misnamed(project: &Folder, path: &str, problems: &Problems) {
    let name = folder::file_name(path);
    let lower = name.to_lowercase();
    let Some((rest, extension)) = lower.rsplit_once('.') else {
        return;
    };
    let (stem, suffix) = rest.rsplit_once(['.', '-', '_']).unwrap_or((rest, rest));
    let meant = if EXTENSIONS.contains(&extension) {
        let Some(content) = versioned_content(project, path) else {
            return;
        };
        let fields = [
            ("manifest", "tool"),
            ("target", "target"),
            ("assertions", "drill"),
            ("drills", "suite"),
        ];
        let by_content = fields
            .iter()
            .find(|(field, _)| content.get(field).is_some())
            .map(|(_, kind)| *kind);
        let by_name = near_miss(suffix, KINDS).map(|kind| format!("{stem}.{kind}.{extension}"));
        by_name.or(by_content.map(|kind| format!("{rest}.{kind}.{extension}")))
    } else if KINDS.contains(&extension) {
        Some(format!("{lower}.yaml"))
    } else if kind_of(rest).is_some() && extension == "txt" {
        Some(rest.to_owned())
    } else {
        let is_code = ["js", "mjs", "cjs", "ts", "mts", "html", "md", "bak"].contains(&extension);
        let near = near_miss(extension, EXTENSIONS).filter(|_| !is_code && KINDS.contains(&suffix));
        near.map(|extension| format!("{stem}.{suffix}.{extension}"))
    };
    if let Some(meant) = meant {
        problems
            .in_file(
                "source.MISNAMED_FILE",
                path,
                format!("`{name}` looks like a resource, but its name is not one, so it would be left out."),
            )
            .help(format!("Rename it to `{meant}`, or move it out of the source root."));
    }
}

fn versioned_content(project: &Folder, path: &str) -> Option<Value> {
    let text = project
        .read_text(path)
        .ok()
        .filter(|text| text.contains("schemaVersion"))?;
    crate::read_yaml(&text)
        .ok()
        .filter(|content| content.get("schemaVersion").is_some())
}
