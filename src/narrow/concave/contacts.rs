//! The manifolds of two outlines.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::descent::Descent;
use super::pairing::{LARGE, Pair, Pairing, SMALL};
use super::patch::Patch;
use super::reduce::{Candidate, INLINE, MAX_CONTACTS};
use super::touch::{Scene, Touch, between_vertices};
use crate::math::{max, tolerance};
use crate::narrow::{Manifold, Manifolds};

/// The steps that the walks of one pair of shapes share, and the least that each may take.
const STEP_BUDGET: usize = 1 << 16;
const MIN_STEPS: usize = 32;

/// How many of the latest touches are tried on a crossing before it gets a walk of its own.
const RECALLED: usize = 8;

type Candidates<'a> = SmallVec<[Candidate<'a>; INLINE]>;

pub(super) fn collide(whole: &Pairing<'_>, found: &mut Manifolds) {
    if !whole.has_skin() {
        collide_skins(whole, whole, found);
    } else if whole.touches() {
        collide_skins(whole, &whole.skinned(), found);
    }
}

fn collide_skins(whole: &Pairing<'_>, pairing: &Pairing<'_>, found: &mut Manifolds) {
    let mut pairs = SmallVec::<[Pair; INLINE]>::new();
    collect_near_pairs(pairing, &mut pairs);
    if pairs.is_empty() && !whole.has_skin() && whole.burial().is_none() {
        return;
    }
    // Rounding may hide the edge that a shape lies flush on. What is left would pass for a burial,
    // or for a deep contact with the edge around the corner.
    let grazes = |pair: &Pair| !pair.gap.crossing && pair.gap.distance <= pairing.band;
    if pairs.is_empty() || pairs.iter().any(grazes) {
        pairs.clear();
        collect_near_pairs(&pairing.widened(), &mut pairs);
    }
    let scene = Scene {
        pairing,
        slack: slack(pairing, &pairs),
        steps: (STEP_BUDGET / pairs.len().max(1)).max(MIN_STEPS),
    };
    let first = found.len();
    let alone = |touch: Touch| scene.manifold(&Patch::new(touch.normal, touch.spot));

    let crossing = pairs.iter().any(|pair| pair.gap.distance <= scene.slack);
    let burial = if crossing { None } else { whole.burial() };
    if let Some(touch) = burial.and_then(|burial| pairing.way_out(burial)) {
        found.push(alone(touch));
    } else if pairs.is_empty() && whole.has_skin() {
        // The whole outlines touch, so the pair is owed a contact.
        pairs.extend(pairing.closest(|_, _| true));
    }
    if !pairs.is_empty() {
        let mut candidates = SmallVec::new();
        scene.gather(&pairs, &mut candidates);
        if burial.is_none() {
            candidates.extend(scene.last_resort(&pairs, &candidates));
        }
        scene.reduce(&candidates, |patch| found.push(scene.manifold(patch)));
    }
    if crossing {
        let depth = found[first..].iter().map(Manifold::depth).fold(0.0, max);
        found.extend(scene.flush_overlap(&pairs, depth).map(alone));
        let piece = scene.buried_piece(&pairs);
        found.extend(piece.and_then(|piece| pairing.way_out(piece)).map(alone));
        if found.len() - first > MAX_CONTACTS {
            found[first..].sort_by(|a, b| a.separation().total_cmp(&b.separation()));
            found.truncate(first + MAX_CONTACTS);
        }
    }
    if let Some(touch) = whole.uncover(found, first) {
        found.truncate(first);
        found.push(alone(touch));
    }
}

fn collect_near_pairs(pairing: &Pairing<'_>, pairs: &mut SmallVec<[Pair; INLINE]>) {
    let _ = pairing.near_pairs(|pair| {
        pairs.push(pair);
        ControlFlow::Continue(())
    });
}

/// Rounding in the frame grows with the coordinates at hand. Distance from the world's origin adds
/// only the last few bits of a position.
fn slack(pairing: &Pairing<'_>, pairs: &[Pair]) -> f64 {
    let reach = |pair: &Pair| {
        let [large, small] = &pair.edges;
        large.bounds().union(small.bounds()).magnitude() + large.radius + small.radius
    };
    let offset = pairing.relative.position().magnitude();
    tolerance::band(pairs.iter().map(reach).fold(0.0, max) + offset)
        + tolerance::tie(pairing.frame().position().magnitude())
}

