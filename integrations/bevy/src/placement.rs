//! A transform as a rigid pose, and a stretch that is built into the shape.

use std::iter::successors;

use bevy_ecs::prelude::*;
use bevy_math::{DAffine3, DMat2, DVec2, DVec3, Quat};
use bevy_transform::components::Transform;
use hitgrid::{Error, Pose, Rot, Shape, Vec2};

/// Scales that differ by less than this share are equal. Turning in `f32` blurs them by about 1e-7.
const SAME_SCALE: f64 = 1e-5;

/// Where an entity is, as seen along z.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub pose: Pose,
    pub stretch: Stretch,
    /// From the position of its topmost ancestor.
    pub arm: DVec3,
    pub mirrors: Mirrors,
}

/// A scale along two axes at right angles, after the mirrors that its signs stand for.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    /// Takes those axes to x and y. Only a shear needs it.
    turn: Rot,
    scale: Vec2,
}

/// The mirrors that move a pose when they come or go. An entity's own scale never does.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Mirrors {
    /// Whether its ancestors' scales negate x and y, and whether their rotations turn it over.
    pub above: [bool; 3],
    is_turned_over: bool,
}

impl Stretch {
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

    /// Whether it negates x and y.
    pub fn flips(self) -> [bool; 2] {
        [self.scale.x < 0.0, self.scale.y < 0.0]
    }

    /// From a cell of a collider's tile map to that of its body's, or back.
    pub fn cell(self, cell: [i32; 2]) -> [i32; 2] {
        [0, 1].map(|axis| {
            if self.flips()[axis] {
                !cell[axis]
            } else {
                cell[axis]
            }
        })
    }

    pub fn apply(self, shape: &Shape) -> Result<Shape, Error> {
        let Vec2 { x, y } = self.scale;
        // A circle stays one only if the two are exactly alike.
        let y = if is_near(x.abs(), y.abs()) {
            x.copysign(y)
        } else {
            y
        };
        let turned = |turn, shape| Shape::compound([(Pose::new(Vec2::ZERO, turn), shape)]);
        match self.turn == Rot::IDENTITY {
            true if is_near(x, 1.0) && is_near(y, 1.0) => Ok(shape.clone()),
            true => shape.scaled_xy(x, y),
            false => {
                let shape = turned(self.turn, shape.scaled_xy(x.signum(), y.signum())?)?;
                turned(self.turn.inverse(), shape.scaled_xy(x.abs(), y.abs())?)
            }
        }
    }
}

fn is_near(a: f64, b: f64) -> bool {
    (a - b).abs() <= SAME_SCALE * a.abs().min(b.abs())
}

impl Placement {
    /// Of any entity that has a transform. Its `GlobalTransform` would be a frame late.
    pub fn of(ecs: &World, entity: Entity) -> Option<Self> {
        let own = ecs.get::<Transform>(entity)?;
        let (mut affine, mut flips, mut root) = (None, flips_of(own), own);
        let mut mirrors = Mirrors {
            above: [false; 3],
            is_turned_over: is_turned_over(own.rotation),
        };
        for it in transforms_above(ecs, entity) {
            affine = Some(widened(it) * affine.unwrap_or_else(|| widened(own)));
            flips = [0, 1].map(|axis| flips[axis] ^ flips_of(it)[axis]);
            let more = [
                it.scale.x < 0.0,
                it.scale.y < 0.0,
                is_turned_over(it.rotation),
            ];
            mirrors.above = [0, 1, 2].map(|index| mirrors.above[index] ^ more[index]);
            root = it;
        }
        let (pose, stretch) = match (affine, level_pose(own)) {
            (None, Some(pose)) => {
                let (turn, scale) = (Rot::IDENTITY, own.scale.truncate().into());
                (pose, Stretch { turn, scale })
            }
            _ => decomposed(affine.unwrap_or_else(|| widened(own)), flips),
        };
        Some(Self {
            pose,
            stretch,
            arm: affine.map_or(DVec3::ZERO, |it| {
                it.translation - root.translation.as_dvec3()
            }),
            mirrors,
        })
    }

    /// Negating both axes is the same as half a turn. This takes the way that changes nothing, if there
    /// is one, as for a sprite that spins while it is turned over.
    pub fn following(mut self, last: &Self) -> Self {
        let (rot, before) = (self.pose.rot(), last.pose.rot());
        if self.stretch.flips() == last.stretch.flips().map(|it| !it)
            && (rot * before.inverse()).cos() < 0.0
        {
            self.pose = Pose::new(
                self.pose.position(),
                Rot::from_cos_sin(-rot.cos(), -rot.sin()),
            );
            self.stretch.scale = -self.stretch.scale;
        }
        self
    }

