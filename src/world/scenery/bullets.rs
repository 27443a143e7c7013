//! A bullet against a member of a weld. To the bullet, the weld is the members that moved as that did.

use std::cell::RefCell;

use super::{Path, PathMemo, Welds};
use crate::math::{Pose, Vec2, tolerance};
use crate::query::{self, Hit, Motion, Moving};
use crate::shape::Posed;
use crate::world::index::Index;
use crate::world::storage::{Image, Storage};

/// What has been worked out for one bullet, against the members that made each translation.
#[derive(Default)]
pub(crate) struct BulletMemo(RefCell<Vec<(Vec2, PathMemo)>>);

impl BulletMemo {
    /// The hit on a member's share of the surface, given that on the member `alone`.
    #[inline(never)]
    pub(crate) fn hit(
        &self,
        storage: &Storage,
        index: &Index,
        (bullet, target): (u32, Image),
        alone: Option<Hit>,
    ) -> Option<Hit> {
        let motion = |slot: u32| Motion::new(storage.start(slot), storage.pose(slot));
        let (own, member) = (motion(bullet), motion(target.slot));
        let translation = member.end().position() - member.start().position();
        let turns = member.start().rot() != member.end().rot();
        let (pivot, turn) = match turns {
            true => (
                member.end().position(),
                member.start().rot() * member.end().rot().inverse(),
            ),
            false => (Vec2::ZERO, Pose::IDENTITY.rot()),
        };
        // Where a point of the weld that is now at `about` was, and how the weld was turned.
        let carrier =
            |about: Vec2| Motion::new(Pose::new(about - translation, turn), Pose::at(about));
        let carried = |about: Vec2, time| carrier(about).pose_at(time) * Pose::at(-about);
        let collides = |slot: u32| {
            let (other, radius) = (motion(slot), storage.headers[slot as usize].radius());
            let expected = carried(pivot, 0.0) * other.end();
            let magnitude = 2.0 * expected.position().max_abs() + pivot.max_abs() + radius;
            storage.allows(bullet, slot)
                && distance(expected, other.start(), radius) <= tolerance::welded(magnitude, radius)
        };

        let pivot = if turns { pivot + target.shift } else { pivot };
        let shape = &storage.shapes[bullet as usize];
        let pose_at = |time: f64| match turns || translation != Vec2::ZERO {
            true => carried(pivot, time).inverse() * own.pose_at(time),
            false => own.pose_at(time),
        };
        let length = own.start().position().distance(own.end().position());
        let cast = |from: f64, solid: Posed<'_>| {
            let then = carrier(solid.pose.position()).pose_at(from);
            let rot = solid.pose.rot();
            let pose = Pose::new(then.position(), if turns { then.rot() * rot } else { rot });
            let target = Moving::to(Posed { pose, ..solid }, solid.pose);
            let pose = own.pose_at(from);
            let mut hit = query::impact(Moving::to(Posed { shape, pose }, own.end()), target)?;
            let time = from + (1.0 - from) * hit.fraction?;
            (hit.fraction, hit.distance) = (Some(time), length * time);
            Some((time, hit))
        };

        // Members that turn each have a pivot of their own, and so share nothing.
        let (mut memos, unshared) = (self.0.borrow_mut(), PathMemo::default());
        let position = memos.iter().position(|it| it.0 == translation);
        let position = position.unwrap_or_else(|| {
            memos.push((translation, PathMemo::default()));
            memos.len() - 1
        });
        let circle = shape.bounding_circle();
        let reach = circle.center.length() + circle.radius;
        let path = Path {
            shape,
            pose_at: &pose_at,
            cast: &cast,
            pivot,
            end: 1.0,
            speed: distance(pose_at(0.0), pose_at(1.0), reach),
            memo: if turns { &unshared } else { &memos[position].1 },
        };
        let welds = Welds {
            storage,
            index,
            collides: &collides,
            footprint: None,
        };
        welds.hit(target, alone.and_then(|it| Some((it.fraction?, it))), &path)
    }
}

/// About how far a point within `radius` of a body's origin goes from one pose to another.
fn distance(from: Pose, to: Pose, radius: f64) -> f64 {
    let chord = from.rot().apply(Vec2::X).distance(to.rot().apply(Vec2::X));
    from.position().distance(to.position()) + chord * radius
}
