/// What a world has besides rows. Each journal entry holds these as they were after it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Counters {
    pub now_us: u64,
    /// The state of the seeded stream.
    pub random: u64,
    pub calls: u64,
    /// Counts scheduled events and callbacks.
    pub serial: u64,
}
