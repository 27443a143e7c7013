//! The sorted result of a step.

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

use super::{Contact, Impact, Overlap};
use crate::body::BodyId;
use crate::math::Vec2;
use crate::narrow::{ContactPoint, Manifold};
use crate::work::Buffer;

/// The contacts of one step, sorted by `(a, b)`. It dereferences to a slice.
///
/// It does not borrow the world, and is cheap to clone. Drop it before the step after next, and the
/// world reuses its memory.
#[derive(Clone, Default)]
pub struct Contacts {
    report: Arc<Report>,
}

#[derive(Default)]
pub(crate) struct Report {
    pub contacts: ContactBuffer,
    pub overlaps: Buffer<Overlap>,
    pub impacts: Vec<Impact>,
    /// Positions in `contacts`, sorted by `b`. Only those who look up by body pay for it.
    by_b: OnceLock<Vec<usize>>,
}

impl Contacts {
    /// An empty report to fill: this one's memory, unless a caller still holds it.
    pub(crate) fn recycled(&mut self) -> &mut Report {
        if Arc::get_mut(&mut self.report).is_none() {
            *self = Self::default();
        }
        let report = Arc::get_mut(&mut self.report).expect("nothing else holds a new report");
        report.contacts.clear();
        report.overlaps.clear();
        report.impacts.clear();
        report.by_b.take();
        report
    }

    /// The contacts between two bodies, given in either order.
    #[must_use]
    pub fn between(&self, one: BodyId, other: BodyId) -> &[Contact] {
        equal_range(self, [one.min(other), one.max(other)], Contact::ids)
    }

    /// The contacts of one body, in the list's order. The first call builds an index.
    pub fn of(&self, body: BodyId) -> impl Iterator<Item = &Contact> {
        let by_b = self.report.by_b.get_or_init(|| {
            let mut positions: Vec<usize> = (0..self.len()).collect();
            positions.sort_by_cached_key(|&position| self[position].b);
            positions
        });
        let as_b = equal_range(by_b, body, |&position| self[position].b);
        let as_b = as_b.iter().map(|&position| &self[position]);
        as_b.chain(equal_range(self, body, Contact::a))
    }

    /// The touching pairs in which either body is a sensor, sorted by `(a, b)`.
    #[must_use]
    pub fn overlaps(&self) -> &[Overlap] {
        &self.report.overlaps
    }

    /// What each [bullet](crate::Body::bullet) met since the step before, in order of time.
    ///
    /// Nothing stops a bullet, so the list has every body on its path. To stop it at the first,
    /// skip its later impacts.
    #[must_use]
    pub fn impacts(&self) -> &[Impact] {
        &self.report.impacts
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
        self.report.contacts.as_slice()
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

/// A list of contacts that keeps its old items past its end. Threads can then be handed parts of
/// it to fill, with no pass to initialise them.
#[derive(Default)]
pub(crate) struct ContactBuffer {
    items: Buffer<Contact>,
    len: usize,
}

impl ContactBuffer {
    #[inline]
    pub(crate) fn as_slice(&self) -> &[Contact] {
        &self.items[..self.len]
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.len = len;
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, contact: Contact) {
        self.append(1)[0] = contact;
    }

    /// Adds `count` contacts, which the caller must overwrite.
    #[inline(always)]
    pub(crate) fn append(&mut self, count: usize) -> &mut [Contact] {
        let start = self.len;
        self.len += count;
        if self.len > self.items.len() {
            self.grow();
        }
        &mut self.items[start..self.len]
    }

    #[cold]
    fn grow(&mut self) {
        let (id, point) = (BodyId::from_bits(0), ContactPoint::new(Vec2::ZERO, 0.0, 0));
        let manifold = Manifold::new(Vec2::X, point, None);
        self.items.resize(
            self.len,
            Contact {
                a: id,
                b: id,
                manifold,
            },
        );
    }

    pub(crate) fn settle(&mut self) {
        self.items.settle();
    }
}
