//! Random sequences of calls. The model checks every step of them.

use hitgrid::{Body, BodyId, MAX_COORDINATE, Shape, ShapeView};

use crate::common::dice::{Dice, Style};
use crate::model::Model;

/// Makes random calls on a model.
#[derive(Clone)]
pub struct Player {
    pub model: Model,
    pub dice: Dice,
    /// About how many bodies to keep.
    population: usize,
    /// Ids to call with, some of them stale.
    ids: Vec<BodyId>,
}

impl Player {
    pub fn new(seed: u64, style: Style, population: usize) -> Self {
        let (model, dice, ids) = (Model::default(), Dice::new(seed, style), Vec::new());
        let mut player = Self {
            model,
            dice,
            population,
            ids,
        };
        (0..population).for_each(|_| player.insert());
        player
    }

    fn reach(&self) -> f64 {
        (self.population as f64).sqrt()
    }

    fn insert(&mut self) {
        let body = self.dice.body(self.reach());
        self.model.insert(body);
    }

    pub fn play(&mut self, calls: usize) {
        for _ in 0..calls {
            if self.ids.is_empty() || self.dice.one_in(self.population / 4 + 1) {
                self.ids = self.model.ids();
                self.ids
                    .push(BodyId::from_bits(self.dice.pick(&[0, u64::MAX])));
            }
            let id = self.dice.pick(&self.ids);
            match self.dice.below(10) {
                0..3 if self.dice.below(2 * self.population) >= self.model.records.len() => {
                    self.insert()
                }
                0..3 => self.model.remove(id),
                3..6 => self.model.translate(id, self.dice.point(0.5)),
                _ => self.change(id),
            }
        }
    }

    fn change(&mut self, id: BodyId) {
        let reach = self.reach();
        let Self { model, dice, .. } = self;
        let (world, rare) = (&mut model.world, dice.one_in(4));
        match dice.below(9) {
            0 => {
                let shape = if dice.one_in(30) {
                    dice.unbounded()
                } else {
                    dice.shape_of_any_size()
                };
                let accepted = world.set_shape(id, shape.clone()).is_ok();
                model.mirror(id, accepted, |record| record.shape = shape);
            }
            1 => {
                let filter = if rare {
                    dice.filter()
                } else {
                    Default::default()
                };
                let accepted = world.set_filter(id, filter).is_ok();
                model.mirror(id, accepted, |record| record.filter = filter);
            }
            2 => {
                let user_data = dice.bits();
                let accepted = world.set_user_data(id, user_data).is_ok();
                model.mirror(id, accepted, |record| record.user_data = user_data);
            }
            3 => {
                let accepted = world.set_enabled(id, !rare).is_ok();
                model.mirror(id, accepted, |record| record.enabled = !rare);
            }
            4 => {
                let accepted = world.set_sensor(id, rare).is_ok();
                model.mirror(id, accepted, |record| record.sensor = rare);
            }
            5 => {
                let accepted = world.set_fixed(id, rare).is_ok();
                model.mirror(id, accepted, |record| record.fixed = rare);
            }
            6 => {
                let (cell, solid) = (dice.cell(), dice.one_in(2));
                let edited =
                    (model.records.get(&id)).and_then(|r| with_tile(&r.shape, cell, solid));
                assert_eq!(world.set_tile(id, cell, solid).is_ok(), edited.is_some());
                if let Some(shape) = edited {
                    model.mirror(id, true, |record| record.shape = shape);
                }
            }
            _ => model.set_pose(id, dice.pose(reach)),
        }
    }

    /// What may come between two steps: from nothing at all to a change of every body.
    pub fn play_round(&mut self) -> usize {
        let calls = self
            .dice
            .pick(&[0, 1, 1, 2, 5, 20, self.population / 8, self.population]);
        self.play(calls);
        match self.dice.below(60) {
            0 => {
                self.model.clear();
                (0..self.dice.below(self.population)).for_each(|_| self.insert());
            }
            1..4 => {
                let (world, drawn) = (&mut self.model.world, self.dice.length(0.0, 0.6));
                let (margin, old) = (self.dice.pick(&[0.0, drawn]), world.contact_margin());
                let valid = (0.0..=MAX_COORDINATE).contains(&margin);
                assert_eq!(world.set_contact_margin(margin).is_ok(), valid);
                assert_eq!(world.contact_margin(), if valid { margin } else { old });
            }
            4..10 => {
                for id in self.model.ids() {
                    self.model.translate(id, self.dice.point(0.3));
                }
            }
            10 => self.model.world = self.model.world.clone(),
            _ => {}
        }
        calls
    }
}

/// The tile map built afresh with one tile changed.
fn with_tile(shape: &Shape, cell: [i32; 2], solid: bool) -> Option<Shape> {
    let ShapeView::Tiles {
        tile_size,
        cells,
        radius,
        ..
    } = shape.view()
    else {
        return None;
    };
    let cells = cells
        .iter()
        .filter(|&other| other != cell)
        .chain(solid.then_some(cell));
    Shape::tiles(tile_size, cells).ok()?.rounded(radius).ok()
}

fn run(style: Style) {
    let mut contacts = 0;
    for (seed, population) in [2, 5, 12, 30, 70, 150, 400, 900].into_iter().enumerate() {
        let mut player = Player::new(seed as u64, style, population);
        for _ in 0..(15_000 / population).min(300) {
            player.play_round();
            match player.dice.one_in(5) {
                true => player.model.step_pairs(),
                false => contacts += player.model.step().len(),
            }
        }
    }
    assert!(contacts > 10_000, "only {contacts} contacts were checked");
}

#[test]
fn a_step_equals_brute_force() {
    run(Style::Smooth);
}

#[test]
fn a_step_equals_brute_force_on_a_lattice() {
    run(Style::Lattice);
}

#[test]
fn bodies_come_to_rest_and_wake_in_any_order() {
    for (seed, margin) in [(1, 0.0), (2, 0.25)] {
        let mut dice = Dice::new(seed, Style::Lattice);
        let mut model = Model::of((0..700).map(|_| Body::new(dice.shape(1.0), dice.pose(25.0))));
        model.world.set_contact_margin(margin).unwrap();
        let ids = model.ids();
        let waves = [700, 350, 80, 9, 1, 0, 1, 1, 40, 300, 33, 4, 699, 1];
        for count in waves.repeat(3) {
            let first = dice.below(ids.len() - count + 1);
            for &id in &ids[first..first + count] {
                model.translate(id, dice.point(1.0));
            }
            assert!(!model.step().is_empty());
        }
    }
}

/// The soak: extreme, tiny and invalid numbers, in worlds of many sizes.
fn soak(seeds: impl Iterator<Item = u64>) {
    const CALLS_PER_WORLD: usize = 2_000;
    for seed in seeds {
        println!("seed {seed}");
        let mut player = Player::new(seed, Style::Wild, [6, 20, 50, 120][seed as usize % 4]);
        // Some worlds are tiny or huge throughout.
        player.dice.scale = 2f64.powi(player.dice.pick(&[0, 0, 0, 0, 35, -60, -500, -530, -1060]));
        if player.dice.scale != 1.0 {
            player.model.clear();
        }
        let mut made = 0;
        while made < CALLS_PER_WORLD {
            made += player.play_round();
            player.model.step();
        }
    }
}

#[test]
fn short_soak() {
    // The last two have a tile map, and edges, that are smaller than the rounding of their place.
    soak((0..12).chain([187, 294]));
}

#[test]
#[ignore = "takes minutes"]
fn long_soak() {
    soak(0..500);
}
