//! Compounds, whose children's edges are gathered into one mesh.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::ControlFlow::{Break, Continue};

use super::{Form, Outline, Shape, is_in_solid};
use crate::error::{Error, Result};
use crate::math::{Bounds, Pose, Vec2, check, tolerance};
use crate::surface::union::{self, ExposedPiece, Union};
use crate::surface::{Edge, EdgeKind, MAX_EDGES, Mesh, Part, push_ring, way_out, winding};

/// How many edges the union may look at: so many in any case, and so many more for each edge. The
/// lesser of the two allowances holds, so a very large compound gets fewer for each.
const BUDGETS: [[u64; 2]; 2] = [[1 << 21, 1024], [1 << 25, 64]];
/// Past this many for each edge, children that overlap heavily are joined in so many groups first.
const CROWDED: u64 = 128;
const GROUPS: usize = 4;

/// How deep compounds may nest. It bounds the recursion of comparing, copying and dropping them.
pub(crate) const MAX_DEPTH: usize = 32;

pub(super) struct Compound {
    pub children: Vec<(Pose, Shape)>,
    pub mesh: Mesh,
    /// Absent if it would be the mesh itself, or could not be found.
    pub boundary: Option<Mesh>,
    /// Whether some of the boundary may lie inside another child.
    pub layered: bool,
    /// Set if the mesh is only some of the boundary, so that the children must say what is inside. No
    /// crack between them is wider.
    pub crack: Option<f64>,
    cost: Cost,
}

/// What a shape adds to a compound, with a shared child counted each time that it appears.
#[derive(Clone, Copy, Default)]
struct Cost {
    depth: usize,
    edges: u64,
}

impl Cost {
    fn of(shape: &Shape) -> Result<Self> {
        let edges = match &shape.form {
            Form::Plane(_) => {
                let needed = "bounded, to be part of a compound";
                return Err(Error::WrongShape { needed });
            }
            Form::Convex(convex) => convex.points.len() as u64,
            Form::Disc(_) | Form::Capsule(_) | Form::Rectangle(_) => 4,
            Form::Concave(concave) => match concave.as_compound() {
                Some(compound) => return Ok(compound.cost),
                None => concave.edge_count().max(1),
            },
        };
        Ok(Self { depth: 0, edges })
    }
}

impl Compound {
    pub(super) fn new(given: impl IntoIterator<Item = (Pose, Shape)>) -> Result<Self> {
        let (mut children, mut cost) = (Vec::new(), Cost::default());
        for (pose, shape) in given {
            let own = Cost::of(&shape)?;
            cost.depth = cost.depth.max(own.depth + 1);
            cost.edges += own.edges;
            if cost.depth > MAX_DEPTH {
                let (name, limit) = ("levels of nested compounds", MAX_DEPTH);
                return Err(Error::TooMany { name, limit });
            }
            if cost.edges > MAX_EDGES as u64 {
                let (name, limit) = ("edges in a compound", MAX_EDGES);
                return Err(Error::TooMany { name, limit });
            }
            children.push((check::pose(pose)?, shape));
        }
        super::build::at_least("children", children.len(), 1)?;

        let mut edges = Vec::new();
        for ((pose, shape), child) in children.iter().zip(0..) {
            if let Some(outline) = shape.input_edges() {
                push_child(&mut edges, &outline, *pose, Part::Child(child));
            }
        }
        for edge in &edges {
            check::point("a coordinate of a posed child", edge.start)?;
        }
        let mesh = Mesh::new(edges);
        // Each level of nesting joins all that is inside it again, so a deeper one gets less.
        let [small, large] = BUDGETS.map(|[least, each]| least + each * mesh.edges.len() as u64);
        let mut budget = small.min(large) / cost.depth as u64;
        let joined = join(&mesh, &mut budget);
        let is_same = |(a, b): (&Edge, &Edge)| a.ends() == b.ends() && a.next == b.next;
        let has_seams = |edges: &Vec<Edge>| {
            edges.len() != mesh.edges.len() || !edges.iter().zip(&mesh.edges).all(is_same)
        };
        Ok(Self {
            children,
            layered: joined.is_none() || union::is_layered(&mesh.edges),
            boundary: joined.filter(has_seams).map(Mesh::new),
            mesh,
            crack: None,
            cost,
        })
    }

    /// The children of a weld, with those of its exposed edges that are in a window.
    pub(super) fn partial(
        children: Vec<(Pose, Shape)>,
        mesh: Mesh,
        layered: bool,
        crack: f64,
    ) -> Self {
        Self {
            children,
            mesh,
            boundary: None,
            layered,
            crack: Some(crack),
            cost: Cost::default(),
        }
    }

    /// [`Outline::rings_enclose`], by asking each child.
    #[inline(never)]
    pub(super) fn children_enclose(&self, point: Vec2, counts: &dyn Fn(&Edge) -> bool) -> bool {
        let crack = self.crack.unwrap_or(0.0);
        let near = Bounds::around(point, Vec2::splat(crack));
        let is_clear = Outline::of_mesh(&self.mesh, 0.0).overlapping(near, |edge| {
            let is_near = edge.is_exposed() && edge.clipped_to(near).is_some();
            if is_near { Break(()) } else { Continue(()) }
        });
        is_in_solid(point, crack * f64::from(is_clear.is_continue()), &|point| {
            self.children.iter().any(|(pose, shape)| {
                (shape.exposed_edges()).is_some_and(|it| it.rings_enclose(*pose, point, counts))
            })
        })
    }
}

