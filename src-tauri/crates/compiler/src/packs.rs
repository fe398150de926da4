use std::path::Path;

use firedrill_model::{source::PackInfo, suggest};
use serde_json::Value;

use crate::folder::{self, Folder};

/// A Tool with a `package.json`, selected in `toolPackages`.
pub struct Pack {
    pub folder: Folder,
    pub info: PackInfo,
    pub version: Option<String>,
    pub description: String,
}

impl Pack {
    /// The error is a problem and, perhaps, its fix.
    pub fn resolve(root: &Path, entry: &str) -> Result<Self, (String, Option<String>)> {
        let folder = locate(root, entry)?;
        let invalid = |why: String| (format!("{}: {why}", folder.label_of("package.json")), None);
        let text = folder.read_text("package.json").map_err(invalid)?;
        let package: Value =
            serde_json::from_str(&text).map_err(|error| invalid(format!("{error}.")))?;
        let field = package.get("firedrill").ok_or_else(|| {
            invalid("There is no `firedrill` field, so this is no Tool pack.".into())
        })?;
        let mut info: PackInfo = serde_json::from_value(field.clone())
            .map_err(|error| invalid(format!("In `firedrill`, {error}.")))?;
        if info.layer != "tool-pack" {
            return Err(invalid("`firedrill.layer` must be `tool-pack`.".into()));
        }
        for path in [&mut info.tool].into_iter().chain(&mut info.starter) {
            *path = folder::join("", path)
                .ok_or_else(|| invalid(format!("`{path}` leaves the pack's folder.")))?;
        }
        let text_of = |name: &str| package[name].as_str().map(String::from);
        Ok(Self {
            info,
            version: text_of("version"),
            description: text_of("description").unwrap_or_default(),
            folder,
        })
    }

    /// Whether `text` is anywhere in the pack's starter data.
    pub fn starter_mentions(&self, text: &str) -> bool {
        self.info.starter.iter().any(|path| {
            self.folder
                .read_text(path)
                .is_ok_and(|starter| starter.contains(text))
        })
    }

    /// The id in the pack's declaration, if that can be read.
    pub fn tool_id(&self) -> Option<String> {
        let declaration = crate::read_yaml(&self.folder.read_text(&self.info.tool).ok()?).ok()?;
        declaration["manifest"]["id"].as_str().map(String::from)
    }
}

fn locate(root: &Path, entry: &str) -> Result<Folder, (String, Option<String>)> {
    if let Some(name) = entry.strip_prefix("builtin:") {
        let known = builtin_packs();
        let folder = Folder::builtin()
            .child(name)
            .filter(|_| known.iter().any(|known| known == entry));
        return folder.ok_or_else(|| {
            (
                format!("There is no built-in pack `{name}`."),
                suggest(entry, known),
            )
        });
    }
    if entry.starts_with('.') || Path::new(entry).is_absolute() {
        let path = root.join(entry);
        let label = entry.trim_start_matches("./").trim_end_matches('/');
        let label = if label == "." { "" } else { label };
        return path
            .is_dir()
            .then(|| Folder::on_disk(&path, label))
            .ok_or_else(|| (format!("There is no folder `{entry}`."), None));
    }
    let is_name = !entry.is_empty() && folder::join("", entry).is_some_and(|plain| plain == entry);
    let installed = root
        .ancestors()
        .map(|folder| folder.join("node_modules").join(entry))
        .find(|path| is_name && path.is_dir());
    installed
        .map(|path| Folder::on_disk(&path, format!("npm/{entry}")))
        .ok_or_else(|| {
            let fix = match format!("builtin:{entry}") {
                builtin if builtin_packs().contains(&builtin) => {
                    format!("Did you mean `{builtin}`?")
                }
                _ if is_name && root.join(entry).is_dir() => format!("Did you mean `./{entry}`?"),
                _ => format!("Install it: npm install {entry}"),
            };
            (
                format!("The package `{entry}` is not in node_modules."),
                Some(fix),
            )
        })
}

/// As `toolPackages` names them.
pub fn builtin_packs() -> Vec<String> {
    let packs = Folder::builtin();
    let names = packs
        .children()
        .into_iter()
        .filter(|name| packs.has_file(&format!("{name}/package.json")));
    names.map(|name| format!("builtin:{name}")).collect()
}

pub fn templates() -> Vec<(String, Folder)> {
    let Some(templates) = Folder::builtin().child("templates") else {
        return Vec::new();
    };
    templates
        .children()
        .into_iter()
        .filter_map(|name| templates.child(&name).map(|folder| (name, folder)))
        .collect()
}
