//! The bodies that were entered at one time.

use super::search::Entries;
use super::selection::Selections;
use super::subgrid::{Builder, Subgrid, TierRef};
use super::{Classes, Interest, QueryVolume, Search, Source};

#[derive(Clone)]
pub(super) struct Generation {
    /// One for each class of filter, or one for all. Those out of use have no members.
    subgrids: Vec<Subgrid>,
    selections: Selections,
}

impl Default for Generation {
    fn default() -> Self {
        Self {
            subgrids: vec![Subgrid::default()],
            selections: Selections::default(),
        }
    }
}

impl Generation {
    /// Empties it, and returns the list to fill before [`Generation::build`].
    pub(super) fn restart(&mut self) -> &mut Vec<u32> {
        self.selections = Selections::default();
        self.subgrids.iter_mut().for_each(Subgrid::clear);
        &mut self.subgrids[0].members
    }

    pub(super) fn build(&mut self, source: &impl Source, builder: &mut Builder) {
        if source.separates_filters() {
            self.separate_filters(source);
        }
        for subgrid in &mut self.subgrids {
            subgrid.build(source, builder);
        }
    }

    /// Moves all but the commonest class out of the first subgrid.
    fn separate_filters(&mut self, source: &impl Source) {
        let mut members = std::mem::take(&mut self.subgrids[0].members);
        let classes = Classes::new(&members, |&slot| (source.filter(slot), 0));
        if self.subgrids.len() < classes.count() {
            self.subgrids.resize_with(classes.count(), Subgrid::default);
        }
        members.retain(|&slot| {
            let class = classes.of((source.filter(slot), 0));
            self.subgrids[class]
                .members
                .extend((class > 0).then_some(slot));
            class == 0
        });
        self.subgrids[0].members = members;
    }

    /// Lists that together hold the slot of every entry, current or stale.
    pub(super) fn members(&self) -> impl DoubleEndedIterator<Item = &[u32]> + Clone {
        self.subgrids.iter().map(|subgrid| &subgrid.members[..])
    }

    pub(super) fn len(&self) -> usize {
        self.members().map(<[u32]>::len).sum()
    }

    pub(super) fn tiers(&self) -> impl DoubleEndedIterator<Item = TierRef<'_>> + Clone {
        self.subgrids.iter().flat_map(Subgrid::tiers)
    }

    /// How many bodies its memory would hold.
    pub(super) fn capacity(&self) -> usize {
        self.subgrids.iter().map(Subgrid::capacity).sum()
    }

    /// Makes room for a typical set of this many bodies.
    pub(super) fn reserve(&mut self, bodies: usize) {
        self.subgrids[0].reserve(bodies);
    }

    #[inline(always)]
    pub(super) fn search(
        &self,
        search: &mut Search<'_, impl QueryVolume>,
        entries: &Entries<'_, impl Source>,
    ) {
        let interest = search.interest;
        let selected = interest.and_then(|interest| self.selections.get(interest));
        for subgrid in selected.map_or(&self.subgrids[..], std::slice::from_ref) {
            if interest.is_none_or(|interest| interest.accepts(subgrid.filters)) {
                search.subgrid(subgrid, entries);
            }
        }
        if let (Some(interest), refused @ 1..) = (interest, std::mem::take(&mut search.refused)) {
            let select = || self.select(interest, entries);
            (self.selections).note_refused(interest, refused, self.len(), &select);
        }
    }

    /// A subgrid of the bodies of interest, unless they are most of the bodies.
    fn select(&self, interest: Interest, entries: &Entries<'_, impl Source>) -> Option<Subgrid> {
        let wanted =
            |&&slot: &&u32| interest.accepts_body(slot, entries.source) && entries.is_current(slot);
        let mut subgrid = Subgrid::default();
        (subgrid.members).extend(self.members().flatten().filter(wanted));
        (2 * subgrid.members.len() <= self.len()).then(|| {
            subgrid.build(entries.source, &mut Builder::default());
            subgrid
        })
    }
}
