//! Corner correction.
//!
//! ```text
//!        +-------        +-------
//!        +-------   +---+|
//!     +---+         |   |+-------     A jump that would clip a corner is moved aside,
//!     | ^ |         | ^ |             and goes on.
//! ```

use super::walker::{Among, Walker};
use crate::math::Vec2;
use crate::motion::planes::Bound;
use crate::motion::queries::Touch;

/// The pieces that one correction may pass.
const MOST_PIECES: usize = 8;

impl Walker<'_, '_> {
    /// The shortest move square to `ahead` that frees the way, if that is within the correction.
    #[inline]
    pub(super) fn sidestep(&mut self, hit: &Touch, ahead: Vec2, counts: Among<'_>) -> Option<Vec2> {
        let most = Some(self.settings.corner_correction).filter(|&it| it > 0.0)?;
        let way = ahead.normalized()?;
        // The way must stay free for a while, or any small bump of a ceiling would be a corner.
        let probe = way * (most + 2.0 * self.obstacles.skin.width);
        let limit = most + self.clearance + self.obstacles.skin.tolerance();
        let sides = [way.perp(), -way.perp()].map(|side| (side, self.overhang(hit, side)));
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
        let up = settings.up * self.obstacles.skin.width;
        let (_, hit) = self.obstacles.cast([self.at, up], self.clearance, counts)?;
        let aside = self.sidestep(&hit, up, counts)?;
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
