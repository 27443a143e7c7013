//! Being carried and pushed.
//!
//! Seen from a body that has moved, it is the character that moved. So it starts where that body
//! would have taken it, and slides back toward where it should be. What stops it is what pushes
//! it, from the side that the body came from, however thin or fast that is.

use smallvec::SmallVec;

use super::memory::Memory;
use super::walker::{Ids, WATCH, Walker};
use crate::error::Result;
use crate::math::{Vec2, max};
use crate::motion::planes::{Bound, LEVERAGE, MOST_PLANES, nearest_step};
use crate::{BodyId, BodyRef, Mover, QueryFilter, World};

/// A push may send it into another moving body, which then pushes too.
const PUSHES: usize = 4;
const SLIDES: usize = 16;

/// Bodies that may push, and an offset that is clear of them.
struct Pusher {
    bodies: Ids,
    start: Vec2,
}

/// A plane that the character must end in front of.
struct Push {
    bound: Bound,
    is_one_way: bool,
}

impl Walker<'_, '_> {
    /// Rides the ground, and gets out of the way of other bodies. Returns whether there was room.
    pub(super) fn give_way(
        &mut self,
        world: &World,
        id: BodyId,
        memory: Option<&Memory>,
    ) -> Result<bool> {
        let (ride, mut pushers) = memory.map(|it| self.moved(world, it)).unwrap_or_default();
        let has_moved = |body| pushers.iter().any(|it| it.bodies.contains(&body));
        let entered = self.overlapped(|body| !has_moved(body));
        if !entered.is_empty() {
            let is_entered = |body: BodyRef<'_>| entered.contains(&body.id());
            let mover = Mover::new(self.settings.skin)?;
            let mover = mover.with_filter(QueryFilter::new().with_predicate(&is_entered));
            let Some(start) = mover.push_out(world, id, WATCH * self.size)? else {
                return Ok(false);
            };
            let bodies = entered;
            pushers.push(Pusher { bodies, start });
        }
        Ok(pushers.is_empty() || self.yield_to(&pushers, ride))
    }

    /// How far the ground carries it, and the bodies that have moved.
    fn moved(&self, world: &World, memory: &Memory) -> (Vec2, Vec<Pusher>) {
        let origin = self.obstacles.origin();
        // What has come from farther off was teleported, and neither carried nor swept anything.
        let is_near = |drift: Vec2| drift.max_abs() <= 2.0 * WATCH * self.size;
        let ride = memory.foothold.and_then(|foothold| {
            let ground = world.body(foothold.body).filter(|it| it.is_enabled())?;
            let center = ground.pose().apply(ground.shape().bounding_circle().center);
            let to_image = world.wrapping().shift((origin - center).into()).vec2();
            let ride = memory.drift(ground, origin + foothold.anchor + to_image)?;
            // The character stays upright, so ground that turns rises about its feet.
            let lift = self.settings.up * (self.size * memory.turn(ground).sin().abs());
            is_near(ride).then_some((ground.id(), ride, lift))
        });
        let others = self.obstacles.bodies.iter().filter_map(|&(body, pose)| {
            let drift = memory.drift(body, origin - (pose.position() - body.pose().position()))?;
            let has_swept = is_near(drift) && !self.obstacles.is_buried(body, pose, drift);
            (has_swept && ride.is_none_or(|it| it.0 != body.id())).then_some((body.id(), drift))
        });
        let pusher = |(body, start)| Pusher {
            bodies: Ids::from_elem(body, 1),
            start,
        };
        let pushers = ride
            .map(|(body, ride, lift)| (body, ride + lift))
            .into_iter()
            .chain(others)
            .map(pusher)
            .collect();
        (ride.map_or(Vec2::ZERO, |it| it.1), pushers)
    }

