//! The moves between a world's branches, and its forks.

pub mod copies;
pub mod moves;
pub mod reload;
#[cfg(test)]
mod tests;
