//! `Mover::move_crowd`.

use hitgrid::{Body, BodyId, Filter, Mover, Pose, QueryFilter, Shape, Vec2, World, query};

use crate::common::dice::{Dice, Style};
use crate::stage::{SKIN, frames, rectangle, walkers};
use crate::{chase, score};

fn mover() -> Mover<'static> {
    Mover::new(SKIN).unwrap()
}

fn ball(radius: f64, at: impl Into<Vec2>) -> Body {
    Body::new(Shape::circle(radius).unwrap(), Pose::at(at))
}

fn insert(world: &mut World, bodies: impl IntoIterator<Item = Body>) -> Vec<BodyId> {
    Vec::from_iter(bodies.into_iter().map(|it| world.insert(it).unwrap()))
}

fn position(world: &World, id: BodyId) -> Vec2 {
    world.pose(id).unwrap().position()
}

fn deepest(world: &mut World) -> f64 {
    world.step().iter().map(|it| it.depth()).fold(0.0, f64::max)
}

#[test]
fn a_chase_keeps_out_of_the_walls_apart_and_smooth() {
    let (mut world, places) = (World::new(), chase::places(5_000));
    let walls = Shape::tiles([1.0, 1.0], chase::cells(true)).unwrap();
    world.insert(Body::fixed(walls, Pose::IDENTITY)).unwrap();
    let ids = insert(&mut world, places.iter().map(|&at| ball(chase::RADIUS, at)));
    let mover = mover();
    let score = score::play(places, 900, &mut |wanted| {
        mover.move_crowd(&mut world, &ids, wanted).unwrap()
    });
    assert!(score.in_walls == 0 && score.arrived >= 1_900, "{score:?}");
    assert!(
        score.overlaps[0] <= 0.02 && score.overlaps[1] <= 0.1 && score.jitter <= 0.05,
        "{score:?}"
    );
}

/// A closed room from -4 to 4 with things in it, in one of several forms.
fn room(form: usize, frame: Pose) -> World {
    let corners = [
        [-4.0, -4.0],
        [4.0, -4.0],
        [4.0, 4.0],
        [-4.0, 4.0],
        [-4.0, -4.0],
    ];
    let cells = (-5..5).flat_map(|x| (-5..5).map(move |y| [x, y]));
    let cells = cells.filter(|it| it.contains(&-5) || it.contains(&4));
    let mut shapes = match form {
        0 => vec![Shape::tiles([1.0, 1.0], cells)],
        1 => vec![Shape::polyline(corners)],
        2 => vec![Shape::polyline(corners).unwrap().one_sided()],
        3 => Vec::from_iter(corners.windows(2).map(|it| Shape::segment(it[0], it[1]))),
        4 => Vec::from_iter(
            corners[..4]
                .iter()
                .zip([[0.0, 1.0], [-1.0, 0.0], [0.0, -1.0], [1.0, 0.0]])
                .map(|(&at, normal)| Shape::half_plane(at, normal)),
        ),
        _ => Vec::from_iter(cells.map(|cell| {
            let [x, y] = cell.map(f64::from);
            Shape::polygon([[x, y], [x + 1.0, y], [x + 1.0, y + 1.0], [x, y + 1.0]])
        })),
    };
    shapes.push(Shape::segment([-1.0, -4.0], [4.0, -3.0]));
    shapes.push(Shape::capsule([-3.2, 0.0], [-3.2, 0.5], 0.1));
    let mut world = World::new();
    let bodies = shapes.into_iter().map(|it| Body::fixed(it.unwrap(), frame));
    insert(
        &mut world,
        bodies.map(|it| if form == 5 { it.welded() } else { it }),
    );
    world
}

fn mob(world: &mut World, frame: Pose, dice: &mut Dice) -> Vec<BodyId> {
    let body = |_| {
        let shape = match dice.below(8) {
            0 => Shape::point(),
            1..4 => walkers()[dice.below(5)].clone(),
            _ => Shape::circle(dice.pick(&[0.05, 0.3, 0.3, 0.8])).unwrap(),
        };
        Body::new(shape, frame * Pose::new(dice.point(2.0), dice.rot()))
    };
    insert(world, (0..60).map(body))
}

