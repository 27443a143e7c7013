//! The convex kernels against exact integer arithmetic and a plain search of every axis.

use std::collections::BTreeSet;

use crate::common::dice::{Dice, Style};
use hitgrid::{
    Body, FeatureId, MAX_COORDINATE, Manifold, Pose, Rot, Shape, ShapeView, Vec2, World, query,
};

/// For shapes and positions of about size 1 to 10.
const TOLERANCE: f64 = 1e-12;

#[derive(Clone, Debug)]
struct Placed(Shape, Pose);

impl Placed {
    fn vertices(&self) -> Vec<Vec2> {
        let local = match self.0.view() {
            ShapeView::Segment { a, b, .. } | ShapeView::Capsule { a, b, .. } => vec![a, b],
            ShapeView::Rectangle {
                width: w,
                height: h,
                ..
            } => [(w, h), (-w, h), (-w, -h), (w, -h)]
                .map(|p| Vec2::from(p) / 2.0)
                .to_vec(),
            ShapeView::Polygon { points, .. } => points.to_vec(),
            _ => vec![Vec2::ZERO],
        };
        local.into_iter().map(|p| self.1.apply(p)).collect()
    }

    fn moved(&self, by: Vec2) -> Self {
        Self(self.0.clone(), self.1.translated(by))
    }

    fn contact(&self, other: &Self, margin: f64) -> Option<Manifold> {
        let found = query::contacts(&self.0, self.1, &other.0, other.1, margin).unwrap();
        assert!(found.len() <= 1, "{self:?} {other:?}");
        found.first().copied()
    }
}

fn edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> {
    (0..ring.len()).map(|i| (ring[i], ring[(i + 1) % ring.len()]))
}

/// Convex shapes of every sort that troubles a kernel.
fn awkward(dice: &mut Dice) -> Shape {
    let thin = 10f64.powf(dice.range(-17.0, -3.0));
    let (count, half) = (
        3 + dice.below(10),
        Vec2::new(dice.range(0.5, 2.0), dice.range(0.5, 2.0)),
    );
    let turn = dice.rot();
    let points = match dice.below(12) {
        0 => dice.ring(12 * count, half),
        1 => dice.ring(count, Vec2::new(half.x, thin)),
        2 => dice.ring(count, half * thin),
        // A shallow arc, whose vertices are nearly collinear.
        3 => (0..count)
            .map(|i| 2.0 * i as f64 / (count - 1) as f64 - 1.0)
            .map(|x| Vec2::new(x, thin * x * x))
            .chain([Vec2::Y])
            .collect(),
        4 => {
            return Shape::rectangle(dice.pick(&[0.0, thin, 2.0]), dice.pick(&[0.0, thin]))
                .unwrap();
        }
        5 => {
            return Shape::segment(half, half + dice.point(1.0) * dice.pick(&[0.0, thin])).unwrap();
        }
        _ => return dice.convex(2.0),
    };
    let points: Vec<Vec2> = points.into_iter().map(|p| turn.apply(p)).collect();
    let corners = || edges(&points).zip(points.iter().cycle().skip(2));
    // Rounding may have dented the ring, and a concave shape is not the subject here.
    let convex =
        corners().all(|((p, q), &r)| robust::orient2d(coord(p), coord(q), coord(r)) >= 0.0);
    (Shape::polygon(&points).ok().filter(|_| convex)).unwrap_or_else(|| dice.convex(2.0))
}

fn coord(Vec2 { x, y }: Vec2) -> robust::Coord<f64> {
    robust::Coord { x, y }
}

/// Pairs near each other, some of them all but parallel.
fn pairs(count: usize) -> impl Iterator<Item = (Placed, Placed)> {
    (0..count as u64).map(|seed| {
        let dice = &mut Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
        let a = Placed(awkward(dice), dice.pose(1.5));
        let shape = if dice.one_in(8) {
            a.0.clone()
        } else {
            awkward(dice)
        };
        let tilt = Rot::from_radians(10f64.powf(dice.range(-17.0, -4.0)));
        let rot = if dice.one_in(4) {
            a.1.rot() * tilt
        } else {
            dice.rot()
        };
        (a, Placed(shape, Pose::new(dice.point(1.5), rot)))
    })
}

/// Checks every pair, and reports the failures together.
fn check_pairs(count: usize, check: impl Fn(&Placed, &Placed) -> Result<(), String>) {
    let failure = |(a, b)| Some(format!("{}\n  {a:?}\n  {b:?}", check(&a, &b).err()?));
    let mut failures: Vec<String> = pairs(count).filter_map(failure).collect();
    failures.sort_by_key(String::len);
    let shown = failures[..failures.len().min(4)].join("\n");
    assert!(failures.is_empty(), "{} wrong:\n{shown}", failures.len());
}

