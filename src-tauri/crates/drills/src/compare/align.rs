//! Pairs the items of two lists, by their indexes.

use std::collections::{HashMap, VecDeque};

use similar::{Algorithm, DiffTag, capture_diff_slices};

pub(super) type Pair = (Option<usize>, Option<usize>);

/// What an item is paired by.
pub(super) struct Keys {
    /// All of it, less what may differ between like items.
    pub exact: Vec<String>,
    /// Its kind.
    pub rough: Vec<String>,
}

/// Keeps both orders. Like items pair first, then those of one kind, then whatever takes the same
/// place.
pub(super) fn in_order(a: &Keys, b: &Keys) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for stretch in capture_diff_slices(Algorithm::Myers, &a.exact, &b.exact) {
        let (tag, in_a, in_b) = stretch.as_tag_tuple();
        if tag != DiffTag::Replace {
            pairs.extend(side_by_side(in_a, in_b));
            continue;
        }
        for inner in capture_diff_slices(
            Algorithm::Myers,
            &a.rough[in_a.clone()],
            &b.rough[in_b.clone()],
        ) {
            let of_a = inner.old_range().map(|index| in_a.start + index);
            let of_b = inner.new_range().map(|index| in_b.start + index);
            pairs.extend(side_by_side(of_a, of_b));
        }
    }
    pairs
}

/// Like items pair first, and then those of one kind, wherever they are.
pub(super) fn in_any_order(a: &Keys, b: &Keys) -> Vec<Pair> {
    let mut partners: Vec<Option<usize>> = vec![None; a.exact.len()];
    let mut is_taken = vec![false; b.exact.len()];
    for (keys_a, keys_b) in [(&a.exact, &b.exact), (&a.rough, &b.rough)] {
        let mut free: HashMap<&String, VecDeque<usize>> = HashMap::new();
        for (index, key) in keys_b
            .iter()
            .enumerate()
            .filter(|(index, _)| !is_taken[*index])
        {
            free.entry(key).or_default().push_back(index);
        }
        for (partner, key) in partners.iter_mut().zip(keys_a) {
            if partner.is_none()
                && let Some(index) = free.get_mut(key).and_then(VecDeque::pop_front)
            {
                *partner = Some(index);
                is_taken[index] = true;
            }
        }
    }
    let with_a = partners
        .into_iter()
        .enumerate()
        .map(|(index, partner)| (Some(index), partner));
    let only_b = (0..is_taken.len())
        .filter(|index| !is_taken[*index])
        .map(|index| (None, Some(index)));
    with_a.chain(only_b).collect()
}

fn side_by_side(
    mut a: impl Iterator<Item = usize>,
    mut b: impl Iterator<Item = usize>,
) -> impl Iterator<Item = Pair> {
    std::iter::from_fn(move || Some((a.next(), b.next())).filter(|pair| *pair != (None, None)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An item's kind is its first letter.
    fn paired(pair_up: fn(&Keys, &Keys) -> Vec<Pair>, a: &str, b: &str) -> String {
        let keys = |items: &str| Keys {
            exact: items.split_whitespace().map(String::from).collect(),
            rough: items
                .split_whitespace()
                .map(|item| item[..1].into())
                .collect(),
        };
        let (a, b) = (keys(a), keys(b));
        let name = |keys: &Keys, index: Option<usize>| {
            index.map_or("-".into(), |index| keys.exact[index].clone())
        };
        let pairs = pair_up(&a, &b)
            .into_iter()
            .map(|(in_a, in_b)| format!("{}/{}", name(&a, in_a), name(&b, in_b)));
        Vec::from_iter(pairs).join(" ")
    }

    #[test]
    fn an_extra_call_does_not_shift_the_rest() {
        assert_eq!(
            paired(in_order, "g1 r2 m1", "g1 r1 r2 m1"),
            "g1/g1 -/r1 r2/r2 m1/m1"
        );
        assert_eq!(
            paired(in_order, "g1 r2 m1", "x1 g2 r1 m1"),
            "-/x1 g1/g2 r2/r1 m1/m1"
        );
        assert_eq!(paired(in_order, "g1 x1", "g1 y1 z1"), "g1/g1 x1/y1 -/z1");
        assert_eq!(paired(in_order, "", "g1"), "-/g1");
    }

    #[test]
    fn rows_pair_whatever_their_order() {
        assert_eq!(
            paired(in_any_order, "r1 r2 m1", "x1 r2 r3"),
            "r1/r3 r2/r2 m1/- -/x1"
        );
    }
}
