//! `firedrill tool import`.

use std::{collections::BTreeMap, path::PathBuf, process::ExitCode};

use firedrill_control::{
    Control, Result,
    api::{ImportToolParams, ImportedEndpoint, ImportedResource, ImportedTool},
};
use serde_json::json;

use crate::output::Output;

const MAX_RESOURCES: usize = 30;
/// Of one list.
const MAX_LINES: usize = 10;

#[derive(clap::Args)]
pub struct Flags {
    /// An OpenAPI description, or a saved tools/list answer
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    file: Option<PathBuf>,
    /// The Tool's id; with that of an imported Tool, it is updated [default: from the file's name]
    #[arg(long)]
    id: Option<String>,
    /// Only the operations with this tag, or at or below this path; may be repeated
    #[arg(long, value_name = "TAG|/PATH", value_delimiter = ',')]
    include: Option<Vec<String>>,
    /// Write this many starting rows for each resource
    #[arg(long, value_name = "N")]
    sample: Option<u32>,
    /// Say what would be imported, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// In place of a file: an MCP server on stdio, to ask for its tools
    #[arg(last = true)]
    command: Option<Vec<String>>,
}

pub async fn run(root: PathBuf, flags: Flags, output: &Output) -> Result<ExitCode> {
    let params = ImportToolParams {
        root,
        id: flags.id,
        file: flags.file,
        uploads: None,
        command: flags.command,
        include: flags.include,
        sample: flags.sample,
        dry_run: Some(flags.dry_run),
    };
    let imported = Control::new().tools_import(params).await?;

    let mut sections = vec![summary(&imported, flags.dry_run)];
    sections.extend(section(
        "Resources",
        resource_lines(&imported.resources),
        MAX_RESOURCES,
    ));
    sections.extend(refused_operations(&imported));
    sections.extend(section(
        "Parameters that match no field, and are refused unless they have their default",
        unapplied_lines(&imported.resources),
        MAX_LINES,
    ));
    sections.extend(section(
        "Worked around",
        imported.warnings.clone(),
        MAX_LINES,
    ));
    sections.extend(section(
        "Since the last import",
        imported.changes.clone(),
        MAX_LINES,
    ));
    if imported.is_reimport && imported.changes.is_empty() {
        sections.push("Nothing has changed since the last import.".into());
    }
    if !flags.dry_run {
        sections.extend(section("Wrote", imported.files.clone(), MAX_LINES));
        sections.push(next_steps(&imported));
    }
    // A description's own text must not steer the terminal.
    let text = sections
        .join("\n\n")
        .replace(|letter: char| letter.is_control() && letter != '\n', " ");
    output.succeed(json!(imported), text)
}

fn summary(imported: &ImportedTool, is_dry_run: bool) -> String {
    let ImportedTool {
        title,
        tool_id,
        operations,
        stateful,
        handled,
        ..
    } = imported;
    if imported.kind == "mcp" {
        let verb = if is_dry_run { "would have" } else { "has" };
        return format!(
            "The Tool {tool_id} {verb} the server's tools: {operations} in all, {handled} with a written handler."
        );
    }
    let verb = if is_dry_run { "would be" } else { "is" };
    let mut text = format!(
        "{title} {verb} the Tool {tool_id}: {stateful} of {operations} operations are stateful"
    );
    if *handled > 0 {
        text += &format!(", and {handled} handled in TypeScript");
    }
    text += ".";
    if !imported.hosts.is_empty() {
        text += &format!("\nIt stands in for {}.", imported.hosts.join(", "));
    }
    text
}

fn section(title: &str, lines: Vec<String>, limit: usize) -> Option<String> {
    let mut text = title.to_owned();
    for line in lines.iter().take(limit) {
        text += &format!("\n  {line}");
    }
    if lines.len() > limit {
        text += &format!("\n  and {} more, which --json lists", lines.len() - limit);
    }
    (!lines.is_empty()).then_some(text)
}

fn resource_lines(resources: &[ImportedResource]) -> Vec<String> {
    let width = resources
        .iter()
        .take(MAX_RESOURCES)
        .map(|resource| resource.name.len())
        .max()
        .unwrap_or(0);
    let line = |resource: &ImportedResource| {
        let mut facts = vec![
            resource
                .id
                .as_ref()
                .map_or("a singleton".into(), |id| format!("by {id}")),
        ];
        facts.extend(
            resource
                .parent
                .as_ref()
                .map(|parent| format!("under {parent}")),
        );
        facts.extend(
            resource
                .envelope
                .as_ref()
                .map(|envelope| format!("inside {envelope}")),
        );
        facts.extend(
            resource
                .paging
                .as_ref()
                .map(|paging| format!("paged by {paging}")),
        );
        let path = resource.paths.first().map_or("", String::as_str);
        format!("{:<width$}  {path}  ({})", resource.name, facts.join("; "))
    };
    resources.iter().map(line).collect()
}

fn unapplied_lines(resources: &[ImportedResource]) -> Vec<String> {
    let with_any = resources
        .iter()
        .filter(|resource| !resource.unapplied.is_empty());
    with_any
        .map(|resource| format!("{}: {}", resource.name, resource.unapplied.join(", ")))
        .collect()
}

/// One section for each kind of reason.
fn refused_operations(imported: &ImportedTool) -> Vec<String> {
    let mut by_reason: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for endpoint in &imported.endpoints {
        if let Some(reason) = &endpoint.unmodelled {
            by_reason
                .entry(without_name(reason))
                .or_default()
                .push(label(endpoint));
        }
    }
    let sections = by_reason
        .into_iter()
        .map(|(reason, lines)| section(&format!("Not modelled. {reason}"), lines, MAX_LINES));
    sections.flatten().collect()
}

/// The actions of all resources are one kind.
fn without_name(reason: &str) -> String {
    match reason.split('`').collect::<Vec<_>>()[..] {
        [before, _, after] if before.ends_with("action on ") => format!("{before}an item{after}"),
        _ => reason.into(),
    }
}

fn label(endpoint: &ImportedEndpoint) -> String {
    match (&endpoint.method, &endpoint.path) {
        (Some(method), Some(path)) => format!("{method} {path}  ({})", endpoint.name),
        _ => endpoint.name.clone(),
    }
}

fn next_steps(imported: &ImportedTool) -> String {
    let ImportedTool {
        mapping, tool_id, ..
    } = imported;
    let mut lines = imported.notes.clone();
    if imported.kind == "mcp" {
        lines.push("Each tool refuses until its handler is written.".into());
    } else if imported
        .endpoints
        .iter()
        .any(|endpoint| endpoint.unmodelled.is_some())
    {
        lines.push(format!(
            "What is not modelled is refused. Add it in {mapping}, or with `firedrill tool handler {tool_id} OPERATION`."
        ));
    }
    lines.push("Next: `firedrill serve`.".into());
    lines.join("\n")
}
