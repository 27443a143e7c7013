//! Every query of a world must equal asking each of its bodies in turn, bit for bit.

use hitgrid::geometry::Location;
use hitgrid::query::{self, Hit, Ray};
use hitgrid::{
    Body, BodyId, BodyRef, Bounds, Filter, Found, Pose, Proximity, QueryFilter, Rot, Shape, Vec2,
    World,
};

use crate::common::dice::{Dice, Style};
use crate::sensing::{check_scan, scan};

/// Where bodies and queries lie: in square clusters.
#[derive(Clone)]
struct Layout {
    dice: Dice,
    centers: Vec<Vec2>,
    reach: f64,
}

impl Layout {
    fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed, [Style::Smooth, Style::Lattice][seed as usize % 2]);
        dice.scale = dice.pick(&[1.0, 1.0, 0.5f64.powi(30), 1024.0]);
        let spread = dice.pick(&[0.0, 0.0, 300.0, 1e8]);
        Self {
            centers: (0..=dice.below(3)).map(|_| dice.point(spread)).collect(),
            reach: dice.pick(&[4.0, 15.0, 80.0]),
            dice,
        }
    }

    fn point(&mut self) -> Vec2 {
        self.dice.pick(&self.centers) + self.dice.point(self.reach)
    }

    fn pose(&mut self) -> Pose {
        Pose::new(self.point(), self.dice.rot())
    }

    fn world(&mut self, count: usize) -> World {
        let margin = self.dice.pick(&[0.0, 0.0, 0.25, 3.0]) * self.dice.scale;
        let mut world = World::new().with_contact_margin(margin).unwrap();
        (0..count).for_each(|_| self.insert(&mut world));
        world
    }

    fn insert(&mut self, world: &mut World) {
        let id = world.insert(self.dice.body(1.0)).unwrap();
        world.set_pose(id, self.pose()).unwrap();
    }

    fn change(&mut self, world: &mut World) {
        let Some(id) = (world.bodies().nth(self.dice.below(world.len() + 1))).map(BodyRef::id)
        else {
            return self.insert(world);
        };
        let flag = self.dice.one_in(2);
        match self.dice.below(16) {
            0 | 1 => self.insert(world),
            2 | 3 => drop(world.remove(id)),
            4 => world.set_shape(id, self.dice.shape_of_any_size()).unwrap(),
            5 => world.set_enabled(id, flag).unwrap(),
            6 => world.set_sensor(id, flag).unwrap(),
            7 => world.set_filter(id, self.dice.filter()).unwrap(),
            // These two are refused for some shapes.
            8 => drop(world.set_fixed(id, flag)),
            9 => drop(world.set_tile(id, self.dice.cell(), flag)),
            10..13 => world.translate(id, self.dice.point(0.5)).unwrap(),
            _ => world.set_pose(id, self.pose()).unwrap(),
        }
    }

    /// Short or long, and often along an axis or toward another cluster.
    fn translation(&mut self, from: Vec2) -> Vec2 {
        let step = self.dice.point(6.0);
        match self.dice.below(6) {
            0 => Vec2::new(step.x, 0.0),
            1 => Vec2::new(-0.0, step.y * 32.0),
            2 | 3 => step,
            _ => self.point() - from,
        }
    }

    fn ray(&mut self) -> Ray {
        let origin = self.point();
        let along = self.translation(origin);
        let ray = match self.dice.one_in(2) {
            true => Ray::new(origin, along),
            false => Ray::between(origin, origin + along),
        };
        match ray {
            Ok(ray) if self.dice.one_in(4) => ray.outlines_only(),
            Ok(ray) => ray,
            Err(_) => self.ray(),
        }
    }

    fn check(&mut self, world: &World) {
        let skipped: Vec<_> = world.bodies().step_by(7).map(BodyRef::id).collect();
        let is_rare = |body: BodyRef| body.user_data().is_multiple_of(50);
        let (all, choice) = (QueryFilter::new(), self.dice.below(8));
        let filter = match choice {
            0 => all.with_sensors(),
            1 => all.with_mask(1 << 63),
            2 => all.skipping(&skipped),
            3 => all.with_predicate(&is_rare),
            _ => all,
        };
        let passes = |body: &BodyRef| match choice {
            _ if !body.is_enabled() => false,
            0 => true,
            _ if body.is_sensor() => false,
            1 => body.filter().membership() >> 63 == 1,
            2 => !skipped.contains(&body.id()),
            3 => is_rare(*body),
            _ => true,
        };
        let exam = Exam {
            world,
            filter,
            bodies: world.bodies().filter(passes).collect(),
        };
        exam.ray(self.ray());
        exam.region(self.point(), self);
        let point = self.point() + self.dice.pick(&[0.0, 0.0, 30.0]) * self.dice.point(self.reach);
        exam.nearness(point, self.dice.below(12), self.dice.length(0.0, 9.0));
        let shape = match self.dice.one_in(20) {
            true => self.dice.unbounded(),
            false => self.dice.shape_of_any_size(),
        };
        let pose = self.pose();
        exam.overlap(&shape, pose, self.dice.length(0.0, 1.0));
        exam.cast(&shape, pose, self.translation(pose.position()));
        // These draw on dice of their own, and are dear enough to be asked less often.
        let mut dice = self.dice.clone();
        if dice.one_in(4) {
            check_scan(world, &scan(&mut dice, pose.position()), filter);
            exam.clearance(&shape, pose, dice.below(6), dice.length(0.0, 5.0));
            exam.depth(pose.position());
        }
    }
}

