//! `firedrill gym`.

use std::{path::PathBuf, pin::pin, process::ExitCode, sync::Arc};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use firedrill_control::{
    Control, Error, Result, Session, SessionStart,
    api::{
        GymEpisodesParams, GymInfo, KeepPolicy, ListenParams, NetworkParams, Notification,
        OpenGymParams, OpenParams, ServeGymParams,
    },
    web::WebInspector,
};
use serde_json::json;
use tokio::sync::mpsc::UnboundedReceiver;

use crate::{
    inspector_files,
    launch::{flags::NetworkFlags, process},
    output::{Output, note, warn},
};

#[derive(clap::Args)]
pub struct Flags {
    /// Serve a suite's drills
    #[arg(long, value_name = "ID")]
    suite: Option<String>,
    /// Serve drills with this tag; may be repeated
    #[arg(long)]
    tag: Vec<String>,
    /// Serve drills whose id or title has this text
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// The gym's port [default: a free one]
    #[arg(long)]
    port: Option<u16>,
    /// Refuse a reset while so many episodes are live [default: 20000]
    #[arg(long, value_name = "N")]
    max_live: Option<usize>,
    /// Close an episode that is not used for so long [default: 1800]
    #[arg(long, value_name = "N")]
    idle_seconds: Option<u64>,
    /// Write a report of each episode, or of each that did not pass
    #[arg(long, value_name = "WHICH", value_parser = keep_policies())]
    keep: Option<KeepPolicy>,
    /// Add each episode to this JSON Lines file
    #[arg(long, value_name = "FILE")]
    trajectories: Option<PathBuf>,
    /// Also serve the inspector to a browser, to watch the episodes
    #[arg(long)]
    web: bool,
    /// The inspector's port [default: a free one]
    #[arg(long, value_name = "PORT")]
    web_port: Option<u16>,
    #[command(flatten)]
    network: NetworkFlags,
}

fn keep_policies() -> impl TypedValueParser<Value = KeepPolicy> {
    PossibleValuesParser::new(["failed", "all"]).map(|which| match which.as_str() {
        "all" => KeepPolicy::All,
        _ => KeepPolicy::Failed,
    })
}

pub async fn run(root: PathBuf, flags: Flags, output: &Output) -> Result<ExitCode> {
    let interrupted = pin!(process::interrupted());
    let control = Control::new();
    let notifications = control.notifications();
    let is_watched = flags.web || flags.web_port.is_some();
    let network = flags.network.params()?;
    let open = OpenGymParams {
        root,
        suite: flags.suite,
        tags: Some(flags.tag),
        filter: flags.filter,
        max_live: flags.max_live,
        idle_ms: flags
            .idle_seconds
            .map(|seconds| seconds.saturating_mul(1000)),
        watch: Some(is_watched),
        from_command_line: Some(true),
        ..OpenGymParams::default()
    };
    let serve = ServeGymParams {
        gym_id: control.gym_open(open).await?.gym_id,
        port: flags.port,
        network: Some(network.clone()),
        keep: flags.keep,
        trajectories: flags.trajectories,
    };
    let gym = control.gym_serve(serve).await?;
    let mut inspector = None;
    if is_watched {
        inspector = Some(start_inspector(&control, &gym, network, flags.web_port)?);
    }
    announce(&gym, inspector.as_ref(), output);

    tokio::select! {
        () = interrupted => {}
        () = tell_of_problems(notifications) => {}
    }
    let counts = GymEpisodesParams {
        gym_id: gym.gym_id,
        limit: Some(0),
        ..GymEpisodesParams::default()
    };
    let counts = control.gym_episodes(counts).await?;
    control.close().await;
    let (finished, rewarded) = (counts.finished, counts.rewarded);
    output.print(
        "stopped",
        json!({"finished": finished, "rewarded": rewarded}),
        format!("Stopped. Episodes finished: {finished}. Rewarded: {rewarded}."),
    );
    Ok(ExitCode::SUCCESS)
}

/// A trainer sees only the reward, and would otherwise learn from zeros that mean nothing.
async fn tell_of_problems(mut notifications: UnboundedReceiver<Notification>) {
    while let Some(notification) = notifications.recv().await {
        if let Notification::GymProblem {
            drill_id, message, ..
        } = notification
        {
            note(format_args!(
                "An episode of {drill_id} is inconclusive, and its reward is 0. {message}"
            ));
        }
    }
}

/// Its own world, which is no episode's, starts when a page first asks for it.
fn start_inspector(
    control: &Control,
    gym: &GymInfo,
    network: NetworkParams,
    port: Option<u16>,
) -> Result<WebInspector> {
    if !inspector_files::exist() {
        return Err(Error::not_found(inspector_files::MISSING));
    }
    let start = SessionStart {
        open: OpenParams {
            root: gym.root.clone(),
            ..OpenParams::default()
        },
        listen: ListenParams {
            network: Some(network),
            ..ListenParams::default()
        },
    };
    let session = Arc::new(Session::new(control.clone(), Some(start)));
    WebInspector::start(session, port.unwrap_or(0), inspector_files::read)
}

fn announce(gym: &GymInfo, inspector: Option<&WebInspector>, output: &Output) {
    warn(&gym.warnings);
    for skipped in &gym.skipped {
        note(format_args!(
            "Skipped {}. {}",
            skipped.drill_id, skipped.reason
        ));
    }
    let url = gym.url.as_deref().unwrap_or_default();
    let ids = Vec::from_iter(gym.drills.iter().map(|drill| &drill.id));
    let mut fields = json!({"url": url, "buildHash": gym.build_hash, "drills": ids});
    let drills = if ids.len() == 1 { "drill" } else { "drills" };
    let (import, headers) = if gym.needs_token {
        (
            "import os\n  ",
            r#", headers={"Authorization": "Bearer " + os.environ["FIREDRILL_TOKEN"]}"#,
        )
    } else {
        ("", "")
    };
    let mut text = format!(
        "Serving {} {drills} by the OpenEnv protocol at {url}\n\n  \
         {import}from openenv import GenericEnvClient\n  \
         with GenericEnvClient(base_url=\"{url}\"{headers}).sync() as env:\n      \
         print(env.reset(drill=\"{}\").observation)\n",
        ids.len(),
        ids[0]
    );
    if let Some(inspector) = inspector {
        fields["inspectorUrl"] = inspector.url.as_str().into();
        text += &format!(
            "\nInspector (the link is a credential)\n  {}\n",
            inspector.url
        );
    }
    output.print("ready", fields, text + "\nPress Ctrl+C to stop.");
}
