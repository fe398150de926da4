//! Virtual time's limit, and the wall clock.

/// The latest virtual time: the largest integer that JavaScript holds exactly.
pub const MAX_TIME_US: u64 = (1 << 53) - 1;

/// Wall time, for display only.
pub fn wall_ms() -> u64 {
    std::time::UNIX_EPOCH
        .elapsed()
        .map_or(0, |elapsed| elapsed.as_millis() as u64)
}
