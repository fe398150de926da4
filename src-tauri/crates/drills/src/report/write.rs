//! Writes the reports of attempts and runs, as JSON, HTML and JUnit XML.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use firedrill_model::{At, Logged, Result, json, source::Layer};
use firedrill_world::Entry;
use regex::Regex;
use serde::Serialize;

use super::{
    files::{ATTEMPT_FILE, AttemptReport, LAYERS_FILE, LOCK_FILE, RUN_FILE},
    junit,
    model_file::{self, MODEL_FILE},
    seal::seal,
};
use crate::results::{ATTEMPT_PAGE, Capture, REPORT_FORMAT, RESULT_VERSION, RUN_PAGE, RunResult};

const PAGE_HTML: &str = include_str!("../../assets/report.html");
const PAGE_CSS: &str = include_str!("../../assets/report.css");
const PAGE_MODULES: [&str; 7] = [
    include_str!("../../assets/report-elements.js"),
    include_str!("../../assets/report-rows.js"),
    include_str!("../../assets/report-story.js"),
    include_str!("../../assets/report-attempt.js"),
    include_str!("../../assets/report-explore.js"),
    include_str!("../../assets/report-run.js"),
    include_str!("../../assets/report.js"),
];

/// The page has one script, in which the modules need not import each other.
static PAGE_JS: LazyLock<String> = LazyLock::new(|| {
    let import = Regex::new("(?ms)^import .*?;$").expect("the pattern is valid");
    import.replace_all(&PAGE_MODULES.concat(), "").into_owned()
});

/// A run that has begun to write its folder.
pub(crate) struct UnderWay {
    folder: PathBuf,
    lock_file: fs::File,
}

impl UnderWay {
    pub fn begin(folder: &Path) -> Result<Self> {
        let path = folder.join(LOCK_FILE);
        let lock_file = fs::File::create(&path).at("lock", &path)?;
        lock_file.lock().at("lock", &path)?;
        Ok(Self {
            folder: folder.into(),
            lock_file,
        })
    }

    /// For a run whose error is all that there is to report.
    pub fn abandon(self) {
        drop(self.lock_file);
        fs::remove_dir_all(&self.folder).or_log("remove an empty run's folder");
    }

    pub fn finish(self, run: RunResult) -> Result<RunResult> {
        let run = write_summary(run, &self.folder)?;
        drop(self.lock_file);
        let path = self.folder.join(LOCK_FILE);
        fs::remove_file(&path).at("remove", &path)?;
        seal(&self.folder)?;
        Ok(run)
    }
}

/// What an attempt's page shows. It holds the captures too, so that it works alone.
#[derive(Serialize)]
struct AttemptPage<'a> {
    #[serde(flatten)]
    report: &'a AttemptReport,
    /// Each capture as a `data:` URL, by its path.
    files: BTreeMap<&'a str, String>,
}

pub(crate) fn write_attempt(mut report: AttemptReport, folder: &Path) -> Result<()> {
    report.attempt.set_folder(Path::new(""));
    report.attempt.report_directory = ".".into();

    if report.recording.is_some() {
        write_whole(folder, MODEL_FILE, &model_file::text_of(&report))?;
    }
    drop_raw_answers(&mut report.entries);

    let mut files = BTreeMap::new();
    for capture in &report.attempt.result.captures {
        files.insert(capture.path.as_str(), data_url(capture, folder)?);
    }
    let page = AttemptPage {
        report: &report,
        files,
    };

    write_whole(folder, ATTEMPT_FILE, &json::pretty(&report))?;
    write_whole(folder, ATTEMPT_PAGE, &render_page(&page))?;
    write_whole(folder, "junit.xml", &junit::of_attempt(&report))?;
    seal(folder)
}

/// A stream is many times as long as what it says, and only a replay needs it.
fn drop_raw_answers(entries: &mut [Entry]) {
    for entry in entries {
        if let Some(detail) = &mut entry.detail
            && let Some(call) = &mut detail.model
            && let Some(response) = &mut call.response
        {
            response.body.clear();
        }
    }
}

pub(crate) fn write_layers(layers: &[Layer], drill_folder: &Path) -> Result<()> {
    fs::create_dir_all(drill_folder).at("create", drill_folder)?;
    write_whole(drill_folder, LAYERS_FILE, &json::text(&layers))
}

fn data_url(capture: &Capture, folder: &Path) -> Result<String> {
    let path = folder.join(&capture.path);
    let bytes = fs::read(&path).at("read", &path)?;
    let media_type = capture
        .media_type
        .split([';', ','])
        .next()
        .unwrap_or_default();
    Ok(format!(
        "data:{media_type};base64,{}",
        BASE64_STANDARD.encode(bytes)
    ))
}

/// Stores the run with relative paths, and gives it back with paths in `folder`.
pub(crate) fn write_summary(mut run: RunResult, folder: &Path) -> Result<RunResult> {
    run.set_folder(Path::new(""));
    run.report_directory = ".".into();
    run.schema_version = REPORT_FORMAT;

    let page = serde_json::json!({"kind": "run", "run": run});
    write_whole(folder, "junit.xml", &junit::of_run(&run))?;
    write_whole(folder, RUN_PAGE, &render_page(&page))?;
    write_whole(folder, RUN_FILE, &json::pretty(&run))?;

    run.set_folder(folder);
    run.schema_version = RESULT_VERSION;
    Ok(run)
}

/// The file appears whole or not at all, whenever the runner is killed.
fn write_whole(folder: &Path, name: &str, text: &str) -> Result<()> {
    let path = folder.join(name);
    let partial = folder.join(format!("{name}.partial"));
    fs::write(&partial, text).at("write", &path)?;
    fs::rename(&partial, &path).at("write", &path)
}

/// The data goes in last and without a `<`, so nothing that an agent wrote is ever read as a marker
/// or a tag.
fn render_page(data: &impl Serialize) -> String {
    static HALVES: LazyLock<[String; 2]> = LazyLock::new(|| {
        let (before, after) = PAGE_HTML.split_once("\"REPORT_DATA\"").unwrap_or_default();
        [before, after].map(with_assets)
    });
    let data = json::text(data).replace('<', "\\u003c");
    [HALVES[0].as_str(), &data, &HALVES[1]].concat()
}

fn with_assets(html: &str) -> String {
    html.replace("/*REPORT_CSS*/", PAGE_CSS)
        .replace("/*REPORT_JS*/", &PAGE_JS)
}
