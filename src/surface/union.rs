//! The exposed boundary of a compound: the outline of the union of its children of equal radius.
//!
//! Edges are split where others meet them, the hidden pieces are dropped, and the rest are linked
//! anew. It serves contacts only, so it may be rounded, and it may fail.

use std::cell::Cell;
use std::ops::ControlFlow::{Break, Continue};

use super::mesh::{Mesh, push_ring};
use super::{Edge, EdgeKind, way_out, winding};
use crate::math::tree::{Tree, meeting};
use crate::math::{Bounds, Vec2, tolerance};
use crate::shape::Outline;

/// How many edges may be looked at: so many in any case, and so many more for each edge.
const BASE_BUDGET: u64 = 1 << 21;
const BUDGET_PER_EDGE: u64 = 1024;
/// Past this many for each edge, children that overlap heavily are joined in groups first.
const CROWDED: u64 = 128;
const GROUPS: usize = 4;

pub(crate) struct Union {
    /// Absent if it would be the compound's own mesh, or could not be found.
    pub boundary: Option<Mesh>,
    /// Whether some of it may lie inside another child.
    pub layered: bool,
}

/// Each level of nesting joins all that is inside it again, so a deeper one gets less of a budget.
pub(crate) fn of(whole: &Mesh, depth: usize) -> Union {
    let mut budget = (BASE_BUDGET + BUDGET_PER_EDGE * whole.edges.len() as u64) / depth as u64;
    let Some(mut edges) = join(whole, &mut budget) else {
        return Union {
            boundary: None,
            layered: true,
        };
    };
    for ring in rings(&whole.edges).filter(|ring| !merges(&ring[0])) {
        push_ring(&mut edges, ring.iter().copied());
    }
    let same = |(a, b): (&Edge, &Edge)| a.ends() == b.ends() && a.next == b.next;
    let unchanged = edges.len() == whole.edges.len() && edges.iter().zip(&whole.edges).all(same);
    let apart = |edge: &Edge| !alike(edge, &whole.edges[0]);
    Union {
        layered: whole.edges.iter().any(apart),
        boundary: (!unchanged).then(|| Mesh::new(edges)),
    }
}

/// A ring's edges lie together, from its seed on.
fn rings(edges: &[Edge]) -> impl Iterator<Item = &[Edge]> {
    edges.chunk_by(|_, next| !next.seed)
}

fn mesh_of<'a>(rings: impl Iterator<Item = &'a [Edge]>) -> Mesh {
    let mut edges = Vec::new();
    rings.for_each(|ring| push_ring(&mut edges, ring.iter().copied()));
    Mesh::new(edges)
}

/// The rings of the union of the edges that merge.
fn join(whole: &Mesh, budget: &mut u64) -> Option<Vec<Edge>> {
    let attempt = |mesh: &Mesh, most: u64, budget: &mut u64| {
        let joiner = Joiner {
            outline: Outline::of_mesh(mesh, 0.0),
            slack: tolerance::band(mesh.tree.bounds().max_abs()),
            budget: Cell::new(most.min(*budget)),
        };
        let edges = joiner.merged_rings(mesh);
        *budget -= most.min(*budget) - joiner.budget.get();
        edges
    };
    let children: Vec<&[Edge]> = whole.edges.chunk_by(|a, b| a.part == b.part).collect();
    if children.len() <= GROUPS {
        return attempt(whole, u64::MAX, budget);
    }
    attempt(whole, CROWDED * whole.edges.len() as u64, budget).or_else(|| {
        let groups = children.chunks(children.len().div_ceil(GROUPS));
        let groups =
            groups.map(|group| join(&mesh_of(group.iter().flat_map(|it| rings(it))), budget));
        let groups = groups.collect::<Option<Vec<_>>>()?;
        attempt(
            &mesh_of(groups.iter().flat_map(|it| rings(it))),
            u64::MAX,
            budget,
        )
    })
}

fn merges(edge: &Edge) -> bool {
    !edge.is_one_sided() && edge.start != edge.end
}

/// Solids merge with solids, and segments and polylines with each other.
fn alike(one: &Edge, other: &Edge) -> bool {
    let solid = |edge: &Edge| edge.kind == EdgeKind::Solid;
    merges(one) && one.radius == other.radius && solid(one) == solid(other)
}

struct Joiner<'a> {
    outline: Outline<'a>,
    slack: f64,
    budget: Cell<u64>,
}

