//! The control methods, by subject.

mod changing;
mod drills;
mod episodes;
mod exploring;
mod gyms;
mod history;
mod imports;
mod lifecycle;
mod listening;
mod projects;
mod reading;
mod reports;
mod saving;
mod storage;
pub(crate) mod table;
mod tool_tests;
mod tools;
#[cfg(test)]
mod typescript;