/// A world, and the bodies of it that a filter should pass.
struct Exam<'a> {
    world: &'a World,
    filter: QueryFilter<'a>,
    bodies: Vec<BodyRef<'a>>,
}

fn unpacked<T: Copy>(found: impl IntoIterator<Item = Found<T>>) -> Vec<(BodyId, T)> {
    found.into_iter().map(|it| (it.body(), *it)).collect()
}

fn first<T>(list: &[T], count: usize) -> &[T] {
    &list[..count.min(list.len())]
}

impl Exam<'_> {
    /// The sort is stable, so ties stay in order of id.
    fn hits(&self, ask: impl Fn(BodyRef) -> Option<Hit>) -> Vec<(BodyId, Hit)> {
        let hit = |&body: &BodyRef| Some((body.id(), ask(body)?));
        let mut hits: Vec<_> = self.bodies.iter().filter_map(hit).collect();
        hits.sort_by(|a, b| a.1.distance().total_cmp(&b.1.distance()));
        hits
    }

    fn touching(&self, shape: &Shape, pose: Pose) -> Vec<BodyId> {
        let touches =
            |it: &&BodyRef| query::intersects(shape, pose, it.shape(), it.pose()).unwrap();
        let found = self.bodies.iter().filter(touches);
        found.map(|body| body.id()).collect()
    }

    fn ray(&self, ray: Ray) {
        let Self { world, filter, .. } = *self;
        let hits = self.hits(|body| query::cast_ray(ray, body.shape(), body.pose()).unwrap());
        let nearest = world.cast_ray(ray, filter);
        assert_eq!(unpacked(world.cast_ray_all(ray, filter)), hits, "{ray:?}");
        assert_eq!(unpacked(nearest), first(&hits, 1), "{ray:?}");
        assert_eq!(world.ray_hits_any(ray, filter), !hits.is_empty(), "{ray:?}");
    }

    fn cast(&self, shape: &Shape, pose: Pose, by: Vec2) {
        let hits =
            self.hits(|it| query::cast_shape(shape, pose, by, it.shape(), it.pose()).unwrap());
        let found = unpacked(self.world.cast_shape(shape, pose, by, self.filter).unwrap());
        assert_eq!(found, first(&hits, 1), "{shape:?} {pose:?} {by:?}");
    }

    fn overlap(&self, shape: &Shape, pose: Pose, margin: f64) {
        let Self { world, filter, .. } = *self;
        let found = world.bodies_touching(shape, pose, filter).unwrap();
        assert_eq!(found, self.touching(shape, pose), "{shape:?} {pose:?}");
        assert_eq!(
            world.touches_any(shape, pose, filter),
            Ok(!found.is_empty())
        );
        let mut contacts = Vec::new();
        for body in &self.bodies {
            let manifolds =
                query::contacts(shape, pose, body.shape(), body.pose(), margin).unwrap();
            contacts.extend(manifolds.into_iter().map(|manifold| (body.id(), manifold)));
        }
        let found = unpacked(world.contacts_with(shape, pose, margin, filter).unwrap());
        assert_eq!(found, contacts, "{shape:?} {pose:?} {margin}");
    }

    fn region(&self, corner: Vec2, layout: &mut Layout) {
        let at = self.world.bodies_at(corner, self.filter).unwrap();
        assert_eq!(at, self.touching(&Shape::point(), Pose::at(corner)));

        let far = corner + layout.translation(corner);
        let bounds = Bounds::new(corner, far);
        let (min, max) = (bounds.min(), bounds.max());
        let shape = Shape::polygon([min, [max.x, min.y].into(), max, [min.x, max.y].into()]);
        let shape = shape.or(Shape::segment(min, max)).unwrap();
        let found = self.world.bodies_in(bounds, self.filter).unwrap();
        assert_eq!(found, self.touching(&shape, Pose::IDENTITY), "{bounds:?}");
    }

    fn clearance(&self, shape: &Shape, pose: Pose, count: usize, reach: f64) {
        let Self { world, filter, .. } = *self;
        let measure = |body: &BodyRef| {
            let closest = query::closest_points(shape, pose, body.shape(), body.pose()).unwrap();
            let distance = closest.map_or(0.0, |it| it.distance());
            let points = closest.map(|it| (it.point_b(), it.part_b()));
            distance
                .is_finite()
                .then_some((body.id(), distance, points))
        };
        let mut all: Vec<_> = self.bodies.iter().filter_map(measure).collect();
        all.sort_by(|a, b| a.1.total_cmp(&b.1));
        let brief = |found: Vec<Found<Proximity>>| {
            Vec::from_iter(found.iter().map(|it| {
                let error = it.point().distance(it.query_point()) - it.distance();
                assert!(error.abs() <= 1e-12 * (it.point().length() + it.distance()));
                let points = (it.distance() > 0.0).then_some((it.point(), it.part()));
                (it.body(), it.distance(), points)
            }))
        };
        let nearest = Vec::from_iter(world.nearest_to_shape(shape, pose, filter).unwrap());
        assert_eq!(brief(nearest), first(&all, 1), "{shape:?} {pose:?}");
        let several = world.k_nearest_to_shape(shape, pose, count, filter);
        assert_eq!(
            brief(several.unwrap()),
            first(&all, count),
            "{shape:?} {pose:?}"
        );
        all.retain(|it| it.1 <= reach);
        let near = world.bodies_near_shape(shape, pose, reach, filter);
        assert_eq!(brief(near.unwrap()), all, "{shape:?} {pose:?} {reach}");
    }

    fn depth(&self, point: Vec2) {
        let measure = |it: &BodyRef| {
            (
                it.id(),
                query::signed_distance(it.shape(), it.pose(), point).unwrap(),
            )
        };
        let all = self
            .bodies
            .iter()
            .map(measure)
            .filter(|it| it.1.is_finite());
        let least = all.min_by(|a, b| a.1.total_cmp(&b.1));
        let found = self.world.signed_distance(point, self.filter).unwrap();
        assert_eq!(
            found.map(|it| (it.body(), it.distance())),
            least,
            "{point:?}"
        );
        let expected = match least.map_or(1.0, |it| it.1) {
            0.0 => Location::On,
            ..0.0 => Location::Inside,
            _ => Location::Outside,
        };
        assert_eq!(self.world.locate(point, self.filter), Ok(expected));
    }

    fn nearness(&self, point: Vec2, count: usize, radius: f64) {
        let Self { world, filter, .. } = *self;
        let measure = |body: &BodyRef| {
            let distance =
                query::distance(&Shape::point(), Pose::at(point), body.shape(), body.pose());
            Some((body.id(), distance.unwrap())).filter(|it| it.1.is_finite())
        };
        let mut all: Vec<_> = self.bodies.iter().filter_map(measure).collect();
        all.sort_by(|a, b| a.1.total_cmp(&b.1));
        let brief = |found: Vec<Found<Proximity>>| -> Vec<_> {
            found.iter().map(|it| (it.body(), it.distance())).collect()
        };
        let nearest = Vec::from_iter(world.nearest(point, filter).unwrap());
        assert_eq!(brief(nearest), first(&all, 1), "{point:?}");
        let several = world.k_nearest(point, count, filter).unwrap();
        assert_eq!(brief(several), first(&all, count), "{point:?}");
        all.retain(|it| it.1 <= radius);
        let within = world.bodies_within(point, radius, filter).unwrap();
        assert_eq!(brief(within), all, "{point:?} {radius}");
    }
}

