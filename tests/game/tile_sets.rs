//! Tile maps whose tiles have shapes.

use hitgrid::query::{self, Ray};
use hitgrid::{
    Body, Error, Part, Pose, QueryFilter, Rot, Scene, Shape, ShapeView, Tile, TileSet, Vec2, World,
};

use crate::common::dice::{Dice, Style};

const SIZE: Vec2 = Vec2::new(4.0, 2.0);
/// In a unit cell: a block, a slope, a half block, two gentle slopes, a notch and an island.
const OUTLINES: [&[[f64; 2]]; 7] = [
    &[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]],
    &[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]],
    &[[0.0, 0.0], [1.0, 0.0], [1.0, 0.5], [0.0, 0.5]],
    &[[0.0, 0.0], [1.0, 0.0], [1.0, 0.5]],
    &[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 0.5]],
    &[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.5, 0.25], [0.0, 1.0]],
    &[[0.5, 0.25], [0.75, 0.5], [0.5, 0.75], [0.25, 0.5]],
];
const BLOCK: Tile = Tile::new(0);
const SLOPE: Tile = Tile::new(1);
const HALF: Tile = Tile::new(2);
const NOTHING: Tile = Tile::new(7);
const ONE_WAY: Tile = Tile::new(8);

fn in_cell([x, y]: [f64; 2]) -> Vec2 {
    Vec2::new(x * SIZE.x, y * SIZE.y)
}

/// Each vertex is drawn up to `error` off on each axis.
fn drawn_set(dice: &mut Dice, error: f64) -> TileSet {
    let mut set = TileSet::new(SIZE, 2.0 * error).unwrap();
    let mut draw = |&point: &[f64; 2]| in_cell(point) + dice.point(error);
    for outline in OUTLINES {
        let shape = Shape::polygon(outline.iter().map(&mut draw)).unwrap();
        set.add(shape).unwrap();
    }
    set.add(None).unwrap();
    let top = Shape::segment(draw(&[0.0, 1.0]), draw(&[1.0, 1.0])).unwrap();
    set.add(top.one_sided().unwrap()).unwrap();
    set
}

fn exact_set() -> TileSet {
    drawn_set(&mut Dice::new(0, Style::Smooth), 0.0)
}

fn any_tile(dice: &mut Dice, kinds: usize) -> Tile {
    let tile = Tile::new(dice.below(kinds) as u32).with_tag(dice.bits());
    let flips = [Tile::flipped_x, Tile::flipped_y, Tile::transposed];
    (0..dice.below(4)).fold(tile, |tile, _| dice.pick(&flips)(tile))
}

fn any_cells(dice: &mut Dice, kinds: usize) -> Vec<([i32; 2], Tile)> {
    let cells = (-2..2).flat_map(|x| (-2..2).map(move |y| [x, y]));
    let filled = |cell| (!dice.one_in(4)).then(|| (cell, any_tile(dice, kinds)));
    cells.filter_map(filled).collect()
}

/// The polygon of a placed tile, worked out here.
fn polygon_of(&([column, row], tile): &([i32; 2], Tile)) -> Option<Shape> {
    let [transposed, flipped_x, flipped_y] = tile.flips();
    let place = |&[x, y]: &[f64; 2]| {
        let [x, y] = if transposed { [y, x] } else { [x, y] };
        let flip = |flipped, at: f64| if flipped { 1.0 - at } else { at };
        in_cell([
            f64::from(column) + flip(flipped_x, x),
            f64::from(row) + flip(flipped_y, y),
        ])
    };
    Shape::polygon(OUTLINES.get(tile.index() as usize)?.iter().map(place)).ok()
}

fn ray_down(map: &Shape, x: f64) -> Option<query::Hit> {
    query::cast_ray(Ray::new([x, 50.0], -Vec2::Y).unwrap(), map, Pose::IDENTITY).unwrap()
}

#[test]
fn a_map_is_the_union_of_its_tiles() {
    let set = exact_set();
    for seed in 0..120 {
        let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
        let cells = any_cells(&mut dice, 8);
        let (map, at) = (
            Shape::tile_map(&set, cells.clone()).unwrap(),
            dice.pose(3.0),
        );
        let polygons: Vec<Shape> = cells.iter().filter_map(polygon_of).collect();
        let area: f64 = polygons.iter().map(Shape::area).sum();
        assert!((map.area() - area).abs() < 1e-9, "seed {seed}");
        for _ in 0..60 {
            let (probe, pose) = (dice.convex(0.8), dice.pose(8.0));
            let to = |shape: &Shape| query::distance(&probe, pose, shape, at).unwrap();
            let nearest = polygons.iter().map(to).fold(f64::INFINITY, f64::min);
            assert!((to(&map) - nearest).abs() < 1e-9, "seed {seed}");
            let contacts = query::contacts(&probe, pose, &map, at, 0.0).unwrap();
            assert_eq!(contacts.is_empty(), nearest > 0.0, "seed {seed}");
            if nearest > 0.0 && dice.style == Style::Smooth {
                let by = dice.point(9.0);
                let cast = |shape: &Shape| query::cast_shape(&probe, pose, by, shape, at).unwrap();
                let reach = |shape: &Shape| cast(shape).map_or(99.0, |hit| hit.distance());
                let first = polygons.iter().map(reach).fold(99.0, f64::min);
                assert!((reach(&map) - first).abs() < 1e-9, "seed {seed}");
            }
        }
    }
}

