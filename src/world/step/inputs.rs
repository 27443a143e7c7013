use crate::contact::Contacts;
use crate::world::index::Index;
use crate::world::storage::Storage;

/// What the phases of a step read.
pub(super) struct Inputs<'a> {
    pub storage: &'a Storage,
    pub index: &'a Index,
    pub previous: &'a Contacts,
}
