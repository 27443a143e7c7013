//! Casts that start on tile maps and holed polygons whose solids meet at points, against brute force.
//!
//! The reference cuts both shapes into convex pieces and finds when a pair of them first overlaps.
//! Coordinates are small whole numbers, so it rounds nothing but its last division.

use crate::common::dice::{Dice, Style};
use hitgrid::query::{self, Hit, Ray};
use hitgrid::{Manifold, Pose, Rot, Shape, Vec2};

const ROUNDS: u64 = 200;
/// How far a sunk start is pushed in, as a share of a move.
const SUNK: f64 = 1.0 / 1024.0;
/// It moves a share by less than the checks allow, and still rounds nothing.
const HAIR: f64 = 1.0 / (1u64 << 44) as f64;

type Ring = Vec<Vec2>;

struct Figure {
    shape: Shape,
    /// Convex, and their insides cover the seams between them.
    pieces: Vec<Ring>,
    is_thin: bool,
}

impl Figure {
    /// Once sunk, a thin shape may lie wholly under a surface, and a pinched one across another's pinch.
    fn is_plain(&self) -> bool {
        !self.is_thin && self.pieces.len() == 1
    }
}

fn whole(dice: &mut Dice, reach: usize) -> Vec2 {
    [(); 2]
        .map(|()| dice.below(2 * reach + 1) as f64 - reach as f64)
        .into()
}

fn edges(ring: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    (0..ring.len()).map(|i| [ring[i], ring[(i + 1) % ring.len()]])
}

/// Adds a diamond over each edge that two pieces share, and each vertex that they surround.
fn with_seams(mut pieces: Vec<Ring>) -> Vec<Ring> {
    let all: Vec<[Vec2; 2]> = pieces.iter().flat_map(|ring| edges(ring)).collect();
    for (index, &[a, b]) in all.iter().enumerate() {
        if all[..index].contains(&[b, a]) {
            let (middle, aside) = ((a + b) / 2.0, (b - a).perp() / 8.0);
            pieces.push(vec![a, middle - aside, b, middle + aside]);
        }
        let mut spokes = all.iter().filter(|edge| edge[0] == a);
        if spokes.clone().next() == Some(&[a, b]) && spokes.all(|&[a, b]| all.contains(&[b, a])) {
            pieces.push(
                [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y]
                    .map(|way| a + way / 4.0)
                    .to_vec(),
            );
        }
    }
    pieces
}

fn square(corner: Vec2) -> Ring {
    let offsets = [[0.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0]];
    offsets.map(|offset| corner + offset.into()).to_vec()
}

fn cells(reach: i32) -> impl Iterator<Item = [i32; 2]> {
    (-reach..reach).flat_map(move |x| (-reach..reach).map(move |y| [x, y]))
}

fn corner_of(cell: [i32; 2]) -> Vec2 {
    Vec2::from(cell.map(f64::from)) * 2.0
}

/// A tile map, or the same squares as a compound.
fn tiles(dice: &mut Dice, reach: i32) -> Figure {
    let solid: Vec<_> = (cells(reach).filter(|&cell| cell == [0, 0] || dice.one_in(2))).collect();
    let squares: Vec<Ring> = solid.iter().map(|&cell| square(corner_of(cell))).collect();
    let child = |ring: &Ring| (Pose::IDENTITY, Shape::polygon(ring).unwrap());
    let shape = match dice.one_in(4) {
        true => Shape::compound(squares.iter().map(child)),
        false => Shape::tiles([2.0, 2.0], solid),
    };
    Figure {
        shape: shape.unwrap(),
        pieces: with_seams(squares),
        is_thin: false,
    }
}

