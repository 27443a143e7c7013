//! What a character keeps from one move to the next. A world has no velocities, so it learns how
//! the bodies about it move by comparing their poses.

use smallvec::SmallVec;

use super::walker::Walker;
use crate::math::{Pose, Rot, Vec2};
use crate::{BodyId, BodyRef};

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Memory {
    body: BodyId,
    position: Vec2,
    pub foothold: Option<Foothold>,
    /// In order of id.
    neighbors: SmallVec<[(BodyId, Pose); 2]>,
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

impl Memory {
    /// A body that crushes the character keeps its `earlier` pose, which tells where it came from.
    pub(super) fn new(
        body: BodyId,
        walker: &mut Walker<'_, '_>,
        earlier: Option<&Self>,
        is_crushed: bool,
    ) -> Self {
        let position = walker.obstacles.origin() + walker.at;
        let foothold = walker.ground.map(|ground| Foothold {
            body: ground.body(),
            anchor: ground.point() + ground.normal() * (walker.clearance + walker.radius)
                - position,
            is_perch: !walker.settings.is_walkable(ground.normal()),
        });
        let crushing = match is_crushed {
            true => walker.overlapped(|_| true),
            false => Default::default(),
        };
        let neighbor = |&(body, _): &(BodyRef<'_>, Pose)| match crushing.contains(&body.id()) {
            true => Some((body.id(), earlier?.pose_of(body.id())?)),
            false => Some((body.id(), body.pose())),
        };
        let mut neighbors =
            SmallVec::from_iter(walker.obstacles.bodies.iter().filter_map(neighbor));
        // A periodic world may show several images of one.
        neighbors.dedup_by_key(|it: &mut (BodyId, Pose)| it.0);
        Self {
            body,
            position,
            foothold,
            neighbors,
        }
    }

    /// A body that the caller has moved by more than its size was teleported.
    pub(super) fn applies_to(&self, body: BodyRef<'_>, size: f64) -> bool {
        self.body == body.id() && (body.pose().position() - self.position).max_abs() <= size
    }

    pub(super) fn perch(&self) -> Option<BodyId> {
        self.foothold.filter(|it| it.is_perch).map(|it| it.body)
    }

    fn pose_of(&self, body: BodyId) -> Option<Pose> {
        let index = self.neighbors.binary_search_by_key(&body, |it| it.0);
        Some(self.neighbors[index.ok()?].1)
    }

    /// How a body has turned.
    pub(super) fn turn(&self, body: BodyRef<'_>) -> Rot {
        let old = self.pose_of(body.id()).unwrap_or(body.pose());
        body.pose().rot() * old.rot().inverse()
    }

    /// How far a point would have gone, had it been fixed to a body that has moved.
    pub(super) fn drift(&self, body: BodyRef<'_>, point: Vec2) -> Option<Vec2> {
        let pose = body.pose();
        let old = self.pose_of(body.id()).filter(|&old| old != pose)?;
        let (arm, shift) = (point - old.position(), pose.position() - old.position());
        Some(match pose.rot() == old.rot() {
            true => shift,
            false => shift + self.turn(body).apply(arm) - arm,
        })
    }
}
