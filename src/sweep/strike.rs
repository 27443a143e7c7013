//! Where a straight path meets the elements of one pair of edges.
//!
//! The first shape is the target, and stands still. A *strike* goes on into an overlap. A *graze*
//! only brushes past.

use std::ops::ControlFlow::{Break, Continue};

use super::Course;
use crate::math::{Bounds, Vec2, tolerance};
use crate::narrow::concave::outlines::{Outlines, SIDES};
use crate::narrow::concave::patch::Patch;
use crate::narrow::concave::segments::lowest;
use crate::narrow::concave::wedge::{Direction, Turn, Way, Wedge};
use crate::shape::Corner;
use crate::surface::Edge;

/// Of encounters that only rounding parts, the one that comes first here says the most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Manner {
    OnFace,
    OnCorner,
    Graze,
}

/// In the frame.
#[derive(Clone, Copy)]
pub(super) struct Encounter {
    pub manner: Manner,
    /// Negative if it is behind the start.
    pub distance: f64,
    /// Out of the target, and on its surface.
    pub normal: Vec2,
    pub point: Vec2,
}

pub(super) struct Path<'a> {
    pub outlines: &'a Outlines<'a>,
    /// The mover's, from the origin.
    pub course: Course,
    /// The contacts at the start that it slides along or leaves, and how deep the deepest is.
    pub start: &'a [Patch],
    pub depth: f64,
    /// A shape that starts in touch with another brushes every edge on its way.
    pub counts_grazes: bool,
}