#[test]
fn a_shape_sunk_in_a_floor_of_mixed_tiles_meets_no_seam() {
    let top_down = [
        BLOCK,
        HALF.flipped_y(),
        SLOPE.flipped_y(),
        Tile::new(5).flipped_y(),
    ];
    let mut dice = Dice::new(1, Style::Smooth);
    for error in [0.0, 0.02] {
        let set = drawn_set(&mut dice, error);
        let floor = Shape::tile_map(&set, (-9..9).map(|x| ([x, -1], dice.pick(&top_down))));
        let (floor, block) = (floor.unwrap(), Shape::rectangle(1.0, 1.0).unwrap());
        for step in -600..600 {
            let pose = Pose::at([f64::from(step) / 20.0 + 0.001, 0.49]);
            let found = query::contacts(&floor, Pose::IDENTITY, &block, pose, 0.0).unwrap();
            let normals = Vec::from_iter(found.iter().map(|contact| contact.normal()));
            assert_eq!(normals, [Vec2::Y], "{pose:?}");
        }
    }
}

#[test]
fn welding_leaves_no_lip_or_gap_on_a_hand_drawn_hill() {
    let (low, high) = (Tile::new(3), Tile::new(4));
    let row = [
        low,
        HALF,
        high,
        BLOCK,
        high.flipped_x(),
        HALF,
        low.flipped_x(),
        SLOPE,
    ];
    for seed in 0..50 {
        let set = drawn_set(&mut Dice::new(seed, Style::Smooth), 0.03);
        let cells = (0..)
            .zip(row)
            .flat_map(|(x, it)| [([x, 0], it), ([x, -1], BLOCK)]);
        let hill = Shape::tile_map(&set, cells).unwrap();
        for border in (1..8).map(|x| f64::from(x) * SIZE.x) {
            let height = |x| ray_down(&hill, x).unwrap().point().y;
            assert!((height(border - 1e-9) - height(border + 1e-9)).abs() < 1e-8);
        }
        // A ray inside the hill that meets any edge before the far side has found a crack.
        let along = Ray::new([1.0, 0.01], Vec2::X).unwrap().outlines_only();
        let hit = query::cast_ray(along, &hill, Pose::IDENTITY)
            .unwrap()
            .unwrap();
        assert!(hit.point().x > 27.0, "seed {seed}: {hit:?}");
    }
}

#[test]
fn the_pieces_of_one_tile_are_welded_and_a_thin_one_is_kept() {
    let piece = |left: f64, right: f64, top: f64| {
        let corners = [[left, 0.0], [right, 0.0], [right, top], [left, top]];
        Shape::polygon(corners).unwrap()
    };
    let pieces = [piece(0.0, 7.9, 8.0), piece(8.2, 16.0, 8.3)].map(|it| (Pose::IDENTITY, it));
    let mut set = TileSet::new([16.0, 16.0], 0.5).unwrap();
    let pair = set.add(Shape::compound(pieces).unwrap()).unwrap();
    let thin = set.add(piece(0.0, 16.0, 0.4)).unwrap();
    let map = Shape::tile_map(&set, [([0, 0], pair), ([2, 0], thin)]).unwrap();
    let heights = [4.0, 8.05, 12.0, 40.0].map(|x| ray_down(&map, x).unwrap().point().y);
    assert_eq!(heights[..3], [8.0; 3]);
    assert!((heights[3] - 0.4).abs() < 1e-12);
}

#[test]
fn one_way_tops_join_and_hold_only_from_the_front() {
    let ledge = Shape::tile_map(&exact_set(), (0..3).map(|x| ([x, 0], ONE_WAY))).unwrap();
    let ball = Shape::circle(0.5).unwrap();
    let normals = |y: f64| {
        let found = query::contacts(&ledge, Pose::IDENTITY, &ball, Pose::at([4.1, y]), 0.0);
        Vec::from_iter(found.unwrap().iter().map(|contact| contact.normal()))
    };
    assert_eq!((normals(2.3), normals(1.7)), (vec![Vec2::Y], vec![]));
    assert_eq!(ray_down(&ledge, 5.0).unwrap().point().y, 2.0);
    assert_eq!(ray_down(&ledge.mirrored_y(), 5.0), None);
}

