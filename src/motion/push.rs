//! Push out. Contacts alone often lead from one overlap into another, so it also tries places on
//! growing rings, and slides back toward the start from those that are clear.

use super::obstacles::Obstacles;
use super::planes::{Bound, LEVERAGE, MOST_PLANES, Plane, nearest_step};
use crate::math::{Rot, Vec2, check, max, min, sort_by, tolerance};
use crate::narrow::{self, Manifold};
use crate::query::{self, OutlinePoint, Ray};
use crate::shape::{Outline, Posed};
use crate::{BodyId, BodyRef, Shape};

/// The directions tried on each ring, besides the contacts' normals.
const SPOKES: u32 = 32;
/// In radians. Spokes that are turned by this run along no drawn edge, and tie for no usual heading.
const ASKEW: f64 = 1.0 / 16.0;
/// From a place on every so many spokes, contacts are followed too: they lead into small pockets.
const FOLLOWED_SPOKES: usize = 3;
/// The ratio of one ring's radius to the last.
const RING_GROWTH: f64 = 1.25;
/// The first ring is at least this share of the last, which bounds their number to about 100.
const RING_RANGE: f64 = 1.0 / (1u64 << 32) as f64;
/// Rings go this far past the best length, since sliding back shortens what they find.
const OVERREACH: f64 = 1.5;
/// A push below this share of the body's size is too short to be worth bettering.
const SHALLOW: f64 = 1.0 / 32.0;
/// Each round sees the surfaces afresh, from where the last one led.
const FOLLOWING_ROUNDS: usize = 2;
const TIGHTENING_ROUNDS: usize = 4;

pub(super) struct PushSearch<'s, 'a> {
    obstacles: &'s mut Obstacles<'a>,
    /// The one-sided edges that the body is in. It may leave each only by the front.
    fronts: Vec<Bound>,
    /// If it keeps to its side of walls, the bodies that it may pass through on its way out. With
    /// one member of a weld, that is all of them.
    entered: Option<Vec<BodyId>>,
    /// Whether it may stay part way through a one-sided edge.
    is_passing: bool,
    /// The shortest offset found to be clear.
    pub best: Option<Vec2>,
}

impl<'s, 'a> PushSearch<'s, 'a> {
    pub(super) fn new(obstacles: &'s mut Obstacles<'a>) -> Self {
        Self {
            obstacles,
            fronts: Vec::new(),
            entered: None,
            is_passing: false,
            best: None,
        }
    }

    /// Looks for the shortest way out. With `keeps_side`, the body passes through nothing but what
    /// it is already in.
    pub(super) fn run(&mut self, max_distance: f64, keeps_side: bool) {
        let contacts = self.contacts(Vec2::ZERO);
        if contacts.iter().any(|it| it.1.is_one_sided()) {
            for (touch, least) in self.obstacles.crossed() {
                let (body, part) = (touch.surface.body, touch.surface.part);
                let collides = contacts
                    .iter()
                    .any(|it| (it.0, it.1.part_b()) == (body, part));
                let front = touch
                    .front
                    .filter(|_| collides && self.fronts.len() < MOST_PLANES);
                self.fronts
                    .extend(front.map(|normal| Bound { normal, least }));
            }
        }
        self.entered = keeps_side.then(|| self.entered_by(&contacts));
        let in_front = nearest_step(&self.fronts, Vec2::ZERO).unwrap_or(Vec2::ZERO);
        self.follow(in_front);
        if self.length() > in_front.length() + SHALLOW * self.obstacles.size()
            && (self.length() <= max_distance || !self.is_buried_past(max_distance))
        {
            self.try_rings(&contacts, max_distance);
        }
    }

    /// A way out of every solid, for a body that may stay part way through one-sided edges. It keeps
    /// to its side of what it is not in.
    pub(super) fn escape(mut self, max_distance: f64, skin: f64) -> Option<Vec2> {
        self.is_passing = true;
        self.run(max_distance, true);
        self.finish(max_distance, skin)
    }

    /// A way out of an overlap, for a body that is about to slide. Failing the contacts, as it may in
    /// a seam, it tries one ring.
    pub(super) fn lead_out(mut self) -> Option<Vec2> {
        let skin = self.obstacles.skin.width;
        self.is_passing = true;
        let contacts = self.contacts(Vec2::ZERO);
        let depth = contacts.iter().map(|it| it.1.depth()).fold(0.0, max);
        // It is not to be thrown far for a little room.
        let longest = max(self.obstacles.size() / 2.0, OVERREACH * depth);
        let limit = min(LEVERAGE * depth, longest) + 2.0 * skin;
        self.entered = Some(self.entered_by(&contacts));
        self.follow(Vec2::ZERO);
        if self.length() > limit
            && let Some(place) = fan().map(|it| it * limit).find(|&it| self.has_room(it))
        {
            self.tighten(place);
        }
        (self.best.filter(|it| it.length() <= limit)).or_else(|| self.unbury())
    }

