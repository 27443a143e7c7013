//! The caller's own data for each contact point.

use std::mem::swap;
use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use super::{Contact, Contacts};
use crate::body::BodyId;
use crate::math::Vec2;
use crate::narrow::{ContactPoint, FeatureId};

/// A value for each contact point, such as an accumulated impulse or a friction spring. It lives
/// for as long as the same features of the same two bodies touch. A point at the end of a flat contact
/// also keeps its value when it passes to other features, as where two corners are aligned.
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
pub struct ContactStore<T> {
    pub(crate) entries: Vec<(Entry<T>, Place)>,
    /// Empty between updates. It is kept for its memory.
    spare: Vec<(Entry<T>, Place)>,
}

/// The cosine of 5 degrees. Contacts whose normals are nearer than that may be on the same face.
const SAME_FACE: f64 = 0.996;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Entry<T> {
    pub ids: [BodyId; 2],
    pub normal: Vec2,
    pub features: [FeatureId; 2],
    pub values: SmallVec<[T; 2]>,
}

/// Where a contact's points are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Place {
    ends: [Vec2; 2],
    /// The distance between them when the contact last had two, or 0. It tells what is near.
    width: f64,
}

/// A point of the step before. Its value is taken by the new point that matches it.
struct OldPoint<T> {
    feature: FeatureId,
    normal: Vec2,
    position: Vec2,
    place: Place,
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
            while let Some((old, place)) = old_entries.next_if(|old| old.0.ids <= ids) {
                let values = old.values.into_iter().filter(|_| old.ids == ids);
                for (index, value) in values.take(2).enumerate() {
                    old_points.push(OldPoint {
                        feature: old.features[index],
                        normal: old.normal,
                        position: place.ends[index],
                        place,
                        value: Some(value),
                    });
                }
            }
            old_points.sort_by_key(|old| old.feature);
            for contact in rest.by_ref().take(of_pair.len()) {
                self.entries
                    .push(carry_over(ids, &contact, &mut old_points, &mut new));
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
        self.entries.iter().map(|it| &it.0.values[..])
    }

    /// As [`ContactStore::iter`], to change them.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = &mut [T]> {
        self.entries.iter_mut().map(|it| &mut it.0.values[..])
    }
}

/// A contact's entry, with the values that it takes from the old points of its pair.
#[inline]
fn carry_over<T>(
    ids: [BodyId; 2],
    contact: &Contact,
    old: &mut [OldPoint<T>],
    new: &mut impl FnMut(&Contact, &ContactPoint) -> T,
) -> (Entry<T>, Place) {
    let (normal, points) = (contact.normal(), contact.points());
    let both = [points[0], points[points.len() - 1]];
    let ends = both.map(|it| it.position());
    let mut kept = [None, None];
    for (kept, point) in kept.iter_mut().zip(points) {
        *kept = same_features(old, point.feature(), normal).and_then(OldPoint::take);
    }
    for (kept, point) in kept.iter_mut().zip(points).filter(|it| it.0.is_none()) {
        *kept = same_place(old, point.position(), ends, normal).and_then(OldPoint::take);
    }
    let width = match (points.len(), &kept[0]) {
        (1, old) => old.as_ref().map_or(0.0, |it| it.1),
        _ => ends[0].distance(ends[1]),
    };
    let value =
        |(point, kept): (_, Option<(T, f64)>)| kept.map_or_else(|| new(contact, point), |it| it.0);
    let entry = Entry {
        ids,
        normal,
        features: both.map(|it| it.feature()),
        values: points.iter().zip(kept).map(value).collect(),
    };
    (entry, Place { ends, width })
}

impl<T> OldPoint<T> {
    /// Its value, and the width of its contact.
    fn take(&mut self) -> Option<(T, f64)> {
        Some((self.value.take()?, self.place.width))
    }
}

/// A body can touch two periodic images of another with the same features. The normal tells them
/// apart, where the shift would not outlast a change of period.
fn same_features<T>(
    old: &mut [OldPoint<T>],
    feature: FeatureId,
    normal: Vec2,
) -> Option<&mut OldPoint<T>> {
    let start = old.partition_point(|old| old.feature < feature);
    let alike = old[start..]
        .iter_mut()
        .take_while(|old| old.feature == feature);
    let likeness = |old: &OldPoint<T>| old.normal.dot(normal);
    let unclaimed = alike.filter(|old| old.value.is_some() && likeness(old) > -0.5);
    unclaimed.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// The old point on the same face that is nearer to a new one than half its contact's width. Two
/// contacts that both have two ends may also have moved by that width, as a stack on a lift does.
fn same_place<T>(
    old: &mut [OldPoint<T>],
    position: Vec2,
    ends: [Vec2; 2],
    normal: Vec2,
) -> Option<&mut OldPoint<T>> {
    let is_near = |old: &&mut OldPoint<T>| {
        let Place {
            ends: before,
            width,
        } = old.place;
        let drift = (ends[0] + ends[1] - before[0] - before[1]) / 2.0;
        let has_moved = ends[0] != ends[1] && before[0] != before[1] && drift.length() < width;
        let expected = if has_moved {
            old.position + drift
        } else {
            old.position
        };
        old.value.is_some()
            && old.normal.dot(normal) > SAME_FACE
            && expected.distance(position) < width / 2.0
    };
    let distance = |old: &&mut OldPoint<T>| old.position.distance(position).to_bits();
    old.iter_mut().filter(is_near).min_by_key(distance)
}

impl<T> Default for ContactStore<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Index<usize> for ContactStore<T> {
    type Output = [T];
    fn index(&self, contact: usize) -> &[T] {
        &self.entries[contact].0.values
    }
}

impl<T> IndexMut<usize> for ContactStore<T> {
    fn index_mut(&mut self, contact: usize) -> &mut [T] {
        &mut self.entries[contact].0.values
    }
}
