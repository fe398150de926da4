//! The process as a whole: its allocator, logging, limits and signals.

use std::{
    sync::{Arc, atomic::AtomicBool},
    task::Poll,
};

use signal_hook::{consts, flag};
use tracing_subscriber::{Layer, filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

/// A call's values are made on one thread and freed on another, which makes glibc's allocator wait
/// on its locks.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// What both executables do first.
pub fn prepare() {
    start_logging();
    #[cfg(unix)]
    {
        survive_file_size_limit();
        allow_many_connections();
    }
}

/// Resolves on Ctrl+C, or when the system asks the process to end. Signals are caught from the call
/// onwards.
pub fn interrupted() -> impl Future<Output = ()> + Send {
    if let Err(error) = exit_on_second_signal() {
        tracing::warn!("Could not arrange to exit on a second signal: {error}");
    }

    #[cfg(unix)]
    let registrations = {
        use tokio::signal::unix::{SignalKind, signal};
        [
            SignalKind::interrupt(),
            SignalKind::terminate(),
            SignalKind::hangup(),
        ]
        .map(signal)
    };
    #[cfg(windows)]
    let registrations = [tokio::signal::windows::ctrl_c()];

    let mut signals = Vec::new();
    for registration in registrations {
        match registration {
            Ok(signal) => signals.push(signal),
            Err(error) => tracing::warn!("Could not listen for a signal: {error}"),
        }
    }

    std::future::poll_fn(move |context| {
        for signal in &mut signals {
            if signal.poll_recv(context).is_ready() {
                return Poll::Ready(());
            }
        }
        Poll::Pending
    })
}

/// The first signal starts an orderly end. A second exits from the handler itself, so nothing can
/// hold it up.
fn exit_on_second_signal() -> std::io::Result<()> {
    let is_ending = Arc::new(AtomicBool::new(false));
    for signal in [consts::SIGINT, consts::SIGTERM] {
        // In this order, so that the first signal finds the flag still clear.
        flag::register_conditional_shutdown(signal, 128 + signal, is_ending.clone())?;
        flag::register(signal, is_ending.clone())?;
    }
    Ok(())
}

/// With a handler, a write past `ulimit -f` fails instead of killing the process.
#[cfg(unix)]
fn survive_file_size_limit() {
    if let Err(error) = flag::register(consts::SIGXFSZ, Arc::default()) {
        tracing::warn!("Could not handle SIGXFSZ: {error}");
    }
}

/// A thousand trials at once need about 12 files each, and the usual soft limit is 1,024 or fewer.
#[cfg(unix)]
fn allow_many_connections() {
    use rustix::process::{Resource, getrlimit, setrlimit};
    const WANTED_FILES: u64 = 32_768;

    let mut limit = getrlimit(Resource::Nofile);
    let allowed = limit.maximum.unwrap_or(u64::MAX).min(WANTED_FILES);
    limit.current = limit.current.map(|current| current.max(allowed));
    if let Err(error) = setrlimit(Resource::Nofile, limit) {
        tracing::warn!("Could not raise the limit on open files: {error}");
    }
}

/// `FIREDRILL_LOG` names a level, such as `debug`. Any other value means `info`.
fn start_logging() {
    let Ok(level) = std::env::var("FIREDRILL_LOG") else {
        return;
    };
    let level = level.parse().unwrap_or(tracing::Level::INFO);

    // Only our own lines, since a library may log a request with its token.
    let own_lines = Targets::new().with_target("firedrill", level);
    let to_stderr = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_filter(own_lines);
    tracing_subscriber::registry().with(to_stderr).init();
}
