//! What steps and queries report.

mod columns;
mod event;
mod found;
mod impact;
mod list;
mod pair;
mod pairs;
mod store;
mod touches;

pub(crate) use columns::{Columns, Layout, Rows, RowsMut, Zip};
pub use event::{Event, EventKind};
pub use found::Found;
pub use impact::Impact;
pub(crate) use list::Geometry;
pub use list::{Contacts, ContactsIntoIter, ContactsIter};
pub use pair::{Contact, Overlap};
pub use pairs::{Pairs, PairsIntoIter};
pub use store::ContactStore;
#[cfg(feature = "serde")]
pub(crate) use store::{Entry as StoreEntry, Place as StorePlace};
pub(crate) use touches::{Touch, Touches};
