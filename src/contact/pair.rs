//! Two bodies that touch.

use std::fmt;

use crate::body::BodyId;
use crate::math::Vec2;
use crate::narrow::{ContactPoint, Manifold};
use crate::surface::Part;
use crate::work::Blank;

/// How two bodies touch at one place, in world space.
///
/// Two convex bodies have at most one. A concave body may have several with the same body.
///
/// It is a plain value, which borrows neither the world nor the step's [`Contacts`](crate::Contacts).
#[derive(Clone, Copy, PartialEq)]
pub struct Contact {
    pub(crate) a: BodyId,
    pub(crate) b: BodyId,
    pub(crate) manifold: Manifold,
    pub(crate) shift: Vec2,
}

impl Contact {
    /// The body with the lesser id.
    #[inline]
    #[must_use]
    pub const fn a(self) -> BodyId {
        self.a
    }

    /// The body with the greater id.
    #[inline]
    #[must_use]
    pub const fn b(self) -> BodyId {
        self.b
    }

    /// What to add to `b`'s position to get the image of it that touches `a`. It is zero unless the
    /// world has a [period](crate::World::with_period). The points are where `a` is.
    #[inline]
    #[must_use]
    pub const fn shift(self) -> Vec2 {
        self.shift
    }

    /// The unit normal, from `a` toward `b`.
    #[inline]
    #[must_use]
    pub const fn normal(self) -> Vec2 {
        self.manifold.normal()
    }

    /// The gap at the deepest point. It is negative where the bodies overlap.
    #[inline]
    #[must_use]
    pub const fn separation(self) -> f64 {
        self.manifold.separation()
    }

    /// How far the bodies overlap, or 0. Moving `b` by `normal * depth` ends the overlap.
    #[inline]
    #[must_use]
    pub fn depth(self) -> f64 {
        self.manifold.depth()
    }

    /// One or two points midway between the surfaces, the deepest first.
    #[inline]
    #[must_use]
    pub fn points(&self) -> &[ContactPoint] {
        self.manifold.points()
    }

    /// The edge, tile or child of `a` at the deepest point.
    #[must_use]
    pub fn part_a(self) -> Part {
        self.manifold.part_a()
    }

    /// The edge, tile or child of `b` at the deepest point.
    #[must_use]
    pub fn part_b(self) -> Part {
        self.manifold.part_b()
    }

    /// Whether either surface is one-sided, so that a body may be on its way through it.
    #[inline]
    #[must_use]
    pub const fn is_one_sided(self) -> bool {
        self.manifold.is_one_sided()
    }

    /// The geometry without the ids, as [`query::contacts`](crate::query::contacts) gives it.
    #[inline]
    #[must_use]
    pub const fn manifold(&self) -> &Manifold {
        &self.manifold
    }
}

impl fmt::Debug for Contact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Contact");
        fields
            .field("a", &self.a)
            .field("b", &self.b)
            .field("manifold", &self.manifold);
        if self.shift != Vec2::ZERO {
            fields.field("shift", &self.shift);
        }
        fields.finish()
    }
}

impl Blank for Contact {
    const BLANK: Self = Self {
        a: Overlap::BLANK.a,
        b: Overlap::BLANK.b,
        manifold: Manifold::from_both(Vec2::X, [ContactPoint::new(Vec2::ZERO, 0.0, 0); 2], false),
        shift: Vec2::ZERO,
    };
}

/// Two bodies that touch, with no geometry: a pair with a sensor, or one of a step's
/// [`Pairs`](crate::Pairs).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Overlap {
    pub(crate) a: BodyId,
    pub(crate) b: BodyId,
}

impl Overlap {
    /// The body with the lesser id.
    #[inline]
    #[must_use]
    pub const fn a(&self) -> BodyId {
        self.a
    }

    /// The body with the greater id.
    #[inline]
    #[must_use]
    pub const fn b(&self) -> BodyId {
        self.b
    }
}

impl Blank for Overlap {
    const BLANK: Self = Self {
        a: BodyId::from_bits(0),
        b: BodyId::from_bits(0),
    };
}
