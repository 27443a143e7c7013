//! What a character keeps from one move to the next. A world has no velocities, so it learns how
//! the bodies about it move by comparing their poses.

use smallvec::SmallVec;

use super::carry::Carry;
use super::group::Group;
use super::walker::{Ids, WATCH, Walker};
use crate::math::{Bounds, Pose, Rot, Vec2, max};
use crate::motion::obstacles::Obstacles;
use crate::shape::Kind;
use crate::world::Ride;
use crate::{BodyId, BodyRef, World};

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Memory {
    body: BodyId,
    position: Vec2,
    pub foothold: Option<Foothold>,
    /// In order of id. One that had yet to give way is where it was expected to go.
    pub neighbors: SmallVec<[(BodyId, Pose); 2]>,
    /// It is stored apart.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub stance: Option<Stance>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Foothold {
    pub body: BodyId,
    /// The point of the character's core that is nearest to the ground, from its origin. A turning
    /// platform carries this point, so that the upright shape neither lifts off nor creeps.
    pub anchor: Vec2,
    /// Whether it is on the edge of a step, where the contact's own normal is too steep.
    is_perch: bool,
}

/// How the body stood. The caller may have changed its shape or turned it since.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Stance {
    /// The ground's, or else `up`.
    pub normal: Vec2,
    /// How far the shape reached from its origin toward the ground.
    pub reach: f64,
    rot: Rot,
}

impl Memory {
    pub(super) fn new(walker: &mut Walker<'_, '_>, past: &Past<'_>, carry: &Carry) -> Self {
        let position = walker.obstacles.origin() + walker.at;
        let mut foothold = walker.ground.map(|ground| Foothold {
            body: ground.body(),
            anchor: ground.point() + ground.normal() * (walker.clearance + walker.radius)
                - position,
            is_perch: !walker.settings.is_walkable(ground.normal()),
        });
        let normal = walker.ground.map_or(walker.settings.up, |it| it.normal());
        let mut stance = Some(Stance {
            normal,
            reach: walker.obstacles.reach(-normal),
            rot: past.body.pose().rot(),
        });
        let mut crushing = Ids::new();
        if carry.is_crushed {
            crushing = walker.overlapped(&|_| true);
            // The members of a weld that have passed right through it still crush it.
            if crushing.iter().any(|&it| past.is_welded(it)) {
                crushing.extend(carry.pressing(walker.at).filter(|&it| past.is_welded(it)));
            }
            if let Some(memory) = past.memory {
                (foothold, stance) = (memory.foothold, memory.stance);
            }
        }
        // Those that have yet to ride are still behind it.
        let farthest = Vec2::splat(WATCH * walker.size);
        let behind = walker.at - carry.ground_motion.min(farthest).max(-farthest);
        let fronts = crushing.iter().filter_map(|&it| carry.clear_of(it));
        let places = Bounds::of_points(fronts.chain([walker.at, behind]));
        // What it has watched from the start will do after a short move.
        if places.max_abs() > walker.size / 4.0 {
            walker.obstacles.watched = Bounds::EMPTY;
        }
        walker.obstacles.watch(places);
        // A body that crushes it is kept where it would just touch, which tells the side it came from.
        let neighbor = |&(body, _): &(BodyRef<'_>, Pose)| {
            let by = match crushing.iter().any(|&it| carry.joins(it, body.id())) {
                true => Some(walker.at - carry.clear_of(body.id())?),
                false => walker.obstacles.displacement(body.id()),
            };
            Some((
                body.id(),
                by.map_or(body.pose(), |it| body.pose().translated(it)),
            ))
        };
        let mut neighbors =
            SmallVec::from_iter(walker.obstacles.bodies.iter().filter_map(neighbor));
        // A periodic world may show several images of one.
        neighbors.dedup_by_key(|it: &mut (BodyId, Pose)| it.0);
        Self {
            body: past.body.id(),
            position,
            foothold,
            neighbors,
            stance,
        }
    }

    pub(super) fn move_frame(&mut self, motion: Pose) {
        self.position = motion.apply(self.position);
        (self.neighbors.iter_mut()).for_each(|it| it.1 = motion * it.1);
        if let Some(it) = &mut self.foothold {
            it.anchor = motion.rot().apply(it.anchor);
        }
        if let Some(it) = &mut self.stance {
            (it.normal, it.rot) = (motion.rot().apply(it.normal), motion.rot() * it.rot);
        }
    }

