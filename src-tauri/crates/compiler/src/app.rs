//! Copies a Tool's app into the build, byte for byte.

use std::{collections::HashMap, sync::Arc};

use firedrill_model::{App, Asset, Logged, json, source::Ui, suggest};

use crate::{
    code::DiagnosticCode,
    document::Node,
    folder::{Folder, ListedFile},
    paths,
    problems::Problems,
    secrets,
};

const MAX_FILES: usize = 256;
const MAX_FILE_BYTES: u64 = 4 << 20;
const MAX_APP_BYTES: u64 = 16 << 20;

const MEDIA_TYPES: [(&str, &str); 17] = [
    ("html", "text/html; charset=utf-8"),
    ("css", "text/css; charset=utf-8"),
    ("js", "text/javascript; charset=utf-8"),
    ("mjs", "text/javascript; charset=utf-8"),
    ("json", "application/json; charset=utf-8"),
    ("svg", "image/svg+xml"),
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("avif", "image/avif"),
    ("ico", "image/x-icon"),
    ("woff", "font/woff"),
    ("woff2", "font/woff2"),
    ("ttf", "font/ttf"),
    ("otf", "font/otf"),
];

#[derive(Default)]
pub(crate) struct CollectedApp {
    pub app: Option<App>,
    /// The app's files, as the project names them.
    pub sources: Vec<String>,
    /// The assets, by hash.
    pub blobs: HashMap<String, Arc<[u8]>>,
}

struct AppFile {
    path: String,
    bytes: Vec<u8>,
}

/// Why an app cannot hold a file.
struct Refusal<'a> {
    /// The file itself, or a folder above it.
    path: &'a str,
    message: String,
}

/// `declaration` is a path in `boundary`, which the app may not leave.
pub(crate) fn collect(
    ui: &Ui,
    boundary: &Folder,
    declaration: &str,
    node: &Node<'_>,
    problems: &Problems,
) -> CollectedApp {
    let root_node = node.at("root");
    let folder = match open_root(ui, boundary, declaration) {
        Ok(folder) => folder,
        Err(message) => {
            root_node.error(DiagnosticCode::AppInvalidRoot, message);
            return CollectedApp::default();
        }
    };
    let listed = match folder.list(|_| false, MAX_FILES + 1) {
        Ok(listed) => listed,
        Err(message) => {
            root_node.error(DiagnosticCode::AppInvalidRoot, message);
            Vec::new()
        }
    };
    let kit = ui.kit.and_then(|_| Folder::builtin().child("app-kit"));
    let is_small_enough = check_size(&root_node, &listed);
    let allowed = allowed_files(&folder, &listed, kit.as_ref(), problems);

    let written_entry = ui.entry.as_deref().unwrap_or("index.html");
    let entry = paths::normalize(written_entry).unwrap_or_default();
    let mut files = Vec::new();
    if is_small_enough {
        files = read_files(&folder, &allowed, problems);
        check_entry(&node.at("entry"), written_entry, &folder, &listed);
    }
    let sources = files
        .iter()
        .map(|file| folder.label_of(&file.path))
        .collect();
    if let Some(kit) = &kit {
        files.extend(kit_files(kit));
    }
    files.sort_by(|left, right| left.path.cmp(&right.path));

    let mut assets = Vec::new();
    let mut blobs: HashMap<String, Arc<[u8]>> = HashMap::new();
    for AppFile { path, bytes } in files {
        let hash = json::sha256(&bytes);
        assets.push(Asset {
            hash: hash.clone(),
            bytes: bytes.len(),
            media_type: media_type(&path).unwrap_or_default().to_owned(),
            path,
        });
        blobs.insert(hash, bytes.into());
    }
    CollectedApp {
        app: Some(App { entry, assets }),
        sources,
        blobs,
    }
}

/// The error is a sentence.
fn open_root(ui: &Ui, boundary: &Folder, declaration: &str) -> Result<Folder, String> {
    let Some(root) = paths::join(paths::parent(declaration), &ui.root) else {
        return Err("An app's folder must be inside the source root or its pack.".into());
    };
    match boundary.child(&root) {
        Some(folder) if !boundary.passes_through_link(&root) => Ok(folder),
        _ => Err(format!(
            "`{}` does not exist, is no folder, or is a symlink.",
            boundary.label_of(&root)
        )),
    }
}

/// Whether the app is within its limits. If not, that is reported.
fn check_size(root_node: &Node<'_>, listed: &[ListedFile]) -> bool {
    if listed.len() > MAX_FILES {
        root_node
            .error(
                DiagnosticCode::AppInvalidRoot,
                "The app has more than 256 files.",
            )
            .help("Point `root` at a bundler's output, not at its source.");
        return false;
    }
    let total: u64 = listed.iter().map(|file| file.bytes).sum();
    if total > MAX_APP_BYTES {
        let message = format!("The app has {total} bytes; the limit is 16 MiB.");
        root_node.error(DiagnosticCode::AppInvalidRoot, message);
        return false;
    }
    true
}