fn near(what: &str, got: f64, want: f64) -> Result<(), String> {
    match (got - want).abs() <= TOLERANCE {
        true => Ok(()),
        false => Err(format!("{what} is {got:e}, not {want:e}")),
    }
}

/// How far the Minkowski difference of two cores lies along an axis.
fn gap_along(axis: Vec2, a: &[Vec2], b: &[Vec2]) -> f64 {
    let least = |ring: &[Vec2], axis| ring.iter().map(|p| p.dot(axis)).fold(f64::MAX, f64::min);
    least(b, axis) + least(a, -axis)
}

/// The signed distance from the origin to the Minkowski difference of two cores.
fn core_separation(a: &[Vec2], b: &[Vec2]) -> f64 {
    let ways = edges(a)
        .chain(edges(b))
        .filter_map(|(p, q)| (q - p).normalized());
    let axes = ways
        .chain([Vec2::X])
        .flat_map(|way| [way, -way, way.perp(), -way.perp()]);
    let widest = axes
        .map(|axis| gap_along(axis, a, b))
        .fold(f64::MIN, f64::max);
    if widest <= 0.0 {
        return widest;
    }
    let to_edge = |v: Vec2, (p, q): (Vec2, Vec2)| {
        let share = (v - p).dot(q - p) / (q - p).length_squared().max(f64::MIN_POSITIVE);
        v.distance(p.lerp(q, share.clamp(0.0, 1.0)))
    };
    let nearest = |points: &[Vec2], ring: &[Vec2]| {
        let distances = points
            .iter()
            .flat_map(|&v| edges(ring).map(move |edge| to_edge(v, edge)));
        distances.fold(f64::MAX, f64::min)
    };
    nearest(a, b).min(nearest(b, a))
}

#[test]
fn depth_and_normal_agree_with_the_minkowski_difference_in_both_orders() {
    let check = |a: &Placed, b: &Placed| {
        let (ring_a, ring_b, radii) = (a.vertices(), b.vertices(), a.0.radius() + b.0.radius());
        let want = core_separation(&ring_a, &ring_b) - radii;
        let distance = query::distance(&a.0, a.1, &b.0, b.1).unwrap();
        near("the distance", distance, want.max(0.0))?;
        let wide = a.contact(b, 100.0).ok_or("no contact")?;
        for contact in a.contact(b, 0.0).into_iter().chain([wide]) {
            near("the separation", contact.separation(), want)?;
            near("the normal's length", contact.normal().length(), 1.0)?;
            let along = gap_along(contact.normal(), &ring_a, &ring_b) - radii;
            near("the gap along the normal", along, want)?;
        }
        Ok(())
    };
    check_pairs(8_000, |a, b| check(a, b).and(check(b, a)));
}

fn points_lie_midway(a: &Placed, b: &Placed) -> Result<(), String> {
    for contact in [0.0, 100.0]
        .into_iter()
        .filter_map(|margin| a.contact(b, margin))
    {
        for point in contact.points() {
            near(
                "a second point's lead",
                (contact.separation() - point.separation()).max(0.0),
                0.0,
            )?;
            for placed in [a, b] {
                let off =
                    core_separation(&placed.vertices(), &[point.position()]) - placed.0.radius();
                let excess = off - point.separation().abs() / 2.0;
                near("a point's excess", excess.max(0.0), 0.0)?;
            }
        }
    }
    Ok(())
}

#[test]
fn points_lie_within_half_the_depth_of_both_shapes() {
    for style in [Style::Smooth, Style::Lattice] {
        let dice = &mut Dice::new(4, style);
        for _ in 0..4_000 {
            let [a, b] = [(); 2].map(|()| Placed(dice.convex(2.0), dice.pose(1.5)));
            assert_eq!(points_lie_midway(&a, &b), Ok(()), "{a:?} {b:?}");
        }
    }
}

#[test]
fn points_lie_within_half_the_depth_of_slivers() {
    check_pairs(20_000, |a, b| {
        points_lie_midway(a, b).and(points_lie_midway(b, a))
    });
}

