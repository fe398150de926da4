//! A Tool's exact source as a folder for review. The same source always gives the same bytes.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use firedrill_compiler::{Folder, Pack, is_credential_like, secret_in};
use firedrill_model::{At, Error, Result, Tool, json};

use crate::workspace::Workspace;

/// The declaration, and every module and asset that it reaches.
pub fn source_closure(tool: &Tool) -> Vec<&String> {
    let mut files: Vec<&String> = tool
        .behavior
        .modules
        .keys()
        .chain(&tool.app_sources)
        .chain([&tool.declaration])
        .collect();
    files.sort();
    files.dedup();
    files
}

/// Gives the bundle's folder and its hash.
pub fn contribute(
    workspace: &Workspace,
    tool: &Tool,
    output: Option<&Path>,
) -> Result<(PathBuf, String)> {
    let mut files = read_sources(workspace, tool)?;
    let hashes: BTreeMap<&String, String> = files
        .iter()
        .map(|(path, bytes)| (path, json::sha256(bytes)))
        .collect();
    let summary = json::pretty(&serde_json::json!({
        "schemaVersion": 1, "toolId": tool.id(), "version": tool.manifest.version, "license": "Apache-2.0", "app": tool.app, "files": hashes,
    }));
    let hash = json::sha256(&summary);
    files.insert("contribution.json".into(), summary.into());
    files.insert(
        "LICENSE".into(),
        include_bytes!("../../../../../LICENSE").into(),
    );
    let folder = match output {
        Some(folder) if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) => {
            return Err(Error::conflict(format!(
                "{} is not empty. Nothing was changed.",
                folder.display()
            )));
        }
        Some(folder) => std::path::absolute(folder).at("create", folder)?,
        None => {
            let folder = workspace.folder("contributions")?.join(format!(
                "{}-{}",
                tool.id(),
                tool.manifest.version
            ));
            _ = fs::remove_dir_all(&folder);
            folder
        }
    };
    for (path, bytes) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(&folder))
            .and_then(|()| fs::write(&path, bytes))
            .at("write", &path)?;
    }
    Ok((folder, hash))
}

fn read_sources(workspace: &Workspace, tool: &Tool) -> Result<BTreeMap<String, Vec<u8>>> {
    let pack = Pack::resolve(&workspace.root, &tool.origin)
        .ok()
        .filter(|_| tool.origin != "project");
    let mut extras = vec![
        Path::new(&tool.declaration)
            .with_file_name("README.md")
            .to_string_lossy()
            .replace('\\', "/"),
    ];
    extras.extend(pack.iter().flat_map(|pack| {
        pack.info
            .starter
            .iter()
            .map(String::as_str)
            .chain(["package.json", "README.md"])
            .map(|path| pack.folder.label_of(path))
    }));
    let folder = pack.map_or_else(|| Folder::on_disk(&workspace.root, ""), |pack| pack.folder);
    let extras = extras.iter().filter(|label| {
        folder
            .path_of(label)
            .is_some_and(|path| folder.has_file(path))
    });
    let (mut files, mut leaks) = (BTreeMap::new(), Vec::new());
    for label in source_closure(tool).into_iter().chain(extras) {
        let path = folder.path_of(label).unwrap_or(label);
        let bytes = folder
            .read(path)
            .map_err(|why| Error::io(format!("{label}: {why}")))?;
        let line = |at: usize| bytes.iter().take(at).filter(|byte| **byte == b'\n').count() + 1;
        leaks.extend(
            secret_in(&bytes).map(|(at, what)| format!("{label}:{} holds {what}", line(at))),
        );
        leaks.extend(
            is_credential_like(path).then(|| format!("{label} has a credential-like name")),
        );
        files.insert(format!("source/{path}"), bytes);
    }
    if leaks.is_empty() {
        Ok(files)
    } else {
        Err(Error::new(
            firedrill_model::Code::ToolCredentialFound,
            format!("No bundle was written: {}.", leaks.join("; ")),
        ))
    }
}
