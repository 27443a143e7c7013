//! The three ways that a query moves through a grid: in one box, along a path, or outward.

use crate::math::{Bounds, Period, Vec2, max, min, tolerance};

/// A path through a periodic world is followed for this many periods, since it may never end.
pub(crate) const MOST_LAPS: usize = 4096;
/// Farther than any lap goes, and yet finite.
const HORIZON: f64 = 2.0 * MOST_LAPS as f64 * crate::math::MAX_COORDINATE;

/// A query, as a series of boxes that are farther and farther off.
pub(crate) trait QueryVolume {
    /// Whether bodies lie at different distances. If not, a search neither ranks them nor stops.
    const RANKS: bool = true;

    /// No body within `bounds` is found nearer than this. Infinity means not at all, and
    /// it is never below +0.
    fn lower_bound(&self, bounds: Bounds) -> f64;

    /// The box that holds all that is found from one distance to another.
    fn stage(&self, from: f64, to: f64) -> Bounds;

    /// Where to end a stage that starts at `from`, among cells of this size.
    fn stage_end(&self, from: f64, cell_size: f64) -> f64;

    /// No body within `bounds` is found farther than this.
    fn upper_bound(&self, bounds: Bounds) -> f64;

    /// The same query, moved by a multiple of the period.
    fn shifted(&self, by: Vec2) -> Self;

    /// In a periodic world a query goes by laps, none of which takes it more than a period further.
    /// Gives the box of one, and a box that also holds the later ones.
    fn lap(&self, period: &Period, lap: usize, limit: f64) -> Option<[Bounds; 2]>;

    /// Only a path takes more than two laps.
    fn as_path(&self) -> Option<&Along> {
        None
    }
}

/// Everything that meets a box, all at distance 0.
pub(crate) struct Within(pub Bounds);

impl QueryVolume for Within {
    const RANKS: bool = false;

    #[inline]
    fn lower_bound(&self, bounds: Bounds) -> f64 {
        if self.0.intersects(bounds) {
            0.0
        } else {
            f64::INFINITY
        }
    }

    #[inline]
    fn stage(&self, _: f64, _: f64) -> Bounds {
        self.0
    }

    #[inline]
    fn stage_end(&self, _: f64, _: f64) -> f64 {
        0.0
    }

    #[inline]
    fn upper_bound(&self, _: Bounds) -> f64 {
        0.0
    }

    fn shifted(&self, by: Vec2) -> Self {
        Self(self.0.shifted(by))
    }

    fn lap(&self, period: &Period, lap: usize, _: f64) -> Option<[Bounds; 2]> {
        (lap == 0).then(|| [period.narrowed(self.0); 2])
    }
}

/// What a box meets as it travels in a straight line. A ray is a box of no size.
pub(crate) struct Along {
    start: Bounds,
    direction: Vec2,
    inverse: Vec2,
}

impl Along {
    /// The direction must be of unit length.
    #[inline]
    pub(crate) fn new(start: Bounds, direction: Vec2) -> Self {
        // An infinite inverse times a gap of zero would be NaN.
        let invert = |value: f64| (1.0 / value).clamp(-f64::MAX, f64::MAX);
        Self {
            start: start.grown(tolerance::band(start.max_abs())),
            direction,
            inverse: Vec2::new(invert(direction.x), invert(direction.y)),
        }
    }

    pub(super) fn direction(&self) -> Vec2 {
        self.direction
    }

    /// The distance in which it crosses one period.
    pub(super) fn lap_length(&self, period: &Period) -> f64 {
        min(1.0 / period.count_in(self.direction), HORIZON)
    }

    /// The distances at which the box starts and stops overlapping `bounds`.
    #[inline]
    fn overlap(&self, bounds: Bounds) -> [f64; 2] {
        let time = |gap: Vec2| Vec2::new(gap.x * self.inverse.x, gap.y * self.inverse.y);
        let (one, other) = (
            time(bounds.min - self.start.max),
            time(bounds.max - self.start.min),
        );
        let (enter, leave) = (one.min(other), one.max(other));
        [max(max(enter.x, enter.y), 0.0), min(leave.x, leave.y)]
    }
}

impl QueryVolume for Along {
    #[inline]
    fn lower_bound(&self, bounds: Bounds) -> f64 {
        let [enter, leave] = self.overlap(bounds);
        if enter <= leave { enter } else { f64::INFINITY }
    }

    #[inline]
    fn stage(&self, from: f64, to: f64) -> Bounds {
        let path = Bounds::new(self.direction * from, self.direction * to);
        Bounds {
            min: self.start.min + path.min,
            max: self.start.max + path.max,
        }
    }

    #[inline]
    fn stage_end(&self, from: f64, cell_size: f64) -> f64 {
        // Shorter stages would read the same cells again and again.
        from + 1.5 * cell_size + self.start.size().max_abs()
    }

    #[inline]
    fn upper_bound(&self, bounds: Bounds) -> f64 {
        self.overlap(bounds)[1]
    }

    fn shifted(&self, by: Vec2) -> Self {
        let start = self.start.shifted(by);
        Self { start, ..*self }
    }

    fn lap(&self, period: &Period, lap: usize, limit: f64) -> Option<[Bounds; 2]> {
        let length = self.lap_length(period);
        let (from, end) = (lap as f64 * length, min(limit, HORIZON));
        (lap < MOST_LAPS && from <= end)
            .then(|| [min(from + length, end), end].map(|to| self.stage(from, to)))
    }

    fn as_path(&self) -> Option<&Along> {
        Some(self)
    }
}

/// What is near a box.
pub(crate) struct Around(Bounds);

impl Around {
    #[inline]
    pub(crate) fn new(bounds: Bounds) -> Self {
        Self(bounds.grown(tolerance::band(bounds.max_abs())))
    }
}

impl QueryVolume for Around {
    #[inline]
    fn lower_bound(&self, bounds: Bounds) -> f64 {
        let gap = (bounds.min - self.0.max)
            .max(self.0.min - bounds.max)
            .max(Vec2::ZERO);
        gap.length_squared().sqrt()
    }

    #[inline]
    fn stage(&self, _: f64, to: f64) -> Bounds {
        self.0.grown(to)
    }

    #[inline]
    fn stage_end(&self, from: f64, cell_size: f64) -> f64 {
        2.0 * from + 0.5 * cell_size
    }

    #[inline]
    fn upper_bound(&self, bounds: Bounds) -> f64 {
        2.0 * self.0.union(bounds).size().max_abs()
    }

    fn shifted(&self, by: Vec2) -> Self {
        Self(self.0.shifted(by))
    }

    /// Searches the point's own period first, so that its result bounds the rest.
    fn lap(&self, period: &Period, lap: usize, limit: f64) -> Option<[Bounds; 2]> {
        let all = period.about(self.0).intersection(self.0.grown(limit));
        [[self.0, all], [all, all]].get(lap).copied()
    }
}
