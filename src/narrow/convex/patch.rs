//! What goes into a kernel, and what comes out.

use crate::math::lanes::{Real, Xy};
use crate::math::{Vec2, tolerance};
use crate::narrow::collider::Fields;
use crate::narrow::verdict::Measured;
use crate::narrow::{Collider, ContactPoint, Manifold};
use crate::shape::Posed;

/// A pair, seen from the first shape's position.
pub(crate) struct Frame<R> {
    pub a: Fields<R>,
    pub b: Fields<R>,
    /// Where the second shape is. The first is at `zero`.
    pub offset: Xy<R>,
    pub zero: R,
    pub margin: R,
    /// An upper bound on the coordinates in this frame.
    pub extent: R,
    /// The most that a separation can differ from that of the posed vertices.
    pub band: R,
}

impl<R: Real> Frame<R> {
    #[inline(always)]
    pub(crate) fn new(a: Fields<R>, b: Fields<R>, margin: f64) -> Self {
        let offset = b.position - a.position;
        Self {
            a,
            b,
            offset,
            zero: a.radius.splat(0.0),
            margin: a.radius.splat(margin),
            extent: offset.taxicab() + a.extent() + b.extent(),
            band: tolerance::band(a.max_abs() + b.max_abs()),
        }
    }

    #[inline(always)]
    pub(super) fn origin(&self) -> Xy<R> {
        Xy::new(self.zero, self.zero)
    }

    #[inline(always)]
    pub(super) fn radii(&self) -> R {
        self.a.radius + self.b.radius
    }

    #[inline(always)]
    pub(super) fn tie(&self) -> R {
        tolerance::tie(self.extent)
    }

    /// Whether a pair with this separation is within the margin, whatever rounding did.
    #[inline(always)]
    pub(crate) fn surely_touches(&self, separation: R) -> R::Mask {
        (separation - self.margin).less(-self.band)
    }

    /// Whether only the exact test can tell.
    #[inline(always)]
    pub(crate) fn is_unsure(&self, separation: R) -> R::Mask {
        (separation - self.margin).abs().at_most(self.band)
    }

    /// Whether shapes whose cores are this far apart may be within the margin.
    #[inline(always)]
    pub(super) fn is_in_reach(&self, gap: R) -> R::Mask {
        (gap - self.radii() - self.margin).at_most(self.band)
    }

    /// Whether cores this far apart along their faces may be nearest at two corners, and in reach.
    #[inline(always)]
    pub(super) fn corners_may_matter(&self, face_gap: R) -> R::Mask {
        (-self.band).at_most(face_gap) & self.is_in_reach(face_gap)
    }

    /// The contact of one point, given a point of the first core and the gap between the cores.
    #[inline(always)]
    pub(super) fn one_point(
        &self,
        normal: Xy<R>,
        on_a: Xy<R>,
        gap: R,
        feature: R,
    ) -> LaneManifold<R> {
        let separation = gap - self.radii();
        let deepest = LanePoint {
            position: on_a + normal * (self.a.radius + separation * gap.splat(0.5)),
            separation,
            feature,
        };
        LaneManifold {
            normal,
            deepest,
            second: deepest,
            has_second: self.zero.less(self.zero),
        }
    }
}

impl Frame<f64> {
    #[inline(always)]
    pub(super) fn of_posed(a: Posed<'_>, b: Posed<'_>, margin: f64) -> Self {
        Self::new(Collider::new(a).fields(), Collider::new(b).fields(), margin)
    }

    #[inline(always)]
    pub(super) fn measured(&self, patch: &LaneManifold<f64>) -> Measured {
        let point = |spot: LanePoint<f64>| {
            let position = (spot.position + self.a.position).vec2();
            ContactPoint::new(position, spot.separation, spot.feature as u64 as u32)
        };
        let second = patch.has_second.then(|| point(patch.second));
        // Adding zero turns -0 into 0.
        let normal = patch.normal.vec2() + Vec2::ZERO;
        Measured {
            manifold: Manifold::new(normal, point(patch.deepest), second),
            band: self.band,
        }
    }
}

/// A manifold in each lane, in a [`Frame`].
#[derive(Clone, Copy)]
pub(crate) struct LaneManifold<R: Real> {
    pub normal: Xy<R>,
    pub deepest: LanePoint<R>,
    pub second: LanePoint<R>,
    pub has_second: R::Mask,
}

#[derive(Clone, Copy)]
pub(crate) struct LanePoint<R> {
    pub position: Xy<R>,
    pub separation: R,
    /// A whole number, from [`feature_pair`].
    pub feature: R,
}

impl<R: Real> LaneManifold<R> {
    /// In the lanes of `mask`, takes `single`, which has one point.
    #[inline(always)]
    pub(super) fn replaced(self, mask: R::Mask, single: Self) -> Self {
        Self {
            normal: Xy::pick(mask, single.normal, self.normal),
            deepest: LanePoint {
                position: Xy::pick(mask, single.deepest.position, self.deepest.position),
                separation: R::pick(mask, single.deepest.separation, self.deepest.separation),
                feature: R::pick(mask, single.deepest.feature, self.deepest.feature),
            },
            second: self.second,
            has_second: self.has_second & !mask,
        }
    }
}

/// Features are numbered round a core: vertex `i` is `2i`, and the edge that leaves it `2i + 1`.
/// A pair is named by shape, not by which shape lent the normal, since that can flicker.
#[inline(always)]
pub(super) fn feature_pair<R: Real>(on_a: R, on_b: R) -> R {
    on_a + on_b * on_a.splat(65536.0)
}
