//! A map's tiles and its exposed edges, each in a persistent tree of chunks.

use std::fmt;
use std::sync::Arc;

use super::cell::{CellEdges, Neighborhood};
use super::links::Junction;
use super::pattern::Side;
use super::{Tile, TileSet};
use crate::error::Result;
use crate::math::{Bounds, Vec2, check};
use crate::shape::cell_map::CellMap;
use crate::shape::chunks::{Cell, span};
use crate::surface::{Edge, FIRST_SHAPED_ID, Part};

#[derive(Clone)]
pub(in crate::shape) struct ShapedMap {
    pub set: TileSet,
    tiles: CellMap<Tile>,
    outline: CellMap<Arc<CellEdges>>,
}

impl ShapedMap {
    pub(in crate::shape) fn new(
        set: TileSet,
        cells: impl IntoIterator<Item = (Cell, Tile)>,
    ) -> Result<Self> {
        let checked = |(cell, tile)| Ok((cell, set.check(tile)?));
        let cells = cells.into_iter().map(checked).collect::<Result<_>>()?;
        let (tiles, outline) = (CellMap::new(cells), CellMap::new(Vec::new()));
        let mut map = Self {
            set,
            tiles,
            outline,
        }
        .checked()?;
        let edges = |(cell, _)| Some((cell, map.work_out(cell)?));
        map.outline = CellMap::new(map.tiles.iter().filter_map(edges).collect());
        Ok(map)
    }

    pub(in crate::shape) fn with(&self, cell: Cell, tile: Option<Tile>) -> Result<Self> {
        let tile = tile.map(|tile| self.set.check(tile)).transpose()?;
        let tiles = self.tiles.with(cell, tile);
        let mut map = Self {
            tiles,
            ..self.clone()
        }
        .checked()?;
        let beside = Side::ALL.map(|side| moved(cell, side.outward()));
        for cell in beside.into_iter().flatten().chain([cell]) {
            map.outline = map.outline.with(cell, map.work_out(cell));
        }
        Ok(map)
    }

    fn checked(self) -> Result<Self> {
        if let Some([low, high]) = self.tiles.extent() {
            let Bounds { min, max } = self.span(low, high);
            check::points("a tile's corner coordinate", [min, max])?;
        }
        Ok(self)
    }

    fn work_out(&self, cell: Cell) -> Option<Arc<CellEdges>> {
        let pattern = |cell: Cell| Some(self.set.pattern(*self.tiles.get(cell)?));
        let around = Neighborhood {
            cell,
            size: self.set.size,
            weld: self.set.reach(),
            own: pattern(cell)?,
            beside: Side::ALL.map(|side| pattern(moved(cell, side.outward())?)),
        };
        around.edges().map(Arc::new)
    }

    pub(in crate::shape) fn span(&self, min: Cell, max: Cell) -> Bounds {
        span(self.set.size, min, max)
    }

    /// The box about the cells that have edges.
    pub(in crate::shape) fn bounds(&self) -> Bounds {
        (self.outline.extent()).map_or(Bounds::EMPTY, |[min, max]| self.span(min, max))
    }

    pub(in crate::shape) fn edge_count(&self) -> u64 {
        (self.outline.iter().map(|(_, it)| it.edges.len() as u64)).sum()
    }

    fn edges(&self, cell: Cell) -> &[Edge] {
        self.outline.get(cell).map_or(&[], |it| &it.edges)
    }

    pub(in crate::shape) fn edge(&self, cell: Cell, id: u32) -> Edge {
        self.edges(cell)[(id - FIRST_SHAPED_ID) as usize]
    }

