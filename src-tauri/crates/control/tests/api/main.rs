//! The control API, in this process, on copies of the projects in `tests/fixtures`.

mod assertions;
mod clock;
mod history;
mod projects;
mod rewind;
mod rows;
mod save_drill;
mod save_scenario;
mod support;