#[test]
fn no_shape_at_any_speed_is_pressed_into_or_through_a_wall() {
    for (seed, frame) in (0..36).zip(frames().into_iter().cycle()) {
        let (mut dice, mut world) = (
            Dice::new(seed, Style::Smooth),
            room(seed as usize / 3 % 6, frame),
        );
        let walls = Vec::from_iter(world.bodies().map(|it| it.to_body()));
        let ids = mob(&mut world, frame, &mut dice);
        let (mover, mut goal) = (
            Mover::new([SKIN, 0.0][seed as usize / 18]).unwrap(),
            Vec2::ZERO,
        );
        for round in 0..100 {
            if round % 20 == 0 {
                goal = dice.point(1.0) * dice.pick(&[0.1, 0.3, 2.0]);
            }
            let wanted = Vec::from_iter(ids.iter().map(|_| {
                goal + dice.point(1.0) * dice.pick(&[0.0, 0.0, 0.1, 9.0]) * f64::from(round % 2)
            }));
            let before = Vec::from_iter(ids.iter().map(|&id| position(&world, id)));
            let made = mover.move_crowd(&mut world, &ids, &wanted).unwrap();
            for ((&id, before), made) in ids.iter().zip(before).zip(made) {
                let (body, at) = (
                    world.body(id).unwrap(),
                    frame.apply_inverse(position(&world, id)),
                );
                assert_eq!(body.pose().position(), before + made);
                let is_clear = |it: &Body| {
                    query::distance(body.shape(), body.pose(), it.shape(), it.pose()).unwrap() > 0.0
                };
                let is_inside =
                    at.x.abs() < 4.0 && at.y < 4.0 && at.y > -4.0 + (at.x + 1.0).max(0.0) / 5.0;
                assert!(
                    is_inside && walls.iter().all(is_clear),
                    "seed {seed}, round {round}: {at:?} {body:?}"
                );
            }
        }
    }
}

#[test]
fn a_body_alone_moves_as_it_slides() {
    for (form, shape) in (0..6).flat_map(|form| walkers().map(|it| (form, it))) {
        let (mut dice, mut world) = (
            Dice::new(form as u64, Style::Smooth),
            room(form, Pose::IDENTITY),
        );
        let (id, mut wanted) = (
            world
                .insert(Body::new(shape.clone(), Pose::IDENTITY))
                .unwrap(),
            Vec2::ZERO,
        );
        for round in 0..600 {
            if round % 40 == 0 {
                wanted = dice.point(1.0) * dice.pick(&[0.25, 0.25, 3.0]);
            }
            let slide = mover().move_and_slide(&world, id, wanted).unwrap();
            let made = mover().move_crowd(&mut world, &[id], &[wanted]).unwrap()[0];
            let error = if slide.surfaces().is_empty() {
                0.0
            } else {
                1e-6
            };
            assert!(
                made.distance(slide.translation()) <= error,
                "{shape:?} in {form} by {wanted:?}: {made:?}, not {slide:?}"
            );
        }
    }
}

#[test]
fn a_crowd_that_leans_on_a_wall_crosses_its_seams_at_full_speed() {
    for (shape, form) in walkers()
        .into_iter()
        .flat_map(|it| [(it.clone(), 0), (it, 5)])
    {
        let mut world = room(form, Pose::IDENTITY);
        let ids = insert(
            &mut world,
            [2.0, 2.9].map(|y| Body::new(shape.clone(), Pose::at([-3.0, y]))),
        );
        for _ in 0..100 {
            let made = mover()
                .move_crowd(&mut world, &ids[1..], &[Vec2::new(0.05, 0.1)])
                .unwrap();
            assert!((made[0].x - 0.05).abs() < 1e-7, "{shape:?}: {made:?}");
        }
    }
}

#[test]
fn two_that_meet_share_the_push_and_keep_their_sides() {
    let cases = [
        ([1.0, 1.0], 0.0),
        ([0.0, 0.0], 0.0),
        ([0.0, 1.0], 1.0),
        ([1.0, 3.0], 0.5),
    ];
    for (shape, speed) in [Shape::circle(0.4).unwrap(), rectangle(0.8, 0.8)]
        .into_iter()
        .flat_map(|it| [0.05, 0.405, 0.7].map(|speed| (it.clone(), speed)))
    {
        for (shares, gain) in cases {
            let mut world = World::new();
            let ids = insert(
                &mut world,
                [0.0, 0.81].map(|x| Body::new(shape.clone(), Pose::at([x, 0.0]))),
            );
            let wanted = [Vec2::X * speed, Vec2::X * -speed];
            let made = mover()
                .move_crowd_with_shares(&mut world, &ids, &wanted, &shares)
                .unwrap();
            assert!(
                made.iter()
                    .all(|it| it.distance(Vec2::X * (gain * speed)) < 1e-9),
                "{shape:?} {speed} {shares:?}: {made:?}"
            );
        }
    }
}

