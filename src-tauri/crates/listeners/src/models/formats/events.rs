//! Server-sent events, from chunks that may end anywhere.

/// It keeps only its place. The bytes are the caller's.
#[derive(Default)]
pub(super) struct EventSplitter {
    line_start: usize,
    searched_to: usize,
    data: Vec<u8>,
}

impl EventSplitter {
    /// The data of the next whole event in `received`, which only ever grows.
    pub fn next(&mut self, received: &[u8]) -> Option<Vec<u8>> {
        loop {
            let unsearched = &received[self.searched_to..];
            let Some(length) = unsearched.iter().position(|byte| *byte == b'\n') else {
                self.searched_to = received.len();
                return None;
            };
            let line = received[self.line_start..self.searched_to + length].trim_ascii_end();
            self.searched_to += length + 1;
            self.line_start = self.searched_to;

            if let Some(data) = line.strip_prefix(b"data:") {
                self.data.extend_from_slice(data);
                self.data.push(b'\n');
            } else if line.is_empty() && !self.data.is_empty() {
                return Some(std::mem::take(&mut self.data));
            }
        }
    }
}
