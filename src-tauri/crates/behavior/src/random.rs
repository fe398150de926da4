//! SplitMix64, the generator behind a world's seeded stream and `Math.random`.

/// What each draw adds to a stream's state, and its inverse modulo 2^64.
const STEP: u64 = 0x9E37_79B9_7F4A_7C15;
const STEP_INVERSE: u64 = 0xF1DE_83E1_9937_733D;

/// The state of the stream that began at `seed`, after `draws`.
pub fn stream_after(seed: u64, draws: u64) -> u64 {
    seed.wrapping_add(draws.wrapping_mul(STEP))
}

/// The inverse of [`stream_after`].
pub fn draws_between(seed: u64, state: u64) -> u64 {
    state.wrapping_sub(seed).wrapping_mul(STEP_INVERSE)
}

/// Advances a stream and returns its next value.
pub fn split_mix(state: &mut u64) -> u64 {
    *state = state.wrapping_add(STEP);
    let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ (mixed >> 31)
}

/// The top 53 bits, as a number from 0 up to 1.
pub(crate) fn unit_float(drawn: u64) -> f64 {
    (drawn >> 11) as f64 / (1u64 << 53) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_can_be_entered_after_any_number_of_draws() {
        let mut state = u64::MAX - 3;
        for _ in 0..5 {
            split_mix(&mut state);
        }
        assert_eq!(stream_after(u64::MAX - 3, 5), state);
        assert_eq!(draws_between(u64::MAX - 3, state), 5);
    }
}