    #[inline]
    fn pose_of(&self, body: BodyId) -> Option<Pose> {
        let index = self.neighbors.binary_search_by_key(&body, |it| it.0);
        Some(self.neighbors[index.ok()?].1)
    }

    pub(super) fn ride(&self) -> Option<Ride> {
        let ground = self.foothold?.body;
        Some(Ride {
            position: self.position,
            ground,
            ground_pose: self.pose_of(ground)?,
        })
    }

    /// The normal of the stance, and how far a change of shape has taken the feet against it.
    #[inline]
    pub(super) fn growth(&self, now: &Obstacles<'_>) -> (Vec2, f64) {
        self.stance.map_or((now.options.up, 0.0), |it| {
            let raised = max(it.normal.dot(now.origin() - self.position), 0.0);
            (
                it.normal,
                max(now.reach(-it.normal) - it.reach - raised, 0.0),
            )
        })
    }

    /// How the ground has moved that the move ends on, or else the one that it began on.
    pub(super) fn ground_motion(
        &self,
        walker: &Walker<'_, '_>,
        past: &Past<'_>,
        carry: &Carry,
    ) -> Vec2 {
        let Some(foothold) = self.foothold.filter(|it| Some(it.body) != past.ground()) else {
            return carry.ground_motion;
        };
        let ground = past.world.body(foothold.body);
        let drift = ground.and_then(|it| past.ground_drift(it, self.position + foothold.anchor));
        (walker.seen_drift(foothold.body, drift)).unwrap_or_default()
    }
}

/// A memory beside the world as it is now: what has happened since the character's last move.
pub(super) struct Past<'a> {
    world: &'a World,
    pub body: BodyRef<'a>,
    /// None for a body that is new, or that has been put somewhere else.
    pub memory: Option<&'a Memory>,
    pub group: Option<&'a Group>,
}

impl<'a> Past<'a> {
    /// A body that the caller has moved by more than its `size` has left all that it remembers.
    #[inline]
    pub(super) fn new(
        world: &'a World,
        body: BodyRef<'a>,
        memory: Option<&'a Memory>,
        size: f64,
        group: Option<&'a Group>,
    ) -> Self {
        let applies = |it: &&Memory| {
            let moved = body.pose().position() - it.position;
            it.body == body.id()
                && body.stamp().teleported <= body.stamp().moved
                && (moved + world.wrapping().shift(moved.into()).vec2()).max_abs() <= size
        };
        Self {
            world,
            body,
            memory: memory.filter(applies),
            group,
        }
    }

    pub(super) fn ground(&self) -> Option<BodyId> {
        Some(self.memory?.foothold?.body)
    }

    pub(super) fn perch(&self) -> Option<BodyId> {
        self.memory?
            .foothold
            .filter(|it| it.is_perch)
            .map(|it| it.body)
    }

    /// Whether a body is moved by a character too. One that has missed two frames no longer is.
    pub(super) fn is_character(&self, body: BodyRef<'_>) -> bool {
        match self.group {
            Some(group) => group.place_of(body.id()).is_some(),
            None => body.stamp().moved > self.body.stamp().moved_before,
        }
    }

    /// Whether a body may be a character that has yet to make its first move.
    pub(super) fn is_newcomer(&self, body: BodyRef<'_>) -> bool {
        self.group.is_none()
            && !body.is_fixed()
            && body.stamp().moved == 0
            && body.shape().kind() < Kind::Concave
            && self.pose_of(body).is_none()
    }

    pub(super) fn is_welded(&self, body: BodyId) -> bool {
        self.world.body(body).is_some_and(BodyRef::is_welded)
    }

    /// Whether a body may be a part of a platform that has moved, or of its load.
    pub(super) fn may_ride_along(&self, body: BodyRef<'_>) -> bool {
        let has_moved = |old| old != body.pose();
        self.is_character(body) || self.pose_of(body).map_or(body.is_welded(), has_moved)
    }

