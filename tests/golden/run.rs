//! A few hundred steps of a scene with every kind of shape, hashed with a query of every sort.
//!
//! Bodies respond to their contacts, so a difference in one last bit soon changes everything.

#[path = "scenery.rs"]
mod scenery;
#[path = "sensing.rs"]
mod sensing;

use hitgrid::query::{self, Hit, Motion, Ray};
use hitgrid::{
    Body, BodyId, Bounds, Error, EventKind, Filter, Manifold, Mover, Pose, QueryFilter, Rot, Shape,
    Vec2, World,
};

/// The shapes in a run.
#[derive(Clone, Copy, PartialEq)]
pub enum Kinds {
    /// With no mover either, so that only a change to the convex tests shows.
    Convex,
    All,
    /// All of them, in a periodic level with welds, shaped tiles and a character.
    Scenery,
    /// No steps, but the queries that sense.
    Sensing,
}

/// A hash changes only when a result does. Take the new value from the test's message.
pub const GOLDEN: [(Kinds, u64); 4] = [
    (Kinds::Convex, 0x6ef8_30e5_00bf_9d1d),
    (Kinds::All, 0xefdb_4bee_2506_6f7f),
    (Kinds::Scenery, 0x91d1_ee39_3ff0_7289),
    (Kinds::Sensing, 0x03bd_bdbd_76b1_95c7),
];

const STEPS: u32 = 300;
const BODIES: usize = 240;
/// Half the side of the square that the bodies stay in.
const ARENA: f64 = 14.0;

/// A linear congruential generator, which doubles as the hash.
struct Mixer(u64);

impl Mixer {
    fn word(&mut self, word: u64) -> u64 {
        self.0 = (self.0.rotate_left(23) ^ word)
            .wrapping_mul(0x5851_F42D_4C95_7F2D)
            .wrapping_add(1);
        self.0
    }

    /// Evenly from `-reach` to `reach`.
    fn random(&mut self, reach: f64) -> f64 {
        ((self.word(0) >> 11) as f64 / (1u64 << 52) as f64 - 1.0) * reach
    }

    fn random_point(&mut self, reach: f64) -> Vec2 {
        Vec2::new(self.random(reach), self.random(reach))
    }

    fn random_pose(&mut self) -> Pose {
        Pose::new(
            self.random_point(ARENA),
            Rot::from_degrees(self.random(180.0)),
        )
    }

    fn numbers(&mut self, numbers: impl IntoIterator<Item = f64>) {
        numbers
            .into_iter()
            .for_each(|number| _ = self.word(number.to_bits()));
    }

    fn ids(&mut self, ids: impl IntoIterator<Item = BodyId>) {
        ids.into_iter().for_each(|id| _ = self.word(id.to_bits()));
    }

    fn text(&mut self, value: impl std::fmt::Debug) {
        format!("{value:?}")
            .bytes()
            .for_each(|byte| _ = self.word(byte.into()));
    }

    fn manifold(&mut self, manifold: &Manifold) {
        self.numbers([manifold.normal().x, manifold.normal().y]);
        self.text([manifold.part_a(), manifold.part_b()]);
        for point in manifold.points() {
            self.numbers([point.position().x, point.position().y, point.separation()]);
            self.text(point.feature());
        }
    }

    fn hit(&mut self, hit: &Hit) {
        self.numbers([
            hit.distance(),
            hit.point().x,
            hit.point().y,
            hit.normal().x,
            hit.normal().y,
        ]);
        self.text((hit.part(), hit.started_inside()));
    }
}

fn moving_shapes(kinds: Kinds) -> Result<Vec<Shape>, Error> {
    let ell = Shape::polygon([
        [0.0, 0.0],
        [1.2, 0.0],
        [1.2, 0.4],
        [0.4, 0.4],
        [0.4, 1.2],
        [0.0, 1.2],
    ])?;
    let square = |half: f64| [[-half, -half], [half, -half], [half, half], [-half, half]];
    let ring = (0..24).map(|i| Rot::from_degrees(15.0 * f64::from(i)).apply([0.6, 0.0]));
    let head = (Pose::at([0.5, 0.0]), Shape::circle(0.35)?);
    let convex = [
        Shape::point(),
        Shape::circle(0.45)?,
        Shape::segment([-0.2, 0.1], [0.9, 0.3])?,
        Shape::capsule([-0.4, 0.0], [0.4, 0.0], 0.25)?,
        Shape::rectangle(1.1, 0.7)?,
        Shape::rectangle(6.0, 0.1)?.rounded(0.05)?,
        Shape::polygon([[-0.5, -0.4], [0.6, -0.3], [0.1, 0.7]])?,
        Shape::polygon(ring)?,
    ];
    let concave = [
        ell.rounded(0.1)?,
        ell,
        Shape::polygon_with_holes(square(0.9), [square(0.5)])?,
        Shape::polyline([[-0.6, 0.0], [0.0, 0.4], [0.6, 0.0]])?,
        Shape::compound([(Pose::IDENTITY, Shape::rectangle(1.0, 0.3)?), head])?,
    ];
    let concave = concave.into_iter().filter(|_| kinds != Kinds::Convex);
    Ok(convex.into_iter().chain(concave).collect())
}