#[test]
fn after_any_changes_with_or_without_a_step() {
    for seed in 0..60 {
        println!("seed {seed}");
        let mut layout = Layout::new(seed);
        let count = layout.dice.pick(&[0, 3, 40, 150]);
        let mut world = layout.world(count);
        for _ in 0..40 {
            for _ in 0..layout.dice.pick(&[0, 1, 1, 5, 20, 100]) {
                layout.change(&mut world);
            }
            match layout.dice.below(40) {
                0..8 => drop(world.step()),
                8 => world = world.clone(),
                9 => world
                    .set_contact_margin(layout.dice.length(0.0, 1.0))
                    .unwrap(),
                _ => {}
            }
            layout.check(&world);
        }
    }
}

#[test]
fn while_bodies_drift_within_their_skins() {
    for seed in 200..212 {
        println!("seed {seed}");
        let mut layout = Layout::new(seed);
        let mut world = layout.world(200);
        let moving = world.bodies().filter(|body| !body.is_fixed());
        let paces: Vec<_> = moving
            .map(|it| (it.id(), layout.dice.point(1.0) / 64.0))
            .collect();
        for frame in 0..30 {
            for &(id, pace) in &paces {
                let turn = Pose::new(Vec2::ZERO, Rot::from_radians(0.005));
                let pose = world.pose(id).unwrap().translated(pace) * turn;
                world.set_pose(id, pose).unwrap();
            }
            layout.check(&world);
            if frame % 7 != 6 {
                world.step();
            }
        }
    }
}

