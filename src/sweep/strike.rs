//! Where a straight path meets the elements of one pair of edges.
//!
//! The first shape is the target, and stands still. A *strike* goes on into an overlap. A *graze*
//! only brushes past.

use std::ops::ControlFlow::{Break, Continue};

use super::{Course, height_above};
use crate::math::{Bounds, Pose, Vec2};
use crate::narrow::concave::outlines::{Outlines, SIDES};
use crate::narrow::concave::patch::Patch;
use crate::narrow::concave::wedge::{Direction, Turn, Way, Wedge};
use crate::shape::{Corner, Posed};
use crate::surface::{Edge, Incidence, OneSided, resting_depth};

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
        let mut visit = |it: Encounter| {
            if self.meets_fronts(edges, it.normal) {
                visit(it);
            }
        };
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
        if !(opposes || self.counts_grazes) || !wedge.admits(outlines.against(face)) {
            return None;
        }
        let height = normal.dot(vertex - face.start) - radius;
        let sunk = if face.is_one_sided() || incident.is_one_sided() {
            self.resting_depth(if face.is_one_sided() { 1 - side } else { side })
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
        Some(Encounter {
            manner,
            distance,
            normal,
            point: center + normal * edges[0].radius,
        })
    }

    /// Whether the sides of both edges let them meet so.
    fn meets_fronts(&self, edges: [&Edge; 2], normal: Vec2) -> bool {
        let outlines = self.outlines;
        SIDES.into_iter().all(|side| {
            let edge = edges[side];
            let neighbor = |next| outlines.framed(side, &outlines.each[side].neighbor(edge, next));
            OneSided::of(edge, neighbor).is_none_or(|edge| {
                let incidence = Incidence {
                    normal: [normal, -normal][side],
                    heading: self.course_past(side, Vec2::ZERO).heading,
                    // What starts any deeper has its encounter behind it.
                    depth: 0.0,
                    resting: self.resting_depth(1 - side),
                };
                let other = Posed {
                    pose: [outlines.relative, Pose::IDENTITY][side],
                    ..outlines.posed[1 - side]
                };
                edge.stops(incidence, |point, up| height_above(other, point, up))
            })
        })
    }

    fn resting_depth(&self, side: usize) -> f64 {
        let radius = self.outlines.posed[side].shape.bounding_circle().radius;
        resting_depth(radius, self.outlines.band)
    }
}
