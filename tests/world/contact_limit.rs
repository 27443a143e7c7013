//! Steps past the contact limit.

use std::panic::{AssertUnwindSafe, catch_unwind};

use hitgrid::{Body, Error, Pose, Shape, World};

use crate::common::dice::Style;
use crate::model::same_bits;
use crate::sequences::Player;

#[test]
fn the_limit_is_exact_and_a_refusal_changes_nothing() {
    let mut player = Player::new(1, Style::Smooth, 200);
    let mut refusals = 0;
    for _ in 0..80 {
        player.play_round();
        let wanted = (player.model.world.clone().with_contact_limit(usize::MAX)).step();
        let count = wanted.len() + wanted.overlaps().len();
        let (world, events) = (player.model.world.clone(), player.model.world.events());
        let mut world = world.with_contact_limit(count.saturating_sub(1));
        if count > 0 {
            assert!(matches!(
                world.try_step(),
                Err(Error::TooManyContacts { .. })
            ));
            let mut pairs_alone = world.clone().with_contact_limit(0);
            assert!(pairs_alone.try_step_pairs().is_err());
            assert_eq!(world.events(), events);
            refusals += 1;
        }
        player.model.world = world.with_contact_limit(count);
        assert!(same_bits(
            &player.model.world.clone().try_step().unwrap(),
            &wanted
        ));
        player.model.step();
    }
    assert!(refusals > 50);
}

#[test]
fn a_step_panics_with_the_error_of_try_step_and_changes_nothing() {
    let mut player = Player::new(2, Style::Smooth, 200);
    player.play_round();
    player.model.step();
    player.play_round();
    let mut twin = player.model.world;
    // Threads may stop at different places, and so name different crowds.
    let mut world = twin.clone().with_contact_limit(1).with_max_threads(1);
    let steps: [fn(&mut World); 2] = [|it| drop(it.step()), |it| drop(it.step_pairs())];
    let errors = [
        world.clone().try_step().unwrap_err(),
        world.clone().try_step_pairs().unwrap_err(),
    ];
    for (step, error) in steps.into_iter().zip(errors) {
        let mut trial = world.clone();
        let panic = catch_unwind(AssertUnwindSafe(|| step(&mut trial))).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&error.to_string()));
        assert_eq!(trial.events(), twin.events());
    }
    assert!(catch_unwind(AssertUnwindSafe(|| world.step())).is_err());
    let mut world = world.with_contact_limit(usize::MAX);
    assert_eq!((world.step(), world.events()), (twin.step(), twin.events()));
}

#[test]
fn a_heap_on_one_spot_is_refused_by_name_and_the_world_goes_on() {
    let (mut world, disc) = (World::new(), Shape::circle(0.5).unwrap());
    let insert = |index| {
        let pose = Pose::at([f64::from(index) * 0.9, 0.0]);
        world.insert(Body::new(disc.clone(), pose)).unwrap()
    };
    let ids: Vec<_> = (0..30_010).map(insert).collect();
    let (contacts, events) = (world.try_step().unwrap(), world.events());
    let in_line: Vec<_> = world.bodies().map(|body| body.pose()).collect();

    (world.set_positions(&ids[10..], &vec![[-70.0, 41.0]; 30_000])).unwrap();
    let message = world.try_step().unwrap_err().to_string();
    let names = |part| message.contains(part);
    assert!(
        names("16777216") && names("-70") && names("41"),
        "{message}"
    );
    assert_eq!(world.events(), events);

    world.set_poses(&ids, &in_line).unwrap();
    assert_eq!(world.try_step(), Ok(contacts));
    assert!(world.events().is_empty());
}