/// The rings of the union. It serves contacts only, so it may be rounded, and it may fail.
fn join(whole: &Mesh, budget: &mut u64) -> Option<Vec<Edge>> {
    let attempt = |mesh: &Mesh, most: u64, budget: &mut u64| {
        let left = Cell::new(most.min(*budget));
        // Gaps that are just about as wide as the weld distance can leave ends that do not meet.
        let edges = exposed(mesh, true, &left).or_else(|| exposed(mesh, false, &left));
        *budget -= most.min(*budget) - left.get();
        edges
    };
    let children: Vec<&[Edge]> = whole.edges.chunk_by(|a, b| a.part == b.part).collect();
    if children.len() <= GROUPS {
        return attempt(whole, u64::MAX, budget);
    }
    attempt(whole, CROWDED * whole.edges.len() as u64, budget).or_else(|| {
        let groups = children.chunks(children.len().div_ceil(GROUPS));
        let groups = groups.map(|group| join(&mesh_of(group), budget));
        attempt(
            &mesh_of(&groups.collect::<Option<Vec<_>>>()?),
            u64::MAX,
            budget,
        )
    })
}

fn exposed(mesh: &Mesh, closes_gaps: bool, budget: &Cell<u64>) -> Option<Vec<Edge>> {
    (budget.get() > 0).then_some(())?;
    let (edges, slack) = (&mesh.edges[..], tolerance::band(mesh.bounds.max_abs()));
    let is_covered = |index: usize, point: Vec2| {
        let (exit, mut turns) = (way_out(mesh.bounds.grown(4.0 * slack), point), 0);
        let _ = Outline::of_mesh(mesh, 0.0).overlapping::<()>(Bounds::new(point, exit), |other| {
            if union::is_same_layer(other, &edges[index]) {
                turns += winding([point, exit], other.ends());
            }
            budget.set(budget.get().saturating_sub(1));
            Continue(())
        });
        turns != 0
    };
    let union = Union {
        edges,
        owners: &owners(edges, slack),
        windows: &[],
        slack,
        closes_gaps,
        is_covered: &is_covered,
        budget,
    };
    let pieces = union.pieces()?;
    let is_sound = |piece: &ExposedPiece| {
        let edge = &edges[piece.source];
        (piece.links[1].is_some() || edge.is_one_sided())
            && (piece.ends[0] != piece.ends[1] || edge.start == edge.end)
    };
    // Slivers thinner than the slack can hide each other, and must not all vanish.
    let is_whole = pieces.iter().all(is_sound) && pieces.is_empty() == edges.is_empty();
    is_whole.then(|| union::rings(edges, &pieces))
}

/// Edges with one owner never hide each other. That is so for a solid ring, and for all the rings
/// that are no thicker than rounding, which would otherwise vanish. A line may run back over itself.
fn owners(edges: &[Edge], slack: f64) -> Vec<u32> {
    const SLIVERS: u32 = u32::MAX;
    let mut owners = Vec::with_capacity(edges.len());
    for ring in edges.chunk_by(|_, next| !next.seed) {
        let (first, count) = (owners.len() as u32, ring.len() as u32);
        let area = |it: &Edge| (it.start - ring[0].start).cross(it.vector()) / 2.0;
        let area = ring.iter().map(area).sum::<f64>().abs();
        let perimeter: f64 = ring.iter().map(|it| it.vector().length()).sum();
        owners.extend((first..first + count).map(|index| match ring[0].kind {
            EdgeKind::Solid if area <= slack * perimeter => SLIVERS,
            EdgeKind::Solid => first,
            _ => index,
        }));
    }
    owners
}

/// One mesh of several lists of rings. A ring's edges lie together, from its seed on.
fn mesh_of(lists: &[impl AsRef<[Edge]>]) -> Mesh {
    let mut edges = Vec::new();
    for ring in (lists.iter()).flat_map(|it| it.as_ref().chunk_by(|_, next| !next.seed)) {
        push_ring(&mut edges, ring.iter().copied());
    }
    Mesh::new(edges)
}

/// Copies a child's edges ring by ring, which finds the hidden ones too.
fn push_child(edges: &mut Vec<Edge>, outline: &Outline<'_>, pose: Pose, part: Part) {
    let mut unvisited = BTreeMap::new();
    outline.for_each(|edge| _ = unvisited.insert(edge.key(), *edge));
    while let Some((key, first)) = unvisited.pop_first() {
        let mut ring = vec![first];
        let mut edge = outline.next(&first);
        while edge.key() != key {
            unvisited.remove(&edge.key());
            ring.push(edge);
            edge = outline.next(&edge);
        }
        let posed = |edge: &Edge| Edge {
            part,
            ..edge.posed(pose)
        };
        let mut ring: Vec<Edge> = ring.iter().map(posed).collect();
        // Posing can merge the ends of a short edge.
        let lone = ring[0];
        ring.retain(|edge| edge.start != edge.end);
        if ring.is_empty() {
            ring.push(lone);
        }
        push_ring(edges, ring);
    }
}
