//! The system calls behind isolation.

use std::{
    ffi::CStr,
    io::{self, IoSlice, IoSliceMut},
    mem::MaybeUninit,
    net::{Ipv4Addr, SocketAddrV4, TcpListener},
    os::{
        fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd},
        unix::net::UnixDatagram,
    },
};

use rustix::{
    fs::{Mode, OFlags},
    net::{
        self, AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags,
        SendAncillaryBuffer, SendAncillaryMessage, SendFlags, SocketFlags, SocketType,
    },
    process::{getegid, geteuid},
    thread::{UnshareFlags, unshare_unsafe},
};

/// One message of Linux holds at most 253 descriptors.
const MAX_PORTS: usize = 250;
const MESSAGE_BYTES: usize = rustix::cmsg_space!(ScmRights(MAX_PORTS));

/// All that the child needs is made beforehand, since it may not allocate.
pub(super) struct Namespace {
    ports: Vec<u16>,
    user_map: String,
    group_map: String,
    to_parent: UnixDatagram,
}

impl Namespace {
    pub fn new(ports: &[u16], to_parent: UnixDatagram) -> io::Result<Self> {
        if ports.len() > MAX_PORTS {
            return Err(io::Error::other(
                "an isolated program can have at most 250 ports",
            ));
        }
        // The program keeps its user and group.
        let same = |id: u32| format!("{id} {id} 1");
        Ok(Self {
            ports: ports.to_vec(),
            user_map: same(geteuid().as_raw()),
            group_map: same(getegid().as_raw()),
            to_parent,
        })
    }

    /// In the child. With the user namespace anyone may do this, and not even root can go back.
    pub fn enter(&self) -> io::Result<()> {
        // SAFETY: the table of descriptors is not among what is unshared.
        unsafe { unshare_unsafe(UnshareFlags::NEWUSER | UnshareFlags::NEWNET)? };
        write_setting(c"/proc/self/setgroups", "deny")?;
        write_setting(c"/proc/self/uid_map", &self.user_map)?;
        write_setting(c"/proc/self/gid_map", &self.group_map)?;
        bring_up_loopback()?;

        let mut sockets = [const { None }; MAX_PORTS];
        let mut borrowed = [self.to_parent.as_fd(); MAX_PORTS];
        for ((port, socket), borrowed) in self.ports.iter().zip(&mut sockets).zip(&mut borrowed) {
            let socket: &OwnedFd = socket.insert(listen_on(*port)?);
            *borrowed = socket.as_fd();
        }
        send_sockets(&self.to_parent, &borrowed[..self.ports.len()])
    }
}

fn write_setting(path: &CStr, text: &str) -> io::Result<()> {
    let file = rustix::fs::open(path, OFlags::WRONLY | OFlags::CLOEXEC, Mode::empty())?;
    rustix::io::write(file, text.as_bytes())?;
    Ok(())
}

fn tcp_socket() -> io::Result<OwnedFd> {
    let flags = SocketFlags::CLOEXEC;
    Ok(net::socket_with(
        AddressFamily::INET,
        SocketType::STREAM,
        flags,
        None,
    )?)
}

fn bring_up_loopback() -> io::Result<()> {
    // SAFETY: all zeroes are a valid `ifreq`.
    let mut request: libc::ifreq = unsafe { std::mem::zeroed() };
    request.ifr_name[..2].copy_from_slice(&[b'l' as _, b'o' as _]);
    request.ifr_ifru.ifru_flags = libc::IFF_UP as _;
    let socket = tcp_socket()?;
    // SAFETY: this request reads an `ifreq`, which outlives the call.
    if unsafe { libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &request) } != 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}

fn listen_on(port: u16) -> io::Result<OwnedFd> {
    let socket = tcp_socket()?;
    net::bind(&socket, &SocketAddrV4::new(Ipv4Addr::LOCALHOST, port))?;
    net::listen(&socket, 1024)?;
    Ok(socket)
}

fn send_sockets(to_parent: &UnixDatagram, sockets: &[BorrowedFd<'_>]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); MESSAGE_BYTES];
    let mut message = SendAncillaryBuffer::new(&mut space);
    message.push(SendAncillaryMessage::ScmRights(sockets));
    let body = [IoSlice::new(&[0])];
    net::sendmsg(to_parent, &body, &mut message, SendFlags::empty())?;
    Ok(())
}

/// None if the child did not get as far as sending them.
pub(super) fn receive_sockets(from_child: &UnixDatagram) -> Vec<TcpListener> {
    let mut space = [MaybeUninit::uninit(); MESSAGE_BYTES];
    let mut message = RecvAncillaryBuffer::new(&mut space);
    let mut byte = [0];
    let mut body = [IoSliceMut::new(&mut byte)];
    if net::recvmsg(from_child, &mut body, &mut message, RecvFlags::CMSG_CLOEXEC).is_err() {
        return Vec::new();
    }
    match message.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(sockets)) => sockets.map(TcpListener::from).collect(),
        _ => Vec::new(),
    }
}
