//! `firedrill schema`.

use std::{path::PathBuf, process::ExitCode};

use firedrill_control::{
    Control, Result,
    api::{SchemasParams, WriteSchemasParams},
};
use serde_json::{Value, json};

use crate::output::Output;

#[derive(clap::Args)]
pub struct Flags {
    /// project, world, tool, mapping, scenario, target, drill, suite or starter [default: all]
    kind: Option<String>,
    /// Write every schema into this folder, as KIND.schema.json
    #[arg(long, value_name = "DIR", conflicts_with = "kind")]
    output: Option<PathBuf>,
}

pub async fn run(flags: Flags, output: &Output) -> Result<ExitCode> {
    match flags.output {
        Some(directory) => write_schemas(directory, output).await,
        None => print_schemas(flags.kind, output).await,
    }
}

async fn write_schemas(directory: PathBuf, output: &Output) -> Result<ExitCode> {
    let params = WriteSchemasParams {
        directory: directory.clone(),
    };
    let files = Control::new().project_write_schemas(params).await?.files;
    let text = format!("Wrote {} schemas to {}.", files.len(), directory.display());
    output.succeed(json!({"files": files}), text)
}

async fn print_schemas(kind: Option<String>, output: &Output) -> Result<ExitCode> {
    let params = SchemasParams { kind: kind.clone() };
    let schemas = Value::Object(Control::new().project_schemas(params).await?.schemas);
    match kind {
        Some(kind) => {
            let schema = &schemas[kind];
            output.succeed(json!({"schema": schema}), format!("{schema:#}"))
        }
        None => output.succeed(json!({"schemas": schemas}), format!("{schemas:#}")),
    }
}