impl Scene<'_> {
    /// A patch as the caller sees it.
    fn manifold(&self, patch: &Patch) -> Manifold {
        let pairing = self.pairing;
        let manifold = (patch.manifold(pairing.frame(), self.slack)).clamped_to(pairing.margin);
        if pairing.swapped {
            manifold.flipped()
        } else {
            manifold
        }
    }

    fn gather<'p>(&self, pairs: &'p [Pair], candidates: &mut Candidates<'p>) {
        // A shallow crossing's touch spares the deeper ones their walks. A long list is better
        // left with its neighbours together.
        let mut order = SmallVec::<[(f64, &Pair); INLINE]>::new();
        order.extend(pairs.iter().map(|pair| (pair.first_depth(), pair)));
        if order.len() <= INLINE {
            order.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        for &(first_depth, pair) in &order {
            let crossing = pair.gap.distance <= self.slack;
            let candidate = |touch, rank| Candidate {
                touch,
                pair,
                crossing,
                rank,
            };
            // The easiest way out of a crossing comes first, but of gaps the narrowest.
            if !crossing {
                let touch = (self.across_gap(pair))
                    .or_else(|| self.past_inside_corner(pair, LARGE))
                    .or_else(|| self.past_inside_corner(pair, SMALL));
                if let Some(touch) = touch.filter(|touch| self.is_allowed(pair, touch)) {
                    candidates.push(candidate(touch, touch.spot.separation));
                }
                continue;
            }
            // Edges go into a shape and out again, and one push mostly parts both crossings.
            let known = (candidates.iter().rev().take(RECALLED))
                .map(|earlier| &earlier.touch)
                .find(|touch| {
                    pair.gap.crossing && self.clears(touch, pair) && self.is_allowed(pair, touch)
                });
            let Some(Descent { touch, aside }) = &self.descend(pair, first_depth, known) else {
                if let Some(&touch) = known {
                    candidates.push(candidate(touch, -touch.spot.separation));
                }
                continue;
            };
            let touch = self.shortened(pair, touch);
            candidates.push(candidate(touch, -touch.spot.separation));
            if let Some(aside) = aside {
                candidates.push(candidate(self.shortened(pair, aside), f64::MAX));
            }
        }
    }

    /// A touch for the closest pair of edges, if no candidate is as close.
    fn last_resort<'p>(
        &self,
        pairs: &'p [Pair],
        candidates: &[Candidate<'_>],
    ) -> Option<Candidate<'p>> {
        let pair = (pairs.iter()).min_by(|a, b| a.separation().total_cmp(&b.separation()))?;
        let enough = pair.separation() + 4.0 * self.slack;
        if (candidates.iter()).any(|candidate| candidate.touch.spot.separation <= enough) {
            return None;
        }
        let (edges, crossing) = (pair.edges, pair.gap.distance <= self.slack);
        let direct = between_vertices(pair);
        let along_face = |side: usize| {
            let plane = [pair.gap.points[side], edges[side].normal()?];
            let touch = (self.pairing).clearing(1 - side, [edges[1 - side], edges[side]], plane);
            self.is_allowed(pair, &touch).then_some(touch)
        };
        let touch = if !crossing && self.is_allowed(pair, &direct) {
            direct
        } else {
            ([SMALL, LARGE].into_iter().filter_map(along_face))
                .max_by(|a, b| a.spot.separation.total_cmp(&b.spot.separation))
                .unwrap_or(direct)
        };
        let (pair, touch) = (pairs.iter())
            .filter(|pair| pair.gap.distance <= self.slack)
            .filter_map(|pair| Some((pair, self.shortcut(pair, -touch.spot.separation)?)))
            .min_by(|a, b| a.1.length.total_cmp(&b.1.length))
            .map_or((pair, touch), |(pair, shortcut)| (pair, shortcut.touch));
        Some(Candidate {
            touch,
            pair,
            crossing,
            rank: f64::MIN,
        })
    }
}
