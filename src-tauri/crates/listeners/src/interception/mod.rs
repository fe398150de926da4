//! Making an unchanged program use the proxy: its credential, variables, preloads and roots.

mod files;
pub(crate) mod names;
mod own_folder;
mod own_variables;
mod preloads;
mod shell_script;
mod types;
mod variables;

use std::{
    collections::HashMap,
    path::Path,
    sync::{Arc, Mutex},
};

use firedrill_model::{
    At, Credential, Environment, Error, HostRule, Result, is_loopback_host, lock,
};
use firedrill_world::{Party, Via};
pub use own_variables::OwnVariables;
pub use types::Interception;
pub(crate) use types::WorldSide;

use self::files::Files;
use crate::{
    binding::Endpoint,
    models::{ModelRecording, Recorder},
    network::Network,
    proxy::{
        ProxyPort,
        permit::{HostRoutes, Issued, Permit},
        upstream::Upstream,
    },
};

#[derive(Clone, PartialEq)]
pub struct InterceptOptions {
    /// `None` allows any.
    pub allowed_hosts: Option<Vec<HostRule>>,
    pub variables: OwnVariables,
    pub party: Party,
    /// The program will have no way out but the proxy.
    pub is_isolated: bool,
    /// With one, the program's calls to its model are journalled.
    pub recording: Option<ModelRecording>,
}

/// It works until it is dropped.
pub(crate) struct Intercepting {
    pub interception: Interception,
    build_hash: String,
    files: Arc<Files>,
    recorder: Option<Arc<Recorder>>,
    _issued: Issued,
    _session: Arc<Session>,
}

/// One proxy for any number of programs and worlds. It opens at its first use.
#[derive(Clone, Default)]
pub struct Interceptor(Arc<Mutex<Option<Arc<Session>>>>);

struct Session {
    port: ProxyPort,
    /// By the hosts that their authority is limited to.
    files: Mutex<HashMap<Vec<String>, Arc<Files>>>,
}

impl Intercepting {
    pub fn is_current_for(&self, side: &WorldSide) -> bool {
        self.build_hash == side.handle.catalog().build_hash() && self.files.exist()
    }

    /// Returns once the model calls that were under way are in the journal.
    pub async fn close(self) {
        let recorder = self.recorder.clone();
        drop(self);
        if let Some(recorder) = recorder {
            recorder.stopped().await;
        }
    }
}

impl Interceptor {
    /// Its port closes, and its files go, once the last interception has ended.
    pub fn close(&self) {
        lock(&self.0).take();
    }

    pub(crate) fn start(
        &self,
        side: WorldSide,
        options: &InterceptOptions,
    ) -> Result<Intercepting> {
        let session = self.session()?;
        let mut hosts = side.handle.catalog().hosts();
        let mut recorder = None;
        if let Some(recording) = options.recording.clone() {
            let own = recorder.insert(Arc::new(Recorder::new(
                recording,
                &options.variables.effective,
            )?));
            hosts.extend(own.servers.hosts().cloned());
            hosts.sort();
            hosts.dedup();
        }
        let files = session.files_for(hosts)?;
        let credential = Credential::generate();
        let authority = session.port.origin.replace("http://", "");
        session.intercept(files, side, options, recorder, credential, &authority)
    }

    fn session(&self) -> Result<Arc<Session>> {
        let mut open = lock(&self.0);
        if let Some(session) = &*open {
            return Ok(session.clone());
        }
        Ok(open.insert(Session::open(&Network::default(), 0)?).clone())
    }
}

/// For a program on another machine, which shares only `directory` with this one. Its `env.sh`
/// holds no credential, but reads the user's own token from a variable.
pub(crate) fn start_remote(side: WorldSide, port: u16, directory: &Path) -> Result<Intercepting> {
    let network = side.group.network.clone();
    let Some(credential) = network.token.clone() else {
        return Err(Error::invalid(
            "A proxy for another machine needs a token of your own. Give it with --token-env \
             VARIABLE or --token-file PATH.",
        ));
    };
    let session = Session::open(&network, port)?;
    let files = Files::write_into(directory, side.handle.catalog().hosts())?;
    let options = InterceptOptions {
        allowed_hosts: None,
        variables: OwnVariables::of_child(&Environment::new()),
        party: Party::Agent,
        is_isolated: false,
        recording: None,
    };
    let authority = network.remote_authority(session.port.number);
    let intercepting =
        session.intercept(files.into(), side, &options, None, credential, &authority)?;

    let script = intercepting.files.directory.join("env.sh");
    let text = shell_script::write(&intercepting.interception);
    std::fs::write(&script, text).at("write", &script)?;
    Ok(intercepting)
}

impl Session {
    fn open(network: &Network, port: u16) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            port: ProxyPort::open(network, port)?,
            files: Mutex::default(),
        }))
    }

    fn files_for(&self, hosts: Vec<String>) -> Result<Arc<Files>> {
        let mut all = lock(&self.files);
        // The system may clear old temporary files away under a world that runs for days.
        if let Some(files) = all.get(&hosts).filter(|files| files.exist()) {
            return Ok(files.clone());
        }
        let files = Arc::new(Files::write_temporary(hosts.clone())?);
        all.insert(hosts, files.clone());
        Ok(files)
    }

    /// `authority` is the proxy's `HOST:PORT`, as the program reaches it.
    fn intercept(
        self: Arc<Self>,
        files: Arc<Files>,
        side: WorldSide,
        options: &InterceptOptions,
        recorder: Option<Arc<Recorder>>,
        credential: Credential,
        authority: &str,
    ) -> Result<Intercepting> {
        let proxy = Endpoint {
            url: format!("http://{authority}"),
            token: credential.expose().into(),
        };
        let mut keys = variables::keys(&side, &proxy.token);
        keys.extend(options.recording.iter().flat_map(ModelRecording::keys));
        let mut environment = variables::with_proxy(&options.variables, &proxy, &files)?;
        environment.extend(keys.clone());

        let rules = options.allowed_hosts.iter().flatten();
        let local_rules = rules.filter(|rule| is_loopback_host(&rule.name));
        let mut local_ports = Vec::from_iter(local_rules.filter_map(|rule| rule.port));
        local_ports.push(self.port.number);
        local_ports.extend(&side.ports);
        local_ports.sort_unstable();
        local_ports.dedup();

        let permit = Permit {
            credential,
            handle: side.handle.via(Via::Proxy),
            group: side.group,
            hosts: side.handle.catalog().hosts(),
            authority: files.authority.clone(),
            allowed_hosts: options.allowed_hosts.clone(),
            world_ports: side.ports,
            upstream: Upstream::of(&options.variables.effective),
            routes: HostRoutes::default(),
            party: options.party,
            is_isolated: options.is_isolated,
            recorder: recorder.clone(),
        };
        if let Some(recorder) = &recorder {
            let is_in_world = |host: &str| permit.stands_in_for(host);
            environment.extend(
                recorder
                    .servers
                    .variables(&proxy.url, &proxy.token, is_in_world),
            );
        }
        Ok(Intercepting {
            interception: Interception {
                proxy,
                hosts: files.hosts.clone(),
                directory: files.directory.clone(),
                preloads: files.preloads.0.clone(),
                environment,
                keys,
                local_ports,
            },
            build_hash: permit.handle.catalog().build_hash().into(),
            files,
            recorder,
            _issued: self.port.permits.issue(permit),
            _session: self,
        })
    }
}