    /// A way out by the point of a body's outline that is nearest to a buried shape's middle. Contacts
    /// are local, so they understate that depth.
    fn unbury(&mut self) -> Option<Vec2> {
        let (middle, size) = (self.obstacles.middle(), self.obstacles.size());
        let way = self.burial()?.point - middle;
        let heading = way.normalized()?;
        self.best = None;
        self.follow(way + heading * self.obstacles.reach(-heading));
        // It must end beside that point, with no other wall in between.
        let best = (self.best).filter(|it| it.distance(way) <= OVERREACH * size)?;
        let back = Ray::new(middle + best, way - best).ok()?;
        let room = best.distance(way) - self.obstacles.skin.width;
        let hit = self.obstacles.world.cast_ray(back, self.obstacles.filter);
        hit.is_none_or(|it| it.distance() >= room).then_some(best)
    }

    /// Whether no shorter move can clear it. A one-sided shape can be clear with its middle in a solid.
    fn is_buried_past(&mut self, distance: f64) -> bool {
        !self.obstacles.posed.shape.may_be_one_sided()
            && self.burial().is_some_and(|it| -it.distance > distance)
    }

    /// The nearest point on the outline of the body that the shape's middle is deepest in, if any.
    fn burial(&mut self) -> Option<OutlinePoint> {
        self.go_to(Vec2::ZERO)?;
        // A shape may pass through the rounding of a one-sided edge.
        let is_round = |edges: Outline<'_>| edges.greatest_radius() > 0.0;
        let is_solid =
            |it: &Shape| !(it.may_be_one_sided() && it.exposed_edges().is_some_and(is_round));
        let solids = (self.obstacles.bodies.iter()).filter(|it| is_solid(it.0.shape()));
        let nearest = solids.map(|&(body, pose)| {
            let shape = body.shape();
            query::signed_nearest(Posed { shape, pose }, self.obstacles.middle())
        });
        (nearest.filter(|it| it.distance < 0.0)).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// For a body that only touches, the clear place on a small ring that is most along `heading`. At a
    /// corner or a seam its contacts would not do, since they depend on how the solid is cut up.
    pub(super) fn step_off(mut self, heading: Vec2) -> Option<Vec2> {
        let lip = self.obstacles.list.iter().map(|it| it.lip).fold(0.0, max);
        let radius = 2.0 * self.obstacles.skin.width + 4.0 * lip;
        self.is_passing = true;
        let contacts = self.contacts(Vec2::ZERO);
        self.entered = Some(self.entered_by(&contacts));
        let mut places = Vec::from_iter(fan().map(|it| (it + it.perp() * ASKEW) * radius));
        sort_by(&mut places, |a, b| {
            b.dot(heading).total_cmp(&a.dot(heading))
        });
        places.into_iter().find(|&it| self.has_room(it))
    }

    /// The best offset, with a skin if there is room for one.
    pub(super) fn finish(mut self, max_distance: f64, skin: f64) -> Option<Vec2> {
        let best = self.best?;
        self.obstacles.set_skin(skin, best.max_abs());
        let with_skin = self.obstacles.restore_skin(best).map_or(best, |it| it.0);
        let will_do = |&offset: &Vec2| offset.length() <= max_distance && self.has_room(offset);
        [with_skin, best].into_iter().find(will_do)
    }

    /// Slides from a clear place toward the start, and keeps where it ends if that is the best.
    pub(super) fn tighten(&mut self, mut offset: Vec2) {
        for _ in 0..TIGHTENING_ROUNDS {
            self.obstacles.set_skin(0.0, offset.max_abs());
            let Some(start) = self.obstacles.restore_skin(offset) else {
                break;
            };
            let nearer = self.obstacles.slide(start, -start.0, &mut Vec::new());
            if !(nearer.length() < offset.length() && self.has_room(nearer)) {
                break;
            }
            offset = nearer;
        }
        if offset.length() < self.length() {
            self.best = Some(offset);
        }
    }

    /// The shape at an offset, with the thinnest skin and the bodies near it listed. It is the same
    /// sum that [`World::translate`](crate::World::translate) makes, so what is checked is what the
    /// caller gets.
    fn go_to(&mut self, offset: Vec2) -> Option<Posed<'a>> {
        let Posed { shape, pose } = self.obstacles.posed;
        let pose = check::pose(pose.translated(offset)).ok()?;
        self.obstacles.set_skin(0.0, offset.max_abs());
        self.obstacles.watch_about(offset);
        Some(Posed { shape, pose })
    }

    /// Those within two of the thinnest skins, each from the shape toward a body.
    fn contacts(&mut self, offset: Vec2) -> Vec<(BodyId, Manifold)> {
        let (mut contacts, own) = (Vec::new(), self.go_to(offset));
        for (own, &(body, pose)) in own.into_iter().cycle().zip(&self.obstacles.bodies) {
            let (shape, margin) = (body.shape(), 2.0 * self.obstacles.skin.width);
            if !may_touch(own, Posed { shape, pose }, margin) {
                continue;
            }
            let found = narrow::collide(own, Posed { shape, pose }, margin).into_iter();
            let counts = |it: &Manifold| !(self.is_passing && it.is_one_sided());
            contacts.extend(found.filter(counts).map(|it| (body.id(), it)));
        }
        contacts
    }

