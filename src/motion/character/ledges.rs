//! Stepping up onto ledges, and snapping down off them.
//!
//! Heights are those of contact points, so a ledge is as tall for a round shape as for a box. A
//! round shape rolls over an edge with a normal that is too steep to stand on. It may perch there
//! if a trial finds real ground just beyond.

use super::walker::Walker;
use crate::Surface;
use crate::math::{Vec2, max, min};
use crate::motion::queries::Touch;

/// The pieces that one step may rise over.
const MOST_LIFTS: usize = 8;
/// A trial fall is made in this many parts to its depth, so that it follows a curve.
const FALL_PARTS: usize = 8;

pub(super) enum Landing {
    On(Surface),
    Air,
    /// On something that it may not climb.
    Barred,
}

impl Walker<'_, '_> {
    /// The height of level ground that it would stand on here.
    pub(super) fn feet(&self) -> f64 {
        let up = self.settings.up;
        self.at.dot(up) - self.obstacles.reach(-up) - self.clearance
    }

    fn height(&self, surface: Surface) -> f64 {
        (surface.point() - self.obstacles.origin()).dot(self.settings.up)
    }

    /// Tries to go `run` farther over what it has hit. If it is barred, it stays where it is.
    pub(super) fn step_up(&mut self, from: Surface, hit: Touch, run: f64) -> Landing {
        let (start, settings) = (self.at, self.settings);
        // A piece is convex, so a wall that is as near after the greatest lift is so after any.
        let lift = max(self.height(from) + settings.step_height - self.feet(), 0.0);
        let lifted =
            (self.obstacles).gap(&self.obstacles.list[hit.index], start + settings.up * lift);
        let is_as_near = lifted.separation <= hit.gap + self.obstacles.skin.slack;
        if is_as_near && lifted.normal == hit.surface.normal() && hit.top > self.feet() + lift {
            return Landing::Barred;
        }
        if let (landing, false) = self.try_step(from, hit, run) {
            return landing;
        }
        // On narrow treads, a fast character comes down on the step after, which is too high.
        for share in [0.5, 0.25, 0.125] {
            match self.try_step(from, hit, run * share).0 {
                landing @ Landing::On(_) => return landing,
                _ => self.at = start,
            }
        }
        Landing::Barred
    }

    /// Also says whether it made headway and was still barred.
    fn try_step(&mut self, from: Surface, hit: Touch, run: f64) -> (Landing, bool) {
        let (start, floor) = (self.at, self.feet());
        let limit = self.height(from) + self.settings.step_height;
        let is_too_high =
            |this: &Self, it| this.height(it) > limit + this.obstacles.skin.tolerance();
        if self.settings.step_height == 0.0 {
            return (Landing::Barred, false);
        }
        self.vault(hit, limit, run);
        let made = (self.at - start).dot(self.settings.right()).abs();
        let landing = match made > self.obstacles.skin.tolerance() {
            true => self.snap_down(from, floor, run),
            false => Landing::Barred,
        };
        match landing {
            Landing::On(ledge) if !is_too_high(self, ledge) => (landing, false),
            Landing::Air => (landing, false),
            _ => {
                self.at = start;
                (Landing::Barred, made > self.obstacles.skin.tolerance())
            }
        }
    }

    /// Goes `run` along `right`, lifting its feet over each piece in the way but not past `limit`.
    /// It lifts no more than it must, so that it fits under a low lintel.
    fn vault(&mut self, mut hit: Touch, limit: f64, mut run: f64) {
        let (up, right) = (self.settings.up, self.settings.right());
        for _ in 0..MOST_LIFTS {
            let lift = min(hit.top, limit) - self.feet();
            if lift <= self.obstacles.skin.slack {
                return;
            }
            self.advance(up * lift);
            let (share, Some(next)) = self.advance(right * run) else {
                return;
            };
            (hit, run) = (next, run * (1.0 - share));
        }
    }