#[test]
fn a_boss_ploughs_through_small_enemies() {
    let mut world = World::new();
    let small = (0..400).map(|it| {
        ball(
            0.2,
            [f64::from(it % 20) * 0.6, f64::from(it / 20) * 0.6 - 5.9],
        )
    });
    let ids = insert(
        &mut world,
        [ball(2.0, [-3.0, 0.0])].into_iter().chain(small),
    );
    let (mut wanted, mut shares) = (vec![Vec2::ZERO; 401], vec![1.0; 401]);
    (wanted[0], shares[0]) = (Vec2::new(0.05, 0.0), 0.0);
    for _ in 0..300 {
        let made = mover()
            .move_crowd_with_shares(&mut world, &ids, &wanted, &shares)
            .unwrap();
        assert!(made[0] == wanted[0] && deepest(&mut world) < 0.06);
    }
}

#[test]
fn bodies_on_one_spot_spread_out_and_not_far() {
    for (shape, count) in walkers()
        .into_iter()
        .flat_map(|it| [2, 10, 500].map(|count| (it.clone(), count)))
    {
        let mut world = World::new();
        let ids = insert(
            &mut world,
            vec![Body::new(shape.clone(), Pose::at([3.0, 1.0])); count],
        );
        for _ in 0..150 {
            mover()
                .move_crowd(&mut world, &ids, &vec![Vec2::ZERO; count])
                .unwrap();
        }
        let farthest = ids
            .iter()
            .map(|&id| position(&world, id).distance(Vec2::new(3.0, 1.0)))
            .fold(0.0, f64::max);
        let depth = deepest(&mut world);
        assert!(
            depth < 0.02 && farthest < (count as f64).sqrt(),
            "{count} of {shape:?}: {depth} deep, {farthest} far"
        );
    }
}

#[test]
fn bodies_that_are_spawned_in_walls_come_out() {
    let cells = || (0..12).flat_map(|x| (0..12).map(move |y| [x, y]));
    for (thickness, form) in [1, 5]
        .into_iter()
        .flat_map(|it| (0..4).map(move |n| (it, n)))
    {
        let cells = cells().filter(|it| it[0] < thickness || it[1] < thickness);
        let center = |[x, y]: [i32; 2]| Pose::at([x, y].map(|it| f64::from(it) + 0.5));
        let boxes = cells.clone().map(|it| (center(it), rectangle(1.0, 1.0)));
        let whole = |shape: Result<Shape, _>| [Body::fixed(shape.unwrap(), Pose::IDENTITY)];
        let mut walls = World::new();
        match form {
            0 | 1 => insert(&mut walls, whole(Shape::tiles([1.0, 1.0], cells))),
            2 => insert(&mut walls, whole(Shape::compound(boxes))),
            _ => insert(
                &mut walls,
                whole(Shape::tiles([1.0, 1.0], cells)).map(Body::welded),
            ),
        };
        if form == 1 {
            walls.set_period([Some(15.0); 2]).unwrap();
        }
        let (mut crowd, mut dice) = (walls.clone(), Dice::new(form, Style::Smooth));
        let body = |index: usize| {
            let place = dice.point(6.0) + Vec2::new(6.0, if form == 1 { 36.0 } else { 6.0 });
            Body::new(walkers()[index % 5].clone(), Pose::at(place))
        };
        let ids = insert(&mut crowd, (0..100).map(body));
        let (mut alone, wanted) = (crowd.clone(), Vec2::new(0.02, -0.01));
        mover()
            .move_crowd(&mut crowd, &ids, &[wanted; 100])
            .unwrap();
        for &id in &ids {
            let past_others = mover().with_filter(QueryFilter::new().skipping(&ids));
            let slide = past_others.move_and_slide(&alone, id, wanted).unwrap();
            alone.translate(id, slide.translation()).unwrap();
            for body in [&crowd, &alone].map(|it| it.body(id).unwrap()) {
                let touches = walls.touches_any(body.shape(), body.pose(), QueryFilter::new());
                assert_eq!(
                    touches,
                    Ok(false),
                    "{thickness} thick, form {form}: {body:?}"
                );
            }
        }
    }
}

