//! The spatial hash grid. It knows bounds and slots, not shapes.
//!
//! From the top down:
//!
//! - A [`Grid`] is a few layers. A step puts the bodies that changed in a new layer and leaves the
//!   others where they are, so fixed and resting bodies cost nothing.
//! - A layer is a few levels: one cell size for most bodies, and coarser ones for the rest.
//! - A level is a uniform lattice of cells, hashed into a table that a counting sort fills.
//! - The filter compares one box with a run of the table, several entries to a vector.

mod between;
mod cell_size;
mod cells;
mod filter;
mod finder;
mod lattice;
mod layer;
mod layers;
mod pairs;
mod search;
mod seek;
mod shortcut;
mod source;
mod stage;
mod table;
mod within;

pub(crate) use finder::{Pair, PairFinder};
pub(crate) use layer::Builder;
pub(crate) use layers::Grid;
pub(crate) use pairs::PairSearch;
pub(crate) use search::Search;
pub(crate) use seek::{Along, Around, Seek, Within};
pub(crate) use source::{Proportions, Source};
