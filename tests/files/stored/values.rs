//! One of each value type that has serde. Every release writes its fixtures from this file, so it
//! uses only what 0.2.0 has, and only results whose bits are the same in all releases.

use hitgrid::query::{Hit, Ray};
use hitgrid::{
    Body, BodyId, Bounds, Contacts, Event, Filter, Found, Pairs, Pose, QueryFilter, Rot, Scene,
    Shape, Tile, TileSet, Vec2, World,
};

pub type Values = (
    (Vec2, Rot, Pose, Bounds, Filter, Tile),
    Vec<(BodyId, Body)>,
    (Contacts, Pairs, Vec<Event>),
    Vec<Found<Hit>>,
    // From a periodic world.
    (Contacts, Pairs),
);

pub fn values() -> Values {
    let (place, turn) = (Vec2::new(0.1, -7.0), Rot::from_degrees(33.0));
    let (tile, hill) = hill();
    let plain = (
        place,
        turn,
        Pose::new(place, turn),
        Bounds::new(place, Vec2::X),
        Filter::new(5, u64::MAX - 1),
        tile,
    );

    let scene = Scene::from_json(include_str!("../../fixtures/scene-v1.json")).unwrap();
    let mut shapes = scene.to_world().unwrap();
    let hill = Body::fixed(hill, Pose::IDENTITY).welded().with_owner(3);
    shapes.insert(hill).unwrap();
    let bodies = shapes.bodies().map(|it| (it.id(), it.to_body())).collect();

    let mut open = convex_world();
    let step = (open.clone().step(), open.step_pairs(), open.events());
    let mut periodic = convex_world();
    periodic.set_period([Some(8.0), None]).unwrap();
    let wrapped = (periodic.clone().step(), periodic.step_pairs());
    (plain, bodies, step, hits(), wrapped)
}

fn hill() -> (Tile, Shape) {
    let mut set = TileSet::new([1.0, 1.0], 0.1).unwrap();
    let slope = Shape::polygon([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]]).unwrap();
    let slope = set.add(slope).unwrap();
    let tile = slope.flipped_x().with_tag(9);
    let map = Shape::tile_map(&set, [([0, 0], slope), ([1, 0], tile)]);
    (tile, map.unwrap())
}

/// Its next step has contacts of one and two points, an overlap and an impact.
fn convex_world() -> World {
    let mut world = World::new();
    let (block, ball) = (
        Shape::rectangle(1.0, 1.0).unwrap(),
        Shape::circle(0.5).unwrap(),
    );
    let bodies = [
        Body::fixed(block.clone(), Pose::IDENTITY).with_user_data(7),
        Body::new(block, Pose::at([0.25, 0.875])),
        Body::new(ball.clone(), Pose::at([-0.75, 0.0])),
        Body::new(ball.clone(), Pose::at([6.5, 0.0])),
        Body::new(ball.clone(), Pose::at([0.25, 1.5])).sensor(),
    ];
    for body in bodies {
        world.insert(body).unwrap();
    }
    let shot = Body::new(ball, Pose::at([0.0, -3.0])).bullet();
    let shot = world.insert(shot).unwrap();
    world.step();
    world.translate(shot, [0.0, 2.5]).unwrap();
    world
}

/// A hit on each kind of part.
fn hits() -> Vec<Found<Hit>> {
    let block = Shape::rectangle(1.0, 1.0).unwrap();
    let children = [-2.0, 0.0].map(|x| (Pose::at([x, 0.0]), block.clone()));
    let shapes = [
        Shape::polyline([[-2.0, 1.0], [-1.0, 0.0], [1.0, 0.0]]).unwrap(),
        Shape::tiles([1.0, 1.0], [[0, 0], [3, 0]]).unwrap(),
        Shape::compound(children).unwrap(),
        block,
    ];
    let mut world = World::new();
    for (shape, y) in shapes.into_iter().zip([2.0, 4.0, 6.0, 8.0]) {
        world
            .insert(Body::fixed(shape, Pose::at([0.0, y])))
            .unwrap();
    }
    let ray = Ray::new([0.25, 0.0], [0.0, 1.0]).unwrap();
    world.cast_ray_all(ray, QueryFilter::new())
}