/// Whether two rings meet, by integer arithmetic. Coordinates must be from 1 to 256 `unit`s.
fn meet_exactly(a: &[Vec2], b: &[Vec2], unit: f64) -> bool {
    type Point = [i128; 2];
    let whole = |value: f64| {
        assert!((1.0..256.0).contains(&(value / unit)));
        (value / unit / f64::EPSILON) as i128
    };
    let [a, b] = [a, b].map(|ring| {
        ring.iter()
            .map(|p| [p.x, p.y].map(whole))
            .collect::<Vec<_>>()
    });
    let side = |p: Point, q: Point, r: Point| {
        ((q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])).signum()
    };
    let cross = |(p, q): (Point, Point), (r, s): (Point, Point)| {
        let spans = |k: usize| p[k].min(q[k]) <= r[k].max(s[k]) && r[k].min(s[k]) <= p[k].max(q[k]);
        spans(0)
            && spans(1)
            && side(p, q, r) * side(p, q, s) <= 0
            && side(r, s, p) * side(r, s, q) <= 0
    };
    let holds = |ring: &[Point], v: Point| {
        let passes = |&(p, q): &(Point, Point)| {
            (p[1] > v[1]) != (q[1] > v[1]) && (side(p, q, v) > 0) == (q[1] > p[1])
        };
        edges(ring).filter(passes).count() % 2 == 1
    };
    holds(&a, b[0]) || holds(&b, a[0]) || edges(&a).any(|e| edges(&b).any(|f| cross(e, f)))
}

#[test]
fn touching_is_exact_for_sharp_shapes_an_ulp_apart() {
    let nudged = |value: f64, ulps| f64::from_bits(value.to_bits().wrapping_add_signed(ulps));
    check_pairs(5_000, |a, b| {
        if a.0.radius() + b.0.radius() > 0.0 {
            return Ok(());
        }
        for unit in [1.0, 2f64.powi(26)] {
            let [a, b] = [a, b].map(|placed| placed.moved(Vec2::new(16.0, 16.0) * unit));
            let contact = a.contact(&b, 100.0).unwrap();
            let Vec2 { x, y } = b.1.position() - contact.normal() * contact.separation();
            for [dx, dy] in [[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1], [2, 2], [-2, -2]] {
                let b = Placed(
                    b.0.clone(),
                    Pose::new([nudged(x, dx), nudged(y, dy)], b.1.rot()),
                );
                let want = meet_exactly(&a.vertices(), &b.vertices(), unit);
                let mut world = World::new();
                for Placed(shape, pose) in [a.clone(), b.clone()] {
                    world.insert(Body::new(shape, pose)).unwrap();
                }
                let got = [
                    query::intersects(&a.0, a.1, &b.0, b.1).unwrap(),
                    query::distance(&b.0, b.1, &a.0, a.1).unwrap() == 0.0,
                    !world.step().is_empty(),
                ];
                if got != [want; 3] {
                    return Err(format!("{got:?}, not {want}, at {:?} and {:?}", a.1, b.1));
                }
            }
        }
        Ok(())
    });
}

#[test]
fn large_hulls_against_each_other() {
    let dice = &mut Dice::new(1, Style::Smooth);
    for _ in 0..4 {
        let [a, b] = [700, 1_100].map(|count| {
            let half = Vec2::new(dice.range(0.1, 2.0), 1.0);
            Placed(
                Shape::polygon(dice.ring(count, half)).unwrap(),
                dice.pose(1.5),
            )
        });
        let want = core_separation(&a.vertices(), &b.vertices());
        near(
            "the separation",
            a.contact(&b, 100.0).unwrap().separation(),
            want,
        )
        .unwrap();
    }
}

#[test]
fn shapes_against_lines_and_half_planes() {
    check_pairs(3_000, |a, b| {
        let (pose, ring) = (b.1, a.vertices());
        let gap =
            |up: Vec2| gap_along(pose.rot().apply(up), &[pose.position()], &ring) - a.0.radius();
        let half_plane = (Shape::half_plane([0.0; 2], [0.0, 3.0]), gap(Vec2::Y));
        let line = (
            Shape::line([-1.0, 0.0], [2.0, 0.0]),
            gap(Vec2::Y).max(gap(-Vec2::Y)),
        );
        for (shape, want) in [half_plane, line] {
            let plane = Placed(shape.unwrap(), pose);
            let (one, other) = (
                plane.contact(a, 100.0).unwrap(),
                a.contact(&plane, 100.0).unwrap(),
            );
            near("the separation", one.separation(), want)?;
            near(
                "the gap along the normal",
                gap(pose.rot().inverse().apply(one.normal())),
                want,
            )?;
            near(
                "the sum of the normals",
                (one.normal() + other.normal()).length(),
                0.0,
            )?;
        }
        Ok(())
    });
}

