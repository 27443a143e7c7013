//! Turning two shapes together changes only the rounding: a touch stays a touch, and an overlap
//! keeps its depth.

use crate::common::dice::{Dice, Style};
use hitgrid::{Manifold, Pose, Rot, Shape, ShapeView, Vec2, query};

const SQUARE: [[f64; 2]; 4] = [[0.0, 0.0], [5.0, 0.0], [5.0, 5.0], [0.0, 5.0]];

/// Two shapes on the lattice, where every touch is exact.
#[derive(Debug)]
struct Meeting {
    mover: Shape,
    at: Vec2,
    solid: Shape,
}

impl Meeting {
    fn depth(&self, turn: Rot) -> f64 {
        let [pose, origin] = [self.at, Vec2::ZERO].map(|at| Pose::new(turn.apply(at), turn));
        let found = query::contacts(&self.mover, pose, &self.solid, origin, 0.0).unwrap();
        found.iter().map(Manifold::depth).fold(0.0, f64::max)
    }

    fn touches_after(&self, nudge: Vec2) -> bool {
        let pose = Pose::at(self.at + nudge);
        query::intersects(&self.mover, pose, &self.solid, Pose::IDENTITY).unwrap()
    }

    /// Told without contacts: some point near the mover's outline is well within both shapes.
    fn insides_overlap(&self) -> bool {
        let (path, is_solid) = match self.mover.view() {
            ShapeView::Segment { a, b, .. } => (vec![a, b], false),
            ShapeView::Polyline { points, .. } => (points.to_vec(), false),
            ShapeView::Polygon { points, .. } => ([points, &points[..1]].concat(), true),
            _ => return false,
        };
        let middle = path.iter().skip(1).copied().sum::<Vec2>() / 3.0;
        let points = path
            .windows(2)
            .flat_map(|ends| (0..16).map(|it| ends[0].lerp(ends[1], f64::from(it) / 16.0)));
        points.chain(is_solid.then_some(middle)).any(|point| {
            let is_in = |nudge: Vec2| {
                query::intersects(
                    &Shape::point(),
                    Pose::at(self.at + point + nudge),
                    &self.solid,
                    Pose::IDENTITY,
                )
                .unwrap()
            };
            (0..8).all(|way| is_in(Rot::from_degrees(f64::from(45 * way + 10)).apply([0.01, 0.0])))
        })
    }

    fn parts_with_a_nudge(&self) -> bool {
        let nudge = |step| Rot::from_degrees(f64::from(5 * step + 1)).apply([1e-3, 0.0]);
        (0..72).any(|step| !self.touches_after(nudge(step)))
    }
}

fn points(dice: &mut Dice, count: usize) -> Vec<[f64; 2]> {
    let point = |_| [dice.below(6) as f64, dice.below(6) as f64];
    (0..count).map(point).collect()
}

fn random_meeting(dice: &mut Dice) -> Option<Meeting> {
    let path = points(dice, 3);
    let mover = match dice.below(3) {
        0 => Shape::segment(path[0], path[1]),
        1 => Shape::polyline(path),
        _ => Shape::polygon(path),
    };
    let solid = match dice.one_in(2) {
        true => Shape::polygon(points(dice, 5)),
        false => Shape::polygon_with_holes(SQUARE, [points(dice, 3)]),
    };
    Some(Meeting {
        mover: mover.ok()?,
        at: Vec2::new(dice.below(9) as f64 - 4.0, dice.below(9) as f64 - 4.0),
        solid: solid.ok()?,
    })
}

fn touching_meetings() -> impl Iterator<Item = Meeting> {
    let mut dice = Dice::new(1, Style::Lattice);
    (std::iter::repeat_with(move || random_meeting(&mut dice)).flatten())
        .filter(|meeting| meeting.touches_after(Vec2::ZERO))
}

fn turns(step: usize) -> impl Iterator<Item = Rot> {
    (1..360).step_by(step).map(f64::from).map(Rot::from_degrees)
}

#[test]
fn a_segment_that_ends_at_the_corner_of_its_floor_has_no_depth() {
    let floor = [[0.0, 0.0], [3.0, 1.0], [6.0, 0.0], [6.0, 6.0], [0.0, 6.0]];
    for x in [0.0, 4.0] {
        let meeting = Meeting {
            mover: Shape::segment([0.0, 0.0], [2.0, 0.0]).unwrap(),
            at: Vec2::new(x, 6.0),
            solid: Shape::polygon(floor).unwrap(),
        };
        for turn in turns(1) {
            assert!(meeting.depth(turn) < 1e-12, "{x} {turn:?}");
        }
    }
}

