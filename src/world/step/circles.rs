//! The bounding-circle reject, on several candidates to a vector.

use fearless_simd::prelude::*;

use super::stretch::{PairLanes, Stretch};
use crate::math::lanes::{MAX_LANES, Real, Wide};
use crate::narrow::Entry;
use crate::world::storage::Storage;

/// Enough candidates to fill vectors of every kind, and few enough for their bodies to stay cached.
pub(super) const BLOCK: usize = 512;
/// A block, and room to store a whole vector at its end.
pub(super) const PADDED_BLOCK: usize = BLOCK + MAX_LANES;

const SWAPPED: u64 = 1 << 8;
const SENSOR: u64 = 1 << 9;

/// The candidates of one block whose bounding circles meet, in order.
pub(super) struct Survivors {
    pub len: usize,
    /// The bits of the two ids.
    pub a: [u64; PADDED_BLOCK],
    pub b: [u64; PADDED_BLOCK],
    /// The two slots in the order that their test takes them, the first in the high half.
    pub operands: [u64; PADDED_BLOCK],
    routes: [u64; PADDED_BLOCK],
}

/// Where a survivor goes: its entry in the dispatch table, and which list it ends in.
#[derive(Clone, Copy)]
pub(super) struct Route(u64);

impl Route {
    #[inline(always)]
    pub(super) fn entry(self) -> usize {
        usize::from(self.0 as u8)
    }

    #[inline(always)]
    pub(super) fn is_swapped(self) -> bool {
        self.0 & SWAPPED != 0
    }

    #[inline(always)]
    pub(super) fn has_sensor(self) -> bool {
        self.0 & SENSOR != 0
    }
}

impl Default for Survivors {
    fn default() -> Self {
        let zeros = [0; PADDED_BLOCK];
        Self {
            len: 0,
            a: zeros,
            b: zeros,
            operands: zeros,
            routes: zeros,
        }
    }
}

impl Survivors {
    #[inline(always)]
    pub(super) fn route(&self, index: usize) -> Route {
        Route(self.routes[index])
    }

    /// The entry of the dispatch table, if all the survivors have the same one.
    pub(super) fn common_entry(&self) -> Option<usize> {
        let routes = &self.routes[..self.len];
        let first = *routes.first()?;
        let differences = routes.iter().fold(0, |bits, route| bits | (route ^ first));
        (Route(differences).entry() == 0).then_some(Route(first).entry())
    }

    /// Returns how many of the pairs were true candidates, and not left by stale entries.
    #[inline(always)]
    pub(super) fn reject<S: Simd>(
        &mut self,
        simd: S,
        block: Stretch<'_>,
        storage: &Storage,
    ) -> usize {
        let lanes = Wide::<S>::LANES;
        let (mut candidates, mut len) = (0, 0);
        for first in (0..block.pairs.len()).step_by(lanes) {
            let pairs = block.load(simd, first, storage);
            let PairLanes {
                a,
                b,
                forward,
                backward,
            } = pairs;
            let candidate = a.enabled() & b.enabled() & !pairs.never_paired();

            let offset = b.fields.center(b.meaning()) - a.fields.center(a.meaning());
            let reach =
                a.fields.padded_reach() + b.fields.padded_reach() + offset.x.splat(storage.margin);
            let survives = candidate & offset.dot(offset).at_most(reach * reach);

            let (entry, swapped) = Entry::of_lanes::<S>(a.kinds(), b.kinds());
            let route = swapped.select(entry | SWAPPED, entry);
            let route = (a.sensor() | b.sensor()).select(route | SENSOR, route);
            let [ids_a, ids_b] = pairs.ids();
            for (values, list) in [
                (ids_a, &mut self.a),
                (ids_b, &mut self.b),
                (swapped.select(backward, forward), &mut self.operands),
                (route, &mut self.routes),
            ] {
                values
                    .compress(survives)
                    .store_slice(&mut list[len..][..lanes]);
            }
            len += survives.to_bitmask().count_ones() as usize;
            candidates += candidate.to_bitmask().count_ones() as usize;
        }
        self.len = len;
        candidates
    }
}
