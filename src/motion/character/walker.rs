//! The state of one move, and what all its stages share.

use smallvec::SmallVec;

use super::movement::{Movement, Surfaces, list};
use super::settings::Settings;
use crate::math::{Bounds, Vec2, min, tolerance};
use crate::motion::gather::Passage;
use crate::motion::obstacles::{GatherOptions, Obstacles};
use crate::motion::queries::{Touch, Touches};
use crate::{BodyId, Surface};

/// In sizes of the character. It notes the poses of the bodies this near, and looks this far for a
/// way out of one that takes it by surprise.
pub(super) const WATCH: f64 = 2.0;

pub(super) type Ids = SmallVec<[BodyId; 4]>;
/// Which bodies something holds for.
pub(super) type Among<'s> = &'s dyn Fn(BodyId) -> bool;

pub(super) struct Walker<'s, 'a> {
    pub obstacles: &'s mut Obstacles<'a>,
    pub settings: &'s Settings,
    /// The longer side of the shape's bounds, with its skin.
    pub size: f64,
    pub radius: f64,
    /// The offset from where the move began.
    pub at: Vec2,
    /// The gap that casts keep: the skin, or less in a tight place.
    pub clearance: f64,
    /// With the contact's own normal, which may be steep.
    pub ground: Option<Surface>,
    /// The bodies that it pushes when it moves into them.
    pub pushes: Among<'s>,
    /// If this is a trial of whether a body can give way, those that are pushing it, in a line.
    pub pushed_by: &'s [BodyId],
    met: Surfaces,
    /// What the last look for ground found, what else it touched, and where that was.
    supports: Surfaces,
    beside: Surfaces,
    wall_beside: Option<Surface>,
    supported_at: Option<Vec2>,
    wall: Option<Surface>,
    ceiling: Option<Surface>,
}

impl<'s, 'a> Walker<'s, 'a> {
    #[inline]
    pub(super) fn new(
        obstacles: &'s mut Obstacles<'a>,
        settings: &'s Settings,
        wanted: Vec2,
        was_standing: bool,
        passages: &[Passage],
    ) -> Self {
        let skin = obstacles.skin;
        let size = obstacles.size() + 2.0 * skin.width;
        obstacles.options = GatherOptions {
            up: settings.up,
            margin: size / 16.0,
            watch: WATCH * size,
        };
        if !passages.is_empty() {
            obstacles.open(passages);
        }
        // A walk looks down for the ground. Steps are rare, and gather what they need.
        let [run, rise] = settings.split(wanted);
        let snap = if rise > 0.0 || run == 0.0 || !was_standing {
            0.0
        } else {
            settings.snap_distance + run.abs() * settings.gradient() + skin.width
        };
        let below = settings.right() * run - settings.up * min(snap, size);
        let near = Bounds::around(
            Vec2::ZERO,
            Vec2::splat(obstacles.first_leg(wanted.max_abs())),
        );
        obstacles.cover(Bounds::of_points([Vec2::ZERO, wanted, below]).intersection(near));
        Self {
            radius: obstacles.posed.shape.radius(),
            obstacles,
            settings,
            size,
            at: Vec2::ZERO,
            clearance: skin.width,
            ground: None,
            pushes: &|_| false,
            pushed_by: &[],
            met: Surfaces::new(),
            supports: Surfaces::new(),
            beside: Surfaces::new(),
            wall_beside: None,
            supported_at: None,
            wall: None,
            ceiling: None,
        }
    }

    /// Goes as far as it can in a straight line. Returns the share made, and what stopped it.
    pub(super) fn advance(&mut self, by: Vec2) -> (f64, Option<Touch>) {
        self.advance_among(by, &|_| true)
    }

    pub(super) fn advance_among(&mut self, by: Vec2, counts: Among<'_>) -> (f64, Option<Touch>) {
        let hit = self.obstacles.cast([self.at, by], self.clearance, counts);
        let share = hit.map_or(1.0, |(share, _)| share);
        self.at += by * share;
        (share, hit.map(|(_, touch)| touch))
    }

    #[inline(always)]
    pub(super) fn touches(&mut self) -> Touches {
        self.obstacles
            .touches(self.at, self.clearance, -self.settings.up)
    }

    /// Lists a surface among those that the move met.
    #[inline]
    pub(super) fn note(&mut self, surface: Surface) {
        list(&mut self.met, surface);
    }

    /// Notes a surface that turned or stopped it.
    pub(super) fn meet(&mut self, surface: Surface) {
        self.note(surface);
        if self.settings.is_ceiling(surface.normal()) {
            self.ceiling = Some(surface);
        } else if !self.settings.is_walkable(surface.normal()) {
            self.wall = Some(surface);
        }
    }