#[test]
fn a_buried_body_is_not_led_through_the_next_wall() {
    let block = |width: f64, x: f64| Body::fixed(rectangle(width, 50.0), Pose::at([x, 0.0]));
    // A door that has shut on it, and a welded wall past a gap that is too narrow.
    let door = ([block(6.0, -3.0), block(1.0, 0.5)], -0.499_999);
    let weld = ([block(8.0, -4.3), block(1.0, 0.5)].map(Body::welded), -1.0);
    let welded_door = (door.0.clone().map(Body::welded), door.1);
    for (walls, x) in [door, welded_door, weld] {
        let mut world = World::new();
        insert(&mut world, walls);
        let ids = insert(&mut world, [ball(0.5, [x, 0.0])]);
        let slide = mover().move_and_slide(&world, ids[0], Vec2::ZERO).unwrap();
        let made = mover().move_crowd(&mut world, &ids, &[Vec2::ZERO]).unwrap();
        assert_eq!([slide.translation(), made[0]], [Vec2::ZERO; 2]);
    }
}

#[test]
fn filters_owners_and_sensors_let_bodies_by() {
    type Change = fn(&mut World, [BodyId; 2]);
    let changes: [Change; 6] = [
        |world, [_, b]| world.set_filter(b, Filter::new(2, 2)).unwrap(),
        |world, ids| {
            ids.into_iter()
                .for_each(|id| world.set_owner(id, 7).unwrap())
        },
        |world, [a, b]| world.set_ignored(a, b, true).unwrap(),
        |world, [_, b]| world.set_sensor(b, true).unwrap(),
        |world, [_, b]| world.set_enabled(b, false).unwrap(),
        |world, [_, b]| world.set_filter(b, Filter::new(4, 1)).unwrap(),
    ];
    let mover = mover().with_filter(QueryFilter::new().with_mask(3));
    for (count, index) in [1, 2]
        .into_iter()
        .flat_map(|it| (0..7).map(move |index| (it, index)))
    {
        let mut world = World::new();
        let ids = insert(
            &mut world,
            [0.0, 1.01].map(|x| ball(0.5, [x, 0.0]).with_filter(Filter::new(1, u64::MAX))),
        );
        changes
            .get(index)
            .into_iter()
            .for_each(|change| change(&mut world, [ids[0], ids[1]]));
        let wanted = [Vec2::new(0.1, 0.0), Vec2::ZERO];
        let made = mover
            .move_crowd(&mut world, &ids[..count], &wanted[..count])
            .unwrap();
        assert_eq!(
            made == wanted[..count],
            index < 6,
            "change {index}, {count} in the crowd"
        );
    }
}

#[test]
fn a_one_sided_edge_holds_a_crowd_only_from_its_front() {
    let mut world = World::new();
    let edge = Shape::segment([-50.0, 0.0], [50.0, 0.0])
        .unwrap()
        .one_sided()
        .unwrap();
    world.insert(Body::fixed(edge, Pose::IDENTITY)).unwrap();
    let ids = insert(
        &mut world,
        (0..30).map(|it| {
            ball(
                0.3,
                [
                    f64::from(it % 5) * 0.6 + f64::from(it) * 0.01,
                    -1.0 - f64::from(it / 5) * 0.6,
                ],
            )
        }),
    );
    for rise in [0.1, -0.1] {
        for _ in 0..100 {
            mover()
                .move_crowd(&mut world, &ids, &[Vec2::new(0.0, rise); 30])
                .unwrap();
        }
        assert!(ids.iter().all(|&id| position(&world, id).y > 0.3));
    }
}

#[test]
fn a_periodic_world_gives_what_the_middle_of_an_open_one_does() {
    for seed in 0..200 {
        let mut dice = Dice::new(seed, Style::Smooth);
        let shapes = [(); 2].map(|()| walkers()[dice.below(5)].clone());
        let places = [
            dice.point(0.6),
            dice.point(0.6),
            dice.rot().apply([1.9, 0.0]),
        ];
        let wanted = [dice.point(0.3), dice.point(0.3)];
        let [open, wrapped] = [None, Some(8.0)].map(|length| {
            let mut world = World::new().with_period([length; 2]).unwrap();
            let [a, b, c] = places.map(|at| {
                Pose::at(
                    at + Vec2::new(dice.range(-3.0, 3.0).round(), dice.range(-3.0, 3.0).round())
                        * length.unwrap_or(0.0),
                )
            });
            world
                .insert(Body::fixed(Shape::circle(0.4).unwrap(), c))
                .unwrap();
            let ids = insert(
                &mut world,
                [
                    Body::new(shapes[0].clone(), a),
                    Body::new(shapes[1].clone(), b),
                ],
            );
            mover().move_crowd(&mut world, &ids, &wanted).unwrap()
        });
        assert!(
            (0..2).all(|it| open[it].distance(wrapped[it]) < 1e-3),
            "seed {seed}: {open:?} {wrapped:?}"
        );
    }
}

