//! The Minkowski difference of two pieces: the offsets of a mover at which it touches a target.

use smallvec::SmallVec;

use super::piece::Piece;
use super::ring::{Gap, Ring};
use super::{Course, Entry};
use crate::math::lanes::MAX_LANES;
use crate::math::{Vec2, max, min};
use crate::shape::Corner;

type List<T> = SmallVec<[T; 2 * MAX_LANES]>;

/// In world axes, about the target's origin. A course through it is that of the mover's origin.
pub(super) struct Difference {
    corners: List<Corner>,
    sources: List<Source>,
    radius: f64,
    target_radius: f64,
    endless: Option<Vec2>,
}

/// What a face of the difference is made of: a face of one piece, and this vertex of the other.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    MoverVertex(Vec2),
    TargetVertex(Vec2),
}

/// How a moving piece first meets another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Meeting {
    pub distance: f64,
    /// How far the pieces overlap. It is 0 unless they start so, by more than rounding.
    pub depth: f64,
    /// Out of the target.
    pub normal: Vec2,
}

impl Difference {
    /// Both pieces are in world axes. The mover must be bounded.
    pub(super) fn new(mover: &Piece, target: &Piece) -> Self {
        let mut difference = Self {
            corners: List::new(),
            sources: List::new(),
            radius: mover.radius + target.radius,
            target_radius: target.radius,
            endless: target.endless,
        };
        if target.endless.is_some() {
            difference.push_sides(mover, target);
        } else {
            merge(&mover.corners, &target.corners, |corner, source| {
                difference.push(corner.vertex, corner.normal, source);
            });
        }
        difference
    }

    fn push(&mut self, vertex: Vec2, normal: Vec2, source: Source) {
        self.corners.push(Corner { vertex, normal });
        self.sources.push(source);
    }

    fn push_sides(&mut self, mover: &Piece, plane: &Piece) {
        for side in &plane.corners {
            let lower = |a: &Vec2, b: &Vec2| a.dot(side.normal).total_cmp(&b.dot(side.normal));
            let lowest = mover.vertices().min_by(lower).unwrap_or_default();
            self.push(
                side.vertex - lowest,
                side.normal,
                Source::MoverVertex(lowest),
            );
        }
    }

