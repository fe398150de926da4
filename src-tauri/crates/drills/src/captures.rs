//! Files that an agent adds to its attempt's report. They are copied verbatim; only logs are redacted.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Mutex,
};

use firedrill_model::{At, Error, Result, lock, redact};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Capture, CaptureKind, CaptureOptions, CapturePolicy, Verdict};

const MAX_FILES: usize = 32;
const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_TOTAL_BYTES: u64 = 128 << 20;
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
        match kind {
            CaptureKind::Log => self.options.logs,
            CaptureKind::Screenshot => self.options.screenshots,
            CaptureKind::Video => self.options.video,
            CaptureKind::File => self.options.files,
            CaptureKind::Attachment => Some(CapturePolicy::Always),
        }
        .unwrap_or_default()
    }

    /// Whether the policy kept it. It blocks.
    pub fn add(&self, request: CaptureRequest) -> Result<bool> {
        if self.policy(request.kind) == CapturePolicy::Off {
            return Ok(false);
        }
        let mut kept = lock(&self.kept);
        let kept = kept
            .as_mut()
            .ok_or_else(|| Error::conflict("The attempt has ended."))?;
        let folder = self.folder.join("captures");
        fs::create_dir_all(&folder).at("create", &folder)?;
        match (request.kind, &request.text, &request.path) {
            (CaptureKind::Log, Some(text), _) => self.log(kept, text),
            (CaptureKind::Log, ..) => Err(Error::invalid("A log needs `text`.")),
            (_, _, Some(path)) => self.copy(kept, path, &request),
            _ => Err(Error::invalid("This capture needs a `path`.")),
        }
        .map(|()| true)
    }

    fn log(&self, kept: &mut Vec<Capture>, text: &str) -> Result<()> {
        let line = format!("{}\n", redact(text));
        let at = kept
            .iter()
            .position(|capture| capture.kind == CaptureKind::Log);
        let bytes = line.len() as u64;
        check_limits(
            kept,
            at.is_none(),
            at.map_or(0, |at| kept[at].bytes) + bytes,
            bytes,
        )?;
        let path = self.folder.join(LOG_PATH);
        fs::File::options()
            .create(true)
            .append(true)
            .open(&path)
            .and_then(|mut file| std::io::Write::write_all(&mut file, line.as_bytes()))
            .at("write", &path)?;
        match at {
            Some(at) => kept[at].bytes += bytes,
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

    fn copy(&self, kept: &mut Vec<Capture>, given: &Path, request: &CaptureRequest) -> Result<()> {
        let source = self.root.join(given).canonicalize().at("read", given)?;
        if !source.starts_with(self.root.canonicalize().at("read", &self.root)?)
            || !source.is_file()
        {
            return Err(Error::invalid(format!(
                "{} is not a file inside the project.",
                given.display()
            )));
        }
        let bytes = source.metadata().at("read", given)?.len();
        check_limits(kept, true, bytes, bytes)?;
        let file_name = given.file_name().unwrap_or_default().to_string_lossy();
        let safe: String = file_name
            .chars()
            .take(100)
            .map(|c| {
                if c.is_ascii_alphanumeric() || ".-_".contains(c) {
                    c
                } else {
                    '_'
                }
            })
            .collect();
        let path = format!("captures/{}-{safe}", kept.len() + 1);
        fs::copy(&source, self.folder.join(&path)).at("copy", given)?;
        let usual_type = match safe
            .rsplit('.')
            .next()
            .unwrap_or_default()
            .to_lowercase()
            .as_str()
        {
            "png" => "image/png",
            "jpg" | "jpeg" => "image/jpeg",
            "webp" => "image/webp",
            "webm" => "video/webm",
            "mp4" => "video/mp4",
            "json" => "application/json",
            "txt" | "log" | "md" | "csv" => "text/plain",
            _ => "application/octet-stream",
        };
        let media_type = request.media_type.clone().unwrap_or(usual_type.into());
        kept.push(Capture {
            kind: request.kind,
            name: redact(request.name.as_deref().unwrap_or(&file_name)).into(),
            path,
            media_type,
            bytes,
        });
        Ok(())
    }

    /// Removes what only a failure would have kept, and gives the rest.
    pub(crate) fn finish(&self, verdict: Verdict) -> Result<Vec<Capture>> {
        let is_kept = |capture: &Capture| {
            verdict != Verdict::Passed || self.policy(capture.kind) == CapturePolicy::Always
        };
        let (kept, dropped): (Vec<_>, Vec<_>) = lock(&self.kept)
            .take()
            .unwrap_or_default()
            .into_iter()
            .partition(is_kept);
        dropped
            .iter()
            .map(|capture| self.folder.join(&capture.path))
            .try_for_each(|path| fs::remove_file(&path).at("remove", &path))?;
        Ok(kept)
    }
}

fn check_limits(kept: &[Capture], is_new: bool, file_bytes: u64, added_bytes: u64) -> Result<()> {
    let broken = match () {
        _ if is_new && kept.len() >= MAX_FILES => "at most 32 files",
        _ if file_bytes > MAX_FILE_BYTES => "no file over 64 MiB",
        _ if kept.iter().map(|capture| capture.bytes).sum::<u64>() + added_bytes
            > MAX_TOTAL_BYTES =>
        {
            "at most 128 MiB in all"
        }
        _ => return Ok(()),
    };
    Err(Error::invalid(format!("An attempt keeps {broken}.")))
}
