//! A periodic level of welded scenery that is edited and moved, with a character that walks it.

use hitgrid::{Body, BodyId, Character, Error, Mover, Pose, Shape, Tile, TileSet, Vec2, World};

/// The level's width in unit tiles, which is its period.
const WIDTH: i32 = 28;

pub struct Scenery {
    map: BodyId,
    tiles: [Tile; 3],
    raft: Vec<BodyId>,
    player: BodyId,
    character: Character,
    /// On the raft, one pushes a crate that has another on it.
    crew: (Vec<BodyId>, [Character; 3]),
    crowd: Vec<BodyId>,
}

impl Scenery {
    /// A floor of shaped tiles, a slope and a ledge that are welded to it, and a raft of boxes.
    pub fn new(world: &mut World) -> Result<Self, Error> {
        world.set_period([Some(f64::from(WIDTH)), None])?;
        let mut set = TileSet::new([1.0, 1.0], 0.01)?;
        let square = Shape::polygon([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]])?;
        let ramp = Shape::polygon([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]])?;
        let ledge = Shape::segment([0.0, 1.0], [1.0, 1.0])?.one_sided()?;
        let tiles = [set.add(square)?, set.add(ramp)?, set.add(ledge)?];
        let floor = (0..WIDTH).flat_map(|x| [([x, -2], tiles[0]), ([x, -1], tiles[0])]);
        let above = [([6, 0], 1), ([7, 0], 0), ([8, 0], 2), ([9, 0], 2)];
        let cells = floor.chain(above.map(|(cell, tile)| (cell, tiles[tile])));

        let mut weld =
            |shape, at: [f64; 2]| world.insert(Body::fixed(shape, Pose::at(at)).welded());
        let map = weld(Shape::tile_map(&set, cells)?, [-14.0, -10.0])?;
        let slope = Shape::polygon([[0.0, 0.0], [4.0, 0.0], [4.0, 1.0]])?;
        weld(slope, [2.0, -10.0])?;
        weld(Shape::rectangle(3.0, 2.0)?, [7.5, -10.0])?;
        let raft = (0..12)
            .map(|i| weld(Shape::rectangle(0.6, 0.6)?, [0.6 * f64::from(i), 3.0]))
            .collect::<Result<_, _>>()?;
        let player = Body::new(Shape::rectangle(0.6, 1.4)?, Pose::at([-12.0, -9.0]));
        let mut insert = |shape: Shape, at: [f64; 2]| world.insert(Body::new(shape, Pose::at(at)));
        let (block, ball) = (Shape::rectangle(0.8, 0.8)?, Shape::circle(0.3)?);
        let crew = [[0.5, 3.8], [1.5, 3.8], [1.5, 4.7]]
            .into_iter()
            .map(|at| insert(block.clone(), at));
        let crew = crew.collect::<Result<_, _>>()?;
        let crowd = (0..20).map(|it| insert([&ball, &ball, &block][it % 3].clone(), [10.0, -8.0]));
        let crowd = crowd.collect::<Result<_, _>>()?;
        let sailor = Character::new(Vec2::Y, 0.01)?
            .with_corner_correction(0.1)?
            .with_pushable(true);
        Ok(Self {
            crew: (crew, [(); 3].map(|()| sailor.clone())),
            crowd,
            map,
            tiles,
            raft,
            player: world.insert(player)?,
            character: Character::new(Vec2::Y, 0.01)?.with_step_height(0.3)?,
        })
    }

    /// Edits a tile, moves the raft, and returns what the characters' and the crowd's moves came to.
    pub fn play(&mut self, world: &mut World, step: usize) -> Result<String, Error> {
        let tile = self.tiles.get(step % 4).copied();
        world.place_tile(self.map, [step as i32 * 5 % WIDTH, 2], tile)?;
        for &id in &self.raft {
            world.translate(id, [0.01, -0.005])?;
        }
        let rise = if step % 40 < 8 { 0.3 } else { -0.3 };
        let movement = self.character.move_body(world, self.player, [0.2, rise])?;
        let wanted = [0.02, 0.0, 0.0].map(|run| Vec2::new(run, -0.1));
        let crew = Character::move_group(&mut self.crew.1, world, &self.crew.0, &wanted)?;
        let crowd =
            Mover::new(0.01)?.move_crowd(world, &self.crowd, &[Vec2::new(0.1, -0.1); 20])?;
        if step % 50 == 49 {
            world.teleport(self.crew.0[1], Pose::at([3.0, 4.0]))?;
        }
        Ok(format!("{movement:?} {crew:?} {crowd:?}"))
    }
}
