//! A world with any number of characters, and y up.

use hitgrid::{Body, BodyId, Character, Movement, Pose, Shape, Vec2, World};

pub const SKIN: f64 = 0.01;
pub const FALL: Vec2 = Vec2::new(0.0, -0.05);

#[derive(Clone, Default)]
pub struct Yard {
    pub world: World,
    pub ids: Vec<BodyId>,
    pub characters: Vec<Character>,
}

pub fn character() -> Character {
    Character::new(Vec2::Y, SKIN).unwrap()
}

pub fn rectangle(width: f64, height: f64) -> Shape {
    Shape::rectangle(width, height).unwrap()
}

pub fn one_way(y: f64) -> Shape {
    Shape::segment([-9.0, y], [9.0, y])
        .unwrap()
        .one_sided()
        .unwrap()
}

pub fn block([left, right]: [f64; 2], [bottom, top]: [f64; 2]) -> Shape {
    Shape::polygon([[left, bottom], [right, bottom], [right, top], [left, top]]).unwrap()
}

/// Each is 0.8 by 1.8.
pub fn heroes() -> [Shape; 2] {
    [
        rectangle(0.8, 1.8),
        Shape::capsule([0.0, -0.5], [0.0, 0.5], 0.4).unwrap(),
    ]
}

impl Yard {
    /// One box of 0.8 by 1.8.
    pub fn of_hero(at: [f64; 2]) -> Self {
        Self::of(rectangle(0.8, 1.8), at, character())
    }

    pub fn of(shape: Shape, at: [f64; 2], character: Character) -> Self {
        let mut yard = Self::default();
        yard.spawn(shape, at, character);
        yard
    }

    pub fn spawn(&mut self, shape: Shape, at: [f64; 2], character: Character) {
        self.ids
            .push(self.world.insert(Body::new(shape, Pose::at(at))).unwrap());
        self.characters.push(character);
    }

    pub fn add(&mut self, shape: Shape) -> BodyId {
        self.world
            .insert(Body::fixed(shape, Pose::IDENTITY))
            .unwrap()
    }

    pub fn floor(&mut self) -> BodyId {
        self.add(block([-99.0, 99.0], [-1.0, 0.0]))
    }

    pub fn weld(&mut self, places: &[[f64; 2]]) -> Vec<BodyId> {
        let body = |&at: &[f64; 2]| Body::fixed(rectangle(1.0, 1.0), Pose::at(at)).welded();
        Vec::from_iter(places.iter().map(|at| self.world.insert(body(at)).unwrap()))
    }

    pub fn shift(&mut self, bodies: &[BodyId], by: impl Into<Vec2> + Copy) {
        bodies
            .iter()
            .for_each(|&id| self.world.translate(id, by).unwrap());
    }

    pub fn at(&self, index: usize) -> Vec2 {
        self.world.pose(self.ids[index]).unwrap().position()
    }

    pub fn move_one(&mut self, index: usize, by: impl Into<Vec2>) -> Movement {
        (self.characters[index].move_body(&mut self.world, self.ids[index], by)).unwrap()
    }

    /// Moves the first.
    pub fn go(&mut self, by: impl Into<Vec2>) -> Movement {
        self.move_one(0, by)
    }

    /// All fall, and one also runs.
    pub fn move_all(&mut self, runner: usize, run: f64) -> Vec<Movement> {
        let mut wanted = vec![FALL; self.ids.len()];
        wanted[runner].x = run;
        Character::move_group(&mut self.characters, &mut self.world, &self.ids, &wanted).unwrap()
    }

    pub fn deepest(&mut self) -> f64 {
        self.world
            .step()
            .iter()
            .map(|it| it.depth())
            .fold(0.0, f64::max)
    }
}

#[track_caller]
pub fn assert_near(got: Vec2, expected: impl Into<Vec2>) {
    let expected = expected.into();
    assert!(got.distance(expected) < 1e-6, "{got:?}, not {expected:?}");
}