impl Joiner<'_> {
    fn merged_rings(&self, whole: &Mesh) -> Option<Vec<Edge>> {
        let mut pieces = Vec::new();
        for edge in whole.edges.iter().filter(|edge| merges(edge)) {
            for ends in self.split(edge)?.windows(2) {
                let mut piece = *edge;
                (piece.start, piece.end) = (ends[0], ends[1]);
                if self.is_exposed(&piece, edge.normal()?)? {
                    pieces.push(piece);
                }
            }
        }
        // Slivers thinner than the slack can hide each other, and must not all vanish.
        if pieces.is_empty() && whole.edges.iter().any(merges) {
            return None;
        }
        let mut successors = self.successors(&pieces)?;
        let mut edges = Vec::new();
        for first in 0..pieces.len() {
            let (mut ring, mut at) = (Vec::new(), first);
            while let Some(next) = successors[at].take() {
                let end = pieces[next].start;
                ring.push(Edge { end, ..pieces[at] });
                at = next;
            }
            if at != first || !ring.iter().all(merges) {
                return None;
            }
            push_ring(&mut edges, ring);
        }
        Some(edges)
    }

    /// Visits the edges in `region` that can merge with `edge`, unless the budget runs out.
    fn peers(&self, edge: &Edge, region: Bounds, mut visit: impl FnMut(&Edge)) -> Option<()> {
        let flow = self.outline.overlapping(region, |other| {
            if alike(other, edge) {
                visit(other);
            }
            match self.budget.replace(self.budget.get().saturating_sub(1)) {
                0 => Break(()),
                _ => Continue(()),
            }
        });
        flow.continue_value()
    }

    /// An edge's ends, and between them in order the points where others meet it.
    fn split(&self, edge: &Edge) -> Option<Vec<Vec2>> {
        let (normal, length) = (edge.normal()?, edge.vector().length());
        let mut cuts = Vec::new();
        self.peers(edge, edge.bounds().grown(self.slack), |other| {
            let [from, to] = other.ends().map(|end| (end - edge.start).dot(normal));
            let on_line = [(other.start, from), (other.end, to)].into_iter();
            cuts.extend(
                on_line.filter_map(|(end, height)| (height.abs() <= self.slack).then_some(end)),
            );
            if from.abs() > self.slack && to.abs() > self.slack && (from < 0.0) != (to < 0.0) {
                cuts.push(other.start + other.vector() * (from / (from - to)));
            }
        })?;
        let advance = |point: &Vec2| normal.cross(*point - edge.start);
        cuts.retain(|cut| advance(cut) > self.reach() && advance(cut) < length - self.reach());
        cuts.sort_by(|a, b| advance(a).total_cmp(&advance(b)));
        cuts.dedup_by(|later, earlier| advance(later) - advance(earlier) <= self.reach());
        Some(
            [edge.start]
                .into_iter()
                .chain(cuts)
                .chain([edge.end])
                .collect(),
        )
    }

    /// Points this near each other are one vertex.
    fn reach(&self) -> f64 {
        4.0 * self.slack
    }

    /// Whether nothing solid is just outside a piece, and no earlier edge runs along it.
    fn is_exposed(&self, piece: &Edge, normal: Vec2) -> Option<bool> {
        let middle = piece.bounds().center();
        let mut repeated = false;
        self.peers(
            piece,
            Bounds::around(middle, Vec2::splat(self.slack)),
            |other| {
                let along = |normal: Vec2| {
                    let on_line = |end: Vec2| (end - other.start).dot(normal).abs() <= self.slack;
                    piece.ends().into_iter().all(on_line)
                };
                repeated |= other.id < piece.id
                    && other.vector().dot(piece.vector()) > 0.0
                    && other.normal().is_some_and(along);
            },
        )?;
        if repeated || piece.kind != EdgeKind::Solid {
            return Some(!repeated);
        }
        let probe = middle + normal * (2.0 * self.slack);
        let exit = way_out(self.outline.bounds().grown(self.reach()), probe);
        let mut turns = 0;
        self.peers(piece, Bounds::new(probe, exit), |other| {
            turns += winding([probe, exit], other.ends());
        })?;
        Some(turns == 0)
    }

    /// For each piece, the one that follows. Where several start, it is the rightmost, so that
    /// children which meet at a point make an inside corner.
    fn successors(&self, pieces: &[Edge]) -> Option<Vec<Option<usize>>> {
        let about = |point: Vec2| Bounds::around(point, Vec2::splat(self.reach()));
        let starts: Vec<Bounds> = pieces.iter().map(|piece| about(piece.start)).collect();
        let tree = Tree::new(&starts);
        let successor = |(own, piece): (usize, &Edge)| {
            let mut options = Vec::new();
            tree.search(0.0, meeting(about(piece.end)), |index, limit| {
                options.push(index as usize);
                limit
            });
            self.budget
                .set(self.budget.get().checked_sub(options.len() as u64)?);
            let turn = |&index: &usize| {
                let (from, to) = (piece.vector(), pieces[index].vector());
                // Going back along a segment's other side is the leftmost turn of all.
                let in_line = from.cross(to).abs() <= self.slack * (from.length() + to.length());
                libm::atan2(if in_line { 0.0 } else { from.cross(to) }, from.dot(to))
            };
            (options.into_iter())
                .filter(|&index| index != own && alike(&pieces[index], piece))
                .filter(|&index| starts[index].intersects(about(piece.end)))
                .min_by(|a, b| turn(a).total_cmp(&turn(b)))
                .map(Some)
        };
        pieces.iter().enumerate().map(successor).collect()
    }
}
