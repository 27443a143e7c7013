//! The calls of a tight loop: bulk moves, dense indices, and contacts as one body sees them.

use hitgrid::{Body, BodyId, Error, Pose, Rot, Shape, Vec2, World};

use crate::common::dice::{Dice, Style};
use crate::model::same_bits;

fn scattered(count: usize, dice: &mut Dice) -> (World, Vec<BodyId>) {
    let (mut world, reach) = (World::new(), (count as f64).sqrt());
    let shapes: Vec<_> = (0..40).map(|_| dice.convex(1.0)).collect();
    let insert = |shape: &Shape| world.insert(Body::new(shape.clone(), dice.pose(reach)));
    let ids: Result<_, _> = shapes.iter().cycle().take(count).map(insert).collect();
    (world, ids.unwrap())
}

fn poses(world: &World) -> Vec<Pose> {
    world.bodies().map(|body| body.pose()).collect()
}

#[test]
fn a_bulk_move_equals_single_moves_in_any_order_on_any_threads() {
    let mut dice = Dice::new(1, Style::Smooth);
    let (mut singly, ids) = scattered(70_000, &mut dice);
    let mut in_bulk = singly.clone();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build();
    let pool = pool.unwrap();
    let with_gaps = ids.iter().copied().filter(|_| !dice.one_in(9)).collect();
    let with_repeats = ids.iter().map(|_| dice.pick(&ids)).collect();
    for ids in [ids.clone(), ids.clone(), with_gaps, with_repeats, vec![]] {
        let nudge = |&id| singly.pose(id).unwrap().translated(dice.point(0.05));
        let wanted: Vec<_> = ids.iter().map(nudge).collect();
        (ids.iter().zip(&wanted)).for_each(|(&id, &pose)| singly.set_pose(id, pose).unwrap());
        pool.install(|| in_bulk.set_poses(&ids, &wanted)).unwrap();
        assert!(poses(&singly) == poses(&in_bulk));
        assert!(same_bits(&singly.step(), &pool.install(|| in_bulk.step())));
    }
}

#[test]
fn positions_leave_rotations_alone() {
    let (mut world, turn) = (World::new(), Rot::from_degrees(30.0));
    let body = Body::new(
        Shape::rectangle(1.0, 2.0).unwrap(),
        Pose::new([0.0, 0.0], turn),
    );
    let ids = [world.insert(body).unwrap()];
    world.set_positions(&ids, &[Vec2::new(1.0, 2.0)]).unwrap();
    assert_eq!(poses(&world), [Pose::new([1.0, 2.0], turn)]);
}

#[test]
fn a_refused_bulk_move_names_the_first_bad_place_and_moves_nothing() {
    let (mut world, mut ids) = scattered(40_000, &mut Dice::new(2, Style::Smooth));
    let stale = ids.pop().unwrap();
    world.remove(stale);
    let (before, contacts) = (poses(&world), world.step());
    let mut positions = vec![[0.0, 0.0]; ids.len()];
    let mut refusal = |ids: &[BodyId], positions: &[[f64; 2]]| {
        let error = world.set_positions(ids, positions).unwrap_err();
        assert!(poses(&world) == before && world.step() == contacts);
        error
    };

    let message = refusal(&ids[1..], &positions).to_string();
    assert!(
        message.contains("39998") && message.contains("39999"),
        "{message}"
    );
    for (place, bad) in [(39_998, f64::NAN), (20_000, f64::INFINITY), (4_096, 1e300)] {
        positions[place][1] = bad;
        let error = refusal(&ids, &positions);
        assert!(matches!(error, Error::InSlice { index, .. } if index == place));
        assert!(error.to_string().contains(&place.to_string()), "{error}");
    }
    ids[7] = stale;
    let Error::InSlice { index, cause, .. } = refusal(&ids, &positions) else {
        panic!("the error names no place");
    };
    assert!(index == 7 && matches!(*cause, Error::StaleId { .. }));
}

#[test]
fn indices_count_insertions_and_stay_dense() {
    let mut dice = Dice::new(3, Style::Smooth);
    let (mut world, mut ids) = scattered(100, &mut dice);
    assert!(ids.iter().map(|id| id.index()).eq(0..100));
    for _ in 0..500 {
        let place = dice.below(100);
        let body = world.remove(ids[place]).unwrap();
        ids[place] = world.insert(body).unwrap();
        assert_eq!(ids[place].index(), place);
    }
}

#[test]
fn a_normal_seen_from_a_body_points_at_the_other() {
    let (mut world, ids) = scattered(300, &mut Dice::new(4, Style::Smooth));
    let (contacts, mut count) = (world.step(), 0);
    for &id in &ids {
        for touch in contacts.seen_from(id) {
            let [contact] = contacts.between(id, touch.body())[..] else {
                panic!("convex bodies have one contact");
            };
            let sign = if contact.a() == id { 1.0 } else { -1.0 };
            assert_eq!(touch.normal(), contact.normal() * sign);
            assert_eq!(touch.depth(), contact.depth());
            count += 1;
        }
    }
    assert!(count > 50 && count == 2 * contacts.len());
}
