//! The slow and plain judge: shapes as convex pieces, and their Minkowski differences.

use hitgrid::{Manifold, Pose, Rot, Shape, ShapeView, Vec2, query};

use crate::common::dice::{Dice, Style};

/// Counter-clockwise. It may be a segment or a point.
pub type Piece = Vec<Vec2>;

#[derive(Clone, Debug)]
pub struct Figure {
    pub shape: Shape,
    pub pose: Pose,
    /// In the shape's own space, each with its radius.
    pub pieces: Vec<(Piece, f64)>,
}

pub const KINDS: usize = 9;

impl Figure {
    /// Concave for a `kind` below 6. No part is thinner than a fifth, unless it has no thickness at all.
    pub fn new(dice: &mut Dice, kind: usize, radius: f64) -> Self {
        let fan = |ring: Piece| {
            let pieces = (0..ring.len())
                .map(|i| vec![Vec2::ZERO, ring[i], ring[(i + 1) % ring.len()]])
                .collect();
            (Shape::polygon(ring), pieces)
        };
        let square = |corner: Vec2| {
            [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]
                .map(|it| corner + it.into())
                .to_vec()
        };
        let cells: Vec<[i32; 2]> = (0..2 + dice.below(9)).map(|_| dice.cell()).collect();
        let (shape, pieces): (_, Vec<Piece>) = match kind {
            0 => {
                let ways = [
                    [1, 0],
                    [1, 1],
                    [0, 1],
                    [-1, 1],
                    [-1, 0],
                    [-1, -1],
                    [0, -1],
                    [1, -1],
                ];
                fan(ways
                    .map(|way| Vec2::from(way.map(f64::from)) * dice.length(0.5, 2.0))
                    .to_vec())
            }
            1 if dice.style == Style::Smooth => fan(gear(5 + dice.below(6), 1.2, 2.0)),
            1 | 2 => (
                Shape::tiles([1.0, 1.0], cells.clone()),
                cells
                    .iter()
                    .map(|it| square(it.map(f64::from).into()))
                    .collect(),
            ),
            3 => {
                let points: Piece = (0..3 + dice.below(3)).map(|_| dice.point(2.0)).collect();
                (
                    Shape::polyline(&points),
                    points.windows(2).map(<[_]>::to_vec).collect(),
                )
            }
            4 => {
                let [outer, inner] = [2.0, dice.length(0.75, 1.5)].map(|half| {
                    square(Vec2::new(-0.5, -0.5))
                        .iter()
                        .map(|&it| it * (2.0 * half))
                        .collect::<Piece>()
                });
                let sides = (0..4)
                    .map(|i| vec![outer[i], outer[(i + 1) % 4], inner[(i + 1) % 4], inner[i]])
                    .collect();
                (Shape::polygon_with_holes(outer, [inner]), sides)
            }
            // Children of different radii.
            5 if dice.one_in(2) => {
                let pieces = vec![
                    (square(dice.point(1.0)), radius),
                    (vec![dice.point(1.0)], radius + 0.5),
                    (vec![dice.point(1.5), dice.point(1.5)], radius + 0.25),
                ];
                let child = |(points, radius): &(Piece, f64)| {
                    (
                        Pose::IDENTITY,
                        Shape::convex_hull(points)
                            .unwrap()
                            .rounded(*radius)
                            .unwrap(),
                    )
                };
                return Self {
                    shape: Shape::compound(pieces.iter().map(child)).unwrap(),
                    pose: dice.pose(0.5),
                    pieces,
                };
            }
            5 => {
                let pieces: Vec<Piece> = (0..3)
                    .map(|_| (dice.pose(1.0), square(Vec2::ZERO)))
                    .map(|(pose, it)| it.iter().map(|&it| pose.apply(it)).collect())
                    .collect();
                (
                    Shape::compound(
                        pieces
                            .iter()
                            .map(|it| (Pose::IDENTITY, Shape::polygon(it).unwrap())),
                    ),
                    pieces,
                )
            }
            _ => {
                let points = match kind {
                    6 => square(Vec2::ZERO)
                        .into_iter()
                        .chain([dice.point(1.5), dice.point(1.5)])
                        .collect(),
                    7 => vec![dice.point(1.5), dice.point(1.5)],
                    _ => vec![Vec2::ZERO],
                };
                (Shape::convex_hull(&points), vec![hull(points)])
            }
        };
        let shape = shape.unwrap().rounded(radius).unwrap();
        Self {
            shape,
            pose: dice.pose(0.5),
            pieces: pieces.into_iter().map(|it| (it, radius)).collect(),
        }
    }

