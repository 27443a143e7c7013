use std::cmp::Ordering;
use std::ops::Deref;

use crate::body::BodyId;
use crate::math::Vec2;

/// A body that a query found, and what it found there. It dereferences to that:
/// a [`Hit`](crate::query::Hit), a [`Manifold`](crate::Manifold) or a [`Proximity`](crate::Proximity).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Found<T> {
    pub(crate) body: BodyId,
    pub(crate) shift: Vec2,
    pub(crate) details: T,
}

impl<T> Found<T> {
    /// The body that was found.
    #[inline]
    #[must_use]
    pub const fn body(&self) -> BodyId {
        self.body
    }

    /// What to add to the body's position to get the image of it that was found. It is zero unless
    /// the world has a [period](crate::World::with_period).
    #[inline]
    #[must_use]
    pub const fn shift(&self) -> Vec2 {
        self.shift
    }

    /// What was found there.
    #[inline]
    #[must_use]
    pub const fn details(&self) -> &T {
        &self.details
    }

    /// Nearest first, and ties to the lower id.
    #[inline]
    pub(crate) fn order(&self, other: &Self, distance: impl Fn(&T) -> f64) -> Ordering {
        distance(self)
            .total_cmp(&distance(other))
            .then(self.body.cmp(&other.body))
            .then_with(|| self.shift.x.total_cmp(&other.shift.x))
            .then_with(|| self.shift.y.total_cmp(&other.shift.y))
    }

    /// Keeps the one that comes first, and returns its distance: the limit for the rest of a search.
    #[inline]
    pub(crate) fn keep_nearer(self, best: &mut Option<Self>, distance: impl Fn(&T) -> f64) -> f64 {
        best.take_if(|best| self.order(best, &distance).is_lt());
        distance(best.get_or_insert(self))
    }
}

impl<T> Deref for Found<T> {
    type Target = T;
    #[inline]
    fn deref(&self) -> &T {
        &self.details
    }
}
