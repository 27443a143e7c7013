//! What steps and queries report.

mod event;
mod found;
mod impact;
mod list;
mod pair;
mod pairs;
mod store;
mod touches;

pub use event::{Event, EventKind};
pub use found::Found;
pub use impact::Impact;
pub(crate) use list::Geometry;
pub use list::{Contacts, ContactsIntoIter};
pub use pair::{Contact, Overlap};
pub use pairs::{Pairs, PairsIntoIter};
pub use store::ContactStore;
pub(crate) use touches::{Touch, Touches};
