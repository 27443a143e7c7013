//! Thins the touches of a pair down to one contact for each surface that must be pushed from.

use std::f64::consts::SQRT_2;

use smallvec::SmallVec;

use super::pairing::{LARGE, Pair, SMALL};
use super::patch::Patch;
use super::touch::{Scene, Touch};
use crate::math::{Vec2, max, min, tolerance};
use crate::shape::Edge;

/// How many others a touch is compared with, which keeps thousands of them near linear.
const WINDOW: usize = 64;

/// The most contacts of one pair. A border of thousands of edges has as many normals.
pub(super) const MAX_CONTACTS: usize = 16;

/// The touches of shapes with a few dozen edges fit on the stack.
pub(super) const INLINE: usize = 32;

/// A touch, and the pair of edges that led to it.
pub(super) struct Candidate<'a> {
    pub touch: Touch,
    pub pair: &'a Pair,
    /// Whether the cores meet.
    pub crossing: bool,
    /// Lower ranks are heard first.
    pub rank: f64,
}

struct Kept<'a> {
    patch: Patch,
    deepest: &'a Touch,
    needed: bool,
}

/// What became of a candidate.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    /// The same wall was left more easily the other way, or there is no room for it.
    Overruled,
    ServedBy(usize),
}

impl Scene<'_> {
    pub(super) fn reduce(&self, candidates: &[Candidate<'_>], mut emit: impl FnMut(&Patch)) {
        let mut order = SmallVec::<[&Candidate<'_>; INLINE]>::new();
        order.extend(candidates);
        order.sort_by(|a, b| b.crossing.cmp(&a.crossing).then(a.rank.total_cmp(&b.rank)));
        let mut kept = SmallVec::<[Kept<'_>; MAX_CONTACTS]>::new();
        let mut fates = SmallVec::<[Fate; INLINE]>::new();
        // Only crossings with an edge in common can disagree, and its middle tells that cheaply.
        let mut middles = SmallVec::<[[f64; 2]; INLINE]>::new();
        let middle = |edge: &Edge| (edge.start.x + edge.end.x) / 2.0;
        middles.extend(
            order
                .iter()
                .map(|found| found.pair.edges.each_ref().map(middle)),
        );
        let related = |[one, other]: [[f64; 2]; 2]| {
            min((one[0] - other[0]).abs(), (one[1] - other[1]).abs()) <= 2.0 * self.slack
        };
        let mut least = [f64::INFINITY; MAX_CONTACTS];
        for (index, candidate) in order.iter().enumerate() {
            let touch = &candidate.touch;
            // Once there are too many, only a deeper one can outlast the thinning.
            if kept.len() > MAX_CONTACTS
                && order.len() > WINDOW
                && least[sector(touch.normal)] <= touch.spot.separation + self.slack
            {
                fates.push(Fate::Overruled);
                continue;
            }
            let overrules = |earlier: usize| {
                self.are_twins(order[earlier].pair, candidate.pair)
                    || (fates[earlier] != Fate::Overruled
                        && self.overrules(order[earlier], candidate))
            };
            let overruled = candidate.crossing
                && window(index)
                    .filter(|&earlier| related([middles[earlier], middles[index]]))
                    .any(overrules);
            fates.push(match overruled {
                true => Fate::Overruled,
                false => Fate::ServedBy(self.serve(candidate, &mut kept)),
            });
            if order.len() > WINDOW
                && let Some(Kept { patch, .. }) = kept.last()
            {
                let least = &mut least[sector(patch.normal)];
                *least = min(*least, patch.deepest.separation);
            }
        }
        if kept.len() > 1 && order.len() <= WINDOW {
            self.drop_needless(&mut kept, &order, &mut fates);
        }
        kept.retain(|kept| kept.needed);
        if kept.len() > MAX_CONTACTS {
            keep_deepest_each_way(&mut kept);
        }
        for kept in &mut kept {
            if let Some(lean) = kept.deepest.lean.and_then(|keys| keys.lean(self.pairing)) {
                self.widen(&mut kept.patch, lean);
            }
            emit(&kept.patch);
        }
    }

    /// Finds or makes the contact that answers for a candidate.
    fn serve<'a>(
        &self,
        candidate: &'a Candidate<'_>,
        kept: &mut SmallVec<[Kept<'a>; MAX_CONTACTS]>,
    ) -> usize {
        let touch = &candidate.touch;
        let coplanar = window(kept.len()).find(|&i| self.coplanar(kept[i].deepest, touch));
        let clearer = window(kept.len()).find(|&i| self.clears(kept[i].deepest, candidate.pair));
        // A longer push for edges that are already parted has wandered off to some other place.
        let adds = |&index: &usize| {
            clearer.is_none()
                || touch.spot.separation >= kept[index].deepest.spot.separation - self.slack
        };
        if let Some(index) = coplanar.filter(adds) {
            let kept = &mut kept[index];
            kept.patch.add(self.anchored(touch, candidate.pair));
            if touch.spot.separation < kept.deepest.spot.separation - self.slack {
                kept.deepest = touch;
            }
            return index;
        }
        clearer.unwrap_or_else(|| {
            kept.push(Kept {
                patch: Patch::new(touch.normal, self.anchored(touch, candidate.pair)),
                deepest: touch,
                needed: true,
            });
            kept.len() - 1
        })
    }

    /// Drops a contact when another's push does all its work, as at a hairline crack in a floor.
    fn drop_needless(&self, kept: &mut [Kept<'_>], order: &[&Candidate<'_>], fates: &mut [Fate]) {
        for own in 0..kept.len() {
            let covers = |&other: &usize| {
                let served =
                    (order.iter().zip(&*fates)).filter(|(_, fate)| **fate == Fate::ServedBy(own));
                kept[other].deepest.spot.separation < kept[own].deepest.spot.separation
                    && kept[other].needed
                    && { served }
                        .all(|(candidate, _)| self.clears(kept[other].deepest, candidate.pair))
            };
            if let Some(other) = (0..kept.len()).find(covers) {
                kept[own].needed = false;
                (fates
                    .iter_mut()
                    .filter(|fate| **fate == Fate::ServedBy(own)))
                .for_each(|fate| *fate = Fate::ServedBy(other));
            }
        }
    }

    /// Whether two touches have one normal, and lie on one plane of either shape.
    fn coplanar(&self, one: &Touch, other: &Touch) -> bool {
        let normal = one.normal;
        let wobble = one.wobble + other.wobble + tolerance::SAME_FACE;
        let level = |(p, q): (Vec2, Vec2)| {
            (p - q).dot(normal).abs() <= self.slack + wobble * (p - q).magnitude()
        };
        normal.cross(other.normal).abs() <= wobble
            && normal.dot(other.normal) > 0.0
            && (one
                .spot
                .surfaces(normal)
                .into_iter()
                .zip(other.spot.surfaces(normal)))
            .any(level)
    }

    /// Whether the push of `touch` also parts a pair of edges, each being behind its shape's surface
    /// there.
    pub(super) fn clears(&self, touch: &Touch, pair: &Pair) -> bool {
        let surfaces = touch.spot.surfaces(touch.normal);
        [(LARGE, touch.normal), (SMALL, -touch.normal)]
            .into_iter()
            .all(|(side, outward)| {
                let edge = &pair.edges[side];
                edge.ends().into_iter().all(|end| {
                    let offset = end - surfaces[side];
                    offset.dot(outward) + edge.radius
                        <= self.slack + touch.wobble * offset.magnitude()
                })
            })
    }

    /// Whether two pairs are one crossing, seen from different sides of a segment or polyline.
    fn are_twins(&self, one: &Pair, other: &Pair) -> bool {
        let differ = |side: usize| one.edges[side].ends() != other.edges[side].ends();
        [LARGE, SMALL]
            .into_iter()
            .all(|side| self.coincide(&one.edges[side], &other.edges[side]))
            && (differ(LARGE) || differ(SMALL))
    }

    fn coincide(&self, one: &Edge, other: &Edge) -> bool {
        let apart = (one.start - other.end)
            .abs()
            .max((one.end - other.start).abs());
        one.ends() == other.ends() || apart.magnitude() <= self.slack
    }

    /// Whether two crossings are an edge's ways into and out of one wall, and disagree on the push.
    fn overrules(&self, earlier: &Candidate<'_>, later: &Candidate<'_>) -> bool {
        let (one, other) = (earlier.pair, later.pair);
        let back_to_back = |side: usize| {
            let between = other.gap.points[side] - one.gap.points[side];
            one.edges[side].vector().cross(between) >= 0.0
                && other.edges[side].vector().cross(between) <= 0.0
                && between.magnitude() > 2.0 * self.slack
        };
        // An edge that only reaches the far face has not come out of the wall.
        (one.gap.crossing || !other.gap.crossing)
            && earlier.touch.normal.dot(later.touch.normal)
                <= earlier.touch.wobble + later.touch.wobble
            && [LARGE, SMALL].into_iter().any(|side| {
                self.coincide(&one.edges[1 - side], &other.edges[1 - side]) && back_to_back(side)
            })
    }
}

/// Leaves the deepest contact in each sector of directions.
fn keep_deepest_each_way(kept: &mut SmallVec<[Kept<'_>; MAX_CONTACTS]>) {
    let sector = |kept: &Kept<'_>| sector(kept.patch.normal);
    let separation = |kept: &Kept<'_>| kept.patch.deepest.separation;
    kept.sort_by(|a, b| (sector(a).cmp(&sector(b))).then(separation(a).total_cmp(&separation(b))));
    kept.dedup_by_key(|kept| sector(kept));
}

/// Which of 16 equal sectors a direction is in.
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

/// The first and the last few indices below `count`.
fn window(count: usize) -> impl Iterator<Item = usize> {
    let first = count.min(WINDOW / 2);
    (0..first).chain(count.saturating_sub(WINDOW / 2).max(first)..count)
}
