//! Contacts depend on nothing but the bodies' present state.

use hitgrid::{Body, Contacts, Event, World};

use crate::common::dice::{Dice, Style};
use crate::model::{Model, same_bits};
use crate::sequences::Player;

fn assert_same(one: &[(Contacts, Vec<Event>)], other: &[(Contacts, Vec<Event>)]) {
    assert_eq!(one.len(), other.len());
    for (step, (one, other)) in one.iter().zip(other).enumerate() {
        assert!(
            same_bits(&one.0, &other.0) && one.1 == other.1,
            "step {step} differs"
        );
    }
}

fn rounds(player: &mut Player, count: usize) -> Vec<(Contacts, Vec<Event>)> {
    let round = |_| {
        player.play_round();
        (player.model.world.step(), player.model.world.events())
    };
    (0..count).map(round).collect()
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.unwrap().install(work)
}

#[test]
fn any_thread_count() {
    let start = Player::new(1, Style::Smooth, 12_500);
    let run = |threads| {
        let mut player = start.clone();
        let round = |calls| {
            player.play(calls);
            (player.model.world.step(), player.model.world.events())
        };
        on_threads(threads, || [0, 6_000].map(round))
    };
    let serial = run(1);
    assert!(serial[0].0.len() > 5_000);
    assert_same(&serial, &run(2));
    assert_same(&serial, &run(8));
}

/// Enough bodies that every phase, the grid's too, is shared among eight threads.
#[test]
fn any_thread_count_in_every_phase() {
    let mut dice = Dice::new(6, Style::Smooth);
    let shapes: Vec<_> = (0..300)
        .map(|i| dice.convex(if i % 30 == 0 { 6.0 } else { 1.0 }))
        .collect();
    let mut start = hitgrid::World::new();
    let bodies = shapes
        .iter()
        .cycle()
        .take(72_000)
        .enumerate()
        .map(|(index, shape)| {
            let body = Body::new(shape.clone(), dice.pose(300.0));
            if index % 17 == 0 { body.sensor() } else { body }
        });
    let ids: Vec<_> = bodies.map(|body| start.insert(body).unwrap()).collect();
    let run = |threads| {
        let mut world = start.clone();
        let round = |stride| {
            for (index, &id) in ids.iter().enumerate().step_by(stride) {
                world
                    .translate(id, [0.01 * (index % 7) as f64, 0.02])
                    .unwrap();
            }
            (world.step(), world.events())
        };
        on_threads(threads, || [1, 1, 3].map(round))
    };
    let serial = run(1);
    assert!(serial[2].0.len() > 10_000 && !serial[2].0.overlaps().is_empty());
    assert!(serial == run(2) && serial == run(8));
}

#[test]
fn a_step_on_several_threads_equals_brute_force() {
    let mut dice = Dice::new(5, Style::Lattice);
    let mut model = Model::of((0..5_000).map(|_| Body::new(dice.convex(1.0), dice.pose(50.0))));
    for movers in [0, 3_500] {
        for &id in &model.ids()[..movers] {
            model.translate(id, dice.point(1.0));
        }
        assert!(on_threads(3, || model.step()).len() > 1_000);
    }
}

#[test]
fn any_cell_size() {
    for style in [Style::Smooth, Style::Lattice] {
        let start = Player::new(2, style, 400);
        let automatic = rounds(&mut start.clone(), 12);
        for hint in [5e-324, 1e-9, 0.1, 0.5, 1.0, 2.0, 3.7, 64.0, 1e12] {
            let mut player = start.clone();
            player.model.world = player.model.world.with_cell_size(hint).unwrap();
            assert_same(&automatic, &rounds(&mut player, 12));
        }
    }
}

#[test]
fn any_history() {
    for seed in 0..6 {
        let mut stepped = Player::new(seed, Style::Lattice, 300);
        let mut unstepped = stepped.clone();
        let last = rounds(&mut stepped, 30).pop().unwrap().0;
        (0..30).for_each(|_| _ = unstepped.play_round());
        assert!(same_bits(&last, &unstepped.model.world.step()));

        // A new world has other ids, but in the same order.
        let old = &stepped.model.world;
        let mut new = World::new()
            .with_contact_margin(old.contact_margin())
            .unwrap();
        old.bodies()
            .for_each(|body| _ = new.insert(body.to_body()).unwrap());
        let rebuilt = new.step();
        assert!(
            rebuilt
                .iter()
                .map(|c| *c.manifold())
                .eq(last.iter().map(|c| *c.manifold()))
        );
    }
}

#[test]
fn a_clone_yields_the_same_ids_contacts_and_events() {
    let mut original = Player::new(3, Style::Smooth, 200);
    for pending_calls in [0, 1, 300] {
        original.play(pending_calls);
        let mut clone = original.clone();
        assert_eq!(original.model.world.events(), clone.model.world.events());
        assert_same(&rounds(&mut original, 25), &rounds(&mut clone, 25));
        assert_eq!(original.model.ids(), clone.model.ids());
    }
}

#[test]
fn a_scene_scaled_by_a_power_of_two_gives_the_same_answers_scaled() {
    for (style, margin) in [
        (Style::Smooth, 0.0),
        (Style::Lattice, 0.0),
        (Style::Lattice, 0.25),
    ] {
        let step = |scale: f64| {
            let mut dice = Dice::new(4, style);
            dice.scale = scale;
            let mut model = Model::of((0..600).map(|_| dice.body(20.0)));
            model.world.set_contact_margin(margin * scale).unwrap();
            model.step()
        };
        let plain = step(1.0);
        for scale in [-200, -130, -60, -20, -1, 1, 20, 31].map(|power| 2f64.powi(power)) {
            let scaled = step(scale);
            assert_eq!(scaled.overlaps(), plain.overlaps());
            assert_eq!(scaled.len(), plain.len(), "at {scale:e}");
            for (got, want) in scaled.iter().zip(&plain) {
                let outline = |c: hitgrid::Contact, scale: f64| {
                    let points = c.points().iter();
                    let points =
                        points.map(|p| (p.position() / scale, p.separation() / scale, p.feature()));
                    (c.a(), c.b(), c.normal(), points.collect::<Vec<_>>())
                };
                assert_eq!(outline(got, scale), outline(want, 1.0), "at {scale:e}");
            }
        }
    }
}