#[test]
fn plane_against_plane() {
    let half = |y, up| Shape::half_plane([5.0, y], [0.0, up]).unwrap();
    let line = |y, rise| Shape::line([0.0, y], [1.0, y + rise]).unwrap();
    for (a, b, separation) in [
        (half(0.0, 1.0), half(2.0, -7.0), 2.0),
        (half(0.0, 1.0), half(0.0, -1.0), 0.0),
        (half(0.0, 1.0), half(-3.0, -1.0), -3.0),
        (half(0.0, 1.0), half(9.0, 1.0), -MAX_COORDINATE),
        (half(0.0, 1.0), line(2.0, 0.0), 2.0),
        (half(0.0, 1.0), line(-2.0, 0.0), -2.0),
        (half(0.0, 1.0), line(2.0, 1e-15), -MAX_COORDINATE),
        (line(0.0, 0.0), line(-4.0, 0.0), 4.0),
        (line(0.0, 0.0).rounded(1.5).unwrap(), line(1.0, 0.0), -0.5),
        (line(1.0, 0.0), line(1.0, 0.0), 0.0),
        (line(0.0, 0.0), line(1.0, 1.0), -MAX_COORDINATE),
    ] {
        for degrees in [0.0, 90.0, 180.0] {
            let pose = Pose::new([0.0; 2], Rot::from_degrees(degrees));
            let (a, b) = (Placed(a.clone(), pose), Placed(b.clone(), pose));
            for (a, b) in [(&a, &b), (&b, &a)] {
                assert_eq!(
                    a.contact(b, 10.0).unwrap().separation(),
                    separation,
                    "{a:?} {b:?}"
                );
                assert_eq!(
                    a.contact(b, 0.0).is_some(),
                    separation <= 0.0,
                    "{a:?} {b:?}"
                );
            }
        }
    }
}

/// Shapes whose flat top and bottom are at y = ±0.5.
fn slabs(half: f64) -> Vec<Shape> {
    let octagon =
        [[1.0, 0.5], [-1.0, 0.5], [-1.2, 0.2], [-1.2, -0.2]].map(|[x, y]| Vec2::new(x * half, y));
    let ring = || octagon.into_iter().chain(octagon.map(|p| -p));
    let shapes = [
        Shape::rectangle(2.0 * half, 1.0),
        Shape::rectangle(2.0 * half, 0.5).unwrap().rounded(0.25),
        Shape::capsule([-half, 0.0], [half, 0.0], 0.5),
        Shape::polygon(ring()),
        Shape::polygon(
            ring()
                .take(7)
                .chain([Vec2::new(1.25 * half, 0.0), Vec2::new(1.2 * half, 0.2)]),
        ),
    ];
    shapes.map(Result::unwrap).to_vec()
}

/// The features of a pair's two points, as `upper` rests on `lower` with the whole scene turned.
fn resting(lower: &Shape, upper: &Shape, frame: Pose, offset: Pose) -> [BTreeSet<FeatureId>; 2] {
    let (a, b) = (
        Placed(lower.clone(), frame),
        Placed(upper.clone(), frame * offset),
    );
    [(&a, &b), (&b, &a)].map(|(a, b)| {
        let contact = a.contact(b, 0.0).unwrap();
        let features: BTreeSet<_> = contact
            .points()
            .iter()
            .map(|point| point.feature())
            .collect();
        assert_eq!(features.len(), 2, "{contact:?}\n{a:?}\n{b:?}");
        features
    })
}

#[test]
fn a_sliding_body_keeps_two_points_and_their_features() {
    let ground = Shape::half_plane([0.0, 0.5], [0.0, 1.0]).unwrap();
    let dice = &mut Dice::new(2, Style::Smooth);
    for lower in slabs(5.0).into_iter().chain([ground]) {
        for upper in slabs(0.5) {
            for frame in [Pose::IDENTITY, dice.pose(10.0), dice.pose(1e4)] {
                let at = |x, tilt| Pose::new([x, 0.99], Rot::from_radians(tilt));
                let first = resting(&lower, &upper, frame, at(0.0, 0.0));
                for _ in 0..40 {
                    let offset = at(
                        dice.range(-4.0, 4.0),
                        dice.pick(&[0.0, 1e-9, -1e-9, 1e-3, -1e-3]),
                    );
                    let now = resting(&lower, &upper, frame, offset);
                    assert_eq!(
                        now, first,
                        "{upper:?} on {lower:?} at {offset:?} in {frame:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_stack_that_is_carried_about_keeps_its_features() {
    let dice = &mut Dice::new(3, Style::Smooth);
    for shape in slabs(0.5) {
        for shift in [0.0, 0.3] {
            let offset = Pose::at([shift, 0.99]);
            let first = resting(&shape, &shape, Pose::IDENTITY, offset);
            for _ in 0..100 {
                let frame = dice.pose(2.0);
                let now = resting(&shape, &shape, frame, offset);
                assert_eq!(now, first, "{shape:?}, shifted by {shift}, in {frame:?}");
            }
        }
    }
}