    /// The drifts of the welded bodies that it remembers, however far off they are now.
    pub(super) fn weld_drifts(&self) -> impl Iterator<Item = Vec2> {
        let known = self.memory.into_iter().flat_map(|it| &it.neighbors);
        let welded = known.filter_map(|it| self.world.body(it.0).filter(|it| it.is_welded()));
        welded.filter_map(|it| self.ground_drift(it, self.body.pose().position()))
    }

    /// How far a character has yet to give way, if it has had no move to do that in.
    pub(super) fn pending(&self, body: BodyRef<'_>) -> Option<Vec2> {
        let waits = body.stamp().moved < self.body.stamp().moved && self.is_character(body);
        let old = waits.then(|| self.former_pose(body))??;
        Some(old.position() - body.pose().position())
    }

    /// Another character's ground, and how that has drifted since the other's last move.
    pub(super) fn ride_of(&self, body: BodyRef<'_>) -> Option<(BodyId, Vec2)> {
        let is_current = |it: &Ride| it.position == body.pose().position();
        let ride = body
            .ride()
            .filter(|it| is_current(it) && self.is_character(body))?;
        let ground = self.world.body(ride.ground)?;
        let old = self.unwrapped(ground, ride.ground_pose);
        let drift = drift([old, ground.pose()], self.beside(ground, ride.position));
        (ground.is_enabled() && ground.stamp().teleported < body.stamp().moved)
            .then_some((ride.ground, drift))
    }

    #[inline]
    fn pose_of(&self, body: BodyRef<'_>) -> Option<Pose> {
        self.memory?.pose_of(body.id())
    }

    /// A wrap by whole periods is no move.
    fn unwrapped(&self, body: BodyRef<'_>, old: Pose) -> Pose {
        let moved = body.pose().position() - old.position();
        old.translated(-self.world.wrapping().shift(moved.into()).vec2())
    }

    /// The image of a point that is nearest to a body.
    fn beside(&self, body: BodyRef<'_>, point: Vec2) -> Vec2 {
        let center = body.pose().apply(body.shape().bounding_circle().center);
        point + self.world.wrapping().shift((point - center).into()).vec2()
    }

    /// Where a body has moved from, unless it was teleported.
    #[inline]
    fn former_pose(&self, body: BodyRef<'_>) -> Option<Pose> {
        let old = self.pose_of(body).filter(|&old| old != body.pose())?;
        (!self.was_teleported(body)).then(|| self.unwrapped(body, old))
    }

    pub(super) fn was_teleported(&self, body: BodyRef<'_>) -> bool {
        body.stamp().teleported > self.body.stamp().moved
    }

    /// How a body has turned.
    pub(super) fn turn(&self, body: BodyRef<'_>) -> Rot {
        let old = self.former_pose(body).unwrap_or(body.pose());
        body.pose().rot() * old.rot().inverse()
    }

    /// How far a point would have gone, had it been fixed to a body that has moved.
    #[inline]
    pub(super) fn drift(&self, body: BodyRef<'_>, point: Vec2) -> Option<Vec2> {
        Some(drift([self.former_pose(body)?, body.pose()], point))
    }

    /// [`Past::drift`] of a point near the character, by the nearest image of some ground.
    pub(super) fn ground_drift(&self, ground: BodyRef<'_>, point: Vec2) -> Option<Vec2> {
        let poses = [self.former_pose(ground)?, ground.pose()];
        Some(drift(poses, self.beside(ground, point)))
    }

    /// The point of the character that its ground carries, from its origin. A body that the caller
    /// turns with the ground goes with it as a whole.
    pub(super) fn anchor(&self, foothold: Foothold, ground: BodyRef<'_>) -> Vec2 {
        let turns_along = self.memory.and_then(|it| it.stance).is_some_and(|stance| {
            let own = self.body.pose().rot() * stance.rot.inverse();
            (own * self.turn(ground).inverse()).sin().abs() < own.sin().abs()
        });
        if turns_along {
            Vec2::ZERO
        } else {
            foothold.anchor
        }
    }
}

/// How far a point goes that is fixed to a body.
fn drift([old, new]: [Pose; 2], point: Vec2) -> Vec2 {
    let (arm, shift) = (point - old.position(), new.position() - old.position());
    match new.rot() == old.rot() {
        true => shift,
        false => shift + (new.rot() * old.rot().inverse()).apply(arm) - arm,
    }
}
