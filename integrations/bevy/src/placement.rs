//! A transform as a rigid pose, and a stretch that is built into the shape.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::{Affine3A, Vec3A};
use bevy_transform::components::Transform;
use hitgrid::{Error, Pose, Rot, Shape, Vec2};

// A disabled entity still places its children.
pub(crate) type Parents<'w, 's> = Query<'w, 's, &'static ChildOf, Allow<Disabled>>;
pub(crate) type Transforms<'w, 's> = Query<'w, 's, &'static Transform, Allow<Disabled>>;

/// Scales that differ by less than this share are equal. Turning in `f32` blurs them by about 1e-7.
const SAME_SCALE: f64 = 1e-5;

/// A turn and then a scale. Only a shear needs the turn.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    turn: Rot,
    scale: Vec2,
}

impl Stretch {
    #[inline]
    pub fn is_near(self, other: Self) -> bool {
        let is_same_turn = || (self.turn * other.turn.inverse()).radians().abs() <= SAME_SCALE;
        is_near(self.scale.x, other.scale.x)
            && is_near(self.scale.y, other.scale.y)
            && (self.turn == other.turn || is_same_turn())
    }

    /// An entity that grows from nothing has no body at first.
    pub fn is_flat(self) -> bool {
        self.scale.x == 0.0 || self.scale.y == 0.0
    }

    pub fn apply(self, shape: &Shape) -> Result<Shape, Error> {
        let Vec2 { x, y } = self.scale;
        // A circle stays one only if the two are exactly alike.
        let y = if is_near(x.abs(), y.abs()) {
            x.copysign(y)
        } else {
            y
        };
        match self.turn == Rot::IDENTITY {
            true if is_near(x, 1.0) && is_near(y, 1.0) => Ok(shape.clone()),
            true => shape.scaled_xy(x, y),
            false => Shape::compound([(Pose::new(Vec2::ZERO, self.turn), shape.clone())])?
                .scaled_xy(x, y),
        }
    }
}

#[inline]
fn is_near(a: f64, b: f64) -> bool {
    (a - b).abs() <= SAME_SCALE * a.abs().min(b.abs())
}

/// Of a transform with no parent.
#[inline]
pub(crate) fn of_root(transform: &Transform) -> (Pose, Stretch) {
    let [x, y, z, w] = transform.rotation.to_array().map(f64::from);
    if x != 0.0 || y != 0.0 {
        return of_affine(transform.compute_affine());
    }
    // This ratio is a unit vector in double precision, which the quaternion is not.
    let scale = 1.0 / (w * w + z * z);
    let rot = Rot::from_cos_sin((w * w - z * z) * scale, 2.0 * w * z * scale);
    let stretch = Stretch {
        turn: Rot::IDENTITY,
        scale: transform.scale.truncate().into(),
    };
    (Pose::new(transform.translation.truncate(), rot), stretch)
}

/// As seen along z, so that a sprite that is turned over is mirrored.
pub(crate) fn of_affine(affine: Affine3A) -> (Pose, Stretch) {
    let flat = |it: Vec3A| Vec2::from(it.truncate());
    let (x, y, position) = (
        flat(affine.x_axis),
        flat(affine.y_axis),
        flat(affine.translation),
    );
    let (rot, turn, scale) = if x.cross(y) == 0.0 {
        (Rot::IDENTITY, Rot::IDENTITY, Vec2::ZERO)
    } else if x.dot(y).abs() <= SAME_SCALE * x.length() * y.length() {
        (
            Rot::from_cos_sin(x.x, x.y),
            Rot::IDENTITY,
            Vec2::new(x.length(), x.cross(y) / x.length()),
        )
    } else {
        // The singular value decomposition: the matrix is a scaled turn plus a scaled reflection.
        let parts = [
            Vec2::new(x.x + y.y, x.y - y.x),
            Vec2::new(x.x - y.y, x.y + y.x),
        ];
        let [p, q] = parts.map(|it| it.length() / 2.0);
        let [a, b] = parts.map(|it| Rot::from_cos_sin(it.x, it.y).radians() / 2.0);
        (
            Rot::from_radians(a + b),
            Rot::from_radians(a - b),
            Vec2::new(p + q, p - q),
        )
    };
    (Pose::new(position, rot), Stretch { turn, scale })
}

/// The product of an entity's ancestors' transforms. `GlobalTransform` would be a frame late.
pub(crate) fn above<'a>(
    entity: Entity,
    parents: &Parents,
    transform: impl Fn(Entity) -> Option<&'a Transform>,
) -> Affine3A {
    let ancestors = parents.iter_ancestors(entity).map_while(transform);
    ancestors.fold(Affine3A::IDENTITY, |below, it| it.compute_affine() * below)
}

/// Of any entity that has a transform.
pub(crate) fn of(
    entity: Entity,
    parents: &Parents,
    transforms: &Transforms,
) -> Option<(Pose, Stretch)> {
    let own = transforms.get(entity).ok()?;
    Some(match parents.contains(entity) {
        true => {
            of_affine(above(entity, parents, |it| transforms.get(it).ok()) * own.compute_affine())
        }
        false => of_root(own),
    })
}

pub(crate) fn narrowed(vector: Vec2) -> bevy_math::Vec2 {
    vector.to_f32().into()
}
