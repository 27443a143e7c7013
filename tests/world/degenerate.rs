//! Scenes that defeat a simple grid.

use hitgrid::{Body, Pose, Rot, Shape, Vec2, World};

use crate::common::dice::{Dice, Style};
use crate::model::Model;

/// Checks the scene as it is, then after a few bodies move, then after all do. Returns its number
/// of contacts. A count of candidates stands for speed, since it shows a grid gone quadratic.
fn check(bodies: impl IntoIterator<Item = Body>, most_candidates: usize) -> usize {
    let (mut model, mut dice) = (Model::of(bodies), Dice::new(9, Style::Lattice));
    let contacts = model.step().len();
    for stride in [50, 1] {
        let stats = model.world.stats();
        assert!(stats.candidates() <= most_candidates, "{stats:?}");
        for id in model.ids().into_iter().step_by(stride) {
            model.translate(id, dice.point(0.25));
        }
        model.step();
    }
    contacts
}

fn crowd(seed: u64, center: [f64; 2]) -> impl Iterator<Item = Body> {
    let mut dice = Dice::new(seed, Style::Smooth);
    (0..1_500).map(move |_| Body::new(dice.shape(1.0), dice.pose(30.0).translated(center)))
}

fn squares(side: i32) -> impl Iterator<Item = Pose> {
    (0..side * side).map(move |i| Pose::at([i % side, i / side].map(|k| f64::from(k - side / 2))))
}

#[test]
fn an_empty_world() {
    assert_eq!(check([], 0), 0);
}

#[test]
fn a_small_crowd_among_many_large_bodies() {
    for diameter in [30.0, 1e4, 1e6] {
        let large = (1..=400).map(|i| {
            let pose = Pose::at([f64::from(i) * 2.0 * diameter + 100.0, 0.0]);
            Body::new(Shape::circle(diameter / 2.0).unwrap(), pose)
        });
        assert!(check(crowd(3, [0.0, 0.0]).chain(large), 10_000) > 0);
    }
}

#[test]
fn a_few_movers_far_apart_beside_a_fixed_crowd() {
    let tiles = squares(60).map(|pose| Body::fixed(Shape::rectangle(0.9, 0.9).unwrap(), pose));
    let movers =
        [0.0, 1e6, -3e6].map(|x| Body::new(Shape::circle(0.5).unwrap(), Pose::at([x, 0.3])));
    assert!(check(tiles.chain(movers), 20) > 0);
}

#[test]
fn ids_ascend_again_after_clear() {
    let mut world = World::new();
    let fill = |world: &mut World| {
        [(); 5].map(|()| {
            world
                .insert(Body::new(Shape::point(), Pose::IDENTITY))
                .unwrap()
        })
    };
    let old = fill(&mut world);
    world.remove(old[1]);
    world.clear();
    assert!(fill(&mut world).is_sorted());
    assert!(old.iter().all(|&id| !world.contains(id)));
}

#[test]
fn only_points() {
    let poses = squares(40).chain(squares(10));
    assert_eq!(
        check(poses.map(|pose| Body::new(Shape::point(), pose)), 5_000),
        100
    );
}

#[test]
fn three_thousand_bodies_on_one_spot() {
    let mut world = World::new();
    let body = Body::new(Shape::circle(0.5).unwrap(), Pose::at([3.0, -4.0]));
    let ids: Vec<_> = (0..3_000)
        .map(|_| world.insert(body.clone()).unwrap())
        .collect();
    let contacts = world.step();
    let pairs = (0..ids.len()).flat_map(|i| (i + 1..ids.len()).map(move |j| (i, j)));
    assert!(
        pairs
            .map(|(i, j)| (ids[i], ids[j]))
            .eq(contacts.iter().map(|c| (c.a(), c.b())))
    );
    assert!(
        contacts
            .iter()
            .all(|c| c.depth() == 1.0 && c.normal().length() == 1.0)
    );
}

#[test]
fn every_kind_on_one_spot() {
    let mut dice = Dice::new(1, Style::Lattice);
    let bodies = (0..150).map(|_| Body::new(dice.shape(1.0), Pose::IDENTITY));
    assert!(check(bodies, 150 * 149 / 2) > 3_000);
}

#[test]
fn one_body_a_million_times_larger_than_the_rest() {
    for giant in [Shape::circle(1e6), Shape::rectangle(2e6, 2e6)] {
        let giant = Body::new(giant.unwrap(), Pose::at([1e6, 0.0]));
        assert!(check(crowd(2, [0.0; 2]).chain([giant]), 20_000) > 1_000);
    }
}

#[test]
fn stray_bodies_far_away() {
    let strays = [[1e10, 1e10], [1e10, 1e10], [-1e12, 1e12], [0.0, -1e10]];
    let strays = strays.map(|at| Body::new(Shape::circle(0.5).unwrap(), Pose::at(at)));
    assert!(check(strays.into_iter().chain(crowd(3, [0.0; 2])), 20_000) > 300);
}

#[test]
fn a_whole_scene_far_from_the_origin() {
    for center in [[1e9, 1e9], [-1e9, 0.0], [-100.0, -100.0], [9e11, -9e11]] {
        assert!(check(crowd(4, center), 20_000) > 300);
    }
}

#[test]
fn two_dense_clusters_far_apart() {
    for far in [[1e9, 0.0], [0.0, 1e9], [-1e9, 1e9]] {
        assert!(check(crowd(5, [0.0; 2]).chain(crowd(6, far)), 40_000) > 600);
    }
}

#[test]
fn edges_on_cell_boundaries() {
    let (side, square) = (30, Shape::rectangle(1.0, 1.0).unwrap());
    for (hint, shift) in [
        (1.0, 0.5),
        (1.0, 0.0),
        (2.0, 0.5),
        (0.5, 0.5),
        (1.0, 1e9 + 0.5),
    ] {
        let bodies =
            squares(side).map(|pose| Body::new(square.clone(), pose.translated([shift; 2])));
        let mut model = Model::of(bodies);
        model.world = model.world.with_cell_size(hint).unwrap();
        let (edges, corners) = (2 * side * (side - 1), 2 * (side - 1) * (side - 1));
        assert_eq!(model.step().len(), (edges + corners) as usize);
    }
}

#[test]
fn a_thousand_long_diagonal_walls() {
    for make in [Body::fixed, Body::new] {
        let mut dice = Dice::new(7, Style::Smooth);
        let wall = Shape::rectangle(4_000.0, 0.2).unwrap();
        let pose = |i| Pose::new(Vec2::new(2.0, -2.0) * f64::from(i), Rot::from_degrees(45.0));
        let walls = (-500..500).map(|i| make(wall.clone(), pose(i)));
        let movers = (0..500).map(|_| Body::new(dice.convex(1.0), dice.pose(900.0)));
        assert!(check(walls.chain(movers), 250_000) > 100);
    }
}

#[test]
fn bodies_in_one_row_or_column() {
    for way in [Vec2::X, Vec2::Y] {
        let disc = |i| Body::new(Shape::circle(0.5).unwrap(), Pose::at(way * f64::from(i)));
        assert_eq!(check((0..2_000).map(disc), 10_000), 1_999);
    }
}

#[test]
fn every_size_at_once() {
    let disc = |power| {
        let radius = 2f64.powi(power);
        Body::new(
            Shape::circle(radius).unwrap(),
            Pose::at([3.0 * radius, 0.0]),
        )
    };
    // Each disc touches the next exactly.
    assert_eq!(check((-300..38).map(disc), 338 * 337 / 2), 337);
}
