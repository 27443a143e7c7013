//! The sorted result of a step.

use std::fmt;
use std::iter::FusedIterator;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::{Columns, Contact, Found, Impact, Overlap, Rows, Touches};
use crate::body::BodyId;
use crate::math::Vec2;
use crate::narrow::Manifold;

/// The contacts of one step, sorted by `(a, b)`.
///
/// They are stored in columns, and each [`Contact`] is put together as you ask for it. A loop pays
/// only for what it reads.
///
/// It does not borrow the world, and is cheap to clone. Drop it before the step after next, and the
/// world reuses its memory.
#[derive(Clone, Default)]
pub struct Contacts {
    pub(crate) touches: Arc<Touches>,
    pub(crate) geometry: Arc<Geometry>,
}

#[derive(Default)]
pub(crate) struct Geometry {
    pub columns: Columns,
    /// Positions among the contacts, sorted by `b`. Only those who look up by body pay for it.
    by_b: OnceLock<Vec<usize>>,
}

impl Contacts {
    /// The number of contacts.
    #[inline]
    #[must_use]
    pub fn len(&self) -> usize {
        self.touches.solid.len()
    }

    /// Whether there are no contacts. There may still be overlaps and impacts.
    #[inline]
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The contact at a position in the list, or `None` past its end.
    #[inline(always)]
    #[must_use]
    pub fn get(&self, index: usize) -> Option<Contact> {
        self.iter().nth(index)
    }

    /// Every contact, in order. It skips ahead in constant time.
    #[inline(always)]
    pub fn iter(&self) -> ContactsIter<'_> {
        self.range(0..self.len())
    }

    /// A copy of the contacts, for what needs a slice: sorting, chunks or a parallel loop.
    #[must_use]
    pub fn to_vec(&self) -> Vec<Contact> {
        self.iter().collect()
    }

    /// The contacts between two bodies, given in either order.
    #[must_use]
    pub fn between(&self, one: BodyId, other: BodyId) -> Vec<Contact> {
        let wanted = [one.min(other), one.max(other)];
        let range = equal_range(&self.touches.solid, wanted, |pair| [pair.a, pair.b]);
        self.range(range).collect()
    }

    /// The contacts of one body, in the list's order. The first call builds an index.
    pub fn of(&self, body: BodyId) -> impl Iterator<Item = Contact> {
        let pairs = &self.touches.solid[..];
        let by_b = self.geometry.by_b.get_or_init(|| {
            let mut positions: Vec<usize> = (0..pairs.len()).collect();
            positions.sort_by_cached_key(|&position| pairs[position].b);
            positions
        });
        let as_b = &by_b[equal_range(by_b, body, |&position| pairs[position].b)];
        let positions = (as_b.iter().copied()).chain(equal_range(pairs, body, Overlap::a));
        positions.filter_map(|position| self.get(position))
    }

    #[inline(always)]
    fn range(&self, range: Range<usize>) -> ContactsIter<'_> {
        ContactsIter {
            rest: 0..range.len(),
            pairs: &self.touches.solid[range.clone()],
            rows: self.geometry.columns.rows(range),
        }
    }

    /// The contacts of one body as seen from it: the other body, and a manifold whose normal points
    /// from this body toward that one. This body is the manifold's first shape, and the points
    /// are where it is.
    ///
    /// ```
    /// # use hitgrid::{Body, Pose, Shape, World};
    /// let mut world = World::new();
    /// let ball = world.insert(Body::new(Shape::circle(0.5)?, Pose::at([0.0, 0.9])))?;
    /// let floor = world.insert(Body::fixed(Shape::rectangle(20.0, 1.0)?, Pose::IDENTITY))?;
    /// for touch in world.step().seen_from(ball) {
    ///     assert_eq!((touch.body(), touch.normal().y), (floor, -1.0));
    /// }
    /// # Ok::<(), hitgrid::Error>(())
    /// ```
    pub fn seen_from(&self, body: BodyId) -> impl Iterator<Item = Found<Manifold>> {
        self.of(body).map(move |contact| {
            let (mut shift, mut details) = (contact.shift, contact.manifold);
            if contact.a != body {
                shift = Vec2::ZERO - shift;
                details = details.flipped().translated(shift);
            }
            let body = if contact.a == body {
                contact.b
            } else {
                contact.a
            };
            Found {
                body,
                shift,
                details,
            }
        })
    }

    /// The touching pairs in which either body is a sensor, sorted by `(a, b)`.
    #[must_use]
    pub fn overlaps(&self) -> &[Overlap] {
        &self.touches.sensed
    }

    /// What each [bullet](crate::Body::bullet) met since the step before, in order of time.
    ///
    /// Nothing stops a bullet, so the list has every body on its path. To stop it at the first,
    /// skip its later impacts.
    #[must_use]
    pub fn impacts(&self) -> &[Impact] {
        &self.touches.impacts
    }
}

