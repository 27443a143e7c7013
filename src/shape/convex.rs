//! Convex polygons and segments.

use std::cmp::Ordering;

use super::{BoundingCircle, OrientedBox, Vertices};
use crate::geometry::exact::{ring_edges, side};
use crate::math::lanes::{MAX_LANES, Row};
use crate::math::{Bounds, Vec2, tolerance};

#[derive(Clone)]
#[repr(C, align(64))]
pub(crate) struct Convex {
    /// The first corners, laid out for the SIMD kernels.
    pub rows: CornerRows,
    pub radius: f64,
    /// Counter-clockwise, with no vertex that lies flat.
    pub corners: Box<[Corner]>,
    /// As the user gave them.
    pub points: Box<[Vec2]>,
    clockwise: bool,
    pub core_circle: BoundingCircle,
    pub core_box: OrientedBox,
}

/// A vertex, and the outward unit normal of the edge that leaves it.
#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub vertex: Vec2,
    pub normal: Vec2,
}

/// Short polygons repeat their first corner to the end of the row, which closes the ring and
/// changes no answer.
#[derive(Clone)]
#[repr(C)]
pub(crate) struct CornerRows {
    pub x: Row,
    pub y: Row,
    pub normal_x: Row,
    pub normal_y: Row,
}

impl Convex {
    /// A segment is a polygon of two edges that face opposite ways.
    pub(super) fn segment(a: Vec2, b: Vec2, radius: f64) -> Self {
        let normal = outward_normal([a, b]);
        let corners = [(a, normal), (b, -normal)].map(|(vertex, normal)| Corner { vertex, normal });
        Self {
            radius,
            ..Self::new(&[a, b], corners.into())
        }
    }

    /// The polygon with this outline, if it is convex and encloses some area.
    pub(super) fn polygon(points: &[Vec2]) -> Option<Self> {
        let mut ring = without_straight_vertices(points);
        let clockwise = convex_turn(&ring)?.is_lt();
        if clockwise {
            ring.reverse();
        }
        let corner = |edge: [Vec2; 2]| Corner {
            vertex: edge[0],
            normal: outward_normal(edge),
        };
        let corners = ring_edges(&without_flat_vertices(ring))
            .map(corner)
            .collect();
        Some(Self {
            clockwise,
            ..Self::new(points, corners)
        })
    }

    fn new(points: &[Vec2], corners: Box<[Corner]>) -> Self {
        let padded: [Corner; MAX_LANES] =
            std::array::from_fn(|i| *corners.get(i).unwrap_or(&corners[0]));
        Self {
            rows: CornerRows {
                x: padded.map(|corner| corner.vertex.x),
                y: padded.map(|corner| corner.vertex.y),
                normal_x: padded.map(|corner| corner.normal.x),
                normal_y: padded.map(|corner| corner.normal.y),
            },
            radius: 0.0,
            corners,
            points: points.into(),
            clockwise: false,
            core_circle: BoundingCircle::of_points(points),
            core_box: OrientedBox::of_points(points),
        }
    }

    pub(super) fn with_radius(&self, radius: f64) -> Self {
        Self {
            radius,
            ..self.clone()
        }
    }

    /// The user's vertices, counter-clockwise and without repeats.
    pub(super) fn ring(&self) -> Vertices {
        let mut ring = without_repeats(&self.points);
        if self.clockwise {
            ring.reverse();
        }
        ring
    }
}

fn outward_normal([start, end]: [Vec2; 2]) -> Vec2 {
    (start - end).perp().normalized().unwrap_or(Vec2::Y)
}

fn without_repeats(points: &[Vec2]) -> Vertices {
    let mut ring = Vertices::from_slice(points);
    ring.dedup();
    if ring.len() > 1 && ring.first() == ring.last() {
        ring.pop();
    }
    ring
}

/// Each vertex between its two neighbours.
fn triples(ring: &[Vec2]) -> impl Iterator<Item = [Vec2; 3]> {
    let count = ring.len();
    (0..count).map(move |i| [count - 1, 0, 1].map(|step| ring[(i + step) % count]))
}

/// Drops the vertices that lie exactly on the way from one neighbour to the other.
fn without_straight_vertices(points: &[Vec2]) -> Vertices {
    let straight = |&[a, b, c]: &[Vec2; 3]| side(a, b, c).is_eq() && Bounds::new(a, c).contains(b);
    triples(&without_repeats(points))
        .filter(|triple| !straight(triple))
        .map(|[_, vertex, _]| vertex)
        .collect()
}

/// The way that every corner turns, if they all turn one way and go round only once.
fn convex_turn(ring: &[Vec2]) -> Option<Ordering> {
    let mut turns = triples(ring).map(|[a, b, c]| side(a, b, c));
    let turn = turns.next().filter(|turn| turn.is_ne())?;
    let before = |a: Vec2, b: Vec2| (a.x, a.y) < (b.x, b.y);
    let leftmost = triples(ring).filter(|&[a, b, c]| before(b, a) && before(b, c));
    (turns.all(|other| other == turn) && leftmost.count() == 1).then_some(turn)
}

/// Drops the vertices that only rounding keeps off a straight line. Two faces that tie along
/// their whole length would let a kernel pick the one that is not being touched.
fn without_flat_vertices(mut ring: Vertices) -> Vertices {
    let slack = tolerance::FLAT * Bounds::of_points(ring.iter().copied()).magnitude();
    let flat = |a: Vec2, b: Vec2, c: Vec2| {
        let between = (b - a).dot(c - a) >= 0.0 && (b - c).dot(a - c) >= 0.0;
        between && outward_normal([a, c]).dot(b - a) <= slack
    };
    // The vertex farthest from any other is a true corner, so start there.
    let from_first = |&i: &usize| (ring[i] - ring[0]).length_squared().to_bits();
    let corner = (0..ring.len()).max_by_key(from_first).unwrap_or(0);
    ring.rotate_left(corner);

    // A run ends at the last vertex that leaves its first, middle and last ones flat. On a convex
    // arc that keeps the rest within a small multiple of the slack.
    let mut kept = Vertices::new();
    let mut start = 0;
    while start < ring.len() {
        kept.push(ring[start]);
        let spans = |end: usize| {
            let (a, c) = (ring[start], ring[end % ring.len()]);
            let probes = [start + 1, start.midpoint(end), end - 1];
            a != c && probes.iter().all(|&i| flat(a, ring[i], c))
        };
        let too_far = (start + 2..=ring.len()).find(|&end| !spans(end));
        start = too_far.map_or(ring.len(), |end| end - 1);
    }
    kept
}
