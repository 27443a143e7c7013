//! Rays, casts and what is near.

use super::*;

#[test]
fn queries_speak_of_entities() {
    let mut game = Game::new();
    let zone = game.spawn([2.0, 0.0], (Collider::circle(0.5), Sensor));
    let near = game.spawn(
        [4.0, 0.0],
        (Collider::circle(0.5), CollisionLayers::new(1, !0)),
    );
    let far = game.spawn(
        [6.0, 0.0],
        (Collider::circle(0.5), CollisionLayers::new(2, !0)),
    );
    game.update();
    game.run(move |query: SpatialQuery| {
        let (any, probe) = (SpatialQueryFilter::default, Collider::rectangle(2.0, 2.0));
        let filters = [
            any(),
            any().with_sensors(),
            any().with_mask(2),
            any().with_excluded_entities([near]),
        ];
        let first = filters.map(|it| {
            query
                .cast_ray(Vec2::ZERO, Dir2::X, f32::MAX, &it)
                .unwrap()
                .unwrap()
                .entity
        });
        assert_eq!(first, [near, zone, far, far]);
        assert_eq!(
            query
                .ray_hits(Vec2::ZERO, Vec2::X, 5.0, &any())
                .unwrap()
                .len(),
            1
        );
        assert_eq!(
            query
                .cast_shape(&probe, Vec2::ZERO, Vec2::X * 9.0, &any())
                .unwrap()
                .unwrap()
                .distance,
            2.5
        );
        assert_eq!(
            query.shape_intersections(&probe, Vec2::X * 5.0, &any()),
            Ok(vec![near, far])
        );
        assert_eq!(
            query.point_intersections(Vec2::X * 6.0, &any()),
            Ok(vec![far])
        );
        assert_eq!(
            query.nearest(Vec2::ZERO, &any()).unwrap().unwrap().entity,
            near
        );
        assert_eq!(query.within(Vec2::ZERO, 6.0, &any()).unwrap().len(), 2);
        assert!(query.nearest(Vec2::NAN, &any()).is_err());
    });
}

#[test]
fn a_scan_from_within_an_entity_passes_its_family_by() {
    let mut game = Game::new();
    let robot = game.spawn([0.0, 0.0], Collider::circle(1.0));
    game.spawn([1.0, 0.0], (Collider::circle(1.0), ChildOf(robot)));
    let walls = [[5.0, 0.0], [0.0, 7.0]].map(|at| game.spawn(at, wall(2.0, 2.0)));
    game.update();
    game.run(move |query: SpatialQuery| {
        let others = SpatialQueryFilter::default().with_rules_of(robot);
        let hits = query
            .scan(Vec2::ZERO, [Dir2::X, Dir2::NEG_X, Dir2::Y], 9.0, &others)
            .unwrap();
        assert_eq!(
            Vec::from_iter(hits.iter().map(|it| it.map(|it| (it.entity, it.distance)))),
            [Some((walls[0], 4.0)), None, Some((walls[1], 6.0))]
        );
        let nearest = query.k_nearest(Vec2::Y * 5.0, 9, &others).unwrap();
        assert_eq!(
            Vec::from_iter(nearest.iter().map(|it| it.entity)),
            [walls[1], walls[0]]
        );
    });
}

#[test]
fn clearance_and_depth_speak_of_entities() {
    use hitgrid::geometry::Location;

    let mut game = Game::new();
    let walls = [5.0, -9.0].map(|x| game.spawn([x, 0.0], wall(2.0, 8.0)));
    game.update();
    game.run(move |query: SpatialQuery| {
        let (any, probe, at) = (&Default::default(), &Collider::circle(1.0), Vec2::Y);
        let near = query.nearest_to_shape(probe, at, any).unwrap().unwrap();
        assert_eq!((near.entity, near.distance), (walls[0], 3.0));
        assert_eq!(
            [near.query_point, near.point],
            [1.0, 4.0].map(|x| Vec2::new(x, 1.0))
        );
        assert_eq!(query.near_shape(probe, at, 6.9, any).unwrap(), [near]);
        assert_eq!(
            query.k_nearest_to_shape(probe, at, 2, any).unwrap()[1].entity,
            walls[1]
        );
        let inside = query.signed_distance(Vec2::X * 4.25, any).unwrap().unwrap();
        assert_eq!((inside.distance, inside.point), (-0.25, Vec2::X * 4.0));
        assert_eq!(
            [3.0, 4.0, 5.0].map(|x| query.locate(Vec2::X * x, any).unwrap()),
            [Location::Outside, Location::On, Location::Inside]
        );
    });
}
