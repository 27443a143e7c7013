//! Edits of tile maps.

use super::*;

use bevy_hitgrid::hitgrid::{Part, ShapeView, TileSet};

fn body_shape(game: &mut Game, entity: Entity) -> Shape {
    let state = game.state();
    state
        .world()
        .body(state.body(entity).unwrap())
        .unwrap()
        .shape()
        .clone()
}

#[test]
fn an_edited_map_is_the_map_that_its_collider_now_holds() {
    let mut set = TileSet::new([1.0, 1.0], 0.0).unwrap();
    let slope = set
        .add(Shape::polygon([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]]).unwrap())
        .unwrap();
    let cells = || (-4..4).map(|x| [x, 0]);
    for map in [
        Shape::tiles([1.0, 1.0], cells()),
        Shape::tile_map(&set, cells().map(|it| (it, slope))),
    ] {
        for [x, y] in [[1.0, 1.0], [-1.0, 1.0], [2.0, -3.0]] {
            let mut game = Game::new();
            let edited = game.spawn([0.0, 0.0], (Collider::from(map.clone()), FixedBody));
            game.transform(edited).scale = Vec3::new(x, y, 1.0);
            for frame in 0..6 {
                let mut entity = game.entity(edited);
                let mut collider = entity.get_mut::<Collider>().unwrap();
                collider.clear_tile([frame - 3, 0]).unwrap();
                let filled = [
                    collider.fill_tile([frame, 9]),
                    collider.place_tile([frame, 9], slope.transposed()),
                ];
                assert_eq!(filled.iter().flatten().count(), 1);
                // Edits also outlast having no body, and frames with no step.
                match frame {
                    2 => _ = entity.insert(Disabled),
                    3 => _ = entity.remove::<Disabled>(),
                    _ => {}
                }
                if frame != 4 {
                    game.update();
                }
            }
            let own = game.get::<Collider>(edited).shape().unwrap().clone();
            assert!(match own.view() {
                ShapeView::Tiles { cells, .. } => cells.len() == 8,
                ShapeView::TileMap { cells, .. } => cells.iter().count() == 8,
                _ => false,
            });
            assert_eq!(
                body_shape(&mut game, edited),
                own.scaled_xy(x.into(), y.into()).unwrap()
            );
            game.entity(edited).insert(Collider::from(map.clone()));
            game.update();
            assert_eq!(
                body_shape(&mut game, edited),
                map.clone().unwrap().scaled_xy(x.into(), y.into()).unwrap()
            );
        }
    }
    assert!(Collider::circle(1.0).clear_tile([0, 0]).is_err());
}

#[test]
fn the_tile_that_is_reported_is_the_one_to_dig_even_in_a_mirror() {
    for side in [1.0, -1.0] {
        let mut game = Game::new();
        let floor = Collider::from(Shape::tiles([1.0, 1.0], (0..9).map(|x| [x, -1])));
        let floor = game.spawn([0.0, 0.0], (floor, FixedBody));
        game.transform(floor).scale.x = side;
        let at = Vec2::new(3.5 * side, 0.2);
        let ball = game.spawn(at.into(), Collider::circle(0.3));
        assert_eq!(game.update(), 1);
        let (hit, touched) = game.run(move |it: SpatialQuery| {
            let hit = it.cast_ray(
                at,
                Dir2::NEG_Y,
                9.0,
                &SpatialQueryFilter::default().with_rules_of(ball),
            );
            (
                hit.unwrap().unwrap(),
                it.parts_touching(&Collider::circle(0.3), at, floor)
                    .unwrap(),
            )
        });
        assert_eq!(
            [hit.part, touched[0], game.contacts(ball)[0].parts[1]],
            [Part::Tile([3, -1]); 3]
        );
        game.entity(floor)
            .get_mut::<Collider>()
            .unwrap()
            .clear_tile([3, -1])
            .unwrap();
        assert_eq!(game.update(), 0);
    }
}
