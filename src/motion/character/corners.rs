//! Corner correction.
//!
//! ```text
//!        +-------        +-------
//!        +-------   +---+|
//!     +---+         |   |+-------     A jump that would clip a corner is moved aside,
//!     | ^ |         | ^ |             and goes on.
//! ```

use super::walker::{Among, Walker};
use crate::math::{Vec2, max};
use crate::motion::planes::Bound;
use crate::motion::queries::Touch;

/// The pieces that one correction may pass.
const MOST_PIECES: usize = 8;

impl Walker<'_, '_> {
    /// The move aside that frees the rise or the run of a flight, and that part of it. A round shape
    /// meets a corner at a slant, which may be in the way of either.
    #[inline]
    pub(super) fn correction(&mut self, normal: Vec2, left: Vec2) -> Option<(Vec2, Vec2)> {
        let settings = self.settings;
        (settings.corner_correction > 0.0 && !settings.is_walkable(normal)).then_some(())?;
        let [run, rise] = settings.split(left);
        let mut parts = [settings.right() * run, settings.up * max(rise, 0.0)];
        if parts[1].dot(normal) < parts[0].dot(normal) {
            parts.reverse();
        }
        let mut blocked = parts.into_iter().filter(|it| it.dot(normal) < 0.0);
        blocked.find_map(|ahead| Some((self.sidestep(ahead, &|_| true)?, ahead)))
    }

    /// The shortest move square to `ahead` that frees the way, if that is within the correction.
    #[inline]
    pub(super) fn sidestep(&mut self, ahead: Vec2, counts: Among<'_>) -> Option<Vec2> {
        let most = Some(self.settings.corner_correction).filter(|&it| it > 0.0)?;
        let way = ahead.normalized()?;
        // The way must stay free for a while, or any small bump of a ceiling would be a corner.
        let probe = way * (most + 2.0 * self.obstacles.skin.width);
        let limit = most + self.clearance + self.obstacles.skin.tolerance();
        let (_, hit) = (self.obstacles).cast([self.at, probe], self.clearance, counts)?;
        let sides = [way.perp(), -way.perp()].map(|side| (side, self.overhang(&hit, side)));
        let [one, other] = sides.map(|(side, mut by)| {
            self.trying(|this| {
                let (start, mut made) = (this.at, 0.0);
                for _ in 0..MOST_PIECES {
                    made += by;
                    if by <= 0.0
                        || made > limit
                        || this.advance_among(side * by, counts).1.is_some()
                    {
                        break;
                    }
                    match this
                        .obstacles
                        .cast([this.at, probe], this.clearance, counts)
                    {
                        Some((_, next)) => by = this.overhang(&next, side),
                        None => return Some(this.at - start),
                    }
                }
                None
            })
        });
        (one.into_iter().chain(other)).min_by(|a, b| a.length().total_cmp(&b.length()))
    }

    /// For a surface here that pushes it down, the plane beside its corner, if that is near enough.
    pub(super) fn aside(&mut self, normal: Vec2, counts: Among<'_>) -> Option<Bound> {
        let settings = self.settings;
        (settings.corner_correction > 0.0 && settings.is_ceiling(normal)).then_some(())?;
        let aside = self.sidestep(settings.up, counts)?;
        let normal = aside.normalized()?;
        let least = normal.dot(self.at + aside);
        Some(Bound { normal, least })
    }

    /// How far it must go to one side to clear the piece of a touch.
    fn overhang(&self, touch: &Touch, side: Vec2) -> f64 {
        let obstacle = self.obstacles.obstacle(&self.obstacles.list[touch.index]);
        obstacle.difference.reach(side) + self.clearance - self.at.dot(side)
    }
}
