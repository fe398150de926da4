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
        const Z: f64 = 1.959_963_984_540_054;
        if trials == 0 {
            return Self {
                pass_rate: 0.0,
                interval: (0.0, 1.0),
                pass_pow_k: Vec::new(),
            };
        }
        let n = trials as f64;
        let rate = passed as f64 / n;
        let (centre, spread) = (
            rate + Z * Z / (2.0 * n),
            Z * (rate * (1.0 - rate) / n + Z * Z / (4.0 * n * n)).sqrt(),
        );
        let bound = |edge: f64| (edge / (1.0 + Z * Z / n)).clamp(0.0, 1.0);
        // C(passed, k) / C(trials, k), which unlike rate^k is unbiased.
        let all_pass = |k: usize| {
            (0..k)
                .map(|drawn| passed.saturating_sub(drawn) as f64 / (trials - drawn) as f64)
                .product()
        };
        Self {
            pass_rate: rate,
            interval: (bound(centre - spread), bound(centre + spread)),
            pass_pow_k: (1..=trials.min(10)).map(all_pass).collect(),
        }
    }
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
