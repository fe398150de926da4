//! Reads what a child's pipe holds now, and waits for no more.

use firedrill_model::Logged;
use tokio::io::{AsyncRead, AsyncReadExt};

/// Asks the system how much there is. One poll of the pipe would miss the bytes that the async
/// runtime has not yet been told of.
#[cfg(unix)]
pub(super) async fn read_waiting(
    pipe: &mut (impl AsyncRead + std::os::fd::AsFd + Unpin),
    kept: &mut Vec<u8>,
) {
    let Some(waiting) = rustix::io::ioctl_fionread(&*pipe).or_log("measure a target's pipe") else {
        return;
    };
    pipe.take(waiting)
        .read_to_end(kept)
        .await
        .or_log("read a target's pipe");
}

/// Here a thread reads the pipe, so this gets only what that thread has read so far.
#[cfg(windows)]
pub(super) async fn read_waiting(pipe: &mut (impl AsyncRead + Unpin), kept: &mut Vec<u8>) {
    use futures_util::FutureExt;
    if let Some(read) = pipe.read_to_end(kept).now_or_never() {
        read.or_log("read a target's pipe");
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Write;

    use tokio::net::unix::pipe::Receiver;

    use super::read_waiting;

    // The test's runtime has one thread, so it learns of a write only when the test waits.
    #[tokio::test]
    async fn reads_what_was_just_written_and_does_not_wait_for_more() {
        let (reader, mut writer) = std::io::pipe().unwrap();
        let mut pipe = Receiver::from_owned_fd(reader.into()).unwrap();
        for written in ["log 1\n", "", "log 2\nlog 3\n"] {
            writer.write_all(written.as_bytes()).unwrap();
            let mut kept = Vec::new();
            read_waiting(&mut pipe, &mut kept).await;
            assert_eq!(kept, written.as_bytes());
        }
    }
}
