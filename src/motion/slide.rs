//! Move and slide, in rounds: go as far as a cast allows, and turn what is left along the surface.

use smallvec::SmallVec;

use super::obstacles::Obstacles;
use super::push::PushSearch;
use super::{SAME_WAY, Slide, Surface};
use crate::error::Result;
use crate::math::{Bounds, Vec2, min};
use crate::sweep::Course;

/// A new surface takes a round, and going round a corner takes a few.
const ROUNDS: usize = 256;
/// As a share of the skin. A move that keeps this much of it only brushes a corner.
const BRUSH: f64 = 1.0 / 16.0;

impl Obstacles<'_> {
    /// The whole of a mover's move, for a skin of at least `width`.
    pub(super) fn move_and_slide(&mut self, wanted: Vec2, width: f64) -> Result<Slide> {
        let mut met = Vec::new();
        let at = self.slide_from_rest(wanted, width, &mut met);
        let touches = self.touches(at, self.skin.width, wanted);
        Slide::new(self, at, met, &touches)
    }

    /// As [`Obstacles::slide`], from the start. It first leads the shape out of an overlap.
    pub(super) fn slide_from_rest(
        &mut self,
        wanted: Vec2,
        width: f64,
        met: &mut Vec<Surface>,
    ) -> Vec2 {
        let (skin, length) = (self.skin, wanted.length());
        // One surface turns a move to some place on the circle that it is a diameter of.
        self.cover(match length <= self.size() {
            true => Bounds::around(wanted / 2.0, Vec2::splat(length / 2.0 + skin.width)),
            false => Bounds::new(
                Vec2::ZERO,
                wanted * min(self.first_leg(length) / length, 1.0),
            ),
        });
        let (mut start, intruder) = (
            (Vec2::ZERO, skin.width),
            self.intruder(Vec2::ZERO, &|_| true),
        );
        let sunk = intruder.filter(|it| it.gap <= skin.tolerance() && it.front.is_none());
        let is_sunk = sunk.is_some() || self.starts_buried();
        if is_sunk {
            let only_touches = sunk.is_some_and(|it| {
                it.gap + self.padding(self.list[it.index].lip) >= -skin.tolerance()
            });
            let beside = only_touches.then(|| self.step_off(wanted, width)).flatten();
            start.0 = (beside.or_else(|| PushSearch::new(self).lead_out())).unwrap_or_default();
            self.set_skin(width, wanted.max_abs());
        }
        if is_sunk || intruder.is_some() {
            start = self.restore_skin(start.0).unwrap_or((start.0, 0.0));
        }

        let mut at = self.slide(start, wanted, met);
        at = self.restore_skin(at).map_or(at, |it| it.0);
        if !met.is_empty() && at.max_abs() <= skin.slack {
            at = Vec2::ZERO;
        }
        at
    }

    /// From an exact touch, the nearest place with a skin on the side that `wanted` is toward.
    #[cold]
    fn step_off(&mut self, wanted: Vec2, width: f64) -> Option<Vec2> {
        let place = PushSearch::new(self).step_off(wanted);
        self.set_skin(width, wanted.max_abs());
        let start = self.restore_skin(place?)?;
        Some(self.slide(start, -start.0, &mut Vec::new()))
    }

    /// Slides from an offset that has this clearance, and returns the offset reached. It adds the
    /// surfaces that turn or stop the shape to `met`.
    pub(super) fn slide(
        &mut self,
        (from, clearance): (Vec2, f64),
        wanted: Vec2,
        met: &mut Vec<Surface>,
    ) -> Vec2 {
        let (mut at, mut left, mut along) = (from, wanted, None::<Vec2>);
        // The normals that have turned it since it last made headway.
        let mut tried = SmallVec::<[Vec2; 4]>::new();
        for round in 0..ROUNDS {
            let step = along.map_or(left, |normal| normal.perp() * normal.cross(left));
            let length = step.length();
            if along.is_some() && length <= self.skin.slack {
                break;
            }
            let mut hit = self.cast([at, step], clearance, &|_| true);
            if let (0, Some((share, touch))) = (round, hit) {
                let path = [at + step * share, step / length];
                if !self.opposes(&touch, path, 0.0) && self.is_free([at, step]) {
                    return at + step;
                }
            }
            let mut share = hit.map_or(1.0, |it| it.0);
            if let Some(normal) = along.filter(|_| share > 0.0) {
                // Past the end of the surface, it goes the wanted way again.
                let course = Course::along(at, step / length);
                let run = self.run(&course, normal, [length * share, clearance]);
                if run < length * share {
                    (share, hit) = (run / length, None);
                }
            }
            debug_assert!((0.0..=1.0).contains(&share));
            (at, left, along) = (at + step * share, left * (1.0 - share), None);
            if length * share > self.skin.slack {
                tried.clear();
            }
            match hit.map(|it| it.1.surface) {
                Some(surface) if !tried.contains(&surface.normal) => {
                    tried.push(surface.normal);
                    along = Some(surface.normal).filter(|it| it.dot(left) < 0.0);
                    meet(met, surface);
                }
                None if share < 1.0 => {}
                _ => break,
            }
        }
        at
    }

    /// Whether only the skin brushes anything on a move, and is whole again at its end. An exact fit
    /// is more than a brush, however it rounds.
    fn is_free(&mut self, [at, by]: [Vec2; 2]) -> bool {
        let hit = self.cast([at, by], self.skin.width * BRUSH, &|_| true);
        hit.is_none() && self.intruder(at + by, &|_| true).is_none()
    }
}

fn meet(met: &mut Vec<Surface>, surface: Surface) {
    let is_same =
        |it: &&mut Surface| it.body == surface.body && it.normal.dot(surface.normal) > SAME_WAY;
    match met.iter_mut().find(is_same) {
        Some(known) => *known = surface,
        None => met.push(surface),
    }
}
