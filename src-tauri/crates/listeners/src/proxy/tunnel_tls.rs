//! Opens a tunnel in a real host's name, with the session's authority.

use firedrill_model::{Code, Logged, Status};
use firedrill_world::{Party, Refused};
use tokio::{
    io::{AsyncBufRead, AsyncBufReadExt},
    time::timeout,
};

use super::permit::Permit;
use crate::{body::CLIENT_TIMEOUT, server::Stream};

/// The first byte of a TLS connection.
const TLS_HANDSHAKE: u8 = 0x16;

pub(super) struct Opened {
    pub stream: Box<dyn Stream>,
    /// Some clients tunnel plain HTTP too.
    pub is_tls: bool,
}

pub(super) async fn open(
    mut client: impl Stream + AsyncBufRead,
    permit: &Permit,
    host: &str,
) -> Option<Opened> {
    let opening = timeout(CLIENT_TIMEOUT, client.fill_buf())
        .await
        .ok()?
        .ok()?;
    if opening.first() != Some(&TLS_HANDSHAKE) {
        return Some(Opened {
            stream: Box::new(client),
            is_tls: false,
        });
    }

    let Some(authority) = &permit.authority else {
        report_handshake(permit, host, "no Tool had this host when it began").await;
        return None;
    };
    let acceptor = authority.acceptor_for(host).or_log("make a certificate")?;
    match timeout(CLIENT_TIMEOUT, acceptor.accept(client)).await {
        Ok(Ok(secured)) => {
            return Some(Opened {
                stream: Box::new(secured),
                is_tls: true,
            });
        }
        // Any other kind is a client that went away, as from a connection opened in advance.
        Ok(Err(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
            report_handshake(permit, host, error).await;
        }
        _ => {}
    }
    None
}

/// The program shows only that a certificate was wrong, so Activity says what to do.
async fn report_handshake(permit: &Permit, host: &str, why: impl std::fmt::Display) {
    if permit.party != Party::Agent {
        return;
    }
    let refused = Refused {
        subject: format!("CONNECT {host}"),
        status: Status::Invalid,
        code: Code::HttpTlsFailed.into(),
        message: format!("The program did not accept the world as {host}: {why}."),
        suggestion: Some(
            "It must trust the roots in SSL_CERT_FILE. If a reload added the host, start the \
             program again."
                .into(),
        ),
        package_id: None,
        client: None,
        arguments: None,
        exchange: None,
        stack: None,
    };
    permit.handle.refuse(refused).await;
}
