//! The two kinds of tile map, as an outline sees them.

use super::chunks::Cell;
use super::tile_set::ShapedMap;
use super::tiles::TileMap;
use crate::math::Bounds;
use crate::surface::Edge;

#[derive(Clone, Copy)]
pub(super) enum Grid<'a> {
    Blocks(&'a TileMap),
    Shaped(&'a ShapedMap),
}

impl Grid<'_> {
    /// It is empty for a map with no edges.
    pub(super) fn bounds(self) -> Bounds {
        match self {
            Self::Blocks(map) => map.bounds(),
            Self::Shaped(map) => map.bounds(),
        }
    }

    #[inline]
    pub(super) fn edge(self, cell: Cell, id: usize) -> Edge {
        match self {
            Self::Blocks(map) => map.edge(cell, id),
            Self::Shaped(map) => map.edge(cell, id as u32),
        }
    }

    #[inline]
    pub(super) fn neighbor(self, edge: &Edge, is_next: bool) -> Edge {
        match self {
            Self::Blocks(map) => map.neighbor(edge, is_next),
            Self::Shaped(map) => map.neighbor(edge, is_next),
        }
    }

    /// Whether a small region is solid, if the answer is the same all over it.
    #[inline]
    pub(super) fn throughout(self, region: Bounds) -> Option<bool> {
        match self {
            Self::Blocks(map) => map.throughout(region),
            Self::Shaped(map) => map.throughout(region),
        }
    }

    /// As [`Tree::search`](crate::math::tree::Tree::search), over the exposed edges.
    #[inline]
    pub(super) fn search(
        self,
        limit: f64,
        lower_bound: &impl Fn(Bounds) -> f64,
        visit: &mut impl FnMut(&Edge, f64) -> f64,
    ) {
        match self {
            Self::Blocks(map) => map.search(limit, lower_bound, visit),
            Self::Shaped(map) => map.search(limit, lower_bound, visit),
        }
    }
}
