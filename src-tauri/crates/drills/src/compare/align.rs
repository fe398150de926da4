//! Pairs the items of two lists, by their indexes.

use std::{
    collections::{HashMap, VecDeque},
    ops::Range,
};

/// Aligning costs the product of two lengths, so long lists are taken this many items at a time.
const WINDOW: usize = 1000;
/// Of the items of one kind, so many are tried as a partner.
const MAX_TRIED: usize = 20;
/// Any pair costs less than leaving both of its items alone.
const COST_ALONE: u32 = 3;
const COST_SAME_KIND: u32 = 2;
const COST_OTHER_KIND: u32 = 5;

pub(super) type Pair = (Option<usize>, Option<usize>);

/// What an item is paired by.
pub(super) struct Keys {
    /// All of it, less what may differ between like items.
    pub exact: Vec<String>,
    /// Its kind.
    pub rough: Vec<String>,
}

/// Keeps both orders, except that within each of its `unordered` stretches, `b` follows `a`.
pub(super) fn in_sequence(a: &Keys, b: &Keys, unordered: &[Range<usize>]) -> Vec<Pair> {
    let mut places_in_a: HashMap<&String, VecDeque<usize>> = HashMap::new();
    for (index, key) in a.exact.iter().enumerate() {
        places_in_a.entry(key).or_default().push_back(index);
    }
    // An item that `a` lacks stays behind the one before it.
    let mut ranks = Vec::new();
    for key in &b.exact {
        let place = places_in_a.get_mut(key).and_then(VecDeque::pop_front);
        ranks.push(place.or(ranks.last().copied()).unwrap_or(0));
    }
    let mut order: Vec<usize> = (0..ranks.len()).collect();
    for stretch in unordered {
        order[stretch.clone()].sort_by_key(|index| ranks[*index]);
    }

    let reordered = |keys: &[String]| order.iter().map(|index| keys[*index].clone()).collect();
    let b = Keys {
        exact: reordered(&b.exact),
        rough: reordered(&b.rough),
    };
    let pairs = in_order(a, &b).into_iter();
    pairs
        .map(|(of_a, of_b)| (of_a, of_b.map(|index| order[index])))
        .collect()
}

/// Keeps both orders, and changes as little as it can.
fn in_order(a: &Keys, b: &Keys) -> Vec<Pair> {
    let (length_a, length_b) = (a.exact.len(), b.exact.len());
    let mut pairs = Vec::new();
    let mut next = (0, 0);
    while next != (length_a, length_b) {
        let is_alike = next.0 < length_a && b.exact.get(next.1) == Some(&a.exact[next.0]);
        if is_alike {
            pairs.push((Some(next.0), Some(next.1)));
            next = (next.0 + 1, next.1 + 1);
            continue;
        }
        let in_a = next.0..length_a.min(next.0 + WINDOW);
        let in_b = next.1..length_b.min(next.1 + WINDOW);
        let mut found = cheapest_pairs(a, b, in_a.clone(), in_b.clone());
        // A window's end is forced to meet the other's, so only its start is trusted.
        if (in_a.end, in_b.end) != (length_a, length_b) {
            found.truncate(WINDOW / 2);
        }
        for (of_a, of_b) in found {
            next = (
                next.0 + usize::from(of_a.is_some()),
                next.1 + usize::from(of_b.is_some()),
            );
            pairs.push((of_a, of_b));
        }
    }
    pairs
}

