//! What `firedrill serve` and `firedrill-desktop` share: the flags that start a world, and what they print.

use std::{
    collections::BTreeMap,
    io::Write,
    path::PathBuf,
    sync::{Arc, atomic::AtomicBool},
};

use firedrill_control::{
    Error, Result,
    api::{Binding, ListenParams, OpenParams, Ports, Receiver, Seed, WorldInfo},
    internal::model::json,
};
use serde::{Deserialize, Serialize};

/// `serve` hands its flags to the desktop executable in this variable, as a [`Handover`].
pub const HANDOVER: &str = "FIREDRILL_HANDOVER";
/// The desktop executable's exit code when it cannot open a window.
pub const NO_WINDOW: u8 = 69;

#[derive(Serialize, Deserialize)]
pub struct Handover {
    pub root: PathBuf,
    pub world: WorldFlags,
    pub json: bool,
}

/// A call's values are made on one thread and freed on another, which makes glibc's allocator wait on its locks.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
pub struct WorldFlags {
    /// Start from this scenario
    #[arg(long, value_name = "ID")]
    pub scenario: Option<String>,
    /// The actor that clients act as; needed when the world has several
    #[arg(long, value_name = "ID")]
    pub actor: Option<String>,
    /// Use this seed instead of the world's
    #[arg(long)]
    pub seed: Option<Seed>,
    /// The HTTP listener's port [default: a free one]
    #[arg(long)]
    pub port: Option<u16>,
    /// The MCP listener's port
    #[arg(long, value_name = "PORT")]
    pub mcp_port: Option<u16>,
    /// The CLI listener's port
    #[arg(long, value_name = "PORT")]
    pub cli_port: Option<u16>,
    /// Continue the last world that was changed, or the one with this id, with new credentials
    #[arg(long, value_name = "ID", num_args = 0..=1, default_missing_value = "", conflicts_with_all = ["scenario", "seed"])]
    pub resume: Option<String>,
    #[command(flatten)]
    pub callbacks: CallbackFlags,
}

#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
pub struct CallbackFlags {
    /// Send a receiver's callbacks to a loopback URL; a path in it replaces the declared one
    #[arg(long, value_name = "ID=URL", value_parser = pair)]
    callback_receiver: Vec<(String, String)>,
    /// Sign a receiver's callbacks with the secret in a variable
    #[arg(long, value_name = "ID=VARIABLE", value_parser = pair)]
    pub callback_secret_env: Vec<(String, String)>,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(id, value)| (id.into(), value.into()))
        .ok_or("write the receiver's id, then =, then the value")
}

impl CallbackFlags {
    pub fn receivers(&self) -> Result<BTreeMap<String, Receiver>> {
        let mut receivers: BTreeMap<_, _> = self
            .callback_receiver
            .iter()
            .map(|(id, origin)| {
                (
                    id.clone(),
                    Receiver {
                        origin: origin.clone(),
                        secret: None,
                    },
                )
            })
            .collect();
        for (id, variable) in &self.callback_secret_env {
            let receiver = receivers.get_mut(id).ok_or_else(|| {
                Error::invalid(format!(
                    "The secret for `{id}` needs --callback-receiver {id}=URL."
                ))
            })?;
            let secret = std::env::var(variable)
                .ok()
                .filter(|secret| !secret.is_empty());
            receiver.secret = Some(secret.ok_or_else(|| {
                Error::invalid(format!(
                    "The variable {variable}, which should hold the secret for `{id}`, is not set."
                ))
            })?);
        }
        Ok(receivers)
    }
}

impl WorldFlags {
    pub fn open(&self, root: PathBuf) -> Result<OpenParams> {
        let (scenario, seed, callbacks) = (
            self.scenario.clone(),
            self.seed,
            Some(self.callbacks.receivers()?),
        );
        Ok(OpenParams {
            root,
            scenario,
            seed,
            callbacks,
            keep: Some(true),
            resume: Some(self.resume.is_some()),
            resume_id: self.resume.clone().filter(|id| !id.is_empty()),
            ..OpenParams::default()
        })
    }

    pub fn listen(&self) -> ListenParams {
        let ports = Some(Ports {
            http: self.port,
            mcp: self.mcp_port,
            cli: self.cli_port,
        });
        ListenParams {
            actor_id: self.actor.clone(),
            ports,
            publish: Some(true),
            ..ListenParams::default()
        }
    }
}

