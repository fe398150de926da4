//! `firedrill world activity`.

use std::{io::Write, pin::pin, process::ExitCode};

use firedrill_control::{Code, Error, Operator, Result};
use serde_json::{Value, json};

use crate::{
    json_text::{items, number, one_line, text},
    launch::{process, terminal::printable},
    output::{Output, note},
};

const PAGE_ENTRIES: usize = 1000;

#[derive(clap::Args)]
pub struct Flags {
    /// Show all of this entry: its arguments, its outcome and the rows that it changed
    #[arg(conflicts_with_all = ["follow", "tool", "limit"])]
    seq: Option<u64>,
    /// Go on printing entries as they come, until Ctrl+C
    #[arg(long, short)]
    follow: bool,
    /// Only this Tool's; may be repeated
    #[arg(long, value_name = "ID")]
    tool: Option<Vec<String>>,
    /// Show the last N
    #[arg(long, value_name = "N", default_value_t = 50)]
    limit: usize,
}

pub async fn run(mut operator: Operator, flags: Flags, output: &Output) -> Result<ExitCode> {
    if let Some(seq) = flags.seq {
        let entry = operator
            .request("activity.get", json!({"seq": seq}))
            .await?;
        return output.succeed(json!({"entry": entry}), format!("{entry:#}"));
    }
    if let Some(ids) = &flags.tool {
        check_tools(&mut operator, ids).await?;
    }
    if flags.follow {
        let interrupted = pin!(process::interrupted());
        let ended = tokio::select! {
            ended = follow(&mut operator, &flags, output) => ended,
            () = interrupted => Ok(()),
        };
        return match ended {
            Err(error) if error.code != Code::Closed => Err(error),
            Err(_) => {
                note("The world has stopped.");
                Ok(ExitCode::SUCCESS)
            }
            Ok(()) => Ok(ExitCode::SUCCESS),
        };
    }

    let params = json!({"packageIds": flags.tool, "limit": flags.limit, "newest": true});
    let page = operator.request("activity.list", params).await?;
    let mut lines = Vec::from_iter(items(&page["entries"]).iter().map(entry_line));
    let earlier = number(&page["total"]).saturating_sub(lines.len() as u64);
    if lines.is_empty() {
        lines.push("Nothing has happened yet. Try `firedrill world exec -- COMMAND`.".into());
    } else if earlier > 0 {
        lines.insert(0, format!("({earlier} earlier; --limit shows more)"));
    }
    output.succeed(page, lines.join("\n"))
}

/// A misspelt id would look like a Tool that is never called.
async fn check_tools(operator: &mut Operator, ids: &[String]) -> Result<()> {
    let world = operator.request("world.describe", ()).await?;
    let tools = items(&world["tools"]).iter();
    let known = Vec::from_iter(tools.map(|tool| text(&tool["packageId"])));
    match ids.iter().find(|id| !known.contains(&id.as_str())) {
        Some(id) => Err(Error::unknown("Tool", id, known)),
        None => Ok(()),
    }
}

/// With `--json`, each entry is a line. It returns when nothing reads stdout any more.
async fn follow(operator: &mut Operator, flags: &Flags, output: &Output) -> Result<()> {
    let mut status = operator.request("world.status", ()).await?;
    let mut cursor = Cursor::on(&status["branchId"], 0);
    loop {
        let entries = cursor.read_on(operator, flags).await?;
        if !print_entries(&entries, output) {
            return Ok(());
        }
        if !entries.is_empty() {
            continue;
        }
        // The branch that was left is read to its end first.
        if status["branchId"] != cursor.branch_id {
            let start_seq = note_new_branch(operator, &status["branchId"]).await?;
            cursor = Cursor::on(&status["branchId"], start_seq);
        } else {
            let known = json!({"revision": status["revision"]});
            status = operator.request("world.waitForChange", known).await?;
        }
    }
}

struct Cursor {
    branch_id: Value,
    shown_to: u64,
    /// Of what a branch holds already, only the last few entries are shown.
    is_new: bool,
}

impl Cursor {
    fn on(branch_id: &Value, start_seq: u64) -> Self {
        Self {
            branch_id: branch_id.clone(),
            shown_to: start_seq,
            is_new: true,
        }
    }

    async fn read_on(&mut self, operator: &mut Operator, flags: &Flags) -> Result<Vec<Value>> {
        let params = json!({
            "branchId": self.branch_id,
            "packageIds": flags.tool,
            "fromSeq": self.shown_to + 1,
            "newest": self.is_new,
            "limit": if self.is_new { flags.limit } else { PAGE_ENTRIES },
            "count": false,
        });
        self.is_new = false;
        let page = match operator.request("activity.list", params).await {
            // A branch that was left with no work on it is not kept.
            Err(error) if error.code == Code::NotFound => Value::Null,
            page => page?,
        };
        let entries = items(&page["entries"]).to_vec();
        if let Some(last) = entries.last() {
            self.shown_to = number(&last["seq"]);
        }
        Ok(entries)
    }
}

/// Gives the entry after which the branch's own begin.
async fn note_new_branch(operator: &mut Operator, branch_id: &Value) -> Result<u64> {
    let history = operator.request("history.list", ()).await?;
    let mut branches = items(&history["branches"]).iter();
    let branch = branches.find(|branch| branch["id"] == *branch_id);
    let branch = branch.unwrap_or(&Value::Null);
    let reason = text(&branch["reason"]);
    note(format_args!(
        "Now on the branch {}, begun by {reason}.",
        text(branch_id)
    ));
    Ok(number(&branch["startSeq"]))
}

/// Whether stdout took them.
fn print_entries(entries: &[Value], output: &Output) -> bool {
    let mut lines = String::new();
    for entry in entries {
        if output.is_json() {
            lines += &entry.to_string();
        } else {
            lines += &printable(&entry_line(entry));
        }
        lines.push('\n');
    }
    std::io::stdout().write_all(lines.as_bytes()).is_ok()
}

fn entry_line(entry: &Value) -> String {
    let kind = text(&entry["kind"]);
    let subject = text(&entry["operationId"]);
    let name = match text(&entry["packageId"]) {
        tool if tool.is_empty() || kind == "refused" => subject.to_owned(),
        tool => format!("{tool}.{subject}"),
    };
    let mut outcome = text(&entry["errorCode"]).to_owned();
    if outcome.is_empty() {
        outcome = text(&entry["status"]).into();
    }
    if entry["replyLost"] == true {
        outcome += ", reply lost";
    }
    match number(&entry["changedRows"]) {
        0 => {}
        1 => outcome += ", 1 row",
        rows => outcome += &format!(", {rows} rows"),
    }
    let way = if kind == "operation" {
        text(&entry["via"])
    } else {
        kind
    };
    let (name, preview) = (one_line(&name, 100), one_line(text(&entry["preview"]), 100));
    let seq = number(&entry["seq"]);
    format!("{seq:>4}  {way:<8}  {name:<32}  {outcome:<12}  {preview}")
}
