//! A sort for the places where speed matters little.

use std::cmp::Ordering;

use smallvec::SmallVec;

type Positions = SmallVec<[usize; 32]>;

/// A stable sort. The standard one is compiled anew for each comparison. This one sorts
/// positions, so it is compiled once.
pub(crate) fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() < 2 {
        return;
    }
    let mut sources = order(items.len(), &|one, other| {
        compare(&items[one], &items[other])
    });
    for first in 0..items.len() {
        // Goes round one cycle of the permutation, marking each place as done.
        let mut place = first;
        while sources[place] != first {
            let source = std::mem::replace(&mut sources[place], place);
            if source == place {
                break;
            }
            items.swap(place, source);
            place = source;
        }
        sources[place] = place;
    }
}

#[inline(never)]
fn order(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Positions {
    let mut positions = Positions::from_iter(0..len);
    positions.sort_unstable_by(|&one, &other| compare(one, other).then(one.cmp(&other)));
    positions
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]
        #[test]
        fn it_agrees_with_the_standard_stable_sort(mut items: Vec<(u8, u8)>) {
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0 / 16);
            super::sort_by(&mut items, |one, other| (one.0 / 16).cmp(&(other.0 / 16)));
            prop_assert_eq!(items, expected);
        }
    }
}
