//! Moving through the air.

use super::settings::Settings;
use super::shove::Way;
use super::walker::{Ids, Walker};
use crate::math::{Vec2, min};
use crate::motion::obstacles::Passages;
use crate::motion::queries::Touch;

/// Each new surface takes a round, and a corner takes a few.
pub(super) const ROUNDS: usize = 64;
/// After this many hits with no headway, it is in a corner.
const STALLS: usize = 3;

impl Walker<'_, '_> {
    /// Slides along walls, ceilings and steep slopes. If it lands, it returns what is left.
    pub(super) fn fly(&mut self, mut left: Vec2) -> Option<Vec2> {
        let is_rising = self.settings.split(left)[1] > 0.0;
        // The move to try, and the share of `left` that it stands for.
        let (mut way, mut worth, mut stalls) = (left, 1.0, 0);
        let (mut pushed, mut is_corrected) = (Ids::new(), false);
        for _ in 0..ROUNDS {
            let (share, mut hit) = self.advance(way);
            left *= 1.0 - share * worth;
            let has_moved = way.max_abs() * share > self.obstacles.skin.slack;
            stalls = if has_moved { 0 } else { stalls + 1 };
            if let Some(touch @ Touch { surface, .. }) = hit {
                self.note(surface);
                if !is_rising && self.settings.is_walkable(surface.normal()) {
                    // A correction has made the whole run.
                    return Some(if is_corrected { Vec2::ZERO } else { left });
                }
                let (ahead, obstacle) = (
                    self.settings.blocked(left, surface.normal()),
                    self.obstacles.seen(&touch),
                );
                if !is_corrected
                    && let Some((aside, ahead)) = self.correction(surface.normal(), left)
                {
                    self.at += aside;
                    left -= ahead * self.advance(ahead).0;
                    (hit, stalls, is_corrected) = (None, 0, true);
                } else if self.displace_once(
                    obstacle,
                    &touch,
                    [ahead; 2],
                    Way::among(self.pushes),
                    &mut pushed,
                ) {
                    (hit, stalls) = (None, 0);
                } else {
                    self.meet(surface);
                }
            }
            if left == Vec2::ZERO || stalls == STALLS {
                break;
            }
            (way, worth) = match hit {
                Some(hit) => hit.round_corner(self.settings.deflected(left, hit.surface.normal())),
                None => (left, 1.0),
            };
        }
        None
    }

    /// Opens the ground, if all of it is one-sided, and returns what it opened.
    pub(super) fn drop_through(&mut self) -> Option<Passages> {
        let (up, touches) = (self.settings.up, self.touches());
        let bearing =
            (touches.iter()).filter(|it| self.obstacles.opposes(it, [self.at, -up], it.gap));
        let passages: Passages = bearing
            .map(|it| self.obstacles.passage(it.index))
            .collect::<Option<_>>()?;
        self.obstacles.open(&passages);
        self.find_ground(None);
        Some(passages)
    }
}

impl Settings {
    /// The part of a move that runs into a wall or rises into a ceiling.
    pub(super) fn blocked(&self, by: Vec2, normal: Vec2) -> Vec2 {
        let [run, rise] = self.split(by);
        let part = match self.is_ceiling(normal) {
            true => self.up * rise,
            false => self.right() * run,
        };
        match part.dot(normal) < 0.0 && !self.is_walkable(normal) {
            true => part,
            false => Vec2::ZERO,
        }
    }

    /// What becomes of a move that meets a surface. Running into a steep slope gains no height,
    /// nor slows a fall.
    fn deflected(&self, by: Vec2, normal: Vec2) -> Vec2 {
        if by.dot(normal) >= 0.0 {
            return by;
        }
        let [run, rise] = self.split(by);
        if self.is_walkable(normal) {
            return self.along(normal, run);
        }
        let uphill = normal.perp() * normal.cross(self.up).signum();
        let (length, steepness) = (by.dot(uphill), uphill.dot(self.up));
        uphill
            * match (normal.dot(self.up) > 0.0, rise > 0.0) {
                (true, true) => min(length, rise / steepness),
                (true, false) => min(length, rise * steepness),
                (false, _) => length,
            }
    }
}
