//! Reads JSON that a world wrote itself, so that a failure means damage and not bad input.

use firedrill_model::{Code, Error, Result};
use serde::Deserialize;

pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let message = format!("The world's file holds a value that cannot be read: {error}.");
        Error::new(Code::WorldDamaged, message)
    })
}
