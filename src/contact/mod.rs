//! What a step reports.

mod event;
mod impact;
mod list;
mod pair;

pub use event::{Event, EventKind};
pub use impact::Impact;
pub(crate) use list::{ContactBuffer, Report};
pub use list::{Contacts, ContactsIntoIter};
pub use pair::{Contact, Overlap};
