use std::fmt;

use super::storage::Storage;
use crate::body::{Body, BodyId, Filter};
use crate::math::Pose;
use crate::shape::Shape;

/// A body of a [`World`](crate::World), to read.
#[derive(Clone, Copy)]
pub struct BodyRef<'a> {
    storage: &'a Storage,
    slot: u32,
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

    /// A copy, which can be inserted into any world.
    pub fn to_body(self) -> Body {
        Body {
            shape: self.shape().clone(),
            pose: self.pose(),
            filter: self.filter(),
            user_data: self.user_data(),
            fixed: self.is_fixed(),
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
