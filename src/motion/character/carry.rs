//! Being carried and pushed.
//!
//! Seen from a body that has moved, it is the character that moved. So it starts where that body
//! would have taken it, and slides back toward where it should be. What stops it is what pushes
//! it, from the side that the body came from, however thin or fast that is.

use smallvec::SmallVec;

use super::memory::Past;
use super::shove::{SLIDES, Way};
use super::walker::{Among, Ids, WATCH, Walker};
use crate::error::Result;
use crate::math::{Bounds, Vec2, max, sort_by};
use crate::motion::obstacles::Obstacles;
use crate::motion::planes::{Bound, MOST_PLANES};
use crate::motion::push::PushSearch;
use crate::{BodyId, QueryFilter};

/// A push may send it into another moving body, which then pushes too.
const PUSHES: usize = 4;

/// What came of giving way.
#[derive(Default)]
pub(super) struct Carry {
    pub is_crushed: bool,
    pub ground_motion: Vec2,
    /// The ground comes first, and then the slowest.
    pushers: Vec<Pusher>,
}

/// Bodies that have moved alike. They push as one, so their seams do not show.
struct Pusher {
    bodies: Ids,
    /// How far they would have taken the character's origin.
    drift: Vec2,
    /// An offset that is clear of them. Each slide starts here.
    start: Vec2,
    /// Where the last slide ended.
    end: Vec2,
    /// The planes that it ended against.
    faces: SmallVec<[Bound; 2]>,
    kind: PusherKind,
}

#[derive(Clone, Copy, PartialEq)]
enum PusherKind {
    Bodies,
    /// It pushes only as far as it came, since it may give way in turn.
    Character,
    /// A character that goes the same way, and that the ride keeps clear of.
    Companion,
    /// What is under a character that has grown toward it. It holds even if it is one-way.
    Footing,
}

/// A plane that the character must end in front of.
#[derive(Clone, Copy)]
struct Push {
    bound: Bound,
    /// For a corner that only clips the head, a plane that would do instead.
    aside: Option<Bound>,
    /// Whether it is dropped where there is no room. So a one-way platform passes through what it
    /// cannot lift.
    is_soft: bool,
    /// An index into the pushers.
    pusher: usize,
}

type Pushes = SmallVec<[Push; 4]>;

impl Carry {
    /// An offset that is just clear of a body that has moved.
    pub(super) fn clear_of(&self, body: BodyId) -> Option<Vec2> {
        Some(self.pushers[self.place_of(body)?].end)
    }

    /// The bodies whose pushes would take it farther than an offset.
    pub(super) fn pressing(&self, at: Vec2) -> impl Iterator<Item = BodyId> {
        let presses = move |it: &&Pusher| it.faces.iter().any(|it| it.normal.dot(at) < it.least);
        (self.pushers.iter().filter(presses)).flat_map(|it| it.bodies.iter().copied())
    }

    /// Whether two bodies are one, or push as one.
    pub(super) fn joins(&self, one: BodyId, other: BodyId) -> bool {
        one == other || (self.place_of(one)).is_some_and(|it| Some(it) == self.place_of(other))
    }

    fn place_of(&self, body: BodyId) -> Option<usize> {
        self.pushers.iter().position(|it| it.bodies.contains(&body))
    }
}

impl Walker<'_, '_> {
    /// Rides the ground, gets out of the way of other bodies, and restores the skin.
    #[inline]
    pub(super) fn give_way(&mut self, past: &Past<'_>) -> Result<Carry> {
        self.foresee(past);
        let mut carry = self.moved(past);
        let farthest = (carry.pushers.iter().map(|it| it.start.max_abs())).fold(0.0, max);
        if farthest > self.size {
            // The front of a weld that has swallowed it may be out of sight.
            if !self.overlapped(&|it| past.is_welded(it)).is_empty() {
                let fronts = Bounds::of_points(past.weld_drifts().chain([Vec2::ZERO]));
                self.obstacles.watched = Bounds::EMPTY;
                self.obstacles.watch(fronts);
                carry = self.moved(past);
            }
            self.obstacles.widen_skin(farthest);
            self.clearance = self.obstacles.skin.width;
        }
        let entered = self.overlapped(&|body| carry.place_of(body).is_none());
        let is_calm = entered.is_empty() && carry.pushers.is_empty();
        let has_room = is_calm || self.make_room(past, &mut carry, &entered)?;
        carry.is_crushed = !(has_room && self.restore_skin());
        Ok(carry)
    }

    /// A body's drift to where it is seen, given that to where it is.
    #[inline]
    pub(super) fn seen_drift(&self, body: BodyId, drift: Option<Vec2>) -> Option<Vec2> {
        let Some(by) = self.obstacles.displacement(body) else {
            return drift;
        };
        Some(drift.unwrap_or_default() + by).filter(|it| it.max_abs() > self.obstacles.skin.slack)
    }

