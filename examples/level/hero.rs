//! A character in a level of any scale, with y up.

use std::error::Error;

use hitgrid::level::{Item, Level, Role};
use hitgrid::{
    Body, BodyId, Bounds, Character, Movement, Mover, Pose, QueryFilter, Shape, ShapeView, Vec2,
    World,
};

// In tiles and frames.
const RUN_SPEED: f64 = 0.12;
const JUMP_SPEED: f64 = 0.28;
const GRAVITY: f64 = 0.012;
const FASTEST_FALL: f64 = 0.6;
pub const STEP_HEIGHT: f64 = 0.3;

#[derive(Clone, Copy, Default)]
pub struct Input {
    /// -1 and 1 are a run to the left and to the right.
    pub run: f64,
    pub jump: bool,
    pub drop: bool,
}

pub struct Hero {
    pub id: BodyId,
    /// The side of a tile.
    pub unit: f64,
    pub bounds: Bounds,
    start: Vec2,
    character: Character,
    rise: f64,
    is_grounded: bool,
}

impl Hero {
    /// Puts it at the level's player or spawn point, or else above its middle.
    pub fn new(
        world: &mut World,
        level: &Level,
        shape: impl Fn(f64) -> Result<Shape, hitgrid::Error>,
    ) -> Result<Self, Box<dyn Error>> {
        let bounds = level.bounds().ok_or("the level has nothing to stand on")?;
        let tile_size = world.bodies().find_map(|body| match body.shape().view() {
            ShapeView::TileMap { set, .. } => Some(set.tile_size().y),
            _ => None,
        });
        let unit = tile_size.unwrap_or(bounds.size().length() / 32.0);
        let is_start = |item: &&Item| {
            let name = format!("{} {}", item.name(), item.class()).to_lowercase();
            item.role() != Role::Solid
                && ["player", "hero", "spawn", "start"]
                    .iter()
                    .any(|it| name.contains(it))
        };
        let above = Vec2::new(bounds.center().x, bounds.max().y + unit);
        let start = level
            .items()
            .iter()
            .find(is_start)
            .map_or(above, Item::position);
        let id = world.insert(Body::new(shape(unit)?, Pose::at(start)))?;
        let way_out = Mover::new(0.01 * unit)?.push_out(world, id, bounds.size().length())?;
        let start = start + way_out.ok_or("there is no room to start")?;
        world.set_pose(id, Pose::at(start))?;
        let character = Character::new(Vec2::Y, 0.01 * unit)?
            .with_max_slope(50f64.to_radians())?
            .with_step_height(STEP_HEIGHT * unit)?
            .with_snap_distance(STEP_HEIGHT * unit)?;
        Ok(Self {
            id,
            unit,
            bounds,
            start,
            character,
            rise: 0.0,
            is_grounded: false,
        })
    }

    pub fn position(&self, world: &World) -> Vec2 {
        world.pose(self.id).unwrap_or_default().position()
    }

    /// Returns whether there was room.
    pub fn put(&mut self, world: &mut World, position: Vec2) -> Result<bool, hitgrid::Error> {
        let shape = world
            .body(self.id)
            .map_or(Shape::point(), |it| it.shape().clone());
        let is_free = !world.touches_any(
            &shape,
            Pose::at(position),
            QueryFilter::new().as_body(self.id),
        )?;
        if is_free {
            world.set_pose(self.id, Pose::at(position))?;
            self.rise = 0.0;
        }
        Ok(is_free)
    }

    pub fn advance(&mut self, world: &mut World, input: Input) -> Result<Movement, hitgrid::Error> {
        if self.position(world).y < self.bounds.min().y - 4.0 * self.unit {
            self.put(world, self.start)?;
        }
        if input.drop {
            self.character.drop_through();
        }
        let jumps = input.jump && self.is_grounded;
        self.rise = if jumps {
            JUMP_SPEED
        } else {
            (self.rise - GRAVITY).max(-FASTEST_FALL)
        };
        let wanted = Vec2::new(input.run * RUN_SPEED, self.rise) * self.unit;
        let moved = self.character.move_body(world, self.id, wanted)?;
        self.is_grounded = moved.ground().is_some();
        if self.is_grounded || moved.ceiling().is_some() {
            self.rise = 0.0;
        }
        Ok(moved)
    }
}
