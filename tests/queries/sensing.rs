//! Scans, and what a world senses across welds and periods.

use hitgrid::geometry::Location;
use hitgrid::query::{self, Ray};
use hitgrid::{Body, Error, Pose, QueryFilter, Rot, Shape, TileSet, Vec2, World};

use crate::common::dice::{Dice, Style};

const ALL: QueryFilter<'static> = QueryFilter::new();

/// Rays from one point: evenly spread, in a narrow fan, or anyhow.
pub fn scan(dice: &mut Dice, origin: Vec2) -> Vec<Ray> {
    let (count, start) = (dice.pick(&[24, 72, 200]), dice.rot());
    let (spread, kind) = (dice.pick(&[360.0, 360.0, -90.0, 0.5]), dice.below(8));
    let range = dice.length(0.0, 12.0);
    let ray = |index: u32| {
        let turn = start * Rot::from_degrees(spread * f64::from(index) / f64::from(count));
        let even = Ray::new(origin, turn.apply(Vec2::X)).unwrap();
        match kind {
            0 => Ray::between(origin, origin + dice.point(9.0)).unwrap_or(even),
            1 | 2 => even.with_max_distance(range).unwrap(),
            3 => even.outlines_only(),
            4 if dice.one_in(2) => even.outlines_only(),
            _ => even,
        }
    };
    (0..count).map(ray).collect()
}

pub fn check_scan(world: &World, rays: &[Ray], filter: QueryFilter<'_>) {
    for (&ray, found) in rays.iter().zip(world.cast_rays(rays, filter)) {
        assert_eq!(found, world.cast_ray(ray, filter), "{ray:?}");
    }
}

fn cells(dice: &mut Dice, half: i32, one_in: usize) -> Vec<[i32; 2]> {
    let all = (-half..half).flat_map(|x| (-half..half).map(move |y| [x, y]));
    all.filter(|_| dice.one_in(one_in)).collect()
}

fn scenery(dice: &mut Dice, kind: u64) -> Vec<Body> {
    let (fixed, square) = (Body::fixed, Shape::rectangle(1.0, 1.0).unwrap());
    match kind {
        0 => {
            let one_in = dice.pick(&[3, 30, 900]);
            let map = Shape::tiles([0.25, dice.pick(&[0.25, 0.3])], cells(dice, 90, one_in));
            vec![fixed(map.unwrap(), dice.pose(1.0))]
        }
        1 => {
            let mut set = TileSet::new([1.0, 1.0], 0.01).unwrap();
            let ramp = Shape::polygon([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]]).unwrap();
            let ledge = Shape::segment([0.0, 1.0], [1.0, 1.0])
                .unwrap()
                .one_sided()
                .unwrap();
            let tiles = [ramp, ledge].map(|it| set.add(it).unwrap());
            let placed = cells(dice, 9, 5)
                .into_iter()
                .map(|it| (it, dice.pick(&tiles)));
            vec![fixed(
                Shape::tile_map(&set, placed).unwrap(),
                Pose::IDENTITY,
            )]
        }
        2 => {
            let pose = dice.pose(1.0);
            let brick = |cell: [i32; 2]| {
                let at = pose.apply(cell.map(f64::from)).to_f32();
                fixed(square.clone(), Pose::new(at, pose.rot())).welded()
            };
            cells(dice, 6, 3).into_iter().map(brick).collect()
        }
        3 => {
            let corners = [[-7.0, -7.0], [7.0, -7.0], [7.0, 7.0], [-7.0, 7.0]];
            let wall = |it: usize| Shape::segment(corners[it], corners[(it + 1) % 4]).unwrap();
            (0..4).map(|it| fixed(wall(it), Pose::IDENTITY)).collect()
        }
        _ => {
            let ring = dice.ring(300, Vec2::new(12.0, 9.0));
            let ring = ring.iter().map(|&it| it * dice.range(0.8, 1.0));
            let cave = match kind {
                4 => Shape::polygon(ring),
                _ => Shape::closed_polyline(ring),
            };
            vec![fixed(cave.unwrap(), dice.pose(1.0))]
        }
    }
}

