//! Whether a change in a pass rate is more than chance.

use super::types::Change;

const SIGNIFICANCE: f64 = 0.05;

/// A drill's trials that say something about the agent.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    pub passed: usize,
    pub failed: usize,
}

pub(super) struct Judgement {
    pub change: Change,
    pub p_value: Option<f64>,
    pub is_significant: bool,
}

impl Tally {
    fn total(self) -> usize {
        self.passed + self.failed
    }

    /// Not a number if there is no trial.
    pub fn rate(self) -> f64 {
        self.passed as f64 / self.total() as f64
    }
}

pub(super) fn judge(a: Tally, b: Tally) -> Judgement {
    if a.total() == 0 || b.total() == 0 {
        return Judgement {
            change: Change::Unknown,
            p_value: None,
            is_significant: false,
        };
    }
    let p_value = fisher_exact(a, b);
    let is_significant = p_value < SIGNIFICANCE;
    // Most drills have one trial, which no test could tell from chance.
    let has_flipped = (a.failed == 0 && b.passed == 0) || (a.passed == 0 && b.failed == 0);
    let change = if !is_significant && !has_flipped {
        Change::Unchanged
    } else if b.rate() < a.rate() {
        Change::Regressed
    } else {
        Change::Improved
    };
    Judgement {
        change,
        p_value: Some(p_value),
        is_significant,
    }
}

/// The chance of a split of the passes that is no likelier than this one, if the runs are alike.
fn fisher_exact(a: Tally, b: Tally) -> f64 {
    let total = a.total() + b.total();
    let passes = a.passed + b.passed;
    let mut log_factorials = vec![0.0; total + 1];
    for number in 2..=total {
        log_factorials[number] = log_factorials[number - 1] + (number as f64).ln();
    }
    let log_choose = |from: usize, taken: usize| {
        log_factorials[from] - log_factorials[taken] - log_factorials[from - taken]
    };
    let log_chance = |in_a: usize| {
        log_choose(a.total(), in_a) + log_choose(b.total(), passes - in_a)
            - log_choose(total, passes)
    };

    // Rounding must not drop the split that mirrors this one.
    let observed = log_chance(a.passed) + 1e-7;
    let splits = passes.saturating_sub(b.total())..=passes.min(a.total());
    let as_unlikely = splits.map(log_chance).filter(|chance| *chance <= observed);
    as_unlikely.map(f64::exp).sum::<f64>().min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_must_be_more_than_chance_or_total() {
        for (a, b, p_value, change) in [
            // The lady tasting tea.
            ((3, 1), (1, 3), "0.4857", Change::Unchanged),
            ((1, 9), (11, 3), "0.0028", Change::Improved),
            ((10, 0), (5, 5), "0.0325", Change::Regressed),
            ((10, 0), (6, 4), "0.0867", Change::Unchanged),
            ((1, 0), (0, 1), "1.0000", Change::Regressed),
            ((0, 2), (2, 0), "0.3333", Change::Improved),
            ((0, 5), (0, 5), "1.0000", Change::Unchanged),
            ((10_000, 0), (9000, 1000), "0.0000", Change::Regressed),
            ((5, 0), (0, 0), "NaN", Change::Unknown),
        ] {
            let tally = |(passed, failed)| Tally { passed, failed };
            let judged = judge(tally(a), tally(b));
            let found = format!("{:.4}", judged.p_value.unwrap_or(f64::NAN));
            assert_eq!((&*found, judged.change), (p_value, change), "{a:?} {b:?}");
        }
    }
}
