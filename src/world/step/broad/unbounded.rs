//! Lines and half-planes have no cells, so each is tried against the moving bodies in turn.

use crate::grid::{Pair, PairCollector};
use crate::math::{max, tolerance};
use crate::work::{Quota, share};
use crate::world::index::Index;
use crate::world::storage::Storage;

/// Bodies tried against an unbounded one in one job.
const CHUNK: usize = 2048;
/// A body may go from one corner of its skin to the opposite one, which is 2√2 skins.
const SKINS: f64 = 3.0;

pub(super) fn search(
    storage: &Storage,
    index: &Index,
    collectors: &mut [PairCollector],
    quota: &Quota,
) {
    if index.unbounded.is_empty() {
        return;
    }
    let jobs = index.unbounded.iter().flat_map(|&unbounded| {
        let old = (index.moving.old_slots()).filter(move |_| index.fixed.is_fresh(unbounded));
        old.chain(index.moving.fresh_slots())
            .flat_map(|slots| slots.chunks(CHUNK))
            .map(move |slots| (unbounded, slots))
    });
    share(collectors, jobs, |collector, (unbounded, slots)| {
        let (Some(plane), false) = (storage.posed(unbounded).plane(), quota.is_exceeded()) else {
            return;
        };
        let near = slots.iter().filter(|&&slot| {
            let circle = &storage.headers[slot as usize];
            let height = (circle.center() - plane.point).dot(plane.normal);
            let distance = if plane.solid { height } else { height.abs() };
            let skin = max(index.anchors.skin(slot), 0.0);
            let reach = circle.radius() + plane.radius + storage.margin + SKINS * skin;
            let magnitude = plane.point.max_abs() + circle.center().max_abs() + reach;
            distance <= reach + 2.0 * tolerance::band(magnitude)
                && storage.may_pair(slot, unbounded)
        });
        collector.add(near.map(|&slot| Pair::new(slot, unbounded)), quota);
    });
}
