//! A picture of a polygon, which tells at a glance where most points are.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::concave::Recipe;
use super::{Outline, Posed};
use crate::math::{Bounds, Pose, Vec2, max, min, tolerance};
use crate::surface::Mesh;

/// The cells along a side, for each square root of the edges, and the least and most of them.
const FINENESS: usize = 8;
const SIDES: [usize; 2] = [32, 1024];
/// In cells. One that an edge comes this near is left to the exact test.
const PADDING: f64 = 1.0 / 16.0;
/// Drawing costs about as much as testing this many points for each cell along a side.
const POINTS_PER_ROW: usize = 4;

/// It is drawn once the points that were asked about have cost as much as that.
#[derive(Default)]
pub(super) struct LazyRaster {
    asked: AtomicUsize,
    raster: OnceLock<Box<Raster>>,
}

struct Raster {
    origin: Vec2,
    /// Cells to a unit of length.
    scale: Vec2,
    side: usize,
    /// Whether each is inside, if no edge is near.
    cells: Box<[Option<bool>]>,
}

impl Posed<'_> {
    /// Whether a point is inside a polygon, if it is quick to tell and the point is clear of the outline.
    #[inline]
    pub(crate) fn clearly_holds(self, point: Vec2) -> Option<bool> {
        let concave = self.shape.as_concave().filter(|it| it.radius == 0.0)?;
        let Recipe::Polygon(polygon) = &concave.recipe else {
            return None;
        };
        let (local, band) = (
            self.pose.apply_inverse(point),
            tolerance::band(self.max_abs()),
        );
        if !polygon.mesh.bounds.grown(band).contains(local) {
            return Some(false);
        }
        let raster = match polygon.raster.raster.get() {
            Some(raster) => raster,
            None => polygon.raster.when_due(&polygon.mesh)?,
        };
        (2.0 * band * raster.scale.max_abs() < PADDING).then_some(())?;
        let Vec2 { x, y } = raster.in_cells(local);
        raster.cells[raster.index(y) * raster.side + raster.index(x)]
    }
}

impl LazyRaster {
    #[cold]
    fn when_due(&self, mesh: &Mesh) -> Option<&Raster> {
        let side = (FINENESS * mesh.edges.len().isqrt()).clamp(SIDES[0], SIDES[1]);
        let is_due =
            self.asked.fetch_add(1, Relaxed) >= POINTS_PER_ROW * side + mesh.edges.len() / 8;
        is_due.then(|| {
            &**self
                .raster
                .get_or_init(|| Box::new(Raster::new(mesh, side)))
        })
    }
}

impl Raster {
    fn new(mesh: &Mesh, side: usize) -> Self {
        let (size, count) = (mesh.bounds.size(), side as f64);
        let mut raster = Self {
            origin: mesh.bounds.min,
            scale: Vec2::new(count / size.x, count / size.y).min(Vec2::splat(f64::MAX)),
            side,
            cells: vec![Some(false); side * side].into(),
        };
        for edge in &mesh.edges {
            raster.blot(edge.ends().map(|it| raster.in_cells(it)));
        }
        // A run of clear cells is all inside or all outside.
        let outline = Outline::of_mesh(mesh, 0.0);
        for (y, row) in raster.cells.chunks_mut(side).enumerate() {
            let mut x = 0;
            for run in row.chunk_by_mut(|a, b| a == b) {
                let [across, up] = [x, y].map(|it| (it as f64 + 0.5) / count);
                let middle = raster.origin + Vec2::new(size.x * across, size.y * up);
                if run[0].is_some() {
                    run.fill(Some(outline.encloses(Pose::IDENTITY, middle)));
                }
                x += run.len();
            }
        }
        raster
    }

    /// Marks the cells that a segment comes near.
    fn blot(&mut self, [a, b]: [Vec2; 2]) {
        let bounds = Bounds::new(a, b).grown(PADDING);
        for row in self.index(bounds.min.y)..=self.index(bounds.max.y) {
            let [one, other] = match a.y == b.y {
                true => [a.x, b.x],
                false => [row as f64 - PADDING, (row + 1) as f64 + PADDING]
                    .map(|y| a.x + (b.x - a.x) * min(max((y - a.y) / (b.y - a.y), 0.0), 1.0)),
            };
            let columns =
                self.index(min(one, other) - PADDING)..=self.index(max(one, other) + PADDING);
            self.cells[row * self.side..][columns].fill(None);
        }
    }

    #[inline(always)]
    fn in_cells(&self, point: Vec2) -> Vec2 {
        let offset = point - self.origin;
        Vec2::new(offset.x * self.scale.x, offset.y * self.scale.y)
    }

    #[inline(always)]
    fn index(&self, at: f64) -> usize {
        (at as u32 as usize).min(self.side - 1)
    }
}
