//! `firedrill tool`.

use std::{path::PathBuf, process::ExitCode};

use firedrill_control::{
    Control, Result,
    api::{
        AddHandlerParams, AddToolParams, ContributeParams, Contribution, CreateToolParams,
        InstalledTool, RootParams, ToolCatalog, ToolParams, ValidatedTool,
    },
};
use serde_json::json;

use super::{tool_import, tool_inspect, tool_test};
use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the project's Tools and the built-in packs
    List,
    /// Add a pack to the project
    Add {
        /// builtin:NAME, an installed npm package, or a ./folder
        pack: String,
    },
    /// Write a small Tool that works at once
    Create {
        id: String,
        /// Give it a browser app too
        #[arg(long)]
        app: bool,
    },
    /// Make a stateful Tool of an OpenAPI description, or a Tool of an MCP server's tools
    Import(tool_import::Flags),
    /// Write the skeleton of a typed handler for an operation of an imported Tool
    Handler {
        id: String,
        /// Its operationId, or "METHOD /path"
        operation: String,
    },
    /// Load a Tool's behavior, and check it against the manifest
    Validate { id: String },
    /// Show a Tool's manifest, assets and source files, without running anything
    Inspect { id: String },
    /// Run a Tool's conformance suite twice, for coverage and determinism
    Test(tool_test::Flags),
    /// Write a Tool's source as a bundle for review; nothing is uploaded
    Contribute {
        id: String,
        /// Confirm that you offer the Tool under the Apache License 2.0
        #[arg(long = "accept-apache-2.0", required = true)]
        accept_licence: bool,
        /// An empty or new folder [default: under .firedrill/contributions]
        #[arg(long, value_name = "DIR")]
        output: Option<PathBuf>,
    },
}

pub async fn run(root: PathBuf, command: Command, output: &Output) -> Result<ExitCode> {
    let control = Control::new();
    match command {
        Command::List => {
            let catalog = control.tools_list(RootParams { root }).await?;
            print_catalog(&catalog, output)
        }
        Command::Add { pack } => {
            let installed = control.tools_add(AddToolParams { root, pack }).await?;
            print_installed(&installed, output)
        }
        Command::Create { id, app } => {
            let params = CreateToolParams {
                root,
                id,
                app: Some(app),
            };
            let installed = control.tools_create(params).await?;
            print_installed(&installed, output)
        }
        Command::Import(flags) => tool_import::run(root, flags, output).await,
        Command::Handler { id, operation } => {
            let params = AddHandlerParams {
                root,
                id,
                operation,
            };
            let written = control.tools_add_handler(params).await?;
            print_files("Started a handler.", &written, output)
        }
        Command::Validate { id } => {
            let validated = control.tools_validate(ToolParams { root, id }).await?;
            print_validated(&validated, output)
        }
        Command::Inspect { id } => {
            let tool = control.tools_inspect(ToolParams { root, id }).await?;
            tool_inspect::print(&tool, output)
        }
        Command::Test(flags) => tool_test::run(root, flags, output).await,
        Command::Contribute {
            id,
            accept_licence,
            output: directory,
        } => {
            let params = ContributeParams {
                root,
                id,
                accept_apache_license: accept_licence,
                directory,
            };
            let contribution = control.tools_contribute(params).await?;
            print_contribution(&contribution, output)
        }
    }
}

fn print_catalog(catalog: &ToolCatalog, output: &Output) -> Result<ExitCode> {
    let mut lines = Vec::new();
    if !catalog.tools.is_empty() {
        lines.push("In this project".to_owned());
    }
    for tool in &catalog.tools {
        lines.push(format!(
            "  {:<18} {}, {} operations, from {}",
            tool.id, tool.version, tool.operations, tool.origin
        ));
    }

    lines.push("Built in; add one with `firedrill tool add NAME`".to_owned());
    for pack in &catalog.available {
        lines.push(format!("  {:<18} {}", pack.name, pack.description));
    }
    output.succeed(json!(catalog), lines.join("\n"))
}

fn print_installed(installed: &InstalledTool, output: &Output) -> Result<ExitCode> {
    print_files(
        &format!("The project has the Tool {}.", installed.tool_id),
        installed,
        output,
    )
}

fn print_files(headline: &str, installed: &InstalledTool, output: &Output) -> Result<ExitCode> {
    let mut text = format!("{headline}\n");
    for file in &installed.files {
        text += &format!("  {file}\n");
    }
    text += &installed.notes.join("\n");
    output.succeed(json!(installed), text)
}

fn print_validated(validated: &ValidatedTool, output: &Output) -> Result<ExitCode> {
    let id = &validated.tool_id;
    let mut text = String::new();
    for warning in &validated.warnings {
        text += &format!("{warning}\n");
    }
    text += &format!("The behavior of {id} loads, and matches its manifest.");

    let fields = json!({
        "toolId": id,
        "buildHash": validated.build_hash,
        "diagnostics": validated.warnings,
    });
    output.succeed(fields, text)
}

fn print_contribution(contribution: &Contribution, output: &Output) -> Result<ExitCode> {
    let text = format!(
        "Wrote {}\n  {}\nNothing was uploaded.",
        contribution.directory.display(),
        contribution.bundle_hash
    );
    output.succeed(json!(contribution), text)
}
