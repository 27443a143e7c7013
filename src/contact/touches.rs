//! The pairs of a step, without geometry.

use super::{Impact, Overlap};
use crate::body::BodyId;
use crate::math::Vec2;
use crate::work::Rewritable;

/// Who touches whom at one step. Events are the difference between two of these.
#[derive(Default)]
pub(crate) struct Touches {
    /// If the step has contacts, the pair of each one, so a concave pair may repeat.
    pub solid: Rewritable<Overlap>,
    pub sensed: Rewritable<Overlap>,
    /// If the step has a period and no contacts, the least shift at which each solid pair touches.
    pub shifts: Rewritable<[f64; 2]>,
    /// The other shifts of such a step, in order.
    pub further_images: Vec<(Overlap, Vec2)>,
    pub impacts: Vec<Impact>,
    /// The pairs of the impacts, sorted.
    pub struck: Vec<Touch>,
}

/// A pair that touches in any of the three ways.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Touch {
    pub pair: Overlap,
    pub sensor: bool,
}

impl Touches {
    pub(crate) fn clear(&mut self) {
        self.solid.clear();
        self.sensed.clear();
        self.shifts.clear();
        self.further_images.clear();
        self.impacts.clear();
        self.struck.clear();
    }

    /// What counts toward the contact limit.
    pub(crate) fn len(&self) -> usize {
        self.solid.len() + self.further_images.len() + self.sensed.len() + self.impacts.len()
    }

    /// Visits each touch that only one of two steps has, and says whether that is the later. Some
    /// come more than once.
    pub(crate) fn changes(&self, later: &Self, mut visit: impl FnMut(Touch, bool)) {
        let steps = [self, later];
        for sensor in [false, true] {
            difference(steps.map(|it| it.list(sensor)), |pair, is_later| {
                let (touch, other) = (Touch { pair, sensor }, steps[usize::from(!is_later)]);
                if other.struck.binary_search(&touch).is_err() {
                    visit(touch, is_later);
                }
            });
        }
        for (own, other, is_later) in [(self, later, false), (later, self, true)] {
            let is_new = |it: &&Touch| {
                other.struck.binary_search(it).is_err()
                    && other.list(it.sensor).binary_search(&it.pair).is_err()
            };
            own.struck
                .iter()
                .filter(is_new)
                .for_each(|&it| visit(it, is_later));
        }
    }

    /// The bodies of every touch, with repeats.
    pub(crate) fn ids(&self) -> impl Iterator<Item = BodyId> {
        let struck = self.struck.iter().map(|touch| &touch.pair);
        let pairs = self.solid.iter().chain(&*self.sensed).chain(struck);
        pairs.flat_map(|pair| [pair.a, pair.b])
    }

    fn list(&self, sensor: bool) -> &[Overlap] {
        if sensor { &self.sensed } else { &self.solid }
    }

    /// Visits each touch of either step once and in order, with whether each of the two has it.
    #[cfg(feature = "serde")]
    pub(crate) fn compare(&self, later: &Self, mut visit: impl FnMut(Touch, [bool; 2])) {
        let (before, mut next) = (self.in_order(), 0);
        for touch in later.in_order() {
            while let Some(&old) = before.get(next).filter(|&&old| old < touch) {
                visit(old, [true, false]);
                next += 1;
            }
            let was = before.get(next) == Some(&touch);
            next += usize::from(was);
            visit(touch, [was, true]);
        }
        (before[next..].iter()).for_each(|&old| visit(old, [true, false]));
    }

    #[cfg(feature = "serde")]
    fn in_order(&self) -> Vec<Touch> {
        let as_touch = |sensor: bool| move |&pair: &Overlap| Touch { pair, sensor };
        let solid = self.solid.iter().map(as_touch(false));
        let sensed = self.sensed.iter().map(as_touch(true));
        let mut all = Vec::from_iter(solid.chain(sensed).chain(self.struck.iter().copied()));
        // The stable sort merges the three runs.
        all.sort();
        all.dedup();
        all
    }
}

/// Visits the pairs that are in only one of two sorted lists, and says whether that is the second.
#[inline]
fn difference([mut one, mut other]: [&[Overlap]; 2], mut visit: impl FnMut(Overlap, bool)) {
    // A pair may repeat more often in one list than in the other.
    let mut shared = None;
    loop {
        let (pair, is_other) = match (one, other) {
            ([a, ..], [b, ..]) if a == b => {
                (shared, one, other) = (Some(a), &one[1..], &other[1..]);
                continue;
            }
            ([a, ..], [b, ..]) if b < a => (b, true),
            ([a, ..], _) => (a, false),
            ([], [b, ..]) => (b, true),
            ([], []) => return,
        };
        (one, other) = (
            &one[usize::from(!is_other)..],
            &other[usize::from(is_other)..],
        );
        if shared != Some(pair) {
            visit(*pair, is_other);
        }
    }
}