    /// The bodies that have moved, and those that it may have grown into.
    fn moved(&self, past: &Past<'_>) -> Carry {
        let (origin, mut carry) = (self.obstacles.origin(), Carry::default());
        let Some(memory) = past.memory else {
            return carry;
        };
        let (normal, grown) = memory.growth(self.obstacles);
        let has_grown = grown > self.obstacles.skin.tolerance();
        if let Some(foothold) = memory.foothold
            && let Some(ground) = self.obstacles.world.body(foothold.body)
        {
            let drift_at = |point| self.seen_drift(ground.id(), past.ground_drift(ground, point));
            let drift = drift_at(origin);
            if (has_grown || drift.is_some())
                && ground.is_enabled()
                && self.obstacles.filter.accepts(ground)
                && !past.was_teleported(ground)
            {
                let anchor = origin + past.anchor(foothold, ground);
                carry.ground_motion = drift_at(anchor).unwrap_or_default();
                // The character stays upright, so ground that turns rises about its feet.
                let lift = self.size * past.turn(ground).sin().abs() + grown;
                let start = carry.ground_motion + normal * lift;
                let kind = [PusherKind::Bodies, PusherKind::Footing][usize::from(has_grown)];
                let pusher = Pusher::new(ground.id(), [drift.unwrap_or_default(), start], kind);
                carry.pushers.push(pusher);
            }
        }
        let grounds = carry.pushers.len();
        let alike = self.obstacles.tallest_lip + self.obstacles.skin.tolerance();
        for &(body, pose) in &self.obstacles.bodies {
            let drift = past.drift(body, origin - (pose.position() - body.pose().position()));
            let is_footing =
                has_grown && body.shape().may_be_one_sided() && !past.was_teleported(body);
            let drift = (self.seen_drift(body.id(), drift)).or(is_footing.then_some(Vec2::ZERO));
            let Some(drift) = drift.filter(|&it| {
                (grounds == 0 || carry.pushers[0].bodies[0] != body.id())
                    && !self.obstacles.is_buried(body, pose, it)
            }) else {
                continue;
            };
            let (kind, start) = match (is_footing, past.is_character(body)) {
                (true, _) => (PusherKind::Footing, drift + normal * grown),
                (_, true) => (PusherKind::Character, drift),
                _ => (PusherKind::Bodies, drift),
            };
            let is_alike = |it: &&mut Pusher| {
                kind != PusherKind::Character
                    && [kind, PusherKind::Footing].contains(&it.kind)
                    && (it.drift - drift).max_abs() <= alike
            };
            match carry.pushers.iter_mut().find(is_alike) {
                Some(pusher) => pusher.bodies.push(body.id()),
                None => (carry.pushers).push(Pusher::new(body.id(), [drift, start], kind)),
            }
        }
        sort_by(&mut carry.pushers[grounds..], |a, b| {
            (a.drift.length_squared()).total_cmp(&b.drift.length_squared())
        });
        carry
    }

    /// Leaves the bodies that it has `entered` with no move of theirs, and yields to those that moved.
    /// Returns whether there was room.
    fn make_room(&mut self, past: &Past<'_>, carry: &mut Carry, entered: &Ids) -> Result<bool> {
        let world = self.obstacles.world;
        // A newcomer that turns out to be no character pushes back in the next move, so it must still
        // be near by then.
        let is_slow = (carry.pushers.iter()).all(|it| it.start.max_abs() <= self.size / 2.0);
        let ground = past.ground();
        let yields = |id| {
            let may_yield = |body| past.is_character(body) || (is_slow && past.is_newcomer(body));
            Some(id) != ground && world.body(id).is_some_and(may_yield)
        };
        if !entered.is_empty() {
            let is_passed =
                |id| carry.place_of(id).is_some() || (yields(id) && !entered.contains(&id));
            let passed = self.obstacles.bodies.iter().map(|it| it.0.id());
            let passed = Ids::from_iter(passed.filter(|&id| is_passed(id)));
            let filter = QueryFilter::new().as_body(past.body.id()).skipping(&passed);
            let way_out = Obstacles::with((world, filter), self.obstacles.posed, [0.0; 2], |it| {
                Ok(PushSearch::new(it).escape(WATCH * self.size, self.settings.skin))
            })?;
            let Some(way_out) = way_out else {
                return Ok(false);
            };
            let blocks = |id| yields(id) && passed.contains(&id);
            self.clearance = self.obstacles.clearance(self.at, &blocks);
            if self
                .advance_displacing(way_out, &blocks, Way::among(&yields), way_out)
                .1
                .is_some()
            {
                self.at = Vec2::ZERO;
                return Ok(false);
            }
        }
        let ride = if self.settings.rides {
            carry.ground_motion
        } else {
            Vec2::ZERO
        };
        let has_room = carry.pushers.is_empty() || self.yield_to(&mut carry.pushers, ride, &yields);
        self.displace_intruders(&yields);
        Ok(has_room)
    }

