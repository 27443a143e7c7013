//! Any numbers are refused, or give shapes that answer queries without NaN and agree with a step.
#![no_main]

use hitgrid::{Body, Error, Pose, Rot, Scene, Shape, Vec2, World, query};

struct Input<'a>(std::slice::Iter<'a, u8>);

impl Input<'_> {
    fn byte(&mut self) -> u8 {
        self.0.next().copied().unwrap_or(0)
    }

    /// Mostly on a small lattice, where ties are common.
    fn number(&mut self) -> f64 {
        match self.byte() {
            255 => f64::from_le_bytes(std::array::from_fn(|_| self.byte())),
            254 => self.number().next_up(),
            253 => self.number() * 2f64.powi(self.byte().cast_signed().into()),
            byte => f64::from(byte % 32) / 2.0 - 4.0,
        }
    }

    fn point(&mut self) -> Vec2 {
        Vec2::new(self.number(), self.number())
    }

    fn list<T>(&mut self, most: u8, item: impl Fn(&mut Self) -> T) -> Vec<T> {
        (0..self.byte() % (most + 1)).map(|_| item(self)).collect()
    }

    fn points(&mut self) -> Vec<Vec2> {
        self.list(20, Self::point)
    }

    fn pose(&mut self) -> Pose {
        Pose::new(self.point(), Rot::from_degrees(30.0 * self.number()))
    }

    fn shape(&mut self) -> Result<Shape, Error> {
        match self.byte() % 14 {
            0 => Ok(Shape::point()),
            1 => Shape::circle(self.number()),
            2 => Shape::rectangle(self.number(), self.number()),
            3 => Shape::capsule(self.point(), self.point(), self.number()),
            4 => Shape::polygon(self.points()),
            5 => Shape::polygon_with_holes(self.points(), self.list(3, Self::points)),
            6 => Shape::polyline(self.points()),
            7 => Shape::closed_polyline(self.points()),
            8 => self.shape()?.one_sided(),
            9 => {
                let cell = |input: &mut Self| [input.number() as i32, input.number() as i32];
                Shape::tiles(self.point(), self.list(30, cell))
            }
            10 => {
                let children = self.list(4, |input| Ok((input.pose(), input.shape()?)));
                Shape::compound(children.into_iter().collect::<Result<Vec<_>, Error>>()?)
            }
            11 => Shape::line(self.point(), self.point()),
            12 => Shape::half_plane(self.point(), self.point()),
            _ => self.shape()?.rounded(self.number()),
        }
    }
}

fn check(input: &mut Input<'_>) -> Result<(), Error> {
    let (a, pose_a, b, pose_b) = (input.shape()?, input.pose(), input.shape()?, input.pose());
    let touching = query::intersects(&a, pose_a, &b, pose_b)?;
    assert!(query::distance(&a, pose_a, &b, pose_b)? >= 0.0);
    if let Ok(Some(hit)) = query::cast_shape(&a, pose_a, input.point(), &b, pose_b) {
        assert!(hit.distance() >= 0.0);
    }

    let mut world = World::new();
    world.insert(Body::fixed(a, pose_a))?;
    world.insert(Body::new(b, pose_b))?;
    let contacts = world.step();
    assert_eq!(!contacts.is_empty(), touching);
    for contact in &contacts {
        assert!((contact.normal().length() - 1.0).abs() < 1e-9);
        assert!(contact.separation().is_finite());
        assert!((contact.points().iter()).all(|point| point.position().length().is_finite()));
    }
    let scene = Scene::from_world(&world);
    assert_eq!(Scene::from_json(scene.to_json()), Ok(scene));
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = check(&mut Input(bytes.iter()));
});
