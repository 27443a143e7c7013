//! Seeded pairs of every kind. The model of a shape is a union of rounded rings and paths, whose
//! outline is wherever its distance is zero and there is room just beside.

use hitgrid::query::{self, Crossing};
use hitgrid::{Pose, Rot, Shape, Vec2};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// Far above the rounding of these small scenes, and far below their features.
const ON: f64 = 1e-9;
/// The textbook formulas lose half their digits at a graze.
const SAME: f64 = 1e-6;
/// Half the length that stands for a line. Nothing farther out is checked.
const FAR: f64 = 64.0;

#[derive(Clone, Debug)]
struct Blob {
    points: Vec<Vec2>,
    solid: bool,
    radius: f64,
}

#[derive(Clone, Debug)]
struct Model {
    shape: Shape,
    blobs: Vec<Blob>,
}

#[derive(Clone, Copy)]
enum Stroke {
    Straight(Vec2, Vec2),
    Round(Vec2, f64),
}

fn to_segment(p: Vec2, a: Vec2, b: Vec2) -> f64 {
    let t = if a == b {
        0.0
    } else {
        (p - a).dot(b - a) / (b - a).length_squared()
    };
    p.distance(a.lerp(b, t.clamp(0.0, 1.0)))
}

impl Blob {
    fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let count = self.points.len();
        (0..count - usize::from(!self.solid && count > 1))
            .map(move |i| (self.points[i], self.points[(i + 1) % count]))
    }

    fn distance(&self, p: Vec2) -> f64 {
        let gap = self
            .edges()
            .map(|(a, b)| to_segment(p, a, b))
            .fold(f64::MAX, f64::min);
        let crosses = |&(a, b): &(Vec2, Vec2)| {
            (a.y > p.y) != (b.y > p.y) && ((b - a).cross(p - a) > 0.0) == (b.y > p.y)
        };
        let inside = self.solid && self.edges().filter(crosses).count() % 2 == 1;
        (if inside { -gap } else { gap }) - self.radius
    }
}

impl Model {
    fn new(shape: Shape, points: Vec<Vec2>, solid: bool) -> Self {
        let blobs = vec![Blob {
            points,
            solid,
            radius: 0.0,
        }];
        Self { shape, blobs }
    }

    fn rounded(mut self, radius: f64) -> Self {
        self.blobs.iter_mut().for_each(|blob| blob.radius += radius);
        self.shape = self.shape.rounded(radius).unwrap();
        self
    }

    /// Moves the blobs alone.
    fn posed(mut self, pose: Pose) -> Self {
        let points = self.blobs.iter_mut().flat_map(|blob| &mut blob.points);
        points.for_each(|point| *point = pose.apply(*point));
        self
    }

    fn distance(&self, p: Vec2) -> f64 {
        self.blobs
            .iter()
            .map(|blob| blob.distance(p))
            .fold(f64::MAX, f64::min)
    }

    /// More than the whole outline.
    fn strokes(&self) -> Vec<Stroke> {
        let mut strokes = Vec::new();
        for blob in &self.blobs {
            strokes.extend(blob.points.iter().map(|&p| Stroke::Round(p, blob.radius)));
            for (a, b) in blob.edges().filter(|(a, b)| a != b) {
                let out = (b - a).perp().normalized().unwrap() * blob.radius;
                strokes.extend([out, -out].map(|out| Stroke::Straight(a + out, b + out)));
            }
        }
        strokes
    }

    fn has_on_outline(&self, p: Vec2) -> bool {
        if self.distance(p).abs() > ON {
            return false;
        }
        let tangent = |stroke| match stroke {
            Stroke::Straight(a, b) => (b - a).normalized().filter(|_| to_segment(p, a, b) < SAME),
            Stroke::Round(c, r) => (p - c)
                .perp()
                .normalized()
                .filter(|_| (p.distance(c) - r).abs() < SAME),
        };
        let tangents = self
            .strokes()
            .into_iter()
            .filter_map(tangent)
            .chain([Vec2::X, Vec2::Y]);
        let ways: Vec<Vec2> = tangents.flat_map(|way| [way, -way]).collect();
        // Between two tangents is a wedge, and just beside one is a cusp.
        let free = |way: Vec2| {
            [1e-6, -1e-6]
                .iter()
                .any(|&by| self.distance(p + (way + way.perp() * by) * 1e-4) > 1e-11)
        };
        ways.iter()
            .any(|&one| ways.iter().any(|&other| free(one + other)))
    }
}

