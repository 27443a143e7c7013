//! Tile maps.

use hitgrid::{ShapeView, Tile, TileSet};
use numpy::{PyArrayDescrMethods, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use super::{Shape, built, shape};
use crate::errors::{Named, Place, invalid};
use crate::input::{
    Arg, Argument, Batch, Maybe, Rows, as_array, bits, flags, integers, point, tuple,
};
use crate::output::{Object, Record};

/// What each cell is to hold.
pub struct Tiles {
    pub indices: Rows<i32>,
    flips: Option<Rows<[bool; 3]>>,
    tags: Option<Rows<u64>>,
}

impl Tiles {
    pub fn read(
        (name, indices): (&'static str, Arg<'_, '_>),
        [flips, tags]: [Maybe<'_, '_>; 2],
        cells: &Batch,
    ) -> PyResult<Self> {
        let flips = flips.map(|it| integers("flips", it)).transpose()?;
        Ok(Self {
            indices: integers(name, indices)?.map(|[it]| it).fit(cells)?,
            flips: flips
                .map(|it| it.map(|row| row.map(|it| it != 0)))
                .fit(cells)?,
            tags: tags.map(|it| bits("tags", it)).transpose()?.fit(cells)?,
        })
    }

    pub fn is_plain(&self) -> bool {
        self.flips.is_none() && self.tags.is_none()
    }

    /// A negative index is an empty cell.
    pub fn get(&self, row: usize) -> Option<Tile> {
        let tile = Tile::new((*self.indices.get(row)).try_into().ok()?);
        let [transposed, x, y] = self.flips.as_ref().map_or([false; 3], |it| *it.get(row));
        let tile = if transposed { tile.transposed() } else { tile };
        let tile = if x { tile.flipped_x() } else { tile };
        let tile = if y { tile.flipped_y() } else { tile };
        Some(tile.with_tag(self.tags.as_ref().map_or(0, |it| *it.get(row))))
    }
}

fn tile_set(tile_size: Arg<'_, '_>, shapes: Arg<'_, '_>, weld: f64) -> PyResult<TileSet> {
    let mut set = TileSet::new(point("tile_size", tile_size)?, weld).map_err(invalid)?;
    let is_one = shapes.is_instance_of::<Shape>() || super::geo::is_geometry(shapes)?;
    let all = match is_one {
        true => vec![shapes.clone()],
        false => shapes.try_iter()?.collect::<PyResult<_>>()?,
    };
    for (row, it) in all.iter().enumerate() {
        let tile = (!it.is_none()).then(|| shape(it, Place("shapes", Some(row))));
        set.add(tile.transpose()?).at("shapes", row)?;
    }
    Ok(set)
}

/// Each cell of a grid, row by row.
fn cells_of(dims: &[usize]) -> PyResult<impl Iterator<Item = [i32; 2]> + use<>> {
    let &[height, width] = dims else {
        return Err(Place("grid", None).invalid(format!(
            "expected a 2D array, got one of shape {}",
            tuple(dims)
        )));
    };
    Ok((0..height).flat_map(move |y| {
        (0..width).map(move |x| [x, y].map(|it| it.try_into().unwrap_or(i32::MAX)))
    }))
}

/// A solid cell counts as the tile 0.
fn placed(shape: &hitgrid::Shape) -> Vec<([i32; 2], Tile)> {
    let mut all = match shape.view() {
        ShapeView::Tiles { cells, .. } => Vec::from_iter(cells.iter().map(|it| (it, Tile::new(0)))),
        ShapeView::TileMap { cells, .. } => Vec::from_iter(cells.iter()),
        _ => Vec::new(),
    };
    all.sort_unstable_by_key(|&([x, y], _)| [y, x]);
    all
}

#[pymethods]
impl Shape {
    /// Solid tiles with no seams. Cell `(x, y)` has its least corner at `(x, y) * tile_size`.
    #[staticmethod]
    fn tiles(tile_size: Arg<'_, '_>, cells: Arg<'_, '_>) -> PyResult<Self> {
        built(hitgrid::Shape::tiles(
            point("tile_size", tile_size)?,
            integers("cells", cells)?.into_vec(),
        ))
    }

    /// Tiles with shapes of their own. `tiles` has each cell's position in `shapes`, or -1.
    ///
    /// A tile's shape lies between the origin and `tile_size`, or is `None` for a tile that is only a
    /// tag. Gaps up to `weld` are closed. `flips` says of each cell whether it is transposed, then flipped
    /// in x, and then flipped in y. `tags` are numbers of your own.
    #[staticmethod]
    #[pyo3(signature = (tile_size, shapes, cells, tiles, weld = 0.0, *, flips = None, tags = None))]
    fn tile_map(
        tile_size: Arg<'_, '_>,
        shapes: Arg<'_, '_>,
        cells: Arg<'_, '_>,
        tiles: Arg<'_, '_>,
        weld: f64,
        flips: Maybe<'_, '_>,
        tags: Maybe<'_, '_>,
    ) -> PyResult<Self> {
        let (set, cells) = (
            tile_set(tile_size, shapes, weld)?,
            integers("cells", cells)?,
        );
        let tiles = Tiles::read(("tiles", tiles), [flips, tags], &cells.batch())?;
        let placed = cells.values().iter().enumerate();
        let placed = placed.filter_map(|(row, &cell)| Some((cell, tiles.get(row)?)));
        hitgrid::Shape::tile_map(&set, placed).map(Self).of("tiles")
    }

    /// Tiles from a 2D array, in which `grid[y, x]` is the cell `(x, y)`.
    ///
    /// With no `shapes`, it holds booleans or integers, and each cell that is not 0 is solid, as in
    /// `tiles`. With them, it holds positions in `shapes`, or -1, as in `tile_map`.
    #[staticmethod]
    #[pyo3(signature = (tile_size, grid, shapes = None, weld = 0.0))]
    fn from_grid(
        tile_size: Arg<'_, '_>,
        grid: Arg<'_, '_>,
        shapes: Maybe<'_, '_>,
        weld: f64,
    ) -> PyResult<Self> {
        let Some(shapes) = shapes else {
            let grid = as_array("grid", grid)?;
            if grid.dtype().kind() == b'f' && !grid.is_empty() {
                return Err(PyTypeError::new_err(format!(
                    "grid: expected booleans or integers, got {}: say which cells are solid, as with grid > 0.5",
                    grid.dtype()
                )));
            }
            let solid = flags("grid", &grid)?;
            let cells = cells_of(solid.dims())?
                .zip(solid.values())
                .filter(|it| *it.1);
            return built(hitgrid::Shape::tiles(
                point("tile_size", tile_size)?,
                cells.map(|it| it.0),
            ));
        };
        let (set, tiles) = (tile_set(tile_size, shapes, weld)?, integers("grid", grid)?);
        let placed = cells_of(tiles.dims())?.zip(tiles.values());
        let placed =
            placed.filter_map(|(cell, &[index])| Some((cell, Tile::new(index.try_into().ok()?))));
        hitgrid::Shape::tile_map(&set, placed).map(Self).of("grid")
    }

    /// The size of a tile map's cells, or `None` for another shape.
    #[getter]
    fn tile_size(&self) -> Option<(f64, f64)> {
        let size = match self.0.view() {
            ShapeView::Tiles { tile_size, .. } => tile_size,
            ShapeView::TileMap { set, .. } => set.tile_size(),
            _ => return None,
        };
        Some((size.x, size.y))
    }

    /// The shapes that the cells of a `tile_map` can have.
    #[getter]
    fn tile_shapes(&self) -> Vec<Option<Self>> {
        match self.0.view() {
            ShapeView::TileMap { set, .. } => {
                set.shapes().map(|it| it.cloned().map(Self)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The widest gap that a `tile_map` closes, or 0.
    #[getter]
    fn weld(&self) -> f64 {
        match self.0.view() {
            ShapeView::TileMap { set, .. } => set.weld(),
            _ => 0.0,
        }
    }

    /// What these cells of a tile map hold, or else every cell that is not empty, row by row.
    #[pyo3(signature = (cells = None))]
    fn tiles_at<'py>(&self, py: Python<'py>, cells: Maybe<'_, '_>) -> Object<'py> {
        let get = |&cell: &[i32; 2]| match self.0.view() {
            ShapeView::Tiles { cells, .. } => (cell, cells.contains(cell).then(|| Tile::new(0))),
            ShapeView::TileMap { cells, .. } => (cell, cells.get(cell)),
            _ => (cell, None),
        };
        let (record, found) = match cells.map(|it| integers("cells", it)).transpose()? {
            Some(cells) => (
                Record::of(py, &cells.batch()),
                Vec::from_iter(cells.values().iter().map(get)),
            ),
            None => (
                Record::new(py),
                Vec::from_iter(placed(&self.0).into_iter().map(|it| (it.0, Some(it.1)))),
            ),
        };
        let tiles = || found.iter().map(|it| it.1);
        record
            .column("cell", found.iter().map(|it| it.0.map(i64::from)))?
            .column(
                "index",
                tiles().map(|it| it.map_or(-1, |it| i64::from(it.index()))),
            )?
            .column(
                "flips",
                tiles().map(|it| it.map_or([false; 3], Tile::flips)),
            )?
            .column("tag", tiles().map(|it| it.map_or(0, Tile::tag)))?
            .into_class("Tiles")
    }
}
