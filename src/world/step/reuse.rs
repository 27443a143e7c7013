//! Keeps the last step's results for pairs in which neither body changed.

use std::ops::Range;

use super::inputs::Inputs;
use crate::body::BodyId;
use crate::contact::{Contact, ContactBuffer, Overlap};
use crate::grid::Pair;

impl Inputs<'_> {
    /// The contacts that may still hold. If no moving body rests, none does.
    pub(super) fn reusable(&self) -> &[Contact] {
        if self.index.moving.resting_slots().next().is_some() {
            self.previous
        } else {
            &[]
        }
    }

    #[inline]
    fn unchanged(&self, a: BodyId, b: BodyId) -> bool {
        !(self.index.is_fresh(a.slot()) | self.index.is_fresh(b.slot()))
    }

    /// The overlaps that still hold, of those whose first body is in one of these slots.
    pub(super) fn kept_overlaps(&self, slots: Range<usize>) -> impl Iterator<Item = &Overlap> {
        with_first_in(self.previous.overlaps(), slots, |overlap| overlap.a)
            .iter()
            .filter(|overlap| self.unchanged(overlap.a, overlap.b))
    }
}

/// The part of a sorted list whose first bodies are in these slots.
fn with_first_in<T>(sorted: &[T], slots: Range<usize>, first: impl Fn(&T) -> BodyId) -> &[T] {
    let position = |slot| sorted.partition_point(|item| (first(item).slot() as usize) < slot);
    &sorted[position(slots.start)..position(slots.end)]
}

#[inline(always)]
fn pair_of(contact: &Contact) -> Pair {
    Pair::ordered(contact.a.slot(), contact.b.slot())
}

/// The old contacts of one bin, to be merged in among the new.
pub(super) struct OldContacts<'a> {
    inputs: &'a Inputs<'a>,
    rest: &'a [Contact],
    pub kept: usize,
}

impl<'a> OldContacts<'a> {
    pub(super) fn of_first_bodies(inputs: &'a Inputs<'a>, slots: Range<usize>) -> Self {
        let mut old = Self {
            inputs,
            rest: with_first_in(inputs.reusable(), slots, |contact| contact.a),
            kept: 0,
        };
        old.skip_outdated();
        old
    }

    /// Only a contact that still holds need break a run of new ones.
    #[inline(always)]
    fn skip_outdated(&mut self) {
        while let Some((contact, rest)) = self.rest.split_first()
            && !self.inputs.unchanged(contact.a, contact.b)
        {
            self.rest = rest;
        }
    }

    /// The pair that the next contact is of, or one that sorts after all.
    #[inline(always)]
    pub(super) fn next_pair(&self) -> Pair {
        self.rest.first().map_or(Pair(u64::MAX), pair_of)
    }

    /// Copies those that still hold and sort before `pair`.
    #[inline(always)]
    pub(super) fn copy_before(&mut self, pair: Pair, out: &mut ContactBuffer) {
        while let Some((contact, rest)) = self.rest.split_first()
            && pair_of(contact) < pair
        {
            out.push(*contact);
            self.kept += 1;
            self.rest = rest;
            self.skip_outdated();
        }
    }
}
