use std::{path::PathBuf, process::ExitCode};

use firedrill_control::{
    Error, Result,
    internal::{compiler::source_schemas, model::json, write_schemas},
};
use serde_json::{Value, json};

use crate::output::Output;

#[derive(clap::Args)]
pub struct Flags {
    /// project, world, tool, scenario, target, drill, suite or starter [default: all]
    kind: Option<String>,
    /// Write every schema into this folder, as KIND.schema.json
    #[arg(long, value_name = "DIR", conflicts_with = "kind")]
    output: Option<PathBuf>,
}

pub fn run(flags: Flags, output: &Output) -> Result<ExitCode> {
    if let Some(folder) = flags.output {
        let files = write_schemas(&folder)?;
        return output.succeed(
            json!({"files": files}),
            format!("Wrote {} schemas to {}.", files.len(), folder.display()),
        );
    }
    let all = source_schemas();
    let (field, value) = match flags.kind {
        None => ("schemas", all.into_iter().collect::<Value>()),
        Some(kind) => {
            let found = all.iter().find(|(name, _)| *name == kind);
            (
                "schema",
                found
                    .ok_or_else(|| {
                        Error::unknown("kind of file", &kind, all.iter().map(|(name, _)| name))
                    })?
                    .1
                    .clone(),
            )
        }
    };
    output.succeed(json!({field: value}), json::pretty(&value).trim_end())
}
