//! What `firedrill serve` prints when its world is ready, and when it has stopped.

use firedrill_control::{
    Control,
    api::{Binding, Empty, Environment, Notification, WorldInfo},
    transport::redact,
};
use serde_json::{Value, json};

use super::terminal::{OutputFormat, print_line, printable};

/// What is known once a world runs.
pub struct Ready<'a> {
    pub world: &'a WorldInfo,
    /// `None` until the inspector has asked which actor to listen as.
    pub binding: Option<&'a Binding>,
    pub inspector_url: Option<&'a str>,
}

pub fn ready(ready: &Ready<'_>, format: OutputFormat) {
    match format {
        OutputFormat::Text => print_line(printable(&ready_text(ready))),
        OutputFormat::Json => print_line(ready_json(ready)),
    }
}

/// The terminal is told how to connect to each world that an inspector publishes.
pub async fn if_published(
    control: &Control,
    notification: &Notification,
    inspector_url: Option<&str>,
    format: OutputFormat,
) {
    // A world that has been closed since needs no announcement.
    if let Notification::Published {
        world_instance_id,
        binding,
    } = notification
        && let Ok(world) = control.world_describe(world_instance_id, Empty {}).await
    {
        let published = Ready {
            world: &world,
            binding: Some(binding),
            inspector_url,
        };
        ready(&published, format);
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

fn ready_json(ready: &Ready<'_>) -> Value {
    let world = ready.world;
    let mut line = json!({
        "schemaVersion": 1,
        "command": "serve",
        "status": "ready",
        "worldInstanceId": world.world_instance_id,
        "buildHash": world.build_hash,
        "directory": world.directory,
    });
    if let Some(url) = ready.inspector_url {
        line["inspectorUrl"] = url.into();
    }
    if let Value::Object(fields) = json!(ready.binding) {
        for (key, value) in fields {
            line[key] = value;
        }
    }
    line
}

fn ready_text(ready: &Ready<'_>) -> String {
    let title = ready.world.title.as_ref().unwrap_or(&ready.world.world_id);
    let mut text = match ready.binding {
        Some(binding) => {
            let heading = format!("{title} is running, as the actor {}.\n", binding.actor_id);
            heading + &binding_text(binding) + &hosts_text(ready.world)
        }
        None => format!("{title} is running. Choose its actor in the inspector.\n"),
    };
    // Last, where it is still on the screen.
    if let Some(url) = ready.inspector_url {
        text += &format!("\nInspector\n  {url}\n");
    }
    text + "\nThese links and tokens are credentials. Press Ctrl+C to stop."
}

fn hosts_text(world: &WorldInfo) -> String {
    let mut text = String::new();
    for tool in world.tools.iter() {
        if let Some(hosts) = &tool.manifest.hosts {
            text += &format!("  {}: {}\n", tool.title, hosts.join(", "));
        }
    }
    if text.is_empty() {
        return text;
    }
    format!("\nAn unchanged agent reaches these with `firedrill world exec -- COMMAND`\n{text}")
}

fn binding_text(binding: &Binding) -> String {
    let mut text = String::new();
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
    text
}

fn variables_section(heading: &str, variables: &Environment) -> String {
    let mut text = format!("\n{heading}\n");
    for (name, value) in variables {
        // The user knows a token that they supplied, and a container's log need not.
        let is_generated = value.starts_with("fdt_");
        let shown = if is_generated { value } else { &redact(value) };
        text += &format!("  {name}={shown}\n");
    }
    text
}