    /// Comes down after a stride of `run` that began on `from`, with its feet at `floor`. If it
    /// finds no ground, it stays where it is.
    pub(super) fn snap_down(&mut self, from: Surface, floor: f64, run: f64) -> Landing {
        let (settings, start) = (self.settings, self.at);
        let reach =
            settings.snap_distance + run.abs() * settings.gradient() + self.obstacles.skin.width;
        let depth =
            max(self.feet() - floor, 0.0) + min(reach, settings.snap_distance + 2.0 * self.size);
        let Some(hit) = self.advance(-settings.up * depth).1 else {
            self.at = start;
            return Landing::Air;
        };
        self.find_ground(None);
        // From a perch, its feet are already below the edge that it leans on.
        let sag = if settings.is_walkable(from.normal()) {
            0.0
        } else {
            max(self.height(from) - floor, 0.0)
        };
        let brink = from.point() - settings.up * sag;
        let is_next_edge = (brink - hit.surface.point()).dot(settings.up) > 0.0
            && self.is_within_snap(brink, hit.surface);
        let edge = if is_next_edge {
            hit.surface.point()
        } else {
            brink
        };
        let landing = match self.ground {
            Some(ground) if self.is_within_snap(brink, ground) => {
                return Landing::On(ground);
            }
            Some(_) => Landing::Air,
            None if hit.surface.normal().dot(settings.right()) * run < 0.0 => {
                match self.trying(|it| it.leads_up(from, hit, run)) {
                    true => return Landing::On(hit.surface),
                    false => Landing::Barred,
                }
            }
            // On stairs, the edge that it now leans on may be the next one down.
            None => match self.trying(|it| it.leads_down(edge)) {
                true => return Landing::On(hit.surface),
                false => Landing::Air,
            },
        };
        self.at = start;
        landing
    }

    /// A drop may also be measured to the plane of the new ground, so the start of a slope is no drop.
    fn is_within_snap(&self, from: Vec2, to: Surface) -> bool {
        let is_within = |normal: Vec2| {
            let allowed = self.settings.snap_distance * normal.dot(self.settings.up);
            (from - to.point()).dot(normal) <= allowed + self.obstacles.skin.tolerance()
        };
        is_within(self.settings.up)
            || (self.settings.is_walkable(to.normal()) && is_within(to.normal()))
    }

    /// Whether the steep surface ahead ends within a step of `from`.
    fn leads_up(&mut self, from: Surface, hit: Touch, run: f64) -> bool {
        let (settings, start) = (self.settings, self.at);
        let (limit, ahead) = (
            self.height(from) + settings.step_height,
            settings.right() * run.signum(),
        );
        if self.height(hit.surface) > limit + self.obstacles.skin.tolerance() {
            return false;
        }
        let bevel = min(settings.step_height / settings.gradient(), self.size);
        let reach = max(
            self.obstacles.reach(ahead) + self.obstacles.reach(-ahead),
            0.0,
        ) / 2.0;
        self.vault(
            hit,
            limit,
            (reach + bevel + 2.0 * self.clearance) * run.signum(),
        );
        let depth = (self.at - start).dot(settings.up) + self.clearance;
        let slides_back = !self.falls_to_ground(depth)
            && (self.touches().iter()).any(|it| it.surface.normal().dot(ahead) < 0.0);
        !slides_back && (self.at - start).dot(ahead) > self.obstacles.skin.tolerance()
    }

    /// Whether sliding off the steep surface here ends within the snap distance of `from`.
    fn leads_down(&mut self, from: Vec2) -> bool {
        let depth = self.feet() - (from - self.obstacles.origin()).dot(self.settings.up)
            + self.settings.snap_distance;
        depth > 0.0
            && self.falls_to_ground(depth + self.obstacles.skin.width)
            && self.ground.is_some_and(|it| self.is_within_snap(from, it))
    }

    fn falls_to_ground(&mut self, depth: f64) -> bool {
        let (lowest, part) = (self.feet() - depth, depth / FALL_PARTS as f64);
        // Sliding is slower than falling.
        for _ in 0..4 * FALL_PARTS {
            if self.fly(-self.settings.up * part).is_some() || self.feet() < lowest {
                break;
            }
        }
        self.find_ground(None);
        self.ground.is_some()
    }
}