    /// Runs a trial, and puts the walker back.
    pub(super) fn trying<T>(&mut self, trial: impl FnOnce(&mut Self) -> T) -> T {
        let before = (self.at, self.ground, self.wall, self.ceiling);
        let met = self.met.len();
        let result = trial(self);
        self.met.truncate(met);
        (self.at, self.ground, self.wall, self.ceiling) = before;
        result
    }

    /// The bodies that it is sunk or buried in.
    pub(super) fn overlapped(&mut self, counts: Among<'_>) -> Ids {
        let (mut ids, depth) = (Ids::new(), self.obstacles.skin.tolerance());
        for touch in &self.obstacles.touches(self.at, 0.0, Vec2::ZERO) {
            if touch.gap < -depth && touch.front.is_none() && counts(touch.surface.body()) {
                ids.push(touch.surface.body());
            }
        }
        for &(body, pose) in &self.obstacles.bodies {
            if counts(body.id()) && self.obstacles.is_buried(body, pose, self.at) {
                ids.push(body.id());
            }
        }
        ids
    }

    /// Backs away from what is nearer than the skin, or to the middle of a tight place. Returns
    /// whether it is then clear.
    pub(super) fn restore_skin(&mut self) -> bool {
        let before = (self.at, self.obstacles.skin.width);
        let after = self.obstacles.restore_skin(self.at);
        (self.at, self.clearance) = after.unwrap_or(before);
        after.is_some_and(|it| it == before || self.overlapped(&|_| true).is_empty())
    }

    /// A move may end within the skin of what has room to spare. It grazes the lips between welded
    /// bodies, and from a tight place it keeps only the least gap on every side.
    pub(super) fn mend_skin(&mut self) {
        let is_tight = self.clearance < self.obstacles.skin.width;
        if (is_tight || self.obstacles.list.iter().any(|it| it.lip > 0.0))
            && let Some(after) = self.obstacles.restore_skin(self.at)
        {
            (self.at, self.clearance) = after;
        }
    }

    fn bears(&self, touch: &Touch) -> bool {
        self.obstacles
            .opposes(touch, [self.at, -self.settings.up], touch.gap)
    }

    /// Looks for ground where it is. A steep surface counts if it belongs to `perch`, or if another
    /// keeps the character from sliding off, since it could never jump out of such a notch.
    pub(super) fn find_ground(&mut self, perch: Option<BodyId>) {
        let touches = self.touches();
        let holds = |touch: &&Touch| {
            let normal = touch.surface.normal();
            let downhill = normal.perp() * self.settings.up.cross(normal).signum();
            let stops = |it: &Touch| {
                it.surface.normal().dot(downhill) < -tolerance::NEARLY_PARALLEL
                    && it.surface.normal().cross(self.settings.up) * normal.cross(self.settings.up)
                        < 0.0
                    && self.obstacles.opposes(it, [self.at, downhill], it.gap)
            };
            self.bears(touch) && (perch == Some(touch.surface.body()) || touches.iter().any(stops))
        };
        let steep = || touches.iter().find(holds).map(|it| it.surface);
        let (mut supports, mut beside) = (Surfaces::new(), Surfaces::new());
        let mut wall = None;
        for touch in &touches {
            if self.settings.is_walkable(touch.surface.normal()) && self.bears(touch) {
                supports.push(touch.surface);
            } else {
                beside.push(touch.surface);
                wall = wall.or_else(|| self.is_wall(touch).then_some(touch.surface));
            }
        }
        self.obstacles.sort(self.at, &mut supports);
        self.ground = supports.first().copied().or_else(steep);
        (self.supports, self.beside, self.wall_beside) = (supports, beside, wall);
        self.supported_at = Some(self.at);
    }

    /// Whether it would stop a walk.
    fn is_wall(&self, touch: &Touch) -> bool {
        let (settings, normal) = (self.settings, touch.surface.normal());
        let toward = settings.right() * -normal.dot(settings.right()).signum();
        !(settings.is_walkable(normal) || settings.is_ceiling(normal))
            && touch.top > self.feet() + settings.step_height + self.obstacles.skin.tolerance()
            && self.obstacles.opposes(touch, [self.at, toward], touch.gap)
    }

    /// `is_idle` says that it had no run to make.
    #[inline]
    pub(super) fn finish(mut self, is_idle: bool, is_crushed: bool) -> Movement {
        let ground = self.ground;
        if self.supported_at != Some(self.at) {
            self.find_ground(None);
        }
        for &surface in self.supports.iter().chain(&self.beside) {
            list(&mut self.met, surface);
        }
        let supports = match ground {
            Some(ground) if self.settings.is_walkable(ground.normal()) => self.supports,
            _ => Surfaces::from_iter(ground.map(|it| it.facing(self.settings.up))),
        };
        Movement {
            translation: self.at + Vec2::ZERO,
            ground_motion: Vec2::ZERO,
            supports,
            surfaces: self.met,
            wall: self.wall.or(self.wall_beside.filter(|_| is_idle)),
            ceiling: self.ceiling,
            is_crushed,
        }
    }
}
