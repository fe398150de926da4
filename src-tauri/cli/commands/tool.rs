use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use firedrill_control::{
    Code, Error, Result,
    internal::{
        Installed, Workspace, add_tool,
        compiler::{self, Pack},
        contribute, create_tool,
        model::{Tool, json, wire_name},
        source_closure, verify_behavior,
    },
};
use serde_json::json;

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
    /// Load a Tool's behavior, and check it against the manifest
    Validate { id: String },
    /// Show a Tool's manifest, assets and source files, without running anything
    Inspect { id: String },
    /// Run a Tool's conformance suite twice, for coverage and determinism
    Test(super::tool_test::Flags),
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

pub async fn run(root: &Path, command: Command, output: &Output) -> Result<ExitCode> {
    let workspace = Workspace::at(root)?;
    match command {
        Command::List => list(root, output),
        Command::Add { pack } => report_installed(add_tool(&workspace, &pack)?, output),
        Command::Create { id, app } => report_installed(create_tool(&workspace, &id, app)?, output),
        Command::Test(flags) => super::tool_test::run(&workspace, flags, output).await,
        Command::Inspect { id } => {
            inspect(compiler::compile(root)?.build.require_tool(&id)?, output)
        }
        Command::Validate { id } => {
            let compiler::Compiled { build, warnings } = compiler::compile(root)?;
            verify_behavior(&build, Some(build.require_tool(&id)?.id())).await?;
            let text = warnings
                .iter()
                .map(|warning| format!("{warning}\n"))
                .collect::<String>()
                + &format!("The behavior of {id} loads, and matches its manifest.");
            output.succeed(
                json!({"toolId": id, "buildHash": build.hash, "diagnostics": warnings}),
                text,
            )
        }
        Command::Contribute {
            id, output: folder, ..
        } => {
            let build = compiler::compile(root)?.build;
            let tool = build.require_tool(&id)?;
            verify_behavior(&build, Some(&id)).await?;
            let (directory, hash) = contribute(&workspace, tool, folder.as_deref())?;
            output.succeed(
                json!({"toolId": id, "directory": directory, "bundleHash": hash}),
                format!(
                    "Wrote {}\n  {hash}\nNothing was uploaded.",
                    directory.display()
                ),
            )
        }
    }
}

fn report_installed(installed: Installed, output: &Output) -> Result<ExitCode> {
    let files: String = installed
        .files
        .iter()
        .map(|file| format!("  {file}\n"))
        .collect();
    output.succeed(
        json::value(&installed),
        format!(
            "The project has the Tool {}.\n{files}{}",
            installed.tool_id,
            installed.notes.join("\n")
        ),
    )
}

fn list(root: &Path, output: &Output) -> Result<ExitCode> {
    let build = match compiler::compile(root) {
        Err(Error {
            code: Code::ProjectNotFound,
            ..
        }) => None,
        compiled => Some(compiled?.build),
    };
    let own: Vec<&Tool> = build.iter().flat_map(|build| &build.tools).collect();
    let mut text = if own.is_empty() {
        String::new()
    } else {
        "In this project\n".into()
    };
    let tools = own.iter().map(|tool| {
        let (id, version, operations) = (tool.id(), &tool.manifest.version, tool.manifest.operations.len());
        text += &format!("  {id:<18} {version}, {operations} operations, from {}\n", tool.origin);
        json!({"id": id, "version": version, "origin": tool.origin, "operations": operations, "hasApp": tool.app.is_some()})
    });
    let tools: Vec<_> = tools.collect();
    text += "Built in; add one with `firedrill tool add NAME`";
    let available = compiler::builtin_packs().into_iter().filter_map(|name| {
        let description = Pack::resolve(root, &name).ok()?.description;
        text += &format!("\n  {name:<18} {description}");
        Some(json!({"name": name, "description": description}))
    });
    let available: Vec<_> = available.collect();
    output.succeed(json!({"tools": tools, "available": available}), text)
}

fn inspect(tool: &Tool, output: &Output) -> Result<ExitCode> {
    let (manifest, sources) = (&tool.manifest, source_closure(tool));
    let operations = manifest.operations.iter().map(|operation| {
        let alias = tool
            .alias(operation)
            .map(|alias| format!(", MCP alias {alias}"))
            .unwrap_or_default();
        format!(
            "{} ({}, key {}{alias})",
            operation.id,
            wire_name(operation.fidelity),
            wire_name(operation.idempotency)
        )
    });
    let assets = tool.app.iter().flat_map(|app| &app.assets);
    let sections: [(&str, Vec<String>); 8] = [
        ("Operations", operations.collect()),
        (
            "State",
            manifest
                .state
                .iter()
                .map(|state| state.namespace.clone())
                .collect(),
        ),
        (
            "Routes",
            manifest
                .http
                .iter()
                .map(|route| {
                    format!(
                        "{} {} calls {}",
                        route.method, route.path, route.operation_id
                    )
                })
                .collect(),
        ),
        (
            "Events",
            manifest
                .events
                .iter()
                .map(|event| event.id.clone())
                .collect(),
        ),
        (
            "Faults",
            manifest
                .faults
                .iter()
                .map(|fault| fault.id.clone())
                .collect(),
        ),
        (
            "Recipes",
            manifest
                .connections
                .iter()
                .map(|recipe| format!("{}: {}", recipe.id, recipe.title))
                .collect(),
        ),
        (
            "App assets",
            assets
                .map(|asset| format!("{} ({} bytes) {}", asset.path, asset.bytes, asset.hash))
                .collect(),
        ),
        (
            "Source files",
            sources.iter().map(ToString::to_string).collect(),
        ),
    ];
    let body: String = sections
        .iter()
        .filter(|(_, lines)| !lines.is_empty())
        .map(|(heading, lines)| format!("\n\n{heading}\n  {}", lines.join("\n  ")))
        .collect();
    let described = json!({"toolId": tool.id(), "origin": tool.origin, "manifest": manifest, "app": tool.app, "sourceFiles": sources, "uiSourceFiles": tool.app_sources});
    output.succeed(
        json!({"tool": described}),
        format!(
            "{} {}, from {}{body}",
            tool.id(),
            manifest.version,
            tool.origin
        ),
    )
}
