//! Seeded properties. Lattice input is answered in `i128`, then scaled or moved exactly.

use hitgrid::geometry::{
    Circle, CircleIntersection as Cut, LineIntersection, Location, Polygon, Segment,
    SegmentIntersection as Shared, Winding,
};
use hitgrid::{Bounds, Vec2};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

type P = [i128; 2];

fn sub(a: P, b: P) -> P {
    [a[0] - b[0], a[1] - b[1]]
}

fn dot(a: P, b: P) -> i128 {
    a[0] * b[0] + a[1] * b[1]
}

fn cross(a: P, b: P) -> i128 {
    a[0] * b[1] - a[1] * b[0]
}

fn span(a: P, b: P) -> i128 {
    dot(sub(a, b), sub(a, b))
}

fn on_segment(p: P, a: P, b: P) -> bool {
    cross(sub(a, p), sub(b, p)) == 0 && dot(sub(a, p), sub(b, p)) <= 0
}

fn segment_distance(p: P, a: P, b: P) -> f64 {
    let (step, length) = (sub(b, a), span(a, b).max(1));
    let t = dot(sub(p, a), step).clamp(0, length);
    let scaled = span(sub(p, a).map(|x| x * length), step.map(|x| x * t));
    (scaled as f64).sqrt() / length as f64
}

/// Where the lattice is put.
#[derive(Clone, Copy, Debug)]
struct Frame {
    scale: f64,
    offset: i128,
}

impl Frame {
    fn at(self, p: P) -> Vec2 {
        self.along(p, [0, 0], 0, 1)
    }

    /// `a + step * above / below`, correctly rounded.
    fn along(self, a: P, step: P, above: i128, below: i128) -> Vec2 {
        let x = |i: usize| ((a[i] + self.offset) * below + step[i] * above) as f64 / below as f64;
        Vec2::new(x(0), x(1)) * self.scale
    }

    fn segment(self, a: P, b: P) -> Segment {
        Segment::new(self.at(a), self.at(b)).unwrap()
    }

    fn circle(self, center: P, radius: i128) -> Circle {
        Circle::new(self.at(center), radius as f64 * self.scale).unwrap()
    }

    /// Whether a length is the lattice's, but for the roundings in `expected`.
    fn measures(self, length: f64, expected: f64) -> bool {
        (length / self.scale - expected).abs() <= 4.0 * f64::EPSILON * expected
    }

    /// Whether two points are this far apart on the lattice, but for rounding their coordinates.
    fn apart(self, a: Vec2, b: Vec2, expected: f64) -> bool {
        (a.distance(b) / self.scale - expected).abs()
            <= 2.0 * f64::EPSILON * (self.offset + 16) as f64
    }
}

fn frames() -> impl Strategy<Value = Frame> {
    let frames = [(0, 0), (-20, 0), (20, 0), (0, 1 << 20), (-900, 0)];
    select(frames.to_vec()).prop_map(|(power, offset)| Frame {
        scale: libm::scalbn(1.0, power),
        offset,
    })
}

fn lattice() -> impl Strategy<Value = P> {
    prop_oneof![[-1..=1_i128, -1..=1], [-4..=4_i128, -4..=4]]
}

/// Points whose coordinates differ wildly in size, and often coincide.
fn wild() -> impl Strategy<Value = Vec2> {
    let coordinate = || {
        let factor = prop_oneof![select(vec![0.0, 1.0, -1.0, 1.0 + f64::EPSILON]), -1.0..1.0];
        (
            factor,
            select(vec![5e-324, 1e-300, 1e-160, 1e-17, 1.0, 1e11]),
        )
            .prop_map(|(a, b)| a * b)
    };
    [coordinate(), coordinate()].prop_map(Vec2::from)
}

fn points(cut: Cut) -> Vec<Vec2> {
    match cut {
        Cut::Tangent(p) | Cut::One(p) => vec![p],
        Cut::Two(p, q) => vec![p, q],
        _ => vec![],
    }
}

