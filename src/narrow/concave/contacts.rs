//! The contacts of two outlines.

use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::ControlFlow::{Break, Continue};

use smallvec::SmallVec;

use super::element::Element;
use super::findings::{Finding, Findings};
use super::near::EdgePair;
use super::outlines::{Outlines, SIDES};
use super::patch::{MOST_CONTACTS, Patch, Spot};
use super::selection::{Choice, select};
use super::wedge::{Way, taxicab};
use crate::math::{Vec2, max, min};

/// The most pairs of near edges that are looked at, and the most steps along the outlines from them.
const MOST_PAIRS: usize = 1 << 16;
const MOST_STEPS: usize = 1 << 20;

/// The most patches that are held while elements come in, since each is compared with them all.
const MOST_PATCHES: usize = 4 * MOST_CONTACTS;

/// A vertex that is this many times as far from its face as it is deep lies plainly beside it.
const OVERHANG: f64 = 1.25;

/// Those of shapes with a few dozen edges fit on the stack.
pub(crate) type EdgePairs = SmallVec<[EdgePair; 16]>;
pub(crate) type Patches = SmallVec<[Patch; 4]>;

impl Outlines<'_> {
    pub(crate) fn gather_pairs(&self, margin: f64, pairs: &mut EdgePairs) {
        let flow = self.near_pairs(
            margin,
            false,
            #[inline(always)]
            |pair| {
                pairs.push(pair);
                if pairs.len() < MOST_PAIRS {
                    Continue(())
                } else {
                    Break(())
                }
            },
        );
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
    /// A point of both shapes, by the last element that was added.
    inside: Vec2,
}

impl<'a> PatchFinder<'a> {
    pub(crate) fn new(outlines: &'a Outlines<'a>, margin: f64) -> Self {
        Self {
            outlines,
            margin,
            budget: MOST_STEPS,
            patches: Patches::new(),
            inside: Vec2::ZERO,
        }
    }

    pub(crate) fn find(&mut self, pairs: &[EdgePair]) {
        let (outlines, slack) = (self.outlines, self.outlines.slack);
        let mut found = Findings::new();
        found.search(outlines, pairs, self.margin, &mut self.budget);
        let Findings {
            elements,
            order,
            meeting,
            stuck,
        } = &mut found;
        let elements = &elements[..];
        // The shortest way out is known to be at least this long.
        let mut least_way_out = order.first().map_or(0.0, |it| max(-it.separation, 0.0));
        let is_layered = outlines.has_layers();
        let covered = is_layered.then(|| order.clone());
        if is_layered {
            order.retain(|it| outlines.is_exposed(&elements[it.element]));
        }
        // A covered element counts only if it is deeper than the exposed ones.
        let exposed = order.first().map_or(f64::INFINITY, |it| it.separation);
        if !order.iter().any(|it| elements[it.element].height < -slack) {
            let overlaps = meeting
                .iter()
                .copied()
                .filter(|it| outlines.overlaps_at(it));
            let overlaps = SmallVec::<[_; 16]>::from_iter(overlaps);
            let buried = || meeting.is_empty().then(|| outlines.buried_vertex())?;
            if let Some(inside) = overlaps
                .first()
                .map(|it| it.closest.points[0])
                .or_else(buried)
                && let Some(element) = outlines.nearest_element(&overlaps, inside)
                && (outlines.is_exposed(&element) || element.separation() < exposed - slack)
            {
                self.add(&element, None, inside);
                if !is_layered {
                    least_way_out = max(least_way_out, -element.separation());
                }
            }
        }
        if let Some(covered) = covered.filter(|_| self.patches.is_empty()) {
            // In the crease between two children, a contact is covered and yet leads out with the rest.
            let deeper = covered.into_iter();
            order.insert_many(0, deeper.take_while(|it| it.separation < exposed - slack));
        }
        let mut last_added = None;
        for &Finding {
            element, source, ..
        } in order.iter()
        {
            if last_added != Some(element)
                && self.add(&elements[element], Some(source), source.closest.points[0])
            {
                last_added = Some(element);
            }
        }
        for pair in stuck.iter() {
            for side in SIDES {
                self.add_foot(pair, side);
            }
        }
        outlines.buried_rings(meeting, |element, inside| {
            // As in a crease, a covered one counts only if it is deeper than all the rest.
            let is_deeper = |it: &Patch| element.separation() < it.deepest.separation - slack;
            if outlines.is_exposed(&element) || self.patches.iter().all(is_deeper) {
                self.add(&element, None, inside);
            }
        });
        crate::counter::count(MOST_STEPS - self.budget);
        self.keep_within_hulls(pairs, least_way_out);
        if self.patches.len() > MOST_CONTACTS {
            self.keep_selected();
        }
    }

    /// Following a face can lead through the whole of the other shape. If that ends deeper than the
    /// way out of the hulls, that way is the one contact.
    #[inline(always)]
    fn keep_within_hulls(&mut self, pairs: &[EdgePair], least_way_out: f64) {
        let outlines = self.outlines;
        let two_sided = self.patches.iter().filter(|it| !it.deepest.one_sided);
        let depth = two_sided.map(|it| -it.deepest.separation).fold(0.0, max);
        if depth > least_way_out + outlines.band
            && let Some(exit) = outlines.out_of_hulls(depth)
        {
            self.patches.retain(|it| it.deepest.one_sided);
            self.add(&exit.named_after(pairs, outlines.band), None, self.inside);
        }
    }

