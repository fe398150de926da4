//! The flags that start a world, and the control parameters that they stand for.

use std::{
    collections::BTreeMap,
    net::{IpAddr, Ipv4Addr},
    path::PathBuf,
};

use firedrill_control::{
    Error, Result, SessionStart,
    api::{ListenParams, NetworkParams, OpenParams, Ports, Receiver, RemoteProxy, Seed},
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
    #[command(flatten)]
    network: NetworkFlags,
    #[command(flatten)]
    proxy: ProxyFlags,
}

#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "For other machines and containers")]
pub struct NetworkFlags {
    /// Listen on this address, such as 0.0.0.0; it needs a token [default: 127.0.0.1]
    #[arg(long, value_name = "ADDRESS", value_parser = parse_address)]
    listen: Option<IpAddr>,
    /// A name by which clients know this machine; may be repeated
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// Take the listeners' token from this variable
    #[arg(long, value_name = "VARIABLE", conflicts_with = "token_file")]
    token_env: Option<String>,
    /// Take the listeners' token from this file
    #[arg(long, value_name = "PATH")]
    token_file: Option<PathBuf>,
}

#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "For other machines and containers")]
struct ProxyFlags {
    /// Open the proxy on this port, for an unchanged agent on another machine
    #[arg(long, value_name = "PORT", requires = "proxy_dir")]
    proxy_port: Option<u16>,
    /// Write that agent's env.sh and its files here, which it has at the same path
    #[arg(long, value_name = "DIR", requires = "proxy_port")]
    proxy_dir: Option<PathBuf>,
}

fn parse_address(text: &str) -> Result<IpAddr, &'static str> {
    if text == "localhost" {
        return Ok(Ipv4Addr::LOCALHOST.into());
    }
    let address = text.trim_matches(['[', ']']).parse();
    address.or(Err(
        "write an address such as 0.0.0.0, and give the port with --port",
    ))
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
    pub fn session_start(&self, root: PathBuf) -> Result<SessionStart> {
        let open = OpenParams {
            root: std::path::absolute(&root).unwrap_or(root),
            scenario: self.scenario.clone(),
            seed: self.seed,
            callbacks: Some(self.callbacks.receivers()?),
            keep: Some(true),
            resume: Some(self.resume.is_some()),
            resume_id: self.resume.clone().filter(|id| !id.is_empty()),
            ..OpenParams::default()
        };
        let ports = Ports {
            http: self.port,
            mcp: self.mcp_port,
            cli: self.cli_port,
        };
        let proxy = self.proxy.proxy_port.zip(self.proxy.proxy_dir.clone());
        let network = NetworkParams {
            proxy: proxy.map(|(port, directory)| RemoteProxy { port, directory }),
            ..self.network.params()?
        };
        let listen = ListenParams {
            actor_id: self.actor.clone(),
            ports: Some(ports),
            publish: Some(true),
            network: Some(network),
            ..ListenParams::default()
        };
        Ok(SessionStart { open, listen })
    }
}

impl NetworkFlags {
    pub fn params(&self) -> Result<NetworkParams> {
        Ok(NetworkParams {
            address: self.listen,
            allow_hosts: Some(self.allow_host.clone()),
            token: self.token()?,
            proxy: None,
        })
    }

    fn token(&self) -> Result<Option<String>> {
        let text = match (&self.token_env, &self.token_file) {
            (Some(variable), _) => read_secret(variable, "the token")?,
            (_, Some(path)) => std::fs::read_to_string(path).map_err(|error| {
                Error::invalid(format!(
                    "Cannot read the token in {}: {error}.",
                    path.display()
                ))
            })?,
            (None, None) => return Ok(None),
        };
        // An editor adds a line's end, and some a byte order mark.
        Ok(Some(text.trim_start_matches('\u{feff}').trim().into()))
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
            receiver.secret = Some(read_secret(
                &setting.value,
                &format!("the secret for `{id}`"),
            )?);
        }
        Ok(receivers)
    }
}

fn read_secret(variable: &str, what: &str) -> Result<String> {
    match std::env::var(variable) {
        Ok(secret) if !secret.is_empty() => Ok(secret),
        _ => Err(Error::invalid(format!(
            "The variable {variable}, which should hold {what}, is not set."
        ))),
    }
}
