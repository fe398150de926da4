//! The flags that start a world, and the control parameters that they stand for.

use std::{collections::BTreeMap, path::PathBuf};

use firedrill_control::{
    Error, Result,
    api::{ListenParams, OpenParams, Ports, Receiver, Seed},
};
use serde::{Deserialize, Serialize};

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
    #[arg(
        long,
        value_name = "ID",
        num_args = 0..=1,
        default_missing_value = "",
        conflicts_with_all = ["scenario", "seed"]
    )]
    pub resume: Option<String>,
    #[command(flatten)]
    pub callbacks: CallbackFlags,
}

#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
pub struct CallbackFlags {
    /// Send a receiver's callbacks to a loopback URL; a path in it replaces the declared one
    #[arg(long, value_name = "ID=URL", value_parser = parse_receiver_setting)]
    callback_receiver: Vec<ReceiverSetting>,
    /// Sign a receiver's callbacks with the secret in a variable
    #[arg(long, value_name = "ID=VARIABLE", value_parser = parse_receiver_setting)]
    pub callback_secret_env: Vec<ReceiverSetting>,
}

/// A flag's `ID=VALUE`.
#[derive(Clone, Serialize, Deserialize)]
pub struct ReceiverSetting {
    pub receiver_id: String,
    pub value: String,
}

fn parse_receiver_setting(text: &str) -> Result<ReceiverSetting, &'static str> {
    let Some((receiver_id, value)) = text.split_once('=') else {
        return Err("write the receiver's id, then =, then the value");
    };
    Ok(ReceiverSetting {
        receiver_id: receiver_id.into(),
        value: value.into(),
    })
}

impl WorldFlags {
    pub fn open_params(&self, root: PathBuf) -> Result<OpenParams> {
        Ok(OpenParams {
            root,
            scenario: self.scenario.clone(),
            seed: self.seed,
            callbacks: Some(self.callbacks.receivers()?),
            keep: Some(true),
            resume: Some(self.resume.is_some()),
            resume_id: self.resume.clone().filter(|id| !id.is_empty()),
            ..OpenParams::default()
        })
    }

    pub fn listen_params(&self) -> ListenParams {
        let ports = Ports {
            http: self.port,
            mcp: self.mcp_port,
            cli: self.cli_port,
        };
        ListenParams {
            actor_id: self.actor.clone(),
            ports: Some(ports),
            publish: Some(true),
            ..ListenParams::default()
        }
    }
}

impl CallbackFlags {
    pub fn receivers(&self) -> Result<BTreeMap<String, Receiver>> {
        let mut receivers = BTreeMap::new();
        for setting in &self.callback_receiver {
            let receiver = Receiver {
                origin: setting.value.clone(),
                secret: None,
            };
            receivers.insert(setting.receiver_id.clone(), receiver);
        }

        for setting in &self.callback_secret_env {
            let id = &setting.receiver_id;
            let Some(receiver) = receivers.get_mut(id) else {
                return Err(Error::invalid(format!(
                    "The secret for `{id}` needs --callback-receiver {id}=URL."
                )));
            };
            receiver.secret = Some(read_secret(&setting.value, id)?);
        }
        Ok(receivers)
    }
}

fn read_secret(variable: &str, id: &str) -> Result<String> {
    match std::env::var(variable) {
        Ok(secret) if !secret.is_empty() => Ok(secret),
        _ => Err(Error::invalid(format!(
            "The variable {variable}, which should hold the secret for `{id}`, is not set."
        ))),
    }
}
