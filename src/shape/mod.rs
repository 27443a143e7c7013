//! Shapes, their checks and their parts.

mod build;
mod build_concave;
mod compound;
mod concave;
mod convex;
mod convex_edges;
mod derive;
mod extent;
mod outline;
mod patches;
mod plane;
mod raster;
mod rings;
mod sector;
mod spacing;
mod stretch;
mod sweep_line;
mod tiles;
mod view;
mod weld;

use std::fmt;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

#[cfg(feature = "serde")]
pub(crate) use compound::MAX_DEPTH;
pub(crate) use concave::Concave;
pub(crate) use convex::{Convex, Corner, CornerRows};
pub(crate) use extent::OrientedBox;
pub(crate) use outline::{Outline, sifted};
pub(crate) use plane::{Plane, PosedPlane};
#[cfg(any(feature = "tiled", feature = "ldtk"))]
pub(crate) use stretch::SIDES_PER_TURN;
pub(crate) use tiles::TileMap;
pub use tiles::{PlacedTiles, Tile, TileCells, TileSet};
pub use view::ShapeView;
pub(crate) use weld::{Weld, is_in_solid, is_one_layer};

use crate::error::Result;
use crate::math::lanes::MAX_LANES;
use crate::math::{Pose, Vec2, check};

/// A closed, solid region of the plane, about an origin of the user's choosing.
///
/// A shape is cheap to clone, and no edit reaches its clones. [`Shape::view`] reads it back.
#[derive(Clone)]
pub struct Shape {
    pub(crate) form: Form,
}

/// Every shape is a core and a radius. The simplest are inline, and the rest are shared.
#[derive(Clone)]
pub(crate) enum Form {
    Disc(f64),
    /// A segment from `-half` to `half`.
    Capsule(Centered),
    Rectangle(Centered),
    /// A convex polygon, or a segment that is not centred.
    Convex(Arc<Convex>),
    Concave(Arc<Concave>),
    Plane(Arc<Plane>),
}

/// A core that is symmetric about the origin, and so is given by one vector.
#[derive(Clone, Copy)]
pub(crate) struct Centered {
    pub half: Vec2,
    pub radius: f64,
}

/// A shape's row and column in the dispatch table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Disc,
    Capsule,
    Rectangle,
    /// Convex, with no more corners than a SIMD row holds.
    Polygon,
    /// Convex, with any number of corners.
    Hull,
    /// A polygon that is not convex, a polyline, a tile map or a compound.
    Concave,
    Plane,
}

impl Kind {
    pub(crate) const COUNT: usize = Self::Plane as usize + 1;
    pub(crate) const ALL: [Self; Self::COUNT] = {
        use Kind::*;
        [Disc, Capsule, Rectangle, Polygon, Hull, Concave, Plane]
    };
}

/// The vertices of a convex core, counter-clockwise. One is a point, and two are a segment.
pub(crate) type Vertices = SmallVec<[Vec2; 16]>;

impl Shape {
    /// How far the shape is rounded beyond its core: a circle's radius, or 0 for a sharp shape.
    /// A compound's children keep their own radii, which this leaves out.
    #[inline]
    #[must_use]
    pub fn radius(&self) -> f64 {
        match &self.form {
            Form::Disc(radius) => *radius,
            Form::Capsule(core) | Form::Rectangle(core) => core.radius,
            Form::Convex(convex) => convex.radius,
            Form::Concave(concave) => concave.radius,
            Form::Plane(plane) => plane.radius,
        }
    }

    #[inline(always)]
    pub(crate) fn kind(&self) -> Kind {
        match &self.form {
            Form::Disc(_) => Kind::Disc,
            Form::Capsule(_) => Kind::Capsule,
            Form::Rectangle(_) => Kind::Rectangle,
            Form::Convex(convex) if convex.corners.len() <= MAX_LANES => Kind::Polygon,
            Form::Convex(_) => Kind::Hull,
            Form::Concave(_) => Kind::Concave,
            Form::Plane(_) => Kind::Plane,
        }
    }

    #[inline]
    pub(crate) fn as_convex(&self) -> Option<&Convex> {
        match &self.form {
            Form::Convex(convex) => Some(convex),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn as_concave(&self) -> Option<&Concave> {
        match &self.form {
            Form::Concave(concave) => Some(concave),
            _ => None,
        }
    }

    pub(crate) fn is_point(&self) -> bool {
        matches!(self.form, Form::Disc(0.0))
    }

    /// Whether it is a point or a segment, with no radius.
    pub(crate) fn is_bare_line(&self) -> bool {
        self.radius() == 0.0
            && match &self.form {
                Form::Disc(_) | Form::Capsule(_) => true,
                Form::Rectangle(core) => core.half.x == 0.0 || core.half.y == 0.0,
                Form::Convex(convex) => convex.corners.len() <= 2,
                Form::Concave(_) | Form::Plane(_) => false,
            }
    }

    /// Where the part that its clones share lies. The simplest shapes have none.
    #[cfg(feature = "serde")]
    pub(crate) fn address(&self) -> Option<usize> {
        match &self.form {
            Form::Disc(_) | Form::Capsule(_) | Form::Rectangle(_) => None,
            Form::Convex(shared) => Some(Arc::as_ptr(shared).addr()),
            Form::Concave(shared) => Some(Arc::as_ptr(shared).addr()),
            Form::Plane(shared) => Some(Arc::as_ptr(shared).addr()),
        }
    }

    /// It implies that they are equal, and takes constant time.
    #[cfg(feature = "serde")]
    pub(crate) fn is_clone_of(&self, other: &Self) -> bool {
        self.address() == other.address() && (self.address().is_some() || self == other)
    }

    /// Every vertex of a bounded convex core, in the shape's own space. Other shapes have none.
    pub(crate) fn convex_vertices(&self) -> Vertices {
        match &self.form {
            Form::Disc(_) => smallvec![Vec2::ZERO],
            Form::Capsule(core) => smallvec![-core.half, core.half],
            Form::Rectangle(core) => {
                let (half, mirrored) = (core.half, Vec2::new(core.half.x, -core.half.y));
                smallvec![mirrored, half, -mirrored, -half]
            }
            Form::Convex(convex) => convex.ring(),
            Form::Concave(_) | Form::Plane(_) => Vertices::new(),
        }
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view().fmt(f)
    }
}

/// Shapes are equal when their [views](Shape::view) are.
impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        self.view() == other.view()
    }
}

/// A shape at a pose that has been checked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Posed<'a> {
    pub shape: &'a Shape,
    pub pose: Pose,
}

impl<'a> Posed<'a> {
    #[inline]
    pub(crate) fn new(shape: &'a Shape, pose: Pose) -> Result<Self> {
        Ok(Self {
            shape,
            pose: check::pose(pose)?,
        })
    }

    /// For a point that has been checked.
    #[inline]
    pub(crate) fn point(at: Vec2) -> Self {
        static POINT: Shape = Shape::point();
        let (shape, pose) = (&POINT, Pose::at(at));
        Self { shape, pose }
    }

    pub(crate) fn plane(self) -> Option<PosedPlane> {
        match &self.shape.form {
            Form::Plane(plane) => Some(plane.posed(self.pose)),
            _ => None,
        }
    }

    /// The posed vertices of a bounded convex core: the ones for which touching is exact.
    pub(crate) fn world_vertices(self) -> Vertices {
        let mut vertices = self.shape.convex_vertices();
        vertices
            .iter_mut()
            .for_each(|vertex| *vertex = self.pose.apply(*vertex));
        vertices
    }
}
