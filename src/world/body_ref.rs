use std::fmt;

use super::storage::{Ride, Stamp, Storage};
use crate::body::{Body, BodyId, Filter};
use crate::math::Pose;
use crate::shape::Shape;

/// A body of a [`World`](crate::World), to read.
#[derive(Clone, Copy)]
pub struct BodyRef<'a> {
    pub(super) storage: &'a Storage,
    pub(super) slot: u32,
}

impl<'a> BodyRef<'a> {
    #[inline]
    pub(super) fn new(storage: &'a Storage, slot: u32) -> Self {
        Self { storage, slot }
    }

    /// Its id.
    #[inline]
    #[must_use]
    pub fn id(self) -> BodyId {
        self.storage.id(self.slot)
    }

    /// Its shape.
    #[inline]
    #[must_use]
    pub fn shape(self) -> &'a Shape {
        &self.storage.shapes[self.slot as usize]
    }

    /// Its present pose.
    #[inline]
    #[must_use]
    pub fn pose(self) -> Pose {
        self.storage.pose(self.slot)
    }

    /// Which bodies it may touch.
    #[inline]
    #[must_use]
    pub fn filter(self) -> Filter {
        self.storage.filter(self.slot)
    }

    /// The caller's number.
    #[inline]
    #[must_use]
    pub fn user_data(self) -> u64 {
        self.storage.user_data(self.slot)
    }

    /// Its [owner](Body::with_owner), or 0.
    #[must_use]
    pub fn owner(self) -> u64 {
        self.storage.exceptions.owner(self.slot)
    }

    /// The bodies that it [ignores](crate::World::set_ignored), in order of id.
    pub fn ignored(self) -> impl Iterator<Item = BodyId> + 'a {
        let slots = self.storage.exceptions.ignored(self.slot);
        slots.iter().map(move |&slot| self.storage.id(slot))
    }

    /// Whether it is [welded](Body::welded).
    #[must_use]
    pub fn is_welded(self) -> bool {
        self.storage.is_welded(self.slot)
    }

    /// Whether it is fixed.
    #[inline]
    #[must_use]
    pub fn is_fixed(self) -> bool {
        self.storage.tag(self.slot).is_fixed()
    }

    /// Whether it is a sensor.
    #[inline]
    #[must_use]
    pub fn is_sensor(self) -> bool {
        self.storage.tag(self.slot).is_sensor()
    }

    /// Whether it is a bullet.
    #[must_use]
    pub fn is_bullet(self) -> bool {
        self.storage.tag(self.slot).is_bullet()
    }

    /// Whether steps and queries see it.
    #[inline]
    #[must_use]
    pub fn is_enabled(self) -> bool {
        self.storage.tag(self.slot).is_enabled()
    }

    #[inline]
    pub(crate) fn stamp(self) -> Stamp {
        self.storage.stamps.get(self.slot)
    }

    pub(crate) fn ride(self) -> Option<Ride> {
        self.storage.stamps.ride(self.slot)
    }

    /// Whether the filters, owners and ignored pairs let it collide with another.
    #[inline]
    pub(crate) fn allows(self, other: Self) -> bool {
        self.storage.allows(self.slot, other.slot)
    }

    /// A copy, which can be inserted into any world.
    pub fn to_body(self) -> Body {
        Body {
            shape: self.shape().clone(),
            pose: self.pose(),
            filter: self.filter(),
            user_data: self.user_data(),
            owner: self.owner(),
            fixed: self.is_fixed(),
            welded: self.is_welded(),
            sensor: self.is_sensor(),
            enabled: self.is_enabled(),
            bullet: self.is_bullet(),
        }
    }
}

impl fmt::Debug for BodyRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("BodyRef")
            .field(&self.id())
            .field(&self.to_body())
            .finish()
    }
}
