//! The contacts of two outlines.

use std::cmp::Ordering;
use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::ControlFlow::{Break, Continue};

use fearless_simd::Level as SimdLevel;
use smallvec::SmallVec;

use super::crossing::CrossingSearch;
use super::element::Element;
use super::near::EdgePair;
use super::outlines::{Outlines, SIDES};
use super::patch::{MOST_CONTACTS, Patch, Spot, sector};
use super::support::SupportPoint;
use super::wedge::{Way, taxicab};
use crate::math::{Vec2, max, min, tolerance};
use crate::narrow::manifold::{Manifolds, Nearest};
use crate::narrow::verdict::ConcaveTest;
use crate::shape::Posed;
use crate::surface::Part;

/// The most pairs of near edges that are looked at, and the most steps along the outlines from them.
const MOST_PAIRS: usize = 1 << 16;
const MOST_STEPS: usize = 1 << 20;

/// A vertex that is this many times as far from its face as it is deep lies plainly beside it.
const OVERHANG: f64 = 1.25;

/// Those of shapes with a few dozen edges fit on the stack.
pub(crate) type EdgePairs = SmallVec<[EdgePair; 16]>;
pub(crate) type Patches = SmallVec<[Patch; 4]>;

/// The dispatch table's test for two bounded shapes.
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
    let patches = &mut contacts.patches;
    debug_assert!(!patches.is_empty(), "shapes that touch have a contact");
    if patches.len() > MOST_CONTACTS {
        patches.sort_by(|a, b| {
            (sector(a.normal).cmp(&sector(b.normal)))
                .then(a.deepest.separation.total_cmp(&b.deepest.separation))
        });
        patches.dedup_by_key(|patch| sector(patch.normal));
    }
    patches.sort_by(|a, b| {
        a.deepest
            .separation
            .abs()
            .total_cmp(&b.deepest.separation.abs())
    });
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

impl Outlines<'_> {
    pub(crate) fn gather_pairs(&self, margin: f64, pairs: &mut EdgePairs) {
        let flow = self.near_pairs(margin, false, |pair| {
            pairs.push(pair);
            if pairs.len() < MOST_PAIRS {
                Continue(())
            } else {
                Break(())
            }
        });
        if flow.is_break() {
            pairs.extend(self.closest_pair());
        }
    }
}

pub(crate) struct PatchFinder<'a> {
    outlines: &'a Outlines<'a>,
    margin: f64,
    budget: usize,
    pub patches: Patches,
    /// For each patch, the stretch of its face that was last followed.
    followed: SmallVec<[[f64; 2]; 4]>,
}

impl<'a> PatchFinder<'a> {
    pub(crate) fn new(outlines: &'a Outlines<'a>, margin: f64) -> Self {
        Self {
            outlines,
            margin,
            budget: MOST_STEPS,
            patches: Patches::new(),
            followed: SmallVec::new(),
        }
    }

    pub(crate) fn find(&mut self, pairs: &[EdgePair]) {
        let (outlines, margin, slack) = (self.outlines, self.margin, self.outlines.slack);
        let mut elements = SmallVec::<[(Element, &EdgePair); 16]>::new();
        // The pairs whose cores meet, and those of them that led to no element.
        let (mut meeting, mut stuck) = (
            SmallVec::<[&EdgePair; 16]>::new(),
            SmallVec::<[&EdgePair; 16]>::new(),
        );
        let mut search = CrossingSearch::default();
        for pair in pairs {
            let before = elements.len();
            if pair.closest.distance > slack {
                outlines.across_gap(pair, margin, |element| elements.push((element, pair)));
                continue;
            }
            search.run(outlines, pair, margin, &mut self.budget, |element| {
                elements.push((element, pair))
            });
            // Two lone points on one spot have no face, and any way parts them.
            if pair.edges.iter().all(|edge| edge.start == edge.end) {
                elements.push((Element::between(pair), pair));
            }
            meeting.push(pair);
            if elements.len() == before {
                stuck.push(pair);
            }
        }

        let is_layered = outlines.has_layers();
        let mut order = SmallVec::<[&(Element, &EdgePair); 16]>::from_iter(&elements);
        order.sort_by(|a, b| a.0.separation().total_cmp(&b.0.separation()));
        let covered = is_layered.then(|| order.clone());
        if is_layered {
            order.truncate(MOST_CONTACTS * MOST_CONTACTS);
            order.retain(|it| outlines.is_exposed(&it.0));
        }
        if !order.iter().any(|it| it.0.height < -slack) {
            let overlap = meeting
                .iter()
                .find(|pair| outlines.overlaps_at(pair))
                .map(|pair| pair.closest.points[0]);
            let buried = || meeting.is_empty().then(|| outlines.buried_vertex())?;
            if let Some(inside) = overlap.or_else(buried)
                && let Some(element) = outlines.nearest_element()
            {
                self.add(&element, None, inside);
            }
        }
        if let Some(covered) = covered.filter(|_| self.patches.is_empty()) {
            // In the crease between two children, a contact is covered and yet leads out with the rest.
            let exposed = order.first().map_or(f64::INFINITY, |it| it.0.separation());
            let deeper = covered.into_iter();
            order.insert_many(
                0,
                deeper.take_while(|it| it.0.separation() < exposed - slack),
            );
        }
        for (element, pair) in order {
            self.add(element, Some(pair), pair.closest.points[0]);
        }
        self.add_feet(&stuck);
        outlines.buried_rings(&meeting, |element, inside| {
            // As in a crease, a covered one counts only if it is deeper than all the rest.
            let is_deeper = |it: &Patch| element.separation() < it.deepest.separation - slack;
            if outlines.is_exposed(&element) || self.patches.iter().all(is_deeper) {
                self.add(&element, None, inside);
            }
        });
    }

