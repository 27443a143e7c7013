//! What polygons, polylines, tile maps and compounds have in common.

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::compound::Compound;
use super::patches::Patches;
use super::raster::LazyRaster;
use super::tiles::TileMap;
use super::{Form, OrientedBox, Outline, Shape};
use crate::math::{BoundingCircle, Bounds, Pose, Vec2, power_of_two_above, prefetch};
use crate::surface::Mesh;

#[derive(Clone)]
pub(crate) struct Concave {
    pub(super) recipe: Recipe,
    pub radius: f64,
    /// These two take in the radii of a compound's children.
    pub core_circle: BoundingCircle,
    pub core_box: OrientedBox,
    /// An upper bound on the core's coordinates, which the tolerances are shares of. A tile map's is a
    /// power of two, so that few edits change it.
    pub max_abs: f64,
    pub(super) patches: OnceLock<Arc<Patches>>,
}

/// What a shape was built from, and its edges. Rounded copies share it.
#[derive(Clone)]
pub(super) enum Recipe {
    Polygon(Arc<Polygon>),
    Polyline(Arc<Polyline>),
    Tiles(TileMap),
    Compound(Arc<Compound>),
}

pub(super) struct Polygon {
    pub points: Vec<Vec2>,
    pub holes: Vec<Vec<Vec2>>,
    pub mesh: Mesh,
    /// The mesh with its edges cut where other rings touch them, if any do. Posing bends such an
    /// edge, so this cannot decide what touches.
    pub boundary: Option<Box<Mesh>>,
    /// Its edges are so far apart that fewer scalings than this, one after another, leave it valid.
    pub scalings: u16,
    pub raster: LazyRaster,
}

pub(super) struct Polyline {
    pub points: Vec<Vec2>,
    pub closed: bool,
    pub one_sided: bool,
    pub mesh: Mesh,
}

impl Recipe {
    fn mesh(&self) -> Result<&Mesh, &TileMap> {
        match self {
            Self::Polygon(polygon) => Ok(&polygon.mesh),
            Self::Polyline(polyline) => Ok(&polyline.mesh),
            Self::Compound(compound) => Ok(&compound.mesh),
            Self::Tiles(tiles) => Err(tiles),
        }
    }

    pub(super) fn exposed_edges(&self) -> Result<&Mesh, &TileMap> {
        match self {
            Self::Compound(compound) => Ok(compound.boundary.as_ref().unwrap_or(&compound.mesh)),
            Self::Polygon(polygon) => Ok(polygon.boundary.as_deref().unwrap_or(&polygon.mesh)),
            _ => self.mesh(),
        }
    }

    /// A shape's circle, box and [`Concave::max_abs`].
    pub(super) fn extent(&self) -> (BoundingCircle, OrientedBox, f64) {
        let (circle, volume) = match self.mesh() {
            Ok(mesh) if !mesh.edges.is_empty() => mesh_extent(mesh),
            Err(tiles) if !tiles.bounds.is_empty() => box_extent(tiles.bounds),
            _ => box_extent(Bounds::new(Vec2::ZERO, Vec2::ZERO)),
        };
        let max_abs = 2.0 * circle.center.max_abs() + circle.radius;
        match self {
            Self::Tiles(_) => (circle, volume, power_of_two_above(max_abs)),
            _ => (circle, volume, max_abs),
        }
    }

    pub(super) fn into_shape(self) -> Shape {
        let (core_circle, core_box, max_abs) = self.extent();
        let concave = Concave {
            recipe: self,
            radius: 0.0,
            core_circle,
            core_box,
            max_abs,
            patches: OnceLock::new(),
        };
        Form::Concave(Arc::new(concave)).into()
    }
}

fn box_extent(bounds: Bounds) -> (BoundingCircle, OrientedBox) {
    let circle = BoundingCircle::of_points(&[bounds.min, bounds.max]);
    (circle, OrientedBox::upright(bounds))
}

