//! The rules. Nothing here needs a window.

use std::error::Error;

use hitgrid::level::{Level, Options, Role};
use hitgrid::{Body, BodyId, Character, Pose, Shape, Vec2, World};

// In tiles and frames.
const RUN_SPEED: f64 = 0.1;
const JUMP_SPEED: f64 = 0.21;
const GRAVITY: f64 = 0.009;
const BULLET_SPEED: f64 = 1.5;
/// The lift goes up by this much and down again, in this many frames.
const LIFT_HEIGHT: f64 = 5.0;
const LIFT_FRAMES: u32 = 480;
pub const SKIN: f64 = 0.01;
/// The owner of the player and its bullets, which so pass through each other.
const PLAYER: u64 = 1;

#[derive(Clone, Copy, Default)]
pub struct Input {
    /// From -1 for left to 1 for right.
    pub run: f64,
    pub jump: bool,
    pub fire: bool,
}

pub struct Game {
    pub world: World,
    pub coins: u32,
    level: Level,
    frame: u32,
    lift: BodyId,
    /// These three are for the player, and then the crate.
    bodies: [BodyId; 2],
    characters: [Character; 2],
    rises: [f64; 2],
    /// Each with its velocity.
    bullets: Vec<(BodyId, Vec2)>,
    facing: f64,
    /// How the player's ground moves, if it has one.
    ground_motion: Option<Vec2>,
}

/// It starts level with the floor, and waits there for a while.
fn lift_pose(frame: u32) -> Pose {
    let phase = f64::from(frame % LIFT_FRAMES) / f64::from(LIFT_FRAMES);
    let height = (1.5 - 4.0 * (phase - 0.5).abs()).clamp(0.0, 1.0);
    Pose::at([0.8, LIFT_HEIGHT * height - 0.15])
}

impl Game {
    pub fn new() -> Result<Self, Box<dyn Error>> {
        let options = Options::new().with_y_up().with_scale(1.0 / 16.0)?;
        let options = options
            .with_layer("Terrain", Role::Solid)
            .with_class("one_way", Role::OneWay)
            .with_class("wall", Role::Solid)
            .with_class("coin", Role::Sensor);
        let options = options.with_reader(&|_| Ok(include_bytes!("level.tmx").into()));
        let mut world = World::new();
        let level = Level::load("level.tmx", &mut world, options)?;
        let start = Pose::at(
            level
                .find("start")
                .ok_or("the level has no start")?
                .position(),
        );
        let shape = Shape::capsule([0.0, -0.2], [0.0, 0.2], 0.3)?;
        let load = Body::new(Shape::rectangle(0.8, 0.8)?, Pose::at([1.2, 0.5]));
        let character = Character::new(Vec2::Y, SKIN)?.with_snap_distance(0.2)?;
        Ok(Self {
            frame: 0,
            lift: world.insert(Body::fixed(Shape::rectangle(1.6, 0.3)?, lift_pose(0)))?,
            bodies: [
                world.insert(Body::new(shape, start).with_owner(PLAYER))?,
                world.insert(load)?,
            ],
            characters: [
                character.clone().with_corner_correction(0.15)?,
                character.with_pushable(true),
            ],
            rises: [0.0; 2],
            world,
            level,
            coins: 0,
            bullets: Vec::new(),
            facing: 1.0,
            ground_motion: None,
        })
    }

    pub fn player_position(&self) -> Vec2 {
        self.world
            .pose(self.bodies[0])
            .unwrap_or_default()
            .position()
    }

    pub fn crate_position(&self) -> Vec2 {
        self.world
            .pose(self.bodies[1])
            .unwrap_or_default()
            .position()
    }

    pub fn advance(&mut self, input: Input) -> Result<(), hitgrid::Error> {
        self.frame += 1;
        self.world.set_pose(self.lift, lift_pose(self.frame))?;

        self.rises = self.rises.map(|it| it - GRAVITY);
        if let Some(ground) = self.ground_motion.filter(|_| input.jump) {
            self.rises[0] = JUMP_SPEED + ground.y.max(0.0);
        }
        let wanted = [
            Vec2::new(input.run * RUN_SPEED, self.rises[0]),
            Vec2::new(0.0, self.rises[1]),
        ];
        let moved =
            Character::move_group(&mut self.characters, &mut self.world, &self.bodies, &wanted)?;
        self.ground_motion = moved[0].ground().map(|_| moved[0].ground_motion());
        for (rise, moved) in self.rises.iter_mut().zip(&moved) {
            if moved.ground().is_some() || moved.ceiling().is_some() {
                *rise = 0.0;
            }
        }

        if input.run != 0.0 {
            self.facing = input.run.signum();
        }
        if input.fire {
            let body = Body::new(Shape::circle(0.06)?, Pose::at(self.player_position()));
            let id = self.world.insert(body.bullet().with_owner(PLAYER))?;
            self.bullets
                .push((id, Vec2::X * (self.facing * BULLET_SPEED)));
        }
        self.bullets
            .retain(|&(id, by)| self.world.translate(id, by).is_ok());

        let contacts = self.world.step();
        // Impacts come in order of time, so a bullet is gone by any but its first.
        for impact in contacts.impacts().iter().filter(|it| !it.is_sensor()) {
            let item = self
                .level
                .item(&self.world, impact.target(), impact.hit().part());
            if self.world.remove(impact.bullet()).is_some()
                && item.is_some_and(|it| it.name() == "glass")
            {
                self.world.remove(impact.target());
            }
        }
        // The only sensors are coins, and they were inserted before the player.
        for overlap in contacts
            .overlaps()
            .iter()
            .filter(|it| it.b() == self.bodies[0])
        {
            self.world.remove(overlap.a());
            self.coins += 1;
        }
        Ok(())
    }
}
