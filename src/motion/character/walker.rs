//! The state of one move, and what all its stages share.

use smallvec::SmallVec;

use super::Movement;
use super::gait::Gait;
use crate::error::Result;
use crate::math::{Bounds, Vec2, min, tolerance};
use crate::motion::{self, MOST_PLANES, Obstacles, Outlook, Passage, Plane, Skin, Touch, Touches};
use crate::shape::Posed;
use crate::{BodyId, BodyRef, QueryFilter, Surface, World};

/// In sizes of the character. It notes the poses of the bodies this near, and looks this far for a
/// way out of one that takes it by surprise.
pub(super) const WATCH: f64 = 2.0;

pub(super) type Ids = SmallVec<[BodyId; 4]>;

pub(super) struct Walker<'a> {
    pub obstacles: Obstacles<'a>,
    pub gait: &'a Gait,
    /// The longer side of the shape's bounds, with its skin.
    pub size: f64,
    pub radius: f64,
    /// The offset from where the move began.
    pub at: Vec2,
    /// The gap that casts keep: the skin, or less in a tight place.
    pub clearance: f64,
    /// With the contact's own normal, which may be steep.
    pub ground: Option<Surface>,
    wall: Option<Surface>,
    ceiling: Option<Surface>,
}

impl<'a> Walker<'a> {
    pub(super) fn new(
        world: &'a World,
        body: BodyRef<'_>,
        filter: QueryFilter<'a>,
        gait: &'a Gait,
        wanted: Vec2,
        passages: &[Passage],
    ) -> Result<Self> {
        let (shape, pose) = (body.shape(), body.pose());
        let bounds = motion::bounds(shape, pose.rot())?;
        let skin = Skin::new(gait.skin, pose.position(), bounds, wanted.max_abs());
        let size = bounds.size().max_abs() + 2.0 * skin.width;
        let outlook = Outlook {
            up: gait.up,
            least_rise: gait.least_rise,
            margin: size / 16.0,
            watch: WATCH * size,
        };
        let mut obstacles =
            Obstacles::new(world, filter, Posed { shape, pose }, bounds, skin, outlook);
        obstacles.open(passages);
        // A walk looks down for the ground. Steps are rare, and gather what they need.
        let [run, rise] = gait.split(wanted);
        let snap = if rise > 0.0 || run == 0.0 {
            0.0
        } else {
            gait.snap_distance + run.abs() * gait.gradient() + skin.width
        };
        let below = gait.right() * run - gait.up * min(snap, size);
        obstacles.cover(Bounds::of_points([Vec2::ZERO, wanted, below]));
        Ok(Self {
            obstacles,
            gait,
            size,
            radius: shape.radius(),
            at: Vec2::ZERO,
            clearance: skin.width,
            ground: None,
            wall: None,
            ceiling: None,
        })
    }

    /// Goes as far as it can in a straight line. Returns the share made, and what stopped it.
    pub(super) fn advance(&mut self, by: Vec2) -> (f64, Option<Touch>) {
        self.advance_among(by, |_| true)
    }

    pub(super) fn advance_among(
        &mut self,
        by: Vec2,
        counts: impl Fn(BodyId) -> bool,
    ) -> (f64, Option<Touch>) {
        let hit = self.obstacles.cast([self.at, by], self.clearance, counts);
        let share = hit.map_or(1.0, |(share, _)| share);
        self.at += by * share;
        (share, hit.map(|(_, touch)| touch))
    }

    pub(super) fn touches(&mut self) -> Touches {
        self.obstacles.touches(self.at, self.clearance, |_| true)
    }

    pub(super) fn meet(&mut self, surface: Surface) {
        if self.gait.is_ceiling(surface.normal()) {
            self.ceiling = Some(surface);
        } else if !self.gait.is_walkable(surface.normal()) {
            self.wall = Some(surface);
        }
    }

    /// Runs a trial, and puts the walker back.
    pub(super) fn trying<T>(&mut self, trial: impl FnOnce(&mut Self) -> T) -> T {
        let before = (self.at, self.ground, self.wall, self.ceiling);
        let result = trial(self);
        (self.at, self.ground, self.wall, self.ceiling) = before;
        result
    }

