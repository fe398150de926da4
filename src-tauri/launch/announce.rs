//! What `firedrill serve` prints when its world is ready, and when it has stopped.

use firedrill_control::api::{Binding, Environment, WorldInfo};
use serde_json::{Value, json};

use super::terminal::{OutputFormat, print_line, printable};

pub fn ready(world: &WorldInfo, binding: &Binding, format: OutputFormat) {
    match format {
        OutputFormat::Text => print_line(printable(&ready_text(world, binding))),
        OutputFormat::Json => print_line(ready_json(world, binding)),
    }
}

pub fn stopped(format: OutputFormat) {
    match format {
        OutputFormat::Text => print_line("Stopped."),
        OutputFormat::Json => {
            print_line(json!({"schemaVersion": 1, "command": "serve", "status": "stopped"}));
        }
    }
}

fn ready_json(world: &WorldInfo, binding: &Binding) -> Value {
    let mut line = json!({
        "schemaVersion": 1,
        "command": "serve",
        "status": "ready",
        "worldInstanceId": world.world_instance_id,
        "buildHash": world.build_hash,
        "directory": world.directory,
    });
    if let Value::Object(fields) = json!(binding) {
        for (key, value) in fields {
            line[key] = value;
        }
    }
    line
}

fn ready_text(world: &WorldInfo, binding: &Binding) -> String {
    let title = world.title.as_ref().unwrap_or(&world.world_id);
    let mut text = format!("{title} is running, as the actor {}.\n", binding.actor_id);

    if !binding.apps.is_empty() {
        text += "\nApps\n";
        for app in &binding.apps {
            text += &format!("  {}: {}\n", app.title, app.url);
        }
    }

    text += &variables_section("Connection values", &binding.environment);
    for connection in &binding.connections {
        let recipe = &connection.recipe;
        let heading = format!(
            "Recipe {}/{}: {}",
            connection.package_id, recipe.id, recipe.title
        );
        text += &variables_section(&heading, &recipe.environment);
    }

    text + "\nThese links and tokens are credentials. Press Ctrl+C to stop."
}

fn variables_section(heading: &str, variables: &Environment) -> String {
    let mut text = format!("\n{heading}\n");
    for (name, value) in variables {
        text += &format!("  {name}={value}\n");
    }
    text
}
