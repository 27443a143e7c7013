//! Being shoved among other bodies, some of which are characters that give way in turn.
//!
//! ```text
//!   piston ->| A | B | C |    | wall
//! ```
//!
//! A moves only its own body. A trial shove of B, and so of C, tells how far they can go, and A then
//! sees them there.

use smallvec::SmallVec;

use super::walker::{Among, Ids, Walker};
use crate::math::{Vec2, max};
use crate::motion::obstacles::Obstacles;
use crate::motion::planes::{Bound, LEVERAGE, nearest_step};
use crate::motion::queries::Touch;
use crate::shape::Posed;
use crate::{BodyId, BodyRef, QueryFilter};

/// Each new surface takes one.
pub(super) const SLIDES: usize = 16;
/// The most characters that are tried in one line, since each trial is within the last, on the stack.
/// The next is taken to have room. If it has none, it pushes back in its own move.
pub(super) const LONGEST_LINE: usize = 64;

/// What a shove may meet.
#[derive(Clone, Copy)]
pub(super) struct Way<'s> {
    pub blocks: Among<'s>,
    /// Those of them that give way if they can.
    pub yields: Among<'s>,
    /// Those that may have come along, and so are in the way only where a shove ends.
    pub escorts: Among<'s>,
}

impl<'s> Way<'s> {
    /// Where every body blocks.
    pub(super) fn among(yields: Among<'s>) -> Self {
        Self {
            blocks: &|_| true,
            yields,
            escorts: &|_| false,
        }
    }
}

impl Walker<'_, '_> {
    /// Goes to the place nearest `target` that is within the bounds, sliding along what blocks it.
    /// Returns whether there is one.
    pub(super) fn shove(&mut self, target: Vec2, bounds: &[Bound], way: Way<'_>) -> bool {
        let (from, mut is_corrected) = (self.at, false);
        let (mut target, mut walls) = (target, SmallVec::<[Bound; 4]>::new());
        self.clearance = self.obstacles.clearance(self.at, way.blocks);
        for _ in 0..SLIDES {
            let from_here = |bound: &Bound| Bound {
                least: bound.least - bound.normal.dot(self.at),
                ..*bound
            };
            let bounds: SmallVec<[Bound; 8]> =
                (bounds.iter().map(from_here).chain(walls.iter().copied())).collect();
            // A sharp wedge crushes, and does not shoot the character out.
            let shortfall = bounds.iter().map(|it| it.least).fold(0.0, max);
            let longest = LEVERAGE * (shortfall + (target - self.at).length()) + self.clearance;
            let step = nearest_step(&bounds, target - self.at);
            let Some(step) = step.filter(|step| step.length() <= longest) else {
                return false;
            };
            let whole = self.at + step - from;
            let (share, Some(hit)) = self.advance_displacing(step, way.blocks, way, whole) else {
                return true;
            };
            self.note(hit.surface);
            if step.length() * share > self.obstacles.skin.width {
                walls.clear();
            }
            let (settings, mut normal) = (self.settings, hit.surface.normal());
            let is_trial = !self.pushed_by.is_empty();
            if settings.is_ceiling(normal)
                && !(is_corrected || is_trial)
                && let Some(aside) = self.sidestep(settings.blocked(step, normal), way.blocks)
            {
                (self.at, target, is_corrected) = (self.at + aside, target + aside, true);
                normal = aside / aside.length();
            } else if is_trial && normal.dot(settings.up) > 0.0 && !settings.is_walkable(normal) {
                // Nothing is pushed up a slope that is too steep to stand on.
                let across = settings.right() * normal.dot(settings.right()).signum();
                walls.push(Bound {
                    normal: across,
                    least: 0.0,
                });
            }
            walls.push(Bound { normal, least: 0.0 });
        }
        false
    }

    /// As [`Walker::advance_among`], but what `yields` is displaced, by `wish` if it can be.
    pub(super) fn advance_displacing(
        &mut self,
        by: Vec2,
        counts: Among<'_>,
        way: Way<'_>,
        wish: Vec2,
    ) -> (f64, Option<Touch>) {
        let (mut left, mut tried, mut passed) = (1.0, Ids::new(), Ids::new());
        loop {
            let counts = &|id| counts(id) && !passed.contains(&id);
            let (share, Some(hit)) = self.advance_among(by * left, counts) else {
                return (1.0, None);
            };
            left *= 1.0 - share;
            let (id, obstacle) = (hit.surface.body(), self.obstacles.seen(&hit));
            if (way.escorts)(id) && self.is_clear_of(id, self.at + by * left) {
                passed.push(id);
            } else if !self.displace_once(obstacle, &hit, [by * left, wish], way, &mut tried) {
                return (1.0 - left, Some(hit));
            }
        }
    }

