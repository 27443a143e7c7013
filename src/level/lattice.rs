//! Where the cells of a layer lie, in pixels with y down.

use super::figure::Figure;
use crate::{Bounds, Vec2};

pub(super) type Cell = [i32; 2];

#[derive(Clone, Copy)]
pub(super) struct Lattice {
    /// The top left corner of the box about cell `[0, 0]`, before any stagger.
    pub origin: Vec2,
    /// Of the box about a cell.
    pub size: Vec2,
    pub orientation: Orientation,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Orientation {
    Orthogonal,
    /// Diamonds, in which x runs down to the right, and y down to the left.
    Isometric,
    /// Hexagons, with every other row or column shifted by half a cell.
    Staggered {
        shifts_columns: bool,
        shifts_even: bool,
        /// The length of the two sides that lie along an axis. With none, the cells are diamonds.
        side: f64,
    },
}

impl Lattice {
    pub(super) fn moved(self, by: Vec2) -> Self {
        let origin = self.origin + by;
        Self { origin, ..self }
    }

    /// The top left corner of the box about a cell.
    pub(super) fn corner(&self, [column, row]: Cell) -> Vec2 {
        let (x, y, size) = (f64::from(column), f64::from(row), self.size);
        let within = match self.orientation {
            Orientation::Orthogonal => Vec2::new(x * size.x, y * size.y),
            Orientation::Isometric => Vec2::new((x - y) * size.x, (x + y) * size.y) / 2.0,
            Orientation::Staggered {
                shifts_columns,
                shifts_even,
                side,
            } => {
                let shift = |line: i32| f64::from((line & 1 == 0) == shifts_even) / 2.0;
                match shifts_columns {
                    true => Vec2::new(x * (size.x + side) / 2.0, (y + shift(column)) * size.y),
                    false => Vec2::new((x + shift(row)) * size.x, y * (size.y + side) / 2.0),
                }
            }
        };
        self.origin + within
    }

    /// The box about `own`, which is given from a cell's corner, in all of these cells.
    pub(super) fn bounds(&self, cells: &[Cell], own: Bounds) -> Bounds {
        let in_cell = |&cell| {
            let corner = self.corner(cell);
            Bounds::new(corner + own.min, corner + own.max)
        };
        cells.iter().map(in_cell).fold(Bounds::EMPTY, Bounds::union)
    }

    /// The vertices of a cell, from its corner.
    pub(super) fn vertices(&self) -> Vec<Vec2> {
        let flat = match self.orientation {
            Orientation::Orthogonal => self.size,
            Orientation::Isometric => Vec2::ZERO,
            Orientation::Staggered {
                shifts_columns,
                side,
                ..
            } => side * if shifts_columns { Vec2::X } else { Vec2::Y },
        };
        let (near, far, size) = (
            (self.size - flat) / 2.0,
            (self.size + flat) / 2.0,
            self.size,
        );
        let octagon = [
            [near.x, 0.0],
            [far.x, 0.0],
            [size.x, near.y],
            [size.x, far.y],
            [far.x, size.y],
            [near.x, size.y],
            [0.0, far.y],
            [0.0, near.y],
        ];
        let is_new = |index: &usize| octagon[*index] != octagon[(index + 1) % 8];
        let vertices = (0..8).filter(is_new).map(|index| octagon[index].into());
        vertices.collect()
    }

    /// A whole cell, from its corner.
    pub(super) fn figure(&self) -> Figure {
        match self.orientation {
            Orientation::Orthogonal => Figure::rectangle(self.size),
            _ => Figure::path(self.vertices(), true),
        }
    }
}
