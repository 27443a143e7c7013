//! Scans, clearance, signed distance and containment, among fixed bodies of every kind.

use hitgrid::query::{self, Ray};
use hitgrid::{Body, Error, Pose, QueryFilter, Rot, Shape, World};

use super::{Kinds, Mixer, moving_shapes};

pub fn hash() -> Result<u64, Error> {
    let (mut dice, mut hash, shapes) = (Mixer(7), Mixer(0), moving_shapes(Kinds::All)?);
    let (mut world, filter) = (World::new(), QueryFilter::new());
    world.set_period([Some(28.0), None])?;
    let floor = Shape::tiles([1.0, 1.0], (0..84).map(|it| [it % 28, it / 28]))?;
    world.insert(Body::fixed(floor, Pose::at([-14.0, -14.0])).welded())?;
    for (index, shape) in shapes.iter().cycle().take(60).enumerate() {
        let body = Body::fixed(shape.scaled(2.0)?, dice.random_pose());
        world.insert(if index % 5 == 0 { body.welded() } else { body })?;
    }
    for (round, shape) in shapes.iter().cycle().take(60).enumerate() {
        let pose = dice.random_pose();
        let ray = |step: u8| {
            let way = Rot::from_degrees(10.0 * f64::from(step)).apply([1.0, 0.0]);
            Ray::new(pose.position(), way)?.with_max_distance(20.0)
        };
        let rays = (0..36).map(ray).collect::<Result<Vec<_>, _>>()?;
        world
            .cast_rays(&rays, filter)
            .iter()
            .flatten()
            .for_each(|it| hash.hit(it));
        hash.text(world.k_nearest_to_shape(shape, pose, 3, filter)?);
        hash.text(world.bodies_near_shape(shape, pose, 1.0, filter)?);
        hash.text(world.signed_distance(pose.position(), filter)?);
        hash.text(world.locate(pose.position(), filter)?);

        let outer = &shapes[round * 7 % shapes.len()].scaled(4.0)?;
        let beside = Pose::at(pose.position() + dice.random_point(1.5));
        hash.text([query::contains, query::overlaps].map(|ask| ask(outer, beside, shape, pose)));
        hash.numbers([query::signed_distance(outer, beside, pose.position())?]);
        hash.text(query::crossings_with_parts(outer, beside, shape, pose)?);
    }
    Ok(hash.0)
}
