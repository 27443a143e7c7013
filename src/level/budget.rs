//! The limits on one load, over all the files that it reads.
//!
//! Compression, templates and tile shapes let a small file ask for much. So whatever is made from a
//! file is counted first, as the memory that it takes. Time is in proportion to that.

use std::cell::Cell;
use std::collections::BTreeMap;

use super::error::{Result, fault};

pub(super) const MOST_FILE_BYTES: u64 = 256 << 20;
/// 32 layers of 2,048 by 2,048.
const MOST_CELLS: u64 = 1 << 27;
const MOST_MEMORY: u64 = 1 << 30;

/// What things count as, in bytes. They are measured and rounded up, and alike on every platform.
pub(super) mod cost {
    /// A parsed JSON value or XML attribute.
    pub(in crate::level) const VALUE: usize = 32;
    /// A parsed JSON object or XML element, a level, a layer, an item or a body.
    pub(in crate::level) const RECORD: usize = 768;
    /// A property, or a member of one, without its text.
    pub(in crate::level) const PROPERTY: usize = 128;
    /// A cell that holds something.
    pub(in crate::level) const TILE: usize = 16;
    /// A point of an outline, in each object or cell that has it.
    pub(in crate::level) const POINT: usize = 96;
    /// A tile map's 8 by 8 cells, or a shape of its set.
    pub(in crate::level) const CHUNK: usize = 2048;
}

/// What has been spent. Once it is past a limit, every further call fails.
#[derive(Clone, Default)]
pub(super) struct Budget {
    file_bytes: Cell<u64>,
    cells: Cell<u64>,
    memory: Cell<u64>,
}

impl Budget {
    pub(super) fn read_bytes(&self, count: usize) -> Result<()> {
        self.add(&self.file_bytes, count as u64)
    }

    pub(super) fn read_cells(&self, count: u64) -> Result<()> {
        self.add(&self.cells, count)
    }

    /// For `count` things that each take `bytes`.
    pub(super) fn spend(&self, count: usize, bytes: usize) -> Result<()> {
        self.add(&self.memory, (count as u64).saturating_mul(bytes as u64))
    }

    /// Lists a cell under the tile or value that it holds.
    pub(super) fn add_cell<K: Ord>(
        &self,
        lists: &mut BTreeMap<K, Vec<[i32; 2]>>,
        key: K,
        cell: [i32; 2],
    ) -> Result<()> {
        let cells = lists.entry(key).or_default();
        self.spend(
            1,
            if cells.is_empty() {
                cost::RECORD
            } else {
                cost::TILE
            },
        )?;
        cells.push(cell);
        Ok(())
    }

    /// Counts what `make` spends only while `using` runs, which must keep none of it.
    pub(super) fn lend<T>(
        &self,
        make: impl FnOnce() -> Result<T>,
        using: impl FnOnce(T) -> Result<()>,
    ) -> Result<()> {
        let before = self.memory.get();
        let made = make()?;
        let lent = self.memory.get() - before;
        using(made)?;
        self.check()?;
        self.memory.update(|spent| spent - lent);
        Ok(())
    }

    /// Goes back to an earlier clone.
    pub(super) fn restore(&self, earlier: &Self) {
        self.file_bytes.set(earlier.file_bytes.get());
        self.cells.set(earlier.cells.get());
        self.memory.set(earlier.memory.get());
    }

    fn add(&self, spent: &Cell<u64>, more: u64) -> Result<()> {
        spent.update(|spent| spent.saturating_add(more));
        self.check()
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.file_bytes.get() > MOST_FILE_BYTES {
            let limit = MOST_FILE_BYTES >> 20;
            Err(fault!("the files are past the limit of {limit} MiB in all"))
        } else if self.cells.get() > MOST_CELLS {
            Err(fault!(
                "the layers are past the limit of {MOST_CELLS} cells in all"
            ))
        } else if self.memory.get() > MOST_MEMORY {
            let limit = MOST_MEMORY >> 20;
            Err(fault!(
                "its tiles, objects, outlines and properties are past the limit of {limit} MiB \
                 of memory: split it, and load a level at a time"
            ))
        } else {
            Ok(())
        }
    }
}