    /// Where a body would have been at `last` had it been mirrored as it is now, if that is elsewhere.
    pub fn mirrored_start(&self, last: &Self) -> Option<Pose> {
        let jump = match self.mirrors.above == last.mirrors.above {
            true => Vec2::ZERO,
            false => (self.arm - last.arm).truncate().into(),
        };
        let turn = || (self.pose.rot() * last.pose.rot().inverse()).radians();
        let has_jumped = jump.length() > SAME_SCALE * self.arm.length();
        (self.mirrors != last.mirrors && (has_jumped || turn().abs() > SAME_SCALE))
            .then(|| Pose::new(last.pose.position() + jump, self.pose.rot()))
    }
}

/// Of a transform with no parent, if it turns only about z.
#[inline]
pub(crate) fn level_pose(transform: &Transform) -> Option<Pose> {
    let [x, y, z, w] = transform.rotation.to_array().map(f64::from);
    if x != 0.0 || y != 0.0 {
        return None;
    }
    // This ratio is a unit vector in double precision, which the quaternion is not.
    let scale = 1.0 / (w * w + z * z);
    let rot = Rot::from_cos_sin((w * w - z * z) * scale, 2.0 * w * z * scale);
    Some(Pose::new(transform.translation.truncate(), rot))
}

fn is_turned_over(rotation: Quat) -> bool {
    let [x, y, z, w] = rotation.to_array();
    x * x + y * y > z * z + w * w
}

/// Whether a transform negates x and y. A half turn about y negates x.
fn flips_of(transform: &Transform) -> [bool; 2] {
    let Transform {
        rotation, scale, ..
    } = transform;
    let (is_over, is_about_y) = (
        is_turned_over(*rotation),
        rotation.y.abs() >= rotation.x.abs(),
    );
    [
        (scale.x < 0.0) ^ (is_over && is_about_y),
        (scale.y < 0.0) ^ (is_over && !is_about_y),
    ]
}

/// In double precision, so that siblings keep their places to each other wherever their parent goes.
fn widened(transform: &Transform) -> DAffine3 {
    DAffine3::from_scale_rotation_translation(
        transform.scale.as_dvec3(),
        transform.rotation.as_dquat().normalize(),
        transform.translation.as_dvec3(),
    )
}

fn decomposed(affine: DAffine3, flips: [bool; 2]) -> (Pose, Stretch) {
    let [x, y, position] =
        [affine.x_axis, affine.y_axis, affine.translation].map(|it| Vec2::from(it.truncate()));
    // Several slants may add up to a mirror that no one transform has.
    let sign_y = if flips[1] { -1.0 } else { 1.0 };
    let sign_x = x.cross(y).signum() * sign_y;
    let (x, y) = (x * sign_x, y * sign_y);
    let (rot, turn, scale) = if x.cross(y) == 0.0 {
        (Rot::IDENTITY, Rot::IDENTITY, Vec2::ZERO)
    } else if x.dot(y).abs() <= SAME_SCALE * x.length() * y.length() {
        let scale = Vec2::new(x.length(), x.cross(y) / x.length());
        (Rot::from_cos_sin(x.x, x.y), Rot::IDENTITY, scale)
    } else {
        // The polar decomposition: the matrix is a scaled turn plus a scaled reflection.
        let parts = [
            Vec2::new(x.x + y.y, x.y - y.x),
            Vec2::new(x.x - y.y, x.y + y.x),
        ];
        let [p, q] = parts.map(|it| it.length() / 2.0);
        let [a, b] = parts.map(|it| Rot::from_cos_sin(it.x, it.y));
        let turn = Rot::from_radians((a * b.inverse()).radians() / 2.0);
        (a, turn, Vec2::new(p + q, p - q))
    };
    let scale = Vec2::new(scale.x * sign_x, scale.y * sign_y);
    (Pose::new(position, rot), Stretch { turn, scale })
}

/// Nearest first. Reading the world directly finds them whatever component disables them.
pub(crate) fn ancestors(ecs: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    let parent = |it: &Entity| Some(ecs.get::<ChildOf>(*it)?.parent());
    successors(parent(&entity), parent)
}

fn transforms_above(ecs: &World, entity: Entity) -> impl Iterator<Item = &Transform> {
    ancestors(ecs, entity).map_while(|it| ecs.get(it))
}

/// Moves an entity by a vector in world space.
pub(crate) fn translate(ecs: &mut World, entity: Entity, by: Vec2) {
    let above = transforms_above(ecs, entity).map(widened);
    let mut by = DVec2::from(by);
    if let Some(above) = above.reduce(|below, it| it * below) {
        // The z axis is left out, since a parent's scale along it may be zero.
        by = DMat2::from_cols(above.x_axis.truncate(), above.y_axis.truncate()).inverse() * by;
    }
    // A parent that is flat has no move that gives this one.
    if let Some(mut transform) = ecs.get_mut::<Transform>(entity).filter(|_| by.is_finite()) {
        let moved = (transform.translation.as_dvec3() + by.extend(0.0)).as_vec3();
        transform
            .reborrow()
            .map_unchanged(|it| &mut it.translation)
            .set_if_neq(moved);
    }
}

#[inline]
pub(crate) fn narrowed(vector: Vec2) -> bevy_math::Vec2 {
    vector.to_f32().into()
}
