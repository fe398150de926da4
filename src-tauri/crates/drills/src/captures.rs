//! Files that an agent adds to its attempt's report. Logs are redacted; the rest is only copied.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    sync::Mutex,
};

use firedrill_model::{At, Error, Result, lock, redact};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    options::{CaptureOptions, CapturePolicy},
    results::{Capture, CaptureKind, Verdict},
};

const MAX_FILES: usize = 32;
const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_TOTAL_BYTES: u64 = 128 << 20;
const MAX_NAME_CHARACTERS: usize = 100;
const LOG_PATH: &str = "captures/agent.log";

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct CaptureRequest {
    pub kind: CaptureKind,
    /// For a log.
    pub text: Option<String>,
    /// For the other kinds: a file inside the project.
    pub path: Option<PathBuf>,
    pub media_type: Option<String>,
    pub name: Option<String>,
}

pub struct Captures {
    root: PathBuf,
    folder: PathBuf,
    pub(crate) options: CaptureOptions,
    /// `None` once the attempt has ended.
    kept: Mutex<Option<Vec<Capture>>>,
}

impl Captures {
    pub(crate) fn new(root: &Path, folder: &Path, options: CaptureOptions) -> Self {
        Self {
            root: root.into(),
            folder: folder.into(),
            options,
            kept: Mutex::new(Some(Vec::new())),
        }
    }

    fn policy(&self, kind: CaptureKind) -> CapturePolicy {
        let policy = match kind {
            CaptureKind::Log => self.options.logs,
            CaptureKind::Screenshot => self.options.screenshots,
            CaptureKind::Video => self.options.video,
            CaptureKind::File => self.options.files,
            CaptureKind::Attachment => Some(CapturePolicy::Always),
        };
        policy.unwrap_or_default()
    }

    /// Whether the policy kept it. It blocks.
    pub fn add(&self, request: CaptureRequest) -> Result<bool> {
        if self.policy(request.kind) == CapturePolicy::Off {
            return Ok(false);
        }
        let mut kept = lock(&self.kept);
        let Some(kept) = kept.as_mut() else {
            return Err(Error::conflict("The attempt has ended."));
        };
        let folder = self.folder.join("captures");
        fs::create_dir_all(&folder).at("create", &folder)?;
        if request.kind == CaptureKind::Log {
            self.append_to_log(kept, &request)?;
        } else {
            self.copy_file(kept, &request)?;
        }
        Ok(true)
    }

    fn append_to_log(&self, kept: &mut Vec<Capture>, request: &CaptureRequest) -> Result<()> {
        let Some(text) = &request.text else {
            return Err(Error::invalid("A log needs `text`."));
        };
        let line = format!("{}\n", redact(text));
        let bytes = line.len() as u64;
        let log_index = kept
            .iter()
            .position(|capture| capture.kind == CaptureKind::Log);
        check_limits(kept, log_index.map(|index| &kept[index]), bytes)?;

        let path = self.folder.join(LOG_PATH);
        let opened = fs::File::options().create(true).append(true).open(&path);
        let mut file = opened.at("write", &path)?;
        file.write_all(line.as_bytes()).at("write", &path)?;

        match log_index {
            Some(index) => kept[index].bytes += bytes,
            None => kept.push(Capture {
                kind: CaptureKind::Log,
                name: "agent.log".into(),
                path: LOG_PATH.into(),
                media_type: "text/plain".into(),
                bytes,
            }),
        }
        Ok(())
    }

    fn copy_file(&self, kept: &mut Vec<Capture>, request: &CaptureRequest) -> Result<()> {
        let Some(given) = &request.path else {
            return Err(Error::invalid("This capture needs a `path`."));
        };
        let source = self.file_in_project(given)?;
        let bytes = source.metadata().at("read", given)?.len();
        check_limits(kept, None, bytes)?;

        let file_name = given.file_name().unwrap_or_default().to_string_lossy();
        let safe_name = safe_file_name(&file_name);
        let path = format!("captures/{}-{safe_name}", kept.len() + 1);
        fs::copy(&source, self.folder.join(&path)).at("copy", given)?;

        let name = request.name.as_deref().unwrap_or(&file_name);
        let media_type = request
            .media_type
            .as_deref()
            .unwrap_or(media_type_of(&safe_name));
        kept.push(Capture {
            kind: request.kind,
            name: redact(name).into(),
            path,
            media_type: media_type.into(),
            bytes,
        });
        Ok(())
    }

    fn file_in_project(&self, given: &Path) -> Result<PathBuf> {
        let source = self.root.join(given).canonicalize().at("read", given)?;
        let root = self.root.canonicalize().at("read", &self.root)?;
        if !source.starts_with(root) || !source.is_file() {
            let message = format!("{} is not a file inside the project.", given.display());
            return Err(Error::invalid(message));
        }
        Ok(source)
    }

    /// Removes what only a failure would have kept, and gives the rest.
    pub(crate) fn finish(&self, verdict: Verdict) -> Result<Vec<Capture>> {
        let captures = lock(&self.kept).take().unwrap_or_default();
        let mut kept = Vec::new();
        for capture in captures {
            if verdict != Verdict::Passed || self.policy(capture.kind) == CapturePolicy::Always {
                kept.push(capture);
            } else {
                let path = self.folder.join(&capture.path);
                fs::remove_file(&path).at("remove", &path)?;
            }
        }
        Ok(kept)
    }
}

/// The bytes are added to `existing`, or else make a new file.
fn check_limits(kept: &[Capture], existing: Option<&Capture>, added_bytes: u64) -> Result<()> {
    let file_bytes = existing.map_or(0, |capture| capture.bytes) + added_bytes;
    let total_bytes = kept.iter().map(|capture| capture.bytes).sum::<u64>() + added_bytes;
    if existing.is_none() && kept.len() >= MAX_FILES {
        return Err(Error::invalid("An attempt keeps at most 32 files."));
    }
    if file_bytes > MAX_FILE_BYTES {
        return Err(Error::invalid("An attempt keeps no file over 64 MiB."));
    }
    if total_bytes > MAX_TOTAL_BYTES {
        return Err(Error::invalid("An attempt keeps at most 128 MiB in all."));
    }
    Ok(())
}

fn safe_file_name(name: &str) -> String {
    let mut safe = String::new();
    for character in name.chars().take(MAX_NAME_CHARACTERS) {
        let is_safe = character.is_ascii_alphanumeric() || ".-_".contains(character);
        safe.push(if is_safe { character } else { '_' });
    }
    safe
}

fn media_type_of(file_name: &str) -> &'static str {
    let extension = file_name.rsplit('.').next().unwrap_or_default();
    match extension.to_lowercase().as_str() {
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "webp" => "image/webp",
        "webm" => "video/webm",
        "mp4" => "video/mp4",
        "json" => "application/json",
        "txt" | "log" | "md" | "csv" => "text/plain",
        _ => "application/octet-stream",
    }
}