    /// A crossing that folds away may still be the top of a leg that stands on a flat face. Edges
    /// that only touch are no crossing.
    fn add_feet(&mut self, stuck: &[&EdgePair]) {
        let (outlines, slack) = (self.outlines, self.outlines.slack);
        for (&pair, side) in stuck.iter().flat_map(|pair| SIDES.map(|side| (pair, side))) {
            let [face, incident] = [&pair.edges[side], &pair.edges[1 - side]];
            // It starts at the crossing, and only the way down is under the face.
            let up = Way::BOTH[usize::from(face.vector().cross(incident.vector()) < 0.0)];
            let (down, along) = (up.reversed().end(incident), face.vector());
            let blur = slack * taxicab(along);
            let overhangs =
                (along.dot(face.start - down) > blur) | (along.dot(down - face.end) > blur);
            if overhangs && !outlines.each[side].may_go_straight(outlines.edge_slack) {
                continue;
            }
            let cut = incident.cut_at(up == Way::Forward, pair.closest.points[1 - side]);
            let Some(start) = Element::on_face(side, face, &cut, up) else {
                continue;
            };
            // A thin wall can be left by either side, and only another contact with it tells which.
            let is_in_contact = self.level_with(&start).is_some();
            if !is_in_contact && self.parts(pair) {
                continue;
            }
            let mut foot = start;
            outlines.follow(&start, &[up.reversed()], 0.0, &mut self.budget, |it| {
                if it.is_foot && it.element.height < foot.height {
                    foot = it.element;
                }
            });
            if foot.height < -2.0 * slack
                && (is_in_contact || outlines.holds(side, foot.vertex(), f64::INFINITY))
                && outlines.is_exposed(&foot)
                && outlines.overlaps_at(pair)
            {
                self.add(&foot, None, pair.closest.points[0]);
            }
        }
    }

    /// The patch that has an element's normal and plane.
    fn level_with(&self, element: &Element) -> Option<usize> {
        let (normal, wobble, surfaces) =
            (element.normal(), self.wobble(element), element.surfaces());
        self.patches
            .iter()
            .position(|it| it.is_level_with(normal, wobble, surfaces, self.outlines.slack))
    }

    /// The angle by which rounding may have turned an element's normal.
    fn wobble(&self, element: &Element) -> f64 {
        match element.corner {
            Some(_) => 0.0,
            None => min(
                self.outlines.edge_slack / element.reference.vector().max_abs(),
                1.0,
            ),
        }
    }

    /// Whether some contact's push parts a pair.
    fn parts(&self, pair: &EdgePair) -> bool {
        self.patches
            .iter()
            .any(|patch| patch.parts(pair.edges.each_ref(), self.outlines.slack))
    }

    /// `source` is the pair that led to the element, and `inside` a point of both shapes.
    fn add(&mut self, element: &Element, source: Option<&EdgePair>, inside: Vec2) {
        let (outlines, slack) = (self.outlines, self.outlines.slack);
        let (normal, surfaces) = (element.normal(), element.surfaces());
        let (level, wobble) = (self.level_with(element), self.wobble(element));
        // A deeper contact that parts the same edges from another side makes this one needless. That
        // keeps a box from catching on a hairline crack.
        let is_needless = |it: &Patch| {
            it.normal.dot(normal) < FRAC_1_SQRT_2
                && source.is_some_and(|pair| it.parts(pair.edges.each_ref(), slack))
                && it.parts(element.edges(), slack)
        };
        let is_full = self.patches.len() >= MOST_CONTACTS;
        if level.is_none()
            && self
                .patches
                .iter()
                .any(|it| is_needless(it) || (is_full && sector(it.normal) == sector(normal)))
        {
            return;
        }

        let mut spot = Spot::of(element);
        // A vertex that overhangs its face may be far from the other shape.
        if element.corner.is_none()
            && element.distance() > OVERHANG * element.height.abs() + 2.0 * slack
            && !outlines.holds(element.side, element.vertex(), 0.0)
        {
            spot.position = inside + element.outward * (spot.separation / 2.0);
        }
        let index = level.unwrap_or_else(|| {
            self.patches
                .push(Patch::new(normal, wobble, surfaces, spot));
            self.followed.push([f64::INFINITY, f64::NEG_INFINITY]);
            self.patches.len() - 1
        });
        let (patch, followed) = (&mut self.patches[index], &mut self.followed[index]);
        patch.add(spot, surfaces, true, slack);
        debug_assert!(patch.deepest.separation <= spot.separation);
        let place = normal.cross(element.vertex());
        // What was followed on one layer says nothing of another.
        let is_new = outlines.has_layers() || !(followed[0]..=followed[1]).contains(&place);
        if element.corner.is_none() && is_new {
            let passed = outlines.follow(
                element,
                &Way::BOTH,
                self.margin,
                &mut self.budget,
                |SupportPoint { element, is_foot }| {
                    patch.add(Spot::of(&element), element.surfaces(), is_foot, slack);
                },
            );
            *followed = if element.side == 0 {
                passed
            } else {
                [-passed[1], -passed[0]]
            };
        }
    }
}
