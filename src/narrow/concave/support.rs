//! All that lies on one flat face: the incident outline is followed for as long as it is under it.
//!
//! ```text
//!   ---\-------------------/---    The crossings lead to the feet at A and C. Following the
//!       \  /\       /\    /        outline from either finds the deeper one at B.
//!        \/  \     /  \  /
//!        A    \   /    \/
//!              \ /     C
//!               B
//! ```

use super::element::Element;
use super::outlines::Outlines;
use super::wedge::{Turn, Way};
use crate::math::{Vec2, max, min};
use crate::surface::Edge;

/// A ring of fewer edges is walked only once.
const MARK_AFTER: usize = 64;

/// A face and the edges that go straight on from it, up to any pinch.
#[derive(Clone, Copy)]
struct FlatFace<'a> {
    outlines: &'a Outlines<'a>,
    side: usize,
    edge: Edge,
    outward: Vec2,
}

impl FlatFace<'_> {
    /// Where a point is, along the face.
    #[inline(always)]
    fn place(&self, point: Vec2) -> f64 {
        self.outward.cross(point)
    }

    /// Goes to the edge at a place, or else to the last one and returns the way that it lies.
    #[inline(always)]
    fn seek(&mut self, place: f64, budget: &mut usize) -> Result<(), Way> {
        loop {
            let way = match [
                self.place(self.edge.start) - place,
                place - self.place(self.edge.end),
            ] {
                [before, _] if before > self.outlines.slack => Way::Backward,
                [_, after] if after > self.outlines.slack => Way::Forward,
                _ => return Ok(()),
            };
            if !self.outlines.each[self.side].may_go_straight(self.outlines.edge_slack) {
                return Err(way);
            }
            let (neighbor, wedge) = self.outlines.along_solid(self.side, &self.edge, way);
            // Every corner of a ring that is smaller than the slack looks flat.
            if wedge.turn != Turn::Flat
                || self.outward.cross(neighbor.vector()) <= 0.0
                || *budget == 0
            {
                return Err(way);
            }
            (self.edge, *budget) = (neighbor, *budget - 1);
        }
    }
}

impl Outlines<'_> {
    /// Whether both edges at an element's vertex rise past a margin while they are over its face.
    /// There is then nothing to [follow](Self::follow).
    #[inline(always)]
    pub(super) fn stands_alone(&self, element: &Element, margin: f64) -> bool {
        let Element {
            side,
            reference,
            incident,
            way,
            outward,
            height,
            ..
        } = element;
        let (vertex, neighbor) = (
            element.vertex(),
            self.solid_neighbor(1 - side, incident, *way),
        );
        let climb = reference.radius + incident.radius + margin + self.slack - height;
        let (before, after) = (
            outward.cross(reference.start - vertex),
            outward.cross(reference.end - vertex),
        );
        let rises = |end: Vec2| {
            let (rise, run) = (outward.dot(end - vertex), outward.cross(end - vertex));
            (rise > climb) & (run * climb > before * rise) & (run * climb < after * rise)
        };
        (before < 0.0)
            & (after > 0.0)
            & rises(way.reversed().end(incident))
            & rises(way.end(&neighbor))
    }

    /// Follows the incident outline from the vertex of `start`, in each of `ways`, and visits what is within
    /// a margin of the face, with whether that is a *foot*: a vertex at which the outline is lowest.
    /// Returns the stretch of the face that was passed, as places along it.
    ///
    /// A foot that is deeper than `start` counts only if the face reaches as far as that depth on
    /// both sides. Otherwise the way out may well be sideways.
    pub(super) fn follow(
        &self,
        start: &Element,
        ways: &[Way],
        margin: f64,
        budget: &mut usize,
        visit: &mut dyn FnMut(&Element, bool),
    ) -> [f64; 2] {
        let Element {
            side,
            reference,
            outward,
            ..
        } = *start;
        let (inward, radii) = (
            self.against(&reference),
            reference.radius + start.incident.radius,
        );
        let height = |point: Vec2| (point - reference.start).dot(outward);
        let (mut lowest, highest) = (min(start.height, 0.0), radii + margin + self.slack);
        let mut passed = [outward.cross(start.vertex()); 2];
        for &way in ways {
            let mut run = FlatFace {
                outlines: self,
                side,
                edge: reference,
                outward,
            };
            let mut edge = match way == start.way {
                true => self.solid_neighbor(1 - side, &start.incident, way),
                false => start.incident,
            };
            let mut stretch = [outward.cross(start.vertex()); 2];
            // Brent's cycle detection: past a pinch, the walk may circle without coming back here.
            let (mut mark, mut steps) = (edge.key(), 0_usize);
            while *budget > 0 && edge.start != edge.end {
                let (vertex, faces) = (
                    way.end(&edge),
                    outward.cross(edge.vector()) < 0.0 && edge.is_exposed(),
                );
                let (place, from) = (run.place(vertex), way.reversed().end(&edge));
                if !faces && height(vertex) > highest {
                    break;
                }
                if let Err(end) = run.seek(place, budget) {
                    // The edge is cut at the face's corner, which then rests on it.
                    let corner = end.end(&run.edge);
                    let share = (run.place(corner) - run.place(from)) / (place - run.place(from));
                    let cut = from.lerp(vertex, share);
                    if faces
                        && (0.0..=1.0).contains(&share)
                        && (lowest - self.slack..=highest).contains(&height(cut))
                    {
                        let incident = edge.cut_at(way == Way::Forward, cut);
                        let element = Element {
                            reference: run.edge,
                            corner: Some(end),
                            incident,
                            way,
                            height: height(cut),
                            ..*start
                        };
                        visit(&element, false);
                    }
                    break;
                }
                if height(vertex) > highest {
                    break;
                }
                stretch = [min(stretch[0], place), max(stretch[1], place)];
                let (next, wedge) = self.along_solid(1 - side, &edge, way);
                let (is_foot, depth) = (wedge.admits(inward), -height(vertex));
                if is_foot && -depth < lowest - self.slack {
                    let reaches = |place| { run }.seek(place, budget).is_ok();
                    if ![stretch[0] - depth, stretch[1] + depth]
                        .into_iter()
                        .all(reaches)
                    {
                        break;
                    }
                    lowest = -depth;
                }
                if is_foot || (faces && -depth >= lowest) {
                    let element = Element {
                        reference: run.edge,
                        incident: edge,
                        way,
                        height: -depth,
                        ..*start
                    };
                    visit(&element, is_foot);
                }
                (edge, *budget) = (next, budget.saturating_sub(1));
                if edge.key() == mark {
                    break;
                }
                steps += 1;
                if steps >= MARK_AFTER && steps.is_power_of_two() {
                    mark = edge.key();
                }
            }
            passed = [min(passed[0], stretch[0]), max(passed[1], stretch[1])];
        }
        passed
    }
}
