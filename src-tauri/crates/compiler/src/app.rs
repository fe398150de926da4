//! Copies a Tool's app into the build, byte for byte.

use std::{collections::HashMap, sync::Arc};

use firedrill_model::{App, Asset, json, source::Ui, suggest};

use crate::{
    document::Place,
    folder::{self, Folder, Listed},
    problems::Problems,
    secrets,
};

const MAX_FILES: usize = 256;
const MAX_FILE_BYTES: u64 = 4 << 20;
const MAX_APP_BYTES: u64 = 16 << 20;
const CODE: &str = "app.INVALID_ASSET";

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
pub(crate) struct Collected {
    pub app: Option<App>,
    pub sources: Vec<String>,
    pub blobs: HashMap<String, Arc<[u8]>>,
}

/// `declaration` is a path in `boundary`, which the app may not leave.
pub(crate) fn collect(
    ui: &Ui,
    boundary: &Folder,
    declaration: &str,
    place: &Place<'_>,
    problems: &Problems,
) -> Collected {
    let mut collected = Collected::default();
    let refuse = |message: &str| place.at("root").error("app.INVALID_ROOT", message);
    let Some(root) = folder::join(folder::parent(declaration), &ui.root) else {
        refuse("An app's folder must be inside the source root or its pack.");
        return collected;
    };
    let Some(folder) = boundary
        .child(&root)
        .filter(|_| !boundary.passes_through_link(&root))
    else {
        refuse(&format!(
            "`{}` does not exist, is no folder, or is a symlink.",
            boundary.label_of(&root)
        ));
        return collected;
    };
    let files = folder
        .list(|_| false, MAX_FILES + 1)
        .map_err(|why| refuse(&why))
        .unwrap_or_default();
    let kit = Folder::builtin()
        .child("app-kit")
        .filter(|_| ui.kit.is_some());
    let kit_files = kit
        .iter()
        .flat_map(|kit| kit.files().unwrap_or_default())
        .filter(|(path, _)| media_type(path).is_some());
    let mut contents: Vec<(String, Vec<u8>)> = kit_files
        .map(|(path, bytes)| (format!("kit/{path}"), bytes))
        .collect();
    let total = files.iter().map(|file| file.bytes).sum::<u64>();
    let is_too_large = total > MAX_APP_BYTES || files.len() > MAX_FILES;
    if files.len() > MAX_FILES {
        refuse("The app has more than 256 files.")
            .help("Point `root` at a bundler's output, not at its source.");
    } else if total > MAX_APP_BYTES {
        refuse(&format!("The app has {total} bytes; the limit is 16 MiB."));
    }
    let mut refused_folders = Vec::new();
    for file in &files {
        let label = folder.label_of(&file.path);
        if let Some((culprit, why)) = refusal(file, kit.is_some()) {
            if !refused_folders.contains(&culprit) {
                problems
                    .in_file(CODE, &folder.label_of(culprit), why)
                    .help("Move it out of the app's folder.");
                refused_folders.push(culprit);
            }
        } else if !is_too_large
            && let Ok(bytes) = folder
                .read(&file.path)
                .map_err(|why| problems.in_file(CODE, &label, why))
        {
            if let Some((_, what)) = secrets::secret_in(&bytes) {
                problems.in_file(
                    CODE,
                    &label,
                    format!("The file holds {what}, which an app would give to any visitor."),
                );
            }
            contents.push((file.path.clone(), bytes));
            collected.sources.push(label);
        }
    }
    let written = ui.entry.as_deref().unwrap_or("index.html");
    let entry = folder::join("", written).unwrap_or_default();
    let is_page = |path: &&str| media_type(path).is_some_and(|kind| kind.starts_with("text/html"));
    let pages: Vec<&str> = files
        .iter()
        .map(|file| file.path.as_str())
        .filter(is_page)
        .collect();
    if !is_too_large && !pages.contains(&entry.as_str()) {
        let message = format!(
            "The app's entry `{written}` is not an HTML file in `{}`.",
            folder.label_of("")
        );
        place
            .at("entry")
            .error("app.INVALID_ENTRY", message)
            .maybe_help(suggest(written, pages));
    }
    contents.sort_by(|a, b| a.0.cmp(&b.0));
    let assets = contents.into_iter().map(|(path, bytes)| {
        let media_type = media_type(&path).unwrap_or_default().to_owned();
        let asset = Asset {
            hash: json::sha256(&bytes),
            bytes: bytes.len(),
            media_type,
            path,
        };
        collected.blobs.insert(asset.hash.clone(), bytes.into());
        asset
    });
    let assets = assets.collect();
    collected.app = Some(App { entry, assets });
    collected
}

fn media_type(path: &str) -> Option<&'static str> {
    let (_, extension) = path.rsplit_once('.')?;
    MEDIA_TYPES
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(extension))
        .map(|(_, kind)| *kind)
}

/// The file or folder at fault, and why.
fn refusal(file: &Listed, has_kit: bool) -> Option<(&str, String)> {
    let path = file.path.as_str();
    for end in path
        .match_indices('/')
        .map(|(at, _)| at)
        .chain([path.len()])
    {
        let why = match folder::file_name(&path[..end]).to_lowercase().as_str() {
            name if name.starts_with('.') => "An app cannot hold hidden files or folders.",
            "node_modules" | "bower_components" | "jspm_packages" => {
                "An app cannot hold a dependency folder."
            }
            "_firedrill" => "The name `_firedrill` is reserved.",
            "kit" if has_kit && end == 3 => "The name `kit` is reserved while `ui.kit` is set.",
            _ => continue,
        };
        return Some((&path[..end], why.into()));
    }
    let why = if file.is_link {
        "An app cannot hold a symlink.".into()
    } else if secrets::is_credential_like(path) {
        "The path is credential-like, and an app gives its files to any visitor.".into()
    } else if media_type(path).is_none() {
        format!(
            "This type of file is not supported. An app may hold {}.",
            MEDIA_TYPES.map(|(extension, _)| extension).join(", ")
        )
    } else if file.bytes > MAX_FILE_BYTES {
        format!("The file has {} bytes; the limit is 4 MiB.", file.bytes)
    } else {
        return None;
    };
    Some((path, why))
}
