//! Move and slide, in rounds: plan a step among the planes nearby, and go as far as a cast allows.
//!
//! The cast is of the bare shape, so it passes a skin above every seam. Where it ends up inside
//! the skin of something new, the body backs up along its path to where it entered.

use smallvec::SmallVec;

use super::planes::{MOST_PLANES, Plane, Planes, Skin};
use super::surroundings::Surroundings;
use super::{SAME_WAY, Slide, Surface};
use crate::Found;
use crate::error::Result;
use crate::math::{Vec2, max, min, tolerance};
use crate::query::Hit;

/// Each new surface takes a round.
const ROUNDS: usize = 64;
/// The rounds for leaving an overlap at the start, and for restoring the skin at the end.
const SETTLING_ROUNDS: usize = 4;
/// In a passage that it fits exactly, a body brushes every box on its way.
const MOST_GRAZES: usize = 64;

/// How far a body may back out of a wedge to restore its skin, beyond a few skins.
#[derive(Clone, Copy)]
enum Retreat {
    /// It may undo its move from this offset.
    To(Vec2),
    By(f64),
}

struct Slider<'a> {
    around: &'a Surroundings<'a>,
    skin: Skin,
    /// The least skin that rounding cannot hide.
    thinnest: Skin,
    offset: Vec2,
    /// The surfaces within two skins.
    near: Planes,
    /// What cut the last strides short. From where the body backed up to, they may be out of sight.
    blockers: Planes,
    met: Vec<Surface>,
}

/// Slides from the offset `from`. The translation returned includes that offset.
pub(super) fn slide(
    around: &Surroundings<'_>,
    from: Vec2,
    wanted: Vec2,
    skin: f64,
) -> Result<Slide> {
    let travel = from.max_abs() + wanted.max_abs();
    let mut slider = Slider {
        around,
        skin: around.skin(skin, travel),
        thinnest: around.skin(0.0, travel),
        offset: from,
        near: Planes::new(),
        blockers: Planes::new(),
        met: Vec::new(),
    };
    slider.go_to(from)?;
    slider.leave_overlaps()?;
    let (start, had_skin) = (slider.offset, slider.has_skin());
    if !slider.travel(wanted, Retreat::To(start), ROUNDS)? {
        slider.travel(Vec2::ZERO, Retreat::To(start), SETTLING_ROUNDS)?;
    }
    // EdgeKind out of a wedge can overshoot, and a steady push would then rock in and out.
    if had_skin && (start - slider.offset).dot(wanted) > slider.skin.slack * wanted.length() {
        slider.go_to(start)?;
    }
    Ok(slider.finish(from))
}

