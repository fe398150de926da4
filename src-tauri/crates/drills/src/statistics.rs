//! What the trials of a drill say about the agent.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Statistics {
    pub pass_rate: f64,
    /// Wilson's, at 95%.
    pub interval: (f64, f64),
    /// For k from 1 to at most 10, the chance that k trials all pass.
    pub pass_pow_k: Vec<f64>,
}

impl Statistics {
    pub(crate) fn of(passed: usize, trials: usize) -> Self {
        if trials == 0 {
            return Self {
                pass_rate: 0.0,
                interval: (0.0, 1.0),
                pass_pow_k: Vec::new(),
            };
        }
        let pass_rate = passed as f64 / trials as f64;
        Self {
            pass_rate,
            interval: wilson_interval(pass_rate, trials as f64),
            pass_pow_k: (1..=trials.min(10))
                .map(|sample_size| chance_that_all_pass(passed, trials, sample_size))
                .collect(),
        }
    }
}

fn wilson_interval(rate: f64, trials: f64) -> (f64, f64) {
    /// 95% of a normal distribution lies within this many standard deviations.
    const Z: f64 = 1.959_963_984_540_054;
    let centre = rate + Z * Z / (2.0 * trials);
    let spread = Z * (rate * (1.0 - rate) / trials + Z * Z / (4.0 * trials * trials)).sqrt();
    let scale = 1.0 + Z * Z / trials;
    let lower = (centre - spread) / scale;
    let upper = (centre + spread) / scale;
    (lower.clamp(0.0, 1.0), upper.clamp(0.0, 1.0))
}

/// C(passed, k) / C(trials, k) for a sample of k, which unlike rate^k is unbiased.
fn chance_that_all_pass(passed: usize, trials: usize, sample_size: usize) -> f64 {
    (0..sample_size)
        .map(|drawn| passed.saturating_sub(drawn) as f64 / (trials - drawn) as f64)
        .product()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eight_of_ten() {
        let Statistics {
            pass_rate,
            interval,
            pass_pow_k,
        } = Statistics::of(8, 10);
        assert_eq!(
            format!(
                "{pass_rate} {:.4} {:.4} {:.4}",
                interval.0, interval.1, pass_pow_k[1]
            ),
            "0.8 0.4902 0.9433 0.6222"
        );
        assert_eq!(pass_pow_k[8], 0.0);
    }
}