/// Its holes run along the sides and diagonals of the cells, and often touch.
fn holed(dice: &mut Dice) -> Figure {
    let patterns: [&[[i8; 2]]; 5] = [
        &[[0, 0], [2, 0], [2, 2], [0, 2]],
        &[[0, 0], [2, 0], [0, 2]],
        &[[0, 0], [2, 0], [1, 1]],
        &[[0, 0], [1, -1], [2, 0], [1, 1]],
        &[[0, 0], [2, 0], [1, 1], [2, 2], [0, 2]],
    ];
    let outline = [[-4.0, -4.0], [4.0, -4.0], [4.0, 4.0], [-4.0, 4.0]];
    let mut holes: Vec<Ring> = Vec::new();
    for _ in 0..4 + dice.below(30) {
        let (pose, size) = (
            Pose::new(whole(dice, 2) * 2.0, dice.rot()),
            dice.pick(&[1.0, 2.0]),
        );
        let place = |point: &[i8; 2]| pose.apply(Vec2::from(point.map(f64::from)) * size);
        holes.push(dice.pick(&patterns).iter().map(place).collect());
        if Shape::polygon_with_holes(outline, &holes).is_err() {
            holes.pop();
        }
    }
    let is_solid = |piece: &Ring| {
        let inner = (piece[0] * 3.0 + piece[1] + piece[2] * 4.0) / 8.0;
        let crosses = |&[a, b]: &[Vec2; 2]| {
            (a.y > inner.y) != (b.y > inner.y) && ((b - a).cross(inner - a) > 0.0) == (b.y > a.y)
        };
        let crossed = holes.iter().flat_map(|hole| edges(hole)).filter(crosses);
        crossed.count() % 2 == 0
    };
    let quarters = cells(2).map(corner_of).flat_map(|corner| {
        let quarter = |[a, b]: [Vec2; 2]| vec![a, b, corner + Vec2::new(1.0, 1.0)];
        edges(&square(corner)).map(quarter).collect::<Vec<_>>()
    });
    Figure {
        pieces: with_seams(quarters.filter(is_solid).collect()),
        shape: Shape::polygon_with_holes(outline, &holes).unwrap(),
        is_thin: false,
    }
}

fn visitor(dice: &mut Dice) -> Figure {
    let (a, b) = (whole(dice, 2), whole(dice, 2));
    let ring = match dice.below(8) {
        0 => return tiles(dice, 1),
        1 => return holed(dice),
        2 => vec![Vec2::ZERO],
        3 => vec![Vec2::ZERO, a],
        4 => square(Vec2::ZERO),
        5 => vec![Vec2::ZERO, a, a + a.perp(), a.perp()],
        _ => vec![Vec2::ZERO, a, b],
    };
    let is_thin = edges(&ring).all(|[a, b]| a.cross(b) == 0.0);
    Figure {
        shape: Shape::convex_hull(&ring).unwrap(),
        is_thin,
        pieces: vec![ring],
    }
}

/// The open span of shares of `by` in which two pieces overlap by more than about `depth`.
fn overlap(mover: &Ring, from: Vec2, by: Vec2, target: &Ring, depth: f64) -> Option<[f64; 2]> {
    let mut span = [f64::NEG_INFINITY, f64::INFINITY];
    let axes = (edges(mover).chain(edges(target))).map(|[a, b]| (b - a).perp());
    for axis in axes.filter(|&axis| axis != Vec2::ZERO) {
        for axis in [axis, -axis] {
            let top = |ring: &Ring, axis| ring.iter().map(|p| p.dot(axis)).fold(f64::MIN, f64::max);
            let room = top(target, axis) + top(mover, -axis) - from.dot(axis);
            let (room, speed) = (room - depth * axis.length(), by.dot(axis));
            if speed > 0.0 {
                span[1] = span[1].min(room / speed);
            } else if speed < 0.0 {
                span[0] = span[0].max(room / speed);
            } else if room <= 0.0 {
                return None;
            }
        }
    }
    (span[0] < span[1]).then_some(span)
}

struct Scene {
    mover: Figure,
    target: Figure,
    frame: Pose,
    /// Whether the cast is made the other way round.
    swapped: bool,
}

impl Scene {
    fn new(dice: &mut Dice) -> Self {
        let turned = Pose::new([0.3, -70.1], Rot::from_degrees(31.7));
        Self {
            mover: visitor(dice),
            target: match dice.one_in(2) {
                true => tiles(dice, 2),
                false => holed(dice),
            },
            frame: dice.pick(&[Pose::IDENTITY, Pose::IDENTITY, turned]),
            swapped: dice.one_in(2),
        }
    }

    /// The first share of `by` past which the shapes overlap. It is negative if they start so.
    fn entry(&self, from: Vec2, by: Vec2, depth: f64) -> f64 {
        let pairs = (self.mover.pieces.iter())
            .flat_map(|mover| self.target.pieces.iter().map(move |target| (mover, target)));
        let spans = pairs.filter_map(|(mover, target)| overlap(mover, from, by, target, depth));
        (spans.filter(|span| span[1] > 0.0).map(|span| span[0])).fold(f64::INFINITY, f64::min)
    }