    /// Whether it would keep its clearance from a body, at an offset.
    fn is_clear_of(&mut self, body: BodyId, at: Vec2) -> bool {
        let nearest = self.obstacles.intruder(at, &|id| id == body);
        nearest.is_none_or(|it| it.gap >= self.clearance - self.obstacles.skin.tolerance())
    }

    /// A character that has come farther than there was room for must go back, if it can.
    pub(super) fn displace_intruders(&mut self, yields: Among<'_>) {
        let mut tried = Ids::new();
        while let Some(hit) =
            (self.obstacles).intruder(self.at, &|it| yields(it) && !tried.contains(&it))
            && self.displace_once(
                self.obstacles.seen(&hit),
                &hit,
                [Vec2::ZERO; 2],
                Way::among(yields),
                &mut tried,
            )
        {}
    }

    /// If the body that was hit `yields` and has not been `tried`, this finds how far it can go to
    /// let the character make the `rest` of a move, and sees it there from now on. Returns whether it
    /// did, in which case the hit is out of date.
    #[inline]
    pub(super) fn displace_once(
        &mut self,
        obstacle: Posed<'_>,
        hit: &Touch,
        [rest, wish]: [Vec2; 2],
        way: Way<'_>,
        tried: &mut Ids,
    ) -> bool {
        let (id, normal) = (hit.surface.body(), -hit.surface.normal());
        if !(way.yields)(id) || tried.contains(&id) {
            return false;
        }
        let skin = self.obstacles.skin;
        let overlap = match hit.gap < -skin.tolerance() {
            true => skin.width - hit.gap,
            false => 0.0,
        };
        let least = rest.dot(normal) + overlap;
        if least <= 0.0 {
            return false;
        }
        tried.push(id);
        self.note(hit.surface);
        self.displace((id, obstacle), &[Bound { normal, least }], wish, way)
    }

    /// A body with its displacement.
    pub(super) fn seen_shape<'b>(&self, body: BodyRef<'b>) -> Posed<'b> {
        let by = self.obstacles.displacement(body.id()).unwrap_or_default();
        let (shape, pose) = (body.shape(), body.pose().translated(by));
        Posed { shape, pose }
    }

    /// Tries shoving another body, and sees it where that ends. Returns whether it moved.
    #[inline(never)]
    pub(super) fn displace(
        &mut self,
        (id, obstacle): (BodyId, Posed<'_>),
        bounds: &[Bound],
        wish: Vec2,
        way: Way<'_>,
    ) -> bool {
        let Way { blocks, yields, .. } = way;
        let (world, own) = (self.obstacles.world, self.obstacles.filter.own_body());
        let line = Ids::from_iter(self.pushed_by.iter().copied().chain(own));
        let filter = QueryFilter::new().as_body(id).skipping(&line);
        let skin = [self.obstacles.skin.width, wish.max_abs()];
        let displaced = Obstacles::with((world, filter), obstacle, skin, |obstacles| {
            obstacles.set_displaced(self.obstacles.displaced.clone());
            let mut other = Walker::new(obstacles, self.settings, Vec2::ZERO, false, &[]);
            other.pushed_by = &line;
            // What has moved into it is in its way only if it is so at the end. Ground that has risen
            // into it may be made of many bodies, and the same goes for those.
            let [at_end, at_start] = [wish, Vec2::ZERO].map(|at| {
                other.at = at;
                other.overlapped(&|body| !yields(body) || blocks(body) || (way.escorts)(body))
            });
            let ride = world.body(id).and_then(BodyRef::ride);
            let ride = ride.filter(|it| !yields(it.ground));
            let is_sunk = ride.is_some_and(|it| world.pose(it.ground) != Some(it.ground_pose))
                && at_start.iter().any(|&it| !yields(it));
            // A short move can jump over nothing.
            let is_short = wish.max_abs() <= other.size / 2.0;
            let is_mate = |body| {
                !yields(body) && (is_short || world.body(body).is_some_and(BodyRef::is_welded))
            };
            let is_passed = |body| at_start.contains(&body) || (is_sunk && is_mate(body));
            let blocks = &|body| at_end.contains(&body) || (blocks(body) && !is_passed(body));
            match line.len() > LONGEST_LINE {
                true => other.at = nearest_step(bounds, wish).unwrap_or_default(),
                false => _ = other.shove(wish, bounds, Way { blocks, ..way }),
            }
            let by = other.at + other.obstacles.displacement(id).unwrap_or_default();
            let mut displaced = std::mem::take(&mut other.obstacles.displaced);
            displaced.retain(|it| it.0 != id);
            displaced.push((id, by));
            Ok((other.at != Vec2::ZERO).then_some(displaced))
        });
        let Ok(Some(displaced)) = displaced else {
            return false;
        };
        self.obstacles.set_displaced(displaced);
        true
    }
}
