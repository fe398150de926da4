use std::{path::PathBuf, process::ExitCode};

use firedrill_control::{Control, Result, api::InitParams};

use crate::output::Output;

#[derive(clap::Args)]
pub struct Flags {
    /// Start from a template, such as support-desk
    #[arg(long, value_name = "NAME")]
    template: Option<String>,
    /// Add a pack: builtin:NAME, an npm name or a ./folder; may be repeated
    #[arg(long, value_name = "PACK")]
    tool: Vec<String>,
}

pub async fn run(
    root: PathBuf,
    Flags { template, tool }: Flags,
    output: &Output,
) -> Result<ExitCode> {
    let next = match template.is_none() && tool.is_empty() {
        true => {
            "add a Tool with `firedrill tool add builtin:mail` or `firedrill tool create notes --app`"
        }
        false => "run `firedrill serve`",
    };
    let made = Control::new()
        .project_init(InitParams {
            root: root.clone(),
            template,
            tools: Some(tool),
        })
        .await?;
    let notes: String = made.notes.iter().map(|note| format!("{note}\n")).collect();
    let text = format!(
        "Made a project in {}:\n  {}\n{notes}Next, {next}.",
        root.display(),
        made.files.join("\n  ")
    );
    output.succeed(
        serde_json::json!({"root": root, "files": made.files, "notes": made.notes}),
        text,
    )
}