/// Writes a line to stdout. A reader that has gone is no reason to stop.
pub fn say(line: impl std::fmt::Display) {
    _ = writeln!(std::io::stdout().lock(), "{line}");
}

pub fn announce_ready(world: &WorldInfo, binding: &Binding, as_json: bool) {
    if as_json {
        let mut line = serde_json::json!({
            "schemaVersion": 1, "command": "serve", "status": "ready",
            "worldInstanceId": world.world_instance_id, "buildHash": world.build_hash, "directory": world.directory,
        });
        json::value(binding)
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(key, value)| line[key] = value.clone());
        return say(line);
    }
    let mut text = format!(
        "{} is running, as the actor {}.\n",
        world.title.as_ref().unwrap_or(&world.world_id),
        binding.actor_id
    );
    if !binding.apps.is_empty() {
        text += "\nApps\n";
        binding
            .apps
            .iter()
            .for_each(|app| text += &format!("  {}: {}\n", app.title, app.url));
    }
    let recipes = binding.connections.iter().map(|one| {
        (
            format!(
                "Recipe {}/{}: {}",
                one.package_id, one.recipe.id, one.recipe.title
            ),
            &one.recipe.environment,
        )
    });
    for (heading, variables) in [("Connection values".to_owned(), &binding.environment)]
        .into_iter()
        .chain(recipes)
    {
        text += &format!("\n{heading}\n");
        variables
            .iter()
            .for_each(|(name, value)| text += &format!("  {name}={value}\n"));
    }
    say(printable(&text) + "\nThese links and tokens are credentials. Press Ctrl+C to stop.");
}

pub fn announce_stopped(as_json: bool) {
    say(if as_json {
        r#"{"schemaVersion":1,"command":"serve","status":"stopped"}"#
    } else {
        "Stopped."
    });
}

/// Text from a pack or an agent must not steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() && c != '\n' && c != '\t',
        "\u{fffd}",
    )
}

/// Resolves on Ctrl+C, or when the system asks the process to end. Signals are caught from the call onwards.
pub fn interrupted() -> impl Future<Output = ()> + Send {
    exit_on_second_signal();
    #[cfg(unix)]
    let signals = {
        use tokio::signal::unix::{SignalKind, signal};
        [
            SignalKind::interrupt(),
            SignalKind::terminate(),
            SignalKind::hangup(),
        ]
        .map(signal)
    };
    #[cfg(windows)]
    let signals = [tokio::signal::windows::ctrl_c()];
    let mut signals: Vec<_> = signals.into_iter().flatten().collect();
    std::future::poll_fn(move |context| {
        match signals
            .iter_mut()
            .any(|signal| signal.poll_recv(context).is_ready())
        {
            true => std::task::Poll::Ready(()),
            false => std::task::Poll::Pending,
        }
    })
}

/// What both executables do first.
pub fn prepare_process() {
    start_logging();
    // With a handler, a write past `ulimit -f` fails instead of killing the process.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    allow_many_connections();
}

/// The first signal starts an orderly end. A second exits from the handler itself, so nothing can hold it up.
fn exit_on_second_signal() {
    let is_ending = Arc::new(AtomicBool::new(false));
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        // In this order, so that the first signal finds the flag still clear.
        _ = signal_hook::flag::register_conditional_shutdown(
            signal,
            128 + signal,
            is_ending.clone(),
        );
        _ = signal_hook::flag::register(signal, is_ending.clone());
    }
}

/// Each listener takes 512 connections, and the usual soft limit is 1,024 files or fewer.
fn allow_many_connections() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        let wanted = maximum.unwrap_or(u64::MAX).min(10_240);
        _ = setrlimit(
            Resource::Nofile,
            Rlimit {
                current: current.map(|current| current.max(wanted)),
                maximum,
            },
        );
    }
}

/// `FIREDRILL_LOG` names a level, such as `debug`. Any other value means `info`.
fn start_logging() {
    use tracing_subscriber::{
        Layer, filter::Targets, layer::SubscriberExt, util::SubscriberInitExt,
    };

    let Ok(level) = std::env::var("FIREDRILL_LOG") else {
        return;
    };
    // Only our own lines, since a library may log a request with its token.
    let own =
        Targets::new().with_target("firedrill", level.parse().unwrap_or(tracing::Level::INFO));
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_filter(own);
    tracing_subscriber::registry().with(lines).init();
}