    pub fn is_convex(&self) -> bool {
        match self.shape.view() {
            ShapeView::Polygon { points, holes, .. } => {
                holes.is_empty() && hull(points.to_vec()).len() == points.len()
            }
            _ => self.pieces.len() == 1,
        }
    }

    /// The greatest of its pieces'.
    pub fn radius(&self) -> f64 {
        self.pieces.iter().map(|it| it.1).fold(0.0, f64::max)
    }

    pub fn moved(&self, by: Vec2) -> Self {
        Self {
            pose: self.pose.translated(by),
            ..self.clone()
        }
    }

    pub fn contacts(&self, other: &Self) -> Vec<Manifold> {
        query::contacts(&self.shape, self.pose, &other.shape, other.pose, 0.0).unwrap()
    }

    /// Each vertex in the world, with its radius.
    pub fn vertices(&self) -> impl Iterator<Item = (Vec2, f64)> {
        self.pieces
            .iter()
            .flat_map(|(piece, radius)| piece.iter().map(|&it| (self.pose.apply(it), *radius)))
    }
}

pub fn gear(teeth: usize, root: f64, tip: f64) -> Piece {
    let profile = [(0.0, root), (0.15, tip), (0.35, tip), (0.5, root)];
    let tooth = |index: usize| {
        profile.map(|(at, radius)| {
            Rot::from_degrees(360.0 * (index as f64 + at) / teeth as f64).apply([radius, 0.0])
        })
    };
    (0..teeth).flat_map(tooth).collect()
}

pub fn deepest(contacts: &[Manifold]) -> f64 {
    contacts.iter().map(Manifold::depth).fold(0.0, f64::max)
}

fn hull(mut points: Piece) -> Piece {
    points.sort_by(|a, b| (a.x + 0.0, a.y).partial_cmp(&(b.x + 0.0, b.y)).unwrap());
    let mut ring = Piece::new();
    for _ in 0..2 {
        let start = ring.len();
        for &point in &points {
            while ring.len() >= start + 2
                && (ring[ring.len() - 1] - ring[ring.len() - 2]).cross(point - ring[ring.len() - 1])
                    <= 0.0
            {
                ring.pop();
            }
            ring.push(point);
        }
        ring.pop();
        points.reverse();
    }
    if ring.is_empty() { points } else { ring }
}

/// A side of a difference, with its outward unit normal.
#[derive(Clone, Copy)]
struct Side {
    ends: [Vec2; 2],
    normal: Vec2,
}

impl Side {
    fn height(&self, point: Vec2) -> f64 {
        (point - self.ends[0]).dot(self.normal)
    }

    fn nearest(&self) -> Vec2 {
        let [a, b] = self.ends;
        a.lerp(
            b,
            (-a.dot(b - a) / (b - a).length_squared()).clamp(0.0, 1.0),
        )
    }
}

/// The moves of the second figure that leave it overlapping the first.
pub struct Obstacle(Vec<Vec<Side>>);

impl Obstacle {
    /// A radius is taken as a polygon about its circle, which is at most 0.5% too large.
    pub fn new(a: &Figure, b: &Figure) -> Self {
        let mut differences = Vec::new();
        for ((one, radius), (other, more)) in a
            .pieces
            .iter()
            .flat_map(|one| b.pieces.iter().map(move |other| (one, other)))
        {
            let cloud = one.iter().flat_map(|&p| {
                other
                    .iter()
                    .map(move |&q| a.pose.apply(p) - b.pose.apply(q))
            });
            let reach = (radius + more) / 5.625f64.to_radians().cos();
            let rim = (0..if reach > 0.0 { 32 } else { 1 })
                .map(|it| Rot::from_degrees(11.25 * f64::from(it)).apply([reach, 0.0]));
            let core = hull(cloud.collect());
            let ring = hull(
                rim.flat_map(|by| core.iter().map(move |&it| it + by))
                    .collect(),
            );
            let side = |i: usize| {
                let ends @ [start, end] = [ring[i], ring[(i + 1) % ring.len()]];
                Some(Side {
                    ends,
                    normal: (start - end).perp().normalized()?,
                })
                .filter(|_| start.distance(end) > 1e-9)
            };
            differences.push((0..ring.len()).filter_map(side).collect::<Vec<_>>());
        }
        Self(
            differences
                .into_iter()
                .filter(|sides| sides.len() > 2)
                .collect(),
        )
    }

