//! `firedrill world state`.

use std::process::ExitCode;

use firedrill_control::{Error, Operator, Result};
use serde_json::{Value, json};

use crate::{
    json_text::{items, number, one_line, text},
    output::Output,
};

const ROW_CHARACTERS: usize = 160;

#[derive(clap::Args)]
pub struct Flags {
    /// Only this Tool's namespaces
    tool: Option<String>,
    /// List this namespace's rows
    namespace: Option<String>,
    /// Show all of this row
    row: Option<String>,
    /// List the rows that differ from those that the world began with
    #[arg(long, conflicts_with = "tool")]
    changes: bool,
    /// Only rows that hold this text
    #[arg(
        long,
        value_name = "TEXT",
        requires = "namespace",
        conflicts_with = "row"
    )]
    search: Option<String>,
    /// Show the first N
    #[arg(long, value_name = "N", default_value_t = 100)]
    limit: usize,
}

pub async fn run(mut operator: Operator, flags: Flags, output: &Output) -> Result<ExitCode> {
    if flags.changes {
        let page = operator
            .request("state.changes", json!({"limit": flags.limit}))
            .await?;
        let lines = items(&page["changes"]).iter().map(change_line).collect();
        return output.succeed(page.clone(), listing(lines, &page, "No row has changed."));
    }
    let (Some(tool), Some(namespace)) = (&flags.tool, &flags.namespace) else {
        return print_namespaces(operator, flags.tool.as_deref(), output).await;
    };

    let mut query = json!({"packageId": tool, "namespace": namespace, "limit": flags.limit});
    if let Some(row_id) = &flags.row {
        return print_row(operator, query, row_id, output).await;
    }
    query["search"] = json!(flags.search);
    let page = operator.request("state.list", query).await?;
    let row_line = |row: &Value| {
        let value = one_line(&row["value"].to_string(), ROW_CHARACTERS);
        format!("{}  {value}", one_line(text(&row["rowId"]), ROW_CHARACTERS))
    };
    let lines = items(&page["rows"]).iter().map(row_line).collect();
    output.succeed(page.clone(), listing(lines, &page, "There is no row."))
}

async fn print_namespaces(
    mut operator: Operator,
    tool: Option<&str>,
    output: &Output,
) -> Result<ExitCode> {
    let answer = operator.request("state.namespaces", ()).await?;
    let all = items(&answer["namespaces"]);
    let is_wanted = |each: &&Value| tool.is_none_or(|tool| each["packageId"] == tool);
    let namespaces = Vec::from_iter(all.iter().filter(is_wanted));
    if let Some(tool) = tool
        && namespaces.is_empty()
    {
        let mut known = Vec::from_iter(all.iter().map(|each| text(&each["packageId"])));
        known.dedup();
        return Err(Error::unknown("Tool with state named", tool, known));
    }

    let mut lines = Vec::new();
    for each in &namespaces {
        let name = format!("{} {}", text(&each["packageId"]), text(&each["namespace"]));
        let mut line = format!("{name:<32} {:>7}", number(&each["rows"]));
        for mark in ["added", "changed", "deleted"] {
            if number(&each[mark]) > 0 {
                line += &format!("  {} {mark}", each[mark]);
            }
        }
        lines.push(line);
    }
    lines.push("\nList one with `firedrill world state TOOL NAMESPACE`.".into());
    output.succeed(json!({"namespaces": namespaces}), lines.join("\n"))
}

async fn print_row(
    mut operator: Operator,
    mut query: Value,
    row_id: &str,
    output: &Output,
) -> Result<ExitCode> {
    query["limit"] = 1.into();
    query["locate"] = row_id.into();
    let located = operator.request("state.list", &query).await?;
    query["offset"] = located["position"].clone();
    let page = operator.request("state.list", &query).await?;
    let row = &page["rows"][0];
    if row["rowId"] != row_id {
        return Err(Error::unknown("row", row_id, [""; 0]));
    }
    output.succeed(row.clone(), format!("{:#}", row["value"]))
}

fn change_line(change: &Value) -> String {
    let (before, after) = (&change["before"], &change["after"]);
    let (mark, what) = match (before, after) {
        (Value::Null, _) => ('+', after.to_string()),
        (_, Value::Null) => ('-', String::new()),
        _ => ('~', changed_fields(before, after)),
    };
    let place = ["packageId", "namespace", "rowId"].map(|part| text(&change[part]));
    let line = format!("{mark} {}  {what}", place.join(" "));
    one_line(line.trim_end(), ROW_CHARACTERS)
}

fn changed_fields(before: &Value, after: &Value) -> String {
    let names = |row: &Value| row.as_object().cloned().unwrap_or_default().into_iter();
    let mut fields = Vec::new();
    for (name, value) in names(after) {
        if before.get(&name) != Some(&value) {
            fields.push(format!("{name}: {} → {value}", before[&name]));
        }
    }
    for (name, _) in names(before).filter(|(name, _)| after.get(name).is_none()) {
        fields.push(format!("{name} removed"));
    }
    fields.join(", ")
}

fn listing(mut lines: Vec<String>, page: &Value, if_empty: &str) -> String {
    let more = number(&page["total"]).saturating_sub(lines.len() as u64);
    if lines.is_empty() {
        lines.push(if_empty.into());
    } else if more > 0 {
        lines.push(format!("({more} more; --limit shows them)"));
    }
    lines.join("\n")
}
