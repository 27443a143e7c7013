//! The pairs of a step, without geometry.

use super::{Impact, Overlap};
use crate::work::Rewritable;

/// Who touches whom at one step. Events are the difference between two of these.
#[derive(Default)]
pub(crate) struct Touches {
    /// If the step has contacts, the pair of each one, so a concave pair may repeat.
    pub solid: Rewritable<Overlap>,
    pub sensed: Rewritable<Overlap>,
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
        self.impacts.clear();
        self.struck.clear();
    }

    /// What counts toward the contact limit.
    pub(crate) fn len(&self) -> usize {
        self.solid.len() + self.sensed.len() + self.impacts.len()
    }

    /// Visits each touch of either step once and in order, with whether each of the two has it.
    #[inline]
    pub(crate) fn compare(&self, later: &Self, mut visit: impl FnMut(Touch, [bool; 2])) {
        let mut before = self.in_order().peekable();
        for touch in later.in_order() {
            while let Some(old) = before.next_if(|old| *old < touch) {
                visit(old, [true, false]);
            }
            visit(touch, [before.next_if_eq(&touch).is_some(), true]);
        }
        before.for_each(|old| visit(old, [true, false]));
    }

    fn in_order(&self) -> impl Iterator<Item = Touch> {
        let as_touch = |sensor: bool| move |&pair: &Overlap| Touch { pair, sensor };
        let solid = self.solid.iter().map(as_touch(false));
        let sensed = self.sensed.iter().map(as_touch(true));
        union(solid, union(sensed, self.struck.iter().copied()))
    }
}

/// Merges two sorted lists, and drops repeats.
fn union(
    one: impl Iterator<Item = Touch>,
    other: impl Iterator<Item = Touch>,
) -> impl Iterator<Item = Touch> {
    let (mut one, mut other) = (one.peekable(), other.peekable());
    std::iter::from_fn(move || {
        let next = *one.peek().into_iter().chain(other.peek()).min()?;
        while one.next_if_eq(&next).is_some() || other.next_if_eq(&next).is_some() {}
        Some(next)
    })
}
