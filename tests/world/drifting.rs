//! Slow motion, in which candidate pairs are kept from step to step. The model checks every step.

use hitgrid::{Body, BodyId, Filter, Pose, Rot, Shape, Vec2};

use crate::common::dice::{Dice, Style};
use crate::model::Model;

/// A model whose moving bodies each keep a pace.
struct Drift {
    model: Model,
    dice: Dice,
    paces: Vec<(BodyId, Vec2, Rot)>,
}

impl Drift {
    /// One body in 40 is 30 times as fast as the rest.
    fn new(seed: u64, speed: f64, mut body: impl FnMut(&mut Dice) -> Body) -> Self {
        let mut dice = Dice::new(seed, Style::Smooth);
        let model = Model::of((0..400).map(|_| body(&mut dice)));
        let moving = model.records.iter().filter(|(_, record)| !record.fixed);
        let pace = |(&id, _)| {
            let speed = speed * if dice.one_in(40) { 30.0 } else { 1.0 };
            let spin = Rot::from_radians(dice.range(-speed, speed));
            (id, dice.point(speed), spin)
        };
        let paces = moving.map(pace).collect();
        Self { model, dice, paces }
    }

    /// Moves every `stride`th body.
    fn advance(&mut self, stride: usize) {
        let next = |&(id, by, spin): &(BodyId, Vec2, Rot)| {
            let pose = self.model.world.pose(id)?;
            Some((id, pose.translated(by) * Pose::new(Vec2::ZERO, spin)))
        };
        let (ids, poses): (Vec<_>, Vec<_>) =
            self.paces.iter().step_by(stride).filter_map(next).unzip();
        self.model.set_poses(&ids, &poses);
    }

    fn edit(&mut self) {
        let (id, ..) = self.dice.pick(&self.paces);
        match self.dice.below(4) {
            0 => self.model.remove(id),
            1 => self.model.insert(self.dice.body(12.0)),
            2 => self.model.set_pose(id, self.dice.pose(12.0)),
            _ => {
                let shape = self.dice.convex(1.0);
                let accepted = self.model.world.set_shape(id, shape.clone()).is_ok();
                self.model
                    .mirror(id, accepted, |record| record.shape = shape);
            }
        }
    }

    fn play(mut self) {
        let (mut contacts, mut stride, mut held) = (0, 1, Vec::new());
        for frame in 0..70 {
            if frame % 10 == 9 {
                stride = self.dice.pick(&[1, 1, 2, 7, 100]);
            }
            self.advance(stride);
            (0..self.dice.pick(&[0, 0, 0, 1, 6])).for_each(|_| self.edit());
            match self.dice.below(12) {
                0 => self.model.step_pairs(),
                1 => self.model.world.shrink_to_fit(),
                2 => {
                    let step = self.model.step();
                    held.push((step.to_vec(), step));
                }
                _ => contacts += self.model.step().len(),
            }
        }
        assert!(contacts > 1_000, "only {contacts} contacts were checked");
        assert!(held.iter().all(|(copy, step)| *copy == step.to_vec()));
    }
}

#[test]
fn discs() {
    for (seed, speed) in [(1, 0.002), (2, 0.02), (3, 0.1)] {
        let disc = |dice: &mut Dice| {
            let shape = Shape::circle(dice.range(0.4, 0.6)).unwrap();
            Body::new(shape, dice.pose(12.0))
        };
        Drift::new(seed, speed, disc).play();
    }
}

#[test]
fn bodies_of_every_kind() {
    for (seed, speed, margin) in [(4, 0.003, 0.0), (5, 0.02, 0.0), (6, 0.02, 0.1)] {
        let mut drift = Drift::new(seed, speed, |dice| dice.body(18.0));
        drift.model.world.set_contact_margin(margin).unwrap();
        drift.play();
    }
}

/// A small turn carries these far, since they lie far from their own origins.
#[test]
fn bodies_on_long_arms() {
    let on_arm = |dice: &mut Dice| {
        let end = dice.point(8.0);
        let shape = Shape::capsule(end, end + dice.point(1.0), 0.3).unwrap();
        Body::new(shape, dice.pose(9.0))
    };
    Drift::new(7, 0.003, on_arm).play();
}

/// So many pairs are refused that each class of filter gets a grid of its own.
#[test]
fn a_crowd_that_filters_keep_apart() {
    let shot_or_target = |dice: &mut Dice| {
        let (group, mask) = match dice.below(20) {
            0 => (1, u64::MAX),
            1 => (2, dice.bits()),
            _ => (4, 3),
        };
        Body::new(dice.convex(2.0), dice.pose(1.5)).with_filter(Filter::new(group, mask))
    };
    Drift::new(8, 0.01, shot_or_target).play();
}

#[test]
fn tiles_are_edited_under_resting_bodies() {
    for (seed, style) in [(1, Style::Smooth), (2, Style::Lattice), (3, Style::Smooth)] {
        let mut dice = Dice::new(seed, style);
        let cells = (0..24 * 24).map(|index| [index % 24, index / 24]);
        let mut solid: Vec<_> = cells.filter(|_| !dice.one_in(seed as usize + 1)).collect();
        let tiles = |cells: &[[i32; 2]]| Shape::tiles([1.0, 1.0], cells.to_vec()).unwrap();
        let at = Pose::new(Vec2::ZERO, dice.rot()) * Pose::at([-12.0, -12.0]);
        let mut model = Model::of([Body::fixed(tiles(&solid), at)]);
        let map = model.ids()[0];
        (0..60).for_each(|_| model.insert(Body::new(dice.shape(1.0), dice.pose(12.0))));
        for _ in 0..120 {
            model.step();
            let cell = [0; 2].map(|_| dice.below(24) as i32);
            let was_solid = solid.contains(&cell);
            solid.retain(|&other| other != cell);
            solid.extend((!was_solid).then_some(cell));
            model.world.set_tile(map, cell, !was_solid).unwrap();
            model.mirror(map, true, |record| record.shape = tiles(&solid));
        }
    }
}
