//! Compounds, whose children's edges are gathered into one mesh.

use std::collections::BTreeMap;

use super::{Form, Outline, Shape};
use crate::error::{Error, Result};
use crate::math::{Pose, check};
use crate::surface::{Edge, MAX_EDGES, Mesh, Part, union};

/// How deep compounds may nest. It bounds the recursion of comparing, copying and dropping them.
pub(crate) const MAX_DEPTH: usize = 32;

pub(super) struct Compound {
    pub children: Vec<(Pose, Shape)>,
    pub mesh: Mesh,
    /// Absent if it would be the mesh itself, or could not be found.
    pub boundary: Option<Mesh>,
    /// Whether some of the boundary may lie inside another child.
    pub layered: bool,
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
        let union::Union { boundary, layered } = union::of(&mesh, cost.depth);
        Ok(Self {
            children,
            mesh,
            boundary,
            layered,
            cost,
        })
    }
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
        crate::surface::push_ring(edges, ring);
    }
}