/// As random sequential adsorption and Monte Carlo do: a small query after each small change.
#[test]
fn with_a_small_query_after_every_change() {
    for seed in 300..306 {
        println!("seed {seed}");
        let mut layout = Layout::new(seed);
        let (mut world, filter) = (layout.world(0), QueryFilter::new().with_sensors());
        for round in 0..900 {
            let (probe, pose) = (layout.dice.convex(0.5), layout.pose());
            let exam = Exam {
                world: &world,
                filter,
                bodies: world.bodies().filter(|body| body.is_enabled()).collect(),
            };
            exam.overlap(&probe, pose, 0.0);
            match layout.dice.one_in(2) {
                true => drop(world.insert(Body::new(probe, pose)).unwrap()),
                false => layout.change(&mut world),
            }
            if round % 200 == 199 {
                layout.check(&world);
            }
        }
    }
}

/// A mask that most bodies fail earns a grid of its own, which must follow later changes.
#[test]
fn with_a_mask_that_few_bodies_pass() {
    let mut layout = Layout::new(4);
    let mut world = layout.world(600);
    let ids: Vec<_> = world.bodies().map(BodyRef::id).collect();
    for (index, &id) in ids.iter().enumerate() {
        let group = if index % 20 == 0 { 2 << (index % 3) } else { 1 };
        world.set_filter(id, Filter::new(group, u64::MAX)).unwrap();
    }
    for round in 0..12 {
        for mask in [2, 6, 8].repeat(25) {
            let passes = |it: &BodyRef| it.is_enabled() && it.filter().membership() & mask != 0;
            let exam = Exam {
                world: &world,
                filter: QueryFilter::new().with_sensors().with_mask(mask),
                bodies: world.bodies().filter(passes).collect(),
            };
            exam.ray(layout.ray());
            exam.nearness(layout.point(), 3, layout.dice.length(0.0, 9.0));
        }
        (0..round).for_each(|_| layout.change(&mut world));
        if round % 3 == 0 {
            world.step();
        }
    }
}