/// Points of which some may be on both strokes.
fn candidates(one: Stroke, other: Stroke) -> Vec<Vec2> {
    let chord = |middle: Vec2, way: Vec2, room: f64| {
        let half = way * if room < 1e-13 { 0.0 } else { room.sqrt() };
        vec![middle - half, middle + half]
    };
    match (one, other) {
        (Stroke::Straight(a, b), Stroke::Straight(c, d)) => {
            let crossing = a.lerp(b, (c - a).cross(d - c) / (b - a).cross(d - c));
            vec![a, b, c, d, a.lerp(b, 0.4), c.lerp(d, 0.4), crossing]
        }
        (Stroke::Straight(a, b), Stroke::Round(c, r))
        | (Stroke::Round(c, r), Stroke::Straight(a, b)) => {
            let way = (b - a).normalized().unwrap();
            let foot = a + way * (c - a).dot(way);
            chord(foot, way, r * r - (foot - c).length_squared())
        }
        (Stroke::Round(a, r), Stroke::Round(b, _)) if a.distance(b) < ON => (0..12)
            .map(|i| a + Rot::from_degrees(f64::from(i) * 30.0).apply([r, 0.0]))
            .collect(),
        (Stroke::Round(a, r), Stroke::Round(b, s)) => {
            let (apart, way) = (a.distance(b), (b - a).normalized().unwrap());
            let along = (apart * apart + r * r - s * s) / (2.0 * apart);
            chord(a + way * along, way.perp(), r * r - along * along)
        }
    }
}

/// The point a share `t` of the way along.
fn sample(crossing: Crossing, t: f64) -> Vec2 {
    match crossing {
        Crossing::Point(p) => p,
        Crossing::Segment(s) => s.a().lerp(s.b(), t),
        Crossing::Arc(arc) => {
            let center = arc.circle().center();
            center + Rot::from_radians(arc.sweep() * t).apply(arc.start() - center)
        }
        Crossing::Circle(c) => c.center() + Rot::from_degrees(360.0 * t).apply([c.radius(), 0.0]),
        Crossing::Line(line) => line.point_at(t).unwrap(),
        _ => unreachable!(),
    }
}

fn distance(crossing: Crossing, p: Vec2) -> f64 {
    match crossing {
        Crossing::Point(own) => own.distance(p),
        Crossing::Segment(s) => to_segment(p, s.a(), s.b()),
        Crossing::Arc(arc) if (arc.end() - arc.start()).cross(p - arc.start()) > 0.0 => {
            p.distance(arc.start()).min(p.distance(arc.end()))
        }
        Crossing::Arc(arc) => distance(Crossing::Circle(arc.circle()), p),
        Crossing::Circle(c) => (c.center().distance(p) - c.radius()).abs(),
        Crossing::Line(line) => line.distance(p).unwrap(),
        _ => unreachable!(),
    }
}

/// Whether two crossings should have been one.
fn repeats(one: Crossing, other: Crossing) -> bool {
    let meets = [0.0, 1.0]
        .iter()
        .any(|&t| distance(other, sample(one, t)) < ON);
    meets
        && match (one, other) {
            (Crossing::Point(_), _) => true,
            (Crossing::Segment(s), Crossing::Segment(t)) => {
                (s.b() - s.a()).cross(t.b() - t.a()).abs() < ON
            }
            (Crossing::Arc(s), Crossing::Arc(t)) => {
                s.circle().center().distance(t.circle().center()) < ON
            }
            _ => false,
        }
}

fn check(a: Model, pose_a: Pose, b: Model, pose_b: Pose) -> Result<(), TestCaseError> {
    let found = query::crossings(&a.shape, pose_a, &b.shape, pose_b)?;
    prop_assert_eq!(
        &found,
        &query::crossings(&b.shape, pose_b, &a.shape, pose_a)?
    );
    let (a, b) = (a.posed(pose_a), b.posed(pose_b));
    let on_both = |p| a.has_on_outline(p) && b.has_on_outline(p);
    let near = |p: &Vec2| p.length() < 0.5 * FAR;
    for (i, &crossing) in found.iter().enumerate() {
        for p in [0.0, 0.3, 0.5, 0.9, 1.0]
            .map(|t| sample(crossing, t))
            .into_iter()
            .filter(near)
        {
            prop_assert!(on_both(p), "{p:?} of {crossing:?} is off an outline");
        }
        let repeated = |&other: &Crossing| repeats(crossing, other) || repeats(other, crossing);
        prop_assert!(
            !found[..i].iter().any(repeated),
            "{crossing:?} repeats in {found:?}"
        );
    }
    let others = b.strokes();
    for one in a.strokes() {
        for p in others
            .iter()
            .flat_map(|&other| candidates(one, other))
            .filter(near)
        {
            let listed = found.iter().any(|&crossing| distance(crossing, p) < SAME);
            prop_assert!(listed || !on_both(p), "{p:?} is missing from {found:?}");
        }
    }
    Ok(())
}

