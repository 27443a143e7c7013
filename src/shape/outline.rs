//! The boundary of any bounded shape, as linked edges that can be searched.

use std::ops::ControlFlow;

use super::compound::Compound;
use super::convex_edges::ConvexEdges;
use super::tiles::TileMap;
use super::{Form, Shape};
use crate::geometry::exact;
use crate::math::tree::{STOP, meeting, worth_visiting};
use crate::math::{Bounds, Pose, Vec2, max, min, tolerance};
use crate::surface::{Edge, EdgeKind, Mesh, Packets, Part, joint_reach, way_out, winding};

/// Up to this many edges, looking at each is quicker than walking a tree.
const FEW_EDGES: usize = 16;

/// The edges of a shape's core, in the shape's own space.
#[derive(Clone, Copy)]
pub(crate) struct Outline<'a> {
    source: Source<'a>,
    /// Added to each edge's own.
    radius: f64,
    bounds: Bounds,
    /// What says whether a point is inside, if the edges are only some of the boundary.
    pub(super) interior: Option<&'a Compound>,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Convex(ConvexEdges<'a>),
    Mesh(&'a Mesh),
    Tiles(&'a TileMap),
}

impl Shape {
    /// The edges for which touching is exact. A compound has all of its children's, even those
    /// that lie inside one another. Lines and half-planes have no outline.
    #[inline(always)]
    pub(crate) fn input_edges(&self) -> Option<Outline<'_>> {
        match &self.form {
            Form::Plane(_) => None,
            Form::Concave(concave) => Some(concave.input_edges()),
            _ => Some(Outline::of_convex(
                ConvexEdges::of(&self.form),
                self.radius(),
            )),
        }
    }

    /// The outline without the seams between a compound's children of equal radius. Where they
    /// cross, its vertices are rounded. Wherever its rings meet, each has a vertex.
    #[inline(always)]
    pub(crate) fn exposed_edges(&self) -> Option<Outline<'_>> {
        match &self.form {
            Form::Concave(concave) => Some(concave.exposed_edges()),
            _ => self.input_edges(),
        }
    }
}

impl<'a> Outline<'a> {
    fn of_convex(ring: ConvexEdges<'a>, radius: f64) -> Self {
        Self {
            bounds: Bounds::of_points((0..ring.len()).map(|id| ring.vertex(id))),
            source: Source::Convex(ring),
            radius,
            interior: None,
        }
    }

    #[inline]
    pub(super) fn of_mesh(mesh: &'a Mesh, radius: f64) -> Self {
        Self {
            source: Source::Mesh(mesh),
            radius,
            bounds: mesh.bounds,
            interior: None,
        }
    }

    #[inline]
    pub(super) fn of_tiles(tiles: &'a TileMap, radius: f64) -> Self {
        Self {
            source: Source::Tiles(tiles),
            radius,
            bounds: tiles.bounds,
            interior: None,
        }
    }

    /// The box about the core, without any radius. It is empty for a map with no tiles.
    #[inline]
    pub(crate) fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// No edge has a greater radius.
    #[inline]
    pub(crate) fn greatest_radius(&self) -> f64 {
        match self.source {
            Source::Mesh(mesh) => mesh.greatest_radius + self.radius,
            _ => self.radius,
        }
    }

