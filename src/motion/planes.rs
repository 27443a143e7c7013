//! Surfaces as planes, and the step among them that is nearest to a wanted one.

use smallvec::SmallVec;

use crate::math::{Bounds, Vec2, max, min, tolerance};

/// The solver takes cubic time, and a body in the plane leans on no more than two.
pub(super) const MOST_PLANES: usize = 16;
/// Planes whose normals have a dot product below this are the two sides of a passage.
const FACING: f64 = -0.9;
/// To win back a skin, a body may go this many times as far as the skin is short.
pub(super) const LEVERAGE: f64 = 8.0;
/// In slacks. A move may sink by one, and must still pass over the next flush piece.
const GRAZE: f64 = 4.0;

/// A surface, taken to be flat and endless.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub normal: Vec2,
    pub gap: f64,
}

/// The gap to keep from every plane.
#[derive(Clone, Copy, Default)]
pub(super) struct Skin {
    pub width: f64,
    /// Lengths that differ by less are the same.
    pub slack: f64,
    /// The part of the slack that owes nothing to the move.
    pub tie: f64,
}

/// A step must go at least `least` along `normal`.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    pub normal: Vec2,
    pub least: f64,
}

impl Skin {
    /// A skin of at least `width` that rounding cannot hide, for a shape with these bounds at
    /// `position`, and offsets up to `travel`.
    #[inline]
    pub(super) fn new(width: f64, position: Vec2, bounds: Bounds, travel: f64) -> Self {
        let reach = position.max_abs() + bounds.max_abs();
        let band = tolerance::band(reach + travel);
        // A point has only its move to take a scale from.
        let size = match bounds.size().max_abs() {
            0.0 => travel,
            size => size,
        };
        Self {
            width: max(width, max(tolerance::LEAST_SKIN * size, 4.0 * band)),
            slack: tolerance::SETTLED * max(size, width) + band / 4.0,
            tie: tolerance::SETTLED * bounds.size().max_abs() + tolerance::band(reach) / 4.0,
        }
    }

    /// Gaps that differ by less than this are the same, after any number of moves.
    #[inline]
    pub(super) fn tolerance(self) -> f64 {
        GRAZE * self.slack
    }

    /// The step that backs away from what is nearer than the skin, and the least gap that it leaves.
    /// `nearest` gives the nearest surface after a step.
    ///
    /// It takes the nearest surface first, and another only if that is still too near afterwards.
    /// So the corner of a flush piece never pushes it aside.
    pub(super) fn back_away(self, nearest: &mut dyn FnMut(Vec2) -> Option<Plane>) -> (Vec2, f64) {
        let (mut planes, mut step) = (SmallVec::<[Plane; 4]>::new(), Vec2::ZERO);
        let mut least = self.width;
        while planes.len() < MOST_PLANES
            && let Some(Plane { normal, gap }) = nearest(step)
            && gap < least - self.slack
        {
            let gap = gap - normal.dot(step);
            planes.push(Plane { normal, gap });
            step = self.solve(&planes);
            let gaps = planes.iter().map(|it| it.gap + it.normal.dot(step));
            least = gaps.fold(self.width, min);
        }
        (step, least)
    }

    /// The shortest step that restores the skin. Failing that it keeps to the middle of a passage,
    /// and failing that it stays. Backing out of a sharp wedge is a long way for a little room.
    fn solve(self, planes: &[Plane]) -> Vec2 {
        let shared = |plane: &Plane| {
            let facing = |other: &&Plane| plane.normal.dot(other.normal) < FACING;
            let halves = (planes.iter().filter(facing)).map(|other| (plane.gap + other.gap) / 2.0);
            halves.fold(self.width, min)
        };
        let keeping = |goal: &dyn Fn(&Plane) -> f64| {
            let bound = |plane: &Plane| Bound {
                normal: plane.normal,
                least: self.snapped(goal(plane) - plane.gap),
            };
            let bounds: SmallVec<[Bound; 4]> = planes.iter().map(bound).collect();
            let shortfall = bounds.iter().map(|bound| bound.least).fold(0.0, max);
            nearest_step(&bounds, Vec2::ZERO)
                .filter(|step| step.length() <= LEVERAGE * shortfall + self.slack)
        };
        (keeping(&|_| self.width).or_else(|| keeping(&shared))).unwrap_or(Vec2::ZERO)
    }

    /// Ignoring rounding makes rest a fixed point.
    fn snapped(self, length: f64) -> f64 {
        if length.abs() <= self.slack {
            0.0
        } else {
            length
        }
    }
}

/// The nearest point of a convex region is the point itself, on a side, or at a corner.
pub(super) fn nearest_step(bounds: &[Bound], wanted: Vec2) -> Option<Vec2> {
    let is_allowed = |step: &Vec2| {
        let error = tolerance::ALONG * step.max_abs() + tolerance::band(wanted.max_abs());
        (bounds.iter()).all(|bound| bound.normal.dot(*step) >= bound.least - error)
    };
    let along = |&Bound { normal, least }: &Bound| {
        (normal.dot(wanted) < least).then(|| normal.perp() * normal.cross(wanted) + normal * least)
    };
    let corner = |[one, other]: [Bound; 2]| {
        let sine = one.normal.cross(other.normal);
        (sine.abs() > tolerance::ALONG)
            .then(|| (one.normal.perp() * other.least - other.normal.perp() * one.least) / sine)
    };
    let pairs = (0..bounds.len()).flat_map(|j| (0..j).map(move |i| [bounds[i], bounds[j]]));
    // The foot on a side that `wanted` is behind is the nearest point if it is allowed at all.
    let mut simple = [wanted].into_iter().chain(bounds.iter().filter_map(along));
    simple.find(is_allowed).or_else(|| {
        let loss = |step: &Vec2| step.dot(*step - wanted * 2.0);
        (pairs.filter_map(corner).filter(is_allowed)).min_by(|a, b| loss(a).total_cmp(&loss(b)))
    })
}
