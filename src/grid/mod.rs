//! The spatial hash grid. It knows bounds, filters and slots, not shapes.
//!
//! ```text
//! Grid         generation 1: old, large          generation 2: the bodies that entered since
//!                   |
//! Generation   subgrid: walls      subgrid: shots      (one subgrid, unless filters call for more)
//!                   |
//! Subgrid      base tier: cell 1      coarse tier: cell 4      coarse tier: cell 64
//!                   |
//! Tier         +---+---+---+     A body is entered once, in the cell of its least corner (B).
//!              | x | x | x |     It is no larger than a cell, so it finds each neighbour once
//!              +---+---+---+     by looking at the rest of its own cell and the cells marked x.
//!              |   | B | x |
//!              +---+---+---+     place = (row * stride + column) mod places
//!                   |
//! Table        [ .. | B x | .. | x x x | .. ]    sorted by place, so a row of cells is one run
//! ```
//!
//! A generation is never edited, so bodies that stay within their entries cost nothing.

mod between;
mod cell_size;
mod cells;
mod classes;
mod collector;
mod generation;
mod generations;
mod laps;
mod lattice;
mod lazy_tree;
mod linked_cells;
mod pairs;
mod search;
mod selection;
mod source;
mod stage;
mod subgrid;
mod table;
mod volume;
mod window;
mod within;

pub(crate) use classes::{Classes, Interest};
pub(crate) use collector::{Pair, PairCollector};
pub(crate) use generations::Grid;
pub(crate) use laps::Laps;
pub(crate) use pairs::PairSearch;
pub(crate) use search::{Search, Visit};
pub(crate) use source::{Proportions, Source};
pub(crate) use subgrid::Builder;
pub(crate) use volume::{Along, Around, MOST_LAPS, QueryVolume, Within};
