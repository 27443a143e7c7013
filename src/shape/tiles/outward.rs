//! A map's chunks from a point outward, for many rays that start there.

use std::ops::ControlFlow::Continue;

use super::TileMap;
use super::chunk::{Cell, Chunk, block, cells_of};
use crate::math::{Bounds, Vec2, max, min};
use crate::surface::Edge;

/// A chunk that has edges, and where it is.
pub(crate) struct PlacedChunk<'a> {
    map: &'a TileMap,
    chunk: &'a Chunk,
    with_edges: u64,
    first: Cell,
    /// Its least corner, from the point.
    corner: Vec2,
    /// Cells to a unit of length.
    scale: Vec2,
}

impl TileMap {
    /// Visits nested boxes that hold the edges, each before those that it can hide from `origin`,
    /// and measured from there. `visit` says whether to look inside. The least come with their chunk.
    #[inline]
    pub(crate) fn outward(
        &self,
        origin: Vec2,
        mut visit: impl FnMut(Bounds, Option<PlacedChunk<'_>>) -> bool,
    ) {
        let scale = Vec2::new(1.0 / self.size.x, 1.0 / self.size.y);
        let from = [origin.x * scale.x, origin.y * scale.y].map(|it| it.floor() as i32);
        self.chunks.outward(from, &mut |extent, chunk| {
            let place = |chunk| {
                let first = [extent[0][0] & !7, extent[0][1] & !7];
                PlacedChunk {
                    map: self,
                    chunk,
                    with_edges: Chunk::with_edges(chunk),
                    first,
                    corner: self.span([first; 2]).min - origin,
                    scale,
                }
            };
            let Bounds { min, max } = self.span(extent);
            let (min, max) = (min - origin, max - origin);
            visit(Bounds { min, max }, chunk.map(place))
        });
    }
}

impl PlacedChunk<'_> {
    /// Visits, once each, at least the exposed edges within `reach` of a ray from the point, between
    /// two distances along it.
    #[inline(always)]
    pub(crate) fn along(
        &self,
        direction: Vec2,
        [enter, exit]: [f64; 2],
        reach: f64,
        mut visit: impl FnMut(&Edge),
    ) {
        let offset = |point: Vec2| {
            let (point, within) = (point - self.corner, |it: f64| min(max(it, 0.0), 7.0) as i32);
            [
                within(point.x * self.scale.x),
                within(point.y * self.scale.y),
            ]
        };
        let way = Bounds::new(direction * enter, direction * exit).grown(reach);
        let near = self.with_edges & block(offset(way.min), offset(way.max));
        let size = self.map.size;
        let room = size.dot(direction.perp().abs()) / 2.0 + reach;
        for cell @ [x, y] in cells_of(self.first, near) {
            let [x, y] = [f64::from(x & 7) + 0.5, f64::from(y & 7) + 0.5];
            let center = self.corner + Vec2::new(x * size.x, y * size.y);
            if direction.cross(center).abs() <= room {
                _ = self.map.edges_of(cell, self.chunk, |edge| {
                    if edge.is_exposed() {
                        visit(edge);
                    }
                    Continue(())
                });
            }
        }
    }
}
