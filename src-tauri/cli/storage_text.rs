//! Stored worlds, branches, reports and builds, each as a line for a person.

use std::time::UNIX_EPOCH;

use firedrill_control::api::{BranchInfo, StoredItem, StoredWorld};

use crate::output::json_name;

pub fn item_line(item: &StoredItem) -> String {
    format!(
        "{}  {:>8}  {}",
        item.id,
        size(item.bytes),
        age(item.last_used_ms)
    )
}

pub fn world_line(world: &StoredWorld) -> String {
    let mut facts = Vec::new();
    if world.item.in_use {
        facts.push("running".to_owned());
    }
    if let Some(scenario) = &world.scenario {
        facts.push(format!("scenario {scenario}"));
    }
    if !world.branches.is_empty() {
        facts.push(counted(
            world.branches.iter().map(|branch| branch.changes).sum(),
            "change",
            "changes",
        ));
        facts.push(counted(world.branches.len() as u64, "branch", "branches"));
    }
    facts.extend(world.problem.clone());
    format!("{}  {}", item_line(&world.item), facts.join(", "))
        .trim_end()
        .into()
}

pub fn branch_line(branch: &BranchInfo) -> String {
    let name = branch
        .name
        .as_ref()
        .map(|name| format!(" \"{name}\""))
        .unwrap_or_default();
    let changes = counted(branch.changes, "change", "changes");
    format!(
        "branch {}{name}: {changes}, began by {} {}",
        branch.id,
        json_name(branch.reason),
        age(branch.created_ms)
    )
}

pub fn size(bytes: u64) -> String {
    match bytes {
        ..1_000_000 => format!("{} kB", bytes.div_ceil(1000)),
        1_000_000..1_000_000_000 => format!("{:.1} MB", bytes as f64 / 1e6),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}

fn age(time_ms: u64) -> String {
    let now_ms = UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
    match now_ms.saturating_sub(time_ms) / 60_000 {
        0 => "just now".into(),
        minutes @ 1..60 => format!("{} ago", counted(minutes, "minute", "minutes")),
        minutes @ 60..1440 => format!("{} ago", counted(minutes / 60, "hour", "hours")),
        minutes => format!("{} ago", counted(minutes / 1440, "day", "days")),
    }
}

fn counted(count: u64, one: &str, several: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}
