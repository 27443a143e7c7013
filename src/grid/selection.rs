//! A subgrid of just the bodies that some queries are after, built once the others have wasted as
//! much of their time as building it takes.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Interest;
use super::subgrid::Subgrid;

/// How many interests one generation serves. A program has few that it asks often.
const MOST: usize = 8;
/// Finding and refusing one body costs a query about as much as selecting from this many.
const REFUSAL_COST: usize = 8;

/// They change no result, so a clone starts without them.
#[derive(Default)]
pub(super) struct Selections(OnceLock<Box<[OnceLock<Selection>; MOST]>>);

struct Selection {
    interest: Interest,
    refused: AtomicUsize,
    /// `None` within, if it would leave out too few bodies to be worth having.
    subgrid: OnceLock<Option<Subgrid>>,
}

impl Selections {
    #[inline]
    pub(super) fn get(&self, interest: Interest) -> Option<&Subgrid> {
        let mut taken = self.0.get()?.iter().map_while(OnceLock::get);
        let selection = taken.find(|selection| selection.interest == interest)?;
        selection.subgrid.get()?.as_ref()
    }

    /// Notes that a query refused some of the `bodies`, and calls `select` once that has paid.
    pub(super) fn note_refused(
        &self,
        interest: Interest,
        refused: usize,
        bodies: usize,
        select: &dyn Fn() -> Option<Subgrid>,
    ) {
        let new = || Selection {
            interest,
            refused: AtomicUsize::new(0),
            subgrid: OnceLock::new(),
        };
        let places = self.0.get_or_init(Box::default);
        let mut selections = places.iter().map(|place| place.get_or_init(new));
        if let Some(selection) = selections.find(|selection| selection.interest == interest)
            && selection.subgrid.get().is_none()
            && selection.refused.fetch_add(refused, Ordering::Relaxed) > bodies / REFUSAL_COST
        {
            selection.subgrid.get_or_init(select);
        }
    }
}

impl Clone for Selections {
    fn clone(&self) -> Self {
        Self::default()
    }
}