#[test]
fn a_scan_has_the_bits_of_its_rays_in_every_form_of_scenery() {
    for seed in 0..180 {
        println!("seed {seed}");
        let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
        let mut world = World::new();
        if seed / 2 % 6 > 0 && dice.one_in(5) {
            world
                .set_period([Some(14.0), dice.pick(&[None, Some(16.0)])])
                .unwrap();
        }
        for body in scenery(&mut dice, seed / 2 % 6) {
            world.insert(body).unwrap();
        }
        for _ in 0..dice.pick(&[0, 4, 30]) {
            let body = Body::fixed(dice.shape(1.0), dice.pose(8.0));
            world
                .insert(if dice.one_in(8) { body.welded() } else { body })
                .unwrap();
        }
        let mut rays = Vec::new();
        for _ in 0..4 {
            let origin = dice.point(7.0);
            rays.extend(scan(&mut dice, origin));
        }
        // In a periodic world, an endless ray that hits nothing is slow.
        if world.period() != [None; 2] {
            let cut = |it: &Ray| it.with_max_distance(it.max_distance().min(20.0)).unwrap();
            rays = rays.iter().map(cut).collect();
        }
        check_scan(&world, &rays, ALL);
    }
}

#[test]
fn a_neighbour_half_a_period_away_is_listed_twice() {
    let mut world = World::new().with_period([Some(8.0); 2]).unwrap();
    let id = world
        .insert(Body::new(Shape::point(), Pose::at([4.0, 0.0])))
        .unwrap();
    let within = world.bodies_within([0.0, 0.0], 4.5, ALL).unwrap();
    let brief = within
        .iter()
        .map(|it| (it.body(), it.shift().x, it.point().x));
    assert!(brief.eq([(id, -8.0, -4.0), (id, 0.0, 4.0)]));
    assert_eq!(world.k_nearest([0.0, 0.0], 2, ALL), Ok(within));

    let too_far = world.bodies_within([0.0, 0.0], 129.0, ALL);
    assert!(matches!(too_far, Err(Error::TooLargeForPeriod { .. })));
    let too_many = world.k_nearest([0.0, 0.0], usize::MAX, ALL);
    assert!(matches!(too_many, Err(Error::TooMany { .. })));
    assert_eq!(
        world.k_nearest([0.0, 0.0], 5000, ALL).unwrap().len(),
        32 * 33
    );
}

#[test]
fn clearance_lists_the_images_that_brute_force_does() {
    for seed in 0..120 {
        let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
        let period = dice.pick(&[[Some(8.0), Some(6.0)], [Some(8.0), None], [None, Some(6.0)]]);
        let mut world = World::new().with_period(period).unwrap();
        for _ in 0..dice.pick(&[1, 2, 6]) {
            world
                .insert(Body::fixed(dice.shape(1.5), dice.pose(9.0)))
                .unwrap();
        }
        let (shape, pose, mut all) = (dice.shape(1.0), dice.pose(9.0), Vec::new());
        let [xs, ys] = period.map(|it| match it {
            Some(length) => Vec::from_iter((-9..=9).map(|laps| f64::from(laps) * length)),
            None => vec![0.0],
        });
        for body in world.bodies() {
            for shift in xs
                .iter()
                .flat_map(|&x| ys.iter().map(move |&y| Vec2::new(x, y)))
            {
                let gap =
                    query::distance(&shape, pose, body.shape(), body.pose().translated(shift));
                all.extend(
                    gap.ok()
                        .filter(|it| it.is_finite())
                        .map(|it| (it, body.id(), shift)),
                );
            }
        }
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        let brief = |found: Vec<hitgrid::Found<hitgrid::Proximity>>| {
            Vec::from_iter(
                found
                    .iter()
                    .map(|it| (it.distance(), it.body(), it.shift())),
            )
        };
        let (count, reach) = (dice.below(7), dice.length(0.0, 14.0));
        let nearest = world.k_nearest_to_shape(&shape, pose, count, ALL).unwrap();
        assert_eq!(brief(nearest), all[..count.min(all.len())], "seed {seed}");
        all.retain(|it| it.0 <= reach);
        let near = world.bodies_near_shape(&shape, pose, reach, ALL).unwrap();
        assert_eq!(brief(near), all, "seed {seed}");
    }
}

