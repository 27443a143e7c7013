//! Which contacts stand for the rest, when a pair has too many.

use std::f64::consts::SQRT_2;

use smallvec::SmallVec;

use super::patch::MOST_CONTACTS;
use crate::math::{Bounds, Vec2, max, min, sort_by};

/// A contact, by all that the selection looks at.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub normal: Vec2,
    pub position: Vec2,
    pub separation: f64,
}

/// The positions in a list of the pushes that matter, the most needed first. The deepest in each of
/// [`MOST_CONTACTS`] directions keeps the shapes apart, and the two outermost keep them from turning.
#[cold]
pub(super) fn select(count: usize, push: &dyn Fn(usize) -> Choice) -> SmallVec<[usize; 64]> {
    /// The share of the normal in the line that the outermost are sought along. With none, a row
    /// of pushes along their own normal would have no ends.
    const SKEW: f64 = 1.0 / 16.0;
    // For each sector: the least separation, place and opposite of the place, and who has them.
    let mut sectors = [None::<(Vec2, [(f64, usize); 3])>; MOST_CONTACTS];
    let mut bounds = Bounds::EMPTY;
    for index in 0..count {
        let it = push(index);
        let (across, least) = sectors[sector(it.normal)].get_or_insert((
            it.normal.perp() + it.normal * SKEW,
            [(f64::INFINITY, index); 3],
        ));
        let place = across.dot(it.position);
        for (least, own) in least.iter_mut().zip([it.separation, place, -place]) {
            if own < least.0 {
                *least = (own, index);
            }
        }
        bounds = bounds.union(Bounds::new(it.position, it.position));
    }
    let filled = || sectors.iter().flatten().map(|it| it.1.map(|least| least.1));
    let mut chosen: SmallVec<_> = filled().map(|it| it[0]).collect();
    let deepest = chosen.len();
    for end in filled().flat_map(|it| [it[1], it[2]]) {
        if !chosen.contains(&end) {
            chosen.push(end);
        }
    }
    let reach = |&index: &usize| push(index).position.distance(bounds.center());
    sort_by(&mut chosen[deepest..], |a, b| reach(b).total_cmp(&reach(a)));
    chosen
}

/// Which of [`MOST_CONTACTS`] equal sectors a direction is in.
fn sector(Vec2 { x, y }: Vec2) -> usize {
    let (low, high) = (min(x.abs(), y.abs()), max(x.abs(), y.abs()));
    let halves = [
        x < 0.0,
        y < 0.0,
        x.abs() < y.abs(),
        low < (SQRT_2 - 1.0) * high,
    ];
    halves
        .into_iter()
        .fold(0, |index, half| 2 * index + usize::from(half))
}
