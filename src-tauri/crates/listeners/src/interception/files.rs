//! The files that an intercepted program reads. None of them is secret.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::SystemTime,
};

use firedrill_model::{At, Logged, Result, lock};

use super::{
    own_folder::{SessionFolder, own_folder},
    preloads::Preloads,
};
use crate::{proxy::authority::Authority, tls::SYSTEM_ROOTS};

const AUTHORITY_FILE: &str = "authority.pem";

pub(super) struct Files {
    pub directory: PathBuf,
    pub preloads: Preloads,
    pub hosts: Vec<String>,
    pub authority: Option<Arc<Authority>>,
    /// Each holds some roots and the authority.
    bundles: Mutex<HashMap<Roots, PathBuf>>,
    _temporary: Option<SessionFolder>,
}

/// What a program would have trusted.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Roots {
    None,
    System,
    File {
        path: PathBuf,
        modified: Option<SystemTime>,
    },
}

impl Roots {
    pub fn in_file(path: PathBuf) -> Self {
        let modified = path.metadata().and_then(|file| file.modified()).ok();
        Self::File { path, modified }
    }

    fn read(&self) -> Vec<u8> {
        match self {
            Self::None => Vec::new(),
            Self::System => {
                let blocks = SYSTEM_ROOTS.iter();
                let blocks = blocks.map(|root| pem::Pem::new("CERTIFICATE", root.to_vec()));
                pem::encode_many(&Vec::from_iter(blocks)).into()
            }
            // The program could not have read it either.
            Self::File { path, .. } => fs::read(path)
                .or_log("read the user's roots")
                .unwrap_or_default(),
        }
    }
}

impl Files {
    pub fn write_temporary(hosts: Vec<String>) -> Result<Self> {
        let parent = own_folder().at("write in", &std::env::temp_dir())?;
        let folder = SessionFolder::create_in(&parent).at("write in", &parent)?;
        let mut files = Self::write(folder.path().into(), Preloads::write_below(&parent)?, hosts)?;
        files._temporary = Some(folder);
        Ok(files)
    }

    /// The preloads too.
    pub fn write_into(directory: &Path, hosts: Vec<String>) -> Result<Self> {
        let directory = std::path::absolute(directory).at("write in", directory)?;
        let preloads = Preloads::write_below(&directory)?;
        Self::write(directory, preloads, hosts)
    }

    fn write(directory: PathBuf, preloads: Preloads, hosts: Vec<String>) -> Result<Self> {
        let authority = Authority::new(&hosts)?;
        if let Some(authority) = &authority {
            let path = directory.join(AUTHORITY_FILE);
            fs::write(&path, authority.certificate_pem()).at("write", &path)?;
        }
        Ok(Self {
            directory,
            preloads,
            hosts,
            authority: authority.map(Arc::new),
            bundles: Mutex::default(),
            _temporary: None,
        })
    }

    pub fn exist(&self) -> bool {
        let has_authority = self.hosts.is_empty() || self.directory.join(AUTHORITY_FILE).is_file();
        has_authority && self.preloads.exist()
    }

    /// A file of `roots` and the authority. `None` if there is no authority to add.
    pub fn bundle_with(&self, roots: Roots) -> Result<Option<PathBuf>> {
        let Some(authority) = &self.authority else {
            return Ok(None);
        };
        let mut bundles = lock(&self.bundles);
        if let Some(path) = bundles.get(&roots) {
            return Ok(Some(path.clone()));
        }
        let path = self.directory.join(format!("roots-{}.pem", bundles.len()));
        let own = authority.certificate_pem();
        let text = [&roots.read(), "\n".as_bytes(), own.as_bytes()].concat();
        fs::write(&path, text).at("write", &path)?;
        bundles.insert(roots, path.clone());
        Ok(Some(path))
    }
}
