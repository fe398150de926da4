//! `state.query`. Indexes decide only what a query costs, never what it finds.

mod filter;
mod parse;
mod plan;
mod run;
#[cfg(test)]
mod tests;

pub use parse::Query;
pub use run::run;
