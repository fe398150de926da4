//! A certificate authority for the hosts that Tools stand in for. Its key never leaves memory.

use std::{
    collections::HashMap,
    net::{Ipv4Addr, Ipv6Addr},
    sync::{Arc, Mutex},
};

use firedrill_model::{Error, Result, lock, random_hex};
use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, CidrSubnet, DistinguishedName, DnType,
    ExtendedKeyUsagePurpose, GeneralSubtree, IsCa, KeyPair, KeyUsagePurpose, NameConstraints,
};
use time::{Duration, OffsetDateTime};
use tokio_rustls::{TlsAcceptor, rustls::ServerConfig};

use crate::tls;

/// With a wildcard, a program can ask for any number of names.
pub(super) const MAX_KEPT_HOSTS: usize = 256;

pub(crate) struct Authority {
    issuer: CertifiedIssuer<'static, KeyPair>,
    /// By host.
    acceptors: Mutex<HashMap<String, TlsAcceptor>>,
}

impl Authority {
    /// `None` for no hosts, since an authority that names none could vouch for any.
    pub fn new(hosts: &[String]) -> Result<Option<Self>> {
        if hosts.is_empty() {
            return Ok(None);
        }
        let mut params = certificate_named(&format!("Firedrill session {}", random_hex(8)));
        params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        params.name_constraints = Some(limited_to(hosts));

        let key = KeyPair::generate().map_err(failed)?;
        Ok(Some(Self {
            issuer: CertifiedIssuer::self_signed(params, key).map_err(failed)?,
            acceptors: Mutex::default(),
        }))
    }

    pub fn certificate_pem(&self) -> String {
        self.issuer.pem()
    }

    pub fn acceptor_for(&self, host: &str) -> Result<TlsAcceptor> {
        let mut acceptors = lock(&self.acceptors);
        if let Some(acceptor) = acceptors.get(host) {
            return Ok(acceptor.clone());
        }
        if acceptors.len() >= MAX_KEPT_HOSTS {
            acceptors.clear();
        }
        let acceptor = TlsAcceptor::from(Arc::new(self.server_config(host)?));
        acceptors.insert(host.into(), acceptor.clone());
        Ok(acceptor)
    }

    fn server_config(&self, host: &str) -> Result<ServerConfig> {
        let mut params = certificate_named("Firedrill stand-in");
        let name = host.try_into().map_err(failed)?;
        params.subject_alt_names = vec![rcgen::SanType::DnsName(name)];
        // Python 3.13 and later ask for each of these.
        params.is_ca = IsCa::ExplicitNoCa;
        params.use_authority_key_identifier_extension = true;
        params.key_usages = vec![KeyUsagePurpose::DigitalSignature];
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];

        let key = KeyPair::generate().map_err(failed)?;
        let certificate = params.signed_by(&key, &self.issuer).map_err(failed)?;
        let mut config = ServerConfig::builder_with_provider(tls::provider())
            .with_safe_default_protocol_versions()
            .map_err(failed)?
            .with_no_client_auth()
            .with_single_cert(vec![certificate.into()], key.into())
            .map_err(failed)?;
        config.alpn_protocols = vec![b"http/1.1".to_vec(), b"http/1.0".to_vec()];
        Ok(config)
    }
}

fn certificate_named(name: &str) -> CertificateParams {
    let mut params = CertificateParams::default();
    params.distinguished_name = DistinguishedName::new();
    params.distinguished_name.push(DnType::CommonName, name);
    // Apple's systems refuse a certificate that lasts much longer.
    let now = OffsetDateTime::now_utc();
    params.not_before = now - Duration::days(1);
    params.not_after = now + Duration::days(365);
    params
}

/// A permitted name covers those below it too. Addresses are a kind of their own, and would be
/// free unless they were excluded.
fn limited_to(hosts: &[String]) -> NameConstraints {
    let subtree = |host: &String| GeneralSubtree::DnsName(host.trim_start_matches("*.").into());
    let everywhere = [Ipv4Addr::UNSPECIFIED.into(), Ipv6Addr::UNSPECIFIED.into()];
    NameConstraints {
        permitted_subtrees: hosts.iter().map(subtree).collect(),
        excluded_subtrees: everywhere
            .map(|address| GeneralSubtree::IpAddress(CidrSubnet::from_addr_prefix(address, 0)))
            .into(),
    }
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::io(format!("Cannot make a certificate: {error}."))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tls::connector_trusting;

    async fn is_trusted_for(authority: &Authority, host: &'static str) -> bool {
        let (client, server) = tokio::io::duplex(1 << 16);
        let connecting = connector_trusting(&[authority.issuer.der().clone()]);
        let (connected, _) = tokio::join!(
            connecting.connect(host.try_into().unwrap(), client),
            authority.acceptor_for(host).unwrap().accept(server)
        );
        connected.is_ok()
    }

    #[tokio::test]
    async fn it_can_vouch_only_for_its_hosts() {
        let hosts = ["api.bank.test".to_owned(), "*.shop.test".to_owned()];
        let authority = Authority::new(&hosts).unwrap().unwrap();
        assert!(is_trusted_for(&authority, "api.bank.test").await);
        assert!(is_trusted_for(&authority, "eu.shop.test").await);
        assert!(!is_trusted_for(&authority, "bank.test").await);
        assert!(!is_trusted_for(&authority, "model.test").await);
        assert!(Authority::new(&[]).unwrap().is_none());
    }
}