impl Path<'_> {
    #[inline]
    pub(super) fn meet(&self, edges: [&Edge; 2], mut visit: impl FnMut(Encounter)) {
        if self.stay_parted(edges) {
            return;
        }
        for side in SIDES {
            for &way in Way::to_vertices_of(edges[1 - side]) {
                self.on_face(side, [edges[side], edges[1 - side]], way)
                    .map(&mut visit);
            }
        }
        let (radius, speed) = (edges[0].radius + edges[1].radius, self.course.speed);
        for &own in Way::to_vertices_of(edges[0]) {
            for &other in Way::to_vertices_of(edges[1]) {
                let across = self
                    .course
                    .heading
                    .cross(own.end(edges[0]) - other.end(edges[1]));
                if across.abs() <= (radius + self.outlines.slack) * speed {
                    self.on_corner(edges, [own, other], across).map(&mut visit);
                }
            }
        }
    }

    /// What the shapes slide along keeps all that is behind it from coming any nearer.
    #[inline(always)]
    fn stay_parted(&self, edges: [&Edge; 2]) -> bool {
        self.start
            .iter()
            .any(|patch| patch.parts(edges, self.outlines.slack))
    }

    /// How a vertex of the other shape moves past shape `side`.
    #[inline(always)]
    fn course_past(&self, side: usize, origin: Vec2) -> Course {
        let course = Course {
            origin,
            ..self.course
        };
        if side == 0 { course } else { course.reversed() }
    }

    /// A face of shape `side` against one end of the other's edge.
    #[inline(always)]
    fn on_face(&self, side: usize, [face, incident]: [&Edge; 2], way: Way) -> Option<Encounter> {
        let (course, radius) = (
            self.course_past(side, way.end(incident)),
            face.radius + incident.radius,
        );
        let [start, end] = face
            .ends()
            .map(|end| course.heading.cross(end - course.origin));
        let reach = (radius + self.depth + self.outlines.slack) * course.speed;
        let may_meet = (start > end) & (start >= -reach) & (end <= reach);
        may_meet.then(|| self.near_face(side, [face, incident], way, [start, end]))?
    }

    /// `across` has how far each end of the face is to the left of the vertex's course.
    fn near_face(
        &self,
        side: usize,
        [face, incident]: [&Edge; 2],
        way: Way,
        across: [f64; 2],
    ) -> Option<Encounter> {
        let (outlines, slack, vertex) = (self.outlines, self.outlines.slack, way.end(incident));
        let (course, radius, normal) = (
            self.course_past(side, vertex),
            face.radius + incident.radius,
            face.normal()?,
        );
        let (opposes, (_, wedge)) = (
            course.opposes(normal),
            outlines.along_solid(1 - side, incident, way),
        );
        if !(opposes || self.counts_grazes)
            || !wedge.admits(outlines.against(face))
            || !self.stops(1 - side, &wedge, vertex, incident.radius)
        {
            return None;
        }
        let height = normal.dot(vertex - face.start) - radius;
        let sunk = if face.is_one_sided() || incident.is_one_sided() {
            self.resting_depth(side, face)
        } else {
            slack
        };
        let is_level = (-sunk..=slack).contains(&height);
        if is_level && radius == 0.0 && face.kind.is_two_sided() && wedge.lies_along(face.vector())
        {
            return None;
        }

        // How far outside each end of the face the vertex starts, or else passes.
        let beside = [
            normal.cross(face.start - vertex),
            normal.cross(vertex - face.end),
        ];
        let starts_on = is_level && beside.iter().all(|&it| it <= slack);
        let shift = radius * course.heading.cross(normal);
        let outside = if starts_on {
            beside
        } else {
            [
                -(across[0] + shift) / course.speed,
                (across[1] + shift) / course.speed,
            ]
        };
        for (end, outside) in Way::BOTH
            .into_iter()
            .zip(outside)
            .filter(|it| it.1 >= -slack)
        {
            let is_point = radius == 0.0 && incident.start == incident.end;
            if !self.strikes_at_end(side, [face, incident], end, outside, &wedge, starts_on)
                || (starts_on && is_point && !self.is_nearest_in_angle(side, face, end))
            {
                return None;
            }
        }

        let corner = Corner {
            vertex: face.start,
            normal,
        };
        let entry = if starts_on {
            course.entry_at(0.0, corner, radius)
        } else {
            course.enter_face(corner, face.end, radius)
        };
        let (normal, point) = match side {
            0 => (normal, entry.point - normal * incident.radius),
            _ => (-normal, vertex - normal * incident.radius),
        };
        let manner = if opposes {
            Manner::OnFace
        } else {
            Manner::Graze
        };
        Some(Encounter {
            manner,
            distance: entry.distance,
            normal,
            point,
        })
    }

    /// Whether a wedge that comes to a face's end, and is `outside` it, goes into the solid.
    fn strikes_at_end(
        &self,
        side: usize,
        [face, incident]: [&Edge; 2],
        end: Way,
        outside: f64,
        wedge: &Wedge,
        starts_on: bool,
    ) -> bool {
        let outlines = self.outlines;
        let (neighbor, beyond) = outlines.along_outside(side, face, end);
        let is_at_end = outside <= outlines.slack;
        // A shape that is sunk in a floor meets the next wall below where that leaves the floor.
        let is_sunk = self.depth > 0.0 && outside <= self.depth + outlines.slack;
        if beyond.turn == Turn::Reflex {
            let comes_from_behind = neighbor
                .normal()
                .is_some_and(|it| self.course_past(side, Vec2::ZERO).opposes(-it));
            if is_sunk
                || (is_at_end
                    && wedge.admits(outlines.against(&neighbor))
                    && (starts_on || !comes_from_behind))
            {
                return true;
            }
        }
        let (neighbor, own) = outlines.along_solid(side, face, end);
        let beside = if side == 0 {
            [&neighbor, incident]
        } else {
            [incident, &neighbor]
        };
        // A point has no width to graze with, so the free end of a one-sided edge holds it.
        let is_point = face.radius + incident.radius == 0.0 && incident.start == incident.end;
        if is_point && is_at_end && !starts_on && own.one_sided_tip().is_some() {
            return true;
        }
        own.turn != Turn::Reflex
            && (is_at_end || (is_sunk && self.stay_parted(beside)))
            && (face.radius + incident.radius > 0.0 || self.tangents([&own, wedge]) == [false; 2])
    }

    /// Whether two wedges at one point can pass each other, with the second to the path's left or right.
    fn tangents(&self, [one, other]: [&Wedge; 2]) -> [bool; 2] {
        let left = Direction::of_move(self.course.unit().perp());
        [left, left.reversed()]
            .map(|normal| one.is_clear_of(normal) && other.is_clear_of(normal.reversed()))
    }

    /// A point that starts where solids meet is beside none of them more than another. The edge that
    /// is nearest in angle to its move says whether it goes in.
    fn is_nearest_in_angle(&self, side: usize, face: &Edge, end: Way) -> bool {
        let (outlines, vertex) = (self.outlines, end.end(face));
        let heading = self.course_past(side, vertex).unit();
        let closeness = |edge: &Edge| {
            let is_at = |way: &Way| way.end(edge).distance(vertex) <= 2.0 * outlines.slack;
            let away = Way::BOTH.into_iter().find(is_at)?.reversed().end(edge) - vertex;
            Some(away.normalized()?.dot(heading)).filter(|_| !edge.kind.is_two_sided())
        };
        let near = Bounds::around(outlines.local(side, vertex), Vec2::splat(outlines.band));
        let nearer = outlines.each[side].overlapping(near, |edge| {
            match closeness(&outlines.framed(side, edge)) > closeness(face) {
                true => Break(()),
                false => Continue(()),
            }
        });
        nearer.is_continue()
    }

    /// Two vertices, with an arc between them if there is a radius.
    fn on_corner(&self, edges: [&Edge; 2], ways: [Way; 2], across: f64) -> Option<Encounter> {
        let (outlines, slack, radius) = (
            self.outlines,
            self.outlines.slack,
            edges[0].radius + edges[1].radius,
        );
        let [center, origin] = SIDES.map(|side| ways[side].end(edges[side]));
        let (course, grazes) = (
            self.course_past(0, origin),
            across.abs() >= (radius - slack) * self.course.speed,
        );
        if grazes && !(self.counts_grazes && edges.iter().all(|edge| !edge.is_one_sided())) {
            return None;
        }
        let wedges = SIDES.map(|side| outlines.along_solid(side, edges[side], ways[side]).1);
        let admitted =
            |normal: Direction| wedges[0].admits(normal) && wedges[1].admits(normal.reversed());
        let (manner, distance, normal) = if grazes {
            let left = course.unit().perp();
            let normal = match [left, -left].map(|it| {
                admitted(Direction::of_move(it)) && (radius <= slack || it.dot(left) * across < 0.0)
            }) {
                // They meet end to end, with neither of any width.
                [true, true] => -course.unit(),
                [true, false] => left,
                [false, true] => -left,
                [false, false] => return None,
            };
            (Manner::Graze, course.time_to(center) * course.speed, normal)
        } else {
            let offset = origin - center;
            let on_arc = offset
                .normalized()
                .filter(|&it| (offset.length() - radius).abs() <= slack && course.opposes(it));
            let entry = || {
                course
                    .enter_disc(center, radius, across)
                    .map(|entry| (entry.distance, entry.normal))
            };
            let (distance, normal) = on_arc.map(|normal| (0.0, normal)).or_else(entry)?;
            admitted(Direction {
                vector: normal * radius,
                error: slack,
            })
            .then_some((Manner::OnCorner, distance, normal))?
        };
        let stops = |side: usize| {
            self.stops(
                side,
                &wedges[side],
                [center, origin][side],
                edges[side].radius,
            )
        };
        (stops(0) && stops(1)).then_some(Encounter {
            manner,
            distance,
            normal,
            point: center + normal * edges[0].radius,
        })
    }

    /// The free end of a one-sided polyline stops only what starts wholly in front of it, or comes
    /// down on it steeply. So a shape that is passing through one does not catch on the next.
    fn stops(&self, side: usize, wedge: &Wedge, vertex: Vec2, radius: f64) -> bool {
        let Some(front) = wedge
            .one_sided_tip()
            .and_then(|edge| (-edge.perp()).normalized())
        else {
            return true;
        };
        let (outlines, heading) = (self.outlines, self.course_past(side, vertex).heading);
        let origin = outlines.local(1 - side, vertex + front * radius);
        let up = if side == 0 {
            outlines.relative.rot().inverse().apply(front)
        } else {
            front
        };
        let (other, floor) = (
            &outlines.each[1 - side],
            origin.dot(up) - self.resting_depth_of(1 - side),
        );
        let mut is_in_front = true;
        other.search(
            floor,
            |bounds| lowest(bounds, up) - other.greatest_radius(),
            |edge| {
                is_in_front &= edge
                    .ends()
                    .iter()
                    .all(|end| end.dot(up) - edge.radius >= floor);
                if is_in_front {
                    floor
                } else {
                    crate::math::tree::STOP
                }
            },
        );
        is_in_front || -heading.dot(front) > heading.cross(front).abs()
    }

    /// How deep a shape may be in a one-sided edge, and still rest on it.
    fn resting_depth_of(&self, side: usize) -> f64 {
        let outline = &self.outlines.each[side];
        tolerance::RESTING * (outline.bounds().size().max_abs() + 2.0 * outline.greatest_radius())
            + self.outlines.band
    }

    fn resting_depth(&self, side: usize, face: &Edge) -> f64 {
        self.resting_depth_of(if face.is_one_sided() { 1 - side } else { side })
    }
}