    fn ring(&self) -> Ring<'_> {
        Ring {
            corners: &self.corners,
            radius: self.radius,
        }
    }

    /// The pieces' separation with the mover at the course's origin.
    pub(super) fn gap(&self, course: &Course, slack: f64) -> Gap {
        if self.endless.is_none() {
            return self.ring().gap(course, slack);
        }
        let to_side = |side| Gap::to_face(course.origin, side, self.radius);
        Gap::widest(self.corners.iter().map(to_side), course.heading, slack)
    }

    pub(super) fn meet(&self, course: &Course, slack: f64) -> Option<Meeting> {
        let flanks = self.endless.is_none().then(|| self.ring().flanks(course));
        let flank_gap = flanks.map_or(f64::NEG_INFINITY, |[near, _]| near.separation);
        if flank_gap > slack {
            return None;
        }
        let Gap { separation, normal } = self.gap(course, slack);
        if separation <= slack {
            // The overlap can never grow deeper than it is across the course.
            let can_deepen = flank_gap < min(separation, 0.0) - slack;
            let is_level = |corner: &Corner| normal.dot(course.origin - corner.vertex) <= slack;
            let is_flat = self.radius == 0.0 && self.corners.iter().all(is_level);
            // If neither has any thickness, there is no inside to press into.
            let presses = can_deepen && course.opposes(normal) && !(is_flat && flanks.is_some());
            let depth = if separation < -slack {
                -separation
            } else {
                0.0
            };
            return presses.then_some(Meeting {
                distance: 0.0,
                depth,
                normal,
            });
        }
        let entry = self.entry(course)?;
        if entry.distance < 0.0 {
            return None;
        }
        let from_first_on = |flank| min(self.first_on_flank(course, flank, slack), entry.distance);
        let (distance, normal) = match flanks {
            // They meet end to end, with neither of any width across the move.
            Some([_, far]) if far.separation >= -slack => (from_first_on(far), -course.unit()),
            // It only brushes past.
            Some([near, _]) if near.separation >= -slack => (from_first_on(near), near.normal),
            _ => (entry.distance, entry.normal),
        };
        Some(Meeting {
            distance,
            depth: 0.0,
            normal,
        })
    }

    /// Where the course's line goes in, whether ahead or behind.
    pub(super) fn entry(&self, course: &Course) -> Option<Entry> {
        let Some(along) = self.endless else {
            return self.ring().entry(course, |vertex| course.across(vertex));
        };
        let mut sides = self.corners.iter().zip([along, -along]);
        let (&side, edge) = sides.find(|(_, edge)| edge.cross(course.heading) > 0.0)?;
        let time = course.time_to_face(side, edge, self.radius);
        let entry = course.entry_at(time, side, self.radius);
        (entry.distance + entry.point.x + entry.point.y)
            .is_finite()
            .then_some(entry)
    }

    /// Rounding decides where a course enters a face that it runs along, so take the face's start.
    fn first_on_flank(&self, course: &Course, flank: Gap, slack: f64) -> f64 {
        let is_flush = |corner: &&Corner| {
            let height = flank.normal.dot(course.origin - corner.vertex) - self.radius;
            height <= flank.separation + slack
        };
        let times = (self.corners.iter().filter(is_flush)).map(|c| course.time_to(c.vertex));
        max(times.fold(f64::INFINITY, min) * course.speed, 0.0)
    }

    /// The point of the target's surface that a meeting touches, about the target's origin.
    pub(super) fn touched(&self, course: &Course, meeting: &Meeting) -> Vec2 {
        let Meeting { normal, depth, .. } = *meeting;
        let on_core = course.at(meeting.distance) - normal * (self.radius - depth);
        let nearest_on = |[face, next]: [Corner; 2]| {
            let tangent = face.normal.perp();
            let point = on_core - face.normal * face.normal.dot(on_core - face.vertex);
            match self.endless {
                None if tangent.dot(on_core - face.vertex) <= 0.0 => face.vertex,
                None if tangent.dot(on_core - next.vertex) >= 0.0 => next.vertex,
                _ => point,
            }
        };
        let error = |point: Vec2| (point - on_core).max_abs();
        let ring = self.ring();
        let nearest = (ring.edges().map(nearest_on).zip(&self.sources))
            .min_by(|one, other| error(one.0).total_cmp(&error(other.0)));
        let on_target = nearest.map_or(on_core, |(point, source)| match *source {
            Source::MoverVertex(vertex) => point + vertex,
            Source::TargetVertex(vertex) => vertex,
        });
        on_target + normal * self.target_radius
    }
}

/// Gives the faces of the difference of two cores: those of the target and of the mirrored mover,
/// in order of direction.
#[inline]
pub(crate) fn merge(mover: &[Corner], target: &[Corner], mut push: impl FnMut(Corner, Source)) {
    let (mut movers, mut targets) = (Walk::new(mover, -1.0), Walk::new(target, 1.0));
    for _ in 0..mover.len() + target.len() {
        let (a, b) = (mover[movers.index], target[targets.index]);
        let (normal, source, walk) = match targets.bearing <= movers.bearing {
            true => (b.normal, Source::MoverVertex(a.vertex), &mut targets),
            false => (-a.normal, Source::TargetVertex(b.vertex), &mut movers),
        };
        let vertex = b.vertex - a.vertex;
        push(Corner { vertex, normal }, source);
        walk.advance();
    }
}

/// Goes once round a core's faces, in rising order of bearing.
struct Walk<'a> {
    corners: &'a [Corner],
    sign: f64,
    index: usize,
    left: usize,
    /// Of the face at `index`, or infinite when none is left.
    bearing: f64,
}

impl<'a> Walk<'a> {
    #[inline]
    fn new(corners: &'a [Corner], sign: f64) -> Self {
        let bearing_of = |corner: &Corner| (corner.normal * sign).bearing();
        let mut before = corners.last().map_or(0.0, bearing_of);
        // Rounding can tie the least bearings, but not hide the drop where they wrap round.
        let (mut drop, mut index, mut bearing) = (f64::NEG_INFINITY, 0, before);
        for (place, own) in corners.iter().map(bearing_of).enumerate() {
            if (before - own).total_cmp(&drop).is_ge() {
                (drop, index, bearing) = (before - own, place, own);
            }
            before = own;
        }
        Self {
            corners,
            sign,
            index,
            left: corners.len(),
            bearing,
        }
    }

    #[inline]
    fn advance(&mut self) {
        self.left = self.left.saturating_sub(1);
        self.index += 1;
        if self.index == self.corners.len() {
            self.index = 0;
        }
        self.bearing = match self.left {
            0 => f64::INFINITY,
            _ => (self.corners[self.index].normal * self.sign).bearing(),
        };
    }
}