fn check_entry(entry_node: &Node<'_>, written: &str, folder: &Folder, listed: &[ListedFile]) {
    let entry = paths::normalize(written).unwrap_or_default();
    let pages: Vec<&str> = listed
        .iter()
        .map(|file| file.path.as_str())
        .filter(|path| media_type(path).is_some_and(|kind| kind.starts_with("text/html")))
        .collect();
    if pages.contains(&entry.as_str()) {
        return;
    }
    let message = format!(
        "The app's entry `{written}` is not an HTML file in `{}`.",
        folder.label_of("")
    );
    entry_node
        .error(DiagnosticCode::AppInvalidEntry, message)
        .maybe_help(suggest(written, pages));
}

/// The paths of the files that an app may hold. The rest are reported, and a folder only once.
fn allowed_files<'a>(
    folder: &Folder,
    listed: &'a [ListedFile],
    kit: Option<&Folder>,
    problems: &Problems,
) -> Vec<&'a str> {
    let mut allowed = Vec::new();
    let mut reported = Vec::new();
    for file in listed {
        let Some(refusal) = refuse_name(&file.path, kit).or_else(|| refuse_file(file)) else {
            allowed.push(file.path.as_str());
            continue;
        };
        if !reported.contains(&refusal.path) {
            reported.push(refusal.path);
            let label = folder.label_of(refusal.path);
            problems
                .in_file(DiagnosticCode::AppInvalidAsset, &label, refusal.message)
                .help("Move it out of the app's folder.");
        }
    }
    allowed
}

fn read_files(folder: &Folder, allowed: &[&str], problems: &Problems) -> Vec<AppFile> {
    let mut files = Vec::new();
    for &path in allowed {
        let label = folder.label_of(path);
        let bytes = match folder.read(path) {
            Ok(bytes) => bytes,
            Err(message) => {
                problems.in_file(DiagnosticCode::AppInvalidAsset, &label, message);
                continue;
            }
        };
        if let Some((_, secret)) = secrets::secret_in(&bytes) {
            let message =
                format!("The file holds {secret}, which an app would give to any visitor.");
            problems.in_file(DiagnosticCode::AppInvalidAsset, &label, message);
        }
        files.push(AppFile {
            path: path.to_owned(),
            bytes,
        });
    }
    files
}

fn kit_files(kit: &Folder) -> Vec<AppFile> {
    let mut files = Vec::new();
    for (path, bytes) in kit.files().or_log("read the app kit").unwrap_or_default() {
        if media_type(&path).is_some() {
            let path = format!("kit/{path}");
            files.push(AppFile { path, bytes });
        }
    }
    files
}

fn media_type(path: &str) -> Option<&'static str> {
    let (_, extension) = path.rsplit_once('.')?;
    MEDIA_TYPES
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(extension))
        .map(|(_, kind)| *kind)
}

/// Looks at the name of each folder above the file, and then at its own.
fn refuse_name<'a>(file_path: &'a str, kit: Option<&Folder>) -> Option<Refusal<'a>> {
    let folder_ends = file_path.match_indices('/').map(|(offset, _)| offset);
    for end in folder_ends.chain([file_path.len()]) {
        let path = &file_path[..end];
        let is_at_top = !path.contains('/');
        let message = match paths::file_name(path).to_lowercase().as_str() {
            name if name.starts_with('.') => "An app cannot hold hidden files or folders.",
            "node_modules" | "bower_components" | "jspm_packages" => {
                "An app cannot hold a dependency folder."
            }
            "_firedrill" => "The name `_firedrill` is reserved.",
            "kit" if kit.is_some() && is_at_top => {
                "The name `kit` is reserved while `ui.kit` is set."
            }
            _ => continue,
        };
        return Some(Refusal {
            path,
            message: message.into(),
        });
    }
    None
}

fn refuse_file(file: &ListedFile) -> Option<Refusal<'_>> {
    let path = file.path.as_str();
    let message = if file.is_link {
        "An app cannot hold a symlink.".into()
    } else if secrets::is_credential_like(path) {
        "The path is credential-like, and an app gives its files to any visitor.".into()
    } else if media_type(path).is_none() {
        let extensions = MEDIA_TYPES.map(|(extension, _)| extension).join(", ");
        format!("This type of file is not supported. An app may hold {extensions}.")
    } else if file.bytes > MAX_FILE_BYTES {
        format!("The file has {} bytes; the limit is 4 MiB.", file.bytes)
    } else {
        return None;
    };
    Some(Refusal { path, message })
}