#[test]
fn welded_boxes_are_as_deep_as_the_tiles_that_they_stand_for() {
    for seed in 0..60 {
        let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
        let (holes, pose) = (cells(&mut dice, 4, 7), dice.pose(2.0));
        let mut solid = cells(&mut dice, 4, 1);
        solid.retain(|it| !holes.contains(it));
        let radius = dice.pick(&[0.0, 0.0, 0.125]);
        let rounded = |shape: Result<Shape, Error>| shape.unwrap().rounded(radius).unwrap();
        let (map, mut world) = (
            rounded(Shape::tiles([1.0, 1.0], solid.clone())),
            World::new(),
        );
        for cell in solid {
            let at = pose.apply(cell.map(|it| f64::from(it) + 0.5)).to_f32();
            let brick = rounded(Shape::rectangle(1.0, 1.0));
            world
                .insert(Body::fixed(brick, Pose::new(at, pose.rot())).welded())
                .unwrap();
        }
        for round in 0..30 {
            let mut local = dice.point(5.0);
            local.x = if round % 2 == 0 {
                local.x.round()
            } else {
                local.x
            };
            let point = pose.apply(local);
            let expected = query::signed_distance(&map, pose, point).unwrap();
            let found = world.signed_distance(point, ALL).unwrap().unwrap();
            let context = format!("seed {seed}, {local:?}: {found:?} for {expected}");
            assert!((found.distance() - expected).abs() < 1e-5, "{context}");
            assert!(
                (found.point().distance(point) - expected.abs()).abs() < 1e-5,
                "{context}"
            );
            if dice.style == Style::Lattice || expected.abs() > 1e-3 {
                assert_eq!(
                    world.locate(point, ALL),
                    query::locate(&map, pose, point),
                    "{context}"
                );
            }
        }
    }
}

#[test]
fn a_floor_as_wide_as_the_period_has_no_seam_at_the_wrap() {
    let mut world = World::new().with_period([Some(2.0), None]).unwrap();
    world
        .insert(Body::fixed(
            Shape::rectangle(2.0, 300.0).unwrap(),
            Pose::IDENTITY,
        ))
        .unwrap();
    let depth = |world: &World| {
        world
            .signed_distance([1.0, 50.0], ALL)
            .unwrap()
            .unwrap()
            .distance()
    };
    assert_eq!(
        (depth(&world), world.locate([1.0, 50.0], ALL)),
        (-100.0, Ok(Location::Inside))
    );
    assert_eq!(world.locate([1.0, 150.0], ALL), Ok(Location::On));
    world.set_period([Some(2.0), Some(300.0)]).unwrap();
    assert_eq!(depth(&world), f64::NEG_INFINITY);
}

#[test]
fn the_nearest_points_of_an_overlap_lie_in_both_shapes() {
    let (mut dice, mut overlaps) = (Dice::new(1, Style::Smooth), 0);
    for case in 0..1500 {
        let [body, asking] = [(); 2].map(|()| dice.body(1.0));
        let mut world = World::new();
        world
            .insert(Body::fixed(body.shape().clone(), body.pose()))
            .unwrap();
        let found = world.nearest_to_shape(asking.shape(), asking.pose(), ALL);
        if let Some(found) = found.unwrap().filter(|it| it.distance() == 0.0) {
            for (it, point) in [(&body, found.point()), (&asking, found.query_point())] {
                let gap = query::signed_distance(it.shape(), it.pose(), point).unwrap();
                assert!(gap < 1e-9, "case {case}: {gap}\n{body:?}\n{asking:?}");
            }
            overlaps += 1;
        }
    }
    assert!(overlaps > 200, "{overlaps}");
}
