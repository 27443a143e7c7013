//! The one cache line that a step reads for each body.

use crate::math::lanes::{Real, Row, Xy};
use crate::math::{Bounds, Pose, Rot, Vec2, tolerance};
use crate::shape::{BoundingCircle, Form, Kind, Posed};

/// A pose, and enough of a shape that circles, capsules and rectangles need nothing more.
///
/// It is a bare row so that SIMD kernels can load it whole; [`Fields`] names the numbers.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Collider(pub Row);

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

    /// An upper bound on the shape's coordinates in its own space.
    #[inline(always)]
    pub(crate) fn extent(self) -> R {
        self.vector.taxicab() + self.reach
    }

    /// An upper bound on the shape's coordinates in world space.
    #[inline(always)]
    pub(crate) fn magnitude(self) -> R {
        self.position.taxicab() + self.extent()
    }
}

/// What `vector` means for a kind, as factors of 0 or 1. Kinds alternate unpredictably, so
/// multiplying is faster than branching.
struct Meaning {
    half_segment: f64,
    half_box: f64,
    center: f64,
}

const MEANINGS: [Meaning; Kind::COUNT] = {
    const NONE: Meaning = Meaning {
        half_segment: 0.0,
        half_box: 0.0,
        center: 0.0,
    };
    let mut meanings = [const {
        Meaning {
            center: 1.0,
            ..NONE
        }
    }; Kind::COUNT];
    meanings[Kind::Disc as usize] = NONE;
    meanings[Kind::Capsule as usize] = Meaning {
        half_segment: 1.0,
        ..NONE
    };
    meanings[Kind::Rectangle as usize] = Meaning {
        half_box: 1.0,
        ..NONE
    };
    meanings
};

impl Collider {
    pub(crate) fn new(posed: Posed<'_>) -> Self {
        let circle = posed.shape.bounding_circle();
        let Vec2 { x, y } = match &posed.shape.form {
            Form::Capsule(core) | Form::Rectangle(core) => core.half,
            _ => circle.center,
        };
        let mut collider = Self([
            0.0,
            0.0,
            0.0,
            0.0,
            x,
            y,
            posed.shape.radius(),
            circle.radius,
        ]);
        collider.set_pose(posed.pose);
        collider
    }

    #[inline(always)]
    pub(crate) fn fields(&self) -> Fields<f64> {
        Fields::new(self.0)
    }

    #[inline]
    pub(crate) fn pose(&self) -> Pose {
        let Fields { position, turn, .. } = self.fields();
        Pose::new(position.vec2(), Rot::from_unit(turn.x, turn.y))
    }

    /// Returns whether any bit changed.
    #[inline]
    pub(crate) fn set_pose(&mut self, pose: Pose) -> bool {
        let (position, rot) = (pose.position(), pose.rot());
        let new = [position.x, position.y, rot.cos(), rot.sin()];
        let changed = (0..4).any(|i| new[i].to_bits() != self.0[i].to_bits());
        self.0[..4].copy_from_slice(&new);
        changed
    }

    /// The bounding circle in world space, padded by its rounding error. Unpadded, it would lose
    /// boxes that touch corner to corner.
    #[inline(always)]
    pub(crate) fn circle(&self, kind: Kind) -> BoundingCircle {
        let fields = self.fields();
        let offset = fields.vector.turned(fields.turn) * MEANINGS[kind as usize].center;
        BoundingCircle {
            center: (fields.position + offset).vec2(),
            radius: fields.reach + tolerance::band(fields.magnitude()),
        }
    }

    /// World bounds, padded by their rounding error and by `padding`. They are tight for a circle,
    /// capsule or rectangle, and otherwise hold the bounding circle.
    #[inline(always)]
    pub(crate) fn bounds(&self, kind: Kind, padding: f64) -> Bounds {
        let (fields, meaning) = (self.fields(), &MEANINGS[kind as usize]);
        let along = fields.turn.vec2() * fields.vector.x;
        let across = fields.turn.vec2().perp() * fields.vector.y;
        let turned = along + across;
        let core =
            turned.abs() * meaning.half_segment + (along.abs() + across.abs()) * meaning.half_box;
        let round = fields.radius + (fields.reach - fields.radius) * meaning.center;
        let slack = padding + tolerance::band(fields.magnitude() + padding);
        let center = fields.position.vec2() + turned * meaning.center;
        Bounds::around(center, core + Vec2::splat(round + slack))
    }
}