#[test]
fn once_long_queries_have_built_a_tree() {
    for seed in 100..108 {
        println!("seed {seed}");
        let mut layout = Layout::new(seed);
        layout.reach = 200.0;
        let mut world = layout.world(1500);
        world.step();
        for _ in 0..6 {
            // With nothing to stop it, each of these reads the whole world.
            for _ in 0..50 {
                let nothing = QueryFilter::new().with_mask(0);
                assert_eq!(world.nearest(layout.point(), nothing), Ok(None));
            }
            (0..10).for_each(|_| layout.check(&world));
            (0..40).for_each(|_| layout.change(&mut world));
        }
    }
}

#[test]
fn from_many_threads_at_once() {
    let mut layout = Layout::new(7);
    // Without a step, the threads race to build the grid.
    let world = &layout.world(800);
    std::thread::scope(|scope| {
        for _ in 0..6 {
            let mut own = layout.clone();
            own.dice = Dice::new(layout.dice.bits(), Style::Smooth);
            own.dice.scale = layout.dice.scale;
            scope.spawn(move || (0..25).for_each(|_| own.check(world)));
        }
    });
}

#[test]
fn a_batch_of_rays_equals_one_at_a_time() {
    let mut layout = Layout::new(2);
    let (world, filter) = (layout.world(500), QueryFilter::new());
    let rays: Vec<_> = (0..5000).map(|_| layout.ray()).collect();
    let batch = world.cast_rays(&rays, filter);
    let singly: Vec<_> = rays
        .iter()
        .map(|&ray| world.cast_ray(ray, filter))
        .collect();
    assert_eq!(batch, singly);
    assert!(batch.iter().flatten().count() > 100);
    assert!(world.cast_rays(&[], filter).is_empty());
}

#[test]
fn ties_go_to_the_lower_id() {
    let (mut world, filter) = (World::new(), QueryFilter::new());
    let (ball, pose) = (Shape::circle(1.0).unwrap(), Pose::at([5.0, 0.0]));
    let make = |index: usize| [Body::new, Body::fixed][index % 2](ball.clone(), pose);
    let ids: Vec<_> = (0..50).map(|i| world.insert(make(i)).unwrap()).collect();
    for id in ids {
        let ray = Ray::new(Vec2::ZERO, Vec2::X).unwrap();
        let cast = world.cast_shape(&ball, Pose::IDENTITY, [9.0, 0.0], filter);
        let nearest = world.nearest(Vec2::ZERO, filter).unwrap().unwrap();
        assert_eq!(world.cast_ray(ray, filter).unwrap().body(), id);
        assert_eq!(cast.unwrap().unwrap().body(), id);
        assert_eq!((nearest.body(), nearest.point()), (id, Vec2::new(4.0, 0.0)));
        world.remove(id);
    }
}