    fn yield_to(&mut self, pushers: &mut [Pusher], ride: Vec2, yields: Among<'_>) -> bool {
        let (from, displaced) = (self.at, self.obstacles.displaced.clone());
        let (mut pushes, mut target) = (Pushes::new(), from + ride);
        let keeps_up = |it: &&mut Pusher| it.kind == PusherKind::Character && it.keeps_up(ride);
        for it in pushers.iter_mut().filter(keeps_up) {
            let (path, counts) = ([it.start, target - it.start], &|id| it.bodies.contains(&id));
            let clearance = self.obstacles.clearance(it.start, counts);
            if self.obstacles.cast(path, clearance, counts).is_none() {
                it.kind = PusherKind::Companion;
            }
        }
        for round in 0..PUSHES {
            let known = pushes.len();
            self.obstacles.set_displaced(displaced.clone());
            let before = self.at;
            for (index, pusher) in pushers.iter_mut().enumerate() {
                match pusher.kind {
                    PusherKind::Companion => {}
                    PusherKind::Character if round > 0 => {}
                    PusherKind::Character => self.add_pushes((index, pusher), from, &mut pushes),
                    _ => self.add_pushes((index, pusher), target, &mut pushes),
                }
            }
            debug_assert_eq!(self.at, before);
            let pushers = &*pushers;
            let shove = |this: &mut Self, pushes: &[Push], target: Vec2| {
                this.at = from;
                this.obstacles.set_displaced(displaced.clone());
                this.follow_pushes((pushers, pushes), [from + ride, target], yields)
            };
            if !shove(self, &pushes, from + ride) {
                return self.squeeze((pushers, pushes), [from, from + ride], &shove);
            }
            if std::mem::replace(&mut target, self.at) == self.at
                || (round > 0 && pushes.len() == known)
            {
                break;
            }
        }
        true
    }

    /// Shoves toward `target` within the pushes. `ridden` is where the ride alone would take it.
    fn follow_pushes(
        &mut self,
        (pushers, pushes): (&[Pusher], &[Push]),
        [ridden, target]: [Vec2; 2],
        yields: Among<'_>,
    ) -> bool {
        let (mut moved, mut companions) = (Ids::new(), Ids::new());
        for (index, pusher) in pushers.iter().enumerate() {
            let is_heeded = pushes.iter().any(|it| it.pusher == index);
            let has_followed = !pusher.faces.is_empty() && pusher.keeps_up(ridden - self.at);
            if pusher.kind == PusherKind::Character && !is_heeded {
                self.send_back(pusher, target, yields);
            }
            match pusher.kind {
                // A character that is not pushing is in the way, like a body that stands still.
                PusherKind::Character if !(is_heeded || has_followed) => {}
                // One that followed its ride, and came a little too far, is still behind it.
                PusherKind::Character if !is_heeded => companions.push(pusher.bodies[0]),
                PusherKind::Companion => companions.extend_from_slice(&pusher.bodies),
                _ => moved.extend_from_slice(&pusher.bodies),
            }
        }
        let riding = Way {
            blocks: &|id| !(moved.contains(&id) || companions.contains(&id)),
            escorts: &|id| companions.contains(&id),
            yields,
        };
        let bounds: SmallVec<[Bound; 4]> = pushes.iter().map(|it| it.bound).collect();
        let tolerance = self.obstacles.skin.tolerance();
        let allows = |it: &Bound| it.normal.dot(ridden) >= it.least - tolerance;
        if companions.is_empty() || bounds.iter().all(allows) {
            return self.shove(target, &bounds, riding);
        }
        // Companions are seen where they have ridden to, so it rides too before it is pushed at them.
        self.shove(ridden, &[], riding);
        let pushed = Way {
            blocks: &|id| !moved.contains(&id),
            ..Way::among(yields)
        };
        self.shove(target, &bounds, pushed)
    }

    /// Sees a character go back the way it came, to leave room at `target`. The overlap alone may be
    /// too deep to tell the side.
    fn send_back(&mut self, pusher: &Pusher, target: Vec2, yields: Among<'_>) {
        let id = pusher.bodies[0];
        let back = |face: &Bound| Bound {
            normal: -face.normal,
            least: face.least - face.normal.dot(target),
        };
        let bounds: SmallVec<[Bound; 2]> = pusher.faces.iter().map(back).collect();
        if bounds.iter().any(|it| it.least > 0.0)
            && let Some(body) = self.obstacles.world.body(id).filter(|_| yields(id))
        {
            let obstacle = self.seen_shape(body);
            self.displace((id, obstacle), &bounds, Vec2::ZERO, Way::among(yields));
        }
    }

