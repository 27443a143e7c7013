//! Foreseeing the ride of a character that has yet to make its move of this frame.
//!
//! The world keeps where each character's ground was at its last move. So another can tell how far that
//! one is about to be carried, and sees it there. The order of the moves then does not show in a ride.

use std::iter::successors;

use smallvec::SmallVec;

use super::memory::Past;
use super::shove::{LONGEST_LINE, Way};
use super::walker::{Ids, WATCH, Walker};
use crate::math::{Bounds, Vec2, min};
use crate::motion::obstacles::Displaced;
use crate::{BodyId, BodyRef};

impl Walker<'_, '_> {
    /// Sees the characters about it where they will be, once they have given way and ridden.
    pub(super) fn foresee(&mut self, past: &Past<'_>) {
        let bodies = &self.obstacles.bodies;
        let is_alone = past.group.is_none_or(|it| it.displaced.is_empty());
        if is_alone && !bodies.iter().any(|it| past.is_character(it.0)) {
            return;
        }
        if past.group.is_none() {
            self.cover_ride(past);
        }
        let (bodies, list) = (&self.obstacles.bodies, &self.obstacles.list);
        let near = list.iter().map(|it| bodies[it.body].0.id());
        let near = Ids::from_iter(past.ground().into_iter().chain(near));
        let pending = |it: &(BodyRef<'_>, _)| Some((it.0.id(), past.pending(it.0)?));
        let mut pending = Displaced::from_iter(bodies.iter().filter_map(pending));
        pending.dedup_by_key(|it| it.0);
        if let Some(group) = past.group {
            pending.retain(|it| group.displaced.iter().all(|other| other.0 != it.0));
            pending.extend((group.displaced.iter().copied()).filter(|it| it.0 != past.body.id()));
        }
        self.obstacles.set_displaced(pending);
        let mut carried = Displaced::new();
        for top in near.into_iter().filter(|_| past.group.is_none()) {
            self.carry_stack(past, top, &mut carried);
        }
        self.obstacles.watch_about(self.at);
    }

    /// Gathers those that would seem to be in the way of its ride, if only one of the two had ridden.
    fn cover_ride(&mut self, past: &Past<'_>) {
        let below = |it: &(BodyId, Vec2)| past.ride_of(self.obstacles.world.body(it.0)?);
        let stack = successors(past.ride_of(past.body), below).take(LONGEST_LINE);
        let ride: Vec2 = stack.map(|it| it.1).sum();
        // Twice, since it may turn back in the next frame.
        let reach = min(2.0 * ride.max_abs(), WATCH * self.size);
        let around = Bounds::around(Vec2::ZERO, Vec2::splat(reach));
        self.obstacles.cover(around.union(self.obstacles.covered));
    }

    /// Tries the rides of a character and those under it, from the lowest. It adds how far each goes
    /// to `carried`.
    fn carry_stack(&mut self, past: &Past<'_>, top: BodyId, carried: &mut Displaced) {
        let known = |id| Some(carried.iter().find(|it| it.0 == id)?.1);
        let (mut stack, mut base) = (SmallVec::<[(BodyRef<'_>, Vec2); 4]>::new(), top);
        while stack.len() < LONGEST_LINE
            && known(base).is_none()
            && let Some(body) = self.obstacles.world.body(base)
            && let Some((ground, drift)) = past.ride_of(body)
        {
            stack.push((body, drift));
            base = ground;
        }
        let mut below = known(base).unwrap_or_default();
        let (world, tolerance) = (self.obstacles.world, self.obstacles.skin.tolerance());
        let blocks = &|id| id != base && stack.iter().all(|it| it.0.id() != id);
        let way = Way {
            blocks,
            yields: &|id| world.body(id).is_some_and(|it| past.is_character(it)),
            escorts: &|id| blocks(id) && world.body(id).is_some_and(|it| past.may_ride_along(it)),
        };
        for &(body, drift) in stack.iter().rev() {
            let seen = |this: &Self| this.obstacles.displacement(body.id()).unwrap_or_default();
            let (ride, before) = (drift + below, seen(self));
            below = Vec2::ZERO;
            if ride.max_abs() > tolerance {
                let obstacle = self.seen_shape(body);
                self.displace((body.id(), obstacle), &[], ride - before, way);
                below = seen(self);
            }
            carried.push((body.id(), below));
        }
    }
}