fn edges(ring: &[P]) -> impl Iterator<Item = (P, P)> {
    (0..ring.len()).map(|i| (ring[i], ring[(i + 1) % ring.len()]))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 10_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn straight_with_straight(f in frames(), ends in [lattice(), lattice(), lattice(), lattice()]) {
        let [a, b, c, d] = ends;
        let (one, other, step) = (f.segment(a, b), f.segment(c, d), sub(b, a));
        let below = cross(step, sub(d, c));
        let (t, u) = (cross(sub(c, a), sub(d, c)), cross(sub(c, a), step));
        let within = |above: i128| below != 0 && (0..=below.abs()).contains(&(above * below.signum()));
        let mut shared = ends.to_vec();
        shared.retain(|&p| on_segment(p, a, b) && on_segment(p, c, d));
        shared.sort_by_key(|&p| dot(p, step));
        shared.dedup();
        let expected = match shared[..] {
            [] if within(t) && within(u) => Shared::Point(f.along(a, step, t, below)),
            [] => Shared::None,
            [p] => Shared::Point(f.at(p)),
            [p, .., q] => Shared::Overlap(f.segment(p, q)),
        };
        prop_assert_eq!(one.intersect_segment(other), expected);

        let Some(line) = one.line() else { return Ok(()) };
        let expected = match (below, u) {
            (0, 0) if c == d => Shared::Point(f.at(c)),
            (0, 0) => Shared::Overlap(other),
            _ if within(u) => Shared::Point(f.along(a, step, t, below)),
            _ => Shared::None,
        };
        prop_assert_eq!(line.intersect_segment(other), expected);

        let Some(other) = other.line() else { return Ok(()) };
        let expected = match (below, u) {
            (0, 0) => LineIntersection::Same,
            (0, _) => LineIntersection::None,
            _ => LineIntersection::Point(f.along(a, step, t, below)),
        };
        prop_assert_eq!(line.intersect_line(other), expected);
    }

    #[test]
    fn straight_with_point(f in frames(), a in lattice(), b in lattice(), p in lattice()) {
        let (segment, step, length) = (f.segment(a, b), sub(b, a), span(a, b).max(1));
        let (t, height, point) = (dot(sub(p, a), step), cross(step, sub(p, a)), f.at(p));
        prop_assert_eq!(segment.length(), (span(a, b) as f64).sqrt() * f.scale);
        prop_assert_eq!(segment.contains(point)?, on_segment(p, a, b));
        prop_assert_eq!(segment.closest_point(point)?, f.along(a, step, t.clamp(0, length), length));
        prop_assert!(f.measures(segment.distance(point)?, segment_distance(p, a, b)));

        let Some(line) = segment.line() else { return Ok(()) };
        prop_assert_eq!(line.contains(point)?, height == 0);
        prop_assert_eq!(line.closest_point(point)?, f.along(a, step, t, length));
        prop_assert!(f.measures(line.distance(point)?, height.abs() as f64 / (length as f64).sqrt()));
    }

    #[test]
    fn straight_with_circle(f in frames(), a in lattice(), b in lattice(), c in lattice(), r in 0..=5_i128) {
        let (segment, circle, step) = (f.segment(a, b), f.circle(c, r), sub(b, a));
        let cut = segment.intersect_circle(circle);
        let Some(line) = segment.line() else {
            prop_assert_eq!(cut, if span(a, c) == r * r { Cut::One(f.at(a)) } else { Cut::None });
            return Ok(());
        };
        // The roots of the quadratic are (middle ± √room) / length.
        let (length, middle) = (span(a, b), dot(sub(c, a), step));
        let room = middle * middle - length * (span(a, c) - r * r);
        let found = points(line.intersect_circle(circle));
        prop_assert_eq!(found.len() as i128, room.signum() + 1);
        let mut kept = Vec::new();
        for (point, sign) in found.into_iter().zip([-1, 1]) {
            if room.isqrt().pow(2) == room {
                prop_assert_eq!(point, f.along(a, step, middle + sign * room.isqrt(), length));
            }
            let t = (middle as f64 + sign as f64 * (room as f64).sqrt()) / length as f64;
            let expected = f.at(a) + Vec2::new(step[0] as f64, step[1] as f64) * t * f.scale;
            prop_assert!(f.apart(point, expected, 0.0));
            let signed_square = |x: i128| x * x.abs();
            if (signed_square(-middle)..=signed_square(length - middle)).contains(&(sign * room)) {
                kept.push(point);
            }
        }
        prop_assert_eq!(matches!(cut, Cut::Tangent(_)), room == 0 && !kept.is_empty());
        prop_assert_eq!(points(cut), kept);
    }

    #[test]
    fn circle_with_circle(f in frames(), a in lattice(), b in lattice(), r in 0..=5_i128, s in 0..=5_i128) {
        let cut = f.circle(a, r).intersect_circle(f.circle(b, s));
        let (apart, least, most) = (span(a, b), (r - s).pow(2), (r + s).pow(2));
        match cut {
            Cut::Same => prop_assert!(a == b && r == s),
            Cut::None => prop_assert!(apart < least || apart > most),
            Cut::Tangent(_) => prop_assert!(a != b && (apart == least || apart == most)),
            Cut::Two(p, q) => {
                prop_assert!(least < apart && apart < most);
                prop_assert!((f.at(b) - f.at(a)).cross((q - p) / f.scale) > 0.0);
                prop_assert_eq!(f.circle(b, s).intersect_circle(f.circle(a, r)), Cut::Two(q, p));
            }
            _ => prop_assert!(false, "{cut:?}"),
        }
        for p in points(cut) {
            prop_assert!(f.apart(p, f.at(a), r as f64) && f.apart(p, f.at(b), s as f64));
        }
    }

    #[test]
    fn circle_with_point(f in frames(), c in lattice(), p in lattice(), r in 0..=5_i128) {
        let (circle, point, excess) = (f.circle(c, r), f.at(p), span(p, c) - r * r);
        let places = [Location::Inside, Location::On, Location::Outside];
        prop_assert_eq!(circle.locate(point)?, places[(excess.signum() + 1) as usize]);
        let gap = excess as f64 / ((span(p, c) as f64).sqrt() + r as f64).max(1.0);
        prop_assert!(f.measures(circle.distance(point)?, gap.max(0.0)));
        prop_assert!(f.apart(circle.closest_point(point)?, point, gap.max(0.0)));
        let outline = circle.closest_on_outline(point)?;
        prop_assert!(f.apart(outline, point, gap.abs()) && f.apart(outline, f.at(c), r as f64));
    }

    #[test]
    fn polygon_with_point(f in frames(), ring in vec(lattice(), 3..9), p in lattice()) {
        let (polygon, point) = (Polygon::new(ring.iter().map(|&v| f.at(v)))?, f.at(p));
        // This ray meets no other point of the lattice.
        let left = |v| cross([101, 37], sub(v, p)) > 0;
        let crosses = |&(a, b): &(P, P)| left(a) != left(b) && (cross(sub(a, p), sub(b, p)) > 0) == left(b);
        let expected = match edges(&ring).filter(crosses).count() % 2 {
            _ if edges(&ring).any(|(a, b)| on_segment(p, a, b)) => Location::On,
            0 => Location::Outside,
            _ => Location::Inside,
        };
        prop_assert_eq!(polygon.locate(point)?, expected);
        let gap = edges(&ring).map(|(a, b)| segment_distance(p, a, b)).fold(f64::MAX, f64::min);
        prop_assert!(f.apart(polygon.closest_on_outline(point)?, point, gap));
        let gap = if expected == Location::Outside { gap } else { 0.0 };
        prop_assert!(f.measures(polygon.distance(point)?, gap));
        prop_assert!(f.apart(polygon.closest_point(point)?, point, gap));
    }

    #[test]
    fn polygon_measures(f in frames(), ring in vec(lattice(), 3..7)) {
        let polygon = Polygon::new(ring.iter().map(|&v| f.at(v)))?;
        let doubled: i128 = edges(&ring).map(|(a, b)| cross(a, b)).sum();
        prop_assert_eq!(polygon.signed_area(), doubled as f64 * 0.5 * f.scale * f.scale);
        let windings = [Some(Winding::Clockwise), None, Some(Winding::CounterClockwise)];
        prop_assert_eq!(polygon.winding(), windings[(doubled.signum() + 1) as usize]);
        // Convex: no vertex is behind any edge, and no edge is walked twice.
        let steps: Vec<_> = edges(&ring).filter(|(a, b)| a != b).collect();
        let convex = doubled != 0 && steps.iter().enumerate().all(|(i, &(a, b))| {
            ring.iter().all(|&v| cross(sub(b, a), sub(v, a)) * doubled >= 0)
                && steps[..i].iter().all(|&(start, _)| start != a)
        });
        prop_assert_eq!(polygon.is_convex(), convex);
    }

    #[test]
    fn a_rectangle_answers_as_its_polygon(f in frames(), a in lattice(), b in lattice(), p in lattice()) {
        let (bounds, p) = (Bounds::new(f.at(a), f.at(b)), f.at(p));
        let polygon = Polygon::new([a, [a[0], b[1]], b, [b[0], a[1]]].map(|v| f.at(v)))?;
        prop_assert_eq!(bounds.locate(p)?, polygon.locate(p)?);
        prop_assert_eq!(bounds.distance(p)?, polygon.distance(p)?);
        prop_assert_eq!(bounds.closest_point(p)?, polygon.closest_point(p)?);
        let outline = bounds.closest_on_outline(p)?;
        prop_assert_eq!(polygon.locate(outline)?, Location::On);
        prop_assert_eq!(outline.distance(p), polygon.closest_on_outline(p)?.distance(p));
    }

    /// Consecutive Fibonacci-like steps have a cross product of 1, far below what `f64` resolves.
    #[test]
    fn nearly_parallel_lines_cross_where_integers_say(quotients in vec(1..=2_i128, 30), shift in -3..=3_i128) {
        let (u, w) = quotients.iter().fold(([1, 0], [0, 1]), |(u, w): (P, P), k| (w, sub(u, w.map(|x| -k * x))));
        let f = Frame { scale: 1.0 / 1024.0, offset: 0 };
        let (one, other) = (f.segment(u.map(|x| -x), u), f.segment(w.map(|x| x * shift), w.map(|x| x * (shift + 1))));
        let crossing = one.line().unwrap().intersect_line(other.line().unwrap());
        prop_assert_eq!(crossing, LineIntersection::Point(Vec2::ZERO));
        let expected = if matches!(shift, -1 | 0) { Shared::Point(Vec2::ZERO) } else { Shared::None };
        prop_assert_eq!(one.intersect_segment(other), expected);
    }

    #[test]
    fn wild_input_gives_points_in_bounds(a in wild(), b in wild(), c in wild(), d in wild()) {
        let (one, other, circle) = (Segment::new(a, b)?, Segment::new(c, d)?, Circle::new(c, d.x.abs())?);
        let finite = |p: Vec2| p.x.is_finite() && p.y.is_finite();
        let shared = one.intersect_segment(other);
        if let Shared::Point(p) = shared {
            prop_assert!(Bounds::new(a, b).contains(p) && Bounds::new(c, d).contains(p));
            prop_assert_eq!(other.intersect_segment(one), shared);
            prop_assert!(!other.contains(a)? || p == a);
        }
        if let Shared::Point(p) = one.intersect_segment(Segment::new(b, c)?) {
            prop_assert_eq!(p, b);
        }
        for p in points(one.intersect_circle(circle)).into_iter().chain([one.closest_point(c)?]) {
            prop_assert!(Bounds::new(a, b).contains(p));
        }
        prop_assert!(points(circle.intersect_circle(Circle::new(a, b.x.abs())?)).into_iter().all(finite));
        prop_assert!(finite(circle.closest_on_outline(a)?) && circle.distance(a)?.is_finite());
        let triangle = Polygon::new([a, b, c])?;
        prop_assert!(finite(triangle.closest_point(d)?) && triangle.distance(d)?.is_finite());
        prop_assert_eq!(triangle.is_convex(), triangle.winding().is_some());
        if let Some(line) = one.line() {
            prop_assert_eq!(one.contains(c)?, line.contains(c)? && Bounds::new(a, b).contains(c));
            prop_assert!(points(line.intersect_circle(circle)).into_iter().all(finite));
            prop_assert!(finite(line.point_at(c.x)?) && line.distance(c)?.is_finite());
        }
    }
}