    /// For pushes that leave no room. It heeds fewer and fewer, and returns whether it escaped.
    fn squeeze(
        &mut self,
        (pushers, mut pushes): (&[Pusher], Pushes),
        [from, mut target]: [Vec2; 2],
        shove: &dyn Fn(&mut Self, &[Push], Vec2) -> bool,
    ) -> bool {
        // It gives way to a character as far as it could.
        let is_character = |it: &Push| pushers[it.pusher].kind == PusherKind::Character;
        let has_yielded = self.at != from && pushes.iter().any(is_character);
        let (count, yielded) = (pushes.len(), if has_yielded { self.at } else { target });
        pushes.retain(|it| !it.is_soft);
        if pushes.len() < count && shove(self, &pushes, yielded) {
            return true;
        }
        // It can still give up its skin on both sides.
        let spare = 2.0 * self.obstacles.skin.width + self.obstacles.skin.tolerance();
        let fits = |at| {
            pushes
                .iter()
                .all(|it| it.bound.least - it.bound.normal.dot(at) <= spare)
        };
        let pressed = self.at;
        if pushes.iter().any(|it| it.aside.is_some()) {
            let aside = |it: &Push| Push {
                bound: it.aside.unwrap_or(it.bound),
                ..*it
            };
            if shove(self, &pushes.iter().map(aside).collect::<Pushes>(), target) {
                return true;
            }
            shove(self, &pushes, target);
        }
        if pressed != from && fits(pressed) {
            return true;
        }
        // It stays on its own side of what stands still, then of its ground, then of the slowest.
        if pressed != from {
            target = pressed;
        }
        let mut heeded = pushes.clone();
        while let Some(last) = heeded.iter().map(|it| it.pusher).max() {
            heeded.retain(|it| it.pusher < last);
            if shove(self, &heeded, target) {
                break;
            }
        }
        fits(self.at)
    }

    /// Slides from the pusher's start toward `target`, and notes the planes that it ends against.
    fn add_pushes(
        &mut self,
        (index, pusher): (usize, &mut Pusher),
        target: Vec2,
        pushes: &mut Pushes,
    ) {
        let (skin, at) = (self.obstacles.skin, self.at);
        let counts = &|body| pusher.bodies.contains(&body);
        (self.at, self.clearance) = (pusher.start, skin.width);
        if pusher.kind == PusherKind::Bodies {
            // The character stays upright, so its start is a little way into bodies that have turned.
            self.at += self.obstacles.back_away(self.at, counts).0;
        }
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
        let heading = target - pusher.start;
        let touches = self.obstacles.touches(self.at, skin.width, heading);
        pusher.faces.clear();
        for touch in touches.iter().filter(|it| counts(it.surface.body())) {
            let normal = touch.surface.normal();
            let mut least = normal.dot(self.at);
            if pusher.kind != PusherKind::Character {
                least += max(skin.width - touch.gap - skin.slack, 0.0);
            } else if least <= normal.dot(target) + skin.tolerance() {
                continue;
            }
            pusher.faces.push(Bound { normal, least });
            match least > normal.dot(target) + skin.tolerance() {
                true => self.meet(touch.surface),
                false => self.note(touch.surface),
            }
            let is_known = |it: &Push| {
                (it.pusher, it.bound.normal) == (index, normal)
                    && it.bound.least >= least - skin.slack
            };
            if pushes.len() < MOST_PLANES && !pushes.iter().any(is_known) {
                pushes.push(Push {
                    bound: Bound { normal, least },
                    aside: self.aside(normal, counts),
                    is_soft: match pusher.kind {
                        PusherKind::Bodies => touch.front.is_some(),
                        PusherKind::Character | PusherKind::Companion => true,
                        PusherKind::Footing => false,
                    },
                    pusher: index,
                });
            }
        }
        (pusher.end, self.at) = (self.at, at);
    }
}

impl Pusher {
    fn new(body: BodyId, [drift, start]: [Vec2; 2], kind: PusherKind) -> Self {
        Self {
            bodies: Ids::from_elem(body, 1),
            drift,
            start,
            end: start,
            faces: SmallVec::new(),
            kind,
        }
    }

    /// Whether it has gone more than half as far as a ride, the same way.
    fn keeps_up(&self, ride: Vec2) -> bool {
        2.0 * self.drift.dot(ride) > ride.length_squared()
    }
}