    /// Whether a move is more than `depth` inside some difference.
    pub fn holds(&self, point: Vec2, depth: f64) -> bool {
        self.0
            .iter()
            .any(|sides| sides.iter().all(|side| side.height(point) < -depth))
    }

    /// The length of the shortest move that parts the two, leaving aside slots that fit exactly.
    pub fn way_out(&self) -> f64 {
        let mut sides: Vec<Side> = self.0.concat();
        sides.sort_by(|a, b| a.nearest().length().total_cmp(&b.nearest().length()));
        let mut best = f64::INFINITY;
        for (index, side) in sides.iter().enumerate() {
            if side.nearest().length() > best {
                break;
            }
            let crossings = sides[..index].iter().filter_map(|other| {
                let [from, to] = side.ends.map(|end| other.height(end));
                Some((
                    side.ends[0].lerp(side.ends[1], from / (from - to)),
                    (side.normal + other.normal).normalized()?,
                ))
                .filter(|_| from * to <= 1e-18 && from != to)
            });
            for (point, outward) in [(side.nearest(), side.normal)].into_iter().chain(crossings) {
                if point.length() < best
                    && !self.holds(point, 1e-10)
                    && !self.holds(point + outward * 1e-7, -1e-11)
                {
                    best = point.length();
                }
            }
        }
        best
    }

    /// The spans of shares of a move in which it is more than `depth` inside a difference, in order.
    pub fn spans(&self, by: Vec2, depth: f64) -> Vec<[f64; 2]> {
        let span = |sides: &Vec<Side>| {
            let mut span = [f64::NEG_INFINITY, f64::INFINITY];
            for side in sides {
                let (height, rate) = (side.height(Vec2::ZERO) + depth, side.normal.dot(by));
                match rate.partial_cmp(&0.0)? {
                    std::cmp::Ordering::Less => span[0] = span[0].max(-height / rate),
                    std::cmp::Ordering::Greater => span[1] = span[1].min(-height / rate),
                    std::cmp::Ordering::Equal => (height < 0.0).then_some(())?,
                }
            }
            (span[0] < span[1]).then_some(span)
        };
        let mut spans: Vec<_> = self.0.iter().filter_map(span).collect();
        spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
        spans
    }
}

/// Two figures, of which at least one is concave, and their dice. Seeds go through every pair of
/// kinds, on a lattice and turned, with and without radii.
pub fn pair(seed: u64) -> ([Figure; 2], Dice) {
    let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
    let kinds = [seed as usize / 2 % 6, seed as usize / 12 % KINDS];
    let mut figures = kinds.map(|kind| {
        let radius = dice.pick(&[0.0, 0.0, 0.0, 0.0, 0.25]);
        Figure::new(&mut dice, kind, radius)
    });
    figures.rotate_left(dice.below(2));
    (figures, dice)
}

/// How many seeds a property test runs. `HITGRID_SEEDS` multiplies it.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("HITGRID_SEEDS").map_or(1, |it| it.parse().unwrap())
}

/// Runs `check` on each seed, and reports the failures together. At least a quarter must say that
/// they checked something.
pub fn check_seeds(count: u64, check: impl Fn(u64) -> Result<bool, String>) {
    let results: Vec<_> = seeds(count)
        .map(|seed| check(seed).map_err(|what| format!("seed {seed}: {what}")))
        .collect();
    let failures: Vec<&str> = results
        .iter()
        .filter_map(|it| it.as_ref().err().map(String::as_str))
        .collect();
    assert!(
        failures.is_empty(),
        "{} of {} wrong:\n{}",
        failures.len(),
        results.len(),
        failures[..failures.len().min(4)].join("\n")
    );
    assert!(4 * results.iter().filter(|it| **it == Ok(true)).count() >= results.len());
}

/// Fails a check with a message, unless a condition holds.
macro_rules! require {
    ($holds:expr, $($message:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($message)*));
        }
    };
}
pub(crate) use require;
