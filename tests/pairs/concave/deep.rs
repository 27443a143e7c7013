//! Deep overlaps: which parts a contact may name, and how deep it may be.

use hitgrid::{Manifold, Part, Pose, Shape, TileSet, Vec2, query};

use crate::common::dice::{Dice, Style};
use crate::reference::{Figure, check_seeds, deepest, pair, require};

fn at_rest(ground: &Shape, body: &Shape, pose: Pose) -> Vec<Manifold> {
    query::contacts(ground, Pose::IDENTITY, body, pose, 0.0).unwrap()
}

/// Unit cells, each a solid or a one-way top, as a tile map and as a compound, and each cell's shape.
fn level(cells: &[([i32; 2], bool)]) -> ([Shape; 2], Vec<(Pose, Shape)>) {
    let top = Shape::segment([0.0, 1.0], [1.0, 1.0]).unwrap();
    let block = Shape::polygon([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]);
    let shapes = [top.one_sided().unwrap(), block.unwrap()];
    let mut set = TileSet::new([1.0, 1.0], 0.0).unwrap();
    let tiles = shapes.clone().map(|it| set.add(it).unwrap());
    let placed = cells
        .iter()
        .map(|&(cell, is_solid)| (cell, tiles[usize::from(is_solid)]));
    let children = Vec::from_iter(cells.iter().map(|&(cell, is_solid)| {
        (
            Pose::at(cell.map(f64::from)),
            shapes[usize::from(is_solid)].clone(),
        )
    }));
    let forms = [
        Shape::tile_map(&set, placed),
        Shape::compound(children.clone()),
    ];
    (forms.map(Result::unwrap), children)
}

#[test]
fn a_box_in_a_one_way_top_has_no_contact_with_a_solid_beside_it() {
    let body = Shape::rectangle(0.8, 1.6).unwrap();
    for ground in level(&[([0, 0], false), ([1, 2], true)]).0 {
        let found = at_rest(&ground, &body, Pose::at([0.3, 1.3]));
        assert_eq!(found.len(), 1, "{found:?}");
        assert!(
            found[0].is_one_sided() && found[0].normal() == Vec2::Y,
            "{found:?}"
        );
        assert!((found[0].depth() - 0.5).abs() < 1e-12, "{found:?}");
    }
}

#[test]
fn a_contact_is_never_with_a_separate_piece_that_is_not_touched() {
    check_seeds(4_000, |seed| {
        let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
        let spaced = (0..9).map(|it| [it % 3 * 2 - 2, it / 3 * 2 - 2]);
        let cells = Vec::from_iter(spaced.map(|cell| (cell, dice.one_in(2))));
        let (forms, children) = level(&cells);
        let body = match dice.below(3) {
            0 => Shape::rectangle(dice.length(0.25, 1.0), dice.length(1.0, 4.0)).unwrap(),
            1 => dice.convex(1.5),
            _ => Figure::new(&mut dice, 0, 0.0).shape,
        };
        let (pose, mut touches) = (dice.pose(2.0), false);
        for contact in forms.iter().flat_map(|it| at_rest(it, &body, pose)) {
            let (place, piece) = match contact.part_a() {
                Part::Tile(cell) => &children[cells.iter().position(|it| it.0 == cell).unwrap()],
                Part::Child(index) => &children[index as usize],
                part => return Err(format!("{part}")),
            };
            let away = query::distance(piece, *place, &body, pose).unwrap();
            require!(
                away < 1e-12,
                "{away} away: {cells:?} {body:?} {pose:?} {contact:?}"
            );
            touches = true;
        }
        Ok(touches)
    });
}

#[test]
fn a_buried_box_has_no_contact_with_a_ledge_beyond_its_wall() {
    // The wall and the ledge are joined along the bottom.
    let wall = (-4..0).flat_map(|x| (-4..5).map(move |y| [x, y]));
    let cells = wall
        .chain([[0, -4], [1, -4]])
        .chain((-3..0).map(|y| [1, y]));
    let ground = Shape::tiles([1.0, 1.0], cells).unwrap();
    let found = at_rest(
        &ground,
        &Shape::rectangle(2.0, 1.0).unwrap(),
        Pose::at([-1.25, 0.25]),
    );
    let pushes = Vec::from_iter(found.iter().map(|it| (it.normal(), it.depth())));
    assert_eq!(pushes, [(Vec2::X, 2.25)]);
}

