//! The counting sort that fills the grid's tables and orders the candidate pairs.

/// Gives `put` each item and its position in order of `key`, which must be below `ends.len()`.
/// Items of one key keep their order.
///
/// Positions count from `first`. Afterwards `ends` has the position past each key's last item.
/// Returns how many items share the commonest key.
#[inline(always)]
pub(crate) fn counting_sort<'a, T: Copy + 'a>(
    runs: impl Iterator<Item = &'a [T]> + Clone,
    key: impl Fn(T) -> usize,
    ends: &mut [u32],
    first: u32,
    mut put: impl FnMut(usize, T),
) -> u32 {
    ends.fill(0);
    for run in runs.clone() {
        run.iter().for_each(|&item| ends[key(item)] += 1);
    }
    let (mut start, mut commonest) = (first, 0);
    for cursor in ends.iter_mut() {
        commonest = commonest.max(*cursor);
        start += std::mem::replace(cursor, start);
    }
    for run in runs {
        for &item in run {
            let cursor = &mut ends[key(item)];
            put(std::mem::replace(cursor, *cursor + 1) as usize, item);
        }
    }
    commonest
}
