//! Makes the meetings of single curves into a list that names each place once.

use std::f64::consts::TAU;
use std::ops::ControlFlow;

use crate::math::tree::{STOP, Tree};
use crate::math::{Bounds, Vec2, max, sort_by, tolerance};
use crate::query::contour::{CircularArc, Curve, farthest_apart, same_circle};

/// Joins the stretches that run on, drops the points that are already covered, and sorts.
pub(super) fn tidied(mut found: Vec<Curve>, slack: f64) -> Vec<Curve> {
    sort_by(&mut found, Curve::order);
    found.dedup();
    let (points, stretches): (Vec<_>, Vec<_>) =
        (found.into_iter()).partition(|curve| matches!(curve, Curve::Point(_)));
    let mut all = Vec::new();
    for run in runs(&stretches, slack) {
        match run[0] {
            Curve::Segment(_) => join_segments(run, slack, &mut all),
            Curve::Arc(arc) => all.extend(join_arcs(arc, &run, slack).into_iter().map(Curve::Arc)),
            _ => all.extend(run),
        }
    }
    let first_point = all.len();
    all.extend(points);

    let tree = tree_of(&all, slack);
    let mut kept = vec![true; all.len()];
    for index in first_point..all.len() {
        let [point, _] = all[index].anchors();
        let covers = |other: usize| {
            let slack = if other < first_point {
                leeway(all[other], slack)
            } else {
                slack
            };
            match other < index && kept[other] && all[other].touches(point, slack) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        };
        kept[index] = visit(&tree, |bounds| bounds.contains(point), covers).is_continue();
    }
    let mut kept = kept.into_iter();
    all.retain(|_| kept.next() == Some(true));
    sort_by(&mut all, Curve::order);
    all
}

/// Visits the items in the `wanted` boxes of a tree, and a few more, until `each` breaks.
pub(super) fn visit(
    tree: &Tree,
    wanted: impl Fn(Bounds) -> bool,
    mut each: impl FnMut(usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut flow = ControlFlow::Continue(());
    let rate = |bounds| if wanted(bounds) { 0.0 } else { f64::INFINITY };
    tree.search(0.0, rate, |item, _| {
        flow = each(item as usize);
        if flow.is_break() { STOP } else { 0.0 }
    });
    flow
}

/// How far from a stretch a point may be, and count as on it. Even between exact outlines, posing
/// bends a straight wall at its seams, and a crossing is rounded off its edge.
fn leeway(stretch: Curve, slack: f64) -> f64 {
    let magnitude = Bounds::of_points(stretch.anchors()).max_abs();
    max(slack, tolerance::JOINT * magnitude)
}

fn surroundings(curve: Curve, slack: f64) -> Bounds {
    curve.bounds().grown(leeway(curve, slack))
}

fn tree_of(curves: &[Curve], slack: f64) -> Tree {
    let boxes: Vec<Bounds> = curves
        .iter()
        .map(|&curve| surroundings(curve, slack))
        .collect();
    Tree::new(&boxes)
}

/// Groups the stretches that follow one line without a break, or one circle.
fn runs(stretches: &[Curve], slack: f64) -> Vec<Vec<Curve>> {
    let tree = tree_of(stretches, slack);
    let mut taken = vec![false; stretches.len()];
    let mut runs = Vec::new();
    for (first, &stretch) in stretches.iter().enumerate() {
        if std::mem::replace(&mut taken[first], true) {
            continue;
        }
        let (mut run, mut next) = (vec![stretch], 0);
        while let Some(&member) = run.get(next) {
            let region = member.bounds();
            _ = visit(
                &tree,
                |bounds| region.intersects(bounds),
                |other| {
                    if !taken[other] && runs_on(member, stretches[other], slack) {
                        taken[other] = true;
                        run.push(stretches[other]);
                    }
                    ControlFlow::Continue(())
                },
            );
            next += 1;
        }
        runs.push(run);
    }
    runs
}

fn runs_on(one: Curve, other: Curve, slack: f64) -> bool {
    match (one, other) {
        (Curve::Arc(one), Curve::Arc(other)) => same_circle(one.circle(), other.circle(), slack),
        (Curve::Segment(_), Curve::Segment(_)) => {
            let reaches = |own: Curve, host: Curve| own.ends().any(|end| host.touches(end, slack));
            (reaches(one, other) || reaches(other, one)) && chord(&[one, other], slack).is_some()
        }
        _ => false,
    }
}

/// The one segment that some segments lie along, if there is one.
fn chord(segments: &[Curve], slack: f64) -> Option<Curve> {
    let ends: Vec<Vec2> = segments.iter().flat_map(|segment| segment.ends()).collect();
    let chord = farthest_apart(&ends).map(|[a, b]| Curve::straight(a, b))?;
    let leeway = leeway(chord, slack);
    ends.iter()
        .all(|&end| chord.touches(end, leeway))
        .then_some(chord)
}

/// Many joints that each look straight may add up to a bend. Such a run is halved.
fn join_segments(mut run: Vec<Curve>, slack: f64, joined: &mut Vec<Curve>) {
    if let Some(chord) = chord(&run, slack) {
        return joined.push(chord);
    }
    let direction = run[0].line().map_or(Vec2::X, |line| line.direction());
    let along = |segment: &Curve| segment.bounds().center().dot(direction);
    sort_by(&mut run, |one, other| along(one).total_cmp(&along(other)));
    let rest = run.split_off(run.len() / 2);
    join_segments(run, slack, joined);
    join_segments(rest, slack, joined);
}

/// The union of arcs that are on the circle of `first`.
fn join_arcs(first: CircularArc, run: &[Curve], slack: f64) -> Vec<CircularArc> {
    let circle = first.circle();
    let play = 2.0 * slack / circle.radius();
    // The arc from the start of `one`, if `other` starts on it, `at` that angle.
    let extended = |one: CircularArc, other: CircularArc, at: f64| {
        (at <= one.sweep() + play).then(|| match at + other.sweep() {
            sweep if sweep <= one.sweep() => one,
            sweep => CircularArc::new(circle, [one.start(), other.end()], sweep),
        })
    };
    let placed = |curve: &Curve| match *curve {
        Curve::Arc(arc) => Some((first.angle_to(arc.start()), arc)),
        _ => None,
    };
    let mut arcs: Vec<(f64, CircularArc)> = run.iter().filter_map(placed).collect();
    sort_by(&mut arcs, |one, other| one.0.total_cmp(&other.0));
    arcs.dedup_by(|(angle, arc), (from, so_far)| {
        extended(*so_far, *arc, *angle - *from)
            .map(|longer| *so_far = longer)
            .is_some()
    });
    // The last may run on past a full turn, over the first few.
    while let [(angle, arc), .., (from, last)] = &mut arcs[..]
        && let Some(longer) = extended(*last, *arc, TAU + *angle - *from)
    {
        *last = longer;
        arcs.remove(0);
    }
    let closed = |(_, arc): (f64, CircularArc)| match arc.sweep() + play >= TAU {
        true => CircularArc::whole(circle),
        false => arc,
    };
    arcs.into_iter().map(closed).collect()
}
