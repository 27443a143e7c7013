//! Surfaces as planes, and the step among them that is nearest to a wanted one.

use smallvec::SmallVec;

use super::Surface;
use crate::math::{Bounds, Vec2, max, min, tolerance};
use crate::query::Hit;
use crate::{ContactPoint, Found, Manifold};

/// The solver takes cubic time, and a body in the plane leans on no more than two.
pub(crate) const MOST_PLANES: usize = 16;
/// Planes whose normals have a dot product below this are the two sides of a passage.
const FACING: f64 = -0.9;
/// To win back a skin, a body may go this many times as far as the skin is short.
pub(crate) const LEVERAGE: f64 = 8.0;

pub(super) type Planes = SmallVec<[Plane; 4]>;

/// A surface, taken to be flat and endless.
#[derive(Clone, Copy)]
pub(crate) struct Plane {
    pub surface: Surface,
    /// The other end of the stretch that the body faces.
    pub far_point: Vec2,
    pub gap: f64,
}

/// The gap to keep from every plane.
#[derive(Clone, Copy)]
pub(crate) struct Skin {
    pub width: f64,
    /// Lengths that differ by less are the same.
    pub slack: f64,
}

pub(crate) struct Step {
    pub by: Vec2,
    /// The indices of the planes that shaped it.
    pub leans_on: [Option<usize>; 2],
}

/// A step must go at least `least` along `normal`.
#[derive(Clone, Copy)]
pub(crate) struct Bound {
    pub normal: Vec2,
    pub least: f64,
}

impl Plane {
    pub(super) fn of_contact(contact: &Found<Manifold>) -> Self {
        let (normal, points) = (contact.normal(), contact.points());
        let on_surface = |it: ContactPoint| it.position() + normal * (it.separation() / 2.0);
        Self {
            surface: Surface {
                body: contact.body(),
                normal: Vec2::ZERO - normal,
                point: on_surface(points[0]),
                part: contact.part_b(),
            },
            far_point: on_surface(points[points.len() - 1]),
            gap: contact.separation(),
        }
    }

    pub(super) fn of_hit(hit: &Found<Hit>, gap: f64) -> Self {
        let surface = Surface {
            body: hit.body(),
            normal: hit.normal(),
            point: hit.point(),
            part: hit.part(),
        };
        Self::new(surface, gap)
    }

    pub(crate) fn new(surface: Surface, gap: f64) -> Self {
        let far_point = surface.point;
        Self {
            surface,
            far_point,
            gap,
        }
    }

    pub(super) fn normal(&self) -> Vec2 {
        self.surface.normal
    }

    pub(super) fn is_parallel_to(&self, other: &Self) -> bool {
        let (own, other) = (self.normal(), other.normal());
        own.cross(other).abs() <= tolerance::ALONG && own.dot(other) > 0.0
    }

    /// As the body sees it after moving.
    pub(crate) fn after(self, step: Vec2) -> Self {
        let gap = self.gap + self.normal().dot(step);
        Self { gap, ..self }
    }

    /// Whether another surface is on or behind this one, as the corner of the next flush box is.
    pub(super) fn hides(&self, other: &Self, slack: f64) -> bool {
        let height = |point: Vec2| (point - self.surface.point).dot(self.normal());
        let is_behind = max(height(other.surface.point), height(other.far_point)) <= slack;
        // Across a passage that is too tight, or for a body of no width, both sides count.
        is_behind && self.gap <= other.gap + slack && self.normal().dot(other.normal()) > FACING
    }
}

impl Skin {
    /// A skin of at least `width` that rounding cannot hide, for a shape with these bounds at
    /// `position`, and offsets up to `travel`.
    pub(crate) fn new(width: f64, position: Vec2, bounds: Bounds, travel: f64) -> Self {
        let band = tolerance::band(position.max_abs() + bounds.max_abs() + travel);
        // A point has only its move to take a scale from.
        let size = match bounds.size().max_abs() {
            0.0 => travel,
            size => size,
        };
        Self {
            width: max(width, max(tolerance::LEAST_SKIN * size, 4.0 * band)),
            slack: tolerance::SETTLED * max(size, width) + band / 4.0,
        }
    }

    /// The step nearest to `wanted` that restores the skin. Failing that it keeps to the middle of
    /// a passage, and failing that it gets no closer.
    ///
    /// EdgeKind out of a sharp wedge is a long way for a little room. `retreat` says how much
    /// farther than usual the body may go for it, along a unit vector.
    pub(crate) fn solve(
        self,
        planes: &[Plane],
        wanted: Vec2,
        retreat: impl Fn(Vec2) -> f64,
    ) -> Step {
        let shared = |plane: &Plane| {
            let facing = |other: &&Plane| plane.normal().dot(other.normal()) < FACING;
            let halves = (planes.iter().filter(facing)).map(|other| (plane.gap + other.gap) / 2.0);
            halves.fold(self.width, min)
        };
        let keeping = |goal: &dyn Fn(&Plane) -> f64| {
            let bound = |plane: &Plane| Bound {
                normal: plane.normal(),
                least: self.snapped(goal(plane) - plane.gap),
            };
            let bounds: SmallVec<[Bound; 4]> = planes.iter().map(bound).collect();
            let shortfall = bounds.iter().map(|bound| bound.least).fold(0.0, max);
            if shortfall > 0.0 {
                let back = nearest_step(&bounds, Vec2::ZERO)?.by;
                let allowed = back.normalized().map_or(0.0, &retreat) + LEVERAGE * shortfall;
                if back.length() > allowed + self.slack {
                    return None;
                }
            }
            nearest_step(&bounds, wanted)
        };
        keeping(&|_| self.width)
            .or_else(|| keeping(&shared))
            .or_else(|| keeping(&|plane| min(plane.gap, self.width)))
            .unwrap_or(Step {
                by: Vec2::ZERO,
                leans_on: [None; 2],
            })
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
pub(crate) fn nearest_step(bounds: &[Bound], wanted: Vec2) -> Option<Step> {
    let is_allowed = |step: &Step| {
        let error = tolerance::ALONG * step.by.max_abs() + tolerance::band(wanted.max_abs());
        (bounds.iter()).all(|bound| bound.normal.dot(step.by) >= bound.least - error)
    };
    let free = Step {
        by: wanted,
        leans_on: [None; 2],
    };
    let along = |index: usize| {
        let Bound { normal, least } = bounds[index];
        (normal.dot(wanted) < least).then(|| Step {
            by: normal.perp() * normal.cross(wanted) + normal * least,
            leans_on: [Some(index), None],
        })
    };
    let corner = |[first, second]: [usize; 2]| {
        let (one, other) = (bounds[first], bounds[second]);
        let sine = one.normal.cross(other.normal);
        (sine.abs() > tolerance::ALONG).then(|| Step {
            by: (one.normal.perp() * other.least - other.normal.perp() * one.least) / sine,
            leans_on: [Some(first), Some(second)],
        })
    };
    let pairs = (0..bounds.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
    // The foot on a side that `wanted` is behind is the nearest point if it is allowed at all.
    let mut simple = [free]
        .into_iter()
        .chain((0..bounds.len()).filter_map(along));
    simple.find(is_allowed).or_else(|| {
        let loss = |step: &Step| step.by.dot(step.by - wanted * 2.0);
        (pairs.filter_map(corner).filter(is_allowed)).min_by(|a, b| loss(a).total_cmp(&loss(b)))
    })
}