#[test]
fn order_threads_history_and_far_bodies_do_not_show() {
    let play = |variant: usize| {
        let (mut dice, mut world) = (
            Dice::new(5, Style::Smooth),
            room(0, Pose::IDENTITY).with_max_threads(1 + variant),
        );
        let mut ids = mob(&mut world, Pose::IDENTITY, &mut dice);
        let all = ids.clone();
        match variant {
            1 => ids.reverse(),
            2 => {
                _ = insert(
                    &mut world,
                    (0..200).map(|it| ball(1.0, [50.0, f64::from(it)])),
                )
            }
            _ => {}
        }
        for _ in 0..40 {
            let wanted = Vec::from_iter(
                ids.iter()
                    .map(|&id| (Vec2::new(4.0, -3.0) - position(&world, id)) * 0.04),
            );
            mover().move_crowd(&mut world, &ids, &wanted).unwrap();
            match variant {
                2 => _ = world.step(),
                3 => world = World::from_bytes(&world.to_bytes()).unwrap(),
                _ => {}
            }
        }
        Vec::from_iter(all.into_iter().map(|id| position(&world, id)))
    };
    assert!((1..4).all(|variant| play(variant) == play(0)));
}

#[test]
fn bad_input_is_named_and_moves_nothing() {
    let mut world = World::new();
    let ids = insert(
        &mut world,
        [
            ball(0.5, [0.0, 0.0]),
            ball(0.5, [9e11, 0.0]),
            ball(0.5, [5.0, 0.0]),
        ],
    );
    let concave = world
        .insert(Body::new(crate::common::ell(), Pose::at([0.0, 9.0])))
        .unwrap();
    world.remove(ids[2]);
    let (before, go) = (world.to_bytes(), Vec2::X);
    for (id, wanted, share, cause) in [
        (ids[1], Vec2::new(f64::NAN, 0.0), 1.0, "not a finite number"),
        (ids[1], go * 9e11, 1.0, "past the limit"),
        (ids[1], go, -1.0, "must not be negative"),
        (ids[2], go, 1.0, "is stale"),
        (ids[0], go, 1.0, "is named twice"),
        (concave, go, 1.0, "must be convex"),
    ] {
        let moved =
            mover().move_crowd_with_shares(&mut world, &[ids[0], id], &[go, wanted], &[1.0, share]);
        let text = moved.unwrap_err().to_string();
        assert!(
            text.starts_with("at index 1") && text.contains(cause),
            "{text}"
        );
    }
    assert!(mover().move_crowd(&mut world, &ids[..2], &[go]).is_err());
    assert!(
        mover()
            .move_crowd_with_shares(&mut world, &ids[..1], &[go], &[])
            .is_err()
    );
    assert_eq!(mover().move_crowd(&mut world, &[], &[]), Ok(Vec::new()));
    assert_eq!(world.to_bytes(), before);
}

#[cfg(feature = "counter")]
#[test]
fn a_pile_costs_its_count_and_a_large_map_costs_nothing() {
    let work = |count: usize, side: i32| {
        let mut world = World::new();
        let cells = (0..side).flat_map(|x| (0..side).map(move |y| [2 * x, -2 - 2 * y]));
        world
            .insert(Body::fixed(
                Shape::tiles([1.0, 1.0], cells).unwrap(),
                Pose::IDENTITY,
            ))
            .unwrap();
        let (ids, before) = (
            insert(&mut world, vec![ball(0.3, [5.0, 40.0]); count]),
            hitgrid::work_done(),
        );
        mover()
            .move_crowd(&mut world, &ids, &vec![Vec2::ZERO; count])
            .unwrap();
        hitgrid::work_done() - before
    };
    assert!(work(4_000, 200) < 5 * work(1_000, 10));
}