fn mesh_extent(mesh: &Mesh) -> (BoundingCircle, OrientedBox) {
    let points: SmallVec<[Vec2; 32]> = mesh.edges.iter().map(|edge| edge.start).collect();
    let mut circle = BoundingCircle::of_points(&points);
    let mut volume = OrientedBox::of_points(&points);
    for edge in mesh.edges.iter().filter(|edge| edge.radius > 0.0) {
        let reach = circle.center.distance(edge.start) + edge.radius;
        circle.radius = crate::math::max(circle.radius, reach);
        let turned = volume.rot.inverse().apply(edge.start);
        volume.bounds = (volume.bounds).union(Bounds::around(turned, Vec2::splat(edge.radius)));
    }
    (circle, volume)
}

impl Concave {
    #[inline]
    pub(super) fn input_edges(&self) -> Outline<'_> {
        self.outline_of(self.recipe.mesh())
    }

    #[inline]
    pub(crate) fn exposed_edges(&self) -> Outline<'_> {
        self.outline_of(self.recipe.exposed_edges())
    }

    #[inline]
    fn outline_of<'a>(&'a self, source: Result<&'a Mesh, &'a TileMap>) -> Outline<'a> {
        match source {
            Ok(mesh) => {
                let mut outline = Outline::of_mesh(mesh, self.radius);
                outline.interior = self.as_compound().filter(|it| it.crack.is_some());
                outline
            }
            Err(tiles) => Outline::of_tiles(tiles, self.radius),
        }
    }

    pub(super) fn as_compound(&self) -> Option<&Compound> {
        match &self.recipe {
            Recipe::Compound(compound) => Some(compound),
            _ => None,
        }
    }

    pub(super) fn edge_count(&self) -> u64 {
        match self.recipe.mesh() {
            Ok(mesh) => mesh.edges.len() as u64,
            Err(tiles) => tiles.edge_count(),
        }
    }

    /// Exactly whether a world point is in the posed core. A polyline holds none.
    pub(crate) fn encloses(&self, pose: Pose, point: Vec2) -> bool {
        !matches!(self.recipe, Recipe::Polyline(_)) && self.exposed_edges().encloses(pose, point)
    }

    /// Whether the boundary differs from the outline.
    pub(crate) fn has_seams(&self) -> bool {
        match &self.recipe {
            Recipe::Polygon(polygon) => polygon.boundary.is_some(),
            Recipe::Compound(compound) => compound.boundary.is_some(),
            _ => false,
        }
    }

    /// Whether some of the boundary may lie inside the shape.
    pub(crate) fn is_layered(&self) -> bool {
        self.as_compound().is_some_and(|compound| compound.layered)
    }
}

impl Shape {
    /// False if it has no one-sided edge.
    pub(crate) fn may_be_one_sided(&self) -> bool {
        self.as_concave().is_some_and(|it| match &it.recipe {
            Recipe::Polygon(_) => false,
            Recipe::Polyline(polyline) => polyline.one_sided,
            Recipe::Tiles(map) => !map.is_plain(),
            Recipe::Compound(compound) => compound.layered,
        })
    }

    /// Asks for the memory that is `hops` pointers away on the way to a concave shape's edges.
    /// Calls with 0 to 3, some time apart, bring it all in without waiting for any.
    #[inline]
    pub(crate) fn prefetch(&self, hops: usize) {
        if hops == 0 {
            return prefetch(self);
        }
        let Form::Concave(concave) = &self.form else {
            return;
        };
        if hops == 1 {
            prefetch(&concave.recipe);
            prefetch(&concave.core_circle);
            return prefetch(&concave.core_box);
        }
        if let (2, Recipe::Polygon(polygon)) = (hops, &concave.recipe) {
            prefetch(&polygon.boundary);
        }
        match concave.recipe.mesh() {
            Ok(mesh) if hops == 2 => mesh.prefetch(),
            Ok(mesh) => mesh.prefetch_edges(),
            _ => {}
        }
    }
}
