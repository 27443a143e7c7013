//! The dispatch table's entry for two bounded shapes, of which one or both are concave.

use std::cmp::Ordering;

use fearless_simd::Level as SimdLevel;
use smallvec::SmallVec;

use super::contacts::{EdgePairs, PatchFinder};
use super::element::Element;
use super::outlines::Outlines;
use super::patch::{MOST_CONTACTS, Patch, Spot};
use crate::math::{Vec2, max, sort_by, tolerance};
use crate::narrow::manifold::{Manifolds, Nearest};
use crate::narrow::verdict::ConcaveTest;
use crate::shape::Posed;
use crate::surface::Part;

pub(crate) struct BothBounded;

impl ConcaveTest for BothBounded {
    fn collide(simd: SimdLevel, a: Posed<'_>, b: Posed<'_>, margin: f64, found: &mut Manifolds) {
        let (posed, is_swapped) = in_order(a, b);
        let mut outlines = Outlines::new(posed);
        outlines.simd = simd;
        collide(&outlines, margin, found);
        found
            .iter_mut()
            .filter(|_| is_swapped)
            .for_each(|it| *it = it.flipped());
    }

    fn touches(simd: SimdLevel, a: Posed<'_>, b: Posed<'_>, margin: f64) -> bool {
        let mut outlines = Outlines::exact(if rank(a) < rank(b) { [b, a] } else { [a, b] });
        outlines.simd = simd;
        outlines.touch(margin)
    }

    fn nearest(a: Posed<'_>, b: Posed<'_>) -> Nearest {
        let ((posed, is_swapped), mut found) = (in_order(a, b), Manifolds::new());
        collide(
            &Outlines {
                is_sided: false,
                ..Outlines::new(posed)
            },
            0.0,
            &mut found,
        );
        let apart = || {
            let pair = Outlines::exact(posed).closest_pair()?;
            let ([one, other], [from, to], frame) =
                (pair.edges, pair.closest.points, posed[0].pose);
            let normal = (to - from).normalized().or(one.normal()).unwrap_or(Vec2::Y);
            Some(Nearest {
                // Shapes that are exactly apart get a distance above zero, whatever rounding said.
                distance: max(pair.separation(), f64::MIN_POSITIVE),
                normal: frame.rot().apply(normal) + Vec2::ZERO,
                points: [from + normal * one.radius, to - normal * other.radius]
                    .map(|it| frame.apply(it)),
                parts: [one.part, other.part],
            })
        };
        let nearest = Nearest::of_deepest(&found)
            .or_else(apart)
            .unwrap_or_else(|| Nearest::nowhere(posed));
        if is_swapped {
            nearest.flipped()
        } else {
            nearest
        }
    }
}

/// The larger shape comes first, so that fewer edges are posed.
#[inline(always)]
fn rank(posed: Posed<'_>) -> f64 {
    posed.shape.bounding_circle().radius
}

/// An order that does not depend on the one given, so that no tie does. Says whether it is the reverse.
#[inline(always)]
fn in_order<'a>(a: Posed<'a>, b: Posed<'a>) -> ([Posed<'a>; 2], bool) {
    let order = rank(a).total_cmp(&rank(b)).then_with(|| break_tie(a, b));
    if order.is_lt() {
        ([b, a], true)
    } else {
        ([a, b], false)
    }
}

#[cold]
fn break_tie(a: Posed<'_>, b: Posed<'_>) -> Ordering {
    let place = |Posed { pose, .. }| {
        [
            pose.position().x,
            pose.position().y,
            pose.rot().cos(),
            pose.rot().sin(),
        ]
    };
    let edges = |posed: Posed<'_>| {
        let mut edges: Vec<([f64; 5], Part)> = Vec::new();
        if let Some(outline) = posed.shape.input_edges() {
            outline.for_each(|it| {
                edges.push((
                    [it.start.x, it.start.y, it.end.x, it.end.y, it.radius],
                    it.part,
                ))
            });
        }
        edges
    };
    let by_edges = || edges(a).partial_cmp(&edges(b)).unwrap_or(Ordering::Equal);
    place(a)
        .partial_cmp(&place(b))
        .unwrap_or(Ordering::Equal)
        .then_with(by_edges)
}

fn collide(outlines: &Outlines<'_>, margin: f64, found: &mut Manifolds) {
    // A boundary with its seams removed is rounded, so only the edges as given can say yes or no.
    let touches = || {
        Outlines {
            is_sided: outlines.is_sided,
            simd: outlines.simd,
            ..Outlines::exact(outlines.posed)
        }
        .touch(margin)
    };
    let is_exact =
        !(outlines.posed.iter()).any(|it| it.shape.as_concave().is_some_and(|it| it.has_seams()));
    let mut pairs = EdgePairs::new();
    if !is_exact && !touches() {
        return;
    }
    outlines.gather_pairs(margin, &mut pairs);
    let is_sure = pairs.iter().any(|pair| outlines.is_sure(pair, margin));
    if is_exact
        && !is_sure
        && !if pairs.is_empty() {
            outlines.buried_vertex().is_some()
        } else {
            touches()
        }
    {
        return;
    }

    let mut contacts = PatchFinder::new(outlines, margin);
    contacts.find(&pairs);
    if contacts.patches.is_empty() {
        // The shapes touch by no more than rounding, or only where a one-sided edge cannot push.
        let closest = pairs
            .iter()
            .copied()
            .min_by(|a, b| a.separation().total_cmp(&b.separation()));
        if let Some(pair) = closest.or_else(|| outlines.closest_pair()) {
            let (element, [from, to]) = (Element::between(&pair), pair.closest.points);
            let share = (pair.edges[0].radius + pair.separation() / 2.0) / pair.closest.distance;
            let position = if share.is_finite() {
                from.lerp(to, share)
            } else {
                element.middle()
            };
            contacts.patches.push(Patch::new(
                element.normal(),
                0.0,
                element.surfaces(),
                Spot {
                    position,
                    ..Spot::of(&element)
                },
            ));
        }
    }
    let mut patches = SmallVec::<[&Patch; MOST_CONTACTS]>::new();
    contacts.patches.iter().for_each(|it| patches.push(it));
    debug_assert!(!patches.is_empty(), "shapes that touch have a contact");
    let gap = |it: &Patch| it.deepest.separation.abs();
    sort_by(&mut patches, |a, b| gap(a).total_cmp(&gap(b)));
    for (index, patch) in patches.iter().enumerate() {
        let most = MOST_CONTACTS - (patches.len() - 1 - index);
        patch.manifolds(outlines.frame(), outlines.slack, |manifold| {
            debug_assert!((manifold.normal().length() - 1.0).abs() < tolerance::ALONG);
            if found.len() < most {
                found.push(manifold.clamped_to(margin).apart_from(found));
            }
        });
    }
}