impl Slider<'_> {
    fn leave_overlaps(&mut self) -> Result<()> {
        if self.is_touching() {
            self.step_out_and_back(self.offset, 0.0)?;
        }
        if self.is_touching() {
            // The contacts at a seam can form a wedge that is too sharp to win a whole skin from.
            let skin = std::mem::replace(&mut self.skin, self.thinnest);
            self.go_to(self.offset)?;
            self.step_out_and_back(self.offset, self.around.size())?;
            self.skin = skin;
            self.blockers.clear();
            self.go_to(self.offset)?;
        }
        self.leave_seam()
    }

    /// A body of no width that stands right on a seam may see only the seam's two sides. From a
    /// hair aside, it sees the floor.
    fn leave_seam(&mut self) -> Result<()> {
        let Some(side) = self.near.first().filter(|_| self.is_touching()) else {
            return Ok(());
        };
        let (from, normal) = (self.offset, side.normal());
        if self.around.width_across(normal.perp())? <= self.hair() {
            self.go_to(from + normal * max(self.hair(), 4.0 * self.skin.slack))?;
            self.step_out_and_back(from, 0.0)?;
            if self.is_touching() {
                self.blockers.clear();
                self.go_to(from)?;
            }
        }
        Ok(())
    }

    /// A body that is no wider than this could slip into a seam.
    fn hair(&self) -> f64 {
        self.thinnest.width / 2.0
    }

    fn has_skin(&self) -> bool {
        (self.near.iter()).all(|plane| plane.gap >= self.skin.width - self.skin.slack)
    }

    fn is_touching(&self) -> bool {
        self.near.iter().any(|plane| plane.gap <= self.skin.slack)
    }

    /// Contacts at a seam may lead aside. From outside, the true surface shows the way back.
    fn step_out_and_back(&mut self, from: Vec2, retreat: f64) -> Result<()> {
        self.travel(Vec2::ZERO, Retreat::By(retreat), SETTLING_ROUNDS)?;
        self.met.clear();
        self.travel(from - self.offset, Retreat::By(0.0), SETTLING_ROUNDS)?;
        Ok(())
    }

    /// Returns whether the body came to rest within the rounds.
    fn travel(&mut self, mut left: Vec2, retreat: Retreat, rounds: usize) -> Result<bool> {
        let (mut wedged, mut second_looks) = (false, 0..SETTLING_ROUNDS);
        for _ in 0..rounds {
            // Between curved surfaces, the planes' corner is a little short of the real one.
            let planes = self.planes(wedged);
            let step = self.skin.solve(&planes, left, |way| match retreat {
                Retreat::To(start) => max((start - self.offset).dot(way), 0.0),
                Retreat::By(length) => length,
            });
            for index in step.leans_on.into_iter().flatten() {
                self.meet(planes[index].surface);
            }
            let is_free = step.leans_on[0].is_none();
            if step.by.max_abs() <= if is_free { 0.0 } else { self.skin.slack } {
                // A blocker is the tangent at another place, so look again with the real surfaces.
                wedged = step.leans_on[1].is_some() && !self.blockers.is_empty();
                if !wedged || second_looks.next().is_none() {
                    return Ok(true);
                }
                self.blockers.clear();
                continue;
            }
            let share = self.stride(step.by, &planes)?;
            wedged = step.leans_on[1].is_some() && share == 1.0;
            if !wedged {
                left *= 1.0 - share;
            }
        }
        Ok(false)
    }

    fn planes(&self, beyond_skin: bool) -> Planes {
        let near = (self.near.iter()).filter(|plane| beyond_skin || self.is_in_skin(plane));
        near.chain(&self.blockers).copied().collect()
    }

    fn is_in_skin(&self, plane: &Plane) -> bool {
        plane.gap <= self.skin.width + self.skin.slack
    }

    /// Takes as much of a step as is free, and returns that share.
    fn stride(&mut self, step: Vec2, planned_for: &[Plane]) -> Result<f64> {
        let from = self.offset;
        let ((mut share, mut blocker), was_touching) = (self.guard(step)?, self.is_touching());
        self.go_to(from + step * share)?;
        // A cast may miss a wall's tip by rounding, and a bare body that lies on it has no side.
        if self.around.is_bare() && self.is_touching() && !was_touching {
            share = max(share - self.skin.width / 2.0 / step.length(), 0.0);
            self.go_to(from + step * share)?;
        }

        let is_new = |plane: &&Plane| {
            let gap_before = plane.after(step * -share).gap + self.skin.slack;
            !(planned_for.iter()).any(|old| old.is_parallel_to(plane) && old.gap <= gap_before)
        };
        let entries = (self.near.iter().chain(&blocker).filter(is_new))
            .filter_map(|plane| Some((self.overshoot(plane, step, share)?, *plane)));
        if let Some((back, plane)) = entries.max_by(|a, b| a.0.total_cmp(&b.0)) {
            share -= back;
            blocker = Some(plane.after(step * -back));
            self.go_to(from + step * share)?;
        }

        let made = step * share;
        let has_left = blocker.is_none() || made.length() > self.skin.width;
        if has_left || self.blockers.len() == MOST_PLANES {
            self.blockers.clear();
        }
        (self.blockers.iter_mut()).for_each(|plane| *plane = plane.after(made));
        self.blockers.extend(blocker);
        Ok(share)
    }

    /// The share of a step that stops just short of a hit, and the surface as seen from there.
    fn guard(&self, step: Vec2) -> Result<(f64, Option<Plane>)> {
        let direct = self.guard_path(step)?;
        let seam = self.seam_ahead(step)?.map(|hit| self.short_of(&hit, step));
        Ok(match seam {
            Some((share, plane)) if share < direct.0 => (share, Some(plane)),
            _ => direct,
        })
    }

    /// A body with no width across its step only brushes the two sides of a seam. It is stopped
    /// where it would have struck something, had it been a hair to either side.
    fn seam_ahead(&self, step: Vec2) -> Result<Option<Found<Hit>>> {
        let (hair, direction) = (self.hair(), step.normalized().unwrap_or(Vec2::X));
        if self.around.width_across(direction)? > hair {
            return Ok(None);
        }
        let strike = |side: f64| {
            let hit = (self.around).cast(self.offset + direction.perp() * side, step);
            let stops = |hit: &Found<Hit>| {
                !hit.started_inside() && hit.normal().dot(direction) < -tolerance::ALONG
            };
            hit.ok().flatten().filter(stops)
        };
        let both = strike(hair).and_then(|left| Some([left, strike(-hair)?]));
        // One body on both sides has no seam, and the path's own cast is exact.
        Ok(both
            .filter(|[left, right]| left.body() != right.body())
            .map(|[left, right]| {
                if left.distance() < right.distance() {
                    right
                } else {
                    left
                }
            }))
    }

    fn short_of(&self, hit: &Found<Hit>, step: Vec2) -> (f64, Plane) {
        let (length, short) = (step.length(), min(self.skin.width / 2.0, hit.distance()));
        let steepness = -hit.normal().dot(step) / length;
        (
            (hit.distance() - short) / length,
            Plane::of_hit(hit, short * steepness),
        )
    }

    fn guard_path(&self, step: Vec2) -> Result<(f64, Option<Plane>)> {
        let (length, mut share, is_bare) = (step.length(), 0.0, self.around.is_bare());
        // A bare body must never come to lie on a wall or a corner, so it looks a little past its goal.
        let beyond = step
            .normalized()
            .filter(|_| is_bare)
            .map_or(Vec2::ZERO, |way| way * (self.skin.width / 2.0));
        for _ in 0..MOST_GRAZES {
            let (from, rest) = (self.offset + step * share, step * (1.0 - share));
            let hit = self.around.cast(from, rest + beyond)?;
            let Some(hit) = hit.filter(|hit| !self.is_way_out_for_a_point(hit, length)) else {
                return Ok((1.0, None));
            };
            if is_bare || -hit.normal().dot(step) / length > tolerance::ALONG {
                let (more, plane) = self.short_of(&hit, step);
                return Ok((min(share + more, 1.0), Some(plane)));
            }
            // What is only brushed past stops being a hit once the body is in touch with it.
            share = min(share + hit.distance() / length, 1.0);
        }
        Ok((share, None))
    }

    /// A buried point hits whichever way it goes, so it is let take a step that only leads out.
    fn is_way_out_for_a_point(&self, hit: &Hit, length: f64) -> bool {
        let leads_out = |plane: &Plane| {
            plane.gap < 0.0 && length + plane.gap <= self.skin.width + self.skin.slack
        };
        hit.started_inside() && self.around.size() == 0.0 && self.near.iter().any(leads_out)
    }

    /// How much of the `share` taken of a step came after entering a plane's skin, if it did enter.
    fn overshoot(&self, plane: &Plane, step: Vec2, share: f64) -> Option<f64> {
        let (depth, approach) = (self.skin.width - plane.gap, -plane.normal().dot(step));
        let slack = self.skin.slack;
        let entered = depth > slack && approach * share >= max(depth - slack, slack);
        entered.then(|| min(depth / approach, share))
    }

    fn go_to(&mut self, offset: Vec2) -> Result<()> {
        self.near = self.around.planes(offset, self.skin, true)?;
        self.offset = offset;
        Ok(())
    }

    fn meet(&mut self, surface: Surface) {
        let is_same = |known: &&mut Surface| {
            known.body == surface.body && known.normal.dot(surface.normal) > SAME_WAY
        };
        match self.met.iter_mut().find(is_same) {
            Some(known) => *known = surface,
            None => self.met.push(surface),
        }
    }

    fn finish(mut self, from: Vec2) -> Slide {
        let is_still = !self.met.is_empty() && (self.offset - from).max_abs() <= self.skin.slack;
        self.blockers.clear();
        for plane in self.planes(false) {
            self.meet(plane.surface);
        }
        Slide {
            translation: if is_still { from } else { self.offset },
            surfaces: self.met,
            supports: SmallVec::new(),
        }
    }
}