    /// A hit comes at the first overlap. Solids that meet at a point leave no gap, so a thin shape
    /// may also stop sooner, if it would from a hair to any side.
    fn check_share(&self, found: f64, from: Vec2, by: Vec2) -> Result<(), String> {
        let wanted = self.entry(from, by, 0.0);
        let mut asides = cells(5).map(corner_of).filter(|way| way.cross(by) != 0.0);
        let is_stopped = |aside: Vec2| self.entry(from + aside * HAIR, by, 0.0) <= found + 1e-12;
        if found > wanted + 1e-12 {
            Err(format!("late at {found}, not {wanted}"))
        } else if found < wanted - 1e-12 && !(self.mover.is_thin && asides.all(is_stopped)) {
            Err(format!("early at {found}, not {wanted}"))
        } else {
            Ok(())
        }
    }

    fn depth(&self, at: Vec2) -> f64 {
        let (a, b) = (&self.mover.shape, &self.target.shape);
        let found = query::contacts(a, self.frame * Pose::at(at), b, self.frame, 0.0).unwrap();
        found.iter().map(Manifold::depth).fold(0.0, f64::max)
    }

    fn gap(&self, from: Vec2) -> f64 {
        let (a, b) = (&self.mover.shape, &self.target.shape);
        query::distance(a, Pose::at(from), b, Pose::IDENTITY).unwrap()
    }

    /// Places where the shapes touch and do not overlap.
    fn touches(&self, dice: &mut Dice) -> Vec<Vec2> {
        let places = (0..24).map(|_| whole(dice, 6));
        let touches = |&at: &Vec2| self.gap(at) == 0.0 && self.entry(at, Vec2::ZERO, 0.0) > 0.0;
        places.filter(touches).collect()
    }

    fn cast(&self, from: Vec2, by: Vec2) -> Option<Hit> {
        let (a, b) = (&self.mover.shape, &self.target.shape);
        let (pose, by) = (self.frame * Pose::at(from), self.frame.rot().apply(by));
        match self.swapped {
            true => query::cast_shape(b, self.frame, -by, a, pose).unwrap(),
            false => query::cast_shape(a, pose, by, b, self.frame).unwrap(),
        }
    }

    fn share(&self, from: Vec2, by: Vec2) -> f64 {
        (self.cast(from, by)).map_or(f64::INFINITY, |hit| hit.fraction().unwrap())
    }
}

/// Runs `check` on moves from touching starts. Each is long enough to leave the target behind.
fn check_touches(check: impl Fn(&Scene, Vec2, Vec2) -> Result<(), String>) {
    let (mut failures, mut casts) = (Vec::new(), 0);
    for seed in 0..ROUNDS {
        let mut dice = Dice::new(seed, Style::Lattice);
        let scene = Scene::new(&mut dice);
        for from in scene.touches(&mut dice) {
            let ways = [1, 1, 1, 2, 3].map(|reach| whole(&mut dice, reach) * 32.0);
            for by in ways.into_iter().filter(|&by| by != Vec2::ZERO) {
                casts += 1;
                if let Err(what) = check(&scene, from, by) {
                    let (a, b) = (&scene.mover.shape, &scene.target.shape);
                    failures.push(format!(
                        "{what} in seed {seed}, from {from:?} by {by:?}: {a:?} on {b:?}"
                    ));
                }
            }
        }
    }
    assert!(casts > 5 * ROUNDS);
    let shown = failures[..failures.len().min(5)].join("\n");
    assert!(
        failures.is_empty(),
        "{} of {casts}:\n{shown}",
        failures.len()
    );
}

#[test]
fn from_a_touch_the_hit_is_the_first_overlap() {
    check_touches(|scene, from, by| scene.check_share(scene.share(from, by), from, by));
}

#[test]
fn a_touch_has_no_depth_and_a_slight_overlap_little() {
    check_touches(|scene, touch, by| {
        let sunk = scene.mover.is_plain().then_some(by / 32.0 * SUNK);
        for nudge in sunk.into_iter().chain([Vec2::ZERO]) {
            let depth = scene.depth(touch + nudge);
            if depth > nudge.length() + 1e-12 {
                return Err(format!("{depth} deep after {nudge:?}"));
            }
        }
        Ok(())
    });
}