fn points(lattice: bool) -> BoxedStrategy<Vec2> {
    match lattice {
        true => [-2..=2, -2..=2]
            .prop_map(|p: [i32; 2]| p.map(f64::from).into())
            .boxed(),
        false => [-2.0..2.0_f64, -2.0..2.0].prop_map(Vec2::from).boxed(),
    }
}

fn poses(lattice: bool) -> impl Strategy<Value = Pose> {
    (points(lattice), 0.0..360.0_f64).prop_map(move |(at, degrees)| {
        let degrees = if lattice {
            (degrees / 90.0).floor() * 90.0
        } else {
            degrees
        };
        Pose::new(at, Rot::from_degrees(degrees))
    })
}

fn rounded(models: impl Strategy<Value = Model>) -> impl Strategy<Value = Model> {
    (models, select(vec![0.0, 0.0, 0.0, 0.5, 1.0, 1.0]))
        .prop_map(|(model, radius)| model.rounded(radius))
}

fn simple(lattice: bool) -> impl Strategy<Value = Model> {
    let path = (vec(points(lattice), 2..6), any::<bool>()).prop_map(|(path, one_sided)| {
        let shape = Shape::polyline(&path).unwrap();
        Model::new(
            shape
                .one_sided()
                .ok()
                .filter(|_| one_sided)
                .unwrap_or(shape),
            path,
            false,
        )
    });
    let polygon = vec(points(lattice), 3..7).prop_filter_map("not simple", |ring| {
        Some(Model::new(Shape::polygon(&ring).ok()?, ring, true))
    });
    let segment = vec(points(lattice), 2)
        .prop_map(|ends| Model::new(Shape::segment(ends[0], ends[1]).unwrap(), ends, false));
    let tiles = vec([-1..2, -1..2], 1..8).prop_map(|cells: Vec<[i32; 2]>| {
        let tile = |&[x, y]: &[i32; 2]| {
            let corners = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
            Blob {
                points: corners.map(|p| p.map(f64::from).into()).into(),
                solid: true,
                radius: 0.0,
            }
        };
        Model {
            blobs: cells.iter().map(tile).collect(),
            shape: Shape::tiles([1.0, 1.0], cells).unwrap(),
        }
    });
    let point = Just(Model::new(Shape::point(), vec![Vec2::ZERO], false));
    rounded(prop_oneof![point, segment, path, polygon, tiles])
}

fn bounded(lattice: bool) -> impl Strategy<Value = Model> {
    let compound = vec((poses(lattice), simple(lattice)), 1..4).prop_map(|children| Model {
        shape: Shape::compound(
            children
                .iter()
                .map(|(pose, child)| (*pose, child.shape.clone())),
        )
        .unwrap(),
        blobs: children
            .into_iter()
            .flat_map(|(pose, child)| child.posed(pose).blobs)
            .collect(),
    });
    prop_oneof![2 => simple(lattice), 1 => rounded(compound)]
}

fn bodies(lattice: bool) -> impl Strategy<Value = (Model, Pose)> {
    let plane = (points(lattice), points(lattice), any::<bool>()).prop_filter_map(
        "no direction",
        |(at, way, solid)| {
            let far = way.normalized()? * FAR;
            let mut ring = vec![at - far, at + far];
            if !solid {
                return Some(Model::new(Shape::line(at, at + way).ok()?, ring, false));
            }
            ring.extend([at + far + far.perp(), at - far + far.perp()]);
            Some(Model::new(
                Shape::half_plane(at, -way.perp()).ok()?,
                ring,
                true,
            ))
        },
    );
    (
        prop_oneof![7 => bounded(lattice), 1 => rounded(plane)],
        poses(lattice),
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn on_a_lattice((a, pose_a) in bodies(true), (b, pose_b) in bodies(true)) {
        check(a, pose_a, b, pose_b)?;
    }

    #[test]
    fn off_a_lattice((a, pose_a) in bodies(false), (b, pose_b) in bodies(false)) {
        check(a, pose_a, b, pose_b)?;
    }

    /// Rounded outlines still meet where rounding has moved them a little apart.
    #[test]
    fn a_turned_lattice(a in bounded(true), b in bounded(true), pose in poses(false)) {
        check(a.rounded(0.5), pose, b.rounded(0.5), pose)?;
    }
}
