//! The flags that `run` and `explore` share.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use firedrill_control::{
    Error, Result,
    api::{RunOptions, RunSetup, Seed},
    transport,
};

use crate::launch::flags::CallbackFlags;

#[derive(clap::Args)]
pub struct RunFlags {
    /// Use this target in place of a drill's own
    #[arg(long, value_name = "ID")]
    target: Option<String>,
    /// Make this many attempts at once
    #[arg(long, value_name = "N")]
    concurrency: Option<u32>,
    /// The first trial's seed [default: the world's]
    #[arg(long)]
    seed: Option<Seed>,
    /// Use a stored build instead of the source
    #[arg(long, value_name = "HASH")]
    build_hash: Option<String>,
    /// Let the agent reach this host, and no other outside the world; may be repeated
    #[arg(long, value_name = "NAME")]
    allow_host: Option<Vec<String>>,
    /// Run the agent in a network namespace whose only way out is the proxy (Linux)
    #[arg(long)]
    isolate: bool,
    /// Journal each call to the model, with its prompt
    #[arg(long)]
    record_model: bool,
    /// Answer the model's calls from this run's recording, with no key
    #[arg(long, value_name = "RUN_DIR")]
    replay: Option<PathBuf>,
    /// Note this in the report, such as prompt=v2; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = read_label)]
    label: Vec<(String, String)>,
    /// Use the `setup` of `runDrills` in this JSON file
    #[arg(long, value_name = "FILE")]
    setup: Option<PathBuf>,
    /// Put the run's folder here [default: .firedrill/reports]
    #[arg(long, value_name = "DIR")]
    report_dir: Option<PathBuf>,
    #[command(flatten)]
    callbacks: CallbackFlags,
}

impl RunFlags {
    pub fn into_options(self, root: PathBuf) -> Result<RunOptions> {
        let mut callback_secret_variables = BTreeMap::new();
        for setting in &self.callbacks.callback_secret_env {
            callback_secret_variables.insert(setting.receiver_id.clone(), setting.value.clone());
        }

        Ok(RunOptions {
            root,
            target: self.target,
            concurrency: self.concurrency,
            seed: self.seed,
            build_hash: self.build_hash,
            report_dir: self
                .report_dir
                .as_deref()
                .map(absolute_folder)
                .transpose()?,
            callbacks: Some(self.callbacks.receivers()?),
            callback_secret_variables,
            allow_hosts: self.allow_host,
            isolate: Some(self.isolate),
            record_model: Some(self.record_model),
            replay: self.replay.as_deref().map(absolute_folder).transpose()?,
            labels: Some(unique_labels(self.label)?),
            setup: self.setup.as_deref().map(read_setup).transpose()?,
            ..RunOptions::default()
        })
    }
}

/// A flag's path starts at the current folder, but `drills.run` would start it at the project.
fn absolute_folder(folder: &Path) -> Result<PathBuf> {
    std::path::absolute(folder)
        .map_err(|error| Error::io(format!("Cannot use {}: {error}.", folder.display())))
}

fn read_label(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.trim().into(), value.into()))
}

fn unique_labels(given: Vec<(String, String)>) -> Result<BTreeMap<String, String>> {
    let mut labels = BTreeMap::new();
    for (key, value) in given {
        if labels.contains_key(&key) {
            return Err(Error::invalid(format!("The label `{key}` is given twice.")));
        }
        labels.insert(key, value);
    }
    Ok(labels)
}

fn read_setup(file: &Path) -> Result<RunSetup> {
    let name = file.display();
    let bytes =
        std::fs::read(file).map_err(|error| Error::io(format!("Cannot read {name}: {error}.")))?;
    let value = transport::parse_json(&bytes)
        .map_err(|error| Error::invalid(format!("{name}: {}", error.message)))?;
    serde_json::from_value(value).map_err(|error| Error::invalid(format!("{name}: {error}.")))
}
