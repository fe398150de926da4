//! What a run notes about itself, so that two can be told apart.

use std::{collections::BTreeMap, path::Path, process::Stdio, time::Duration};

use firedrill_model::{Error, Logged, Result, redact, shorten};
use serde::{Deserialize, Serialize};
use tokio::{process::Command, time::timeout};
use ts_rs::TS;

const MAX_LABELS: usize = 50;
const MAX_KEY_CHARACTERS: usize = 100;
const MAX_VALUE_CHARACTERS: usize = 2000;
const GIT_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct RunLabels {
    pub labels: BTreeMap<String, String>,
    pub git_commit: Option<String>,
    /// A tracked file in the project's folder differed from that commit.
    pub git_dirty: bool,
    /// The id of the run whose recording answered the model's calls.
    pub replay_of: Option<String>,
}

impl RunLabels {
    pub(crate) fn of(given: &BTreeMap<String, String>) -> Result<Self> {
        if given.len() > MAX_LABELS {
            return Err(Error::invalid(format!(
                "A run has at most {MAX_LABELS} labels."
            )));
        }
        let mut labels = BTreeMap::new();
        for (key, value) in given {
            if !(1..=MAX_KEY_CHARACTERS).contains(&key.chars().count())
                || value.chars().count() > MAX_VALUE_CHARACTERS
            {
                return Err(Error::invalid(format!(
                    "The label `{}` needs a key of 1 to {MAX_KEY_CHARACTERS} characters, and a \
                     value of at most {MAX_VALUE_CHARACTERS}.",
                    shorten(key, 40)
                )));
            }
            labels.insert(key.clone(), redact(value).into_owned());
        }
        Ok(Self {
            labels,
            ..Self::default()
        })
    }

    /// A project need not be in git, nor git on this machine.
    pub async fn note_commit(&mut self, root: &Path) {
        if !root.ancestors().any(|folder| folder.join(".git").exists()) {
            return;
        }
        let mut git = Command::new("git");
        git.args([
            "--no-optional-locks",
            "status",
            "--porcelain=v2",
            "--branch",
        ])
        .args(["--no-ahead-behind", "--untracked-files=no", "."])
        .current_dir(root)
        .stdin(Stdio::null())
        .kill_on_drop(true);
        let ran = timeout(GIT_TIMEOUT, git.output())
            .await
            .or_log("wait for git");
        let Some(output) = ran.and_then(|output| output.or_log("run git")) else {
            return;
        };
        for line in String::from_utf8_lossy(&output.stdout).lines() {
            match line.strip_prefix("# branch.oid ") {
                Some("(initial)") => return,
                Some(commit) => self.git_commit = Some(commit.into()),
                None => self.git_dirty |= !line.starts_with('#'),
            }
        }
    }
}
