//! Polygons of one ring.

use std::cmp::Ordering;

use super::exact::{ring_edges, side, winding};
use super::hull::by_x_then_y;
use super::number::{Number, Vector, surely};
use super::{Location, Segment, Winding};
use crate::error::{Error, Result};
use crate::math::{Vec2, check};

/// A solid polygon: any closed ring of vertices, in either winding.
///
/// The ring may be concave, repeat vertices or cross itself. A point is inside if a ray from it
/// crosses the ring an odd number of times. Each question takes time linear in the vertices.
///
/// ```
/// use hitgrid::geometry::{Location, Polygon};
///
/// let diamond = Polygon::new([[0.0, -1.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]])?;
/// assert_eq!(diamond.locate([0.0, 0.0])?, Location::Inside);
/// assert_eq!(diamond.area(), 2.0);
/// # Ok::<(), hitgrid::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Polygon {
    vertices: Vec<Vec2>,
}

impl Polygon {
    /// The polygon with these vertices. The last is joined to the first.
    ///
    /// # Errors
    /// If a coordinate is not finite or out of range, or there are fewer than three vertices.
    pub fn new(vertices: impl IntoIterator<Item: Into<Vec2>>) -> Result<Self> {
        let vertices = check::points("a vertex of the polygon", vertices)?;
        let (name, count, least) = ("vertices", vertices.len(), 3);
        if count < least {
            return Err(Error::TooFew { name, count, least });
        }
        Ok(Self { vertices })
    }

    /// The vertices, as given.
    #[must_use]
    pub fn vertices(&self) -> &[Vec2] {
        &self.vertices
    }

    /// The area: the magnitude of [`signed_area`](Self::signed_area).
    #[must_use]
    pub fn area(&self) -> f64 {
        self.signed_area().abs()
    }

    /// The area, positive if the ring runs counter-clockwise with y up. Where a ring crosses
    /// itself, each region counts as often as the ring winds about it, so opposite loops cancel.
    #[must_use]
    pub fn signed_area(&self) -> f64 {
        surely!(|N| self.doubled_area::<N>().times(&N::new(0.5)).rounded())
    }

    /// The way that the ring runs, or `None` if its signed area is exactly zero.
    #[must_use]
    pub fn winding(&self) -> Option<Winding> {
        match surely!(|N| self.doubled_area::<N>().sign()) {
            Ordering::Greater => Some(Winding::CounterClockwise),
            Ordering::Less => Some(Winding::Clockwise),
            Ordering::Equal => None,
        }
    }

    /// Whether the ring goes once round a convex area. Repeated and collinear vertices are
    /// allowed; a star, a spike and a ring of no area are not convex.
    #[must_use]
    pub fn is_convex(&self) -> bool {
        let edges = ring_edges(&self.vertices).filter(|[a, b]| a != b);
        let next_edges = edges.clone().cycle().skip(1);
        let (mut left, mut right, mut reversals) = (false, false, 0_usize);
        for ([a, b], [_, c]) in edges.zip(next_edges) {
            let turn = side(a, b, c);
            let reverses = by_x_then_y(&a, &b) != by_x_then_y(&b, &c);
            if reverses && turn.is_eq() {
                return false;
            }
            left |= turn.is_gt();
            right |= turn.is_lt();
            reversals += usize::from(reverses);
        }
        // A star also turns one way only, but sweeps back and forth more than once.
        left != right && reversals == 2
    }

    /// Whether a point is inside, on or outside the polygon.
    ///
    /// # Errors
    /// If a coordinate is not finite or out of range.
    pub fn locate(&self, point: impl Into<Vec2>) -> Result<Location> {
        let point = check::point("the point", point)?;
        Ok(location(point, ring_edges(&self.vertices)))
    }

    /// The point of the solid polygon that is closest to `point`: the point itself if it is inside.
    ///
    /// # Errors
    /// If a coordinate is not finite or out of range.
    pub fn closest_point(&self, point: impl Into<Vec2>) -> Result<Vec2> {
        let point = point.into();
        match self.locate(point)? {
            Location::Outside => self.closest_on_outline(point),
            Location::Inside | Location::On => Ok(point),
        }
    }

    /// The point of the outline that is closest to `point`. Between edges that are equally close
    /// but for rounding, it may be on either.
    ///
    /// # Errors
    /// If a coordinate is not finite or out of range.
    pub fn closest_on_outline(&self, point: impl Into<Vec2>) -> Result<Vec2> {
        let point = check::point("the point", point)?;
        let edge = closest_edge(point, ring_edges(&self.vertices));
        Ok(edge.map_or(point, |edge| edge.closest_to(point)))
    }

    /// The distance from the solid polygon to a point: 0 if it is inside.
    ///
    /// # Errors
    /// If a coordinate is not finite or out of range.
    pub fn distance(&self, point: impl Into<Vec2>) -> Result<f64> {
        let point = point.into();
        if self.locate(point)? != Location::Outside {
            return Ok(0.0);
        }
        let edge = closest_edge(point, ring_edges(&self.vertices));
        Ok(edge.map_or(0.0, |edge| edge.distance_to(point)))
    }

    fn doubled_area<N: Number>(&self) -> N {
        let add = |sum: N, [a, b]: [Vec2; 2]| sum.plus(&Vector::new(a).cross(&Vector::new(b)));
        ring_edges(&self.vertices).fold(N::new(0.0), add)
    }
}

/// Where a finite point is, by ray parity, among the edges of any number of closed rings.
pub(crate) fn location(point: Vec2, edges: impl IntoIterator<Item = [Vec2; 2]>) -> Location {
    let mut inside = false;
    for [a, b] in edges {
        if Segment::unchecked([a, b]).holds(point) {
            return Location::On;
        }
        inside ^= winding(point, [a, b]) != 0;
    }
    if inside {
        Location::Inside
    } else {
        Location::Outside
    }
}

/// The first of the edges that are closest to a finite point, but for rounding.
pub(crate) fn closest_edge(
    point: Vec2,
    edges: impl IntoIterator<Item = [Vec2; 2]>,
) -> Option<Segment> {
    let measured = edges.into_iter().map(|edge| {
        let edge = Segment::unchecked(edge);
        (edge.rough_offset(point).length(), edge)
    });
    let closest = measured.min_by(|(one, _), (other, _)| one.total_cmp(other));
    closest.map(|(_, edge)| edge)
}
