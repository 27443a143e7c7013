//! The sorted result of a step.

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

use super::{Contact, Found, Impact, Overlap, Touches};
use crate::body::BodyId;
use crate::math::Vec2;
use crate::narrow::Manifold;
use crate::work::Rewritable;

/// The contacts of one step, sorted by `(a, b)`. It dereferences to a slice.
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
    pub contacts: Rewritable<Contact>,
    /// Positions in `contacts`, sorted by `b`. Only those who look up by body pay for it.
    by_b: OnceLock<Vec<usize>>,
}

impl Contacts {
    /// The contacts between two bodies, given in either order.
    #[must_use]
    pub fn between(&self, one: BodyId, other: BodyId) -> &[Contact] {
        equal_range(self, [one.min(other), one.max(other)], Contact::ids)
    }

    /// The contacts of one body, in the list's order. The first call builds an index.
    pub fn of(&self, body: BodyId) -> impl Iterator<Item = &Contact> {
        let by_b = self.geometry.by_b.get_or_init(|| {
            let mut positions: Vec<usize> = (0..self.len()).collect();
            positions.sort_by_cached_key(|&position| self.touches.solid[position].b);
            positions
        });
        let as_b = equal_range(by_b, body, |&position| self[position].b);
        let as_b = as_b.iter().map(|&position| &self[position]);
        as_b.chain(equal_range(self, body, Contact::a))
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

fn equal_range<T, K: Ord>(sorted: &[T], wanted: K, key: impl Fn(&T) -> K) -> &[T] {
    let rest = &sorted[sorted.partition_point(|item| key(item) < wanted)..];
    &rest[..rest.partition_point(|item| key(item) == wanted)]
}

impl Deref for Contacts {
    type Target = [Contact];
    #[inline]
    fn deref(&self) -> &[Contact] {
        &self.geometry.contacts
    }
}

impl AsRef<[Contact]> for Contacts {
    fn as_ref(&self) -> &[Contact] {
        self
    }
}

impl<'a> IntoIterator for &'a Contacts {
    type Item = &'a Contact;
    type IntoIter = std::slice::Iter<'a, Contact>;
    #[inline]
    fn into_iter(self) -> Self::IntoIter {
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

/// Yields copies of a step's [`Contacts`], in order.
#[derive(Clone, Debug)]
pub struct ContactsIntoIter {
    contacts: Contacts,
    rest: Range<usize>,
}

impl Iterator for ContactsIntoIter {
    type Item = Contact;

    #[inline]
    fn next(&mut self) -> Option<Contact> {
        self.rest.next().map(|index| self.contacts[index])
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rest.size_hint()
    }
}

impl ExactSizeIterator for ContactsIntoIter {}

impl PartialEq for Contacts {
    fn eq(&self, other: &Self) -> bool {
        self[..] == other[..]
            && self.overlaps() == other.overlaps()
            && self.impacts() == other.impacts()
    }
}

impl fmt::Debug for Contacts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Contacts")
            .field("contacts", &&self[..])
            .field("overlaps", &self.overlaps())
            .field("impacts", &self.impacts())
            .finish()
    }
}
