//! One of the equal parts that a run can be split into.

use firedrill_model::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shard {
    /// Counted from 1.
    pub number: usize,
    pub total: usize,
}

/// Deals out a run's drills or trials to its shards, one at a time.
pub(crate) struct Turns {
    shard: Shard,
    dealt: usize,
}

impl Turns {
    pub fn is_own_next(&mut self) -> bool {
        let number = self.dealt % self.shard.total + 1;
        self.dealt += 1;
        number == self.shard.number
    }
}

impl Shard {
    pub const WHOLE_RUN: Self = Self {
        number: 1,
        total: 1,
    };

    pub fn turns(self) -> Turns {
        Turns {
            shard: self,
            dealt: 0,
        }
    }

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_turn_goes_to_exactly_one_shard() {
        let own_turns = |number| {
            let mut turns = Shard { number, total: 3 }.turns();
            Vec::from_iter((0..7).filter(|_| turns.is_own_next()))
        };
        assert_eq!(
            [1, 2, 3].map(own_turns),
            [vec![0, 3, 6], vec![1, 4], vec![2, 5]]
        );
    }
}
