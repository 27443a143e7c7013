//! The sorted result of a step, without geometry.

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

use super::{Impact, Overlap, Touches};
use crate::math::Vec2;

/// The solid pairs that touch at one step, each once and sorted by `(a, b)`. It dereferences to a
/// slice. See [`World::step_pairs`](crate::World::step_pairs).
///
/// It does not borrow the world, and is cheap to clone. Drop it before the step after next, and the
/// world reuses its memory.
#[derive(Clone, Default)]
pub struct Pairs {
    pub(crate) touches: Arc<Touches>,
}

impl Pairs {
    /// Each solid pair with its [shift](crate::Contact::shift), in order. A pair comes once for each
    /// image of `b` that touches `a`, so a sum over these misses no neighbour in a periodic world.
    /// In an open one they are the pairs, with shifts of zero.
    ///
    /// ```
    /// # use hitgrid::{Body, Pose, Shape, World};
    /// let mut world = World::new().with_period([Some(8.0), None])?.with_contact_margin(4.5)?;
    /// for x in [0.0, 4.0] {
    ///     world.insert(Body::new(Shape::point(), Pose::at([x, 0.0])))?;
    /// }
    /// let pairs = world.step_pairs();
    /// assert_eq!(pairs.len(), 1);
    /// assert!(pairs.images().map(|(_, shift)| shift.x).eq([-8.0, 0.0]));
    /// # Ok::<(), hitgrid::Error>(())
    /// ```
    #[inline]
    pub fn images(&self) -> impl Iterator<Item = (Overlap, Vec2)> {
        let (mut pairs, mut shifts) = (self.iter(), self.touches.shifts.iter());
        let (mut further, mut last) = (self.touches.further_images.iter().peekable(), None);
        std::iter::from_fn(move || match further.next_if(|it| Some(it.0) == last) {
            Some(&image) => Some(image),
            None => {
                last = pairs.next().copied();
                Some((last?, shifts.next().map_or(Vec2::ZERO, |&it| it.into())))
            }
        })
    }

    /// The touching pairs in which either body is a sensor, sorted by `(a, b)`.
    #[must_use]
    pub fn overlaps(&self) -> &[Overlap] {
        &self.touches.sensed
    }

    /// As [`Contacts::impacts`](crate::Contacts::impacts).
    #[must_use]
    pub fn impacts(&self) -> &[Impact] {
        &self.touches.impacts
    }
}

impl Deref for Pairs {
    type Target = [Overlap];
    #[inline]
    fn deref(&self) -> &[Overlap] {
        &self.touches.solid
    }
}

impl AsRef<[Overlap]> for Pairs {
    fn as_ref(&self) -> &[Overlap] {
        self
    }
}

impl<'a> IntoIterator for &'a Pairs {
    type Item = &'a Overlap;
    type IntoIter = std::slice::Iter<'a, Overlap>;
    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl IntoIterator for Pairs {
    type Item = Overlap;
    type IntoIter = PairsIntoIter;
    fn into_iter(self) -> PairsIntoIter {
        PairsIntoIter {
            rest: 0..self.len(),
            pairs: self,
        }
    }
}

/// Yields copies of a step's [`Pairs`], in order.
#[derive(Clone, Debug)]
pub struct PairsIntoIter {
    pairs: Pairs,
    rest: Range<usize>,
}

impl Iterator for PairsIntoIter {
    type Item = Overlap;

    #[inline]
    fn next(&mut self) -> Option<Overlap> {
        self.rest.next().map(|index| self.pairs[index])
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rest.size_hint()
    }
}

impl ExactSizeIterator for PairsIntoIter {}

impl PartialEq for Pairs {
    fn eq(&self, other: &Self) -> bool {
        self.images().eq(other.images())
            && self.overlaps() == other.overlaps()
            && self.impacts() == other.impacts()
    }
}

impl fmt::Debug for Pairs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pairs")
            .field("pairs", &&self[..])
            .field("overlaps", &self.overlaps())
            .field("impacts", &self.impacts())
            .finish()
    }
}
