//! What a grid asks about the bodies that it indexes.

use fearless_simd::{Level as SimdLevel, Simd};

use crate::body::Filter;
use crate::math::lanes::{Wide, Xy};
use crate::math::{Bounds, Period};

/// The bodies of one grid, by slot.
pub(crate) trait Source: Sync {
    /// Whether the slot has a body for this grid.
    fn holds(&self, slot: u32) -> bool;

    /// The bounds to enter a body with, which it stays within until its entry expires. They must be
    /// padded by the rounding band of their own coordinates, which keeps cell numbers within range.
    /// In a periodic world they are [wrapped](Period::wrapped).
    fn bounds(&self, slot: u32) -> Option<Bounds>;

    /// Quick bounds of all that a body now has in the domain.
    fn present_bounds(&self, slot: u32) -> Option<Bounds>;

    /// [`Source::bounds`] for one slot in each lane, as least and greatest corners, and which lanes
    /// have a body. Slot 0 must be valid, and have none.
    fn bounds_of_lanes<S: Simd>(&self, simd: S, slots: &[u32]) -> ([Xy<Wide<S>>; 2], S::mask64s);

    /// Asks for the memory that a query will read of this body.
    fn prefetch(&self, slot: u32);

    fn simd(&self) -> SimdLevel;

    fn period(&self) -> &Period;

    fn proportions(&self, slot: u32) -> Proportions;

    /// Gives the bounds, padded likewise, of each of `count` slices along the body's length.
    fn slices(&self, slot: u32, count: u32, each: impl FnMut(Bounds));

    /// Whether these bodies are searched for pairs among themselves.
    fn are_moving(&self) -> bool;

    fn filter(&self, slot: u32) -> Filter;

    /// Bodies of one owner never pair. 0 is none.
    fn owner(&self, slot: u32) -> u64;

    fn may_have_owners(&self) -> bool;

    /// A filter with every group that any of these bodies has in its membership or its mask.
    fn union_of_filters(&self, slots: &[u32]) -> Filter;

    /// Whether each class of filter gets a subgrid of its own.
    fn separates_filters(&self) -> bool;

    /// The cell size that the user suggests.
    fn cell_size_hint(&self) -> Option<f64>;
}

/// A body's size along its longest direction, and across it.
#[derive(Clone, Copy)]
pub(crate) struct Proportions {
    pub length: f64,
    pub thickness: f64,
}

impl Proportions {
    /// Bounds the entries of one body.
    const MOST_SLICES: f64 = 64.0;
    /// A slice is at least this many times as long as it is thick, or cutting gains nothing.
    const LEAST_ASPECT: f64 = 4.0;

    /// The length of the shortest slice worth cutting.
    pub(super) fn shortest_slice(self) -> f64 {
        (self.length / Self::MOST_SLICES).max(self.thickness * Self::LEAST_ASPECT)
    }

    /// How many slices suit cells of this size.
    pub(super) fn slice_count(self, cell_size: f64) -> u32 {
        // Slices at an angle have bounds a little larger than their length.
        let slice = self.shortest_slice().max(0.9 * cell_size - self.thickness);
        ((self.length / slice).ceil() as u32).clamp(1, Self::MOST_SLICES as u32)
    }
}
