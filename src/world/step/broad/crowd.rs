//! For a step with a contact limit, and more candidates than it may hold in memory.

use crate::grid::{Pair, Within};
use crate::math::tolerance;
use crate::work::Rewritable;
use crate::world::index::Index;
use crate::world::storage::Storage;

/// Lists just the pairs that touch, a body at a time. Returns whether they are within the limit.
pub(super) fn find_touching(
    storage: &Storage,
    index: &Index,
    limit: usize,
    pairs: &mut Rewritable<Pair>,
) -> bool {
    pairs.clear();
    let (margin, mut near) = (storage.margin, Vec::new());
    for own in storage
        .slots()
        .filter(|&slot| storage.tag(slot).is_mobile())
    {
        let bounds = storage.bounds(own).expect("a moving body is bounded");
        let reach = Within(bounds.grown(margin + tolerance::band(margin)));
        index.search(storage, &reach, 0.0, None, |other, limit| {
            let is_ours = own < other || storage.tag(other).is_fixed();
            near.extend((is_ours && storage.may_pair(own, other)).then_some(other));
            limit
        });
        near.sort_unstable();
        near.dedup();
        for other in near.drain(..) {
            if storage.touch(own.min(other), own.max(other)) {
                pairs.push(Pair::new(own, other));
            }
        }
        if pairs.len() > limit {
            pairs.clear();
            return false;
        }
    }
    pairs.sort_unstable();
    true
}

/// The slot of a body in the thickest crowd. A floor has many pairs and is no crowd, so it takes
/// the pair whose less busy body has the most, and of that pair the smaller body.
pub(crate) fn most_crowded(pairs: impl Iterator<Item = Pair> + Clone, storage: &Storage) -> u32 {
    let pairs = pairs.map(|pair| [pair.a(), pair.b()]);
    let pairs = pairs.filter(|&[a, b]| storage.may_pair(a, b));
    let mut counts = vec![0u32; storage.slot_count()];
    (pairs.clone().flatten()).for_each(|slot| counts[slot as usize] += 1);
    let busiest = pairs.max_by_key(|&[a, b]| counts[a as usize].min(counts[b as usize]));
    let radius = |&slot: &u32| storage.headers[slot as usize].radius().to_bits();
    (busiest.into_iter().flatten().min_by_key(radius)).unwrap_or_default()
}
