//! Turns a polygon's outline and holes into edges, and checks exactly that they bound a region.

use std::collections::BTreeSet;

use super::Outline;
use super::concave::Polygon;
use super::raster::LazyRaster;
use super::spacing::{SAFE_SCALINGS, are_well_apart};
use super::sweep_line::suspects;
use crate::error::{Error, Result};
use crate::geometry::exact::{segments_meet, side};
use crate::geometry::hull::by_x_then_y;
use crate::math::tree::Tree;
use crate::math::{Bounds, Vec2, sort_by, tolerance};
use crate::surface::{Edge, Mesh, Part, path_edges, push_ring, way_out};

/// `scalings` is above zero if the rings are already known to be [well apart](Polygon::scalings).
pub(super) fn polygon(
    points: Vec<Vec2>,
    holes: Vec<Vec<Vec2>>,
    mut scalings: u16,
) -> Result<Polygon> {
    let rings = std::iter::once(&points).chain(&holes);
    let mut edges = Vec::with_capacity(rings.clone().map(|it| opened(it).len()).sum());
    for (points, ring) in rings.zip(0..) {
        push_directed_ring(&mut edges, points, ring)?;
    }
    let (mesh, mut boundary) = (Mesh::new(edges), None);
    if scalings == 0 {
        let is_apart = are_well_apart(&mesh.edges, mesh.bounds);
        if !is_apart || !holes.is_empty() {
            boundary = checked_boundary(&mesh, is_apart)?.map(Box::new);
        }
        scalings = if is_apart { SAFE_SCALINGS } else { 0 };
    }
    Ok(Polygon {
        points,
        holes,
        mesh,
        boundary,
        scalings,
        raster: LazyRaster::default(),
    })
}

/// A ring without the first point again at its end.
pub(super) fn opened(ring: &[Vec2]) -> &[Vec2] {
    match ring {
        [first, .., last] if first == last => &ring[..ring.len() - 1],
        _ => ring,
    }
}

fn checked_boundary(mesh: &Mesh, is_apart: bool) -> Result<Option<Mesh>> {
    let mut check = Check {
        outline: Outline::of_mesh(mesh, 0.0),
        touching: BTreeSet::new(),
        cuts: Vec::new(),
        misplaced: None,
    };
    if !is_apart {
        check.edges(mesh)?;
    }
    let firsts = mesh.edges.iter().filter(|edge| edge.prev > edge.id);
    let stray = || firsts.skip(1).find(|first| !check.is_in_solid(first));
    if let Some(ring) = check.misplaced.or_else(|| stray().map(ring_of)) {
        let hole = ring as usize - 1;
        return Err(Error::MisplacedHole { hole });
    }
    Ok((!check.cuts.is_empty()).then(|| cut_at(mesh, check.cuts)))
}

/// A copy with these edges cut at these points. Contacts and casts find the edges that meet at a
/// point by their ends.
fn cut_at(mesh: &Mesh, mut cuts: Vec<(u32, Vec2)>) -> Mesh {
    sort_by(&mut cuts, |(id, a), (other, b)| {
        let edge = &mesh.edges[*id as usize];
        let is_forward = by_x_then_y(&edge.start, &edge.end).is_lt();
        let [a, b] = if is_forward { [a, b] } else { [b, a] };
        id.cmp(other).then(by_x_then_y(a, b))
    });
    cuts.dedup();
    let (mut cuts, mut edges) = (cuts.into_iter().peekable(), Vec::new());
    for ring in mesh.edges.chunk_by(|_, next| !next.seed) {
        let mut pieces = Vec::new();
        for mut rest in ring.iter().copied() {
            while let Some((_, end)) = cuts.next_if(|cut| cut.0 == rest.id) {
                pieces.push(Edge { end, ..rest });
                rest.start = end;
            }
            pieces.push(rest);
        }
        push_ring(&mut edges, pieces);
    }
    Mesh::new(edges)
}

/// Appends a ring's edges, with the solid on their left.
fn push_directed_ring(edges: &mut Vec<Edge>, points: &[Vec2], ring: u32) -> Result<()> {
    let path = path_edges(points, true, ring);
    // An edge's own ends are on its line, which takes exact arithmetic to show.
    let off_line = |first: Edge| {
        (points.iter())
            .any(|p| !first.ends().contains(p) && side(first.start, first.end, *p).is_ne())
    };
    if !path.clone().next().is_some_and(off_line) {
        let ring = ring as usize;
        return Err(Error::NoArea { ring });
    }
    // The turn at the least vertex is the ring's.
    let count = points.len();
    let ends =
        (0..count).filter(|&it| points[it] != points[if it + 1 == count { 0 } else { it + 1 }]);
    let least = ends
        .min_by(|&i, &j| by_x_then_y(&points[i], &points[j]))
        .unwrap_or(0);
    let (vertex, mut earlier) = (
        points[least],
        points[..least].iter().rev().chain(points.iter().rev()),
    );
    let before = earlier.find(|&&it| it != vertex).copied().unwrap_or(vertex);
    match side(before, vertex, points[(least + 1) % count]).is_gt() == (ring == 0) {
        true => push_ring(edges, path),
        false => push_ring(edges, path.rev().map(Edge::reversed)),
    }
    Ok(())
}

fn ring_of(edge: &Edge) -> u32 {
    match edge.part {
        Part::Edge { ring, .. } => ring,
        _ => 0,
    }
}

