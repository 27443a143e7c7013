//! What a step reports.

mod event;
mod impact;
mod list;
mod pair;

pub use event::{Event, EventKind};
pub use impact::Impact;
pub use list::Contacts;
pub(crate) use list::{ContactBuffer, Report};
pub use pair::{Contact, Overlap};
