//! The ways to give the same walls.

use hitgrid::{Error, Pose, Shape, TileSet};

use super::super::rooms;

/// The bodies that make up some scenery.
#[derive(Clone)]
pub struct Walls {
    pub name: &'static str,
    pub bodies: Vec<(Pose, Shape)>,
    pub is_welded: bool,
}

impl Walls {
    pub fn new(name: &'static str, shapes: impl IntoIterator<Item = Shape>) -> Self {
        Self {
            name,
            bodies: shapes.into_iter().map(|it| (Pose::IDENTITY, it)).collect(),
            is_welded: false,
        }
    }

    /// From their centres and sizes.
    pub fn boxes(
        name: &'static str,
        boxes: impl IntoIterator<Item = [[f64; 2]; 2]>,
    ) -> Result<Self, Error> {
        let body =
            |[center, [x, y]]: [[f64; 2]; 2]| Ok((Pose::at(center), Shape::rectangle(x, y)?));
        Ok(Self {
            name,
            bodies: boxes.into_iter().map(body).collect::<Result<_, Error>>()?,
            is_welded: false,
        })
    }

    pub fn tiles(cells: &[[i32; 2]]) -> Result<Self, Error> {
        let map = Shape::tiles([1.0, 1.0], cells.iter().copied())?;
        Ok(Self::new("`tiles`", [map]))
    }

    /// As `Level::load` makes it.
    pub fn tile_map(cells: &[[i32; 2]]) -> Result<Self, Error> {
        let mut set = TileSet::new([1.0, 1.0], 0.0)?;
        let block = set.add(Shape::polygon(square(1.0))?)?;
        let map = Shape::tile_map(&set, cells.iter().map(|&cell| (cell, block)))?;
        Ok(Self::new("", [map]).welded("a welded `tile_map`"))
    }

    pub fn welded(&self, name: &'static str) -> Self {
        Self {
            name,
            is_welded: true,
            ..self.clone()
        }
    }
}

fn square(side: f64) -> [[f64; 2]; 4] {
    [[0.0, 0.0], [side, 0.0], [side, side], [0.0, side]]
}

/// The walls of `rooms` in every form: merged plain boxes, the two kinds of map, and the rest.
pub fn of_rooms() -> Result<Vec<Walls>, Error> {
    let (cells, rings) = (rooms::solid_cells(), rooms::rings());
    let boxes = Walls::boxes("merged boxes", rooms::merged_boxes())?;
    let border = Shape::polygon_with_holes(square(rooms::SIDE.into()), [rings[0].clone()]);
    let islands = rings[1..].iter().cloned().map(Shape::polygon);
    let polygons: Result<Vec<_>, _> = islands.chain([border]).collect();
    let polylines: Result<Vec<_>, _> = rings.into_iter().map(Shape::closed_polyline).collect();
    Ok(vec![
        boxes.clone(),
        Walls::tiles(&cells)?,
        Walls::tile_map(&cells)?,
        boxes.welded("welded boxes"),
        Walls::new("a polygon with a hole, and islands", polygons?),
        Walls::new("closed polylines", polylines?),
        Walls::new("a compound", [Shape::compound(boxes.bodies)?]),
    ])
}