    /// The edge after `edge`, or else the one before it. `edge` may have been posed.
    pub(in crate::shape) fn neighbor(&self, edge: &Edge, forward: bool) -> Edge {
        let Part::Tile(cell) = edge.part else {
            return *edge;
        };
        let edge = self.edge(cell, edge.id);
        let (vertex, Bounds { min, max }) =
            (edge.ends()[usize::from(forward)], self.span(cell, cell));
        let steps = |at, low, high| -i32::from(at == low)..=i32::from(at == high);
        let mut junction = Junction::default();
        for dy in steps(vertex.y, min.y, max.y) {
            for cell in steps(vertex.x, min.x, max.x).filter_map(|dx| moved(cell, [dx, dy])) {
                junction.gather(vertex, &edge, self.edges(cell));
            }
        }
        let partner = junction.partner(&edge, forward);
        debug_assert!(partner.is_some(), "as many edges leave a vertex as arrive");
        *partner.unwrap_or(&edge)
    }

    /// Whether a small region is solid, if the answer is the same all over it.
    pub(in crate::shape) fn throughout(&self, region: Bounds) -> Option<bool> {
        let (low, high) = (self.cell_at(region.min)?, self.cell_at(region.max)?);
        if (0..2).any(|axis| high[axis].abs_diff(low[axis]) > 1) {
            return None;
        }
        let (center, reach) = (region.center(), region.size().max_abs());
        let is_near = |edge: &Edge| {
            let off_line = edge.vector().cross(center - edge.start).abs();
            edge.bounds().intersects(region) && off_line <= 2.0 * reach * edge.vector().max_abs()
        };
        let mut cells = (low[1]..=high[1]).flat_map(|y| (low[0]..=high[0]).map(move |x| [x, y]));
        if cells.any(|cell| self.edges(cell).iter().any(is_near)) {
            return None;
        }
        let Some(cell) = self.outline.get(low) else {
            return Some((self.tiles.get(low)).is_some_and(|&it| self.set.pattern(it).has_area));
        };
        // A ray toward +x that starts a hair above and to the right, so as to miss the cell's sides.
        let from = region.min;
        let crosses = |&&[a, b]: &&[Vec2; 2]| {
            (a.y <= from.y) != (b.y <= from.y) && (b - a).cross(from - a) * (b.y - a.y) > 0.0
        };
        Some(cell.rings.iter().filter(crosses).count() % 2 == 1)
    }

    /// The cell that holds a point, with its bottom and left sides.
    fn cell_at(&self, point: Vec2) -> Option<Cell> {
        let index = |at: f64, side: f64| {
            let guess = libm::floor(at / side);
            let error = f64::from(at >= (guess + 1.0) * side) - f64::from(at < guess * side);
            i32::try_from((guess + error) as i64).ok()
        };
        let size = self.set.size;
        Some([index(point.x, size.x)?, index(point.y, size.y)?])
    }

    /// As [`Tree::search`](crate::math::tree::Tree::search), over the exposed edges.
    pub(in crate::shape) fn search(
        &self,
        limit: f64,
        lower_bound: &impl Fn(Bounds) -> f64,
        visit: &mut impl FnMut(&Edge, f64) -> f64,
    ) {
        let rate = |min, max| lower_bound(self.span(min, max));
        self.outline.search(limit, &rate, &mut |_, it, limit| {
            (it.edges.iter()).fold(limit, |limit, edge| visit(edge, limit))
        });
    }
}

/// `None` if that is off the grid.
fn moved([x, y]: Cell, [dx, dy]: [i32; 2]) -> Option<Cell> {
    Some([x.checked_add(dx)?, y.checked_add(dy)?])
}

/// The tiles of a map, from [`ShapeView::TileMap`](crate::ShapeView::TileMap).
#[derive(Clone, Copy)]
pub struct PlacedTiles<'a>(pub(in crate::shape) &'a ShapedMap);

impl<'a> PlacedTiles<'a> {
    /// The tile in a cell.
    #[must_use]
    pub fn get(self, cell: [i32; 2]) -> Option<Tile> {
        self.0.tiles.get(cell).copied()
    }

    /// Each cell that holds a tile, in an order that depends only on which cells do.
    pub fn iter(self) -> impl Iterator<Item = ([i32; 2], Tile)> + 'a {
        self.0.tiles.iter().map(|(cell, tile)| (cell, *tile))
    }
}

impl fmt::Debug for PlacedTiles<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl PartialEq for PlacedTiles<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for PlacedTiles<'_> {}
