//! Turns an imported API's requests into calls, and their outcomes into its answers.

mod decode;
mod encode;
mod error_body;
mod form;

pub(crate) use decode::decode;
pub(crate) use encode::{encode, refuse};