#[test]
fn a_touch_has_no_depth_at_any_turn() {
    let touches = touching_meetings().filter(Meeting::parts_with_a_nudge);
    for meeting in touches.take(4000) {
        for turn in turns(13) {
            assert!(meeting.depth(turn) < 1e-12, "{meeting:?} {turn:?}");
        }
    }
}

#[test]
fn an_overlap_has_depth_at_any_turn() {
    let overlaps = touching_meetings().filter(Meeting::insides_overlap);
    for meeting in overlaps.take(2000) {
        for turn in turns(37) {
            assert!(meeting.depth(turn) > 1e-6, "{meeting:?} {turn:?}");
        }
    }
}

#[test]
fn sliding_along_one_edge_does_not_hide_the_edge_that_crosses_it() {
    let path = [[1.5, 0.0], [3.0, -2.0], [-1.5, -3.5], [4.0, 0.0]];
    // The tip slides down the first edge, and meets the last after 7/52 of the slope.
    let (slope, normal) = (Vec2::new(6.0, -8.0), Vec2::new(3.5, -5.5) / 42.5f64.sqrt());
    for past in (1..200).map(|step| f64::from(step) * 1e-5) {
        let meeting = Meeting {
            mover: Shape::polygon([[-2.5, -0.5], [1.5, 0.0], [-0.5, 0.5]]).unwrap(),
            at: slope * (7.0 / 52.0 + past),
            solid: Shape::polyline(path).unwrap(),
        };
        let error = meeting.depth(Rot::IDENTITY) - past * slope.dot(normal);
        assert!(error.abs() < 1e-12, "{past}: {error}");
    }
}

fn depth_at(a: &Shape, b: &Shape, at: [f64; 2]) -> f64 {
    crate::reference::deepest(&query::contacts(a, Pose::IDENTITY, b, Pose::at(at), 0.0).unwrap())
}

#[test]
fn a_compound_of_mixed_radii_that_only_touches_has_no_depth() {
    let floor = Shape::polygon([[-5.0, -1.0], [5.0, -1.0], [5.0, 0.0], [-5.0, 0.0]]).unwrap();
    for top in [Shape::circle(0.5), Shape::segment([0.0, -0.5], [0.0, 1.0])] {
        let car = Shape::compound([
            (Pose::IDENTITY, Shape::rectangle(2.0, 1.0).unwrap()),
            (Pose::at([0.0, 1.0]), top.unwrap()),
        ])
        .unwrap();
        assert_eq!(depth_at(&floor, &car, [0.0, 0.5]), 0.0);
    }
}

#[test]
fn a_point_at_the_centre_of_a_round_child_is_its_radius_deep() {
    let disc = |x: f64, radius| (Pose::at([x, 0.0]), Shape::circle(radius).unwrap());
    let discs = Shape::compound([disc(-0.5, 0.25), disc(0.0, 0.5)]).unwrap();
    assert_eq!(depth_at(&discs, &Shape::point(), [-0.5, 0.0]), 0.25);
}

#[test]
fn a_segment_between_two_slopes_that_meet_at_a_point_has_no_depth() {
    let mut set = hitgrid::TileSet::new([1.0, 1.0], 0.0).unwrap();
    let slope = set
        .add(Shape::polygon([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]]).unwrap())
        .unwrap();
    let map = Shape::tile_map(&set, [([-1, 0], slope), ([-1, 1], slope)]).unwrap();
    assert_eq!(
        depth_at(
            &map,
            &Shape::segment([-0.5, 1.0], [0.0, 1.0]).unwrap(),
            [0.0, 0.0]
        ),
        0.0
    );
}

#[test]
fn a_buried_point_is_as_deep_as_the_nearest_hole_is_far() {
    let cells = (0..121)
        .map(|it| [it / 11, it % 11])
        .filter(|&it| it != [6, 7]);
    let depth = depth_at(
        &Shape::tiles([1.0, 1.0], cells).unwrap(),
        &Shape::point(),
        [5.9, 5.0],
    );
    assert!((depth - 2f64.hypot(0.1)).abs() < 1e-12, "{depth}");
}

#[test]
fn a_point_by_the_crease_of_two_layers_is_not_deep() {
    let square = Shape::rectangle(2.0, 2.0).unwrap().rounded(0.25).unwrap();
    let wedge = Shape::polygon([[0.0, 0.5], [1.0, 0.0], [-0.5, -0.5]]).unwrap();
    let both = Shape::compound([(Pose::IDENTITY, wedge), (Pose::at([0.0, 1.0]), square)]).unwrap();
    assert!((0.001..0.015).contains(&depth_at(&both, &Shape::point(), [0.26, -0.24])));
}