    #[cold]
    fn keep_selected(&mut self) {
        let patches = &self.patches;
        let chosen = select(patches.len(), &|index| Choice {
            normal: patches[index].normal,
            position: patches[index].deepest.position,
            separation: patches[index].deepest.separation,
        });
        self.patches = chosen
            .iter()
            .take(MOST_CONTACTS)
            .map(|&it| patches[it])
            .collect();
    }

    /// For a crossing whose search found no element, follows the incident edge to its deepest vertex
    /// under the face of shape `side`.
    #[inline(always)]
    fn add_foot(&mut self, pair: &EdgePair, side: usize) {
        let (outlines, slack) = (self.outlines, self.outlines.slack);
        let [face, incident] = [&pair.edges[side], &pair.edges[1 - side]];
        let (along, crossing) = (face.vector(), pair.closest.points[1 - side]);
        let up = Way::BOTH[usize::from(along.cross(incident.vector()) < 0.0)];
        // A foot needs its depth of the face to each side, and is no shallower than the first vertex.
        // These lengths are times that of the face.
        let down = up.reversed().end(incident) - face.start;
        let (depth, places) = (
            along.cross(down),
            [down, crossing - face.start].map(|it| along.dot(it)),
        );
        let room = min(
            min(places[0], places[1]),
            along.length_squared() - max(places[0], places[1]),
        );
        if room + 2.0 * slack * taxicab(along) < depth
            && !outlines.each[side].may_go_straight(outlines.edge_slack)
        {
            return;
        }
        let cut = incident.cut_at(up == Way::Forward, crossing);
        let Some(start) = Element::on_face(side, face, &cut, up) else {
            return;
        };
        // A thin wall can be left by either side, and only another contact with it tells which.
        let is_in_contact = self.level_with(&start, self.wobble(&start)).is_some();
        let parts = |it: &Patch| it.parts(pair.edges.each_ref(), slack);
        if !is_in_contact && self.patches.iter().any(parts) {
            return;
        }
        let mut foot = start;
        outlines.follow(
            &start,
            &[up.reversed()],
            0.0,
            &mut self.budget,
            &mut |element, is_foot| {
                if is_foot && element.height < foot.height {
                    foot = *element;
                }
            },
        );
        if foot.height < -2.0 * slack
            && (is_in_contact || outlines.holds(side, foot.vertex(), f64::INFINITY))
            && outlines.is_exposed(&foot)
            && outlines.overlaps_at(pair)
        {
            self.add(&foot, None, pair.closest.points[0]);
        }
    }

    /// The patch that has an element's normal and plane.
    #[inline(always)]
    fn level_with(&self, element: &Element, wobble: f64) -> Option<usize> {
        let (normal, surfaces) = (element.normal(), element.surfaces());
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

    /// `source` is the pair that led to the element, and `inside` a point of both shapes. Returns
    /// whether it was needed.
    fn add(&mut self, element: &Element, source: Option<&EdgePair>, inside: Vec2) -> bool {
        let (outlines, slack) = (self.outlines, self.outlines.slack);
        let (normal, surfaces) = (element.normal(), element.surfaces());
        if self.patches.len() == MOST_PATCHES {
            self.keep_selected();
        }
        self.inside = inside;
        let wobble = self.wobble(element);
        let level = self.level_with(element, wobble);
        // A deeper contact that parts the same edges from another side makes this one needless. That
        // keeps a box from catching on a hairline crack.
        let is_needless = |it: &Patch| {
            it.normal.dot(normal) < FRAC_1_SQRT_2
                && source.is_some_and(|pair| it.parts(pair.edges.each_ref(), slack))
                && it.parts(element.edges(), slack)
        };
        if level.is_none() && self.patches.iter().any(is_needless) {
            return false;
        }

        let mut spot = Spot::of(element);
        // A vertex that overhangs its face may be far from the other shape.
        if element.may_overhang()
            && element.distance() > OVERHANG * element.height.abs() + 2.0 * slack
            && !outlines.holds(element.side, element.vertex(), 0.0)
        {
            spot.position = inside + element.outward * (spot.separation / 2.0);
        }
        let index = level.unwrap_or(self.patches.len());
        match level {
            Some(index) => self.patches[index].add(spot, surfaces, true, slack),
            None => self
                .patches
                .push(Patch::new(normal, wobble, surfaces, spot)),
        }
        let patch = &mut self.patches[index];
        debug_assert!(patch.deepest.separation <= spot.separation);
        let ([from, to], place) = (patch.followed, normal.cross(element.vertex()));
        // What was followed on one layer says nothing of another.
        let is_new = !(from..=to).contains(&place) || outlines.has_layers();
        if element.corner.is_none() && is_new && !outlines.stands_alone(element, self.margin) {
            let visit =
                &mut |it: &Element, is_foot| patch.add(Spot::of(it), it.surfaces(), is_foot, slack);
            let [from, to] =
                outlines.follow(element, &Way::BOTH, self.margin, &mut self.budget, visit);
            patch.followed = [[from, to], [-to, -from]][element.side];
        }
        true
    }
}