    /// Whether it is clear by more than rounding, as it is not in the cusp between two round shapes.
    /// A place past the limit is not.
    fn has_room(&mut self, offset: Vec2) -> bool {
        let Some(own) = self.go_to(offset) else {
            return false;
        };
        let (obstacles, slack) = (&*self.obstacles, self.obstacles.skin.slack);
        let is_clear = obstacles.bodies.iter().all(|&(body, pose)| {
            let (shape, margin) = (
                body.shape(),
                slack + obstacles.padding(obstacles.lip(body, pose)),
            );
            let contacts = || narrow::collide(own, Posed { shape, pose }, margin);
            !narrow::touches(own, Posed { shape, pose }, margin)
                || (self.is_passing && contacts().iter().all(Manifold::is_one_sided))
        });
        let is_open = |entered: &Vec<BodyId>| {
            let world = self.obstacles.world;
            let is_welded = |&body: &BodyId| world.body(body).is_some_and(BodyRef::is_welded);
            let is_in_weld = entered.iter().any(is_welded);
            let is_wall = |body| !(entered.contains(&body) || (is_in_weld && is_welded(&body)));
            (self.obstacles.cast([Vec2::ZERO, offset], 0.0, &is_wall)).is_none()
        };
        is_clear
            && (self.fronts.iter()).all(|it| it.normal.dot(offset) >= it.least - slack)
            && self.entered.as_ref().is_none_or(is_open)
    }

    /// A shape of no width has no depth in a seam, nor in a corner between bodies.
    fn entered_by(&self, contacts: &[(BodyId, Manifold)]) -> Vec<BodyId> {
        let is_sunk = |gap: f64| gap < 0.0 || (gap == 0.0 && self.obstacles.is_bare);
        let sunk = contacts.iter().filter(|it| is_sunk(it.1.separation()));
        sunk.map(|it| it.0).collect()
    }

    fn length(&self) -> f64 {
        self.best.map_or(f64::INFINITY, Vec2::length)
    }

    fn try_rings(&mut self, contacts: &[(BodyId, Manifold)], max_distance: f64) {
        let depth = contacts.iter().map(|it| it.1.depth()).fold(0.0, max);
        let normals = contacts.iter().take(MOST_PLANES).map(|it| -it.1.normal());
        let mut spokes: Vec<_> = normals.chain(fan()).collect();

        let last = |search: &Self| OVERREACH * min(search.length(), max_distance);
        let first = min(max(self.obstacles.size(), depth), last(self)) / 4.0;
        let mut radius = max(first, RING_RANGE * last(self));
        let mut count = 0usize;
        while radius.is_normal() && radius <= last(self) {
            // A spoke that has found room would only find the same again.
            spokes.retain(|&spoke| {
                let (place, is_followed) = (spoke * radius, count.is_multiple_of(FOLLOWED_SPOKES));
                let is_clear = self.has_room(place);
                count += 1;
                if is_clear {
                    self.tighten(place);
                } else if is_followed {
                    self.follow(place);
                }
                !is_clear
            });
            radius *= RING_GROWTH;
        }
    }

    /// Goes where the contacts say, and tightens from there if that is clear.
    fn follow(&mut self, mut offset: Vec2) {
        for _ in 0..FOLLOWING_ROUNDS {
            self.obstacles.set_skin(0.0, offset.max_abs());
            let (step, _) = self.obstacles.skin.back_away(&mut |step| {
                // Among many bodies, contacts can lead on and on, far past what is worth finding.
                ((offset + step).length() <= OVERREACH * self.length()).then_some(())?;
                let planes = self
                    .contacts(offset + step)
                    .into_iter()
                    .map(|(_, it)| Plane {
                        normal: Vec2::ZERO - it.normal(),
                        gap: it.separation(),
                    });
                planes.min_by(|a, b| a.gap.total_cmp(&b.gap))
            });
            offset += step;
            if self.has_room(offset) {
                return self.tighten(offset);
            }
            if step == Vec2::ZERO {
                break;
            }
        }
    }
}

/// By their bounding circles.
fn may_touch(a: Posed<'_>, b: Posed<'_>, margin: f64) -> bool {
    let [one, other] = [a, b].map(|it| it.shape.bounding_circle());
    let reach = one.radius + other.radius + margin + tolerance::band(a.max_abs() + b.max_abs());
    a.pose
        .apply(one.center)
        .distance(b.pose.apply(other.center))
        <= reach
}

fn fan() -> impl Iterator<Item = Vec2> {
    let turn = |spoke| Rot::from_degrees(360.0 * f64::from(spoke) / f64::from(SPOKES));
    (0..SPOKES).map(move |spoke| turn(spoke).apply(Vec2::X))
}
