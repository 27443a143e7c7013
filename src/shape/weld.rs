//! The surface of several posed shapes that act as one solid, within some windows.

use std::cell::Cell;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use smallvec::SmallVec;

use super::compound::Compound;
use super::concave::Recipe;
use super::{Outline, Posed, Shape};
use crate::math::{Bounds, Pose, Vec2, max, sort_by, tolerance};
use crate::surface::union::{self, BoxIndex, ExposedPiece, Union};
use crate::surface::{ChainSegment, Edge, EdgeKind, Mesh, Part};

/// It reads only the edges in the windows, however large the members are.
pub(crate) struct Weld<'a> {
    members: &'a [Posed<'a>],
    /// It holds all the windows.
    bounds: Bounds,
    /// The edges in the windows: each one's member, itself in that member's space, and itself posed.
    /// A posed one's part is its own position in these lists.
    owners: Vec<u32>,
    local: Vec<Edge>,
    posed: Vec<Edge>,
    pieces: Vec<ExposedPiece>,
}

impl Outline<'_> {
    /// Lists the edges whose boxes meet a region, in an order that the region does not affect.
    #[inline]
    pub(crate) fn edges_in(&self, region: Bounds) -> SmallVec<[Edge; 8]> {
        let mut edges = SmallVec::<[Edge; 8]>::new();
        let _ = self.overlapping::<()>(region, |edge| {
            edges.push(*edge);
            Continue(())
        });
        sort_by(&mut edges, |a, b| a.key().cmp(&b.key()));
        edges
    }

    #[inline]
    pub(crate) fn segment(&self, edge: &Edge) -> ChainSegment {
        ChainSegment::new(edge, [self.prev(edge), self.next(edge)])
    }
}

impl<'a> Posed<'a> {
    /// The exposed edges of a bounded shape, and a box in their space that holds the core of each
    /// whose surface reaches into a window.
    #[inline]
    pub(crate) fn seen_through(self, window: Bounds) -> (Outline<'a>, Bounds) {
        let outline = (self.shape.exposed_edges()).expect("the shape is bounded");
        let band = tolerance::band(window.max_abs() + self.pose.position().max_abs());
        let window = window.grown(outline.greatest_radius() + band);
        (outline, window.posed(self.pose.inverse()))
    }

    /// Whether a bounded shape has an edge in a window or holds it. Unlike a test of bounds, this
    /// is never true of a body that the grid would leave out.
    pub(crate) fn reaches_into(self, window: Bounds) -> bool {
        let (outline, region) = self.seen_through(window);
        let found = outline.overlapping(region, |edge| {
            (edge.posed(self.pose).clipped_to(window.grown(edge.radius)))
                .map_or(Continue(()), |_| Break(()))
        });
        found.is_break() || outline.encloses(self.pose, window.center())
    }
}

