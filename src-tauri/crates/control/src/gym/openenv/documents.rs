//! What an OpenEnv server says of itself.

use firedrill_drills::episode::Gym;
use firedrill_model::counted;
use serde_json::{Value, json};

/// That of OpenEnv's HTTP standard.
const PROTOCOL_VERSION: &str = "1.0.0";

pub(super) fn health() -> Value {
    json!({"status": "healthy"})
}

pub(super) fn metadata(gym: &Gym) -> Value {
    let world = &gym.build.world;
    let title = world.title.as_ref().unwrap_or(&world.id);
    let drills = counted(gym.drills().len() as u64, "drill");
    json!({
        "name": world.id,
        "description": format!("{title}, with {drills}."),
        "version": gym.build.hash,
    })
}

pub(super) fn drills(gym: &Gym) -> Value {
    json!({"drills": Vec::from_iter(gym.drills().into_iter().map(|drill| drill.id))})
}

/// By the action's title, a client knows that it can list tools.
pub(super) fn schemas() -> Value {
    json!({
        "action": {
            "title": "CallToolAction",
            "type": "object",
            "properties": {
                "type": {"enum": ["call_tool", "list_tools"], "default": "call_tool"},
                "tool_name": {"type": "string"},
                "arguments": {"type": "object"},
            },
        },
        "observation": {
            "title": "Observation",
            "type": "object",
            "properties": {
                "instruction": {"type": "string"},
                "input": {},
                "tools": {"type": "array"},
                "tool_name": {"type": "string"},
                "result": {"type": "object"},
                "error": {"type": ["object", "null"]},
            },
        },
        "state": {
            "title": "State",
            "type": "object",
            "properties": {
                "episode_id": {"type": ["string", "null"]},
                "step_count": {"type": "integer"},
                "drill": {"type": ["string", "null"]},
                "scenario": {"type": ["string", "null"]},
                "seed": {"type": ["string", "null"]},
                "done": {"type": "boolean"},
            },
        },
    })
}

pub(super) fn openapi() -> Value {
    let operation =
        |summary: &str| json!({"summary": summary, "responses": {"200": {"description": "JSON"}}});
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "Firedrill gym",
            "description": "An episode is a session of the WebSocket at /ws.",
            "version": PROTOCOL_VERSION,
        },
        "paths": {
            "/health": {"get": operation("Whether the gym is up")},
            "/metadata": {"get": operation("The world's name and build")},
            "/drills": {"get": operation("The ids that a reset takes")},
            "/schema": {"get": operation("The schemas of actions, observations and the state")},
            "/mcp": {"post": operation("Sessions and their tools, by JSON-RPC")},
        },
    })
}
