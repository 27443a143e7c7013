//! Shapes that would take quadratic time or memory, were there no bound. `benches/concave.rs` times them.

use hitgrid::{Pose, Rot, Shape, Vec2, query, work_done};

use crate::common::dice::{Dice, Style};
use crate::reference::deepest;

/// The depth, which must be found by looking at no more than `most` edges and boxes.
fn depth(a: &Shape, b: &Shape, at: [f64; 2], most: u64) -> f64 {
    let contacts = || query::contacts(a, Pose::IDENTITY, b, Pose::at(at), 0.0).unwrap();
    // The first test of a small shape also builds its tree.
    contacts();
    let (before, found) = (work_done(), contacts());
    let work = work_done() - before;
    assert!((1..=most).contains(&work), "{work} items of work");
    deepest(&found)
}

fn heap(count: usize) -> Shape {
    let (mut dice, block) = (
        Dice::new(1, Style::Smooth),
        Shape::rectangle(1.0, 1.0).unwrap(),
    );
    Shape::compound((0..count).map(|_| (dice.pose(0.3), block.clone()))).unwrap()
}

#[test]
fn maps_of_separate_tiles_with_a_huge_radius() {
    let map = Shape::tiles([1.0, 1.0], (0..2_500).map(|it| [it % 50 * 2, it / 50 * 2]))
        .unwrap()
        .rounded(1_000.0)
        .unwrap();
    assert!(depth(&map, &map, [0.3, 0.4], 2_000_000) > 1_999.0);
}

#[test]
fn compounds_of_thousands_of_boxes_on_one_spot() {
    let same = Shape::compound(vec![
        (Pose::IDENTITY, Shape::rectangle(1.0, 1.0).unwrap());
        3_000
    ])
    .unwrap();
    assert_eq!(
        (depth(&same, &same, [0.0, 0.25], 200), same.area()),
        (0.75, 1.0)
    );
    let heap = heap(3_000);
    assert!(depth(&heap, &heap, [0.0, 0.0], 300_000) > 0.0);
}

#[test]
fn hundreds_of_overlapping_boxes_have_no_seams() {
    let (heap, ball) = (heap(300), Shape::circle(0.1).unwrap());
    assert!(heap.area() < 4.0 && (0.7..1.2).contains(&depth(&heap, &ball, [0.0, 0.0], 1_000)));
}

#[test]
fn a_tangled_polyline_in_nested_compounds() {
    let mut dice = Dice::new(1, Style::Smooth);
    let tangle = Shape::polyline((0..3_000).map(|_| dice.point(1.0))).unwrap();
    let nested = (0..32).fold(tangle, |inner, _| {
        Shape::compound([(Pose::IDENTITY, inner)]).unwrap()
    });
    assert!(depth(&nested, &Shape::circle(0.1).unwrap(), [0.0, 0.0], 4_000_000) > 0.09);
}

#[test]
fn rounded_outlines_of_ten_thousand_vertices_that_lie_on_each_other() {
    let vertex = |index: i32| {
        Rot::from_degrees(0.036 * f64::from(index))
            .apply(Vec2::X * (1.0 + 0.01 * f64::from(index % 2)))
    };
    let outline = Shape::polygon((0..10_000).map(vertex))
        .unwrap()
        .rounded(0.5)
        .unwrap();
    assert!(depth(&outline, &outline, [0.0, 0.0], 4_000_000) >= 1.0);
}

#[test]
fn the_length_of_a_floor_hardly_shows_in_the_cost_of_a_deep_overlap() {
    let body = crate::common::ell();
    for half in [50, 50_000] {
        let floor = Shape::tiles([1.0, 1.0], (-half..half).map(|x| [x, -1])).unwrap();
        assert!((depth(&floor, &body, [0.4, -1.1], 1_000) - 1.1).abs() < 1e-9);
    }
}

#[test]
fn finely_drawn_outlines_are_as_deep_as_coarse_ones() {
    let depth = |count: u16| {
        let flower = Shape::polygon((0..count).map(|index| {
            let angle = std::f64::consts::TAU * f64::from(index) / f64::from(count);
            let radius = 1.0 + 0.2 * (5.0 * angle).cos();
            [radius * angle.cos(), radius * angle.sin()]
        }))
        .unwrap();
        let poses = [Pose::IDENTITY, Pose::at([1.95, 0.0])];
        let found = hitgrid::query::contacts(&flower, poses[0], &flower, poses[1], 0.0).unwrap();
        found.iter().map(|it| it.depth()).fold(0.0, f64::max)
    };
    for count in [1_000, 8_000, 16_000] {
        assert!((depth(count) - 0.05).abs() < 1e-3, "{count}");
    }
}
