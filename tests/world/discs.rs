//! Crowds of discs take a path of their own, which must give what single tests give.

use hitgrid::{Body, Pose, Shape};

use crate::common::dice::{Dice, Style};
use crate::model::Model;

/// A solid, moving disc, or once in `rarity` times any other body.
fn body(dice: &mut Dice, reach: f64, rarity: usize) -> Body {
    let (disc, pose) = (Shape::circle(dice.length(0.0, 1.0)), dice.pose(reach));
    let disc = disc.unwrap_or(Shape::point());
    match (dice.one_in(rarity), dice.below(4)) {
        (false, _) => Body::new(disc, pose),
        (true, 0) => Body::fixed(disc, pose),
        (true, 1) => Body::new(disc, pose).sensor(),
        (true, _) => dice.body(reach),
    }
}

#[test]
fn a_crowd_of_discs_equals_brute_force_as_it_moves_rests_and_changes() {
    let styles = [Style::Smooth, Style::Lattice, Style::Wild];
    for (seed, &style) in (0..12).zip(styles.iter().cycle()) {
        let mut dice = Dice::new(seed, style);
        let (reach, rarity) = (dice.pick(&[4.0, 15.0]), dice.pick(&[40, usize::MAX]));
        let mut model = Model::of((0..400).map(|_| body(&mut dice, reach, rarity)));
        let margin = dice.pick(&[0.0, 0.25]);
        model.world.set_contact_margin(margin).unwrap();
        for one_in in [1, 2, 10, 1, 100] {
            for id in model.ids() {
                if dice.one_in(one_in) {
                    model.translate(id, dice.point(0.5));
                } else if dice.one_in(50) {
                    model.remove(id);
                    model.insert(body(&mut dice, reach, rarity));
                }
            }
            assert!(model.step().len() > 100, "seed {seed}");
        }
    }
}

#[test]
fn every_count_of_pairs_fills_its_vectors_rightly() {
    for count in 1..40 {
        // Each pair is apart, overlaps, or just touches, and so needs the exact test.
        let distances = [1.25, 0.5, 0.75, 1.0, 0.0];
        let pair = |index: usize| {
            let (x, along) = (4.0 * index as f64, distances[index * count % 7 % 5]);
            [[x, 0.0], [x + 3.0 * along / 5.0, 4.0 * along / 5.0]]
        };
        let disc = |position| Body::new(Shape::circle(0.5).unwrap(), Pose::at(position));
        let mut model = Model::of((0..count).flat_map(pair).map(disc));
        assert!(model.step().len() < count);
    }
}
