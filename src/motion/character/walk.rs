//! Moving along the ground.

use super::flight::ROUNDS;
use super::ledges::Landing;
use super::shove::Way;
use super::walker::{Ids, Walker};
use crate::Surface;
use crate::math::{Vec2, max, min};

/// A long move is cut into at most this many strides.
const MOST_STRIDES: f64 = 256.0;

impl Walker<'_, '_> {
    pub(super) fn travel(&mut self, wanted: Vec2) {
        let [run, rise] = self.settings.split(wanted);
        if rise > 0.0 {
            self.fly(wanted);
            self.find_ground(None);
            // A jump lands only on a slope that rises faster than it does.
            self.ground.take_if(|it| it.normal().dot(wanted) > 0.0);
            return;
        }
        // A stride of half its width cannot carry it over a gap, nor far above a crest.
        let right = self.settings.right();
        let width = self.obstacles.reach(right) + self.obstacles.reach(-right);
        // One no longer than the snap distance takes stairs one at a time.
        let tread = if self.settings.snap_distance > 0.0 {
            max(self.settings.snap_distance, width / 8.0)
        } else {
            width
        };
        let stride = max(
            min(width / 2.0 + self.clearance, max(tread, self.clearance)),
            run.abs() / MOST_STRIDES,
        );
        // The share of the move that is still to make.
        let mut left = 1.0;
        while left > 0.0 {
            if self.ground.is_none() {
                let landed = self.fly(wanted * left);
                self.find_ground(None);
                let Some(rest) = landed else { return };
                left = min(left, rest.max_abs() / wanted.max_abs());
            }
            let (Some(ground), true) = (self.ground, run != 0.0) else {
                return;
            };
            self.note(ground);
            let share = min(left, stride / run.abs());
            let is_free = self.stride(ground, run * share);
            if self.ground.is_none() {
                self.fly(self.settings.up * (rise * share));
                self.find_ground(None);
            }
            left = if is_free { left - share } else { 0.0 };
        }
    }

    /// Walks `run` along `right`, and keeps to the ground if it can. Returns whether it got there.
    fn stride(&mut self, mut ground: Surface, run: f64) -> bool {
        let (start, right) = (self.at, self.settings.right());
        let slack = self.obstacles.skin.slack;
        let (mut floor, mut stalls, mut is_free) = (self.feet(), 0, false);
        let mut pushed = Ids::new();
        for _ in 0..ROUNDS {
            let left = run - (self.at - start).dot(right);
            let by = match self.settings.is_walkable(ground.normal()) {
                true => self.settings.along(ground.normal(), left),
                false => right * left,
            };
            let (share, Some(hit)) = self.advance(by) else {
                is_free = true;
                break;
            };
            self.note(hit.surface);
            stalls = if left.abs() * share > slack {
                0
            } else {
                stalls + 1
            };
            if self.settings.is_walkable(hit.surface.normal()) && stalls < 3 {
                ground = hit.surface;
                continue;
            }
            let left = left * (1.0 - share);
            let obstacle = self.obstacles.seen(&hit);
            match self.step_up(ground, hit, left) {
                Landing::On(ledge) => (ground, stalls) = (ledge, 0),
                Landing::Air => {
                    self.ground = None;
                    return true;
                }
                Landing::Barred => {
                    let rest = by * (1.0 - share);
                    if self.displace_once(
                        obstacle,
                        &hit,
                        [rest; 2],
                        Way::among(self.pushes),
                        &mut pushed,
                    ) {
                        continue;
                    }
                    self.meet(hit.surface);
                    break;
                }
            }
            floor = min(floor, self.feet());
            if (run - (self.at - start).dot(right)).abs() <= slack {
                self.ground = Some(ground);
                return true;
            }
        }
        if self.at != start {
            self.ground = match self.snap_down(ground, floor, run) {
                Landing::On(ground) => Some(ground),
                Landing::Air | Landing::Barred => None,
            };
        }
        is_free
    }
}
