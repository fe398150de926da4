pub mod build;
pub mod control;
pub mod init;
pub mod report;
pub mod run;
pub mod schema;
pub mod serve;
pub mod tool;
pub mod tool_test;
pub mod world;
pub mod world_mcp;

/// The lines of stdin. They are read on a thread, since a read cannot be cancelled.
/// A line over 64 MiB is skipped, and stands as one that is not JSON.
pub fn stdin_lines() -> tokio::sync::mpsc::Receiver<Vec<u8>> {
    use std::io::{BufRead, Read};
    const MAX_LINE_BYTES: u64 = 64 << 20;
    let (sender, lines) = tokio::sync::mpsc::channel(16);
    std::thread::spawn(move || {
        let (mut stdin, mut line) = (std::io::stdin().lock(), Vec::new());
        while (&mut stdin)
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut line)
            .is_ok_and(|read| read > 0)
        {
            if line.len() as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
                _ = stdin.skip_until(b'\n');
                line = b"too long".into();
            }
            let line = std::mem::take(&mut line);
            if !line.trim_ascii().is_empty() && sender.blocking_send(line).is_err() {
                break;
            }
        }
    });
    lines
}