    fn yield_to(&mut self, pushers: &[Pusher], ride: Vec2) -> bool {
        let is_still = |body| !pushers.iter().any(|it| it.bodies.contains(&body));
        let (mut pushes, mut target) = (SmallVec::<[Push; 4]>::new(), ride);
        for round in 0..PUSHES {
            let known = pushes.len();
            for pusher in pushers {
                self.add_pushes(pusher, target, &mut pushes);
            }
            if round > 0 && pushes.len() == known {
                break;
            }
            let mut has_room = self.shove(ride, pushes.iter(), is_still);
            // A one-way platform passes through what it cannot lift.
            let solid = || pushes.iter().filter(|it| !it.is_one_way);
            if !has_room && solid().count() < pushes.len() {
                has_room = self.shove(ride, solid(), is_still);
            }
            if !has_room {
                // It can still give up its skin on both sides.
                let spare = 2.0 * self.obstacles.skin.width + self.obstacles.skin.tolerance();
                return solid().all(|it| it.bound.least - it.bound.normal.dot(self.at) <= spare);
            }
            if std::mem::replace(&mut target, self.at) == self.at {
                break;
            }
        }
        true
    }

    /// Slides from the pusher's start toward `target`, and notes the planes that it ends against.
    fn add_pushes(&mut self, pusher: &Pusher, target: Vec2, pushes: &mut SmallVec<[Push; 4]>) {
        let (skin, at) = (self.obstacles.skin, self.at);
        let counts = |body| pusher.bodies.contains(&body);
        (self.at, self.clearance) = (pusher.start, skin.width);
        for _ in 0..SLIDES {
            let Some(hit) = self.advance_among(target - self.at, counts).1 else {
                break;
            };
            let (along, from) = (hit.surface.normal().perp(), self.at);
            self.advance_among(hit.round_corner(along * along.dot(target - from)).0, counts);
            if (self.at - from).max_abs() <= skin.slack {
                break;
            }
        }
        let touches = self
            .obstacles
            .touches(self.at, skin.width, target - pusher.start);
        for touch in touches.iter().filter(|it| counts(it.surface.body())) {
            self.meet(touch.surface);
            let normal = touch.surface.normal();
            let least = normal.dot(self.at) + max(skin.width - touch.gap - skin.slack, 0.0);
            let is_known =
                |it: &Push| it.bound.normal == normal && it.bound.least >= least - skin.slack;
            if pushes.len() < MOST_PLANES && !pushes.iter().any(is_known) {
                let (bound, is_one_way) = (Bound { normal, least }, touch.front.is_some());
                pushes.push(Push { bound, is_one_way });
            }
        }
        self.at = at;
    }

    /// Goes from the start to the place nearest `ride` that is in front of the pushes, sliding along
    /// the bodies that stand still. Returns whether there is one.
    fn shove<'p>(
        &mut self,
        ride: Vec2,
        pushes: impl Iterator<Item = &'p Push> + Clone,
        is_still: impl Fn(BodyId) -> bool + Copy,
    ) -> bool {
        self.at = Vec2::ZERO;
        self.clearance = self.obstacles.clearance(self.at, &is_still);
        let mut walls = SmallVec::<[Bound; 4]>::new();
        for _ in 0..SLIDES {
            let from_here = |&Push { bound, .. }: &Push| Bound {
                least: bound.least - bound.normal.dot(self.at),
                ..bound
            };
            let bounds: SmallVec<[Bound; 8]> = pushes
                .clone()
                .map(from_here)
                .chain(walls.iter().copied())
                .collect();
            // A sharp wedge crushes, and does not shoot the character out.
            let shortfall = bounds.iter().map(|it| it.least).fold(0.0, max);
            let longest = LEVERAGE * (shortfall + (ride - self.at).length()) + self.clearance;
            let step = nearest_step(&bounds, ride - self.at);
            let Some(step) = step.filter(|step| step.length() <= longest) else {
                return false;
            };
            let (share, Some(hit)) = self.advance_among(step, is_still) else {
                return true;
            };
            if step.length() * share > self.obstacles.skin.width {
                walls.clear();
            }
            let (normal, least) = (hit.surface.normal(), 0.0);
            walls.push(Bound { normal, least });
        }
        false
    }
}
