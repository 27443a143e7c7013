//! The component that holds a shape.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use hitgrid::{Bounds, Error, Part, Shape, ShapeView, Tile};

use crate::world::{BodyLink, Token};

/// Past this many edits that no body has taken, the body gets the whole map.
const MOST_EDITS: usize = 1 << 16;

/// Gives an entity a body, which follows its [`Transform`] and its ancestors'.
///
/// A collider made from bad numbers has no body, and the plugin logs why.
#[derive(Component, Clone, Debug)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(opaque, Component, Clone, Debug, PartialEq)
)]
#[require(Transform, BodyLink)]
pub struct Collider {
    shape: Result<Shape, Error>,
    /// It tells a clone from a new shape without comparing the two.
    pub(crate) version: Token,
    /// An earlier version, and the cells that have been edited since.
    pub(crate) edits: Option<(Token, Vec<[i32; 2]>)>,
}

impl Collider {
    /// A disc about the entity's origin.
    pub fn circle(radius: f32) -> Self {
        Shape::circle(radius.into()).into()
    }

    /// A box about the entity's origin, by its whole width and height.
    pub fn rectangle(width: f32, height: f32) -> Self {
        Shape::rectangle(width.into(), height.into()).into()
    }

    /// An upright capsule. `length` leaves out its round ends.
    pub fn capsule(radius: f32, length: f32) -> Self {
        let end = Vec2::Y * (length / 2.0);
        Shape::capsule(-end, end, radius.into()).into()
    }

    /// A solid polygon, convex or not.
    pub fn polygon(points: impl IntoIterator<Item = Vec2>) -> Self {
        Shape::polygon(points).into()
    }

    /// A chain of segments, with no inside.
    pub fn polyline(points: impl IntoIterator<Item = Vec2>) -> Self {
        Shape::polyline(points).into()
    }

    /// The shape before any scale.
    ///
    /// # Errors
    /// If it was made from bad numbers.
    pub fn shape(&self) -> Result<&Shape, Error> {
        self.shape.as_ref().map_err(Clone::clone)
    }

    /// Makes a cell of a [map of plain tiles](Shape::tiles) solid. It costs the same in a map of any size.
    ///
    /// # Errors
    /// If the shape is not such a map, or the cell is past the limit.
    pub fn fill_tile(&mut self, cell: [i32; 2]) -> Result<(), Error> {
        self.edit(cell, |map| map.set_tile(cell, true))
    }

    /// Puts a tile in a cell of a [map of shaped tiles](Shape::tile_map), such as a level's.
    ///
    /// # Errors
    /// If the shape is not such a map, the tile is not in its set, or the cell is past the limit.
    pub fn place_tile(&mut self, cell: [i32; 2], tile: Tile) -> Result<(), Error> {
        self.edit(cell, |map| map.place_tile(cell, Some(tile)))
    }

    /// Empties a cell of either kind of map.
    ///
    /// # Errors
    /// If the shape is no tile map.
    pub fn clear_tile(&mut self, cell: [i32; 2]) -> Result<(), Error> {
        match self.shape()?.view() {
            ShapeView::TileMap { .. } => self.edit(cell, |map| map.place_tile(cell, None)),
            _ => self.edit(cell, |map| map.set_tile(cell, false)),
        }
    }

    /// The tile that a contact, hit or surface is on, if this is a [map of shaped tiles](Shape::tile_map).
    pub fn tile(&self, part: Part) -> Option<Tile> {
        match (self.shape().ok()?.view(), part) {
            (ShapeView::TileMap { cells, .. }, Part::Tile(cell)) => cells.get(cell),
            _ => None,
        }
    }

    fn edit(
        &mut self,
        cell: [i32; 2],
        edit: impl FnOnce(&mut Shape) -> Result<Option<Bounds>, Error>,
    ) -> Result<(), Error> {
        edit(self.shape.as_mut().map_err(|it| it.clone())?)?;
        self.edits.take_if(|it| it.1.len() >= MOST_EDITS);
        let (_, cells) = self.edits.get_or_insert((self.version, Vec::new()));
        cells.push(cell);
        self.version = Token::fresh();
        Ok(())
    }
}

impl PartialEq for Collider {
    fn eq(&self, other: &Self) -> bool {
        self.shape == other.shape
    }
}

impl From<Shape> for Collider {
    fn from(shape: Shape) -> Self {
        Ok(shape).into()
    }
}

/// Takes the result of any of [`Shape`]'s constructors.
impl From<Result<Shape, Error>> for Collider {
    fn from(shape: Result<Shape, Error>) -> Self {
        Self {
            shape,
            version: Token::fresh(),
            edits: None,
        }
    }
}
