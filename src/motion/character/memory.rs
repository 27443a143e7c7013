//! What a character keeps from one move to the next. A world has no velocities, so it learns how
//! the bodies about it move by comparing their poses.

use smallvec::SmallVec;

use super::carry::Carry;
use super::group::Group;
use super::walker::Walker;
use crate::math::{Pose, Rot, Vec2};
use crate::shape::Kind;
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

/// How the body stood on its foothold. The caller may have changed its shape or turned it since.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Stance {
    /// The ground's.
    pub normal: Vec2,
    /// How far the shape reached from its origin toward the ground.
    pub reach: f64,
    rot: Rot,
}

impl Memory {
    pub(super) fn new(walker: &mut Walker<'_, '_>, past: &Past<'_>, carry: &Carry) -> Self {
        let position = walker.obstacles.origin() + walker.at;
        walker.obstacles.watch_about(walker.at);
        let mut foothold = walker.ground.map(|ground| Foothold {
            body: ground.body(),
            anchor: ground.point() + ground.normal() * (walker.clearance + walker.radius)
                - position,
            is_perch: !walker.settings.is_walkable(ground.normal()),
        });
        let mut stance = walker.ground.map(|ground| Stance {
            normal: ground.normal(),
            reach: walker.obstacles.reach(-ground.normal()),
            rot: past.body.pose().rot(),
        });
        let mut crushing = Default::default();
        if carry.is_crushed {
            crushing = walker.overlapped(&|_| true);
            if let Some(memory) = past.memory {
                (foothold, stance) = (memory.foothold, memory.stance);
            }
        }
        // A body that crushes it is kept where it would just touch, which tells the side it came from.
        let neighbor = |&(body, _): &(BodyRef<'_>, Pose)| {
            let by = match crushing.contains(&body.id()) {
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
}

/// A memory beside the world as it is now: what has happened since the character's last move.
pub(super) struct Past<'a> {
    world: &'a World,
    pub body: BodyRef<'a>,
    /// None for a body that is new, or that has been put somewhere else.
    pub memory: Option<&'a Memory>,
    group: Option<&'a Group>,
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

    /// How far a character has yet to give way, if it has had no move to do that in.
    pub(super) fn pending(&self, body: BodyRef<'_>) -> Option<Vec2> {
        let waits = body.stamp().moved < self.body.stamp().moved && self.is_character(body);
        let old = waits.then(|| self.former_pose(body))??;
        Some(old.position() - body.pose().position())
    }

    #[inline]
    fn pose_of(&self, body: BodyRef<'_>) -> Option<Pose> {
        let neighbors = &self.memory?.neighbors;
        let index = neighbors.binary_search_by_key(&body.id(), |it| it.0);
        Some(neighbors[index.ok()?].1)
    }

    /// Where a body has moved from, unless it was teleported. A wrap by whole periods is no move.
    #[inline]
    fn former_pose(&self, body: BodyRef<'_>) -> Option<Pose> {
        let old = self.pose_of(body).filter(|&old| old != body.pose())?;
        let moved = body.pose().position() - old.position();
        let wrap = self.world.wrapping().shift(moved.into()).vec2();
        (!self.was_teleported(body)).then(|| old.translated(-wrap))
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
        let (pose, old) = (body.pose(), self.former_pose(body)?);
        let (arm, shift) = (point - old.position(), pose.position() - old.position());
        Some(match pose.rot() == old.rot() {
            true => shift,
            false => shift + self.turn(body).apply(arm) - arm,
        })
    }

    /// [`Past::drift`] of a point near the character, by the nearest image of some ground.
    pub(super) fn ground_drift(&self, ground: BodyRef<'_>, point: Vec2) -> Option<Vec2> {
        self.former_pose(ground)?;
        let center = ground.pose().apply(ground.shape().bounding_circle().center);
        let to_image = self.world.wrapping().shift((point - center).into()).vec2();
        self.drift(ground, point + to_image)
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

    /// How the ground has moved that a move ends on, if that is not the one it began on.
    pub(super) fn ground_motion(&self, now: &Memory) -> Option<Vec2> {
        let before = self.memory.and_then(|it| it.foothold).map(|it| it.body);
        let foothold = now.foothold.filter(|it| Some(it.body) != before)?;
        let ground = self.world.body(foothold.body)?;
        Some((self.ground_drift(ground, now.position + foothold.anchor)).unwrap_or_default())
    }
}
