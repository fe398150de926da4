//! Reads stdin a line at a time, for the commands that speak JSON-RPC.

use std::io::{self, BufRead, Read};

use tokio::sync::mpsc;

const MAX_LINE_BYTES: u64 = 64 << 20;
const QUEUED_LINES: usize = 16;

/// The lines that are not blank. They are read on a thread, since a read cannot be cancelled.
pub fn lines() -> mpsc::Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel(QUEUED_LINES);
    std::thread::spawn(move || {
        if let Err(error) = forward_lines(&sender) {
            tracing::warn!("Could not read stdin: {error}");
        }
    });
    receiver
}

fn forward_lines(sender: &mpsc::Sender<Vec<u8>>) -> io::Result<()> {
    let mut stdin = io::stdin().lock();
    while let Some(line) = read_line(&mut stdin)? {
        if line.trim_ascii().is_empty() {
            continue;
        }
        let Ok(()) = sender.blocking_send(line) else {
            break;
        };
    }
    Ok(())
}

/// `None` at the end. A line over the limit is skipped, and stands as one that is not JSON.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    let length = input
        .by_ref()
        .take(MAX_LINE_BYTES)
        .read_until(b'\n', &mut line)?;
    if length == 0 {
        return Ok(None);
    }
    if length as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        return Ok(Some(b"too long".to_vec()));
    }
    Ok(Some(line))
}
