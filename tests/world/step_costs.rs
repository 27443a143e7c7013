//! Owners and resting bullets cost a step next to nothing. Each case counts the work.

use hitgrid::{Body, BodyId, Pose, Shape, Vec2, World, work_done};

fn disc(at: impl Into<Vec2>) -> Body {
    Body::new(Shape::circle(0.5).unwrap(), Pose::at(at))
}

/// The work of a step in which the first `moving` of the bodies move.
fn work_of_a_step(bodies: impl Iterator<Item = Body>, moving: usize, by: f64) -> u64 {
    let mut world = World::new().with_max_threads(1);
    let ids: Vec<BodyId> = bodies.map(|it| world.insert(it).unwrap()).collect();
    world.step();
    let moved = |&id: &BodyId| world.pose(id).unwrap().position() + Vec2::new(by, 0.0);
    let positions: Vec<_> = ids[..moving].iter().map(moved).collect();
    let before = work_done();
    world.set_positions(&ids[..moving], &positions).unwrap();
    world.step();
    work_done() - before
}

#[test]
fn a_crowd_of_one_owner_costs_by_its_size() {
    for is_bullet in [false, true] {
        let count = 3_000;
        let body = |index: usize| {
            let body = disc([index % 71, index % 53].map(|k| 0.01 * k as f64));
            (if is_bullet { body.bullet() } else { body }).with_owner(7)
        };
        let work = work_of_a_step((0..count).map(body), count, 2.0);
        assert!(work < 20 * count as u64, "{work}, {is_bullet}");
    }
}

#[test]
fn so_do_the_crowds_of_many_owners() {
    let body =
        |index: u32| disc([9.0 * f64::from(index / 200), 0.0]).with_owner((1 + index / 200).into());
    let work = work_of_a_step((0..8_000).map(body), 8_000, 2.0);
    assert!(work < 3 * 8_000, "{work}");
}

#[test]
fn a_resting_bullet_costs_what_is_near_it() {
    let [without, with] = [0, 1].map(|bullets| {
        let crowd = (0..10_000).map(|index| disc([index % 100, index / 100].map(f64::from)));
        let bullets = std::iter::repeat_n(disc([9.0, 9.0]).bullet(), bullets);
        work_of_a_step(crowd.chain(bullets), 10_000, 0.01)
    });
    assert!(with < without + 500, "{without} became {with}");
}
