//! Which control methods a browser may call. None of them takes a path from it.

use std::path::Path;

use firedrill_model::{Code, Error, Result, json, shorten};
use serde_json::Value;

/// What the other tabs must be told of a method, and whether it is safe to do twice.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Effect {
    Reads,
    /// `world.changed` tells of it.
    ChangesWorld,
    ChangesSession,
}

/// These name files, or reach beyond the project's worlds.
const REFUSED_PARAMS: [&str; 14] = [
    "root",
    "file",
    "command",
    "path",
    "reportDirectory",
    "reportDir",
    "directoryA",
    "directoryB",
    "replay",
    "buildHash",
    "callbacks",
    "capture",
    "network",
    "trajectories",
];
const METHODS_WITH_ROOT: [&str; 19] = [
    "project.validate",
    "gym.open",
    "gym.list",
    "tools.import",
    "tools.addHandler",
    "world.open",
    "world.resumable",
    "storage.list",
    "storage.remove",
    "drills.list",
    "drills.run",
    "drills.explore",
    "drills.exploring",
    "findings.add",
    "runs.list",
    "runs.get",
    "runs.openAttempt",
    "runs.compare",
    "runs.compareAttempts",
];

pub(super) fn effect_of(method: &str, params: &Value) -> Result<Effect> {
    match method {
        "tools.import" if params["dryRun"] == true => Ok(Effect::Reads),
        "activity.get"
        | "activity.list"
        | "activity.modelCall"
        | "runs.compare"
        | "runs.compareAttempts"
        | "activity.timeline"
        | "clock.pending"
        | "drills.check"
        | "drills.exploring"
        | "drills.list"
        | "drills.propose"
        | "environment.format"
        | "episode.grade"
        | "episode.trajectory"
        | "gym.episodes"
        | "gym.list"
        | "project.validate"
        | "history.diff"
        | "history.list"
        | "runs.get"
        | "runs.list"
        | "state.changes"
        | "state.history"
        | "state.list"
        | "state.namespaces"
        | "storage.list"
        | "world.bindings"
        | "world.describe"
        | "world.resumable"
        | "world.status" => Ok(Effect::Reads),
        "clock.advance" | "drills.cancel" | "episode.open" | "fault.set" | "history.switch"
        | "runs.openAttempt" | "rule.add" | "rule.remove" | "sample.play" | "state.put"
        | "world.call" | "world.reset" | "world.rewind" | "world.undoReset" => {
            Ok(Effect::ChangesWorld)
        }
        "drills.run"
        | "drills.explore"
        | "episode.keep"
        | "gym.close"
        | "gym.open"
        | "gym.serve"
        | "findings.add"
        | "drills.save"
        | "history.delete"
        | "history.rename"
        | "scenario.save"
        | "storage.remove"
        | "tools.addHandler"
        | "tools.import"
        | "world.close"
        | "world.listen"
        | "world.open"
        | "world.rebind"
        | "world.reload"
        | "world.switchScenario"
        | "world.unlisten" => Ok(Effect::ChangesSession),
        _ => Err(Error::new(
            Code::UnknownMethod,
            format!("A browser cannot call `{}`.", shorten(method, 80)),
        )),
    }
}

/// The page's parameters, checked to name no path.
pub(super) fn without_paths(params: Value) -> Result<Value> {
    let params = match params {
        Value::Null => Value::Object(Default::default()),
        Value::Object(_) => params,
        _ => return Err(Error::invalid("The parameters must be an object.")),
    };
    if let Some(name) = REFUSED_PARAMS
        .iter()
        .find(|name| params.get(name).is_some())
    {
        return Err(Error::invalid(format!(
            "A browser's session is bound to its project, and does not take `{name}`."
        )));
    }
    Ok(params)
}

pub(super) fn bound_to(root: &Path, method: &str, params: Value) -> Result<Value> {
    let mut params = without_paths(params)?;
    if METHODS_WITH_ROOT.contains(&method) {
        params["root"] = json::value(&root);
    }
    Ok(params)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_page_names_no_path() {
        let root = Path::new("/project");
        let bound = bound_to(root, "runs.get", json!({"runId": "a"})).unwrap();
        assert_eq!(bound, json!({"runId": "a", "root": "/project"}));
        for params in [
            json!({"root": "/project"}),
            json!({"reportDirectory": "../other"}),
            json!({"directoryB": "../other"}),
            json!({"replay": "../other"}),
            json!({"file": "/etc/hosts"}),
            json!({"command": ["sh"]}),
            json!(["root"]),
        ] {
            assert!(bound_to(root, "runs.get", params).is_err());
        }
        for method in ["activity.export", "project.init", "world.intercept"] {
            assert!(effect_of(method, &Value::Null).is_err(), "{method}");
        }
    }
}
