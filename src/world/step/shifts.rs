//! Which images of each pair touch, for a step of a periodic world that has no contacts to say so.

use smallvec::SmallVec;

use crate::contact::{Overlap, Touches};
use crate::math::Vec2;
use crate::narrow::touches_with;
use crate::work::{PerThread, share};
use crate::world::storage::{Image, ONE_IMAGE, Storage};

/// Pairs in one job.
const CHUNK: usize = 4096;
/// So many pairs are as much work as entering one body in the grid.
const PAIRS_PER_ITEM: usize = 4;

type Images = Vec<(Overlap, Vec2)>;
pub(super) type Scratch = PerThread<Images>;

pub(super) fn find(storage: &Storage, lists: &mut Scratch, touches: &mut Touches) {
    let (pairs, shifts) = (&touches.solid, &mut touches.shifts);
    let jobs = (pairs.chunks(CHUNK)).zip(shifts.append(pairs.len()).chunks_mut(CHUNK));
    let threads = storage.threads.for_items(pairs.len() / PAIRS_PER_ITEM);
    let lists = lists.for_threads(threads);
    share(lists, jobs, |further, (pairs, shifts)| {
        for (&pair, shift) in pairs.iter().zip(shifts) {
            let [a, b] = [pair.a.slot(), pair.b.slot()];
            let radii = storage.headers[a as usize].radius() + storage.headers[b as usize].radius();
            *shift = match radii + storage.margin <= ONE_IMAGE * storage.period.shortest() {
                true => storage.nearest_shift(a, b),
                false => test_images(pair, storage, further),
            }
            .into();
        }
    });
    // Helpers take their jobs from the back. The sort is stable, so a pair's images stay in order.
    (lists.iter_mut()).for_each(|it| touches.further_images.append(it));
    if threads > 1 {
        touches.further_images.sort_by_key(|&(pair, _)| pair);
    }
}

/// Returns the least shift at which a touching pair touches, and lists the others.
#[inline(never)]
fn test_images(pair: Overlap, storage: &Storage, further: &mut Images) -> Vec2 {
    let [a, b] = [pair.a.slot(), pair.b.slot()];
    // As in the step, it is a weld that is shifted, so the two round alike.
    let (still, moved) = match storage.may_have_seam(a) {
        true => (b, a),
        false => (a, b),
    };
    let mut images = SmallVec::<[Image; 4]>::from_iter(storage.images_near(still, moved));
    if images.len() > 1 {
        let posed = storage.posed(still);
        images.retain(|it| touches_with(storage.simd, posed, storage.image(*it), storage.margin));
    }
    if moved == a {
        images.reverse();
        (images.iter_mut()).for_each(|it| it.shift = Vec2::ZERO - it.shift);
    }
    further.extend(images.iter().skip(1).map(|it| (pair, it.shift)));
    debug_assert!(!images.is_empty());
    (images.first()).map_or_else(|| storage.nearest_shift(a, b), |it| it.shift)
}
