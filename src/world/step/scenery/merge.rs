//! Puts the results for scenery in their places among those of the candidate pairs.

use super::Worker;
use crate::contact::{Columns, Overlap};
use crate::grid::Pair;
use crate::work::{Buffer, Rewritable};
use crate::world::history::Report;

/// Lists the workers' results in order of pair.
pub(super) fn sort(
    order: &mut Buffer<(Pair, u32, u32)>,
    workers: &[Worker],
    list: fn(&Report) -> &Rewritable<Overlap>,
) {
    order.clear();
    for (worker, number) in workers.iter().zip(0..) {
        order.extend(
            (list(&worker.found).iter().zip(0..)).map(|(&pair, at)| (pair.into(), number, at)),
        );
    }
    order.sort_unstable();
}

/// Merges results into a sorted list, from the back so that it needs no other room.
pub(super) fn merge<'a>(
    pairs: &mut Rewritable<Overlap>,
    mut contacts: Option<&mut Columns>,
    order: &[(Pair, u32, u32)],
    result: impl Fn(u32, usize) -> (Overlap, &'a Columns),
) {
    let mut end = pairs.len();
    contacts
        .iter_mut()
        .for_each(|it| _ = it.append(order.len()));
    pairs.append(order.len());
    let (pairs, mut contacts) = (&mut pairs[..], contacts.map(Columns::all_mut));
    for (before, &(pair, worker, position)) in order.iter().enumerate().rev() {
        let later = pairs[..end]
            .iter()
            .rev()
            .take_while(|&&it| Pair::from(it) > pair);
        let (at, (overlap, found)) = (end - later.count(), result(worker, position as usize));
        debug_assert!(
            at == 0 || Pair::from(pairs[at - 1]) != pair,
            "a pair takes one way"
        );
        if at < end {
            pairs.copy_within(at..end, at + before + 1);
            (contacts.iter_mut()).for_each(|it| it.copy_within(at..end, at + before + 1));
        }
        pairs[at + before] = overlap;
        if let Some(contacts) = &mut contacts {
            let contact = found
                .rows(0..found.len())
                .contact(position as usize, overlap);
            contacts.set(at + before, &contact.manifold, contact.shift);
        }
        end = at;
    }
}
