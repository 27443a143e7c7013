//! Which cells are in use, for debug drawing.

use super::{Grid, Source};
use crate::math::{Bounds, Vec2};

impl Grid {
    /// The home cell of each entry that is not stale, with repeats.
    pub(crate) fn occupied_cells(&self, source: &impl Source) -> Vec<Bounds> {
        let mut cells = Vec::new();
        for (id, generation) in &self.generations {
            let is_current = |slot: u32| self.homes[slot as usize] == *id;
            for tier in generation.tiers() {
                let lattice = &tier.tier.lattice;
                let cell = |bounds| {
                    let [column, row] = lattice.ticks(bounds).home_cell();
                    let corner = |by: i64| Vec2::new((column + by) as f64, (row + by) as f64);
                    Bounds::new(corner(0) * lattice.cell_size, corner(1) * lattice.cell_size)
                };
                if tier.oversized.is_empty() {
                    let keys = tier.table.keys[tier.entries()].iter();
                    let slots = keys.map(|&key| key as u32).filter(|&slot| is_current(slot));
                    cells.extend(slots.filter_map(|slot| source.bounds(slot)).map(cell));
                } else {
                    let current = tier.oversized.iter().filter(|item| is_current(item.slot));
                    cells.extend(current.map(|item| cell(item.bounds)));
                }
            }
        }
        cells
    }
}
