//! Convex polygons and segments.

use std::cmp::Ordering;

use super::rings::opened;
use super::{OrientedBox, Vertices};
use crate::geometry::exact::side;
use crate::math::lanes::{MAX_LANES, Row};
use crate::math::{BoundingCircle, Bounds, Vec2, tolerance};

#[derive(Clone)]
#[repr(C)]
pub(crate) struct Convex {
    /// The first corners, laid out for the SIMD kernels.
    pub rows: CornerRows,
    /// Counter-clockwise, with no vertex that lies flat.
    pub corners: Box<[Corner]>,
    pub radius: f64,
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

/// An outline that was found to be convex.
pub(super) struct ConvexRing {
    corners: Box<[Corner]>,
    clockwise: bool,
}

impl ConvexRing {
    /// `None` unless the outline is convex and encloses some area.
    pub(super) fn of(points: &[Vec2]) -> Option<Self> {
        let ring = opened(points);
        if let Some(turn) = clear_turn(ring) {
            return Some(Self::of_convex(ring, turn, every_corner));
        }
        match convex_turn(ring)? {
            Ordering::Equal => {
                let tidied = without_straight_vertices(points);
                let turn = convex_turn(&tidied).filter(|it| it.is_ne())?;
                Some(Self::of_convex(&tidied, turn, corners_of))
            }
            turn => Some(Self::of_convex(ring, turn, corners_of)),
        }
    }

    #[inline]
    fn of_convex(ring: &[Vec2], turn: Ordering, corners: fn(&[Vec2]) -> Box<[Corner]>) -> Self {
        let clockwise = turn.is_lt();
        let corners = match clockwise {
            true => corners(&ring.iter().rev().copied().collect::<Vertices>()),
            false => corners(ring),
        };
        Self { corners, clockwise }
    }
}

/// For a convex ring that runs counter-clockwise.
fn corners_of(ring: &[Vec2]) -> Box<[Corner]> {
    let slack = tolerance::FLAT * Bounds::of_points(ring.iter().copied()).max_abs();
    if triples(ring).any(|triple| is_flat(triple, slack)) {
        return every_corner(&without_flat_vertices(ring.into(), slack));
    }
    every_corner(ring)
}

fn every_corner(ring: &[Vec2]) -> Box<[Corner]> {
    let corner = |[_, vertex, next]: [Vec2; 3]| Corner {
        vertex,
        normal: outward_normal([vertex, next]),
    };
    triples(ring).map(corner).collect()
}

/// The way that every corner turns, if they go round once and each is far from flat. Most convex
/// rings are such, and need no exact test.
#[inline]
fn clear_turn(ring: &[Vec2]) -> Option<Ordering> {
    let &[.., mut a, mut b] = ring else {
        return None;
    };
    let size = (ring.iter().fold(Vec2::ZERO, |most, it| most.max(it.abs()))).max_abs();
    // Twice the most that `is_flat` allows, which leaves room for rounding.
    let least = 8.0 * tolerance::FLAT * size * size + f64::MIN_POSITIVE;
    let (sign, mut lowest) = ((b - a).cross(ring[0] - a).signum(), 0);
    for &c in ring {
        if sign * (b - a).cross(c - a) <= least {
            return None;
        }
        lowest += usize::from((b.y <= a.y) & (b.y < c.y));
        (a, b) = (b, c);
    }
    (lowest == 1).then(|| sign.total_cmp(&0.0))
}

impl Convex {
    /// A segment is a polygon of two edges that face opposite ways.
    pub(super) fn segment(a: Vec2, b: Vec2, radius: f64) -> Self {
        let normal = outward_normal([a, b]);
        let corners = [(a, normal), (b, -normal)].map(|(vertex, normal)| Corner { vertex, normal });
        let ring = ConvexRing {
            corners: corners.into(),
            clockwise: false,
        };
        Self {
            radius,
            ..Self::new([a, b].into(), ring)
        }
    }

