//! One of the equal parts that a run can be split into.

use firedrill_model::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shard {
    /// Counted from 1.
    pub number: usize,
    pub total: usize,
}

impl Shard {
    pub const WHOLE_RUN: Self = Self {
        number: 1,
        total: 1,
    };

    /// Reads `N/TOTAL`.
    pub fn parse(text: &str) -> Result<Self> {
        if let Some((number, total)) = text.split_once('/')
            && let Ok(number) = number.trim().parse::<usize>()
            && let Ok(total) = total.trim().parse::<usize>()
            && (1..=total).contains(&number)
        {
            return Ok(Self { number, total });
        }
        Err(Error::invalid(format!(
            "`{text}` is not a shard. Write N/TOTAL, such as 1/4; N counts from 1."
        )))
    }
}
