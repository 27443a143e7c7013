//! The one cache line that a batch of shape-pair tests reads for each body, or the half for a disc.

use crate::math::lanes::{Real, Row, Xy};
use crate::math::{Bounds, Pose, Rot, Vec2, tolerance};
use crate::shape::{Form, Kind, Posed};

/// A pose, and enough of a shape that circles, capsules and rectangles need nothing more.
///
/// It is a bare row so that SIMD kernels can load it whole; [`Fields`] names the numbers.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Collider(pub Row);

/// A body's bounding circle in world space, and its tag: x, y, radius and the tag's bits. It is all
/// that a test reads of a disc.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct Header(pub [f64; 4]);

/// A [`Collider`] in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Fields<R> {
    pub position: Xy<R>,
    /// The cosine and the sine.
    pub turn: Xy<R>,
    /// The half size of a rectangle or capsule; for other kinds, the bounding circle's centre.
    pub vector: Xy<R>,
    pub radius: R,
    /// The bounding circle's radius.
    pub reach: R,
}

impl<R: Real> Fields<R> {
    #[inline(always)]
    pub(crate) fn new([x, y, cos, sin, vector_x, vector_y, radius, reach]: [R; 8]) -> Self {
        Self {
            position: Xy::new(x, y),
            turn: Xy::new(cos, sin),
            vector: Xy::new(vector_x, vector_y),
            radius,
            reach,
        }
    }

    /// For a disc, whose angle does not matter.
    #[inline(always)]
    pub(crate) fn of_disc(position: Xy<R>, radius: R) -> Self {
        let zero = radius.splat(0.0);
        Self {
            position,
            turn: Xy::new(radius.splat(1.0), zero),
            vector: Xy::new(zero, zero),
            radius,
            reach: radius,
        }
    }

    /// An upper bound on the shape's coordinates in its own space.
    #[inline(always)]
    pub(crate) fn extent(self) -> R {
        self.vector.taxicab() + self.reach
    }

    /// An upper bound on the shape's coordinates in world space.
    #[inline(always)]
    pub(crate) fn max_abs(self) -> R {
        self.position.taxicab() + self.extent()
    }
}

/// What `vector` means for a kind, as factors of 0 or 1. Kinds alternate unpredictably, so
/// multiplying is faster than branching.
#[derive(Clone, Copy)]
pub(crate) struct KindWeights<R> {
    half_segment: R,
    half_box: R,
    center: R,
}

impl<R: Real> KindWeights<R> {
    #[inline(always)]
    pub(crate) fn from_masks(any: R, [disc, capsule, rectangle]: [R::Mask; 3]) -> Self {
        let (one, zero) = (any.splat(1.0), any.splat(0.0));
        Self {
            half_segment: R::pick(capsule, one, zero),
            half_box: R::pick(rectangle, one, zero),
            center: R::pick(disc | capsule | rectangle, zero, one),
        }
    }
}

impl KindWeights<f64> {
    #[inline(always)]
    fn of(kind: Kind) -> Self {
        let factor = |holds: bool| [0.0, 1.0][usize::from(holds)];
        Self {
            half_segment: factor(kind == Kind::Capsule),
            half_box: factor(kind == Kind::Rectangle),
            center: factor(kind > Kind::Rectangle),
        }
    }
}

impl<R: Real> Fields<R> {
    /// The bounding circle's centre in world space.
    #[inline(always)]
    pub(crate) fn center(self, weights: KindWeights<R>) -> Xy<R> {
        self.position + self.vector.turned(self.turn) * weights.center
    }

    /// The least and greatest corners of the world bounds, padded by their rounding error and by
    /// `padding`. They are tight for a circle, capsule or rectangle, and otherwise hold the
    /// bounding circle.
    #[inline(always)]
    pub(crate) fn bounds(self, weights: KindWeights<R>, padding: R) -> [Xy<R>; 2] {
        let (along, across) = (self.turn * self.vector.x, self.turn.perp() * self.vector.y);
        let core = (along + across).abs() * weights.half_segment
            + (along.abs() + across.abs()) * weights.half_box;
        let round = self.radius + (self.reach - self.radius) * weights.center;
        let slack = round + padding + tolerance::band(self.max_abs() + padding);
        let (center, half) = (self.center(weights), core + Xy::new(slack, slack));
        [center - half, center + half]
    }
}

/// [`Fields::bounds`] for a disc, in a quarter of the steps.
#[inline(always)]
pub(crate) fn disc_bounds<R: Real>(center: Xy<R>, radius: R, padding: R) -> [Xy<R>; 2] {
    let slack = radius + padding + tolerance::band(center.taxicab() + radius + padding);
    let half = Xy::new(slack, slack);
    [center - half, center + half]
}

impl Collider {
    #[inline(always)]
    pub(crate) fn new(posed: Posed<'_>) -> Self {
        let circle = posed.shape.bounding_circle();
        let Vec2 { x, y } = match &posed.shape.form {
            Form::Capsule(core) | Form::Rectangle(core) => core.half,
            _ => circle.center,
        };
        let (position, rot, radius) = (
            posed.pose.position(),
            posed.pose.rot(),
            posed.shape.radius(),
        );
        Self([
            position.x,
            position.y,
            rot.cos(),
            rot.sin(),
            x,
            y,
            radius,
            circle.radius,
        ])
    }

    #[inline(always)]
    pub(crate) fn of_disc(&Header([x, y, radius, _]): &Header) -> Self {
        Self([x, y, 1.0, 0.0, 0.0, 0.0, radius, radius])
    }

    #[inline(always)]
    pub(crate) fn fields(&self) -> Fields<f64> {
        Fields::new(self.0)
    }

    #[inline(always)]
    pub(crate) fn pose(&self) -> Pose {
        let Fields { position, turn, .. } = self.fields();
        Pose::new(position.vec2(), Rot::from_unit(turn.x, turn.y))
    }

    #[inline(always)]
    pub(crate) fn set_pose(&mut self, pose: Pose) {
        let (position, rot) = (pose.position(), pose.rot());
        [self.0[0], self.0[1], self.0[2], self.0[3]] =
            [position.x, position.y, rot.cos(), rot.sin()];
    }

    /// The bounding circle's centre in world space. For a disc it has the bits of the position.
    #[inline(always)]
    pub(crate) fn center(&self, kind: Kind) -> Vec2 {
        let Fields {
            position,
            turn,
            vector,
            ..
        } = self.fields();
        let moved = position + vector.turned(turn);
        [position, moved][usize::from(kind > Kind::Rectangle)].vec2()
    }

    /// An upper bound on the core's coordinates in its own space. It is what turning moves.
    #[inline(always)]
    pub(crate) fn lever(&self, kind: Kind) -> f64 {
        let Fields {
            vector,
            radius,
            reach,
            ..
        } = self.fields();
        vector.vec2().max_abs() + (reach - radius) * KindWeights::of(kind).center
    }

    /// See [`Fields::bounds`].
    #[inline(always)]
    pub(crate) fn bounds(&self, kind: Kind, padding: f64) -> Bounds {
        let [min, max] = self
            .fields()
            .bounds(KindWeights::of(kind), padding)
            .map(Xy::vec2);
        Bounds { min, max }
    }
}