fn crossing(mut parts: [Part; 2]) -> Error {
    sort_by(&mut parts, Ord::cmp);
    let [[first_ring, first_edge], [second_ring, second_edge]] = parts.map(|part| match part {
        Part::Edge { ring, index } => [ring as usize, index as usize],
        _ => unreachable!("a polygon has only edges"),
    });
    Error::EdgesCross {
        first_ring,
        first_edge,
        second_ring,
        second_edge,
    }
}

struct Check<'a> {
    outline: Outline<'a>,
    /// The pairs of rings that touch, each in both orders.
    touching: BTreeSet<[u32; 2]>,
    /// The edges that another ring touches between their ends, and where.
    cuts: Vec<(u32, Vec2)>,
    /// A hole that touches another ring from the wrong side.
    misplaced: Option<u32>,
}

impl Check<'_> {
    /// Checks the pairs of edges that meet in order, so that an error names the first bad one.
    fn edges(&mut self, mesh: &Mesh) -> Result<()> {
        let is_suspect = suspects(&mesh.edges);
        let suspects: Vec<&Edge> = (mesh.edges.iter())
            .filter(|edge| is_suspect[edge.id as usize])
            .collect();
        if suspects.is_empty() {
            return Ok(());
        }
        let tree = Tree::new(
            &suspects
                .iter()
                .map(|edge| edge.bounds())
                .collect::<Vec<_>>(),
        );
        for edge in &mesh.edges {
            let met = match is_suspect[edge.id as usize] {
                true => later_met(edge, mesh.tree(), |index| &mesh.edges[index]),
                false => later_met(edge, &tree, |index| suspects[index]),
            };
            if let Some(other) = met.iter().find(|other| !self.may_meet(edge, other)) {
                return Err(crossing([edge.part, other.part]));
            }
        }
        Ok(())
    }

    fn may_meet(&mut self, one: &Edge, other: &Edge) -> bool {
        let on = |edge: &Edge, p: Vec2| {
            edge.bounds().contains(p) && side(edge.start, edge.end, p).is_eq()
        };
        let mut shared = (one.ends().into_iter().filter(|&p| on(other, p)))
            .chain(other.ends().into_iter().filter(|&p| on(one, p)));
        let Some(point) = shared.next().filter(|&first| shared.all(|p| p == first)) else {
            return false;
        };
        let rings = [ring_of(one), ring_of(other)];
        if rings[0] == rings[1] {
            return one.next == other.id || other.next == one.id;
        }
        self.touching.extend([rings, [rings[1], rings[0]]]);
        let uncut = [one, other]
            .into_iter()
            .filter(|edge| !edge.ends().contains(&point));
        self.cuts.extend(uncut.map(|edge| (edge.id, point)));
        let wedges = [one, other].map(|edge| self.wedge(edge, point));
        for (own, other) in [(0, 1), (1, 0)] {
            match wedges[own].map(|arm| in_wedge(wedges[other], point, arm)) {
                [true, true] => {}
                [false, false] => _ = self.misplaced.get_or_insert(rings[1]),
                _ => return false,
            }
        }
        true
    }

    /// Where a ring comes from and goes to at a point of one of its edges.
    fn wedge(&self, edge: &Edge, point: Vec2) -> [Vec2; 2] {
        if point == edge.start {
            [self.outline.prev(edge).start, edge.end]
        } else if point == edge.end {
            [edge.start, self.outline.next(edge).end]
        } else {
            edge.ends()
        }
    }

    /// Whether a hole is on the solid side of the rings that it does not touch.
    fn is_in_solid(&self, hole: &Edge) -> bool {
        let (ring, point, bounds) = (ring_of(hole), hole.start, self.outline.bounds());
        let apart = |other: u32| other != ring && !self.touching.contains(&[ring, other]);
        let exit = way_out(bounds.grown(tolerance::band(bounds.max_abs())), point);
        let mut winding = 0;
        let _ = (self.outline).overlapping::<()>(Bounds::new(point, exit), |edge| {
            if apart(ring_of(edge)) {
                winding += crate::surface::winding([point, exit], edge.ends());
            }
            std::ops::ControlFlow::Continue(())
        });
        winding == i32::from(apart(0))
    }
}

/// The edges of a tree that come after `edge` and meet it, in order.
fn later_met<'a>(edge: &Edge, tree: &Tree, item: impl Fn(usize) -> &'a Edge) -> Vec<&'a Edge> {
    let (region, along) = (edge.bounds(), edge.vector());
    let band = tolerance::band(tree.bounds().union(region).max_abs()) * along.max_abs();
    // A long diagonal edge passes most of what its box holds.
    let near = |bounds: Bounds| {
        let reach = along.perp().abs().dot(bounds.size()) / 2.0 + band;
        let passes = along.cross(bounds.center() - edge.start).abs() > reach;
        if passes || !region.intersects(bounds) {
            f64::INFINITY
        } else {
            0.0
        }
    };
    let mut met = Vec::new();
    tree.search(0.0, near, |index, limit| {
        let other = item(index as usize);
        if other.id > edge.id && segments_meet(edge.ends(), other.ends()) {
            met.push(other);
        }
        limit
    });
    sort_by(&mut met, |one, other| one.id.cmp(&other.id));
    met
}

/// Whether `p` is strictly left of the path from `before` through `corner` to `after`.
fn in_wedge([before, after]: [Vec2; 2], corner: Vec2, p: Vec2) -> bool {
    let left = [side(before, corner, p), side(corner, after, p)].map(|side| side.is_gt());
    if side(before, corner, after).is_gt() {
        left[0] && left[1]
    } else {
        left[0] || left[1]
    }
}