#[test]
fn hits_and_contacts_give_the_cell_and_its_tag() {
    let cells = [([0, 0], HALF.with_tag(7)), ([1, 0], NOTHING.with_tag(8))];
    let mut world = World::new();
    let map = Shape::tile_map(&exact_set(), cells).unwrap();
    let id = world
        .insert(Body::fixed(map, Pose::at([10.0, 0.0])))
        .unwrap();
    let ball = Body::new(Shape::circle(0.5).unwrap(), Pose::at([12.0, 1.4]));
    let ball = world.insert(ball).unwrap();
    let part = world.step().between(id, ball)[0].part_a();
    assert_eq!(
        (part, world.tile(id, part)),
        (Part::Tile([0, 0]), Some(cells[0].1))
    );
    let ray = Ray::new([20.0, 0.5], -Vec2::X).unwrap();
    let hit = world.cast_ray(ray, QueryFilter::new()).unwrap();
    assert_eq!(
        (hit.distance(), world.tile(id, hit.part()).unwrap().tag()),
        (6.0, 7)
    );
    assert_eq!(world.tile(id, Part::Tile([1, 0])), Some(cells[1].1));
    assert_eq!(world.tile(ball, part), None);
}

#[test]
fn an_edited_map_steps_as_one_built_afresh() {
    for seed in 0..12 {
        let mut dice = Dice::new(seed, Style::Smooth);
        let set = drawn_set(&mut dice, 0.02);
        let mut cells = std::collections::BTreeMap::from_iter(any_cells(&mut dice, 9));
        cells.extend([([-9, -9], BLOCK), ([9, 9], BLOCK)]);
        let mut world = World::new();
        let map = Shape::tile_map(&set, cells.clone()).unwrap();
        let id = world.insert(Body::fixed(map, Pose::IDENTITY)).unwrap();
        for _ in 0..40 {
            let body = Body::new(dice.shape(0.7), dice.pose(8.0));
            world.insert(body).unwrap();
        }
        for _ in 0..40 {
            let (cell, tile) = (
                dice.cell(),
                (!dice.one_in(3)).then(|| any_tile(&mut dice, 9)),
            );
            world.place_tile(id, cell, tile).unwrap();
            cells.remove(&cell);
            cells.extend(tile.map(|tile| (cell, tile)));
            let (mut afresh, map) = (world.clone(), Shape::tile_map(&set, cells.clone()).unwrap());
            assert_eq!(world.body(id).unwrap().shape(), &map);
            afresh.set_shape(id, map).unwrap();
            assert_eq!(world.step().to_vec(), afresh.step().to_vec(), "seed {seed}");
        }
    }
}

#[test]
fn a_map_survives_mirrors_scaling_compounds_and_scene_files() {
    for seed in 0..30 {
        let mut dice = Dice::new(seed, Style::Smooth);
        let map = Shape::tile_map(&drawn_set(&mut dice, 0.02), any_cells(&mut dice, 9)).unwrap();
        assert_eq!(map.mirrored_x().mirrored_x(), map);
        let stretched = map.scaled_xy(-2.0, 2.0).unwrap();
        assert!((stretched.area() / map.area() - 4.0).abs() < 0.05);
        let turned = Pose::new([1.0, 2.0], Rot::from_degrees(90.0));
        let compound = Shape::compound([(turned, map.clone())]).unwrap();
        assert!((compound.area() - map.area()).abs() < 1e-9);

        let mut world = World::new();
        let id = world.insert(Body::fixed(map.clone(), turned)).unwrap();
        let loaded = Scene::from_json(Scene::from_world(&world).to_json()).unwrap();
        assert_eq!(loaded.to_world().unwrap().body(id).unwrap().shape(), &map);
    }
}

#[test]
fn flips_apply_in_the_order_that_they_are_called() {
    let quarter_turn = |tile: Tile| tile.transposed().flipped_x();
    assert_eq!(
        quarter_turn(quarter_turn(SLOPE)),
        SLOPE.flipped_x().flipped_y()
    );
    assert_eq!(SLOPE.flipped_x().transposed().flips(), [true, false, true]);
}

#[test]
fn the_farthest_cells_still_join() {
    let mut set = TileSet::new([0.1, 0.1], 0.0).unwrap();
    let slope = Shape::polygon([[0.0, 0.0], [0.1, 0.0], [0.1, 0.1]]).unwrap();
    let slope = set.add(slope).unwrap();
    let cells = [
        ([i32::MAX - 1, i32::MIN], slope),
        ([i32::MAX, i32::MIN], slope.flipped_x()),
    ];
    assert!((Shape::tile_map(&set, cells).unwrap().area() - 0.01).abs() < 1e-7);
}