    #[inline]
    pub(super) fn new(points: Box<[Vec2]>, ConvexRing { corners, clockwise }: ConvexRing) -> Self {
        let first = corners[0];
        let mut rows = CornerRows {
            x: [first.vertex.x; MAX_LANES],
            y: [first.vertex.y; MAX_LANES],
            normal_x: [first.normal.x; MAX_LANES],
            normal_y: [first.normal.y; MAX_LANES],
        };
        for (i, Corner { vertex, normal }) in corners.iter().take(MAX_LANES).enumerate() {
            (rows.x[i], rows.y[i]) = (vertex.x, vertex.y);
            (rows.normal_x[i], rows.normal_y[i]) = (normal.x, normal.y);
        }
        Self {
            rows,
            radius: 0.0,
            corners,
            clockwise,
            core_circle: BoundingCircle::of_points(&points),
            core_box: OrientedBox::of_points(&points),
            points,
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

#[inline]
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
#[inline(always)]
fn triples(ring: &[Vec2]) -> impl Iterator<Item = [Vec2; 3]> {
    let [first, mut before] = [ring.first(), ring.last()].map(|it| it.copied().unwrap_or_default());
    ring.iter().enumerate().map(move |(index, &vertex)| {
        let after = ring.get(index + 1).copied().unwrap_or(first);
        [std::mem::replace(&mut before, vertex), vertex, after]
    })
}

/// Drops the vertices that lie exactly on the way from one neighbour to the other.
fn without_straight_vertices(points: &[Vec2]) -> Vertices {
    let straight = |&[a, b, c]: &[Vec2; 3]| side(a, b, c).is_eq() && Bounds::new(a, c).contains(b);
    triples(&without_repeats(points))
        .filter(|triple| !straight(triple))
        .map(|[_, vertex, _]| vertex)
        .collect()
}

/// The way that every corner turns, if they all turn one way and go round only once. `None` if they
/// turn both ways, and otherwise `Equal`.
fn convex_turn(ring: &[Vec2]) -> Option<Ordering> {
    let before = |a: Vec2, b: Vec2| (a.x < b.x) | ((a.x == b.x) & (a.y < b.y));
    let (mut lefts, mut rights, mut leftmost) = (0, 0, 0);
    for [a, b, c] in triples(ring) {
        let turn = side(a, b, c);
        lefts += usize::from(turn.is_gt());
        rights += usize::from(turn.is_lt());
        leftmost += usize::from(before(b, a) & before(b, c));
        if lefts.min(rights) > 0 {
            return None;
        }
    }
    let is_convex = leftmost == 1 && lefts.max(rights) == ring.len();
    Some(if is_convex {
        lefts.cmp(&rights)
    } else {
        Ordering::Equal
    })
}

/// Whether the middle vertex is between the others, and bulges out by at most `slack`.
#[inline(always)]
fn is_flat([a, b, c]: [Vec2; 3], slack: f64) -> bool {
    // The first test is implied by the last, and spares true corners a square root.
    (b - a).cross(c - a) <= 2.0 * slack * (c - a).max_abs()
        && (b - a).dot(c - a) >= 0.0
        && (b - c).dot(a - c) >= 0.0
        && outward_normal([a, c]).dot(b - a) <= slack
}

/// Drops the vertices that only rounding keeps off a straight line. Two faces that tie along
/// their whole length would let a kernel pick the one that is not being touched.
fn without_flat_vertices(mut ring: Vertices, slack: f64) -> Vertices {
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
            a != c && probes.iter().all(|&i| is_flat([a, ring[i], c], slack))
        };
        let too_far = (start + 2..=ring.len()).find(|&end| !spans(end));
        start = too_far.map_or(ring.len(), |end| end - 1);
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rot;

    #[test]
    fn a_clear_turn_is_the_exact_one_and_has_no_flat_vertex() {
        let mut clear = 0;
        for (sides, stride) in (3..12).flat_map(|n| (1..n).map(move |stride| (n, stride))) {
            for (size, squash) in [1e-160, 1e-150, 1.0, 1e9]
                .into_iter()
                .flat_map(|size| (0..60).map(move |it| (size, 0.5f64.powi(it))))
            {
                let vertex = |index: u32| {
                    let turn =
                        Rot::from_degrees(f64::from(360 * index * stride) / f64::from(sides));
                    Rot::from_degrees(31.0).apply([turn.cos() + 3.0, turn.sin() * squash]) * size
                };
                let ring = Vec::from_iter((0..sides).map(vertex));
                if let Some(turn) = clear_turn(&ring) {
                    assert_eq!(convex_turn(&ring), Some(turn));
                    let ring = ConvexRing::of_convex(&ring, turn, corners_of);
                    assert_eq!(ring.corners.len(), sides as usize);
                    clear += 1;
                }
            }
        }
        assert!(clear > 1000, "{clear}");
    }
}