fn cheapest_pairs(a: &Keys, b: &Keys, in_a: Range<usize>, in_b: Range<usize>) -> Vec<Pair> {
    let (rows, columns) = (in_a.len(), in_b.len());
    let cost_of_pair = |row: usize, column: usize| {
        let (of_a, of_b) = (in_a.start + row, in_b.start + column);
        if a.rough[of_a] != b.rough[of_b] {
            COST_OTHER_KIND
        } else if a.exact[of_a] != b.exact[of_b] {
            COST_SAME_KIND
        } else {
            0
        }
    };

    // The cost of aligning all that is left, from each row and column on.
    let mut left = vec![vec![0; columns + 1]; rows + 1];
    for row in (0..=rows).rev() {
        for column in (0..=columns).rev() {
            left[row][column] = if row == rows || column == columns {
                (rows - row + columns - column) as u32 * COST_ALONE
            } else {
                let alone = COST_ALONE + left[row + 1][column].min(left[row][column + 1]);
                alone.min(cost_of_pair(row, column) + left[row + 1][column + 1])
            };
        }
    }

    let mut pairs = Vec::new();
    let (mut row, mut column) = (0, 0);
    while (row, column) != (rows, columns) {
        let (of_a, of_b) = (Some(in_a.start + row), Some(in_b.start + column));
        let cost = left[row][column];
        if row < rows
            && column < columns
            && cost == cost_of_pair(row, column) + left[row + 1][column + 1]
        {
            pairs.push((of_a, of_b));
            (row, column) = (row + 1, column + 1);
        } else if row < rows && cost == COST_ALONE + left[row + 1][column] {
            pairs.push((of_a, None));
            row += 1;
        } else {
            pairs.push((None, of_b));
            column += 1;
        }
    }
    pairs
}

/// Like items pair first, wherever they are. Each of the rest then takes the nearest of its kind, by
/// `distance`.
pub(super) fn in_any_order(
    a: &Keys,
    b: &Keys,
    distance: impl Fn(usize, usize) -> usize,
) -> Vec<Pair> {
    let mut partners: Vec<Option<usize>> = vec![None; a.exact.len()];
    let mut is_taken = vec![false; b.exact.len()];
    for (keys_a, keys_b, most_tried) in [(&a.exact, &b.exact, 1), (&a.rough, &b.rough, MAX_TRIED)] {
        let mut free: HashMap<&String, VecDeque<usize>> = HashMap::new();
        for (index, key) in keys_b.iter().enumerate() {
            if !is_taken[index] {
                free.entry(key).or_default().push_back(index);
            }
        }
        for (of_a, key) in keys_a.iter().enumerate() {
            if partners[of_a].is_none()
                && let Some(free) = free.get_mut(key)
            {
                let nearest = (0..free.len().min(most_tried))
                    .min_by_key(|place| distance(of_a, free[*place]));
                if let Some(of_b) = nearest.and_then(|place| free.remove(place)) {
                    partners[of_a] = Some(of_b);
                    is_taken[of_b] = true;
                }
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
    fn a_changed_call_among_many_alike_keeps_its_place() {
        let polls = |count: usize| "g1 ".repeat(count);
        let b = format!("{}g2 {}g3 {}", polls(9), polls(1200), polls(9));
        let pairs = paired(in_order, &polls(1220), &b);
        let changed = pairs
            .split(' ')
            .enumerate()
            .filter(|(_, pair)| *pair != "g1/g1");
        assert_eq!(Vec::from_iter(changed), [(9, "g1/g2"), (1210, "g1/g3")]);
    }

    #[test]
    fn only_calls_whose_order_is_chance_may_swap() {
        let pair_up = |a: &Keys, b: &Keys| in_sequence(a, b, &[0..2, 2..3, 3..4]);
        assert_eq!(
            paired(pair_up, "g1 h1 r1 m1", "h1 g1 r2 m1"),
            "g1/g1 h1/h1 r1/r2 m1/m1"
        );
        assert_eq!(
            paired(pair_up, "g1 h1 r1 m1", "g1 h1 m1 r1"),
            "g1/g1 h1/h1 r1/- m1/m1 -/r1"
        );
    }

    #[test]
    fn rows_pair_whatever_their_order() {
        assert_eq!(
            paired(
                |a, b| in_any_order(a, b, |_, of_b| 9 - of_b),
                "r1 r2 m1",
                "x1 r2 r3 r4"
            ),
            "r1/r4 r2/r2 m1/- -/x1 -/r3"
        );
    }
}
