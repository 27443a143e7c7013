//! The jobs, on one thread. Each returns a sum of its answers.

use std::f64::consts::TAU;

use hitgrid::geometry::Location;
use hitgrid::query::{self, Ray};
use hitgrid::{Body, Error, Pose, QueryFilter, Rot, Shape, Vec2, World};

use crate::rng::Rng;

pub type Job = Box<dyn FnMut() -> f64>;
/// A name, how many items it works on, and what prepares it.
pub type Entry = (&'static str, usize, fn() -> Job);

const SCANS: usize = 64;
const RAYS: usize = 360;
const ITEMS: usize = 10_000;
const ANY: QueryFilter<'static> = QueryFilter::new();

pub const ALL: [Entry; 17] = [
    ("scans, 84 edges", SCANS * RAYS, || scans(rooms(20))),
    ("lone rays, 84 edges", SCANS * RAYS, || lone_rays(rooms(20))),
    ("scans, 840 edges", SCANS * RAYS, || scans(rooms(209))),
    ("lone rays, 840 edges", SCANS * RAYS, || {
        lone_rays(rooms(209))
    }),
    ("scans, tiles", SCANS * RAYS, || scans(occupancy())),
    ("lone rays, tiles", SCANS * RAYS, || lone_rays(occupancy())),
    ("clearance", ITEMS, clearance),
    ("points in an outline", ITEMS, points),
    ("pairs of new convex 16-gons", ITEMS, || {
        pairs(|rng| ring(rng, 16, 0.4, 0.0), Shape::polygon)
    }),
    ("pairs of new concave 16-gons", ITEMS, || {
        pairs(|rng| ring(rng, 16, 0.5, 0.5), Shape::polygon)
    }),
    ("pairs of new lines of 2", ITEMS, || {
        pairs(|rng| walk(rng, 2, 1.0), Shape::polyline)
    }),
    ("pairs of new lines of 16", ITEMS, || {
        pairs(|rng| walk(rng, 16, 0.26), Shape::polyline)
    }),
    ("building an outline", 2000, building),
    ("steps of hexagons", ITEMS, || growth(6, 0.0, false)),
    ("steps of growing hexagons", ITEMS, || growth(6, 0.0, true)),
    ("steps of stars", ITEMS, || growth(12, 0.5, false)),
    ("steps of growing stars", ITEMS, || growth(12, 0.5, true)),
];

fn world() -> World {
    World::new().with_max_threads(1)
}

fn add_fixed(world: &mut World, shape: Result<Shape, Error>) {
    world
        .insert(Body::fixed(shape.unwrap(), Pose::IDENTITY))
        .unwrap();
}

fn spoke(index: usize, count: usize, start: f64) -> Vec2 {
    Rot::from_radians(start + TAU * index as f64 / count as f64).apply(Vec2::X)
}

/// Each vertex is drawn in by up to a share of the radius.
fn ring(rng: &mut Rng, count: usize, radius: f64, roughness: f64) -> Vec<Vec2> {
    let start = rng.range(0.0, TAU);
    Vec::from_iter(
        (0..count).map(|it| spoke(it, count, start) * radius * (1.0 - roughness * rng.unit())),
    )
}

fn walk(rng: &mut Rng, count: usize, stride: f64) -> Vec<Vec2> {
    let mut at = Vec2::ZERO;
    let step = |_| {
        at += Vec2::from(rng.spot(2.0 * stride)) - Vec2::new(stride, stride);
        at
    };
    (0..count).map(step).collect()
}

fn moved(points: Vec<Vec2>, by: impl Into<Vec2> + Copy) -> Vec<Vec2> {
    points.into_iter().map(|it| it + by.into()).collect()
}

fn fan(origin: Vec2) -> impl Iterator<Item = Ray> {
    (0..RAYS).map(move |it| Ray::new(origin, spoke(it, RAYS, 0.001)).unwrap())
}

/// Rooms of four walls and some turned boxes.
fn rooms(boxes: usize) -> (World, Vec<Ray>) {
    let (mut rng, mut world, mut rays) = (Rng(1), world(), Vec::new());
    let size = (20.0 / boxes as f64).sqrt();
    for room in 0..SCANS {
        let corner = Vec2::new((room / 8) as f64, (room % 8) as f64) * 30.0;
        let walls = [[-1.0, -1.0], [19.0, -1.0], [19.0, 19.0], [-1.0, 19.0]].map(Vec2::from);
        add_fixed(
            &mut world,
            Shape::closed_polyline(moved(walls.to_vec(), corner)),
        );
        let origin = corner + Vec2::from(rng.spot(16.0)) + Vec2::new(1.0, 1.0);
        let places = std::iter::repeat_with(|| corner + Vec2::from(rng.spot(18.0)));
        for at in Vec::from_iter(
            places
                .filter(|it| it.distance(origin) > 1.1 * size)
                .take(boxes),
        ) {
            let radius = size * rng.range(0.4, 1.0);
            add_fixed(
                &mut world,
                Shape::polygon(moved(ring(&mut rng, 4, radius, 0.0), at)),
            );
        }
        rays.extend(fan(origin));
    }
    world.step();
    (world, rays)
}

/// A grid of 1,000 by 1,000 with a border and 600 blocks.
fn occupancy() -> (World, Vec<Ray>) {
    let (mut rng, mut world, mut rays) = (Rng(2), world(), Vec::new());
    let mut cells =
        Vec::from_iter((0..1000).flat_map(|it| [[it, 0], [it, 999], [0, it], [999, it]]));
    for _ in 0..600 {
        let [x, y, width, height] = [970, 970, 28, 28].map(|it| rng.below(it) as i32);
        cells.extend((x..x + width + 2).flat_map(|x| (y..y + height + 2).map(move |y| [x, y])));
    }
    add_fixed(&mut world, Shape::tiles([1.0, 1.0], cells));
    while rays.len() < SCANS * RAYS {
        let origin = rng.spot(1000.0);
        if world.locate(origin, ANY) == Ok(Location::Outside) {
            rays.extend(fan(origin.into()));
        }
    }
    (world, rays)
}

fn scans((world, rays): (World, Vec<Ray>)) -> Job {
    let mut hits = Vec::new();
    Box::new(move || {
        let mut scan = |rays| {
            world.cast_rays_into(rays, ANY, &mut hits);
            hits.iter().flatten().map(|it| it.distance()).sum::<f64>()
        };
        rays.chunks(8 * RAYS).map(&mut scan).sum()
    })
}

fn lone_rays((world, rays): (World, Vec<Ray>)) -> Job {
    Box::new(move || {
        rays.iter()
            .filter_map(|&it| Some(world.cast_ray(it, ANY)?.distance()))
            .sum()
    })
}

fn clearance() -> Job {
    let (mut rng, mut world) = (Rng(3), world());
    for _ in 0..400 {
        let at = rng.spot(100.0);
        add_fixed(
            &mut world,
            Shape::polygon(moved(ring(&mut rng, 8, 2.0, 0.6), at)),
        );
    }
    let pose = |_| Pose::new(rng.spot(100.0), Rot::from_radians(rng.range(0.0, TAU)));
    let (poses, footprint) = (
        Vec::from_iter((0..ITEMS).map(pose)),
        Shape::rectangle(1.0, 0.6).unwrap(),
    );
    Box::new(move || {
        let nearest = |&pose: &Pose| world.nearest_to_shape(&footprint, pose, ANY).unwrap();
        poses
            .iter()
            .filter_map(nearest)
            .map(|it| it.distance())
            .sum()
    })
}

/// A ring that is rough at every scale, as a border is.
fn border(rng: &mut Rng) -> Vec<Vec2> {
    let phases = Vec::from_iter((0..1000).map(|_| rng.range(0.0, TAU)));
    let vertex = |index: usize| {
        let wave = |(count, &phase): (usize, &f64)| {
            spoke(index * count, 2000, phase).x / (count as f64).powf(1.1)
        };
        spoke(index, 2000, 0.0) * ((1..).zip(&phases).map(wave).sum::<f64>() / 4.0).exp()
    };
    (0..2000).map(vertex).collect()
}

fn points() -> Job {
    let mut rng = Rng(4);
    let outline = Shape::polygon(border(&mut rng)).unwrap();
    Box::new(move || {
        let points = (0..ITEMS).map(|_| rng.spot(2.6).map(|it| it - 1.3));
        let is_inside =
            |it: &[f64; 2]| query::locate(&outline, Pose::IDENTITY, it) == Ok(Location::Inside);
        points.filter(is_inside).count() as f64
    })
}

fn building() -> Job {
    let ring = border(&mut Rng(4));
    Box::new(move || f64::from(Shape::polygon(&ring).is_ok()))
}

/// From coordinates to the pairs that touch.
fn pairs(draw: fn(&mut Rng) -> Vec<Vec2>, build: fn(Vec<Vec2>) -> Result<Shape, Error>) -> Job {
    let mut rng = Rng(5);
    let lists = Vec::from_iter((0..ITEMS).map(|_| moved(draw(&mut rng), rng.spot(100.0))));
    Box::new(move || {
        let mut world = world();
        for points in &lists {
            world
                .insert(Body::new(build(points.clone()).unwrap(), Pose::IDENTITY))
                .unwrap();
        }
        world.step_pairs().len() as f64
    })
}

fn growth(sides: usize, roughness: f64, grows: bool) -> Job {
    let (mut rng, mut world) = (Rng(6), world());
    let mut body = |_| {
        let radius = rng.range(0.3, 0.5).max(roughness);
        let (shape, at) = (
            Shape::polygon(ring(&mut rng, sides, radius, roughness)).unwrap(),
            rng.spot(100.0),
        );
        (
            world
                .insert(Body::new(shape.clone(), Pose::at(at)))
                .unwrap(),
            (shape, Vec2::from(at)),
        )
    };
    let (ids, (shapes, places)): (Vec<_>, (Vec<_>, Vec<_>)) = (0..ITEMS).map(&mut body).unzip();
    let mut frame = 0;
    Box::new(move || {
        frame = (frame + 1) % 20;
        for (&id, shape) in ids.iter().zip(&shapes).filter(|_| grows) {
            world
                .set_shape(id, shape.scaled(0.998 + 1e-4 * f64::from(frame)).unwrap())
                .unwrap();
        }
        let jiggled = Vec::from_iter(places.iter().map(|&it| it + Vec2::from(rng.spot(0.004))));
        world.set_positions(&ids, &jiggled).unwrap();
        world.step().len() as f64
    })
}
