//! The control methods, by subject.

mod changing;
pub(crate) mod drills;
mod lifecycle;
mod listening;
mod projects;
mod reading;
mod reports;
mod saving;
mod tool_tests;
mod tools;
