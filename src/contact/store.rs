//! The caller's own data for each contact point.

use std::mem::swap;
use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use super::{Contact, Contacts};
use crate::body::BodyId;
use crate::math::Vec2;
use crate::narrow::{ContactPoint, FeatureId};

/// A value for each contact point, such as an accumulated impulse or a friction spring. It lives
/// for as long as the same features of the same two bodies touch.
///
/// After an [update](Self::update), `store[i]` has a value for each point of `contacts.get(i)`.
///
/// ```
/// use hitgrid::{Body, ContactStore, Pose, Shape, World};
///
/// let mut world = World::new();
/// world.insert(Body::fixed(Shape::rectangle(20.0, 1.0)?, Pose::IDENTITY))?;
/// world.insert(Body::new(Shape::rectangle(1.0, 1.0)?, Pose::at([0.0, 0.99])))?;
///
/// let mut ages = ContactStore::<u32>::new();
/// for _ in 0..3 {
///     let contacts = world.step();
///     ages.update(&contacts);
///     for (contact, ages) in contacts.iter().zip(ages.iter_mut()) {
///         assert_eq!(contact.points().len(), ages.len());
///         ages.iter_mut().for_each(|age| *age += 1);
///     }
/// }
/// assert_eq!(ages[0], [3, 3]);
/// # Ok::<(), hitgrid::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
pub struct ContactStore<T> {
    entries: Vec<Entry<T>>,
    /// Empty between updates. It is kept for its memory.
    #[cfg_attr(feature = "serde", serde(skip, default = "Vec::new"))]
    spare: Vec<Entry<T>>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Entry<T> {
    ids: [BodyId; 2],
    normal: Vec2,
    features: [FeatureId; 2],
    values: SmallVec<[T; 2]>,
}

/// A point of the step before. Its value is taken by the new point that matches it.
struct OldPoint<T> {
    feature: FeatureId,
    normal: Vec2,
    value: Option<T>,
}

impl<T> ContactStore<T> {
    /// A store with no contacts.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            entries: Vec::new(),
            spare: Vec::new(),
        }
    }

    /// Carries the values over to a step's contacts, in one pass over the two sorted lists. A new
    /// point gets the default, and the value of one that has ended is dropped.
    pub fn update(&mut self, contacts: &Contacts)
    where
        T: Default,
    {
        self.update_with(contacts, |_, _| T::default());
    }

    /// As [`ContactStore::update`], but `new` makes the value of a new point.
    pub fn update_with(
        &mut self,
        contacts: &Contacts,
        mut new: impl FnMut(&Contact, &ContactPoint) -> T,
    ) {
        swap(&mut self.entries, &mut self.spare);
        let mut old_entries = self.spare.drain(..).peekable();
        let mut old_points = SmallVec::<[OldPoint<T>; 8]>::new();
        let mut rest = contacts.iter();
        for of_pair in contacts.touches.solid.chunk_by(|one, next| one == next) {
            let ids = [of_pair[0].a, of_pair[0].b];
            old_points.clear();
            while let Some(old) = old_entries.next_if(|old| old.ids <= ids) {
                if old.ids == ids {
                    for (feature, value) in old.features.into_iter().zip(old.values) {
                        let (normal, value) = (old.normal, Some(value));
                        old_points.push(OldPoint {
                            feature,
                            normal,
                            value,
                        });
                    }
                }
            }
            old_points.sort_by_key(|old| old.feature);
            for contact in rest.by_ref().take(of_pair.len()) {
                let (normal, points) = (contact.normal(), contact.points());
                let value = |point: &ContactPoint| {
                    take_match(&mut old_points, point.feature(), normal)
                        .unwrap_or_else(|| new(&contact, point))
                };
                self.entries.push(Entry {
                    ids,
                    normal,
                    features: [points[0], points[points.len() - 1]].map(|it| it.feature()),
                    values: points.iter().map(value).collect(),
                });
            }
        }
    }

    /// The number of contacts at the last update.
    #[must_use]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there were no contacts at the last update.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The values of each contact, in the order of the contacts and of their points.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> {
        self.entries.iter().map(|entry| &entry.values[..])
    }

    /// As [`ContactStore::iter`], to change them.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = &mut [T]> {
        self.entries.iter_mut().map(|entry| &mut entry.values[..])
    }
}

/// A body can touch two periodic images of another with the same features. The normal tells them
/// apart, where the shift would not outlast a change of period.
fn take_match<T>(old: &mut [OldPoint<T>], feature: FeatureId, normal: Vec2) -> Option<T> {
    let start = old.partition_point(|old| old.feature < feature);
    let alike = old[start..]
        .iter_mut()
        .take_while(|old| old.feature == feature);
    let likeness = |old: &OldPoint<T>| old.normal.dot(normal);
    let unclaimed = alike.filter(|old| old.value.is_some() && likeness(old) > -0.5);
    unclaimed
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?
        .value
        .take()
}

impl<T> Default for ContactStore<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Index<usize> for ContactStore<T> {
    type Output = [T];
    fn index(&self, contact: usize) -> &[T] {
        &self.entries[contact].values
    }
}

impl<T> IndexMut<usize> for ContactStore<T> {
    fn index_mut(&mut self, contact: usize) -> &mut [T] {
        &mut self.entries[contact].values
    }
}