fn arena(kinds: Kinds) -> Result<World, Error> {
    let mut world = World::new().with_contact_margin(0.01)?;
    if kinds == Kinds::Scenery {
        return Ok(world);
    }
    let steps = (-9..9).flat_map(|x: i32| (0..=x.rem_euclid(3)).map(move |y| [x, y - 10]));
    let planes = [
        Shape::half_plane([0.0, -ARENA], [0.1, 1.0])?,
        Shape::line([-ARENA, 0.0], [-ARENA + 0.1, 1.0])?,
    ];
    let concave = [
        Shape::tiles([1.0, 0.8], steps)?,
        Shape::polyline([[-6.0, 5.0], [0.0, 5.5], [6.0, 5.0]])?.one_sided()?,
    ];
    let concave = concave.into_iter().filter(|_| kinds != Kinds::Convex);
    for shape in planes.into_iter().chain(concave) {
        world.insert(Body::fixed(shape, Pose::IDENTITY))?;
    }
    world.insert(Body::fixed(Shape::circle(3.0)?, Pose::at([7.0, 0.0])).sensor())?;
    Ok(world)
}

pub fn hash(kinds: Kinds) -> Result<u64, Error> {
    if kinds == Kinds::Sensing {
        return sensing::hash();
    }
    let (mut dice, mut hash) = (Mixer(1), Mixer(0));
    let (shapes, mut world) = (moving_shapes(kinds)?, arena(kinds)?);
    let level = (kinds == Kinds::Scenery).then(|| scenery::Scenery::new(&mut world));
    let mut level = level.transpose()?;
    let spawn = |index: usize, dice: &mut Mixer| {
        let body = Body::new(shapes[index % shapes.len()].clone(), dice.random_pose());
        match index % 20 {
            0 => body.bullet(),
            1 => body.with_filter(Filter::new(2, !2)),
            _ => body.with_user_data(index as u64),
        }
    };
    let mut ids = (0..BODIES)
        .map(|index| world.insert(spawn(index, &mut dice)))
        .collect::<Result<Vec<_>, _>>()?;

    for step in 0..STEPS as usize {
        let replaced = step * 7 % BODIES;
        world.remove(ids[replaced]);
        ids[replaced] = world.insert(spawn(step, &mut dice))?;
        for &id in ids.iter().skip(step % 3).step_by(2) {
            let pose = world.pose(id).unwrap_or_default();
            let position = pose.position() * 0.998 + dice.random_point(0.3);
            world.set_pose(
                id,
                Pose::new(position, pose.rot() * Rot::from_radians(dice.random(0.1))),
            )?;
        }
        if let Some(level) = &mut level {
            hash.text(level.play(&mut world, step)?);
        }
        ask(
            kinds,
            &world,
            &shapes[step % shapes.len()],
            ids[step % BODIES],
            &mut dice,
            &mut hash,
        )?;

        let contacts = world.step();
        for contact in &contacts {
            hash.ids([contact.a(), contact.b()]);
            hash.manifold(contact.manifold());
            world.translate(contact.b(), contact.normal() * (0.5 * contact.depth()))?;
        }
        hash.ids(
            contacts
                .overlaps()
                .iter()
                .flat_map(|overlap| [overlap.a(), overlap.b()]),
        );
        for impact in contacts.impacts() {
            hash.ids([impact.bullet(), impact.target()]);
            hash.hit(impact.hit());
        }
        for event in world.events() {
            hash.ids([event.a(), event.b()]);
            hash.word(event.user_data_a() + u64::from(event.kind() == EventKind::Started));
        }
    }
    Ok(hash.0)
}

fn ask(
    kinds: Kinds,
    world: &World,
    shape: &Shape,
    id: BodyId,
    dice: &mut Mixer,
    hash: &mut Mixer,
) -> Result<(), Error> {
    let (filter, pose, way) = (
        QueryFilter::new(),
        dice.random_pose(),
        dice.random_point(5.0),
    );
    let point = pose.position();
    let ray = Ray::new(point, way)?;
    let hits = world
        .cast_ray_all(ray, filter)
        .into_iter()
        .chain(world.cast_ray(ray.outlines_only(), filter));
    for found in hits.chain(world.cast_shape(shape, pose, way, filter)?) {
        hash.ids([found.body()]);
        hash.hit(&found);
    }
    hash.ids(world.bodies_at(point, filter)?);
    hash.ids(world.bodies_in(Bounds::new(point, point + way), filter)?);
    for found in world.contacts_with(shape, pose, 0.2, filter)? {
        hash.manifold(&found);
    }
    for found in world.k_nearest(point, 4, filter)? {
        hash.numbers([found.distance(), found.point().x, found.point().y]);
    }

    let Some(body) = world.body(id) else {
        return Ok(());
    };
    let beside = Pose::new(body.pose().position() + way * 0.1, pose.rot());
    let spin = Motion::new(pose, beside.translated(way));
    if let Some(hit) = query::time_of_impact(shape, spin, body.shape(), Motion::still(body.pose()))?
    {
        hash.hit(&hit);
    }
    hash.numbers([query::distance(shape, pose, body.shape(), body.pose())?]);
    hash.text(query::crossings(shape, beside, body.shape(), body.pose())?);

    if kinds != Kinds::Convex {
        let mover = Mover::new(0.01)?;
        hash.text(mover.move_and_slide(world, id, way)?);
        hash.text(mover.push_out(world, id, 2.0)?);
    }
    Ok(())
}
