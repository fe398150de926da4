//! `firedrill world reset`, `fault` and `clock`.

use std::process::ExitCode;

use firedrill_control::{Error, Operator, Result};
use jiff::{Span, SpanRelativeTo, Timestamp};
use serde_json::{Value, json};

use crate::{
    json_text::{clock_time, items, number, text},
    output::Output,
};

#[derive(clap::Args)]
pub struct ResetFlags {
    /// Only this Tool; may be repeated
    #[arg(long, value_name = "ID")]
    tool: Option<Vec<String>>,
    /// Go back to where the last reset was made
    #[arg(long, conflicts_with = "tool")]
    undo: bool,
}

#[derive(clap::Args)]
pub struct FaultFlags {
    #[arg(value_name = "TOOL/FAULT", requires = "switch")]
    fault: Option<String>,
    #[arg(value_name = "on|off", value_parser = ["on", "off"], hide_possible_values = true)]
    switch: Option<String>,
}

#[derive(clap::Subcommand)]
pub enum Movement {
    /// Move on by a time such as 90m or 3d; with none, to the next pending event
    Advance {
        #[arg(value_name = "DURATION", value_parser = parse_duration)]
        parts_us: Vec<u64>,
    },
    /// Move on to a time such as 2026-03-01T09:00:00Z
    To {
        #[arg(value_name = "TIME", value_parser = parse_time)]
        to_us: u64,
    },
}

fn parse_duration(text: &str) -> Result<u64, &'static str> {
    let span = text.parse::<Span>();
    let duration = span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
    let microseconds = duration
        .ok()
        .and_then(|duration| duration.as_micros().try_into().ok());
    microseconds.ok_or("write a number and its unit (s, m, h, d or w), such as 90m or 3d")
}

fn parse_time(text: &str) -> Result<u64, &'static str> {
    let at_midnight = |_| format!("{text}T00:00:00Z").parse();
    let time = text.parse::<Timestamp>().or_else(at_midnight).ok();
    let microseconds = time.and_then(|time| time.as_microsecond().try_into().ok());
    microseconds.ok_or("write a date, or a time with its offset, such as 2026-03-01T09:00:00Z")
}

pub async fn reset(mut operator: Operator, flags: ResetFlags, output: &Output) -> Result<ExitCode> {
    if flags.undo {
        let status = operator.request("world.undoReset", ()).await?;
        return output.succeed(status, "The reset is undone.");
    }
    let what = flags
        .tool
        .as_ref()
        .map_or("the world".into(), |ids| ids.join(", "));
    let status = operator
        .request("world.reset", json!({"packages": flags.tool}))
        .await?;
    output.succeed(
        status,
        format!("Reset {what}. `firedrill world reset --undo` goes back."),
    )
}

pub async fn fault(mut operator: Operator, flags: FaultFlags, output: &Output) -> Result<ExitCode> {
    let faults = list_faults(&mut operator).await?;
    let Some(wanted) = flags.fault else {
        let mut lines = Vec::from_iter(faults.iter().map(fault_line));
        lines.push(if faults.is_empty() {
            "No Tool declares a fault.".into()
        } else {
            "\nTurn one on with `firedrill world fault TOOL/FAULT on`.".into()
        });
        return output.succeed(json!({"faults": faults}), lines.join("\n"));
    };

    let Some(fault) = faults.iter().find(|fault| fault_name(fault) == wanted) else {
        return Err(Error::unknown(
            "fault",
            &wanted,
            faults.iter().map(fault_name),
        ));
    };
    let switch = flags.switch.unwrap_or_default();
    let params = json!({
        "packageId": fault["packageId"],
        "faultId": fault["faultId"],
        "active": switch == "on",
    });
    let status = operator.request("fault.set", params).await?;
    output.succeed(status, format!("{wanted} is {switch}."))
}

async fn list_faults(operator: &mut Operator) -> Result<Vec<Value>> {
    let world = operator.request("world.describe", ()).await?;
    let status = operator.request("world.status", ()).await?;
    let mut faults = Vec::new();
    for tool in items(&world["tools"]) {
        for declared in items(&tool["manifest"]["faults"]) {
            let mut fault = json!({"packageId": tool["packageId"], "faultId": declared["id"]});
            fault["active"] = items(&status["activeFaults"]).contains(&fault).into();
            fault["description"] = declared["description"].clone();
            faults.push(fault);
        }
    }
    Ok(faults)
}

fn fault_name(fault: &Value) -> String {
    format!("{}/{}", text(&fault["packageId"]), text(&fault["faultId"]))
}

fn fault_line(fault: &Value) -> String {
    let switch = if fault["active"] == true { "on" } else { "off" };
    format!(
        "{:<28} {switch:<4} {}",
        fault_name(fault),
        text(&fault["description"])
    )
}

pub async fn clock(
    mut operator: Operator,
    movement: Option<Movement>,
    output: &Output,
) -> Result<ExitCode> {
    let (method, params) = match movement {
        None => ("world.status", json!({})),
        Some(Movement::Advance { parts_us }) => {
            let by_us = parts_us.into_iter().reduce(u64::saturating_add);
            ("clock.advance", json!({"byUs": by_us}))
        }
        Some(Movement::To { to_us }) => ("clock.advance", json!({"toUs": to_us})),
    };
    let mut status = operator.request(method, params).await?;
    let pending = operator.request("clock.pending", ()).await?;

    let mut lines = vec![format!(
        "The clock reads {}.",
        clock_time(&status["virtualTimeUs"])
    )];
    if let Some(next) = items(&pending["events"]).first() {
        let (count, due) = (number(&pending["totalEvents"]), clock_time(&next["dueUs"]));
        lines.push(format!("Scheduled events: {count}, the next at {due}."));
    }
    let callbacks = items(&pending["callbacks"]);
    let count = number(&pending["totalCallbacks"]);
    if let Some(next) = callbacks.iter().find(|each| each["hasReceiver"] == true) {
        let due = clock_time(&next["dueUs"]);
        lines.push(format!("Queued callbacks: {count}, the next at {due}."));
    } else if count > 0 {
        lines.push(format!("Callbacks with no receiver to go to: {count}."));
    }
    status["pending"] = pending;
    output.succeed(status, lines.join("\n"))
}