#[test]
fn from_a_slight_overlap_going_on_hits_and_going_back_does_not() {
    check_touches(|scene, touch, by| {
        if !scene.mover.is_plain() || scene.entry(touch, by, 0.0) > 0.0 {
            return Ok(());
        }
        let from = touch + by / 32.0 * SUNK;
        match scene.share(from, by) {
            0.0 => scene.check_share(scene.share(from, -by) - SUNK / 32.0, touch, -by),
            share => Err(format!("went on for {share}")),
        }
    });
}

#[test]
fn from_a_slight_overlap_no_move_goes_deep() {
    check_touches(|scene, touch, inward| {
        if !scene.mover.is_plain() {
            return Ok(());
        }
        let (from, by) = (touch + inward / 32.0 * SUNK, inward.perp());
        for by in [by, -by, by + inward, by - inward] {
            let (found, latest) = (scene.share(from, by), scene.entry(from, by, 16.0 * SUNK));
            if found > latest || (found <= 1.0 && scene.gap(from + by * found) > 1e-12) {
                return Err(format!("went by {by:?} for {found}"));
            }
        }
        Ok(())
    });
}

fn distance(a: &Shape, from: [f64; 2], by: [f64; 2], b: &Shape) -> Option<f64> {
    let hit = query::cast_shape(a, Pose::at(from), by, b, Pose::IDENTITY).unwrap();
    hit.map(|hit| hit.distance())
}

#[test]
fn a_box_slides_off_the_tip_of_a_hole() {
    let hole = [[2.0, 2.0], [0.5, 1.0], [1.5, 0.5]];
    let slab = Shape::polygon_with_holes(
        [[0, 0], [4, 0], [4, 2], [0, 2]].map(|p| p.map(f64::from)),
        [hole],
    );
    let (slab, block) = (slab.unwrap(), Shape::rectangle(1.0, 1.0).unwrap());
    for (x, way) in [(1.5, 1.0), (1.5, -1.0), (2.5, 1.0), (2.5, -1.0)] {
        assert_eq!(distance(&block, [x, 2.5], [way, 0.0], &slab), None);
    }
}

#[test]
fn a_wedge_backs_out_of_a_wall_that_meets_the_floor_at_a_point() {
    let tiles = Shape::tiles([1.0, 1.0], [[-1, -1], [0, 0]]).unwrap();
    let wedge = Shape::polygon([[0.0, 0.0], [0.0, 0.5], [-1.0, 0.5]]).unwrap();
    assert_eq!(distance(&wedge, [SUNK, 0.0], [-1.0, 0.0], &tiles), None);
}

#[test]
fn a_ray_along_a_turned_floor_stops_at_the_wall() {
    let room = Shape::tiles([1.0, 1.0], [[0, -1], [1, -1], [1, 0]]).unwrap();
    for degrees in 0..360 {
        let frame = Pose::new([0.3, -70.1], Rot::from_degrees(degrees.into()));
        let ray = Ray::new(frame.apply([0.5, 0.0]), frame.rot().apply(Vec2::X)).unwrap();
        let hit = query::cast_ray(ray, &room, frame).unwrap();
        assert!(
            hit.is_some_and(|hit| (hit.distance() - 0.5).abs() < 1e-12),
            "{degrees}: {hit:?}"
        );
    }
}

#[test]
fn a_right_angle_slides_past_a_point_at_any_turn() {
    let (ledges, point) = (
        Shape::tiles([1.0, 1.0], [[0, 0], [2, 0]]).unwrap(),
        Shape::point(),
    );
    for degrees in 0..360 {
        let frame = Pose::new([0.3, -0.1], Rot::from_degrees(degrees.into()));
        for y in [0.0, 1.0] {
            let (at, by) = (frame.apply([0.5, y]), frame.rot().apply([-4.0, 0.0]));
            let hit = query::cast_shape(&ledges, frame, by, &point, Pose::at(at));
            assert_eq!(hit, Ok(None), "{degrees}");
        }
    }
}

#[test]
fn a_tile_wedged_between_two_others_hits_both() {
    let pair = Shape::tiles([2.0, 2.0], [[-1, -1], [0, 0]]).unwrap();
    let map = Shape::tiles([2.0, 2.0], [[-2, -2], [-1, -1], [1, -2], [0, 0], [1, 1]]).unwrap();
    for by in [[1.0, 1.0], [-1.0, -1.0]] {
        assert_eq!(
            distance(&pair, [SUNK - 4.0, -SUNK - 2.0], by, &map),
            Some(0.0)
        );
    }
}
