//! Sloped tiles that fit into each other exactly, and so meet along faces and at pinches.

use hitgrid::{Pose, Rot, Shape, TileSet, Vec2, query};

use crate::common::dice::{Dice, Style};
use crate::reference::{Figure, Obstacle, Piece, check_seeds, deepest, require};

/// A tile map, or the same pieces as a compound.
fn slopes(dice: &mut Dice) -> Figure {
    let outlines: [&[[f64; 2]]; 4] = [
        &[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]],
        &[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5]],
        &[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.0]],
        &[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.0], [-0.5, 0.0]],
    ];
    let mut set = TileSet::new([1.0, 1.0], 0.0).unwrap();
    let (mut cells, mut pieces) = (Vec::new(), Vec::<(Piece, f64)>::new());
    for cell in (0..16).map(|it| [it % 4 - 2, it / 4 - 2]) {
        if cell == [0, 0] || dice.one_in(2) {
            let pose = Pose::new([0.5, 0.5], dice.rot());
            let ring = Piece::from_iter(dice.pick(&outlines).iter().map(|&it| pose.apply(it)));
            cells.push((cell, set.add(Shape::polygon(&ring).unwrap()).unwrap()));
            let corner = Vec2::from(cell.map(f64::from));
            pieces.push((ring.into_iter().map(|it| it + corner).collect(), 0.0));
        }
    }
    let child = |it: &(Piece, f64)| (Pose::IDENTITY, Shape::polygon(&it.0).unwrap());
    let shape = match dice.one_in(3) {
        true => Shape::compound(pieces.iter().map(child)),
        false => Shape::tile_map(&set, cells),
    };
    Figure {
        shape: shape.unwrap(),
        pose: Pose::IDENTITY,
        pieces,
    }
}

/// For two figures that touch and do not overlap, both seen in `frame`.
fn check_touch(a: &Figure, b: &Figure, frame: Pose, dice: &mut Dice) -> Result<(), String> {
    let obstacle = Obstacle::new(a, b);
    let depth = |by: Vec2| {
        let pose = frame * b.pose.translated(by);
        deepest(&query::contacts(&a.shape, frame, &b.shape, pose, 0.0).unwrap())
    };
    require!(depth(Vec2::ZERO) < 1e-9, "a touch has depth");
    let ways = [(); 6].map(|()| dice.point(0.75));
    for way in ways.into_iter().filter(|&it| it != Vec2::ZERO) {
        let (nudge, by) = (way / 256.0, way * 32.0);
        require!(
            depth(nudge) <= nudge.length() + 1e-9,
            "too deep after {nudge:?}"
        );
        let spans = obstacle.spans(by, 1e-11);
        let wanted = spans.iter().find(|it| it[1] > 0.0).map_or(9.0, |it| it[0]);
        let moved = frame.rot().apply(by);
        let hit = query::cast_shape(&b.shape, frame * b.pose, moved, &a.shape, frame).unwrap();
        let found = hit.map_or(9.0, |it| it.fraction().unwrap());
        require!(
            (found - wanted).abs() < 1e-9,
            "{by:?} hits at {found}, not {wanted}"
        );
    }
    Ok(())
}

#[test]
fn interlocked_slopes_have_no_depth_and_casts_hit_at_the_first_overlap() {
    check_seeds(600, |seed| {
        let mut dice = Dice::new(seed, Style::Lattice);
        let (a, mut b) = (slopes(&mut dice), slopes(&mut dice));
        let turned = Pose::new(dice.point(90.0), Rot::from_radians(dice.range(0.0, 6.3)));
        let (frame, mut touches) = (dice.pick(&[Pose::IDENTITY, turned]), 0);
        for _ in 0..20 {
            b.pose = Pose::new(dice.point(1.0) * 4.0, dice.rot());
            if query::intersects(&a.shape, a.pose, &b.shape, b.pose).unwrap()
                && !Obstacle::new(&a, &b).holds(Vec2::ZERO, 1e-9)
            {
                touches += 1;
                check_touch(&a, &b, frame, &mut dice)
                    .map_err(|what| format!("{what}: {a:?} {b:?} in {frame:?}"))?;
            }
        }
        Ok(touches > 0)
    });
}
