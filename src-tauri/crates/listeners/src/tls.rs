//! What both ends of TLS need: the ciphers, and the certificates that this machine trusts.

use std::{
    collections::BTreeSet,
    sync::{Arc, LazyLock},
};

use firedrill_model::Logged;
use tokio_rustls::{
    TlsConnector,
    rustls::{
        ClientConfig, RootCertStore,
        crypto::CryptoProvider,
        pki_types::{CertificateDer, pem::PemObject},
    },
};

/// A slim image has none, and its clients then use their own copies of Mozilla's.
pub(crate) static SYSTEM_ROOTS: LazyLock<Vec<CertificateDer<'static>>> = LazyLock::new(|| {
    let found = rustls_native_certs::load_native_certs();
    for error in found.errors {
        tracing::warn!("Could not read a root certificate: {error}");
    }
    if found.certs.is_empty() {
        return webpki_root_certs::TLS_SERVER_ROOT_CERTS.to_vec();
    }
    found.certs
});

pub(crate) static SYSTEM_CONNECTOR: LazyLock<TlsConnector> =
    LazyLock::new(|| connector_trusting(&SYSTEM_ROOTS));

/// `ring` lacks post-quantum key exchange, which a stand-in on this machine can do without, and
/// builds with only a C compiler.
#[expect(deprecated)]
pub(crate) fn provider() -> Arc<CryptoProvider> {
    tokio_rustls::rustls::crypto::ring::default_provider().into()
}

pub(crate) fn connector_trusting(roots: &[CertificateDer<'static>]) -> TlsConnector {
    let mut store = RootCertStore::empty();
    store.add_parsable_certificates(roots.iter().cloned());
    let config = ClientConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()
        .expect("the default provider has the default versions")
        .with_root_certificates(store)
        .with_no_client_auth();
    TlsConnector::from(Arc::new(config))
}

/// Trusts the system's roots, and those in the PEM files at `paths`.
pub(crate) fn connector_trusting_also(paths: &[String]) -> TlsConnector {
    if paths.is_empty() {
        return SYSTEM_CONNECTOR.clone();
    }
    let mut roots = SYSTEM_ROOTS.clone();
    for path in BTreeSet::from_iter(paths) {
        let certificates = CertificateDer::pem_file_iter(path).or_log("read the user's roots");
        roots.extend(certificates.into_iter().flatten().flatten());
    }
    connector_trusting(&roots)
}
