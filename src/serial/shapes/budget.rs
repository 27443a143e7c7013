//! Keeps the time to build a table of shapes linear in its length.
//!
//! A compound copies the edges of its children, and a map those of its tiles. So a few records that
//! name each other can ask for any number. They are counted before any is built.

use std::collections::HashSet;

use super::{Core, ShapeRecord, TileMap};
use crate::serial::Refusal;
use crate::shape::Tile;

/// A table may ask for so many copied edges, which take a few seconds, and so many more for each
/// vertex, cell, tile or child that it lists.
const FREE: u64 = 1 << 20;
const PER_ITEM: u64 = 512;
/// A tile is built once for each way to flip it.
const FLIPS: u64 = 8;

/// A tile's size, weld distance and shape.
pub(super) type TileKey = ([u64; 3], Option<u32>);

impl TileMap {
    pub(super) fn key_of(&self, shape: Option<u32>) -> TileKey {
        let numbers = [self.tile_size.x, self.tile_size.y, self.weld];
        (numbers.map(f64::to_bits), shape)
    }
}

pub(super) fn check(records: &[ShapeRecord]) -> Result<(), Refusal> {
    let [copied, allowed] = count(records);
    match copied <= allowed {
        true => Ok(()),
        false => Err(format!(
            "its compounds and tile maps expand to {copied} edges, and the limit for its length is {allowed}"
        )
        .into()),
    }
}

/// How many more items a table must list to be within the limit.
pub(super) fn missing_items(records: &[ShapeRecord]) -> u64 {
    let [copied, allowed] = count(records);
    copied.saturating_sub(allowed).div_ceil(PER_ITEM)
}

/// The edges that building a table copies, and the most that it may. A missing shape has none.
fn count(records: &[ShapeRecord]) -> [u64; 2] {
    let (mut edges, mut tiles) = (Vec::with_capacity(records.len()), HashSet::new());
    let (mut copied, mut items) = (0_u64, 0);
    for record in records {
        let of = |index: Option<u32>| *index.and_then(|it| edges.get(it as usize)).unwrap_or(&0);
        let sum =
            |each: &mut dyn Iterator<Item = Option<u32>>| each.map(of).fold(0, u64::saturating_add);
        let placed = |set: &TileMap, cells: &[([i32; 2], Tile)]| {
            sum(&mut (cells.iter()).map(|it| *set.shapes.get(it.1.index() as usize)?))
        };
        let (listed, own, is_copied) = match &record.core {
            Core::Polygon { points, holes } => {
                let count = points.len() + holes.iter().map(Vec::len).sum::<usize>();
                (count, count as u64, false)
            }
            Core::Polyline { points, .. } => (points.len(), 2 * points.len() as u64, false),
            Core::Tiles { cells, .. } => (cells.len(), 4 * cells.len() as u64, false),
            Core::TileMap(map) => {
                let shapes = map.shapes.iter().copied();
                let built = sum(&mut shapes.filter(|&it| tiles.insert(map.key_of(it))));
                copied = copied.saturating_add(built.saturating_mul(FLIPS));
                let listed = map.shapes.len() + map.cells.len();
                (listed, placed(map, &map.cells), true)
            }
            Core::Placed { set, cells } => {
                let own = match records.get(*set as usize).map(|it| &it.core) {
                    Some(Core::TileMap(set)) => placed(set, cells),
                    _ => u64::MAX,
                };
                (cells.len(), own, true)
            }
            Core::Compound(children) => {
                let own = sum(&mut children.iter().map(|it| Some(it.1)));
                (children.len(), own, true)
            }
            Core::Copy(index) => (0, of(Some(*index)), false),
            _ => (0, 4, false),
        };
        copied = copied.saturating_add(own * u64::from(is_copied));
        items += listed as u64;
        edges.push(own);
    }
    [copied, FREE + PER_ITEM * items]
}