    #[inline(always)]
    pub(crate) fn packets(&self) -> Option<&'a Packets> {
        match self.source {
            Source::Mesh(mesh) => mesh.packets.as_ref(),
            _ => None,
        }
    }

    /// The id of the edge before one. A tile map's edges are not numbered.
    #[inline(always)]
    pub(crate) fn prev_id(&self, id: usize) -> usize {
        self.edge(id as u32).prev as usize
    }

    /// Whether one of its rings could fit in a box of this size.
    #[inline]
    pub(crate) fn may_fit(&self, size: Vec2) -> bool {
        match self.source {
            Source::Tiles(map) if map.is_plain() => map.size.x <= size.x && map.size.y <= size.y,
            _ => true,
        }
    }

    /// Whether its edges are only some of the boundary.
    #[inline]
    pub(crate) fn is_partial(&self) -> bool {
        self.interior.is_some()
    }

    /// A point or a segment has none.
    #[inline]
    pub(crate) fn may_have_area(&self) -> bool {
        !matches!(&self.source, Source::Convex(ring) if ring.len() < 3)
    }

    /// The edge that starts where `edge` ends, or else the one that ends where it starts.
    #[inline(always)]
    pub(crate) fn neighbor(&self, edge: &Edge, is_next: bool) -> Edge {
        match self.source {
            Source::Tiles(tiles) => self.rounded(&tiles.neighbor(edge, is_next)),
            _ => self.edge(if is_next { edge.next } else { edge.prev }),
        }
    }

    #[inline(always)]
    pub(crate) fn next(&self, edge: &Edge) -> Edge {
        self.neighbor(edge, true)
    }

    #[inline(always)]
    pub(crate) fn prev(&self, edge: &Edge) -> Edge {
        self.neighbor(edge, false)
    }

    /// The edge with this [`Edge::key`].
    #[inline]
    pub(crate) fn find(&self, (part, id): (Part, u32)) -> Edge {
        match (&self.source, part) {
            (Source::Tiles(tiles), Part::Tile(cell)) => self.rounded(&tiles.edge(cell, id)),
            _ => self.edge(id),
        }
    }

    /// Whether two of its solids may meet at a vertex. Square tiles that do so make an inside corner.
    #[inline(always)]
    pub(crate) fn may_pinch(&self, is_inside_corner: bool) -> bool {
        match self.source {
            Source::Convex(_) => false,
            Source::Mesh(mesh) => mesh.is_pinched,
            Source::Tiles(map) => is_inside_corner || !map.is_plain(),
        }
    }

    /// Whether an edge may go straight on from the last, once their ends may move by `slack`.
    #[inline(always)]
    pub(crate) fn may_go_straight(&self, slack: f64) -> bool {
        !matches!(self.source, Source::Mesh(mesh) if mesh.least_bend > 2.0 * slack)
    }

    /// Ends this near each other are one vertex.
    pub(crate) fn joint_reach(&self) -> f64 {
        joint_reach(self.bounds)
    }

    /// A tile map is taken to have more.
    pub(crate) fn has_at_most(&self, edges: usize) -> bool {
        match &self.source {
            Source::Convex(ring) => ring.len() as usize <= edges,
            Source::Mesh(mesh) => mesh.edges.len() <= edges,
            _ => false,
        }
    }

    /// Visits the edges that may do no worse than `limit`, roughly the most promising first.
    ///
    /// `lower_bound` rates a box about some edges' cores, with infinity for a miss. `visit` returns
    /// the new limit, or [`STOP`]. A tie with the limit is visited.
    #[inline]
    pub(crate) fn search(
        &self,
        limit: f64,
        lower_bound: impl Fn(Bounds) -> f64,
        mut visit: impl FnMut(&Edge) -> f64,
    ) {
        self.descend(limit, &lower_bound as &dyn Fn(Bounds) -> f64, &mut visit);
    }

    /// It is compiled once for each type of `lower_bound`, so there are only two.
    #[inline(never)]
    fn descend(
        &self,
        mut limit: f64,
        lower_bound: impl Fn(Bounds) -> f64,
        visit: &mut dyn FnMut(&Edge) -> f64,
    ) {
        let mut offer = |edge: &Edge, limit: f64| {
            crate::counter::count(1);
            if worth_visiting(lower_bound(edge.bounds()), limit) && edge.kind != EdgeKind::Hidden {
                visit(&self.rounded(edge))
            } else {
                limit
            }
        };
        match &self.source {
            Source::Convex(ring) => {
                for id in 0..ring.len() {
                    limit = offer(&ring.edge(id), limit);
                }
            }
            Source::Mesh(mesh) if mesh.edges.len() <= FEW_EDGES => {
                for edge in &mesh.edges {
                    limit = offer(edge, limit);
                }
            }
            Source::Mesh(mesh) => mesh.tree().search(limit, &lower_bound, |id, limit| {
                offer(&mesh.edges[id as usize], limit)
            }),
            Source::Tiles(tiles) => tiles.search(limit, &lower_bound, &mut offer),
        }
    }

    /// Visits the edges whose cores' boxes meet `region`, until `visit` breaks.
    #[inline]
    pub(crate) fn overlapping<T>(
        &self,
        region: Bounds,
        mut visit: impl FnMut(&Edge) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        if let Source::Mesh(mesh) = self.source
            && mesh.edges.len() <= FEW_EDGES
        {
            let meets =
                |edge: &Edge| region.intersects(edge.bounds()) & (edge.kind != EdgeKind::Hidden);
            for edge in sifted(&mesh.edges, meets) {
                visit(&self.rounded(edge))?;
            }
            return ControlFlow::Continue(());
        }
        let mut flow = ControlFlow::Continue(());
        self.within(region, &mut |edge| {
            flow = visit(edge);
            if flow.is_break() { STOP } else { 0.0 }
        });
        flow
    }

    #[inline(never)]
    fn within(&self, region: Bounds, visit: &mut dyn FnMut(&Edge) -> f64) {
        match self.source {
            Source::Tiles(map) if self.radius == 0.0 => map.overlapping(region, visit),
            Source::Tiles(map) => map.overlapping(region, &mut |edge| visit(&self.rounded(edge))),
            _ => self.descend(0.0, meeting(region), visit),
        }
    }

    /// Visits the edges that come within `reach` of `origin + heading * time`, for a time from 0 to
    /// `limit`, and some others, some more than once. `visit` returns the new limit.
    #[inline]
    pub(crate) fn along(
        &self,
        ray: [Vec2; 2],
        reach: f64,
        limit: f64,
        visit: &mut dyn FnMut(&Edge) -> f64,
    ) {
        debug_assert!(self.greatest_radius() == 0.0 && reach > 0.0);
        if !matches!(self.source, Source::Tiles(map) if map.walk(ray, reach, limit, visit)) {
            self.descend_along(ray, reach, limit, visit);
        }
    }

    #[inline(never)]
    fn descend_along(
        &self,
        [origin, heading]: [Vec2; 2],
        reach: f64,
        limit: f64,
        visit: &mut dyn FnMut(&Edge) -> f64,
    ) {
        // An infinite pace times a gap of zero would be NaN.
        let pace = [heading.x, heading.y].map(|it| (1.0 / it).clamp(-f64::MAX, f64::MAX));
        let start = Bounds::around(origin, Vec2::splat(reach));
        let time_to = |bounds: Bounds| {
            let gaps = [bounds.min - start.max, bounds.max - start.min];
            let [one, other] = gaps.map(|gap| Vec2::new(gap.x * pace[0], gap.y * pace[1]));
            let (enter, leave) = (one.min(other), one.max(other));
            let enter = max(max(enter.x, enter.y), 0.0);
            if enter <= min(leave.x, leave.y) {
                enter
            } else {
                f64::INFINITY
            }
        };
        let Source::Mesh(mesh) = self.source else {
            return self.search(limit, time_to, visit);
        };
        // An edge is no dearer to test than its box.
        mesh.tree().search(limit, time_to, |id, limit| {
            crate::counter::count(1);
            let edge = &mesh.edges[id as usize];
            if edge.is_exposed() {
                visit(edge)
            } else {
                limit
            }
        });
    }

    pub(crate) fn tile_map(&self) -> Option<&'a TileMap> {
        match self.source {
            Source::Tiles(map) => Some(map),
            _ => None,
        }
    }

    /// Visits every edge.
    pub(crate) fn for_each(&self, mut visit: impl FnMut(&Edge)) {
        let all = |edge: &Edge| {
            visit(edge);
            0.0
        };
        self.search(0.0, |_| 0.0, all);
    }

    /// An edge of a shape that is surely in one piece, and collides on all sides.
    #[inline]
    pub(crate) fn sole_seed(&self) -> Option<Edge> {
        let whole = match self.source {
            Source::Convex(_) => true,
            Source::Mesh(mesh) => (mesh.edges.first())
                .is_some_and(|edge| matches!(edge.part, Part::Edge { .. }) && !edge.is_one_sided()),
            Source::Tiles(_) => false,
        };
        whole.then(|| self.edge(0))
    }

    /// Exactly whether a world point is in or on the posed core. Radii do not count, and parts that
    /// have no area hold nothing.
    pub(crate) fn encloses(&self, pose: Pose, point: Vec2) -> bool {
        self.rings_enclose(pose, point, |_| true)
    }

    /// The same for the rings whose edges `count`.
    pub(crate) fn rings_enclose(
        &self,
        pose: Pose,
        point: Vec2,
        counts: impl Fn(&Edge) -> bool,
    ) -> bool {
        let local = pose.apply_inverse(point);
        if let Some(compound) = self.interior {
            return compound.children_enclose(local, &counts);
        }
        let band = tolerance::band(pose.position().max_abs() + local.max_abs());
        let near = Bounds::around(local, Vec2::splat(band));
        if let Source::Tiles(tiles) = self.source
            && let Some(solid) = tiles.throughout(near)
        {
            return solid;
        }
        let band = band + tolerance::band(self.bounds.max_abs());
        if self.bounds.is_empty() || !self.bounds.grown(band).contains(local) {
            return false;
        }
        let exit = way_out(self.bounds.grown(4.0 * band), local);
        let toward = pose.apply(exit);
        let mut turns = 0;
        let on_edge = self.overlapping(Bounds::new(local, exit).grown(band), |edge| {
            let ends @ [a, b] = edge.posed(pose).ends();
            if edge.kind == EdgeKind::Solid && counts(edge) {
                if Bounds::new(a, b).contains(point) && exact::side(a, b, point).is_eq() {
                    return ControlFlow::Break(());
                }
                turns += winding([point, toward], ends);
            }
            ControlFlow::Continue(())
        });
        on_edge.is_break() || turns != 0
    }

    /// An edge by its `id`. A tile map's edges are not numbered.
    #[inline(always)]
    pub(crate) fn edge(&self, id: u32) -> Edge {
        match &self.source {
            Source::Convex(ring) => self.rounded(&ring.edge(id)),
            Source::Mesh(mesh) => self.rounded(&mesh.edges[id as usize]),
            Source::Tiles(_) => unreachable!("a tile's edge is found from its cell"),
        }
    }

    #[inline(always)]
    fn rounded(&self, edge: &Edge) -> Edge {
        Edge {
            radius: edge.radius + self.radius,
            ..*edge
        }
    }
}

/// Filters at most 32 items. Gathering the verdicts as bits spares a hard-to-predict branch for each.
#[inline(always)]
pub(crate) fn sifted<T>(items: &[T], keep: impl Fn(&T) -> bool) -> impl Iterator<Item = &T> {
    sifted_indices(items, keep).map(|index| &items[index])
}

#[inline(always)]
pub(super) fn sifted_indices<T>(
    items: &[T],
    keep: impl Fn(&T) -> bool,
) -> impl Iterator<Item = usize> {
    let mut bits = (items.iter()).rfold(0, |bits, item| bits << 1 | u32::from(keep(item)));
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(index)
    })
}
