//! 20,000 bodies that circle on the spot, with the time that a step takes.

use std::time::Instant;

use hitgrid::draw::{Drawing, Options, Subject};
use hitgrid::{Body, BodyId, Bounds, Error, Pose, Rot, Shape, Vec2, World};

use crate::screen::Screen;

const COLUMNS: u32 = 200;
const ROWS: u32 = 100;
const SPACING: f64 = 1.3;

pub struct Crowd {
    world: World,
    ids: Vec<BodyId>,
    frames: f64,
}

impl Crowd {
    pub fn new() -> Result<Self, Error> {
        let shapes = [
            Shape::circle(0.45)?,
            Shape::rectangle(0.8, 0.6)?,
            Shape::capsule([-0.3, 0.0], [0.3, 0.0], 0.2)?,
        ];
        let mut world = World::new();
        let bodies = shapes.iter().cycle().take((COLUMNS * ROWS) as usize);
        let ids = bodies
            .map(|shape| world.insert(Body::new(shape.clone(), Pose::IDENTITY)))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            world,
            ids,
            frames: 0.0,
        })
    }

    pub fn frame(&mut self) -> Result<(), Error> {
        self.frames += 1.0;
        for (&id, index) in self.ids.iter().zip(0..) {
            let home = Vec2::new(f64::from(index % COLUMNS), f64::from(index / COLUMNS)) * SPACING;
            let rot = Rot::from_degrees(
                f64::from(index) * 137.5 + self.frames * f64::from(1 + index % 5),
            );
            self.world
                .set_pose(id, Pose::new(home + rot.apply([0.5, 0.0]), rot))?;
        }
        let start = Instant::now();
        let contacts = self.world.step();
        let elapsed = start.elapsed();

        let screen = Screen::showing(Bounds::new(
            Vec2::ZERO,
            Vec2::new(COLUMNS.into(), ROWS.into()) * SPACING,
        ));
        let options = Options::new()
            .without(Subject::ContactPoint)
            .with_normal_length(0.5)?;
        screen.drawing(&Drawing::new(&self.world, &contacts, options));
        let (bodies, contacts) = (self.world.len(), contacts.len());
        screen.caption(&format!(
            "{bodies} bodies    {contacts} contacts    step {elapsed:.2?}    Tab: back"
        ));
        Ok(())
    }
}
