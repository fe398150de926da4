//! Starts a program in a network namespace of its own, where it reaches only some of our ports.
//!
//! The child makes the namespace and listens on those ports in it before it becomes the program.
//! It hands the sockets back, and this process relays what they accept.

#[cfg(target_os = "linux")]
mod linux;

use std::{io, net::Ipv4Addr};

use firedrill_model::Logged;
use tokio::{
    net::{TcpListener, TcpStream},
    process::Command,
};

use crate::server::{Server, send_at_once};

/// The program's ports work until this is dropped.
pub struct Relay {
    _servers: Vec<Server>,
}

/// `spawn` starts the command. The error is `Unsupported` if the namespace could not be made.
#[cfg(target_os = "linux")]
pub fn spawn_isolated<T>(
    command: &mut Command,
    ports: &[u16],
    spawn: impl FnOnce(&mut Command) -> io::Result<T>,
) -> io::Result<(T, Relay)> {
    let (from_child, to_parent) = std::os::unix::net::UnixDatagram::pair()?;
    from_child.set_nonblocking(true)?;
    let namespace = linux::Namespace::new(ports, to_parent)?;
    // SAFETY: `enter` makes only system calls, and neither allocates nor takes a lock.
    unsafe { command.pre_exec(move || namespace.enter()) };

    let spawned = spawn(command);
    let sockets = linux::receive_sockets(&from_child);
    if let Err(error) = &spawned
        && sockets.is_empty()
    {
        let why = format!("isolation needs user namespaces, which this system refused ({error})");
        return Err(io::Error::new(io::ErrorKind::Unsupported, why));
    }
    let mut servers = Vec::new();
    for socket in sockets {
        socket.set_nonblocking(true)?;
        let socket = TcpListener::from_std(socket)?;
        // The port outside has the limit on connections.
        servers.push(Server::start(socket, usize::MAX, |inside| async {
            relay(inside).await.or_log("relay a connection");
        }));
    }
    Ok((spawned?, Relay { _servers: servers }))
}

#[cfg(not(target_os = "linux"))]
pub fn spawn_isolated<T>(
    _: &mut Command,
    _: &[u16],
    _: impl FnOnce(&mut Command) -> io::Result<T>,
) -> io::Result<(T, Relay)> {
    let why = "isolation needs Linux";
    Err(io::Error::new(io::ErrorKind::Unsupported, why))
}

/// To the port of the same number outside.
async fn relay(mut inside: TcpStream) -> io::Result<()> {
    let port = inside.local_addr()?.port();
    let mut outside = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await?;
    send_at_once(&outside);
    tokio::io::copy_bidirectional(&mut inside, &mut outside).await?;
    Ok(())
}