#[test]
fn an_l_through_a_floor_is_pushed_up() {
    let floor = Shape::rectangle(8.0, 1.0).unwrap();
    let found = at_rest(&floor, &crate::common::ell(), Pose::at([0.4, -0.6]));
    assert_eq!(found.len(), 1, "{found:?}");
    assert_eq!((found[0].normal(), found[0].points().len()), (Vec2::Y, 2));
    assert!((found[0].depth() - 1.1).abs() < 1e-12, "{found:?}");
}

/// The least overlap of two figures' shadows, on the normal of each line that touches two of a
/// figure's discs. With one radius to a figure, that is the way out of their hulls, and otherwise no less.
fn out_of_hulls(a: &Figure, b: &Figure) -> f64 {
    let [ours, theirs] = [a, b].map(|figure| {
        let mut discs = Vec::from_iter(figure.vertices());
        discs.sort_by_key(|(at, radius)| [at.x, at.y, *radius].map(f64::to_bits));
        discs.dedup();
        discs
    });
    let reach = |discs: &[(Vec2, f64)], way: Vec2| {
        let each = discs.iter().map(|(at, radius)| at.dot(way) + radius);
        each.fold(f64::MIN, f64::max)
    };
    let mut least = f64::INFINITY;
    for (discs, sign) in [(&ours, 1.0), (&theirs, -1.0)] {
        for (p, q) in discs.iter().flat_map(|p| discs.iter().map(move |q| (p, q))) {
            let (along, sin) = ((q.0 - p.0).normalized(), (p.1 - q.1) / p.0.distance(q.0));
            if let Some(along) = along.filter(|_| sin.abs() < 1.0) {
                let way = (along * sin + along.perp() * (1.0 - sin * sin).sqrt()) * sign;
                least = least.min(reach(&ours, way) + reach(&theirs, -way));
            }
        }
    }
    least
}

#[test]
fn no_contact_is_deeper_than_the_way_out_of_the_hulls() {
    check_seeds(6_000, |seed| {
        let ([a, b], mut dice) = pair(seed);
        let b = b.moved(dice.point(2.0));
        let (found, bound) = ([a.contacts(&b), b.contacts(&a)], out_of_hulls(&a, &b));
        for contacts in &found {
            require!(
                deepest(contacts) <= bound.max(0.0) + 1e-9,
                "{bound}: {a:?} {b:?} {contacts:?}"
            );
        }
        Ok(deepest(&found[0]) > 0.1)
    });
}

#[test]
fn contacts_span_a_train_of_any_number_of_wheels() {
    let wheels = [Shape::circle(0.5), Shape::regular_polygon(0.5, 8)].map(Result::unwrap);
    for (count, wheel) in [8, 9, 12, 16, 17, 40, 300, 2_000]
        .into_iter()
        .flat_map(|count| wheels.iter().map(move |it| (count, it)))
    {
        let zigzag = (-1..2 * count).map(|x: i32| [f64::from(x), f64::from(x.rem_euclid(2))]);
        let ground = Shape::polyline(zigzag).unwrap();
        let axles = (0..count).map(|it| (Pose::at([2.0 * f64::from(it), 0.0]), wheel.clone()));
        let found = at_rest(
            &ground,
            &Shape::compound(axles).unwrap(),
            Pose::at([0.0, 0.69]),
        );
        assert!(found.len() <= 16);
        for leans_left in [false, true] {
            let on_slope = found
                .iter()
                .filter(|it| (it.normal().x < 0.0) == leans_left);
            let parts = Vec::from_iter(on_slope.map(Manifold::part_b));
            let ends = [0, count as u32 - 1].map(Part::Child);
            assert!(
                ends.iter().all(|it| parts.contains(it)),
                "{count}: {parts:?}"
            );
        }
    }
}
