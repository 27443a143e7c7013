use std::ops::Mul;

use super::{Rot, Vec2};

/// Where a shape is: turned about its own origin, then moved to a position.
///
/// A pose is checked where it is used, not where it is made.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    position: Vec2,
    rot: Rot,
}

impl Pose {
    /// At the origin, unturned.
    pub const IDENTITY: Self = Self {
        position: Vec2::ZERO,
        rot: Rot::IDENTITY,
    };

    /// At `position`, turned by `rot`.
    #[inline(always)]
    #[must_use]
    pub fn new(position: impl Into<Vec2>, rot: Rot) -> Self {
        let position = position.into();
        Self { position, rot }
    }

    /// At `position`, unturned.
    #[inline]
    #[must_use]
    pub fn at(position: impl Into<Vec2>) -> Self {
        Self::new(position, Rot::IDENTITY)
    }

    /// Where the shape's origin is.
    #[inline(always)]
    #[must_use]
    pub const fn position(self) -> Vec2 {
        self.position
    }

    /// How the shape is turned.
    #[inline(always)]
    #[must_use]
    pub const fn rot(self) -> Rot {
        self.rot
    }

    /// This pose, moved by a vector in world space.
    #[inline]
    #[must_use]
    pub fn translated(self, by: impl Into<Vec2>) -> Self {
        Self::new(self.position + by.into(), self.rot)
    }

    /// The pose that undoes this one: where the world is, as seen from the shape.
    #[inline]
    #[must_use]
    pub fn inverse(self) -> Self {
        Self::new(self.apply_inverse(Vec2::ZERO), self.rot.inverse())
    }

    /// A point of the shape, in world space. Touching is exact for the vertices that this gives.
    #[inline]
    #[must_use]
    pub fn apply(self, local: impl Into<Vec2>) -> Vec2 {
        self.rot.apply(local) + self.position
    }

    /// A point of the world, in the shape's own space.
    #[inline]
    #[must_use]
    pub fn apply_inverse(self, world: impl Into<Vec2>) -> Vec2 {
        self.rot.inverse().apply(world.into() - self.position)
    }
}

/// `parent * child` is the world pose of something at `child` in the parent's space.
impl Mul for Pose {
    type Output = Self;
    #[inline]
    fn mul(self, child: Self) -> Self {
        Self::new(self.apply(child.position), self.rot * child.rot)
    }
}