fn equal_range<T, K: Ord>(sorted: &[T], wanted: K, key: impl Fn(&T) -> K) -> Range<usize> {
    let start = sorted.partition_point(|item| key(item) < wanted);
    start..start + sorted[start..].partition_point(|item| key(item) == wanted)
}

impl<'a> IntoIterator for &'a Contacts {
    type Item = Contact;
    type IntoIter = ContactsIter<'a>;
    #[inline(always)]
    fn into_iter(self) -> ContactsIter<'a> {
        self.iter()
    }
}

impl IntoIterator for Contacts {
    type Item = Contact;
    type IntoIter = ContactsIntoIter;
    fn into_iter(self) -> ContactsIntoIter {
        ContactsIntoIter {
            rest: 0..self.len(),
            contacts: self,
        }
    }
}

/// Yields a step's [`Contacts`] in order, and borrows them.
#[derive(Clone)]
#[must_use]
pub struct ContactsIter<'a> {
    pairs: &'a [Overlap],
    rows: Rows<'a>,
    rest: Range<usize>,
}

impl ContactsIter<'_> {
    #[inline(always)]
    fn at(&self, index: usize) -> Option<Contact> {
        Some(self.rows.contact(index, self.pairs[index]))
    }
}

impl fmt::Debug for ContactsIter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

/// Yields a step's [`Contacts`] in order, and owns them.
#[derive(Clone, Debug)]
pub struct ContactsIntoIter {
    contacts: Contacts,
    rest: Range<usize>,
}

impl ContactsIntoIter {
    #[inline(always)]
    fn at(&self, index: usize) -> Option<Contact> {
        self.contacts.get(index)
    }
}

macro_rules! iterate_by_position {
    ($Iter:ty) => {
        impl Iterator for $Iter {
            type Item = Contact;

            #[inline(always)]
            fn next(&mut self) -> Option<Contact> {
                let index = self.rest.next()?;
                self.at(index)
            }

            #[inline(always)]
            fn nth(&mut self, skipped: usize) -> Option<Contact> {
                let index = self.rest.nth(skipped)?;
                self.at(index)
            }

            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                self.rest.size_hint()
            }
        }

        impl DoubleEndedIterator for $Iter {
            #[inline(always)]
            fn next_back(&mut self) -> Option<Contact> {
                let index = self.rest.next_back()?;
                self.at(index)
            }
        }

        impl ExactSizeIterator for $Iter {}
        impl FusedIterator for $Iter {}
    };
}

iterate_by_position!(ContactsIter<'_>);
iterate_by_position!(ContactsIntoIter);

impl PartialEq for Contacts {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other)
            && self.overlaps() == other.overlaps()
            && self.impacts() == other.impacts()
    }
}

impl fmt::Debug for Contacts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Contacts")
            .field("contacts", &self.iter())
            .field("overlaps", &self.overlaps())
            .field("impacts", &self.impacts())
            .finish()
    }
}
