//! A grid over an outline, for the many small questions of movers. A patch is worked out when it
//! is first asked about, and then stands in for a search of the tree and for a ray to the outside.
//! It gives the answers that they would, in the same order.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::concave::Recipe;
use super::{Concave, Outline};
use crate::math::{Bounds, Pose, Vec2, max, tolerance};
use crate::surface::{Edge, EdgeKind};

/// An outline or a patch with no more edges is searched one edge at a time.
const FEW_EDGES: usize = 16;
const CELLS_PER_EDGE: usize = 4;
/// As a share of a cell. A patch has the edges that are this near to its cell.
const MARGIN: f64 = 0.75;
/// Where in its cell a patch's probe is. Drawn edges seldom pass through it.
const PROBE: Vec2 = Vec2::new(0.4871, 0.5317);

/// Square cells, about [`CELLS_PER_EDGE`] for each edge.
pub(super) struct Patches {
    origin: Vec2,
    size: f64,
    cells_per_unit: f64,
    counts: [usize; 2],
    /// Row by row. One with too many edges is `None`.
    cells: Box<[OnceLock<Option<Box<Patch>>>]>,
}

struct Patch {
    /// Of the edges whose boxes meet `bounds`.
    edges: SmallVec<[u32; 4]>,
    bounds: Bounds,
    probe: Vec2,
    holds_probe: bool,
}

impl Patches {
    fn new(bounds: Bounds, edges: usize) -> Self {
        let (extent, cells) = (bounds.size(), (CELLS_PER_EDGE * edges) as f64);
        let size = max(
            (extent.x * extent.y / cells).sqrt(),
            extent.max_abs() / cells,
        );
        let size = max(size, f64::MIN_POSITIVE);
        let counts = [extent.x, extent.y].map(|it| (it / size) as usize + 1);
        Self {
            origin: bounds.min,
            size,
            cells_per_unit: 1.0 / size,
            counts,
            cells: (0..counts[0] * counts[1])
                .map(|_| OnceLock::new())
                .collect(),
        }
    }
}

impl Patch {
    #[inline(never)]
    fn new(concave: &Concave, cell: Bounds) -> Option<Box<Self>> {
        let size = cell.size().x;
        let (bounds, probe) = (cell.grown(MARGIN * size), cell.min + PROBE * size);
        let mut edges = SmallVec::new();
        let search = concave.exposed_edges().overlapping(bounds, |edge| {
            edges.push(edge.id);
            match edges.len() > FEW_EDGES {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        search.is_continue().then(|| {
            Box::new(Self {
                edges,
                bounds,
                probe,
                holds_probe: concave.encloses(Pose::IDENTITY, probe),
            })
        })
    }

    /// By the edges between the probe and a point, unless a `band` of rounding could decide.
    #[inline]
    fn holds(&self, outline: &Outline<'_>, point: Vec2, band: f64) -> Option<bool> {
        let least = 8.0 * band * outline.bounds().size().max_abs();
        let is_between = |[a, b]: [Vec2; 2], ends: [Vec2; 2]| {
            let [one, other] = ends.map(|it| (b - a).cross(it - a));
            (one.abs() > least && other.abs() > least).then_some((one > 0.0) != (other > 0.0))
        };
        let (mut holds, path) = (self.holds_probe, [self.probe, point]);
        for edge in self.edges.iter().map(|&id| outline.edge(id)) {
            if edge.kind == EdgeKind::Solid && is_between(edge.ends(), path)? {
                holds ^= is_between(path, edge.ends())?;
            }
        }
        Some(holds)
    }
}

impl Concave {
    /// One that covers a region of the shape's own space.
    #[inline]
    fn patch(&self, region: Bounds) -> Option<&Patch> {
        let mesh = self.recipe.exposed_edges().ok()?;
        (!mesh.edges.is_empty()).then_some(())?;
        let new = || Arc::new(Patches::new(mesh.bounds, mesh.edges.len()));
        let patches = self.patches.get_or_init(new);
        let Vec2 { x, y } = (region.center() - patches.origin) * patches.cells_per_unit;
        let column = (x as u32 as usize).min(patches.counts[0] - 1);
        let row = (y as u32 as usize).min(patches.counts[1] - 1);
        let patch = patches.cells[row * patches.counts[0] + column].get_or_init(|| {
            let corner = patches.origin + Vec2::new(column as f64, row as f64) * patches.size;
            Patch::new(
                self,
                Bounds::new(corner, corner + Vec2::splat(patches.size)),
            )
        });
        (patch.as_deref())
            .filter(|it| it.bounds.contains(region.min) & it.bounds.contains(region.max))
    }

    /// Visits the exposed edges whose cores' boxes meet a region.
    #[inline]
    pub(crate) fn edges_near(&self, region: Bounds, mut visit: impl FnMut(&Edge)) {
        let outline = self.exposed_edges();
        if !outline.bounds().intersects(region) {
            return;
        }
        let is_large = !outline.has_at_most(FEW_EDGES);
        let Some(patch) = is_large.then(|| self.patch(region)).flatten() else {
            _ = outline.overlapping::<()>(region, |edge| {
                visit(edge);
                ControlFlow::Continue(())
            });
            return;
        };
        let edges = patch.edges.iter().map(|&id| outline.edge(id));
        (edges.filter(|it| it.bounds().intersects(region))).for_each(|it| visit(&it));
    }

    /// [`Concave::encloses`], for a place that is likely to be asked about again.
    #[inline]
    pub(crate) fn encloses_near(&self, pose: Pose, point: Vec2) -> bool {
        let by_patch = || {
            let is_plain = match &self.recipe {
                Recipe::Polygon(_) => true,
                Recipe::Compound(it) => !it.layered && it.crack.is_none(),
                Recipe::Polyline(_) | Recipe::Tiles(_) => false,
            };
            let local = is_plain.then(|| pose.apply_inverse(point))?;
            let band = tolerance::band(pose.position().max_abs() + local.max_abs() + self.max_abs);
            let patch = self.patch(Bounds::around(local, Vec2::splat(band)))?;
            patch.holds(&self.exposed_edges(), local, band)
        };
        let holds = by_patch();
        debug_assert!(holds.is_none_or(|it| it == self.encloses(pose, point)));
        holds.unwrap_or_else(|| self.encloses(pose, point))
    }
}
