//! Linked edges with an index over them.

use std::sync::OnceLock;

use super::{Edge, EdgeKind, PACKET, Packets, Part};
use crate::math::tree::{STOP, Tree, meeting};
use crate::math::{Bounds, Vec2, max, min, prefetch, tolerance};

/// The most edges in one shape. A polyline's count twice, once for each side.
pub(crate) const MAX_EDGES: usize = 1 << 24;

pub(crate) struct Mesh {
    /// An edge's `id`, `next` and `prev` are positions in this list.
    pub edges: Box<[Edge]>,
    tree: OnceLock<Tree>,
    pub bounds: Bounds,
    pub greatest_radius: f64,
    /// Whether two of its solids meet at a vertex.
    pub is_pinched: bool,
    /// No two edges come into line unless their ends move this far.
    pub least_bend: f64,
    pub packets: Option<Packets>,
}

impl Mesh {
    pub(crate) fn new(edges: Vec<Edge>) -> Self {
        debug_assert!(
            edges
                .iter()
                .all(|edge| edges[edge.next as usize].prev == edge.id)
        );
        let bounds = (edges.iter().map(Edge::bounds)).fold(Bounds::EMPTY, Bounds::union);
        let bend = |edge: &Edge| {
            let (from, to) = (edge.vector(), edges[edge.next as usize].vector());
            let bend = from.cross(to).abs() / (2.0 * (from.max_abs() + to.max_abs()));
            if from.dot(to) < 0.0 {
                f64::INFINITY
            } else {
                max(bend, 0.0)
            }
        };
        // One ring never touches itself.
        let is_plain = (edges.iter()).all(|edge| matches!(edge.part, Part::Edge { ring: 0, .. }));
        let mesh = Self {
            is_pinched: !is_plain && shares_a_vertex(&edges, joint_reach(bounds)),
            least_bend: edges.iter().map(bend).fold(f64::INFINITY, min),
            packets: Packets::new(&edges, bounds),
            bounds,
            tree: OnceLock::new(),
            greatest_radius: edges.iter().map(|edge| edge.radius).fold(0.0, max),
            edges: edges.into(),
        };
        // Every test of a mesh too large for packets reads its tree, and the first should not stall.
        if mesh.edges.len() > PACKET * PACKET {
            mesh.tree();
        }
        mesh
    }

    /// A small mesh's is built when it is first asked for, which for most is never.
    #[inline]
    pub(crate) fn tree(&self) -> &Tree {
        let build = || Tree::new(&Vec::from_iter(self.edges.iter().map(Edge::bounds)));
        self.tree.get_or_init(build)
    }

    /// Asks for the fields that a test reads, so that [`Mesh::prefetch_edges`] need not wait for them.
    #[inline]
    pub(crate) fn prefetch(&self) {
        prefetch(&self.edges);
        prefetch(&self.bounds.min);
        prefetch(&self.bounds.max.y);
        prefetch(&self.greatest_radius);
        prefetch(&self.is_pinched);
        prefetch(&self.packets);
    }

    /// Asks for the edges of a mesh so small that a test reads most of them.
    #[inline]
    pub(crate) fn prefetch_edges(&self) {
        if !(1..=2 * PACKET).contains(&self.edges.len()) {
            return;
        }
        self.packets.iter().for_each(Packets::prefetch);
        // Asking for some twice costs less than a loop whose length cannot be guessed.
        for edges in self.edges.chunks(PACKET) {
            (0..PACKET).for_each(|index| prefetch(&edges[index.min(edges.len() - 1)]));
        }
    }
}

/// Whether two solid edges start within `reach` of each other. The vertices get a tree of their own,
/// since in a heap of children most boxes of edges hold each of them.
fn shares_a_vertex(edges: &[Edge], reach: f64) -> bool {
    let solid = edges.iter().filter(|edge| edge.kind == EdgeKind::Solid);
    let starts = Vec::from_iter(solid.map(|edge| Bounds::new(edge.start, edge.start)));
    let tree = Tree::new(&starts);
    (0..).zip(&starts).any(|(own, start)| {
        let (near, mut limit) = (start.grown(reach), 0.0);
        tree.search(limit, meeting(near), |index, _| {
            if index != own && near.intersects(starts[index as usize]) {
                limit = STOP;
            }
            limit
        });
        limit == STOP
    })
}

/// In rounding bands. Joining a compound's children moves a vertex by half as much.
pub(crate) fn joint_reach(bounds: Bounds) -> f64 {
    8.0 * tolerance::band(bounds.max_abs())
}

/// Appends edges that follow one another, and links them into a ring.
pub(crate) fn push_ring(edges: &mut Vec<Edge>, ring: impl IntoIterator<Item = Edge>) {
    let first = edges.len();
    edges.extend(ring);
    let (first, end) = (first as u32, edges.len() as u32);
    for id in first..end {
        let edge = &mut edges[id as usize];
        edge.id = id;
        edge.next = if id + 1 == end { first } else { id + 1 };
        edge.prev = if id == first { end - 1 } else { id - 1 };
        edge.seed = id == first;
    }
}

/// The edges of some length along the user's points, named as the user would count them.
#[inline]
pub(crate) fn path_edges(
    points: &[Vec2],
    closed: bool,
    ring: u32,
) -> impl DoubleEndedIterator<Item = Edge> + Clone {
    (0..points.len().saturating_sub(usize::from(!closed))).filter_map(move |index| {
        let ends = [points[index], *points.get(index + 1).unwrap_or(&points[0])];
        let index = index as u32;
        (ends[0] != ends[1]).then(|| Edge::new(ends, Part::Edge { ring, index }, EdgeKind::Solid))
    })
}

/// Both sides of a polyline: one ring there and back, or two rings if its ends meet.
pub(crate) fn polyline_edges(points: &[Vec2], closed: bool, one_sided: bool) -> Vec<Edge> {
    let path = path_edges(points, closed, 0);
    let sides = match one_sided {
        true => [EdgeKind::OneSided, EdgeKind::Hidden],
        false => [EdgeKind::Front, EdgeKind::Back],
    };
    let backed = |kind| move |edge| Edge { kind, ..edge };
    let front = (path.clone().rev()).map(|edge| backed(sides[0])(edge.reversed()));
    let back = path.clone().map(backed(sides[1]));
    let count = path.count();
    let mut edges = Vec::with_capacity(2 * count);
    if count == 0 {
        let part = Part::Edge { ring: 0, index: 0 };
        push_ring(&mut edges, [Edge::new([points[0]; 2], part, sides[0])]);
    } else if count > 2 && (closed || points.first() == points.last()) {
        push_ring(&mut edges, front);
        push_ring(&mut edges, back);
    } else {
        push_ring(&mut edges, front.chain(back));
    }
    edges
}
