//! A shape or a ray that moves in a straight line, where it or its target is concave.

use std::ops::ControlFlow::Continue;

use smallvec::SmallVec;

use super::Course;
use super::Hit;
use super::SweptBox;
use super::strike::{Encounter, Manner, Path};
use crate::math::{Bounds, Vec2, max, min, tolerance};
use crate::narrow::concave::contacts::{EdgePairs, PatchFinder};
use crate::narrow::concave::outlines::Outlines;
use crate::narrow::concave::patch::{Patch, Spot};
use crate::narrow::concave::segments::closest_on;
use crate::narrow::concave::wedge::{Turn, Way};
use crate::shape::Posed;
use crate::surface::{Edge, Part};

/// A mover with up to this many edges takes one search of the target for all of them.
const FEW_EDGES: usize = 8;

/// The first hit within `limit` on a move of `length`, which has no fraction. A move that ends on a
/// surface, to within rounding, hits it: the next would start on neither side. With `only_at`, a
/// touch anywhere else is no hit.
pub(crate) fn cast(
    mover: Posed<'_>,
    course: Course,
    target: Posed<'_>,
    [length, limit]: [f64; 2],
    only_at: Option<Vec2>,
) -> Option<Hit> {
    let outlines = Outlines::new([target, mover]);
    let (course, slack) = (course.seen_from(target.pose), outlines.slack);
    let mut pairs = EdgePairs::new();
    outlines.gather_pairs(slack, &mut pairs);
    let (is_point, is_buried) = (
        mover.shape.is_point(),
        pairs.is_empty() && outlines.buried_vertex().is_some(),
    );
    let inside = |point, normal, part| Hit {
        started_inside: true,
        ..outlines.hit(0.0, point, normal, part)
    };
    // A point is a ray, so from inside it hits at once, whichever way it goes.
    let point_inside = || inside(outlines.relative.position(), -course.unit(), Part::Whole);
    if is_point && is_buried {
        return Some(point_inside());
    }
    let mut contacts = PatchFinder::new(&outlines, slack);
    if is_buried || !pairs.is_empty() {
        contacts.find(&pairs);
    }
    let start = &mut contacts.patches;
    let counts_grazes = start.is_empty() && pairs.iter().all(|pair| pair.separation() > slack);

    // A flush contact at a corner shows only one of its normals, so the elements decide there.
    let depth = |patch: &Patch| Some(-patch.deepest.separation).filter(|&depth| depth > slack);
    start.retain(|patch| !patch.deepest.one_sided);
    let presses =
        |patch: &&Patch| depth(patch).is_some() && (is_point || course.opposes(patch.normal));
    if let Some(patch) = start.iter().find(presses) {
        let Spot {
            position,
            separation,
            parts,
            ..
        } = patch.deepest;
        return Some(match is_point {
            true => point_inside(),
            false => inside(
                position - patch.normal * (separation / 2.0),
                patch.normal,
                parts[0],
            ),
        });
    }
    // A point or a segment that lies on a bare line may be on either side of it.
    let has_side = !(mover.shape.is_bare_line() || target.shape.is_bare_line());
    start.retain(|patch| !course.opposes(patch.normal) && (has_side || depth(patch).is_some()));

    let path = Path {
        outlines: &outlines,
        course,
        start,
        depth: start.iter().filter_map(depth).fold(0.0, max),
        counts_grazes,
    };
    let is_reached = |it: &Encounter| {
        it.distance <= length || (it.distance - length) * -it.normal.dot(course.unit()) <= slack
    };
    let only_at = only_at.map(|point| target.pose.apply_inverse(point));
    let counts = |it: &Encounter| {
        is_reached(it) && only_at.is_none_or(|point| it.point.distance(point) <= outlines.band)
    };
    let (encounter, edge) = first(&path, 1.0, limit, |_| true, counts)?;
    let distance = min(encounter.distance, length);
    debug_assert!(distance >= 0.0, "a hit is never behind the start");
    let normal = if is_point && distance > 0.0 {
        outlines.rebound(&encounter, &edge, &course)
    } else {
        encounter.normal
    };
    (distance <= limit).then(|| outlines.hit(distance, encounter.point, normal, edge.part))
}

/// Where a point that starts inside a target first comes out of it.
pub(crate) fn cast_out(
    point: Posed<'_>,
    course: Course,
    target: Posed<'_>,
    limit: f64,
) -> Option<Hit> {
    let outlines = Outlines::new([target, point]);
    // The ways out are where the reversed course goes in, behind its start.
    let course = course.seen_from(target.pose).reversed();
    let path = Path {
        outlines: &outlines,
        course,
        start: &[],
        depth: 0.0,
        counts_grazes: false,
    };
    // Rounded edges and children can overlap, so the way out of one may be inside another.
    let is_open = |it: &Encounter| {
        !outlines.holds(0, it.point + it.normal * outlines.band, 0.0) && it.distance >= -limit
    };
    let may_overlap = outlines.is_layered(0) || outlines.each[0].greatest_radius() > 0.0;
    let is_exit = |it: &Encounter| {
        if may_overlap {
            is_open(it)
        } else {
            it.distance >= -limit
        }
    };
    let (encounter, edge) = first(&path, -1.0, limit, |edge| !edge.is_one_sided(), is_exit)?;
    Some(Hit {
        started_inside: true,
        ..outlines.hit(
            -encounter.distance,
            encounter.point,
            encounter.normal,
            edge.part,
        )
    })
}