#[test]
fn bad_sets_and_tiles_are_refused() {
    for (size, weld) in [(0.0, 0.0), (f64::NAN, 0.0), (1.0, -0.1), (1.0, 0.26)] {
        assert!(TileSet::new([size, 1.0], weld).is_err());
    }
    let mut set = exact_set();
    let centered = Shape::rectangle(1.0, 1.0).unwrap();
    let error = set.add(centered.clone()).unwrap_err().to_string();
    assert!(
        error.contains("between the origin and the tile size"),
        "{error}"
    );
    let error = set
        .add(Shape::circle(0.1).unwrap())
        .unwrap_err()
        .to_string();
    assert!(error.contains("no radius"), "{error}");
    assert_eq!(set, exact_set());

    let mut world = World::new();
    let map = Shape::tile_map(&set, [([0, 0], BLOCK)]).unwrap();
    let [id, plain] =
        [map.clone(), centered].map(|it| world.insert(Body::fixed(it, Pose::IDENTITY)).unwrap());
    let error = world
        .place_tile(id, [1, 0], Some(Tile::new(9)))
        .unwrap_err();
    assert_eq!(error.to_string(), "there is no tile 9 in a set of 9");
    let wrong = [
        world.place_tile(plain, [0, 0], None),
        world.set_tile(id, [0, 0], false),
    ];
    assert!(
        wrong
            .iter()
            .all(|it| matches!(it, Err(Error::WrongShape { .. })))
    );
    assert_eq!(world.body(id).unwrap().shape(), &map);
    assert!(
        matches!(map.view(), ShapeView::TileMap { cells, .. } if cells.get([0, 0]) == Some(BLOCK))
    );
}

#[test]
fn blocks_from_a_set_are_plain_tiles() {
    for seed in 0..40 {
        let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
        let cells = any_cells(&mut dice, 1);
        let plain = Shape::tiles(SIZE, cells.iter().map(|it| it.0)).unwrap();
        let far_off = [([40, 0], SLOPE)];
        let from_set = Shape::tile_map(&exact_set(), cells.into_iter().chain(far_off)).unwrap();
        for _ in 0..60 {
            let (probe, pose) = (dice.convex(0.8), dice.pose(8.0));
            let contacts = |map| query::contacts(map, Pose::IDENTITY, &probe, pose, 0.0).unwrap();
            assert_eq!(contacts(&plain)[..], contacts(&from_set)[..], "seed {seed}");
        }
    }
}

#[test]
fn edits_anywhere_leave_the_map_that_its_cells_make_and_spare_its_clones() {
    /// On both sides of where the blocks of a map's index meet, and at the ends of the grid.
    const PLACES: [i32; 7] = [i32::MIN + 2, -128, 0, 8, 32, 1 << 20, i32::MAX - 1];
    let set = exact_set();
    for seed in 0..8 {
        let (mut dice, is_plain) = (Dice::new(seed, Style::Smooth), seed % 2 == 0);
        let build = |cells: &std::collections::BTreeMap<[i32; 2], Tile>| match is_plain {
            true => Shape::tiles(SIZE, cells.keys().copied()).unwrap(),
            false => Shape::tile_map(&set, cells.clone()).unwrap(),
        };
        let (mut world, mut cells) = (World::new(), std::collections::BTreeMap::new());
        let id = world
            .insert(Body::fixed(build(&cells), Pose::IDENTITY))
            .unwrap();
        let spots = [(); 4].map(|()| [(); 2].map(|()| dice.pick(&PLACES)));
        for round in 0..300 {
            let cell = dice.pick(&spots).map(|at| at + (dice.below(4) as i32 - 2));
            let tile = (round < 150 && !dice.one_in(4)).then(|| {
                let kinds = dice.pick(&[1, 9]);
                any_tile(&mut dice, kinds)
            });
            let kept =
                (dice.one_in(4)).then(|| (world.body(id).unwrap().shape().clone(), build(&cells)));
            match is_plain {
                true => world.set_tile(id, cell, tile.is_some()).unwrap(),
                false => world.place_tile(id, cell, tile).unwrap(),
            }
            cells.remove(&cell);
            cells.extend(tile.map(|tile| (cell, tile)));
            let edited = (world.body(id).unwrap().shape().clone(), build(&cells));
            for (map, fresh) in kept.into_iter().chain([edited]) {
                assert_eq!(map, fresh);
                assert_eq!(map.bounds(Pose::IDENTITY), fresh.bounds(Pose::IDENTITY));
                for _ in 0..8 {
                    let origin = in_cell(cell.map(f64::from)) + dice.point(6.0);
                    let ray = Ray::new(origin, dice.point(1.0)).unwrap().outlines_only();
                    let hit = |map| query::cast_ray(ray, map, Pose::IDENTITY).unwrap();
                    assert_eq!(hit(&map), hit(&fresh), "seed {seed}");
                }
            }
        }
    }
}