impl<'a> Weld<'a> {
    pub(crate) fn new(members: &'a [Posed<'a>], windows: &[Bounds]) -> Self {
        let (mut owners, mut local, mut posed) = (Vec::new(), Vec::new(), Vec::new());
        for (member, owner) in members.iter().zip(0..) {
            let mut edges = SmallVec::<[Edge; 8]>::new();
            for (outline, region) in windows.iter().map(|&it| member.seen_through(it)) {
                edges.extend(outline.edges_in(region));
            }
            sort_by(&mut edges, |a, b| a.key().cmp(&b.key()));
            edges.dedup_by_key(|it| it.key());
            for edge in edges {
                let mut world = edge.posed(member.pose);
                world.part = Part::Child(posed.len() as u32);
                // Posing can merge the ends of a short edge.
                let has_collapsed = world.start == world.end && edge.start != edge.end;
                let is_in = |it: &Bounds| world.clipped_to(it.grown(edge.radius)).is_some();
                if !has_collapsed && windows.iter().any(is_in) {
                    owners.push(owner);
                    local.push(edge);
                    posed.push(world);
                }
            }
        }
        let bounds = members
            .iter()
            .map(|it| it.loose_bounds().unwrap_or(Bounds::EMPTY));
        let bounds = BoxIndex::new(bounds.collect());
        let is_covered = |index: usize, point: Vec2| {
            let (mut about, radius) = (SmallVec::new(), posed[index].radius);
            bounds.find(Bounds::new(point, point), &mut about);
            let mut others = about.into_iter().filter(|&it| it != owners[index] as usize);
            others.any(|other| {
                let Posed { shape, pose } = members[other];
                (shape.exposed_edges()).is_some_and(|it| it.layer_encloses(pose, point, radius))
            })
        };
        let union = Union {
            edges: &posed,
            owners: &owners,
            windows,
            slack: 0.0,
            closes_gaps: true,
            is_covered: &is_covered,
            budget: &Cell::new(u64::MAX),
        };
        let pieces = union.pieces().unwrap_or_default();
        Self {
            members,
            bounds: windows.iter().copied().fold(Bounds::EMPTY, Bounds::union),
            owners,
            local,
            posed,
            pieces,
        }
    }

    /// How many edges were read, hidden ones included.
    pub(crate) fn edge_count(&self) -> usize {
        self.posed.len()
    }

    /// The most that closing gaps has moved the surface.
    pub(crate) fn tolerance(&self) -> f64 {
        let greatest = |of: fn(&Edge) -> f64| self.posed.iter().map(of).fold(0.0, max);
        let magnitude = greatest(|it| it.bounds().max_abs());
        tolerance::welded(magnitude, 2.0 * greatest(|it| it.vector().max_abs()))
    }

    /// The member and the edge that a part of [`Weld::shape`] stands for.
    pub(crate) fn source(&self, part: Part) -> Option<(usize, &Edge)> {
        let Part::Child(index) = part else {
            return None;
        };
        Some((
            self.owners[index as usize] as usize,
            &self.local[index as usize],
        ))
    }

    /// Each exposed piece with its member, in order of member. An edge that meets no other member
    /// gives the very segment that it does alone.
    pub(crate) fn segments(&self) -> impl Iterator<Item = (usize, ChainSegment)> {
        self.pieces.iter().map(|piece| {
            let (owner, edge) = (self.owners[piece.source], &self.posed[piece.source]);
            let Posed { shape, pose } = self.members[owner as usize];
            let outline = shape.exposed_edges().expect("a member is bounded");
            let mut segment = outline.segment(&self.local[piece.source]);
            for (end, link) in piece.links.into_iter().enumerate() {
                if piece.ends[end] != edge.ends()[end] {
                    let offset = pose.apply_inverse(piece.ends[end]) - segment.base;
                    segment.span[end] = segment.normal.cross(offset);
                }
                let Some(other) = link.map(|it| self.pieces[it as usize].source) else {
                    continue;
                };
                let normal = self.local[other].normal().unwrap_or(-segment.normal);
                let rot = self.members[self.owners[other] as usize].pose.rot();
                if other == piece.source || self.owners[other] != owner {
                    segment.neighbors[end] = match rot == pose.rot() {
                        true => normal,
                        false => pose.rot().inverse().apply(rot.apply(normal)),
                    };
                }
            }
            (owner as usize, segment)
        })
    }

    /// A shape about `origin` that is the solid as far as the windows go. `None` if they have no
    /// exposed edge.
    pub(crate) fn shape(&self, origin: Vec2) -> Option<Shape> {
        self.pieces.first()?;
        let back = Pose::at(-origin);
        let edges = union::rings(&self.posed, &self.pieces);
        let mut mesh = Mesh::new(edges.iter().map(|edge| edge.posed(back)).collect());
        mesh.bounds = mesh.bounds.union(self.bounds.shifted(-origin));
        let child = |it: &Posed<'_>| (it.pose.translated(-origin), it.shape.clone());
        let is_layered = union::is_layered(&self.posed) || !is_one_layer(self.members);
        let children = self.members.iter().map(child).collect();
        let compound = Compound::partial(children, mesh, is_layered, self.tolerance());
        Some(Recipe::Compound(Arc::new(compound)).into_shape())
    }
}

/// Whether a point is in a solid whose members may leave cracks, given that no surface is within
/// `room` of it. `encloses` asks the members. No crack holds both of the points that it tries.
#[inline]
pub(crate) fn is_in_solid(point: Vec2, room: f64, encloses: &dyn Fn(Vec2) -> bool) -> bool {
    /// Shorter than 1, and at a slope that no drawn edge has.
    const ASIDE: Vec2 = Vec2::new(std::f64::consts::FRAC_1_PI, std::f64::consts::LN_2);
    encloses(point) || (room > 0.0 && encloses(point + ASIDE * room))
}

/// Whether all their solids have one radius, so that no exposed solid edge lies inside another.
pub(crate) fn is_one_layer(members: &[Posed<'_>]) -> bool {
    let radius = |it: &Posed<'_>| it.shape.exposed_edges().map(|it| it.greatest_radius());
    members.iter().all(|member| {
        !member.shape.as_concave().is_some_and(|it| it.is_layered())
            && radius(member) == radius(&members[0])
    })
}

impl Outline<'_> {
    /// Whether a point is in one of the solids of a radius.
    fn layer_encloses(&self, pose: Pose, point: Vec2, radius: f64) -> bool {
        let counts = |edge: &Edge| edge.kind == EdgeKind::Solid && edge.radius == radius;
        self.rings_enclose(pose, point, counts)
    }
}
