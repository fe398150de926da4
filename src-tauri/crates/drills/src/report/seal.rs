//! `manifest.json` lists every file in a report with its hash. It shows change, not who made the report.

use std::{collections::BTreeMap, fs, path::Path};

use firedrill_model::{At, Code, Error, Result, json};
use serde::{Deserialize, Serialize};

const MANIFEST: &str = "manifest.json";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Manifest {
    schema_version: u32,
    files: BTreeMap<String, String>,
}

fn survey(folder: &Path) -> Result<Manifest> {
    let mut files = BTreeMap::new();
    for entry in walkdir::WalkDir::new(folder).min_depth(1) {
        let entry = entry.at("read", folder)?;
        let name = entry
            .path()
            .strip_prefix(folder)
            .unwrap_or(entry.path())
            .to_string_lossy()
            .replace('\\', "/");
        // Finder leaves .DS_Store in any folder that someone looks at.
        if !entry.file_type().is_dir() && name != MANIFEST && entry.file_name() != ".DS_Store" {
            let hash = if entry.file_type().is_file() {
                json::sha256(fs::read(entry.path()).at("read", entry.path())?)
            } else {
                "not a file".into()
            };
            files.insert(name, hash);
        }
    }
    Ok(Manifest {
        schema_version: 1,
        files,
    })
}

pub(super) fn seal(folder: &Path) -> Result<()> {
    fs::write(folder.join(MANIFEST), json::pretty(&survey(folder)?))
        .at("write", &folder.join(MANIFEST))
}

/// Checks a run's or an attempt's folder, and gives the number of its files.
pub fn verify(folder: &Path) -> Result<usize> {
    if folder.join(super::LOCK_FILE).exists() {
        let message = format!(
            "The run in {} was cut short or still goes on, so it has no seal.",
            folder.display()
        );
        return Err(Error::new(Code::ReportUnfinished, message));
    }
    let text = fs::read(folder.join(MANIFEST)).at("read", &folder.join(MANIFEST))?;
    let found = survey(folder)?;
    if text == json::pretty(&found).as_bytes() {
        return Ok(found.files.len());
    }
    let listed = serde_json::from_slice::<Manifest>(&text)
        .map_or(found.files.clone(), |manifest| manifest.files);
    let gone = listed
        .keys()
        .filter(|name| !found.files.contains_key(*name))
        .map(|name| format!("{name} is missing"));
    let different = found
        .files
        .iter()
        .filter_map(|(name, hash)| match listed.get(name) {
            None => Some(format!("{name} was added")),
            Some(listed) => (listed != hash).then(|| format!("{name} has changed")),
        });
    let problems: Vec<String> = gone.chain(different).take(20).collect();
    let problems = if problems.is_empty() {
        format!("{MANIFEST} has changed")
    } else {
        problems.join("; ")
    };
    Err(Error::new(
        Code::ReportChanged,
        format!(
            "The report in {} is not as it was written: {problems}.",
            folder.display()
        ),
    ))
}