    /// The bodies that it is sunk or buried in.
    pub(super) fn overlapped(&mut self, counts: impl Fn(BodyId) -> bool) -> Ids {
        let touches = self.obstacles.touches(self.at, 0.0, &counts);
        let sunk = (touches.iter())
            .filter(|it| it.gap < -self.obstacles.tolerance() && it.front.is_none())
            .map(|it| it.surface.body());
        let buried = (self.obstacles.bodies.iter())
            .filter(|&&(body, pose)| {
                counts(body.id()) && self.obstacles.is_buried(body, pose, self.at)
            })
            .map(|(body, _)| body.id());
        sunk.chain(buried).collect()
    }

    /// Backs away from what is nearer than the skin, or to the middle of a tight place. Returns
    /// whether it is then clear.
    ///
    /// It takes the nearest surface first, and another only if that is still too near afterwards.
    /// So the corner of a flush piece never pushes it aside.
    pub(super) fn restore_skin(&mut self) -> bool {
        let (skin, tolerance) = (self.obstacles.skin, self.obstacles.tolerance());
        let (mut planes, mut step) = (SmallVec::<[Plane; 4]>::new(), Vec2::ZERO);
        let mut least = skin.width;
        while planes.len() < MOST_PLANES {
            let touches = self.obstacles.touches(self.at + step, skin.width, |_| true);
            let nearest = touches.iter().min_by(|a, b| a.gap.total_cmp(&b.gap));
            let Some(touch) = nearest.filter(|it| it.gap < least - skin.slack) else {
                break;
            };
            planes.push(Plane::new(touch.surface, touch.gap).after(-step));
            step = skin.solve(&planes, Vec2::ZERO, |_| 0.0).by;
            least = (planes.iter().map(|it| it.after(step).gap)).fold(skin.width, min);
        }
        self.clearance = skin.width;
        if planes.is_empty() || least < -tolerance {
            return planes.is_empty();
        }
        self.clearance = 0.0;
        self.advance(step);
        self.clearance = self.obstacles.clearance(self.at, |_| true);
        self.overlapped(|_| true).is_empty()
    }

    /// The walkable surfaces that it stands on, in order.
    fn supports(&self, touches: &Touches) -> SmallVec<[Surface; 2]> {
        let bears =
            |touch: &&Touch| self.gait.is_walkable(touch.surface.normal()) && self.bears(touch);
        let mut supports = touches.iter().filter(bears).map(|it| it.surface).collect();
        self.obstacles.sort(self.at, &mut supports);
        supports
    }

    fn bears(&self, touch: &Touch) -> bool {
        self.obstacles.opposes(touch, self.at, -self.gait.up)
    }

    /// Looks for ground where it is. A steep surface counts if it belongs to `perch`, or if another
    /// keeps the character from sliding off, since it could never jump out of such a notch.
    pub(super) fn find_ground(&mut self, perch: Option<BodyId>) {
        let touches = self.touches();
        let holds = |touch: &&Touch| {
            let normal = touch.surface.normal();
            let downhill = normal.perp() * self.gait.up.cross(normal).signum();
            let stops = |it: &Touch| {
                it.surface.normal().dot(downhill) < -tolerance::NEARLY_PARALLEL
                    && it.surface.normal().cross(self.gait.up) * normal.cross(self.gait.up) < 0.0
                    && self.obstacles.opposes(it, self.at, downhill)
            };
            self.bears(touch) && (perch == Some(touch.surface.body()) || touches.iter().any(stops))
        };
        let steep = || touches.iter().find(holds).map(|it| it.surface);
        self.ground = self.supports(&touches).first().copied().or_else(steep);
    }

    pub(super) fn finish(mut self, is_crushed: bool) -> Movement {
        let supports = match self.ground {
            Some(ground) if self.gait.is_walkable(ground.normal()) => {
                let touches = self.touches();
                self.supports(&touches)
            }
            ground => ground.iter().map(|it| it.facing(self.gait.up)).collect(),
        };
        Movement {
            translation: self.at + Vec2::ZERO,
            supports,
            wall: self.wall,
            ceiling: self.ceiling,
            is_crushed,
        }
    }
}