/// The nearest encounter that `counts`, ahead or with `sign` at -1 behind, and the target's edge. Ties
/// go to the lower edges, so that neither the limit nor the order of the search shows.
fn first(
    path: &Path<'_>,
    sign: f64,
    limit: f64,
    may_meet: impl Fn(&Edge) -> bool,
    counts: impl Fn(&Encounter) -> bool,
) -> Option<(Encounter, Edge)> {
    let outlines = path.outlines;
    if outlines.is_empty() {
        return None;
    }
    let [target, mover] = &outlines.each;
    let (velocity, reach) = (
        path.course.unit() * sign,
        target.greatest_radius() + mover.greatest_radius() + path.depth + outlines.band,
    );
    let swept = |bounds: Bounds, velocity| {
        SweptBox::new(bounds.center(), bounds.size() / 2.0, velocity).grown(reach)
    };
    let lag = |it: &Encounter| {
        f64::from(it.manner as u8) * (outlines.slack + tolerance::tie(it.distance.abs()))
    };
    let (mut best, mut rank) = (
        None::<(Encounter, Edge, _)>,
        limit * (1.0 + tolerance::ALONG) + outlines.band,
    );

    let mut sweep = |edges: &[Edge]| {
        let swept = swept(
            edges
                .iter()
                .map(Edge::bounds)
                .fold(Bounds::EMPTY, Bounds::union),
            velocity,
        );
        target.search(
            rank,
            |bounds| swept.time_to(bounds),
            |edge| {
                for other in edges.iter().filter(|_| may_meet(edge)) {
                    path.meet([edge, other], |encounter| {
                        let (own, keys) = (
                            sign * encounter.distance + lag(&encounter),
                            (edge.key(), other.key()),
                        );
                        let wins =
                            own < rank || (own == rank && best.is_none_or(|best| keys < best.2));
                        let is_ahead = sign * encounter.distance > 0.0
                            || (sign * encounter.distance == 0.0
                                && encounter.manner != Manner::Graze);
                        if wins && is_ahead && counts(&encounter) {
                            (best, rank) = (Some((encounter, *edge, keys)), own);
                        }
                    });
                }
                rank
            },
        );
        rank
    };
    if mover.has_at_most(FEW_EDGES) {
        let mut edges = SmallVec::<[Edge; FEW_EDGES]>::new();
        let _ = mover.overlapping::<()>(mover.bounds(), |edge| {
            edges.push(outlines.framed(1, edge));
            Continue(())
        });
        sweep(&edges);
    } else {
        let swept = swept(
            outlines.bounds_across(0),
            -outlines.relative.rot().inverse().apply(velocity),
        );
        mover.search(
            f64::INFINITY,
            |bounds| swept.time_to(bounds),
            |edge| sweep(&[outlines.framed(1, edge)]),
        );
    }
    best.map(|(encounter, edge, _)| (encounter, edge))
}

impl Outlines<'_> {
    fn hit(&self, distance: f64, point: Vec2, normal: Vec2, part: Part) -> Hit {
        Hit {
            part,
            ..Hit::new(
                distance,
                self.frame().apply(point),
                self.frame().rot().apply(normal),
            )
        }
    }

    /// The normal for a point. If it goes right into an inside corner, a ray reflected by one wall could
    /// start on the other and leave the room, so it is then midway between the two walls'. One that
    /// came along a bare line is on neither side of it, and is sent straight back.
    fn rebound(&self, encounter: &Encounter, edge: &Edge, course: &Course) -> Vec2 {
        /// In slacks. It takes in a start on the other wall, with the rounding of the hit's point.
        const AT_CORNER: f64 = 4.0;
        let reflected = Course {
            heading: course.heading
                - encounter.normal * (2.0 * encounter.normal.dot(course.heading)),
            ..*course
        };
        let other_wall = |way: Way| {
            // A wall that is within a slack of the point, and not along the edge, meets it this near.
            (way.end(edge) - encounter.point)
                .max_abs()
                .le(&(self.slack / tolerance::ALONG))
                .then_some(())?;
            let (wall, wedge) = self.along_outside(0, edge, way);
            let is_there = closest_on(wall.ends(), encounter.point).distance(encounter.point)
                <= AT_CORNER * self.slack;
            let normal = wall
                .normal()
                .filter(|_| wedge.turn == Turn::Reflex && is_there)?;
            if wall.kind.is_two_sided() && !course.opposes(normal) && !course.opposes(-normal) {
                return Some(-course.unit());
            }
            (normal + edge.normal()?)
                .normalized()
                .filter(|_| reflected.opposes(normal))
        };
        Way::BOTH
            .into_iter()
            .find_map(other_wall)
            .unwrap_or(encounter.normal)
    }
}
